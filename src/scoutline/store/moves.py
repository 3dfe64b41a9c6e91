"""
Moving a workspace's folders together with a change to its records: both happen, or neither does.

The moves are written down, then made, and then the records commit. Whoever finds the list still there looks
for that commit, and takes the moves back if it never happened.
"""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from scoutline.domain.errors import WorkspaceError
from scoutline.store import files
from scoutline.store.locks import locked

RECORDS, _STAGING, _LIST = "records.sqlite", ".staging", ".staging/moves.json"


@contextmanager
def staging(workspace: Path) -> Iterator[Path]:
    """An empty folder in the workspace, for one restore or rename."""
    with locked(workspace, "the workspace"):
        _settle(workspace)
        try:
            with files.explaining_write_failure(workspace):
                (workspace / _STAGING).mkdir()
                yield workspace / _STAGING
        except WorkspaceError:
            _settle(workspace, failed=True)
            raise
        finally:
            _settle(workspace)


def move(workspace: Path, steps: list[tuple[Path, Path]], version: str) -> None:
    """They stand once the workspace's records hold that version."""
    names = [[str(path.relative_to(workspace)) for path in step] for step in steps]
    files.write_atomically(workspace / _LIST, json.dumps([version, names]).encode())
    files.sync_folder(workspace / _STAGING)
    for source, target in steps:
        _rename(source, target)


def settle(workspace: Path) -> None:
    """Wait for moves that are under way, or clear up after a process that was killed."""
    if (workspace / _LIST).exists():
        with locked(workspace, "the workspace"):
            _settle(workspace)


def _settle(workspace: Path, failed: bool = False) -> None:
    try:
        if (workspace / _LIST).exists():
            version, names = json.loads((workspace / _LIST).read_bytes())
            if failed or not _is_committed(workspace, version):
                for source, target in ((workspace / a, workspace / b) for a, b in reversed(names)):
                    if target.exists() and not source.exists():
                        _rename(target, source)
            (workspace / _LIST).unlink()
    except (OSError, sqlite3.OperationalError) as error:
        raise WorkspaceError(
            f"A restore or a rename in {workspace} was cut short, and cannot be cleared up ({error}). "
            "Nothing is lost. Put that right, and try again."
        ) from error
    shutil.rmtree(workspace / _STAGING, ignore_errors=True)


def _rename(source: Path, target: Path) -> None:
    source.rename(target)
    for folder in {source.parent, target.parent}:
        files.sync_folder(folder)


def _is_committed(workspace: Path, version: str) -> bool:
    if not (workspace / RECORDS).exists():
        return False
    try:
        with closing(sqlite3.connect(workspace / RECORDS, 30)) as database:
            has_versions = database.execute("PRAGMA table_info(changes)").fetchone()
            query = "SELECT 1 FROM changes WHERE version = ?"
            return bool(has_versions and database.execute(query, [version]).fetchone())
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:  # These are the damaged records that a restore was to replace.
        return False
