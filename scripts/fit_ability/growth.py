"""
How young players grow, from what became of them one to four years on.

A player who has vanished from the data has mostly fallen below the leagues that it holds. So he counts too:
the fit is of the chance of being seen again as well as of the level of those who are (Heckman's model).
"""

from dataclasses import replace

import numpy as np
import polars as pl
from polars import col
from scipy.optimize import minimize
from scipy.stats import norm

from scoutline.data.ability import league_strengths, level_spells, levels_of
from scoutline.models.ability.potential import SIGNS, Outlook
from scoutline.models.ability.qualities import JOB
from scripts.fit_ability.judges import with_places

_OLDEST = 25


def rated(data):
    """With the age and height that the model itself reads."""
    spells = level_spells(data)
    facts = spells.sort("minutes").unique(["player_id", "season"], keep="last", maintain_order=True)
    facts = facts.filter(~col("tournament"), col("gender").ne_missing("women"), col("age").is_not_null())
    facts = facts.select("player_id", "season", "competition", "position", "age", "height", job=JOB)
    return with_places(facts.join(levels_of(data, spells).players, ["player_id", "season"]), data)


def followed(before, after):
    """Each row with the player's score in the season of `after`, if he is there."""
    later = after.sort("minutes_share").unique("player_id", keep="last")
    years = (after["end"].min() - col("end")).dt.total_days() / 365.25
    table = before.join(later.select("player_id", later="level_score"), on="player_id", how="left")
    return table.with_columns(years=years).filter(col("years") > 0.9)


def cases(bench):
    """With the `floor`: the weakest league that could have shown him."""
    whole = bench.dataset("later").view
    newest = rated(whole).filter(col("end").dt.year() > 2025)
    floors = newest.join(league_strengths(whole), on="competition").filter(col("tier").is_not_null())
    floors = floors.group_by("country").agg(floor=col("score").min())
    world = followed(rated(bench.dataset("world").view).filter("fitted"), newest).join(floors, on="country")
    big = rated(bench.priced("fbref").view.as_of("2022/23"))
    in_big = pl.concat(followed(big, season) for season in big.partition_by("season"))
    return pl.concat([world.with_columns(source=0), in_big.with_columns(floor=0.0, source=1)])


def with_growth(constants, bench):
    table = cases(bench)
    signs = table.select(**{name: sign.fill_null(0) for name, sign in SIGNS.items()}).to_numpy()
    later, years, floor, source = (table[name].to_numpy() for name in ("later", "years", "floor", "source"))
    seen, young = np.isfinite(later), table["age"].to_numpy() <= _OLDEST
    # Few of all players are near the top, and they are the ones whom users look at.
    weights = np.exp(0.4 * table["level_score"].to_numpy().clip(-4, 0))
    start = Outlook.of(table, constants.arrays)

    def outlook(x):
        w = constants.arrays | {"climb": x[:2], "spread": x[2:8]}
        return replace(start, w=w, growth=signs @ x[14:])

    def loss(x):
        mean, spread = outlook(x).after(years), outlook(x).spread(years)
        # Some are missed however good they are: by injury, by a league that is lacking, or by the matching.
        found, edge, blur = norm.cdf(x[8:10])[source], floor + x[10:12][source], np.exp(x[12:14])[source]
        there = norm.logpdf(later, mean, spread) + young * np.log(found * norm.cdf(later, edge, blur) + 1e-9)
        gone = np.log(1 - found * norm.cdf(mean, edge, np.hypot(blur, spread)))
        return -(weights * np.where(seen, there, young * gone)).sum() / 1e4

    first = [0, -0.3, -0.7, 0.3, 0.3, 0, 0, 0, 1, 1, -0.5, -1, -0.5, -0.5, *[0] * len(SIGNS)]
    x = minimize(loss, first, method="L-BFGS-B").x
    print(f"{young.sum():,} seasons of young players, of whom {seen[young].mean():.0%} were seen again")
    errors = (later - outlook(x).after(years)) / outlook(x).spread(years)
    # Among those well above the floor, hardly any bad outcome goes unseen.
    tails = np.quantile(errors[seen & (start.score > floor + x[10:12][source] + 1)], (0.1, 0.9))
    fitted = {"climb": x[:2], "spread": x[2:8], "signs": x[14:], "tails": tails}
    return replace(constants, growth={name: values.tolist() for name, values in fitted.items()})
