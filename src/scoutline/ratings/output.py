"""A score from season totals: how much of what his position is for a player produces."""

import polars as pl
from polars import col

from scoutline.domain.positions import PEER_GROUP
from scoutline.ratings.levels import standardised

# Each quality: the minutes at which half of what is seen is real, and the measures that show it.
# A table uses those that it has. `a/b` is a share, `a-b` a difference, and a count is taken per 90.
QUALITIES: dict[str, tuple[int, tuple[str, ...]]] = {
    "scoring": (600, ("npxg", "xg", "non_penalty_goals", "goals", "shots_on_target")),
    "creating": (500, ("xag", "xa", "key_passes", "passes_into_box", "shot_creating_actions", "assists")),
    "progressing": (300, ("progressive_passes", "passes_into_final_third", "progressive_pass_metres")),
    "keeping the ball": (
        250,
        ("passes_completed", "passes_completed/passes", "long_passes_completed/long_passes"),
    ),
    "carrying": (400, ("progressive_carries", "carries_into_box", "take_ons_won")),
    "getting into danger": (350, ("touches_in_box", "progressive_passes_received")),
    "winning the ball": (500, ("tackles", "interceptions", "recoveries", "defensive_duels_won")),
    "duelling": (
        800,
        (
            "aerials_won/aerials",
            "aerials_won",
            "challenges_won/challenges",
            "defensive_duels_won/defensive_duels",
        ),
    ),
    # The only trace that a table holds of defending off the ball.
    "team with him": (900, ("team_xg-team_xg_against", "team_goals-team_goals_against")),
    "shot stopping": (2000, ("goals_prevented", "saves/shots_faced")),
    "shutting out": (1500, ("clean_sheets",)),
    "commanding": (1200, ("crosses_stopped/crosses_faced", "sweeper_actions", "keeper_exits")),
}

# fmt: off
_OUTFIELD = (
           "scoring", "creating", "progressing", "keeping the ball", "carrying", "getting into danger",
           "winning the ball", "duelling", "team with him")
_OUTFIELD_WEIGHTS = {
    "CB": (3,  0, 17, 22, 3,  0, 10, 25, 20),
    "RB": (4, 24, 14, 12, 12, 6, 10, 6,  12),
    "DM": (3,  8, 22, 20, 4,  0, 22, 9,  12),
    "CM": (12, 22, 20, 14, 9, 3, 8,  2,  10),
    "AM": (24, 34, 10, 5, 12, 6, 2,  0,  7),
    "RW": (32, 28, 4,  3, 16, 9, 1,  0,  7),
    "ST": (60, 14, 1,  2, 4, 10, 0,  2,  7),
}
# fmt: on
JOBS = {
    PEER_GROUP[job]: dict(zip(_OUTFIELD, weights, strict=True)) for job, weights in _OUTFIELD_WEIGHTS.items()
}
JOBS["goalkeepers"] = {
    "shot stopping": 55,
    "shutting out": 12,
    "team with him": 15,
    "keeping the ball": 12,
    "commanding": 6,
}
# A table that says only "defender" has him judged at whichever of these jobs he does best.
_JOBS_OF_LINE = {"DF": ("CB", "RB"), "MF": ("DM", "CM", "AM"), "FW": ("RW", "ST")}
_LEAST_KNOWN_SHARE = 0.15
_ATTEMPTS_OF_A_SAMPLE = 15
# Playing most of the minutes says something too, as coaches pick the better men. In standard deviations.
_SELECTION = 0.8


def output_scores(profiles: pl.DataFrame) -> pl.DataFrame:
    """Adds `raw` and shrunk `score`, null where the table holds too little of what his job needs."""
    measures = {
        name: measure
        for _, names in QUALITIES.values()
        for name in names
        if (measure := _measure(name, profiles.columns)) is not None
    }
    table = profiles.with_columns(value.alias(f"z {name}") for name, value in measures.items())
    table = table.with_columns(
        standardised(col(f"z {name}")).clip(-3.5, 5).alias(f"z {name}") for name in measures
    )
    unknown = pl.lit(None, pl.Float64)
    table = table.with_columns(
        pl.mean_horizontal(unknown, *(f"z {name}" for name in names if name in measures)).alias(quality)
        for quality, (_, names) in QUALITIES.items()
    )
    scores = {}
    for column in ("raw", "score"):
        jobs = table.with_columns(_job_score(job, column == "score").alias(job) for job in JOBS)
        jobs = jobs.with_columns(standardised(col(job)).alias(job) for job in JOBS)
        scores[column] = jobs.select(_at_his_best()).to_series()
    most = col("minutes").max().over("season", "competition")
    picked = _SELECTION * (col("minutes") / most).clip(0, 0.8)
    scored = profiles.with_columns(**scores).with_columns(score=col("score") + picked)
    return scored.with_columns(standardised(col(name)).alias(name) for name in scores)


def _measure(name: str, columns: list[str]) -> pl.Expr | None:
    parts = name.replace("-", "/").split("/")
    if not set(parts) <= set(columns):
        return None
    nineties = pl.when(col("minutes") > 0).then(col("minutes") / 90)
    if "/" in name:
        won, tried = map(col, parts)
        usual = won.sum().over("peers") / pl.when(won.is_not_null()).then(tried).sum().over("peers")
        return ((won + _ATTEMPTS_OF_A_SAMPLE * usual) / (tried + _ATTEMPTS_OF_A_SAMPLE)).fill_nan(None)
    if "-" in name:
        return (col(parts[0]) - col(parts[1])) / nineties
    if name in QUALITIES["winning the ball"][1]:
        return col(name) / nineties * 0.5 / (1 - col("possession").fill_null(0.5).clip(0.25, 0.75))
    return col(name) / nineties


def _job_score(job: str, shrunk: bool) -> pl.Expr:
    def evidence(quality: str) -> pl.Expr:
        return col(quality) * (col("minutes") / (col("minutes") + QUALITIES[quality][0]) if shrunk else 1)

    total = pl.sum_horizontal(weight * evidence(quality) for quality, weight in JOBS[job].items())
    known = pl.sum_horizontal(
        weight / 100 * col(quality).is_not_null() for quality, weight in JOBS[job].items()
    )
    # What is unknown counts as average, so a row of blanks cannot reach either end on one number.
    return pl.when(known >= _LEAST_KNOWN_SHARE).then(total)


def _at_his_best() -> pl.Expr:
    choices = {position: _JOBS_OF_LINE.get(position, (position,)) for position in PEER_GROUP}
    return pl.coalesce(
        pl.when(col("position") == position).then(pl.max_horizontal(PEER_GROUP[job] for job in jobs))
        for position, jobs in choices.items()
    )
