"""The style space: every profile as a point, and the distance between two."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.models.similarity.features import Features

CONTEXTS = ("season", "league", "team", "possession")
DEFAULT_CONTEXT = ("season", "team")

_TYPICAL_MINUTES = 1500
SHRINKAGE = 0.6
CAUTION = 0.25
CROWDING = 0.5
_MOST_REFERENCE_PLAYERS = 2500
_RESAMPLES = 200
_ROWS_IN_THE_CACHE = 128


@dataclass(frozen=True)
class StyleModel:
    """Arrays only, so that it is saved as they are. `scores` are features in units of their noise."""

    keys: Array  # Of the metrics among the features.
    centre: Array
    scale: Array
    precision: Array
    projection: Array  # Features by axes. Along each axis, chance has variance 1 in a typical sample.
    signal: Array  # The variance between players along each axis.
    stretch: Array
    axis_groups: Array  # "" for the axes of all features, else the group that an axis is made of.
    position_means: Array
    position_habits: Array
    spread: Array  # Of each score within a position.
    timed: Array  # Whether the profiles have minutes.
    # One row a profile from here on.
    scores: Array
    readable: Array  # The metrics as a reader sees them; NaN where unknown.
    shift: Array  # What the context did to each metric's feature.
    habit_counts: Array
    minutes: Array
    doubt: Array
    regular: Array
    seasons: Array
    positions: Array


@dataclass(frozen=True)
class Points:
    """Players, real or blended, placed in a space."""

    raw: Array  # Along the axes, before shrinking.
    gain: Array  # What turns `raw` into `unit`, axis by axis.
    unit: Array  # Of length 1, or less for a profile with blanks.
    thinness: Array  # The variance of chance along each axis.
    doubt: Array
    reach: Array  # Distances from here are multiplied by this.

    def __getitem__(self, rows: Array | slice) -> "Points":
        return Points(*(values[rows] for values in vars(self).values()))


@lru_cache(maxsize=4)
def _normal_draws(seed: int, players: int, axes: int) -> Array:
    return np.random.default_rng(seed).standard_normal((_RESAMPLES, players, axes), np.float32)


class StyleSpace:
    """
    The distance is one less the cosine, over the root of both players' distance to their usual neighbours.
    Without that, average players sit in everybody's list and unusual ones in nobody's.
    """

    def __init__(
        self, model: StyleModel, features: Features, weights: Mapping[str, float], reach: Array | None = None
    ) -> None:
        self.model, self.features, self.weights = model, features, weights
        stress = np.array([max(weights.get(group, 1) - 1, 0) if group else 1 for group in model.axis_groups])
        used = stress > 0
        self.projection = self._without_muted(model.projection[:, used])
        self._signal = model.signal[used].astype(np.float32)
        self._stretch = (model.stretch[used] * np.sqrt(stress[used])).astype(np.float32)
        self.reach = self._reaches() if reach is None else reach

    def at(self, rows: Array) -> Points:
        """
        Some profiles. They are placed when asked for, since a search looks at a small part of a library.
        """
        return replace(self._unreached(rows), reach=self.reach[rows])

    @cached_property
    def units(self) -> Array:
        """Everyone's `unit`, for many queries. Once it is here, single queries use it too."""
        rows = np.arange(len(self.model.scores))
        return np.concatenate(
            [self._unreached(some).unit for some in np.array_split(rows, 1 + len(rows) // 4000)]
        )

    def _unreached(self, rows: Array) -> Points:
        raw = self.model.scores[rows].astype(np.float32, copy=False) @ self.projection
        return self._placed(raw, self.model.minutes[rows], self.model.doubt[rows])

    def weighted(self, weights: Mapping[str, float]) -> "StyleSpace":
        """How crowded a player's neighbourhood is stays as it was, which makes a new weight quick."""
        groups = list(dict.fromkeys(self.features.groups.tolist()))
        if absent := [group for group in weights if group not in groups]:
            text = "{option:weights}: these players have no {absent} metrics. They have {groups}."
            raise InputError(Notice("unknown_group", text, absent=listed(absent), groups=", ".join(groups)))
        if not any(weights.get(group, 1) for group in groups):
            text = "{option:weights} mutes every group, which leaves nothing to compare."
            raise InputError(Notice("all_groups_muted", text))
        return StyleSpace(self.model, self.features, weights, self.reach)

    def place(self, scores: Array, like: Array) -> Points:
        """Scores that are no profile's own, such as a blend of the profiles `like`."""
        minutes, doubt = (
            self.model.minutes[like].sum(keepdims=True),
            self.model.doubt[like].mean(keepdims=True),
        )
        point = self._placed(scores[None] @ self.projection, minutes, doubt)
        return replace(point, reach=self.reach[like].mean(keepdims=True))

    def mirrored(self, scores: Array) -> Array:
        centre, scale = self.model.centre, self.model.scale
        return np.asarray(((scores * scale + centre)[self.features.mirrored_columns()] - centre) / scale)

    def distances(self, queries: Array, candidates: Array) -> Array:
        return self.distances_from(self.at(queries), candidates)

    def distances_from(self, origins: Points, candidates: Array) -> Array:
        is_few = 2 * len(candidates) < len(self.reach)
        if len(origins.unit) == 1 and is_few and "units" not in vars(self):
            distances = origins.unit @ self._unreached(candidates).unit.T
        elif len(origins.unit) == 1 and 8 * len(candidates) > len(self.units):
            # Picking from the products is then cheaper than copying the candidates.
            distances = (self.units @ origins.unit[0])[None, candidates]
        else:
            distances = origins.unit @ self.units[candidates].T
        np.subtract(1, distances, out=distances)
        distances *= self.reach[candidates]
        distances *= origins.reach[:, None]
        return np.asarray(distances)

    def similarity(self, distances: Array) -> Array:
        """100 for the same profile, 50 for a typical pair in one position, 25 for twice as far."""
        return np.asarray(100 * 0.5 ** (distances.clip(0) / self._typical_distance))

    def confidence(
        self,
        origin: Points,
        rivals: Array,
        top: int,
        seed: int,
        merit: Callable[[Array], Array] | None = None,
    ) -> Array:
        """
        For each rival, the share of replayed seasons in which he makes the top. A replay draws everyone's
        true style given what we saw, then new luck. `merit` turns similarities into the list's order.
        """
        draws = _normal_draws(seed, len(rivals) + 1, len(self._signal))
        others = self.at(rivals)
        cosines = np.einsum(
            "rcd,rd->rc", self._replayed(others, draws[:, 1:]), self._replayed(origin, draws[:, :1])[:, 0]
        )
        scores = self.similarity((1 - cosines) * others.reach * origin.reach)
        scores = merit(scores) if merit else scores
        last_in = np.sort(scores, axis=1)[:, -min(top, len(rivals))]
        return np.asarray((scores >= last_in[:, None]).mean(axis=0))

    def _replayed(self, points: Points, draws: Array) -> Array:
        luck = points.thinness[:, None]
        trusted = self._signal / (self._signal + luck)
        raw = draws * (np.sqrt(luck * (1 + trusted)) * points.gain)
        raw += trusted * points.raw * points.gain
        lengths = np.sqrt(np.einsum("rcd,rcd->rc", raw, raw)).clip(1e-9)
        return np.asarray(raw * (np.linalg.norm(points.unit, axis=1) / lengths)[..., None])

    def _placed(self, raw: Array, minutes: Array, doubt: Array) -> Points:
        thinness = (_TYPICAL_MINUTES / minutes if self.model.timed else np.ones(len(raw))).astype(np.float32)
        # A thin sample keeps its broad strokes, which are its position's, and loses its fine ones to chance.
        extra = SHRINKAGE * (thinness[:, None] - 1)
        gain = self._stretch * (self._signal + 1) / (self._signal + 1 + extra)
        # What is not known of him still counts toward his length, so that doubt never looks like likeness.
        unknown = doubt + CAUTION * (self._stretch * (self._stretch - gain) * (self._signal + 1)).sum(
            axis=1
        ).clip(0)
        gain /= np.sqrt(((raw * gain) ** 2).sum(axis=1) + unknown).clip(1e-9)[:, None]
        unit = (raw * gain).astype(np.float32)
        return Points(raw, gain, unit, thinness, doubt, np.ones(len(raw), np.float32))

    def _without_muted(self, projection: Array) -> Array:
        """A muted feature is treated as a blank: replaced by what the others predict."""
        groups, of_column = np.unique(self.features.groups, return_inverse=True)
        kept = np.array([min(self.weights.get(group, 1), 1) for group in groups], np.float32)[of_column]
        muted = np.flatnonzero(kept < 1)
        if not len(muted):
            return projection
        precision = self.model.precision
        removed = (1 - np.sqrt(kept[muted, None])) * projection[muted]
        filled: Array = precision[:, muted] @ np.linalg.solve(precision[np.ix_(muted, muted)], removed)
        return projection - filled

    def _reaches(self) -> Array:
        unit = self.units
        directions = unit / np.linalg.norm(unit, axis=1, keepdims=True).clip(1e-9)
        radius = np.ones(len(unit), np.float32)
        for season in np.unique(self.model.seasons):
            members = np.flatnonzero(self.model.seasons == season)
            reference = members[self.model.regular[members]]
            reference = reference[:: 1 + len(reference) // _MOST_REFERENCE_PLAYERS]
            near = max(len(reference) // 200, 4)
            if len(reference) <= near:
                continue
            theirs, place = np.ascontiguousarray(directions[reference].T), np.full(len(unit), -1)
            place[reference] = np.arange(len(reference))
            for rows in np.array_split(members, 1 + len(members) // _ROWS_IN_THE_CACHE):
                cosines, among = directions[rows] @ theirs, np.flatnonzero(place[rows] >= 0)
                cosines[among, place[rows[among]]] = -1  # He is not his own neighbour.
                cosines.partition(-near, axis=1)
                radius[rows] = 1 - cosines[:, -near:].mean(axis=1)
        # A thin sample is far from everyone by chance, which must not count as being unusual.
        low, high = np.quantile(radius[self.model.regular], [0.02, 0.95]).clip(1e-4)
        return np.asarray(radius.clip(low, high) ** -CROWDING, np.float32)

    @cached_property
    def _typical_distance(self) -> float:
        rows = np.flatnonzero(self.model.regular)
        rows = np.random.default_rng(0).permutation(rows)[:4000]
        rows = rows[np.argsort(self.model.positions[rows], kind="stable")]
        one, other = (points := self.at(rows))[:-1], points[1:]
        distances = (1 - np.sum(one.unit * other.unit, axis=1)) * one.reach * other.reach
        return max(float(np.median(distances)), 1e-6)
