"""In workspace format 1, a shortlist was a JSON file with one anonymous note a player."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from scoutline.domain.errors import WorkspaceError
from scoutline.store.shortlists import Entry, Note, Shortlist
from scoutline.store.versions import Transaction

# Of the outgoing player, a file has only his id and a label such as "Ivo Testić (Eastvale, 2023/24)".
_LABEL = re.compile(r"(?P<player>.+?) \((?P<team>.+?)??(?:, )?(?P<season>\d{4}(?:/\d\d)?)?\)")


class _File(msgspec.Struct):
    dataset: str
    player_ids: list[str]
    player: str
    options: dict[str, Any]
    updated: str
    entries: list[dict[str, Any]] = []
    removed: list[str] = []
    notes: dict[str, str] = {}


def waiting(records: Transaction, workspace: Path) -> list[Path]:
    """The files that have not been copied into the records. They are never changed."""
    done = {row["name"] for row in records.database.execute("SELECT name FROM migrated_files")}
    return sorted(path for path in workspace.glob("shortlists/*.json") if path.stem not in done)


def mark_done(records: Transaction, name: str) -> None:
    records.database.execute("INSERT OR IGNORE INTO migrated_files VALUES (?)", [name])


def readable(records: Transaction, workspace: Path) -> Iterator[Path]:
    for path in waiting(records, workspace):
        with suppress(WorkspaceError):  # It waits until it is mended, and says so when it is opened.
            read(path)
            yield path


def take_in(records: Transaction, workspace: Path) -> None:
    for path in readable(records, workspace):
        saved, entries = read(path)
        while records.find(Shortlist, key=saved.name):
            saved = replace(saved, name=f"{saved.name} old")
        saved, written = records.add(saved), datetime.fromtimestamp(int(path.stat().st_mtime), UTC)
        for place, (entry, text) in enumerate(entries):
            entry = records.add(replace(entry, shortlist=saved.id, place=place))
            if text:
                records.add(Note(entry.id, text, written=written))
        mark_done(records, path.stem)


def read(path: Path) -> tuple[Shortlist, list[tuple[Entry, str | None]]]:
    try:
        return _converted(msgspec.json.decode(path.read_bytes(), type=_File), path.stem)
    except (OSError, UnicodeDecodeError, KeyError, msgspec.DecodeError) as error:
        raise WorkspaceError(f"{path} is damaged ({error}). It is plain JSON: mend or restore it.") from error


def _converted(old: _File, name: str) -> tuple[Shortlist, list[tuple[Entry, str | None]]]:
    def by_id(player_id: str) -> dict[str, Any]:
        return {"player_id": player_id, "player": ""}

    entries = {
        e["player_id"]: {"person": e, "figures": e, "by_hand": e.get("by_hand", False)} for e in old.entries
    }
    for state, player_ids in (("removed", old.removed), ("past", old.notes)):
        for player_id in player_ids:
            entries.setdefault(player_id, {"person": by_id(player_id), "figures": {}, "state": state})
    outgoing, options = list(map(by_id, old.player_ids)), dict(old.options)
    if len(outgoing) == 1 and (label := _LABEL.fullmatch(old.player)):
        outgoing[0] |= label.groupdict()
        if options.get("in_season") == label["season"]:
            options.pop("in_season", None)  # The default, which the web form used to send.
    fields = msgspec.structs.asdict(old) | {"name": name, "outgoing": outgoing, "options": options}
    return msgspec.convert(fields, Shortlist), [
        (msgspec.convert(entry | {"shortlist": 0}, Entry), old.notes.get(player_id))
        for player_id, entry in entries.items()
    ]
