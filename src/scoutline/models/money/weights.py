"""The shipped weights of every model of money, each by the name of its input. See `scripts/fit_money`."""

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array

Named = Mapping[str, float]
Weights = Mapping[str, Named]


@cache
def shipped() -> Weights:
    weights: Weights = json.loads((resources.files(__package__) / "shipped.json").read_text("utf-8"))
    return weights


def table_of(rows: pl.DataFrame, terms: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """A model's inputs. One that is unknown is 0."""
    numbers = {name: term.cast(pl.Float32).fill_nan(None).fill_null(0) for name, term in terms.items()}
    # One of the rows' own columns gives a constant its length.
    return rows.lazy().select(pl.first().alias("any"), **numbers).drop("any").collect()


def in_order(weights: Named, inputs: pl.DataFrame) -> Array:
    return np.array([weights.get(name, 0.0) for name in inputs.columns])


def weighed(inputs: pl.DataFrame, weights: Named) -> Array:
    return np.asarray(inputs.to_numpy() @ in_order(weights, inputs).astype(np.float32), float)


def in_euros(logs: Array) -> pl.Series:
    """To two figures, as prices are quoted."""
    return pl.Series(np.exp(logs)).fill_nan(None).round_sig_figs(2).round()
