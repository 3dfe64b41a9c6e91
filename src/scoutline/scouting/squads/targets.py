"""Whom a club could really sign."""

import polars as pl
from polars import col

from scoutline.data.deals import reach_of
from scoutline.data.today import players_now
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import plural
from scoutline.models.money.reach import FAR_MARKET, HARD_TO_GET
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.squads.questions import Window
from scoutline.scouting.squads.roster import Roster

_OLDEST = 29


def targets(roster: Roster, asked: Window) -> tuple[pl.DataFrame, list[str]]:
    """The players who pass the filters and would come, and notes on who was left out."""
    data, club = roster.data, roster.club
    filters = asked.into(Filters)
    if filters.min_minutes is None:
        filters = filters.but(min_minutes=2 * data.regular_minutes[club["season"]])
    candidates = Candidates(data, filters, {"season": club["season"], "gender": club["gender"]})
    passing = data.profiles["player_id"].filter(candidates.passing).implode()
    now = players_now(data).filter(col("player_id").is_in(passing), col("club_id") != club["club_id"])
    anywhere = bool(asked.anywhere or asked.competition or asked.country)
    facts = data.full_profiles.select("league_known", "teams", played_in="competition")
    facts = facts.hstack(reach_of(data, roster.place, anywhere))
    people = roster.people(now).hstack(facts[now["row"]]).drop_nulls("level")

    oldest = asked.max_age or candidates.role.max_age or max(_OLDEST, (asked.min_age or 0) + 5)
    # By the option that lets them in again.
    tests = {
        ("on loan", ""): ~col("borrowed"),
        ("only just moved", ""): col("teams").list.contains(col("team")),
        ("in a league of unknown strength", ""): col("league_known")
        | col("played_in").eq_missing(club["competition"]),
        (f"over {oldest}", "max_age"): col("age") <= oldest,
    }
    if not asked.beyond_reach:
        # A search for the best side finds the very edge of what is possible, so it keeps well inside it.
        is_likely, is_far = col("reach") >= HARD_TO_GET, col("obstacle") == FAR_MARKET
        tests["hard to get for this club", "beyond_reach"] = is_likely | is_far
        tests["in countries that this league seldom buys from", "anywhere"] = is_likely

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
