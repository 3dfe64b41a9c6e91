"""The advice on each of a club's players, with what is at stake and the reason."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from polars import col

from scoutline.data import deals, derived
from scoutline.data.ability import club_strengths
from scoutline.data.projection import Destination, moves_to, prospects_of
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.positions import NAMES
from scoutline.domain.seasons import season_order
from scoutline.domain.series import each
from scoutline.domain.text import format_money, listed
from scoutline.models.ability.qualities import REGULAR_SHARE
from scoutline.models.ability.scale import to_level
from scoutline.models.squads.advice import COVER, FIRST_CHOICE, KEEP, LOAN_OUT, RELEASE, RENEW, SELL, Case
from scoutline.models.squads.side import losses
from scoutline.people.names import is_first_team
from scoutline.scouting.squads.depth import Side
from scoutline.scouting.squads.roster import AWAY, CONTRACT_OVER, LEAVING, SIGNED, SIGNING, Roster

_PRIME = (22, 29)  # The ages of those who would replace him.
_PEERS, _FEWEST_PEERS = 15, 3
_LOAN_CLUBS, _WOULD_PLAY, _MAY_PLAY = 3, 0.5, 0.4
_HARDLY_PLAYED = 0.15  # Of the minutes.
_COLUMNS = {
    **dict.fromkeys(["player_id", "player", "position"], pl.String()),
    "age": pl.Int32(),
    **dict.fromkeys(["advice", "reason"], pl.String()),
    **dict.fromkeys(["at_stake", "points_lost", "fee", "fee_in_a_year", "replacement_fee"], pl.Float64()),
    "loan_clubs": pl.List(pl.String),
}
AT_STAKE = "At stake: the money that the club loses if it does nothing about him for a year."
MEANING = f"{AT_STAKE} Points lost: what a season without him costs the side. Every fee is an estimate."


class Decisions:
    def __init__(self, roster: Roster, people: pl.DataFrame) -> None:
        """`people` are the club's members, and any signings."""
        self._roster, self._standard = roster, float(to_level(roster.score))
        levels, chances = roster.ahead(people, 2)
        rows = people["row"].cast(pl.Int64).to_numpy()
        terms = deals.terms(roster.data, rows, [deals.ANY_BUYER])
        ends = roster.contract_ends & col("status").is_not_null()
        self._people = people.with_columns(
            next_level=pl.Series(levels[:, 0]).fill_nan(None),
            mean_level=pl.Series(levels.mean(axis=1)).fill_nan(None),
            chance=np.nan_to_num(chances),
            ends=ends,
            years_left=terms["years_left"],
            # The advice goes by the contract that the data gives, so the fees do too.
            fee=pl.when(ends | terms["is_free"]).then(0.0).otherwise(terms["fee"]),
            fee_in_a_year=pl.when(ends).then(0.0).otherwise(deals.fees_in_a_year(roster.data, rows)),
            replacement_fee=_replacement_fees(roster, people),
        )
        # Those who stay are judged in the side that the pitch shows. The others are judged together, as if
        # they stayed, so that two are never promised one place. Those who may be gone already come last.
        is_doubtful = col("status").is_in([LEAVING, AWAY, CONTRACT_OVER]).fill_null(False)
        self._side = self._side_of(col("stays"))
        if_kept, if_here = self._side_of(~is_doubtful), self._side_of(col("status").ne_missing(LEAVING))
        self._sides = [
            self._side if stays else if_here if doubtful else if_kept
            for stays, doubtful in people.select("stays", is_doubtful).rows()
        ]

    @cached_property
    def advice(self) -> list[str]:
        """In the order of the people."""
        return [_advice(player, case) for player, case, _ in self._cases]

    @cached_property
    def table(self) -> pl.DataFrame:
        rows, lost_in = [], {side: losses(side.worth) for side in set(self._sides)}
        for number, ((player, case, side), advice) in enumerate(zip(self._cases, self.advice, strict=True)):
            lost = lost_in[side][number]
            player = player | {"points_lost": round(float(lost) * self._roster.season.points_a_level, 1)}
            player["loan_clubs"] = _loan_clubs(self._roster, player) if advice == LOAN_OUT else []
            if player["borrowed"] or player["status"] in (SIGNED, SIGNING):
                player |= {"fee": None, "fee_in_a_year": None}
            reason = self._reason(player, case, advice, self._role(side, number))
            rows.append(
                player | {"advice": advice, "reason": reason, "at_stake": _at_stake(player, case, advice)}
            )
        table = pl.DataFrame([[row[name] for name in _COLUMNS] for row in rows], _COLUMNS, orient="row")
        return table.sort(-col("at_stake"), col("advice") == KEEP, -col("points_lost"), "player_id")

    @cached_property
    def _cases(self) -> list[tuple[dict[str, Any], Case, Side]]:
        usual = usual_value(self._people)
        cases = []
        for number, (player, side) in enumerate(zip(self._people.to_dicts(), self._sides, strict=True)):
            slot, level = side.slot_of(number), player["mean_level"] or float(self._roster.slots.stand_in)
            case = Case(
                age=player["age"] or 25,
                is_keeper=player["position"] == "GK",
                place=None if slot is None else FIRST_CHOICE if slot < 11 else COVER,
                lead=level - self._standard,
                potential=(player["potential"] or level) - self._standard,
                chance=player["chance"] * (player["status"] != CONTRACT_OVER),
                ends=bool(player["ends"] or player["borrowed"]),
                years_left=None
                if player["player_id"] in self._roster.marked("staying")
                else player["years_left"],
                value=player["estimated_value"] or 0,
                fee=player["fee"] or 0,
                fee_in_a_year=player["fee_in_a_year"] or 0,
                replacement_fee=player["replacement_fee"],
                usual_value=usual,
            )
            cases.append((player, case, side))
        return cases

    def _side_of(self, who: pl.Expr) -> Side:
        levels = self._people.select(pl.when(who).then("next_level")).to_series().to_numpy()
        return Side(self._roster, self._people, levels)

    def _role(self, side: Side, number: int) -> str | None:
        """His place in words. If he is not on the pitch, it names the man who has that place there."""
        if (place := side.place_of(number)) is None:
            return None
        position, _, rank = place.partition(" ")
        role = f"our {'first-choice' if rank == FIRST_CHOICE else 'reserve'} {NAMES[position]}"
        if side is self._side:
            return f"is {role}"
        ousted = [
            name
            for other, name in enumerate(self._people["player"])
            if self._side.place_of(other) == place != side.place_of(other)
        ]
        return f"would be {role}" + (f" in place of {' or '.join(ousted)}" if ousted else "")

    def _reason(self, player: dict[str, Any], case: Case, advice: str, role: str | None) -> str:
        if player["status"] in (SIGNED, SIGNING):
            return "He is a new signing."
        if player["status"] == LEAVING:
            return "He is marked as leaving."
        fee, later = format_money(case.fee), format_money(case.fee_in_a_year)
        standing, replacing = self._standing(player, case, role), _replacing(case)
        falls = f"his fee falls from about {fee} to {later if case.fee_in_a_year else 'nothing'} in a year"
        if player["borrowed"]:
            then = "ask to keep him" if advice == KEEP else "let him go back"
            words = f"{standing}, so {then} when his loan ends"
        elif case.ends:
            ends = "the data says that his contract " + (
                "has ended" if player["status"] == CONTRACT_OVER else "ends"
            )
            words = f"{standing}, and {ends}" + f"; {replacing}" * (advice == RENEW and case.is_needed)
            if advice == RENEW and not case.is_needed:
                words += (
                    f"; he is worth about {format_money(case.value)}, too much to lose for nothing"
                    * case.is_asset
                )
        elif advice == RENEW:
            words = f"{standing}, and {falls}, so renew him or sell him now"
        elif advice == SELL:
            money = falls if case.fee_in_a_year < case.fee else f"he would fetch about {fee}"
            words = (
                f"{standing}, but {money} and {replacing}" if case.is_needed else f"{standing}, and {money}"
            )
        elif advice == LOAN_OUT:
            words = f"{standing}, and his chance to be a regular here is {case.chance:.0%}"
            words += f"; he should play at {listed(player['loan_clubs'])}" * bool(player["loan_clubs"])
        elif advice == RELEASE:
            words = f"{standing}, and he would fetch only about {fee}"
        else:
            words = standing + f"; {replacing}" * case.is_needed
        if player["status"] == AWAY:
            words += " (no plan counts on him, because he spent the season at another club)"
        elif case.place == FIRST_CHOICE and (player["minutes_share"] or 1) < _HARDLY_PLAYED:
            words += f" (but he played only {player['minutes']:,.0f} minutes)"
        return f"{words[0].upper()}{words[1:]}."

    def _standing(self, player: dict[str, Any], case: Case, role: str | None) -> str:
        if player["mean_level"] is None:
            return "he has played too little to be judged"
        if case.is_needed and role:
            lost: float = player["points_lost"]
            return f"he {role}" + f", worth {lost:.1f} points a season" * (lost >= 0.5)
        no_place = f"he {'is' if player['stays'] else 'would be'} neither a first choice nor cover"
        if case.is_needed:
            return f"{no_place}, but will probably play"
        standard = f"our usual regular's {self._standard:.0f}"
        if case.is_prospect:
            potential = case.potential + self._standard
            return f"he is {case.age}, with a potential of {potential:.0f} against {standard}"
        level = f"a level of {player['mean_level']:.0f} over the next two seasons, against {standard}"
        return f"he {role}, but with {level}" if role else f"{no_place}, with {level}"


