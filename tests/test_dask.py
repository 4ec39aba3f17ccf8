"""Sweeps and censuses on a real Dask scheduler and workers."""

import json
import os
import signal
import time

import psutil
import pytest
from directories import read_files
from distributed import KilledWorker

import rulespace as rs
from bench.cluster import start_cluster
from rulespace import _dask


@pytest.fixture(scope="module")
def client():
    with start_cluster(2) as (client, _):
        yield client


def test_a_sweep_with_a_killed_worker_matches_the_command(rulespace, tmp_path):
    with start_cluster(2) as (client, workers):
        for process in psutil.Process().children():
            listening = [c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"]
            assert set(listening) <= {"127.0.0.1"}
        killed_at, task_counts = [], []

        def kill_first_worker(done, total):
            task_counts.append(
                client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
            )
            if done >= 4 and not killed_at and all(client.processing().values()):
                workers[0].kill()
                killed_at.append(done)

        address = client.scheduler.address
        rs.sweep(
            colours=2, seeds=4, out=tmp_path / "dask", client=address, progress=kill_first_worker
        )
        assert killed_at[0] < 40 and len(client.nthreads()) == 1
    # Three tasks per thread are in flight, and as many released ones may not be deleted yet.
    assert 2 <= max(task_counts) <= 12
    rulespace("sweep --colours 2 --seeds 4 --out", tmp_path / "local")
    assert read_files(tmp_path / "dask") == read_files(tmp_path / "local")


def test_killed_worker_error_says_how_to_resume(rulespace, tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    arguments = {"colours": 2, "seeds": 4, "out": tmp_path / "dask"}
    with start_cluster(1) as (client, [worker]):
        [address] = client.nthreads()

        def kill_worker(done, total):
            if done >= 2 and any(client.processing().values()):
                worker.kill()

        message = f"held it died .* is 0; the last worker was {address}.* repeat the call to resume"
        with pytest.raises(RuntimeError, match=message) as raised:
            rs.sweep(client=client, progress=kill_worker, **arguments)
    assert isinstance(raised.value.__cause__, KilledWorker)

    done_counts = []
    rs.sweep(progress=lambda done, _: done_counts.append(done), **arguments)
    assert 2 <= done_counts[0] < done_counts[-1] == 40
    rulespace("sweep --colours 2 --seeds 4 --out", tmp_path / "local")
    assert read_files(tmp_path / "dask") == read_files(tmp_path / "local")


def test_workers_rebuild_every_setting(client, tmp_path):
    arguments = {
        "vary": {"particles": [10, 20], "shares": [(2, 1, 1), "equal"]},
        "thresholds": {"frozen_share": 0.1},
        **{"colours": 3, "sample": 6, "seeds": 2, "first_seed": 2**63, "shard": "2/2"},
        **{"friction": 0.1 + 0.8765, "boundary": "walls", "steps": 500, "window": 100},
    }
    rs.sweep(out=tmp_path / "dask", client=client, **arguments)
    assert read_files(tmp_path / "dask") == read_files(
        rs.sweep(out=tmp_path / "local", **arguments).folder
    )


def test_adaptive_seeds_and_user_columns_run_on_the_workers(client, tmp_path):
    scale, client_id = 2, os.getpid()

    def measure_speed(run):
        return scale * abs(run.velocities).mean()

    def fail_on_a_worker(run):
        if os.getpid() != client_id:
            raise KeyError("on a worker")
        return measure_speed(run)

    arguments = {"colours": 2, "max_seeds": 8, "particles": 20, "steps": 500, "window": 100}
    remote = {"out": tmp_path / "dask", "client": client, **arguments}
    with pytest.raises(KeyError, match="(?s)on a worker.*the column 'mean_component' of rule n2r"):
        rs.sweep(columns={"mean_component": fail_on_a_worker}, **remote)
    assert rs.sweep(columns={"mean_component": measure_speed}, **remote).rules.runs.max() > 3
    local = rs.sweep(columns={"mean_component": measure_speed}, out=tmp_path / "local", **arguments)
    assert read_files(tmp_path / "dask") == read_files(local.folder)


@pytest.mark.parametrize(
    ("rule", "settings"), [("ring-cells", {"particles": 50}), ("B3/S23:T32,24", {}), ("W110", {})]
)
def test_other_families_run(client, rule, settings, tmp_path):
    arguments = {"seeds": 3, "steps": 3000, **settings}
    rs.sweep(rule, out=tmp_path / "dask", client=client, **arguments)
    assert read_files(tmp_path / "dask") == read_files(
        rs.sweep(rule, out=tmp_path / "local", **arguments).folder
    )


@pytest.mark.parametrize(
    ("rule", "arguments"), [("floating-life", {"particles": 30, "steps": 500}), ("B3/S23", {})]
)
def test_a_census_runs_and_extends(client, rule, arguments, tmp_path):
    for worlds in (3, 8):
        rs.census(rule, worlds, out=tmp_path / "dask", client=client, **arguments)
    local = rs.census(rule, 8, out=tmp_path / "local", **arguments)
    assert read_files(tmp_path / "dask") == read_files(local.folder)


def test_sigint_releases_the_tasks_and_the_sweep_resumes(client, tmp_path):
    signal_times, done_counts = [], []

    def interrupt(done, total):
        if done >= 3:
            signal_times.append(time.monotonic())
            signal.raise_signal(signal.SIGINT)

    arguments = {"colours": 2, "seeds": 2, "out": tmp_path, "client": client}
    with pytest.raises(KeyboardInterrupt):
        rs.sweep(progress=interrupt, **arguments)
    assert time.monotonic() - signal_times[0] < 1
    while client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
        time.sleep(0.05)
    rs.sweep(progress=lambda done, _: done_counts.append(done), **arguments)
    assert 3 <= done_counts[0] < done_counts[-1] == 20


@pytest.mark.parametrize(
    ("version_suffix", "dynamics_offset", "message"),
    [
        ("-dev", 0, f"expected the client's rulespace {rs.__version__}-dev, got {rs.__version__}"),
        ("", 100, "its chase rules have dynamics version"),
    ],
)
def test_a_worker_of_another_version_is_rejected(
    client, version_suffix, dynamics_offset, message, tmp_path
):
    # Changing the versions that one worker receives simulates a mismatch on that worker.
    def patch_versions():
        def create_worker(client_version, plan_json, device):
            plan = json.loads(plan_json)
            plan["dynamics_version"] += dynamics_offset
            return _dask._original(client_version + version_suffix, json.dumps(plan), device)

        _dask._original, _dask._get_worker = _dask._get_worker, create_worker

    address = min(client.nthreads())
    client.run(patch_versions, workers=[address])
    try:
        with pytest.raises(ValueError, match=f"refusing worker {address}: {message}"):
            rs.sweep(colours=3, out=tmp_path, client=client)
    finally:
        client.run(lambda: setattr(_dask, "_get_worker", _dask._original), workers=[address])
    assert not (tmp_path / "runs.csv").exists()


def test_a_search_with_its_own_objective_matches_a_local_one(client, tmp_path):
    world = dict(particles=24, steps=200, window=40, law="mohr", frames=1)
    arguments = dict(colours=4, evaluations=100, descriptors="speed", **world)
    for name, executor in ("local", None), ("dask", client):
        out = tmp_path / name
        rs.search(maximise=lambda run: run.positions.std(), out=out, client=executor, **arguments)
    assert read_files(tmp_path / "dask") == read_files(tmp_path / "local")
