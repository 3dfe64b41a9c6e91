"""The players whom the department has written about, and who each of them is in a dataset."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
import polars as pl

from scoutline.data.recognising import find_again, person_of
from scoutline.data.view import View
from scoutline.domain.text import fold
from scoutline.store.department import Book, Identity, Player
from scoutline.store.people import Person

_WHOLE_WORDS = 2  # The worst fit of a name search that still has every word.
# A search by name takes a tenth of a second in a large dataset. A view never changes, so nor does the answer.
_RECOGNISED: WeakKeyDictionary[View, dict[bytes, Person | None]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Who:
    """A man in a dataset, or one who is known only by what a scout typed."""

    name: str
    team: str | None = None
    data: View | None = None
    person: Person | None = None
    records: tuple[int, ...] = ()  # He has several if two names turned out to be his.

    @property
    def columns(self) -> dict[str, Any]:
        player_id = self.person.player_id if self.person else handle(self.records[0])
        dataset = self.data.name if self.data else None
        return {"player_id": player_id, "player": self.name, "team": self.team, "dataset": dataset}


def handle(record: int) -> str:
    return f"own:{record}"


class Register:
    def __init__(self, book: Book) -> None:
        self.players = {player.id: player for player in book.all(Player)}
        self.identities: dict[int, list[Identity]] = {number: [] for number in self.players}
        for identity in book.all(Identity):
            self.identities[identity.player].insert(0, identity)  # The latest link counts first.

    def in_dataset(self, data: View, profiles: Sequence[dict[str, Any]]) -> list[Who]:
        return self.with_records(data, [person_of(profile) for profile in profiles])

    def strangers(self, name: str, team: str | None = None) -> list[Who]:
        """Those of that name who are in no dataset. A club tells namesakes apart."""
        players = (self.players[number] for number in self._by_word.get(_surname(name), []))
        return [
            Who(player.name, player.team, records=(player.id,))
            for player in players
            if not self.identities[player.id] and fold(player.name) == fold(name)
            if not (team and player.team) or _one_club(team, player.team)
        ]

    def located(self, records: Sequence[int], views: dict[str, View]) -> dict[int, Who]:
        """Each man in the dataset that he was last linked to, or failing that in any other."""

        def home(record: int) -> str | None:
            return next((each.dataset for each in self.identities[record] if each.dataset in views), None)

        found: dict[int, Who] = {}
        for at_home in (True, False):
            for name, data in views.items():
                wanted = [r for r in records if r not in found and (home(r) == name) == at_home]
                there = self._found_in(data, wanted)
                found |= zip(there, self.with_records(data, list(there.values())), strict=True)
        return {
            record: found.get(record) or Who(player.name, player.team, records=(record,))
            for record in records
            for player in [self.players[record]]
        }

    def with_records(self, data: View, people: list[Person]) -> list[Who]:
        words = {word for man in people for word in _keys(man)}
        there = self._found_in(data, sorted({r for word in words for r in self._by_word.get(word, [])}))
        records: dict[str, list[int]] = {}
        for record, man in there.items():
            records.setdefault(man.player_id, []).append(record)
        return [Who(man.player, man.team, data, man, tuple(records.get(man.player_id, ()))) for man in people]

    def _found_in(self, data: View, records: Sequence[int]) -> dict[int, Person]:
        asked: list[Identity] = []
        for record in () if data.lacks("players") else records:
            own = [each for each in self.identities[record] if each.dataset == data.name]
            asked += own or self.identities[record]
        found = _recognised(data, asked)
        return {each.player: now for each, now in zip(asked[::-1], found[::-1], strict=True) if now}

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        """Looking a man up in a large dataset is slow, so only those who share a name or an id are tried."""
        index: dict[str, list[int]] = {}
        for number, player in self.players.items():
            keys = {_surname(player.name)}.union(*(_keys(each.person) for each in self.identities[number]))
            for key in keys:
                index.setdefault(key, []).append(number)
        return index


def enrol(book: Book, who: Who) -> int:
    """His record, which is made if he has none, even when two scouts are first to write at once."""
    if who.records:
        return who.records[0]
    for player in book.all(Player, name=who.name):
        known = [each.person for each in book.all(Identity, player=player.id)]
        if who.person in known or (not known and not who.person and player.team == who.team):
            return player.id
    record = book.put(Player(who.name, who.team)).id
    if who.data and who.person:
        book.put(Identity(record, who.data.name, who.person))
    return record


def surely(data: View, name: str, team: str | None) -> dict[str, Any] | None:
    """The one man whom a name and a club can mean. Nobody is there to be asked, so a near miss is none."""
    found = data.names.search(name).filter(pl.col("fit") <= _WHOLE_WORDS)
    if found.is_empty() and team:
        found = data.names.search(_short_form(name)).filter(fit=0)
    ids = found["player_id"].to_list()
    if team:
        clubs = data.profiles.filter(pl.col("player_id").is_in(ids)).select(
            "player_id", "teams", "current_team"
        )
        ids = list({i for i, teams, now in clubs.rows() for t in [*(teams or []), now] if _one_club(team, t)})
    elif (len(ids) > 1) == (len(fold(name).split()) > 1):  # Namesakes of a full name, or a surname alone.
        ids = found.filter(fit=0)["player_id"].to_list()
    return data.find(ids[0]) if len(ids) == 1 else None


def _recognised(data: View, identities: list[Identity]) -> list[Person | None]:
    known, keys = _RECOGNISED.setdefault(data, {}), list(map(msgspec.json.encode, identities))
    if new := {key: each for key, each in zip(keys, identities, strict=True) if key not in known}:
        people = [e.person if e.dataset == data.name else _as_known_in(data, e.person) for e in new.values()]
        known |= zip(new, find_again(data, people), strict=True)
    return [known[key] for key in keys]


def _as_known_in(data: View, man: Person) -> Person:
    """Another provider may give his id to someone else, and write `E. Haaland` for `Erling Haaland`."""
    holder = data.profiles.filter(player_id=man.player_id).select("player", "full_name").head(1).rows()
    if holder and {fold(name) for name in holder[0] if name} & {fold(man.player), fold(man.full_name or "")}:
        return man
    alike = data.names.search(_surname(man.player)).filter(pl.col("fit") <= _WHOLE_WORDS)["player"]
    spellings = {name for name in alike if _short_form(name) == _short_form(man.player)}
    is_short = fold(man.player) == _short_form(man.player)
    fitting = [name for name in spellings if is_short or fold(name) == _short_form(name)]
    if len(fitting) == 1:
        return msgspec.structs.replace(
            man, player_id="", player=fitting[0], full_name=man.full_name or man.player
        )
    return msgspec.structs.replace(man, player_id="")


def _short_form(name: str) -> str:
    first, *rest = fold(name).split() or [""]
    return " ".join([first[:1], *rest]) if rest else first


def _surname(name: str) -> str:
    return fold(name).rpartition(" ")[2]


def _keys(man: Person) -> set[str]:
    return {man.player_id, *(_surname(name) for name in (man.player, man.full_name) if name)}


def _one_club(typed: str, known: str | None) -> bool:
    """`Brighton` is `Brighton & Hove Albion`."""
    first, second = (set(fold(name or "").split()) for name in (typed, known))
    return bool(first and second) and (first <= second or second <= first)
