"""Everyone at once: the map of playing styles, and any two metrics."""

from base64 import b64encode
from typing import Annotated, Any

import numpy as np
import polars as pl
from fastapi import Query, Request, Response
from fastapi.responses import JSONResponse

from scoutline.data.similarity import keeper_rows
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.metrics import Metric
from scoutline.domain.text import in_a_sentence
from scoutline.profiles.highlights import highlights
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.options import option
from scoutline.scouting.players.leaders import FEWEST_ATTEMPTS, has_attempts, leaders
from scoutline.scouting.question import Question
from scoutline.scouting.similarity.questions import Clusters
from scoutline.web.access import Routes
from scoutline.web.questions import asking
from scoutline.web.rendering import page, url
from scoutline.web.served import Data, OpenDataset

router = Routes("viewer", prefix="/d/{dataset}")
# As many groups as there are marks that a reader can tell apart.
_USUAL_GROUPS = 8
_PLAYERS_A_GROUP = 20
_LEADERS = 8
# The page names this many players. It asks for any other when he is pointed at.
_NAMED, _OUTLIERS = 1000, 150
_FACTS = ("player_id", "player", "team", "season", "position", "age")
_STEPS = 2**16 - 1


class Exploring(Filters, Question):
    method: str = option("kmeans", choices=("kmeans", "som"))
    k: int | None = option(None, label="Groups", least=2, most=12)
    keepers: bool = option(False)
    x: str | None = option(None)
    y: str | None = option(None)
    mark: str | None = option(None)


Ask = Annotated[Exploring, asking(Exploring)]


