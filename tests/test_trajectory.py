"""ASE and gsd read a trajectory back as the states that were saved."""

import json

import ase.io
import gsd.hoomd
import numpy as np
import pytest


@pytest.mark.parametrize(("boundary", "periodic"), [("torus", True), ("walls", False)])
def test_frames_equal_the_saved_states(rulespace, tmp_path, boundary, periodic):
    command = f"run n3r105 --particles 40 --size 300x250 --temperature 0.1 --boundary {boundary}"
    rulespace(f"{command} --steps 250 --trajectory", tmp_path / "run.xyz")
    frames = ase.io.read(tmp_path / "run.xyz", index=":")
    assert [frame.info["step"] for frame in frames] == [0, 100, 200, 250]

    for frame in frames:
        state_path = tmp_path / f"{frame.info['step']}.json"
        rulespace(f"{command} --steps {frame.info['step']} --save", state_path)
        particles = np.array(json.loads(state_path.read_text())["particles"])
        assert frame.cell.orthorhombic
        assert frame.cell.lengths()[:2].tolist() == [300, 250]
        assert frame.pbc.tolist() == [periodic, periodic, False]
        np.testing.assert_array_equal(frame.arrays["colour"], particles[:, 0])
        # A state file has only enough decimals to distinguish its fixed-point positions.
        np.testing.assert_allclose(frame.positions[:, :2], particles[:, 1:3], rtol=0, atol=2.5e-7)
        np.testing.assert_array_equal(frame.get_velocities()[:, :2], particles[:, 3:5])
        assert not frame.positions[:, 2].any() and not frame.get_velocities()[:, 2].any()


def test_frames_flag_keeps_the_last_frames(rulespace, tmp_path):
    rulespace("run n2r2 --steps 95 --every 10 --frames 3 --trajectory", tmp_path / "run.xyz")
    frames = ase.io.read(tmp_path / "run.xyz", index=":")
    assert [frame.info["step"] for frame in frames] == [75, 85, 95]


@pytest.mark.parametrize("rule", ["n3r105", "floating-life"])
def test_gsd_has_the_frames_of_xyz_and_the_bonds_of_the_state(rulespace, tmp_path, rule):
    command = f"run {rule} --particles 40 --size 300x250 --steps 250 --trajectory"
    rulespace(command, tmp_path / "run.xyz", "--save", tmp_path / "state.json")
    for _ in range(2):
        rulespace(command, tmp_path / "run.GSD")
    with gsd.hoomd.open(tmp_path / "run.GSD") as trajectory:
        frames = list(trajectory)
    for frame, expected in zip(frames, ase.io.read(tmp_path / "run.xyz", index=":"), strict=True):
        frame.validate()
        configuration, particles = frame.configuration, frame.particles
        assert (configuration.step, configuration.dimensions) == (expected.info["step"], 2)
        assert configuration.box.tolist() == [300, 250, 0, 0, 0, 0]
        assert (particles.types, set(particles.diameter)) == (["0", "1", "2"], {10})
        np.testing.assert_array_equal(particles.typeid, expected.arrays["colour"])
        np.testing.assert_allclose(
            particles.position + [150, 125, 0], expected.positions, atol=2e-5
        )
        np.testing.assert_array_equal(particles.velocity, expected.get_velocities().astype("f4"))
    bonds = json.loads((tmp_path / "state.json").read_text()).get("bonds", [])
    assert frames[-1].bonds.group.tolist() == bonds
    assert (frames[0].bonds.N, len(bonds) > 10) == (0, rule == "floating-life")
