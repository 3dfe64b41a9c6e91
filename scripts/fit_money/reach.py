"""
Reach. Each real move is a club's choice of one player among all, and the weights are a conditional logit's.

A club also passes over players whom it does not want. Those reasons are fitted too, and then set aside.
"""

import numpy as np
import polars as pl
from polars import col
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from scoutline.data import deals
from scoutline.data.clubs import latest_clubs
from scoutline.data.markets import unfamiliarity
from scoutline.data.projection import Destination
from scoutline.models.money.reach import OBSTACLES, reach_inputs
from scoutline.models.money.weights import table_of
from scoutline.models.projection.succession import KNOWN_MINUTES
from scoutline.scouting.looking_back import following

SEASONS = ("2021/22", "2022")
# Of the players whom clubs really signed, this share is within reach.
KEPT = 0.975
_OTHERS = 150
_behind = (col("to_score") - col("level_score")).clip(0)
_UNWANTED = {
    "worse": _behind,
    "far_worse": _behind**2,
    "smaller_club": (col("to_score") - col("from_score")).clip(0),
    "cheap": (col("to_price") - col("estimated_value").log()).clip(0),
    "young": (24 - col("age")).clip(0) / 4,
    "old": (col("age") - 28).clip(0) / 4,
    "share": col("minutes_share"),
    "abroad": col("from_country") != col("to_country"),
}


def choices(whole, season, others=_OTHERS):
    """Moves in blocks: a real one, then the same club's moves for some players whom it did not sign."""
    past = whole.as_of(season)
    before = past.profiles.with_row_index("row").filter(
        col("minutes") >= KNOWN_MINUTES, ~col("tournament"), season=season
    )
    after = whole.profiles.filter(~col("tournament"), season=following(season)).select(
        "player_id", to="club_id", joined="team"
    )
    clubs = {club["club_id"]: Destination.of(past, club) for club in latest_clubs(past).to_dicts()}
    moved = before.join(after, on="player_id").filter(
        col("to").is_in(list(clubs)), ~col("teams").list.contains(col("joined"))
    )
    drawn = np.random.default_rng(0).choice(before["row"].to_numpy(), (moved.height, others))
    rows = np.column_stack([moved["row"], drawn]).ravel()
    places = [clubs[club] for club in moved["to"] for _ in range(others + 1)]
    leagues, unfamiliar = np.array([place.competition or "" for place in places]), np.zeros(len(rows))
    for league in np.unique(leagues).tolist():
        unfamiliar[leagues == league] = unfamiliarity(past, league)[rows[leagues == league]]
    return deals.moves_of(past, rows, places).with_columns(unfamiliar=unfamiliar)


def conditional_logit(cases, bounds=None):
    """Each case has the terms of its options, with the one that was chosen first."""

    def loss(weights):
        merits = [terms @ weights for terms in cases]
        slope = sum(softmax(merit) @ terms - terms[0] for merit, terms in zip(merits, cases, strict=True))
        return sum(logsumexp(merit) - merit[0] for merit in merits), slope

    return minimize(loss, np.zeros(cases[0].shape[1]), jac=True, bounds=bounds).x


def fit(bench):
    moves = pl.concat(choices(bench.priced("world").view, season) for season in SEASONS)
    terms = np.hstack([-reach_inputs(moves).to_numpy(), table_of(moves, _UNWANTED).to_numpy()]).astype(float)
    cases = terms.reshape(-1, _OTHERS + 1, terms.shape[1])
    bounds = [(0, None)] * len(OBSTACLES) + [(None, None)] * len(_UNWANTED)
    weights = conditional_logit(cases, bounds)[: len(OBSTACLES)]
    least = np.quantile(np.exp(cases[:, 0, : len(OBSTACLES)] @ weights), 1 - KEPT)
    return {"reach": dict(zip(OBSTACLES, weights.tolist(), strict=True)), "reach_limit": {"least": least}}
