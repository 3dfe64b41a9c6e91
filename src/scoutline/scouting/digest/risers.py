"""Young players within our reach whose play, minutes or level rose by more than chance explains."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from scoutline.data.deals import reach_of
from scoutline.data.players import Players
from scoutline.data.projection import Destination
from scoutline.data.rises import rises
from scoutline.data.view import View
from scoutline.domain.text import brief_number, format_money
from scoutline.scouting.digest.lines import Line, his_page
from scoutline.scouting.reports.dossiers import unavailable

_SHOWN = ("player", "team", "competition", "position", "age", "level", "potential", "estimated_value")
# Each of the two is told if it has a clear part in the evidence.
_CLEAR_PLAY, _CLEAR_SHARE = 1.5, 0.2


def risers(data: View, club: dict[str, Any] | None) -> Iterator[Line]:
    """The highest potential first."""
    found = rises(data)
    if found.is_empty():
        return
    rows = found["row"].to_numpy()
    found = found.hstack(Players(data).table(_SHOWN, rows))
    if club:
        found = found.filter(reach_of(data, Destination.of(data, club), False)["within_reach"][rows])
    found = found.filter(~pl.col("player_id").is_in(list(unavailable(data))))
    for player in found.sort("potential", "player_id", descending=True, nulls_last=True).to_dicts():
        who = {name: player[name] for name in ("player_id", "player", "team")} | {"dataset": data.name}
        facts = [player["position"], f"age {player['age']}", player["competition"]]
        facts += [f"{key} {player[key]:.0f}" for key in ("level", "potential") if player[key] is not None]
        facts += [f"worth about {format_money(value)}"] if (value := player["estimated_value"]) else []
        news = f"{_rise(data, player)} {', '.join(filter(None, facts))}."
        yield Line(
            "rising", who, news, "See him", his_page(who), f"rising:{player['player_id']}:{player['season']}"
        )


def _rise(data: View, player: dict[str, Any]) -> str:
    if player["level_before"] is not None:
        return f"His level has risen far more than expected, from {player['level_before']:.0f}."
    parts = []
    if player["share_after"] - player["share_before"] >= _CLEAR_SHARE or player["play"] < _CLEAR_PLAY:
        parts.append(f"played {player['share_before']:.0%} → {player['share_after']:.0%} of the minutes")
    figures = zip(player["metrics"], player["before"], player["after"], strict=True)
    for name, before, after in figures if player["play"] >= _CLEAR_PLAY else ():
        label, unit = data.catalogue[name.partition("/")[0]].label, "%" if "/" in name else " per 90"
        label = label[0].lower() + label[1:] if label[1].islower() else label
        parts.append(f"{label} {brief_number(before)} → {brief_number(after)}{unit}")
    return f"In the last {player['matches']} matches: {'; '.join(parts)}."
