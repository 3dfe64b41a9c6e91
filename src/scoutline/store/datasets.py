"""
Datasets on disk.

    datasets/NAME/manifest.json   names the files that make up the dataset now
    datasets/NAME/files/          immutable files, each named after its checksum
    datasets/NAME/history/        the manifests replaced in the last day, whose files are still kept
    datasets/NAME/cache/          what can be recomputed

A change writes new files, then replaces the manifest, so a reader sees all of it or none.
"""

import io
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec
import polars as pl

from scoutline.domain.errors import InputError, NotFoundError, WorkspaceError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.store import files
from scoutline.store.cache import Cache, code_digest
from scoutline.store.locks import locked

FORMAT = 1
Kind = Literal["events", "tables", "attributes", "shots"]
# Readers take no lock. A notebook or a server may go on reading an old state for this long.
KEEP_OLD_STATE_SECONDS = 24 * 3600
_NAME = re.compile(r"\w[\w .+-]{0,63}(?<![ .])")


class Manifest(msgspec.Struct):
    format: int
    kind: Kind
    source: str  # The provider, or the kind of table.
    # What was imported. Models are refitted when any of these three changes.
    tables: dict[str, str] = {}
    parts: dict[str, dict[str, str]] = {}  # Batches of matches: part, then table, to file.
    facts: dict[str, Any] = {}
    # What the user added on top: links, corrections, trained models.
    attachments: dict[str, str] = {}
    checksum: str = ""  # Of all the above, as written.

    def sealed(self) -> "Manifest":
        content = msgspec.json.encode(msgspec.structs.replace(self, checksum=""), order="sorted")
        return msgspec.structs.replace(self, checksum=files.digest(content))

    def files(self) -> set[str]:
        in_parts = (file for part in self.parts.values() for file in part.values())
        return {*self.tables.values(), *self.attachments.values(), *in_parts}

    def revision(self) -> str:
        return files.digest(msgspec.json.encode([self.tables, self.parts, self.facts], order="sorted"))


@dataclass(frozen=True)
class Storage:
    """The immutable files and the caches of one dataset. Safe to use from many processes at once."""

    folder: Path

    def put(self, name: str, content: bytes) -> str:
        """Store content as `name.parquet` or the like, and return the file's name."""
        stem, _, suffix = name.partition(".")
        file = f"{stem}-{files.digest(content)}.{suffix}"
        files.write_atomically(self.folder / "files" / file, content)
        return file

    def get(self, file: str) -> bytes:
        path = self.folder / "files" / file
        try:
            content = path.read_bytes()
        except OSError as error:
            if not self._in_use(file):
                raise WorkspaceError(
                    f"Dataset '{self.folder.name}' was changed or removed after you opened it. Open it again."
                ) from error
            raise WorkspaceError(f"{path} cannot be read ({error.strerror}). {_REPAIR}") from error
        if files.digest(content) not in file:
            raise WorkspaceError(f"{path} is damaged. {_REPAIR}")
        return content

    def _in_use(self, file: str) -> bool:
        manifest = _read_manifest(self.folder / "manifest.json")
        return manifest is not None and file in manifest.files()

    def put_frame(self, name: str, frame: pl.DataFrame) -> str:
        return self.put(f"{name}.parquet", files.frame_to_bytes(frame))

    def get_frame(self, file: str) -> pl.DataFrame:
        return self.scan(file).collect()

    def scan(self, file: str) -> pl.LazyFrame:
        return pl.scan_parquet(io.BytesIO(self.get(file)))

    def scratch(self) -> Path:
        """A folder for the files of the change in progress. It goes when the change ends."""
        (self.folder / "scratch").mkdir(parents=True, exist_ok=True)
        return self.folder / "scratch"

    def cache(self, key: str) -> Cache:
        """The cache of a revision or a part, as this code computes it."""
        return Cache(self.folder / "cache" / f"{key}-{code_digest()}")


_REPAIR = "Restore it from a backup, or remove the dataset and import its files again."


@dataclass(frozen=True)
class Snapshot:
    """A dataset as it was at one moment."""

    name: str
    storage: Storage
    manifest: Manifest

    def table(self, name: str) -> pl.DataFrame | None:
        file = self.manifest.tables.get(name)
        return self.storage.get_frame(file) if file else None

    def attachment(self, name: str) -> bytes | None:
        file = self.manifest.attachments.get(name)
        return self.storage.get(file) if file else None


@dataclass(frozen=True)
class Draft(Snapshot):
    """A change in the making. It reads as the dataset with the changes so far."""

    def declare(self, kind: Kind, source: str) -> None:
        """Say what is being imported. One dataset holds only numbers that can be compared."""
        held = self.manifest
        if held.source and (held.kind, held.source) != (kind, source):
            text = (
                "Dataset '{name}' holds {held}, and these are {new}. "
                "Their numbers cannot be compared: choose another name with {option:dataset}."
            )
            values = {"name": self.name, "held": f"{held.source} {held.kind}", "new": f"{source} {kind}"}
            raise InputError(Notice("other_kind", text, **values))
        held.kind, held.source = kind, source

    def put_table(self, name: str, frame: pl.DataFrame) -> None:
        self.manifest.tables[name] = self.storage.put_frame(name, frame)

    def attach(self, name: str, content: bytes) -> None:
        """Keep a user's file under a name with a suffix, such as `links.parquet`."""
        self.manifest.attachments[name] = self.storage.put(name, content)


