"""Who could come or go in a plan, in which way, and at what price."""

from collections.abc import Sequence

import polars as pl
from polars import col

from scoutline.data.deals import ANY_BUYER, terms
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice
from scoutline.domain.prices import OWN
from scoutline.domain.text import listed
from scoutline.models.money.fees import FREE, LOAN, TRANSFER
from scoutline.models.money.wages import WageScale
from scoutline.models.squads.advice import KEEP, LOAN_OUT, RELEASE, RENEW, SELL
from scoutline.scouting.conditions import parse_amount
from scoutline.scouting.money.costs import costs, wage_scale
from scoutline.scouting.money.questions import WageFigures
from scoutline.scouting.reports.dossiers import unavailable
from scoutline.scouting.squads.decisions import Decisions
from scoutline.scouting.squads.questions import Window
from scoutline.scouting.squads.roster import CONTRACT_ENDS, LEAVING, SIGNED, Roster
from scoutline.scouting.squads.targets import targets

# A row's `deal`. One of ours who may go has the `exit` that he takes if the plan does not keep him.
KEPT, MAY_GO, GONE, PINNED, BOUGHT = "kept", "may go", "gone", "pinned", "may be signed"
UNREGISTERED = "leave out"
ESTIMATE, BY_CONTRACT, NO_CLUB = "estimate", "contract date", "no club"
PINNED_IN_VAIN = "pinned_unavailable"  # The kind of a note.
IS_NEW = col("deal").is_in([PINNED, BOUGHT])


