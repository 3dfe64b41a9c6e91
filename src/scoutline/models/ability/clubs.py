"""How a club did in its league, from its players' summed numbers."""

import polars as pl
from polars import col

from scoutline.models.ability.qualities import CLUB, EDITION

RESULTS = {
    "attack": ("goals", "xg", "touches_in_box"),
    "control": ("passes_completed", "passes_into_final_third"),
    "defence": ("goals_conceded", "team_goals_against", "team_xg_against", "xg_faced"),
}
_KEEPERS_ONLY = ("goals_conceded", "xg_faced")
MEASURED = [key for keys in RESULTS.values() for key in keys]
_PRIOR_MATCHES = 3


def club_seasons(spells: pl.DataFrame) -> pl.DataFrame:
    """A row for each `club` number. The RESULTS are log ratios to its league's mean, over its `matches`."""
    keys = [key for key in MEASURED if key in spells.columns]

    def counted(key: str) -> pl.Expr:
        return col(key).is_not_null() & ((col("job") == "GK") | (key not in _KEEPERS_ONLY))

    # The leagues' totals are summed over these rows, and in another order their last digits would differ.
    clubs = spells.group_by("club", maintain_order=True).agg(
        col(*CLUB, "team", "time", "available").first(),
        col("minutes").sum(),
        *(col(key).filter(counted(key)).sum() for key in keys),
        *(col("minutes").filter(counted(key)).sum().alias(f"{key} minutes") for key in keys),
    )
    # A few of a club's men say little about the club.
    matches = col("available") / 90 * (col("minutes") / (10 * col("available"))).clip(0, 1) ** 2
    matches = pl.when(col("club_id").is_not_null()).then(matches).otherwise(0)

    def log_ratio(key: str) -> pl.Expr:
        time = col(f"{key} minutes")
        ratio = (col(key) / time) / (col(key).sum() / time.sum()).over(EDITION)
        return (1 + matches / (matches + _PRIOR_MATCHES) * (ratio.fill_nan(None) - 1)).clip(0.2, 4).log()

    sides = {
        side: pl.mean_horizontal(pl.lit(None, pl.Float64), *(log_ratio(key) for key in own if key in keys))
        for side, own in RESULTS.items()
    }
    table = clubs.sort("club").select(*CLUB, "team", "time", matches=matches, **sides)
    # Good sides are good at both ends, so what is unknown is taken from the attack.
    attack = col("attack").fill_null(0)
    return table.with_columns(
        attack, col("control").fill_null(0.5 * attack), defence=(-col("defence")).fill_null(0.7 * attack)
    )
