"""
Many files with one header, read as one table.

A call to Polars costs about as much as a few hundred rows, and a library is hundreds of files of that size.
Only files that are plainly like the first are read this way. Any surprise sends them back to be read singly.
"""

import csv
import logging
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.readers.grids import Grid, peek, tidied, workbooks
from scoutline.readers.sources import Source

_START_BYTES = 16 * 1024
# It warns of every empty column.
logging.getLogger("fastexcel").addHandler(logging.NullHandler())


def alike(sources: Iterable[Source]) -> list[list[Source]]:
    """The files, grouped by their first row."""
    groups: dict[bytes | Source, list[Source]] = {}
    for source in sources:
        groups.setdefault(_first_row(source) or source, []).append(source)
    return list(groups.values())


def peek_headers(sources: list[Source]) -> dict[Source, set[str]]:
    """`peek_header` of each. Files that begin with the same header are not opened one by one."""
    headers = {}
    for first, *others in alike(sources):
        headers[first], is_first_row = peek(first)
        headers |= {other: headers[first] if is_first_row else peek(other)[0] for other in others}
    return {source: headers[source] for source in sources}


def _first_row(source: Source) -> bytes | None:
    try:
        if source.suffix == ".xlsx":
            return workbooks.first_row(source.read())
        line, end, _ = source.head(_START_BYTES).partition(b"\n") if source.suffix == ".csv" else (b"",) * 3
    except InputError:
        return None  # Reading it will say what is wrong.
    return line if end else None


def read_stack(model: Grid, numeric: Collection[int], sources: list[Source]) -> Grid | None:
    """
    Files that begin with the header of `model`. The `numeric` columns must hold plain numbers alone, and
    come as Float64.
    """
    width = len(header := tuple(filter(None, model.header)))
    if header != model.header[:width] or model.row_numbers[0] != 2 or model.decimal_comma:
        return None
    schema = {str(place): pl.Float64 if place in numeric else pl.String for place in range(width)}
    try:
        found = _texts(sources, schema, model.separator) if model.separator else _worksheets(sources, schema)
    except (pl.exceptions.PolarsError, InputError, csv.Error, UnicodeError):
        return None
    if not found or sum(found[1]) != found[0].height:
        return None
    cells, heights, titles = found
    return replace(
        model,
        header=header,
        cells=(parsed := tidied(cells)).cells,
        parsed=parsed,
        row_numbers=pl.Series(np.concatenate([np.arange(2, height + 2) for height in heights])),
        files=pl.Series(np.repeat(np.arange(len(heights)), heights)),
        titles=tuple(titles),
        assumed_encoding="",
        as_written=None,
    )


_Schema = dict[str, type[pl.Float64] | type[pl.String]]
_Stack = tuple[pl.DataFrame, list[int], list[str]]  # The rows, and each file's number of them and title.


def _texts(sources: list[Source], schema: _Schema, separator: str) -> _Stack | None:
    bodies = []
    for source in sources:
        body = source.read().partition(b"\n")[2]
        if not body.endswith(b"\n"):
            last = body[body.rfind(b"\n") + 1 :].decode()
            if len(next(csv.reader([last], delimiter=separator), [])) != len(schema):
                return None
            body += b"\n"
        bodies.append(body)
    content = b"".join([f"{separator.join(schema)}\n".encode(), *bodies])
    cells = pl.read_csv(content, separator=separator, schema=schema).rechunk()
    return None if b"\0" in content else (cells, [body.count(b"\n") for body in bodies], [""] * len(bodies))


def _worksheets(sources: list[Source], schema: _Schema) -> _Stack | None:
    texts = {place: "string" for place, dtype in enumerate(schema.values()) if dtype == pl.String}
    frames, titles = [], []
    for source in sources:
        with workbooks.opened(source.read(), source.label) as book:
            sheet = book.load_sheet(0, schema_sample_rows=None, dtypes=texts)  # type: ignore[arg-type]
            if sheet.width != len(schema) or len(book.sheet_names) > 1:
                return None
            frames.append(frame := sheet.to_polars())
        frame.columns = list(schema)
        for place, (dtype, wanted) in enumerate(zip(frame.dtypes, schema.values(), strict=True)):
            if dtype != wanted:
                if (column := frame.to_series(place)).count():
                    return None
                frame.replace_column(place, column.cast(wanted))
        titles.append(sheet.name)
    return pl.concat(frames, rechunk=True), [frame.height for frame in frames], titles
