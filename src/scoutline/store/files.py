"""Writing and reading single files, safely."""

import hashlib
import io
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

import polars as pl

from scoutline.domain.errors import WorkspaceError

if TYPE_CHECKING:
    from scoutline.domain.arrays import Arrays

Buffer = bytes | memoryview


def write_atomically(path: Path, *contents: Buffer, durable: bool = True) -> None:
    """A reader finds the old file or the whole new one. If `durable`, even after a power cut."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    with explaining_write_failure(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                stream.writelines(contents)
                if durable:
                    sync(stream)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def sync(stream: IO[bytes]) -> None:
    stream.flush()
    os.fsync(stream.fileno())


def sync_folder(folder: Path) -> None:
    """Put a folder's new names on the disk, where the system allows it."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextmanager
def explaining_write_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WorkspaceError(
            f"Cannot write to {folder}: {error.strerror or error}. Nothing was changed."
        ) from error


def digest(*contents: bytes) -> str:
    hasher = hashlib.sha256()
    for content in contents:
        hasher.update(content)
    return hasher.hexdigest()[:20]


def frame_to_bytes(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_parquet(buffer, compression="lz4", statistics=False)
    return buffer.getvalue()


def arrays_to_bytes(arrays: "Arrays") -> bytes:
    import numpy as np

    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def arrays_from_bytes(content: bytes) -> "Arrays":
    import numpy as np

    with np.load(io.BytesIO(content), allow_pickle=False) as saved:
        return dict(saved)
