"""The kinds of record that a department keeps. Those of shortlists are in `shortlists.py`."""

import datetime as dt
from collections import ChainMap
from typing import Any, ClassVar, Literal

import msgspec

from scoutline.domain.currency import Amount
from scoutline.domain.errors import InputError
from scoutline.domain.text import fold, format_day, lookup
from scoutline.store.people import Person
from scoutline.store.versions import Record, Transaction


class Account(Record, frozen=True):
    name: str
    role: str
    uid: str  # What he writes is his by this, and not by his name, which a later account may have.

    @property
    def key(self) -> str:
        return lookup(self.name)

    def summary(self, records: Transaction) -> str:
        return self.role

    @classmethod
    def check(cls, records: Transaction) -> None:
        if (roles := {account.role for account in records.all(cls)}) and "admin" not in roles:
            raise InputError("One of the accounts must be an admin.")


class Setting(Record, frozen=True):
    name: str
    value: Any = None  # Anything that JSON can hold.

    @property
    def key(self) -> str:
        return self.name

    def summary(self, records: Transaction) -> str | None:
        return self.in_words(records, "value", self.value)


class Club(msgspec.Struct, frozen=True):
    """Enough to know a club again when its id changes."""

    club_id: str
    team: str
    dataset: str = ""
    country: str | None = None
    gender: str | None = None
    competition: str | None = None


class OurClub(Record, frozen=True):
    """There is one for each dataset in which it was chosen. The latest names the default dataset."""

    club: Club

    def title(self, records: Transaction) -> str:
        return "our club"

    def summary(self, records: Transaction) -> str:
        return f"{self.club.team} in {self.club.dataset}"


class Role(Record, frozen=True):
    unlogged = ("account",)

    name: str
    position: tuple[str, ...] = ()
    weights: dict[str, float] = msgspec.field(default_factory=dict)
    where: tuple[str, ...] = ()
    min_age: int | None = None
    max_age: int | None = None
    foot: str | None = None
    author: str | None = None
    account: str | None = None

    @property
    def key(self) -> str:
        return fold(self.name)

    def title(self, records: Transaction) -> str:
        return f"role profile '{self.name}'"


class Scenario(Record, frozen=True):
    """The options of a plan. Players and the club are ids, and amounts carry their currency."""

    name: str
    team: str  # For a reader.
    options: dict[str, Any]
    author: str | None = None
    names: dict[str, str] = msgspec.field(default_factory=dict)  # Of its players, by id, for the log.

    unlogged = ("names",)

    @property
    def key(self) -> str:
        return lookup(self.name)

    def title(self, records: Transaction) -> str:
        return f"scenario '{self.name}'"

    def summary(self, records: Transaction) -> str | None:
        return self.in_words(records, "options", self.options)

    def in_words(self, records: Transaction, name: str, value: Any) -> str | None:
        if name != "options":
            return super().in_words(records, name, value)
        # The value may be an earlier version's.
        names = ChainMap(self.names, *(each.names for each in records.versions(Scenario, self.id)))

        def player(text: str) -> str:
            who, _, price = text.partition("=")
            return names.get(who, who) + (price and f" at {price}")

        shown = {
            key.replace("_", " "): " and ".join(map(player, each)) if isinstance(each, list) else each
            for key, each in value.items()
            if key != "team"
        }
        return super().in_words(records, name, shown)


class Identity(msgspec.Struct, frozen=True):
    dataset: str
    person: Person

    def __str__(self) -> str:
        return f"{self.person.player} ({self.person.team or 'no club'}) in {self.dataset}"


class Player(Record, frozen=True):
    """A name that reports are filed under. One man may have several, so that a link can be undone alone."""

    is_logged, unlogged = False, ("linked",)

    name: str
    team: str | None = None
    identities: tuple[Identity, ...] = ()  # Who he is in each dataset, the latest link first.
    linked: bool = False  # The name was typed and then linked to the data, and not chosen from it.

    @property
    def about(self) -> int:
        return self.id

    def title(self, records: Transaction) -> str:
        return "link"


class AboutPlayer(Record, frozen=True):
    """A record that follows a player across datasets and imports."""

    refers: ClassVar[dict[str, type[Record]]] = {"player": Player}

    player: int

    @property
    def about(self) -> int:
        return self.player


class Report(AboutPlayer, frozen=True):
    texts, unlogged = ("text",), ("account",)

    token: str  # Chosen by the writer, so that a report that is sent twice is kept once.
    author: str | None = None
    account: str | None = None
    date: dt.date | None = None
    match: str | None = None
    grade: float | None = None
    recommendation: str | None = None
    text: str | None = None
    links: tuple[str, ...] = ()
    written: float = 0  # Unix time, on the writer's own device. It orders the reports of one day.
    removed: bool = False

    @property
    def key(self) -> str:
        return self.token

    def summary(self, records: Transaction) -> str:
        return ", ".join(
            filter(None, [f"{self.grade:g}/10" if self.grade else "", self.recommendation, self.text])
        )


class Availability(AboutPlayer, frozen=True):
    """The department's latest word on whether a player can be signed."""

    state: Literal["available", "not for sale", "sold", "injured"]
    date: dt.date  # When the department heard it.
    source: str | None = None
    until: dt.date | None = None  # The last day on which it holds.

    @property
    def key(self) -> str:
        return str(self.player)

    @property
    def rules_him_out(self) -> bool:
        return self.state != "available" and (self.until or dt.date.max) >= dt.date.today()

    @property
    def status(self) -> str:
        """Such as `injured until 1 Mar 2027`."""
        return self.state + (f" until {format_day(self.until)}" if self.until else "")

    def __str__(self) -> str:
        return f"{self.status} ({self.source or 'no source'}, {format_day(self.date)})"

    def title(self, records: Transaction) -> str:
        return "availability"

    def summary(self, records: Transaction) -> str:
        return str(self)


class Stage(Record, frozen=True):
    name: str
    outcome: Literal["open", "signed", "rejected"]
    place: float

    @property
    def key(self) -> str:
        return lookup(self.name)

    def title(self, records: Transaction) -> str:
        return f"stage '{self.name}'"


class Facts(msgspec.Struct):
    """What the data says of a target."""

    level: float | None = None
    value: float | None = None
    team: str | None = None
    contract_until: dt.date | None = None
    season: str | None = None  # His latest.
    minutes: float | None = None  # In that season.


class Target(AboutPlayer, frozen=True):
    texts, unlogged = ("note",), ("place", "seen")
    refers: ClassVar = {"player": Player, "stage": Stage}

    stage: int
    place: float  # Within the stage.
    position: str | None = None
    owner: str | None = None
    asking_price: Amount | None = None
    wage: Amount | None = None
    note: str | None = None
    seen: Facts | None = None  # What the data said when the department last looked.
    removed: bool = False
    kind: str | None = None  # Of the deal: a transfer, a free one or a loan.
    years: int | None = None
    agent_share: float | None = None  # Per cent of the fee.

    @property
    def key(self) -> str:
        return str(self.player)

    def title(self, records: Transaction) -> str:
        return ""

    def summary(self, records: Transaction) -> str | None:
        return self.in_words(records, "stage", self.stage)


def signed(records: Transaction, author: str | None) -> dict[str, Any]:
    """The `author` and `account` of a record that is written under that name."""
    if author == records.author and records.account:
        return {"author": author, "account": records.account}
    account = records.find(Account, key=lookup(author or ""))
    return {"author": author, "account": account and account.uid}
