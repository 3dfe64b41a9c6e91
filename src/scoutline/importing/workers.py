"""Running jobs on every core, or on a Dask cluster."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from typing import TypeVar

from scoutline.domain.errors import InputError, WorkspaceError, missing_extra
from scoutline.domain.notices import Notice
from scoutline.readers.plan import in_turn

T = TypeVar("T")
# Starting a process costs about as much as one job.
_FEWEST_JOBS_FOR_PROCESSES = 3
_SECONDS_FOR_THE_SCHEDULER = 10
_SECONDS_FOR_A_WORKER = 120
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The next batch needs as much again, and fresh pages from the system cost a tenth of its time.
_KEEPING_MEMORY = {
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "_RJEM_MALLOC_CONF": "dirty_decay_ms:5000",
}


def run_all(jobs: Sequence[Callable[[], T]], scheduler: str | None = None) -> Iterator[T]:
    """The jobs' results, in the jobs' order."""
    if scheduler:
        return _on_cluster(jobs, scheduler)
    if len(jobs) < _FEWEST_JOBS_FOR_PROCESSES:
        return in_turn(jobs)
    return _on_every_core(jobs)


def _on_every_core(jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    from joblib import cpu_count

    with process_pool(min(cpu_count(), len(jobs)), _ONE_THREAD | _KEEPING_MEMORY) as pool:
        for future in [pool.submit(job) for job in jobs]:
            yield future.result()


@contextmanager
def process_pool(size: int, environment: dict[str, str] | None = None) -> Iterator[Executor]:
    """Its processes are killed if the block fails. Unlike the standard pool, it works from a notebook."""
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(size, env=environment, initializer=_end_with, initargs=(os.getpid(),))
    # It replaces a worker that has grown, which is what we want, and warns of it, which is noise.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    try:
        yield pool
    except BrokenExecutor as error:
        raise WorkspaceError(
            "A worker process died, perhaps for lack of memory. Nothing was changed."
        ) from error
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _end_with(parent: int) -> None:
    """A worker whose import was killed would otherwise write on without the lock, then wait for ever."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _on_cluster(jobs: Sequence[Callable[[], T]], scheduler: str) -> Iterator[T]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("Importing on a cluster", "cluster") from None
    # Dask waits for ever on a port that accepts and then says nothing, so we keep our own time.
    connected: Future[Client] = Future()

    def connect() -> None:
        try:
            connected.set_result(Client(scheduler, timeout=_SECONDS_FOR_THE_SCHEDULER, set_as_default=False))
        except Exception as error:
            connected.set_exception(error)

    threading.Thread(target=connect, daemon=True).start()
    try:
        client = connected.result(2 * _SECONDS_FOR_THE_SCHEDULER)
    except (OSError, ValueError) as error:
        cause = str(error) or "timed out"
        text = "{option:scheduler}: no Dask scheduler answers at {address} ({cause})."
        raise InputError(Notice("no_scheduler", text, address=scheduler, cause=cause)) from error
    with client:
        # The scheduler gives the job of a worker that dies to another one.
        futures = [client.submit(job, pure=False) for job in jobs]
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
            for future in futures:
                yield future.result()
        except (KilledWorker, CancelledError, OSError, ImportError) as error:
            raise WorkspaceError(
                f"The cluster at {scheduler} failed ({error}). Its workers need this version of "
                "Scoutline, and the files and the workspace at the same paths. Nothing was changed."
            ) from error
