"""League strengths, from how players' numbers change when they move."""

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array

FEWEST_MOVES = 5
_FEWEST_MINUTES = 270
_FEWEST_STAYERS = 30
_MOST_DAYS_APART = 800
# How far leagues might differ: five big ones little, a whole pyramid much. The moves decide which.
_SPREADS = (0.2, 0.3, 0.5, 0.8)
# A national side's men rise and fall together, so each says less than a transfer does.
_TOURNAMENT_WEIGHT = 0.2

STRENGTHS = pl.Schema(
    {"competition": pl.String(), "strength": pl.Float64(), "error": pl.Float64(), "moves": pl.Int64()}
)


def estimate_strengths(spells: pl.DataFrame) -> pl.DataFrame:
    """
    A league's strength is what a player's score falls by on joining it from an average one.

    A spell has player_id, competition, tournament, date, minutes, `raw` and shrunk `score`, both in standard
    deviations within position. A strength is null where too few have moved.
    """
    names = spells["competition"].drop_nulls().unique().sort()
    steps = _steps(spells)
    moves = steps.filter(col("competition") != col("before"))
    ends = [names.search_sorted(moves[end]).to_numpy().astype(int) for end in ("before", "competition")]
    counts = np.bincount(np.concatenate(ends), minlength=len(names))

    # Men are bought after a lucky season, so what is expected of them is shrunk first.
    surprise = moves["raw"].to_numpy() - _persistence(steps) * moves["score_before"].to_numpy()
    transfer = ~moves["tournament"].to_numpy()
    weight = np.where(transfer, 1, _TOURNAMENT_WEIGHT) / (0.35 + 400 / moves["minutes"].to_numpy())
    # Two more unknowns: what any change of club costs, so that a league that mostly buys does not seem the
    # stronger; and how much less of a man's club form shows with his country.
    size, ones = len(names) + 2, np.ones(len(moves))
    unknowns = [*ends, np.where(transfer, size - 2, size - 1)]
    signs = [ones, -ones, np.where(transfer, 1, moves["score_before"].to_numpy())]
    precision, evidence = np.zeros((size, size)), np.zeros(size)
    for row, sign in zip(unknowns, signs, strict=True):
        np.add.at(evidence, row, weight * sign * surprise)
        for column, other_sign in zip(unknowns, signs, strict=True):
            np.add.at(precision, (row, column), weight * sign * other_sign)
    covariance = _likeliest_covariance(precision, evidence)

    known = counts >= FEWEST_MOVES
    leagues = (
        known & names.is_in(spells.filter(~col("tournament"))["competition"].unique().to_list()).to_numpy()
    )
    from_average = np.eye(len(names)) - leagues / max(leagues.sum(), 1)
    strength = from_average @ (covariance @ evidence)[:-2]
    error = np.sqrt((from_average @ covariance[:-2, :-2] * from_average).sum(axis=1).clip(0))
    columns = [names, np.where(known, strength, np.nan), np.where(known, error, np.nan), counts]
    return pl.DataFrame(dict(zip(STRENGTHS, columns, strict=True)), STRENGTHS).fill_nan(None)


def _likeliest_covariance(precision: Array, evidence: Array) -> Array:
    """Of the unknowns, under the prior spread that best explains the moves."""

    def fit(spread: float) -> tuple[float, Array]:
        covariance = np.linalg.inv(precision + np.eye(len(evidence)) / spread**2)
        return evidence @ covariance @ evidence + np.linalg.slogdet(covariance / spread**2)[1], covariance

    return max(map(fit, _SPREADS), key=lambda fitted: fitted[0])[1]


def _steps(spells: pl.DataFrame) -> pl.DataFrame:
    """Each league spell beside his one before, and each tournament beside his nearest league spell."""
    spells = spells.drop_nulls(["competition", "date", "raw", "score"]).filter(
        col("minutes") >= _FEWEST_MINUTES
    )
    spells = spells.sort("date", "player_id", "competition")
    in_leagues = spells.filter(~col("tournament"))
    origin = {"before": col("competition"), "score_before": col("score"), "date_before": col("date")}
    transfers = in_leagues.with_columns(
        value.shift().over("player_id").alias(name) for name, value in origin.items()
    )
    call_ups = spells.filter("tournament").join_asof(
        in_leagues.select("player_id", **origin),
        left_on="date",
        right_on="date_before",
        by="player_id",
        strategy="nearest",
        check_sortedness=False,
    )
    close = (col("date") - col("date_before")).abs().dt.total_days() <= _MOST_DAYS_APART
    return pl.concat([transfers, call_ups], how="diagonal").filter(close)


def _persistence(steps: pl.DataFrame) -> float:
    """How much of his score a man keeps from one season to the next when he stays in his league."""
    stayers = steps.filter(col("competition") == col("before"))
    if len(stayers) < _FEWEST_STAYERS:
        return 1.0
    slope = pl.cov("raw", "score_before") / col("score_before").var()
    return float(stayers.select(slope.fill_nan(1.0).clip(0, 1.2)).item())