def usual_value(squad: pl.DataFrame) -> float:
    """Of a member of the first team."""
    return float(squad.select(col("estimated_value").top_k(16).median()).item() or 0)


def _advice(player: dict[str, Any], case: Case) -> str:
    if player["status"] in (SIGNED, SIGNING):
        return KEEP
    if player["status"] == LEAVING:
        return SELL if case.fee and not case.ends else RELEASE
    # A borrowed man is not ours to renew, sell or lend.
    return (KEEP if case.is_needed or case.is_prospect else RELEASE) if player["borrowed"] else case.advice


def _at_stake(player: dict[str, Any], case: Case, advice: str) -> float:
    if advice == KEEP or player["borrowed"] or player["status"] == AWAY:
        return 0
    if case.ends:
        return float(player["estimated_value"] or 0) * (advice == RENEW)
    return max(case.fee - case.fee_in_a_year, 0)


def _replacing(case: Case) -> str:
    if case.replacement_fee is None:
        return "hardly anyone as good is within our reach"
    return f"a player as good would cost about {format_money(case.replacement_fee)}"


def _replacement_fees(roster: Roster, people: pl.DataFrame) -> pl.Series:
    """The middle fee of those nearest to his level. The cheapest would be the one that is most mispriced."""
    market = _market(roster.data, roster.place, roster.club["gender"])
    peers = (
        people.select("player_id", "position", his_level="level")
        .join(market, on="position")
        .filter(col("level") >= col("his_level") - 1)
        .sort("level", "row")
        .group_by("player_id", maintain_order=True)
        .head(_PEERS)
        .filter(pl.len().over("player_id") >= _FEWEST_PEERS)
    )
    fees = deals.terms(roster.data, peers["row"].to_numpy(), [roster.place])["fee"]
    usual = peers.with_columns(fees).group_by("player_id").agg(col("fee").median().round_sig_figs(2))
    return people.select("player_id").join(usual, on="player_id", how="left", maintain_order="left")["fee"]


