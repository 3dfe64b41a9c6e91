"""One player, or a few: radars, percentile bars and pitch maps."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from scoutline.charts import geometry
from scoutline.charts.pitch import draw_pitch
from scoutline.charts.theme import BLUE, GRID, INK, MUTED, ORANGE, PALETTE, new_figure, plain
from scoutline.domain.pitch import LENGTH, WIDTH
from scoutline.domain.text import brief_number

_LINE_STYLES = ("-", "--", "-.", ":")


@dataclass(frozen=True)
class Radar:
    title: str
    labels: Sequence[str]
    percentiles: dict[str, Sequence[float | None]]  # By player, in the order of the labels.


def draw_radar(axes: Axes, radar: Radar, font_size: float = 8) -> None:
    spokes = geometry.spokes(radar.labels)
    for ring, shade in zip(geometry.RINGS, ("#f1f4f7", "white") * 2, strict=True):
        axes.add_artist(Circle((0, 0), geometry.reach(ring), facecolor=shade, edgecolor=GRID, zorder=0))
    lines = [[(0, 0), spoke.at(100)] for spoke in spokes]
    axes.add_collection(LineCollection(lines, colors=GRID, linewidths=0.6, zorder=1))
    for spoke in spokes:
        side = ("right", "center", "left")[spoke.side + 1]
        height = "center" if abs(spoke.up) < 0.6 else "bottom" if spoke.up > 0 else "top"
        text = plain("\n".join(spoke.lines))
        axes.text(*spoke.at(106), text, ha=side, va=height, fontsize=font_size, color=MUTED)
    handles = []
    for values, colour, dashes in zip(radar.percentiles.values(), PALETTE, _LINE_STYLES, strict=False):
        # An unknown value leaves its spoke out. It is not drawn as 0.
        corners = [spoke.at(value) for spoke, value in zip(spokes, values, strict=True) if value is not None]
        outline = np.reshape(corners + corners[:1], (-1, 2)).T
        axes.fill(*outline, color=colour, alpha=0.16, linewidth=0)
        handles += axes.plot(*outline, dashes, color=colour, linewidth=1.7, marker="o", markersize=2.5)
    names = [plain(shorten(name, 44, placeholder="…")) + " " for name in radar.percentiles]
    axes.legend(
        handles, names, loc="upper center", bbox_to_anchor=(0.5, 0.03), frameon=False, fontsize=font_size + 1
    )
    axes.set(xlim=(-1.75, 1.75), ylim=(-1.42, 1.32), aspect="equal")
    axes.set_title(plain(radar.title), fontsize=font_size + 2, color=INK, fontweight="bold")
    axes.set_axis_off()


def radars(panels: Sequence[Radar], title: str, credit: str) -> Figure:
    columns = max(1, min(len(panels), 5 if len(panels) in (5, 9, 10) or len(panels) > 12 else 4))
    rows, size = max(1, -(-len(panels) // columns)), 6.4 if len(panels) == 1 else 3.9
    figure = new_figure(size * columns, size * rows + 0.8, title, credit)
    for place, panel in enumerate(panels, 1):
        draw_radar(figure.add_subplot(rows, columns, place), panel, 10 if len(panels) == 1 else 7.5)
    return figure


def draw_bars(axes: Axes, rows: pl.DataFrame, colour: str = BLUE, font_size: float = 9) -> None:
    """Rows have `label`, `value` and `percentile`."""
    places, percentiles = np.arange(rows.height), rows["percentile"].fill_null(0).to_numpy()
    axes.barh(places, 100, 0.66, color="#f1f4f7")
    axes.barh(places, percentiles, 0.66, color=colour)
    for place, (label, value, percentile) in enumerate(
        rows.select("label", "value", "percentile").iter_rows()
    ):
        text = {"va": "center", "fontsize": font_size}
        axes.text(-24, place, plain(shorten(label, 36, placeholder="…")), text, ha="right", color=INK)
        axes.text(-3, place, "–" if value is None else brief_number(value), text, ha="right", color=MUTED)
        axes.text(112, place, "–" if percentile is None else f"{percentile:.0f}", text, ha="right", color=INK)
    axes.set(xlim=(-116, 113), ylim=(rows.height - 0.4, -0.6))
    axes.set_axis_off()


def percentile_bars(rows: pl.DataFrame, title: str, credit: str) -> Figure:
    """Every metric, group by group, in three columns. Rows also have `group`."""
    columns: list[list[pl.DataFrame]] = [[], [], []]

    def height(column: list[pl.DataFrame]) -> int:
        return sum(group.height + 2 for group in column)

    for group in rows.partition_by("group", maintain_order=True):
        min(columns, key=height).append(group)
    tallest = max(map(height, columns))
    figure = new_figure(16, 0.21 * tallest + 1, title, f"The value, then its percentile. {credit}")
    figure.set_layout_engine("none")
    line = 0.21 / figure.get_figheight()
    for number, column in enumerate(columns):
        top = 1 - 4 * line
        for group in column:
            axes = figure.add_axes((0.01 + number / 3, top - group.height * line, 0.31, group.height * line))
            draw_bars(axes, group)
            axes.text(0, -0.8, group["group"][0].capitalize(), fontweight="bold", color=INK)
            top -= (group.height + 2) * line
    return figure


def draw_action_map(axes: Axes, events: pl.DataFrame, title: str, colour: str = BLUE) -> None:
    """Where he acts in open play, as shading, and where he shoots from, as marks."""
    placed = geometry.open_play(events)
    cells_x, cells_y = np.linspace(0, LENGTH, 43), np.linspace(0, WIDTH, 28)
    near_x = np.exp(-((cells_x[:, None] - placed["x"].to_numpy()) ** 2) / 50)
    near_y = np.exp(-((cells_y[:, None] - placed["y"].to_numpy()) ** 2) / 50)
    shades = LinearSegmentedColormap.from_list("", ["white", colour])
    axes.imshow(
        near_y @ near_x.T,
        shades,
        origin="lower",
        extent=(0, LENGTH, 0, WIDTH),
        interpolation="bilinear",
        alpha=0.75,
    )
    shots = placed.filter(type="shot")
    misses, goals = shots.filter(~pl.col("goal")), shots.filter("goal")
    axes.scatter(misses["x"], misses["y"], 9, facecolors="none", edgecolors=MUTED, linewidths=0.6, zorder=2)
    axes.scatter(goals["x"], goals["y"], 14, color=INK, zorder=3)
    draw_pitch(axes).set_title(plain(title), fontsize=10, color=INK)


def action_maps(players: Sequence[tuple[str, pl.DataFrame]]) -> Figure:
    """A pitch for each name and his events."""
    figure = new_figure(4.6 * len(players), 3.1)
    figure.set_layout_engine("none")
    caption = "Attacking to the right. Shading: open-play actions. Rings: shots. Dots: goals."
    figure.text(0.5, 0.01, caption, ha="center", fontsize=8, color=MUTED)
    for place, (name, events) in enumerate(players):
        axes = figure.add_axes((place / len(players), 0.07, 1 / len(players), 0.83))
        draw_action_map(axes, events, name, (BLUE, ORANGE)[place % 2])
    return figure


def lone_radar(radar: Radar) -> Figure:
    figure = new_figure(4.8, 4.1)
    figure.set_layout_engine("none")
    draw_radar(figure.add_axes((0, 0.11, 1, 0.89)), radar, 9.5)
    return figure
