"""Reports to a sheet, and from one."""

import io
import re
import time
from collections import Counter
from typing import Any

import msgspec
from msgspec.structs import asdict

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold, lookup, one_line, plural
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import record_for
from scoutline.scouting.department.sheet_rows import Outcome, Row, rows_of
from scoutline.scouting.department.sheets import Sheet, plain, read_sheets, with_lines
from scoutline.scouting.reports import actions, filing
from scoutline.scouting.workbooks import table_sheet, workbook
from scoutline.store import files
from scoutline.store.department import Report, signed
from scoutline.store.versions import Transaction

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
    "report_id": ("Report id", 9, "0"),
    "version": ("Version", 13, "@"),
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
_USUAL_SCALES = (5, 10, 20, 100)
_CONTENT = ("author", "date", "match", "grade", "recommendation", "text")


def export(department: Department, asked: actions.ExportReports) -> Answer:
    answer = filing.reports(department, actions.ListReports())
    if asked.path.suffix.lower() == ".xlsx":
        with workbook(buffer := io.BytesIO()) as book:
            table_sheet(book, "Reports", answer.rows, LOOKS, frozen=1)
        files.write_atomically(asked.path, buffer.getvalue())
    else:
        answer.save(asked.path)
    return Answer(f"Saved {asked.path}", answer.rows)


def take_in(department: Department, asked: actions.ImportReports) -> Answer:
    outcome, read = Outcome(), list[Row[Report]]()
    for sheet in read_sheets(asked.path, "reports", ("video",)):
        rows = rows_of(department, sheet, Report, _opinions(sheet, asked.out_of), asked.dataset, outcome)
        # An export has the latest first, and of one day's reports the last to be filed counts.
        read += rows[::-1] if sheet.is_export else rows
    added, changed, occasions = 0, 0, Counter(map(_occasion, read))
    with department.change(asked, asked.dry_run) as records:
        for row in read:
            with row.sheet.at(row.number):
                if row.exported:
                    changed += _edit(records, row, row.exported, _edits(row.cells, row.exported), outcome)
                    continue
                held = [report for player in row.who.records for report in records.all(Report, player)]
                alike = [r for r in held if (r.author, r.date, r.match) == _occasion(row)[1:]]
                if row.is_untraced and len(alike) == occasions[_occasion(row)] == 1:
                    unknown = Report(alike[0].player, "", id=alike[0].id)
                    changed += _edit(records, row, unknown, _edits(row.cells, alike[0]), outcome)
                else:
                    added += _add(records, row, alike)
        counts = {"imported": added, "passed_over": len(read) - added - changed, "changed": changed}
        title = (
            f"{plural(added, 'new report')}, {changed:,} changed, and {counts['passed_over']:,} unchanged."
        )
        return outcome.answer(records, title, counts, read, asked.dry_run)


def _occasion(row: Row[Report]) -> tuple[Any, ...]:
    return row.who.records, *map(row.cells.get, _CONTENT[:3])


def _edits(cells: dict[str, Any], exported: Report) -> dict[str, Any]:
    """The cells that differ from those that went out."""
    shown = {
        name: plain(value) if isinstance(value, str) else value for name, value in asdict(exported).items()
    }
    shown["grade"] = exported.grade and round(exported.grade, 2)
    shown["links"] = tuple(link.rstrip(";,") for link in exported.links)
    return {name: value for name, value in cells.items() if value != shown[name]}


def _edit(
    records: Transaction, row: Row[Report], base: Report, edits: dict[str, Any], outcome: Outcome
) -> bool:
    if not (held := records.find(Report, id=base.id)) or held.removed:
        if edits:
            outcome.leave(row, "The report has been removed since.")
        return False
    for name, value in filing.checked(edits, asdict(base)).items():
        with outcome.unless_it_clashes(row):
            report = records.update(held, asdict(base), **{name: value})
            if name == "author":
                records.set(report, **signed(records, value))
    return records.get(Report, held.id) != held


