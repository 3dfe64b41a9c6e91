"""`plan`: the signings that raise the side most, what else would do, and what other money would buy."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from polars import col

from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.groups import group_numbers
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import format_money, listed, plural
from scoutline.models.squads.formations import AT_HOME, misfits
from scoutline.models.squads.side import best_side, gains, slot_prices, total
from scoutline.models.squads.signings import Window
from scoutline.scouting.answer import Answer
from scoutline.scouting.candidates import not_searched
from scoutline.scouting.money.worth import price_caveats
from scoutline.scouting.squads.deals import BOUGHT, KEPT, MAY_SELL, PINNED, SOLD, limits_of, people_of
from scoutline.scouting.squads.depth import Side
from scoutline.scouting.squads.questions import ALTERNATIVES, BUDGETS, SALES, Plan
from scoutline.scouting.squads.review import STRENGTH
from scoutline.scouting.squads.roster import CONTRACT_ENDS, SIGNING, Roster

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scoutline.scouting.pack.document import Pack

# One point of level in a first choice is 0.07. Nobody is signed for less.
_LEAST_GAIN = 0.07
_OTHER_BUDGETS = (0.8, 1.0, 1.2)
_MOST_ALTERNATIVES = 3
_COSTS = (
    "A plan takes one player from a club at most, besides those pinned. A cost is the fee that we estimate "
    "for that move, unless you have given one."
)
_FACTS = (
    *("player_id", "player", "team", "competition", "position", "age", "minutes", "level", "projected_level"),
    *(
        "chance",
        "kind",
        "cost",
        "cost_basis",
        "value",
        "estimated_value",
        "wage",
        "contract_until",
        "nation",
        "season",
    ),
)
_HEADLINE = (
    *("player", "team", "competition", "position", "age", "projected_level", "chance", "cost", "cost_basis"),
    *("gain", "ahead_of"),
)


class Planner:
    """
    Players are known by their rows in `people`: the club's own first, and then those whom it could sign.
    """

    def __init__(self, data: View, asked: Plan) -> None:
        self.roster, self._asked = Roster(data, asked), asked
        self.title = f"A plan for {self.roster.name} ({self.roster.slots.formation})"
        people, self.notes = people_of(self.roster, asked)
        levels, chances = self.roster.ahead(people, asked.years)
        people = people.with_columns(
            mean_level=levels.mean(axis=1), projected_level=levels[:, 0], chance=chances.round(3)
        )
        lost, deal = misfits(people["positions"].to_list()), people["deal"].to_numpy()
        lost[(deal == BOUGHT)[:, None] & (lost > AT_HOME)] = np.inf
        worth = self.roster.slots.worth(levels.mean(axis=1), lost)
        useful = (deal != BOUGHT) | (gains(worth[deal == KEPT], worth) >= _LEAST_GAIN)
        self.people, self._worth, self._deal = people.filter(useful), worth[useful], deal[useful]
        self.budget, uses, self._limits = limits_of(self.roster, self.people, asked)
        sellers = np.where(self._deal == BOUGHT, group_numbers(self.people, "club_id"), -1)
        self._window = Window(
            self._worth * (self._deal != SOLD)[:, None], uses, np.isin(self._deal, (KEPT, PINNED)), sellers
        )
        if (chosen := self._window.best(self._limits)) is None:
            words = "The players in {option:pin} alone break a limit. They cost {cost}, and there is {money}."
            cost, money = format_money(uses[self._deal == PINNED, 0].sum()), format_money(self._limits[0])
            raise InputError(Notice("option", words, cost=cost, money=money))
        self._chosen = chosen
        self._new = chosen[np.isin(self._deal[chosen], (BOUGHT, PINNED))]
        self._old = np.setdiff1d(chosen, self._new)

    def strength(self, rows: Array) -> float:
        return self.roster.slots.stand_in + total(self._worth[rows])

    @cached_property
    def before(self) -> float:
        """With no deal done."""
        return self.strength(np.flatnonzero(~np.isin(self._deal, (BOUGHT, PINNED))))

    @cached_property
    def side(self) -> Side:
        people = self.people[self._chosen].with_columns(
            status=pl.when(col("deal").is_in([BOUGHT, PINNED])).then(pl.lit(SIGNING)).otherwise("status")
        )
        return Side(self.roster, people, people["mean_level"].to_numpy())

    @cached_property
    def _slots(self) -> dict[int, int]:
        filled = best_side(self._worth[self._chosen])
        return {int(self._chosen[man]): slot for slot, man in enumerate(filled) if man >= 0}

    @cached_property
    def _gains(self) -> dict[int, float]:
        """The best signing first, and each given those before him, so that they add up."""
        found: dict[int, float] = {}
        while rest := [int(row) for row in self._new if row not in found]:
            added = gains(self._worth[[*self._old, *found]], self._worth[rest])
            found[rest[added.argmax()]] = float(added.max())
        return found

    @cached_property
    def signings(self) -> pl.DataFrame:
        rows, positions = list(self._gains), self.roster.slots.positions
        slots = [self._slots.get(row) for row in rows]
        # Of those who would start without the signings and now do not, the weakest in his position.
        starters = best_side(self._worth[self._old])[:11]
        dropped = [(positions[n], self._old[man]) for n, man in enumerate(starters) if man >= 0]
        dropped = [(position, row) for position, row in dropped if self._slots.get(row, 11) >= 11]
        ahead_of: list[str | None] = []
        for slot in slots:
            same = [pair for pair in dropped if slot is not None and slot < 11 and pair[0] == positions[slot]]
            ahead_of.append(self.people["player"][int(same[0][1])] if same else None)
            dropped = [pair for pair in dropped if pair not in same[:1]]
        return self._table(rows, list(self._gains.values())).with_columns(
            position=pl.Series([s if s is None else positions[s] for s in slots], dtype=pl.String).fill_null(
                self.people["position"][rows]
            ),
            first_choice=pl.Series([slot is not None and slot < 11 for slot in slots], dtype=pl.Boolean),
            ahead_of=pl.Series(ahead_of, dtype=pl.String),
            pinned=pl.Series(self._deal[rows] == PINNED),
        )

    @cached_property
    def alternatives(self) -> pl.DataFrame:
        """Each could be signed in one man's stead, with the rest of the plan and every limit kept."""
        positions, uses, whole = self.roster.slots.positions, self._window.uses, self.strength(self._chosen)
        free = (self._deal == BOUGHT) & ~np.isin(np.arange(len(uses)), self._chosen)
        tables = [
            self._table([], []).with_columns(
                **dict.fromkeys(["instead_of", "instead_of_id"], pl.lit(None, pl.String))
            )
        ]
        for row, gain in self._gains.items():
            if row in self._slots:
                position, rest = positions[self._slots[row]], self._chosen[self._chosen != row]
                added = (self._worth - slot_prices(self._worth[rest]))[:, positions == position].max(axis=1)
                fits = free & ~np.isin(self._window.sellers, self._window.sellers[rest])
                able = np.flatnonzero(
                    fits
                    & (added >= _LEAST_GAIN)
                    & (uses + uses[rest].sum(axis=0) <= self._limits).all(axis=1)
                )
                best = able[np.argsort(-added[able], kind="stable")[:_MOST_ALTERNATIVES]]
                table = self._table(best.tolist(), added[best] + gain + self.strength(rest) - whole)
                tables.append(
                    table.with_columns(
                        position=pl.lit(position),
                        instead_of=pl.lit(self.people["player"][row]),
                        instead_of_id=pl.lit(self.people["player_id"][row]),
                    )
                )
        shown = (
            "position",
            "instead_of",
            "player_id",
            "player",
            "team",
            "competition",
            "age",
            "projected_level",
        )
        return pl.concat(tables).select(*shown, "cost", "cost_basis", "gain", "season", "instead_of_id")

    @cached_property
    def budgets(self) -> pl.DataFrame:
        rows = []
        for share in _OTHER_BUDGETS:
            limits = self._limits.copy()
            limits[0] += (share - 1) * self.budget
            if (chosen := self._chosen if share == 1 else self._window.best(limits)) is not None:
                new = (
                    self.people[chosen]
                    .filter(col("deal").is_in([BOUGHT, PINNED]))
                    .sort("cost", descending=True)
                )
                gain = round(self.strength(chosen) - self.before, 3)
                rows.append((round(share * self.budget), new["cost"].sum(), gain, new["player"].to_list()))
        kinds = {**dict.fromkeys(["budget", "cost", "gain"], pl.Float64()), "signings": pl.List(pl.String)}
        return pl.DataFrame(rows, kinds, orient="row")

    @cached_property
    def sales(self) -> pl.DataFrame:
        sold = np.isin(self._deal, (SOLD, MAY_SELL)) & ~np.isin(np.arange(len(self._deal)), self._chosen)
        return self.people.filter(sold).select(
            "player_id", "player", "position", "age", "cost_basis", fee="cost"
        )

    def summary(self) -> str:
        count, after = self.signings.height, self.strength(self._chosen)
        money, fees = f"of {format_money(self.budget)}", float(self.sales["fee"].sum())
        if self.sales.height:
            money = f"of {format_money(self.budget + fees)} (sales bring {format_money(fees)})"
        deals = f"{plural(count, 'signing')}, for {format_money(float(self.signings['cost'].sum()))} {money}."
        seasons = "next season" if self._asked.years == 1 else f"over the next {self._asked.years} seasons"
        side = f"The side's level {seasons} goes from {self.before:.1f} to {after:.1f}."
        if count and self.sales.height:
            side += f" With the sales alone it would be {self.strength(self._old):.1f}."
        return (
            f"{deals} {side}"
            if count
            else f"No signing within these limits raises the side. {side * bool(self.sales.height)}".strip()
        )

    def renewals(self) -> list[str]:
        starters = [him for slot in range(11) if (him := self.side.man(slot))]
        ending = [him["player"] for him in starters if him["status"] == CONTRACT_ENDS]
        return [f"The plan counts on these starters renewing their contracts: {listed(ending, 11)}."] * bool(
            ending
        )

    def _table(self, rows: list[int], gained: Sequence[float] | Array) -> pl.DataFrame:
        table = self.people[pl.Series(rows, dtype=pl.UInt32)].select(_FACTS)
        return table.with_columns(gain=pl.Series(gained, dtype=pl.Float64).round(3))


