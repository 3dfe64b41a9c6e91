"""From the bytes of a CSV, Excel, Parquet or HTML file to cells of text. Content decides, not the name."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.readers.grids import workbooks
from scoutline.readers.sources import Source

MAX_COLUMNS = 2_000
MAX_CELLS = 200_000_000
TOP_ROWS = 60  # The header is looked for in these.

_TOP_BYTES = 128 * 1024
_PARQUET = b"PAR1"
_SEPARATOR_LINE = re.compile(r'"?sep=.\W*?\n')
_RULED_LINE = re.compile(r"(?m)^\|( ?:?-{3,}:? ?\|)+[ \r]*$")  # Between the rows of a table drawn in text.


@dataclass(frozen=True)
class Sheet:
    label: str
    cells: pl.DataFrame  # Every row of the file, header included.
    title: str = ""  # A worksheet's name, or a table's caption and its page's title.
    separator: str = ""
    cut_short: bool = False  # The file ends in the middle of a row.
    assumed_encoding: str = ""  # If the text is not UTF-8, and the user did not say what it is.
    top: list[list[str]] | None = None  # In place of `cells`, where only the start of a text was read.
    details: Callable[[], dict[tuple[int, int, str], str]] = dict  # See `workbooks.cell_details`.


def read_sheets(source: Source, top_only: bool = False) -> list[Sheet]:
    start = source.head(_TOP_BYTES)
    if start.startswith(workbooks.STARTS):
        return list(_worksheets(source, TOP_ROWS if top_only else None))
    if start.startswith(_PARQUET):
        return [_parquet(source)]
    is_cut = top_only and len(start) == _TOP_BYTES
    is_page = start.lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"<")
    # An even cut keeps UTF-16 whole, and a cut at a line's end keeps UTF-8 whole.
    line_end = start.rfind(b"\n") + 1 or len(start)
    content = start[: line_end + line_end % 2 * (b"\0" in start)] if is_cut and not is_page else source.read()
    text, encoding = decoded(content, source.label, source.encoding)
    sheets = _page_tables(text, source.label) if is_page else [_delimited(text, source.label, is_cut)]
    return [replace(sheet, assumed_encoding="" if source.encoding else encoding) for sheet in sheets]


def decoded(content: bytes, label: str, otherwise: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding if that is not UTF-8."""
    try:
        text, encoding = content.decode("utf-8-sig"), ""
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        # Given more code pages to choose from, it takes Spanish and French names for Czech ones.
        found = from_bytes(
            content, cp_isolation=[otherwise] if otherwise else ["utf_16", "cp1252"], threshold=1
        ).best()
        text, encoding = (str(found), found.encoding) if found else ("\0", "")
    if "\0" in text:
        words = (
            "{file}: this is not text in UTF-8, {tried}. Save it as CSV UTF-8, or give its {option:encoding}."
        )
        raise InputError(
            Notice(
                "encoding",
                words,
                file=label,
                tried=f"or {otherwise}" if otherwise else "UTF-16 or Windows-1252",
            )
        )
    return text, encoding


def _delimited(text: str, label: str, is_cut: bool) -> Sheet:
    if announced := _SEPARATOR_LINE.match(text):
        text = text[announced.end() :]
    if "\n" not in text[:_TOP_BYTES]:
        text = text.replace("\r", "\n")
    if text.startswith("|"):
        text = _RULED_LINE.sub("", text)
    if text.lstrip().startswith(("{", "[")):
        raise InputError(f"{label}: this is JSON, not a table.")
    try:
        start = text[:_TOP_BYTES]
        tops = {mark: _rows(start, mark) for mark in ",;\t|" if mark == "," or mark in start}
        separator = max(tops, key=lambda mark: _regularity(tops[mark]))
        top = tops[separator]
        width = max(map(len, top), default=1)
        _check_size(label, width, text.count("\n") if len(text) * width > MAX_CELLS else 0)
        if is_cut:
            rows = [row + [""] * (width - len(row)) for row in top[:-1] or top]
            return Sheet(label, pl.DataFrame(), separator=separator, top=rows)
        cells = _all_rows(text, separator, width)
        last = _rows(text[text.rfind("\n") + 1 :], separator)
    except csv.Error as error:
        raise InputError(f"{label}: it is cut off, or a quotation mark is not closed ({error}).") from error
    usual = Counter(map(len, top)).most_common(1)[0][0] if top else 0
    cut_short = bool(last) and len(last[0]) < usual and (len(last[0]) > 1 or len(last[0][0].split()) < 2)
    return Sheet(label, cells, separator=separator, cut_short=cut_short)


