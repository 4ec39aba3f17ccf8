"""Force laws and 3-D from Python."""

import json

import ase.io
import gsd.hoomd
import numpy as np
from directories import read_files

import rulespace as rs


def test_a_3d_world_has_three_columns_and_restarts_from_them():
    world = rs.World("n3r105", law="mohr", dimensions=3, particles=30, size=0.05).step(1000)
    assert world.positions.shape == world.velocities.shape == (30, 3)
    assert world.settings["size"] == [0.05, 0.05, 0.05]
    arrays = world.colours, world.positions, world.velocities
    copy = rs.World.from_arrays("n3r105", *arrays, law="mohr", size=0.05, strength=2.5)
    np.testing.assert_array_equal(copy.step(50).positions, world.step(50).positions)


def test_the_law_of_a_running_world_can_change():
    world = rs.World("n2r2", radius=3, particles=20).step(5)
    radii = np.array([[30.0, 40.0], [50.0, 60.0]])
    world.set_parameters(law="hunar", max_radius=radii).set_parameters(gravity=0.5).step(5)
    assert (world.settings["max_radius"], world.settings["gravity"]) == (radii.tolist(), 0.5)
    assert "law" not in world.set_parameters(law="yashin").settings


def test_a_scan_of_laws_matches_the_command(rulespace, tmp_path):
    vary = {"law": ["hunar", "codeparade"], "dimensions": [2, 3]}
    settings = {"max_radius": [[30, 40], [50, 60]], "particles": 12, "steps": 60, "window": 20}
    rs.sweep(colours=2, seeds=1, vary=vary, out=tmp_path / "python", **settings)
    rulespace(
        "sweep --colours 2 --seeds 1 --vary law=hunar,codeparade --vary dimensions=2,3"
        " --max-radius 30:40/50:60 --particles 12 --steps 60 --window 20 --out",
        tmp_path / "command",
    )
    assert read_files(tmp_path / "python") == read_files(tmp_path / "command")


def test_3d_trajectories_end_in_the_saved_state(rulespace, tmp_path):
    command = "run n3r105 --particles 20 --size 300x250x200 --steps 100 --trajectory"
    rulespace(command, tmp_path / "run.xyz", "--save", tmp_path / "state.json")
    rulespace(command, tmp_path / "run.gsd")
    particles = np.array(json.loads((tmp_path / "state.json").read_text())["particles"])
    frame = ase.io.read(tmp_path / "run.xyz")
    assert (frame.cell.lengths().tolist(), frame.pbc.all()) == ([300, 250, 200], True)
    np.testing.assert_allclose(frame.positions, particles[:, 1:4], rtol=0, atol=2.5e-7)
    np.testing.assert_array_equal(frame.get_velocities(), particles[:, 4:])
    with gsd.hoomd.open(tmp_path / "run.gsd") as trajectory:
        last = trajectory[-1]
    assert (last.configuration.dimensions, last.configuration.box[2]) == (3, 200)
    np.testing.assert_allclose(
        last.particles.position + [150, 125, 100], frame.positions, atol=2e-5
    )
    np.testing.assert_array_equal(last.particles.velocity, particles[:, 4:].astype("f4"))
