"""Sheets go out, are edited in Excel while the department goes on working, and come back."""

import openpyxl
import polars as pl
import pytest
from squad_table import imported

from scoutline import InputError, Workspace
from scoutline.store.department import Player


def edit_sheet(path, who, **cells):
    """Changes the first row of that player, as Excel would. A heading that the sheet lacks is added."""
    if path.suffix == ".csv":
        rows = pl.read_csv(path, infer_schema=False).to_dicts()
        next(row for row in rows if row["player"] == who).update({k.lower(): v for k, v in cells.items()})
        return pl.DataFrame(rows, infer_schema_length=None, strict=False).write_csv(path)
    sheet = (book := openpyxl.load_workbook(path)).worksheets[0]
    row = next(cell.row for cell in sheet["A"] if cell.value == who)
    for name, value in cells.items():
        headings, heading = [cell.value for cell in sheet[1]], name.replace("_", " ")
        column = next((n for n, h in enumerate(headings, 1) if h.startswith(heading)), len(headings) + 1)
        sheet.cell(1, column).value = sheet.cell(1, column).value or heading
        sheet.cell(row, column).value = value
    return book.save(path)


def written(tmp_path, *lines):
    (path := tmp_path / "ours.csv").write_text("\n".join(lines), "utf-8")
    return path


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_edited_export_of_reports_changes_only_the_edited_cells(club, tmp_path, kind):
    club.reports.add("oakwood", "Quick.", grade=6, match="N/A")
    club.reports.add("Made Up010", "N/A", grade=5.25)
    club.reports.add("Made Up011", "-", recommendation="pass")
    club.reports.export(path := tmp_path / f"reports.{kind}")
    assert not club.reports.import_sheet(path).details
    club.reports.edit(1, text="Quick.\nFrom the app.", match="A v B"), club.reports.edit(2, grade=4)
    edit_sheet(path, "David Oakwood", Text="Quick.\nFrom the sheet.", Grade="8")
    edit_sheet(path, "Made Up010", Grade="9")
    edit_sheet(path, "Made Up011", Recommendation=None)
    before = club.reports().rows.drop("version")
    preview = club.reports.import_sheet(path, dry_run=True)
    assert club.reports().rows.drop("version").equals(before)
    answer = club.reports.import_sheet(path)
    assert (
        answer.details["Changes"].equals(preview.details["Changes"]) and answer.details["Changes"].height == 3
    )
    assert "It is now 4, and yours is 9" in answer.details["Not applied"]["reason"].item()
    assert "Changes" not in club.reports.import_sheet(path).details
    assert club.reports().rows.sort("report_id")["text", "grade", "match", "recommendation"].rows() == [
        ("Quick.\nFrom the app.\nFrom the sheet.", 8, "A v B", None),
        ("N/A", 4, None, None),
        ("-", None, None, None),
    ]
    club.history.undo()
    assert club.reports().rows.drop("version").equals(before)
    club.reports.import_sheet(path, overwrite=True)
    assert club.reports("Made Up010").rows["grade"].item() == 9


def test_a_copied_row_is_a_new_report_and_a_retyped_name_moves_nothing(club, tmp_path):
    club.reports.add("oakwood", "Quick", match="A v B")
    club.reports.export(path := tmp_path / "reports.csv")
    row = pl.read_csv(path, infer_schema=False)
    pl.concat([row.with_columns(text=pl.lit("Second half")), row]).write_csv(path)
    assert club.reports.import_sheet(path).rows.row(0) == (1, 1, 0)
    row.with_columns(player=pl.lit("Made Up010"), text=pl.lit("On another man")).write_csv(path)
    assert "Made Up010" in club.reports.import_sheet(path).details["Not applied"]["reason"].item()
    assert sorted(club.reports().rows["player", "text"].rows()) == [
        ("David Oakwood", t) for t in ("Quick", "Second half")
    ]


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_the_terms_of_a_deal_come_back_from_a_sheet(club, tmp_path, kind):
    club.board.add("oakwood", kind="loan", years=1, agent_share=7.5), club.board.add("Made Up010", years=3)
    club.board.export(path := tmp_path / f"board.{kind}")
    assert not club.board.import_sheet(path).details
    edit_sheet(path, "David Oakwood", Years=4, **{"Kind" if kind == "csv" else "Kind_of_deal": "Transfer"})
    edit_sheet(path, "Made Up010", Years="3+1")
    club.board.import_sheet(path)
    first, second = club.board().rows["kind", "years", "agent_share", "note"].rows()
    assert first == ("transfer", 4, 7.5, None)
    assert second[:3] == (None, 3, None) and second[3].endswith("ears: 3+1")


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_an_older_export_of_the_board_takes_nothing_back(club, tmp_path, kind):
    for name in ("oakwood", "Made Up010", "Made Up011", "Made Up012"):
        club.board.add(name, asking_price="4m", note="Call the agent.")
    club.board.export(path := tmp_path / f"board.{kind}")
    club.board.edit("oakwood", stage="signed"), club.board.remove("Made Up010")
    club.board.stages(stage="longlist", rename="First look")
    assert not club.board.import_sheet(path).details
    edit_sheet(path, "David Oakwood", Asking_price="TBC", Broker="Smith")
    edit_sheet(path, "Made Up012", Rank=1, Asking_price=5_000_000)
    for _ in range(2):
        club.board.import_sheet(path)
        assert club.board().rows["player", "stage", "asking_price"].rows() == [
            ("Made Up012", "First look", 5e6),
            ("Made Up011", "First look", 4e6),
            ("David Oakwood", "Signed", 4e6),
        ]
        note = club.board("signed").rows["note"].item().lower().replace("_", " ")
        assert note == "call the agent.\nasking price: tbc\nbroker: smith"


