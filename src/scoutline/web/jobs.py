"""Long work, done in the background while pages keep answering."""

import threading
from collections.abc import Callable, Hashable
from contextvars import copy_context
from typing import Any, Generic, TypeVar

from scoutline.domain import progress
from scoutline.domain.errors import InputError

T = TypeVar("T")
# Work that ends this soon is better waited for than announced.
PATIENCE_SECONDS = 0.35
_MOST_REMEMBERED = 64


class StoppedError(InputError):
    """The user pressed Stop."""


class Job(Generic[T]):
    _value: T

    def __init__(self, title: str, work: Callable[[], T]) -> None:
        self.title = title
        self.error: Exception | None = None
        self._step = ("", 0, 0)
        self._cancelled = False
        self._ended = threading.Event()
        threading.Thread(target=copy_context().run, args=[self._run, work], daemon=True).start()

    @property
    def running(self) -> bool:
        return not self._ended.is_set()

    def state(self) -> dict[str, Any]:
        return {"title": self.title} | dict(zip(("label", "done", "total"), self._step, strict=True))

    def result(self, patience: float | None = PATIENCE_SECONDS) -> T:
        """What the work returned or raised. `PendingError` if it is not done in time."""
        if not self._ended.wait(patience):
            raise PendingError(self)
        if self.error:
            raise self.error
        return self._value

    def cancel(self) -> None:
        """The work stops when it next reports progress."""
        self._cancelled = True

    def _hear(self, label: str, done: int, total: int) -> None:
        if self._cancelled:
            raise StoppedError("It was stopped before it finished.")
        self._step = (label, done, total)

    def _run(self, work: Callable[[], T]) -> None:
        try:
            with progress.listening(self._hear):
                self._value = work()
        except Exception as error:
            self.error = error
        self._ended.set()


class PendingError(Exception):
    """The answer is not there yet. The page shows the job's progress and asks again."""

    def __init__(self, job: Job[Any]) -> None:
        self.job = job


class Jobs:
    """Jobs by what they do, so that twenty people who ask for one thing start it once."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._lock = threading.Lock()

    def start(self, key: Hashable, title: str, work: Callable[[], T]) -> Job[T]:
        with self._lock:
            job = self._jobs.pop(key, None) or Job(title, work)
            self._jobs[key] = job
            ended = [old for old, other in self._jobs.items() if not other.running]
            for old in ended[:-_MOST_REMEMBERED]:
                del self._jobs[old]
            return job

    def get(self, key: Hashable) -> Job[Any] | None:
        return self._jobs.get(key)

    def latest(self, count: int) -> list[tuple[Hashable, Job[Any]]]:
        with self._lock:
            return list(self._jobs.items())[::-1][:count]

    def result(self, key: Hashable, title: str, work: Callable[[], T], *, wait: bool = False) -> T:
        job = self.start(key, title, work)
        try:
            return job.result(None if wait else PATIENCE_SECONDS)
        except PendingError:
            raise
        except Exception:
            # A failure is told once. Whoever asks next tries again.
            self.forget(key)
            raise

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._jobs.pop(key, None)
