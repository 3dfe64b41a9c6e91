"""What every profile is worth."""

import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.ability import levels_without_prices
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.nations import nation_code
from scoutline.domain.seasons import UNDATED, season_order
from scoutline.domain.series import each
from scoutline.models.ability.columns import KEY

_FACTS = (
    *("competition", "club_id", "gender", "position", "minutes", "age", "value", "value_date"),
    *("value_source", "contract_until", "on_loan", "tournament"),
)


@derived.frame()
def estimates(data: View) -> pl.DataFrame:
    """`ESTIMATES`, in the order of the profiles. A player's latest is valued as of today."""
    from scoutline.models.money import estimates

    progress.report("Learning what players cost in this dataset, once.")
    return estimates.estimates(value_rows(data))


def value_rows(data: View) -> pl.DataFrame:
    """The profiles as the model takes them. His latest has what is known of him now."""
    profiles, levels = data.profiles, levels_without_prices(data)
    countries = dict(data.competitions["competition", "country"].rows())
    rows = profiles.select(
        *KEY,
        *_FACTS,
        **{key: pl.coalesce(col(f"^{key}$"), pl.lit(None, pl.Float64)) for key in ("goals", "assists")},
        nation=each(profiles["nation"], nation_code),
        country=col("competition").replace_strict(countries, default=None, return_dtype=pl.String),
        listed_level=data.full_profiles["level_score"],
        listed_league=data.full_profiles["league_score"],
        end=each(profiles["season"], season_order, pl.Date),
    ).join(levels, on=KEY, how="left", maintain_order="left")

    club_scores = rows.sort("end", "competition").group_by("club_id").agg(col("club_score").last())
    now = players_now(data).join(club_scores, on="club_id", how="left")
    now = now.select("row", pl.exclude("row").name.suffix("_now"))
    rows = rows.with_row_index("row").join(now, on="row", how="left", maintain_order="left")

    def latest(now: pl.Expr, then: str) -> pl.Expr:
        return pl.when(col("day_now").is_not_null()).then(now).otherwise(then)

    def years(days: pl.Expr) -> pl.Expr:
        return pl.when(col("season") != UNDATED).then(days.dt.total_days() / 365.25)

    day = pl.coalesce("day_now", "end")
    # Without an export's word, a man who has not been seen lately was still at his club when he was priced.
    unmoved = pl.when(col("day_now") == col("end")).then("club_id")
    return rows.with_columns(
        *(
            latest(col(f"{name}_now"), name).alias(name)
            for name in ("age", "value", "value_date", "value_source", "on_loan")
        ),
        club_now=latest(pl.coalesce("club_id_now", unmoved, "team_now"), "club_id"),
        league_now=pl.coalesce("competition_now", "competition"),
        years_left=years(latest(col("contract_until_now"), "contract_until") - day),
        years_since=years(day - col("end")),
        day=day,
        time=col("end").cast(pl.Int32) / 365.25,
    ).select(pl.exclude("^.*_now$", "row"), "club_now", "league_now", "club_score_now")