@router.get("/explore")
def style_map(request: Request, data: Data, asked: Ask) -> Response:
    passing, candidates = _passing(data, asked)
    asked = asked.but(keepers=_wants_keepers(asked, candidates))
    pool = int((keeper_rows(data) == asked.keepers).sum())
    k = asked.k or max(2, min(_USUAL_GROUPS, pool // _PLAYERS_A_GROUP))
    question = asked.into(Clusters, k=k if asked.method == "kmeans" else None)
    answer = data.once(question, "Grouping the players", lambda: data.ask(question))
    places = answer.rows.select("player_id", "season", "x", "y", group="cluster")
    rows = passing.join(places, on=["player_id", "season"], maintain_order="left")
    known = _best_known_first(rows).unique("player_id", keep="first", maintain_order=True)
    groups = [
        group | {"players": rows.filter(group=number).height, "examples": members.head(3).to_dicts()}
        for group in answer.details["The groups"].to_dicts()
        if (members := known.filter(group=(number := group["cluster"]))).height
    ]
    return page(
        request,
        "explore",
        data,
        view="explore",
        asked=asked,
        season=candidates.season,
        seasons=candidates.seasons,
        k=k,
        groups=groups,
        advice=candidates.advice(1) if rows.is_empty() else [],
        keepers_apart=not asked.keepers and "GK" in (position.upper() for position in asked.position),
        **_plot(data, rows, asked, None),
    )


@router.get("/scatter")
def scatter(request: Request, data: Data, asked: Ask) -> Response:
    passing, candidates = _passing(data, asked)
    known = data.catalogue.known_in(passing.columns)
    keepers = _wants_keepers(asked, candidates)
    usual = highlights("GK" if keepers else "CM", [metric.key for metric in known if metric.shown])
    if not usual:
        raise UnsupportedError("A scatter needs metrics, and this dataset has none.")
    usual = [usual[len(usual) // 3], usual[len(usual) // 2]]
    x, y = known.find(asked.x or usual[0]), known.find(asked.y or usual[1])
    in_goal = keepers or "goalkeeping" in (x.group, y.group)
    alike = passing.filter(keeper_rows(data)[candidates.passing] == in_goal)
    # Positions that were asked for, by name or through a role, stand.
    if not asked.position and (alike.height or not asked.role):
        passing = alike
    rows = passing.filter(has_attempts(x) & has_attempts(y))
    rows = rows.with_columns(x=x.comparable(), y=y.comparable(), group=1).drop_nulls(["x", "y"])
    metrics = {metric.key: metric for metric in (x, y)}.values()
    attempts = {m.key: in_a_sentence(known[m.denominator].label) for m in metrics if m.kind == "ratio"}
    return page(
        request,
        "explore",
        data,
        view="scatter",
        asked=asked,
        season=candidates.season,
        seasons=candidates.seasons,
        x=x,
        y=y,
        usual=usual,
        advice=candidates.advice(1) if passing.is_empty() else [],
        keepers_apart=False,
        leaders=[(_axis(m), attempts.get(m.key), *leaders(passing, m, _LEADERS)) for m in metrics],
        plotted=" or ".join(f"{FEWEST_ATTEMPTS} {name}" for name in dict.fromkeys(attempts.values())),
        **_plot(data, rows, asked, [_axis(x), _axis(y)]),
    )


@router.get("/explore/point")
def point(data: Data, row: Annotated[int, Query(ge=0)], version: str) -> Response:
    """Who a point of a plot is."""
    if version != _version(data) or row >= data.profiles.height:
        raise InputError("The data has changed. Reload the page.")
    return JSONResponse(data.profiles.select(_FACTS).row(row, named=True))


def _version(data: OpenDataset) -> str:
    return data.key("profiles")


def _wants_keepers(asked: Exploring, candidates: Candidates) -> bool:
    """Keepers have other metrics, so they are drawn when the positions or the role ask for them alone."""
    if not (positions := asked.position or candidates.role.position):
        return asked.keepers
    return all(position.upper() == "GK" for position in positions)


def _passing(data: OpenDataset, asked: Exploring) -> tuple[pl.DataFrame, Candidates]:
    if data.full_profiles.is_empty():
        raise UnsupportedError(
            "This dataset names no players. Import events or player tables to explore them."
        )
    candidates = Candidates(data, asked.but(include_unavailable=True))
    return data.full_profiles.with_row_index("row").filter(candidates.passing), candidates


def _axis(metric: Metric) -> str:
    unit = f"{metric.unit} per 90".strip() if metric.kind == "count" else metric.unit
    return f"{metric.label} ({unit})" if unit and not metric.label.endswith(unit) else metric.label


def _best_known_first(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.sort("value", "level", "player_id", descending=True, nulls_last=True)


def _plot(data: OpenDataset, rows: pl.DataFrame, asked: Exploring, axes: list[str] | None) -> dict[str, Any]:
    """Every point in 8 bytes. Those who may get a label come first, with their names."""
    marked = data.find(asked.mark) if asked.mark else None
    is_marked = pl.col("player_id").eq_missing(marked and marked["player_id"])
    x, y = (pl.col(name) for name in "xy")
    points = _best_known_first(rows).select("row", *_FACTS, "group", pl.col("x", "y").cast(pl.Float64))
    points = points.filter(x.is_finite(), y.is_finite())
    far = sum((((axis - axis.median()) / (axis.max() - axis.min())) ** 2).fill_nan(0) for axis in (x, y))
    is_outlier = (pl.lit(0) - far).rank("ordinal") <= _OUTLIERS * bool(axes)
    points = points.sort(is_marked | is_outlier, descending=True, maintain_order=True)
    places = points.select(x, y).to_numpy()
    low, high = (places.min(axis=0), places.max(axis=0)) if len(places) else np.zeros((2, 2))
    packed = np.zeros(len(places), [("place", "<u2", 2), ("who", "<u4")])
    packed["place"] = (_STEPS * (places - low) / np.maximum(high - low, 1e-9)).round()
    packed["who"] = points["row"].to_numpy() << 8 | points["group"].cast(pl.UInt32).to_numpy()
    plot = {
        "packed": b64encode(packed.tobytes()).decode(),
        "ranges": np.column_stack([low, high]).tolist(),
        "named": points.head(_NAMED).select(_FACTS).to_dict(as_series=False),
        "axes": axes,
        "mark": marked and marked["player_id"],
        "lookup": url("d", data.name, "explore", "point", version=_version(data), as_of=asked.as_of),
    }
    return {
        "plot": plot,
        "count": rows.height,
        "marked": marked,
        "marked_is_shown": marked and marked["player_id"] in points["player_id"],
    }
