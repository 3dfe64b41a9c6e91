"""A department's own sheets, as it keeps them in Excel."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from scoutline.domain.currency import SIGN
from scoutline.domain.errors import InputError
from scoutline.domain.text import listed, plural
from scoutline.readers.grids import Grid, column_key, read_grids
from scoutline.readers.sources import gathered
from scoutline.scouting.department.desk import Desk, best_guess
from scoutline.scouting.department.register import Who, handle, surely

_WHO = {
    "player": ("player", "player name", "name", "target", "full name"),
    "team": ("team", "club", "current club", "current team"),
    "player_id": ("player id",),
    "dataset": ("dataset",),
}


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    columns: dict[str, int]  # Where each known column stands.
    others: list[int]

    def cells(self, name: str) -> list[str | None]:
        if name not in self.columns:
            return [None] * self.grid.cells.height
        # Our own CSV puts an apostrophe before what a spreadsheet would run.
        return self.grid.text(self.columns[name]).str.replace(r"^'([=+\-@])", "$1").to_list()

    def rest(self, row: int) -> list[str]:
        """The cells that have no place of their own, in words. Nothing that a scout wrote is dropped."""
        cells = self.grid.cells.row(row)
        return [f"{self.grid.header[n]}: {cells[n]}".removeprefix(": ") for n in self.others if cells[n]]

    @contextmanager
    def at(self, row: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            where = f"{self.grid.label}, row {self.grid.row_numbers[row]:,}"
            raise InputError(f"{where}: {error} Nothing was imported.") from error


def read_sheets(
    path: str | Path, headings: Mapping[str, Sequence[str]], ignored: Sequence[str]
) -> list[Sheet]:
    """Every table in the file that names players. `ignored` are the columns that only our export adds."""
    headings, sheets = {**_WHO, **headings}, []
    with gathered([path]) as sources:
        expected = [name for names in headings.values() for name in names]
        grids = [grid for source in sources for grid in read_grids(source, expected)]
    for grid in grids:
        if grid.cut_short:
            raise InputError(f"{grid.label}: the file is cut off in the middle of its last row.")
        keys = [_key(heading) for heading in grid.header]
        found = {
            name: [keys.index(k) for k in map(_key, names) if k in keys] for name, names in headings.items()
        }
        columns = {name: places[0] for name, places in found.items() if places}
        skipped = set(map(_key, ignored)) if "player_id" in columns else set()
        others = [n for n, key in enumerate(keys) if n not in columns.values() and key not in skipped]
        if "player" in columns and not (grid.has("change") and grid.has("was")):  # Not the board's history.
            is_man = ~grid.text(columns["player"]).str.contains(r"(?i)^totals?:?$").fill_null(False)
            men = replace(grid, cells=grid.cells.filter(is_man), row_numbers=grid.row_numbers.filter(is_man))
            sheets.append(Sheet(men, columns, others))
    if not sheets:
        seen = listed([heading for grid in grids for heading in grid.header if heading], 20) or "none"
        raise InputError(f"{Path(path).name} needs a column 'Player'. Its columns are: {seen}.")
    return sheets


def players_in(desk: Desk, sheet: Sheet, dataset: str | None) -> list[Who]:
    register, views = desk.register(), desk.views()
    handles = {handle(number): player for number, player in register.players.items()}
    found: dict[tuple[str | None, ...], Who] = {}
    rows = list(zip(*map(sheet.cells, _WHO), strict=True))
    for row, cells in enumerate(rows):
        name, team, player_id, own_dataset = cells
        if cells in found:
            continue
        if (player := handles.get(player_id or "")) and player.name == name:
            found[cells] = register.located([player.id], views)[player.id]
            continue
        is_unlinked = (player_id or "").startswith("own:")
        data = None if is_unlinked or not views else views.get(own_dataset or "") or desk.view_of(dataset)
        by_id = surely(data, player_id, None) if data and player_id else None
        with sheet.at(row):
            if data and by_id and by_id["player"] == name:
                found[cells] = register.in_dataset(data, [by_id])[0]
            else:
                found[cells] = best_guess(register, data, name or "", team)
    return [found[cells] for cells in rows]


def remarks(sheets: list[Sheet], people: list[Who], kept_in: str) -> list[str]:
    unlinked = list(dict.fromkeys(who.name for who in people if not who.person))
    others = list(
        dict.fromkeys(filter(None, (sheet.grid.header[n] for sheet in sheets for n in sheet.others)))
    )
    unknown = f"{plural(len(unlinked), 'player')} not surely in the data, and kept by name to be linked later"
    return [f"{unknown}: {listed(unlinked, 20)}."] * bool(unlinked) + [
        f"These columns are kept in the {kept_in}: {listed(others, 20)}."
    ] * bool(others)


def _key(heading: str) -> str:
    """`Asking price (€m)` or `asking_price_gbp` is `Asking price`."""
    return column_key(SIGN.sub("", heading.partition("(")[0]))
