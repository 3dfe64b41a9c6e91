"""The reliability diagram."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from scoutline.charts.theme import GRID, MUTED, new_figure, plain, tidy
from scoutline.domain.arrays import Array


def reliability_diagram(
    curves: Mapping[str, pl.DataFrame], scores: Array, title: str, credit: str = ""
) -> Figure:
    """Named tables from `calibration.reliability`, above a histogram of the forecasts."""
    figure = new_figure(6.5, 7.5, title, credit)
    diagram, histogram = figure.subplots(2, 1, sharex=True, height_ratios=[4, 1])
    tidy(diagram, "Bins of equal size, with 95% intervals", y_label="Observed rate")
    tidy(histogram, x_label="Forecast", y_label="Forecasts")
    reach = max(curve.select("forecast", "high").to_numpy().max() for curve in curves.values())
    top = min(1.0, 1.15 * reach)
    diagram.plot([0, top], [0, top], color=MUTED, linestyle="--", linewidth=1, label="Perfect calibration")
    for name, curve in curves.items():
        bars = [curve["observed"] - curve["low"], curve["high"] - curve["observed"]]
        diagram.errorbar(
            curve["forecast"], curve["observed"], bars, fmt="o-", markersize=4, linewidth=1, label=plain(name)
        )
    diagram.set(xlim=(-0.01 * top, 1.01 * top), ylim=(-0.01 * top, 1.01 * top))
    diagram.legend(frameon=False, loc="upper left")
    histogram.hist(scores, np.linspace(0, top, 41).tolist(), color=MUTED, edgecolor=GRID, linewidth=0.4)
    return figure
