"""News of the board's targets, and of our own players' contracts."""

import datetime as dt
from collections.abc import Iterator

import polars as pl
from msgspec.structs import replace

from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.text import format_day
from scoutline.scouting.board import facts
from scoutline.scouting.board.reading import Card
from scoutline.scouting.department.players import handle
from scoutline.scouting.digest.lines import KINDS, Line, his_page, link
from scoutline.scouting.reports.views import disagreements
from scoutline.store.department import Facts


def to_remember(was: Facts | None, card: Card) -> Facts:
    """A level that creeps up is news once it has gone far enough."""
    now = facts.facts_of(card.profile) or Facts()
    is_same = was and was.level and now.level and abs(now.level - was.level) < facts.LEAST_LEVEL_CHANGE
    return replace(now, level=was.level) if was and is_same else now


def of_target(card: Card, was: Facts | None) -> Iterator[Line]:
    now, reports = facts.facts_of(card.profile), card.dossier.reports
    who = card.who.columns | ({"team": now.team} if now else {})
    target, key = (
        ("Open the target", link("board", "target", player=handle(card.target.player))),
        card.target.id,
    )
    subject = {"player": who["player_id"], "dataset": who["dataset"]}
    if out := card.dossier.unavailable:
        yield Line("unavailable", who, f"He is {out}.", *target, f"unavailable:{key}:{out.status}")
    if was and was != Facts() and not now:
        yield Line("club", who, "He is no longer found in the data.", *target)
    elif was and now and was != Facts() and (changes := facts.changes(was, now) + _minutes(was, now)):
        kind = min((change.split()[0].lower() for change in changes), key=list(KINDS).index)
        yield Line(kind, who, ". ".join(changes) + ".", *target)
    if now and now.contract_until and _is_ending(now.contract_until):
        news = f"His contract is in its last six months. It ends on {format_day(now.contract_until)}."
        yield Line("contract", who, news, *target, f"contract:{key}:{now.contract_until}")
    if out:
        return
    if not reports:
        news = f"He is at the stage {card.stage.name}, and no scout has reported on him."
        yield Line(
            "unscouted", who, news, "Write a report", link("reports", "new", **subject), f"unscouted:{key}"
        )
    for words in disagreements(reports, card.profile):
        yield Line(
            "disagreement",
            who,
            words,
            "Read the reports",
            link("reports", "on", **subject),
            f"views:{key}:{words}",
        )


def own_contracts(data: View, club_id: str) -> Iterator[Line]:
    """The players with most minutes first."""
    ours = (
        players_now(data)
        .filter(~pl.col("borrowed").fill_null(False), club_id=club_id)
        .drop_nulls("contract_until")
    )
    ours = ours.hstack(data.profiles.select("player", "minutes")[ours["row"]])
    for player in ours.sort("minutes", "player_id", descending=True, nulls_last=True).to_dicts():
        if _is_ending(end := player["contract_until"]):
            who = {name: player[name] for name in ("player_id", "player", "team")} | {"dataset": data.name}
            news = f"His contract with us is in its last six months. It ends on {format_day(end)}."
            yield Line(
                "own contract", who, news, "See him", his_page(who), f"ours:{player['player_id']}:{end}"
            )


def _is_ending(end: dt.date) -> bool:
    today = dt.date.today()
    months = 12 * (end.year - today.year) + end.month - today.month
    return today <= end and (months, end.day) < (6, today.day)


def _minutes(was: Facts, now: Facts) -> list[str]:
    if (
        was.minutes is None
        or now.minutes is None
        or (was.season, round(was.minutes)) == (now.season, round(now.minutes))
    ):
        return []
    if was.season != now.season:
        return [f"Minutes {now.minutes:,.0f} in {now.season}"]
    return [f"Minutes {was.minutes:,.0f} → {now.minutes:,.0f}"]
