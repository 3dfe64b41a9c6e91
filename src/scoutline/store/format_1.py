"""In workspace format 1, a shortlist was a JSON file with one anonymous note a player."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from scoutline.domain.errors import WorkspaceError

T = TypeVar("T")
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


def readable(paths: list[Path], into: type[T]) -> list[T]:
    found = []
    for path in paths:
        with suppress(WorkspaceError):  # It waits until it is mended, and says so when it is opened.
            found.append(read_shortlist(path, into))
    return found


def read_shortlist(path: Path, into: type[T]) -> T:
    try:
        old = msgspec.json.decode(path.read_bytes(), type=_File)
        return msgspec.convert(_fields(old, path), into)
    except (OSError, UnicodeDecodeError, KeyError, msgspec.DecodeError) as error:
        raise WorkspaceError(f"{path} is damaged ({error}). It is plain JSON: mend or restore it.") from error


def _fields(old: _File, path: Path) -> dict[str, Any]:
    def by_id(player_id: str) -> dict[str, Any]:
        return {"player_id": player_id, "player": ""}

    entries = {
        e["player_id"]: {"person": e, "figures": e, "by_hand": e.get("by_hand", False)} for e in old.entries
    }
    for state, player_ids in (("removed", old.removed), ("past", old.notes)):
        for player_id in player_ids:
            entries.setdefault(player_id, {"person": by_id(player_id), "figures": {}, "state": state})
    written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    for player_id, text in old.notes.items():
        entries[player_id]["notes"] = [{"text": text, "written": written}]
    outgoing, options = list(map(by_id, old.player_ids)), dict(old.options)
    if len(outgoing) == 1 and (label := _LABEL.fullmatch(old.player)):
        outgoing[0] |= label.groupdict()
        if options.get("in_season") == label["season"]:
            options.pop("in_season", None)  # The default, which the web form used to send.
    changed = {"name": path.stem, "outgoing": outgoing, "options": options, "entries": [*entries.values()]}
    return msgspec.structs.asdict(old) | changed
