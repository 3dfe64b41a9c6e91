"""What a scout typed, as it is stored."""

import datetime as dt
import re
from typing import Any

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.text import one_line, printable
from scoutline.readers.grids.values import parse_dates
from scoutline.scouting.reports.declared import Opinion

MOST_CHARACTERS = 20_000
# Any other kind of address could run a script when it is clicked.
LINK = re.compile(r"(https?://|www\.)\S{1,2000}", re.IGNORECASE)


def checked(asked: Opinion) -> dict[str, Any]:
    """The fields that were given."""
    if len(asked.text or "") > MOST_CHARACTERS or len(asked.match or "") > 300:
        raise InputError(f"A report holds at most {MOST_CHARACTERS:,} characters, and its match 300.")
    said = {
        "text": printable(asked.text or "").strip(),
        "match": one_line(asked.match or ""),
        "date": asked.date and _day(asked.date),
        "grade": asked.grade,
        "recommendation": asked.recommendation,
        "links": tuple(_link(link) for line in asked.links for link in line.split()),
    }
    return {name: value for name, value in said.items() if value}


def _day(typed: str) -> dt.date:
    day: dt.date | None = parse_dates(pl.Series([one_line(typed)]), "The date")[0]
    if day is None:
        raise InputError(f"'{typed}' is not a date. Write it as 2025-03-01.")
    return day


def _link(typed: str) -> str:
    if not LINK.fullmatch(typed):
        raise InputError(f"'{typed[:80]}' is not a link. A link starts with https://.")
    return printable(f"https://{typed}" if typed.lower().startswith("www.") else typed)
