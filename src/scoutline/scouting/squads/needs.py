"""Where a squad needs a player most, and the brief that finds him."""

from typing import Any

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.models.squads.formations import PLACES, misfits
from scoutline.models.squads.side import gains
from scoutline.scouting.replace.questions import Replace
from scoutline.scouting.squads.depth import Side
from scoutline.scouting.squads.roster import CONTRACT_ENDS, Roster

# How much each counts: next season, next season if nobody renews, and the season after.
_OUTLOOKS = (0.5, 0.25, 0.25)
_LEAST_NEED = 0.03
_CLEAR, _AGEING = 2, 3.0  # In points of level.
_OLDEST, _MINUTES_OF_A_MODEL = 28, 600
_COLUMNS = pl.Schema(
    {"rank": pl.UInt32(), "position": pl.String(), "need": pl.Float64(), "points_gain": pl.Float64()}
    | {"wanted_level": pl.Float64(), "why": pl.List(pl.String), "like": pl.String(), "like_id": pl.String()}
)


def needs(
    roster: Roster, people: pl.DataFrame, now: Side, ahead: Side, unrenewed: Side, later: Side
) -> pl.DataFrame:
    """A need is what one player of the club's own standard in that position would add to the side."""
    slots, league = roster.slots, roster.league_levels
    edge = max(
        np.mean([now.levels[n] - league[position] for n, position in enumerate(slots.positions[:11])]), 0
    )
    positions = list(dict.fromkeys(slots.positions.tolist()))
    wanted = np.array([league[position] + edge for position in positions])
    only_there = np.where(misfits([[position] for position in positions]) == 0, 0, np.inf)
    newcomers = slots.worth(wanted, only_there)
    sizes = np.dot(_OUTLOOKS, [gains(side.worth, newcomers) for side in (ahead, unrenewed, later)])
    rows: list[tuple[Any, ...]] = []
    for number in np.argsort(-sizes, kind="stable"):
        position, places = positions[number], np.flatnonzero(slots.positions[:11] == positions[number])
        if sizes[number] >= _LEAST_NEED:
            gone = [him for slot in places if (him := now.man(int(slot))) and not him["stays"]]
            why = [f"{him['player']}: {him['status']}" for him in gone]
            why += _reasons(places, wanted[number], league[position], ahead, later)
            model = _model(people, position, [*gone, *filter(None, map(ahead.man, places[::-1]))])
            size = round(sizes[number], 2), round(sizes[number] * roster.season.points_a_level, 1)
            rows.append((len(rows) + 1, position, *size, round(wanted[number]), why, *model))
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def brief(roster: Roster, need: dict[str, Any]) -> Replace | None:
    """Players in the style of the man who has that place now, and near the level wanted."""
    if need["like_id"] is None:
        return None
    where = (f"level>={need['wanted_level'] - 2:g}",)
    oldest = _OLDEST if roster.data.profiles["age"].count() else None
    club, position = roster.club["club_id"], need["position"]
    brief = Replace(player=(need["like_id"],), for_team=club, position=(position,), where=where)
    return brief.but(max_age=oldest, league=roster.league)


def _reasons(places: Array, wanted: float, league: float, ahead: Side, later: Side) -> list[str]:
    why = []
    weakest_cover = min(places + 11, key=lambda slot: ahead.levels[slot])
    for slot in (*places, weakest_cover):
        if not (him := ahead.man(slot)):
            why.append("no first choice" if slot < 11 else "no cover")
            continue
        short, decline = round(wanted) - round(ahead.levels[slot]), him["level"] - him["level_in_2"]
        level = f"level {ahead.levels[slot]:.0f}, "
        # The pitch shows a first choice's lead over the league, which is a lower bar than our own.
        if slot < 11 and (lead := round(ahead.levels[slot]) - round(league)) >= 0:
            level += f"{f'{lead} above' if lead else 'the same as'} the league's usual regular but "
        faults = [
            *[f"plays mainly at {him['position']}"] * bool(ahead.misfit[slot] > 0),
            *[f"{level}under our own standard of {wanted:.0f}"] * (short >= _CLEAR),
            *[f"declining at {him['age']}"] * bool((him["age"] or 0) > _OLDEST and decline >= _AGEING),
            *[CONTRACT_ENDS] * (him["status"] == CONTRACT_ENDS),
        ]
        why += [f"{him['player']}{' (cover)' * bool(slot >= 11)}: {', '.join(faults)}"] * bool(faults)
    if why:
        return list(dict.fromkeys(why))
    for side, when in ((ahead, "next season"), (later, "in two years")):
        slot = min((*places, *places + 11), key=lambda slot: side.levels[slot])
        if side.levels[slot] < wanted:
            return [f"the {'cover' if slot >= 11 else 'first choice'} is under our own standard {when}"]
    return ["a signing here would free a player for another place"]


def _model(
    people: pl.DataFrame, position: str, starters: list[dict[str, Any]]
) -> tuple[str | None, str | None]:
    """
    The first of the starters who belongs in that place and has played enough; else whoever has played there
    most.
    """
    order = {him["player_id"]: number for number, him in reversed(list(enumerate(starters)))}
    fit = pl.Series(misfits(people["positions"].to_list())[:, PLACES.index(position)])
    able = people.with_columns(fit=fit).filter(pl.col("fit").is_finite(), pl.col("level").is_not_null())
    best = able.sort(
        (pl.col("minutes") < _MINUTES_OF_A_MODEL).fill_null(False),
        "fit",
        pl.col("player_id").replace_strict(order, default=len(starters), return_dtype=pl.Int64),
        -pl.col("minutes"),
        -pl.col("level"),
        nulls_last=True,
    )
    return (best["player"][0], best["player_id"][0]) if best.height else (None, None)
