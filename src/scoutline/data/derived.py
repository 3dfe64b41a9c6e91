"""
What is computed from a dataset: once for each view, and kept on disk where that saves time.

    @derived.frame(reads=[XG_MODEL])
    def scored_shots(data: Stored) -> pl.DataFrame: ...

A result is filed under all that it can depend on: the imported data, the day that the view is wound back to,
its arguments, the attachments that it reads, and the source code. So it cannot go stale. `reads` holds the
starts of those attachments' names, and reading any other is an error. Without it, all of them count.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial, wraps
from typing import Any, TypeVar, cast

import polars as pl

from scoutline.data.stored import Stored
from scoutline.domain.arrays import Arrays
from scoutline.store.cache import Cache

Frame = TypeVar("Frame", bound=Callable[..., pl.DataFrame])
Model = TypeVar("Model", bound=Callable[..., Arrays])
Value = TypeVar("Value", bound=Callable[..., Any])
_EVERYTHING = ("",)


def frame(reads: Sequence[str] = _EVERYTHING) -> Callable[[Frame], Frame]:
    return partial(_remembered, reads, Cache.frame)


def arrays(reads: Sequence[str] = _EVERYTHING) -> Callable[[Model], Model]:
    return partial(_remembered, reads, Cache.arrays)


def in_memory(reads: Sequence[str] = _EVERYTHING) -> Callable[[Value], Value]:
    return partial(_remembered, reads, None)


@contextmanager
def meanwhile(derive: Callable[[], object]) -> Iterator[None]:
    """Derive something on another core. A failure shows when the result is asked for."""
    with ThreadPoolExecutor(1) as other_core:
        other_core.submit(copy_context().run, derive)
        yield


def _remembered(reads: Sequence[str], on_disk: Callable[..., Any] | None, compute: Value) -> Value:
    name = f"{compute.__module__.rpartition('.')[2]}-{compute.__name__}"

    @wraps(compute)
    def remembered(data: Stored, *arguments: Hashable) -> Any:
        def build() -> Any:
            with data.reading_only(reads):
                return compute(data, *arguments)

        def load() -> Any:
            return on_disk(data.cache, data.key(name, arguments, reads), build) if on_disk else build()

        data.check_declared(reads)
        return data.remember(compute, arguments, load)

    return cast(Value, remembered)
