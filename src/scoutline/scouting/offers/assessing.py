"""`assess`: what each offered player would be to us."""

from typing import Any

import numpy as np
import polars as pl

from scoutline.data.clubs import find_club, our_club
from scoutline.data.deals import ANY_BUYER
from scoutline.data.players import Players
from scoutline.data.recognising import Match
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.currency import SIGN, Amount, Currency, current
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import NAMES
from scoutline.domain.text import format_money, plural
from scoutline.readers.tables.money import in_euros
from scoutline.scouting.ability.future import chances_of_reaching
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.typed import FREE, plausible
from scoutline.scouting.money.costs import costs
from scoutline.scouting.offers.message import Offer
from scoutline.scouting.offers.naming import offered
from scoutline.scouting.offers.questions import Assess
from scoutline.scouting.reports.dossiers import Dossier, dossiers
from scoutline.scouting.reports.views import summary
from scoutline.scouting.squads.depth import Side
from scoutline.scouting.squads.questions import Squad
from scoutline.scouting.squads.review import Review

WHICH = "Who is meant?"
_WHO = ("player_id", "player", "team", "competition", "position", "age")
_SHOWN = (*_WHO, "level", "potential", "estimated_value")
_ROWS = pl.Schema(
    {"row": pl.Int64()}
    | dict.fromkeys(
        ["asked", "player_id", "player", "verdict", "reason", "team", "competition", "position"], pl.String()
    )
    | {"age": pl.Int64(), "starts": pl.Boolean(), "is_loan": pl.Boolean(), "need": pl.String()}
    | dict.fromkeys(["level", "projected_level", "chance", "potential", "reaches"], pl.Float64())
    | dict.fromkeys(["estimated_value", "asking_price", "wage", "fee", "fee_low", "fee_high"], pl.Float64())
    | dict.fromkeys(
        ["price", "scouts", "availability", "stage", "target", "name", "asking_price_typed"], pl.String()
    )
    | dict.fromkeys(["wage_typed", "offer"], pl.String())
)
_CANDIDATES = ("row", "asked", *_WHO)
_HEADLINE = ("row", "asked", "player", "verdict", "potential", "reason")
_LIKELY = 0.5
_OLDEST_PROSPECT = 23


def assess(data: View, asked: Assess) -> Answer:
    pairs, notes = offered(data, asked)
    club = find_club(data, asked.for_team, "for_team") if asked.for_team else our_club(data)
    review = Review(data, Squad(team=club["club_id"])) if club else None
    if not review:
        notes.append(Notice("no_club", "To see who would start, set your club with {command:club}."))
    ids = list(dict.fromkeys(person.player_id for _, match in pairs for person in match.candidates))
    now = players_now(data).filter(pl.col("player_id").is_in(ids))
    facts = {
        player["player_id"]: player
        for player in Players(data).table(_SHOWN, now["row"].to_numpy()).to_dicts()
    }
    sure = now.filter(pl.col("player_id").is_in([match.sure.player_id for _, match in pairs if match.sure]))
    figures = dict(zip(sure["player_id"], _figures(data, sure, review), strict=True))
    rows, candidates = [], []
    for number, (offer, match) in enumerate(pairs, 1):
        row: dict[str, Any] = {
            "row": number,
            "asked": offer.asked,
            "name": offer.name,
            "is_loan": offer.is_loan,
            "offer": offer.lines or None,
        }
        row |= _amount(offer, "asking_price", notes) | _amount(offer, "wage", notes)
        if match.sure:
            row |= facts[match.sure.player_id] | figures[match.sure.player_id]
            row |= _judged(row)
        else:
            candidates += (people := [row | facts[person.player_id] for person in match.candidates])
            row |= _not_known(match, people) | {"team": None if people else offer.team}
        rows.append(row)
    details = {WHICH: pl.DataFrame(candidates).select(_CANDIDATES)} if candidates else {}
    if candidates:
        notes.append(Notice("how", "Where several fit, add his club to the name, or use {option:choose}."))
    title = f"{plural(len(rows), 'player')} offered" + (f" to {club['team']}" if club else "")
    return Answer(title, pl.DataFrame(rows, _ROWS), tuple(notes), _HEADLINE, details)


