"""The limits of a plan: what each player uses of them, and which of them cannot be kept."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.nations import nation_codes
from scoutline.domain.notices import Notice, joined
from scoutline.domain.text import format_money, listed
from scoutline.models.money.fees import FREE, LOAN
from scoutline.models.squads import signings
from scoutline.models.squads.advice import RELEASE, SELL
from scoutline.scouting.conditions import parse_amount
from scoutline.scouting.squads.deals import BOUGHT, GONE, IS_NEW, MAY_GO, PINNED
from scoutline.scouting.squads.keeping import kept_registration
from scoutline.scouting.squads.questions import Registration, Window
from scoutline.scouting.squads.roster import SIGNED, Roster

# With less than this share of it left, money is what holds a plan back.
_SPENT = 0.1


@dataclass(frozen=True)
class Limit:
    option: str
    label: str
    most: float
    use: pl.Expr  # What it takes to have each one in the squad.
    start: float = 0  # What a squad of nobody would use.
    is_money: bool = False
    sign: int = 1  # -1 for a least number, which is a limit with its signs turned round.

    def show(self, amount: float) -> str:
        return format_money(self.sign * amount + 0) if self.is_money else f"{self.sign * amount + 0:.0f}"


def registration_of(roster: Roster, asked: Window) -> Registration:
    """What is asked stands over what our club has kept."""
    kept = kept_registration(roster.data) if roster.is_ours else {}
    marked = [*kept.get("home_grown", ()), *map(roster.anyone, asked.home_grown)]
    return Registration(**kept | asked.into(Registration).given()).but(home_grown=marked)


class Limits:
    def __init__(self, roster: Roster, own: pl.DataFrame, asked: Window, rules: Registration) -> None:
        self._roster, self._own, self._asked, self._rules = roster, own, asked, rules
        self.budget = parse_amount("budget", asked.budget or "")
        self.must_raise = parse_amount("must_raise", asked.must_raise) if asked.must_raise else 0.0
        self.signed = own.filter(status=SIGNED)
        self.committed = float(own["agreed_fee"].sum())
        # The solver takes money first and the number of signings last.
        self.all = [self._fees(), *self._wages(), *self._registration(), *self._numbers()]
        self.room = np.array([limit.most - limit.start for limit in self.all], float)

    def uses(self, people: pl.DataFrame) -> Array:
        uses = (limit.use.cast(pl.Float64).fill_null(0).alias(limit.option) for limit in self.all)
        return people.select(uses).to_numpy()

    def with_wages(self, others: pl.DataFrame) -> pl.DataFrame:
        """Under a limit on wages, nobody can be signed whose wage is unknown."""
        for option in ("wage_budget", "wage_bill"):
            if getattr(self._asked, option) is None:
                continue
            unknown = others.filter(col("wage").is_null(), deal=PINNED)["player"].to_list()
            if unknown or not (self._own["wage"].count() or others["wage"].count()):
                words = (
                    f"{{option:{option}}}: no wage is known for {{who}}. Give {{option:usual_wage}} to "
                    "estimate wages, or attach a sheet with {command:link}."
                )
                raise UnsupportedError(Notice("unknown_fact", words, who=listed(unknown) or "anybody"))
            others = others.filter(col("wage").is_not_null() | (col("deal") != BOUGHT))
        return others

    def table(self, used: Array) -> pl.DataFrame:
        rows = []
        for limit, taken, room in zip(self.all, used, self.room, strict=True):
            binds = room - taken <= _SPENT * abs(limit.most) * limit.is_money
            shown = (limit.sign * amount + 0 for amount in (limit.most, limit.start + taken))
            rows.append((limit.option, limit.label, *shown, bool(binds), limit.is_money))
        kinds = {"option": pl.String, "limit": pl.String, "allowed": pl.Float64, "planned": pl.Float64}
        return pl.DataFrame(rows, kinds | {"binds": pl.Boolean, "is_money": pl.Boolean}, orient="row")

    def unmet(self, window: signings.Window) -> InputError:
        """Each limit that alone stands in the way. If there is none, those that even alone cannot be kept."""
        numbers = range(len(self.all))
        needs = {n: window.least_use(self.room, n) for n in numbers}
        if all(need is None for need in needs.values()):
            needs = {n: window.least_use(np.full(len(self.room), np.inf), n) for n in numbers}
        parts: list[str] = []
        for number, need in needs.items():
            if need is not None and need > self.room[number] + 1e-6:
                limit = self.all[number]
                words = f"{{label}} must be {{bound}} {{most}} (see {{option:{limit.option}}}), "
                words += "but cannot be {side} {need}."
                bound, side = ("at most", "under") if limit.sign > 0 else ("at least", "over")
                figures = {"most": limit.show(limit.most), "need": limit.show(limit.start + need)}
                parts.append(Notice("limits", words, label=limit.label, bound=bound, side=side, **figures))
        lead = "No plan can be met: what you have asked for would break a limit."
        parts = parts or ["Several of the limits conflict."]
        if self.committed:
            names = listed(self.signed["player"].to_list(), 3)
            parts.append(f"{format_money(self.committed)} is already spent, on {names}.")
        return InputError(joined([lead, *parts], kind="limits"))

    def _fees(self) -> Limit:
        """Every possible sale counts from the start, so that keeping a man who may be sold uses his fee."""
        for_sale = col("exit").eq_missing(SELL)
        start = self.committed - float(self._own.filter(for_sale)["cost"].sum())
        use, most = col("cost") * (IS_NEW | for_sale), self.budget - self.must_raise
        if most < 0:
            return Limit("must_raise", "Sales less fees", most, use, start, is_money=True, sign=-1)
        return Limit("budget", "Fees less sales", most, use, start, is_money=True)

    def _wages(self) -> list[Limit]:
        own, asked, limits = self._own, self._asked, []
        if asked.wage_budget:
            start = float(self.signed["wage"].sum()) - float(own.filter("frees_wage")["wage"].sum())
            use = col("wage") * (IS_NEW | col("frees_wage"))
            most = parse_amount("wage_budget", asked.wage_budget, is_fee=False)
            limits.append(Limit("wage_budget", "New wages a week", most, use, start, is_money=True))
        if asked.wage_bill:
            # A man who is lent out or not registered may still have to be paid.
            is_paid = (col("deal") == MAY_GO) & ~col("exit").is_in([SELL, RELEASE])
            start = float(own.filter(is_paid)["wage"].sum())
            most = parse_amount("wage_bill", asked.wage_bill, is_fee=False)
            limits.append(
                Limit("wage_bill", "The wage bill a week", most, col("wage") * ~is_paid, start, True)
            )
        return limits

    def _registration(self) -> list[Limit]:
        rules, limits = self._rules, []
        counts = (col("age") > (rules.exempt_age or 0)).fill_null(True)
        if rules.max_squad is not None:
            limits.append(Limit("max_squad", "The squad", rules.max_squad, counts))
        if rules.max_squad_foreign is not None:
            use = counts & self._is_foreign()
            limits.append(Limit("max_squad_foreign", "Foreigners in the squad", rules.max_squad_foreign, use))
        if rules.min_home_grown is not None:
            use = -(counts & col("player_id").is_in(list(rules.home_grown))).cast(pl.Float64)
            limits.append(Limit("min_home_grown", "Home-grown players", -rules.min_home_grown, use, sign=-1))
        return limits

    def _numbers(self) -> list[Limit]:
        asked, limits = self._asked, []
        if offered := self._own.filter(col("deal") != GONE, "is_offered").height:
            use = -col("is_offered").cast(pl.Float64)
            limits.append(Limit("max_sales", "Sales that the plan picks", asked.max_sales, use, offered))
        if asked.max_foreign is not None:
            limits.append(
                Limit("max_foreign", "Foreign signings", asked.max_foreign, IS_NEW & self._is_foreign())
            )
        if asked.max_free is not None:
            limits.append(Limit("max_free", "Free signings", asked.max_free, col("kind") == FREE))
        limits.append(Limit("max_loans", "Loans", asked.max_loans, col("kind") == LOAN))
        # Those who are signed already use up places as they use up money.
        signed = min(self.signed.height, asked.max_signings)
        return [*limits, Limit("max_signings", "Signings", asked.max_signings, IS_NEW, signed)]

    def _is_foreign(self) -> pl.Expr:
        """A player of whom no passport is known counts as foreign."""
        home = [
            *filter(None, [self._roster.club["country"]]),
            *nation_codes("home_nation", self._rules.home_nation),
        ]
        if not home:
            raise InputError(
                Notice("option", "This club's country is unknown. Give it with {option:home_nation}.")
            )
        return ~col("passports").list.eval(pl.element().is_in(home)).list.any().fill_null(False)
