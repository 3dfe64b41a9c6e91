"""What is read from a file is stored as a piece of its import."""

from typing import Any

import polars as pl

from scoutline.domain.columns import distinct
from scoutline.store.datasets import Storage
from scoutline.store.manifest import Piece


def stored_piece(
    storage: Storage, label: str, rows: pl.DataFrame, facts: dict[str, Any] | None = None
) -> Piece:
    return Piece(label, {"rows": storage.put_frame("read", rows)}, facts=(facts or {}) | about_rows(rows))


def about_rows(rows: pl.DataFrame) -> dict[str, Any]:
    """What the list of imports shows of them."""
    labels = [label for label in ("season", "competition") if label in rows.columns]
    held = {f"{label}s": sorted(distinct(rows[label])) for label in labels}
    return {"rows": rows.height, "seasons": [], "competitions": []} | held


def with_labels(rows: pl.DataFrame, labels: dict[str, str]) -> pl.DataFrame:
    return rows.with_columns(pl.lit(value).alias(label) for label, value in labels.items())


def rows_of(storage: Storage, piece: Piece) -> pl.DataFrame:
    return storage.get_frame(piece.tables["rows"])
