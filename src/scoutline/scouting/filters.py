"""Who may be a candidate. Filters apply before any ranking."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
import polars as pl

from scoutline.domain import positions
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.seasons import dated
from scoutline.domain.text import fold, format_money, listed, parse_money, plural

if TYPE_CHECKING:
    from scoutline.scouting.dataset import Dataset


class Filters(TypedDict, total=False):
    """Keyword arguments of every search. None means the default, and limits are inclusive."""

    in_season: str | None  # Default: the model player's, else the latest.
    min_minutes: float | None  # Default: 450, less in a short season.
    position: str | Sequence[str] | None  # Default: positions like his. "any" for all.
    min_age: int | None
    max_age: int | None
    max_value: str | float | None
    max_wage: str | float | None
    contract_ends_by: str | date | None
    competition: str | Sequence[str] | None
    foot: str | None
    gender: str | None  # Default: his. "men", "women" or "any".
    not_team: str | Sequence[str] | None
    where: Sequence[str] | None  # Thresholds such as "crosses>=3", per 90 minutes.


@dataclass(frozen=True)
class Rule:
    option: str
    wants: str
    test: pl.Expr
    column: str = ""  # Where the rule finds its fact, which may be unknown.


@dataclass(frozen=True)
class Threshold:
    name: str
    text: str
    value: pl.Expr
    test: pl.Expr
    merit: pl.Expr  # Higher the further he clears it.


_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_THRESHOLD = re.compile(r"(.+?)\s*(>=|<=|>|<)\s*(-?\d*[.,]?\d+)\s*%?")
_PLAIN_NUMBERS = ("level", "height", "weight", "matches")
_HOW_TO_GET = {
    "value": "Attach prices with `scoutline link`.",
    "wage": "Attach a sheet of wages with `scoutline link`.",
    "contract_until": "Attach contracts with `scoutline link`.",
}


def parse_threshold(dataset: "Dataset", text: str) -> Threshold:
    found = _THRESHOLD.fullmatch(text.strip())
    if not found:
        raise InputError(f"--where '{text}' is not a threshold. Write it as 'crosses>=3' or 'pass_pct>85'.")
    name, sign, number = found.groups()
    if name.lower() in _PLAIN_NUMBERS and name.lower() in dataset.full_profiles.columns:
        name = label = name.lower()
        value = pl.col(name)
    else:
        metric = dataset.catalogue.known_in(dataset.full_profiles.columns).find(name)
        name, label, value = metric.key, metric.label.lower(), metric.comparable()
    test = _COMPARISONS[sign](value, float(number.replace(",", ".")))
    return Threshold(name, f"{label} {sign} {number}", value, test, value if ">" in sign else -value)


def _many(given: str | Sequence[str] | None) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


class Sieve:
    """The filters of one search, over all the dataset's profiles."""

    def __init__(self, dataset: "Dataset", filters: Filters, like: dict[str, Any] | None = None) -> None:
        """`like` holds the `season`, `gender` and `positions` that the defaults come from."""
        if unknown := set(filters) - set(Filters.__annotations__):
            raise TypeError(f"Unknown filter {listed(sorted(unknown))}.")
        self._dataset, self._filters, self._like = dataset, filters, like or {}
        dataset.require_players()
        given = filters.get("in_season")
        self.season = dataset.season(given) if given else self._like.get("season") or dataset.main_season
        self.rules = [*self._defaults(), *self._limits(), *self._choices()]
        self.profiles = dataset.full_profiles if filters.get("where") else dataset.profiles
        tests = (rule.test.fill_null(False).alias(str(number)) for number, rule in enumerate(self.rules))
        self._passes = self.profiles.select(tests).to_numpy()

    @cached_property
    def passing(self) -> Array:
        return self.passing_without()

    def passing_without(self, *options: str) -> Array:
        return np.asarray(self._passes[:, [rule.option not in options for rule in self.rules]].all(axis=1))

    @property
    def summary(self) -> str:
        return "; ".join(rule.wants for rule in self.rules if rule.option != "--gender" and dated(rule.wants))

    def failed(self, row: int) -> list[str]:
        """The filters that keep one profile out, each with what he has."""
        profile = self.profiles.row(row, named=True)
        failures = []
        for rule, passes in zip(self.rules, self._passes[row], strict=True):
            if not passes:
                his = profile.get(rule.column, "short of it")
                his = format_money(his) if rule.column in ("value", "wage") else his
                his = "unknown" if his is None else f"{his:,.0f}" if isinstance(his, float) else his
                failures.append(f"{rule.option} asks for {rule.wants}; his is {his}")
        return failures

    def advice(self, wanted: int, among: Array | bool = True) -> list[str]:
        """When too few pass: which filter to loosen."""
        found = int((self.passing & among).sum())
        if found >= wanted:
            return []
        options = dict.fromkeys(
            rule.option for rule in self.rules if rule.option not in ("--in-season", "--gender")
        )
        gains = sorted(
            ((int((self.passing_without(o) & among).sum()) - found, o) for o in options), reverse=True
        )
        ways = [f"{option} (up to {gain:,} more)" for gain, option in gains[:3] if gain]
        way_out = f"Loosen {' or '.join(ways)}." if ways else "Loosening one filter alone adds nobody."
        passed = f"Only {plural(found, 'player')}" if found else "No player"
        notes = [f"{passed} passed the filters. {way_out}"]
        for rule in self.rules:
            if rule.column in _HOW_TO_GET:
                unknown = (
                    self.passing_without(rule.option)
                    & among
                    & self.profiles[rule.column].is_null().to_numpy()
                )
                if unknown.any():
                    who, what = plural(int(unknown.sum()), "player"), rule.column.removesuffix("_until")
                    notes.append(f"{who} failed {rule.option} only for having no known {what} that season.")
        return notes

    def _defaults(self) -> Iterator[Rule]:
        yield Rule("--in-season", self.season, pl.col("season") == self.season, "season")
        least = self._filters.get("min_minutes")
        least = self._dataset.regular_minutes[self.season] if least is None else least
        if least:
            enough = (pl.col("minutes") >= least).fill_null(True)
            yield Rule("--min-minutes", f"{least:,.0f} minutes or more", enough, "minutes")
        gender = (self._filters.get("gender") or self._like.get("gender") or "any").lower()
        if gender not in ("men", "women", "any"):
            raise InputError(f"--gender is men, women or any, not '{gender}'.")
        if gender != "any":
            yield Rule("--gender", gender, (pl.col("gender") == gender).fill_null(True), "gender")
        if wanted := self._positions():
            held = [position for position in wanted if position in self._dataset.positions] or wanted
            named = [position for position in held if positions.LINE[position] != position] or held
            line = positions.LINE[named[0]]
            named = [line] if {line, *named} == set(positions.covered_by(line)) else named
            wants = " or ".join(f"{positions.NAMES[position]}s" for position in named)
            yield Rule("--position", wants, pl.col("position").is_in(wanted), "position")

    def _positions(self) -> list[str]:
        given = [part for text in _many(self._filters.get("position")) for part in text.split(",")]
        if "any" in (text.strip().lower() for text in given):
            return []
        if given:
            groups = [positions.covered_by(positions.parse_position(text)) for text in given]
        else:
            groups = [positions.positions_like(position) for position in self._like.get("positions") or []]
        return list(dict.fromkeys(position for group in groups for position in group))

    def _limits(self) -> Iterator[Rule]:
        filters = self._filters
        youngest, oldest = filters.get("min_age"), filters.get("max_age")
        if youngest is not None and oldest is not None and youngest > oldest:
            raise InputError(f"--min-age {youngest} is above --max-age {oldest}.")
        if youngest is not None:
            yield self._about("age", "--min-age", f"age {youngest} or over", pl.col("age") >= youngest)
        if oldest is not None:
            yield self._about("age", "--max-age", f"age {oldest} or under", pl.col("age") <= oldest)
        for column, limit in (("value", filters.get("max_value")), ("wage", filters.get("max_wage"))):
            if limit is not None:
                most = _parse_limit(column, limit)
                yield self._about(
                    column, f"--max-{column}", f"{column} up to {format_money(most)}", pl.col(column) <= most
                )
        if ending := filters.get("contract_ends_by"):
            day = _parse_day(ending)
            yield self._about(
                "contract_until",
                "--contract-ends-by",
                f"contract ending by {day}",
                pl.col("contract_until") <= day,
            )

    def _choices(self) -> Iterator[Rule]:
        filters = self._filters
        if foot := (filters.get("foot") or "").lower():
            if foot not in ("left", "right", "both"):
                raise InputError(f"--foot is left, right or both, not '{foot}'.")
            yield self._about("foot", "--foot", f"{foot} foot", pl.col("foot").is_in([foot, "both"]))
        if names := self._spelt("competition", "--competition", filters.get("competition")):
            yield Rule("--competition", listed(names), pl.col("competition").is_in(names), "competition")
        if names := self._spelt("team", "--not-team", filters.get("not_team")):
            elsewhere = ~pl.col("teams").list.eval(pl.element().is_in(names)).list.any().fill_null(False)
            yield Rule("--not-team", f"not at {listed(names)}", elsewhere, "team")
        for text in _many(filters.get("where")):
            threshold = parse_threshold(self._dataset, text)
            yield Rule("--where", threshold.text, threshold.test)

    def _about(self, column: str, option: str, wants: str, test: pl.Expr) -> Rule:
        known = self._dataset.profiles[column]
        if known.null_count() == len(known):
            what, hint = column.replace("_until", ""), _HOW_TO_GET.get(column, "Leave it out.")
            raise UnsupportedError(f"{option}: dataset '{self._dataset.name}' knows nobody's {what}. {hint}")
        return Rule(option, wants, test, column)

    def _spelt(self, column: str, option: str, given: str | Sequence[str] | None) -> list[str]:
        return spelt_as_in(self._dataset.profiles[column], option, _many(given))


