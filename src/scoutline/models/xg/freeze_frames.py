"""What stood between the ball and the goal."""

import polars as pl

from scoutline.domain.pitch import GOAL_WIDTH, LENGTH, WIDTH, distance_to_goal

# The goal is sampled along this many lines from the ball, and each player stops a ball near enough to him.
_LINES = 9
_BLOCK_REACH = 0.6  # Metres.
_KEEPER_REACH = 0.9
_DIVE_PER_METRE = 0.07  # The further the ball flies, the longer the keeper has to move.
_FAR = 15.0


def describe_frames(shots: pl.DataFrame, frames: pl.DataFrame) -> pl.DataFrame:
    """One row for each shot that has a freeze frame."""
    ball = shots.select("match_id", "index", ball_x=pl.col("x").clip(upper_bound=LENGTH - 0.1), ball_y="y")
    x, y, ball_x, ball_y = (
        pl.col(
            "x",
        ),
        pl.col("y"),
        pl.col("ball_x"),
        pl.col("ball_y"),
    )
    keeper = pl.col("keeper") & ~pl.col("teammate")
    defender = ~pl.col("keeper") & ~pl.col("teammate")
    gap, bearing = ((x - ball_x) ** 2 + (y - ball_y) ** 2).sqrt(), pl.arctan2(y - ball_y, x - ball_x)
    low, high = (pl.arctan2(WIDTH / 2 + side * GOAL_WIDTH / 2 - ball_y, LENGTH - ball_x) for side in (-1, 1))
    players = frames.join(ball.drop_nulls(), ["match_id", "index"], maintain_order="left").with_columns(
        gap=gap, bearing=bearing, low=low, high=high
    )
    gap, bearing, low, high = pl.col("gap"), pl.col("bearing"), pl.col("low"), pl.col("high")
    reach = pl.when(keeper).then(_KEEPER_REACH + _DIVE_PER_METRE * gap).otherwise(_BLOCK_REACH)

    def stops(line: int) -> pl.Expr:
        turn = bearing - (low + (high - low) * (line + 0.5) / _LINES)
        aside = pl.when(turn.cos() > 0).then(gap * turn.sin()).otherwise(2 * gap)
        return (0.9 * (-((aside / reach) ** 2) / 2).exp()).alias(f"stops_{line}")

    def gets_past(who: pl.Expr) -> pl.Expr:
        return pl.mean_horizontal(
            (1 - pl.col(f"stops_{line}") * who).log().sum().exp() for line in range(_LINES)
        )

    goal_side = distance_to_goal(x, y) < distance_to_goal(ball_x, ball_y)
    return (
        players.with_columns(stops(line) for line in range(_LINES))
        .group_by("match_id", "index")
        .agg(
            keeper_x=x.filter(keeper).first(),
            keeper_y=y.filter(keeper).first(),
            keeper_cover=1 - gets_past(keeper),
            defender_cover=1 - gets_past(~pl.col("keeper")),
            open_goal=gets_past(pl.lit(True)),
            blockers=(defender & bearing.is_between(low, high)).sum(),
            goal_side=(defender & goal_side).sum(),
            nearest_defender=gap.filter(defender).min().fill_null(_FAR),
            nearest_in_front=gap.filter(defender & goal_side).min().fill_null(_FAR),
            crowding=((-gap / 2.5).exp() * defender).sum(),
        )
    )
