"""Who plays like him?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import polars as pl

from scoutline.domain import progress
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.text import plural
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.browsing import labelled
from scoutline.scouting.players.comparing import radar, standings
from scoutline.scouting.similar import everyone
from scoutline.scouting.similar.search import ROW_COLUMNS, Search, SearchOptions, split_options
from scoutline.similarity.ranking import smallest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scoutline.scouting.dataset import Dataset

MEANINGS = {
    "style": "Similarity: 100 is the same profile, 50 a typical pair in one position. "
    "Confidence: the share of replayed seasons in which he stays in this list.",
    "som": "Only players in his unit of the map are listed. Similarity is 100 / (1 + distance).",
    "kmeans": "Only players in his cluster who play his position are listed. "
    "Similarity: 100 is the same profile, 50 a typical pair of players.",
}
_HEADLINE = (
    "rank",
    "player",
    "team",
    "season",
    "position",
    "age",
    "minutes",
    "value",
    "similarity",
    "confidence",
)
_MOST_RADARS = 20


def check_top(top: int) -> None:
    if top < 1:
        raise InputError("--top must be 1 or more.")


class Similar:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset

    def __call__(
        self, player: str | Sequence[str], *, top: int = 10, **options: Unpack[SearchOptions]
    ) -> Answer:
        """The nearest players to one man, or to the blend of several, with confidence and reasons."""
        check_top(top)
        search = Search(self._dataset, player, options)
        ranked = self._ranked(search, top)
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
            *search.sieve.advice(top, search.eligible),
            f"Among {plural(len(search.rows), 'player')}: {search.sieve.summary}.",
            MEANINGS[search.method.method],
        ]
        why = {
            f"Why (his figure v {search.name}'s)": rows.select(
                "rank", "player", "likenesses", "gaps", "caveats"
            )
        }
        return Answer(
            f"Players like {search.label}",
            rows,
            tuple(notes),
            tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty()),
            why if search.style and rows.height else {},
            lambda: self._picture(search, search.rows[chosen], rows),
        )

    def all(self, *, top: int = 10, explain: bool = False, **options: Unpack[SearchOptions]) -> Answer:
        """Every player's list. `explain` adds confidence and reasons, at some milliseconds a player."""
        check_top(top)
        dataset, (filters, method) = self._dataset, split_options(options)
        queries, notes = everyone.queries(dataset, options.get("season"), method)
        if explain or options.get("mirror") or (method.method == "kmeans" and not filters.get("position")):
            people = progress.track(
                queries.select("player_id", "season").iter_rows(), "Searching", len(queries)
            )
            rows = pl.concat(self(who, top=top, **(options | {"season": when})).rows for who, when in people)
        else:
            rows = everyone.neighbours(dataset, queries, top, filters, method)
        headline = tuple(name for name in ("query_id", *_HEADLINE) if name in rows)
        return Answer("Everyone's most similar players", rows, notes, headline)

    def why_not(
        self, player: str | Sequence[str], other: str, *, top: int = 10, **options: Unpack[SearchOptions]
    ) -> Answer:
        """The filter that kept `other` out of the list, or his rank and the gaps that cost him most."""
        search = Search(self._dataset, player, options)
        return why_not(search, other, self._ranked(search, top, whole=True), top)

    def evaluate(self, **options: Any) -> Answer:
        """The accuracy test on this dataset. See `evaluate_similarity` for the options."""
        from scoutline.scouting.similar.evaluation import evaluate_similarity

        return evaluate_similarity(self._dataset, **options)

    def _ranked(self, search: Search, top: int, whole: bool = False) -> Array:
        """Candidates, best first: enough to fill the list and to threaten it, or all of them."""
        if search.method.method == "kmeans" and "overall" in self._dataset.metrics:
            # The study lists the best of the cluster, nearest first.
            overall = self._dataset.profiles["overall"].fill_null(0).to_numpy()[search.rows]
            best = np.lexsort((search.distances, -overall))
            return np.concatenate(
                [best[:top][np.argsort(search.distances[best[:top]], kind="stable")], best[top:]]
            )
        if whole:
            return np.argsort(search.distances, kind="stable")
        return np.asarray(smallest(search.distances[None], 2 * top + 40)[0])

    def _picture(self, search: Search, rows: Array, table: pl.DataFrame) -> "Figure":
        from scoutline.charts.clusters import successors

        dataset, title = self._dataset, f"Players like {search.label}"
        if search.method.method != "kmeans":
            return radar_picture(search, rows, table, title)
        points = dataset.clusters.plane(search.method, np.concatenate([search.model_rows, rows]))
        return successors(points, [search.model["player"], *table["player"]], title, dataset.credit)


def radar_picture(search: Search, rows: Array, table: pl.DataFrame, title: str) -> "Figure":
    from scoutline.charts.players import radars

    if not len(rows):
        raise InputError("There is nobody to draw: no player passed the filters.")
    models, shown = list(search.model_rows[:3]), rows[:_MOST_RADARS]
    tables, who = standings(search.dataset, [*models, *shown])
    theirs, others = tables[: len(models)], tables[len(models) :]
    panels = [
        radar(search.dataset, [*models, row], [*theirs, his], f"{rank}. Similarity {similarity:.0f}")
        for row, his, rank, similarity in zip(shown, others, table["rank"], table["similarity"], strict=False)
    ]
    return radars(panels, title, f"Percentiles among {who}; further out is better. {search.dataset.credit}")


def why_not(search: Search, other: str, ranked: Array, top: int) -> Answer:
    dataset = search.dataset
    him = dataset.find(other, prefer=search.sieve.season)
    row = dataset.row_of(him)
    places = np.flatnonzero(search.rows[ranked] == row)
    rank = int(places[0]) + 1 if len(places) else None
    comparable = row in search.pool.rows
    distance = search.distances_to(np.array([row])) if comparable else np.array([np.inf])
    if row in search.model_rows:
        verdict = "He is the model player himself."
    elif not comparable:
        verdict = "Keepers and outfield players are not compared."
    elif failures := search.sieve.failed(row):
        verdict = f"Filtered out: {'. '.join(failures)}."
    elif rank is None:
        verdict = "He is in another cluster." if np.isinf(distance[0]) else "He is outside this search."
    else:
        verdict = f"He ranks {rank:,} of {len(ranked):,}" + (", and is in the list." if rank <= top else ".")
    similarity = float(search.pool.space.similarity(distance)[0]) if np.isfinite(distance[0]) else None
    gaps = search.table(np.array([row]))["gaps"][0].to_list() if comparable else []
    facts = {name: him[name] for name in ("player_id", "player", "team", "season")}
    rows = pl.DataFrame(
        [facts | {"rank": rank, "similarity": similarity, "verdict": verdict, "gaps": gaps}],
        schema_overrides={"rank": pl.Int64, "similarity": pl.Float64, "gaps": pl.List(pl.String)},
    )
    notes = (f"Gaps give his figure, then {search.name}'s.",) if gaps else ()
    return Answer(
        f"Why not {labelled(him)}?", rows, notes, ("player", "rank", "similarity", "verdict", "gaps")
    )
