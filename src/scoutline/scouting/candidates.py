"""Who may be a candidate. Filters apply before any ranking."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from scoutline.data.players import Players
from scoutline.domain.arrays import Array
from scoutline.domain.notices import Notice
from scoutline.domain.positions import NAMES
from scoutline.domain.seasons import dated
from scoutline.domain.text import format_money, format_number, listed, plural
from scoutline.scouting.conditions import Condition, Conditions
from scoutline.scouting.reports.dossiers import left_out_as_unavailable

# What a player has, by the column that a filter reads.
_FACTS = {
    **{name: f"His {name} is {{figure}}" for name in ("age", "wage", "level", "potential", "position")},
    "estimated_value": "His value is {figure}",
    "season": "His numbers are from {figure}",
    "minutes": "He played {figure} minutes",
    "team": "He plays for {figure}",
    "competition": "He plays in {figure}",
    "contract_until": "His contract ends on {figure}",
    "nation": "His nation is {figure}",
    "foot": "His stronger foot is the {figure}",
    "gender": "This is a player of {figure}'s football",
    "on_loan": "He is on loan, or probably so",
    "availability": "He is {figure}",
}
# For the options that let more players in.
_WAYS_IN = {
    "own_club": "He plays for that club, or did in this season. To list him, use {{option:own_club}}.",
    "include_unavailable": "{fact}. To list him, use {{option:include_unavailable}}.",
    "beyond_reach": "He is out of reach, because {{figure}}. To list him, use {{option:beyond_reach}}.",
}
# These go without saying in a line, unless the reader opens it.
_UNSAID = ("in_season", "position", "gender", "own_club", "include_unavailable", "beyond_reach")


def not_searched(notes: Sequence[str]) -> list[str]:
    """The leagues that were left out, for the end of a pack, whose reader cannot ask again."""
    left_out = (n.values["names"] for n in notes if isinstance(n, Notice) and n.kind == "leagues_left_out")
    return [
        f"Not searched, since the data has only older seasons: {listed(names, 18)}." for names in left_out
    ]


class Candidates(Conditions):
    """Who passes them among all the dataset's profiles, and why the others do not."""

    @cached_property
    def _passes(self) -> Array:
        tests = (c.test.fill_null(False).alias(str(number)) for number, c in enumerate(self.conditions))
        return self.profiles.select(tests).to_numpy()

    @cached_property
    def passing(self) -> Array:
        return self.passing_without()

    def passing_without(self, *options: str) -> Array:
        return np.asarray(self._passes[:, [c.option not in options for c in self.conditions]].all(axis=1))

    def near_misses(self, among: Array) -> Iterator[tuple[Condition, Array]]:
        """For each filter that a new export could let him pass, the profiles that fail it alone."""
        fails_one = among & ((~self._passes).sum(axis=1) == 1)
        for condition, passes in zip(self.conditions, self._passes.T, strict=True):
            is_fixed = condition.option in ("in_season", "gender", "position", "foot")
            if not is_fixed and len(rows := np.flatnonzero(fails_one & ~passes)):
                yield condition, rows

    @property
    def summary(self) -> str:
        wants = [c.wants for c in self.conditions if c.option != "gender" and dated(c.wants)]
        return "; ".join([f"role '{self.role.name}'"] * bool(self.role.name) + wants)

    def pool_note(self, count: int) -> Notice:
        """The brief in a line. A page opens it to every condition."""
        wants = {c.option: c.wants for c in self.conditions}
        who = wants.get("position", "")
        whom = f"{count:,} {who}" if who and count != 1 else plural(count, "player")
        asked = [c.wants for c in self.conditions if c.option not in _UNSAID]
        asked = (
            [f"role '{self.role.name}'"] * bool(self.role.name)
            + asked
            + ["within reach"] * ("beyond_reach" in wants)
        )
        line = f"Among {whom}{f' of {self.seasons}' * bool(dated(self.seasons))}: {', '.join(asked)}"
        return Notice("pool", "{line}.", line=line.removesuffix(": "), in_full=f"In full: {self.summary}.")

    @property
    def seasons(self) -> str:
        """Such as `2023/24 or 2024`."""
        return self.conditions[0].wants

    def table(self, keys: Sequence[str], rows: Array) -> pl.DataFrame:
        """With a competition asked for, the table has his club and minutes there."""
        table = self.players.table(keys, rows)
        if self._spells is None:
            return table
        there = self._spells[rows]
        if "played_for" in keys:
            now = Players(self._data).column("team", rows)
            moved = pl.when(there["team"] != now).then(now)
            table = table.with_columns(played_for=pl.lit(None, pl.String), current_team=moved)
        return table.with_columns(there[c].fill_null(table[c]) for c in there.columns if c in table.columns)

    def row_of(self, name: str) -> int:
        """A player's profile among these seasons. If he has none there, his usual one."""
        profile = self._data.find(name, prefer=self.season)
        in_season = self._passes[:, 0] & (self.profiles["player_id"] == profile["player_id"]).to_numpy()
        return int(in_season.argmax()) if in_season.any() else self._data.row_of(profile)

    def not_available(self, among: Array | bool = True) -> list[Notice]:
        """The note on those who pass every filter, but cannot be signed."""
        if not self.unavailable:
            return []
        rows = self.passing_without("include_unavailable") & ~self.passing & among
        people = self.profiles.select("player_id", "player", "value").filter(rows)
        names = dict(people.sort("value", descending=True, nulls_last=True)["player_id", "player"].rows())
        return left_out_as_unavailable(
            [(name, self.unavailable[player_id]) for player_id, name in names.items()]
        )

    def left_out(self, among: Array | bool = True) -> list[Notice]:
        """The notes on leagues that have only older seasons, and on players who are not available."""
        if not (names := self._left_out):
            return self.not_available(among)
        short = f"{plural(len(names), 'league')} left out for having only older seasons"
        way_in = "To search one, choose it with {option:competition}."
        notice = Notice(
            "leagues_left_out",
            f"{short}: {{leagues}}. {way_in}",
            leagues=listed(names, 3),
            names=names,
            in_short=f"{short}.",
            in_full=Notice("leagues", f"{{leagues}}. {way_in}", leagues=", ".join(sorted(names))),
        )
        return [notice, *self.not_available(among)]

    def remarks(self, among: Array | bool = True) -> list[str]:
        """Who was left out although the user did not ask for that."""
        notes: list[str] = [*self.left_out(among)]
        borrowed = self.profiles.with_columns(on_loan=self._on_loan).filter(
            "on_loan", self.passing_without("contract_ends_by") & among
        )
        if borrowed.height:
            names = borrowed.sort("value", descending=True, nulls_last=True)["player"].to_list()
            words = "Left out of {option:contract_ends_by} for being on loan, or probably so: {players}."
            notes.append(Notice("on_loan", words, players=listed(names, 5)))
        return notes

    def failed(self, row: int) -> list[str]:
        """In sentences, what keeps one profile out."""
        sentences: list[str] = []
        for condition, figure in self.failures(row):
            fact = _FACTS.get(condition.column, "His figure is {figure}")
            fact = "The data does not say" if figure == "unknown" else fact
            asks = _WAYS_IN.get(
                condition.option,
                "{fact}, and you asked for {{wants}}. Change {{option:{option}}} to list him.",
            )
            words = asks.format(fact=fact, option=condition.option)
            figure = NAMES.get(figure, figure) if condition.column == "position" else figure
            sentences.append(Notice("filtered_out", words, wants=condition.wants, figure=figure))
        return list(dict.fromkeys(sentences))

    def failures(self, row: int) -> list[tuple[Condition, Any]]:
        """The filters that keep one profile out, each with what he has."""
        profile = self.profiles.row(row, named=True) | self.players.table(
            ("level", "potential", "estimated_value"), np.array([row])
        ).row(0, named=True)
        profile["availability"] = self.unavailable.get(profile["player_id"])
        failures = []
        for condition, passes in zip(self.conditions, self._passes[row], strict=True):
            if not passes and condition.reasons is not None:
                failures.append((condition, condition.reasons[row]))
            elif not passes:
                figure: Any = (
                    profile.get(condition.column) if condition.column else self._figure(condition, row)
                )
                figure = format_money(figure) if condition.column in ("estimated_value", "wage") else figure
                figure = (
                    "unknown" if figure is None else f"{figure:,.0f}" if isinstance(figure, float) else figure
                )
                failures.append((condition, figure))
        return failures

    def _figure(self, condition: Condition, row: int) -> str | None:
        """What he has of a threshold's metric."""
        threshold = next(t for t in self.thresholds if t.text == condition.wants)
        figure = threshold.tested[row]
        return None if figure is None else format_number(float(figure))

    def _in_other_seasons(self) -> list[str]:
        """If none of the competitions asked for was played in the season asked for, when they were."""
        chosen = self._data.competitions.filter(pl.col("competition").is_in(self._competitions))
        if not self._filters.in_season or chosen["seasons"].list.contains(self.season).any():
            return []
        words = "{name} has no season {season}. Set {option:in_season} to {held}."
        return [
            Notice("too_few", words, name=name, season=self.season, held=" or ".join(held), found=0)
            for name, held in chosen["competition", "seasons"].rows()
        ]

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
        if not found and (elsewhen := self._in_other_seasons()):
            return elsewhen
        for condition in (c for c in self.conditions if c.column in ("wage", "contract_until")):
            unknown = self.profiles[condition.column].is_null().to_numpy()
            if count := int((self.passing_without(condition.option) & among & unknown).sum()):
                words = f"{{who}} failed {{option:{condition.option}}} only for having no known {{what}}"
                who, what = plural(count, "player"), condition.column.removesuffix("_until")
                notes.append(Notice("unknown_fact", f"{words} that season.", who=who, what=what))
        return notes + self.remarks(among)
