"""Rows and figures as files. Users' text stays text in every format."""

import io
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
import polars.selectors as cs

from scoutline.domain.errors import InputError
from scoutline.store import files

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# XlsxWriter would otherwise turn a name like `=1+1` into a formula.
TEXT_STAYS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}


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


def to_xlsx(rows: pl.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    buffer = io.BytesIO()
    with Workbook(buffer, TEXT_STAYS_TEXT) as workbook:
        flattened(rows).write_excel(workbook, autofit=True, freeze_panes=(1, 0))
    return buffer.getvalue()


_ENCODERS: dict[str, Callable[[pl.DataFrame], bytes]] = {
    ".csv": lambda rows: to_csv(rows).encode(),
    ".json": lambda rows: to_json(rows).encode(),
    ".xlsx": to_xlsx,
    ".parquet": files.frame_to_bytes,
}


def save_rows(rows: pl.DataFrame, path: Path) -> None:
    if path.suffix.lower() not in _ENCODERS:
        raise InputError(f"{path}: rows are saved as .csv, .json, .xlsx or .parquet.")
    files.write_atomically(path, _ENCODERS[path.suffix.lower()](rows))


def figure_to_bytes(figure: "Figure", kind: str) -> bytes:
    buffer = io.BytesIO()
    # A name in a script that the font lacks shows as boxes, which says all that the warning would.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(buffer, format=kind, dpi=130)
    return buffer.getvalue()


def save_figure(draw: "Callable[[], Figure]", path: Path) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise InputError(f"{path}: pictures are saved as .png, .svg or .pdf.")
    files.write_atomically(path, figure_to_bytes(draw(), kind))
