"""Progress of long work. The library is silent until a terminal or a web page listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
# What is being done, the steps finished, and the steps in all (0 for a plain message).
Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(label: str, done: int = 0, total: int = 0) -> None:
    if listener := _listener.get():
        listener(label, done, total)


def track(steps: Iterable[T], label: str, total: int) -> Iterator[T]:
    report(label, 0, total)
    for done, step in enumerate(steps, 1):
        yield step
        report(label, done, total)
