"""
Who has become better during the season. `docs/methods/rises.md` explains the test.

A level weighs a whole career, so it takes months to notice a change. This sets a player's last few matches
against his own earlier ones: what he does per minute, and how much of the time he is picked.
"""

import warnings

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.models.ability.qualities import QUALITIES

# What goes into the level, and the frequent actions that show a change soonest. `a/b` is a share.
MEASURES = (
    *(name for quality in QUALITIES.values() if quality.outfield for name in quality.measures),
    *("touches", "carries", "shots", "key_passes", "forward_passes_completed", "long_passes_completed"),
    *("attacking_duels_won", "defensive_duels_won", "take_ons_won/take_ons"),
)
METRICS = sorted({key for name in MEASURES for key in name.split("/")})
RISES = pl.Schema(
    {"player_id": pl.String(), "evidence": pl.Float64(), "play": pl.Float64(), "matches": pl.Int64()}
    | {"share_before": pl.Float64(), "share_after": pl.Float64(), "metrics": pl.List(pl.String)}
    | {"before": pl.List(pl.Float64), "after": pl.List(pl.Float64)}
)
# Chosen on simulated seasons, for less than one false alert a season among this many young players.
_LEAST_EVIDENCE, _USUAL_COUNT = 3.9, 140
_MATCH = 95.0  # Minutes.
_FEWEST_MATCHES, _MOST_MATCHES = 3.5, 12.5
_FEWEST_MINUTES_BEFORE, _FEWEST_MINUTES_AFTER = 90, 180
_FULL_SQUAD, _FEWEST_PLAYERS = 14, 20
_MOST_DEVIATIONS, _LEAST_NOISE = 4, 0.5
_METRICS_TOLD = 2


def rises(players: pl.DataFrame, totals: pl.DataFrame) -> pl.DataFrame:
    """
    The young players of one league whose rise is more than chance explains.

    `players` has a row for each spell: player_id, team, is_young, is_keeper and has_moved. `totals` has each
    one's `spell` (that row's number), a `step`, and his minutes and metrics from the season's start to it.
    """
    if players.height < _FEWEST_PLAYERS or totals["step"].n_unique() < 2:
        return RISES.to_frame()
    spell, step = totals["spell"].to_numpy(), totals["step"].rank("dense").to_numpy() - 1

    def by_step(key: str) -> Array:
        values = np.full((players.height, step.max() + 1), np.nan)
        values[spell, step] = totals[key].cast(pl.Float64).to_numpy()
        return values

    names = [name for name in MEASURES if set(name.split("/")) <= set(totals.columns)] or ["minutes"]
    is_share, minutes = np.array(["/" in name for name in names]), by_step("minutes")
    counts = np.stack([by_step(name.partition("/")[0]) for name in names], axis=2)
    chances = np.stack([by_step(name.partition("/")[2] or "minutes") for name in names], axis=2)
    # Each earlier step is a day on which he may have changed.
    everyone, last = np.arange(players.height), np.nan_to_num(minutes, nan=-1).argmax(axis=1)
    before = counts, chances
    after = counts[everyone, last, None] - counts, chances[everyone, last, None] - chances
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):  # Much is unknown.
        played, available = _playing_time(players, minutes)
        matches = available[1] / _MATCH
        # After a long gap between imports, the one stretch that is known counts however long it is.
        shortest = np.nanmin(np.where(matches > _FEWEST_MATCHES, matches, np.nan), axis=1, keepdims=True)
        is_tested = (available[0] / _MATCH > _FEWEST_MATCHES) & (matches > _FEWEST_MATCHES)
        is_tested &= (matches <= np.maximum(shortest, _MOST_MATCHES)) & (played[1] <= 1.05 * available[1])
        has_played = (minutes >= _FEWEST_MINUTES_BEFORE) & (played[1] >= _FEWEST_MINUTES_AFTER)
        has_played &= is_tested & ~players["is_keeper"].to_numpy()[:, None]
        play, parts = _play(before, after, is_share, has_played)

        early, late = ((p.clip(0, a) / _MATCH, a / _MATCH) for p, a in zip(played, available, strict=True))
        picked = _rise(early, late, np.array(True))
        picked = np.where(is_tested & ~players["has_moved"].to_numpy()[:, None], picked, np.nan)
        # Injuries and a coach's habits come in runs, so real selections vary more than tossed coins.
        picked = np.nan_to_num(picked / _spread(picked))
        evidence = np.hypot(play.clip(0), picked.clip(0))
        rates = [count / chance * np.where(is_share, 100, 90) for count, chance in (before, after)]

    young = players["is_young"].to_numpy()
    # The more players are watched, the more of them chance alone will lift.
    least = np.sqrt(_LEAST_EVIDENCE**2 + 2 * np.log(max(young.sum() / _USUAL_COUNT, 0.5)))
    rows = []
    for n in np.flatnonzero(young & (evidence.max(axis=1) >= least)):
        at = n, evidence[n].argmax()
        told = [m for m in np.argsort(-parts[at])[:_METRICS_TOLD] if parts[at][m] > 0]
        shares = (min(p[at] / a[at], 1) for p, a in zip(played, available, strict=True))
        figures = [names[m] for m in told], *(rate[at][told].tolist() for rate in rates)
        rows.append(
            (players["player_id"][int(n)], evidence[at], play[at], round(matches[at]), *shares, *figures)
        )
    return pl.DataFrame(rows, RISES, orient="row")


