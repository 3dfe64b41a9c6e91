"""Actions on scouts' reports."""

from pathlib import Path
from typing import ClassVar

from scoutline.scouting.action import Action, Change
from scoutline.scouting.options import Options, Texts, argument, option


class Opinion(Options):
    text: str | None = option(None, "What you saw.")
    grade: float | None = option(
        None, "1 to 10, against his league: a usual regular is 5 or 6.", least=1, most=10
    )
    recommendation: str | None = option(None, "What the club should do.", choices=("sign", "watch", "pass"))
    match: str | None = option(None, "The match that you saw.", label="Match seen")
    date: str | None = option(None, "Of the match, such as 2025-03-01. Default: today.", metavar="DATE")
    links: Texts = option((), "The address of a video or an article.", flag="link")


class InDataset(Options):
    dataset: str | None = option(
        None, "Where to look for players, if there are several datasets.", section="data"
    )


class Subject(InDataset):
    player: str = argument("An id or a name.", metavar="PLAYER")
    new: bool = option(False, "He is in no dataset. He can be linked later.", label="He is not in the data")
    team: str | None = option(None, "His club.", label="Club")


class ExportSheet(Action):
    prints_table = False

    path: Path = argument("The file to write.", metavar="FILE")


class ImportSheet(Change, InDataset):
    least_role, prints_details = "admin", True

    path: Path = argument("An Excel or CSV sheet.", metavar="FILE")
    dry_run: bool = option(False, "Only list the changes.")


class ListReports(InDataset, Action):
    """List all reports, or those on PLAYER with the model's view of him."""

    call, command, done_by, route = "reports", "reports list", "filing.reports", "GET /reports"
    example = "reports list modric"
    by_place = ("dataset",)

    player: str | None = argument("An id or a name.", default=None)
    removed: bool = option(False, "Show those that were removed.")


class AddReport(Change, Opinion, Subject):
    """File a report on PLAYER."""

    call, done_by, route = "reports.add", "filing.add", "POST /reports"
    example = 'reports add modric --grade 8 --recommendation sign --text "Calm under pressure."'
    by_place = ("text",)

    token: str | None = option(
        None, "Any text of your own. A report that is sent twice with it is kept once."
    )


class SendReport(AddReport):
    """A report from the form. It may have waited on a phone, so it is never refused for its player."""

    call, command, done_by, route = "reports.send", "", "filing.send", ""

    player_id: str | None = option(None, "If he was chosen from the suggestions.")
    written: float = option(0, "When he pressed the button, in Unix time.")


class _OnReport(Change):
    report_id: int = argument("Its number.", most=2**53)


class EditReport(_OnReport, Opinion, InDataset):
    """Correct a report of your own. An empty value clears a field."""

    call, done_by, route = "reports.edit", "filing.edit", "PUT /reports/{report_id}"
    example = "reports edit 4 --grade 7"
    defaults: ClassVar = {"date": "as it is"}

    move_to: str | None = option(None, "File it under this player instead.", metavar="PLAYER")


class RemoveReport(_OnReport):
    """Remove a report of your own."""

    call, done_by, route = "reports.remove", "filing.set_removed", "DELETE /reports/{report_id}"
    example = "reports remove 4"


class RestoreReport(_OnReport):
    """Put a removed report back."""

    call, done_by, route = "reports.restore", "filing.set_removed", "POST /reports/{report_id}/restore"
    example = "reports restore 4"


class ExportReports(ExportSheet):
    """Save all reports as .xlsx, .csv or .json. The sheet can be edited and imported again."""

    call, done_by, route, download = "reports.export", "sheet.export", "GET /files/reports", "Reports.xlsx"
    example = "reports export reports.xlsx"


class ImportReports(ImportSheet):
    """Take in a sheet with one report a row, and list each change. Of an export, only edited cells count."""

    call, command, done_by = "reports.import_sheet", "reports import", "sheet.take_in"
    example = "reports import reports.xlsx --dry-run"
    route, by_place = "PUT /files/reports", ("dataset", "out_of")

    out_of: int | None = option(None, "The highest possible grade in the sheet.", least=1)
