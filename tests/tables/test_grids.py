import io
import zipfile
from datetime import date

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from scoutline.domain.errors import InputError
from scoutline.readers.grids import peek_header, read_grid
from scoutline.readers.grids.values import parse_dates, parse_numbers
from scoutline.readers.sources import Source, gathered


@pytest.fixture
def source(tmp_path):
    def write(content, name="t.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Source(name, tmp_path / name)

    return write


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("2,160", 2160),
        ("+0.3", 0.3),
        ("89+3", 89),
        ("€103.5M", 103_500_000),
        ("€560K", 560_000),
        ("4 ★", 4),
        ("0,63", 0.63),
        ("48%", 48),
        ("−2.5", -2.5),
        ("1 234,5", 1234.5),
        ("inf", None),
        ("soon", None),
    ],
)
def test_numbers_as_people_write_them(cell, number):
    assert parse_numbers(pl.Series([cell]))[0] == number


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.booleans())
def test_grouped_numbers_survive_either_habit(hundredths, decimal_comma):
    cells = [f"{value / 100:,.2f}" for value in hundredths]
    if decimal_comma:
        cells = [cell.translate(str.maketrans(",.", ".,")) for cell in cells]
    assert parse_numbers(pl.Series(cells)).to_list() == pytest.approx([value / 100 for value in hundredths])


@pytest.mark.parametrize(
    "cell",
    [
        "2027-06-30",
        "2027-06-30 00:00:00",
        "30/06/2027",
        "6/30/2027",
        "30.06.2027",
        "Jun 30, 2027",
        "30-Jun-27",
        "46568",
    ],
)
def test_dates_as_people_write_them(cell):
    assert parse_dates(pl.Series([cell]), "f")[0] == date(2027, 6, 30)


def test_a_date_that_could_be_either_is_refused():
    with pytest.raises(InputError, match="01/02/2024"):
        parse_dates(pl.Series(["01/02/2024"]), "f")


def test_a_bare_quotation_mark_is_text(source):
    grid = read_grid(source("name,height\nAbe,5'7\"\nIvo,6'1\"\nCy,6'0\"\n"))
    assert grid.text("height").to_list() == ["5'7\"", "6'1\"", "6'0\""]


def test_the_header_is_found_below_a_title(source):
    file = source("My shots\n\nHome Team;xG;Minute\nAjax;0,25;12\n;;\nPSV;1,5;80\n")
    assert peek_header(file) == {"hometeam", "xg", "minute"}
    assert read_grid(file, ["home_team"]).numbers("XG").to_list() == [0.25, 1.5]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b\n1,2\n3,x\n", "row 3: 'x' in column 'b' is not a number"),
        ("a,c\n1,2\n", "no column 'b'"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", "cut off"),
        ("a,b\n1,2\n3,4\n5,6,7\n8,9\n", "row 4: it has more cells"),
        ('a,b\n1,"2\n3,4\n', "not closed"),
        ("", "empty"),
        ("a,b\n", "no rows"),
        (b"\x89PNG\0\0\1\2\3", "not text"),
        (b"PK\x03\x04broken", "damaged"),
        (",".join(["b"] * 2100) + "\n", "limit is 2,000"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(source, content, cause):
    with pytest.raises(InputError, match=f"t.csv.*{cause}"):
        read_grid(source(content), ["b"]).numbers("b")


def workbook(fill):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["Player", "Video"], ["Abe", "none"], ["Ivo", "x"], ["Cy", "x"]], 2):
            sheet.write_row(row, 1, cells)
        fill(book, sheet)
    return buffer.getvalue()


@pytest.mark.parametrize("cell", ["XFD1048576", "ZZ1048576", "XFD9000"])
def test_a_stray_cell_far_outside_the_table_is_named(source, cell):
    with pytest.raises(InputError, match=f"far outside the table, at {cell}"):
        read_grid(source(workbook(lambda book, sheet: sheet.write(cell, "x")), "t.xlsx"))


def test_a_far_cell_that_is_only_formatted_does_no_harm(source):
    content = workbook(
        lambda book, sheet: sheet.write_blank("XFD1048576", None, book.add_format({"bold": 1}))
    )
    assert read_grid(source(content, "t.xlsx")).text("Player").to_list() == ["Abe", "Ivo", "Cy"]


def test_a_workbooks_hyperlinks_are_given_on_request(source):
    def fill(book, sheet):
        sheet.write_url("C5", "https://example.org/ivo#goal", string="clip")
        sheet.write_formula("C6", '=HYPERLINK("https://example.org/cy","clip")', value="clip")

    grid = read_grid(source(workbook(fill), "t.xlsx"), ["Player"])
    assert grid.text("Video").to_list() == ["none", "clip", "clip"]
    assert grid.hyperlinks("Video").to_list() == [
        None,
        "https://example.org/ivo#goal",
        "https://example.org/cy",
    ]


def test_a_zip_from_macos_keeps_its_accents(tmp_path):
    name = "Su\u0308per Lig.csv".encode()
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("x" * len(name), "a,b")
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes().replace(b"x" * len(name), name))
    with gathered([tmp_path / "a.zip"]) as [file]:
        assert (file.name, file.read()) == ("S\u00fcper Lig.csv", b"a,b")
