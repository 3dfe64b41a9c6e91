"""
Fitting the style metric: stretch the directions in which players differ from each other, and shrink those
in which a player differs from himself.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy.linalg import eigh

from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.groups import group_numbers, wide_group_sums
from scoutline.models.similarity import movers, noise
from scoutline.models.similarity.classic import per_90
from scoutline.models.similarity.features import Features, Tallies, style_metrics
from scoutline.models.similarity.samples import Samples
from scoutline.models.similarity.style import StyleModel
from scoutline.profiles.percentiles import possession_adjusted

# Chosen on Spain, Italy and France (events) and on seasons up to 2022/23 (tables): see docs/accuracy.md.
TEAM_SHARE = 0.3  # Of his team-mates' common tendencies, the part taken to be in his numbers too.
DIAGONAL_SHARE = 0.65  # Events have a thousand features, too many to trust their full covariance.
NESTING_SHARE = 0.5
CHANCE_IN_A_SEASON = 0.6
DRIFT_SHARE = 0.08  # With no pairs: players drift a little along the ways in which they differ.
PAIRS_WORTH_OF_PRIOR = 400
SIDE_SHARE = 1.0  # Which side of the centre he stands on is mostly his coach's choice.
MOST_AXES = 160
# Keeps the few huge axes of events, which only tell positions apart, from drowning the rest.
FLATTENING = 0.2
_FULL_WEIGHT_MINUTES = 1500
_MINUTES_OF_GROUP_PRIOR = 2000
_MOST_ROWS_FOR_COVARIANCE = 40_000


@dataclass(frozen=True)
class _Pool:
    """Weighted means and covariances over the profiles."""

    weights: Array

    def means(self, values: Array, groups: Array) -> Array:
        sums, sizes = self._sums(values, groups)
        return np.asarray(sums / sizes.clip(1e-9))

    def others_mean(self, values: Array, groups: Array) -> Array:
        """For each row, the mean of the rest of its group, shrunk toward nothing where they are few."""
        sums, sizes = self._sums(values, groups)
        own, others = self.weights[:, None], sums[groups]
        others -= own * values
        others /= sizes[groups] - own + _MINUTES_OF_GROUP_PRIOR
        return np.asarray(others)

    def covariance(self, values: Array) -> Array:
        rows = np.flatnonzero(self.weights)
        rows = rows[:: 1 + len(rows) // _MOST_ROWS_FOR_COVARIANCE]
        scaled = values[rows] * np.sqrt(self.weights[rows] / self.weights[rows].sum())[:, None]
        return np.asarray(scaled.T @ scaled, np.float64)

    def _sums(self, values: Array, groups: Array) -> tuple[Array, Array]:
        sums = wide_group_sums(groups, values, groups.max() + 1, weights=self.weights)
        return sums, np.bincount(groups, self.weights)[:, None].astype(np.float32)


def fit_style(samples: Samples, keepers: bool, context: Collection[str], seed: int) -> StyleModel | None:
    """The model of the outfield players or of the keepers. None if nothing tells them apart."""
    metrics = style_metrics(samples.profiles, samples.metrics, keepers)
    if not metrics or samples.profiles.height < 2:
        return None
    features = Features.of(metrics, samples.lines is not None)
    tallies = samples.tallies(features.stored)
    raw = features.values(tallies)
    values = raw
    if "possession" in context:
        totals = samples.profiles.select(possession_adjusted(samples.metrics[key]) for key in features.stored)
        values = features.values(replace(tallies, totals=totals.to_numpy()))

    halves = noise.between_match_halves(samples, features, seed) if features.habits else None
    if halves is not None and samples.lines is not None:
        unsplit = np.flatnonzero([metric.stored[0] not in samples.lines.columns for metric in metrics])
        halves[unsplit, unsplit] = features.chance_variance(tallies, values)[unsplit] if len(unsplit) else 0
    scale = _noise_scale(features, tallies, values, halves, samples.regular)
    pool = _Pool((np.minimum(tallies.minutes, _FULL_WEIGHT_MINUTES) * samples.regular).astype(np.float32))
    known = ~np.isnan(values)
    centre = pool.weights @ np.where(known, values, 0) / (pool.weights @ known).clip(1e-9)
    positions = group_numbers(samples.profiles, "position")
    scores, precision, unknown = _completed((values - centre) / scale, pool, positions)
    scores = _without_context(scores, samples, pool, positions, context)

    position_means = pool.means(scores, positions)
    within_position = pool.covariance(scores - position_means[positions])
    if features.habits:
        within = np.eye(len(scale)) if halves is None else halves / np.outer(scale, scale)
        within = (1 - DIAGONAL_SHARE) * within + DIAGONAL_SHARE * np.eye(len(scale))
        within += SIDE_SHARE * _left_against_right(scores, scale, features, pool, positions)
        floor, most_axes = 1.0, min(MOST_AXES, max(int(samples.regular.sum()) // 8, 6))
    else:
        within, trust = _season_to_season(samples, features, tallies, scores, known, within_position)
        floor, most_axes = 0.5 + 0.5 * trust, MOST_AXES
    total = pool.covariance(scores)
    axes = _axes(total, within, floor, most_axes, features)

    if not features.habits:
        _learn_from_movers(axes, scores, samples, seed)

    # The part of the picture that a profile's blanks leave open.
    overall = axes["projection"][:, axes["axis_groups"] == ""] * axes["stretch"][axes["axis_groups"] == ""]
    doubt = np.zeros(len(scores), np.float32)
    for rows, missing, covariance in unknown:
        doubt[rows] = np.sum(covariance @ overall[missing] * overall[missing])
    count = len(metrics)
    habits = np.zeros((len(scores), 0)) if tallies.habits is None else tallies.habits
    return StyleModel(
        **axes,
        keys=np.array([metric.key for metric in metrics]),
        centre=centre,
        scale=scale,
        precision=precision.astype(np.float32),
        scores=scores.astype(np.float16 if features.habits else np.float32, copy=False),
        readable=per_90(samples.profiles, metrics, pl.Float32),
        shift=(scores[:, :count] * scale[:count] + centre[:count] - raw[:, :count]).astype(
            np.float32, copy=False
        ),
        habit_counts=habits.astype(np.uint16),
        position_habits=pool.means(habits, positions),
        minutes=tallies.minutes,
        timed=np.array(samples.profiles["minutes"].is_not_null().any()),
        doubt=doubt,
        regular=samples.regular,
        seasons=group_numbers(samples.profiles, "season"),
        positions=positions,
        position_means=position_means,
        spread=np.sqrt(np.diag(within_position)).clip(1e-6),
    )


def _learn_from_movers(axes: Arrays, scores: Array, samples: Samples, seed: int) -> None:
    first, second, weights = samples.season_pairs
    if len(first) >= movers.FEWEST_PAIRS:
        teams, overall = group_numbers(samples.profiles, "team"), axes["axis_groups"] == ""
        weights = weights * np.where(teams[first] == teams[second], 1, movers.MOVER_WEIGHT)
        stretched = (axes["projection"][:, overall] * axes["stretch"][overall]).astype(np.float32)
        turn = movers.turning(scores @ stretched, first, second, weights, seed)
        axes["projection"][:, overall] = stretched @ turn / axes["stretch"][overall]


def _noise_scale(
    features: Features, tallies: Tallies, values: Array, halves: Array | None, regular: Array
) -> Array:
    if halves is not None:
        variance = np.diag(halves)
    else:
        regulars = Tallies(tallies.totals.T[:, regular].T, tallies.minutes[regular])
        # The square root of a frequent count has this variance, whatever its rate.
        habit_cells = np.full(features.starts[-1] - len(features.metrics), 0.09 / 4)
        variance = np.concatenate([features.chance_variance(regulars, values[regular]), habit_cells])
    # What hardly anybody ever does has hardly any noise, and must not look precise for it.
    least = np.where(np.arange(len(variance)) < len(features.metrics), 0, 0.1 * np.median(variance))
    variance = np.maximum(variance, least)
    return np.asarray(np.sqrt(np.where(variance > 1e-12, variance, 1)), np.float32)


def _completed(
    scores: Array, pool: _Pool, positions: Array
) -> tuple[Array, Array, list[tuple[Array, Array, Array]]]:
    """
    Blanks replaced by what the rest of the profile predicts, so that a man is compared on what is known.
    Also returns the precision matrix, and for each pattern of blanks its rows, columns and covariance.
    """
    blank = np.isnan(scores)
    incomplete = np.flatnonzero(blank.any(axis=1))
    patterns: dict[bytes, list[int]] = defaultdict(list)
    for row, pattern in zip(incomplete.tolist(), np.packbits(blank[incomplete], axis=1), strict=True):
        patterns[pattern.tobytes()].append(row)
    residuals = np.where(blank, 0, scores).astype(np.float32, copy=False)
    typical = (pool.means(residuals, positions) / pool.means(~blank, positions).clip(1e-6))[positions]
    residuals -= typical
    residuals[blank] = 0
    unknown: list[tuple[Array, Array, Array]] = []
    for _ in range(4 if patterns else 1):
        covariance = pool.covariance(residuals) + 0.1 * np.eye(scores.shape[1])
        for rows, missing, left_open in unknown:
            covariance[np.ix_(missing, missing)] += left_open * pool.weights[rows].sum() / pool.weights.sum()
        precision, unknown = np.linalg.inv(covariance), []
        for members in patterns.values():
            rows, missing = np.array(members), np.flatnonzero(blank[members[0]])
            left_open = np.linalg.inv(precision[np.ix_(missing, missing)])
            seen = np.where(blank[rows], 0, residuals[rows])
            residuals[np.ix_(rows, missing)] = -seen @ precision[:, missing] @ left_open
            unknown.append((rows, missing, left_open))
    return np.add(typical, residuals, out=residuals), precision, unknown


def _without_context(
    scores: Array, samples: Samples, pool: _Pool, positions: Array, context: Collection[str]
) -> Array:
    """Take out what a season, league or team does to everyone in it, whatever his position."""
    steps = [
        ("season", ["season"], 1.0),
        ("league", ["competition", "season"], 1.0),
        ("team", ["team", "season"], TEAM_SHARE),
    ]
    for name, columns, share in steps:
        if name in context:
            residuals = scores - pool.means(scores, positions)[positions]
            if name == "season":
                residuals -= _league_effects(residuals, samples, pool)
            named = samples.profiles[columns[0]].is_not_null().to_numpy()[:, None]
            common = pool.others_mean(residuals, group_numbers(samples.profiles, *columns, "gender"))
            common *= np.float32(share) * named
            scores -= common
    return scores


def _league_effects(residuals: Array, samples: Samples, pool: _Pool) -> Array:
    """Fitted in turn with the seasons' effects, or a season with other leagues would pass for a change."""
    leagues, seasons = (group_numbers(samples.profiles, name) for name in ("competition", "season"))
    # Each league's season stands for its players.
    _, firsts, editions = np.unique(leagues * (seasons.max() + 1) + seasons, True, True)
    means, small = pool.means(residuals, editions), _Pool(np.bincount(editions, pool.weights))
    leagues, seasons, of_season = leagues[firsts], seasons[firsts], np.zeros_like(means)
    for _ in range(5):
        of_league = small.means(means - of_season, leagues)[leagues]
        of_season = small.means(means - of_league, seasons)[seasons]
    return np.asarray(of_league[editions])


