"""
Learning from players' next seasons, and from movers most of all.

The axes are turned so that each season picks out the same man's next one from a crowd of others. What a club
gave him does not come with him, so a move shows which parts of a profile are his own.
"""

import numpy as np

from scoutline.domain.arrays import Array

FEWEST_PAIRS = 500
MOVER_WEIGHT = 3.0
# Chosen on seasons up to 2022/23 and 2023. The results change little around these.
_STEPS, _BATCH, _STRANGERS = 100, 512, 1024
_RATE, _TEMPERATURE, _PAIRS_WORTH_OF_PRIOR = 0.01, 0.07, 800


def turning(points: Array, first: Array, second: Array, weights: Array, seed: int) -> Array:
    """The matrix to multiply `points` by. Rows `first` and `second` are pairs of one man's seasons."""
    first, second = first.astype(np.int32), second.astype(np.int32)
    rng, unturned = np.random.default_rng(seed), np.eye(points.shape[1], dtype=np.float32)
    turn, mean, square = unturned.copy(), np.zeros_like(unturned), np.zeros_like(unturned)
    for step, pairs in enumerate(rng.choice(len(first), (_STEPS, _BATCH), p=weights / weights.sum()), 1):
        crowd = np.concatenate([second[pairs], rng.choice(second, _STRANGERS)])
        himself = (crowd == first[pairs, None]) | (crowd == second[pairs, None])
        slope = _slope(points[first[pairs]], points[crowd], himself, turn)
        slope += _PAIRS_WORTH_OF_PRIOR / len(first) * (turn - unturned)
        mean += 0.1 * (slope - mean)  # Adam.
        square += 0.01 * (slope * slope - square)
        rate = _RATE * (1 - step / _STEPS) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        turn -= rate * mean / (np.sqrt(square) + 1e-8)
    return turn


def _slope(queries: Array, crowd: Array, himself: Array, turn: Array) -> Array:
    """Of the log loss of picking each query's own row of the crowd, by cosine."""
    turned = [side @ turn for side in (queries, crowd)]
    lengths = [np.linalg.norm(side, axis=1, keepdims=True).clip(1e-6) for side in turned]
    ours, theirs = (side / length for side, length in zip(turned, lengths, strict=True))
    surprise = ours / np.float32(_TEMPERATURE) @ theirs.T
    np.exp(surprise, out=surprise)
    np.fill_diagonal(himself, False)
    surprise[himself] = 0
    surprise /= surprise.sum(axis=1, keepdims=True)
    surprise[np.diag_indices(len(queries))] -= 1
    slope = np.zeros_like(turn)
    pulls = (surprise @ theirs, surprise.T @ ours)
    for side, unit, length, pull in zip((queries, crowd), (ours, theirs), lengths, pulls, strict=True):
        slope += side.T @ ((pull - unit * (pull * unit).sum(axis=1, keepdims=True)) / length)
    return np.asarray(slope / (len(queries) * _TEMPERATURE))