@derived.in_memory()
def _market(data: View, place: Destination, gender: str | None) -> pl.DataFrame:
    """Regulars in their prime whom the club could get."""
    now = players_now(data).filter(
        col("age").fill_null(25).is_between(*_PRIME),
        col("club_id") != place.club_id,
        (col("gender") == pl.lit(gender, pl.String)).fill_null(True),
    )
    facts = data.full_profiles.select("position", "level", "minutes_share").with_row_index("row")
    facts = facts.hstack(deals.reach_of(data, place, False).select("within_reach"))[now["row"]]
    return facts.filter("within_reach", col("minutes_share").fill_null(1) >= REGULAR_SHARE)


def _loan_clubs(roster: Roster, player: dict[str, Any]) -> list[str]:
    """The strongest clubs of our country at which he would probably be a regular, or else the likeliest."""
    clubs = _first_teams(roster.data, roster.club["gender"]).filter(
        col("club_id") != roster.club["club_id"],
        col("country").eq_missing(roster.club["country"]),
        col("level") <= (player["level"] or 0) + 2,
    )
    if clubs.is_empty():
        return []
    places = [Destination.of(roster.data, club) for club in clubs.to_dicts()]
    moves = moves_to(roster.data, np.full(clubs.height, player["row"]), places)
    chances = prospects_of(roster.data, player["position"] == "GK").chance(moves)
    best = np.argsort(-chances.clip(max=_WOULD_PLAY), kind="stable")[:_LOAN_CLUBS]
    return [f"{places[n].team} ({places[n].competition})" for n in best if chances[n] >= _MAY_PLAY]


@derived.in_memory()
def _first_teams(data: View, gender: str | None) -> pl.DataFrame:
    """As last seen in their league's latest season, the strongest first."""
    leagues = data.competitions.filter(
        ~col("tournament"),
        col("age_group").fill_null("senior") == "senior",
        (col("gender") == pl.lit(gender, pl.String)).fill_null(True),
    )
    clubs = club_strengths(data).drop_nulls(["club_id", "level"])
    clubs = clubs.with_columns(end=each(clubs["season"], season_order, pl.Date))
    clubs = clubs.filter(col("end") == col("end").max().over("competition"))
    clubs = clubs.filter(col("end") == col("end").max().over("club_id")).unique(
        "club_id", maintain_order=True
    )
    return (
        clubs.filter(each(clubs["team"], is_first_team, pl.Boolean))
        .join(leagues.select("competition", "country"), on="competition")
        .sort(-col("level"), "club_id")
    )
