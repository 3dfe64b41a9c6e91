"""What can be recomputed. A cache file that is missing, damaged or unwritable costs time and nothing else."""

import io
import os
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import polars as pl

from scoutline.domain.errors import WorkspaceError
from scoutline.store import files

if TYPE_CHECKING:
    from scoutline.domain.arrays import Arrays

T = TypeVar("T")
_PRESENTATION = ("charts", "scouting", "web", "cli")
_UNREADABLE = (OSError, ValueError, EOFError, zipfile.BadZipFile, pl.exceptions.PolarsError)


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
    folder: Path

    def frame(self, name: str, build: Callable[[], pl.DataFrame]) -> pl.DataFrame:
        def decode(content: bytes) -> pl.DataFrame:
            return pl.read_parquet(io.BytesIO(content))

        return self._load_or_build(f"{name}.parquet", build, files.frame_to_bytes, decode)

    def arrays(self, name: str, build: Callable[[], "Arrays"]) -> "Arrays":
        return self._load_or_build(f"{name}.npz", build, files.arrays_to_bytes, files.arrays_from_bytes)

    def has(self, name: str) -> bool:
        return any((self.folder / f"{name}{suffix}").exists() for suffix in (".parquet", ".npz"))

    def _load_or_build(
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
