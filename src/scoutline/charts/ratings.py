"""Rankings, form, PlayeRank's weights and the roles."""

from collections.abc import Mapping, Sequence

import polars as pl
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from scoutline.charts.pitch import draw_pitch
from scoutline.charts.theme import BLUE, GRID, INK, MUTED, ORANGE, PALETTE, new_figure, plain, tidy
from scoutline.domain.errors import InputError
from scoutline.domain.pitch import LENGTH, WIDTH
from scoutline.models.ratings.roles import GRID as CELLS
from scoutline.models.ratings.roles import ROLES

_MOST_PLAYERS = 20
_MOST_DOTS = 12_000
_ROLE_COLOURS = dict(zip(ROLES, PALETTE, strict=True))


def _rows(axes: Axes, labels: Sequence[str]) -> range:
    """Name the rows, the first at the top."""
    axes.set_yticks(range(len(labels)), [plain(label) for label in labels], color=INK)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.grid(axis="y", visible=False)
    return range(len(labels))


def _signed_bars(axes: Axes, labels: Sequence[str], values: Sequence[float]) -> None:
    axes.barh(
        _rows(axes, labels), values, height=0.7, color=[BLUE if value > 0 else ORANGE for value in values]
    )
    axes.axvline(0, color=MUTED, linewidth=0.8)


def ranking(
    rows: pl.DataFrame, title: str, credit: str, weight_rows: pl.DataFrame | None, zones: Sequence[int]
) -> Figure:
    """The top of the first list, beside the weights or the zones that it rests on."""
    if rows.is_empty():
        raise InputError("No player fits, so there is nothing to draw.")
    best = rows.filter((pl.col("rank") == 1).cum_sum() == 1).head(_MOST_PLAYERS)
    season = " and ".join(best["season"].unique(maintain_order=True))
    panels = 2 if zones or weight_rows is not None else 1
    figure = new_figure(
        2 + 5.5 * panels, max(1.8 + 0.26 * len(best), 2.5 * panels), f"{title}, {season}", credit
    )
    interval = "low" in best.columns and not zones
    unit = (
        f"{title.split(':')[0].removesuffix('s')}, with an 80% interval"
        if interval and "form" not in best.columns
        else "Threat per 90, with a 90% interval"
        if interval
        else "Presence × rating"
        if zones
        else "Mean match rating"
    )
    axes = tidy(figure.add_subplot(1, panels, 1), x_label=unit)
    places = _rows(axes, [f"{player} ({team})" for player, team in best.select("player", "team").rows()])
    axes.grid(axis="y", color=GRID, linewidth=0.4)
    if interval:
        axes.hlines(places, best["low"], best["high"], color=BLUE, alpha=0.35, linewidth=4)
    axes.scatter(best["zone_score" if zones else "rating"], places, color=BLUE, zorder=3)
    if zones:
        _draw_zones(figure.add_subplot(1, 2, 2), zones)
    elif weight_rows is not None:
        largest = weight_rows.top_k(_MOST_PLAYERS, by=pl.col("weight").abs()).sort("weight", descending=True)
        side = tidy(figure.add_subplot(1, 2, 2), x_label="The largest weights")
        _signed_bars(side, largest["feature"].to_list(), largest["weight"].to_list())
    return figure


def _draw_zones(axes: Axes, zones: Sequence[int]) -> None:
    draw_pitch(axes).set_title(
        "The zones, attacking to the right", loc="left", fontsize=11, color=INK, pad=16
    )
    long, wide = LENGTH / CELLS, WIDTH / CELLS
    for column, row in (divmod(zone, CELLS) for zone in zones):
        axes.add_artist(
            Rectangle((column * long, row * wide), long, wide, facecolor=BLUE, edgecolor="white", alpha=0.5)
        )
    for place, letter in enumerate("ABCDEFGHIJ"):
        axes.text((place + 0.5) * long, WIDTH + 1, letter, ha="center", color=MUTED, fontsize=8)
        axes.text(
            -3, WIDTH - (place + 0.5) * wide, str(place + 1), ha="right", va="center", color=MUTED, fontsize=8
        )


