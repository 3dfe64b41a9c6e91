"""How teams play, from the summed numbers of their outfield players."""

from typing import NamedTuple

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array

TEAM = ("club_id", "competition", "season")
_PER_90, _DEFENDING = "minutes", "minutes_without_the_ball"
_LEAST_MINUTES = 3 * 990
_MARKED, _MOST_WORDS = 0.8, 4


class Trait(NamedTuple):
    counts: str  # The first of these that the data has.
    per: str
    low: str
    high: str


# As shares where it can be, so that a team with more of the ball is not high in everything.
TRAITS = {
    "passing": Trait("passes", _PER_90, "has little of the ball", "keeps the ball"),
    "long_balls": Trait("long_passes", "passes", "plays short", "plays long"),
    "directness": Trait("forward_passes progressive_passes", "passes", "builds slowly", "goes forward fast"),
    "crossing": Trait("crosses", "passes_into_final_third", "crosses little", "crosses a lot"),
    "dribbling": Trait("take_ons", "passes", "dribbles little", "dribbles a lot"),
    "carrying": Trait("progressive_carries", _PER_90, "seldom runs with it", "runs with the ball"),
    "through_balls": Trait("through_balls", "passes", "plays to feet", "plays through balls"),
    "box_presence": Trait("touches_in_box shots", _PER_90, "is seldom in the box", "is often in the box"),
    "aerial_play": Trait("aerials", _PER_90, "keeps it on the ground", "fights in the air"),
    "challenging": Trait(
        "tackles_attacking_third defensive_duels tackles", _DEFENDING, "challenges seldom", "challenges often"
    ),
}


def team_styles(spells: pl.DataFrame) -> pl.DataFrame:
    """One row a team and season. Each trait is in standard deviations from the usual team of that gender."""
    spells = spells.with_columns((col("minutes") * (1 - col("possession").fill_null(0.5))).alias(_DEFENDING))

    def rate(trait: Trait) -> pl.Expr | None:
        held = [key for key in trait.counts.split() if key in spells.columns]
        if not held or trait.per not in spells.columns:
            return None
        known = col(held[0]).is_not_null() & col(trait.per).is_not_null()
        return (col(held[0]).filter(known).sum() / col(trait.per).filter(known).sum()).sqrt()

    rates = {name: found for name, trait in TRAITS.items() if (found := rate(trait)) is not None}
    teams = (
        spells.filter(col("position").ne_missing("GK"), col("club_id").is_not_null())
        .group_by(TEAM, maintain_order=True)
        .agg(col("gender").first(), col("minutes").sum(), **rates)
        .filter(col("minutes") >= _LEAST_MINUTES)
    )
    finite = {name: pl.when(col(name).is_finite()).then(name) for name in rates}
    scores = {
        name: ((x - x.mean()) / x.std()).over("gender").fill_nan(None).clip(-4, 4)
        for name, x in finite.items()
    }
    table = teams.select(*TEAM, **scores)
    return table.select(column.name for column in table if column.name in TEAM or column.count())


def in_words(team: dict[str, float | None]) -> str | None:
    known = {name: score for name in TRAITS if (score := team.get(name)) is not None}
    marked = sorted(
        (name for name in known if abs(known[name]) >= _MARKED), key=lambda name: -abs(known[name])
    )
    words = [TRAITS[name].high if known[name] > 0 else TRAITS[name].low for name in marked[:_MOST_WORDS]]
    return ", ".join(words) or ("nothing marked" if known else None)


def likeness(teams: Array, model: Array) -> Array:
    """100 is the same style, and 50 that of any two teams. Unknown traits are left out."""
    gaps = np.ma.masked_invalid((teams - model) ** 2).mean(axis=1).filled(np.nan)
    return np.asarray(100 * 0.5 ** np.sqrt(gaps / 2))
