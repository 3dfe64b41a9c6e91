"""Opening a workbook safely, and finding its cells' hyperlinks and currency signs."""

import io
import posixpath
import re
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.domain.currency import SIGN
from scoutline.domain.errors import InputError
from scoutline.readers.sources import DAMAGE, MAX_FILE_BYTES, naming_damage, open_in_zip

if TYPE_CHECKING:
    from fastexcel import ExcelReader

STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The reader sets memory aside for every cell up to the last that is filled, and aborts the process if
# there is not enough. So a sheet may be this large, or else must be filled to this share.
_CELLS_ALWAYS_READ, _LEAST_FILLED = 8_000_000, 0.02
_START_BYTES = 32 * 1024
_FAR_CELL = r"""r=["'](?:[A-Za-z]{3}[0-9]|[A-Za-z]*[0-9]{5})"""
_FILLED_CELL = r"""\sr=["'][A-Za-z]+[0-9]+["'](?:[^>]*[^/>])?><[^/]"""
_BINARY_EXTENT = re.compile(rb"(?s)\x94\x01\x10(.{16})")
_LINK_FORMULA = re.compile(r'(?i)HYPERLINK\("([^"]+)"')


@contextmanager
def opened(content: bytes, label: str) -> Iterator["ExcelReader"]:
    import fastexcel

    if zipfile.is_zipfile(io.BytesIO(content)):
        with naming_damage(label), zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_FILE_BYTES:
                raise InputError(f"{label}: it unpacks to more than {MAX_FILE_BYTES >> 20:,} MB. Split it.")
            for name in archive.namelist():
                _refuse_stray_cells(archive, name, label)
    try:
        yield fastexcel.read_excel(content)
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{label}: the workbook is damaged or has a password ({cause}).") from error


def _refuse_stray_cells(archive: zipfile.ZipFile, name: str, label: str) -> None:
    content = open_in_zip(archive, name).read()
    if name.endswith(".bin") and "sheets/" in name and (extent := _BINARY_EXTENT.search(content[:4096])):
        _, row, _, column = (end + 1 for end in struct.unpack("<4I", extent[1]))
        filled, last = len(content) // 10, f"row {row:,}, column {column:,}"
    elif b"sheetData" in content and _text(content).str.contains(_FAR_CELL).item():
        if (cells := _filled_cells(content)).is_empty():
            return
        row, column = cells.select(pl.max("row", "column")).row(0)
        distance = pl.col("row") / pl.median("row") + pl.col("column") / pl.median("column")
        filled, last = cells.height, cells.select(pl.col("name").get(distance.arg_max())).item()
    else:
        return
    if row * column > max(_CELLS_ALWAYS_READ, filled / _LEAST_FILLED):
        raise InputError(
            f"{label}: there is something in a cell far outside the table, at {last}. Delete that cell's "
            "row and column, and save the workbook again."
        )


def _text(content: bytes) -> pl.Series:
    return pl.Series([content.decode("utf-8", "replace")])


def _filled_cells(sheet: bytes) -> pl.DataFrame:
    tags = _text(sheet).str.replace_all(r">\s+<", "><").str.extract_all(_FILLED_CELL).item()
    return _places(tags.str.extract("([A-Za-z]+[0-9]+)"))


def _places(names: pl.Series) -> pl.DataFrame:
    """`AB12` is row 12 and column 28."""
    letters = names.str.extract("([A-Za-z]+)").str.to_uppercase()
    numbers = {
        word: sum((ord(letter) - 64) * 26**place for place, letter in enumerate(word[::-1][:6]))
        for word in letters.drop_nulls().unique()
    }
    rows = names.str.extract("([0-9]{1,9})").cast(pl.Int64)
    return pl.DataFrame({"name": names, "row": rows, "column": letters.replace_strict(numbers, default=None)})


def first_row(content: bytes) -> bytes | None:
    """The first row of an .xlsx workbook of one sheet, in a form that is the same wherever the row is."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            [sheet] = (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]*", name))
            row = open_in_zip(archive, sheet).read(_START_BYTES).split(b"<row ", 1)[1].split(b"</row>")[0]
            if b't="s"' not in row:
                return row
            texts = open_in_zip(archive, "xl/sharedStrings.xml").read(_START_BYTES).split(b"<si>")[1:]
        return b"".join(texts[int(number)] for number in re.findall(rb"<v>(\d+)</v>", row))
    except (ValueError, LookupError, *DAMAGE):
        return None


def cell_details(content: bytes, label: str, sheet_name: str) -> dict[tuple[int, int, str], str]:
    """Each `link` and currency `sign` of an .xlsx sheet, by row and column from the first that is filled."""
    from lxml import etree

    def parsed(name: str) -> etree._Element:
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False, recover=True))

    def target(part: str, element: etree._Element) -> str:
        folder, file = posixpath.split(part)
        number = next((value for key, value in element.items() if str(key).endswith("}id")), None)
        if (index := f"{folder}/_rels/{file}.rels") not in targets and number:
            targets[index] = {one.get("Id"): one.get("Target", "") for one in parsed(index)}
        return targets[index].get(number, "") if number else ""

    if not content.startswith(STARTS[0]):
        return {}
    targets: dict[str, dict[str | None, str]] = {}
    with naming_damage(label), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if (book := "xl/workbook.xml") not in archive.namelist():
            return {}
        entry = next(one for one in parsed(book).iter("{*}sheet") if one.get("name") == sheet_name)
        sheet = parsed(part := posixpath.join("/xl", target(book, entry)).lstrip("/"))
        links = {
            cell.get("r", ""): found[1]
            for cell in sheet.iter("{*}c")
            if (found := _LINK_FORMULA.match(cell.findtext("{*}f") or ""))
        }
        for link in sheet.iter("{*}hyperlink"):
            if address := target(part, link):
                links[link.get("ref", "")] = "#".join(filter(None, [address, link.get("location")]))
        signs = _signs(parsed("xl/styles.xml"), sheet) if "xl/styles.xml" in archive.namelist() else {}
        filled = _filled_cells(archive.read(part))
    top, left = filled.select(pl.min("row", "column").fill_null(0)).row(0)
    return {
        (row - top, column - left, kind): found[name]
        for kind, found in (("link", links), ("sign", signs))
        if found
        for name, row, column in _places(pl.Series(list(found))).drop_nulls().rows()
    }


def _signs(styles: Any, sheet: Any) -> dict[str, str]:
    # `[$€-407]` is the euro in one language, and `[$-409]` is only the language.
    codes = {one.get("numFmtId"): one.get("formatCode", "") for one in styles.iter("{*}numFmt")}
    signs = {n: SIGN.search(re.sub(r"\[\$([^-\]]*)[^\]]*\]", r"\1", code)) for n, code in codes.items()}
    looks = {
        str(n): signs.get(look.get("numFmtId")) for n, look in enumerate(styles.iterfind("{*}cellXfs/*"))
    }
    return {
        cell.get("r", ""): sign[0] for cell in sheet.iter("{*}c") if (sign := looks.get(cell.get("s", "0")))
    }
