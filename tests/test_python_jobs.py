"""Sweeps and censuses from Python: output equal to the command's, column types, and SIGINT."""

import os
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
from directories import read_files

import rulespace as rs

SHORT_RUN = {"particles": 20, "steps": 500, "window": 100}
SHORT_RUN_FLAGS = "--particles 20 --steps 500 --window 100"


def test_a_sweep_matches_the_command_and_has_typed_columns(rulespace, tmp_path):
    vary = {"shares": [(2, 1, 1), (1, 1, 3)], "friction": [0.9, 1]}
    results = rs.sweep(
        colours=3, sample=5, seeds=2, vary=vary, out=tmp_path / "python", **SHORT_RUN
    )
    flags = f"--vary shares=2:1:1,1:1:3 --vary friction=0.9,1 {SHORT_RUN_FLAGS}"
    rulespace(f"sweep --colours 3 --sample 5 --seeds 2 {flags} --out", tmp_path / "command")
    assert read_files(tmp_path / "python") == read_files(tmp_path / "command")

    rules = results.rules
    assert rules.shares.unique().tolist() == ["1_1_3", "2_1_1"]
    assert rules.friction.unique().tolist() == [0.9, 1]
    expected_dtypes = {
        "outcome": "category",
        "tie": "bool",
        "number": "int64",
        "glider_size": "float64",
    }
    expected_dtypes["second_outcome"] = "category"
    assert {name: str(rules[name].dtype) for name in expected_dtypes} == expected_dtypes


def test_a_census_matches_the_command(rulespace, tmp_path):
    results = rs.census("floating-life", 3, out=tmp_path / "python", **SHORT_RUN)
    rulespace(f"census floating-life --worlds 3 {SHORT_RUN_FLAGS} --out", tmp_path / "command")
    assert read_files(tmp_path / "python") == read_files(tmp_path / "command")
    assert (results.species["size"] * results.species["count"]).sum() == 3 * 20
    assert results.growth.species.iloc[-1] == results.worlds.species.nunique()
    assert results.species.species[0] in results._repr_html_()
    with pytest.raises(ValueError, match="holds a census"):
        _ = results.runs


def test_the_default_directory_depends_only_on_the_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, done_counts = rs.sweep(colours=2, **SHORT_RUN), []
    again = rs.sweep(colours=2, progress=lambda done, _: done_counts.append(done), **SHORT_RUN)
    other = rs.sweep(colours=2, friction=0.5, **SHORT_RUN)
    assert first.folder == again.folder != other.folder and not done_counts
    monkeypatch.chdir(tmp_path.parent)
    assert len(first.runs) == 80


def test_rules_come_from_frames_files_and_numbers(tmp_path):
    chosen = rs.rules(2).query("symmetric")
    chosen.to_csv(tmp_path / "chosen.csv")
    sources = [chosen, chosen.rule, chosen.number, tmp_path / "chosen.csv"]
    for index, source in enumerate(sources):
        with pytest.warns(RuntimeWarning, match="too short to label") as records:
            results = rs.sweep(source, colours=2, seeds=1, steps=0, out=tmp_path / str(index))
        assert [record.filename for record in records] == [__file__]
        assert results.rules.rule.tolist() == chosen.rule.tolist()
        assert results.rules.outcome.isna().all()


@pytest.mark.parametrize("as_file", [False, True])
def test_setting_columns_of_a_scan_are_applied_or_rejected(as_file, tmp_path):
    vary = {"friction": [0.97, 0.98], "particles": [10, 20], "shares": [(2, 1)]}
    scan = rs.sweep("n2r5", seeds=1, vary=vary, out=tmp_path / "scan")

    def run_rows(rows, name, **settings):
        rows.to_csv(tmp_path / "rows.csv")
        rules = tmp_path / "rows.csv" if as_file else rows
        return rs.sweep(rules, seeds=1, out=tmp_path / name, **settings)

    expected = scan.runs.query("friction == 0.97 and particles == 10").reset_index(drop=True)
    runs = run_rows(expected, "applied").runs
    pd.testing.assert_frame_equal(runs, expected[runs.columns])

    two_frictions = scan.rules.query("particles == 10")
    with pytest.raises(ValueError, match="friction column has 2 values.* friction=0.97,0.98"):
        run_rows(two_frictions, "rejected")
    assert not (tmp_path / "rejected").exists()
    settings = run_rows(two_frictions, "overridden", friction=0.99).manifest["settings"]
    assert (settings["friction"], settings["particles"]) == (0.99, 10)


