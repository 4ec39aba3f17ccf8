"""User columns of a sweep, and adaptive seeds from Python."""

import gzip
import json
import math
import subprocess
import sys

import numpy as np
import pytest
from directories import read_files

import rulespace as rs

SHORT_RUN = {"particles": 20, "steps": 500, "window": 100}
SHORT_RUN_FLAGS = "--particles 20 --steps 500 --window 100"


def measure_displacement(run):
    return np.linalg.norm(run.unwrapped_positions[-1] - run.unwrapped_positions[0], axis=1).mean()


def drop_columns(path, names):
    """Returns the cells of a table as text, without some columns."""
    rows = [line.split(",") for line in path.read_text().splitlines()]
    indices = [index for index, name in enumerate(rows[0]) if name not in names]
    return [[row[index] for index in indices] for row in rows]


def collect_snapshots(rule, directory, **arguments):
    runs = []
    columns = {"zero": lambda run: runs.append(run) or 0}
    rs.sweep(rule, seeds=1, first_seed=3, columns=columns, out=directory, **arguments)
    return runs[-1]


def test_snapshots_are_the_states_of_a_stepped_world(tmp_path):
    settings = {"particles": 30, "steps": 1010, "window": 100, "size": (210, 200)}
    run = collect_snapshots("n3r105", tmp_path, every=4, **settings)
    assert (str(run.rule), run.seed, run.periodic, run.size.tolist()) == (
        "n3r105",
        3,
        True,
        [210, 200],
    )
    assert run.steps.tolist() == [*range(2, 1011, 4)]
    world, positions = rs.World("n3r105", 3, **settings), []
    assert run.settings == world.settings and (run.colours == world.colours).all()
    for step, velocities in zip(run.steps, run.velocities, strict=True):
        assert (world.step(step - world.steps).velocities == velocities).all()
        positions.append(world.positions)
    assert (run.positions == positions).all()

    moves = np.diff(positions, axis=0)
    minimum_images = moves - run.size * np.round(moves / run.size)
    assert not np.allclose(moves, minimum_images)
    np.testing.assert_allclose(np.diff(run.unwrapped_positions, axis=0), minimum_images, atol=1e-9)
    with pytest.raises(ValueError, match="read-only"):
        run.positions[0] = 0


@pytest.mark.parametrize(
    ("rule", "name", "settings"),
    [
        ("floating-life", "bonds", SHORT_RUN),
        ("B3/S23", "cells", {"size": (24, 16), "steps": 500}),
        ("W110", "cells", {"size": 41, "steps": 500}),
    ],
)
def test_other_families_have_snapshots_and_keep_their_cells(rule, name, settings, tmp_path):
    run = collect_snapshots(rule, tmp_path / "columns", frames=3, **settings)
    assert run.steps.tolist() == [490, 495, 500]
    expected = getattr(rs.World(rule, 3, **settings).step(495), name)
    assert expected.size > 0 and np.array_equal(getattr(run, name)[1], expected)
    plain = rs.sweep(rule, seeds=1, first_seed=3, out=tmp_path / "plain", **settings).folder
    assert drop_columns(tmp_path / "columns/runs.csv", ["zero"]) == drop_columns(
        plain / "runs.csv", []
    )


def test_columns_are_averaged_and_change_no_other_cell(tmp_path):
    columns = {
        "displacement": measure_displacement,
        "odd_seed": lambda run: run.seed if run.seed % 2 else math.nan,
        "is_damped": lambda run: np.float64(run.settings["friction"]) < 1,
    }
    arguments = {"colours": 2, "seeds": 4, "vary": {"friction": [0.9, 1]}, **SHORT_RUN}
    results = rs.sweep(columns=columns, out=tmp_path / "columns", **arguments)
    plain = rs.sweep(out=tmp_path / "plain", **arguments)
    for table in "runs.csv", "rules.csv", "summary.csv":
        assert drop_columns(results.folder / table, columns) == drop_columns(
            plain.folder / table, []
        )
    runs, rules = results.runs, results.rules
    assert runs.columns[-4:].tolist() == [*columns, "friction"]
    assert runs.odd_seed.isna().sum() == 40 and (rules.odd_seed == 2).all()
    assert rules.is_damped.tolist() == [1, 0] * 10
    means = runs.groupby(["rule", "friction"], sort=False).displacement.mean()
    np.testing.assert_allclose(rules.displacement, means, rtol=1e-5)


def test_a_failed_run_has_empty_cells(tmp_path):
    settings = {**SHORT_RUN, "strength": 1e38, "max_speed": 1e38}
    runs = rs.sweep("n2r15", seeds=1, columns={"one": lambda _: 1}, out=tmp_path, **settings).runs
    assert runs.outcome[0] == "failed" and math.isnan(runs.one[0])


