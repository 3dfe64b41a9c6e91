"""Whom a typed name means, and who the man of an earlier record is now. His id may have changed since."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import date
from typing import Any

import msgspec
import polars as pl

from scoutline.data.prices import described_people
from scoutline.data.view import View
from scoutline.domain.seasons import season_order
from scoutline.domain.text import fold
from scoutline.store.people import Person

_FACTS = Person.__struct_fields__
_TYPED = pl.Schema(
    {"player": pl.String(), "team": pl.String(), "age": pl.Int32(), "positions": pl.String()}
    | {"nation": pl.String(), "birth_date": pl.Date(), "birth_year": pl.Int32(), "gender": pl.String()}
)
_MOST_CANDIDATES = 8
_SAME_ID = 20  # How many times likelier it makes a man that he has the id which the record has.
# A user's own table may number its rows afresh, and an id that is made from a name may pass to a namesake.
_PROVIDERS_ID = re.compile(r"(?!table:)\w+:-?[0-9a-f]*\d[0-9a-f]*")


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
    """Whom each typed name or id means, as he is in his latest season."""
    from scoutline.people.sheets import candidates, second_guesses

    people, rows = described_people(data), pl.DataFrame(list(map(astuple, typed)), _TYPED, orient="row")
    found = candidates(rows, people)
    if found.height < rows.height:
        found = pl.concat([second_guesses(rows, people), found])
    # At another club he may have moved, or be a namesake whom the data lacks.
    found = found.with_columns(pl.col("is_sure") & ~pl.col("other_club"))
    fits = {
        row: (ids[:_MOST_CANDIDATES], is_sure) for row, ids, is_sure in found["row", "ids", "is_sure"].rows()
    }
    given = [data.current_id(man.name.strip()) for man in typed]
    careers = _careers(data, [*given, *(player_id for ids, _ in fits.values() for player_id in ids)])
    fits |= {row: ([player_id], True) for row, player_id in enumerate(given) if player_id in careers}

    def match(ids: list[str], is_sure: bool) -> Match:
        latest = tuple(careers[player_id][-1] for player_id in ids)
        return Match(latest[0] if is_sure else None, latest)

    return [match(*fits.get(row, ([], False))) for row in range(len(typed))]


def person_of(profile: dict[str, Any]) -> Person:
    return msgspec.convert(
        {fact: profile[fact] for fact in _FACTS} | {"player": profile["player"] or ""}, Person
    )


def find_again(data: View, people: Sequence[Person]) -> list[Person | None]:
    """Each man as the data has him now, in the same season if it can. None if nobody is surely he."""
    ids: list[str | None] = [data.current_id(man.player_id) for man in people]
    careers = _careers(data, ids)
    unsure = [n for n, man in enumerate(people) if not _is_unchanged(man, careers.get(ids[n] or "", []))]
    if unsure:
        found = _matched(data, [people[n] for n in unsure], [ids[n] for n in unsure])
        careers |= _careers(data, list(found.values()))
        for row, n in enumerate(unsure):
            ids[n] = found.get(row)
    return [
        _nearest(careers[player_id], man.season) if player_id else None
        for man, player_id in zip(people, ids, strict=True)
    ]


def _is_unchanged(man: Person, career: list[Person]) -> bool:
    """Whether the holder of his id is plainly still he. The oldest records have nothing but the id."""
    if not career or not man.player:
        return bool(career)
    him = _nearest(career, man.season)
    if _PROVIDERS_ID.fullmatch(man.player_id) and man.gender in (None, him.gender):
        is_at_his_club = man.team and (man.season, man.team) == (him.season, him.team)
        return bool(fold(man.player) == fold(him.player) or is_at_his_club)
    return man == him


def _matched(data: View, people: list[Person], ids: list[str | None]) -> dict[int, str]:
    from scoutline.people.descriptions import describe_people
    from scoutline.people.evidence import compare
    from scoutline.people.matching import SURE, with_chances

    rows = pl.DataFrame(
        list(map(msgspec.structs.asdict, people)), data.imported_profiles.select(_FACTS).schema
    )
    pairs = compare(describe_people(rows.rename({"position": "positions"})), described_people(data))
    has_his_id = pl.col("who_right") == pl.Series(ids, dtype=pl.String).gather(pairs["row"])
    found = with_chances(pairs, "records", pl.when(has_his_id).then(_SAME_ID).otherwise(1))
    return dict(found.filter(pl.col("chance") >= SURE)["row", "who_right"].rows())


def _careers(data: View, ids: Sequence[str | None]) -> dict[str, list[Person]]:
    """The seasons of those who have these ids, oldest first."""
    rows = data.profiles.select(_FACTS).filter(pl.col("player_id").is_in(list(filter(None, ids))))
    careers: dict[str, list[Person]] = {}
    for row in sorted(rows.iter_rows(named=True), key=lambda row: season_order(row["season"])):
        careers.setdefault(row["player_id"], []).append(person_of(row))
    return careers


def _nearest(career: list[Person], season: str | None) -> Person:
    end = season_order(season or career[-1].season or "")
    return min(reversed(career), key=lambda him: abs(season_order(him.season or "") - end))
