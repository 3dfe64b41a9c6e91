"""What the level model gives, and what a user may tell it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl
from polars import col

KEY = ("player_id", "season")
PARTS = {
    "part_league": "His league",
    "part_club": "His clubs' strength in their leagues",
    "part_playing_time": "His place in the team",
    "part_scoring": "Scoring",
    "part_creating": "Creating",
    "part_progressing": "Passing forward",
    "part_keeping_the_ball": "Keeping the ball",
    "part_carrying": "Carrying",
    "part_defending": "Winning the ball",
    "part_duelling": "Duels",
    "part_goalkeeping": "Saves and claims",
    "part_age": "Growth or decline since earlier seasons",
    "part_game_rating": "The game's rating of him",
}
_LEVEL = ("level", "level_low", "level_high", "level_percentile", "level_rank", "level_score", "level_error")
POTENTIAL = ("potential", "potential_low", "potential_high", "age_percentile")
_SETTING = ("minutes_share", "club_score", "league_score", "league_strength", "league_error")
_SCORES = ("season_score", "peak_score")  # What this season alone shows, and the best to expect of him.
# What the model adds to a profile. `growth` is how much faster than his age he can be expected to improve.
COLUMNS = pl.Schema(
    dict.fromkeys(
        [*_LEVEL, *POTENTIAL, "above_club", "growth", "exact_age", *_SCORES, *_SETTING, *PARTS],
        pl.Float64(),
    )
    | {"league_known": pl.Boolean()}
)
WITHOUT_PRICES = ("level_score", "level_error", *_SCORES, *_SETTING, *PARTS)
NOBODY = pl.Schema(dict.fromkeys(KEY, pl.String()) | COLUMNS).to_frame()
SET_BY_USER = "set by you"


@dataclass(frozen=True)
class Levels:
    players: pl.DataFrame  # KEY and COLUMNS.
    leagues: pl.DataFrame  # STRENGTHS, and the `estimate` that a user's own figure may have replaced.
    clubs: pl.DataFrame  # CLUB, team, score, level, edge, attack, control, defence.
    without_prices: pl.DataFrame  # KEY and WITHOUT_PRICES, as they would be if no price were known.


@dataclass(frozen=True)
class Chosen:
    """The strengths that a user has set, each against the dataset's average league."""

    strengths: Mapping[str, float] = field(default_factory=dict)
    # That average's score when each was set, so that it keeps its meaning as leagues are added.
    averages: Mapping[str, float] = field(default_factory=dict)

    def applied_to(self, table: pl.DataFrame) -> pl.DataFrame:
        """Adds `estimate` and `strength`: both are against the average league, which is at `average`."""

        def of_league(values: Mapping[str, float]) -> pl.Expr:
            return col("competition").replace_strict(dict(values), default=None, return_dtype=pl.Float64)

        average = col("score").filter(~col("tournament") | col("tournament").all()).mean()
        own = of_league(self.strengths) + of_league(self.averages).fill_null(average)
        is_own = own.is_not_null()
        return table.with_columns(
            score=own.fill_null(col("score")),
            error=pl.when(is_own).then(0.0).otherwise("error"),
            known=is_own | col("known"),
            basis=pl.when(is_own).then(pl.lit(SET_BY_USER)).otherwise("basis"),
            strength=(own.fill_null(col("score")) - average).round(9),
            estimate=(col("score") - average).round(9),
            average=average,
        )