def test_the_settings_of_a_single_row_are_applied(tmp_path):
    row = pd.Series({"rule": "n2r5", "particles": 10})
    assert rs.sweep(row, seeds=1, out=tmp_path).manifest["settings"]["particles"] == 10


def test_census_progress_counts_worlds_then_probes(tmp_path):
    updates = []
    results = rs.census(
        "floating-life",
        2,
        out=tmp_path,
        progress=lambda *update: updates.append(update),
        **SHORT_RUN,
    )
    species_count = len(results.species)
    assert species_count > 2
    assert [*dict(map(reversed, updates)).items()] == [(2, 2), (species_count, species_count)]


def test_a_missing_table_raises_file_not_found(tmp_path):
    results = rs.sweep("n2r5", seeds=1, out=tmp_path, **SHORT_RUN)
    (tmp_path / "rules.csv").unlink()
    with pytest.raises(FileNotFoundError, match="rules.csv is missing; .* derives it again"):
        _ = results.rules
    (tmp_path / "runs.csv").unlink()
    with pytest.raises(FileNotFoundError, match="runs.csv is missing and cannot be derived"):
        _ = results.runs


def test_shards_merge_and_sweeps_relabel(tmp_path):
    def run_sweep(name, **arguments):
        return rs.sweep(colours=2, seeds=2, out=tmp_path / name, **SHORT_RUN, **arguments)

    merged = rs.merge(
        [run_sweep("b", shard="2/2"), run_sweep("a", shard="1/2")], tmp_path / "merged"
    )
    assert read_files(merged.folder) == read_files(run_sweep("whole").folder)
    relabelled = rs.classify(merged, tmp_path / "relabelled", frozen_share=0.1)
    assert read_files(relabelled.folder) == read_files(
        run_sweep("lax", thresholds={"frozen_share": 0.1}).folder
    )
    assert merged.atlas().is_file()

    small = rs.compact(merged, tmp_path / "small", columns="drift_speed", digits=2)
    assert "alignment" not in small.rules
    assert small.rules.outcome.equals(merged.rules.outcome)
    assert list(small.rules.drift_speed) == pytest.approx(list(merged.rules.drift_speed), rel=0.05)
    assert small.behaviours.equals(merged.behaviours)


def test_edited_and_rewritten_tables_are_rejected(tmp_path):
    stale = rs.sweep("n2r5", seeds=1, out=tmp_path, **SHORT_RUN)
    current = rs.sweep("n2r5", seeds=2, out=tmp_path, **SHORT_RUN)
    with pytest.raises(ValueError, match="load it again"):
        _ = stale.runs
    pd.read_csv(tmp_path / "runs.csv").head(1).to_csv(tmp_path / "runs.csv")
    with pytest.raises(ValueError, match="has been edited"):
        _ = current.runs


@pytest.mark.parametrize(
    "call",
    [
        lambda: rs.World("n3r105").step(10**10),
        lambda: rs.run("n3r105", steps=10**10),
        lambda: rs.rules(5),
        lambda: rs.sweep(colours=2, steps=10**10),
        lambda: rs.census("floating-life", steps=10**10),
    ],
)
def test_long_calls_release_the_gil_and_stop_on_sigint(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start = time.monotonic()
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert time.monotonic() - start < 0.3 + 1


def test_an_interrupted_sweep_resumes(tmp_path):
    def interrupt(done, total):
        if done >= 2:
            signal.raise_signal(signal.SIGINT)

    arguments, done_counts = {"colours": 2, "seeds": 1, "threads": 1}, []
    with pytest.raises(KeyboardInterrupt):
        rs.sweep(out=tmp_path / "interrupted", progress=interrupt, **arguments)
    with pytest.raises(ValueError, match="unfinished"):
        rs.load(tmp_path / "interrupted")
    rs.sweep(
        out=tmp_path / "interrupted", progress=lambda done, _: done_counts.append(done), **arguments
    )
    assert 2 <= done_counts[0] < done_counts[-1] == 10
    assert read_files(tmp_path / "interrupted") == read_files(
        rs.sweep(out=tmp_path / "whole", **arguments).folder
    )


def test_the_packaged_command_stops_on_sigint(tmp_path):
    command = [sys.executable, "-m", "rulespace", "sweep", "--colours", "4", "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (tmp_path / "manifest.json").exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "resume" in process.communicate(timeout=5)[1]
    assert process.returncode == 130
