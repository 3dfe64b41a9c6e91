"""
Which Transfermarkt player each of a dataset's people is.

Each candidate gets log-odds from name, birth, nation, position and club. They become chances against the
other candidates and against "he is not in the list". A first pass leaves clubs out; its sure links show which
Transfermarkt club each team is, and a second pass uses that.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import Any

import polars as pl

from scoutline.domain.nations import is_nation, nation_code
from scoutline.domain.positions import LINE
from scoutline.people.names import UNLIKE, Name, name_points, name_words, telling_words

SURE = 0.9  # The chance from which a match is a link.
DOUBTFUL = 0.1
_PRIOR = -7.5
_NOT_WORTH_KEEPING = -8.0
_STRANGER = -6.0
_PLAYING_AGES = range(15, 46)
LINKS = pl.Schema({"player_id": pl.String(), "candidate_id": pl.Int64(), "score": pl.Float64()})


@dataclass(slots=True)
class _Person:
    player_id: str
    names: list[Name]
    birth_date: date | None
    years: range  # Of birth, as far as they are known.
    year_is_known: bool
    nation: str | None
    lines: set[str]
    height: float | None
    clubs: set[tuple[str, int]]  # With the first year of the season; 0 if undated.


@dataclass(slots=True)
class _Listed:
    transfermarkt_id: int
    names: list[Name]
    birth_date: date | None
    nation: str | None
    birth_nation: str | None
    line: str | None
    height: float | None
    club_id: int | None
    last_season: int | None


_Scored = list[tuple[float, _Listed]]


def match_people(profiles: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """Each person's best candidate, and the chance that it is he. Transfermarkt lists only men."""
    people = _people(profiles.filter(pl.col("gender").ne_missing("women")))
    index = _Index(players)
    scored = [index.candidates(person) for person in people]
    clubs = _Clubs(people, scored)
    scored = [
        [(points + clubs.points(person, man), man) for points, man in found]
        for person, found in zip(people, scored, strict=True)
    ]
    scored = _without_the_taken(people, scored)
    rows = [(person.player_id, *_best(found)) for person, found in zip(people, scored, strict=True) if found]
    return pl.DataFrame(
        [(who, man.transfermarkt_id, round(chance, 3)) for who, man, chance in rows], LINKS, orient="row"
    )


def _people(profiles: pl.DataFrame) -> list[_Person]:
    year = pl.col("season").str.head(4).cast(pl.Int32, strict=False)
    people = profiles.group_by("player_id", maintain_order=True).agg(
        pl.col("birth_date", "birth_year", "nation", "height").last(ignore_nulls=True),
        names=pl.col("player").append(pl.col("full_name")).drop_nulls().unique(maintain_order=True),
        positions=pl.col("positions").explode().append(pl.col("position")).drop_nulls().unique(),
        teams=pl.col("teams").filter(~pl.col("tournament").fill_null(False)),
        years=year.fill_null(0).filter(~pl.col("tournament").fill_null(False)),
        first_year=year.min(),
        born_about=(year - pl.col("age")).median(),
    )
    return [_person(**row) for row in people.iter_rows(named=True)]


def _person(
    player_id: str, birth_date: date | None, birth_year: int | None, nation: str | None, **row: Any
) -> _Person:
    year = birth_date.year if birth_date else birth_year
    if year:
        years = range(year, year + 1)
    elif row["born_about"]:
        # An age may be as at the season's start, its end, or a later day of export.
        years = range(int(row["born_about"]) - 1, int(row["born_about"]) + 3)
    elif row["first_year"]:
        years = range(row["first_year"] - _PLAYING_AGES.stop, row["first_year"] - _PLAYING_AGES.start + 1)
    else:
        years = range(1950, 2050)
    return _Person(
        player_id,
        name_words(*row["names"]),
        birth_date,
        years,
        bool(year),
        nation_code(nation) if nation and is_nation(nation) else None,
        {LINE[position] for position in row["positions"]},
        row["height"],
        {
            (team, start)
            for teams, start in zip(row["teams"], row["years"], strict=True)
            for team in teams or ()
        },
    )


