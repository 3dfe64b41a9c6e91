"""Wyscout's events of versions 3 and 4: made fit for kloppy, and given back what kloppy drops."""

import io
from collections import Counter, defaultdict
from typing import Any

import msgspec
from kloppy import wyscout

from scoutline.domain import pitch
from scoutline.readers.other_providers.events import DISPOSSESSED, OFFSIDE, Row, player_number
from scoutline.readers.other_providers.feeds import Change, Feed, json_in
from scoutline.readers.other_providers.files import MatchFiles
from scoutline.readers.tables.positions import read_positions
from scoutline.readers.wyscout.events import PERIODS
from scoutline.readers.wyscout.matches import COMPETITIONS
from scoutline.readers.wyscout.players import players_table
from scoutline.readers.wyscout.single_matches import Extras

_KICK_OFF_MINUTES = {1: 0, 2: 45, 3: 90, 4: 105}
# We use no formations, and kloppy stops at one that it does not know.
_ANY_FORMATION = "4-4-2"
_TYPES: dict[str, Row] = {
    "touch": {"type": "touch"},
    "acceleration": {"type": "touch"},
    "offside": OFFSIDE,
    "goalkeeper_exit": {"type": "keeper_action"},
}
_BODY_PARTS = {"head_or_other": "head", "left_foot": "left_foot", "right_foot": "right_foot"}


def load(files: MatchFiles) -> Feed:
    file = json_in(files.events)
    if lacking := [key for key in ("match", "teams", "players") if not file.get(key)]:
        raise ValueError(f"it lacks {', '.join(lacking)}: fetch those with the events")
    extras = msgspec.convert(file, Extras, strict=False)
    assert extras.match is not None
    sides = extras.match.teams_data
    teams = sorted(file["teams"], key=lambda team: sides[team].side != "home")
    for event in file["events"]:
        _prepare(event)
    prepared = file | {
        "teams": {team: file["teams"][team] for team in teams},
        "formations": {team: _starters(file["match"]["teamsData"][team]) for team in teams},
    }
    home, number = extras.teams[teams[0]].team, extras.match.competition_id
    return Feed(
        wyscout.load(io.BytesIO(msgspec.json.encode(prepared)), data_version="V3"),
        competition=COMPETITIONS.get(number, f"Competition {number}"),
        women=home.gender == "female",
        tournament=home.type == "national",
        score=[sides[team].goals for team in teams],
        changes=_timed_changes(file) or _changes_by_minute(file),
        people=players_table(extras.people()),
        positions=_positions(file["events"]),
    )


def _prepare(event: dict[str, Any]) -> None:
    kind = event["type"]
    if kind["primary"] == "interception":
        kind["secondary"].append("interception")
        if event.get("pass"):
            kind["primary"] = "pass"
    elif kind["primary"] == "infraction" and "foul" not in kind["secondary"]:
        kind["primary"] = "misconduct"  # kloppy would repeat the event before it.
    event["team"]["formation"] = event["opponentTeam"]["formation"] = _ANY_FORMATION


def _starters(side: dict[str, Any]) -> dict[str, Any]:
    """The line-up as kloppy looks for it, under `formations`, which not every file has."""
    men = [{str(man["playerId"]): {"position": ""}} for man in side["formation"]["lineup"]]
    return {"1H": {"0": {_ANY_FORMATION: {"players": men}}}}


