"""Filing, reading and correcting reports."""

import datetime as dt
import re
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import polars as pl
from msgspec.structs import asdict

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.text import printable
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import PlayerIndex, Who, as_typed, player_meant, record_for
from scoutline.scouting.department.typed import day_of, past_day, text_of
from scoutline.scouting.reports import actions
from scoutline.scouting.reports.views import against_the_model, latest_first, summary
from scoutline.store.department import Report, signed

_ROWS = pl.Schema(
    {"report_id": pl.Int64()}
    | dict.fromkeys(["player_id", "player", "team", "dataset", "author"], pl.String())
    | {"date": pl.Date(), "match": pl.String(), "grade": pl.Float64(), "recommendation": pl.String()}
    | {"text": pl.String(), "links": pl.List(pl.String), "version": pl.String()}
)
_HEADLINE = ("report_id", "player", "team", "author", "date", "match", "grade", "recommendation", "text")
# Any other kind of address could run a script when it is clicked.
LINK = re.compile(r"(https?://|www\.)\S{1,2000}", re.IGNORECASE)


def reports(department: Department, asked: actions.ListReports) -> Answer:
    who = player_meant(department, asked.player, asked.dataset) if asked.player else None
    with department.reading() as records:
        held = [r for record in (who.records if who else [None]) for r in records.all(Report, record)]
        found, version = latest_first([r for r in held if r.removed == asked.removed]), records.version
    if who is None:
        return Answer("Scouts' reports", _table(department, found, version), headline=_HEADLINE)
    notes = filter(None, [summary(found), *against_the_model(found, who.profile)])
    return Answer(f"Reports on {who.name}", _table(department, found, version, who), tuple(notes), _HEADLINE)


def add(department: Department, asked: actions.AddReport) -> Answer:
    who = player_meant(department, asked.player, asked.dataset, asked.team, asked.new)
    return _file(department, who, asked, time.time())


def send(department: Department, asked: actions.SendReport) -> Answer:
    index, typed = PlayerIndex.of(department), as_typed(asked.player, asked.team)
    with suppress(NotFoundError):  # The data may have changed while the report was waiting.
        who = player_meant(department, asked.player_id, asked.dataset) if asked.player_id else None
        if who and typed.name in index.names(who):
            return _file(department, who, asked, asked.written or time.time())
    [who] = index.guess(index.views.get(asked.dataset or ""), [typed])
    return _file(department, who, asked, asked.written or time.time())


def edit(department: Department, asked: actions.EditReport) -> Answer:
    who = player_meant(department, asked.move_to, asked.dataset) if asked.move_to else None
    with department.change(asked) as records:
        report = department.own(records.get(Report, asked.report_id), "report")
        if report.removed:
            raise InputError("This report has been removed. Put it back first.")
        fields = checked(asked.edits(actions.Opinion), records.base(report))
        report = records.update(report, **fields, **{"player": record_for(records, who)} if who else {})
        version = records.version
    return _one(department, report, version, "Changed")


def set_removed(department: Department, asked: actions.RemoveReport | actions.RestoreReport) -> Answer:
    removed = isinstance(asked, actions.RemoveReport)
    with department.change(asked) as records:
        report = records.set(department.own(records.get(Report, asked.report_id), "report"), removed=removed)
        version = records.version
    return _one(department, report, version, "Removed" if removed else "Put back")


def checked(said: Mapping[str, Any], shown: Mapping[str, Any]) -> dict[str, Any]:
    """What a scout typed, as it is stored. `shown` is the report as his form or sheet had it."""
    day = said.get("date")
    if (day := day_of(day) if isinstance(day, str) else day) != shown.get("date"):
        past_day(day, "A report")
    text = printable(said.get("text") or "").strip() or None
    stored = {
        "date": day,
        "text": text if text == shown.get("text") else text_of(text, "report", 20_000),
        "match": text_of(said.get("match"), "match", 300, lines=False),
        "links": tuple(dict.fromkeys(_link(link) for line in said.get("links", ()) for link in line.split())),
    }
    return {name: stored.get(name, value) for name, value in said.items()}


def _link(typed: str) -> str:
    if not LINK.fullmatch(typed):
        raise InputError(f"'{typed[:80]}' is not a link. A link starts with https://.")
    return printable(f"https://{typed}" if typed.lower().startswith("www.") else typed)


def _file(department: Department, who: Who, asked: actions.AddReport, written: float) -> Answer:
    said = checked(asked.edits(actions.Opinion), {})
    said["date"] = said.get("date") or dt.date.today()
    if not (said.get("text") or asked.grade or asked.recommendation):
        raise InputError("A report needs a text, a grade or a recommendation.")
    with department.change(asked) as records:
        token = f"{records.author}:{printable(asked.token or secrets.token_hex(8))}"
        said |= signed(records, records.author) | {"written": written}
        report = records.find(Report, key=token) or records.add(
            Report(record_for(records, who), token, **said)
        )
        version = records.version
    return _one(department, report, version, "Filed")


def _table(department: Department, found: list[Report], version: str, who: Who | None = None) -> pl.DataFrame:
    people = {} if who else PlayerIndex.of(department).located({report.player for report in found})
    rows = [
        asdict(report)
        | (who or people[report.player]).columns
        | {"report_id": report.id, "links": list(report.links), "version": version}
        for report in found
    ]
    return pl.DataFrame(rows, _ROWS)


def _one(department: Department, report: Report, version: str, done: str) -> Answer:
    rows = _table(department, [report], version)
    return Answer(f"{done} report {report.id}, on {rows['player'][0]}.", rows, headline=_HEADLINE)
