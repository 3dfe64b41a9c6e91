"""A saved shortlist, set against the data as it is today."""

from collections.abc import Iterator
from typing import Any

import msgspec
import polars as pl

from scoutline.data.recognising import find_again
from scoutline.data.view import View
from scoutline.domain.errors import NotFoundError
from scoutline.domain.seasons import parse_season
from scoutline.domain.text import fold, listed
from scoutline.store.people import Person
from scoutline.store.shortlists import Entry, Note, Shortlist

_ROWS = pl.Schema(
    {"rank": pl.UInt32()}
    | dict.fromkeys(["player_id", "player", "season", "team", "position"], pl.String())
    | {"age": pl.Int32()}
    | dict.fromkeys(["value", "estimated_value"], pl.Float64())
    | dict.fromkeys(["similarity", "level", "projected_level", "chance", "confidence"], pl.Float64())
    | {"verdict": pl.String(), "by_hand": pl.Boolean(), "note": pl.String()}
    | {"status": pl.String(), "entry": pl.String()}
)
_STATES = {"listed": "listed", "dropped": "dropped out", "past": "dropped out", "removed": "removed"}


class Line:
    """One man on a list. He has several entries if two ids turned out to be his."""

    def __init__(self, entries: list[Entry], now: Person | None, lost: bool) -> None:
        self.entries, self.now, self.lost = entries, now, lost
        self.entry = min(entries, key=lambda entry: list(_STATES).index(entry.state))
        self.person = self.entry.person if self.entry.person.player or not now else now
        self.name = self.person.player or self.person.player_id
        # A lost man's id may be a namesake's by now.
        self.player_id = None if lost else (now or self.person).player_id
        self.handle = f"entry:{self.entry.id}"

    @property
    def notes(self) -> list[Note]:
        return sorted((note for entry in self.entries for note in entry.notes), key=lambda note: note.written)

    def row(self, rank: int | None) -> dict[str, Any]:
        status = "lost" if self.lost and self.entry.state != "removed" else _STATES[self.entry.state]
        return (
            msgspec.structs.asdict(self.person)
            | msgspec.structs.asdict(self.entry.figures)
            | {"rank": rank, "player_id": self.player_id, "player": self.name, "by_hand": self.entry.by_hand}
            | {"note": "\n".join(note.text for note in self.notes) or None}
            | {"status": status, "entry": self.handle}
        )


class OpenList:
    def __init__(self, saved: Shortlist, data: View | None) -> None:
        self.saved, self.data = saved, data
        people = [*saved.outgoing, *(entry.person for entry in saved.entries)]
        found: list[Person | None] = find_again(data, people) if data else [None] * len(people)
        self.outgoing, found = found[: len(saved.outgoing)], found[len(saved.outgoing) :]
        groups: dict[str | int, list[tuple[Entry, Person | None]]] = {}
        for place, (entry, now) in enumerate(zip(saved.entries, found, strict=True)):
            groups.setdefault(now.player_id if now else place, []).append((entry, now))
        self.lines = [
            Line([entry for entry, _ in group], group[0][1], bool(data) and not group[0][1])
            for group in groups.values()
        ]

    @property
    def pinned(self) -> list[str]:
        """The options that hold the brief in a season that is no longer the dataset's latest."""
        named = {option: self.saved.options.get(option) for option in ("season", "in_season")}
        latest = self.data and self.data.main_season
        return [option for option, season in named.items() if season and parse_season(season) != latest]

    @property
    def pick(self) -> Line | None:
        """Whom the club recommends, if it has said."""
        wanted = self.saved.recommendation.pick
        return next((line for line in self.lines if wanted in (entry.id for entry in line.entries)), None)

    def in_state(self, *states: str) -> list[Line]:
        return [line for line in self.lines if line.entry.state in states]

    def in_view(self) -> list[Line]:
        """The list, then those who dropped out at the last run, and any earlier ones with a note."""
        return [
            *self.in_state("listed"),
            *self.in_state("dropped"),
            *(x for x in self.in_state("past") if x.notes),
        ]

    def rows(self, lines: list[Line]) -> pl.DataFrame:
        ranks = {line.handle: rank for rank, line in enumerate(self.in_state("listed"), 1)}
        return pl.DataFrame([line.row(ranks.get(line.handle)) for line in lines], _ROWS)

    def remember_who(self) -> None:
        """Fill in what the records lack about each man, while the data still has him."""

        def filled(man: Person, now: Person | None) -> Person:
            known = {fact: value for fact, value in msgspec.structs.asdict(man).items() if value}
            return msgspec.structs.replace(now, **known) if now else man

        self.saved.outgoing = list(map(filled, self.saved.outgoing, self.outgoing))
        for line in self.lines:
            for entry in line.entries:
                entry.person = filled(entry.person, line.now)

    def named(self, player: str, among: list[Line]) -> Line:
        """The one man meant by an id or a name."""
        found = next(filter(None, self._fitting(player, among)), [])
        if len(found) != 1:
            names = listed([f"{line.name} ({line.player_id or line.handle})" for line in found or among], 20)
            problem = "fits several players in" if found else "is not in"
            raise NotFoundError(
                f"'{player}' {problem} shortlist '{self.saved.name}': {names or 'it is empty'}."
            )
        return found[0]

    def _fitting(self, player: str, lines: list[Line]) -> Iterator[list[Line]]:
        """From the surest reading of a name to the least sure."""
        typed = fold(player).split()

        def names(line: Line) -> list[list[str]]:
            return [fold(name).split() for name in (line.name, line.person.full_name) if name]

        yield [x for x in lines if player == x.player_id or player in (f"entry:{e.id}" for e in x.entries)]
        yield [x for x in lines if not x.lost and player in (entry.person.player_id for entry in x.entries)]
        yield [line for line in lines if typed in names(line)]
        others = self.data.names.search(player) if self.data else None
        if others is not None and len(typed) > 1 and (others["fit"] == 0).any():
            return  # It is the whole name of someone else.
        yield [line for line in lines if typed and set(typed) <= {w for name in names(line) for w in name}]
        if len(typed) > 1 and (others is None or not (others["fit"] <= 2).any()):
            # `Ollie Watkins` finds `O. Watkins`.
            yield [line for line in lines if names(line)[0] == [typed[0][0], *typed[1:]]]
