"""Whom and which record each row of a sheet is about, and what an import says of its work."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import polars as pl

from scoutline.data.recognising import Typed, person_of
from scoutline.data.view import View
from scoutline.domain.errors import ClashError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import NAMES
from scoutline.domain.text import fold, listed
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import HANDLE, PlayerIndex, Who, as_typed
from scoutline.scouting.department.sheets import Sheet
from scoutline.store.department import Availability, Player, Report, Target
from scoutline.store.log import of_this_change
from scoutline.store.people import Person
from scoutline.store.versions import Transaction

Held = TypeVar("Held", Report, Target, Availability)


@dataclass
class Row(Generic[Held]):
    sheet: Sheet
    number: int
    cells: dict[str, Any]
    who: Who
    exported: Held | None = None  # The record as it went out, if this workspace exported the row.
    version: str | None = None

    @property
    def is_untraced(self) -> bool:
        """It is from an export, but nothing says what it held when it went out. So it overwrites nothing."""
        return (
            self.sheet.is_export
            and not self.exported
            and bool(self.sheet.grid.text("player id")[self.number])
        )


@dataclass
class Outcome:
    """What was not applied, and why."""

    left: list[tuple[str, str, str]] = field(default_factory=list)

    def leave(self, row: Row[Any], why: str) -> None:
        self.left.append((row.sheet.where(row.number), row.who.name, why))

    @contextmanager
    def unless_it_clashes(self, row: Row[Any]) -> Iterator[None]:
        try:
            yield
        except ClashError as clash:
            self.leave(row, clash.values["what"])

    def answer(
        self,
        records: Transaction,
        title: str,
        counts: Mapping[str, int],
        rows: list[Row[Any]],
        dry_run: bool,
        other_columns: str = "kept as text",
    ) -> Answer:
        unlinked = list(dict.fromkeys(row.who.name for row in rows if not (row.who.person or row.exported)))
        guessed = {(t.name, t.team, row.who.name, row.who.team) for row in rows if (t := row.who.typed)}
        others = list(
            dict.fromkeys(filter(None, (r.sheet.grid.header[n] for r in rows for n in r.sheet.others)))
        )
        notes = [
            f"Not surely in the data, and kept by name until you link them: {listed(unlinked, 20)}."
        ] * bool(unlinked)
        notes += [f"These columns are {other_columns}: {listed(others, 20)}."] * bool(others)
        if self.left:
            notes.append(
                Notice("clash", "Some cells are not applied. For those that clash, see {option:overwrite}.")
            )
        details = {
            "Changes": of_this_change(records),
            "Not applied": pl.DataFrame(self.left, ["row", "player", "reason"], orient="row"),
            "Linked by name": pl.DataFrame(
                sorted(
                    (f"{a} ({b or 'no club'})", f"{c} ({d or 'no club'})")
                    for a, b, c, d in guessed
                    if (a, b) != (c, d)
                ),
                ["in_the_sheet", "in_the_data"],
                orient="row",
            ),
        }
        title += " This is a preview, and nothing has been changed yet." * dry_run
        shown = {name: table for name, table in details.items() if table.height}
        return Answer(title, pl.DataFrame([counts]), tuple(notes), details=shown)


def rows_of(
    department: Department,
    sheet: Sheet,
    kind: type[Held],
    said: list[dict[str, Any]],
    dataset: str | None,
    outcome: Outcome,
) -> list[Row[Held]]:
    """Of copied rows that share an id, the one most like the record keeps it. The rest are new."""
    index, cells = (
        PlayerIndex.of(department),
        {n: sheet.cells(n) for n in ("id", "version", "player", "team")},
    )
    rows: dict[int, Row[Held]] = {}
    claims: dict[int, list[tuple[int, Held]]] = {}
    with department.reading() as records:
        for number, (typed, version) in enumerate(zip(cells["id"], cells["version"], strict=True)):
            record_id = (typed or "").removeprefix("own:").removesuffix(".0")
            by = {"key" if kind is Target else "id": record_id}
            if (past := records.as_of(version)) and (record := past.find(kind, **by)):
                claims.setdefault(record.id, []).append((number, record))
        players = {record.player for found in claims.values() for _, record in found}
        index.players |= {n: records.latest(Player, n) for n in players - index.players.keys()}
    people, skipped = index.located(players), set()
    for found in claims.values():
        who = people[found[0][1].player]
        names = set(map(fold, index.names(who)))
        if own := [(n, record) for n, record in found if fold(cells["player"][n] or "") in names]:
            number, record = max(
                own, key=lambda claim: sum(getattr(claim[1], n, None) == v for n, v in said[claim[0]].items())
            )
            rows[number] = Row(sheet, number, said[number], who, record, cells["version"][number])
        else:
            for number, _ in found:
                skipped.add(number)
                why = f"It now names {cells['player'][number]}. To add it as new, empty its id."
                outcome.leave(Row(sheet, number, said[number], who), why)
    new = [
        number for number in range(sheet.grid.cells.height) if number not in rows and number not in skipped
    ]
    rows |= {
        number: Row(sheet, number, said[number], who)
        for number, who in _players(department, index, sheet, new, dataset)
    }
    return [rows[number] for number in sorted(rows)]


def _players(
    department: Department, index: PlayerIndex, sheet: Sheet, numbers: list[int], dataset: str | None
) -> Iterator[tuple[int, Who]]:
    cells = list(zip(*map(sheet.cells, ("player", "team", "player_id", "dataset")), strict=True))
    positions, ages = (
        sheet.grid.text(n) if sheet.grid.has(n) else [None] * len(cells) for n in ("position", "age")
    )
    by_dataset: dict[str | None, dict[int, Typed]] = {}
    for number in numbers:
        name, team, player_id, own = cells[number]
        with sheet.at(number):
            typed = as_typed(name or "", team)
        if (who := index.by_handle(player_id)) and typed.name in index.names(who):
            yield number, who
            continue
        position, age = (positions[number] or "").upper(), ages[number] or ""
        typed = replace(
            typed, position=position if position in NAMES else None, age=int(age) if age.isdecimal() else None
        )
        # A name that was exported as unlinked stays so.
        is_unlinked = not index.views or HANDLE.fullmatch(player_id or "")
        by_dataset.setdefault(None if is_unlinked else own if own in index.views else "", {})[number] = typed
    for name, rows in by_dataset.items():
        data = None if name is None else index.views.get(name) or department.view(dataset)
        if data:
            people = _with_ids(data, [cells[number][2] or "" for number in rows])
            known = {n: people[key] for n in rows if (key := (cells[n][2], cells[n][0])) in people}
            yield from zip(known, index.in_dataset(data, list(known.values())), strict=True)
            rows = {number: typed for number, typed in rows.items() if number not in known}
        yield from zip(rows, index.guess(data, list(rows.values())), strict=True)


def _with_ids(data: View, ids: list[str]) -> dict[tuple[str | None, str | None], Person]:
    """By id and name, since another source may have given that id to someone else."""
    usual = data.names.default_seasons.filter(pl.col("player_id").is_in(ids))
    profiles = data.profiles.join(usual, ["player_id", "season"], "semi").to_dicts()
    return {(profile["player_id"], profile["player"]): person_of(profile) for profile in profiles}
