"""Geometry for the pictures that pages draw as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap

import polars as pl

from scoutline.domain import pitch

RADAR_RADIUS = 120
_HUB = 0.12
HEAT_COLUMNS, HEAT_ROWS = 21, 14


@dataclass(frozen=True)
class Spoke:
    across: float
    down: float
    lines: list[str]

    @property
    def anchor(self) -> str:
        return "middle" if abs(self.across) < 0.1 else "start" if self.across > 0 else "end"

    def at(self, percentile: float) -> tuple[float, float]:
        reach = radar_reach(percentile)
        return round(self.across * reach, 1), round(self.down * reach, 1)


def radar_reach(percentile: float) -> float:
    return RADAR_RADIUS * (_HUB + (1 - _HUB) * percentile / 100)


def spokes(labels: Sequence[str]) -> list[Spoke]:
    """Clockwise from the top."""
    angles = [2 * math.pi * number / len(labels) for number in range(len(labels))]
    return [
        Spoke(math.sin(angle), -math.cos(angle), wrap(label, 14, max_lines=3, placeholder="…"))
        for angle, label in zip(angles, labels, strict=True)
    ]


def heat(events: pl.DataFrame) -> list[tuple[float, float, float]]:
    """Each busy cell's corner, in metres from the top left of the picture, and its share of the busiest."""
    placed = events.filter(pl.col("set_piece").is_null()).drop_nulls(["x", "y"])
    cells = placed.group_by(cell=pitch.zone(pl.col("x"), pl.col("y"), HEAT_COLUMNS, HEAT_ROWS)).len()
    return (
        cells.sort("cell")
        .select(
            x=pl.col("cell") // HEAT_ROWS * (pitch.LENGTH / HEAT_COLUMNS),
            y=(pitch.WIDTH - (pl.col("cell") % HEAT_ROWS + 1) * (pitch.WIDTH / HEAT_ROWS)).round(2),
            share=(pl.col("len") / pl.max("len")).round(2),
        )
        .rows()
    )


class Scale:
    """Maps values onto a stretch of the picture, between round numbers that hold them all."""

    def __init__(self, values: Sequence[float | None], start: float, end: float, ticks: int = 4) -> None:
        known = [value for value in values if value is not None] or [0]
        rough = (max(known) - min(known) or 1) / ticks
        size = 10 ** math.floor(math.log10(rough))
        step = next(size * factor for factor in (1, 2, 5, 10) if size * factor >= rough)
        first = math.floor(min(known) / step)
        last = max(math.ceil(max(known) / step), first + 1)
        self.ticks: list[float] = [round(step * number, 10) for number in range(first, last + 1)]
        self._start, self._end = start, end

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self._start + share * (self._end - self._start), 1)
