"""How a club stands in its league, from its players' summed numbers. Prices play no part."""

import polars as pl
from polars import col

from scoutline.models.ability.qualities import CLUB, EDITION

_SIDES = {
    "attack": ("goals", "xg", "touches_in_box"),
    "control": ("passes_completed", "passes_into_final_third"),
    "defence": ("goals_conceded", "team_goals_against", "team_xg_against", "xg_faced"),
}
_KEEPERS_ONLY = ("goals_conceded", "xg_faced")
MEASURED = [key for keys in _SIDES.values() for key in keys]
# What a club's standing is made of. `came_from` is how much stronger its earlier leagues were.
SIGNS = (*_SIDES, "came_from")

_PRIOR_MATCHES = 3
_KEPT_A_YEAR = 0.55


def club_seasons(spells: pl.DataFrame) -> pl.DataFrame:
    """One row a club and season. `attack`, `control` and `defence` are log ratios to its league's mean."""
    keys = [key for key in MEASURED if key in spells.columns]

    def counted(key: str) -> pl.Expr:
        return col(key).is_not_null() & ((col("job") == "GK") | (key not in _KEEPERS_ONLY))

    clubs = spells.group_by(CLUB, maintain_order=True).agg(
        col("team", "time", "available").first(),
        col("minutes").sum(),
        *(col(key).filter(counted(key)).sum() for key in keys),
        *(col("minutes").filter(counted(key)).sum().alias(f"{key} minutes") for key in keys),
    )
    # A few of a club's men say little about the club.
    matches = col("available") / 90 * (col("minutes") / (10 * col("available"))).clip(0, 1) ** 2
    trust = pl.when(col("club_id").is_not_null()).then(matches / (matches + _PRIOR_MATCHES)).otherwise(0)

    def log_ratio(key: str) -> pl.Expr:
        time = col(f"{key} minutes")
        ratio = (col(key) / time) / (col(key).sum() / time.sum()).over(EDITION)
        return (1 + trust * (ratio.fill_nan(None) - 1)).clip(0.35, 3).log()

    sides = {
        side: pl.mean_horizontal(pl.lit(None, pl.Float64), *(log_ratio(key) for key in own if key in keys))
        for side, own in _SIDES.items()
    }
    table = clubs.select(*CLUB, "team", "time", matches=matches, **sides)
    # Good sides are good at both ends, so what is unknown is taken from the attack.
    attack = col("attack").fill_null(0)
    return table.with_columns(
        attack, col("control").fill_null(0.5 * attack), defence=(-col("defence")).fill_null(0.7 * attack)
    )


def with_history(clubs: pl.DataFrame) -> pl.DataFrame:
    """SIGNS over the club's seasons up to this one, so that one bad year does not make it small."""
    numbered = clubs.with_row_index("row")
    pairs = numbered.select("row", "club_id", now="time", league_now="league_score").join(
        numbered.drop("row"), on="club_id"
    )
    weight = col("matches") * _KEPT_A_YEAR ** (col("now") - col("time"))
    pooled = (
        pairs.filter(col("time") <= col("now"))
        .with_columns(weight=weight, came_from=col("league_score") - col("league_now"))
        .sort("row", "time", "competition")
        .group_by("row")
        .agg((col(SIGNS) * col("weight")).sum() / col("weight").sum())
    )
    table = numbered.drop(*_SIDES).join(pooled, on="row", how="left", maintain_order="left")
    return table.drop("row").with_columns(col(SIGNS).fill_null(0))
