"""Each filter as a test of a profile, and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

import polars as pl

from scoutline.data import derived
from scoutline.data.clubs import find_club
from scoutline.data.names import spelt_as_in
from scoutline.data.players import Players
from scoutline.data.view import View
from scoutline.domain import positions
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.nations import nation_codes
from scoutline.domain.notices import Notice, joined
from scoutline.domain.seasons import season_order
from scoutline.domain.text import format_money, listed
from scoutline.profiles.loans import probable_loans
from scoutline.readers.tables.money import parse_money
from scoutline.scouting import league_groups
from scoutline.scouting.filters import Filters
from scoutline.scouting.reports.dossiers import unavailable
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
    reasons: pl.Series | None = None  # For each profile, a clause that says why he fails it.


class Conditions:
    """The filters of one search. Each has a method of its name."""

    def __init__(
        self, data: View, filters: Filters, like: dict[str, Any] | None = None, more: Sequence[Condition] = ()
    ) -> None:
        """`like` holds the `season`, `gender` and `positions` that the defaults come from."""
        data.require("players")
        self.role = find_role(data, filters.role)
        filters = filters.but(
            **{fact: getattr(self.role, fact) for fact in _OF_A_ROLE if vars(filters)[fact] is None},
            where=(*self.role.where, *filters.where),
        )
        self._data, self._filters, self._like = data, filters, like or {}
        given = filters.in_season
        self.season = data.season(given) if given else self._like.get("season") or data.main_season
        self.players = Players(data, today=not given)
        self.profiles = _as_tested(data, not given)
        self.unavailable = unavailable(data)
        self._left_out: list[str] = []
        self._on_loan = pl.lit(False)
        self.conditions = [*self._conditions(), *more]

    @cached_property
    def thresholds(self) -> list[Threshold]:
        return [parse_threshold(self.players, text) for text in self._filters.where]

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
        asked_for = self._data.competitions.filter(pl.col("competition").is_in(self._competitions))
        if not given and asked_for.height and asked_for["tournament"].all():
            given = self.season = max(asked_for["seasons"].list.last(), key=season_order)
        is_tournament = self._like.get("tournament") or self._data.competitions["tournament"].all()
        if given or (is_tournament and self._data.competitions.height):
            yield self.season, pl.col("season") == self.season, "season"
            return
        gender = self._filters.gender or self._like.get("gender")
        # A country that is asked for is not left out for having only older seasons.
        leagues = self._competitions or league_groups.in_countries(self._data, self._filters.country)
        latest = latest_seasons(
            self._data,
            self.season,
            None if gender == "any" else gender,
            tuple(leagues),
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
            yield wants, _playing_in(self._data, tuple(wanted)), "position"

    def _min_age(self, youngest: int) -> Tests:
        if (oldest := self._filters.max_age) is not None and youngest > oldest:
            words = "{option:min_age} {youngest} is above {option:max_age} {oldest}."
            raise InputError(Notice("option", words, youngest=youngest, oldest=oldest))
        yield f"age {youngest} or over", pl.col("age") >= youngest

    def _max_age(self, oldest: int) -> Tests:
        yield f"age {oldest} or under", pl.col("age") <= oldest

    def _min_potential(self, least: float | None) -> Tests:
        if least is not None:
            potential = pl.lit(self.players.column("potential")).round()
            yield f"potential {least:g} or more", potential >= least, "potential"

    def _max_value(self, limit: str) -> Tests:
        most = parse_amount("max_value", limit)
        value = pl.lit(self.players.column("estimated_value"))
        yield f"value up to {format_money(most)}", value <= most, "estimated_value"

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
        self._on_loan = ending & pl.col("on_loan").fill_null(
            pl.lit(_probable_loans(self._data, self.players.today))
        )
        yield f"contract ending by {day}", ending
        yield "not on loan", ~self._on_loan.fill_null(False), "on_loan"

    def _foot(self, foot: str) -> Tests:
        yield f"{foot} foot", pl.col("foot").is_in([foot, "both"])

    def _passport(self, typed: Sequence[str]) -> Tests:
        if typed:
            held = (
                pl.col("passports").list.eval(pl.element().is_in(nation_codes("passport", typed))).list.any()
            )
            yield f"a passport of {' or '.join(typed).upper()}", held, "nation"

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
            yield f"not at {listed(names)}", not_at(self._data, self.players.today, tuple(names)), "team"

    def _include_unavailable(self, included: bool) -> Tests:
        if self.unavailable and not included:
            yield "available", ~pl.col("player_id").is_in(list(self.unavailable)), "availability"

    def _where(self, _: Sequence[str]) -> Tests:
        for threshold in self.thresholds:
            yield threshold.text, pl.lit(threshold.holds(threshold.tested))

    def _role(self, _: str | None) -> Tests:
        """Its parts are tested as the filters that they are."""
        yield from ()


def _plays_in(competitions: list[str]) -> pl.Expr:
    return pl.col("competition").is_in(competitions)


@derived.in_memory()
def _as_tested(data: View, today: bool) -> pl.DataFrame:
    """The profiles with the facts that a list shows. A player with no club counts in his last league."""
    players = Players(data, today)
    facts = (players.column(key) for key in ("team", "age", "value", "wage", "contract_until", "on_loan"))
    league = players.column("competition").fill_null(data.profiles["competition"])
    return data.profiles.with_columns(*facts, league)


@derived.in_memory()
def _probable_loans(data: View, today: bool) -> pl.Series:
    contracts = Players(data, today).column("contract_until")
    return probable_loans(data.profiles.with_columns(contracts))


@derived.in_memory()
def not_at(data: View, today: bool, teams: tuple[str, ...]) -> pl.Expr:
    """Neither that season nor now."""
    then = pl.any_horizontal(pl.col("teams").list.contains(pl.lit(team)) for team in teams)
    test = ~(then.fill_null(False) | pl.col("team").is_in(teams).fill_null(False))
    return pl.lit(_as_tested(data, today).select(test).to_series())


@derived.in_memory()
def _playing_in(data: View, wanted: tuple[str, ...]) -> pl.Expr:
    return pl.lit(data.profiles["position"].is_in(wanted))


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
