"""One player's level, explained."""

from typing import Any

import polars as pl

from scoutline.domain.notices import Notice
from scoutline.domain.positions import PEER_GROUP
from scoutline.domain.text import plural
from scoutline.models.ability.columns import PARTS
from scoutline.models.ability.scale import BIG_LEAGUE_REGULAR, MEANING, POINTS


def level_parts(profile: dict[str, Any]) -> pl.DataFrame:
    """In points that add up to his level. The first row is where everyone in his league starts."""
    rated_by_game = profile["part_game_rating"] != 0
    start = "A regular in the five big leagues" if rated_by_game else "A typical regular in his league"
    rows = [(start, BIG_LEAGUE_REGULAR + POINTS * profile["part_league"])]
    rows += [
        (label, POINTS * profile[part])
        for part, label in PARTS.items()
        if profile[part] and part != "part_league"
    ]
    return pl.DataFrame(rows, ["part", "points"], orient="row")


def level_notes(profile: dict[str, Any]) -> list[str]:
    if profile["level"] is None:
        return []
    said = "His level is {level:.0f}, and likely from {level_low:.0f} to {level_high:.0f}.".format(**profile)
    if profile["level_percentile"] is not None:
        peers, where = PEER_GROUP.get(profile["position"], "players"), profile["competition"] or "his league"
        said += f" That is above {profile['level_percentile']:.0f}% of the regular {peers} in {where}."
    if (lead := round(profile["above_club"])) and profile["club_id"]:
        side = "above" if lead > 0 else "below"
        said += (
            f" He is {plural(abs(lead), 'point')} {side} the usual regular of the club that he played for."
        )
    unknown = Notice(
        "unknown_league",
        "The strength of his league is unknown, so his level is only a guess beside players of other "
        "leagues. You can set it with {command:leagues}.",
    )
    return [said, MEANING, *([] if profile["league_known"] else [unknown])]
