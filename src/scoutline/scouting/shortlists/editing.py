"""Saving a shortlist, running it again, and changing who is on it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

import msgspec
import numpy as np
import polars as pl

from scoutline.data.clubs import club_of, find_club
from scoutline.data.prices import PRICES
from scoutline.data.recognising import person_of
from scoutline.domain.errors import InputError, WorkspaceError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed, lookup, one_line
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.replace.questions import Replace
from scoutline.scouting.replace.successors import Successors
from scoutline.scouting.reports.dossiers import unavailable
from scoutline.scouting.roles.finding import find_role
from scoutline.scouting.shortlists import actions
from scoutline.scouting.shortlists.lists import listing, shown
from scoutline.scouting.shortlists.notes import add_note
from scoutline.scouting.shortlists.opened import Line, OpenList, find_list, names, open_list
from scoutline.scouting.shortlists.running import brief_of, ranking_of, rows_now, successors_for
from scoutline.store import format_1
from scoutline.store.department import Club
from scoutline.store.locks import locked
from scoutline.store.shortlists import Entry, Figures, Shortlist
from scoutline.store.versions import Transaction

_AFTER_A_RUN = {"listed": "dropped", "dropped": "past"}  # For those whom it no longer finds.


def save(department: Department, asked: actions.SaveList) -> Answer:
    # Any text will do that can stand in an address, and is not the address of another list's download.
    name, data = one_line(asked.name), department.view(asked.dataset)
    if len(name) > 100 or not name.strip("./ ") or re.search(r"/(pack\.[^/]*|export\.json)$", name):
        raise InputError(f"'{name}' cannot name a shortlist. Use up to 100 characters, such as DM 2024/25.")
    brief = successors_for(data, question := asked.into(Replace))
    options = {
        option: value for option, value in msgspec.to_builtins(question.given()).items() if option != "player"
    }
    # Only a season that is not the usual one should hold the list in the past.
    if asked.in_season and brief.data.season(asked.in_season) == brief.data.main_season:
        del options["in_season"]
    if asked.season and all(
        brief.data.find(m["player_id"])["season"] == m["season"] for m in brief.search.models
    ):
        del options["season"]
    players, run = _players(brief, list(brief.chosen)), _of_the_run(brief)
    role = find_role(data, asked.role).id or None
    with department.change(asked) as records:
        if lookup(name) in map(lookup, names(department, records)):
            raise InputError(f"There is already a shortlist '{name}'. Refresh it, or choose another name.")
        saved = records.add(Shortlist(name, data.name, options=options, role=role, **run))
        for place, player in enumerate(players):
            records.add(Entry(saved.id, **player, place=place))
    return shown(department, name)


def add(department: Department, asked: actions.AddToList) -> Answer:
    with _opened(department, asked.name) as opened:
        brief = brief_of(department, opened, as_last_run=True)
        usual = opened.saved.options.get("in_season")
        profile = brief.data.find(asked.player, asked.season, prefer=usual and brief.data.season(usual))
        if profile["player_id"] in (model["player_id"] for model in brief.search.models):
            raise InputError(f"{profile['player']} is the man whom this list replaces.")
        if (row := brief.data.row_of(profile)) not in brief.search.pool.rows:
            raise InputError("Keepers and outfield players cannot share a shortlist.")
        line = next((line for line in opened.lines if line.player_id == profile["player_id"]), None)
        is_there = line and line.entry.state == "listed" and not (asked.season and line.entry.by_hand)
        fields = {} if is_there else _players(brief, [row])[0] | {"place": _last_place(opened)}
        # Where it is not known which club the others' figures are for, they are worked out again.
        others = {} if opened.saved.for_team else rows_now(brief, opened.in_state("listed"))
        again = zip(others, _players(brief, list(others.values())) if others else [], strict=True)
        with department.change(asked) as records:
            for other, player in again:
                records.set(other.entry, figures=player["figures"])
            records.set(opened.saved, club=_club(brief))
            entry = _put(records, opened.saved, line, fields | {"by_hand": True})
            records.log(entry, f"{entry.title(records)} added")
            add_note(records, entry.id, asked.note)
    mark = unavailable(brief.data).get(profile["player_id"])
    done = f"Added {profile['player']} to '{opened.saved.name}'."
    return shown(department, asked.name, f"{done} He is marked as {mark.status}." if mark else done)


def remove(department: Department, asked: actions.RemoveFromList) -> Answer:
    with _opened(department, asked.name) as opened, department.change(asked) as records:
        line = opened.named(asked.player, opened.in_view())
        opened.remember_who(records)
        for entry in line.entries:
            records.set(entry, state="removed")
        records.log(line.entry, f"{line.entry.title(records)} removed")
    return shown(department, asked.name, f"Took {line.name} off '{opened.saved.name}'.")


def restore(department: Department, asked: actions.RestoreToList) -> Answer:
    with _opened(department, asked.name) as opened:
        line, fields = opened.named(asked.player, opened.in_state("removed")), {}
        if line.entry.figures.similarity is None:  # The last run left him out, so he has no place or figures.
            fields = {"place": _last_place(opened), "by_hand": True}
            line.entry = msgspec.structs.replace(line.entry, state="past")
            if opened.data and (
                rows := rows_now(brief := brief_of(department, opened, as_last_run=True), [line])
            ):
                fields |= _players(brief, [rows[line]])[0]
                if rows[line] in brief.chosen:
                    fields |= {"place": list(brief.chosen).index(rows[line]) - 0.5, "by_hand": False}
        with department.change(asked) as records:
            entry = _put(records, opened.saved, line, fields)
            records.log(entry, f"{entry.title(records)} put back")
    return shown(department, asked.name, f"Put {line.name} back on '{opened.saved.name}'.")


def refresh(department: Department, asked: actions.RefreshList) -> Answer:
    with _opened(department, asked.name) as opened:
        options = {k: v for k, v in opened.saved.options.items() if not (asked.latest and k in opened.pinned)}
        opened.saved = msgspec.structs.replace(opened.saved, options=options)
        brief, before = brief_of(department, opened), opened.in_state("listed")
        by_hand = [line for line in before if line.entry.by_hand]
        rows = rows_now(brief, by_hand, move_on="in_season" not in options)
        found = _players(brief, [*brief.chosen, *rows.values()])
        players = {player["person"].player_id: player for player in reversed(found)}
        known = {line.player_id: line for line in opened.lines}
        order = [(known.get(i), players[i]) for i in dict.fromkeys(p["person"].player_id for p in found)]
        order += [(line, {}) for line in by_hand if line not in rows]
        run = _of_the_run(brief)
        with department.change(asked) as records:
            opened.remember_who(records)
            saved = records.set(opened.saved, options=options, **run)
            after = [
                _put(records, saved, line, fields | {"place": n}) for n, (line, fields) in enumerate(order)
            ]
            others = (
                e for line in opened.lines for e in line.entries if e.id not in {kept.id for kept in after}
            )
            for place, entry in enumerate(others, len(after)):
                figures = Figures(
                    entry.figures.value, entry.figures.team, entry.figures.age, entry.figures.estimated_value
                )
                records.set(
                    entry, figures=figures, place=place, state=_AFTER_A_RUN.get(entry.state, entry.state)
                )
            changes = _changes(before, after)
            came, went = (
                listed(changes.filter(change=c)["player"].to_list(), 20) or "nobody" for c in ("came", "went")
            )
            records.log(saved, f"{saved.title(records)} run again", now=f"In: {came}. Out: {went}.")
    notes = brief.warnings()
    if opened.pinned:
        notes.append(Notice("pinned_season", "The brief names an older season. {option:latest} moves it on."))
    return Answer(f"Ran '{saved.name}' again. Came in: {came}. Went out: {went}.", changes, tuple(notes))


def delete(department: Department, asked: actions.DeleteList) -> Answer:
    with department.change(asked) as records:
        try:
            records.delete(find_list(department, records, asked.name))
        except WorkspaceError:  # It is damaged.
            format_1.mark_done(records, asked.name)
            if number := records.keys(Shortlist).get(asked.name):
                records.write(Shortlist(asked.name, id=number), None)
    return Answer(f"Deleted shortlist '{asked.name}'.", listing(department))


@contextmanager
def _opened(department: Department, name: str) -> Iterator[OpenList]:
    """A run is slow, so it holds only this list. Notes and reports are written meanwhile."""
    with locked(department.folder, f"shortlist '{one_line(name)}'"):
        yield open_list(department, name)


def _of_the_run(brief: Successors) -> dict[str, Any]:
    data = brief.data
    return {
        "player": brief.search.label,
        "outgoing": tuple(person_of(data.find(m["player_id"], m["season"])) for m in brief.search.models),
        "club": _club(brief),
        "updated": date.today(),
        "revision": data.snapshot.manifest.revision(PRICES),
        "standing": ranking_of(brief),
    }


def _club(brief: Successors) -> Club | None:
    data, place = brief.data, brief.place
    return club_of(data, find_club(data, place.club_id, "")) if place and place.club_id else None


def _players(brief: Successors, rows: list[int]) -> list[dict[str, Any]]:
    people, figures = brief.data.profiles[rows].to_dicts(), brief.table(np.array(rows, int)).to_dicts()
    pairs = zip(people, figures, strict=True)
    return [
        {"person": person_of(profile), "figures": msgspec.convert(own, Figures)} for profile, own in pairs
    ]


def _put(records: Transaction, saved: Shortlist, line: Line | None, fields: dict[str, Any]) -> Entry:
    return (
        records.set(line.entry, **fields, state="listed") if line else records.add(Entry(saved.id, **fields))
    )


def _last_place(opened: OpenList) -> float:
    return 1 + max((line.entry.place for line in opened.lines), default=0)


def _changes(before: list[Line], after: list[Entry]) -> pl.DataFrame:
    was = {line.entry.id: rank for rank, line in enumerate(before, 1)}
    rows: list[tuple[Any, ...]] = []
    for new, entry in enumerate(after, 1):
        old = was.pop(entry.id, None)
        change = "came" if old is None else "same" if old == new else "up" if new < old else "down"
        team = entry.figures.team or entry.person.team
        rows.append((entry.person.player_id, entry.person.player, team, change, old, new))
    for old in was.values():
        line = before[old - 1]
        rows.append((line.player_id, line.name, line.row(old)["team"], "went", old, None))
    texts = dict.fromkeys(["player_id", "player", "team", "change"], pl.String)
    return pl.DataFrame(rows, {**texts, "was": pl.Int64, "rank": pl.Int64}, orient="row")
