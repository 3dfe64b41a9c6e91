"""A whole workspace in one zip file, without what can be computed or downloaded again."""

import json
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path

from scoutline.domain.errors import DamagedError, InputError, WorkspaceError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.store import accounts, files, moves
from scoutline.store.datasets import Storage
from scoutline.store.department import Account
from scoutline.store.locks import locked
from scoutline.store.manifest import read_manifest, stored_files, too_new
from scoutline.store.moves import RECORDS
from scoutline.store.records import PRIVATE, Records
from scoutline.store.versions import Record, Transaction, decoded

_FORMAT, _HEADING = 1, "scoutline-backup.json"
_NAME = r"[^./\\:][^/\\:]*"
_KEPT = re.compile(rf"datasets/{_NAME}/(manifest\.json|files/{_NAME})|shortlists/{_NAME}\.json")
# A real backup unpacks to two or three times its size.
MOST_GROWTH, ALWAYS_ALLOWED_BYTES = 50, 200 * 1024**2


def backup(workspace: Path, path: Path) -> None:
    """Questions, reports and notes go on meanwhile. An import is waited for, and then has to wait."""
    store = Records(workspace)
    if _is_empty(workspace):
        raise InputError(f"There is nothing to back up in {workspace}.")
    if path.exists() and not _is_a_backup(path):
        raise InputError(f"{path} is there already, and is not a backup. Choose another name.")
    with files.explaining_write_failure(path.parent), ExitStack() as held:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory(dir=path.parent, prefix=".")))
        if store.writable:
            _lock(held, workspace, _kept_files(workspace))
        try:
            _check(workspace)
        except WorkspaceError as error:
            raise WorkspaceError(f"No backup was made, and any earlier one is as it was. {error}") from error
        _copy_records(store, scratch / RECORDS)
        (draft := scratch / "backup").touch(PRIVATE)
        with draft.open("wb") as stream:
            with zipfile.ZipFile(
                stream, "w", zipfile.ZIP_DEFLATED, True, 1, strict_timestamps=False
            ) as zipped:
                zipped.writestr(_HEADING, json.dumps({"format": _FORMAT}))
                zipped.write(scratch / RECORDS, RECORDS)
                for name in _kept_files(workspace):
                    zipped.write(workspace / name, name)
            files.sync(stream)
        with zipfile.ZipFile(draft) as zipped:
            if damaged := zipped.testzip():
                raise WorkspaceError(f"No backup was made: {damaged} did not read back as it was written.")
        draft.replace(path)
        files.sync_folder(path.parent)


def restore(workspace: Path, path: Path, replace: bool, user: accounts.User) -> tuple[Path | None, list[str]]:
    """Returns the folder in which what was replaced now lies, and what became of the accounts."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if not _is_a_backup(path):
        raise InputError(f"{path.name} is not a Scoutline backup, or it is cut short.")
    if not (is_empty := _is_empty(workspace)) and not replace:
        words = "The workspace is not empty. {option:replace} puts the backup in place of what it holds."
        raise InputError(Notice("option", words))
    with ExitStack() as held:
        archive = held.enter_context(zipfile.ZipFile(path))
        _lock(held, workspace, [*_kept_files(workspace), *filter(_KEPT.fullmatch, archive.namelist())])
        staged, store = held.enter_context(moves.staging(workspace)), Records(workspace)
        new, old, aside = staged / "new", staged / "old", None
        _unpack(archive, path, new)
        old.mkdir()
        in_place = store.path.exists() and _is_intact(store)
        leaving = [
            "datasets",
            "shortlists",
            *([] if in_place else [RECORDS + end for end in ("-wal", "-shm", "")]),
        ]
        steps = [(workspace / name, old / name) for name in leaving if (workspace / name).exists()]
        steps += [(new / name, workspace / name) for name in leaving[:2] if (new / name).exists()]
        if not is_empty:
            aside = workspace / "replaced" / f"{datetime.now():%Y-%m-%d %H.%M.%S.%f}"
            aside.parent.mkdir(exist_ok=True)
            steps.append((old, aside))
        # A server may have intact records open, so they are changed through SQLite and not swapped.
        with (store if in_place else Records(new)).writing(author=user.name) as records:
            if in_place:
                _copy_records(store, old / RECORDS)
            notes = _replace_records(records, new, user) if in_place else _adopt_records(records, is_empty)
            records.log(Record(), "backup restored")
            version = records.version
            if in_place:
                moves.move(workspace, steps, version)
        if not in_place:
            moves.move(workspace, [*steps, (new / RECORDS, store.path)], version)
    return aside, notes


def _adopt_records(records: Transaction, is_empty: bool) -> list[str]:
    if is_empty:
        return []
    records.database.execute("DELETE FROM access_tokens")
    if not records.all(Account):
        return ["The backup has no accounts. Make one before you share this workspace."]
    return ["The accounts and passwords are the backup's. Its tokens may have been revoked, and do not work."]


def _replace_records(records: Transaction, backup: Path, user: accounts.User) -> list[str]:
    """Who may sign in is not wound back. Another workspace's backup, restored in person, adds accounts."""
    database, here = records.database, records.all(Account)
    known = {
        decoded(Account, r).uid for r in database.execute("SELECT * FROM records WHERE kind = 'account'")
    }
    database.execute("ATTACH ? AS backup", [str(backup / RECORDS)])
    for table in ("changes", "records", "log", "migrated_files"):
        database.execute(f"DELETE FROM main.{table}")
        columns = ", ".join(column["name"] for column in database.execute(f"PRAGMA table_info({table})"))
        database.execute(f"INSERT INTO main.{table} SELECT {columns} FROM backup.{table}")
    database.execute("INSERT OR IGNORE INTO main.passwords SELECT * FROM backup.passwords")
    theirs, names = records.all(Account), {account.key: account for account in here}
    is_ours = user.by_token or any(account.uid in known for account in theirs)
    added = [account for account in theirs if account.key not in names and not (is_ours and here)]
    for account in (account for account in theirs if account not in here + added):
        records.delete(account)
        if account.key in names and not is_ours:
            accounts.hand_over(records, names[account.key], account.uid)
    for account in (account for account in here if account not in theirs):
        accounts.hand_over(records, records.add(account))
    notes = ["The accounts, passwords and tokens that were here are unchanged."] * bool(here)
    came = listed([account.name for account in added], 30)
    return notes + [f"These accounts came with the backup, without their tokens: {came}."] * bool(added)


