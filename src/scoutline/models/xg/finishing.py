"""
Goals against expected goals: how much of a player's excess could be luck, and how much is likely to last.
"""

import numpy as np
import polars as pl

from scoutline.models.xg.outcomes import goal_laws

# Finishers are taken to differ by at least this share, however little a small dataset shows it.
_LEAST_SPREAD = 0.05


def player_totals(shots: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """`xg`, `npxg` and `xag` for everyone who shot or set one up. `keys` begins with `player_id`."""
    taken = shots.group_by(keys).agg(pl.col("xg").sum(), npxg=pl.col("xg").filter(~pl.col("penalty")).sum())
    set_up = shots.with_columns(player_id="assist_player_id").group_by(keys).agg(xag=pl.col("xg").sum())
    return (
        taken.join(set_up, keys, "full", coalesce=True)
        .drop_nulls("player_id")
        .with_columns(pl.col("xg", "npxg", "xag").fill_null(0))
    )


def finishing(shots: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """
    Each shooter's non-penalty `goals_less_xg`, and its 95% interval from the exact law of his shots.

    `luck` is the chance that an average finisher scores as many or more from them. `finishing` is the goals
    per xG to expect of him from now on: his own rate, shrunk toward everyone's by empirical Bayes.
    """
    counted = ~pl.col("penalty") & pl.col("xg").is_not_null()
    players = shots.drop_nulls("player_id").group_by(keys).agg(
        shots=counted.sum(),
        goals=pl.col("goal").sum(),
        non_penalty_goals=(pl.col("goal") & counted).sum(),
        chances=pl.col("xg").filter(counted),
        variance=(pl.col("xg") * (1 - pl.col("xg"))).filter(counted).sum(),
    ).join(player_totals(shots, keys), keys).sort(keys)  # fmt: skip
    goals, expected = players["non_penalty_goals"].to_numpy().astype(int), players["npxg"].to_numpy()
    laws = goal_laws(players["chances"])
    fewest, most = ((laws.cumsum(axis=1) < level).sum(axis=1) for level in (0.025, 0.975))
    usual = goals.sum() / max(expected.sum(), 1e-9)
    excess = ((goals - usual * expected) ** 2 - usual * players["variance"].to_numpy()).sum()
    prior_xg = 1 / max(excess / max(expected @ expected, 1e-9), _LEAST_SPREAD**2)
    return players.drop("chances", "variance").with_columns(
        goals_less_xg=goals - expected,
        low=goals - np.maximum(most, expected),
        high=goals - np.minimum(fewest, expected),
        luck=(laws * (np.arange(laws.shape[1]) >= goals[:, None])).sum(axis=1).clip(0, 1),
        finishing=(goals + usual * prior_xg) / (expected + prior_xg),
    )
