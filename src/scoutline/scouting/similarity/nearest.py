"""Who plays like him?"""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice, joined, tagged
from scoutline.models.similarity.ranking import smallest
from scoutline.scouting.answer import Answer
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.players.browsing import labelled
from scoutline.scouting.players.listing import WHO
from scoutline.scouting.players.percentiles import percentile_tables, radar
from scoutline.scouting.similarity import everyone
from scoutline.scouting.similarity.clusters import plane
from scoutline.scouting.similarity.method import method_of
from scoutline.scouting.similarity.questions import EveryonesSimilar, Similar, WhyNotSimilar
from scoutline.scouting.similarity.search import ROW_COLUMNS, Search

if TYPE_CHECKING:
    from matplotlib.figure import Figure


MEANINGS = {
    "style": "Similarity: 100 is the same profile, 50 a typical pair in one position.",
    "som": "Only players in his unit of the map are listed. Similarity is 100 / (1 + distance).",
    "kmeans": "Only players in his cluster who play his position are listed. "
    "Similarity: 100 is the same profile, 50 a typical pair of players.",
}
_CONFIDENCE = (
    "Stays listed (confidence): how often he would stay in a list of this length if the season were played "
    "again."
)
_HEADLINE = (
    "rank",
    "player",
    "team",
    "season",
    "position",
    "age",
    "minutes",
    "estimated_value",
    "value",
    "similarity",
    "confidence",
)
_MOST_RADARS = 20


def similar(data: View, asked: Similar) -> Answer:
    search, top = Search(data, asked.player, asked), asked.top
    ranked = _ranked(search, top)
    chosen = ranked[:top]
    table = search.table(search.rows[chosen])
    rows = table.select(
        pl.lit("+".join(model["player_id"] for model in search.models)).alias("query_id"),
        pl.int_range(1, pl.len() + 1).alias("rank"),
        *ROW_COLUMNS,
        pl.Series("similarity", search.similarity[chosen], pl.Float64).round(2),
        pl.Series("confidence", search.confidence(ranked, top), pl.Float64, nan_to_null=True),
        pl.Series("distance", search.distances[chosen], pl.Float64).round(4),
        *["likenesses", "gaps", "caveats"],
    )
    notes = [
        *search.model_caveats(),
        *search.candidates.advice(top, search.eligible),
        search.pool_note,
        tagged("meaning", " ".join([MEANINGS[search.method.method], *[_CONFIDENCE] * bool(search.style)])),
    ]
    why = {
        f"Why (his figure v {search.name}'s)": rows.select("rank", "player", "likenesses", "gaps", "caveats")
    }
    return Answer(
        f"Players like {search.label}",
        rows,
        tuple(notes),
        tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty()),
        why if search.style and rows.height else {},
        lambda: _picture(search, search.rows[chosen], rows),
    )


def for_everyone(data: View, asked: EveryonesSimilar) -> Answer:
    method = method_of(asked, asked.method)
    queries, notes = everyone.queries(data, asked.season, method)
    if asked.explain or asked.mirror or (method.method == "kmeans" and not asked.position):
        people = progress.track(queries.select("player_id", "season").iter_rows(), "Searching", len(queries))
        rows = pl.concat(
            similar(data, asked.into(Similar, player=who, season=when)).rows for who, when in people
        )
    else:
        rows = everyone.neighbours(data, queries, asked.top, asked, method)
    notes += (*Candidates(data, asked).not_available(),)
    headline = tuple(name for name in ("query_id", *_HEADLINE) if name in rows)
    return Answer("Everyone's most similar players", rows, notes, headline)


def why_not_similar(data: View, asked: WhyNotSimilar) -> Answer:
    search = Search(data, asked.player, asked)
    return why_not(search, asked.other, _ranked(search, asked.top, whole=True), asked.top)


def _ranked(search: Search, top: int, whole: bool = False) -> Array:
    """Candidates, best first: enough to fill the list and to threaten it, or all of them."""
    if search.method.method == "kmeans" and "overall" in search.data.metrics:
        # The study lists the best of the cluster, nearest first.
        overall = search.data.profiles["overall"].fill_null(0).to_numpy()[search.rows]
        best = np.lexsort((search.distances, -overall))
        return np.concatenate(
            [best[:top][np.argsort(search.distances[best[:top]], kind="stable")], best[top:]]
        )
    if whole:
        return np.argsort(search.distances, kind="stable")
    return np.asarray(smallest(search.distances[None], 2 * top + 40)[0])


def _picture(search: Search, rows: Array, table: pl.DataFrame) -> "Figure":
    from scoutline.charts.clusters import successors

    data, title = search.data, f"Players like {search.label}"
    if search.method.method != "kmeans":
        return radar_picture(search, rows, table, title)
    points = plane(data, search.method, np.concatenate([search.model_rows, rows]))
    return successors(points, [search.model["player"], *table["player"]], title, data.credit)


def radar_picture(search: Search, rows: Array, table: pl.DataFrame, title: str) -> "Figure":
    from scoutline.charts.players import radars

    if not len(rows):
        raise InputError("There is nobody to draw: no player passed the filters.")
    models, shown = list(search.model_rows[:3]), rows[:_MOST_RADARS]
    tables, who = percentile_tables(search.data, [*models, *shown])
    theirs, others = tables[: len(models)], tables[len(models) :]
    panels = [
        radar(search.data, [*models, row], [*theirs, own], f"{rank}. Similarity {similarity:.0f}")
        for row, own, rank, similarity in zip(shown, others, table["rank"], table["similarity"], strict=False)
    ]
    return radars(panels, title, f"Percentiles among {who}; further out is better. {search.data.credit}")


def why_not(search: Search, other: str, ranked: Array, top: int) -> Answer:
    row = search.candidates.row_of(other)
    him = search.candidates.table(WHO, np.array([row])).row(0, named=True)
    places = np.flatnonzero(search.rows[ranked] == row)
    rank = int(places[0]) + 1 if len(places) else None
    comparable = row in search.pool.rows
    distance = search.distances_to(np.array([row])) if comparable else np.array([np.inf])
    if row in search.model_rows:
        verdict = "He is the player whom you asked about."
    elif not comparable:
        verdict = "Keepers and outfield players are not compared."
    elif failures := search.candidates.failed(row):
        verdict = Notice("filtered_out", "Filtered out. {why}", why=joined(failures))
    elif rank is None:
        verdict = "He is in another cluster." if np.isinf(distance[0]) else "He is outside this search."
    else:
        verdict = f"He ranks {rank:,} of {len(ranked):,}" + (", and is in the list." if rank <= top else ".")
    similarity = float(search.pool.space.similarity(distance)[0]) if np.isfinite(distance[0]) else None
    gaps = search.table(np.array([row]))["gaps"][0].to_list() if comparable else []
    facts = {name: him[name] for name in ("player_id", "player", "team", "season")}
    rows = pl.DataFrame(
        [facts | {"rank": rank, "similarity": similarity, "verdict": str(verdict), "gaps": gaps}],
        schema_overrides={"rank": pl.Int64, "similarity": pl.Float64, "gaps": pl.List(pl.String)},
    )
    notes = (f"Gaps give his figure, then {search.name}'s.",) if gaps else ()
    headline, in_cells = (
        ("player", "rank", "similarity", "verdict", "gaps"),
        (verdict,) if isinstance(verdict, Notice) else (),
    )
    return Answer(f"Why not {labelled(him)}?", rows, notes, headline, in_cells=in_cells)
