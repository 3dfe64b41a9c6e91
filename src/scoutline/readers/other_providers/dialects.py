"""What kloppy's common model drops or blurs, taken from each provider's own event."""

from collections.abc import Callable
from typing import Any

from scoutline.readers.other_providers.events import OWN_GOAL, Row

_DISPOSSESSED: Row = {"type": "duel", "subtype": "attacking", "success": False, "won": False, "tackle": False}
_BLOCK: Row = {"type": "touch", "block": True}
_OFFSIDE: Row = {"type": "offside"}

_OPTA_TYPES: dict[int, Row] = {
    7: {"tackle": True, "success": True},  # Its outcome says only who has the ball afterwards.
    45: {"type": "duel", "subtype": "defending", "take_on": True, "success": False},
    50: _DISPOSSESSED,
    52: {"type": "touch"},
    59: {"type": "keeper_action", "subtype": "sweep", "success": True},
    61: {"type": "touch"},
    74: _BLOCK,
}
_OPTA_OFFSIDE_PASS, _OPTA_WHO_WAS_OFFSIDE, _OPTA_KEEPER_THROW = 2, 7, 123
_OPTA_FOUL = 4
_OPTA_KICK_OFF_MINUTES = {1: 0, 2: 45, 3: 90, 4: 105}
_OPTA_FLAGS = {195: "cut_back", 214: "big_chance", 328: "first_time"}


def _opta(event: Any, row: Row) -> list[Row]:
    raw = event.raw_event
    # kloppy times events by when they were logged. For one added later, only the match clock is right.
    on_clock = (raw.time_min - _OPTA_KICK_OFF_MINUTES.get(row["period"], 0)) * 60 + raw.time_sec
    if abs(on_clock - row["second"]) > 120:
        row["second"] = max(on_clock, 0)
    row["fouled"] = raw.type_id == _OPTA_FOUL and raw.outcome == 1
    row |= _BLOCK if event.event_name == "block" else _OPTA_TYPES.get(raw.type_id, {})
    row |= {flag: True for number, flag in _OPTA_FLAGS.items() if number in raw.qualifiers}
    if row.get("type") == "pass" and _OPTA_KEEPER_THROW in raw.qualifiers:
        row["subtype"] = "hand"
    if raw.type_id == _OPTA_OFFSIDE_PASS:
        return [row, _following(row, type="offside", player=raw.qualifiers.get(_OPTA_WHO_WAS_OFFSIDE))]
    return [row]


_WYSCOUT_TYPES: dict[str, Row] = {
    "touch": {"type": "touch"},
    "acceleration": {"type": "touch"},
    "offside": _OFFSIDE,
    "goalkeeper_exit": {"type": "keeper_action"},
}


def _wyscout(event: Any, row: Row) -> list[Row]:
    if (raw := event.raw_event) is None:
        return []
    kinds, duel = raw["type"]["secondary"], raw.get("groundDuel") or {}
    if "type" not in row:
        row |= _WYSCOUT_TYPES.get(raw["type"]["primary"], {})
    row["player"] = row["player"] or _id((raw["player"] or {}).get("id"))
    if row.get("type") == "duel" and "offensive_duel" in kinds:
        kept = bool(duel.get("keptPossession"))
        row |= _DISPOSSESSED | {
            "success": kept,
            "won": bool(duel.get("progressedWithBall") or row["won"]) and kept,
        }
        row["take_on"] = bool(duel.get("takeOn"))
    elif row.get("type") == "duel" and "defensive_duel" in kinds:
        row |= {
            "success": bool(duel.get("stoppedProgress")) or row["won"],
            "take_on": bool(duel.get("takeOn")),
        }
    elif row.get("subtype") == "loose":
        row |= dict.fromkeys(["success", "won"], "recovery" in kinds)
    # kloppy splits off the carry, or the interception, that is part of an event. What they share counts once.
    if str(event.event_id) == str(raw["id"]) and row.get("type") != "carry":
        row |= {"recovery": "recovery" in kinds, "block": "shot_block" in kinds}
    foul = raw.get("infraction") or {}
    if row.get("type") == "foul":
        row["card"] = "red" if foul.get("redCard") else "yellow" if foul.get("yellowCard") else None
        row["recipient"] = _id((foul.get("opponent") or {}).get("id"))
    return [] if row.get("type") == "card" and raw["type"]["primary"] == "infraction" else [row]


