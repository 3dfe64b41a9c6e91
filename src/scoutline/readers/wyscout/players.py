"""Wyscout's `players.json`."""

import re

import msgspec
import polars as pl

from scoutline.domain import schema
from scoutline.readers import json_files
from scoutline.readers.sources import Source

_LINES = {"GK": "GK", "DF": "DF", "MD": "MF", "FW": "FW"}
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")


class _Area(msgspec.Struct):
    name: str | None = None


class _Role(msgspec.Struct):
    code2: str | None = None


class Player(msgspec.Struct, rename="camel"):
    wy_id: int
    short_name: str
    first_name: str | None = None
    last_name: str | None = None
    birth_date: str | None = None
    foot: str | None = None
    height: float | None = None
    weight: float | None = None
    role: _Role | None = None
    passport_area: _Area | None = None


def unescaped(name: str) -> str:
    """The public files escape accents twice, so one decoding leaves `Modri\\u0107`."""
    name = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), name)
    # Rare letters are escaped as two halves, which this joins.
    return name.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\xad", "").strip()


def player_id(column: pl.Expr) -> pl.Expr:
    """Player 0 stands for nobody known."""
    return pl.when(column != 0).then("wyscout:" + column.cast(pl.String))


def read_players(sources: list[Source]) -> pl.DataFrame:
    files = (json_files.decode(source, list[Player], "a Wyscout players file") for source in sources)
    return players_table([player for file in files for player in file])


def players_table(people: list[Player]) -> pl.DataFrame:
    rows = [
        {
            "player_id": f"wyscout:{player.wy_id}",
            "player": unescaped(player.short_name),
            "full_name": unescaped(f"{player.first_name or ''} {player.last_name or ''}") or None,
            "line": _LINES.get(player.role.code2 or "") if player.role else None,
            "foot": player.foot if player.foot in ("left", "right", "both") else None,
            "nation": unescaped((player.passport_area or _Area()).name or "") or None,
            "birth_date": player.birth_date,
            "height": player.height or None,
            "weight": player.weight or None,
        }
        for player in people
    ]
    players = pl.DataFrame(rows, schema={**schema.PLAYERS, "birth_date": pl.String})
    return players.with_columns(pl.col("birth_date").str.to_date("%Y-%m-%d", strict=False))
