"""Finding a club by what a person types."""

from typing import Any

import polars as pl

from scoutline.data import derived
from scoutline.data.stored import Stored
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import season_order
from scoutline.domain.text import fold

_MOST_LISTED = 12


@derived.in_memory(reads=())
def latest_clubs(data: Stored) -> pl.DataFrame:
    """Each club as it was last seen, with its `folded` name."""
    ends = pl.col("season").replace_strict({s: season_order(s) for s in data.seasons}, default=None)
    clubs = data.clubs.sort(ends, "competition").unique("club_id", keep="last", maintain_order=True)
    return clubs.with_columns(folded=pl.Series([fold(name) for name in clubs["team"]], dtype=pl.String))


def clubs_named(data: Stored, text: str, gender: str | None = None, *, partly: bool = True) -> pl.DataFrame:
    """Those with that id or name; else, if `partly`, those whose names hold it. `gender` settles a tie."""
    clubs, name = latest_clubs(data), pl.col("folded")
    tests = [pl.col("club_id") == text.strip(), name == fold(text)]
    if partly and fold(text):
        tests += [(" " + name + " ").str.contains(f" {fold(text)} "), name.str.contains(fold(text))]
    found = next((some for test in tests if (some := clubs.filter(test)).height), clubs.clear())
    alike = found.filter(gender=gender) if gender else found
    return alike if alike.height else found


def find_club(data: Stored, text: str, option: str, gender: str | None = None) -> dict[str, Any]:
    """The one club meant, as last seen. `option` is where the user typed it."""
    found, named = clubs_named(data, text, gender), f"{{option:{option}}}"
    if found.is_empty():
        raise NotFoundError(Notice("no_club", f"{named}: no club is called '{{text}}'.", text=text))
    if found.height > 1:
        lines = found.head(_MOST_LISTED).select("club_id", "team", "competition", "season").rows()
        choice = "".join("\n  {}  {} ({}, {})".format(*line) for line in lines)
        words = f"{named}: {found.height} clubs fit '{{text}}'. Give more of the name, or an id:{{choice}}"
        raise InputError(Notice("club_namesakes", words, text=text, choice=choice))
    return found.row(0, named=True)
