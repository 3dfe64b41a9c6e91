"""One writer at a time. Readers take no lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scoutline.domain import progress
from scoutline.domain.errors import WorkspaceError
from scoutline.store import files

PATIENCE_SECONDS = 600


@contextmanager
def locked(workspace: Path, what: str) -> Iterator[None]:
    """Wait for our turn to change `what`. The system frees the lock of a process that dies."""
    from filelock import FileLock, Timeout

    path = workspace / "locks" / files.digest(what.lower().encode())
    lock = FileLock(path)
    with files.explaining_write_failure(workspace):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress.report(f"Another process is changing {what}. Waiting for it to finish.")
            try:
                lock.acquire(timeout=PATIENCE_SECONDS)
            except Timeout:
                raise WorkspaceError(f"Another process is still changing {what}. Try again later.") from None
    try:
        yield
    finally:
        lock.release()
