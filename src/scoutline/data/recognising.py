"""Finding again the man whom a record is about. His id may have changed, or gone to a namesake."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import msgspec
import polars as pl

from scoutline.data.view import View
from scoutline.domain.nations import nation_code
from scoutline.domain.text import fold
from scoutline.store.people import Person

_FACTS = Person.__struct_fields__
_WHOLE_WORDS = 2  # The worst fit of a name search that still has every word.


@dataclass(frozen=True)
class Typed:
    """A player as someone wrote him down. Only the name is needed."""

    name: str
    team: str | None = None
    age: int | None = None  # Today.
    position: str | None = None  # One of `domain.positions.NAMES`.
    nation: str | None = None
    birth_date: date | None = None
    birth_year: int | None = None
    gender: str | None = None


@dataclass(frozen=True)
class Match:
    """With `sure`, he is found. With only `candidates`, the user must choose. With neither, he is absent."""

    sure: Person | None = None
    candidates: tuple[Person, ...] = ()  # The likeliest first.


def identify(data: View, typed: Sequence[Typed]) -> list[Match]:
    """Whom each typed name means, as he is in his latest season."""

    def one(man: Typed) -> Match:
        ids = data.names.search(man.name).filter(pl.col("fit") <= _WHOLE_WORDS)["player_id"].head(20)
        people = [person_of(data.find(player_id)) for player_id in ids]
        fitting = [him for him in people if fold(man.team or "") in fold(him.team or "")]
        return Match(fitting[0] if len(fitting) == 1 else None, tuple(fitting or people)[:5])

    return [one(man) for man in typed]


def person_of(profile: dict[str, Any]) -> Person:
    return msgspec.convert(
        {fact: profile[fact] for fact in _FACTS} | {"player": profile["player"] or ""}, Person
    )


def find_again(data: View, people: Sequence[Person]) -> list[Person | None]:
    """Each man as the data has him now, in the same season if it can. None if nobody is surely he."""

    def careers(ids: list[str]) -> dict[str, list[Person]]:
        found: dict[str, list[Person]] = {}
        for row in data.profiles.select(_FACTS).filter(pl.col("player_id").is_in(ids)).iter_rows(named=True):
            found.setdefault(row["player_id"], []).append(person_of(row))
        return found

    def one(man: Person) -> Person | None:
        own_id = data.current_id(man.player_id)
        fits = [_fit(man, by_id[own_id], same_id=True)] if own_id in by_id else []
        if not fits or (man.player and not fits[0][0] >= _SAME_SPELL):
            named = (data.names.search(name) for name in {man.player, man.full_name} if name)
            ids = {i for found in named for i in found.filter(pl.col("fit") <= _WHOLE_WORDS)["player_id"]}
            fits += [_fit(man, career, same_id=False) for career in careers(list(ids - {own_id})).values()]
        best = max((score for score, _ in fits), default=0)
        leaders = [him for score, him in fits if score == best]
        return leaders[0] if best and len(leaders) == 1 else None

    by_id = careers([data.current_id(man.player_id) for man in people])
    return [one(man) for man in people]


_SAME_SPELL, _SAME_ID = 6, 3


def _fit(man: Person, career: list[Person], same_id: bool) -> tuple[int, Person]:
    """Points for a career being his, 0 if it is not, and its season nearest to his."""
    him = min(career, key=lambda other: (other.season != man.season, abs(_years_between(man, other))))
    at_his_club = [other for other in career if man.team and fold(other.team or "") == fold(man.team)]
    # One fact that differs, for a man of that id at that club, is a correction.
    if _contradictions(man, him) > (same_id and bool(at_his_club)):
        return 0, him
    born = man.birth_year and man.birth_year == him.birth_year and man.nation and him.nation
    points = _SAME_ID * same_id + _SAME_SPELL * (him in at_his_club and him.season == man.season)
    return points + bool(at_his_club) + bool(born or (man.birth_date and him.birth_date)), him


def _years_between(man: Person, him: Person) -> int:
    first, second = ((person.season or "")[:4] for person in (man, him))
    return int(second) - int(first) if first.isdigit() and second.isdigit() else 0


def _contradictions(man: Person, him: Person) -> int:
    def known(fact: str) -> bool:
        return None not in (getattr(man, fact), getattr(him, fact))

    def gap(fact: str) -> float:
        return float(getattr(him, fact) - getattr(man, fact)) if known(fact) else 0

    years = _years_between(man, him)
    # An export may give his age in that season, or on its own day.
    wrong_age = not min(0, years) - 3 <= gap("age") <= max(0, years) + 3
    return sum(
        [
            man.birth_date != him.birth_date if known("birth_date") else bool(gap("birth_year")) or wrong_age,
            abs(gap("height")) > 5,
            known("gender") and man.gender != him.gender,
            known("position") and (man.position == "GK") != (him.position == "GK"),
            known("nation")
            and nation_code(man.nation or "") != nation_code(him.nation or "")
            and not (known("birth_date") or known("birth_year")),
        ]
    )
