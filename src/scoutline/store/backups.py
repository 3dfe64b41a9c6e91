"""A whole workspace in one zip file, without what can be computed or downloaded again."""

import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path

from scoutline.domain.errors import InputError, WorkspaceError
from scoutline.domain.notices import Notice
from scoutline.store import files
from scoutline.store.locks import locked
from scoutline.store.manifest import read_manifest, too_new
from scoutline.store.records import Records

_FORMAT, _HEADING, _RECORDS = 1, "scoutline-backup.json", "records.sqlite"
_NAME = r"[^./\\:][^/\\:]*"
_KEPT = re.compile(rf"datasets/{_NAME}/(manifest\.json|files/{_NAME})|shortlists/{_NAME}\.json")


def backup(workspace: Path, path: Path) -> None:
    """Questions, reports and notes go on meanwhile. An import is waited for, and then has to wait."""
    records = Records(workspace)
    if _is_empty(workspace):
        raise InputError(f"There is nothing to back up in {workspace}.")
    if path.exists() and not _is_a_backup(path):
        raise InputError(f"{path} is there already, and is not a backup. Choose another name.")
    with files.explaining_write_failure(path.parent), ExitStack() as held:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory(dir=path.parent, prefix=".")))
        if records.writable:
            _lock_datasets(held, workspace, workspace)
        with records.reading() as database, closing(sqlite3.connect(scratch / _RECORDS)) as copy:
            database.backup(copy)
            # A restore must not bring back a sign-in that has ended since.
            copy.executescript("DELETE FROM sign_ins; PRAGMA journal_mode = DELETE")
        draft = scratch / "backup"
        draft.touch(0o600)
        with draft.open("wb") as stream:
            with zipfile.ZipFile(
                stream, "w", zipfile.ZIP_DEFLATED, True, 1, strict_timestamps=False
            ) as archive:
                archive.writestr(_HEADING, json.dumps({"format": _FORMAT}))
                archive.write(scratch / _RECORDS, _RECORDS)
                for name in _kept_files(workspace):
                    archive.write(workspace / name, name)
            files.sync(stream)
        draft.replace(path)
        files.sync_folder(path.parent)


def restore(workspace: Path, path: Path, replace: bool = False) -> Path | None:
    """All is checked before anything is touched. Returns the folder in which what was replaced now lies."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if not _is_a_backup(path):
        raise InputError(f"{path.name} is not a Scoutline backup, or it is cut short.")
    is_empty = _is_empty(workspace)
    if not (replace or is_empty):
        words = "The workspace is not empty. {option:replace} puts the backup in place of what it holds."
        raise InputError(Notice("option", words))
    with files.explaining_write_failure(workspace), ExitStack() as held:
        workspace.mkdir(parents=True, exist_ok=True)
        new = Path(held.enter_context(tempfile.TemporaryDirectory(dir=workspace, prefix=".restoring-")))
        _unpack(path, new)
        _lock_datasets(held, workspace, workspace, new)
        old = workspace / "replaced" / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}"
        if not is_empty:
            old.mkdir(parents=True)
            _set_records_aside(workspace, old)
        for folder in ("datasets", "shortlists"):
            if (workspace / folder).exists():
                shutil.rmtree(workspace / folder) if is_empty else (workspace / folder).rename(old / folder)
            if (new / folder).exists():
                (new / folder).rename(workspace / folder)
        # Through SQLite, since a server may have the file open.
        with Records(new).reading() as restored, closing(sqlite3.connect(workspace / _RECORDS, 60)) as live:
            restored.backup(live)
            live.execute("PRAGMA journal_mode = WAL")
        files.sync_folder(workspace)
    return None if is_empty else old


def _kept_files(workspace: Path) -> list[str]:
    patterns = ("datasets/*/manifest.json", "datasets/*/files/*", "shortlists/*.json")
    names = (path.relative_to(workspace).as_posix() for each in patterns for path in workspace.glob(each))
    return sorted(filter(_KEPT.fullmatch, names))


def _is_empty(workspace: Path) -> bool:
    return not (_kept_files(workspace) or (workspace / _RECORDS).exists())


def _is_a_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {_HEADING, _RECORDS} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _lock_datasets(held: ExitStack, workspace: Path, *folders: Path) -> None:
    for name in sorted({path.name.lower() for folder in folders for path in folder.glob("datasets/*")}):
        held.enter_context(locked(workspace, f"dataset '{name}'"))


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            if (found := json.loads(archive.read(_HEADING))["format"]) > _FORMAT:
                raise too_new(path, found, _FORMAT)
            for name in [_RECORDS, *filter(_KEPT.fullmatch, archive.namelist())]:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(name) as member, (folder / name).open("wb") as stream:
                    shutil.copyfileobj(member, stream)
                    files.sync(stream)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError) as error:
        raise InputError(f"{path.name} is damaged ({error}). Nothing was changed.") from error
    # Both refuse what is damaged, or was written by a newer Scoutline.
    Records(folder).setting("dataset")
    for manifest in folder.glob("datasets/*/manifest.json"):
        read_manifest(manifest)


def _set_records_aside(workspace: Path, old: Path) -> None:
    try:
        with Records(workspace).reading() as live, closing(sqlite3.connect(old / _RECORDS)) as copy:
            live.backup(copy)
    except WorkspaceError:  # They are damaged, which may be the reason for the restore.
        for path in workspace.glob(f"{_RECORDS}*"):
            path.replace(old / path.name)