def _left_against_right(
    scores: Array, scale: Array, features: Features, pool: _Pool, positions: Array
) -> Array:
    """How players of one position differ in the side that they lean to. Their feet are left out of it."""
    values = (scores - pool.means(scores, positions)[positions]) * scale
    lean = (values - values[:, features.mirrored_columns()]) / (2 * scale)
    return pool.covariance(lean * (features.groups != "physical"))


def _season_to_season(
    samples: Samples,
    features: Features,
    tallies: Tallies,
    scores: Array,
    known: Array,
    within_position: Array,
) -> tuple[Array, float]:
    """The within-player covariance of tables, and the share of it that comes from real pairs of seasons."""
    nesting = noise.chance_correlation(features, tallies, samples.metrics)
    chance = (1 - NESTING_SHARE) * np.eye(len(nesting)) + NESTING_SHARE * nesting
    prior = CHANCE_IN_A_SEASON * chance + DRIFT_SHARE * within_position
    first, second, weights = samples.season_pairs
    if not len(first):
        return prior, 0.0
    observed = _Pool(weights).covariance(scores[first] - scores[second]) / 2
    # Two predicted values agree too well, so the prior speaks for whatever the pairs left blank.
    unseen = np.sqrt(1 - (known[first] & known[second]).mean(axis=0))
    trust = len(first) / (len(first) + PAIRS_WORTH_OF_PRIOR)
    return trust * (observed + prior * np.outer(unseen, unseen)) + (1 - trust) * prior, trust