def _add(records: Transaction, row: Row[Report], alike: list[Report]) -> bool:
    """A row that came in before is passed over, even if its report has been corrected since."""
    said, typed = filing.checked(row.cells, {}), row.who.typed or row.who
    content = [said.get(name) for name in _CONTENT]
    token = f"sheet:{files.digest(msgspec.json.encode([typed.name, typed.team, content]))}"
    is_held = any([getattr(report, name) for name in _CONTENT] == content for report in alike)
    if is_held or not any(content[3:]) or records.find(Report, key=token):
        return False
    said |= signed(records, said.get("author")) | {"written": time.time()}
    return bool(records.add(Report(record_for(records, row.who), token, **said)))


def _opinions(sheet: Sheet, out_of: int | None) -> list[dict[str, Any]]:
    """Each row's cells, for the columns that the sheet has. What cannot be read is added to the text."""
    cells = {name: sheet.cells(name) for name in (*_CONTENT, "links")}
    days = sheet.grid.dates(sheet.columns["date"][0]).to_list() if "date" in sheet.columns else cells["date"]
    grades, opinions = _grades(sheet, cells["grade"], out_of), []
    for row, day in enumerate(days):
        typed = {name: column[row] or "" for name, column in cells.items()}
        word = next((word for word, ways in _ADVICE.items() if fold(typed["recommendation"]) in ways), None)
        words = [link.rstrip(";,") for link in typed["links"].split()]
        links = tuple(dict.fromkeys(filter(filing.LINK.fullmatch, [*words, *sheet.hyperlinks[row]])))
        read = {"grade": grades[row], "recommendation": word, "links": set(words) <= set(links)}
        unread = {
            name: f"{name.capitalize()}: {typed[name]}" for name in read if typed[name] and not read[name]
        }
        more = [
            *unread.values(),
            *sheet.rest(row),
            *(link for link in sheet.hyperlinks[row] if link not in links),
        ]
        said = read | {"date": day, "links": links, "text": with_lines(typed["text"], more)}
        said |= {name: one_line(typed[name]) or None for name in ("author", "match")}
        opinions.append({n: v for n, v in said.items() if v or (n in sheet.columns and n not in unread)})
    return opinions


def _grades(sheet: Sheet, cells: list[str | None], out_of: int | None) -> list[float | None]:
    """Out of 10, from `7`, `4/5`, `B+`, or `6/7` for a grade between the two."""
    texts = (lookup(cell or "").replace(",", ".") for cell in cells)
    found = [re.fullmatch(r"\+?(\d+\.?\d*(?:e[+-]?\d)?\d?)(?: ?([/–-]) ?(\d+))?\W*", text) for text in texts]
    pairs = [(float(f[1]), f[2], int(f[3] or 0)) if f else None for f in found]
    tops = {top for low, mark, top in filter(None, pairs) if mark == "/" and top != low + 1} | {out_of}
    # Beside `6/7`, `4/5` is between the two as well.
    has_halves = any(
        top == low + 1 and top not in (*_USUAL_SCALES, *tops) for low, _, top in filter(None, pairs)
    )
    numbers = {
        (low, mark, top): (low, top)
        if mark == "/" and (top != low + 1 or top in tops or not has_halves)
        else ((low + (top or low)) / 2, 0)
        for low, mark, top in filter(None, pairs)
    }
    scale = out_of or _scale(sheet, [number for number, top in numbers.values() if not top])
    grades = []
    for row, (cell, pair) in enumerate(zip(cells, pairs, strict=True)):
        number, top = numbers[pair] if pair else (0, 0)
        if number > (top or scale):
            raise InputError(
                f"{sheet.where(row)}: the grade {cell} is above {top or scale}. Nothing was imported."
            )
        grades.append(
            max(1.0, round(10 * number / (top or scale), 2)) if pair else _LETTERS.get((cell or "").lower())
        )
    return grades


def _scale(sheet: Sheet, grades: list[float]) -> int:
    """Grades out of 5 would read as poor ones out of 10, so a doubt is put to the user."""
    if not grades or sheet.is_export:
        return 10
    if stated := re.search(r"(\d+)\)", sheet.grid.header[sheet.columns["grade"][0]]):
        return int(stated[1]) or 10
    if not 5 < max(grades) <= 10:
        words = "{sheet}: the highest grade is {top:g}. Say what the grades are out of, with {option:out_of}."
        raise InputError(Notice("option", words, sheet=sheet.grid.label, top=max(grades)))
    return 10
