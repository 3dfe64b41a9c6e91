"""From stints to profiles: one row for each person and season, over all his clubs."""

import polars as pl

from scoutline.domain import schema
from scoutline.domain.metrics import Catalogue
from scoutline.domain.nations import nation_code
from scoutline.domain.series import each
from scoutline.profiles.ages import age_at_season_end
from scoutline.profiles.clubs import through_renamings
from scoutline.profiles.competitions import Corrections, club_ids
from scoutline.profiles.tables.present import as_in_the_season, is_latest, with_present_state
from scoutline.profiles.tables.roles import with_roles
from scoutline.profiles.tables.stints import Totals

# The log-odds of a team's share of the ball, against the log of its passes over its league's mean.
# Fitted to the 98 clubs' shares of their matches' passes in the Wyscout open data.
POSSESSION_SLOPE = 1.55
_ENOUGH_OF_A_SQUAD, _ENOUGH_TEAMS = 11, 6
_PROFILE = ["player_id", "season"]
_OF_THE_PERSON = ("full_name", "foot", "birth_date", "birth_year", "height", "weight")


def table_spells(
    stints: pl.DataFrame, totals: Totals, catalogue: Catalogue, corrections: Corrections
) -> pl.DataFrame:
    """`stints` have their number in `stint`, a `player_id`, and the facts about the player."""
    passes = totals(stints["stint"], ["passes"]).get_columns()
    stints = stints.with_columns(club_ids(stints, corrections), possession=_possession(stints.hstack(passes)))
    stints = stints.with_columns(through_renamings(stints))
    order = ["player_id", "season", "minutes", "key"]
    kept = stints.select(*order, "tournament").with_row_index("row").filter(~clashes_with_club_season())
    stints = stints[kept.sort(order, descending=[False, False, True, False], nulls_last=True)["row"]]
    spells = stints.hstack(totals(stints["stint"], None))
    keeping = [m.key for m in catalogue if m.group == "goalkeeping" and m.key in spells.columns]
    may_keep_goal = pl.col("positions").str.starts_with("GK").fill_null(True)
    return spells.with_columns(pl.when(may_keep_goal).then(pl.col(keeping)))


def table_profiles(spells: pl.DataFrame, catalogue: Catalogue, present: pl.DataFrame) -> pl.DataFrame:
    """From what `table_spells` and `present_state` give."""
    metrics = [m for m in catalogue if m.kind != "ratio" and m.key in spells.columns]
    stints = as_in_the_season(spells)
    weight = pl.coalesce("minutes", 90 * pl.col("matches"), 1).clip(1e-9)

    def mean(key: str) -> pl.Expr:
        return ((pl.col(key) * weight).sum() / weight.filter(pl.col(key).is_not_null()).sum()).fill_nan(None)

    def total(key: str) -> pl.Expr:
        """Where one club's count is unknown, the rate of most of his season stands for it."""
        share = weight.filter(pl.col(key).is_not_null()).sum() / weight.sum()
        return (
            pl.when(pl.col(key).null_count() == 0)
            .then(pl.col(key).sum())
            .when(share >= 0.5)
            .then(pl.col(key).sum() / share)
        )

    added = {"matches": total("matches"), "minutes": total("minutes"), "possession": mean("possession")}
    added |= {m.key: (total if m.kind == "count" else mean)(m.key) for m in metrics}
    facts = [
        name
        for name in schema.PROFILES
        if name in stints.columns and name not in (*added, *_PROFILE, "positions")
    ]
    stints = stints.select(
        *_PROFILE,
        *facts,
        *added,
        pl.col("positions").str.split(","),
        teams=pl.concat_list("team").list.drop_nulls(),
        competitions=pl.concat_list("competition").list.drop_nulls(),
    )
    several = stints.select(_PROFILE).is_duplicated()
    merged = (
        stints.filter(several)
        .group_by(_PROFILE)
        .agg(
            pl.col(facts).first(ignore_nulls=True),
            pl.col("positions", "teams", "competitions").explode().drop_nulls().unique(maintain_order=True),
            **added,
        )
    )
    # The wide rows are copied once, when their order is known.
    both = pl.concat([stints, merged.select(stints.columns)], how="vertical_relaxed")
    kept = both[_PROFILE].with_row_index("row").filter((~several).extend_constant(True, merged.height))
    profiles = both[kept.sort(_PROFILE)["row"]]
    profiles = profiles.with_columns(
        pl.col(_OF_THE_PERSON).fill_null(pl.col(_OF_THE_PERSON).last(ignore_nulls=True).over("player_id")),
        pl.col("positions").fill_null([]),
        pl.col("passports").fill_null(each(profiles["nation"], nation_code)).str.split(","),
    )
    profiles = with_roles(profiles).with_columns(
        position=pl.col("positions").list.first(),
        age=age_at_season_end(profiles["season"].unique()).fill_null(pl.col("age")),
    )
    known = [m.key for m in metrics if profiles[m.key].count()]
    profiles = schema.conform(profiles, schema.PROFILES).hstack(profiles.select(known))
    return with_present_state(profiles, present, is_latest(profiles))


def clashes_with_club_season() -> pl.Expr:
    """A tournament of 2022, for a man whose club's season is 2022 too. They cannot share a profile."""
    return pl.col("tournament") & ~pl.col("tournament").all().over(_PROFILE)


def _possession(stints: pl.DataFrame) -> pl.Series:
    """Each stint's team's share of the ball, from how much more it passes than the others of its league."""
    league, team = ["season", "competition"], ["season", "competition", "club"]
    if "passes" not in stints.columns:
        return pl.repeat(None, stints.height, dtype=pl.Float64, eager=True)
    teams = (
        stints.select(*team, "passes", "minutes")
        .drop_nulls(["passes", "minutes"])
        .group_by(team, maintain_order=True)
        .agg(rate=pl.col("passes").sum() / pl.col("minutes").sum(), size=pl.len())
        .filter(pl.col("size") >= _ENOUGH_OF_A_SQUAD, pl.col("rate") > 0, pl.col("rate").is_finite())
        .filter(pl.len().over(league) >= _ENOUGH_TEAMS)
    )
    odds = (pl.col("rate").log() - pl.col("rate").log().mean().over(league)).mul(POSSESSION_SLOPE).exp()
    shares = teams.select(*team, possession=(odds / (1 + odds)).round(4))
    return stints.select(team).join(shares, on=team, how="left", nulls_equal=True, maintain_order="left")[
        "possession"
    ]