def check_name(name: str, what: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"'{name}' cannot name a {what}. Use up to 64 letters, digits, spaces, dots or hyphens."
        )
    return name


def check_format(path: Path, content: bytes) -> None:
    found = msgspec.json.decode(content, type=_Versioned).format
    if found > FORMAT:
        raise WorkspaceError(
            f"{path} was written by a newer Scoutline (format {found}; this one reads up to {FORMAT}). "
            "Upgrade Scoutline. Nothing was changed."
        )


def _read_manifest(path: Path) -> Manifest | None:
    try:
        content = path.read_bytes()
        check_format(path, content)
        manifest = msgspec.json.decode(content, type=Manifest)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, UnicodeDecodeError, RecursionError, msgspec.DecodeError) as error:
        raise WorkspaceError(f"{path} is damaged ({error}). {_REPAIR}") from error
    if manifest.checksum and manifest != manifest.sealed():
        raise WorkspaceError(f"{path} is damaged. {_REPAIR}")
    return manifest


def _write_manifest(path: Path, manifest: Manifest) -> None:
    # Sealed as it will be read back, when tuples have become lists and the like.
    sealed = msgspec.json.decode(msgspec.json.encode(manifest), type=Manifest).sealed()
    files.write_atomically(path, msgspec.json.format(msgspec.json.encode(sealed)))


class _Versioned(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class DatasetStore:
    workspace: Path

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in (self.workspace / "datasets").glob("*/manifest.json"))

    def open(self, name: str) -> Snapshot:
        manifest = self._manifest(name)
        if manifest is None:
            raise self._no_such(name)
        return Snapshot(name, Storage(self._folder(name)), manifest)

    @contextmanager
    def change(self, name: str) -> Iterator[Draft]:
        """Commit the draft if the block ends well. Otherwise the dataset stays as it was."""
        folder = self._folder(name)
        with locked(self.workspace, f"dataset '{name}'"):
            before = self._manifest(name)
            draft = Draft(name, Storage(folder), self._manifest(name) or Manifest(FORMAT, "events", ""))
            try:
                yield draft
                if draft.manifest != before:
                    if before:
                        _write_manifest(folder / "history" / f"{before.sealed().checksum}.json", before)
                    files.sync_folder(folder / "files")
                    _write_manifest(folder / "manifest.json", draft.manifest)
                    files.sync_folder(folder)
            finally:
                with suppress(OSError):  # Tidying can wait for the next change.
                    _sweep(folder, [m for m in (self._manifest(name), before) if m])

    def remove(self, name: str) -> None:
        if name not in self.names():
            raise self._no_such(name)
        folder = self._folder(name)
        with locked(self.workspace, f"dataset '{name}'"), files.explaining_write_failure(folder):
            with suppress(UnicodeDecodeError, RecursionError, msgspec.DecodeError):  # A damaged one can go.
                check_format(folder / "manifest.json", (folder / "manifest.json").read_bytes())
            (folder / "manifest.json").unlink()
            shutil.rmtree(folder, ignore_errors=True)

    def _folder(self, name: str) -> Path:
        return self.workspace / "datasets" / check_name(name, "dataset")

    def _manifest(self, name: str) -> Manifest | None:
        return _read_manifest(self._folder(name) / "manifest.json")

    def _no_such(self, name: str) -> NotFoundError:
        known = f"The datasets are {listed(self.names())}." if self.names() else "The workspace is empty."
        return NotFoundError(f"There is no dataset '{name}'. {known}")


def _sweep(folder: Path, recent: list[Manifest]) -> None:
    """Delete what a failed change left behind, and what nobody can still be reading."""
    if not recent:
        shutil.rmtree(folder, ignore_errors=True)
        return
    shutil.rmtree(folder / "scratch", ignore_errors=True)
    needed = {file for manifest in recent for file in manifest.files()}
    for path in folder.glob("history/*"):
        with suppress(WorkspaceError):
            if time.time() - path.stat().st_mtime < KEEP_OLD_STATE_SECONDS and (old := _read_manifest(path)):
                needed |= old.files()
                continue
        path.unlink()
    for path in [*folder.glob("files/*"), *folder.glob(".*.draft")]:
        if path.name not in needed:
            path.unlink(missing_ok=True)
    live = {Storage(folder).cache(key).folder for m in recent for key in (m.revision(), *m.parts)}
    for path in folder.glob("cache/*"):
        if path not in live:
            shutil.rmtree(path, ignore_errors=True)
