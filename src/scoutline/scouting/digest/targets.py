"""News of the board's targets, and of our own players' contracts."""

import dataclasses
import datetime as dt
from collections.abc import Iterator
from textwrap import shorten
from typing import Any

import polars as pl
from msgspec.structs import replace

from scoutline.data.deals import ENDING
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.text import format_day, one_line
from scoutline.scouting.board import facts
from scoutline.scouting.board.reading import Card
from scoutline.scouting.department.players import handle
from scoutline.scouting.digest.lines import KINDS, Line, his_page, link
from scoutline.scouting.reports.views import disagreements
from scoutline.store import files
from scoutline.store.department import Facts

_LONGEST_NOTE = 300


def to_remember(was: Facts | None, card: Card) -> Facts:
    """A level that creeps up is news once it has gone far enough."""
    now = facts.facts_of(card.profile) or Facts()
    is_same = was and was.level and now.level and abs(now.level - was.level) < facts.LEAST_LEVEL_CHANGE
    return replace(now, level=was.level) if was and is_same else now


def of_target(card: Card, was: Facts | None, is_yours: bool) -> Iterator[Line]:
    """His owner is told of him once, and again whenever the note changes."""
    who = card.who.columns | ({"team": card.profile["team"]} if card.profile else {})
    lines = _news_of(card, was, who)
    if not is_yours:
        yield from lines
        return
    note = one_line(card.target.note or "")
    news = f"He is your target, at the stage {card.stage.name}."
    news += " No scout has reported on him." * (not card.dossier.reports)
    news += f" Note: {shorten(note, _LONGEST_NOTE, placeholder=' …')}" * bool(note)
    form = link("reports", "new", player=who["player_id"], dataset=who["dataset"])
    key = f"yours:{card.target.id}:{files.digest(note.encode())}"
    yield Line("yours", who, news, "Write a report", form, key, is_yours=True)
    for line in (line for line in lines if line.kind != "unscouted"):
        yield dataclasses.replace(line, news=f"Your target. {line.news}", is_yours=True)


def _news_of(card: Card, was: Facts | None, who: dict[str, Any]) -> Iterator[Line]:
    now, reports = facts.facts_of(card.profile), card.dossier.reports
    target, key = (
        ("Open the target", link("board", "target", player=handle(card.target.player))),
        card.target.id,
    )
    subject = {"player": who["player_id"], "dataset": who["dataset"]}
    if out := card.dossier.unavailable:
        yield Line("unavailable", who, f"He is {out}.", *target, f"unavailable:{key}:{out.status}")
    if was and was != Facts() and not now:
        yield Line("unseen", who, "He is no longer found in the data.", *target)
    elif was and now and was != Facts() and (changes := facts.changes(was, now) + _minutes(was, now)):
        kinds = (change.replace(facts.PRICE, "value").split()[0].lower() for change in changes)
        kind = min(kinds, key=list(KINDS).index)
        yield Line(kind, who, ". ".join(changes) + ".", *target)
    if day := card.profile.get("last_seen"):
        news = f"The latest data lacks him. What we know of him is from {day:%B %Y}."
        yield Line("unseen", who, news, *target, f"unseen:{key}:{day}")
    elif now and card.who.data and (ending := _ending(_today(card.who.data, who["player_id"]))):
        news = f"His contract {ending}"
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


def our_contracts(data: View, club_id: str) -> dict[str, dt.date]:
    return dict(_ours(data, club_id)["player_id", "contract_until"].rows())


def of_our_contracts(data: View, club_id: str, was: dict[str, dt.date]) -> Iterator[Line]:
    """The players with most minutes first."""
    gone = players_now(data).filter(
        pl.col("player_id").is_in(list(was)), pl.col("club_id").ne_missing(club_id)
    )
    ours = pl.concat([_ours(data, club_id), gone])
    ours = ours.hstack(data.profiles.select("player", "minutes", played_for="club_id")[ours["row"]])
    for player in ours.sort("minutes", "player_id", descending=True, nulls_last=True).to_dicts():
        who = {name: player[name] for name in ("player_id", "player", "team")} | {"dataset": data.name}
        end, action = player["contract_until"], ("See him", his_page(who))
        if player["club_id"] != club_id:
            is_unseen = player["played_for"] == club_id and not player["club_id"]
            at = "on loan at" if player["on_loan"] else "at"
            where = "The data no longer has him" if is_unseen else f"He is now {at} {player['team']}, and not"
            yield Line("own departure", who, f"{where} in our squad.", *action)
            continue
        if (old := was.get(player["player_id"], end)).replace(day=1) != end.replace(day=1):
            change = "has been extended" if end > old else "now ends earlier"
            news = f"His contract with us {change}: {old:%b %Y} → {end:%b %Y}."
            yield Line("own renewal", who, news, *action)
        if ending := _ending(player):
            key = f"ours:{player['player_id']}:{end}"
            yield Line("own contract", who, f"His contract with us {ending}", *action, key)


def _ours(data: View, club_id: str) -> pl.DataFrame:
    ours = players_now(data).filter(~pl.col("borrowed").fill_null(False), club_id=club_id)
    return ours.drop_nulls("contract_until")


def _today(data: View, player_id: str) -> dict[str, Any]:
    return players_now(data).filter(player_id=player_id).row(0, named=True)


def _ending(player: dict[str, Any]) -> str | None:
    """For a row of `players_now`. As in a deal, it is judged on the data's day and not the machine's."""
    end, day = player["contract_until"], player["day"]
    if not (end and day and ENDING[0] <= (end - day).days / 365.25 <= ENDING[1]):
        return None
    state = "ran out on" if end < day else "is in its last six months. It ends on"
    return f"{state} {format_day(end)}, by the data of {day:%B %Y}."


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
