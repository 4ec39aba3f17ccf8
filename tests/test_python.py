"""Rules, worlds and plots in the Python package, against the command and known values."""

import io
import math
import pickle
import re
import subprocess
import sys
import warnings

import matplotlib.figure
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from PIL import Image

import rulespace as rs


def test_counts_match_published_values_and_are_exact(rulespace):
    assert rs.count().classes[:6].tolist() == [2, 10, 104, 3044, 291_968, 96_928_992]  # A000595
    counts = rs.count(12).iloc[0]
    assert counts.matrices == 2**144
    assert str(counts.classes) == rulespace("count --colours 12").split(",")[-1].strip()


def test_the_largest_count_is_exact_under_the_lowest_digit_limit():
    script = "import rulespace; print(rulespace.count(32, ternary=True).matrices[0] == 3**1024)"
    command = [sys.executable, "-X", "int_max_str_digits=640", "-c", script]
    assert subprocess.check_output(command, text=True) == "True\n"
    with pytest.raises(ValueError, match="32"):
        rs.count(33)


def test_listings_match_the_command_and_keep_big_integers(rulespace):
    three_colours = rs.rules(3)
    assert three_colours.rule.tolist() == rulespace("list --colours 3").split()
    assert three_colours.class_size.sum() == 2**9
    assert three_colours.symmetric.dtype == bool
    large = rs.rules(20, sample=8)
    assert [f"n20r{number}" for number in large.number] == large.rule.tolist()
    assert large.class_size.sum() == 8 * math.factorial(20)


def test_rules_compare_hash_and_pickle_by_value():
    rule = rs.Rule(105, colours=3)
    assert {rule, rs.Rule("n3r105"), pickle.loads(pickle.dumps(rule))} == {rule}
    assert (rule.facts.number, rule.family) == (105, "chase")
    assert rs.Rule.from_matrix(rule.weights > 0) == rule
    renamed = rs.Rule.from_matrix(rule.weights[::-1, ::-1] > 0)
    assert renamed != rule and renamed.canonical == rule
    weights = [[-0.5, 2], [0.25, 0]]
    assert rs.Rule.from_matrix(weights, weights=True).weights.tolist() == weights


@pytest.mark.parametrize("family", ["chase", "bonded", "soup"])
def test_a_run_matches_the_command(rulespace, family):
    rule = {"chase": "n3r105", "bonded": "floating-life", "soup": "ring-cells"}[family]
    row = rs.run(rule, 3, particles=50, size=(300, 200), thresholds={"frozen_share": 0.5})
    flags = "--seed 3 --particles 50 --size 300x200 --threshold frozen_share=0.5"
    expected = pd.read_csv(io.StringIO(rulespace(f"run {rule} {flags}")))
    pd.testing.assert_frame_equal(row, expected, check_dtype=False, check_categorical=False)
    assert row.outcome.cat.categories.tolist() == ["frozen", "chasing", "chaotic", "gliders"]


def test_stepping_in_several_calls_matches_the_command(rulespace, tmp_path):
    rulespace("run floating-life --particles 100 --steps 1000 --save", tmp_path / "command.json")
    world = rs.World("floating-life", particles=100).step().step(999)
    world.save(tmp_path / "python.json")
    assert (tmp_path / "python.json").read_bytes() == (tmp_path / "command.json").read_bytes()
    assert world.steps == 1000 and len(world.bonds) > 0

    state = world.colours, world.positions, world.velocities, world.bonds
    built = rs.World.from_arrays(world.rule, *state, size=world.settings["size"])
    loaded = rs.World.load(tmp_path / "python.json")
    for other in (built, loaded):
        np.testing.assert_array_equal(
            other.step(50).positions, rs.World.load(tmp_path / "command.json").step(50).positions
        )
    np.testing.assert_array_equal(built.positions, world.step(50).positions)
    with pytest.raises(ValueError, match="different result"):
        world.save(tmp_path / "python.json")
    with pytest.raises(ValueError, match="read-only"):
        world.positions[0] = 0


def test_identify_accounts_for_every_particle_as_the_command_does(rulespace, tmp_path):
    path = tmp_path / "world.json"
    rs.World("floating-life", particles=60).step(1000).save(path)
    molecules = rs.identify(path, friction=0.97)
    assert molecules["size"].sum() == 60
    expected = pd.read_csv(io.StringIO(rulespace("identify --friction 0.97", path)))
    columns = ["species", "kind", "speed"]
    assert molecules[columns].values.tolist() == expected[columns].values.tolist()
    assert not molecules.speed.equals(rs.identify(path).speed)
    rs.World("n2r2").save(tmp_path / "chase.json")
    with pytest.raises(ValueError, match="forms no bonds"):
        rs.identify(tmp_path / "chase.json")