class Market:
    """`own` has a row for each of our players, and `others` one for each way to sign another."""

    def __init__(self, roster: Roster, asked: Window, has_squad_limits: bool) -> None:
        self._roster, self._asked, self._data = roster, asked, roster.data
        self._scale: WageScale | None = wage_scale(
            self._data, roster.club["club_id"], asked.into(WageFigures)
        )
        self._unavailable = {} if asked.include_unavailable else unavailable(self._data)
        self._sell, self._may_sell = (
            {
                roster.member(name, option): price
                for name, price in _priced(option, typed).items()
                if name not in roster.have_left
            }
            for option, typed in (("sell", asked.sell), ("may_sell", asked.may_sell))
        )
        self._pins, self._wages = self._by_id("pin", asked.pin), self._by_id("wage", asked.wage)
        # A saved scenario may pin a player who has since been signed.
        signed = {
            who for who, target in roster.board.items() if target.outcome == "signed" and roster.is_ours
        }
        self._pins = {who: fee for who, fee in self._pins.items() if who not in signed}
        # Or one who has since been injured or sold.
        self._pinned_in_vain = [who for who in self._pins if who in self._unavailable]
        self._pins = {who: fee for who, fee in self._pins.items() if who not in self._unavailable}
        self._fees = self._by_id("cost", asked.cost)
        for option, figures in (("cost", self._fees), ("wage", self._wages)):
            if None in figures.values():
                raise Window.declared[option].refusal("is written PLAYER=AMOUNT")
        for prices in (self._may_sell, self._sell, self._pins):
            self._fees = {who: price for who, price in prices.items() if price is not None} | self._fees
        self.own = self._own(has_squad_limits)
        self.others, self.notes = self._others()

    def _own(self, has_squad_limits: bool) -> pl.DataFrame:
        roster, asked, who = self._roster, self._asked, col("player_id")
        members = roster.members.with_columns(advice=pl.Series(Decisions(roster, roster.members).advice))
        is_named = who.is_in([*self._sell, *self._may_sell])
        if borrowed := members.filter(is_named, col("on_loan"))["player"].to_list():
            raise InputError(f"A player who is here on loan cannot be sold: {listed(borrowed)}.")
        found = terms(self._data, members["row"].to_numpy(), [ANY_BUYER])
        ends, is_settled = col("status").eq_missing(CONTRACT_ENDS), who.is_in(roster.marked("staying"))
        is_settled |= col("status").eq_missing(SIGNED)
        allowed = {"none": pl.lit(False), "advised": col("advice") == SELL, "any": pl.lit(True)}
        is_offered = allowed[asked.sales or ("any" if asked.must_raise else "none")]
        is_offered &= col("stays") & ~ends & ~is_settled & ~is_named & ~who.is_in(list(self._unavailable))
        members = self._with_our_figures(
            members.with_columns(
                cost=pl.when(found["is_free"]).then(0.0).otherwise(found["fee"]),
                cost_low=pl.when(~found["is_free"]).then(found["fee_low"]),
                cost_high=pl.when(~found["is_free"]).then(found["fee_high"]),
                cost_basis=pl.when(found["is_free"]).then(pl.lit(BY_CONTRACT)).otherwise(pl.lit(ESTIMATE)),
                wage=pl.coalesce("wage", self._on_our_scale(members)),
            ),
            self._fees,
        ).with_columns(is_offered=(is_offered & (col("cost") > 0)).fill_null(False))
        _require_prices(members.filter(is_named))
        is_spare = col("advice").is_in([KEEP, RENEW]).not_()
        way_out = (
            pl.when(is_named | col("is_offered"))
            .then(pl.lit(SELL))
            .when(is_settled | ~col("stays"))
            .then(None)
            .when(ends)
            .then(pl.lit(RELEASE))
            .when(col("advice") == LOAN_OUT)
            .then(pl.lit(LOAN_OUT))
            .when(is_spare & has_squad_limits)
            .then(pl.lit(UNREGISTERED))
        )
        deal = (
            pl.when(who.is_in(list(self._sell)) | ~col("stays"))
            .then(pl.lit(GONE))
            .when(col("exit").is_null())
            .then(pl.lit(KEPT))
            .otherwise(pl.lit(MAY_GO))
        )
        members = members.with_columns(exit=way_out).with_columns(deal=deal)
        signed = members.filter(status=SIGNED)
        agreed = costs(self._data, signed["row"].to_numpy(), [roster.place], None, asked.into(WageFigures))
        agreed = self._with_our_figures(
            agreed.select(
                "player_id", "wage", cost="fee", cost_low=None, cost_high=None, cost_basis=pl.lit("")
            ),
            self._fees,
        )
        # What the club has already spent on them.
        agreed = agreed.select("player_id", agreed_fee="cost", agreed_wage="wage")
        return members.join(agreed, on="player_id", how="left", maintain_order="left").with_columns(
            wage=pl.coalesce("agreed_wage", "wage"),
            frees_wage=(col("exit").eq_missing(SELL) | col("status").eq_missing(LEAVING)),
        )

    def _others(self) -> tuple[pl.DataFrame, list[str]]:
        roster, asked, who = self._roster, self._asked, col("player_id")
        pinned = roster.outsiders(list(self._pins), "pin").with_columns(deal=pl.lit(PINNED))
        ruled_out = list(self._by_id("rule_out", asked.rule_out))
        if pinned["player_id"].is_in(ruled_out).any():
            raise InputError(Notice("option", "One player is in both {option:pin} and {option:rule_out}."))
        board = {} if self._data.hides_seasons else roster.board
        ruled_out += [player_id for player_id, target in board.items() if target.outcome == "rejected"]
        others, notes = targets(roster, asked)
        for player_id in self._pinned_in_vain:
            name, state = self._data.find(player_id)["player"], str(self._unavailable[player_id])
            words = (
                "{name} is pinned, but he is {state}, so this plan is without him. To sign him all the "
                "same, use {option:include_unavailable}."
            )
            notes.insert(0, Notice(PINNED_IN_VAIN, words, name=name, state=state))
        others = others.filter(~who.is_in([*ruled_out, *pinned["player_id"], *roster.signed]))
        people = pl.concat([pinned, others.with_columns(deal=pl.lit(BOUGHT))])
        found = terms(self._data, people["row"].to_numpy(), [roster.place])
        people = people.hstack(
            found.select("is_free", "^(loan_)?fee.*$", "could_be_lent", "reach", "obstacle")
        )

        kinds = {player_id: target.kind for player_id, target in board.items() if target.kind}
        loans = self._by_id("loan", asked.loan)
        # A price that was asked for one kind of deal says nothing of another.
        fees = {
            player_id: target.asking_price
            for player_id, target in board.items()
            if target.asking_price is not None and (player_id not in loans or target.kind == LOAN)
        } | self._fees
        said = _figure(kinds | dict.fromkeys(loans, LOAN), pl.String)
        has_no_fee = (_figure(fees) == 0).fill_null(col("is_free"))
        people = people.with_columns(
            kind=pl.coalesce(said, pl.when(has_no_fee).then(pl.lit(FREE)).otherwise(pl.lit(TRANSFER))),
            is_open=said.is_null() & _figure(fees).is_null() & (col("deal") == BOUGHT),
            # Few players move for less than they earn.
            wage=pl.coalesce(
                _figure({player_id: target.wage for player_id, target in board.items()}),
                pl.max_horizontal("wage", self._on_our_scale(people)),
            ),
        )
        could_be_lent = col("is_open") & (col("kind") == TRANSFER) & col("could_be_lent")
        people = pl.concat([people, people.filter(could_be_lent).with_columns(kind=pl.lit(LOAN))])
        is_free, is_loan = col("kind") == FREE, col("kind") == LOAN
        people = people.with_columns(
            **{
                f"cost{end}": pl.when(is_free)
                .then(0.0)
                .when(is_loan)
                .then(f"loan_fee{end}")
                .otherwise(f"fee{end}")
                for end in ("", "_low", "_high")
            },
            cost_basis=pl.when(~is_free)
            .then(pl.lit(ESTIMATE))
            .when(said.is_not_null())
            .then(pl.lit(OWN))
            .when(col("team").is_null())
            .then(pl.lit(NO_CLUB))
            .otherwise(pl.lit(BY_CONTRACT)),
        )
        people = self._with_our_figures(people, fees)
        _require_prices(people.filter(deal=PINNED))
        if others.height and not people.filter(deal=BOUGHT)["cost"].count() and not found["fee"].count():
            words = "A plan needs these players' prices. Attach them with {command:link}."
            raise UnsupportedError(Notice("needs", words))
        return people.drop_nulls("cost").drop("^(loan_)?fee.*$", "is_open", "is_free"), notes

    def _with_our_figures(self, people: pl.DataFrame, fees: dict[str, float | None]) -> pl.DataFrame:
        fee = _figure(fees)
        return people.with_columns(
            *(pl.when(fee.is_null()).then(end).alias(end) for end in ("cost_low", "cost_high")),
            cost=pl.coalesce(fee, "cost"),
            cost_basis=pl.when(fee.is_null()).then("cost_basis").otherwise(pl.lit(OWN)),
            wage=pl.coalesce(_figure(self._wages), "wage"),
        )

    def _on_our_scale(self, people: pl.DataFrame) -> pl.Expr:
        if self._scale is None or people.is_empty():
            return pl.lit(None, pl.Float64)
        return pl.lit(self._scale.wages(people))

    def _by_id(self, option: str, typed: Sequence[str]) -> dict[str, float | None]:
        return {self._roster.named_in(option, name): price for name, price in _priced(option, typed).items()}


def _figure(
    by_id: "dict[str, float | None] | dict[str, str]", kind: type[pl.DataType] = pl.Float64
) -> pl.Expr:
    return col("player_id").replace_strict(by_id, default=None, return_dtype=kind).cast(kind)


def _require_prices(people: pl.DataFrame) -> None:
    if names := people.filter(col("cost").is_null())["player"].to_list():
        raise InputError(
            f"No price is known or can be estimated for {listed(names)}. Write one as PLAYER=AMOUNT."
        )


def _priced(option: str, typed: Sequence[str]) -> dict[str, float | None]:
    """`Kane=90m` names a player and his price."""
    parts = (text.partition("=") for text in typed)
    return {
        name.strip(): None
        if not price.strip()
        else 0.0
        if price.strip().lower() == FREE
        else parse_amount(option, price, is_fee=option != "wage")
        for name, _, price in parts
    }
