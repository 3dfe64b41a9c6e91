"""What each spell shows of a player, beside the others who did his job in the same league and season."""

from dataclasses import dataclass

import polars as pl
from polars import col

EDITION = ("competition", "season")
CLUB = (*EDITION, "club_id")

JOBS = ("GK", "CB", "FB", "DM", "CM", "AM", "W", "ST")
_FLANKS = {"LB": "FB", "RB": "FB", "LW": "W", "RW": "W"}
# A source that is no finer has him judged by the mean of these jobs' weights.
BROAD_JOBS = {"DF": ("CB", "FB"), "MF": ("DM", "CM", "AM"), "FW": ("W", "ST"), "": JOBS[1:]}
JOB = col("position").replace(_FLANKS).fill_null("")

# A regular plays this share of his club's minutes: about 15 whole matches of 38.
REGULAR_SHARE = 0.4


@dataclass(frozen=True)
class Quality:
    part: str
    measures: tuple[str, ...]  # The data uses those that it has. `a/b` is a share; a count is taken per 90.
    outfield: bool = True
    keepers: bool = False


QUALITIES = {
    "goals": Quality("scoring", ("goals", "non_penalty_goals")),
    "chances": Quality("scoring", ("xg", "shots_on_target")),
    "getting into the box": Quality("scoring", ("touches_in_box",)),
    "assists": Quality("creating", ("assists",)),
    "chances made": Quality(
        "creating", ("xag", "xa", "passes_into_box", "deep_completions", "shot_creating_actions")
    ),
    "crosses and corners": Quality("creating", ("crosses", "corners")),
    "through balls": Quality("progressing", ("through_balls",)),
    "forward passing": Quality("progressing", ("progressive_passes", "passes_into_final_third")),
    "involvement": Quality("keeping_the_ball", ("passes_received", "passes_completed"), keepers=True),
    "accuracy": Quality(
        "keeping_the_ball", ("passes_completed/passes", "long_passes_completed/long_passes"), keepers=True
    ),
    "carrying": Quality("carrying", ("progressive_carries",)),
    "dribbling": Quality("carrying", ("take_ons_won", "fouls_won")),
    "winning the ball": Quality("defending", ("tackles", "interceptions", "recoveries")),
    "ground duels": Quality("duelling", ("defensive_duels_won/defensive_duels", "challenges_won/challenges")),
    "aerial duels": Quality("duelling", ("aerials_won/aerials", "aerials_won")),
    "claims": Quality("goalkeeping", ("keeper_exits", "crosses_stopped", "sweeper_actions"), False, True),
}
_STOPPING = ("goals_prevented", "saves", "shots_faced")
MEASURED = sorted(
    {*_STOPPING, *(key for q in QUALITIES.values() for n in q.measures for key in n.split("/"))}
)

# His figure starts from the usual one, with the weight of this many matches or attempts.
_PRIOR_NINETIES, _PRIOR_ATTEMPTS = 3, 20
# A league with few men in a job borrows the others' mean, with the weight of this many players.
_BORROWED_PLAYERS = 3
_MOST_DEVIATIONS = 4
_FULL_SQUAD = 14


def with_playing_time(spells: pl.DataFrame) -> pl.DataFrame:
    """
    Adds `job`; `available`, the minutes that his club played; `share`, his part of all that were open to him
    that season; and `stay`, how much of a match he plays when he plays, which an injury does not lower.
    """
    minutes = col("minutes")
    by_club = pl.max_horizontal(minutes.sum().over(CLUB) / 11, minutes.max().over(CLUB))
    # A table of a few men from each club does not show how much the club played.
    available = (
        pl.when(pl.len().over(CLUB) >= _FULL_SQUAD).then(by_club).otherwise(by_club.max().over(EDITION))
    )
    a_match = minutes / pl.when(col("matches") > 0).then("matches")
    # Some providers count stoppage time.
    whole_match = a_match.quantile(0.95).over(EDITION).clip(90, 100)
    table = spells.with_columns(job=JOB, available=available, stay=(a_match / whole_match).clip(0, 1))
    share = (minutes / col("available")).sum().over("player_id", "season", "tournament").clip(0, 1)
    return table.with_columns(share=share).with_columns(
        col("stay").fill_null(0.3 + 0.7 * col("share").sqrt())
    )


def quality_scores(spells: pl.DataFrame) -> pl.DataFrame:
    """
    A column for each quality, in standard deviations. Null where unknown, or no part of his job. Then the
    goals that a keeper `prevented`, beyond what the league's keepers did.
    """
    names = [
        name
        for quality in QUALITIES.values()
        for name in quality.measures
        if set(name.split("/")) <= set(spells.columns)
    ]
    # Grouping by one number is several times quicker than by three texts.
    grouped = spells.lazy().with_columns(
        peers=pl.struct(*EDITION, "job").rank("dense"), in_season=pl.struct("season", "job").rank("dense")
    )
    table = grouped.select(
        "job",
        "peers",
        "in_season",
        *(_steadied(name).alias(name) for name in names),
        regular=col("share") >= REGULAR_SHARE,
        prevented=_prevented(),
    )
    table = table.with_columns(_beside_his_peers(col(name)).alias(name) for name in names)
    table = table.with_columns(_in_deviations(col(name)).alias(name) for name in names)
    # Threads add in any order. Rounding keeps the last digits, and so the answer, the same in every run.
    in_goal = col("job") == "GK"
    scores = (
        pl.when((in_goal & quality.keepers) | (~in_goal & quality.outfield))
        .then(pl.mean_horizontal(pl.lit(None, pl.Float64), *(n for n in quality.measures if n in names)))
        .round(6)
        .alias(label)
        for label, quality in QUALITIES.items()
    )
    return table.select(*scores, "prevented").collect()


def _prevented() -> pl.Expr:
    """Where the shots' difficulty is unknown, each counts as a usual one."""
    prevented, saves, shots = (
        pl.when(col("job") == "GK").then(pl.coalesce(col(f"^{key}$"), pl.lit(None, pl.Float64)))
        for key in _STOPPING
    )

    def above_usual(count: pl.Expr, per: pl.Expr) -> pl.Expr:
        usual = count.sum() / pl.when(count.is_not_null()).then(per).sum()
        return (count - per * usual.over("peers")).fill_nan(None)

    return pl.coalesce(above_usual(prevented, col("minutes")), above_usual(saves, shots), 0).round(6)


def _steadied(name: str) -> pl.Expr:
    """A rate that few minutes cannot carry far. A count's square root makes its luck the same at any size."""
    count, *attempts = name.split("/")
    exposure, prior = (
        (col(attempts[0]), _PRIOR_ATTEMPTS) if attempts else (col("minutes") / 90, _PRIOR_NINETIES)
    )
    known = col(count).is_not_null() & exposure.is_not_null()
    usual = (pl.when(known).then(count).sum() / pl.when(known).then(exposure).sum()).over("peers")
    rate = (col(count) + prior * usual) / (exposure + prior)
    rate = rate if attempts else (rate + 0.2 * usual).sqrt()
    return pl.when(rate.is_finite()).then(rate)


def _beside_his_peers(value: pl.Expr) -> pl.Expr:
    regulars = pl.when("regular").then(value)
    borrowed = _BORROWED_PLAYERS * regulars.mean().over("in_season")
    return value - (regulars.sum().over("peers") + borrowed) / (
        regulars.count().over("peers") + _BORROWED_PLAYERS
    )


def _in_deviations(gap: pl.Expr) -> pl.Expr:
    spread = pl.when("regular").then(gap).std().over("in_season")
    return pl.when(spread > 1e-9).then(gap / spread).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
