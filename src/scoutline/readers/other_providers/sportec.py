"""Sportec's events: put in order for kloppy, and given back the duels and crosses that it drops."""

import io
from datetime import datetime
from typing import Any

from kloppy import sportec
from lxml import etree

from scoutline.readers.other_providers.events import OFFSIDE, Row, both_sides
from scoutline.readers.other_providers.feeds import Feed, stream_of, xml_in, xml_text
from scoutline.readers.other_providers.files import MatchFiles

_LAST_ACTION_SECONDS = 5  # A kick may be timed just after the whistle.


def load(files: MatchFiles) -> Feed:
    root = xml_in(files.events).getroot()
    # Corrections are filed last, and kloppy takes an event's half from its place in the file.
    root[:] = sorted(root.iterchildren("Event"), key=lambda e: datetime.fromisoformat(e.get("EventTime")))
    for cross in root.iter("Cross"):
        cross.set("IsCross", "true")  # kloppy passes on attributes, and no names of elements.
    text = xml_text(files.sheet)
    competition = text("//General/@CompetitionName")
    return Feed(
        sportec.load_event(io.BytesIO(etree.tostring(root)), stream_of(files.sheet)),
        competition=competition,
        season=text("//General/@Season"),
        women="Frauen" in (competition or ""),
    )


def dialect(event: Any, row: Row) -> list[Row]:
    raw = event.raw_event or {}
    if event.period.end_timestamp and row["second"] > (whistle := event.period.duration.total_seconds()):
        if row.get("type") != "card" and row["second"] > whistle + _LAST_ACTION_SECONDS:
            return []
        row["second"] = whistle
    if event.event_name == "TacklingGame":
        return _duel(raw, row)
    if event.event_name == "Offside":
        row |= OFFSIDE
    elif event.event_name == "OtherBallAction":
        row["type"] = "clearance" if raw.get("DefensiveClearance") == "true" else "touch"
    elif row.get("type") == "foul":
        row["recipient"] = raw.get("Fouled")
    elif row.get("type") == "shot" and raw.get("xG"):
        row["provider_xg"] = float(raw["xG"])
    elif row.get("type") == "pass":
        row["high"] = raw.get("Height") == "high"
        if "IsCross" in raw:
            row["subtype"] = "cross"
        elif raw.get("GoalKeeperAction") == "throwOut":
            row["subtype"] = "hand"
    elif row.get("recovery"):
        kind = raw.get("Type", "").lower()
        row |= {"interception": kind == "interceptedball", "recovery": kind != "block"}
    return [row]


def _duel(raw: dict[str, str], row: Row) -> list[Row]:
    has_ball = {side: raw.get(f"{side}Role") == "withBallControl" for side in ("Winner", "Loser")}
    if raw.get("Type") == "air":
        subtype = "aerial"
    else:
        subtype = "attacking" if has_ball["Winner"] else "defending" if has_ball["Loser"] else "loose"
    row |= {"team_id": raw["WinnerTeam"], "player": raw["Winner"]}
    is_dribble = raw.get("WinnerResult") == "dribbledAround" or "DribbleEvaluation" in raw
    row["take_on"] = is_dribble and subtype in ("attacking", "defending")
    winner, loser = both_sides(row, subtype, raw["LoserTeam"], raw["Loser"])
    if subtype == "defending":
        winner["tackle"] = raw.get("WinnerResult") != "fouled"
        loser["success"] = raw.get("PossessionChange") == "false"
    return [winner, loser]
