"""Rows and figures as files. Users' text stays text in every format."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
import polars.selectors as cs

from scoutline.domain.columns import is_money
from scoutline.domain.currency import current
from scoutline.domain.errors import InputError
from scoutline.domain.text import printable
from scoutline.store import files

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# XlsxWriter would otherwise turn a name like `=1+1` into a formula.
TEXT_STAYS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}


def with_currencies(rows: pl.DataFrame) -> pl.DataFrame:
    """Money is in euros. In a workspace of pounds, `value` becomes `value_gbp` and `value_eur`."""
    amounts = [
        name for name in rows.columns if is_money(name, rows.columns) and rows[name].dtype.is_numeric()
    ]
    if not amounts or (money := current()).code == "EUR":
        return rows
    columns: list[pl.Series] = []
    for column in rows:
        if column.name in amounts:
            columns.append(money.from_euros(column).round(2).alias(f"{column.name}_{money.code.lower()}"))
        columns.append(column.alias(column.name + "_eur" * (column.name in amounts)))
    return pl.DataFrame(columns)


def flattened(rows: pl.DataFrame) -> pl.DataFrame:
    """Lists joined into one cell, for formats that have none."""
    return rows.with_columns(cs.list().cast(pl.List(pl.String)).list.join("; "))


def to_csv(rows: pl.DataFrame) -> str:
    # A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
    formula = r"^([=+\-@\t\r])"
    safe = flattened(rows).with_columns(cs.string().str.replace(formula, "'$1"))
    names = pl.Series(safe.columns).str.replace(formula, "'$1")
    return safe.rename(dict(zip(safe.columns, names, strict=True))).write_csv(float_scientific=False)


def to_json(rows: pl.DataFrame) -> str:
    return rows.write_json() + "\n"


def write_text(sheet: Any, row: int, column: int, text: str, look: Any = None) -> Any:
    """Left to itself, XlsxWriter runs `{=1+1}` as a formula and takes `<r>x</r>` for its own XML."""
    if text.startswith("<r>") and text.endswith("</r>"):
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [look]))
    return sheet.write_string(row, column, printable(text), look)


def to_xlsx(rows: pl.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with Workbook(buffer, TEXT_STAYS_TEXT) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, write_text)
        flattened(rows).write_excel(workbook, sheet, autofit=True, freeze_panes=(1, 0))
    return buffer.getvalue()


_ENCODERS: dict[str, Callable[[pl.DataFrame], bytes]] = {
    # Without the byte-order mark, Excel garbles every accent.
    ".csv": lambda rows: to_csv(rows).encode("utf-8-sig"),
    ".json": lambda rows: to_json(rows).encode(),
    ".xlsx": to_xlsx,
    ".parquet": files.frame_to_bytes,
}


def save_rows(rows: pl.DataFrame, path: Path) -> None:
    if path.suffix.lower() not in _ENCODERS:
        raise InputError(f"{path}: rows are saved as .csv, .json, .xlsx or .parquet.")
    files.write_atomically(path, _ENCODERS[path.suffix.lower()](with_currencies(rows)))


def figure_to_bytes(figure: "Figure", kind: str) -> bytes:
    buffer = io.BytesIO()
    # A name in a script that the font lacks shows as boxes, which says all that the warning would.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer, format=kind, dpi=130)
    return buffer.getvalue()


def svg_with_live_text(figure: "Figure") -> bytes:
    """Whatever shows it sets the text, and so can use any font of the machine for any script."""
    from matplotlib import rc_context

    with rc_context({"svg.fonttype": "none"}):
        return figure_to_bytes(figure, "svg")


def save_figure(draw: "Callable[[], Figure]", path: Path) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise InputError(f"{path}: pictures are saved as .png, .svg or .pdf.")
    files.write_atomically(path, figure_to_bytes(draw(), kind))
