"""The similarity models of a dataset: fitted when first needed, and kept until its data changes."""

from dataclasses import dataclass, replace

import numpy as np

from scoutline.data import derived
from scoutline.data.stored import Stored
from scoutline.domain import progress
from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.metrics import Catalogue, Metric
from scoutline.models.similarity import classic, kmeans, som
from scoutline.models.similarity.features import Features, is_keeper, style_metrics
from scoutline.models.similarity.habits import habit_counts
from scoutline.models.similarity.ranking import Space
from scoutline.models.similarity.samples import Samples
from scoutline.models.similarity.style import DEFAULT_CONTEXT, StyleModel, StyleSpace

# The successors study also used the player's build and his overall rating, and no star ratings.
_STUDY_EXTRAS = tuple(
    Metric(key, key.capitalize(), "physical", "", "mean") for key in ("age", "height", "weight", "overall")
)


@dataclass(frozen=True)
class Method:
    """A way of comparing players, with its settings."""

    method: str = "style"
    weights: tuple[tuple[str, float], ...] = ()
    context: tuple[str, ...] = DEFAULT_CONTEXT
    grid: tuple[int, int] = som.DEFAULT_GRID
    k: int | None = None
    scale: bool | None = None
    columns: tuple[str, ...] = ()
    seed: int = 0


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
        from scoutline.models.similarity.style_fit import fit_style

        if not (model := fit_style(samples, keepers, method.context, method.seed)):
            raise nothing
        arrays = dict(vars(model))
        return arrays | {"reach": StyleSpace(model, _features(model, samples.metrics), {}).reach}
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


@derived.in_memory(reads=())
def keeper_rows(data: Stored) -> Array:
    """Whether each profile is a keeper's."""
    return is_keeper(data.imported_profiles)


def pool_of(data: Stored, method: Method, keepers: bool) -> Pool:
    return (_weighted_pool if method.weights else _pool)(data, method, keepers)


def samples_of(data: Stored, with_lines: bool = False) -> Samples:
    lines = None
    if with_lines and data.kind == "events":
        habits = data.per_part("habits", habit_counts)
        lines = data.lines.join(habits, on=["match_id", "player_id"], maintain_order="right")
    return Samples(data.imported_profiles, data.metrics, lines)


@derived.in_memory(reads=())
def _pool(data: Stored, method: Method, keepers: bool) -> Pool:
    rows = np.flatnonzero(keeper_rows(data) == keepers)
    return Pool(rows, restored(_fitted(data, method, keepers), data.metrics, method))


@derived.in_memory(reads=())
def _weighted_pool(data: Stored, method: Method, keepers: bool) -> Pool:
    plain = _pool(data, replace(method, weights=()), keepers)
    assert isinstance(plain.space, StyleSpace)
    return Pool(plain.rows, plain.space.weighted(dict(method.weights)))


@derived.arrays(reads=())
def _fitted(data: Stored, method: Method, keepers: bool) -> Arrays:
    from threadpoolctl import threadpool_limits

    progress.report(f"Fitting the {method.method} model to this dataset, once.")
    rows = np.flatnonzero(keeper_rows(data) == keepers)
    samples = samples_of(data, with_lines=method.method == "style").subset(rows)
    # The matrices of tables are small, so more threads would only wait for each other.
    with threadpool_limits(1 if samples.lines is None else None, "blas"):
        return fit(samples, method, keepers)
