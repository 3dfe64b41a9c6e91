"""Reading the log of changes."""

import sqlite3
from collections.abc import Sequence

import polars as pl

from scoutline.store.accounts import OWNER, User
from scoutline.store.department import Player
from scoutline.store.versions import Transaction

_TEXTS = dict.fromkeys(["time", "author", "player", "change", "was", "now"], pl.String())
_ROWS = pl.Schema(_TEXTS | {"number": pl.Int64(), "undone": pl.Boolean(), "can_undo": pl.Boolean()})
LINES = "SELECT * FROM log JOIN changes ON number = id WHERE {} ORDER BY log.rowid DESC"


def lines(
    records: Transaction, user: User = OWNER, players: Sequence[int] | None = None, where: str = "1"
) -> pl.DataFrame:
    """The latest first. Only an admin sees what happened to accounts."""
    where += "" if players is None else f" AND player IN ({','.join(map(str, players))})"
    where += "" if user.can("admin") else " AND kind != 'account'"
    found = records.database.execute(LINES.format(where)).fetchall()
    names = {
        player: records.latest(Player, player).name for player in {line["player"] for line in found} - {None}
    }
    rows = [
        dict(line)
        | {"time": f"{line['time'][:10]} {line['time'][11:16]} UTC", "player": names.get(line["player"])}
        | {"undone": bool(line["undone"]), "can_undo": may_undo(user, line) and not line["undone"]}
        for line in found
    ]
    return pl.DataFrame(rows, _ROWS)


def of_the_board(records: Transaction, user: User, players: Sequence[int] | None = None) -> pl.DataFrame:
    return lines(records, user, players, "kind IN ('target', 'report', 'stage', 'player', 'availability')")


def of_this_change(records: Transaction) -> pl.DataFrame:
    return lines(records, where=f"number = {records.number or 0}").reverse()["player", "change", "was", "now"]


def may_undo(user: User, line: sqlite3.Row) -> bool:
    return bool(line["least_role"]) and user.can(line["least_role"]) and user.may_change(line["account"])