def test_a_departments_own_older_sheet_takes_nothing_back(club, tmp_path):
    path = written(
        tmp_path, "Player,Stage,Fee,Agent", "David Oakwood,Watching,4m,Smith", "Made Up010,Watching,TBC,"
    )
    club.board.add("oakwood", note="Call the agent.")
    club.board.import_sheet(path)
    club.board.edit("oakwood", stage="signed"), club.board.remove("Made Up010")
    assert club.board.import_sheet(path).details["Not applied"].height == 2
    assert club.board().rows["stage", "asking_price", "note"].rows() == [
        ("Signed", 4e6, "Call the agent.\nAgent: Smith")
    ]


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_pounds_stay_pounds(club, table, tmp_path, kind):
    club.currency("GBP", 1.17)
    club.board.add("oakwood", asking_price="20m", wage="€30k")
    club.board.export(path := tmp_path / f"board.{kind}")
    club.currency("EUR", {"GBP": 1.1})
    assert not club.board.import_sheet(path).details
    imported(other := Workspace(tmp_path / "other"), table)
    with pytest.raises(InputError, match="no rate"):
        other.board.import_sheet(path)
    other.currency("EUR", {"GBP": 1.2})
    other.board.import_sheet(path)
    assert other.board().rows["asking_price_typed", "asking_price"].row(0) == ("£20,000,000", 24e6)
    edit_sheet(path, "David Oakwood", **{"Asking_price" if kind == "xlsx" else "asking_price_gbp": 22e6})
    club.board.import_sheet(path)
    assert club.board().rows["asking_price_typed", "wage_typed"].row(0) == ("£22,000,000", "€30,000")


def test_a_currency_column_a_sign_and_a_cells_format_all_count(club, tmp_path):
    club.currency("EUR", {"GBP": 1.2, "SEK": 0.09})
    sheet = (book := openpyxl.Workbook()).active
    sheet.append(["Our targets"])
    for row in (
        ["Player", "Fee", "Currency"],
        ["A Ax", "3m", "SEK"],
        ["B Bx", "€3m", "SEK"],
        ["C Cx", 3e6],
        ["D Dx", 3e6],
    ):
        sheet.append(row)
    sheet["B5"].number_format = "[$£-809]#,##0"
    book.save(path := tmp_path / "ours.xlsx")
    club.board.import_sheet(path)
    assert club.board().rows["asking_price"].to_list() == [270_000, 3e6, 3.6e6, 3e6]
    with pytest.raises(InputError, match=r"row 2: €70 is too little"):
        club.board.import_sheet(written(tmp_path, "Player,Fee", "E Ex,70"))


@pytest.mark.parametrize(
    ("cells", "grades"),
    [
        (["6/7", "4/5", "8", "6-7", "7/10"], [6.5, 4.5, 8, 6.5, 7]),
        (["4/5", "9/10"], [8, 9]),
        (["6/7", "3/7"], [8.57, 4.29]),
    ],
)
def test_a_grade_between_two_numbers(club, tmp_path, cells, grades):
    club.reports.import_sheet(
        written(tmp_path, "Player,Grade", *(f"Man {n}x,{cell}" for n, cell in enumerate(cells)))
    )
    assert club.reports().rows.sort("player")["grade"].to_list() == grades


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_one_kind_of_sheet_is_not_taken_for_the_other(club, tmp_path, kind):
    club.board.add("oakwood", note="Call"), club.reports.add("Made Up010", "Quick")
    for source, target in ((club.board, club.reports), (club.reports, club.board)):
        source.export(path := tmp_path / f"sheet.{kind}")
        with pytest.raises(InputError, match="looks like a sheet of"):
            target.import_sheet(path)


def test_hyperlinks_are_kept(club, tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    for row in (["Player", "Notes", "Video"], ["David Oakwood", "Quick", "Clip"]):
        sheet.append(row)
    sheet["A2"].hyperlink, sheet["C2"].hyperlink = "javascript:alert(1)", "https://example.com/clip"
    book.save(path := tmp_path / "ours.xlsx")
    club.reports.import_sheet(path), club.board.import_sheet(path)
    assert club.reports().rows["links"].to_list() == [["https://example.com/clip"]]
    assert "https://example.com/clip" in club.board().rows["note"].item()


def test_a_whole_import_is_undone_in_one_step_and_a_wrong_link_alone(cli, club, tmp_path):
    club.reports.add("oakwood", "Ours")
    lines = ["David Oakwood,Club 5,From the sheet", "David Oakwood,Club 5 U18,On a boy", "Made Up010,,Third"]
    path = written(tmp_path, "Player,Club,Text", *lines)
    assert (
        "From the sheet" in cli("reports", "import", path, "--dry-run").out
        and club.reports().rows.height == 1
    )
    cli("reports", "import", path), cli("history", "undo")
    assert club.reports().rows["text"].to_list() == ["Ours"]
    club.reports.import_sheet(path)
    assert dict(club.reports().rows["text", "dataset"].rows())["On a boy"] is None
    [record] = [p.id for p in club.records.all(Player) if p.linked and p.name == "David Oakwood"]
    club.board.unlink(f"own:{record}")
    assert club.reports().rows.drop_nulls("dataset")["text"].to_list() == ["Ours", "Third"]
