"""A real Dask scheduler and workers on loopback, for the benchmark and the tests."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import Client

# Dask serves its health checks at the dashboard's address even when there is no dashboard.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def start_cluster(worker_count: int) -> Iterator[tuple[Client, list["subprocess.Popen[bytes]"]]]:
    """Yields a client and the workers' processes, which have one thread each and no nanny."""
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        scheduler_file, log = directory / "scheduler.json", directory / "log"
        output = stack.enter_context(log.open("w"))

        def start_process(*arguments: str) -> "subprocess.Popen[bytes]":
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *LOOPBACK,
                "--scheduler-file",
                str(scheduler_file),
            ]
            process = stack.enter_context(subprocess.Popen(command, cwd=directory, stderr=output))
            stack.callback(process.kill)
            return process

        scheduler = start_process("scheduler", "--port", "0")
        processes = [
            start_process("worker", "--nthreads", "1", "--no-nanny") for _ in range(worker_count)
        ]
        while not scheduler_file.exists():
            if scheduler.poll() is not None:
                raise RuntimeError(f"the scheduler did not start:\n{log.read_text()}")
            time.sleep(0.1)
        client = stack.enter_context(
            Client(scheduler_file=str(scheduler_file), set_as_default=False)
        )
        client.wait_for_workers(worker_count, timeout=120)
        yield client, processes
