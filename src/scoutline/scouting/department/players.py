"""The players whom the department has written about, and who each of them is in a dataset."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import msgspec

from scoutline.data.players import find_player
from scoutline.data.recognising import Typed, find_again, identify, person_of
from scoutline.data.view import View
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold, listed, one_line
from scoutline.scouting.department.acting import Department
from scoutline.store.department import Identity, Player
from scoutline.store.people import Person
from scoutline.store.records import Records
from scoutline.store.versions import Transaction

T = TypeVar("T")
HANDLE = re.compile(r"own:(\d{1,15})")
_WHOLE_WORDS, _PART_OF_A_WORD, _NO_FIT = 2, 3, 9  # Fits of a name search.
# A view never changes, so nor does who a stored description is in it.
_RECOGNISED: WeakKeyDictionary[View, dict[bytes, Person | None]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Who:
    """A man in a dataset, or one who is known only by what a scout typed."""

    name: str
    team: str | None = None
    data: View | None = None
    person: Person | None = None
    records: tuple[int, ...] = ()  # The ids of his `Player` records.
    meant: int | None = None  # The one of them that the user named, if he did.
    typed: Typed | None = None  # What was written, if Scoutline worked out who he is.

    @property
    def columns(self) -> dict[str, Any]:
        player_id = self.person.player_id if self.person else handle(self.records[0])
        dataset = self.data.name if self.data else None
        return {"player_id": player_id, "player": self.name, "team": self.team, "dataset": dataset}

    @property
    def profile(self) -> dict[str, Any]:
        return find_player(self.data, self.person.player_id) if self.data and self.person else {}


def handle(record: int) -> str:
    return f"own:{record}"


class PlayerIndex:
    def __init__(self, players: Iterable[Player], views: Mapping[str, View]) -> None:
        self.players, self.views = {player.id: player for player in players}, views
        self._found: dict[View, dict[int, Person]] = {}

    @classmethod
    def of(cls, department: Department) -> "PlayerIndex":
        return cls(Records(department.folder).all(Player), department.views())

    def in_dataset(self, data: View, people: Sequence[Person]) -> list[Who]:
        records: dict[str, list[int]] = {}
        for record, man in self._found_in(data).items():
            records.setdefault(man.player_id, []).append(record)
        return [Who(man.player, man.team, data, man, tuple(records.get(man.player_id, ()))) for man in people]

    def located(self, records: Iterable[int]) -> dict[int, Who]:
        """Each man in the dataset that he was last linked to, or failing that in any other."""
        found, by_view = {}, dict[View, list[int]]()
        for player in (self.players[record] for record in records):
            found[player.id] = Who(player.name, player.team, records=(player.id,), meant=player.id)
            names = [*(each.dataset for each in player.identities), *self.views] if player.identities else []
            views = (self.views[name] for name in names if name in self.views)
            if data := next((data for data in views if player.id in self._found_in(data)), None):
                by_view.setdefault(data, []).append(player.id)
        for data, there in by_view.items():
            people = self.in_dataset(data, [self._found_in(data)[record] for record in there])
            found |= {record: replace(who, meant=record) for record, who in zip(there, people, strict=True)}
        return found

    def by_handle(self, text: str | None) -> Who | None:
        record = int(found[1]) if (found := HANDLE.fullmatch(text or "")) else 0
        return self.located([record])[record] if record in self.players else None

    def unlinked(self, name: str, team: str | None) -> list[Who]:
        """Those of that name who are in no dataset. A club tells namesakes apart."""
        found = self._unlinked_by_name.get(fold(name), [])
        at_club = [p for p in found if not (team and p.team) or fold(p.team) == fold(team)]
        return list(self.located(player.id for player in at_club).values())

    def guess(self, data: View | None, typed: Sequence[Typed]) -> list[Who]:
        """For a sheet, or a phone with no connection. A man who is not surely found keeps his typed name."""
        people = [match.sure for match in identify(data, typed)] if data and typed else [None] * len(typed)
        sure = iter(self.in_dataset(data, list(filter(None, people))) if data else [])
        found = [
            replace(next(sure), typed=m) if p else Who(m.name, m.team)
            for m, p in zip(typed, people, strict=True)
        ]
        known = (self.unlinked(man.name, man.team) for man in typed)
        return [own[0] if len(own) == 1 else who for own, who in zip(known, found, strict=True)]

    def names(self, who: Who) -> list[str]:
        """All that he has been called."""
        players = [self.players[record] for record in who.records]
        people = filter(
            None, [who.person, *(each.person for player in players for each in player.identities)]
        )
        known = [who.name, *(p.name for p in players), *(n for p in people for n in (p.player, p.full_name))]
        return list(filter(None, known))

    @cached_property
    def _unlinked_by_name(self) -> dict[str, list[Player]]:
        names: dict[str, list[Player]] = {}
        for player in (player for player in self.players.values() if not player.identities):
            names.setdefault(fold(player.name), []).append(player)
        return names

    def _found_in(self, data: View) -> dict[int, Person]:
        if data not in self._found:
            # Newest link last, so that it is the one that stays.
            asked = [
                (player.id, msgspec.json.encode(each.person), each.person)
                for player in self.players.values()
                for each in reversed(
                    [i for i in player.identities if i.dataset == data.name] or player.identities
                )
            ]
            known = _RECOGNISED.setdefault(data, {})
            if new := {key: person for _, key, person in asked if key not in known}:
                known |= zip(new, find_again(data, list(new.values())), strict=True)
            found = {record: now for record, key, _ in asked if (now := known[key])}
            # A link by hand between two datasets holds for all his records.
            links = {
                _label(i): found[p.id]
                for p in self.players.values()
                if p.linked and p.id in found
                for i in p.identities
            }
            through = {
                p.id: links[_label(i)]
                for p in self.players.values()
                for i in p.identities
                if _label(i) in links and i.dataset != data.name
            }
            self._found[data] = through | found
        return self._found[data]


def _label(identity: Identity) -> tuple[str, str, str]:
    return identity.dataset, identity.person.player_id, identity.person.player


def player_meant(
    department: Department,
    player: str,
    dataset: str | None = None,
    team: str | None = None,
    new: bool = False,
) -> Who:
    """An id or a name. With `new`, he is a man whom the data lacks. In doubt, the user is asked."""
    index, typed = PlayerIndex.of(department), as_typed(player, team)
    if who := index.by_handle(typed.name):
        return who
    if HANDLE.fullmatch(typed.name):
        raise NotFoundError("Nothing is written about that player any more.")
    known, near = index.unlinked(typed.name, typed.team), ""
    if not new and (dataset or index.views):
        try:
            data = department.view(dataset)
            best = min(data.names.search(typed.name)["fit"], default=_NO_FIT)
            enough = 0 if known else _WHOLE_WORDS if " " in typed.name else _PART_OF_A_WORD
            is_id = data.current_id(typed.name) in data.profiles["player_id"]
            if is_id or (not typed.team and best <= enough):
                known += index.in_dataset(data, [person_of(data.find(typed.name))])
            elif not known:
                [match] = identify(data, [typed])
                known = [
                    replace(who, typed=typed)
                    for who in index.in_dataset(data, [match.sure] if match.sure else [])
                ]
                near = listed([f"{p.player} of {p.team or 'no club'}" for p in match.candidates])
        except InputError:
            if not known:
                raise
    if len(known) > 1:
        ids = [f"{who.columns['player_id']} ({who.team or 'no club'})" for who in known]
        problem = f"Several players are called '{typed.name}'."
        raise InputError(
            Notice(
                "namesakes",
                "{problem} Give one of these ids: {ids}.",
                problem=problem,
                ids=listed(ids),
                in_short=f"{problem} Give his club too.",
            )
        )
    if not (known or new):
        words = "No player is surely '{name}'. " + ("Do you mean {near}?" if near else "Check the spelling.")
        words += " If the data lacks him, use {option:new}."
        raise NotFoundError(Notice("unknown_player", words, name=typed.name, near=near))
    return known[0] if known else Who(typed.name, typed.team)


def as_typed(name: str, team: str | None) -> Typed:
    if not fold(name := one_line(name)) or len(name) > 200:
        raise InputError("Give the player's name, in up to 200 characters.")
    return Typed(name, one_line(team or "") or None)


def record_for(records: Transaction, who: Who) -> int:
    """
    The `Player` to file something under. A typed name keeps a record of its own, apart from the man whom it
    is linked to, so that undoing the link takes back only what came with it.
    """
    if who.meant:
        return records.get(Player, who.meant).id
    name, team = (who.typed.name, who.typed.team) if who.typed else (who.name, who.team)
    identities = (Identity(who.data.name, who.person),) if who.data and who.person else ()
    new = Player(name, team, identities, bool(who.typed))
    # A colleague, or an earlier row of the sheet, may just have made it.
    for held in [
        *filter(None, (records.find(Player, id=n) for n in who.records)),
        *records.all(Player, name=name),
    ]:
        is_him = held.linked == new.linked and (held.id in who.records or held.identities == identities)
        if is_him and ((held.name, held.team) == (name, team) or (who.person and not who.typed)):
            return held.id
    return records.add(new).id


def fitting(
    typed: str, known: Mapping[T, tuple[Sequence[str | None], Sequence[str]]], data: View | None
) -> list[T]:
    """Those of a few players, each with his ids and names, whom a text most surely means."""
    words, names = (
        fold(typed).split(),
        {who: [fold(n).split() for n in own] for who, (_, own) in known.items()},
    )
    exact = [who for who, (ids, _) in known.items() if typed in ids] or [
        w for w in names if words in names[w]
    ]
    best = (
        min(data.names.search(typed)["fit"], default=_NO_FIT)
        if data and len(words) > 1 and not exact
        else _NO_FIT
    )
    if exact or not words or best == 0:  # Or it is the whole name of someone else.
        return exact
    partly = [who for who in names if set(words) <= {word for name in names[who] for word in name}]
    # `Ollie Watkins` finds `O. Watkins`.
    return partly or [
        who for who in names if best > _WHOLE_WORDS and [words[0][0], *words[1:]] == names[who][0]
    ]
