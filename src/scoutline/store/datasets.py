"""
Datasets on disk.

    datasets/NAME/manifest.json   lists the imports, and names the files that make up the dataset now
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
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import polars as pl

from scoutline.domain.errors import InputError, NotFoundError, WorkspaceError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.store import files, moves
from scoutline.store.cache import Cache, code_digest
from scoutline.store.locks import locked
from scoutline.store.manifest import (
    FORMAT,
    REPAIR,
    Change,
    Import,
    Kind,
    Manifest,
    Piece,
    read_heading,
    read_manifest,
    stored_files,
    too_new,
    write_manifest,
)
from scoutline.store.records import Records
from scoutline.store.versions import Record

MOST_UNDOS = 20
# Readers take no lock. A notebook or a server may go on reading an old state for this long.
KEEP_OLD_STATE_SECONDS = 24 * 3600
_NAME = re.compile(r"\w[\w .+-]{0,63}(?<![ .])")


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
            raise WorkspaceError(f"{path} cannot be read ({error.strerror}). {REPAIR}") from error
        if files.digest(content) not in file:
            raise WorkspaceError(f"{path} is damaged. {REPAIR}")
        return content

    def _in_use(self, file: str) -> bool:
        manifest = read_manifest(self.folder / "manifest.json")
        return manifest is not None and file in manifest.files()

    def put_frame(self, name: str, frame: pl.DataFrame) -> str:
        return self.put(f"{name}.parquet", files.frame_to_bytes(frame))

    def get_frame(self, file: str) -> pl.DataFrame:
        return self.scan(file).collect()

    def scan(self, file: str) -> pl.LazyFrame:
        return pl.scan_parquet(io.BytesIO(self.get(file)))

    def put_pieces(self, pieces: list[Piece]) -> str:
        return self.put("pieces.json", msgspec.json.encode(pieces))

    def pieces(self, of: Import) -> list[Piece]:
        return msgspec.json.decode(self.get(of.pieces), type=list[Piece])

    def state_before(self, change: Change) -> Manifest:
        return msgspec.json.decode(self.get(change.before), type=Manifest)

    def scratch(self) -> Path:
        """A folder for the files of the change in progress. It goes when the change ends."""
        (self.folder / "scratch").mkdir(parents=True, exist_ok=True)
        return self.folder / "scratch"

    def cache(self, key: str) -> Cache:
        """The cache of a revision or a part, as this code computes it."""
        return Cache(self.folder / "cache" / f"{key}-{code_digest()}")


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
            ) + " To add these columns to its players, use {command:link}." * (
                kind in ("tables", "attributes")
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


@dataclass(frozen=True)
class DatasetStore:
    workspace: Path

    def names(self) -> list[str]:
        """A dataset whose last import was removed is not listed. It stays on disk, for `undo`."""
        moves.settle(self.workspace)
        headings = {p.parent.name: read_heading(p) for p in self.workspace.glob("datasets/*/manifest.json")}
        return sorted(name for name, heading in headings.items() if not heading or heading.source != "")

    def open(self, name: str) -> Snapshot:
        snapshot = self.snapshot(name)
        if not snapshot.manifest.source:
            raise self._no_such(name)
        return snapshot

    def snapshot(self, name: str) -> Snapshot:
        """Even of a dataset that holds nothing."""
        return Snapshot(name, Storage(self._folder(name)), self._manifest(name) or Manifest())

    @contextmanager
    def change(self, name: str, what: str = "a change", *, amends: bool = False) -> Iterator[Draft]:
        """
        Commit the draft if the block ends well. `what` follows "Undid", should it come to that.
        A change that `amends` the last one is undone together with it.
        """
        with self._drafting(name) as draft:
            before = msgspec.json.decode(msgspec.json.encode(draft.manifest), type=Manifest)
            yield draft
            if not amends and msgspec.json.encode(draft.manifest) != msgspec.json.encode(before):
                changes, before.changes = before.changes, []
                kept = draft.storage.put("state.json", msgspec.json.encode(before))
                draft.manifest.changes = [*changes, Change(what, kept)][-MOST_UNDOS:]

    def undo(self, name: str) -> str:
        """Take back the last change, and say what it was."""
        with self._drafting(name) as draft:
            if not draft.manifest.changes:
                nothing = InputError(f"There is nothing to undo in dataset '{name}'.")
                raise nothing if draft.manifest.source else self._no_such(name)
            *earlier, last = draft.manifest.changes
            for field, value in msgspec.structs.asdict(draft.storage.state_before(last)).items():
                setattr(draft.manifest, field, value)
            draft.manifest.changes = earlier
        return last.what

    def rename(self, name: str, new_name: str) -> None:
        """Its shortlists, its players' links and our club follow it."""
        folder, target = self._folder(name), self._folder(new_name)
        with ExitStack() as locks:
            for each in sorted({name.lower(), new_name.lower()}):
                locks.enter_context(locked(self.workspace, f"dataset '{each}'"))
            self.open(name)
            if new_name.lower() in (other.lower() for other in self.names() if other != name):
                raise InputError(f"There is already a dataset '{new_name}'.")
            emptied = target.exists() and not target.samefile(folder)
            with moves.staging(self.workspace) as staged, Records(self.workspace).writing() as records:
                # Past versions too, so that an undo cannot bring back the old name.
                names = [f'"dataset":{msgspec.json.encode(each).decode()}' for each in (name, new_name)]
                records.database.execute("UPDATE records SET body = replace(body, ?, ?)", names)
                records.log(Record(), "dataset renamed", name, new_name)
                steps = [(target, staged / "emptied")] * emptied + [(folder, target)]
                moves.move(self.workspace, steps, records.version)

    def remove(self, name: str) -> None:
        folder = self._folder(name)
        if not (path := folder / "manifest.json").exists():
            raise self._no_such(name)
        with locked(self.workspace, f"dataset '{name}'"), files.explaining_write_failure(folder):
            if (heading := read_heading(path)) and heading.format > FORMAT:  # A damaged one can go.
                raise too_new(path, heading.format, FORMAT)
            path.unlink()
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def _drafting(self, name: str) -> Iterator[Draft]:
        folder = self._folder(name)
        with locked(self.workspace, f"dataset '{name}'"):
            before = self._manifest(name)
            draft = Draft(name, Storage(folder), self._manifest(name) or Manifest())
            try:
                yield draft
                if draft.manifest != (before or Manifest()):
                    if before:
                        write_manifest(folder / "history" / f"{before.checksum}.json", before)
                    files.sync_folder(folder / "files")
                    write_manifest(folder / "manifest.json", draft.manifest)
                    files.sync_folder(folder)
            finally:
                with suppress(OSError, WorkspaceError):  # Tidying can wait for the next change.
                    _sweep(draft.storage, self._manifest(name), before)

    def _folder(self, name: str) -> Path:
        moves.settle(self.workspace)
        return self.workspace / "datasets" / check_name(name, "dataset")

    def _manifest(self, name: str) -> Manifest | None:
        return read_manifest(self._folder(name) / "manifest.json")

    def _no_such(self, name: str) -> NotFoundError:
        known = f"The datasets are {listed(self.names())}." if self.names() else "The workspace is empty."
        return NotFoundError(f"There is no dataset '{name}'. {known}")


