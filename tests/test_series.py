"""Time series in Python, and their order parameters against freud's."""

import freud
import numpy as np
import pandas as pd
import pytest

import rulespace
from rulespace import World


@pytest.mark.parametrize("rule", ["n2r5", "n2r9", "n3r105", "n4r13433"])
def test_clusters_and_their_shapes_match_freud(rule):
    world = World(rule, seed=1, steps=1500)
    row = world.series(every=1500).iloc[-1]

    box = freud.box.Box.square(400)
    system = (box, box.wrap(np.pad(world.positions - 200, [(0, 0), (0, 1)])))
    clusters = freud.cluster.Cluster().compute(system, neighbors={"r_max": 15, "exclude_ii": True})
    properties = freud.cluster.ClusterProperties().compute(system, clusters.cluster_idx)
    sizes = properties.sizes.astype(float)
    is_large = sizes >= 10
    _, minor, major = np.linalg.eigvalsh(properties.gyrations[is_large]).T
    expected = {
        "cluster_count": (sizes > 1).sum(),
        "largest_cluster_share": sizes.max() / 200,
        "clustered_share": sizes[is_large].sum() / 200,
        "cluster_size": np.average(sizes[is_large], weights=sizes[is_large]),
        "gyration_radius": np.average(np.sqrt(minor + major), weights=sizes[is_large]),
        "asphericity": np.average(
            ((major - minor) / (major + minor)) ** 2, weights=sizes[is_large]
        ),
    }
    # freud's centre is a circular mean, which is slightly off the centroid.
    assert row[list(expected)].to_dict() == pytest.approx(expected, rel=2e-3)


def test_series_equals_the_file_and_advances_the_world(tmp_path):
    world = World("n2r5", particles=40, steps=450)
    table = world.series()
    rulespace.run("n2r5", particles=40, steps=450, window=100, series=tmp_path / "short.csv")
    with pytest.warns(RuntimeWarning, match="too short"):
        rulespace.run("n2r5", particles=40, steps=450, series=tmp_path / "series.csv")
    pd.testing.assert_frame_equal(table, pd.read_csv(tmp_path / "series.csv"), check_dtype=False)
    assert (table.step.tolist(), world.steps) == ([0, 100, 200, 300, 400, 450], 450)
    assert table.speed.isna().tolist() == [True, True, False, False, False, False]
    assert len(pd.read_csv(tmp_path / "short.csv")) == 46
    assert world.series(every=300).step.tolist() == [450, 750, 900]

    axes = rulespace.plot.series(table, "speed", "cluster_count")
    np.testing.assert_array_equal(axes.lines[1].get_ydata(), table.cluster_count)
    assert len(rulespace.plot.series(table).lines) == 3


def test_an_automaton_has_its_population_at_every_step():
    table, world = World("B3/S23", size=32, steps=5).series(), World("B3/S23", size=32)
    assert table.population.tolist() == [world.cells.sum()] + [
        world.step().cells.sum() for _ in range(5)
    ]
    np.testing.assert_allclose(table.density, table.population / 1024, rtol=1e-5)


def test_every_must_be_positive():
    with pytest.raises(ValueError, match="every: expected 1 or more, got 0"):
        World("n2r5").series(every=0)
