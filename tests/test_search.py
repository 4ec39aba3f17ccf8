"""`rulespace.search`."""

import numpy as np
import pytest
from directories import read_files

import rulespace as rs

TINY_WORLD = dict(particles=24, steps=200, window=40, min_cluster_size=3)


def compute_spread(run):
    return -run.positions[-1].std()


def test_search_matches_the_command(rulespace, tmp_path):
    descriptors = {"colour_mixing": (0, 1.5), "speed": None}
    results = rs.search(
        colours=4, evaluations=150, descriptors=descriptors, out=tmp_path / "python", **TINY_WORLD
    )
    rulespace(
        "search --colours 4 --evaluations 150 --descriptors colour_mixing=0:1.5,speed "
        "--particles 24 --steps 200 --window 40 --min-cluster-size 3 --out",
        tmp_path / "command",
    )
    assert read_files(tmp_path / "python") == read_files(tmp_path / "command")
    assert results.growth.cells.iloc[-1] == len(results.elites) == len(results.rules) > 3
    assert results.growth.archive_score.iloc[-1] == pytest.approx(
        results.elites.objective.sum(), 1e-4
    )
    assert results.elites.rule[0] in results._repr_html_()


def test_function_is_maximised_and_a_changed_one_is_refused(tmp_path):
    arguments = dict(colours=3, real=True, descriptors="speed", bins=3, out=tmp_path, **TINY_WORLD)
    results = rs.search(maximise=compute_spread, evaluations=120, frames=1, **arguments)
    best, runs = results.elites.iloc[0], results.runs
    seeds = runs.seed[(runs.rule == best.rule) & (runs.role == "score")]
    worlds = [rs.World(best.rule, seed, **TINY_WORLD) for seed in seeds]
    for world in worlds:
        world.step(200)
    expected = np.mean([-world.positions.std() for world in worlds])
    assert best.objective == pytest.approx(expected, 1e-4)

    before = read_files(tmp_path)
    with pytest.raises(ValueError, match="gives other values"):
        rs.search(maximise=lambda run: run.seed, evaluations=200, frames=1, **arguments)
    with pytest.raises(ValueError, match="unknown measurement"):
        rs.search(maximise="spred", columns={"spread": compute_spread}, **arguments)
    assert read_files(tmp_path) == before
