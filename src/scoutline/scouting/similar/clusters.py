"""The groups that the classic methods find, in words and pictures."""

from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from scoutline.data.spaces import Method, MethodOptions, classic_metrics
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.browsing import PLAYER_COLUMNS
from scoutline.similarity import classic, som
from scoutline.similarity.kmeans import KMeansSpace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scoutline.scouting.dataset import Dataset

_GRIDS = ((2, 2), (2, 3), (3, 3), (3, 4), (4, 4), (5, 5))
_NOTABLE = 0.25  # Standard deviations from the mean.


class Clusters:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset

    def __call__(
        self, *, season: str | None = None, keepers: bool = False, **options: Unpack[MethodOptions]
    ) -> Answer:
        """Each regular player's cluster, with his place `x`, `y` on the first two principal components."""
        dataset, method = self._dataset, Method.of(options | {"method": options.get("method") or "kmeans"})
        if method.method == "style":
            raise InputError("Clusters come from --method som or --method kmeans.")
        pool = dataset.spaces.pool(method, keepers)
        space = pool.space
        assert isinstance(space, som.SomSpace | KMeansSpace)
        labels, scores, regular = self._standardised(method, keepers)
        components, variances = classic.principal_components(scores[regular])
        points = _on_plane(scores, components)
        rows = dataset.profiles.select(*PLAYER_COLUMNS, "value")[pool.rows]
        rows = rows.with_columns(
            cluster=pl.Series(space.clusters + 1, dtype=pl.Int64), x=points[:, 0], y=points[:, 1]
        )
        shown = regular & ((rows["season"] == dataset.season(season)).to_numpy() if season else True)
        groups = _in_words(rows.filter(regular), scores[regular], labels)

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
                points[shown], space.clusters[shown] + 1, groups, variances, curve(), grid, dataset.credit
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

    def plane(self, method: Method, rows: Array) -> Array:
        """Where some profiles lie on the first two principal components."""
        keepers = bool(self._dataset.spaces.keepers[rows[0]])
        _, scores, regular = self._standardised(method, keepers)
        local = self._dataset.spaces.pool(method, keepers).local(rows)
        return _on_plane(scores[local], classic.principal_components(scores[regular])[0])

    def _standardised(self, method: Method, keepers: bool) -> tuple[list[str], Array, Array]:
        samples = self._dataset.spaces.samples().subset(self._dataset.spaces.pool(method, keepers).rows)
        metrics = classic_metrics(samples, method, keepers)
        scores = classic.standardised(classic.per_90(samples.profiles, metrics), samples.regular)
        return [metric.label[0].lower() + metric.label[1:] for metric in metrics], scores, samples.regular


def _on_plane(scores: Array, components: Array) -> Array:
    # A table with one metric has no second component.
    return np.asarray(scores @ np.pad(components, ((0, 0), (0, 1)))[:, :2])


def _in_words(rows: pl.DataFrame, scores: Array, labels: list[str]) -> pl.DataFrame:
    groups = []
    for cluster in rows["cluster"].unique().sort():
        inside = (rows["cluster"] == cluster).to_numpy()
        centre, members = scores[inside].mean(axis=0), rows.filter(inside)
        high, low = (
            ", ".join(labels[n] for n in np.argsort(-sign * centre)[:3] if sign * centre[n] > _NOTABLE)
            or "nothing"
            for sign in (1, -1)
        )
        known = members.sort("value", "minutes", descending=True, nulls_last=True)["player"].unique(
            maintain_order=True
        )
        groups.append((cluster, members.height, high, low, ", ".join(known.head(3))))
    return pl.DataFrame(groups, ["cluster", "players", "high", "low", "for example"], orient="row")
