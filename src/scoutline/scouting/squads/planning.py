"""The moves that make the best side, what else would do, and what other money would buy."""

from functools import cached_property

import numpy as np
import polars as pl
from polars import col

from scoutline.data.money import estimates
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_numbers
from scoutline.models.money.fees import FREE, LOAN
from scoutline.models.money.resale import RESALE_YEARS
from scoutline.models.squads import signings
from scoutline.models.squads.advice import KEEP, OLDEST_PROSPECT, RELEASE, RENEW, SELL
from scoutline.models.squads.formations import AT_HOME, misfits
from scoutline.models.squads.side import FILLED, best_side, gains, ousting, slot_prices
from scoutline.scouting.conditions import parse_amount
from scoutline.scouting.squads.deals import BOUGHT, GONE, IS_NEW, KEPT, MAY_GO, PINNED, UNREGISTERED, Market
from scoutline.scouting.squads.decisions import usual_value
from scoutline.scouting.squads.depth import Side
from scoutline.scouting.squads.limits import Limits, registration_of
from scoutline.scouting.squads.questions import Window
from scoutline.scouting.squads.roster import CONTRACT_ENDS, SIGNED, SIGNING, Roster

# One point of level in a first choice is 0.07. Nobody is signed for less.
LEAST_GAIN = 0.07
# Enough to settle a tie: a spare man goes, and any other stays.
_RATHER = 0.002
# What a fee as large as the value of the club's usual player must add, so that no money goes for nothing.
_LEAST_FOR_A_FEE = 0.02
_OTHER_BUDGETS = (0.8, 1.0, 1.2)
_MOST_ALTERNATIVES = 3
_POINTS = ("points_gain", "points_gain_low", "points_gain_high")
_FACTS = (
    *("player_id", "player", "team", "competition", "position", "age", "minutes", "level", "projected_level"),
    *(
        "potential",
        "chance",
        "kind",
        "cost",
        "cost_low",
        "cost_high",
        "cost_basis",
        "value",
        "estimated_value",
    ),
    *("resale_value", "wage", "contract_until", "reach", "nation", "season"),
)