def _sportec(event: Any, row: Row) -> list[Row]:
    raw = event.raw_event or {}
    if row.get("type") == "foul":
        row["recipient"] = raw.get("Fouled")
    if row.get("type") == "shot" and raw.get("xG"):
        row["provider_xg"] = float(raw["xG"])
    return [row | {"Offside": _OFFSIDE, "OtherBallAction": {"type": "touch"}}.get(event.event_name, {})]


_DATAFACTORY_OWN_GOAL = 10
_DATAFACTORY_TYPES: dict[str, Row] = {
    "clearances": {"type": "clearance"},
    "offsides": _OFFSIDE,
    "goalkick": {"type": "pass", "subtype": "simple", "set_piece": "goal_kick"},
}


def _datafactory(event: Any, row: Row) -> list[Row]:
    if row.get("type") == "shot" and event.raw_event["type"] == _DATAFACTORY_OWN_GOAL:
        return [row | OWN_GOAL]
    if row.get("type") == "foul":
        row["recipient"] = _id(event.raw_event.get("recvId"))
    return [row | _DATAFACTORY_TYPES.get(event.event_name, {})]


def _metrica(event: Any, row: Row) -> list[Row]:
    raw = event.raw_event
    subtypes = raw["subtypes"] if isinstance(raw["subtypes"], list) else [raw["subtypes"]]
    marks = {subtype["name"] for subtype in subtypes if subtype}
    # Its metadata lists tracks, which need not carry the ids that the events use.
    row |= {"player": raw["from"]["id"], "name": raw["from"]["name"]}
    if row.get("type") == "pass" and row["success"] and raw["to"]:
        row["recipient"] = raw["to"]["id"]
    if row.get("type") == "pass" and "CROSS" in marks:
        row["subtype"] = "cross"
    if row.get("type") == "foul":  # kloppy takes the man who was fouled for the one who fouled.
        return []
    if event.event_name == "CHALLENGE" and "FAULT" in marks:
        row |= {"fouled": True} if "WON" in marks else {"type": "foul"}
    elif event.event_name == "CHALLENGE":
        won = "WON" in marks
        tackle = "defending" if won else "attacking"
        subtype = "aerial" if "AERIAL" in marks else tackle if "TACKLE" in marks else "loose"
        row |= {
            "type": "duel",
            "subtype": subtype,
            "success": won,
            "won": won,
            "tackle": subtype == "defending",
        }
    elif event.event_name == "CARD":
        row |= {"type": "card", "card": "yellow" if "YELLOW" in marks else "red"}
    elif row.get("recovery"):
        row |= {"interception": "INTERCEPTION" in marks, "block": "BLOCKED" in marks}
    return [row]


def _impect(event: Any, row: Row) -> list[Row]:
    raw = event.raw_event or {}
    row |= {"BLOCK": _BLOCK, "OFFSIDE": _OFFSIDE, "RECEPTION": {"type": "touch"}}.get(event.event_name, {})
    # kloppy reads a foot of unknown side as the right one.
    if raw.get("bodyPartExtended") == "FOOT":
        row["body_part"] = None
    if row.get("type") == "pass" and "CROSS" in (raw.get("action") or ""):
        row["subtype"] = "cross"
    if row.get("subtype") == "defending" and not row["won"]:
        row |= _DISPOSSESSED
    return [row]


def _id(number: object) -> str | None:
    return str(number) if number else None


def _following(row: Row, **facts: Any) -> Row:
    when = {key: row[key] for key in ("period", "second", "team_id")}
    return {**when, "x": row.get("end_x"), "y": row.get("end_y"), **facts}


DIALECTS: dict[str, Callable[[Any, Row], list[Row]]] = {
    "opta": _opta,
    "statsperform": _opta,
    "wyscout v3": _wyscout,
    "sportec": _sportec,
    "datafactory": _datafactory,
    "metrica": _metrica,
    "impect": _impect,
}
