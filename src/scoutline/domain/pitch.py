"""The pitch, in metres. The acting team attacks toward x = 105; y = 0 is its right touchline."""

import polars as pl

LENGTH = 105.0
WIDTH = 68.0
GOAL_WIDTH = 7.32
YARD = 0.9144
BOX_DEPTH = 16.5
BOX_WIDTH = 40.32


def distance_to_goal(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    return ((LENGTH - x) ** 2 + (y - WIDTH / 2) ** 2).sqrt()


def in_attacking_box(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    return (x >= LENGTH - BOX_DEPTH) & ((y - WIDTH / 2).abs() <= BOX_WIDTH / 2)


def in_own_box(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    return in_attacking_box(LENGTH - x, y)


def zone(x: pl.Expr, y: pl.Expr, columns: int, rows: int) -> pl.Expr:
    """The cell of a grid, numbered `column * rows + row` from the own goal line and right touchline."""
    column = (x * (columns / LENGTH)).cast(pl.Int32).clip(0, columns - 1)
    row = (y * (rows / WIDTH)).cast(pl.Int32).clip(0, rows - 1)
    return column * rows + row
