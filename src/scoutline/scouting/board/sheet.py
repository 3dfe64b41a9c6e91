"""The board to a sheet, and from one."""

import io
from typing import Any

import polars as pl
from msgspec.structs import asdict

from scoutline.domain.columns import COLUMNS
from scoutline.domain.currency import SIGN, Amount, Currency, current
from scoutline.domain.text import fold, lookup, plural
from scoutline.readers.tables.money import in_euros
from scoutline.scouting.answer import Answer
from scoutline.scouting.board import actions, editing, facts, reading, stages
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.sheet_rows import Outcome, Row, rows_of
from scoutline.scouting.department.sheets import Sheet, plain, read_sheets, with_lines
from scoutline.scouting.department.typed import FREE, plausible
from scoutline.scouting.money.questions import DealTerms
from scoutline.scouting.reports.dossiers import target_of
from scoutline.scouting.workbooks import table_sheet, workbook
from scoutline.store import files
from scoutline.store.department import Setting, Stage, Target
from scoutline.store.log import of_the_board
from scoutline.store.versions import Transaction

_LOOKS = {
    "player": ("Player", 22, "@"),
    "stage": ("Stage", 12, "@"),
    "rank": ("Rank", 6, "0"),
    **{key: COLUMNS[key].in_a_sheet for key in ("team", "position", "age", "level", "estimated_value")},
    "contract_until": ("Contract until", 11, "mmm yyyy"),
    "owner": ("Owner", 16, "@"),
    **{key: COLUMNS[key].in_a_sheet for key in ("asking_price", "wage")},
    "currency": ("Currency", 9, "@"),
    "kind": ("Kind of deal", 12, "@"),
    "years": ("Years", 6, "0"),
    "agent_share": ("Agent's share, %", 9, "General"),
    "note": ("Note", 44, "@"),
    "scouts": ("Scouts", 30, "@"),
    "availability": ("Availability", 24, "@"),
    "changes": ("Changes", 30, "@"),
    "player_id": ("Player id", 22, "@"),
    "dataset": ("Dataset", 12, "@"),
    "target": ("Target id", 9, "@"),
    "version": ("Version", 13, "@"),
}
_HISTORY = {"time": 21, "author": 16, "player": 22, "change": 22, "was": 40, "now": 40}
_COMPUTED = (
    *(*_LOOKS, "reports", "grade", "disagreements", "asking_price_typed", "wage_typed", "video"),
    "value",
)
_AMOUNTS = {"asking_price": "fee", "wage": "wage"}
_OF_THE_DEAL = ("kind", "years", "agent_share")


def export(department: Department, asked: actions.ExportBoard) -> Answer:
    rows = reading.table(reading.cards(department)).with_columns(currency=pl.lit(current().code))
    answer = Answer(f"Saved {asked.path}", rows.drop("asking_price_typed", "wage_typed"))
    if asked.path.suffix.lower() == ".xlsx":
        with workbook(buffer := io.BytesIO()) as book, department.reading() as records:
            table_sheet(book, "Board", rows, _LOOKS, frozen=1)
            looks = {name: (name.capitalize(), width, "@") for name, width in _HISTORY.items()}
            table_sheet(book, "History", of_the_board(records, department.user), looks, frozen=0)
        files.write_atomically(asked.path, buffer.getvalue())
    else:
        answer.save(asked.path)
    return answer


