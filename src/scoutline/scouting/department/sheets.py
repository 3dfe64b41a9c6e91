"""Reading a sheet of reports, targets or availability: a department's own, or an export that comes back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from scoutline.domain.currency import SIGN
from scoutline.domain.errors import InputError
from scoutline.domain.notices import joined
from scoutline.domain.text import listed, printable
from scoutline.readers.grids import Grid, column_key, read_grids
from scoutline.readers.sources import gathered

_SHARED = {
    "player": ("player", "player name", "name", "target", "full name"),
    "team": ("team", "club", "current club", "current team"),
    "player_id": ("player id",),
    "dataset": ("dataset",),
    "version": ("version",),
}
HEADINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "reports": {
        "id": ("report id",),
        "author": ("author", "scout", "scout name", "by", "observer"),
        "date": ("date", "match date", "date seen", "report date"),
        "match": ("match", "match seen", "game", "fixture", "opponent"),
        "grade": ("grade", "rating", "mark"),
        "recommendation": ("recommendation", "verdict", "decision", "action"),
        "text": ("text", "report", "notes", "note", "comments", "comment", "summary"),
        "links": ("links", "link", "video", "url"),
    },
    "targets": {
        "id": ("target id", "target"),
        "stage": ("stage", "status"),
        "rank": ("rank", "priority", "order"),
        "position": ("position", "pos"),
        "owner": ("owner", "scout", "responsible", "assigned to"),
        "asking_price": ("asking price", "fee", "transfer fee", "price", "asking"),
        "wage": ("wage", "wages", "wage a week", "weekly wage", "salary", "annual salary", "monthly salary"),
        "currency": ("currency",),
        "kind": ("kind", "kind of deal"),
        "years": ("years", "contract years"),
        "agent_share": ("agent share", "agent's share, %"),
        "note": ("note", "notes", "comment", "comments"),
    },
    "availability": {
        "state": ("availability", "state", "status", "reason"),
        "until": (
            "until",
            "injured until",
            "out until",
            "back",
            "back on",
            "return",
            "return date",
            "expected return",
        ),
        "source": ("source", "from", "told by"),
        "date": ("date", "as of", "updated", "heard"),
    },
}
# Headings that tell a sheet of reports from one of targets.
_TELLING = {
    "reports": (
        "Date",
        "Match",
        "Grade",
        "Rating",
        "Recommendation",
        "Verdict",
        "Author",
        "Text",
        "Report id",
    ),
    "targets": ("Stage", "Owner", "Asking price", "Status", "Rank", "Priority", "Fee", "Wage", "Wage a week"),
}


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    columns: dict[str, list[int]]  # Where each known column stands. An amount may stand in two currencies.
    others: list[int]

    @property
    def is_export(self) -> bool:
        return {"player_id", "dataset"} <= self.columns.keys()

    def cells(self, name: str) -> list[str | None]:
        """In an export, `N/A` or `-` is what somebody wrote, and not an empty cell."""
        if name not in self.columns:
            return [None] * self.grid.cells.height
        grid, column = self.grid, self.columns[name][0]
        if self.is_export and grid.as_written is not None:
            return list(map(plain, grid.as_written.to_series(column).gather(grid.row_numbers - 1)))
        return list(map(plain, grid.text(column)))

    @cached_property
    def hyperlinks(self) -> list[list[str]]:
        """Those of each row."""
        columns = map(self.grid.hyperlinks, range(len(self.grid.header)))
        return [list(dict.fromkeys(filter(None, links))) for links in zip(*columns, strict=True)]

    def rest(self, row: int) -> list[str]:
        """The cells that have no place of their own, in words. Nothing that a scout wrote is dropped."""
        cells = self.grid.cells.row(row)
        return [f"{self.grid.header[n]}: {cells[n]}".removeprefix(": ") for n in self.others if cells[n]]

    def where(self, row: int) -> str:
        return f"{Path(self.grid.label).name}, row {self.grid.row_numbers[row]:,}"

    @contextmanager
    def at(self, row: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            words = [f"{self.where(row)}:", error.notice, "Nothing was imported."]
            raise InputError(joined(words)) from error


def plain(text: str | None) -> str | None:
    """Our own CSV puts an apostrophe before what a spreadsheet would run."""
    return re.sub(r"^'([=+\-@])", r"\1", printable(text or "").strip()) or None


def with_lines(text: str | None, lines: Sequence[str]) -> str | None:
    """Each line that the text does not have yet is added."""
    return (
        "\n".join([text or "", *(line for line in lines if f"\n{line}\n" not in f"\n{text}\n")]).strip()
        or None
    )


def read_sheets(path: Path, kind: str, computed: tuple[str, ...] = ()) -> list[Sheet]:
    """Every table of that kind in the file. `computed` are the columns that only our export adds."""
    headings = _SHARED | HEADINGS[kind]
    with gathered([path]) as sources:
        expected = [name for names in headings.values() for name in names]
        grids = [grid for source in sources for grid in read_grids(source, expected)]
    if any(grid.has("about this pack") or grid.has("the fee is the") for grid in grids):
        raise InputError(
            f"{path.name} is a pack, which is only for reading. Nothing was imported. Write a list's notes "
            "on its page. The sheets that come back are those that the board and the reports export."
        )
    # The second sheet of the board's export is its history.
    tables = [
        _sheet(grid, headings, computed) for grid in grids if not (grid.has("change") and grid.has("was"))
    ]
    if not (sheets := list(filter(None, tables))):
        seen = listed([heading for grid in grids for heading in grid.header if heading], 20) or "none"
        raise InputError(f"{path.name} needs a column 'Player'. Its columns are: {seen}.")
    if kind not in _TELLING:
        return sheets
    [other] = _TELLING.keys() - {kind}
    if not (sheets := [sheet for sheet in sheets if _telling(sheet, other) <= 2 * _telling(sheet, kind)]):
        raise InputError(
            f"{path.name} looks like a sheet of {other}, and not of {kind}. Nothing was imported. "
            f"If it does hold {kind}, give it columns such as {', '.join(_TELLING[kind][:3])}."
        )
    return sheets


def _sheet(grid: Grid, headings: Mapping[str, Sequence[str]], computed: tuple[str, ...]) -> Sheet | None:
    if grid.cut_short:
        raise InputError(f"{grid.label}: the file is cut off in the middle of its last row.")
    keys, is_export = list(map(_key, grid.header)), grid.has("player id") and grid.has("dataset")
    columns: dict[str, list[int]] = {}
    for name, names in headings.items():
        key = next((key for key in map(_key, names) if key in keys), None)
        if key and (is_export or name not in ("id", "version")):
            columns[name] = [n for n, own in enumerate(keys) if own == key][: 2 if is_export else 1]
    if "player" not in columns:
        return None
    used, skipped = {n for places in columns.values() for n in places}, set(map(_key, computed * is_export))
    is_man = ~grid.text(columns["player"][0]).str.contains(r"(?i)^totals?:?$").fill_null(False)
    men = replace(grid, cells=grid.cells.filter(is_man), row_numbers=grid.row_numbers.filter(is_man))
    return Sheet(men, columns, [n for n, key in enumerate(keys) if n not in used and key not in skipped])


def _telling(sheet: Sheet, kind: str) -> int:
    return len(set(map(_key, sheet.grid.header)) & set(map(_key, _TELLING[kind])))


def _key(heading: str) -> str:
    """`Asking price (€m)` or `asking_price_gbp` is `Asking price`."""
    return column_key(SIGN.sub("", heading.partition("(")[0]))