def _positions(events: list[dict[str, Any]]) -> dict[str, str]:
    """Each event says where its player was playing at the time."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for man in (event["player"] for event in events):
        if position := read_positions(man.get("position") or ""):
            seen[str(man["id"])][position] += 1
    return {number: counts.most_common(1)[0][0] for number, counts in seen.items()}


def _timed_changes(file: dict[str, Any]) -> list[Change]:
    return [
        (str(man["playerId"]), way, PERIODS[period], float(second))
        for periods in (file.get("substitutions") or {}).values()
        for period, moments in (periods or {}).items()
        for second, change in moments.items()
        for key, way in (("in", "on"), ("out", "off"))
        for man in change.get(key, [])
        if period in PERIODS
    ]


def _changes_by_minute(file: dict[str, Any]) -> list[Change]:
    """The team sheet gives only the minute, so the two men's events narrow it down."""
    acts: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for event in file["events"]:
        period = PERIODS.get(event["matchPeriod"])
        if period in _KICK_OFF_MINUTES and event["type"]["primary"] != "misconduct":
            second = (event["minute"] - _KICK_OFF_MINUTES[period]) * 60.0 + event["second"]
            acts[event["player"]["id"]].append((period, second))
    periods = {period for moments in acts.values() for period, _ in moments}
    changes: list[Change] = []
    for side in file["match"]["teamsData"].values():
        listed = side["formation"].get("substitutions")
        for change in listed if isinstance(listed, list) else []:
            period = max((p for p in periods if _KICK_OFF_MINUTES[p] < change["minute"]), default=1)
            minutes = change["minute"] - _KICK_OFF_MINUTES[period]
            moment = (period, (minutes - 0.5) * 60 if minutes > 1 else 0.0)
            moment = min([max([moment, *acts[change["playerOut"]]]), *acts[change["playerIn"]]])
            changes += [(str(change["playerIn"]), "on", *moment), (str(change["playerOut"]), "off", *moment)]
    return changes


def dialect(event: Any, row: Row) -> list[Row]:
    if (raw := event.raw_event) is None:
        return []
    kinds = raw["type"]["secondary"]
    if "type" not in row:
        row |= _TYPES.get(raw["type"]["primary"], {})
    row["player"] = row["player"] or player_number((raw["player"] or {}).get("id"))
    row |= {flag: flag in kinds for flag in ("recovery", "interception")} | {"block": "shot_block" in kinds}
    if row.get("type") == "duel":
        row |= _duel(raw.get("groundDuel") or {}, kinds) | {"sliding": "sliding_tackle" in kinds}
    elif row.get("type") == "shot":
        row["body_part"] = _BODY_PARTS.get(raw["shot"]["bodyPart"])
    elif row.get("type") == "pass" and row["set_piece"]:
        row |= {"assist": "assist" in kinds, "high": raw["pass"].get("height") == "high"}
        row["key_pass"] = "shot_assist" in kinds and "assist" not in kinds
    elif raw["type"]["primary"] in ("infraction", "misconduct"):
        row |= _offence(raw.get("infraction") or {}, kinds)
    if not raw.get("carry") or row.get("type") == "carry":
        return [row]
    end = raw["carry"]["endLocation"]
    carry = {key: row.get(key) for key in ("period", "second", "team_id", "player", "x", "y")}
    carry |= {"end_x": end["x"] / 100 * pitch.LENGTH, "end_y": (1 - end["y"] / 100) * pitch.WIDTH}
    carry |= {"type": "carry", "success": True}
    return [carry, row] if row.get("type") in ("pass", "shot", "clearance") else [row, carry]


def _duel(duel: dict[str, Any], kinds: list[str]) -> Row:
    """An attacker wins by getting on with the ball, and a defender by stopping him."""
    take_on = bool(duel.get("takeOn"))
    if "offensive_duel" in kinds:
        kept, progressed = bool(duel.get("keptPossession")), bool(duel.get("progressedWithBall"))
        return DISPOSSESSED | {"success": kept, "won": progressed, "take_on": take_on}
    if "defensive_duel" in kinds:
        took = bool(duel.get("recoveredPossession"))
        stopped = took or bool(duel.get("stoppedProgress"))
        return {"subtype": "defending", "success": stopped, "won": took, "tackle": took, "take_on": take_on}
    return {} if "aerial_duel" in kinds else dict.fromkeys(["success", "won"], "recovery" in kinds)


def _offence(infraction: dict[str, Any], kinds: list[str]) -> Row:
    yellow = infraction.get("yellowCard") or "yellow_card" in kinds
    red = infraction.get("redCard") or "red_card" in kinds
    card = "second_yellow" if yellow and red else "red" if red else "yellow" if yellow else None
    if "foul" not in kinds:
        return {"type": "card", "card": card} if card else {}
    return {"card": card, "recipient": player_number((infraction.get("opponent") or {}).get("id"))}
