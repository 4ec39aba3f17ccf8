"""`evolve` and `Ecosystem` against the command."""

import xml.etree.ElementTree as ElementTree

import pandas as pd
import pytest

import rulespace as package

SETTINGS = dict(particles=40, size=200, lifespan=500, mutation_rate=0.3, birth_distance=60)
FLAGS = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in SETTINGS.items())


def read_files(directory):
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {path.relative_to(directory): path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        (dict(ancestors=["n3r0", "n3r36"], neutral=True), "n3r0 n3r36 --neutral"),
        (dict(ancestors=105, colours=3, seed=3, seeds=2), "n3r105 --seed 3 --seeds 2"),
        (dict(colours=2, real=True, every=70), "--colours 2 --real --every 70"),
        (dict(gif=True, frames=2, colour_by="lineage"), "--gif --frames 2 --colour-by lineage"),
    ],
)
def test_evolve_writes_the_files_of_the_command(arguments, flags, rulespace, tmp_path):
    package.evolve(**arguments, **SETTINGS, steps=300, out=tmp_path / "python")
    rulespace(f"evolve {flags} {FLAGS} --steps 300 --out", tmp_path / "command")
    assert read_files(tmp_path / "python") == read_files(tmp_path / "command")


def test_an_ecosystem_steps_to_the_recorded_state(tmp_path):
    results = package.evolve(seed=4, steps=600, out=tmp_path / "out", **SETTINGS)
    package.Ecosystem(seed=4, **SETTINGS).step(251).save(tmp_path / "state.json")
    ecosystem = package.Ecosystem.load(tmp_path / "state.json").step(349)
    assert (ecosystem.steps, ecosystem.tree) == (600, results.read_tree(4))
    pd.testing.assert_frame_equal(ecosystem.genomes, results.genomes.drop(columns="seed"))
    pd.testing.assert_frame_equal(ecosystem.particles, results.load_ecosystem().particles)
    final = results.history.iloc[-1].drop(["seed", "step"])
    assert ecosystem.measurements == pytest.approx(final.to_dict(), rel=1e-5)
    counts = ecosystem.lineages.set_index("lineage")["count"]
    assert ecosystem.particles.lineage.value_counts().to_dict() == counts[counts > 0].to_dict()
    assert ecosystem.png("lineage", pixels=64) != ecosystem.png(pixels=64)
    mutation_count = ecosystem.measurements["mutations"]
    ecosystem.set_parameters(mutation_rate=0).step(500)
    assert ecosystem.measurements["mutations"] == mutation_count > 0


def test_the_muller_plot_draws_each_clade_at_its_final_size(tmp_path):
    results = package.evolve("n3r105", steps=1200, every=1, out=tmp_path / "out", **SETTINGS)
    sizes = results.abundance.query("step == 1200").set_index("lineage")["count"].to_dict()
    for row in results.lineages.dropna(subset="parent")[::-1].itertuples():
        sizes[row.parent] = sizes.get(row.parent, 0) + sizes.get(row.lineage, 0)
    heights = {}
    for polygon in ElementTree.fromstring(results.read_muller_plot()).iterfind(".//{*}polygon"):
        points = [tuple(map(float, point.split(","))) for point in polygon.get("points").split()]
        ends = [y for x, y in points if x == 770] or [0]
        heights[int(polygon[0].text.split(":")[0])] = (max(ends) - min(ends)) * 40 / 350
    assert sum(size > 0 for size in sizes.values()) > 5
    assert heights == pytest.approx({key: sizes.get(key, 0) for key in heights}, abs=0.02)
    assert set(results.abundance.query("step == 1200").lineage) <= set(heights)


def test_a_sweep_takes_chase_rules_as_sole_ancestors(tmp_path):
    results = package.sweep(
        ["n2r2", "eco-n2r2+n2r9"], family="ecosystem", seeds=1, steps=50, out=tmp_path / "out"
    )
    assert list(results.rules.rule) == ["eco-n2r2", "eco-n2r2+n2r9"]
    assert list(results.runs.outcome) == ["survived"] * 2


def test_invalid_arguments_are_rejected(tmp_path):
    for arguments, cause in [
        (dict(ancestors="B3/S23"), "must be a chase rule"),
        (dict(ancestors="n3r0", real=True), "real is for random founders"),
        (dict(start="state.json", seed=1), "start holds the ancestors"),
        (dict(every=0), "every must be at least 1"),
        (dict(lifespan=1), "at least the event_interval"),
    ]:
        with pytest.raises(ValueError, match=cause):
            package.evolve(**arguments, out=tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
