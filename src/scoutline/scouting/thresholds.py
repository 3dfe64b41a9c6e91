"""Thresholds such as `crosses>=3`."""

import operator
import re
from dataclasses import dataclass

import polars as pl

from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_THRESHOLD = re.compile(r"(.+?)\s*(>=|<=|>|<)\s*(-?\d*[.,]?\d+)\s*%?")
_PLAIN_NUMBERS = ("level", "height", "weight", "matches")


@dataclass(frozen=True)
class Threshold:
    name: str
    text: str
    value: pl.Expr
    test: pl.Expr
    merit: pl.Expr  # Higher the further he clears it.


def parse_threshold(data: View, text: str) -> Threshold:
    found = _THRESHOLD.fullmatch(text.strip())
    if not found:
        words = "{option:where} '{text}' is not a threshold. Write it as 'crosses>=3' or 'pass_pct>85'."
        raise InputError(Notice("option", words, text=text))
    name, sign, number = found.groups()
    if name.lower() in _PLAIN_NUMBERS and name.lower() in data.full_profiles.columns:
        name = label = name.lower()
        value = pl.col(name)
    else:
        metric = data.catalogue.known_in(data.full_profiles.columns).find(name)
        name, label, value = metric.key, metric.label.lower(), metric.comparable()
    test = _COMPARISONS[sign](value, float(number.replace(",", ".")))
    return Threshold(name, f"{label} {sign} {number}", value, test, value if ">" in sign else -value)