def _all_rows(text: str, separator: str, width: int) -> pl.DataFrame:
    # The spare column catches a row with too many cells.
    names = separator.join(map(str, range(width + 1)))
    try:
        content = f"{names}\n".encode() + text.encode()
        return pl.read_csv(content, separator=separator, infer_schema=False, truncate_ragged_lines=True)
    except pl.exceptions.PolarsError:
        # Polars takes the bare quotation mark of 5'7" for the start of a quoted cell.
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
        return _frame([row[: width + 1] for row in rows])


def _rows(text: str, separator: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    return list(islice(filter(None, rows), TOP_ROWS))


def _regularity(rows: list[list[str]]) -> tuple[int, int]:
    """How many rows share one width, and that width. Decimal commas do not split the header alike."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _worksheets(source: Source, rows: int | None) -> Iterator[Sheet]:
    with workbooks.opened(content := source.read(), source.label) as book:
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, n_rows=rows, dtypes="string")
            _check_size(source.label, sheet.width, sheet.height)
            if sheet.height and sheet.visible == "visible":
                label = f"{source.label} [{name}]" if len(book.sheet_names) > 1 else source.label
                details = partial(workbooks.cell_details, content, source.label, name)
                yield Sheet(label, sheet.to_polars(), title=name, details=details)


def _parquet(source: Source) -> Sheet:
    try:
        frame = pl.read_parquet(io.BytesIO(source.read()))
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{source.label}: the Parquet file is damaged ({error}).") from error
    _check_size(source.label, frame.width, frame.height)
    flat = [name for name, dtype in frame.schema.items() if not dtype.is_nested() and dtype != pl.Binary]
    header = pl.DataFrame({name: [name] for name in flat})
    return Sheet(source.label, pl.concat([header, frame[flat].cast(pl.String)]))


def _page_tables(text: str, label: str) -> Iterator[Sheet]:
    from lxml import etree

    # FBref ships most of a page's tables inside comments.
    text = re.sub(r"<!--(?=\s*<(?:div|table)\b)", "", text)
    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    for table in [] if page is None else page.iter("table"):
        rows: list[list[str]] = []
        ids = []
        for row in table.iter("tr"):
            cells: list[str] = []
            for cell in row.iterchildren("th", "td"):
                span = cell.get("colspan", "")
                content = "".join(cell.itertext()) if len(cell) else cell.text or ""
                cells += [content] * (min(int(span), MAX_COLUMNS) if span.isdecimal() else 1)
            _check_size(label, len(cells), len(rows))
            rows.append(cells)
            ids.append(
                next(iter(row.xpath("*/@data-append-csv | *//a[contains(@href,'/player')]/@href")), "")
            )
        if len(rows) > 1:
            cells_read = _frame(rows)
            if any(ids):
                # A player's id is in the markup alone. It becomes a last column, with no header.
                cells_read = cells_read.with_columns(link=pl.Series(list(map(str, ids))))
            caption = " ".join(table.xpath("string(caption)").split())
            yield Sheet(label, cells_read, title=f"{caption}\n{page.findtext('.//title') or ''}".strip())


def _frame(rows: list[list[str]]) -> pl.DataFrame:
    width = max(map(len, rows), default=1)
    schema = {str(index): pl.String for index in range(width)}
    return pl.DataFrame([row + [""] * (width - len(row)) for row in rows], schema=schema, orient="row")


def _check_size(label: str, columns: int, rows: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{label}: it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if columns * rows > MAX_CELLS:
        raise InputError(f"{label}: it has more than the limit of {MAX_CELLS:,} cells. Split it.")