def spelt_as_in(column: pl.Series, option: str, typed: Sequence[str]) -> list[str]:
    """The dataset's own spelling of each typed name: the same words, else the one name that holds them."""
    known = {name: fold(name) for name in column.drop_nulls().unique().sort()} if typed else {}
    names = []
    for text in typed:
        exact = [name for name, folded in known.items() if folded == fold(text)]
        partial = [name for name, folded in known.items() if fold(text) in folded]
        if not exact and len(partial) != 1:
            problem = (
                f"could be {listed(partial)}"
                if partial
                else f"is not in the data, which has {listed(list(known))}"
            )
            raise InputError(f"{option}: '{text}' {problem}.")
        names += exact or partial
    return list(dict.fromkeys(names))


def _parse_limit(column: str, given: str | float) -> float:
    if any(sign in str(given) for sign in "£$"):
        raise InputError(f"--max-{column}: prices are in euros, so '{given}' needs converting first.")
    amount = parse_money(given)
    if column == "value" and 0 < amount < 1000:
        raise InputError(f"--max-value {given} is {amount:g} euros. For millions, write {amount:g}m.")
    return amount


def _parse_day(given: str | date) -> date:
    text = str(given).strip()
    try:
        return date.fromisoformat(f"{text}-12-31" if len(text) == 4 else text)
    except ValueError:
        raise InputError(
            f"--contract-ends-by: '{text}' is not a date. Write it as 2025-06-30, or as 2025."
        ) from None
