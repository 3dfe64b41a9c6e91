"""What a director wants to know of a candidate beyond his style: level, trend, finishing and caveats."""

from math import hypot
from typing import Any

from scoutline.data.projection import Destination
from scoutline.domain.seasons import season_order
from scoutline.domain.text import plural
from scoutline.models.ability.verdicts import level_verdict, unknown_leagues

_CLOSE_STYLE, LIKE_STYLE = 65, 50
# In units of score.
_WEAKER_LEAGUE, _CLEAR_TREND = 0.2, 0.4
_TREND_SEASONS = 3
_FEWEST_EXPECTED_GOALS = 2

Profile = dict[str, Any]


def verdict(similarity: float | None, candidate: Profile, model: Profile) -> str:
    """Style and level, apart: `same style, lower level`."""
    if similarity is None:
        return "not comparable"
    style = "same" if similarity >= _CLOSE_STYLE else "similar" if similarity >= LIKE_STYLE else "different"
    return f"{style} style, {level_verdict(candidate, model)}"


def career(profiles: list[Profile], candidate: Profile) -> list[Profile]:
    """His last few league seasons, up to this one and never past it."""
    seasons = [
        s
        for s in profiles
        if s["player_id"] == candidate["player_id"]
        and s["tournament"] == candidate["tournament"]
        and season_order(s["season"]) <= season_order(candidate["season"])
    ]
    return sorted(seasons, key=lambda profile: season_order(profile["season"]))[-_TREND_SEASONS:]


def trend(seasons: list[Profile], regular_minutes: dict[str, float]) -> str | None:
    rated = [
        s
        for s in seasons
        if s["level"] is not None and (s["minutes"] is None or s["minutes"] >= regular_minutes[s["season"]])
    ]
    if len(rated) < 2:
        return None
    change = rated[-1]["level_score"] - rated[0]["level_score"]
    word = "rising" if change > _CLEAR_TREND else "falling" if change < -_CLEAR_TREND else "steady"
    levels = ", ".join(f"{season['level']:.0f}" for season in rated)
    return f"{word} (level {levels} since {rated[0]['season']})"


def finishing(seasons: list[Profile]) -> str | None:
    """Or, of a keeper, his saves."""
    if known := [
        s["goals_prevented"]
        for s in seasons
        if s["position"] == "GK" and s.get("goals_prevented") is not None
    ]:
        span = f" in {len(known)} seasons" if len(known) > 1 else ""
        way = "fewer" if sum(known) >= 0 else "more"
        return f"let in {abs(sum(known)):.1f} goals {way} than the shots were worth{span}"
    for goals, xg, which in (("non_penalty_goals", "npxg", "non-penalty goal"), ("goals", "xg", "goal")):
        known = [s for s in seasons if s.get(goals) is not None and s.get(xg) is not None]
        if (expected := sum(season[xg] for season in known)) >= _FEWEST_EXPECTED_GOALS:
            scored = plural(round(sum(season[goals] for season in known)), which)
            span = f" in {len(known)} seasons" if len(known) > 1 else ""
            return f"{scored} from chances worth {expected:.1f}{span}"
    return None


def caveats(candidate: Profile, model: Profile, buyer: Destination | None) -> list[str]:
    found = [
        f"the strength of {name or 'a league with no name'} is unknown"
        for name in unknown_leagues(candidate, model)
    ]
    # Game ratings already compare across leagues.
    wanted = buyer.league_score if buyer else model["league_score"]
    if (
        "overall" not in candidate
        and not found
        and wanted is not None
        and candidate["league_score"] is not None
    ):
        doubt = 2 * hypot(candidate["league_error"], model["league_error"] or 0)
        found += ["a weaker league"] * (wanted - candidate["league_score"] > _WEAKER_LEAGUE + doubt)
    if candidate["on_loan"]:
        found.append("on loan")
    return found
