"""An archetype on one sheet, and the comparison of the methods that generate it."""

from collections.abc import Mapping, Sequence
from textwrap import fill, shorten

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scoutline.charts.theme import BLUE, GRID, INK, MUTED, ORANGE, PALETTE, new_figure, plain, tidy
from scoutline.domain.arrays import Array

_BAND = "#c4dff0"
_INCHES_A_SUBTYPE = 1.2
_MARKERS = "Ds^v"


def archetype_sheet(
    title: str,
    profile: pl.DataFrame,
    spread: Sequence[Array],
    nearest: Sequence[tuple[str, Array]],
    subtypes: pl.DataFrame,
    odds: pl.DataFrame | None,
    peers: str,
    credit: str,
) -> Figure:
    """`spread` holds the percentiles of the profile's low and high ends, and `nearest` those of real men."""
    figure = new_figure(13, max(7.5, 0.27 * profile.height + 1.8), title, credit)
    left, right = figure.subfigures(1, 2, width_ratios=[7, 6]).flat  # type: ignore[union-attr]
    _draw_profile(left.add_subplot(), profile, spread, nearest, peers)
    if odds is None:
        _draw_subtypes(right.add_subplot(), subtypes)
    else:
        above, below = right.subfigures(2, 1).flat
        _draw_subtypes(above.add_subplot(), subtypes)
        _draw_odds(below.add_subplot(), odds, peers)
    return figure


def _draw_profile(
    axes: Axes,
    profile: pl.DataFrame,
    spread: Sequence[Array],
    nearest: Sequence[tuple[str, Array]],
    peers: str,
) -> None:
    rates = " (counts are per 90)" if profile["unit"].str.ends_with("per 90").any() else ""
    tidy(axes, f"Typical profile{rates}", f"Share of real {peers} who have less (%)")
    places, (low, high) = np.arange(profile.height), spread
    axes.barh(places, high - low, 0.62, left=low, color=_BAND, label="8 in 10 of the type")
    axes.scatter(profile["percentile"], places, 60, BLUE, zorder=4, label="Typical")
    for (name, percentiles), colour, marker in zip(nearest, PALETTE[1:], _MARKERS, strict=False):
        axes.scatter(percentiles, places, 16, colour, marker=marker, zorder=5, label=plain(name or ""))
    labels = [
        plain(f"{shorten(label, 34, placeholder='…')}   {value:.{1 if value >= 10 else 2}f}")
        for label, value in profile.select("label", "typical").iter_rows()
    ]
    axes.set_yticks(places, labels, color=INK)
    axes.set(xlim=(-2, 102), ylim=(profile.height - 0.4, -0.6))
    axes.grid(axis="y", visible=False)
    axes.legend(loc="upper center", bbox_to_anchor=(0.4, -0.07), ncols=3, frameon=False, fontsize=9)


def _draw_subtypes(axes: Axes, subtypes: pl.DataFrame) -> None:
    axes.set_title("Sub-types", loc="left", fontsize=11, color=INK)
    for place, row in enumerate(subtypes.iter_rows(named=True)):
        name = f"{row['subtype'][0].upper()}{row['subtype'][1:]}, {row['share_pct']:.0f}%"
        axes.text(0, place + 0.05, plain(name), color=BLUE, fontweight="bold", va="top")
        lines = [f"{key.capitalize()}: {', '.join(row[key])}" for key in ("more", "less", "like") if row[key]]
        text = plain("\n".join(fill(line, 100) for line in lines))
        axes.annotate(
            text, (0, place + 0.05), (0, -14), textcoords="offset points", fontsize=8.5, color=INK, va="top"
        ).set_in_layout(False)
    inches = axes.figure.bbox.height / axes.figure.dpi
    axes.set(xlim=(0, 1), ylim=(max(subtypes.height, inches / _INCHES_A_SUBTYPE), 0))
    axes.set_axis_off()


def _draw_odds(axes: Axes, odds: pl.DataFrame, peers: str) -> None:
    tidy(axes, "Odds in a match (%)")
    places = np.arange(odds.height)
    axes.barh(places, odds["chance_pct"], 0.62, color=BLUE, label="This type")
    axes.scatter(odds["position_pct"], places, 130, ORANGE, marker="|", zorder=3, label=f"Real {peers}")
    for place, chance in enumerate(odds["chance_pct"]):
        axes.text(108, place, f"{chance:.0f}", ha="right", va="center", fontsize=9, color=INK)
    axes.set_yticks(places, odds["event"], color=INK)
    axes.set(xlim=(0, 109), ylim=(odds.height - 0.4, -0.6))
    axes.grid(axis="y", visible=False)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.08), ncols=2, frameon=False, fontsize=9)


def comparison(by_class: pl.DataFrame, curves: Mapping[str, pl.DataFrame], title: str, credit: str) -> Figure:
    """Each method's coverage and AUC by position, and its odds' tables from `calibration.reliability`."""
    figure = new_figure(5 * (2 + bool(curves)), 5, title, credit)
    coverage, auc, *rest = figure.subplots(1, 2 + bool(curves))
    tidy(coverage, "Coverage, as a share of real against real (%)").axhline(100, color=MUTED, linewidth=1)
    tidy(auc, "Told from real: AUC (0.5 is best)").axhline(0.5, color=MUTED, linewidth=1)
    for number, rows in enumerate(by_class.partition_by("method", maintain_order=True)):
        places, marker = np.arange(rows.height) + 0.15 * number - 0.2, _MARKERS[number]
        for axes, column in ((coverage, "of_ceiling_pct"), (auc, "auc")):
            axes.plot(places, rows[column], marker, markersize=5, label=rows["method"][0])
            axes.set_xticks(range(rows.height), rows["position"])
    for axes in rest:
        tidy(axes, "Odds on held-out matches", "Forecast", "Observed rate")
        axes.plot([0, 1], [0, 1], color=MUTED, linestyle="--", linewidth=1)
        for curve, marker in zip(curves.values(), _MARKERS, strict=False):
            axes.plot(curve["forecast"], curve["observed"], f"{marker}-", markersize=3, linewidth=1)
    coverage.legend(loc="upper center", bbox_to_anchor=(0.5, -0.06), ncols=4, frameon=False, fontsize=9)
    return figure


def grid_samples(samples: Mapping[str, tuple[Array, Array]], centres: Array, title: str) -> Figure:
    """For each method, its points and the classes that they were asked for."""
    figure = new_figure(
        3.6 * max(len(samples), 2), 4.3, title, "Colour: the class asked for. Rings: the true modes."
    )
    for place, (method, (points, classes)) in enumerate(samples.items(), 1):
        axes = tidy(figure.add_subplot(1, len(samples), place), method)
        axes.scatter(centres[:, 0], centres[:, 1], s=160, facecolors="none", edgecolors=GRID)
        axes.scatter(points[:, 0], points[:, 1], s=2, color=np.array(PALETTE)[classes].tolist(), linewidths=0)
        axes.set(xlim=(-5, 5), ylim=(-5, 5), aspect="equal", xticks=[], yticks=[])
    return figure
