"""Whom a club could really sign, and what to allow for each."""

import polars as pl
from polars import col

from scoutline.data.markets import FAR_MARKET, far_from
from scoutline.data.money import estimates
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import plural
from scoutline.models.ability.qualities import REGULAR_SHARE
from scoutline.models.projection.succession import reach_of
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.squads.questions import Plan
from scoutline.scouting.squads.roster import Roster

KNOWN, RAISED, ESTIMATED, TYPED = "his value", "raised", "estimate", "your figure"
_OLDEST = 29
# How much stronger than the buyer his club may be, in score: for a regular there, and for one who plays less.
_STEP_DOWN, _STEP_DOWN_TO_PLAY = 0.25, 0.9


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
    if not (asked.anywhere or asked.competition or asked.country):
        tests[FAR_MARKET, "anywhere"] = ~pl.lit(pl.Series(far_from(data, roster.place.competition))).gather(
            "row"
        )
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
    notes += candidates.left_out((candidates.profiles["team"] != club["team"]).fill_null(True).to_numpy())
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
    return people.hstack(estimates(data)[people["row"]]).with_columns(
        cost=pl.when(col("value").is_null()).then("high").otherwise(pl.max_horizontal("value", least)),
        cost_basis=basis.otherwise(pl.lit(KNOWN)),
    )
