"""Shortlists, their players and their notes, as records; and what each person has seen of them."""

import secrets
from datetime import UTC, date, datetime
from typing import Any, ClassVar, Literal

import msgspec

from scoutline.domain.currency import Amount
from scoutline.store.department import Club, Facts, Role
from scoutline.store.people import Person
from scoutline.store.versions import Record, Transaction


class Figures(msgspec.Struct):
    """What the last run said of him."""

    value: float | None = None
    team: str | msgspec.UnsetType | None = msgspec.UNSET  # Unset in older lists, which show the season's.
    age: int | msgspec.UnsetType | None = msgspec.UNSET
    estimated_value: float | None = None
    similarity: float | None = None
    level: float | None = None
    confidence: float | None = None
    projected_level: float | None = None
    chance: float | None = None
    verdict: str | None = None


class Place(msgspec.Struct, array_like=True):
    rank: int
    level: float | None
    similarity: float | None


class Standing(msgspec.Struct):
    """Who stood where at one run of a brief. It lets a digest say why the next run differs."""

    top: tuple[Person, ...]
    places: dict[str, Place]  # By id, for the top and those close behind.
    failing: dict[str, list[str]] = {}  # For each filter, in words: the best whom it alone kept out.
    facts: dict[str, Facts] = {}  # By id, for all of those.


class Shortlist(Record, frozen=True):
    texts, unlogged = (
        ("headline",),
        ("player", "outgoing", "options", "updated", "revision", "club", "standing"),
    )
    refers: ClassVar = {"role": Role}

    name: str
    dataset: str = ""
    player: str = ""  # Who is being replaced, in words.
    outgoing: tuple[Person, ...] = ()
    options: dict[str, Any] = msgspec.field(default_factory=dict)  # The brief, as given to `replace`.
    updated: date = date.min
    revision: str = ""  # Of the data that it was run on.
    club: Club | None = None  # The club that it was made for.
    role: int | None = None  # The saved role profile that its brief uses.
    standing: Standing | None = None
    # What the club says on the first page of the pack.
    headline: str | None = None
    pick: int | None = None  # An entry's id.
    budget: Amount | None = None

    @property
    def key(self) -> str:
        return self.name

    @property
    def for_team(self) -> str | None:
        """A list of version 0.2.0 did not keep its club. It has ours, with no dataset, until it is run."""
        return self.club.team if self.club and self.club.dataset else None

    def title(self, records: Transaction) -> str:
        return f"shortlist '{self.name}'"

    def in_words(self, records: Transaction, name: str, value: Any) -> str | None:
        if name == "pick" and value:
            return records.latest(Entry, value).person.player
        return super().in_words(records, name, value)


class Entry(Record, frozen=True):
    is_logged, unlogged = False, ("person", "figures", "place", "state", "by_hand")
    refers: ClassVar = {"shortlist": Shortlist}

    shortlist: int
    person: Person
    figures: Figures
    place: float = 0
    # `dropped` out at the last run, and `past` at an earlier one. A `removed` man is not suggested again.
    state: Literal["listed", "dropped", "past", "removed"] = "listed"
    by_hand: bool = False  # Stays in the list whatever the brief finds.

    def title(self, records: Transaction) -> str:
        return f"{self.person.player} in {records.latest(Shortlist, self.shortlist).title(records)}"


class Note(Record, frozen=True):
    texts, unlogged = ("text",), ("account",)
    refers: ClassVar = {"entry": Entry}

    entry: int
    text: str
    author: str | None = None
    account: str | None = None
    written: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    token: str = msgspec.field(default_factory=lambda: secrets.token_hex(8))  # Names it while it is typed.
    removed: bool = False

    @property
    def key(self) -> str:
        return f"{self.entry}:{self.token}"

    def title(self, records: Transaction) -> str:
        return f"note on {records.latest(Entry, self.entry).title(records)}"

    def summary(self, records: Transaction) -> str:
        return self.text


class Seen(Record, frozen=True):
    """How things stood when one person last marked his digest as seen."""

    is_logged, unlogged = False, ("day", "lists", "targets", "contracts", "told")

    reader: str  # An account's uid, or a name. Empty for the analyst who has neither.
    day: date | None = None
    lists: dict[int, Standing] = msgspec.field(default_factory=dict)
    targets: dict[str, Facts] = msgspec.field(default_factory=dict)
    contracts: dict[str, dict[str, date]] = msgspec.field(default_factory=dict)  # Ours, by dataset and id.
    told: tuple[str, ...] = ()  # The keys of news that stays true for weeks, and is told once.

    @property
    def key(self) -> str:
        return self.reader or "-"

    def title(self, records: Transaction) -> str:
        return "digest"
