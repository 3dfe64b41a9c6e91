"""
Finds the weights in `values/resale.py`: `python scripts/fit_resale.py WORKSPACE DATASET`.

The dataset is FBref's five leagues, linked to Transfermarkt. A player counts wherever he went afterwards.
"""

import sys

import numpy as np
import polars as pl
from polars import col

from scoutline import Workspace
from scoutline.data import prices
from scoutline.data.money import estimates
from scoutline.domain.seasons import season_end
from scoutline.models.money.resale import RESALE_YEARS, WEIGHTS, terms

FITTED_ON = ("2018/19", "2019/20")
STALE_DAYS = 300


def followed(data, season):
    """That season's players as they were valued then, with the `change` of their log price since."""
    then, end = data.as_of(season), season_end(season)
    day = end.replace(year=end.year + RESALE_YEARS)
    recent = (day - col("date")).dt.total_days().is_between(0, STALE_DAYS)
    later = (
        prices.brought(data, "valuations").filter(recent).sort("date").unique("transfermarkt_id", keep="last")
    )
    return (
        then.profiles.select("player_id", "season", "age", "position", "value")
        .hstack(estimates(then))
        .filter(col("value") > 0, col("fair_value").is_not_null(), season=season)
        .join(prices.links(data), on="player_id")
        .join(later.select("transfermarkt_id", later="value"), on="transfermarkt_id")
        .with_columns(change=(col("later") / col("value")).log())
    )


if __name__ == "__main__":
    players = pl.concat(followed(Workspace(sys.argv[1]).view(sys.argv[2]), season) for season in FITTED_ON)
    weights = np.linalg.lstsq(terms(players), players["change"].to_numpy())[0].round(3).tolist()
    print(f"From {players.height:,} players:\nWEIGHTS = {dict(zip(WEIGHTS, weights, strict=True))}")