def _sweep(storage: Storage, now: Manifest | None, before: Manifest | None) -> None:
    """Delete what a failed change left behind, and what nobody can still be reading or bring back."""
    folder = storage.folder
    if now is None or not (now.source or now.changes):
        shutil.rmtree(folder, ignore_errors=True)
        return
    shutil.rmtree(folder / "scratch", ignore_errors=True)
    recent = [now, before] if before else [now]
    states = [now, *map(storage.state_before, now.changes)]
    imports = {one.pieces: one for state in states for one in state.imports}
    needed = {*imports, *(change.before for change in now.changes)}.union(
        *(manifest.files() for manifest in recent + states),
        *(stored_files(piece) for one in imports.values() for piece in storage.pieces(one)),
    )
    for path in folder.glob("history/*"):
        with suppress(WorkspaceError):
            if time.time() - path.stat().st_mtime < KEEP_OLD_STATE_SECONDS and (old := read_manifest(path)):
                needed |= old.files()
                continue
        path.unlink()
    for path in [*folder.glob("files/*"), *folder.glob(".*.draft")]:
        if path.name not in needed:
            path.unlink(missing_ok=True)
    live = {storage.cache(key).folder for m in recent for key in (m.revision(), *m.parts)}
    for path in folder.glob("cache/*"):
        if path not in live:
            shutil.rmtree(path, ignore_errors=True)
