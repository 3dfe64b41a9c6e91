"""The generated players of one archetype, and the tables that describe them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from scoutline.data.archetypes import Regulars
from scoutline.domain.arrays import Array
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.metrics import Metric
from scoutline.models.archetypes import columns, portrait
from scoutline.models.archetypes.mixture import draw
from scoutline.models.archetypes.model import Model
from scoutline.models.archetypes.odds import Event
from scoutline.models.archetypes.seasons import Seasons, evidence
from scoutline.scouting.thresholds import Threshold

PLAYERS = 4000
FEWEST_TO_DESCRIBE = 20
_ENOUGH_MEETING = 1500
_MOST_ROUNDS = 10
_MOST_ROWS_TO_REGRESS = 4000


class Generated:
    """`seasons` holds the `metrics` of each player who meets the constraints; `rows`, the model's own row."""

    def __init__(
        self,
        regulars: Regulars,
        model: Model,
        blend: dict[str, float],
        levels: tuple[float, float] | None,
        constraints: Sequence[Threshold],
        seed: int,
    ) -> None:
        self.regulars, self._model, self._levels, self._constraints = regulars, model, levels, constraints
        self._rng, cohort = np.random.default_rng(seed), regulars.cohort
        # A line such as DF is all its players, each in his own position. A blend is one player between two.
        sizes = np.bincount(cohort.classes)
        shares = [
            sizes * np.isin(np.arange(len(sizes)), regulars.classes_for(position)) for position in blend
        ]
        self._terms = [(weight, s / s.sum()) for weight, s in zip(blend.values(), shares, strict=True)]
        self._weights = np.sum([weight * share for weight, share in self._terms], axis=0)
        self._real = np.flatnonzero(self._weights[cohort.classes])
        own = [metric.key for metric in regulars.metrics]
        self.keys = list(dict.fromkeys([*own, *(constraint.name for constraint in constraints)]))
        self.metrics = [regulars.catalogue[key] for key in self.keys]

        rounds = [self._round()]
        while len(rounds) < _MOST_ROUNDS and sum(r[2].all(axis=1).sum() for r in rounds) < _ENOUGH_MEETING:
            rounds.append(self._round())
        rows, self._everyone, self._meets = map(np.concatenate, zip(*rounds, strict=True))
        self.tried, meeting = len(rows), self._meets.all(axis=1)
        self.rows, self.seasons = rows[meeting], self._everyone[meeting]

    @cached_property
    def typical(self) -> Array:
        return np.asarray(np.median(self.seasons, axis=0))

    @cached_property
    def peers(self) -> tuple[Array, Array]:
        """The seasons of the real players in the type's positions, and their classes."""
        cohort = self.regulars.cohort
        profiles, first = np.unique(cohort.profiles[self._real], return_index=True)
        return self.regulars.season_values(self.metrics, profiles), cohort.classes[self._real][first]

    @cached_property
    def yardstick(self) -> portrait.Yardstick:
        return portrait.Yardstick.of(self.metrics, *self.peers, self._weights)

    def percentiles(self, values: Array) -> Array:
        """For each metric, the share of the real players of the leading position who have less."""
        real, classes = self.peers
        real = real[self._terms[0][1][classes] > 0]
        below = (real < values).sum(axis=0) + (real == values).sum(axis=0) / 2
        return np.where(np.isnan(values), np.nan, 100 * below / np.isfinite(real).sum(axis=0).clip(1))

    def profile(self) -> pl.DataFrame:
        low, high = np.quantile(self.seasons, [0.1, 0.9], axis=0)
        return pl.DataFrame(
            {
                "metric": self.keys,
                "label": [metric.label for metric in self.metrics],
                "unit": [f"{m.unit} per 90".strip() if m.kind == "count" else m.unit for m in self.metrics],
                "typical": self.typical,
                "low": low,
                "high": high,
                "percentile": self.percentiles(self.typical),
            }
        )

    def similarity(self, profiles: Array, to: Array) -> Array:
        """Of real profiles to a generated one. A level outside the one asked for counts against a man."""
        levels = self.regulars.profiles["level_rank"][profiles].fill_null(50).to_numpy()
        values = self.regulars.season_values(self.metrics, profiles)
        return self.yardstick.similarity(values, to, portrait.outside(levels, self._levels))

    def subtypes(self, candidates: Array) -> pl.DataFrame:
        """What sets each apart from the whole type, and which of the candidates are most like it."""
        seasons, names = self.seasons[:PLAYERS], self.regulars.profiles["player"][candidates]
        groups = portrait.subtypes(self.yardstick.place(seasons), self._rng)
        centres = np.array([np.median(seasons[groups == group], axis=0) for group in range(groups.max() + 1)])
        gaps = self.yardstick.place(centres) - self.yardstick.place(self.typical)
        likeness = np.nan_to_num([self.similarity(candidates, centre) for centre in centres])

        def traits(group: int, sign: int) -> list[str]:
            return [self._figure(c, centres[group]) for c in portrait.standing_out(sign * gaps[group], 3)]

        def examples(group: int) -> list[str]:
            theirs = np.flatnonzero((likeness.argmax(axis=0) == group) & (likeness[group] > 0))
            return names[theirs[np.argsort(-likeness[group, theirs], kind="stable")[:3]]].to_list()

        each, texts = range(len(centres)), pl.List(pl.String)
        return pl.DataFrame(
            {
                "subtype": portrait.nicknames(gaps, self.metrics),
                "share_pct": (100 * np.bincount(groups) / len(groups)).round(),
                "more": pl.Series([traits(group, 1) for group in each], dtype=texts),
                "less": pl.Series([traits(group, -1) for group in each], dtype=texts),
                "like": pl.Series([examples(group) for group in each], dtype=texts),
            }
        )

    def odds(self, events: Sequence[Event]) -> pl.DataFrame:
        """Each event's chance in one match, beside its real rate in the leading position."""
        cohort = self.regulars.cohort
        keys, real = cohort.keys.tolist(), cohort.values[self._terms[0][1][cohort.classes] > 0]
        return pl.DataFrame(
            {
                "event": [event.label for event in events],
                "chance_pct": [100 * event.happened(keys, self.rows).mean() for event in events],
                "position_pct": [100 * event.happened(keys, real).mean() for event in events],
            }
        ).with_columns(pl.col(pl.Float64).round(1))

    def gaps(self, values: Array) -> list[str]:
        """Where one real player differs most from the type."""
        gaps = np.nan_to_num(np.abs(self.yardstick.place(values) - self.yardstick.place(self.typical)))
        return [
            f"{self._figure(column, values)} v {_short(self.typical[column])}"
            for column in portrait.standing_out(gaps, 2)
        ]

    def reach(self) -> list[str]:
        """For each constraint on its own: how many generated players meet it, and how far they go."""
        said = []
        for constraint, meets in zip(self._constraints, self._meets.T, strict=True):
            values = self._everyone[:, self.keys.index(constraint.name)]
            span = " to ".join(_short(value) for value in (values.min(), values.max()))
            said.append(f"{constraint.text}: met by {meets.mean():.1%}; the type ranges from {span}")
        return said

    def _figure(self, column: int, values: Array) -> str:
        return f"{self.metrics[column].label} {_short(values[column])}"

    def _round(self) -> tuple[Array, Array, Array]:
        rng, cohort = self._rng, self.regulars.cohort
        pure = np.eye(len(self._weights))
        weights = np.sum(
            [weight * pure[draw(np.tile(share, (PLAYERS, 1)), rng)] for weight, share in self._terms], axis=0
        )
        real_levels = cohort.levels[self._real]
        levels = rng.uniform(*self._levels, PLAYERS) if self._levels else rng.choice(real_levels, PLAYERS)
        rows, scores = self._model.sample(weights, levels, rng)
        seasons = np.empty((PLAYERS, 0)) if cohort.by_match else rows
        if self._seasons:
            seasons = np.column_stack([seasons, self._seasons.behind(evidence(scores, levels), weights, rng)])
        seasons = columns.capped(seasons, columns.wholes(self.keys))
        meets = np.ones((PLAYERS, len(self._constraints)), bool)
        for number, constraint in enumerate(self._constraints):
            meets[:, number] = _meets(constraint, seasons[:, self.keys.index(constraint.name)])
        return rows, seasons, meets

    @cached_property
    def _seasons(self) -> Seasons | None:
        """Gives the metrics that the model's rows lack: all of them, when those rows are matches."""
        cohort = self.regulars.cohort
        lacking = self.metrics if cohort.by_match else self.metrics[len(cohort.keys) :]
        if not lacking:
            return None
        classes = np.flatnonzero(self._weights)
        rows = [
            self._rng.permutation(np.flatnonzero(cohort.classes == c))[:_MOST_ROWS_TO_REGRESS]
            for c in classes
        ]
        values = [
            _filled(self.regulars.season_values(lacking, cohort.profiles[own]), lacking, self._rng)
            for own in rows
        ]
        real = np.concatenate(rows)
        known = evidence(self._model.scores[real], cohort.levels[real])
        return Seasons(
            [m.key for m in lacking], np.concatenate(values), known, cohort.classes[real], self._rng
        )


def _filled(values: Array, metrics: Sequence[Metric], rng: np.random.Generator) -> Array:
    """Each unknown value drawn from the known ones, which keeps the metric's spread."""
    values = values.copy()
    for column, metric in zip(values.T, metrics, strict=True):
        unknown = ~np.isfinite(column)
        if unknown.all():
            raise UnsupportedError(f"'{metric.key}' is not known for the players of this type's position.")
        column[unknown] = rng.choice(column[~unknown], unknown.sum())
    return values


def _meets(constraint: Threshold, values: Array) -> Array:
    figures = 100 * (values.argsort().argsort() + 0.5) / len(values) if constraint.is_percentile else values
    return np.asarray(constraint.holds(figures))


def _short(value: float) -> str:
    return f"{value:.{2 if abs(value) < 1 else 1}f}".removesuffix(".0")
