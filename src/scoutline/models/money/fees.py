"""
What a move costs: the fee against the player's value, and whether it could be a loan.

A move is a row with the player's `estimated_value`, `value_error` (in logs), `fair_value`, `next_valuation`,
`price_age`, `age`, `position`, `level_score`, `minutes_share`, `years_left` of his contract, and the move's
`date`. For each side, `to` and `from`, it has the `_country`, the `_score` and the `_price`, which is the log
value of a usual member of the club's first team.
"""

from datetime import date

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.positions import LINE
from scoutline.models.calibration.logistic import expit
from scoutline.models.money.weights import Named, Weights, in_euros, in_order, table_of, weighed
from scoutline.models.projection.regression import ridge

TRANSFER, FREE, LOAN = "transfer", "free", "loan"
KINDS = (TRANSFER, FREE, LOAN)
# Of the moves like his, at least this share are loans.
_PLAUSIBLE_LOAN = 0.4
# A club seldom lends a man who plays this share of its minutes.
_NEEDED_SHARE = 0.5
# Within a league, most loans come from a club whose players are worth this many times the borrower's.
_NO_RIVAL = 1.5
# Each of these has its own weight as a buyer and as a seller.
COUNTRIES = ("ENG", "ESP", "GER", "ITA", "FRA", "POR", "NED", "BEL", "TUR", "RUS", "KSA", "USA", "BRA", "ARG")
# A shipped weight counts for as much as this many of the user's fees.
_STRENGTH = 100.0
# The market changes, so a fee counts for half after this many years.
_HALF_LIFE = 3.0
LOAN_VALUES = (1e6, 3e6, 8e6, 20e6, 45e6)

_value, _age = col("estimated_value").log(), col("age").fill_null(25).clip(17, 36)
_young, _old = (23 - _age).clip(0) / 4, (_age - 28).clip(0) / 4
_buyer, _seller = ((col(f"{side}_price") - _value).clip(-3, 3) for side in ("to", "from"))
_line = col("position").replace_strict(LINE, default=None, return_dtype=pl.String)
# Against the two years that a player who is sold usually has left.
_contract = (col("years_left").clip(0.5, 4) / 2).log()
_PANDEMIC = (date(2020, 4, 1), date(2022, 3, 1))


def fee_inputs(moves: pl.DataFrame) -> pl.DataFrame:
    """What the log of the fee over the value rests on."""
    error, gap = col("value_error"), (col("fair_value").log() - _value).clip(-2, 3)
    terms = {
        "one": pl.lit(1),
        "value": (_value.clip(12.5, 19) - 15) / 2,
        "age": (_age - 25) / 4,
        "young": _young,
        "old": _old,
        **{line: _line == line for line in ("GK", "DF", "FW")},
        "contract": _contract,
        "buyer": _buyer,
        "richer_buyer": _buyer.clip(0),
        "seller": _seller,
        "share": col("minutes_share") - 0.6,
        "level": (col("level_score") + 1).clip(-2, 2),
        "above_club": (col("level_score") - col("from_score")).clip(-2, 2),
        "under_fair": gap,
        "since_valued": (col("next_valuation").log() - _value) * (col("price_age") / 0.5).clip(0, 1),
        # Those who are bought have mostly risen, which an uncertain value may not show yet.
        "error": error,
        "error_young": error * _young,
        "error_buyer": error * _buyer,
        # A move that is only thought of has no date, and is taken to be in an ordinary summer.
        "winter": col("date").dt.month() < 6,
        "pandemic": col("date").is_between(*_PANDEMIC),
        **{f"{side}_{code}": col(f"{side}_country") == code for side in ("to", "from") for code in COUNTRIES},
    }
    return table_of(moves, terms)


def fee_error_inputs(moves: pl.DataFrame) -> pl.DataFrame:
    terms = {"one": pl.lit(1), "value": (_value.clip(12.5, 18) - 15) / 2, "young": _young, "old": _old}
    return table_of(moves, terms | {"error": col("value_error"), "buyer": _buyer})


def loan_inputs(moves: pl.DataFrame) -> pl.DataFrame:
    """What the log odds that a move is a loan rest on."""
    share = col("minutes_share") - 0.5
    terms = {
        "one": pl.lit(1),
        "value": (_value.clip(12.5, 18) - 15) / 2,
        "age": (_age - 25) / 4,
        "young": _young,
        "old": _old,
        "share": share,
        "buyer": _buyer,
        "seller": _seller,
        "step_down": (col("from_price") - col("to_price")).clip(0, 2),
    }
    return table_of(moves, terms)


def could_be_lent(same_league: pl.Series) -> pl.Expr:
    """
    Whether a loan is believable. `loan_chance` holds only if he moves at all, so his club must also be able
    to spare him, and must not be a rival of the borrower.
    """
    # A game's ratings have no minutes.
    is_spare = (col("minutes_share") < _NEEDED_SHARE).fill_null(col("level_score") < col("from_score"))
    is_bigger = (col("from_price") - col("to_price") >= float(np.log(_NO_RIVAL))).fill_null(False)
    is_usual = col("loan_chance") >= _PLAUSIBLE_LOAN
    return (is_usual & is_spare & (is_bigger | ~pl.lit(same_league))).fill_null(False)


def recency(days: pl.Series) -> Array:
    numbers = days.cast(pl.Int32).to_numpy()
    return np.asarray(0.5 ** ((numbers.max(initial=0) - numbers) / 365.25 / _HALF_LIFE))


def adapted(paid: pl.DataFrame, prior: Named) -> Named:
    """The fee's weights, after some moves with their `fee` and `date`."""
    terms, logs = fee_inputs(paid), (paid["fee"] / paid["estimated_value"]).log().to_numpy()
    weights = ridge(terms.to_numpy(), logs, recency(paid["date"]), in_order(prior, terms), _STRENGTH)
    return dict(zip(terms.columns, weights.tolist(), strict=True))


def costs(moves: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """The `fee` of a transfer and of a loan, each with its 80% interval, and the `loan_chance`."""
    logs = moves["estimated_value"].log().to_numpy()
    fee = logs + weighed(fee_inputs(moves), weights["fee"])
    size = np.exp(weighed(fee_error_inputs(moves), weights["fee_error"]))
    table = {"fee": in_euros(fee)}
    table |= {f"fee_{end}": in_euros(fee + tail * size) for end, tail in weights["fee_tails"].items()}
    for name in ("loan_fee", "loan_fee_low", "loan_fee_high"):
        share = np.interp(logs, np.log(LOAN_VALUES), list(weights[name].values()))
        table[name] = (moves["estimated_value"] * share).round_sig_figs(2).round()
    return pl.DataFrame(table).with_columns(loan_chance=expit(weighed(loan_inputs(moves), weights["loan"])))
