"""What can be recomputed. A cache file that is missing, damaged or unwritable costs time and nothing else."""

import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import polars as pl

from scoutline.domain.errors import WorkspaceError
from scoutline.store import files

if TYPE_CHECKING:
    from scoutline.domain.arrays import Arrays

T = TypeVar("T")
_UNREADABLE = (OSError, ValueError, EOFError, zipfile.BadZipFile, pl.exceptions.PolarsError)


@dataclass(frozen=True)
class Cache:
    folder: Path

    def frame(self, name: str, build: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        def decode(content: bytes) -> pl.DataFrame:
            return pl.read_parquet(io.BytesIO(content))

        return self._kept(f"{name}.parquet", build, files.frame_to_bytes, decode)

    def arrays(self, name: str, build: Callable[[], "Arrays"]) -> "Arrays":
        return self._kept(f"{name}.npz", build, files.arrays_to_bytes, files.arrays_from_bytes)

    def has(self, name: str) -> bool:
        return any((self.folder / f"{name}{suffix}").exists() for suffix in (".parquet", ".npz"))

    def _kept(
        self, file: str, build: Callable[[], T], encode: Callable[[T], bytes], decode: Callable[[bytes], T]
    ) -> T:
        path = self.folder / file
        with suppress(*_UNREADABLE):
            content, checksum = (stored := path.read_bytes())[:-20], stored[-20:]
            if files.digest(content).encode() == checksum:
                return decode(content)
        value = build()
        content = encode(value)
        with suppress(WorkspaceError):
            files.write_atomically(path, content + files.digest(content).encode())
        return value
