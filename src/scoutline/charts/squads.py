"""A depth chart on a pitch, and a squad's ages against its minutes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from scoutline.charts.geometry import PRIME_AGES, against_the_league, pitch_lines
from scoutline.charts.theme import BLUE, GREEN, GRID, INK, MUTED, ORANGE, new_figure, plain, tidy
from scoutline.domain.pitch import LENGTH, WIDTH

Chart = Sequence[Mapping[str, Any]]
_COLOURS = {"above": BLUE, "level": MUTED, "below": ORANGE}
_MARKS = {"signing": " +", "signed": " +", "contract ends": " *"}
_KINDS = {"stays": "Stays", "contract ends": "Contract ends", "signing": "Signing"}
_KEY = (
    "Each place has the first choice's lead over the league's usual regular. + a signing, * "
    "his contract ends."
)


def depth_chart(chart: Chart, league: Mapping[str, float], title: str, credit: str) -> Figure:
    figure = new_figure(8.5, 9, title, f"{_KEY}\n{credit}")
    _pitch(figure.subplots(), chart, league)
    return figure


def depth_and_ages(
    chart: Chart, league: Mapping[str, float], rows: pl.DataFrame, title: str, credit: str
) -> Figure:
    """Rows have `player`, `age`, `minutes`, `level`, `status` and `played_for`."""
    figure = new_figure(16, 8.5, title, f"{_KEY}\n{credit}")
    pitch, ages = figure.subplots(1, 2)
    _pitch(pitch, chart, league)
    measure = "minutes" if rows["minutes"].count() else "level"
    tidy(ages, f"Age against {measure}", "Age", measure.capitalize())
    ages.axvspan(*PRIME_AGES, color=GRID, alpha=0.5, lw=0, label="Prime years")
    kind = pl.col("status").replace("signed", "signing").replace_strict(_KINDS, default="Goes").alias("kind")
    if measure == "minutes":
        rows = rows.filter(pl.col("played_for").is_null())
    known = rows.drop_nulls(["age", measure]).with_columns(pl.col("status").fill_null("stays"))
    known = known.with_columns(kind).sort(measure, descending=True)
    for label, colour, marker in zip(
        [*_KINDS.values(), "Goes"], (BLUE, ORANGE, GREEN, MUTED), "oDPs", strict=True
    ):
        if (some := known.filter(kind=label)).height:
            ages.plot(some["age"], some[measure], marker, color=colour, label=label)
    # A name that would lie on a higher one of about that age is moved down.
    top, bottom = ages.get_ylim()[::-1]
    lowest: dict[int, float] = {}
    for name, age, height in known["player", "age", measure].rows():
        near = (lowest.get(age + step, np.inf) for step in (-1, 0, 1))
        lowest[age] = min(height, min(near) - (top - bottom) / 55)
        ages.text(age + 0.2, lowest[age], plain(name), va="center", fontsize=7.5, color=INK)
    ages.legend(frameon=False, fontsize=9, ncols=6, loc="lower right", bbox_to_anchor=(1, 1))
    return figure


def _pitch(axes: Axes, chart: Chart, league: Mapping[str, float]) -> None:
    upright = [[(100 * y / WIDTH, 100 * x / LENGTH) for x, y in line] for line in pitch_lines()]
    axes.add_collection(LineCollection(upright, colors="#c3ccd3", linewidths=0.9))
    for place in chart:
        lead = place["men"][0]["shown"] - league[place["position"]]
        lines = [
            f"{player['player']}{_MARKS.get(player['status'], '')}  {player['shown']:.0f}"
            if player["player"]
            else "nobody"
            for player in place["men"]
        ]
        box = {
            "boxstyle": "round,pad=0.5",
            "fc": "white",
            "ec": _COLOURS[against_the_league(lead)],
            "lw": 1.6,
        }
        text = plain("\n".join([f"{place['position']}  {round(lead):+d}", *lines]))
        axes.text(
            place["across"],
            place["up"],
            text,
            ha="center",
            va="center",
            fontsize=8.5,
            color=INK,
            bbox=box,
            linespacing=1.5,
        )
    axes.set(xlim=(-2, 102), ylim=(-1, 101))
    axes.set_axis_off()
