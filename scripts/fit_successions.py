"""
Finds the weights in `projection/succession.py`: `python -m scripts.fit_successions DATA SCRATCH`.

Each real succession is a choice of one man from the
candidates, and the weights are those of a conditional logit, in points of similarity.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from benchmarks.harness import Bench
from scoutline.models.projection.succession import KNOWN_MINUTES, WEIGHTS, real_successions
from scoutline.scouting.looking_back import following
from scoutline.scouting.replace.questions import Replace
from scoutline.scouting.replace.successors import Successors

SEASONS = [("world", "2021/22"), ("world", "2022"), ("fbref", "2020/21"), ("fbref", "2021/22")]


def choices(bench):
    """For each succession: the candidates' terms and scores over the club's, and the one who was signed."""
    for name, season in SEASONS:
        whole = bench.dataset(name).view
        past = whole.as_of(season)
        before, after = (
            past.full_profiles.filter(season=season),
            whole.full_profiles.filter(season=following(season)),
        )
        for player, signings in real_successions(before, after).iter_rows():
            asked = Replace(player=(player,), season=season, min_minutes=KNOWN_MINUTES, beyond_reach=True)
            found = Successors(past, asked)
            rows = found.search.rows
            if (signed := past.profiles["player_id"][rows].is_in(signings[:1]).arg_true()).len():
                above = (
                    past.full_profiles["level_score"].to_numpy()[rows] - found.buyer.moves(rows).club_score
                )
                yield (
                    np.column_stack([found.search.similarity / 10, found.buyer.terms(rows)]),
                    above,
                    signed[0],
                )


def fit(cases):
    def loss(weights):
        total, slope = 0.0, np.zeros_like(weights)
        for terms, signed in cases:
            merit = terms @ weights
            total += logsumexp(merit) - merit[signed]
            slope += softmax(merit) @ terms - terms[signed]
        return total, slope

    weights = minimize(loss, np.zeros(1 + len(WEIGHTS)), jac=True).x
    return dict(zip(WEIGHTS, (10 * weights[1:] / weights[0]).round(1).tolist(), strict=True))


if __name__ == "__main__":
    cases = list(choices(Bench(*map(Path, sys.argv[1:]))))
    reach = np.quantile([above[signed] for _, above, signed in cases], 0.95)
    within = [(t[above <= reach], (above[:n] <= reach).sum()) for t, above, n in cases if above[n] <= reach]
    bigger = np.quantile([terms[signed, -1] for terms, _, signed in cases], 0.95)
    print(f"From {len(cases):,} successions:\nWEIGHTS = {fit(within)}\nREACH = {reach:.2f}")
    print(f"BIGGER_CLUB = {bigger:.2f}")