def plan(data: View, asked: Plan) -> Answer:
    planner = Planner(data, asked)
    if asked.report:
        pack = pack_of(planner)
        for path in asked.report:
            pack.save(path)
            progress.report(f"Saved {path}")
    return answer_of(planner)


def pack_of(planner: Planner) -> "Pack":
    from scoutline.scouting.pack.signings import signings_pack

    part = pl.when("first_choice").then(pl.lit("First choice")).otherwise(pl.lit("Cover"))
    rival = (pl.lit(", ahead of ") + col("ahead_of")).fill_null("")
    why = pl.format("{}{}. Adds {} to the side.", part, rival, col("gain").round(2))
    rows, others = planner.signings.with_columns(why=why), planner.alternatives
    notes = [
        f"In place of {name}: "
        + listed([f"{his['player']} ({his['team']}, {format_money(his['cost'])})" for his in some.to_dicts()])
        for (name,), some in others.group_by("instead_of", maintain_order=True)
    ]
    notes += [f"To be sold: {listed(planner.sales['player'].to_list(), 30)}."] * bool(planner.sales.height)
    notes += [*planner.renewals(), *planner.roster.caveats(), *not_searched(planner.notes), _COSTS]
    money = {"budget": planner.budget, "sales": float(planner.sales["fee"].sum())}
    return signings_pack(
        planner.roster.data, planner.title, rows, headline=planner.summary(), notes=notes, **money
    )


def answer_of(planner: Planner) -> Answer:
    roster, rows, summary = planner.roster, planner.signings, planner.summary()
    title = planner.title
    notes: tuple[str, ...] = (tagged("verdict", summary), *planner.renewals(), *roster.caveats())
    notes += (*price_caveats(roster.data), *planner.notes)
    notes += (
        tagged("meaning", f"Gain: what he adds to the side's level. {STRENGTH}"),
        tagged("meaning", _COSTS),
    )
    details = {
        SALES: planner.sales,
        ALTERNATIVES: planner.alternatives.drop("season", "instead_of_id"),
        BUDGETS: planner.budgets,
    }

    def draw() -> "Figure":
        from scoutline.charts.squads import depth_chart

        return depth_chart(
            planner.side.chart(), roster.league_levels, title, f"{summary} {roster.data.credit}"
        )

    headline = tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty())
    return Answer(title, rows, notes, headline, {name: t for name, t in details.items() if t.height}, draw)
