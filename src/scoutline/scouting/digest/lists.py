"""Who has entered or left the top of a saved brief, and why."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scoutline.data.recognising import find_again
from scoutline.data.view import View
from scoutline.domain.columns import show
from scoutline.domain.text import listed
from scoutline.scouting.board import facts
from scoutline.scouting.digest.earlier import before_last_import
from scoutline.scouting.digest.lines import Line, his_page, link
from scoutline.scouting.replace.successors import Successors
from scoutline.scouting.shortlists.opened import OpenList
from scoutline.store.shortlists import Place, Standing


def last_run(opened: OpenList) -> Standing:
    """A list of version 0.2.0 has only its players."""
    if opened.saved.standing:
        return opened.saved.standing
    found = [line.entry for line in opened.in_state("listed") if not line.entry.by_hand]
    places = {
        e.person.player_id: Place(n, e.figures.level, e.figures.similarity) for n, e in enumerate(found, 1)
    }
    return Standing(tuple(entry.person for entry in found), places)


def changes(opened: OpenList, brief: Successors, was: Standing, now: Standing) -> Iterator[Line]:
    data, name = brief.data, opened.saved.name
    again = list(zip(was.top, find_again(data, was.top), strict=True))
    before, after = {him.player_id for _, him in again if him}, {him.player_id for him in now.top}
    # Whom a colleague has taken off the list is no news.
    after |= {line.player_id or "" for line in opened.in_state("removed")}
    entered = [
        (row, him) for row, him in zip(brief.chosen, now.top, strict=True) if him.player_id not in before
    ]
    for row, him in entered:
        who, place = _who(brief, row), now.places[him.player_id]
        own = _own_changes(data, was, him.player_id, him.player_id)
        news = f"Now no. {place.rank} in “{name}”. {_why_in(was, him.player_id, place, own)}"
        is_slight = not own and him.player_id in was.places and _is_slight(was.places[him.player_id], place)
        yield Line("entered", who, news, "See him", his_page(who), is_slight=is_slight)
    for then, found in again:
        if found and found.player_id in after:
            continue
        who = {"player_id": None, "player": then.player, "team": then.team, "dataset": data.name}
        why, earlier, fallen = "He is no longer in the data.", was.places[then.player_id], None
        own = _own_changes(data, was, then.player_id, found.player_id) if found else []
        if found:
            row = brief.search.candidates.row_of(found.player_id)
            who, why, fallen = _who(brief, row), _said([_failure(brief, row), *own]), _place(brief, row)
        if fallen:
            others = listed([him.player for _, him in entered], 2) or "others"
            why = f"He is now no. {fallen.rank:,}. " + (
                _said(own + _moved(earlier, fallen, -1)) or f"Overtaken by {others}."
            )
        news = f"Was no. {earlier.rank} in “{name}”. {why}"
        is_slight = bool(fallen and not own and _is_slight(earlier, fallen))
        yield Line("left", who, news, "Open the list", link("shortlists", name), is_slight=is_slight)


def _own_changes(data: View, was: Standing, id_then: str, id_now: str) -> list[str]:
    """What has changed about him. For a man who stood far from the list, what the last import changed."""
    then = was.facts.get(id_then)
    now = facts.facts_by_id(data, [id_now], with_levels=bool(then)).get(id_now)
    if not then and (before := before_last_import(data)):
        then = facts.facts_by_id(before, [id_then], with_levels=False).get(id_then)
    return [f"{change}." for change in facts.changes(then, now)]


def _said(sentences: list[str]) -> str:
    return " ".join(dict.fromkeys(sentences))


def _is_slight(was: Place, now: Place) -> bool:
    """Near the end of a list, a few players change places after every import."""
    return max(was.rank, now.rank) < 2 * min(was.rank, now.rank)


def _who(brief: Successors, row: int) -> dict[str, Any]:
    player = brief.players.table(("player_id", "player", "team"), np.array([row])).row(0, named=True)
    return player | {"dataset": brief.data.name}


def _why_in(was: Standing, player_id: str, place: Place, own: list[str]) -> str:
    if earlier := was.places.get(player_id):
        return f"He was no. {earlier.rank}. " + (
            _said(own + _moved(earlier, place, 1)) or "Others have dropped behind him."
        )
    figures = f"Level {show(place.level, 'level')}, style {show(place.similarity, 'similarity')}."
    if wants := next((wants for wants, ids in was.failing.items() if player_id in ids), None):
        return _said([f"He now meets “{wants}”.", *own, figures])
    return _said([f"He was not among the first {len(was.places)} before.", *own, figures])


def _failure(brief: Successors, row: int) -> str:
    for condition, figure in brief.search.candidates.failures(row):
        if condition.column == "availability":
            return f"He is {figure}."
        return f"He no longer meets “{condition.wants}” (his: {figure})."
    return "He can no longer be compared."


def _place(brief: Successors, row: int) -> Place | None:
    if not len(found := np.flatnonzero(brief.search.rows[brief.ranked] == row)):
        return None
    level = brief.players.column("level", np.array([row]))[0]
    return Place(int(found[0]) + 1, level, brief.search.similarity[brief.ranked[found[0]]])


def _moved(was: Place, now: Place, way: int) -> list[str]:
    """Such as `Level 61 → 63.`, for the figures that went that way."""
    pairs = {"Level": (was.level, now.level), "Style": (was.similarity, now.similarity)}
    return [
        f"{label} {before:.0f} → {after:.0f}."
        for label, (before, after) in pairs.items()
        if before is not None
        and after is not None
        and way * (after - before) >= 0.5
        and round(before) != round(after)
    ]