def _figures(data: View, now: pl.DataFrame, review: Review | None) -> list[dict[str, Any]]:
    """For some rows of `players_now`: our estimate of the fee, the department's view, and his place here."""
    if now.is_empty():
        return []
    rows = now["row"].to_numpy()
    # An asking price on the board must not come back as our estimate.
    table = costs(data, rows, [review.roster.place if review else ANY_BUYER], with_board=False)
    table = table.select("fee", "fee_low", "fee_high", "loan_fee", "loan_fee_high", "obstacle")
    found = [
        player | {"dossier": dossier}
        for player, dossier in zip(
            table.to_dicts(), dossiers(data, data.profiles[rows].to_dicts()), strict=True
        )
    ]
    if not review:
        return found
    people = review.roster.people(now)
    levels, chances = review.roster.ahead(people, 1)
    reaches = chances_of_reaching(data, rows, review.roster.place)
    for n, player in enumerate(found):
        player["is_ours"] = people["player_id"][n] in review.people.filter("stays")["player_id"]
        if np.isfinite(levels[n, 0]):
            player |= {"projected_level": levels[n, 0], "chance": round(chances[n], 3), "reaches": reaches[n]}
            player |= _place(review, people[n], levels[n, 0])
    return found


def _place(review: Review, him: pl.DataFrame, level: float) -> dict[str, Any]:
    """Where he would stand in next season's side, and the need that this meets."""
    ours = review.people.filter("stays")
    people = pl.concat([ours.select("player", "positions"), him.select("player", "positions")])
    side = Side(review.roster, people, np.append(ours["level_in_1"].to_numpy(), level))
    slot, positions = side.slot_of(ours.height), review.roster.slots.positions
    if slot is None:
        return {"starts": False, "place": None}
    place = f"start at {NAMES[positions[slot]]}" if slot < 11 else f"be the cover at {NAMES[positions[slot]]}"
    needs = [
        f"no. {need['rank']}, {NAMES[need['position']]}"
        for need in review.needs.filter(position=positions[slot]).to_dicts()
        if slot < 11 or any(why.endswith(" cover") for why in need["why"])
    ]
    place += _displaced(review, side, slot)
    return {"starts": slot < 11, "place": place, "need": next(iter(needs), None)}


def _displaced(review: Review, side: Side, slot: int) -> str:
    """Who drops out of the eleven. He may play elsewhere, if others change places."""
    positions = review.roster.slots.positions
    was, now = (
        {man["player"]: positions[n] for n in range(11) if (man := s.man(n))} for s in (review.ahead, side)
    )
    if not (dropped := next((name for name in was if name not in now), None)):
        return ""
    if was[dropped] != positions[slot]:
        moves = [f"{name} would move to {NAMES[at]}" for name, at in now.items() if was.get(name, at) != at]
        return ". ".join(["", *moves, f"{dropped} ({NAMES[was[dropped]]}) would drop out of the eleven"])
    own = review.people.filter(player=dropped)["position"][0]
    return f", ahead of {dropped}" + f", who fills in there but usually plays at {NAMES.get(own)}" * (
        own in NAMES and own != was[dropped]
    )