class _Index:
    def __init__(self, players: pl.DataFrame) -> None:
        self.by_word: dict[str, list[_Listed]] = defaultdict(list)
        self.by_year_and_start: dict[tuple[int, str], list[_Listed]] = defaultdict(list)
        self.by_date: dict[date, list[_Listed]] = defaultdict(list)
        self.namesakes: Counter[Name] = Counter()
        columns = ["birth_date", "nation", "birth_nation", "line", "height", "club_id", "last_season"]
        players = players.with_columns(
            in_full=pl.concat_str("first_name", "last_name", separator=" "),
            line=pl.col("position").replace(LINE),
        )
        for number, name, in_full, code, *facts in players.select(
            "transfermarkt_id", "name", "in_full", "code", *columns
        ).iter_rows():
            man = _Listed(number, name_words(name, in_full if in_full != name else None, code), *facts)
            self.namesakes.update(man.names)
            words = telling_words(man.names)
            for word in words:
                self.by_word[word].append(man)
            if man.birth_date:
                self.by_date[man.birth_date].append(man)
                for start in {word[:4] for word in words}:
                    self.by_year_and_start[man.birth_date.year, start].append(man)

    def candidates(self, person: _Person) -> _Scored:
        words = telling_words(person.names)
        found: list[_Listed] = []
        if born := person.birth_date:
            found += self.by_date.get(born, ())
            if born.day <= 12:
                found += self.by_date.get(date(born.year, born.day, born.month), ())
        if len(person.years) < 5 and not person.birth_date:
            found += [
                man
                for year in person.years
                for word in words
                for man in self.by_year_and_start.get((year, word[:4]), ())
            ]
        # His rarest words find him even if a birth date is wrong or missing.
        lists = sorted(
            (self.by_word[word] for word in words if word in self.by_word),
            key=lambda men: (len(men), men[0].transfermarkt_id),
        )
        for men in lists[: 1 if person.year_is_known else 3]:
            found += [
                man
                for man in men
                if not man.birth_date or person.years.start - 1 <= man.birth_date.year <= person.years.stop
            ]
        scored = []
        for _, man in sorted({man.transfermarkt_id: man for man in found}.items()):
            points = _PRIOR + _fact_points(person, man)
            if (
                points + 9 > _NOT_WORTH_KEEPING
                and (points := points + self._name_points(person, man)) > _NOT_WORTH_KEEPING
            ):
                scored.append((points, man))
        return scored

    def _name_points(self, person: _Person, man: _Listed) -> float:
        """A name that many share says less."""
        points, ours, theirs = max(
            ((name_points(ours, theirs), ours, theirs) for ours in person.names for theirs in man.names),
            default=(UNLIKE, (), ()),
        )
        # A nickname is one word. Two full names with nothing in common are two men, whatever their birthdays.
        if points == UNLIKE and all(len(name) > 1 for name in (*person.names, *man.names)):
            return _STRANGER
        if points <= 1:
            return points
        if points >= 7:
            return points - math.log(self.namesakes[theirs])
        shared = [len(self.by_word[word]) for word in set(ours) & set(theirs) if word in self.by_word]
        return points - 0.5 * math.log(min(shared, default=1))


def _fact_points(person: _Person, man: _Listed) -> float:
    points = _birth_points(person, man.birth_date) if man.birth_date else 0.0
    if person.nation and man.nation:
        points += 1.5 if person.nation == man.nation else 1.0 if person.nation == man.birth_nation else -2.0
    if person.lines and man.line:
        if man.line in person.lines:
            points += 0.5
        elif "GK" in (man.line, *person.lines):
            points -= 7.0
        elif "MF" not in (man.line, *person.lines):
            points -= 1.5
    if person.height and man.height:
        gap = abs(person.height - man.height)
        points += 0.7 if gap <= 2 else -2.0 if gap > 7 else 0.0
    return points


def _birth_points(person: _Person, born: date) -> float:
    if own := person.birth_date:
        if own == born:
            return 7.5
        # A slip in one part of a date is common. Slips in two are not.
        slips = (own.year != born.year) + (own.month != born.month) + (own.day != born.day)
        return (
            -1.0
            if slips == 1 or (own.year, own.month, own.day) == (born.year, born.day, born.month)
            else -5.0
        )
    if born.year not in person.years:
        return -3.5
    return 2.5 if person.year_is_known else 1.5 if len(person.years) < 5 else 0.0


def _best(found: _Scored) -> tuple[_Listed, float]:
    points, man = max(found, key=lambda candidate: candidate[0])
    return man, math.exp(points) / (1 + sum(math.exp(other) for other, _ in found))


class _Clubs:
    """What the sure links say of each team: which club it is, and whether Transfermarkt lists its squad."""

    def __init__(self, people: list[_Person], scored: list[_Scored]) -> None:
        votes: dict[str, Counter[int]] = defaultdict(Counter)
        squad: Counter[tuple[str, int]] = Counter()
        listed: Counter[tuple[str, int]] = Counter()
        for person, found in zip(people, scored, strict=True):
            squad.update(person.clubs)
            if found and (best := _best(found))[1] >= SURE:
                man = best[0]
                listed.update(
                    (team, year) for team, year in person.clubs if (man.last_season or year) >= year
                )
                for team in {team for team, _ in person.clubs} if man.club_id else ():
                    votes[team][man.club_id or 0] += 1
        leaders = {team: counts.most_common(1)[0] for team, counts in votes.items()}
        self.club_ids = {team: club for team, (club, count) in leaders.items() if count >= 3}
        self.covered = {club for club, size in squad.items() if size >= 8 and listed[club] >= 0.7 * size}

    def points(self, person: _Person, man: _Listed) -> float:
        # The list has only the last club that each man had in the leagues that it covers.
        points = 3.5 * any(self.club_ids.get(team, -1) == man.club_id for team, _ in person.clubs)
        if covered := [year for _, year in person.clubs & self.covered]:
            # Files made during a season may lack its newcomers.
            missed = max(covered) - (man.last_season or max(covered))
            points += 1.5 if missed <= 0 else -1.5 if missed == 1 else -3.0
        return points


def _without_the_taken(people: list[_Person], scored: list[_Scored]) -> list[_Scored]:
    """A man is not two people at once: he is a weaker candidate for all but the one he clearly fits best."""
    claims: dict[int, list[tuple[float, _Person]]] = defaultdict(list)
    for person, found in zip(people, scored, strict=True):
        for points, man in found:
            if points > 0:
                claims[man.transfermarkt_id].append((points, person))

    def against_rivals(points: float, person: _Person, man: _Listed) -> float:
        years = {year for _, year in person.clubs}
        rivals = [
            math.exp(rival_points)
            for rival_points, rival in claims.get(man.transfermarkt_id, ())
            if rival is not person
            and (rival_points > points + 2 or not years or any(year in years for _, year in rival.clubs))
        ]
        return points - math.log1p(sum(rivals))

    return [
        [(against_rivals(points, person, man), man) for points, man in found]
        for person, found in zip(people, scored, strict=True)
    ]
