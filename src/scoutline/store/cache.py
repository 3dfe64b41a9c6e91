"""What can be recomputed. A cache file that is missing, damaged or unwritable costs time and nothing else."""

import io
import mmap
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
import polars as pl
from isal import isal_zlib

from scoutline.domain.errors import WorkspaceError
from scoutline.store import files
from scoutline.store.files import Buffer

if TYPE_CHECKING:
    from scoutline.domain.arrays import Arrays

T = TypeVar("T")
SPELLS = "spells"  # An import has made them anyway, and leaves them here.
_PRESENTATION = ("charts", "scouting", "web", "cli")
_MAPPED_FROM_BYTES, _ALIGNMENT = 2**23, 64
_UNREADABLE = (OSError, ValueError, pl.exceptions.PolarsError)


@cache
def code_digest(presentation: bool = False) -> str:
    """Changes with any code or shipped model that results rest on; or else with the code that shows them."""
    package = Path(__file__).parents[1]
    folders = [path for path in package.iterdir() if (path.name in _PRESENTATION) == presentation]
    paths = sorted(
        Path(parent, name)
        for folder in folders
        for parent, _, names in os.walk(folder)
        for name in names
        if not name.endswith(".pyc") and "__pycache__" not in parent
    )
    return files.digest(pl.__version__.encode(), *(path.read_bytes() for path in paths))


@dataclass(frozen=True)
class Cache:
    """Each file ends in a checksum of the rest."""

    folder: Path

    def frame(
        self, name: str, build: Callable[[], pl.DataFrame], columns: Collection[str] = ()
    ) -> pl.DataFrame:
        """With `columns`, only those of them that it has."""
        frame = self._load_or_build(f"{name}.frame", build, _frame_to_bytes, partial(_frame_from, columns))
        return frame.select(name for name in frame.columns if name in columns) if columns else frame

    def arrays(self, name: str, build: Callable[[], "Arrays"]) -> "Arrays":
        """Those that come from a file are read-only."""
        return self._load_or_build(f"{name}.arrays", build, _arrays_to_bytes, _arrays_from)

    def has(self, name: str) -> bool:
        return any((self.folder / f"{name}{suffix}").exists() for suffix in (".frame", ".arrays"))

    def _load_or_build(
        self,
        file: str,
        build: Callable[[], T],
        encode: Callable[[T], list[Buffer]],
        decode: Callable[[memoryview], T],
    ) -> T:
        path = self.folder / file
        with suppress(*_UNREADABLE), path.open("rb") as stream:
            # A query touches few rows of a large model, so the file is mapped and not copied.
            is_large = path.stat().st_size > _MAPPED_FROM_BYTES
            stored = memoryview(
                mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) if is_large else stream.read()
            )
            if _checksum(stored[:-4]) == stored[-4:] and len(stored) > 4:
                return decode(stored[:-4])
        value = build()
        contents = encode(value)
        with suppress(WorkspaceError):
            files.write_atomically(path, *contents, _checksum(*contents), durable=False)
        return value


def _checksum(*contents: Buffer) -> bytes:
    return int(reduce(lambda so_far, content: isal_zlib.crc32(content, so_far), contents, 0)).to_bytes(4)


def _frame_to_bytes(frame: pl.DataFrame) -> list[Buffer]:
    """
    Most of a large table is numbers. Those are kept as they lie in memory, so that they cost nothing to
    write and can be used straight from the file. The rest is Parquet.
    """
    import numpy as np

    large = frame.height * frame.width * 8 > _MAPPED_FROM_BYTES
    plain = [c for c in frame if large and c.dtype.is_float() and not c.is_nan().any()]
    arrays = {f"{'?' if column.has_nulls() else '='}{column.name}": column.to_numpy() for column in plain}
    rest = frame.drop(column.name for column in plain)
    for name, content in (
        ("names", msgspec.json.encode(frame.columns)),
        ("rest", files.frame_to_bytes(rest)),
    ):
        arrays[name] = np.frombuffer(content, "u1")
    return _arrays_to_bytes(arrays)


def _frame_from(columns: Collection[str], content: memoryview) -> pl.DataFrame:
    arrays = _arrays_from(content)
    names = [name for name in msgspec.json.decode(arrays.pop("names").data) if not columns or name in columns]
    rest = arrays.pop("rest").tobytes()
    found = {
        key[1:]: pl.Series(key[1:], values, nan_to_null=key[0] == "?")
        for key, values in arrays.items()
        if not columns or key[1:] in columns
    }
    if others := [name for name in names if name not in found]:
        found |= pl.scan_parquet(rest).select(pl.selectors.by_name(others)).collect().rechunk().to_dict()
    return pl.DataFrame([found[name] for name in names])


def _arrays_to_bytes(arrays: "Arrays") -> list[Buffer]:
    """A line that lists them, then their contents, each padded so that it can be used where it lies."""
    contents: list[Buffer] = [
        msgspec.json.encode([(name, a.dtype.str, a.shape) for name, a in arrays.items()]) + b"\n"
    ]
    contents += [array.ravel().view("u1").data for array in arrays.values()]
    return [part for content in contents for part in (content, bytes(-len(content) % _ALIGNMENT))]


def _arrays_from(content: memoryview) -> "Arrays":
    import numpy as np

    listing = io.BytesIO(content[: 2**18]).readline()
    arrays, end = {}, len(listing)
    for name, dtype, shape in msgspec.json.decode(listing):
        start = end + -end % _ALIGNMENT
        arrays[name] = np.ndarray(shape, dtype, content, start)
        end = start + arrays[name].nbytes
    return arrays