def weights(rows: pl.DataFrame, credit: str) -> Figure:
    figure = new_figure(11, 8, "PlayeRank's weights: what goes with winning", credit)
    reach = 1.05 * rows.select(pl.col("weight").abs().max()).item()
    for panel, half in enumerate(rows.iter_slices((len(rows) + 1) // 2), 1):
        axes = tidy(figure.add_subplot(1, 2, panel, xlim=(-reach, reach)), x_label="Weight")
        _signed_bars(axes, half["feature"].to_list(), half["weight"].to_list())
    return figure


def roles(centres: pl.DataFrame, lines: pl.DataFrame, credit: str) -> Figure:
    figure = new_figure(10, 7.4, "The eight roles", credit)
    axes = draw_pitch(figure.add_subplot())
    caption = (
        "A dot is one player's mean position in one match, attacking to the right. Pale dots are hybrids."
    )
    axes.set_title(caption, loc="left", fontsize=10, color=MUTED)
    dots = lines.gather_every(len(lines) // _MOST_DOTS + 1)
    colours = [
        GRID if hybrid else _ROLE_COLOURS[role] for role, hybrid in dots.select("role", "hybrid").rows()
    ]
    axes.scatter(dots["mean_x"], dots["mean_y"], c=colours, s=7, alpha=0.7, linewidths=0, rasterized=True)
    for role, x, y in centres.select("role", "x", "y").rows():
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": _ROLE_COLOURS[role]}
        axes.text(x, y, role.replace(" ", "\n").capitalize(), ha="center", va="center", color=INK, bbox=box)
    return figure


def form(
    matches: pl.DataFrame, details: Mapping[str, pl.DataFrame], title: str, position: str, credit: str
) -> Figure:
    """His matches over time; below, what his rating is made of and where he played."""
    figure = new_figure(11, 7.5, title, credit)
    layout = figure.add_gridspec(2, 2)
    rating = details["Rating"].row(0, named=True)
    axes = tidy(figure.add_subplot(layout[0, :]), y_label="Rating")
    dates = matches["date"].to_numpy()
    axes.axhline(
        rating["rating"], color=MUTED, linestyle="--", linewidth=1, label=f"Season: {rating['rating']:.3f}"
    )
    if "low" in rating:
        axes.axhspan(rating["low"], rating["high"], color=GRID, alpha=0.6, label="90% interval")
    axes.scatter(
        dates,
        matches["rating"],
        s=6 + matches["minutes"] / 3,
        color=BLUE,
        alpha=0.5,
        label="Match (size: minutes)",
    )
    axes.plot(dates, matches["form"], color=ORANGE, linewidth=2, label="Form")
    axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))  # type: ignore[no-untyped-call]
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False, fontsize=9)

    parts, placed = details.get("Parts"), matches.drop_nulls("role")
    if parts is not None:
        known = parts.drop_nulls("position_mean")
        below = layout[1, 0] if len(placed) else layout[1, :]
        bars = tidy(figure.add_subplot(below), f"Against the average {position}", "Threat per 90")
        _signed_bars(bars, known["part"].to_list(), (known["worth"] - known["position_mean"]).to_list())
    if len(placed):
        pitch = draw_pitch(figure.add_subplot(layout[1, :] if parts is None else layout[1, 1]))
        pitch.set_title("Mean position in each match", loc="left", fontsize=11, color=INK)
        for role, share in details["Roles"].rows():
            in_role = placed.filter(role=role)
            pitch.scatter(
                in_role["mean_x"],
                in_role["mean_y"],
                color=_ROLE_COLOURS[role],
                s=24,
                label=f"{role} {share:.0%}",
            )
        pitch.legend(loc="upper left", fontsize=8, edgecolor=GRID)
    return figure
