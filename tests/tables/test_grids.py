from datetime import date

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoutline.domain.errors import InputError
from scoutline.readers.grids import peek_header, read_grid
from scoutline.readers.grids.values import parse_dates, parse_numbers
from scoutline.readers.sources import Source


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