def _copy_records(store: Records, path: Path) -> None:
    path.touch(PRIVATE)
    with store.reading() as records, closing(sqlite3.connect(path)) as copy:
        records.database.backup(copy)
        copy.executescript("DELETE FROM sessions")  # A sign-in that has ended since must not come back.


def _check(workspace: Path) -> None:
    """Reads every file that a dataset needs against its checksum, and the records page by page."""
    Records(workspace).check()
    for path in workspace.glob("datasets/*/manifest.json"):
        if manifest := read_manifest(path):
            storage = Storage(path.parent)
            pieces = (piece for one in manifest.imports for piece in storage.pieces(one))
            for file in manifest.files().union(
                *map(stored_files, pieces), (c.before for c in manifest.changes)
            ):
                storage.get(file)


def _is_intact(store: Records) -> bool:
    try:
        store.check()
    except DamagedError:
        return False
    return True


def _kept_files(workspace: Path) -> list[str]:
    patterns = ("datasets/*/manifest.json", "datasets/*/files/*", "shortlists/*.json")
    names = (path.relative_to(workspace).as_posix() for each in patterns for path in workspace.glob(each))
    return sorted(filter(_KEPT.fullmatch, names))


def _is_empty(workspace: Path) -> bool:
    return not (Records(workspace).exist() or _kept_files(workspace))


def _is_a_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {_HEADING, RECORDS} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _lock(held: ExitStack, workspace: Path, kept_files: Iterable[str]) -> None:
    for name in sorted({file.split("/")[1].lower() for file in kept_files if file.startswith("datasets/")}):
        held.enter_context(locked(workspace, f"dataset '{name}'"))


def _unpack(archive: zipfile.ZipFile, path: Path, folder: Path) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > max(ALWAYS_ALLOWED_BYTES, MOST_GROWTH * path.stat().st_size):
        raise InputError(f"{path.name} is too large: it unpacks to more than {MOST_GROWTH} times its size.")
    if size > shutil.disk_usage(folder.parent).free:
        raise WorkspaceError(f"The disk lacks the {size / 1e6:,.0f} MB for this backup. Nothing was changed.")
    try:
        if (found := json.loads(archive.read(_HEADING))["format"]) > _FORMAT:
            raise too_new(path, found, _FORMAT)
        for name in [RECORDS, *filter(_KEPT.fullmatch, archive.namelist())]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch(PRIVATE if name == RECORDS else 0o666)
            with archive.open(name) as member, (folder / name).open("wb") as stream:
                shutil.copyfileobj(member, stream)
                files.sync(stream)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path.name} is damaged ({error}). Nothing was changed.") from error
    try:
        _check(folder)
    except WorkspaceError as error:
        cause = str(error).replace(f"{folder}/", "").partition(". ")[0]
        raise InputError(f"{path.name} cannot be restored: {cause}. Nothing was changed.") from error
