"""Clusters: the elbow, the explained variance, the map, and labelled points."""

from collections.abc import Sequence
from itertools import product
from textwrap import fill

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from scoutline.charts.theme import BLUE, GRID, INK, MUTED, ORANGE, PALETTE, new_figure, plain, tidy
from scoutline.domain.arrays import Array

_COMPONENTS = ("First principal component", "Second principal component")
_MARKERS = "osD^v<>P"


def _label_apart(figure: Figure, axes: Axes, points: Array, names: Sequence[str]) -> None:
    """Each name goes in the first place around its point where it covers no other name or point."""
    figure.draw_without_rendering()
    spots = axes.transData.transform(points)
    taken: list[Bbox] = []
    for point, name in zip(points, names, strict=True):
        label = axes.annotate(
            plain(name), tuple(point), (0, 0), textcoords="offset points", fontsize=9, color=INK
        )
        for up, across in product((3, -10, 13, -20), (6, -6)):
            label.set(position=(across, up), ha="left" if across > 0 else "right")
            box = label.get_window_extent()
            if not box.count_overlaps(taken) and not box.padded(3).count_contains(spots):
                break
        taken.append(box)


def successors(points: Array, names: Sequence[str], title: str, credit: str) -> Figure:
    """The first point is the query player."""
    figure = new_figure(10, 7, title, credit)
    axes = tidy(figure.add_subplot(), "", *_COMPONENTS)
    axes.scatter(points[1:, 0], points[1:, 1], 45, color=BLUE)
    axes.scatter(points[0, 0], points[0, 1], 190, color=ORANGE, marker="*")
    axes.margins(0.13)
    _label_apart(figure, axes, points, names)
    return figure


def _explained_variance(axes: Axes, variances: Array) -> None:
    share = 100 * variances.cumsum() / variances.sum()
    kept = int(np.searchsorted(share, 95)) + 1
    tidy(axes, f"{kept} components hold 95% of the variance", "Components", "Variance explained, %")
    axes.plot(np.arange(1, len(share) + 1), share)
    axes.axvline(kept, color=ORANGE, linestyle="--")


def _members(axes: Axes, points: Array, clusters: Array) -> None:
    tidy(axes, "The players", *_COMPONENTS)
    for cluster in np.unique(clusters):
        colour, marker = PALETTE[(cluster - 1) % len(PALETTE)], _MARKERS[(cluster - 1) % len(_MARKERS)]
        members = points[clusters == cluster]
        axes.plot(
            *members.T,
            marker=marker,
            linestyle="",
            color=colour,
            markersize=3,
            alpha=0.4,
            markeredgewidth=0,
            rasterized=True,
        )
        badge = {"boxstyle": "circle", "facecolor": "white", "edgecolor": colour}
        across, up = np.median(members, axis=0)
        axes.text(across, up, str(cluster), ha="center", va="center", fontweight="bold", bbox=badge)


def _groups(axes: Axes, groups: pl.DataFrame, grid: tuple[int, int], title: str) -> None:
    for cluster, size, high, low in groups.select("cluster", "players", "high", "low").iter_rows():
        row, column = divmod(cluster - 1, grid[1])
        axes.bar(
            column,
            0.95,
            0.97,
            row,
            align="edge",
            color="white",
            edgecolor=PALETTE[(cluster - 1) % len(PALETTE)],
        )
        lines = [
            f"{cluster}: {size:,} players",
            *(fill(text, 84 // grid[1]) for text in (f"high: {high}", f"low: {low}")),
        ]
        text = plain("\n".join(lines))
        axes.text(column + 0.03, row + 0.05, text, va="top", fontsize=min(8.5, 26 / max(grid)), color=INK)
    axes.set(xlim=(-0.02, grid[1]), ylim=(grid[0], -0.02))
    tidy(axes, title).set_axis_off()


def overview(
    points: Array,
    clusters: Array,
    groups: pl.DataFrame,
    variances: Array,
    curve: pl.DataFrame,
    grid: tuple[int, int] | None,
    credit: str,
) -> Figure:
    """With a `grid`, `curve` holds the map's errors by size; without, the sum of squares by k."""
    figure = new_figure(14, 9.5, "Self-organising map" if grid else "k-means clusters", credit)
    (top_left, top_right), (bottom_left, bottom_right) = figure.subplots(2, 2)
    _explained_variance(top_left, variances)
    _members(bottom_left, points, clusters)
    if grid:
        tidy(top_right, "The map's errors by size", "Grid", "Error")
        top_right.plot(curve["grid"], curve["quantisation_error"], "o-", label="Quantisation")
        top_right.plot(curve["grid"], curve["topographic_error"], "s--", label="Topographic")
        top_right.legend(frameon=False, labelcolor=MUTED)
        _groups(bottom_right, groups, grid, "The map")
    else:
        tidy(top_right, f"The elbow: k = {groups.height} is used", "k", "Within-cluster sum of squares")
        top_right.plot(curve["k"], curve["sum_of_squares"], "o-")
        top_right.axvline(groups.height, color=GRID, linewidth=8, zorder=0)
        _groups(bottom_right, groups, (-(-int(clusters.max()) // 2), 2), "The groups")
    return figure