def _axes(total: Array, within: Array, floor: float, most: int, features: Features) -> Arrays:
    """The axes of all the features together, then those of each group alone, for users who stress one."""
    parts: list[Arrays] = []
    for group in ["", *dict.fromkeys(features.groups)]:
        columns = np.flatnonzero((features.groups == group) | (group == ""))
        block, count = np.ix_(columns, columns), len(columns)
        wanted = most if group == "" else most // 5 + 1
        sizes, directions = eigh(
            total[block], within[block], subset_by_index=[max(count - wanted - 1, 0), count - 1]
        )
        # What the first axis left out shows is chance, and a small pool still gets a few axes.
        chance = max(floor, sizes[0]) if count > wanted else floor
        chance = max(min(chance, 0.8 * sizes[-min(5, len(sizes))]), 1e-6)
        kept = np.flatnonzero(sizes > chance)[::-1]
        projection = np.zeros((len(total), len(kept)), np.float32)
        projection[columns] = directions[:, kept] / np.sqrt(chance)
        ratio = sizes[kept] / chance
        stretch = np.sqrt(1 - 1 / ratio) / ratio ** (FLATTENING if features.habits else 0)
        parts.append(
            {
                "projection": projection,
                "signal": ratio - 1,
                "stretch": stretch,
                "axis_groups": np.full(len(kept), group),
            }
        )
    return {name: np.concatenate([part[name] for part in parts], axis=-1) for name in parts[0]}
