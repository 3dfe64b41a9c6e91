"""Who played where and when, from kloppy's team sheets and substitutions."""

from typing import Any

import polars as pl

from scoutline.domain.positions import LINE
from scoutline.readers.other_providers.events import Row
from scoutline.readers.other_providers.feeds import Feed

_POSITIONS = {
    name: position
    for position, names in {
        "GK": "Goalkeeper",
        "CB": "CenterBack LeftCenterBack RightCenterBack",
        "LB": "LeftBack LeftWingBack",
        "RB": "RightBack RightWingBack",
        "DM": "DefensiveMidfield LeftDefensiveMidfield CenterDefensiveMidfield RightDefensiveMidfield",
        "CM": "CentralMidfield LeftCentralMidfield CenterMidfield RightCentralMidfield",
        "AM": "AttackingMidfield LeftAttackingMidfield CenterAttackingMidfield RightAttackingMidfield",
        "LW": "LeftWing LeftMidfield",
        "RW": "RightWing RightMidfield",
        "ST": "Striker LeftForward RightForward",
        "DF": "Defender FullBack",
        "MF": "Midfielder WideMidfield",
        "FW": "Attacker",
    }.items()
    for name in names.split()
}


def lineups(feed: Feed, events: pl.DataFrame) -> list[Row]:
    """A row for each man who played: his stint, his names and his line, under the provider's own id."""
    squads = {man.player_id: man for team in feed.dataset.metadata.teams for man in team.players}
    positions = {number: man.starting_position for number, man in squads.items()}
    changes = list(feed.changes)
    for event in feed.dataset.events:
        when = event.period.id, event.timestamp.total_seconds()
        if event.event_type.name in ("SUBSTITUTION", "PLAYER_OFF") and event.player:
            changes.append((event.player.player_id, "off", *when))
        if event.event_type.name == "PLAYER_ON" and event.player:
            changes.append((event.player.player_id, "on", *when))
        if event.event_type.name == "SUBSTITUTION" and event.replacement_player:
            changes.append((event.replacement_player.player_id, "on", *when))
            positions[event.replacement_player.player_id] = event.position

    stints: dict[str, Row] = {n: {} for n, man in squads.items() if man.starting and n not in feed.staff}
    for number, way, period, second in sorted(changes, key=lambda change: change[2:]):
        if way == "off" and number in stints:
            stints[number] |= {"off_period": period, "off_second": second}
        elif way == "on" and number in stints:  # Back from treatment.
            stints[number] |= {"off_period": None, "off_second": None}
        elif way == "on" and number in squads:
            stints[number] = {"on_period": period, "on_second": second}
    # A man who is seen playing took part, even if his coming on was not logged.
    for number, period, second in events.filter(pl.col("type") != "card")[
        "player", "period", "second"
    ].rows():
        if number in squads and number not in stints:
            stints[number] = {"on_period": period, "on_second": second}
    ours = {number: _POSITIONS.get(theirs.name) for number, theirs in positions.items() if theirs}
    ours |= feed.positions
    return [times | _described(squads[number], ours.get(number)) for number, times in stints.items()]


def _described(man: Any, position: str | None) -> Row:
    return {
        "number": man.player_id,
        "team_id": man.team.team_id,
        "player": man.name or man.full_name,
        "full_name": man.full_name,
        "line": LINE.get(position or ""),
        # Where only his line is given, his events will tell the rest.
        "position": None if position in ("DF", "MF", "FW") else position,
    }
