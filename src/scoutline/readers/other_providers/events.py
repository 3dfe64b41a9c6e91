"""kloppy's events as ours. Its words for types, results and qualifiers are used by name."""

from typing import Any

from scoutline.domain import pitch

Row = dict[str, Any]

_TYPES: dict[str, Row] = {
    "PASS": {"type": "pass"},
    "SHOT": {"type": "shot"},
    "CARRY": {"type": "carry", "success": True},
    "DUEL": {"type": "duel"},
    "TAKE_ON": {"type": "duel", "subtype": "attacking", "take_on": True},
    "CLEARANCE": {"type": "clearance"},
    "INTERCEPTION": {"type": "touch", "interception": True},
    "RECOVERY": {"type": "touch", "recovery": True},
    "MISCONTROL": {"type": "touch", "miscontrol": True},
    "PRESSURE": {"type": "pressure"},
    "FOUL_COMMITTED": {"type": "foul"},
    "CARD": {"type": "card"},
}
_SET_PIECES = {
    "CORNER_KICK": "corner",
    **{name: name.lower() for name in ("FREE_KICK", "THROW_IN", "GOAL_KICK", "KICK_OFF", "PENALTY")},
}
_BODY_PARTS = {
    "HEAD": "head",
    "HEAD_OTHER": "head",
    "LEFT_FOOT": "left_foot",
    "RIGHT_FOOT": "right_foot",
    "OTHER": "other",
    "KEEPER_ARM": "other",
}
# The first that fits.
_PASSES = {
    "CROSS": "cross",
    "CORNER_KICK": "cross",
    "THROW_IN": "simple",
    "KEEPER_ARM": "hand",
    "HAND_PASS": "hand",
    "HEAD": "head",
    "HEAD_PASS": "head",
    "THROUGH_BALL": "smart",
    "SMART_PASS": "smart",
    "LAUNCH": "launch",
    "HIGH_PASS": "high",
    "CHIPPED_PASS": "high",
}
_KEEPER_ACTIONS = {"CLAIM": "claim", "PUNCH": "punch", "SMOTHER": "sweep"}
_CARDS = {"FIRST_YELLOW": "yellow", "SECOND_YELLOW": "second_yellow", "RED": "red"}
DISPOSSESSED: Row = {"type": "duel", "subtype": "attacking", "success": False, "won": False, "tackle": False}
OFFSIDE: Row = {"type": "offside"}
_OPPOSITE = {"attacking": "defending", "defending": "attacking"}


def player_number(number: object) -> str | None:
    return str(number) if number else None


def both_sides(at: Row, subtype: str, losers: str, loser: str | None) -> tuple[Row, Row]:
    """A duel that is logged once, as the winner's event and the loser's. `at` is the winner's moment."""
    duel = {key: at.get(key) for key in ("period", "second", "x", "y", "take_on")} | {"type": "duel"}
    won = {"team_id": at["team_id"], "player": at["player"], "subtype": subtype, "success": True, "won": True}
    lost = {"team_id": losers, "player": loser, "success": False, "won": False}
    return duel | won, duel | lost | {"subtype": _OPPOSITE.get(subtype, subtype)}


def translated(event: Any) -> Row:
    """Our columns for one event, as the pitch lies in the file. It has no `type` if we do not keep it."""
    kind = event.event_type.name
    result = event.result.name if event.result else None
    marks = {_mark(qualifier) for qualifier in event.qualifiers or []}
    row: Row = {
        "period": event.period.id,
        "second": event.timestamp.total_seconds(),
        "team_id": event.team.team_id if event.team else None,
        "player": event.player.player_id if event.player else None,
        "set_piece": _first(marks, _SET_PIECES) if kind in ("PASS", "SHOT") else None,
        "body_part": _first(marks, _BODY_PARTS),
        "counter_attack": "CounterAttackQualifier" in marks,
        "under_pressure": "UnderPressureQualifier" in marks,
        **_point(event.coordinates),
        **_TYPES.get(kind, {}),
    }
    if kind == "PASS":
        row |= _pass(event, result, marks)
    elif kind == "SHOT":
        row |= _shot(event, result)
    elif kind == "CARRY":
        row |= _point(event.end_coordinates, "end_")
    elif kind == "TAKE_ON":
        row |= {"success": result == "COMPLETE", "won": result == "COMPLETE"}
    elif kind == "DUEL":
        subtype = _first(marks, {"AERIAL": "aerial", "LOOSE_BALL": "loose"}) or "defending"
        row |= {"subtype": subtype, "success": result != "LOST", "won": result == "WON"}
        row |= {"tackle": subtype == "defending" and result == "WON", "sliding": "SLIDING_TACKLE" in marks}
    elif kind == "CARD":
        row["card"] = _CARDS.get(event.card_type.name) if event.card_type else None
    elif kind == "GOALKEEPER" and (action := _first(marks, _KEEPER_ACTIONS)):
        # Saves are left out here and taken from the shots: few providers log the keeper who was beaten.
        row |= {"type": "keeper_action", "subtype": action, "success": True}
    return row


def _pass(event: Any, result: str | None, marks: set[str | None]) -> Row:
    subtype = _first(marks, _PASSES) or "simple"
    receiver = event.receiver_player if result == "COMPLETE" else None
    return {
        "subtype": subtype,
        "success": result == "COMPLETE" if result else None,
        "recipient": receiver.player_id if receiver else None,
        "high": bool(marks & {"HIGH_PASS", "CHIPPED_PASS", "LAUNCH"}),
        "through_ball": "THROUGH_BALL" in marks,
        "assist": "ASSIST" in marks,
        "key_pass": "SHOT_ASSIST" in marks and "ASSIST" not in marks,
        **({"body_part": "head"} if subtype == "head" else {}),
        **_point(event.receiver_coordinates, "end_"),
    }


def _shot(event: Any, result: str | None) -> Row:
    if result == "OWN_GOAL":
        return OWN_GOAL
    on_target = result in ("GOAL", "SAVED")
    return {
        "goal": result == "GOAL",
        "on_target": on_target,
        "success": on_target,
        "blocked": result == "BLOCKED",
        "provider_xg": next((s.value for s in event.statistics or [] if s.name == "xG"), None),
    }


OWN_GOAL: Row = {
    "type": "touch",
    "own_goal": True,
    **dict.fromkeys(["goal", "on_target", "success", "set_piece", "provider_xg"]),
}


def _mark(qualifier: Any) -> str | None:
    return type(qualifier).__name__ if qualifier.value is True else getattr(qualifier.value, "name", None)


def _first(marks: set[str | None], names: dict[str, str]) -> str | None:
    return next((ours for theirs, ours in names.items() if theirs in marks), None)


def _point(point: Any, prefix: str = "") -> Row:
    """kloppy's pitch runs from 0 to 1, from the top left."""
    if point is None or point.x is None or point.y is None:
        return {}
    x, y = (min(max(float(share), 0.0), 1.0) for share in (point.x, point.y))
    return {f"{prefix}x": x * pitch.LENGTH, f"{prefix}y": (1 - y) * pitch.WIDTH}
