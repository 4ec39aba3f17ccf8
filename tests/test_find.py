"""`top`, `similar` and `neighbours` in Python, against pandas and the command."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import rulespace as rs

DATA = Path(__file__).parents[1] / "data"


@pytest.mark.parametrize("ascending", [False, True])
def test_top_agrees_with_pandas_on_rows_and_types(ascending):
    results = rs.load(DATA / "phases")
    conditions = ["outcome != 'frozen'", "0.01 < drift_speed <= 0.5 or friction == 0.998"]
    expected = results.rules.query(conditions[0]).query(conditions[1])
    expected = expected.sort_values("glider_speed", ascending=ascending, kind="stable")
    assert expected["glider_speed"].isna().any()
    for source in (results, results.folder, str(results.folder)):
        actual = rs.top(
            source, by="glider_speed", where=conditions, ascending=ascending, limit=None
        )
        assert_frame_equal(actual, expected.reset_index(drop=True))


def test_frames_hold_the_rows_of_the_command(rulespace):
    for frame, command in [
        (rs.top(), "top"),
        (rs.top(colours=3, where="gliders", limit=4), "top --colours 3 --where gliders --limit 4"),
        (rs.similar(rs.Rule("n3r201"), limit=5), "similar n3r105 --limit 5"),
        (rs.neighbours("n2t5"), "neighbours n2t5"),
        (rs.neighbours("n3r105", published=True), "neighbours n3r105 --published"),
    ]:
        expected = pd.read_csv(io.StringIO(rulespace(command)))
        assert list(frame.columns) == list(expected.columns)
        assert list(frame["rule"]) == list(expected["rule"])


def test_a_loaded_table_is_read_once(tmp_path):
    results = rs.load(shutil.copytree(DATA / "binary-3", tmp_path / "copy"))
    expected = rs.similar("n3r105", results)
    shutil.rmtree(results.folder)
    assert_frame_equal(rs.similar("n3r105", results), expected)
    assert_frame_equal(rs.similar("n3r105"), expected)


def test_an_empty_result_keeps_its_columns():
    assert list(rs.top(where="drift_speed < 0").columns) == list(rs.top().columns)
    assert rs.similar("n3r105", where="drift_speed < 0")["distance"].dtype == "float64"


def test_missing_neighbours_give_a_warning_and_empty_labels():
    with pytest.warns(UserWarning, match="does not hold 18 of the 18 neighbours"):
        frame = rs.neighbours("n3t1", DATA / "article")
    assert len(frame) == 18 and frame["outcome"].isna().all()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (lambda: rs.top(where="outcome=glider"), "did you mean gliders"),
        (lambda: rs.top(limit=-1), "limit must be at least 1"),
        (lambda: rs.top(DATA / "binary-2", colours=2), "cannot be used with results"),
        (lambda: rs.similar("n3r105", DATA / "binary-2"), "does not hold n3r105"),
        (lambda: rs.neighbours("n2r2", DATA / "binary-2", published=True), "cannot be used"),
    ],
)
def test_invalid_arguments_raise_value_error(query, message):
    with pytest.raises(ValueError, match=message):
        query()
