"""Marking players as not available, one at a time or from a sheet."""

import datetime as dt
import re
from typing import Any

import polars as pl
from msgspec.structs import asdict

from scoutline.domain.errors import InputError
from scoutline.domain.text import fold, plural
from scoutline.scouting.answer import Answer
from scoutline.scouting.availability import actions
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import PlayerIndex, Who, player_meant, record_for
from scoutline.scouting.department.sheet_rows import Outcome, Row, rows_of
from scoutline.scouting.department.sheets import Sheet, read_sheets
from scoutline.scouting.department.typed import day_of, past_day, text_of
from scoutline.scouting.reports.dossiers import availability_of
from scoutline.store.department import Availability
from scoutline.store.versions import Transaction

_WORDS = {
    "available": "available|fit|for sale|yes",
    "not for sale": "not for sale|nfs|untouchable",
    "sold": "(already )?(sold|transferred|signed elsewhere)",
    "injured": "injured|injury|out",
}
_ROWS = pl.Schema(
    dict.fromkeys(["player_id", "player", "team", "dataset", "state"], pl.String())
    | {"until": pl.Date(), "source": pl.String(), "date": pl.Date()}
)
_HEADLINE = ("player", "team", "state", "until", "source", "date")


def listing(department: Department, _: object = None) -> Answer:
    index = PlayerIndex.of(department)
    with department.reading() as records:
        people = {
            who.records: who for who in index.located(a.player for a in records.all(Availability)).values()
        }
        said = [(who, availability_of(records, who.records)) for who in people.values()]
    rows = pl.DataFrame(
        [asdict(mark) | who.columns for who, mark in said if mark and mark.rules_him_out], _ROWS
    )
    return Answer(
        "Not available", rows.sort("date", descending=True, maintain_order=True), headline=_HEADLINE
    )


def set_one(department: Department, asked: actions.SetAvailability) -> Answer:
    fields = _checked(asked.state, day_of(asked.until), asked.source, day_of(asked.date))
    who = player_meant(department, asked.player, asked.dataset, asked.team, asked.new)
    with department.change(asked) as records:
        mark = _write(records, who, fields)
    rows = pl.DataFrame([asdict(mark) | who.columns], _ROWS)
    is_over = mark.until is not None and not mark.rules_him_out
    title = (
        f"{who.name} is marked as {mark.status}."
        + " That day has passed, so he stays in the lists." * is_over
    )
    return Answer(title, rows, headline=_HEADLINE)


def take_in(department: Department, asked: actions.ImportAvailability) -> Answer:
    outcome, read, changed = Outcome(), list[Row[Availability]](), 0
    for sheet in read_sheets(asked.path, "availability"):
        read += rows_of(department, sheet, Availability, _said(sheet), asked.dataset, outcome)
    with department.change(asked, asked.dry_run) as records:
        for row in (row for row in read if row.cells):
            # Two rows may be about a man who had no record until the first of them.
            own = row.who.records or (record_for(records, row.who),)
            held, fields = availability_of(records, own), row.cells
            if held and all(
                getattr(held, name) == value for name, value in fields.items() if value or name == "until"
            ):
                continue
            if held and (fields["date"] or held.date) < held.date and not asked.overwrite:
                outcome.leave(row, f"The department has later news: {held}.")
                continue
            _write(records, row.who, fields)
            changed += 1
        title = f"The availability of {plural(changed, 'player')} has changed."
        return outcome.answer(records, title, {"changed": changed}, read, asked.dry_run, "not used")


def _write(records: Transaction, who: Who, fields: dict[str, Any]) -> Availability:
    """The fields are one piece of news, so they replace the earlier one whole."""
    fields = fields | {
        "source": fields["source"] or records.author,
        "date": fields["date"] or dt.date.today(),
    }
    held = [
        each
        for player in who.records or [record_for(records, who)]
        for each in records.all(Availability, player)
    ]
    if not held:
        return records.add(Availability(record_for(records, who), **fields))
    return [records.update(each, **fields) for each in held][-1]


def _checked(typed: str, until: dt.date | None, source: str | None, day: dt.date | None) -> dict[str, Any]:
    """The day may also stand in the state, as in `injured until 1 March 2027`."""
    words, *rest = re.split(r"(?i)\s+(?:until|till|to)\s+", typed, maxsplit=1)
    if not (
        state := next((name for name, known in _WORDS.items() if re.fullmatch(known, fold(words))), None)
    ):
        raise InputError(
            f"'{typed[:80]}' is not an availability. Write not for sale, sold, injured or available."
        )
    until = until or day_of("".join(rest))
    if state == "injured" and not until:
        raise InputError("Say until which day he is injured. A guess will do: you can change it later.")
    return {
        "state": state,
        "until": None if state == "available" else until,
        "source": text_of(source, "source", 300, lines=False),
        "date": past_day(day, "The news"),
    }


def _said(sheet: Sheet) -> list[dict[str, Any]]:
    """Each row's fields. A row that says nothing has none."""
    if not {"state", "until"} & sheet.columns.keys():
        raise InputError(
            "The sheet needs a column 'Availability', with not for sale, sold, injured or available."
        )
    untils, days = (
        sheet.grid.dates(sheet.columns[name][0])
        if name in sheet.columns
        else [None] * sheet.grid.cells.height
        for name in ("until", "date")
    )
    rows = []
    for row, (state, until, source, day) in enumerate(
        zip(sheet.cells("state"), untils, sheet.cells("source"), days, strict=True)
    ):
        with sheet.at(row):
            rows.append(_checked(state or "injured", until, source, day) if state or until else {})
    return rows
