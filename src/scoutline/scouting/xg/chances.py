"""Expected goals: of shots, matches, teams and players."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.data.view import View
from scoutline.data.xg import is_adapted, scored_shots, trained_model
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import season_order
from scoutline.scouting.answer import Answer
from scoutline.scouting.xg.goals import as_announced, goals_of
from scoutline.scouting.xg.picking import ShotPicker
from scoutline.scouting.xg.questions import Finishers, Match, PointsTable, Shots

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_POOLING = (
    "Chances of results are exact. The shots of one move count as one chance, and own goals have no xG."
)


def shot_list(data: View, asked: Shots) -> Answer:
    """Shots and their xG, with a shot map. `goal` and `penalty` are 0 or 1."""
    season, competition, team, player, match = (
        asked.season,
        asked.competition,
        asked.team,
        asked.player,
        asked.match,
    )
    picker = ShotPicker(data)
    shots = scored_shots(data).filter(picker.wanted(season, competition, team))
    chosen = [team and picker.named("team", team), competition, season]
    if player:
        found = data.find(player, season)
        shots, chosen = shots.filter(player_id=found["player_id"]), [found["player"], *chosen]
    if match:
        shots, chosen = (
            shots.filter(match_id=picker.match(match)["match_id"][0]),
            [*chosen, f"match {match}"],
        )
    headline = ("match_id", "minute", "player", "team", "situation", "body_part", "xg", "goal")
    rows = _named(data, shots).with_columns(pl.col("goal", "penalty").cast(pl.Int8))
    first = ("match_id", "player_id", "minute", "xg", "goal", "penalty", "provider_xg", "player")
    rows = rows.select(*first, pl.exclude(*first, "clock", "move"))
    title = f"Shots: {', '.join(filter(None, chosen)) or data.name}"
    return Answer(title, rows, _notes(data), headline, draw=_drawing(data, "shot_map", title, rows))


def one_match(data: View, asked: Match) -> Answer:
    """Both sides' xG and exact chances of a win, draw and loss, with the running xG."""
    from scoutline.models.xg import outcomes

    match = ShotPicker(data).match(asked.match_id)
    shots = _named(data, scored_shots(data).filter(match_id=match["match_id"][0]))
    headline = ("team", "goals", "shots", "xg", "pooled_xg", "win", "draw", "loss", "expected_points")
    rows = outcomes.sides(match, shots).select("match_id", *headline, "points")
    home, away = rows.select("team", "goals").rows()
    title = f"{home[0]} {home[1]}-{away[1]} {away[0]}" + (f", {day}" if (day := match["date"][0]) else "")
    running = shots.select(
        "minute",
        "team",
        "player",
        "situation",
        "xg",
        "goal",
        running_xg=pl.col("xg").cum_sum().over("team"),
    )
    goals, remarks = goals_of(data, match.row(0, named=True))
    goals = _named(data, goals).with_columns(
        minute=pl.Series(
            [None if m is None else as_announced(p, m) for p, m in goals["period", "minute"].rows()],
            dtype=pl.String,
        )
    )
    details = {"Shots": running, "Goals": goals.select("minute", "team", "player", "how")}
    draw = _drawing(data, "match_story", title, rows, shots)
    return Answer(title, rows, (*remarks, _POOLING, *_notes(data)), headline, details, draw)


def points_table(data: View, asked: PointsTable) -> Answer:
    """Expected points, for each competition and season. The picture is of the latest and largest."""
    from scoutline.models.xg import outcomes

    picker = ShotPicker(data)
    shots = scored_shots(data).filter(picker.wanted(asked.season, asked.competition))
    matches = picker.matches_of(shots)
    if matches.is_empty():
        raise UnsupportedError(
            "An expected-points table needs shots with their match and both teams, and there are none here."
        )
    rows = outcomes.league_table(outcomes.sides(matches, shots))
    drawn = max(
        rows.partition_by("competition", "season"),
        key=lambda table: (season_order(table["season"][0]), table["matches"].sum()),
    )
    label = " ".join(filter(None, drawn.select("competition", "season").row(0)))
    notes = (_POOLING, "Luck leaves a team's points between low and high 19 times in 20.", *_notes(data))
    return Answer(
        "Expected points",
        rows,
        notes,
        draw=_drawing(data, "points_chart", f"Expected points: {label}", drawn),
    )


def finishers(data: View, asked: Finishers) -> Answer:
    """Non-penalty goals less xG with an interval, for each season or, with `career`, all together."""
    from scoutline.models.xg.finishing import finishing

    picker = ShotPicker(data)
    shots = scored_shots(data).filter(picker.wanted(asked.season, asked.competition))
    if shots.height and shots["player_id"].is_null().all():
        raise UnsupportedError(f"The shots of dataset '{data.name}' name no players.")
    keys = ["player_id"] if asked.career else ["player_id", "season"]
    if asked.team:
        # Only what he did for this team. The usual finisher is still everyone's.
        rows = finishing(shots, [*keys, "team"]).filter(team=picker.named("team", asked.team))
    else:
        rows = finishing(shots, keys).join(shots.group_by(keys).agg(pl.col("team").mode().min()), keys)
    rows = _named(data, rows).filter(pl.col("shots") >= asked.min_shots)
    who = ["player", "team", *keys[1:]]
    rows = rows.select("player_id", *who, pl.exclude("player_id", *who)).sort(-pl.col("npxg"), *keys)
    headline = (
        *who,
        "shots",
        "non_penalty_goals",
        "npxg",
        "xag",
        "goals_less_xg",
        "low",
        "high",
        "luck",
        "finishing",
    )
    notes = (
        "Goals less xG leaves out penalties; low and high are its 95% interval. Luck is the chance "
        "that an average finisher scores as many from the same shots.",
        "Finishing is the goals per xG to expect from now on: his own rate, shrunk toward everyone's.",
        *_notes(data),
    )
    return Answer(
        "Finishing",
        rows,
        notes,
        headline,
        draw=_drawing(data, "finishing_chart", "Will the goals last?", rows),
    )


def _notes(data: View) -> tuple[str, ...]:
    if trained_model(data):
        return ("xG is from the model trained on this dataset.",)
    shots = scored_shots(data).drop_nulls("xg")
    goals, expected = int(shots["goal"].sum()), float(shots["xg"].sum())
    note = "xG is from the shipped model, fitted on the Wyscout open data"
    note += " and adapted to this dataset's shots." if is_adapted(data) else "."
    if abs(goals - expected) > max(3 * expected**0.5, 0.03 * expected):
        words = f"{note} It expects {expected:,.0f} goals here, not {goals:,}: "
        words += "{command:xg train} will fit better."
        return (Notice("xg_total", words),)
    return (note,)


def _named(data: View, rows: pl.DataFrame) -> pl.DataFrame:
    names = data.imported_profiles.select("player_id", "player").unique("player_id", keep="last")
    return rows.join(names, "player_id", "left", maintain_order="left")


def _drawing(data: View, chart: str, title: str, *tables: pl.DataFrame) -> "Callable[[], Figure]":
    def draw() -> Any:
        from scoutline.charts import xg as charts

        return getattr(charts, chart)(*tables, title, data.credit)

    return draw