def test_identify_recognises_the_life_glider(tmp_path):
    (tmp_path / "glider.cells").write_text(".O.\n..O\nOOO\n")
    (glider,) = rs.identify(tmp_path / "glider.cells", "B3/S23").itertuples()
    assert (glider.species, glider.period, glider.speed) == ("xq4_153", 4, 0.25)


def test_cells_follow_their_rules():
    life = rs.World("B3/S23", size=(40, 30))
    before = life.cells
    neighbour_counts = (
        sum(np.roll(before, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) - before
    )
    assert before.shape == (30, 40) and before.any()
    np.testing.assert_array_equal(
        life.step().cells, (neighbour_counts == 3) | (before & (neighbour_counts == 2))
    )

    ring = rs.World("W90", size=70).step(3)
    before = ring.cells
    assert before.shape == (1, 70) and before.any()
    np.testing.assert_array_equal(ring.step().cells, np.roll(before, 1) ^ np.roll(before, -1))
    assert ring.png().startswith(b"\x89PNG")
    assert len(rs.rules(family="elementary")) == rs.count(family="elementary").classes[0] == 88


def test_attracted_particles_approach():
    world = rs.World.from_arrays(rs.Rule.from_matrix([[0]]), [0, 0], [[100, 100], [130, 100]])
    (left, _), (right, _) = world.step(5).positions
    assert 100 < left < right < 130


def test_a_run_that_starts_after_step_0_has_no_seed():
    assert rs.World("n2r5", 7, particles=10).run().seed[0] == 7
    assert pd.isna(rs.World("n2r5", 7, particles=10).step().run().seed[0])


def test_a_short_run_warns_with_the_step_count_that_labels_it():
    with pytest.warns(RuntimeWarning, match=r"too short to label.* --steps \d+") as records:
        assert pd.isna(rs.run("n2r0", steps=1000, particles=20).outcome[0])
    [record] = records
    assert record.filename == __file__
    step_count = int(re.search(r"--steps (\d+)", str(record.message))[1])
    with warnings.catch_warnings(action="error"):
        assert pd.notna(rs.run("n2r0", steps=step_count, particles=20).outcome[0])


@pytest.mark.parametrize(
    ("rule", "new_rule", "settings"),
    [("n3r105", "n3r73", {"friction": 0.9}), ("B3/S23", "B36/S23", {})],
)
def test_set_parameters_equals_saving_and_loading(rule, new_rule, settings, tmp_path):
    world = rs.World(rule).step(37)
    world.save(tmp_path / "state")
    loaded = rs.World.load(tmp_path / "state", new_rule, **settings).step(50)
    assert world.set_parameters(new_rule, **settings).step(50) is world
    assert (world.rule, world.steps) == (rs.Rule(new_rule), 87)
    assert world.settings.items() >= settings.items()
    name = "positions" if world.rule.family == "chase" else "cells"
    np.testing.assert_array_equal(getattr(world, name), getattr(loaded, name))
    assert not np.array_equal(getattr(world, name), getattr(rs.World(rule).step(87), name))


def test_a_rejected_set_parameters_leaves_the_world_unchanged():
    world = rs.World("n3r105").step(10)
    with pytest.raises(ValueError, match="has colour 2"):
        world.set_parameters("n2r5", friction=0.9)
    np.testing.assert_array_equal(world.step(10).positions, rs.World("n3r105").step(20).positions)


def test_rules_and_worlds_have_notebook_representations():
    page = rs.Rule("n2r5")._repr_html_()
    assert "attracted" in page and "rgb(250,20,20)" in page and "\x1b" not in page
    image = Image.open(io.BytesIO(rs.World("n2r5")._repr_png_()[0]))
    assert (250, 20, 20) in [colour for _, colour in image.getcolors(1 << 20)]


@pytest.mark.parametrize(
    ("call", "exception", "message"),
    [
        (lambda: rs.run("n2r5", fricton=1), ValueError, "did you mean friction"),
        (lambda: rs.run("n2r5", particles=0), ValueError, "particles must be a whole number"),
        (lambda: rs.run("n2r5", threads=0), ValueError, "threads must be from 1"),
        (lambda: rs.Rule("n2r16"), ValueError, "too large"),
        (lambda: rs.Rule.from_matrix([[0, 0.5], [1, 0]]), ValueError, "weights"),
        (lambda: rs.rules(6), ValueError, "smaller sample"),
        (lambda: rs.World("n2r5").cells, AttributeError, "not cells"),
        (lambda: rs.World.from_arrays("n1r0", [1], [[0, 0]]), ValueError, "has colour 1"),
        (lambda: rs.World.from_arrays("n1r0", [0], [0, 0]), ValueError, r"shape \(1, 2\), got"),
        (lambda: rs.World.from_arrays("n2r0", [0.5], [[0, 0]]), ValueError, "colours: .* got 0.5"),
        (lambda: rs.World.from_arrays("n2r0", [256], [[0, 0]]), ValueError, "colours: .* got 256"),
        (lambda: rs.World.from_arrays("n1r0", [0], [[np.nan, 0]]), ValueError, "not at NaN"),
        (lambda: rs.World.from_arrays("n1r0", [0], [[0, 0]], [[1e39, 0]]), ValueError, "finite"),
        (lambda: rs.World.from_arrays("n1r0", [0], [[900, 0]]), ValueError, "outside the world"),
        (lambda: rs.World.from_arrays("n1r0", [0], [[0, 0]], bonds=[0, 1]), ValueError, "M, 2"),
        (lambda: rs.World.from_arrays("n1r0", [0], [[0, 0]], bonds=[[0, -1]]), ValueError, "-1"),
        (lambda: rs.World.load("absent.json"), FileNotFoundError, "cannot read absent.json"),
        (lambda: rs.load("absent"), FileNotFoundError, "no manifest.json"),
        (lambda: rs.sweep([]), ValueError, "no rules"),
        (lambda: rs.sweep(3), TypeError, "colours=3"),
        (lambda: rs.sweep("n2r5", sample=1), ValueError, "do not apply"),
        (lambda: rs.sweep("n2r5", family="soup"), ValueError, "not a soup rule"),
        (lambda: rs.sweep("n2r5", steps=1, vary={"steps": [2]}), ValueError, "set and varied"),
    ],
)
def test_invalid_input_raises_builtin_exceptions(call, exception, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(exception, match=message):
        call()
    assert not list(tmp_path.iterdir())


def test_the_package_runs_as_the_command(rulespace):
    command = [sys.executable, "-X", "importtime", "-m", "rulespace"]
    process = subprocess.run([*command, "count"], capture_output=True, text=True)
    assert (process.returncode, process.stdout) == (0, rulespace("count"))
    assert "pandas" not in process.stderr and "numpy" not in process.stderr
    assert subprocess.run([*command, "show", "nothing"], capture_output=True).returncode == 1


def create_axes():
    return matplotlib.figure.Figure().subplots()


def test_plots_show_the_tables(tmp_path):
    plain = rs.sweep(colours=2, seeds=1, particles=60, out=tmp_path / "plain")
    bars = rs.plot.outcome_shares(plain, ax=create_axes()).patches
    assert [bar.get_height() for bar in bars] == plain.summary.share.tolist()
    assert to_hex(bars[0].get_facecolor()) == "#56b4e9"  # Okabe and Ito's sky blue
    points = rs.plot.scatter(plain, "drift_speed", "kinetic_energy", ax=create_axes()).collections[
        0
    ]
    np.testing.assert_array_equal(
        points.get_offsets(), plain.rules[["drift_speed", "kinetic_energy"]]
    )

    vary = {"friction": [0.5, 0.98], "particles": [1, 30, 60]}
    with pytest.warns(RuntimeWarning, match="too short to label"):
        scan = rs.sweep(["n2r5", "n2r11"], seeds=1, vary=vary, out=tmp_path / "scan")
    image = rs.plot.phase_diagram(scan, rule="n2r11", ax=create_axes()).images[0].get_array()
    outcomes = scan.rules.query("rule == 'n2r11'").outcome
    assert outcomes.nunique() > 1 and outcomes.isna().any()
    drawn = [to_hex(cell.tolist()) for column in image.transpose(1, 0, 2) for cell in column]
    assert drawn == [rs.plot.colour(outcome) for outcome in outcomes]
    stacked = rs.plot.outcome_shares(scan, ax=create_axes()).patches
    assert sum(bar.get_height() for bar in stacked) == pytest.approx(6)
    with pytest.raises(ValueError, match="particles is varied too"):
        rs.plot.phase_diagram(scan, "friction", "rule", ax=create_axes())


def test_error_bars_of_a_sample_span_its_intervals(tmp_path):
    sample = rs.sweep(colours=4, sample=12, seeds=1, particles=20, steps=3000, out=tmp_path)
    lines = rs.plot.outcome_shares(sample, ax=create_axes()).collections[0].get_segments()
    spans = [line[:, 1] for line in lines]
    np.testing.assert_allclose(spans, sample.summary[["share_low", "share_high"]], atol=1e-12)


def test_species_are_drawn_in_order_of_rank(tmp_path):
    census = rs.census("floating-life", 2, particles=40, steps=500, out=tmp_path)
    ranks, counts = rs.plot.species_ranks(census, ax=create_axes()).collections[1].get_offsets().T
    assert ranks.tolist() == list(range(1, len(census.species) + 1))
    totals = census.worlds.groupby("species")["count"].sum()
    assert counts.tolist() == sorted(totals / 2, reverse=True)
