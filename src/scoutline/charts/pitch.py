"""A pitch in our coordinates."""

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from scoutline.charts.geometry import pitch_lines
from scoutline.domain.pitch import LENGTH, WIDTH


def draw_pitch(axes: Axes) -> Axes:
    """Markings only, attacking to the right, above any heat map and below any points."""
    axes.add_collection(LineCollection(pitch_lines(), colors="#9aa6b1", linewidths=0.9, zorder=1.5))
    axes.set(xlim=(-2, LENGTH + 2), ylim=(-1, WIDTH + 1), aspect="equal")
    axes.set_axis_off()
    return axes
