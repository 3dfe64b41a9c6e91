"""The demo's datasets, and the player whom it replaces."""

from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.text import fold

if TYPE_CHECKING:
    from scoutline.simulation import League

REAL, MADE_UP = "demo", "demo-made-up"
LAST_ROUND = date(2026, 5, 1)  # The made-up world first comes without the matches from this day on.
_MODRIC = "wyscout:8287"


def made_up_world() -> "League":
    from scoutline.simulation import League

    return League(
        teams=10,
        leagues=3,
        seasons=3,
        first_year=2023,
        transfers=0.3,
        careers=True,
        priced=False,
        risers=8,
        rise_after=8,
    )


def has_a_week_to_come(data: View) -> bool:
    return bool((data.match_table["date"] < LAST_ROUND).all())


def demo_player(data: View) -> str:
    """Modrić, or failing him the best central midfielder of thirty or so."""
    if _MODRIC in data.profiles["player_id"]:
        return _MODRIC
    latest = data.full_profiles.filter(season=data.main_season)
    merits = [pl.col("position") == "CM", pl.col("minutes") >= 1500, pl.col("age") >= 29, pl.col("level")]
    return str(latest.sort([*merits, pl.col("player_id")], descending=True, nulls_last=True)["player_id"][0])


def name_to_type(data: View, profile: dict[str, Any]) -> str:
    """The shortest of his names that finds him alone."""
    for name in (fold(profile["player"]).split()[-1], profile["player"]):
        with suppress(InputError):
            if data.find(name)["player_id"] == profile["player_id"]:
                return str(name)
    return str(profile["player_id"])
