"""What the data says of a target today, and what has changed since the department last looked."""

from collections.abc import Sequence
from typing import Any

import msgspec
import polars as pl

from scoutline.data.players import Players
from scoutline.data.today import last_seen, players_now
from scoutline.data.view import View
from scoutline.domain.columns import COLUMNS
from scoutline.domain.text import fold, format_money
from scoutline.scouting.department.players import Who
from scoutline.store.department import Facts

# Every import refits the model and stirs all levels a little. A smaller move is not news.
LEAST_LEVEL_CHANGE = 1.0
PRICE = COLUMNS["value"].label


def today(people: Sequence[Who]) -> list[dict[str, Any]]:
    """Each man's figures, as every list shows them. Empty if he has none."""
    known = [(who.data, who.person.player_id) if who.data and who.person else None for who in people]
    by_view: dict[View, list[str]] = {}
    for data, player_id in filter(None, known):
        by_view.setdefault(data, []).append(player_id)
    latest = {data: _figures(data, ids) for data, ids in by_view.items()}
    return [latest[found[0]][found[1]] if found else {} for found in known]


def _figures(data: View, ids: list[str]) -> dict[str, dict[str, Any]]:
    usual = data.names.default_seasons.filter(pl.col("player_id").is_in(ids))
    rows = data.profiles.select(usual.columns).with_row_index("row").join(usual, usual.columns)["row"]
    people = Players(data).people(rows.to_numpy())
    latest = data.profiles[[player["basis"] for player in people]]["season", "minutes"].rows()
    unseen = last_seen(data, ids)
    return {
        player["player_id"]: player | {"latest": own, "last_seen": unseen.get(player["player_id"])}
        for player, own in zip(people, latest, strict=True)
    }


def facts_of(profile: dict[str, Any]) -> Facts | None:
    if not profile:
        return None
    season, minutes = profile["latest"]
    return msgspec.convert(profile | {"season": season, "minutes": minutes}, Facts)


def facts_by_id(data: View, ids: Sequence[str], with_levels: bool = True) -> dict[str, Facts]:
    """Club, contract, value and level. All but the level are known without any model."""
    now = players_now(data).filter(pl.col("player_id").is_in(ids))
    if with_levels:
        now = now.with_columns(level=Players(data).column("level", now["row"].to_numpy()).round(2))
    return {player["player_id"]: msgspec.convert(player, Facts) for player in now.to_dicts()}


def changes(was: Facts | None, now: Facts | None) -> list[str]:
    """Such as `Known price €4m → €6m`."""
    if not (was and now):
        return []
    found = []
    for label, before, after in zip(
        ("Level", PRICE, "Club", "Contract"), *map(_shown, (was, now)), strict=True
    ):
        is_noise = label == "Level" and abs((was.level or 0) - (now.level or 0)) < LEAST_LEVEL_CHANGE
        if fold(before) != fold(after) and not is_noise:
            found.append(f"{label} {before} → {after}")
    return found


def _shown(facts: Facts) -> list[str]:
    return [
        "unknown" if facts.level is None else f"{facts.level:.0f}",
        format_money(facts.value),
        facts.team or "unknown",
        f"{facts.contract_until:%b %Y}" if facts.contract_until else "unknown",
    ]
