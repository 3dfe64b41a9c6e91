"""Now against projected."""

import math

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scoutline.charts.geometry import span_of
from scoutline.charts.theme import BLUE, GRID, INK, MUTED, ORANGE, new_figure, plain, tidy
from scoutline.domain.text import brief_number


def now_and_next(rows: pl.DataFrame, title: str, credit: str) -> Figure:
    """Rows have `year`, `metric`, `label`, `last`, `projected`, `low` and `high`."""
    first, levels = rows.filter(year=1), rows.filter(metric="level")
    ages = levels.height > 1
    figure = new_figure(12.5 if ages else 9, 1.6 + 0.36 * first.height, title, credit)
    panels = figure.subplots(1, 1 + ages, squeeze=False, width_ratios=[2.2, 1][: 1 + ages])[0]
    _ranges(panels[0], first)
    if ages:
        years = [0, *levels["year"]]
        now = levels["last"][0]
        tidy(panels[1], "Level", "Seasons from now").set_xticks(years)
        panels[1].fill_between(
            years, [now, *levels["low"]], [now, *levels["high"]], color=BLUE, alpha=0.2, lw=0
        )
        panels[1].plot(years, [now, *levels["projected"]], color=BLUE, marker="o")
    return figure


def _ranges(axes: Axes, rows: pl.DataFrame) -> None:
    """Each row has its own scale."""
    for place, row in enumerate(rows.to_dicts()):
        start, end = span_of(row)
        last, projected, low, high = (
            math.nan if row[name] is None else (row[name] - start) / (end - start)
            for name in ("last", "projected", "low", "high")
        )
        first = place == 0
        axes.plot([0, 1], [place, place], color=GRID, lw=1, zorder=0)
        axes.plot(
            [low, high], [place, place], color=BLUE, alpha=0.3, lw=7, label="80% range" if first else None
        )
        axes.plot([projected], [place], "o", color=BLUE, label="Projected" if first else None)
        axes.plot([last], [place], "D", color=ORANGE, ms=5, label="Last season" if first else None)
        shown = [
            "–" if row[n] is None else brief_number(row[n]) for n in ("last", "projected", "low", "high")
        ]
        axes.text(-0.02, place, plain(row["label"]), ha="right", va="center", fontsize=9, color=INK)
        axes.text(1.02, place, "{} → {} ({} to {})".format(*shown), va="center", fontsize=9, color=MUTED)
    axes.set(xlim=(0, 1), ylim=(rows.height - 0.4, -0.6))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False, fontsize=9)
    axes.set_axis_off()