def take_in(department: Department, asked: actions.ImportBoard) -> Answer:
    outcome, read = Outcome(), list[Row[Target]]()
    for sheet in read_sheets(asked.path, "targets", _COMPUTED):
        read += rows_of(department, sheet, Target, _terms(sheet), asked.dataset, outcome)
    profiles, added, changed, ranked = facts.today([row.who for row in read]), set(), set(), []
    with department.change(asked, asked.dry_run) as records:
        pasts = {version: records.as_of(version) or records for version in {row.version for row in read}}
        old_ranks = {version: editing.ranks(past) for version, past in pasts.items()}
        for row, profile in zip(read, profiles, strict=True):
            with row.sheet.at(row.number):
                held = (
                    records.find(Target, id=row.exported.id)
                    if row.exported
                    else target_of(records, row.who.records)
                )
                edits = _edits(row, pasts[row.version])
                rank = edits.pop("rank", None)
                if (held and held.removed) or (row.exported and not held):
                    if edits or not row.exported:
                        outcome.leave(row, "He has been removed from the board. Put him back first.")
                    continue
                fields = _stored(records, edits, held, row.is_untraced)
                if not held:
                    held = editing.enter(records, row.who, facts.facts_of(profile), fields.get("stage"))
                    added.add(held.id)
                base = (
                    asdict(held) | {"note": None} if held.id in added else _base(records, row, held, fields)
                )
                for name, value in fields.items():
                    with outcome.unless_it_clashes(row):
                        editing.update(records, records.get(Target, held.id), base, **{name: value})
                is_moved = rank and (not row.exported or rank != old_ranks[row.version].get(held.id))
                if is_moved and (held.id in added or not row.is_untraced):
                    ranked.append((rank, row, held))
                if records.get(Target, held.id) != held:
                    changed.add(held.id)
        for rank, row, held in sorted(ranked, key=lambda each: each[0]):
            with outcome.unless_it_clashes(row):
                target = records.get(Target, held.id)
                base = asdict(row.exported) if row.exported and target.stage == held.stage else {}
                editing.move_to(records, target, rank, base)
                changed |= {held.id} if records.get(Target, held.id) != target else set()
        counts = {"added": len(added), "changed": len(changed - added)}
        title = f"{plural(len(added), 'new target')}, and {counts['changed']:,} changed."
        return outcome.answer(records, title, counts, read, asked.dry_run)


def _edits(row: Row[Target], past: Transaction) -> dict[str, Any]:
    """The cells that differ from those that went out, or else those that are filled."""
    cells = {name: value for name, value in row.cells.items() if name != "lines"}
    if not (exported := row.exported):
        cells["note"] = with_lines(cells.get("note"), row.cells["lines"])
        cells |= {name: cells[name][0] for name in _AMOUNTS if name in cells}
        return {name: value for name, value in cells.items() if value or value == 0}
    rates = Currency(**(setting.value or {}) if (setting := past.find(Setting, key="currency")) else {})
    edits = {
        name: cells[name]
        for name in ("position", "owner")
        if cells.get(name, ...) not in (..., plain(getattr(exported, name)))
    }
    edits |= {
        name: cells[name]
        for name in _OF_THE_DEAL
        if cells.get(name, ...) not in (..., getattr(exported, name))
    }
    if (note := with_lines(cells.get("note", exported.note), row.cells["lines"])) not in (
        exported.note,
        plain(exported.note),
    ):
        edits["note"] = note
    if cells.get("stage") and lookup(cells["stage"]) != past.get(Stage, exported.stage).key:
        edits["stage"] = ((stage := stages.find(past, cells["stage"])) and stage.id) or cells["stage"]
    for name in _AMOUNTS:
        for amount in cells.get(name, ()):
            if not _is_the_same(amount, getattr(exported, name), rates):
                edits[name] = amount
    return edits | ({"rank": cells["rank"]} if cells.get("rank") else {})


def _is_the_same(cell: Amount | None, held: Amount | None, rates: Currency) -> bool:
    """At the rates of the export's day, and to the whole units that a spreadsheet shows."""
    if not (cell and held):
        return cell == held
    euros = [amount.euros(rates) for amount in (cell, held, Amount(1, cell.currency))]
    return None not in euros and abs((euros[0] or 0) - (euros[1] or 0)) < max(euros[2] or 0, 0.02)


def _stored(
    records: Transaction, edits: dict[str, Any], held: Target | None, is_untraced: bool
) -> dict[str, Any]:
    texts = {
        name: value for name, value in edits.items() if name in ("position", "owner", "note", *_OF_THE_DEAL)
    }
    fields = editing.stored(records, texts, {})
    for name in (name for name in _AMOUNTS if name in edits):
        if not (held and _is_the_same(edits[name], getattr(held, name), current())):
            is_typed = edits[name] and not (is_untraced and held and getattr(held, name))
            fields[name] = plausible(edits[name], _AMOUNTS[name]) if is_typed else edits[name]
    if stage := edits.get("stage"):
        found = records.find(Stage, id=stage) if isinstance(stage, int) else None
        name = records.latest(Stage, stage).name if isinstance(stage, int) else stage
        fields["stage"] = (
            found
            or stages.find(records, name)
            or stages.find(records, name.rstrip("."))
            or stages.add(records, name)
        ).id
    return fields


