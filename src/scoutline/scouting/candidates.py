"""Who may be a candidate. Filters apply before any ranking."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from scoutline.data import derived
from scoutline.data.clubs import find_club
from scoutline.data.names import spelt_as_in
from scoutline.data.prices import PRICES
from scoutline.data.values import ESTIMATES, fair_values
from scoutline.data.view import View
from scoutline.domain import positions
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice, joined
from scoutline.domain.seasons import dated
from scoutline.domain.text import format_money, format_number, listed, plural
from scoutline.profiles.loans import probable_loans
from scoutline.profiles.tables.present import with_present_state
from scoutline.readers.tables.money import parse_money
from scoutline.scouting import league_groups
from scoutline.scouting.filters import Filters
from scoutline.scouting.roles.finding import find_role
from scoutline.scouting.seasons import enough_minutes, latest_seasons, spells_in
from scoutline.scouting.thresholds import Threshold, parse_threshold

# What a filter asks for, in words and as a test; then the column that it reads, if it declares none.
Tests = Iterator[tuple[str, pl.Expr] | tuple[str, pl.Expr, str]]
_OF_A_ROLE = ("min_age", "max_age", "foot")
_LINKED = {"value": "prices", "wage": "a sheet of wages", "contract_until": "contracts"}


@dataclass(frozen=True)
class Condition:
    option: str
    wants: str
    test: pl.Expr
    column: str = ""  # Where it finds its fact, which may be unknown.


class Candidates:
    """The filters of one search, over all the dataset's profiles."""

    def __init__(
        self, data: View, filters: Filters, like: dict[str, Any] | None = None, more: Sequence[Condition] = ()
    ) -> None:
        """`like` holds the `season`, `gender` and `positions` that the defaults come from."""
        data.require("players")
        self.role = find_role(data, filters.role)
        filters = filters.but(
            **{fact: vars(self.role)[fact] for fact in _OF_A_ROLE if vars(filters)[fact] is None},
            where=(*self.role.where, *filters.where),
        )
        self._data, self._filters, self._like = data, filters, like or {}
        given = filters.in_season
        self.season = data.season(given) if given else self._like.get("season") or data.main_season
        self.profiles = data.full_profiles if filters.where or more else data.profiles
        if data.present.height and (filters.max_value or filters.max_wage or filters.contract_ends_by):
            self.profiles = self.profiles.with_columns(_as_now(data))
        self._left_out: list[str] = []
        self._on_loan = pl.lit(False)
        self.conditions = [*self._conditions(), *more]
        tests = (c.test.fill_null(False).alias(str(number)) for number, c in enumerate(self.conditions))
        self._passes = self.profiles.select(tests).to_numpy()

    @cached_property
    def passing(self) -> Array:
        return self.passing_without()

    def passing_without(self, *options: str) -> Array:
        return np.asarray(self._passes[:, [c.option not in options for c in self.conditions]].all(axis=1))

    @property
    def summary(self) -> str:
        wants = [c.wants for c in self.conditions if c.option != "gender" and dated(c.wants)]
        return "; ".join([f"role '{self.role.name}'"] * bool(self.role.name) + wants)

    @property
    def seasons(self) -> str:
        """Such as `2023/24 or 2024`."""
        return self.conditions[0].wants

    def shown(self, table: pl.DataFrame, rows: Array) -> pl.DataFrame:
        """A table of those profiles. With a competition asked for, it has his club and minutes there."""
        if "value" in table.columns:
            place, estimate = table.columns.index("value") + 1, self.estimates(rows)["fair_value"]
            table = table.with_columns(self.profiles["value"][rows])
            table = table.insert_column(place, estimate.alias("estimated_value"))
        if self._spells is None:
            return table
        there = self._spells[rows]
        return table.with_columns(there[c].fill_null(table[c]) for c in there.columns if c in table.columns)

    def estimates(self, rows: Array) -> pl.DataFrame:
        """`fair_value`, `low` and `high`, where they stand in for a price under a budget. Else null."""
        unpriced = self.profiles["value"][rows].is_null()
        if self._filters.max_value is None or not unpriced.any():
            return pl.DataFrame(schema=dict.fromkeys(ESTIMATES, pl.Float64)).clear(len(rows))
        return fair_values(self._data)[rows].select(pl.when(unpriced).then(pl.all()))

    def remarks(self, among: Array | bool = True) -> list[str]:
        """Who was left out although the user did not ask for that."""
        notes: list[str] = []
        if self._left_out:
            words = (
                "Left out for having only older seasons: {leagues}. Ask for one with {option:competition}."
            )
            notes.append(
                Notice("leagues_left_out", words, leagues=listed(self._left_out, 30), names=self._left_out)
            )
        borrowed = self.profiles.with_columns(on_loan=self._on_loan).filter(
            "on_loan", self.passing_without("contract_ends_by") & among
        )
        if borrowed.height:
            names = borrowed.sort("value", descending=True, nulls_last=True)["player"].to_list()
            words = "Left out of {option:contract_ends_by} for being on loan, or probably so: {players}."
            notes.append(Notice("on_loan", words, players=listed(names, 5)))
        return notes

    def failed(self, row: int) -> list[str]:
        words = "{{option:{}}} asks for {{wants}}; his is {{his}}"
        return [
            Notice("filtered_out", words.format(condition.option), wants=condition.wants, his=his)
            for condition, his in self.failures(row)
        ]

    def failures(self, row: int) -> list[tuple[Condition, Any]]:
        """The filters that keep one profile out, each with what he has."""
        profile = self.profiles.row(row, named=True)
        failures = []
        for condition, passes in zip(self.conditions, self._passes[row], strict=True):
            if not passes:
                his: Any = profile.get(condition.column) if condition.column else self._figure(condition, row)
                his = format_money(his) if condition.column in ("value", "wage") else his
                if condition.column == "value" and (estimate := self.estimates(np.array([row])).item(0, 0)):
                    his = f"estimated at {format_money(estimate)}"
                his = "unknown" if his is None else f"{his:,.0f}" if isinstance(his, float) else his
                failures.append((condition, his))
        return failures

    def _figure(self, condition: Condition, row: int) -> str | None:
        """What he has of a threshold's metric."""
        threshold = next(t for t in self._thresholds if t.text == condition.wants)
        figure = self.profiles.select(threshold.tested).item(row, 0)
        return None if figure is None else format_number(float(figure))

    @cached_property
    def _thresholds(self) -> list[Threshold]:
        return [parse_threshold(self._data, text) for text in self._filters.where]

    def advice(self, wanted: int, among: Array | bool = True) -> list[str]:
        """Who was left out and, when too few pass, which filter to loosen."""
        found = int((self.passing & among).sum())
        if found >= wanted:
            return self.remarks(among)
        options = dict.fromkeys(c.option for c in self.conditions if c.option not in ("in_season", "gender"))
        gains = sorted(
            ((int((self.passing_without(o) & among).sum()) - found, o) for o in options), reverse=True
        )
        ways = [f"{{option:{option}}} (up to {gain:,} more)" for gain, option in gains[:3] if gain]
        way_out = f"Loosen {' or '.join(ways)}." if ways else "Loosening one filter alone adds nobody."
        passed = f"Only {plural(found, 'player')}" if found else "No player"
        notes: list[str] = [Notice("too_few", f"{passed} passed the filters. {way_out}", found=found)]
        for condition in (c for c in self.conditions if c.column in ("wage", "contract_until")):
            unknown = self.profiles[condition.column].is_null().to_numpy()
            if count := int((self.passing_without(condition.option) & among & unknown).sum()):
                words = f"{{who}} failed {{option:{condition.option}}} only for having no known {{what}}"
                who, what = plural(count, "player"), condition.column.removesuffix("_until")
                notes.append(Notice("unknown_fact", f"{words} that season.", who=who, what=what))
        return notes + self.remarks(among)

    def _conditions(self) -> Iterator[Condition]:
        """A filter about one fact applies only when it is given. The others have defaults."""
        for name, option in Filters.declared.items():
            value = getattr(self._filters, name)
            if option.column and value is None:
                continue
            conditions = list(getattr(self, f"_{name}")(value))
            if option.column and not self._data.profiles[option.column].count():
                raise self._unknown(name, option.column)
            for wants, test, *column in conditions:
                yield Condition(name, wants, test, column[0] if column else option.column)

    def _unknown(self, option: str, column: str) -> UnsupportedError:
        way_out = f"Attach {_LINKED[column]} with {{command:link}}." if column in _LINKED else "Leave it out."
        words = f"{{option:{option}}}: dataset '{{dataset}}' knows nobody's {{fact}}. {way_out}"
        fact = column.removesuffix("_until")
        return UnsupportedError(Notice("unknown_fact", words, dataset=self._data.name, fact=fact))

    @cached_property
    def _competitions(self) -> tuple[str, ...]:
        typed = self._filters.competition
        return tuple(spelt_as_in(self._data.competitions["competition"], "competition", typed))

    @cached_property
    def _spells(self) -> pl.DataFrame | None:
        """For each profile, his `team`, `competition` and `minutes` in the competitions asked for."""
        return spells_in(self._data, self._competitions) if self._competitions else None

    def _in_season(self, given: str | None) -> Tests:
        """A tournament's players are compared within it."""
        is_tournament = self._like.get("tournament") or self._data.competitions["tournament"].all()
        if given or (is_tournament and self._data.competitions.height):
            yield self.season, pl.col("season") == self.season, "season"
            return
        gender = self._filters.gender or self._like.get("gender")
        # A country that is asked for is not left out for having only older seasons.
        asked_for = self._competitions or league_groups.in_countries(self._data, self._filters.country)
        latest = latest_seasons(
            self._data,
            self.season,
            None if gender == "any" else gender,
            tuple(asked_for),
            self._filters.min_minutes,
        )
        self.season, self._left_out = next(iter(latest.seasons), self.season), latest.left_out
        yield " or ".join(latest.seasons) or self.season, pl.lit(latest.chosen), "season"

    def _min_minutes(self, least: float | None) -> Tests:
        if least := self._data.regular_minutes[self.season] if least is None else least:
            enough = enough_minutes(self._data, self._competitions, self._filters.min_minutes)
            yield f"{least:,.0f} minutes or more", pl.lit(enough), "minutes"

    def _gender(self, gender: str | None) -> Tests:
        if (gender := gender or self._like.get("gender") or "any") != "any":
            yield gender, (pl.col("gender") == gender).fill_null(True), "gender"

    def _position(self, typed: Sequence[str]) -> Tests:
        given = [part for text in typed for part in text.split(",")]
        if "any" in (text.strip().lower() for text in given):
            return
        groups = [positions.positions_like(position) for position in self._like.get("positions") or []]
        if given:
            groups = [positions.covered_by(positions.parse_position(text)) for text in given]
        elif self.role.position:
            # A left-back's successor is a left-back, though the role is for either flank.
            other_flank = {positions.MIRROR.get(position) for position in self._like.get("positions") or []}
            covered = map(positions.covered_by, self.role.position)
            groups = [
                [position for position in group if position not in other_flank] or group for group in covered
            ]
        if wanted := list(dict.fromkeys(position for group in groups for position in group)):
            held = [position for position in wanted if position in self._data.positions] or wanted
            named = [position for position in held if positions.LINE[position] != position] or held
            sided = {positions.SIDELESS.get(position) for position in named}
            line = positions.LINE[named[0]]
            is_whole_line = {line, *named, *sided} >= set(positions.covered_by(line))
            is_whole_line &= all(positions.LINE[position] == line for position in named)
            named = [line] if is_whole_line else [position for position in named if position not in sided]
            wants = " or ".join(f"{positions.NAMES[position]}s" for position in named)
            yield wants, pl.col("position").is_in(wanted), "position"

    def _min_age(self, youngest: int) -> Tests:
        if (oldest := self._filters.max_age) is not None and youngest > oldest:
            words = "{option:min_age} {youngest} is above {option:max_age} {oldest}."
            raise InputError(Notice("option", words, youngest=youngest, oldest=oldest))
        yield f"age {youngest} or over", pl.col("age") >= youngest

    def _max_age(self, oldest: int) -> Tests:
        yield f"age {oldest} or under", pl.col("age") <= oldest

    def _max_value(self, limit: str) -> Tests:
        most = parse_amount("max_value", limit)
        price = pl.col("value")
        if self.profiles["value"].null_count() > 0 and self._data.profiles["value"].count():
            price = price.fill_null(pl.lit(fair_values(self._data)["fair_value"]))
        yield f"value up to {format_money(most)}", price <= most

    def _max_wage(self, limit: str) -> Tests:
        most = parse_amount("max_wage", limit, is_fee=False)
        yield f"wage up to {format_money(most)}", pl.col("wage") <= most

    def _contract_ends_by(self, typed: str) -> Tests:
        text = typed.strip()
        try:
            day = date.fromisoformat(f"{text}-12-31" if len(text) == 4 else text)
        except ValueError:
            words = "{option:contract_ends_by}: '{text}' is not a date. Write it as 2025-06-30, or as 2025."
            raise InputError(Notice("option", words, text=text)) from None
        ending = pl.col("contract_until") <= day
        self._on_loan = ending & pl.col("on_loan").fill_null(pl.lit(_probable_loans(self._data)))
        yield f"contract ending by {day}", ending
        yield "not on loan", ~self._on_loan.fill_null(False), "on_loan"

    def _foot(self, foot: str) -> Tests:
        yield f"{foot} foot", pl.col("foot").is_in([foot, "both"])

    def _competition(self, typed: Sequence[str]) -> Tests:
        if self._spells is not None:
            yield (
                listed(list(self._competitions)),
                pl.lit(self._spells["competition"].is_not_null()),
                "competition",
            )

    def _country(self, typed: Sequence[str]) -> Tests:
        if typed:
            yield (
                f"leagues in {listed(list(typed))}",
                _plays_in(league_groups.in_countries(self._data, typed)),
                "competition",
            )

    def _tier(self, typed: Sequence[str]) -> Tests:
        if typed:
            yield (
                f"tier {' or '.join(typed)}",
                _plays_in(league_groups.of_tiers(self._data, typed)),
                "competition",
            )

    def _min_league_level(self, least: float | None) -> Tests:
        if least is not None:
            names = league_groups.with_level(self._data, least, 100)
            yield f"leagues of level {least:g} or more", _plays_in(names), "competition"

    def _max_league_level(self, most: float | None) -> Tests:
        if most is not None:
            names = league_groups.with_level(self._data, 0, most)
            yield f"leagues of level {most:g} or less", _plays_in(names), "competition"

    def _club(self, typed: Sequence[str]) -> Tests:
        if typed:
            clubs = [
                find_club(self._data, text, "club", self._filters.gender or self._like.get("gender"))
                for text in typed
            ]
            theirs = self._data.spells.filter(pl.col("club_id").is_in([club["club_id"] for club in clubs]))
            key = pl.struct("player_id", "season")
            yield (
                f"at {listed([club['team'] for club in clubs])}",
                key.is_in(theirs.select(key).to_series().implode()),
                "team",
            )

    def _not_team(self, typed: Sequence[str]) -> Tests:
        if typed:
            names = spelt_as_in(self._data.clubs["team"], "not_team", typed)
            yield f"not at {listed(names)}", not_at(names), "team"

    def _where(self, _: Sequence[str]) -> Tests:
        for threshold in self._thresholds:
            yield threshold.text, threshold.test

    def _role(self, _: str | None) -> Tests:
        """Its parts are tested as the filters that they are."""
        yield from ()


