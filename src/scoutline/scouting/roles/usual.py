"""
The role profiles that every workspace starts with. They are a judgement, not a fit.

Sources name their metrics differently, so a threshold lists several, and the first that a dataset has counts.
"""

from scoutline.store.department import Role


def _role(name: str, positions: str, stressed: str, *where: str) -> Role:
    return Role(name, tuple(positions.split()), dict.fromkeys(stressed.split(), 2.0), where)


_PROGRESSES = "progressive_passes|forward_passes|rating_long_passing"
_CARRIES = "progressive_carries|take_ons_won|rating_close_dribbling"
_WINS_IT = "defensive_duels_won|tackles|rating_standing_tackle"
_INTERCEPTS = "interceptions|rating_interceptions"
_IN_THE_AIR = "aerials_won|rating_heading"
_CREATES = "xag|key_passes|rating_vision"
_SHOOTS = "npxg|xg|shots|rating_finishing"
_IN_THE_BOX = "touches_in_box|shots|rating_positioning"
_KEEPS_IT = "pass_pct|rating_short_passing"
_CROSSES = "crosses|rating_crossing"

USUAL_ROLES = (
    _role(
        "sweeper keeper",
        "GK",
        "passing",
        "sweeper_actions|keeper_exits|rating_keeper_speed>=p50",
        "pass_pct|rating_keeper_kicking>=p50",
    ),
    _role(
        "ball-playing centre-back", "CB", "passing progression", f"{_PROGRESSES}>=p60", f"{_KEEPS_IT}>=p50"
    ),
    _role("stopper", "CB", "duels defending", f"{_IN_THE_AIR}>=p60", f"{_WINS_IT}>=p50"),
    _role("attacking full-back", "FB", "creation carrying", f"{_CROSSES}>=p55", f"{_CARRIES}>=p55"),
    _role("defensive full-back", "FB", "duels defending", f"{_WINS_IT}>=p60", f"{_INTERCEPTS}>=p50"),
    _role("ball winner", "DM CM", "duels defending", f"{_WINS_IT}>=p65", f"{_INTERCEPTS}>=p50"),
    _role("deep playmaker", "DM CM", "passing progression", f"{_PROGRESSES}>=p65", f"{_KEEPS_IT}>=p50"),
    _role("box-to-box", "CM", "carrying defending", f"{_WINS_IT}>=p45", f"{_IN_THE_BOX}>=p55"),
    _role("playmaker", "AM CM", "creation progression", f"{_CREATES}>=p70", f"{_PROGRESSES}>=p50"),
    _role("winger", "W", "carrying creation", "take_ons_won|rating_dribbling>=p55", f"{_CROSSES}>=p55"),
    _role("inside forward", "W", "shooting carrying", f"{_SHOOTS}>=p60", f"{_IN_THE_BOX}>=p55"),
    _role("target man", "ST", "duels shooting", f"{_IN_THE_AIR}>=p70"),
    _role("poacher", "ST", "shooting", f"{_SHOOTS}>=p65", f"{_IN_THE_BOX}>=p55"),
    _role("link forward", "ST", "creation passing", f"{_CREATES}>=p60", "passes|rating_short_passing>=p60"),
)