def _base(records: Transaction, row: Row[Target], held: Target, fields: dict[str, Any]) -> dict[str, Any]:
    """
    What the row started from. A department's own sheet does not say, so it adds to the note, and a value that
    the board has since moved on from shows that the sheet is the older of the two.
    """
    if row.exported or row.is_untraced:
        return asdict(row.exported) if row.exported else {}
    earlier = list(records.versions(Target, held.id))
    stale = [name for name, value in fields.items() if any(getattr(old, name) == value for old in earlier)]
    return {name: value for name, value in asdict(held).items() if name not in (*stale, "note")}


def _terms(sheet: Sheet) -> list[dict[str, Any]]:
    """Each row's cells. What is no number, such as `TBC`, becomes one of its `lines` for the note."""
    grid, rows = sheet.grid, list[dict[str, Any]]()
    texts = {
        name: sheet.cells(name) for name in ("stage", "position", "owner", "note") if name in sheet.columns
    }
    numbers = {
        name: [amounts_in(sheet, n, name) for n in sheet.columns[name]]
        for name in _AMOUNTS
        if name in sheet.columns
    }
    if "rank" in sheet.columns:
        ranks = grid.numbers(sheet.columns["rank"][0], strict=False)
        numbers["rank"] = [[rank and max(1, round(rank)) for rank in ranks]]
    deal = {
        name: (sheet.columns[name][0], _deal_terms(sheet, name))
        for name in _OF_THE_DEAL
        if name in sheet.columns
    }
    for row, cells in enumerate(grid.cells.rows()):
        terms: dict[str, Any] = {name: column[row] for name, column in texts.items()} | {"lines": []}
        for name, columns in numbers.items():
            values = [column[row] for column in columns]
            unread = [
                n for n, value in zip(sheet.columns[name], values, strict=False) if cells[n] and not value
            ]
            terms["lines"] += [f"{grid.header[n]}: {cells[n]}" for n in unread]
            terms |= {} if unread else {name: values[0] if name == "rank" else values}
        for name, (column, values) in deal.items():
            if cells[column] and values[row] is None:
                terms["lines"].append(f"{grid.header[column]}: {cells[column]}")
            else:
                terms[name] = values[row]
        terms["lines"] += [*sheet.rest(row), *sheet.hyperlinks[row]]
        rows.append(terms)
    return rows


def _deal_terms(sheet: Sheet, name: str) -> list[Any]:
    """None for a cell that the board's form would not take."""
    option = DealTerms.declared[name]
    if option.choices:
        return [
            kind if kind in option.choices else None for kind in (fold(c or "") for c in sheet.cells(name))
        ]
    texts = sheet.grid.text(sheet.columns[name][0]).str.strip_chars(" %").str.replace(",", ".")
    numbers = texts.cast(pl.Float64, strict=False)
    return [
        option.type(n) if n is not None and option.least <= n == option.type(n) <= option.most else None
        for n in numbers
    ]


def amounts_in(sheet: Sheet, column: int, name: str) -> list[Any]:
    """The currency is in the cell, else the heading, the Currency column or the cell's format."""
    cells, stated, money = sheet.grid.text(column), sheet.cells("currency"), current()
    bare = pl.Series(SIGN.sub("", cells.name), [cell and SIGN.sub("", cell) for cell in cells], pl.String)
    values = in_euros(bare, sheet.grid.decimal_comma, Currency(), is_wage=name == "wage")
    amounts, shown = list[Amount | None](), sheet.grid.currency_signs(column)
    for row, (cell, value) in enumerate(zip(cells, values, strict=True)):
        value = 0.0 if fold(cell or "") in FREE else None if "-" in (cell or "-") else value
        signs = [*SIGN.findall(f"{cell} {cells.name}"), stated[row], shown[row]]
        with sheet.at(row):
            code = money.code_for(next(filter(None, signs), money.code)) if value else money.code
        amounts.append(None if value is None else Amount(round(value, 2), code))
    return amounts
