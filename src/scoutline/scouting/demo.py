"""The demo's datasets, and the player whom it replaces."""

import polars as pl

from scoutline.data.view import View

REAL, MADE_UP = "demo", "demo-made-up"
_MODRIC = "wyscout:8287"


def demo_player(data: View) -> str:
    """Modrić, or failing him the best central midfielder of thirty or so."""
    if _MODRIC in data.profiles["player_id"]:
        return _MODRIC
    latest = data.full_profiles.filter(season=data.main_season)
    merits = [pl.col("position") == "CM", pl.col("minutes") >= 1500, pl.col("age") >= 29, pl.col("level")]
    return str(latest.sort([*merits, pl.col("player_id")], descending=True, nulls_last=True)["player_id"][0])
