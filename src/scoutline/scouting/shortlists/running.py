"""A saved list's brief, run on today's data, and its place in a pack."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from scoutline.data.clubs import find_club_again
from scoutline.data.players import Players
from scoutline.data.recognising import person_of
from scoutline.data.view import View
from scoutline.domain.errors import NotFoundError
from scoutline.domain.seasons import season_order
from scoutline.domain.text import format_day, listed, names_any
from scoutline.scouting.board.facts import facts_by_id
from scoutline.scouting.department.acting import Department
from scoutline.scouting.replace.questions import Replace
from scoutline.scouting.replace.successors import Successors
from scoutline.scouting.shortlists.opened import Line, OpenList
from scoutline.store.shortlists import Figures, Note, Place, Standing

if TYPE_CHECKING:
    from scoutline.scouting.pack.document import Part

_PLACES_BEHIND, _NEAR_MISSES = 30, 15
_MIXED = "Until then, ranks, style and levels are as they were, and the rest is today's."
_FACTS_OF_TODAY = ("team", "competition", "age", "contract_until", "value", "value_date")


def brief_of(department: Department, opened: OpenList, as_last_run: bool = False) -> Successors:
    saved, data = opened.saved, opened.data or department.view(opened.saved.dataset)
    outgoing = [man for man in opened.outgoing if man]
    if len(outgoing) < len(saved.outgoing):
        raise NotFoundError(
            f"Shortlist '{saved.name}' replaces {saved.player}, who is no longer in the data. "
            "Its players and notes are safe. Import him again, or save a new list."
        )
    options = dict(saved.options)
    if as_last_run and opened.staleness:
        found = [line.now for line in opened.in_state("listed") if line.now and not line.entry.by_hand]
        # A list from leagues of two calendars has no one season to go back to.
        if len({man.season for man in found}) == 1:
            options["in_season"] = found[0].season
        if saved.outgoing[0].season and len({man.season for man in outgoing}) == 1:
            options["season"] = outgoing[0].season
    if saved.club and (club := find_club_again(data, saved.club)):
        options["for_team"] = club["club_id"]
    elif saved.club and saved.club.dataset == data.name:
        raise NotFoundError(
            f"Shortlist '{saved.name}' is for {saved.club.team}, which is no longer in the data."
        )
    removed = [line.player_id for line in opened.in_state("removed") if line.player_id]
    asked = Replace(player=tuple(man.player_id for man in outgoing), **options)
    return successors_for(data, asked, removed, for_us="for_team" in options)


def successors_for(
    data: View, asked: Replace, leave_out: Sequence[str] = (), for_us: bool = True
) -> Successors:
    return Successors(data.as_of(asked.as_of) if asked.as_of else data, asked, leave_out, for_us=for_us)


def ranking_of(brief: Successors, with_near_misses: bool = True) -> Standing:
    search, profiles = brief.search, brief.data.profiles
    ids, levels = profiles["player_id"], brief.players.column("level").round(2)
    places = {
        ids[int(search.rows[n])]: Place(
            rank, levels[int(search.rows[n])], round(float(search.similarity[n]), 2)
        )
        for rank, n in enumerate(brief.ranked[: brief.top + _PLACES_BEHIND], 1)
    }
    failing = {}
    for condition, rows in search.candidates.near_misses(search.eligible) if with_near_misses else ():
        merit = search.pool.space.similarity(search.distances_to(rows)) + levels[rows].fill_null(0).to_numpy()
        failing[condition.wants] = ids[rows[np.argsort(-merit, kind="stable")[:_NEAR_MISSES]]].to_list()
    facts = facts_by_id(brief.data, [*places, *(each for some in failing.values() for each in some)])
    return Standing(tuple(map(person_of, profiles[brief.chosen].to_dicts())), places, failing, facts)


def rows_now(brief: Successors, lines: list[Line], move_on: bool = False) -> dict[Line, int]:
    """Where they are in today's profiles. With `move_on`, each goes to his usual season, if later."""
    data, rows = brief.data, {}
    for line in lines:
        if line.now and line.player_id in data.profiles["player_id"]:
            seasons = [data.find(line.now.player_id, prefer=s) for s in [line.now.season, *[None] * move_on]]
            row = data.row_of(max(seasons, key=lambda profile: season_order(profile["season"])))
            if row in brief.search.pool.rows:
                rows[line] = row
    return rows


def for_the_pack(opened: OpenList, brief: Successors) -> tuple[str, "Part", int | None]:
    """The list as it is shown, with the evidence for its seasons, and the place of the club's pick."""
    from scoutline.scouting.pack.lists import part_of

    saved, lines = opened.saved, opened.ranked
    rows = rows_now(brief, lines)
    warnings = [*opened.left_out, *(f"{stale} {_MIXED}" for stale in opened.staleness)]
    if lost := [line.name for line in lines if line not in rows]:
        warnings.append(f"No longer in the data: {listed(lost)}.")
    if opened.pick and opened.pick not in rows:
        warnings.append(f"The club's pick, {opened.pick.name}, is no longer on the list.")
    shown = opened.rows(list(rows)).select("rank", *Figures.__struct_fields__, "note", "by_hand")
    writers = ["\n".join(map(_signature, line.notes)) or None for line in rows]
    shown = shown.with_columns(note_by=pl.Series(writers, dtype=pl.String))
    notes = [[(note.text, _signature(note)) for note in line.notes] for line in rows]
    places = np.array(list(rows.values()), int)
    facts = Players(brief.data, today=not saved.options.get("in_season")).table(_FACTS_OF_TODAY, places)
    part = part_of(brief, places, shown.with_columns(facts), warnings, notes)
    return saved.name, part, list(rows).index(opened.pick) if opened.pick in rows else None


def headline_of(opened: OpenList) -> str | None:
    """Nobody else is recommended in the place of a man who has since left the list."""
    why = why_outdated(opened)
    return f"The club's recommendation is out of date: {why}." if why else opened.saved.headline


def why_outdated(opened: OpenList) -> str | None:
    """If the club's headline or pick is about a man who has since left the list."""
    named = [line for line in opened.lines if names_any(opened.saved.headline or "", [line.name])]
    for men in (opened.recommended, named):
        if men and set(men).isdisjoint(opened.ranked):
            mark = men[0].unavailable
            return f"{men[0].name} is {mark.status if mark else 'no longer on the list'}"
    return None


def _signature(note: Note) -> str:
    return ", ".join(filter(None, [format_day(note.written), note.author]))
