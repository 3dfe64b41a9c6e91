"""
What moves say about two leagues.

A player's lead over his new league is `kept` of his lead over the old, plus `shift`, less `slope` times the
step up, give or take `noise`. The slope is well under 1, because clubs pick men who can make the step:
taking it as 1 would put the leagues far too close. It is steeper when a whole club goes up or down.
"""

import polars as pl
from polars import col

from scoutline.models.ability.constants import Constants

_FEWEST_MINUTES = 450
_FEWEST_TOURNAMENT_MINUTES = 180
_MOST_YEARS_APART = 2.1
# A side's men rise and fall together, so more than this many of them add nothing.
_MOST_FROM_ONE_CLUB = 4


def moves_between_leagues(spells: pl.DataFrame) -> pl.DataFrame:
    """Each spell beside his one before, where the competition changed."""
    enough = pl.when("tournament").then(_FEWEST_TOURNAMENT_MINUTES).otherwise(_FEWEST_MINUTES)
    spells = spells.filter(col("minutes") >= enough, col("competition") != "").sort(
        "player_id", "time", "competition", "club_id"
    )
    moves = spells.select(
        "player_id",
        "competition",
        "club_id",
        "season",
        "above_league",
        before=col("competition").shift(),
        above_before=col("above_league").shift(),
        kind=pl.when(col("club_id") == col("club_id").shift())
        .then(pl.lit("with his club"))
        .otherwise(pl.lit("transfer")),
        follows=(col("player_id") == col("player_id").shift()) & (col("time").diff() <= _MOST_YEARS_APART),
    )
    return moves.filter("follows", col("competition") != col("before")).drop("follows")


def steps(moves: pl.DataFrame, constants: Constants) -> pl.DataFrame:
    """For each `before` and `competition`: the `step` up that its `moves` suggest, and its `error`."""

    def constant(name: str) -> pl.Expr:
        values = {kind: own[name] for kind, own in constants.moves.items()}
        return col("kind").replace_strict(values, return_dtype=pl.Float64)

    expected = constant("kept") * col("above_before") + constant("shift")
    together = pl.len().over("kind", "club_id", "season", "before")
    weight = (constant("slope") / constant("noise")) ** 2 * (_MOST_FROM_ONE_CLUB / together).clip(0, 1)
    return (
        moves.with_columns(step=(expected - col("above_league")) / constant("slope"), weight=weight)
        .group_by("before", "competition", maintain_order=True)
        .agg(
            step=(col("step") * col("weight")).sum() / col("weight").sum(),
            error=col("weight").sum() ** -0.5,
            moves=pl.len(),
        )
    )
