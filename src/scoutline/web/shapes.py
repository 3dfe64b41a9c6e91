"""Puts geometry into SVG, where y runs downward."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import polars as pl

from scoutline.charts import geometry
from scoutline.domain import pitch

RADAR_RADIUS = 120
HEAT_COLUMNS, HEAT_ROWS = 21, 14
PITCH_PATH = "".join("M" + " ".join(f"{x:.2f},{y:.2f}" for x, y in line) for line in geometry.pitch_lines())


def on_radar(spoke: geometry.Spoke, percentile: float) -> geometry.Point:
    across, up = spoke.at(percentile)
    return round(across * RADAR_RADIUS, 1), round(-up * RADAR_RADIUS, 1)


def beside_radar(spoke: geometry.Spoke) -> str:
    """The style that sets a label just outside the end of its spoke."""
    across, up = spoke.at(100)
    reach = 54 if spoke.side else 58  # The top label clears its two neighbours.
    place = f"left:{50 + reach * across:.1f}%;top:{50 - reach * up:.1f}%"
    shift = f"translate:{50 * (spoke.side - 1)}% {-50 - 50 * up**3:.0f}%"
    return f"{place};{shift};text-align:{('right', 'center', 'left')[spoke.side + 1]}"


def on_pitch(x: float, y: float, turned: bool) -> geometry.Point:
    x, y = geometry.turned(x, y) if turned else (x, y)
    return round(x, 1), round(pitch.WIDTH - y, 1)


def heat(events: pl.DataFrame) -> list[tuple[float, float, float]]:
    """Each busy cell's corner, in metres from the top left of the picture, and its share of the busiest."""
    placed = geometry.open_play(events)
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


def line_of(projection: Mapping[str, Any]) -> Callable[[float], float]:
    """Where a projected figure's values lie on its line, from 0 to 100."""
    start, end = geometry.span_of(projection)
    return lambda value: round(100 * (value - start) / (end - start), 1)


def has_room(labels: Sequence[geometry.Point], x: float, y: float) -> bool:
    """Whether a short name at this point stays clear of those already placed."""
    return all(abs(x - left) > 66 or abs(y - top) > 20 for left, top in labels)
