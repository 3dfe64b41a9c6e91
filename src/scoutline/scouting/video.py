"""Links to a player's video, from an address pattern that the club sets."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.scouting.answer import Answer
from scoutline.store.records import Records

SETTING = "video"
_FIELD = re.compile(r"\{(name|team|id)\}")
# The site's own name takes no field, so that no player's name can lead to another site.
_ADDRESS = re.compile(r"(?i)https?://[^\s/?#{}\\]+[/?#][^\s{}]*")
# Scoutline makes up an id for a player whose provider gives none. No video site knows that one.
_PROVIDERS_ID = re.compile(r"\w+:(-?\d+|[0-9a-f]{8})")


def checked(typed: str) -> str:
    pattern = typed.strip().replace(" ", "%20")
    site = re.match(r"[^/]*//[^/?#]*", pattern)
    if (
        not (_FIELD.search(pattern) and _ADDRESS.fullmatch(_FIELD.sub("", pattern)))
        or not site
        or "{" in site[0]
    ):
        raise InputError(
            "A video address has https://, the site's name, and after that {name}, {team} or {id}."
            " For example: https://video.example/search?q={name}+{team}"
        )
    return pattern


def pattern_of(workspace: Path) -> str | None:
    pattern: str | None = Records(workspace).setting(SETTING)
    return pattern


def address(pattern: str | None, player: Mapping[str, Any]) -> str | None:
    """None without a pattern, or if it needs an id that he lacks."""
    own = _PROVIDERS_ID.fullmatch(player.get("player_id") or "")
    own = None if own and own[0].startswith("own:") else own
    if not pattern or not player.get("player") or ("{id}" in pattern and not own):
        return None
    values = {"name": player["player"], "team": player.get("team") or "", "id": own[1] if own else ""}
    return _FIELD.sub(lambda field: quote(values[field[1]], safe=""), pattern)


def with_video(result: Any, workspace: Path) -> Any:
    """An answer about players gets the column `video`. A terminal does not show it."""
    if not isinstance(result, Answer) or not {"player_id", "player"} <= set(result.rows.columns):
        return result
    if not (pattern := pattern_of(workspace)):
        return result
    people = result.rows.select("player_id", "player", "^team$").iter_rows(named=True)
    links = pl.Series("video", [address(pattern, player) for player in people], pl.String)
    headline = result.headline or tuple(result.rows.columns)
    return replace(result, rows=result.rows.with_columns(links), headline=headline)
