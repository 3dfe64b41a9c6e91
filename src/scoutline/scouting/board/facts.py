"""What the data says of a target today, and what has changed since the department last looked."""

from collections.abc import Sequence
from typing import Any

import msgspec
import polars as pl

from scoutline.data.view import View
from scoutline.domain.seasons import season_order
from scoutline.domain.text import fold, format_money
from scoutline.scouting.department.register import Who
from scoutline.store.department import Facts

# Every import refits the model and stirs all levels a little. A smaller move is not news.
_LEAST_LEVEL_CHANGE = 1.0
_PRESENT = ("value", "wage", "contract_until", "current_team")


def today(people: Sequence[Who]) -> list[dict[str, Any]]:
    """Each man's latest full profile, with his present club, price and contract. Empty if he has none."""
    known = [(who.data, who.person.player_id) if who.data and who.person else None for who in people]
    by_view: dict[View, list[str]] = {}
    for data, player_id in filter(None, known):
        by_view.setdefault(data, []).append(player_id)
    latest = {data: _latest(data, ids) for data, ids in by_view.items()}
    return [latest[his[0]][his[1]] if his else {} for his in known]


def _latest(data: View, ids: list[str]) -> dict[str, dict[str, Any]]:
    wanted = pl.col("player_id").is_in(ids)
    seasons = data.full_profiles.filter(wanted).to_dicts()
    seasons.sort(key=lambda his: (not his["tournament"], season_order(his["season"])))
    latest = {his["player_id"]: his for his in seasons}
    for now in data.present.filter(wanted).iter_rows(named=True):
        his = latest[now["player_id"]]
        his |= {fact: now[fact] for fact in _PRESENT if his[fact] is None}
    return {
        player_id: his | {"team": his["current_team"] or his["team"]} for player_id, his in latest.items()
    }


def facts_of(his: dict[str, Any]) -> Facts | None:
    return msgspec.convert(his, Facts) if his else None


def changes(was: Facts | None, now: Facts | None) -> list[str]:
    """Such as `Value €4m → €6m`."""
    if not (was and now):
        return []
    found = []
    for label, before, after in zip(
        ("Level", "Value", "Club", "Contract"), *map(_shown, (was, now)), strict=True
    ):
        is_noise = label == "Level" and abs((was.level or 0) - (now.level or 0)) < _LEAST_LEVEL_CHANGE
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
