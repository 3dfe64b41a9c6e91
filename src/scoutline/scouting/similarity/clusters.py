"""The groups that the classic methods find, in words and pictures."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from scoutline.data.similarity import Method, classic_metrics, keeper_rows, pool_of, samples_of
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.seasons import season_order
from scoutline.models.similarity import classic, som
from scoutline.models.similarity.kmeans import KMeansSpace
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.browsing import PLAYER_COLUMNS
from scoutline.scouting.similarity.method import method_of
from scoutline.scouting.similarity.questions import Clusters

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_GRIDS = ((2, 2), (2, 3), (3, 3), (3, 4), (4, 4), (5, 5))
_NOTABLE = 0.25  # Standard deviations from the mean.


def clusters(data: View, asked: Clusters) -> Answer:
    """Each regular player's cluster, with his place `x`, `y` on the first two principal components."""
    method, season, keepers = method_of(asked, asked.method), asked.season, asked.keepers
    pool = pool_of(data, method, keepers)
    space = pool.space
    assert isinstance(space, som.SomSpace | KMeansSpace)
    labels, scores, regular = _standardised(data, method, keepers)
    components, variances = classic.principal_components(scores[regular])
    points = _on_plane(scores, components)
    rows = data.profiles.select(*PLAYER_COLUMNS, "value")[pool.rows]
    rows = rows.with_columns(
        cluster=pl.Series(space.clusters + 1, dtype=pl.Int64), x=points[:, 0], y=points[:, 1]
    )
    shown = regular & ((rows["season"] == data.season(season)).to_numpy() if season else True)
    groups = _in_words(rows.filter(regular), scores[regular], labels, rows.filter(shown))

    def curve() -> pl.DataFrame:
        if isinstance(space, KMeansSpace):
            return pl.DataFrame({"k": range(1, len(space.inertia) + 1), "sum_of_squares": space.inertia})
        vectors = space.vectors[regular]
        errors = [
            (f"{r}x{c}", *som.map_errors(som.train_map(vectors, (r, c), method.seed), vectors))
            for r, c in _GRIDS
        ]
        return pl.DataFrame(errors, ["grid", "quantisation_error", "topographic_error"], orient="row")

    def draw() -> "Figure":
        from scoutline.charts.clusters import overview

        grid = method.grid if method.method == "som" else None
        return overview(
            points[shown], space.clusters[shown] + 1, groups, variances, curve(), grid, data.credit
        )

    notes: tuple[str, ...] = ()
    if isinstance(space, som.SomSpace):
        errors = som.map_errors(space.units, space.vectors[regular])
        notes = ("Quantisation error {:.3f}; topographic error {:.3f}.".format(*errors),)
    headline = ("player", "team", "season", "position", "cluster")
    return Answer(
        f"Clusters by {method.method}",
        rows.filter(shown).sort("cluster", maintain_order=True),
        notes,
        headline,
        {"The groups": groups},
        draw,
    )


def plane(data: View, method: Method, rows: Array) -> Array:
    """Where some profiles lie on the first two principal components."""
    keepers = bool(keeper_rows(data)[rows[0]])
    _, scores, regular = _standardised(data, method, keepers)
    local = pool_of(data, method, keepers).local(rows)
    return _on_plane(scores[local], classic.principal_components(scores[regular])[0])


def _standardised(data: View, method: Method, keepers: bool) -> tuple[list[str], Array, Array]:
    samples = samples_of(data).subset(pool_of(data, method, keepers).rows)
    metrics = classic_metrics(samples, method, keepers)
    scores = classic.standardised(classic.per_90(samples.profiles, metrics), samples.regular)
    return [metric.label[0].lower() + metric.label[1:] for metric in metrics], scores, samples.regular


def _on_plane(scores: Array, components: Array) -> Array:
    # A table with one metric has no second component.
    return np.asarray(scores @ np.pad(components, ((0, 0), (0, 1)))[:, :2])


def _in_words(rows: pl.DataFrame, scores: Array, labels: list[str], shown: pl.DataFrame) -> pl.DataFrame:
    """Described from every season, counted from the rows shown, and named from the latest of those."""
    ends = {season: season_order(season) for season in rows["season"].unique()}
    end = pl.col("season").replace_strict(ends, return_dtype=pl.Date)
    latest = shown.sort(end).unique("player_id", keep="last")
    known = latest.sort("value", "minutes", "player_id", descending=True, nulls_last=True)
    groups = []
    for cluster in rows["cluster"].unique().sort():
        inside = (rows["cluster"] == cluster).to_numpy()
        centre = scores[inside].mean(axis=0)
        high, low = (
            ", ".join(labels[n] for n in np.argsort(-sign * centre)[:3] if sign * centre[n] > _NOTABLE)
            or "nothing"
            for sign in (1, -1)
        )
        examples = ", ".join(known.filter(cluster=cluster)["player"].head(3))
        groups.append((cluster, shown.filter(cluster=cluster).height, high, low, examples))
    return pl.DataFrame(groups, ["cluster", "players", "high", "low", "for example"], orient="row")
