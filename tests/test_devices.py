"""The `device` keyword and `devices()`, locally and on Dask workers."""

import io
import os

import pandas as pd
import pytest
from directories import read_files

import rulespace as rs
from bench.cluster import start_cluster

TINY_SWEEP = {"colours": 2, "seeds": 2, "particles": 40, "steps": 200, "window": 40}


@pytest.fixture(scope="module")
def adapter():
    if not rs.devices().exact[1:].any():
        assert "RULESPACE_REQUIRE_GPU" not in os.environ, "there is no exact adapter"
        pytest.skip("there is no exact adapter")


@pytest.fixture(scope="module")
def expected_files(tmp_path_factory):
    return read_files(
        rs.sweep(**TINY_SWEEP, device="cpu", out=tmp_path_factory.mktemp("cpu")).folder
    )


def test_devices_match_the_command(rulespace):
    pd.testing.assert_frame_equal(rs.devices(), pd.read_csv(io.StringIO(rulespace("devices"))))


def test_gpu_sweep_matches_the_cpu(adapter, expected_files, tmp_path):
    rs.sweep(**TINY_SWEEP, device="gpu", out=tmp_path)
    assert read_files(tmp_path) == expected_files


def test_user_columns_on_the_gpu_match_the_cpu(adapter, tmp_path):
    columns = {"spread": lambda run: run.unwrapped_positions.std() + run.velocities.std()}
    for device in "cpu", "gpu":
        rs.sweep(**TINY_SWEEP, columns=columns, every=30, device=device, out=tmp_path / device)
    assert read_files(tmp_path / "gpu") == read_files(tmp_path / "cpu")


def test_dask_workers_use_the_given_device_or_their_own(adapter, expected_files, tmp_path):
    with start_cluster(2) as (client, _):
        rs.sweep(**TINY_SWEEP, device="gpu", client=client, out=tmp_path / "gpu")
        with pytest.raises(ValueError, match="refusing worker .* not life rules"):
            rs.sweep("life", device="gpu", client=client, out=tmp_path / "life")
        address = next(iter(client.nthreads()))
        client.run(lambda: os.environ.update(RULESPACE_DEVICE="gpu"), workers=[address])
        rs.sweep(**TINY_SWEEP, client=client, out=tmp_path / "mixed")
    assert read_files(tmp_path / "gpu") == read_files(tmp_path / "mixed") == expected_files


def test_work_that_the_gpu_does_not_cover_is_rejected(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="not a census"):
        rs.census("life", device="gpu", out=tmp_path)
    with pytest.raises(ValueError, match="unknown device"):
        rs.sweep(colours=1, device="tensor", out=tmp_path)
    monkeypatch.setenv("RULESPACE_DEVICE", "gpu")
    with pytest.raises(ValueError, match="not run"):
        rs.run("n2r9")
    assert len(rs.run("n2r9", particles=10, device="cpu")) == 1