def _playing_time(players: pl.DataFrame, minutes: Array) -> tuple[list[Array], list[Array]]:
    """His minutes, and his club's: each up to every step, and since it."""
    # One who is not listed yet has played no more than the last who is: an export may be cut off.
    is_new = np.isfinite(minutes).cumsum(axis=1) == 0
    earlier = np.where(is_new, np.nanmin(minutes, axis=0), minutes)
    total, team = np.nanmax(minutes, axis=1, keepdims=True), players["team"].rank("dense").to_numpy()
    available = []
    for known in (minutes, total - minutes):
        of_club = np.full_like(minutes, np.nan)
        for own in (team == number for number in np.unique(team)):
            # A table of a few men from each club does not show how much the club played.
            squad = known[own] if own.sum() >= _FULL_SQUAD else known
            of_club[own] = np.maximum(np.nanmax(squad, axis=0), np.nansum(known[own], axis=0) / 11)
        available.append(of_club)
    return [earlier, total - earlier], available


def _play(
    before: tuple[Array, Array], after: tuple[Array, Array], is_share: Array, is_tested: Array
) -> tuple[Array, Array]:
    """The rise in what he does, in standard deviations of the league's changes; and each measure's part."""
    changes = np.where(is_tested[..., None], _rise(before, after, is_share), np.nan)
    noise = np.nanstd(changes, axis=(0, 1)).clip(_LEAST_NOISE)
    # An action that he does often shows a change sooner than a rare one, and so counts for more.
    rate = (before[0] + after[0]) / (before[1] + after[1])
    events = rate / (1 / before[1] + 1 / after[1]) * np.where(is_share, (1 - rate) / 2, 1)
    weights = np.nan_to_num((np.sqrt(events) / noise) ** 0.5 * np.isfinite(changes), posinf=0)
    parts = np.nan_to_num(changes / noise).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS) * weights
    total = parts.sum(axis=2) / np.linalg.norm(weights, axis=2)
    return np.nan_to_num(total / _spread(total), posinf=0), parts


def _rise(before: tuple[Array, Array], after: tuple[Array, Array], is_share: Array) -> Array:
    """The signed root of the deviance, for Poisson counts or binomial shares. Chance gives N(0, 1)."""

    def deviance(first: Array, second: Array) -> Array:
        rate = (first + second) / (before[1] + after[1])
        pairs = ((first, before[1]), (second, after[1]))
        return np.asarray(sum(2 * np.where(n > 0, n * np.log(n / (rate * tries)), 0) for n, tries in pairs))

    # An export's rounding can make a count seem to fall a little.
    counts = before[0], after[0].clip(0)
    misses = (before[1] - counts[0]).clip(0), (after[1] - counts[1]).clip(0)
    size = deviance(*counts) + np.where(is_share, deviance(*misses), 0)
    change = np.sign(counts[1] / after[1] - counts[0] / before[1]) * np.sqrt(size.clip(0))
    return np.where((before[1] > 0) & (after[1] > 0) & np.isfinite(change), change, np.nan)


def _spread(changes: Array) -> float:
    """A standard deviation that a few true changes do not widen. It is never less than chance alone gives."""
    known = np.isfinite(changes).any(axis=1).sum()
    return max(1.4826 * float(np.nanmedian(np.abs(changes))), 1) if known >= _FEWEST_PLAYERS else np.inf
