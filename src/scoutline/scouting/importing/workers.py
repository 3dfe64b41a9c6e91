"""Running jobs on every core, or on a Dask cluster."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from scoutline.domain.errors import InputError, WorkspaceError, missing_extra

T = TypeVar("T")
# Starting a process costs about as much as one job.
_FEWEST_JOBS_FOR_PROCESSES = 4


def run_all(jobs: Sequence[Callable[[], T]], scheduler: str | None = None) -> Iterator[T]:
    """The jobs' results, in the jobs' order."""
    if scheduler:
        return _on_cluster(jobs, scheduler)
    if len(jobs) < _FEWEST_JOBS_FOR_PROCESSES:
        return (job() for job in jobs)
    return _on_every_core(jobs)


def _on_every_core(jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    from concurrent.futures.process import BrokenProcessPool

    from joblib import cpu_count
    from joblib.externals.loky import ProcessPoolExecutor

    # Unlike the standard library's pool, this one works from a notebook or an unguarded script.
    one_thread_each = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1"}
    pool = ProcessPoolExecutor(min(cpu_count(), len(jobs)), env=one_thread_each)
    # It replaces a worker that has grown, which is what we want, and warns of it, which is noise.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    try:
        for future in [pool.submit(job) for job in jobs]:
            yield future.result()
    except BrokenProcessPool as error:
        raise WorkspaceError(
            "A worker process died, perhaps for lack of memory. Nothing was changed."
        ) from error
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _on_cluster(jobs: Sequence[Callable[[], T]], scheduler: str) -> Iterator[T]:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("--scheduler", "cluster") from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler: no Dask scheduler answers at {scheduler} ({error}).") from error
    with client:
        # The scheduler gives the job of a worker that dies to another one.
        for future in [client.submit(job, pure=False) for job in jobs]:
            yield future.result()
