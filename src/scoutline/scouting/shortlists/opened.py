"""A saved shortlist, set against the data as it is today."""

import re
from contextlib import suppress
from typing import Any

import msgspec
import polars as pl

from scoutline.data.prices import PRICES
from scoutline.data.recognising import find_again
from scoutline.data.view import View
from scoutline.domain.errors import NotFoundError, WorkspaceError
from scoutline.domain.seasons import parse_season
from scoutline.domain.text import listed, names_any, one_line
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import Who, fitting
from scoutline.scouting.reports.dossiers import left_out_as_unavailable, unavailable
from scoutline.store import format_1
from scoutline.store.department import Availability
from scoutline.store.people import Person
from scoutline.store.shortlists import Entry, Note, Shortlist
from scoutline.store.versions import Transaction

_ROWS = pl.Schema(
    {"rank": pl.UInt32()}
    | dict.fromkeys(["player_id", "player", "season", "team", "position"], pl.String())
    | {"age": pl.Int32()}
    | dict.fromkeys(["value", "estimated_value"], pl.Float64())
    | dict.fromkeys(["similarity", "level", "projected_level", "chance", "confidence"], pl.Float64())
    | {"verdict": pl.String(), "by_hand": pl.Boolean(), "note": pl.String()}
    | {"status": pl.String(), "entry": pl.String(), "version": pl.String()}
)
_STATES = {"listed": "listed", "dropped": "dropped out", "past": "dropped out", "removed": "removed"}


class Line:
    """One man on a list. He has several entries if two ids turned out to be his."""

    def __init__(self, entries: list[tuple[Entry, list[Note]]], now: Person | None, lost: bool) -> None:
        self.entries, self.now, self.lost = [entry for entry, _ in entries], now, lost
        self.notes = sorted((note for _, notes in entries for note in notes), key=lambda note: note.written)
        self.entry = min(self.entries, key=lambda entry: list(_STATES).index(entry.state))
        self.person = self.entry.person if self.entry.person.player or not now else now
        self.name = self.person.player or self.person.player_id
        # A lost man's id may be a namesake's by now.
        self.player_id = None if lost else (now or self.person).player_id
        self.unavailable: Availability | None = None
        self.handle = f"entry:{self.entry.id}"
        self.ids = [f"entry:{e.id}" for e in self.entries] + [
            e.person.player_id for e in self.entries if not lost
        ]

    def row(self, rank: int | None) -> dict[str, Any]:
        status = "lost" if self.lost and self.entry.state != "removed" else _STATES[self.entry.state]
        status = self.unavailable.status if self.unavailable and status == "listed" else status
        return (
            msgspec.structs.asdict(self.person)
            | dict[str, Any](msgspec.to_builtins(self.entry.figures))
            | {"rank": rank, "player_id": self.player_id, "player": self.name, "by_hand": self.entry.by_hand}
            | {"note": "\n".join(note.text for note in self.notes) or None}
            | {"status": status, "entry": self.handle}
        )


