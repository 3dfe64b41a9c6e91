"""Whom the rows of a user's own sheet mean."""

from collections import defaultdict
from typing import Any

import polars as pl

from scoutline.domain.text import fold
from scoutline.people.names import name_points, name_words, telling_words

_ENOUGH_OF_A_NAME = 4.0
_CLUB_WORDS = {"utd": "united", "munchen": "munich"}


def find_in_sheet(sheet: pl.DataFrame, profiles: pl.DataFrame) -> pl.DataFrame:
    """The sheet with each row's `player_id`, or null and a `problem` where it fits nobody or several."""
    people = profiles.group_by("player_id", maintain_order=True).agg(
        pl.col("player", "full_name", "birth_year").last(ignore_nulls=True),
        pl.col("teams").explode().drop_nulls().unique(),
    )
    by_word: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for person in people.iter_rows(named=True):
        person["names"] = name_words(person["player"], person["full_name"])
        for word in telling_words(person["names"]):
            by_word[word].append(person)
    known = set(people["player_id"])
    fits = [
        [row["player_id"]] if row["player_id"] in known else _fitting(row, by_word)
        for row in sheet.iter_rows(named=True)
    ]
    teams = dict(people.select("player_id", "teams").iter_rows())
    elsewhere = [
        len(ids) == 1 and bool(team) and not _is_at(_club_words(team), teams[ids[0]])
        for ids, team in zip(fits, sheet["team"], strict=True)
    ]
    return sheet.with_columns(
        other_club=pl.Series(elsewhere, dtype=pl.Boolean),
        player=pl.coalesce("player", "player_id"),
        player_id=pl.Series([ids[0] if len(ids) == 1 else None for ids in fits], dtype=pl.String),
        problem=pl.Series(
            [
                None if len(ids) == 1 else f"fits {', '.join(ids[:4])}" if ids else "fits nobody"
                for ids in fits
            ],
            dtype=pl.String,
        ),
    )


def _fitting(row: dict[str, Any], by_word: dict[str, list[dict[str, Any]]]) -> list[str]:
    """The people whose name fits best. A club or a birth year in the row chooses among namesakes."""
    names, club = name_words(row["player"]), _club_words(row["team"] or "")
    points = {}
    for person in (person for word in telling_words(names) for person in by_word.get(word, ())):
        if (
            None not in (row["birth_year"], person["birth_year"])
            and row["birth_year"] != person["birth_year"]
        ):
            continue
        fit = max(max(name_points(a, b), name_points(b, a)) for a in names for b in person["names"])
        at_club = _is_at(club, person["teams"])
        # The same surname under another first name is someone else, unless the club agrees.
        if fit >= _ENOUGH_OF_A_NAME and (at_club or fit >= 6 or (len(names[0]) == 1 and not club)):
            points[person["player_id"]] = fit + 3 * at_club
    return sorted(who for who, fit in points.items() if fit == max(points.values()))


def _is_at(club: set[str], teams: list[str]) -> bool:
    return any(_is_short_for(club, words) or _is_short_for(words, club) for words in map(_club_words, teams))


def _club_words(team: str) -> set[str]:
    return {_CLUB_WORDS.get(word, word) for word in fold(team).split()} - {"fc", "cf", "sc", "afc"}


def _is_short_for(short: set[str], long: set[str]) -> bool:
    """`Man City` for `Manchester City`."""
    return bool(short) and all(
        any(other == word or (len(word) >= 3 and other.startswith(word)) for other in long) for word in short
    )
