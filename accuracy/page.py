"""Each table of the page follows a comment with its name, and is measured by the function of that name."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/accuracy.md"
TABLES = {}
_PLACE = r"(<!-- {} -->\n)((?:\|.*\n)*)"


def table(measure):
    """`measure` takes a Bench and yields rows, each a dict from heading to cell."""
    TABLES[measure.__name__] = measure
    return measure


def with_table(page, name, rows):
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    lines = [headings, ["---"] * len(headings), *([_cell(row.get(h)) for h in headings] for row in rows)]
    text = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    page, found = re.subn(_PLACE.format(name), lambda old: old[1] + text, page)
    if found != 1:
        raise ValueError(f"The page needs one line <!-- {name} -->.")
    return page


def rows_of(page, name):
    lines = re.search(_PLACE.format(name), page)[2].splitlines()
    headings, _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in lines)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def _cell(value):
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else value


def shown(value, digits):
    return None if value is None else f"{value:.{digits}f}"


def percent(share, digits=1):
    return f"{share:.{digits}%}"


def by(rows, *keys):
    """The rows of a frame as dicts, by the value of one column or the values of several."""
    return {
        row[keys[0]] if len(keys) == 1 else tuple(row[key] for key in keys): row for row in rows.to_dicts()
    }
