"""The shapes of radars, pitches and shot maps. Matplotlib draws them in figures, and the pages as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import polars as pl

from scoutline.domain.pitch import BOX_DEPTH, BOX_WIDTH, GOAL_WIDTH, LENGTH, WIDTH

Point = tuple[float, float]
RINGS = (100, 75, 50, 25)
_HUB = 0.12


@dataclass(frozen=True)
class Spoke:
    across: float
    up: float
    lines: list[str]  # Its label.

    @property
    def side(self) -> int:
        """-1 on the left, 1 on the right, and 0 at the top or bottom."""
        return 0 if abs(self.across) < 0.1 else 1 if self.across > 0 else -1

    def at(self, percentile: float) -> Point:
        return self.across * reach(percentile), self.up * reach(percentile)


def reach(percentile: float) -> float:
    """From the middle of a radar of radius 1."""
    return _HUB + (1 - _HUB) * percentile / 100


def spokes(labels: Sequence[str]) -> list[Spoke]:
    """Clockwise from the top."""
    angles = [2 * math.pi * number / len(labels) for number in range(len(labels))]
    return [
        Spoke(math.sin(angle), math.cos(angle), wrap(label, 14, max_lines=3, placeholder="…"))
        for angle, label in zip(angles, labels, strict=True)
    ]


def turned(x: float, y: float) -> Point:
    """The same place, for the side that attacks to the left."""
    return LENGTH - x, WIDTH - y


def pitch_lines() -> list[list[Point]]:
    """The markings, in metres."""

    def box(depth: float, width: float) -> list[Point]:
        near, far = (WIDTH - width) / 2, (WIDTH + width) / 2
        return [(0, near), (depth, near), (depth, far), (0, far), (0, near)]

    def arc(x: float, radius: float, degrees: int) -> list[Point]:
        angles = (math.radians(degrees * step / 12) for step in range(-12, 13))
        return [(x + radius * math.cos(angle), WIDTH / 2 + radius * math.sin(angle)) for angle in angles]

    half = [box(LENGTH / 2, WIDTH), box(BOX_DEPTH, BOX_WIDTH), box(5.5, 18.32), box(-1.5, GOAL_WIDTH)]
    half += [arc(11, 9.15, 53), arc(11, 0.15, 180), arc(LENGTH / 2, 9.15, 90)]
    return half + [[turned(*point) for point in line] for line in half]


def shot_radius(xg: float) -> float:
    """In metres. The area grows with the chance, and the smallest can still be seen."""
    return math.sqrt(0.25 + 6 * xg)


def open_play(events: pl.DataFrame) -> pl.DataFrame:
    """What a map of a player's actions shows."""
    return events.filter(pl.col("set_piece").is_null()).drop_nulls(["x", "y"])


def span_of(projection: Mapping[str, Any]) -> tuple[float, float]:
    """The ends of the line on which one figure's `last`, `low` and `high` are drawn."""
    figures = [projection[name] for name in ("last", "low", "high") if projection[name] is not None]
    if projection["metric"] == "minutes_share":
        return 0, 1
    if projection["metric"] == "level" or projection["metric"].endswith("_pct"):
        return min(figures) - 10, max(figures) + 10
    return min(0, *figures), 1.1 * max(*figures, 0.01)


PRIME_AGES = (23.5, 29.5)


def against_the_league(lead: float) -> str:
    """Whether a position is above, below or level with the league, from its lead in points of level."""
    return "above" if lead >= 1.5 else "below" if lead <= -1.5 else "level"
