"""
From the chances of shots to the chances of scores. Goals follow a Poisson-binomial law, so these are exact.
"""

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array

# A follow-up in a shot table is only known to be in the same minute, so there it must be a rebound too.
_CONTINUES_MOVE = pl.col("follow_up") & (
    pl.col("shot_seconds").is_not_null() | (pl.col("last_action") == "rebound")
)


def with_moves(shots: pl.DataFrame) -> pl.DataFrame:
    """Number the moves: a rebound belongs to the move of the shot before it."""
    same_team = (pl.col("match_id") == pl.col("match_id").shift()) & (
        pl.col("team") == pl.col("team").shift()
    )
    return shots.with_columns(move=(~(_CONTINUES_MOVE & same_team).fill_null(False)).cum_sum())


def goal_laws(chances: pl.Series) -> Array:
    """For each list of chances, a row with the probability of 0, 1, 2... goals."""
    sizes = chances.list.len().fill_null(0).to_numpy().astype(int)
    flat = chances.filter(sizes > 0).explode().to_numpy().astype(float)
    starts = sizes.cumsum() - sizes
    expected = chances.list.sum().fill_null(0).to_numpy().max(initial=0)
    most = min(
        sizes.max(initial=0), int(2 * expected) + 40
    )  # More than this is too unlikely for a float to add.
    laws = np.zeros((len(sizes), most + 1))
    laws[:, 0] = 1
    for shot in range(sizes.max(initial=0)):
        rows = np.flatnonzero(sizes > shot)
        scoring = laws[rows] * flat[starts[rows] + shot, None]
        laws[rows] -= scoring
        laws[rows, 1:] += scoring[:, :-1]
    return laws


def sides(matches: pl.DataFrame, shots: pl.DataFrame) -> pl.DataFrame:
    """
    Two rows a match, home sides first: shots, xG, exact chances of each result, and points won and expected.
    """
    per_move = (
        shots.drop_nulls("xg")
        .group_by("match_id", "team", "move", maintain_order=True)
        .agg(pl.col("xg").sum(), shots=pl.len(), chance=1 - (1 - pl.col("xg")).product())
    )
    per_side = per_move.group_by("match_id", "team").agg(pl.col("shots", "xg").sum(), chances="chance")
    both = pl.concat(
        matches.select(
            "match_id", "season", "competition",
            team=side, opponent=other, goals=f"{side}_goals", goals_against=f"{other}_goals",
        )
        for side, other in (("home", "away"), ("away", "home"))
    ).join(per_side, ["match_id", "team"], "left", maintain_order="left")  # fmt: skip
    laws = goal_laws(both["chances"])
    opposite = np.roll(np.arange(both.height), matches.height)
    win = (laws[:, 1:] * laws[opposite].cumsum(axis=1)[:, :-1]).sum(axis=1)
    draw = (laws * laws[opposite]).sum(axis=1)
    margin = pl.col("goals") - pl.col("goals_against")
    return both.with_columns(pl.col("shots", "xg").fill_null(0)).with_columns(
        pooled_xg=pl.col("chances").list.sum().fill_null(0),
        xg_against=pl.col("xg").gather(opposite),
        win=win,
        draw=draw,
        loss=win[opposite],
        points=3 * (margin > 0).cast(pl.Int32) + (margin == 0),
        expected_points=3 * win + draw,
        points_variance=9 * win + draw - (3 * win + draw) ** 2,
    )


def league_table(match_sides: pl.DataFrame) -> pl.DataFrame:
    """Each team's season, ranked by expected points, with the range that luck leaves its points in."""
    reach = 1.96 * pl.col("points_variance").sum().sqrt()
    expected = pl.col("expected_points").sum()
    table = match_sides.group_by("competition", "season", "team").agg(
        pl.len().alias("matches"),
        pl.col("goals", "goals_against", "xg", "xg_against", "points", "expected_points").sum(),
        low=(expected - reach).clip(0),
        high=pl.min_horizontal(expected + reach, 3 * pl.len()),
    )
    return (
        table.sort("competition", "season", -pl.col("expected_points"), "team")
        .with_columns(points_less_expected=pl.col("points") - pl.col("expected_points"))
        .insert_column(2, pl.int_range(1, pl.len() + 1).over("competition", "season").alias("rank"))
    )
