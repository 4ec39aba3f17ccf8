"""Runs batches of trials on Dask workers.

Rust sizes the batches, limits the number in flight and orders the rows. Dask schedules and retries.
"""

import functools
import math
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeAlias

from . import _native
from ._columns import ComputeColumns

try:
    import distributed
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("running on a cluster needs: pip install distributed") from error

# Each trial's rule, grid point index and seed.
Trials: TypeAlias = list[tuple[str, int, int]]
# The batch's identifier, each trial's lines of CSV, and the elapsed seconds.
BatchResult: TypeAlias = tuple[int, list[list[str]], float]

_POLL_INTERVAL_SECONDS = 0.02
# Workers can join and leave, so the cluster's threads are counted again at this interval.
_SLOT_REFRESH_SECONDS = 2.0
_RESUME_ADVICE = "The finished runs are saved: repeat the call to resume, with or without client."
# The threads of a process must share one worker, which may hold a GPU.
_worker_lock = threading.Lock()


@functools.lru_cache(maxsize=4)
def _get_worker(client_version: str, plan_json: str, device: str | None) -> _native.Worker:
    # A dynamics version is not enough: two releases can share one for only some of their worlds.
    if client_version != _native.VERSION:
        raise ValueError(f"expected the client's rulespace {client_version}, got {_native.VERSION}")
    return _native.Worker(plan_json, device)


def run_batch(
    client_version: str,
    plan_json: str,
    device: str | None,
    batch_id: int,
    trials: Trials,
    compute_columns: ComputeColumns | None = None,
) -> BatchResult:
    """The Dask task. Each one checks its worker's version, which covers workers that join late."""
    try:
        with _worker_lock:
            worker = _get_worker(client_version, plan_json, device)
    except (ValueError, RuntimeError) as cause:
        raise type(cause)(f"refusing worker {distributed.get_worker().address}: {cause}") from None
    start_time = time.perf_counter()
    try:
        rows = worker.run_trials(trials, compute_columns)
    except RuntimeError:
        # Its GPU has failed, and a resumed job must open the device again.
        _get_worker.cache_clear()
        raise
    return batch_id, rows, time.perf_counter() - start_time


class DaskExecutor:
    """Submits and collects the tasks of one sweep or census."""

    def __init__(
        self,
        client: Any,
        plan_json: str,
        device: str | None,
        compute_columns: ComputeColumns | None,
    ) -> None:
        self._compute_columns = compute_columns
        self._client, self._job = client, (_native.VERSION, plan_json, device)
        self._key_prefix = f"rulespace-{uuid.uuid4().hex}"
        self._futures: dict[int, Any] = {}
        self._completed = distributed.as_completed(loop=client.loop, with_results=True)
        self._slot_count, self._refresh_time = 0, -math.inf

    def exchange_batches(self, batches: list[tuple[int, Trials]]) -> tuple[list[BatchResult], int]:
        """Submits `batches`, and returns the finished ones and the cluster's thread count."""
        for batch_id, trials in batches:
            # Dask does not search the arguments of a partial for its own objects.
            task = functools.partial(run_batch, *self._job, batch_id, trials, self._compute_columns)
            future = self._client.submit(task, key=(self._key_prefix, batch_id), priority=-batch_id)
            self._futures[batch_id] = future
            self._completed.add(future)
        if time.monotonic() - self._refresh_time > _SLOT_REFRESH_SECONDS:
            self._slot_count = sum(self._client.nthreads().values())
            self._refresh_time = time.monotonic()
        if not self._completed.has_ready():
            time.sleep(_POLL_INTERVAL_SECONDS)
        finished = []
        for future, result in self._completed.next_batch(block=False):
            if future.status == "error":
                _, error, traceback = result
                if isinstance(error, distributed.KilledWorker):
                    raise RuntimeError(_describe_killed_worker(error)) from error
                raise error.with_traceback(traceback)
            if isinstance(result, BaseException):
                raise ConnectionError(f"Dask cancelled a task. {_RESUME_ADVICE}") from result
            self._futures.pop(result[0]).release()
            finished.append(result)
        return finished, self._slot_count

    def release_futures(self) -> None:
        """Lets Dask drop pending tasks, without waiting for a scheduler that may be unreachable."""
        for future in self._futures.values():
            future.release()


def _describe_killed_worker(error: distributed.KilledWorker) -> str:
    return (
        "Dask stopped retrying a batch of runs, because the workers that held it died "
        f"(distributed.scheduler.allowed-failures is {error.allowed_failures}; the last worker was "
        f"{error.last_worker.address}). The usual cause is a memory or time limit: see that "
        f"worker's log. {_RESUME_ADVICE}"
    )


@contextmanager
def open_executor(
    client: distributed.Client | str,
    plan_json: str,
    device: str | None,
    compute_columns: ComputeColumns | None = None,
) -> Iterator[DaskExecutor]:
    """A client that is created here is closed here, and the user's own is left open."""
    with ExitStack() as stack:
        if not isinstance(client, distributed.Client):
            client = stack.enter_context(distributed.Client(client, set_as_default=False))
        executor = DaskExecutor(client, plan_json, device, compute_columns)
        stack.callback(executor.release_futures)
        yield executor
