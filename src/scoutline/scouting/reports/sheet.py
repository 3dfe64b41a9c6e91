"""Reports to a sheet, and from one."""

import io
import re
import secrets
from pathlib import Path
from typing import Any

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold, one_line, plural
from scoutline.readers.grids.values import parse_numbers
from scoutline.scouting.answer import Answer
from scoutline.scouting.department import sheets
from scoutline.scouting.department.desk import Desk
from scoutline.scouting.department.register import Who, enrol
from scoutline.scouting.reports.checking import LINK, checked
from scoutline.scouting.reports.declared import Opinion
from scoutline.scouting.workbooks import table_sheet, workbook
from scoutline.store import files
from scoutline.store.department import Report

LOOKS = {
    "player": ("Player", 22, "@"),
    "team": ("Club", 20, "@"),
    "author": ("Author", 16, "@"),
    "date": ("Date", 12, "d mmm yyyy"),
    "match": ("Match", 26, "@"),
    "grade": ("Grade (of 10)", 8, "General"),
    "recommendation": ("Recommendation", 17, "@"),
    "text": ("Text", 70, "@"),
    "links": ("Links", 36, "@"),
    "player_id": ("Player id", 22, "@"),
    "dataset": ("Dataset", 12, "@"),
}
_HEADINGS = {
    "author": ("author", "scout", "scout name", "by", "observer"),
    "date": ("date", "match date", "date seen", "report date"),
    "match": ("match", "match seen", "game", "fixture", "opponent"),
    "grade": ("grade", "rating", "mark"),
    "recommendation": ("recommendation", "verdict", "decision", "action"),
    "text": ("text", "report", "notes", "note", "comments", "comment", "summary"),
    "links": ("links", "link", "video", "url"),
}
_ADVICE = {
    "sign": ("sign", "buy", "yes", "recommend", "recommended", "sign him"),
    "watch": ("watch", "watch again", "follow", "follow up", "monitor", "maybe", "keep watching"),
    "pass": ("pass", "no", "reject", "rejected", "discard", "do not sign"),
}
_LETTERS = {
    letter + sign: max(1.0, grade + step)
    for letter, grade in zip("abcdef", (9, 7, 5, 3, 1, 1), strict=True)
    for sign, step in (("+", 0.5), ("", 0), ("-", -0.5))
}


def save(answer: Answer, path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        return answer.save(path)
    with workbook(buffer := io.BytesIO()) as book:
        table_sheet(book, "Reports", answer.rows, LOOKS, frozen=1)
    return files.write_atomically(path, buffer.getvalue())


def take_in(desk: Desk, path: str | Path, dataset: str | None, out_of: int | None) -> Answer:
    found = sheets.read_sheets(path, _HEADINGS, ignored=["report_id"])
    read: list[tuple[Who, dict[str, Any]]] = []
    for sheet in found:
        read += zip(sheets.players_in(desk, sheet, dataset), _opinions(sheet, out_of), strict=True)
    added = 0
    with desk.writing() as book:
        held = {(report.player, _content(report)) for report in book.all(Report)}
        for who, said in read:
            report = Report(0, secrets.token_hex(8), **said)
            if report.text or report.grade or report.recommendation:
                report.player = enrol(book, who)
                if not any((record, _content(report)) in held for record in (report.player, *who.records)):
                    book.log(report.player, "report imported", now=f"no. {book.put(report).id}")
                    held.add((report.player, _content(report)))
                    added += 1
    title = f"Imported {plural(added, 'report')}."
    title += f" Passed over {len(read) - added:,}, as empty or here already." * (added < len(read))
    notes = sheets.remarks(found, [who for who, _ in read], "text")
    return Answer(
        title, pl.DataFrame({"imported": [added], "passed_over": [len(read) - added]}), tuple(notes)
    )


def _content(report: Report) -> tuple[Any, ...]:
    return report.author, report.date, report.match, report.grade, report.recommendation, report.text


def _opinions(sheet: sheets.Sheet, out_of: int | None) -> list[dict[str, Any]]:
    cells = {name: sheet.cells(name) for name in _HEADINGS}
    days = sheet.grid.dates(sheet.columns["date"]).to_list() if "date" in sheet.columns else cells["date"]
    grades, opinions = _grades(sheet, out_of), []
    for row, day in enumerate(days):
        his = {name: column[row] or "" for name, column in cells.items()}
        with sheet.at(row):
            word = next((word for word, ways in _ADVICE.items() if fold(his["recommendation"]) in ways), None)
            links = [link.rstrip(";,") for link in his["links"].split()]
            links = links if all(map(LINK.fullmatch, links)) else []
            read = {"grade": grades[row], "recommendation": word, "links": links}
            unread = [f"{name.capitalize()}: {his[name]}" for name in read if his[name] and not read[name]]
            text = "\n".join([his["text"], *unread, *sheet.rest(row)])
            said = checked(Opinion(text=text, match=his["match"], **read))  # type: ignore[arg-type]
        opinions.append(said | {"date": day, "author": one_line(his["author"]) or None})
    return opinions


def _grades(sheet: sheets.Sheet, out_of: int | None) -> list[float | None]:
    """Out of 10, from `7`, `4/5` or `B+`."""
    cells = pl.Series(sheet.cells("grade"), dtype=pl.String)
    parts = cells.str.split_exact("/", 1).struct.unnest()
    numbers, stated = (parse_numbers(part, sheet.grid.decimal_comma) for part in parts)
    scale = out_of or _scale(sheet, numbers.filter(stated.is_null()).drop_nulls().to_list())
    return [
        _LETTERS.get((cell or "").lower())
        if number is None
        else max(1.0, round(10 * number / (of or scale), 2))
        for cell, number, of in zip(cells, numbers, stated, strict=True)
    ]


def _scale(sheet: sheets.Sheet, grades: list[float]) -> int:
    """Grades out of 5 would read as poor ones out of 10, so a doubt is put to the user."""
    if not grades or "player_id" in sheet.columns:
        return 10
    if stated := re.search(r"(\d+)\)", sheet.grid.header[sheet.columns["grade"]]):
        return int(stated[1]) or 10
    if not 5 < max(grades) <= 10:
        words = "{sheet}: the highest grade is {top:g}. Say what the grades are out of, with {option:out_of}."
        raise InputError(Notice("option", words, sheet=sheet.grid.label, top=max(grades)))
    return 10