class OpenList:
    def __init__(
        self, saved: Shortlist, entries: list[tuple[Entry, list[Note]]], data: View | None, version: str
    ) -> None:
        self.saved, self.data, self.version = saved, data, version
        people = [*saved.outgoing, *(entry.person for entry, _ in entries)]
        found: list[Person | None] = find_again(data, people) if data else [None] * len(people)
        self.outgoing, found = found[: len(saved.outgoing)], found[len(saved.outgoing) :]
        groups: dict[str | int, list[int]] = {}
        for place, now in enumerate(found):
            groups.setdefault(now.player_id if now else place, []).append(place)
        self.lines = [
            Line([entries[place] for place in group], found[group[0]], bool(data) and not found[group[0]])
            for group in groups.values()
        ]
        marked = unavailable(data) if data and not saved.options.get("include_unavailable") else {}
        for line in self.in_state("listed"):
            line.unavailable = None if saved.options.get("as_of") else marked.get(line.player_id or "")

    @property
    def ranked(self) -> list[Line]:
        """Those on the list who can be signed. An injury passes, so it does not undo a recommendation."""
        return [
            line
            for line in self.in_state("listed")
            if not line.unavailable or (line.unavailable.state == "injured" and line in self.recommended)
        ]

    @property
    def recommended(self) -> list[Line]:
        """The club's pick, or else those whom its headline names."""
        headline = self.saved.headline or ""
        return [self.pick] if self.pick else [x for x in self.lines if names_any(headline, [x.name])]

    @property
    def left_out(self) -> list[str]:
        out = [(x.name, x.unavailable) for x in self.lines if x.unavailable and x not in self.ranked]
        return [*left_out_as_unavailable(out)]

    @property
    def staleness(self) -> list[str]:
        if not self.data or self.saved.revision in ("", self.data.snapshot.manifest.revision(PRICES)):
            return []
        return [f"This list is from {self.saved.updated}. The data has changed since, so run it again."]

    @property
    def pinned(self) -> list[str]:
        """The options that hold the brief in a season that is no longer the dataset's latest."""
        named = {option: self.saved.options.get(option) for option in ("season", "in_season")}
        latest = self.data and self.data.main_season
        return [option for option, season in named.items() if season and parse_season(season) != latest]

    @property
    def pick(self) -> Line | None:
        """Whom the club recommends, if it has said."""
        return next((line for line in self.lines if f"entry:{self.saved.pick}" in line.ids), None)

    def in_state(self, *states: str) -> list[Line]:
        return [line for line in self.lines if line.entry.state in states]

    def in_view(self) -> list[Line]:
        """The list, then those who dropped out at the last run, and any earlier ones with a note."""
        ranked = self.ranked
        return [
            *sorted(self.in_state("listed"), key=lambda line: line not in ranked),
            *self.in_state("dropped"),
            *(x for x in self.in_state("past") if x.notes),
        ]

    def rows(self, lines: list[Line]) -> pl.DataFrame:
        ranks = {line.handle: rank for rank, line in enumerate(self.ranked, 1)}
        return pl.DataFrame(
            [line.row(ranks.get(line.handle)) | {"version": self.version} for line in lines], _ROWS
        )

    def remember_who(self, records: Transaction) -> None:
        """Fill in what the records lack about each man, while the data still has him."""

        def filled(man: Person, now: Person | None) -> Person:
            known = {fact: value for fact, value in msgspec.structs.asdict(man).items() if value}
            return msgspec.structs.replace(now, **known) if now else man

        records.set(self.saved, outgoing=tuple(map(filled, self.saved.outgoing, self.outgoing)))
        for line in self.lines:
            for entry in line.entries:
                records.set(entry, person=filled(entry.person, line.now))

    def named(self, player: str, among: list[Line]) -> Line:
        """The one man meant by an id or a name."""
        known = {line: (line.ids, list(filter(None, [line.name, line.person.full_name]))) for line in among}
        found = [line for line in among if player == line.player_id] or fitting(player, known, self.data)
        if len(found) != 1:
            if re.fullmatch(r"entry:\d+", player):
                raise NotFoundError("The list has changed. Open it again.")
            ids = [f"{line.name} ({line.player_id or line.handle})" for line in found]
            names = listed(ids or [line.name for line in among], 20)
            problem = "fits several players in" if found else "is not in"
            raise NotFoundError(
                f"'{player}' {problem} shortlist '{self.saved.name}': {names or 'it is empty'}."
            )
        return found[0]


def names(department: Department, records: Transaction) -> list[str]:
    """Those of damaged lists too."""
    return sorted(
        {*records.keys(Shortlist), *(path.stem for path in format_1.waiting(records, department.folder))}
    )


def find_list(department: Department, records: Transaction, name: str) -> Shortlist:
    if saved := records.find(Shortlist, key=one_line(name)):
        return saved
    for path in (path for path in format_1.waiting(records, department.folder) if path.stem == name):
        format_1.read(path)  # It is damaged, and this says how.
    held = names(department, records)
    known = f"The shortlists are {listed(held)}." if held else "None is saved yet."
    raise NotFoundError(f"There is no shortlist '{name}'. {known}")


def contents(records: Transaction, saved: Shortlist) -> list[tuple[Entry, list[Note]]]:
    entries = sorted(records.all(Entry, saved.id), key=lambda entry: entry.place)
    return [(entry, [note for note in records.all(Note, entry.id) if not note.removed]) for entry in entries]


def open_list(department: Department, name: str) -> OpenList:
    """It opens even when its dataset is gone."""
    with department.reading() as records:
        saved, data = find_list(department, records, name), None
        entries, version = contents(records, saved), records.version
    with suppress(NotFoundError, WorkspaceError):
        data = department.view(saved.dataset)
    return OpenList(saved, entries, data, version)


def lists_with(department: Department, who: Who) -> list[tuple[str, list[Note]]]:
    """The names of the lists that have him, or a note on him, each with those notes."""
    if not (who.data and who.person):
        return []
    with department.reading() as records:
        found = [
            (saved.name, entry, notes)
            for saved in records.all(Shortlist)
            if saved.dataset == who.data.name
            for entry, notes in contents(records, saved)
            if notes or entry.state == "listed"
        ]
    people = find_again(who.data, [entry.person for _, entry, _ in found]) if found else []
    return [
        (name, notes)
        for (name, _, notes), now in zip(found, people, strict=True)
        if now and now.player_id == who.person.player_id
    ]
