"""`evaluate values`: the tests of fair values, on the user's data."""

import numpy as np
import polars as pl

from scoutline.data.money import value_rows
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.groups import group_numbers
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import season_order
from scoutline.models.money.evaluation import accuracy, edge_of_the_cheap, later_prices
from scoutline.scouting.answer import Answer
from scoutline.scouting.money.questions import CHEAP, EvaluateValues

_FEWEST_PRICES, _FEWEST_EARLIER = 100, 1000
_HIDDEN_SHARE = 0.2
_NOTES = (
    "R squared is in logs. A median miss of 0.4 means that half the prices are within 40% of the estimate. "
    "A hidden player has none of his prices shown, in any season.",
)
_LATER = "Fitted on earlier seasons, the mean error is taken out: it is the later year's level of prices."
_EDGE = "Gain: how much more their prices rose in a year than those of players of their age and price."
_NO_EDGE = "What became of the cheap cannot be told: that needs each player's price in two seasons."


def evaluate(data: View, asked: EvaluateValues) -> Answer:
    rows = value_rows(data)
    priced = (rows["value"].is_not_null() & rows["level_score"].is_not_null()).to_numpy()
    counts = dict(rows["season"].filter(priced).value_counts().rows())
    season = data.season(asked.season) if asked.season else max(data.seasons, key=lambda s: counts.get(s, 0))
    if counts.get(season, 0) < _FEWEST_PRICES:
        words = "The test needs {least} prices in one season, and {season} has {count}. See {command:link}."
        raise UnsupportedError(
            Notice("needs", words, least=_FEWEST_PRICES, season=season, count=counts.get(season, 0))
        )
    then, people = (rows["season"] == season).to_numpy(), group_numbers(rows, "player_id")
    hidden = (np.random.default_rng(asked.seed).random(people.max() + 1) < _HIDDEN_SHARE)[people]
    progress.report("Valuing players whose prices are hidden.")
    tests = {"a fifth hidden": accuracy(rows, priced & ~hidden, priced & hidden & then)}
    # An export's prices date from the day of the export, whatever its season.
    last_year = season_order(season).replace(year=max(season_order(season).year - 1, 1))
    earlier = priced & (rows["end"] <= last_year).to_numpy()
    earlier &= (rows["value_date"] <= last_year).fill_null(True).to_numpy()
    if earlier.sum() >= _FEWEST_EARLIER:
        tests["fitted on earlier seasons"] = accuracy(rows, earlier, priced & then, level_known=False)
    table = pl.concat(result.select(pl.lit(name).alias("test"), pl.all()) for name, result in tests.items())

    followed = later_prices(rows).sort("time").partition_by("season", as_dict=True)
    edges = [(name, *edge_of_the_cheap(rows, players)) for (name,), players in followed.items()]
    cheap = pl.DataFrame(edges, ["season", "players", "gain", "gain_low", "gain_high"], orient="row")
    notes = (*_NOTES, *[_LATER] * (len(tests) > 1), _EDGE if edges else _NO_EDGE)
    return Answer(f"Fair values in {season}", table, notes, details={CHEAP: cheap} if edges else {})
