"""Prices against fair values."""

import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from scoutline.charts.theme import BLUE, INK, ORANGE, new_figure, plain, tidy
from scoutline.domain.text import format_money

_MOST_ROWS = 30


def prices_against_values(rows: pl.DataFrame, title: str, credit: str) -> Figure:
    """The first rows, which have `player`, `value`, `estimated_value`, `fair_value`, `low` and `high`."""
    rows = rows.drop_nulls("fair_value").head(_MOST_ROWS)
    figure = new_figure(9, 2 + 0.3 * rows.height, title, credit)
    axes, places = tidy(figure.subplots()), range(rows.height)
    axes.hlines(places, rows["low"], rows["high"], color=BLUE, alpha=0.3, lw=7, label="80% range")
    axes.plot(rows["fair_value"], places, "o", color=BLUE, label="Fair value")
    axes.plot(rows["value"].to_numpy(), places, "D", color=ORANGE, ms=5, label="Known price")
    axes.plot(rows["estimated_value"], places, "|", color=INK, ms=12, mew=2, label="Value today")
    axes.set_yticks(places, [plain(name) for name in rows["player"]], color=INK)
    axes.set(ylim=(rows.height - 0.4, -0.6))
    if rows.height:
        axes.set_xscale("log")
        axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), minor_formatter=NullFormatter())
        axes.xaxis.set_major_formatter(FuncFormatter(lambda amount, _: plain(format_money(amount))))
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=4, frameon=False, fontsize=9)
    return figure
