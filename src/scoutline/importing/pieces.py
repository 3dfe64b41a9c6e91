"""What is read from a file is stored as a piece of its import."""

from collections import defaultdict
from typing import Any

import polars as pl

from scoutline.domain.series import distinct
from scoutline.store.datasets import Storage
from scoutline.store.manifest import Piece


def stored_piece(
    storage: Storage, label: str, rows: pl.DataFrame, facts: dict[str, Any] | None = None
) -> Piece:
    return Piece(label, {"rows": storage.put_frame("read", rows)}, facts=(facts or {}) | about_rows(rows))


def stored_together(storage: Storage, tables: list[tuple[str, pl.DataFrame, dict[str, Any]]]) -> list[Piece]:
    """
    A piece for each label, rows and facts. Tables of the same columns share a file, in which each has its
    `start`: a file costs about as much to write and read as a thousand rows do.
    """
    pieces = [Piece(label, {}, facts=facts | about_rows(rows)) for label, rows, facts in tables]
    alike: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, (_, rows, _) in enumerate(tables):
        alike[tuple(rows.columns)].append(number)
    for numbers in alike.values():
        stack = pl.concat((tables[number][1] for number in numbers), how="vertical_relaxed")
        file, start = storage.put_frame("read", stack), 0
        for piece in (pieces[number] for number in numbers):
            piece.tables["rows"], piece.facts["start"] = file, start
            start += piece.facts["rows"]
    return pieces


def about_rows(rows: pl.DataFrame) -> dict[str, Any]:
    """What the list of imports shows of them."""
    labels = [label for label in ("season", "competition") if label in rows.columns]
    held = {f"{label}s": sorted(distinct(rows[label])) for label in labels}
    return {"rows": rows.height, "seasons": [], "competitions": []} | held


def with_labels(rows: pl.DataFrame, labels: dict[str, str]) -> pl.DataFrame:
    return rows.with_columns(pl.lit(value).alias(label) for label, value in labels.items())


def rows_of(storage: Storage, piece: Piece) -> pl.DataFrame:
    return (
        storage.scan(piece.tables["rows"]).slice(piece.facts.get("start", 0), piece.facts["rows"]).collect()
    )
