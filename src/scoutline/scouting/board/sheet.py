"""The board to a sheet, and from one."""

import io
from pathlib import Path
from typing import Any

import polars as pl

from scoutline.domain.currency import current
from scoutline.domain.text import fold, listed, plural
from scoutline.readers.tables.money import in_euros
from scoutline.scouting.answer import Answer
from scoutline.scouting.board import editing, facts, stages
from scoutline.scouting.department import sheets
from scoutline.scouting.department.desk import Desk
from scoutline.scouting.workbooks import MONEY, table_sheet, workbook
from scoutline.store import files
from scoutline.store.department import Event

_LOOKS = {
    "player": ("Player", 22, "@"),
    "stage": ("Stage", 12, "@"),
    "rank": ("Rank", 6, "0"),
    "team": ("Club", 20, "@"),
    "position": ("Position", 9, "@"),
    "age": ("Age", 5, "0"),
    "level": ("Level", 6, "0"),
    "value": ("Value", 13, MONEY),
    "contract_until": ("Contract until", 11, "mmm yyyy"),
    "owner": ("Owner", 16, "@"),
    "asking_price": ("Asking price", 13, MONEY),
    "wage": ("Wage a week", 11, MONEY),
    "note": ("Note", 44, "@"),
    "scouts": ("Scouts", 30, "@"),
    "changes": ("Changes", 30, "@"),
    "player_id": ("Player id", 22, "@"),
    "dataset": ("Dataset", 12, "@"),
}
_HISTORY = {"time": 21, "author": 16, "player": 22, "change": 22, "was": 40, "now": 40}
_HEADINGS = {
    "stage": ("stage", "status"),
    "rank": ("rank", "priority", "order"),
    "position": ("position", "pos"),
    "owner": ("owner", "scout", "responsible", "assigned to"),
    "asking_price": ("asking price", "fee", "transfer fee", "price", "asking"),
    "wage": ("wage", "wages", "wage a week", "weekly wage", "salary", "annual salary", "monthly salary"),
    "note": ("note", "notes", "comment", "comments"),
}
_FROM_THE_DATA = [*_LOOKS, "reports", "grade", "disagreements", "target"]


def save(answer: Answer, history: pl.DataFrame, path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        return answer.save(path)
    with workbook(buffer := io.BytesIO()) as book:
        table_sheet(book, "Board", answer.rows, _LOOKS, frozen=1)
        looks = {name: (name.capitalize(), width, "@") for name, width in _HISTORY.items()}
        table_sheet(book, "History", history, looks, frozen=0)
    return files.write_atomically(path, buffer.getvalue())


def take_in(desk: Desk, path: str | Path, dataset: str | None) -> Answer:
    found = sheets.read_sheets(path, _HEADINGS, _FROM_THE_DATA)
    people = [sheets.players_in(desk, sheet, dataset) for sheet in found]
    profiles = list(map(facts.today, people))
    added, changed, new_stages = 0, 0, []
    with desk.writing() as book:
        for sheet, theirs, known in zip(found, people, profiles, strict=True):
            rows = _terms(sheet)
            for row in sorted(range(len(rows)), key=lambda row: rows[row].get("rank", len(rows))):
                terms = rows[row]
                with sheet.at(row):
                    if "stage" in terms and not stages.find(book, terms["stage"]):
                        new_stages.append(stages.add(book, terms["stage"]).name)
                    target, is_new = editing.enter(
                        book, theirs[row], facts.facts_of(known[row]), terms.get("stage")
                    )
                    events = len(book.all(Event, player=target.player))
                    editing.apply(book, target, terms)
                added += is_new
                changed += not is_new and len(book.all(Event, player=target.player)) > events
    notes = sheets.remarks(found, [who for theirs in people for who in theirs], "note")
    notes += [f"New stages: {listed(new_stages)}."] * bool(new_stages)
    title = f"Added {plural(added, 'target')}, and changed {changed:,}."
    return Answer(title, pl.DataFrame({"added": [added], "changed": [changed]}), tuple(notes))


def _terms(sheet: sheets.Sheet) -> list[dict[str, Any]]:
    """Each row's filled cells. An amount or a rank that cannot be read, such as `TBC`, goes into the note."""
    cells = {name: sheet.cells(name) for name in _HEADINGS}
    grid = sheet.grid
    numbers = {
        name: grid.numbers(sheet.columns[name], strict=False)
        if name == "rank"
        else in_euros(grid.text(sheet.columns[name]), grid.decimal_comma, current(), is_wage=name == "wage")
        for name in (*editing.AMOUNTS, "rank")
        if name in sheet.columns
    }
    rows = []
    for row in range(sheet.grid.cells.height):
        terms: dict[str, Any] = {name: column[row] for name, column in cells.items() if column[row]}
        note = [terms.pop("note", "")]
        for name in (name for name in numbers if name in terms):
            if (number := numbers[name][row]) is not None and number >= 0 and "-" not in terms[name]:
                terms[name] = max(1, round(number)) if name == "rank" else f"EUR {number:.0f}"
            elif name == "rank" or fold(terms[name]) not in ("free", "free transfer"):
                note.append(f"{sheet.grid.header[sheet.columns[name]]}: {terms.pop(name)}")
        text = "\n".join([*note, *sheet.rest(row)]).strip()
        rows.append(terms | ({"note": text} if text else {}))
    return rows
