"""What kloppy's common model drops or blurs, taken from each provider's own event."""

from typing import Any

from scoutline.domain import pitch
from scoutline.readers.other_providers.events import (
    DISPOSSESSED,
    OFFSIDE,
    OWN_GOAL,
    Row,
    both_sides,
    player_number,
)

_BLOCK: Row = {"type": "touch", "block": True}

_OPTA_TYPES: dict[int, Row] = {
    7: {"tackle": True, "success": True},  # Its outcome says only who has the ball afterwards.
    45: {"type": "duel", "subtype": "defending", "take_on": True, "success": False},
    50: DISPOSSESSED,
    52: {"type": "touch"},
    59: {"type": "keeper_action", "subtype": "sweep", "success": True},
    61: {"type": "touch"},
    74: _BLOCK,
}
_OPTA_OFFSIDE_PASS, _OPTA_WHO_WAS_OFFSIDE, _OPTA_KEEPER_THROW = 2, 7, 123
_OPTA_FOUL = 4
_OPTA_KICK_OFF_MINUTES = {1: 0, 2: 45, 3: 90, 4: 105}
_OPTA_FLAGS = {195: "cut_back", 214: "big_chance", 328: "first_time"}


def opta(event: Any, row: Row) -> list[Row]:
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


_DATAFACTORY_OWN_GOAL = 10
_DATAFACTORY_TYPES: dict[str, Row] = {
    "clearances": {"type": "clearance"},
    "offsides": OFFSIDE,
    "goalkick": {"type": "pass", "subtype": "simple", "set_piece": "goal_kick"},
}


def datafactory(event: Any, row: Row) -> list[Row]:
    if row.get("type") == "shot" and event.raw_event["type"] == _DATAFACTORY_OWN_GOAL:
        return [row | OWN_GOAL]
    if row.get("type") == "foul":
        row["recipient"] = player_number(event.raw_event.get("recvId"))
    return [row | _DATAFACTORY_TYPES.get(event.event_name, {})]


def metrica(event: Any, row: Row) -> list[Row]:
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


def impect(event: Any, row: Row) -> list[Row]:
    raw = event.raw_event or {}
    row |= {"BLOCK": _BLOCK, "OFFSIDE": OFFSIDE, "RECEPTION": {"type": "touch"}}.get(event.event_name, {})
    # kloppy reads a foot of unknown side as the right one.
    if raw.get("bodyPartExtended") == "FOOT":
        row["body_part"] = None
    if row.get("type") == "pass" and ("CROSS" in raw["action"] if raw.get("action") else _looks_crossed(row)):
        row["subtype"] = "cross"
    if row.get("type") == "duel" and row["team_id"] != str(raw["squadId"]):
        # kloppy gives the loser the winner's place, though he attacks the other way.
        return [_mirrored(row | (DISPOSSESSED if row["subtype"] == "defending" else {}))]
    has_own_duel = raw.get("actionType") in ("GROUND_DUEL", "LOOSE_BALL_REGAIN")
    if not raw.get("duel") or has_own_duel or str(event.event_id) != str(raw["id"]):
        return [row]
    # He won a duel as he took, carried or played the ball.
    [others] = [team.team_id for team in event.dataset.metadata.teams if team.team_id != row["team_id"]]
    subtype = "aerial" if raw["duel"]["duelType"] == "AERIAL_DUEL" else "attacking"
    winner, loser = both_sides(row, subtype, others, player_number(raw["duel"]["playerId"]))
    return [_mirrored(loser), winner, row]


def _looks_crossed(row: Row) -> bool:
    """From beside the penalty area into it, for a file that does not name its passes."""
    if row.get("x") is None or row.get("end_x") is None:
        return False
    is_wide = abs(row["y"] - pitch.WIDTH / 2) > pitch.BOX_WIDTH / 2 and row["x"] > 2 * pitch.LENGTH / 3
    into_box = (
        abs(row["end_y"] - pitch.WIDTH / 2) < pitch.BOX_WIDTH / 2
        and row["end_x"] > pitch.LENGTH - pitch.BOX_DEPTH
    )
    return bool(is_wide and into_box and not row["set_piece"])


def _mirrored(row: Row) -> Row:
    return row if row.get("x") is None else row | {"x": pitch.LENGTH - row["x"], "y": pitch.WIDTH - row["y"]}


def _following(row: Row, **facts: Any) -> Row:
    when = {key: row[key] for key in ("period", "second", "team_id")}
    return {**when, "x": row.get("end_x"), "y": row.get("end_y"), **facts}
