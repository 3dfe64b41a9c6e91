"""
What a fair value rests on.

A row here is a profile with the columns of a level that was found without prices, and `player_id`, `time`
(the season's end in years), `position`, `nation`, `country` (of his league), `minutes`, `goals`, `assists`.
Of its `day` it has `value`, `value_date`, `value_source`, `age`, `years_left` of his contract, `years_since`
the season, `on_loan`, `club_now`, `league_now` and `club_score_now`.
"""

import polars as pl
from polars import col

from scoutline.domain.positions import LINE
from scoutline.models.money.weights import table_of

# Each has an effect of its own on prices. The number is how many prices it takes to trust half of that
# effect.
GROUPS = {
    ("season",): 3,
    ("competition",): 6,
    ("competition", "season"): 25,
    ("league_now",): 6,
    ("club_id",): 14,
    ("club_now",): 7,
    ("nation",): 30,
    ("league_now", "foreign"): 15,
    ("league_now", "age_band"): 25,
    ("league_now", "share_band"): 30,
}
_AGES = (19, 21, 26, 31, 34)
_PARTS = (
    *("club", "playing_time", "scoring", "creating", "progressing", "keeping_the_ball", "carrying"),
    *("defending", "duelling", "goalkeeping"),
)


def with_bands(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        foreign=(col("nation") != col("country")).fill_null(False),
        age_band=((col("age") - 22) // 4).clip(-1, 2),
        share_band=pl.sum_horizontal(col("minutes_share") > share for share in (0.25, 0.55)),
    )


def inputs(rows: pl.DataFrame) -> pl.DataFrame:
    """Each is 0 where it is unknown, and about 1 in size."""
    age = col("age").cast(pl.Float64).fill_null(26).clip(16, 40)
    young, old = (24 - age).clip(0) / 4, (age - 29).clip(0) / 4
    league, share = col("league_score"), col("minutes_share") - 0.5
    own = col("level_score") - league
    left = col("years_left").clip(0, 5)
    line = col("position").replace_strict(LINE, default=None)
    is_same_man = col("player_id") == col("player_id").shift()

    def before(column: str) -> pl.Expr:
        return pl.when(is_same_man).then(col(column).shift())

    matches = col("minutes") / 90 + 8
    terms = {
        "one": pl.lit(1.0),
        "age": (age - 26) / 4,
        "young": young,
        "old": old,
        **{f"over_{knot}": (age - knot).clip(0) / 4 for knot in _AGES},
        "league": league / 2,
        **{f"league_over_{knot}": (league - knot).clip(0) for knot in (-4, -3, -2, -1)},
        "own": own,
        "own_above": own.clip(0),
        "own_by_league": own * league / 2,
        "club": col("club_score") - league,
        "form": (col("season_score") - col("level_score")).clip(-2, 2),
        "to_grow": col("peak_score") - col("level_score"),
        "promise": (col("peak_score") + 1).clip(0) * young,
        "star": (col("level_score") - 1.5).clip(0),
        "doubt": col("level_error"),
        **{part: col(f"part_{part}") for part in _PARTS},
        "share": share,
        "minutes": (col("minutes") / 1000).clip(0.03).log(),
        "goals": 3 * col("goals") / matches,
        "assists": 3 * col("assists") / matches,
        "is_new": ~is_same_man.fill_null(False),
        "score_before": (before("level_score") - col("level_score")).clip(-3, 3),
        "share_before": before("minutes_share") - 0.5,
        "best_score": col("level_score").cum_max().over("player_id") - col("level_score"),
        "step_since": (col("club_score_now") - col("club_score")).clip(-3, 3),
        "has_moved": col("club_now").ne_missing(col("club_id")),
        "no_club": col("club_now").is_null(),
        "years_since": col("years_since").clip(0, 3),
        "contract_known": left.is_not_null(),
        "years_left": left / 2,
        "last_year": left < 1,
        "on_loan": col("on_loan"),
        "foreign": col("foreign"),
        "foreign_by_league": col("foreign") * league / 2,
        "tournament": col("tournament"),
        **{name: line == name for name in ("GK", "DF", "FW")},
    }
    shaping = ["own", "league", "club", "share", "minutes", "form", "years_left", "GK", "FW", "is_new"]
    for name in [*shaping, "years_since", "doubt", "step_since"]:
        terms |= {f"young_{name}": young * terms[name], f"old_{name}": old * terms[name]}
    for name in ("club", "share", "minutes", "years_left", "GK", "years_since", "step_since"):
        terms[f"league_{name}"] = league / 2 * terms[name]
    ordered = rows.with_row_index("place").sort("player_id", "time")
    return table_of(ordered, terms)[ordered["place"].arg_sort()]
