"""
Finds the weights in `projection/succession.py`: `python -m scripts.fit_successions DATA SCRATCH`.

Each real succession is a choice of one player among those within reach. The weights are those of a
conditional logit, in points of similarity. The five big leagues are left out, to be tested on.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench
from scoutline.models.projection.succession import KNOWN_MINUTES, WEIGHTS, real_successions
from scoutline.scouting.looking_back import following
from scoutline.scouting.replace.questions import Replace
from scoutline.scouting.replace.successors import Successors
from scripts.fit_money.reach import SEASONS, conditional_logit

BIG_FIVE = ("Premier League", "La Liga", "Bundesliga", "Serie A", "Ligue 1")


def choices(whole, season):
    """For each succession, the terms of the candidates in that position. The real signing is first."""
    past = whole.as_of(season)
    before, after = (
        past.full_profiles.filter(season=season),
        whole.full_profiles.filter(season=following(season)),
    )
    for player, signings in real_successions(before, after).iter_rows():
        asked = Replace(player=(player,), season=season, min_minutes=KNOWN_MINUTES)
        found = Successors(past, asked, for_us=False)
        if found.buyer and found.model["competition"] not in BIG_FIVE:
            rows = found.search.rows
            terms = np.column_stack([found.search.similarity / 10, found.buyer.terms(rows)])
            ids, positions = past.profiles["player_id", "position"][rows]
            is_signed = (ids == signings[0]).to_numpy()
            is_rival = positions.eq_missing(found.model["position"]).to_numpy() & ~is_signed
            if is_signed.any():
                yield np.vstack([terms[is_signed], terms[is_rival]])


if __name__ == "__main__":
    world = Bench(*map(Path, sys.argv[1:])).priced("world").view
    cases = [case for season in SEASONS for case in choices(world, season)]
    weights = conditional_logit(cases)
    fitted = dict(zip(WEIGHTS, (10 * weights[1:] / weights[0]).round(1).tolist(), strict=True))
    print(f"From {len(cases):,} successions:\nWEIGHTS = {fitted}")