def test_a_corrected_function_resumes_and_a_changed_one_is_refused(tmp_path):
    def measure_or_raise(run):
        return 1 / 0 if (str(run.rule), run.seed) == ("n2r7", 1) else measure_displacement(run)

    arguments = {"colours": 2, "seeds": 2, "threads": 1, "out": tmp_path / "resumed", **SHORT_RUN}
    with pytest.raises(ZeroDivisionError, match="column 'moved' of rule n2r7, seed 1.* to resume"):
        rs.sweep(columns={"moved": measure_or_raise}, **arguments)
    columns, done_counts = {"moved": measure_displacement}, []
    rs.sweep(columns=columns, progress=lambda done, _: done_counts.append(done), **arguments)
    assert done_counts[0] >= 13
    expected = read_files(
        rs.sweep(columns=columns, **arguments | {"out": tmp_path / "fresh"}).folder
    )

    for changes, message in [
        ({"columns": {"moved": lambda run: 2 * measure_displacement(run)}}, "gives other values"),
        ({"columns": {"other": measure_displacement}}, 'columns are "moved", not "other"'),
        ({"columns": columns, "every": 7}, r"\(user_columns.every is unset, not 7\)"),
        ({"columns": columns, "first_seed": 1}, r"\(first_seed is 0, not 1\)"),
        ({}, 'it has the user columns "moved", which need their functions'),
    ]:
        with pytest.raises(ValueError, match=message):
            rs.sweep(**arguments | changes | {"seeds": 3})
    flags = f"sweep --colours 2 --seeds 3 {SHORT_RUN_FLAGS} --out".split()
    command = [sys.executable, "-m", "rulespace", *flags, arguments["out"]]
    assert "sweep(columns=...)" in subprocess.run(command, capture_output=True, text=True).stderr
    assert read_files(arguments["out"]) == expected


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"columns": {"a": lambda run: None}}, TypeError, "one real number or NaN, not None"),
        ({"columns": {"a": lambda run: "1"}}, TypeError, "one real number or NaN, not '1'"),
        ({"columns": {"a": lambda run: np.complex128(1)}}, TypeError, r"not \(1\+0j\)"),
        ({"columns": {"a": lambda run: run.size}}, TypeError, r"not shape \(2,\)"),
        ({"columns": {"a": 1}}, TypeError, "expected a name and a function, got 'a': 1"),
        ({"columns": [len]}, TypeError, "expected a dict of functions"),
        ({"columns": {"drift_speed": len}}, ValueError, "two columns would be named drift_speed"),
        ({"columns": {"Seed": len}}, ValueError, "two columns would be named seed"),
        ({"columns": {"friction": len}}, ValueError, "friction is the name of a setting"),
        ({"columns": {"=1+1": len}}, ValueError, "must be a letter followed by"),
        ({"columns": {"a": len}, "every": 0}, ValueError, "every must be at least 1, not 0"),
        ({"columns": {"a": len}, "every": 1, "steps": 10**9}, ValueError, "over 1 GiB"),
        ({"every": 5}, ValueError, "every applies only to the snapshots of columns"),
        ({"seeds": 4, "max_seeds": 4}, ValueError, "seeds and max_seeds exclude each other"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(arguments, error, message, tmp_path):
    with pytest.raises(error, match=message):
        rs.sweep("n2r2", out=tmp_path / "out", **SHORT_RUN | arguments)
    assert not (tmp_path / "out").exists()


def test_the_command_merges_relabels_and_draws_without_the_functions(rulespace, tmp_path):
    arguments = {"colours": 2, "max_seeds": 6, "columns": {"moved": measure_displacement}}
    whole = rs.sweep(out=tmp_path / "whole", **arguments, **SHORT_RUN)
    shards = [tmp_path / name for name in "12"]
    for shard in shards:
        rs.sweep(shard=f"{shard.name}/2", out=shard, **arguments, **SHORT_RUN)
    rulespace("merge --out", tmp_path / "merged", *shards)
    assert read_files(tmp_path / "merged") == read_files(whole.folder)
    rulespace("classify --threshold frozen_share=0.1 --out", tmp_path / "loose", whole.folder)
    assert rs.load(tmp_path / "loose").rules.moved.equals(whole.rules.moved)
    rulespace("atlas", shards[0])
    assert '"moved"' in (shards[0] / "atlas/data/index.js").read_text()


def test_adaptive_seeds_match_the_command(rulespace, tmp_path):
    reports = []
    results = rs.sweep(
        colours=2,
        max_seeds=9,
        out=tmp_path / "python",
        progress=lambda *report: reports.append(report),
        **SHORT_RUN,
    )
    rulespace(f"sweep --colours 2 --max-seeds 9 {SHORT_RUN_FLAGS} --out", tmp_path / "command")
    assert read_files(results.folder) == read_files(tmp_path / "command")
    assert reports[-1] == (len(results.runs), results.rules.runs.sum())
    assert results.rules.runs.min() == 3 and results.rules.certainty.between(0.25, 1).all()


def test_a_compressed_table_is_loaded(tmp_path):
    expected = rs.sweep(colours=2, seeds=1, out=tmp_path, **SHORT_RUN).rules
    table = tmp_path / "rules.csv"
    (tmp_path / "rules.csv.gz").write_bytes(gzip.compress(table.read_bytes()))
    table.unlink()
    assert rs.load(tmp_path).rules.equals(expected)


def test_behaviours_counts_the_rules_with_each_tag(tmp_path):
    results = rs.sweep(colours=2, seeds=1, vary={"friction": [0.9, 1]}, out=tmp_path, **SHORT_RUN)
    tags = json.loads((tmp_path / "manifest.json").read_text())["behaviours"]
    assert results.behaviours.tag.tolist() == [*tags, ""] * 2
    for row in results.behaviours.itertuples():
        cells = results.rules.behaviours[results.rules.friction == row.friction]
        assert row.rules == sum(row.tag in cell.split(" ") for cell in cells) == 10 * row.share
