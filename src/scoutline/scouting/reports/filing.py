"""Filing, reading and correcting reports."""

import datetime as dt
import secrets
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from scoutline.domain.errors import ForbiddenError, InputError, NotFoundError
from scoutline.domain.text import printable
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.desk import Desk
from scoutline.scouting.department.register import Who, enrol
from scoutline.scouting.reports.checking import checked
from scoutline.scouting.reports.declared import NewReport, Opinion
from scoutline.scouting.reports.views import against_the_model, latest_first, summary
from scoutline.store.department import Book, Report

_ROWS = pl.Schema(
    {"report_id": pl.Int64()}
    | dict.fromkeys(["player_id", "player", "team", "dataset", "author"], pl.String())
    | {"date": pl.Date(), "match": pl.String(), "grade": pl.Float64(), "recommendation": pl.String()}
    | {"text": pl.String(), "links": pl.List(pl.String)}
)
_BLANK: tuple[Any, ...] = ("", [], ("",))
_HEADLINE = ("report_id", "player", "team", "author", "date", "match", "grade", "recommendation", "text")


class Reports:
    """A report belongs to the player, and follows him across lists, datasets and imports."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    def __call__(
        self, player: str | None = None, dataset: str | None = None, *, removed: bool = False
    ) -> Answer:
        """All reports, or one player's with the model's view of him. The latest come first."""
        who = self.desk.who(player, dataset) if player else None
        with self.desk.reading() as book:
            reports = latest_first(book.all(Report, removed=removed))
        if who is None:
            return Answer("Scouts' reports", self.table(reports), headline=_HEADLINE)
        reports = [report for report in reports if report.player in who.records]
        his = who.data.find(who.person.player_id, full=True) if who.data and who.person else {}
        notes = filter(None, [summary(reports), *against_the_model(reports, his)])
        return Answer(f"Reports on {who.name}", self.table(reports, who), tuple(notes), _HEADLINE)

    def table(self, reports: list[Report], who: Who | None = None) -> pl.DataFrame:
        records = [] if who else sorted({report.player for report in reports})
        people = self.desk.register().located(records, self.desk.views()) if records else {}
        rows = [
            msgspec.structs.asdict(report)
            | (who or people[report.player]).columns
            | {"report_id": report.id, "links": list(report.links)}
            for report in reports
        ]
        return pl.DataFrame(rows, _ROWS)

    def add(self, player: str, text: str | None = None, **options: Any) -> Answer:
        """File a report. Takes the options of `scoutline reports add`."""
        asked = NewReport(player=player, text=text, **options)
        return self.file(self.desk.who(player, asked.dataset, asked.new, asked.team), asked)

    def file(self, who: Who, asked: NewReport) -> Answer:
        said: dict[str, Any] = {"date": dt.date.today(), "author": self.desk.author(asked.author)}
        said |= checked(asked)
        token = asked.token or secrets.token_hex(8)
        report = Report(0, f"{said['author']}:{printable(token)}", **said)
        if not (report.text or report.grade or report.recommendation):
            raise InputError("A report needs a text, a grade or a recommendation.")
        with self.desk.writing(asked.author) as book:
            if not (kept := book.all(Report, token=report.token)):
                report.player = enrol(book, who)
                book.log(report.player, "report filed", now=f"no. {book.put(report).id}")
        return self._one(kept[0] if kept else report, "Filed")

    def edit(self, report_id: int, **changes: Any) -> Answer:
        """Change what is given. An empty text clears a field. The history keeps what it said before."""
        asked = Opinion(**{name: value for name, value in changes.items() if value not in _BLANK})
        cleared = {name: Opinion.declared[name].default for name in changes if changes[name] in _BLANK}
        said = {name: value for name, value in (cleared | checked(asked)).items() if name != "author"}
        with self.desk.writing(asked.author) as book:
            report = self.own(book, report_id)
            for name, now in said.items():
                if (was := getattr(report, name)) != now:
                    book.log(report.player, f"report {report.id}: {name}", _in_words(was), _in_words(now))
                    setattr(report, name, now)
            book.put(report)
        return self._one(report, "Changed")

    def remove(self, report_id: int) -> Answer:
        return self._set_removed(report_id, True)

    def restore(self, report_id: int) -> Answer:
        return self._set_removed(report_id, False)

    def export(self, path: str | Path) -> None:
        """As `.xlsx`, `.csv` or `.json`."""
        from scoutline.scouting.reports import sheet

        sheet.save(self(), Path(path))

    def import_sheet(self, path: str | Path, dataset: str | None = None, out_of: int | None = None) -> Answer:
        """Take in a sheet of reports: all of them or none. One that is here already is passed over."""
        from scoutline.scouting.reports import sheet

        return sheet.take_in(self.desk, path, dataset, out_of)

    def _set_removed(self, report_id: int, removed: bool) -> Answer:
        done = "removed" if removed else "put back"
        with self.desk.writing() as book:
            report = self.own(book, report_id)
            if report.removed != removed:
                report.removed = removed
                book.log(book.put(report).player, f"report {done}", now=f"no. {report.id}")
        return self._one(report, done.capitalize())

    def own(self, book: Book, report_id: int) -> Report:
        if not (found := book.all(Report, id=str(report_id))):
            raise NotFoundError(f"There is no report {report_id}.")
        if not (self.desk.is_admin or found[0].author == self.desk.account):
            raise ForbiddenError("Only its author or an admin can change a report.")
        return found[0]

    def _one(self, report: Report, done: str) -> Answer:
        rows = self.table([report])
        return Answer(f"{done} report {report.id}, on {rows['player'][0]}.", rows, headline=_HEADLINE)


def _in_words(value: Any) -> str | None:
    return " ".join(value) if isinstance(value, tuple) else None if value is None else str(value)
