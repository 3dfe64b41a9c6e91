"""Positions, and which of them count as alike."""

from scoutline.domain.errors import InputError

NAMES = {
    "GK": "goalkeeper",
    "CB": "centre-back",
    "LB": "left-back",
    "RB": "right-back",
    "DM": "defensive midfielder",
    "CM": "central midfielder",
    "AM": "attacking midfielder",
    "LW": "left winger",
    "RW": "right winger",
    "ST": "striker",
    # For sources that are no finer.
    "FB": "full-back",
    "W": "winger",
    "DF": "defender",
    "MF": "midfielder",
    "FW": "forward",
}

LINE = {"GK": "GK"} | {
    position: line
    for line, members in {"DF": "DF CB FB LB RB", "MF": "MF DM CM AM", "FW": "FW W LW RW ST"}.items()
    for position in members.split()
}

SIDELESS = {"LB": "FB", "RB": "FB", "LW": "W", "RW": "W"}

# The men whom a player is ranked among: the two flanks are one job.
PEER_GROUP = {position: f"{NAMES[SIDELESS.get(position, position)]}s" for position in NAMES}

MIRROR = {"LB": "RB", "RB": "LB", "LW": "RW", "RW": "LW"}

_OTHER_NAMES = {"CF": "ST", "CDM": "DM", "CAM": "AM", "LWB": "LB", "RWB": "RB", "LM": "LW", "RM": "RW"}
_NEIGHBOURS = {"DM": ["CM"], "CM": ["DM", "AM"], "AM": ["CM", "LW", "RW", "W"]}
_NEIGHBOURS |= {winger: ["AM"] for winger in ("LW", "RW", "W")}


def parse_position(text: str) -> str:
    position = text.strip().upper()
    position = _OTHER_NAMES.get(position, position)
    if position not in NAMES:
        raise InputError(f"'{text}' is not a position. The positions are {', '.join(NAMES)}.")
    return position


def covered_by(position: str) -> list[str]:
    """The position itself; for `DF`, `MF` or `FW`, the whole line. One of unknown side may be of either."""
    return [
        other
        for other, line in LINE.items()
        if position in (other, line, SIDELESS.get(other)) or other == SIDELESS.get(position)
    ]


def positions_like(position: str) -> list[str]:
    """Where a scout looks by default for a man of this position."""
    return list(dict.fromkeys([*covered_by(position), *_NEIGHBOURS.get(position, []), LINE[position]]))
