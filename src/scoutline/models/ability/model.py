"""
The equations of ability. `docs/methods/level.md` gives them with the same letters.

Ability `a` is hidden, and follows an age curve. Each season shows it with noise, as `z`: through the club
that picked him, for how long, and what he did there. A Kalman filter weighs the seasons. The weights `w` are
fitted by following the gradient through these very functions, so they work on NumPy or JAX arrays alike.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_sums
from scoutline.models.ability.careers import Careers
from scoutline.models.ability.clubs import RESULTS
from scoutline.models.ability.qualities import QUALITIES

AGES = np.array([15.0, 18, 20, 22, 24, 26, 28, 30, 32, 35, 42])
PLAY = list(dict.fromkeys(quality.part for quality in QUALITIES.values()))
# The columns of `z` and `a`, which add up.
PARTS = ("league", "club", "playing_time", *PLAY, "age")
_IN_PART = np.array([[quality.part == part for part in PLAY] for quality in QUALITIES.values()], float)
APPLIES = np.array([[q.keepers for q in QUALITIES.values()], *[[q.outfield for q in QUALITIES.values()]] * 7])
_AGE_PART = np.eye(len(PARTS))[-1]
_WEAKEST = -4.0
Weights = Mapping[str, Any]


def _sums(groups: Array, values: Array, size: int) -> Array:
    return group_sums(groups, values, size) if values.ndim > 1 else np.bincount(groups, values, size)


def youth(age: Array) -> Array:
    """1 at eighteen, and 0 from twenty-four."""
    return np.asarray((24 - age).clip(0, 8) / 6)


@dataclass(frozen=True)
class Model:
    w: Weights
    xp: Any = np
    sums: Callable[[Array, Any, int], Any] = _sums

    def curve(self, age: Array, keeper: Array | float) -> Any:
        """`G`: ability by age, against that at 28."""
        heights = self.xp.concatenate([self.xp.zeros(1), self.xp.cumsum(self.w["growth"] * np.diff(AGES))])
        # Keepers age later.
        age = age - keeper * self.w["keeper_delay"] * ((age - 20) / 10).clip(0, 1)
        return self.xp.interp(age, AGES, heights - heights[6])

    def club_edges(self, careers: Careers, league: Array, before: Any = None, prices: Any = (0, 0)) -> Any:
        """
        `c`: for each spell, how far its club stands above its league. It is the mean of three estimates,
        each weighted by how much lies behind it: results, what its players had shown `before`, and the
        `prices` of his team-mates, given as a weighted sum and its weight.
        """
        w, spell, clubs = self.w, careers.spell, careers.clubs
        club, matches = spell["club"], clubs["matches"].to_numpy()
        results = (clubs.select(*RESULTS).to_numpy() @ w["results"])[club]
        # A lower tier loses its best clubs every year. Only in a top tier can one stand far ahead.
        is_top = spell["is_top_tier"]
        trust = [
            league.clip(_WEAKEST, 0),
            1 - is_top,
            is_top * (results > 0),
            is_top * (results > 0) * league.clip(_WEAKEST, 0),
        ]
        results *= 1 + self.xp.column_stack(trust) @ w["results_trust"]
        weight = (matches / (matches + self.xp.exp(w["matches"])))[club]
        total = weight * results
        if before is not None:
            is_known = careers.season["years"][spell["profile"]] > 0
            known = self.xp.exp(w["squad"]) * is_known * spell["minutes"] / spell["available"] / 11
            total += self.sums(club, known * before, clubs.height)[club]
            weight += self.sums(club, known, clubs.height)[club]
        priced = self.xp.exp(w["prices"])
        return (total + priced * w["price_slope"] * prices[0]) / (weight + priced * prices[1] + 1e-3)

    def shown(self, careers: Careers, league: Array, edge: Any) -> Any:
        """`z`: what each spell shows of him, in PARTS."""
        w, xp, spell = self.w, self.xp, careers.spell
        share, jobs, keeper = spell["share"] - 0.6, spell["jobs"], spell["jobs"][:, 0]
        fringe, old = np.exp(-spell["share"] / 0.12), (spell["age"] - 29).clip(0, 8) / 6
        picked = [
            share,
            spell["stay"] - 0.8,
            fringe,
            keeper * share,
            youth(spell["age"]) * share,
            old * share,
        ]
        picked += [youth(spell["age"]), old]
        time = np.column_stack(picked) @ w["playing_time"] + jobs @ w["job"]
        play = ((jobs @ (w["qualities"] * APPLIES)) * spell["qualities"]) @ _IN_PART
        # A rate says less on few minutes, and one who does everything well is more than its sum.
        seen = spell["minutes"] / (spell["minutes"] + xp.exp(w["minutes"]))
        play *= (seen * (1 + w["excellence"] * xp.tanh(play.sum(axis=1))))[:, None]
        spread = (1 + w["spread_by_league"] * league.clip(_WEAKEST, 0))[:, None]
        club = edge * (np.column_stack([1 - keeper, keeper, fringe]) @ w["club"])
        return xp.column_stack([league, club, spread * xp.column_stack([time, play]), 0 * league])

    def of_seasons(self, careers: Careers, league: Array, values: Any) -> Any:
        """
        The mean of each profile's spells, by their minutes. A spell in a stronger league counts for more,
        because a boy who reaches the first team has outgrown the reserves.
        """
        spell, size = careers.spell, careers.seasons.height
        weights = spell["minutes"] * self.xp.exp(self.w["stronger_spell"] * league)
        weights /= self.sums(spell["profile"], weights, size)[spell["profile"]]
        return self.sums(spell["profile"], (values.T * weights).T, size)

    def filtered(self, careers: Careers, z: Any) -> tuple[Any, Any, Any]:
        """After each season: `a` in the columns of `z`, and its variance `P`. Then `a` as it was expected."""
        w, xp, season = self.w, self.xp, careers.season
        age, years, share = season["age"], season["years"], season["share"]
        one, on_curve = np.ones(len(age)), self.curve(age, season["keeper"])
        growth = (on_curve - self.curve(age - years, season["keeper"]))[:, None] * _AGE_PART[-z.shape[1] :]
        drift = years * xp.exp(np.column_stack([one, youth(age), (age - 29).clip(0, 8) / 6]) @ w["drift"])
        length = np.log((season["available"] + 200) / 3000)
        noise = xp.exp(
            np.column_stack([one, np.exp(-share / 0.12), 1 - share, length, season["moved"]]) @ w["noise"]
        )
        after: list[Any] = []
        variances, expected = [], []
        for step in careers.steps:
            if not after:  # Nothing is known of a newcomer but what this season shows.
                a, gain, first = z[step], 1.0, 0
                expected.append(a.sum(axis=1))
                variances.append(1 / (1 / noise[step] + 1 / xp.exp(w["newcomer"])))
            else:
                before, first = season["before"][step] - first, step.start
                a, variance = after[-1][before] + growth[step], variances[-1][before] + drift[step]
                expected.append(a.sum(axis=1))
                gain = (variance / (variance + noise[step]))[:, None]
                variances.append(gain[:, 0] * noise[step])
            after.append(a + gain * (z[step] - a))
        return xp.concatenate(after), xp.concatenate(variances), xp.concatenate(expected)

    def stopping(self, careers: Careers) -> Any:
        """`s`: the goals that a keeper can be expected to prevent in a match, from all his seasons."""
        season, first = careers.season, 0
        sums: list[Any] = []
        seen = np.column_stack([season["prevented"], season["keeper"] * season["minutes"] / 90])
        kept = self.w["stopping_kept"] ** season["years"][:, None]
        for step in careers.steps:
            sums.append(seen[step] + (kept[step] * sums[-1][season["before"][step] - first] if sums else 0))
            first = step.start
        prevented, matches = self.xp.concatenate(sums).T
        return prevented / (matches + self.w["stopping_matches"])

    def abilities(self, careers: Careers, leagues: tuple[Array, Array], prices: Any) -> tuple[Any, ...]:
        """
        For each profile `a` in PARTS, `P` and `z`; and for each spell `c`. Clubs and players are estimated
        from each other, in two rounds. `leagues` has each spell's league score, first as it is without
        prices, so that his own price cannot come back to him through his team-mates.
        """
        unpriced, league = leagues
        z = self.shown(careers, unpriced, self.club_edges(careers, unpriced)).sum(axis=1)
        z = self.of_seasons(careers, unpriced, z)
        before = self.filtered(careers, z[:, None])[2][careers.spell["profile"]] - unpriced
        edge = self.club_edges(careers, league, before, prices)
        z = self.of_seasons(careers, league, self.shown(careers, league, edge))
        a, variance, _ = self.filtered(careers, z)
        # A goal saved is worth what a goal is to a side of eleven.
        saved = (11 * self.stopping(careers) / self.w["goals_per_unit"])[:, None]
        saved = saved * np.eye(len(PARTS))[PARTS.index("goalkeeping")]
        return a + saved, variance, (z + saved).sum(axis=1), edge
