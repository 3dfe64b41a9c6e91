"""A newcomer's wage, on the scale of the club that signs him."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from scoutline.models.money.weights import in_euros, in_order, shipped, table_of
from scoutline.models.projection.regression import ridge

# The shipped weights count for as much as this many of the club's own wages.
_STRENGTH = 5.0
# The two figures that a user types are those of players in their prime.
_PRIME = 27


def wage_inputs(players: pl.DataFrame) -> pl.DataFrame:
    age = col("age").fill_null(_PRIME)
    return table_of(
        players, {"level": col("level_score"), "young": (24 - age).clip(0) / 4, "old": (age - 31).clip(0) / 4}
    )


@dataclass(frozen=True)
class WageScale:
    """The log of a weekly wage is `base`, plus `weights` times the inputs."""

    base: float
    weights: tuple[float, ...]
    # Between two scores, such as the usual regular's and the best player's, it may rise by more.
    steeper: tuple[float, float, float] = (0.0, 1.0, 0.0)

    @classmethod
    def of_squad(cls, squad: pl.DataFrame) -> "WageScale":
        """From players with a `wage` and a `level_score`."""
        inputs, logs = wage_inputs(squad), squad["wage"].log().to_numpy()
        terms, prior = inputs.to_numpy().astype(float), in_order(shipped()["wage"], inputs)
        weights = ridge(terms - terms.mean(axis=0), logs - logs.mean(), np.ones(len(logs)), prior, _STRENGTH)
        return cls(float(np.mean(logs - terms @ weights)), tuple(weights))

    @classmethod
    def through(cls, usual: tuple[float, float], top: tuple[float, float] | None) -> "WageScale":
        """From the score and the wage of the usual regular, and perhaps of the best player."""
        weights = tuple(shipped()["wage"].values())
        span = max(top[0] - usual[0], 0.25) if top else 1.0
        more = np.log(top[1] / usual[1]) - weights[0] * span if top else 0.0
        return cls(np.log(usual[1]) - weights[0] * usual[0], weights, (usual[0], usual[0] + span, more))

    def wages(self, players: pl.DataFrame) -> pl.Series:
        start, end, more = self.steeper
        extra = np.interp(players["level_score"].to_numpy(), (start, end), (0, more))
        return in_euros(self.base + wage_inputs(players).to_numpy() @ self.weights + extra)