def _plays_in(competitions: list[str]) -> pl.Expr:
    return pl.col("competition").is_in(competitions)


@derived.frame(reads=[PRICES])
def _as_now(data: View) -> pl.DataFrame:
    """For each profile, the club, price and contract that the player has today."""
    shown = [name for name in data.present.columns if name in data.profiles.columns]
    return with_present_state(data.profiles.select(shown), data.present, pl.lit(True)).drop("player_id")


@derived.in_memory(reads=[PRICES])
def _probable_loans(data: View) -> pl.Series:
    return probable_loans(data.profiles.with_columns(_as_now(data)))


def not_at(teams: Sequence[str]) -> pl.Expr:
    """Neither that season nor now."""
    then = pl.any_horizontal(pl.col("teams").list.contains(pl.lit(team)) for team in teams)
    return ~(then.fill_null(False) | pl.col("current_team").is_in(list(teams)).fill_null(False))


def parse_amount(option: str, given: str, *, is_fee: bool = True) -> float:
    named = f"{{option:{option}}}"
    try:
        amount = parse_money(given)
    except InputError as error:
        raise InputError(joined([Notice("option", named), error.notice], ": ")) from None
    if is_fee and 0 < amount < 1000:
        words = f"{named} {{given}} is too small to be meant. For millions, write {{given}}m."
        raise InputError(Notice("option", words, given=given))
    return amount
