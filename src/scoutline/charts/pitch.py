"""A pitch in our coordinates."""

from matplotlib.axes import Axes
from matplotlib.patches import Arc, Circle, Rectangle

from scoutline.domain.pitch import BOX_DEPTH, BOX_WIDTH, GOAL_WIDTH, LENGTH, WIDTH

_LINES = "#9aa6b1"


def draw_pitch(axes: Axes) -> Axes:
    """Markings only, attacking to the right, above any heat map and below any points."""
    middle = WIDTH / 2
    shapes = [
        Rectangle((0, 0), LENGTH / 2, WIDTH),
        Rectangle((LENGTH / 2, 0), LENGTH / 2, WIDTH),
        Circle((LENGTH / 2, middle), 9.15),
    ]
    for goal_line, inward in ((0.0, 1), (LENGTH, -1)):
        for depth, width in ((BOX_DEPTH, BOX_WIDTH), (5.5, 18.32), (-1.5, GOAL_WIDTH)):
            shapes.append(Rectangle((goal_line, middle - width / 2), inward * depth, width))
        spot = (goal_line + inward * 11, middle)
        shapes.append(Arc(spot, 18.3, 18.3, angle=90 - 90 * inward, theta1=-53, theta2=53))
    for shape in shapes:
        shape.set(fill=False, edgecolor=_LINES, linewidth=0.9, zorder=1.5)
        axes.add_artist(shape)
    axes.set(xlim=(-2, LENGTH + 2), ylim=(-1, WIDTH + 1), aspect="equal")
    axes.set_axis_off()
    return axes
