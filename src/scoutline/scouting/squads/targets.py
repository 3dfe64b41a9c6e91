"""Whom a club could really sign, and what to allow for each."""

import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.projection import seasons_of
from scoutline.data.squads import players_now
from scoutline.data.values import fair_values
from scoutline.data.view import View
from scoutline.domain.columns import each
from scoutline.domain.nations import nation_code
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import plural
from scoutline.projection.seasons import REGULAR_SHARE
from scoutline.projection.succession import reach_of
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.squads.questions import Plan
from scoutline.scouting.squads.roster import Roster

KNOWN, RAISED, ESTIMATED, TYPED = "his value", "raised", "estimate", "your figure"
_OLDEST = 29
# How much stronger than the buyer his club may be, in score: for a regular there, and for one who plays less.
_STEP_DOWN, _STEP_DOWN_TO_PLAY = 0.25, 0.9
_FEWEST_ARRIVALS, _FEWEST_FROM_A_MARKET, _FROM_A_MARKET = 40, 3, 0.015


def targets(roster: Roster, asked: Plan) -> tuple[pl.DataFrame, list[str]]:
    """The players who pass the filters and would come, and notes on who was left out."""
    data, club = roster.data, roster.club
    filters = asked.into(Filters)
    if filters.min_minutes is None:
        filters = filters.but(min_minutes=2 * data.regular_minutes[club["season"]])
    candidates = Candidates(data, filters, {"season": club["season"], "gender": club["gender"]})
    passing = data.profiles["player_id"].filter(candidates.passing).implode()
    now = players_now(data).filter(col("player_id").is_in(passing), col("club_id") != club["club_id"])
    facts = data.full_profiles.select(
        "level_score", "club_score", "league_known", "teams", played_in="competition"
    )
    people = roster.people(now).hstack(facts[now["row"]]).drop_nulls("level")

    oldest = asked.max_age or candidates.role.max_age or max(_OLDEST, (asked.min_age or 0) + 5)
    step_down = pl.when(col("minutes_share") < REGULAR_SHARE).then(_STEP_DOWN_TO_PLAY).otherwise(_STEP_DOWN)
    # By the option that lets them in again.
    tests = {
        ("on loan", ""): ~col("borrowed"),
        ("only just moved", ""): col("teams").list.contains(col("team")),
        ("in a league of unknown strength", ""): col("league_known")
        | col("played_in").eq_missing(club["competition"]),
        (f"over {oldest}", "max_age"): col("age") <= oldest,
    }
    if not asked.beyond_reach:
        in_reach = col("level_score") <= reach_of(roster.score)
        tests["too good or at too big a club", "beyond_reach"] = in_reach & (
            col("club_score") <= roster.score + step_down
        )
    leagues = _markets(data, roster.place.competition, club["country"])["competition"].to_list()
    if leagues and not (asked.anywhere or asked.competition):
        at_home = each(people["nation"], nation_code) == club["country"]
        people = people.with_columns(at_home=at_home.fill_null(False))
        tests["in a country that this league seldom buys from", "anywhere"] = col("played_in").is_in(
            leagues
        ) | col("at_home")
    if asked.wage_budget:
        tests["of unknown wage", ""] = col("wage").is_not_null()

    left_out = []
    for (reason, option), test in tests.items():
        before, people = people.height, people.filter(test.fill_null(True))
        if before > people.height:
            left_out.append(
                f"{before - people.height:,} {reason}" + f" (see {{option:{option}}})" * bool(option)
            )
    notes = [tagged("pool", f"Among {plural(people.height, 'player')}: {candidates.summary}.")]
    notes += [Notice("pool", f"Left out: {'; '.join(left_out)}.")] * bool(left_out)
    return people.select(roster.people(now.clear()).columns), [*notes]


def with_costs(data: View, people: pl.DataFrame) -> pl.DataFrame:
    """
    A search for the most level for the money finds every price that is wrong in our favour. So a price is
    taken no lower than the bottom of his fair value's interval, an old one no lower than its middle, and an
    unknown one at its top.
    """
    least = pl.when("old_price").then("fair_value").otherwise("low")
    basis = (
        pl.when(col("value").is_null())
        .then(pl.lit(ESTIMATED))
        .when(least > col("value"))
        .then(pl.lit(RAISED))
    )
    return people.hstack(fair_values(data)[people["row"]]).with_columns(
        cost=pl.when(col("value").is_null()).then("high").otherwise(pl.max_horizontal("value", least)),
        cost_basis=basis.otherwise(pl.lit(KNOWN)),
    )


@derived.frame()
def _markets(data: View, competition: str | None, country: str | None) -> pl.DataFrame:
    """
    The leagues of a country, and of those from which its league signs foreigners. Empty if few moves are
    seen.
    """
    moves, after = seasons_of(data).past
    leagues, countries = data.profiles["competition"], data.competitions.select("competition", "country")
    arrived = ~moves.stays & leagues[after].eq_missing(competition).to_numpy()
    if not country or arrived.sum() < _FEWEST_ARRIVALS:
        return countries.clear()
    came = data.profiles.select("competition", "nation")[moves.rows[arrived]].join(
        countries, on="competition"
    )
    # A man who comes home says nothing of where the league can buy.
    sources = came["country"].filter(each(came["nation"], nation_code).ne_missing(country))
    usual = sources.value_counts().filter(
        col("count") >= max(_FEWEST_FROM_A_MARKET, _FROM_A_MARKET * arrived.sum())
    )
    return countries.filter(col("country").is_in([country, *usual["country"].drop_nulls()]))
