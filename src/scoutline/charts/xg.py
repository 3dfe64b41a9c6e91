"""Pictures of expected goals."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from scoutline.charts.geometry import shot_radius
from scoutline.charts.pitch import draw_pitch
from scoutline.charts.theme import BLUE, GRID, INK, MUTED, ORANGE, new_figure, plain, tidy
from scoutline.domain.pitch import LENGTH, WIDTH

_POINTS_PER_METRE = 4.4
_MOST_DOTS = 1500
_MOST_ROWS = 40


def shot_map(shots: pl.DataFrame, title: str, credit: str = "") -> Figure:
    """A dot for each shot; for very many, the mean xG of each place."""
    figure = new_figure(7.5, 7.5, title, credit)
    axes = draw_pitch(figure.subplots())
    placed = shots.drop_nulls(["x", "y", "xg"])
    axes.set_xlim(np.min(placed["x"].to_numpy(), initial=LENGTH / 2 + 1) - 2, LENGTH + 2)
    totals = f"{shots.height:,} shots, {shots['goal'].sum():,} goals, {shots['xg'].sum():,.1f} xG"
    axes.set_title(totals, loc="left", fontsize=11, color=INK)
    if placed.height > _MOST_DOTS:
        x, y, xg = placed.filter(pl.col("penalty") == 0).select("x", "y", "xg").to_numpy().T
        cells = axes.hexbin(
            x,
            y,
            xg,
            gridsize=(22, 16),
            extent=(LENGTH / 2, LENGTH, 0, WIDTH),
            mincnt=3,
            cmap="YlGnBu",
            norm="log",
        )
        label, ticks = "Mean xG of a shot, penalties apart", [0.01, 0.03, 0.1, 0.3, 0.6]
        figure.colorbar(cells, ax=axes, shrink=0.6, label=label, ticks=ticks, format="%g").minorticks_off()
        return figure
    _dots(axes, placed, BLUE)
    keys = [_key("Goal", 0.2, BLUE), *(_key(f"{xg:g} xG", xg, "none") for xg in (0.05, 0.2, 0.5))]
    axes.legend(handles=keys, frameon=False, loc="upper left", bbox_to_anchor=(1, 1), labelspacing=1.3)
    return figure


def _dots(axes: Axes, shots: pl.DataFrame, colour: str) -> None:
    for goal, fill, edge in ((False, "none", colour), (True, colour, "white")):
        some = shots.filter(pl.col("goal").cast(pl.Boolean) == goal)
        sizes = [_diameter(xg) ** 2 for xg in some["xg"]]
        axes.scatter(
            some["x"], some["y"], sizes, facecolors=fill, edgecolors=edge, linewidths=0.9, alpha=0.8, zorder=2
        )


def _diameter(xg: float) -> float:
    return 2 * _POINTS_PER_METRE * shot_radius(xg)


def _key(label: str, xg: float, fill: str) -> Line2D:
    return Line2D([], [], ls="", marker="o", ms=_diameter(xg), color=BLUE, markerfacecolor=fill, label=label)


def match_story(sides: pl.DataFrame, shots: pl.DataFrame, title: str, credit: str = "") -> Figure:
    """The running xG of both sides, their shots, and the chances of each result."""
    figure = new_figure(12, 5.4, title, credit)
    panels = figure.subplot_mosaic([["race", "pitch"], ["race", "odds"]], height_ratios=[7, 1])
    race = tidy(panels["race"], "Running xG", "Minutes played", "xG")
    draw_pitch(panels["pitch"]).set_title("Area is xG; goals are filled", loc="left", fontsize=11, color=INK)
    shots = shots.drop_nulls("xg").with_columns(played=pl.col("clock").fill_null(0) / 60)
    end = np.max(shots["played"].to_numpy(), initial=90) + 1
    for number, (side, colour) in enumerate(zip(sides.to_dicts(), (BLUE, ORANGE), strict=True)):
        own = shots.filter(team=side["team"]).with_columns(total=pl.col("xg").cum_sum())
        label = plain(f"{side['team']}, {side['xg']:.2f} xG")
        race.step(
            [0, *own["played"], end], [0, *own["total"], side["xg"]], where="post", color=colour, label=label
        )
        for goal in own.filter("goal").to_dicts():
            point = (goal["played"], goal["total"])
            race.plot(*point, "o", color=colour)
            race.annotate(
                plain(goal["player"] or ""),
                point,
                (-5, 4),
                textcoords="offset points",
                ha="right",
                fontsize=8,
                color=colour,
            )
        # The home side attacks to the left, under its end of the bar.
        _dots(
            panels["pitch"],
            own if number else own.with_columns(x=LENGTH - pl.col("x"), y=WIDTH - pl.col("y")),
            colour,
        )
    race.legend(frameon=False, loc="upper left")
    _odds(panels["odds"], sides)
    return figure


def _odds(axes: Axes, sides: pl.DataFrame) -> None:
    chances = np.array(sides.select("win", "draw", "loss").row(0))
    axes.barh(0, chances, left=chances.cumsum() - chances, color=[BLUE, GRID, ORANGE])
    labels = zip(
        (sides["team"][0], "Draw", sides["team"][1]),
        chances,
        ("left", "center", "right"),
        (BLUE, MUTED, ORANGE),
        strict=True,
    )
    for place, (name, chance, align, colour) in enumerate(labels):
        axes.text(place / 2, 0.55, plain(f"{name} {chance:.0%}"), ha=align, color=colour)
    axes.set(xlim=(0, 1), ylim=(-0.4, 1.2))
    axes.set_axis_off()


def points_chart(table: pl.DataFrame, title: str, credit: str = "") -> Figure:
    """Points won against the range expected, for one competition's season."""
    table = table.head(_MOST_ROWS)
    figure, axes = _ranges(table, table["team"].to_list(), title, credit, "Points")
    axes.plot(
        table["expected_points"], range(table.height), "o", color=BLUE, label="Expected, with 95% range"
    )
    axes.plot(table["points"], range(table.height), "D", color=ORANGE, markersize=5, label="Won")
    axes.legend(frameon=False, loc="lower right")
    return figure


def finishing_chart(players: pl.DataFrame, title: str, credit: str = "") -> Figure:
    """Goals less xG, for the players with the most xG."""
    shown = (
        players.sort("npxg", descending=True, maintain_order=True)
        .head(25)
        .sort("goals_less_xg", descending=True)
    )
    names = shown.select(pl.concat_str(pl.col("^(player|season)$"), separator=", ")).to_series().to_list()
    figure, axes = _ranges(shown, names, title, credit, "Non-penalty goals less xG, with 95% interval")
    axes.axvline(0, color=MUTED, linewidth=1)
    axes.plot(shown["goals_less_xg"], range(shown.height), "o", color=BLUE)
    return figure


def _ranges(rows: pl.DataFrame, names: list[str], title: str, credit: str, label: str) -> tuple[Figure, Axes]:
    figure = new_figure(8, 1.8 + 0.27 * rows.height, title, credit)
    axes = tidy(figure.subplots(), x_label=label)
    axes.hlines(range(rows.height), rows["low"], rows["high"], color=BLUE, alpha=0.25, linewidth=5)
    axes.set_yticks(range(rows.height), [plain(name or "") for name in names], color=INK)
    axes.set_ylim(rows.height - 0.4, -0.6)
    return figure, axes
