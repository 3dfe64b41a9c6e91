"""One look for every figure. The colours stay apart under colour-blindness."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scoutline.domain.text import printable

INK = "#16202a"
MUTED = "#5b6875"
GRID = "#dfe4e9"
BLUE, ORANGE, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
PALETTE = (BLUE, ORANGE, GREEN, PURPLE, "#e69f00", "#56b4e9", "#6b4c9a", "#7a7a7a")


def plain(text: str) -> str:
    """Users' text for a label: Matplotlib reads what stands between dollar signs as a formula."""
    return printable(text).replace("$", r"\$")


def new_figure(width: float, height: float, title: str = "", credit: str = "") -> Figure:
    """A figure, in inches, that needs no screen and touches no global state."""
    figure = Figure(figsize=(width, height), layout="constrained", facecolor="white")
    if title:
        figure.suptitle(plain(title), x=0.01, ha="left", fontsize=14, fontweight="bold", color=INK, wrap=True)
    if credit:
        figure.supxlabel(plain(credit), x=0.01, ha="left", fontsize=8, color=MUTED, wrap=True)
    return figure


def tidy(axes: Axes, title: str = "", x_label: str = "", y_label: str = "") -> Axes:
    axes.set_prop_cycle(color=list(PALETTE))
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(GRID)
    axes.tick_params(colors=MUTED, labelsize=9, length=0)
    axes.grid(color=GRID, linewidth=0.6)
    axes.set_axisbelow(True)
    axes.set_title(plain(title), loc="left", fontsize=11, color=INK)
    axes.set_xlabel(plain(x_label), color=MUTED)
    axes.set_ylabel(plain(y_label), color=MUTED)
    return axes
