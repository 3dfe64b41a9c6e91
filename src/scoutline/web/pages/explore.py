"""Everyone at once: the map of playing styles, and any two metrics."""

from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Request, Response

from scoutline.data.spaces import keeper_rows
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.metrics import Metric
from scoutline.profiles.highlights import highlights
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.options import option
from scoutline.scouting.question import Question
from scoutline.scouting.similar.questions import Clusters
from scoutline.web.questions import asking
from scoutline.web.rendering import page
from scoutline.web.workbench import Data, OpenDataset

router = APIRouter(prefix="/d/{dataset}")
# As many groups as there are marks that a reader can tell apart.
_USUAL_GROUPS = 8
_PLAYERS_A_GROUP = 20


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
    pool = int((keeper_rows(data) == asked.keepers).sum())
    k = asked.k or max(2, min(_USUAL_GROUPS, pool // _PLAYERS_A_GROUP))
    question = asked.into(Clusters, k=k if asked.method == "kmeans" else None)
    answer = data.once(question, "Grouping the players", lambda: data.ask(question))
    places = answer.rows.select("player_id", "season", "x", "y", group="cluster")
    rows = passing.join(places, on=["player_id", "season"], maintain_order="left")
    return page(
        request,
        "explore",
        data,
        view="explore",
        asked=asked,
        season=candidates.season,
        seasons=candidates.seasons,
        k=k,
        groups=answer.details["The groups"].to_dicts(),
        **_plot(data, rows, asked, None),
    )


@router.get("/scatter")
def scatter(request: Request, data: Data, asked: Ask) -> Response:
    passing, candidates = _passing(data, asked)
    known = data.catalogue.known_in(passing.columns)
    usual = highlights("CM", [metric.key for metric in known if metric.shown])
    if not usual:
        raise UnsupportedError("A scatter needs metrics, and this dataset has none.")
    x, y = known.find(asked.x or usual[len(usual) // 3]), known.find(asked.y or usual[len(usual) // 2])
    rows = passing.with_columns(x=x.comparable(), y=y.comparable(), group=1).drop_nulls(["x", "y"])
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
        leaders={
            _axis(metric): rows.sort(axis, "player_id", descending=[metric.better >= 0, False])
            .head(8)
            .select("player_id", "player", "team", "season", figure=axis)
            .to_dicts()
            for axis, metric in (("x", x), ("y", y))
        },
        **_plot(data, rows, asked, [_axis(x), _axis(y)]),
    )


def _passing(data: OpenDataset, asked: Exploring) -> tuple[pl.DataFrame, Candidates]:
    if data.full_profiles.is_empty():
        raise UnsupportedError(
            "This dataset names no players. Import events or player tables to explore them."
        )
    candidates = Candidates(data, asked)
    return data.full_profiles.filter(candidates.passing), candidates


def _axis(metric: Metric) -> str:
    unit = f"{metric.unit} per 90".strip() if metric.kind == "count" else metric.unit
    return f"{metric.label} ({unit})" if unit else metric.label


def _plot(data: OpenDataset, rows: pl.DataFrame, asked: Exploring, axes: list[str] | None) -> dict[str, Any]:
    """The points as columns, the best known first, since they get the labels."""
    marked = data.find(asked.mark) if asked.mark else None
    points = rows.sort("value", "level", "player_id", descending=True, nulls_last=True).select(
        "player_id",
        "player",
        "team",
        "season",
        "position",
        "age",
        "group",
        pl.col("x", "y").cast(pl.Float64).round(3),
    )
    plot = {"points": points.fill_nan(None).drop_nulls(["x", "y"]).to_dict(as_series=False), "axes": axes}
    return {
        "plot": plot | {"mark": marked and marked["player_id"]},
        "count": rows.height,
        "marked": marked,
        "marked_is_shown": marked and marked["player_id"] in points["player_id"],
    }