class Planner:
    """Players are known by their rows in `people`: the club's own first, then each way to sign another."""

    def __init__(self, data: View, asked: Window) -> None:
        if asked.budget is None:
            raise Window.declared["budget"].refusal("is missing")
        self.asked, self.roster = asked, (roster := Roster(data, asked))
        self.title = f"A plan for {roster.name} ({roster.slots.formation})"
        rules = registration_of(roster, asked)
        market = Market(roster, asked, rules.max_squad is not None or rules.max_squad_foreign is not None)
        self.notes, self.limits = market.notes, Limits(roster, market.own, asked, rules)
        people = pl.concat([market.own, self.limits.with_wages(market.others)], how="diagonal_relaxed")
        levels, chances = roster.ahead(people, asked.years)
        people = people.with_columns(
            estimates(data)["resale_value"][people["row"]],
            mean_level=levels.mean(axis=1),
            projected_level=levels[:, 0],
            chance=chances.round(3),
        )
        lost, deal = misfits(people["positions"].to_list()), people["deal"].to_numpy()
        lost[(deal == BOUGHT)[:, None] & (lost > AT_HOME)] = np.inf
        worth = roster.slots.filling(roster.slots.worth(levels.mean(axis=1), lost)) * (deal != GONE)[:, None]
        bonus = self._bonus(people, worth)
        is_marked = people["player_id"].is_in(list(rules.home_grown)).to_numpy()
        useful = (deal != BOUGHT) | is_marked | (gains(worth[deal == KEPT], worth) + bonus > 0)
        self.people, self._worth, self._deal = people.filter(useful), worth[useful], deal[useful]
        # A man without a club is a seller of his own.
        clubs = self.people.select(seller=pl.coalesce("club_id", "player_id"))
        self._window = signings.Window(
            self._worth,
            self.limits.uses(self.people) * (self._deal != GONE)[:, None],
            np.isin(self._deal, (KEPT, PINNED)),
            np.where(self._deal == BOUGHT, group_numbers(clubs, "seller"), -1),
            np.where(self._deal == GONE, -1, bonus[useful]),
        )
        self._is_signed = self.people["status"].eq_missing(SIGNED).to_numpy()
        if (found := self._window.best_keeping(self.limits.room, self._is_signed)) is None:
            raise self.limits.unmet(self._window)
        self._chosen, self.is_proven = found
        self._is_new = np.isin(self._deal, (BOUGHT, PINNED))
        self._new, self._old = (self._chosen[self._is_new[self._chosen] == new] for new in (True, False))
        # Gains are measured against these. A man who is let go for a signing has not left a gap to fill.
        may_go = np.flatnonzero((self._deal == MAY_GO) & self.people["exit"].ne_missing(SELL).to_numpy())
        self._unsold = np.union1d(self._old, may_go)
        # Those whom a side before or after the plan can hold.
        self._cast = np.union1d(np.flatnonzero(~self._is_new), self._new)
        self._in_cast = self.people[self._cast].with_columns(
            status=pl.when(IS_NEW).then(pl.lit(SIGNING)).otherwise("status")
        )

    def _bonus(self, people: pl.DataFrame, worth: Array) -> Array:
        """In the side's level. A deal is a risk, so a signing or a starter's exit must add enough."""
        is_wanted, for_sale = col("advice").is_in([KEEP, RENEW]), col("exit").eq_missing(SELL)
        present = worth[people.select(~IS_NEW).to_series().to_numpy()]
        starts = pl.int_range(pl.len()).is_in(best_side(present)[:11].tolist())
        is_young = col("age") <= OLDEST_PROSPECT
        bonus = (
            pl.when(IS_NEW)
            .then(-LEAST_GAIN - _RATHER * (col("kind") == LOAN))
            .when(is_wanted & (col("is_offered") | (~for_sale & starts)))
            .then(LEAST_GAIN)
            .when((is_wanted & is_young) | (for_sale & ~col("is_offered")) | (col("exit") == UNREGISTERED))
            .then(_RATHER)
            .otherwise(-_RATHER)
        )
        if self.asked.point_worth and (euros := parse_amount("point_worth", self.asked.point_worth)):
            # A free player is paid his worth in other ways, so there is no profit in him.
            resale = pl.when(col("kind").is_in([LOAN, FREE])).then(0.0).otherwise("resale_value")
            profit = (resale - col("cost")).fill_null(0) * (IS_NEW | for_sale)
            # Nobody is signed for his resale alone.
            is_idle = IS_NEW & pl.lit(pl.Series(gains(present, worth) < LEAST_GAIN))
            profit = pl.when(is_idle).then(profit.clip(upper_bound=0)).otherwise(profit)
            bonus += profit / (euros * self.roster.season.points_a_level * RESALE_YEARS)
        elif usual := usual_value(self.roster.members):
            bonus -= _LEAST_FOR_A_FEE * (IS_NEW * col("cost")).fill_null(0) / usual
        return people.select(bonus).to_series().to_numpy()

    def _side(self, rows: Array) -> Side:
        levels = np.where(np.isin(self._cast, rows), self._in_cast["mean_level"].to_numpy(), np.nan)
        return Side(self.roster, self._in_cast, levels)

    @cached_property
    def before(self) -> Side:
        """With no deal done, and every contract renewed."""
        return self._side(np.flatnonzero(self.people["stays"].fill_null(False).to_numpy()))

    @cached_property
    def unsigned(self) -> Side:
        """With the sales alone."""
        return self._side(self._unsold)

    @cached_property
    def after(self) -> Side:
        return self._side(self._chosen)

    def points_between(self, before: Side, after: Side) -> dict[str, float]:
        """The interval allows for what we do not know of the levels of those whose minutes change."""
        doubt = float(np.linalg.norm((after.shares - before.shares) * self._doubts))
        gained = self.roster.season.gain(after.strength - before.strength, doubt)
        return {name: round(figure, 1) + 0 for name, figure in zip(_POINTS, gained, strict=True)}

    @cached_property
    def _doubts(self) -> Array:
        return self.roster.doubts(self._in_cast)

    def _slot(self, side: Side, row: int) -> int | None:
        return side.slot_of(int(np.searchsorted(self._cast, row)))

    @cached_property
    def _order(self) -> list[int]:
        """The signings, the best first."""
        order: list[int] = []
        worth = self._worth % FILLED
        while rest := [int(row) for row in self._new if row not in order]:
            order.append(rest[gains(worth[[*self._unsold, *order]], worth[rest]).argmax()])
        return order

    @cached_property
    def signings(self) -> pl.DataFrame:
        """Each has his gain after those before him, so that the gains add up."""
        positions, extras, side = self.roster.slots.positions, [], self.unsigned
        # Those who stay and lose their places.
        dropped = [
            (positions[slot], self.before.man(slot))
            for slot in range(11)[::-1]
            if (man := self.before.filled[slot]) >= 0
            and man not in self.after.filled[:11]
            and self._cast[man] in self._old
        ]
        for count, row in enumerate(self._order, 1):
            before, slot = side, self._slot(self.after, row)
            side = self._side(np.array([*self._unsold, *self._order[:count]]))
            starts = slot is not None and slot < 11
            position = self.people["position"][row] if slot is None else str(positions[slot])
            rival = next((pair for pair in dropped if starts and pair[0] == position), None)
            dropped = [pair for pair in dropped if pair is not rival]
            gain, points = round(side.strength - before.strength, 3), self.points_between(before, side)
            name = rival and (rival[1] or {})["player"]
            extras.append((position, gain, *points.values(), starts, name, self._deal[row] == PINNED))
        kinds = {"position": pl.String, **dict.fromkeys(["gain", *_POINTS], pl.Float64)}
        kinds |= {"first_choice": pl.Boolean, "ahead_of": pl.String, "pinned": pl.Boolean}
        return self._table(self._order).with_columns(pl.DataFrame(extras, kinds, orient="row"))

    @cached_property
    def alternatives(self) -> pl.DataFrame:
        """Each could be signed in one man's stead, with the rest of the plan and every limit kept."""
        positions, window, ids = self.roster.slots.positions, self._window, self.people["player_id"]
        free = (self._deal == BOUGHT) & ~ids.is_in(ids[self._chosen].to_list()).to_numpy()
        rows: list[int] = []
        extras = []
        for signing, row in zip(self.signings.to_dicts(), self._order, strict=True):
            rest, there = self._chosen[self._chosen != row], positions == signing["position"]
            if not there.any():
                continue
            added = (self._worth - slot_prices(self._worth[rest]))[:, there].max(axis=1)
            fits = free & ~np.isin(window.sellers, window.sellers[rest]) & (added + window.bonus > 0)
            fits &= (window.uses + window.uses[rest].sum(axis=0) <= self.limits.room + 1e-6).all(axis=1)
            if self._is_signed.any():
                fits &= ~ousting(self._worth[rest], self._is_signed[rest], self._worth)
            # He must fill the same essential places, which count for far more than any level.
            fits &= signing["gain"] + added - added[row] >= LEAST_GAIN
            able = np.flatnonzero(fits & (np.abs(added - added[row]) < FILLED / 2))
            able = able[np.lexsort((window.uses[able, 0], -(added + window.bonus)[able].round(2)))]
            best = able[ids[able].arg_unique().sort().to_numpy()[:_MOST_ALTERNATIVES]]
            rows += best.tolist()
            for gain in signing["gain"] + added[best] - added[row]:
                points = round(gain * self.roster.season.points_a_level, 1)
                extras.append(
                    (signing["position"], signing["player"], signing["player_id"], round(gain, 3), points)
                )
        kinds = dict.fromkeys(["position", "instead_of", "instead_of_id"], pl.String)
        more = pl.DataFrame(extras, kinds | dict.fromkeys(["gain", "points_gain"], pl.Float64), orient="row")
        return (
            self._table(rows)
            .with_columns(more)
            .select(
                *("position", "instead_of", "player_id", "player", "team", "competition", "age"),
                *(
                    "projected_level",
                    "kind",
                    "cost",
                    "cost_basis",
                    "wage",
                    "resale_value",
                    "gain",
                    "points_gain",
                    "season",
                ),
                "instead_of_id",
            )
        )

    def _with_more(self, money: float) -> tuple[pl.DataFrame, float] | None:
        """The signings of the best plan with that much more for fees, and its gain in the side's level."""
        room = self.limits.room.copy()
        room[0] += money
        # With less money, a plan that still fits is still the best.
        is_same = money <= 0 and self._window.uses[self._chosen, 0].sum() <= room[0]
        if not (
            found := (self._chosen, True) if is_same else self._window.best_keeping(room, self._is_signed)
        ):
            return None
        people = self.people[found[0]]
        side = Side(self.roster, people, people["mean_level"].to_numpy())
        return people.filter(IS_NEW), side.strength - self.before.strength

    @cached_property
    def points_for_money(self) -> float:
        """What the plan would gain besides, with no limit on fees."""
        _, gain = self._with_more(np.inf) or (None, 0)
        return (gain + self.before.strength - self.after.strength) * self.roster.season.points_a_level

    @cached_property
    def budgets(self) -> pl.DataFrame:
        rows, limits = [], self.limits
        for share in _OTHER_BUDGETS if limits.budget else (1,):
            if found := self._with_more((share - 1) * limits.budget):
                new, gain = found[0].sort("cost", descending=True, maintain_order=True), found[1]
                gained = round(gain, 3), round(gain * self.roster.season.points_a_level, 1)
                names = [*limits.signed["player"], *new["player"]]
                rows.append(
                    (
                        round(share * limits.budget),
                        limits.committed + float(new["cost"].sum()),
                        *gained,
                        names,
                    )
                )
        kinds = dict.fromkeys(["budget", "cost", "gain", "points_gain"], pl.Float64())
        return pl.DataFrame(rows, kinds | {"signings": pl.List(pl.String)}, orient="row")

    @cached_property
    def departures(self) -> pl.DataFrame:
        """Our players whom the plan does not keep, each with his `exit`."""
        return self.people.filter(
            ~pl.int_range(pl.len()).is_in(self._chosen.tolist()), col("exit").is_not_null()
        )

    @cached_property
    def sales(self) -> pl.DataFrame:
        return self.departures.filter(exit=SELL).select(
            *("player_id", "player", "position", "age", "cost_basis"),
            fee="cost",
            fee_low="cost_low",
            fee_high="cost_high",
        )

    @cached_property
    def own_moves(self) -> pl.DataFrame:
        """The renewals, and the departures that are not sales."""
        renewed = self.people[self._old].with_columns(
            place=pl.Series(
                [self.after.place_of(n) for n in np.searchsorted(self._cast, self._old)], dtype=pl.String
            )
        )
        moves = pl.concat(
            [
                renewed.filter(col("status") == CONTRACT_ENDS).with_columns(move=pl.lit(RENEW)),
                self.departures.filter(col("exit") != SELL)
                .with_columns(move="exit")
                .sort("move", descending=True, maintain_order=True),
            ],
            how="diagonal",
        )
        why = (
            pl.when(col("move") == RENEW, col("advice") == RELEASE)
            .then(
                pl.lit("He is weaker than our usual regular, but the plan has nobody better for his place.")
            )
            .when(col("move") == RELEASE, col("advice") == RENEW)
            .then(pl.lit("The signings or the limits leave no room for him."))
        )
        return moves.select(
            "player_id", "player", "position", "age", "move", "place", "wage", "season", note=why
        )

    @cached_property
    def limits_used(self) -> pl.DataFrame:
        return self.limits.table(self._window.uses[self._chosen].sum(axis=0))

    @property
    def new_wages(self) -> float | None:
        """A week, with those who are signed on the board."""
        wages = pl.concat(
            [self.limits.signed["wage"].cast(pl.Float64), self.signings["wage"].cast(pl.Float64)]
        )
        return float(wages.sum()) if wages.count() else None

    def _table(self, rows: list[int]) -> pl.DataFrame:
        table = self.people[pl.Series(rows, dtype=pl.UInt32)].select(_FACTS)
        return table.with_columns(resale_value=pl.when(col("kind") != LOAN).then("resale_value"))
