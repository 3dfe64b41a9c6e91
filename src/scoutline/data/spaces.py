"""The similarity models of a dataset: fitted when first needed, and kept until its data changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from scoutline.domain import progress
from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.metrics import GROUPS, Catalogue, Metric
from scoutline.domain.text import listed
from scoutline.similarity import classic, kmeans, som
from scoutline.similarity.features import Features, is_keeper, style_metrics
from scoutline.similarity.habits import habit_counts
from scoutline.similarity.ranking import Space
from scoutline.similarity.samples import Samples
from scoutline.similarity.style import CONTEXTS, DEFAULT_CONTEXT, StyleModel, StyleSpace
from scoutline.store.files import digest

if TYPE_CHECKING:
    import polars as pl

    from scoutline.scouting.dataset import Dataset

METHODS = ("style", "som", "kmeans")
_MOST_KEPT_IN_MEMORY = 12
_MOST_UNITS = 400
# The successors study also used the player's build and his overall rating, and no star ratings.
_STUDY_EXTRAS = tuple(
    Metric(key, key.capitalize(), "physical", "", "mean") for key in ("age", "height", "weight", "overall")
)


class MethodOptions(TypedDict, total=False):
    """Keyword arguments that choose and tune a method."""

    method: str | None
    weights: Mapping[str, float] | None  # style: by metric group. 2 counts it twice, 0 mutes it.
    context: Sequence[str] | None  # style: what to take out, of season, league, team and possession.
    grid: tuple[int, int] | None  # som.
    k: int | None  # kmeans; by default at the elbow.
    scale: bool | None  # kmeans; by default everything but game ratings is standardised.
    columns: Sequence[str] | None  # som and kmeans: the metrics to use.
    seed: int | None


@dataclass(frozen=True)
class Method:
    method: str = "style"
    weights: tuple[tuple[str, float], ...] = ()
    context: tuple[str, ...] = DEFAULT_CONTEXT
    grid: tuple[int, int] = som.DEFAULT_GRID
    k: int | None = None
    scale: bool | None = None
    columns: tuple[str, ...] = ()
    seed: int = 0

    @classmethod
    def of(cls, options: MethodOptions) -> "Method":
        context = options.get("context")
        weights = {
            group.strip().lower().replace("_", "-").replace(" ", "-"): float(w)
            for group, w in (options.get("weights") or {}).items()
        }
        rows, columns = options.get("grid") or som.DEFAULT_GRID
        method = cls(
            (options.get("method") or "style").lower(),
            tuple(sorted((group, weight) for group, weight in weights.items() if weight != 1)),
            DEFAULT_CONTEXT if context is None else tuple(sorted(set(context) - {"none"})),
            (rows, columns),
            options.get("k"),
            options.get("scale"),
            tuple(options.get("columns") or ()),
            options.get("seed") or 0,
        )
        method._check()
        return method

    def _check(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"--method is one of {listed(list(METHODS))}, not '{self.method}'.")
        if unknown := sorted(set(self.context) - set(CONTEXTS)):
            raise InputError(f"--context takes {listed(list(CONTEXTS))} or none, not {listed(unknown)}.")
        for group, weight in self.weights:
            if group not in GROUPS:
                raise InputError(f"--weight: '{group}' is not a group. The groups are {', '.join(GROUPS)}.")
            if not 0 <= weight <= 100:
                raise InputError(f"--weight {group}: a weight runs from 0 to 100.")
        if self.weights and self.method != "style":
            raise InputError("--weight works only with --method style.")
        if min(self.grid) < 1 or not 2 <= self.grid[0] * self.grid[1] <= _MOST_UNITS:
            raise InputError(f"--grid needs from 2 to {_MOST_UNITS} units, such as 2x3.")


@dataclass(frozen=True)
class Pool:
    """The keepers or the outfield players, in one method's space."""

    rows: Array  # Of the dataset's profiles, in order. The space numbers them from 0.
    space: Space

    def local(self, rows: Array) -> Array:
        return np.searchsorted(self.rows, rows)


def classic_metrics(samples: Samples, method: Method, keepers: bool) -> list[Metric]:
    if method.columns:
        known = Catalogue([*_STUDY_EXTRAS[:3], *samples.metrics])
        return list(dict.fromkeys(known.find(name) for name in method.columns))
    metrics = style_metrics(samples.profiles, samples.metrics, keepers)
    if method.method == "kmeans" and "overall" in samples.metrics:
        return [*_STUDY_EXTRAS, *(metric for metric in metrics if metric.key.startswith("rating_"))]
    return metrics


def fit(samples: Samples, method: Method, keepers: bool) -> Arrays:
    who = "keepers" if keepers else "outfield players"
    nothing = UnsupportedError(f"There are too few {who}, or too few metrics of theirs, to compare.")
    if method.method == "style":
        from scoutline.similarity.style_fit import fit_style

        if not (model := fit_style(samples, keepers, method.context, method.seed)):
            raise nothing
        arrays = dict(vars(model))
        return arrays | {"reach": StyleSpace(model, _features(model, samples.metrics), {}).points.reach}
    if not (metrics := classic_metrics(samples, method, keepers)):
        raise nothing
    values = classic.per_90(samples.profiles, metrics)
    if method.method == "som":
        return vars(
            som.fit_som(values, samples.profiles["positions"], samples.regular, method.grid, method.seed)
        )
    scaled = "overall" not in samples.metrics if method.scale is None else method.scale
    return vars(kmeans.fit_kmeans(values, samples.regular, method.k, scaled, method.seed))


def _features(model: StyleModel, metrics: Catalogue) -> Features:
    return Features.of([metrics[key] for key in model.keys], model.habit_counts.size > 0)


def restored(arrays: Arrays, metrics: Catalogue, method: Method) -> Space:
    if method.method != "style":
        return som.SomSpace(**arrays) if method.method == "som" else kmeans.KMeansSpace(**arrays)
    model = StyleModel(**{name: values for name, values in arrays.items() if name != "reach"})
    return StyleSpace(model, _features(model, metrics), {}, arrays["reach"])


class Spaces:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset
        self.pool = lru_cache(_MOST_KEPT_IN_MEMORY)(self._pool)

    @cached_property
    def keepers(self) -> Array:
        return is_keeper(self._dataset.imported_profiles)

    def _pool(self, method: Method, keepers: bool) -> Pool:
        if method.weights:
            plain = self.pool(replace(method, weights=()), keepers)
            assert isinstance(plain.space, StyleSpace)
            return Pool(plain.rows, plain.space.weighted(dict(method.weights)))
        rows = np.flatnonzero(self.keepers == keepers)
        return Pool(rows, restored(self._fitted(method, keepers, rows), self._dataset.metrics, method))

    def samples(self, with_lines: bool = False) -> Samples:
        return Samples(
            self._dataset.imported_profiles, self._dataset.metrics, self._lines() if with_lines else None
        )

    def _lines(self) -> "pl.DataFrame | None":
        if self._dataset.kind != "events":
            return None
        habits = self._dataset.per_part("habits", habit_counts)
        return self._dataset.lines.join(habits, on=["match_id", "player_id"], maintain_order="right")

    def _fitted(self, method: Method, keepers: bool, rows: Array) -> Arrays:
        def build() -> Arrays:
            progress.report(f"Fitting the {method.method} model to this dataset, once.")
            return fit(self.samples(with_lines=method.method == "style").subset(rows), method, keepers)

        return self._dataset.cache.arrays(
            f"{method.method}-space-{digest(repr((method, keepers)).encode())}", build
        )