def _judged(player: dict[str, Any]) -> dict[str, Any]:
    dossier: Dossier = player["dossier"]
    is_prospect = (player["age"] or 99) <= _OLDEST_PROSPECT and (player.get("reaches") or 0) >= _LIKELY
    verdicts = {
        "ours already": player.get("is_ours"),
        "not available": dossier.unavailable,
        "no level": player["level"] is None,
        "found": "starts" not in player,
        "would start": player.get("starts"),
        "for the future": is_prospect,
        "cover": player.get("place"),
        "would not play": True,
    }
    verdict, price = next(name for name, holds in verdicts.items() if holds), _price(player)
    reasons: list[Any] = [
        dossier.unavailable and f"He is {dossier.unavailable}.",
        "place" in player
        and f"Next season he would {player['place'] or 'be neither a first choice nor cover'}.",
        player.get("need") and f"That is our need {player['need']}.",
        player["level"] is None and "The data has too little on him.",
        is_prospect
        and not player["starts"]
        and f"The chance that he reaches our standard within three years is {player['reaches']:.0%}.",
        price and f"The asking price is {price}.",
        player["is_loan"] and _usual_loan_fee(player),
        not price
        and player["fee"]
        and f"We estimate the fee of a transfer at {format_money(player['fee'])}.",
        dossier.target
        and dossier.target.asking_price
        and f"On our board his price is {format_money(dossier.target.asking_price)}.",
        player["obstacle"] and "starts" in player and f"Check the offer: {player['obstacle']}.",
        dossier.reports and f"Our scouts: {summary(dossier.reports)}.",
    ]
    return {
        "verdict": verdict,
        "reason": "He is in our squad."
        if player.get("is_ours")
        else " ".join(filter(None, reasons)) or f"His level is {player['level']:.0f}.",
        "price": price,
        "scouts": summary(dossier.reports) or None,
        "availability": dossier.unavailable and str(dossier.unavailable),
        "stage": dossier.target and dossier.target.stage,
        "target": dossier.target and dossier.target.handle,
    }


def _price(player: dict[str, Any]) -> str | None:
    """The asking price against the fees that eight such deals in ten have."""
    if player["asking_price"] is None or player["fee"] is None or player["is_loan"]:
        return None
    if not player["fee"]:
        return "too high if his contract ends, as the data says" if player["asking_price"] else None
    usual = f"our estimate of {format_money(player['fee_low'])} to {format_money(player['fee_high'])}"
    if player["asking_price"] > player["fee_high"]:
        return f"above {usual}"
    return f"{'below' if player['asking_price'] < player['fee_low'] else 'within'} {usual}"


def _usual_loan_fee(player: dict[str, Any]) -> str | None:
    if player["loan_fee"] is None:
        return None
    usual, high = (format_money(player[key]) for key in ("loan_fee", "loan_fee_high"))
    words = f"Such a loan costs about {usual}" if player["loan_fee"] else "Most such loans have no fee"
    return words + f", and one in ten costs more than {high}" * bool(player["loan_fee_high"]) + "."


def _not_known(match: Match, people: list[dict[str, Any]]) -> dict[str, Any]:
    if not match.candidates:
        return {"verdict": "not found", "reason": "Nobody in the data has that name."}
    names = [f"{player['player']} ({player['team'] or 'no club'})" for player in people[:3]]
    more = ", or another player" * (len(people) > 3)
    return {"verdict": "which one?", "reason": f"Is he {' or '.join(names)}{more}?"}


def _amount(offer: Offer, column: str, notes: list[str]) -> dict[str, Any]:
    """His price or his weekly wage. A range counts as its middle. A bad one must not cost the other rows."""
    text, what = (offer.wage, "wage") if column == "wage" else (offer.price, "fee")
    if not text:
        return {column: None}
    sign, amount = SIGN.search(text), Amount(0, current().code)
    try:
        if not text.lower().startswith(FREE):
            code = current().code_for(sign[0]) if sign else amount.currency
            value = in_euros(pl.Series([SIGN.sub("", text).strip()]), False, Currency())[0] or 1
            if what == "wage":
                if not offer.wages_a_year:
                    raise InputError("The agent does not say if it is for a week, a month or a year.")
                value = round(value * offer.wages_a_year / 52) or 1
            amount = plausible(Amount(value, code), what)
    except InputError as error:
        words = "The {what} of {name} is left out. {why}"
        notes.append(Notice("no_price", words, what=what, name=offer.name, why=error.notice))
        return {column: None}
    return {column: amount.euros(), f"{column}_typed": str(amount)}
