"""A head-to-head: who is better for us, at what, at what cost, and how sure that is."""

from typing import Any

import numpy as np
import polars as pl

from scoutline.data.players import Players
from scoutline.data.projection import all_moving_to, buying_club, prospects_of, seasons_of
from scoutline.data.today import state
from scoutline.data.view import View
from scoutline.domain.notices import tagged
from scoutline.domain.text import format_money, listed
from scoutline.models.ability.columns import PARTS
from scoutline.models.ability.scale import INTERVAL_WIDTH, POINTS, to_level
from scoutline.models.ability.verdicts import chances_of_being_best, unknown_leagues
from scoutline.scouting.projection.figures import LEVEL_AND_MINUTES, central, figures
from scoutline.scouting.similarity.questions import AT_WHAT, DECISION

_CLEAR, _LIKELY = 0.85, 0.65
_LEAST_POINTS, _LEAST_LEAD = 0.4, 0.1
_SETTING = ("part_league", "part_club", "part_playing_time", "part_age", "part_game_rating")
_MEANING = (
    "Better: the chance that he is truly the best of these next season, given the doubt in each level. "
    "Chance: that he becomes a regular there."
)


def decide(
    data: View, rows: list[int], names: list[str], team: str | None
) -> tuple[list[str], dict[str, pl.DataFrame]]:
    """Notes and tables. There are none for one man's seasons, for unlike jobs, or without levels."""
    players = Players(data, not state(data)["is_past"][rows].any())
    chosen, seasons = np.array(rows), seasons_of(data)
    people, basis = players.people(chosen), players.basis(chosen)
    gender, keepers = people[0]["gender"], seasons["keeper"][rows]
    club = buying_club(data, team, "for_team", gender)
    is_choice = len({player["player_id"] for player in people}) == len(rows) and len(set(keepers)) == 1
    if not is_choice or any(player["level"] is None or player["gender"] != gender for player in people):
        return [], {}
    moves = all_moving_to(data, basis, club) if club else seasons.staying(basis)
    prospects = prospects_of(data, bool(keepers[0]))
    score, low, high = (values[:, 0] for values in vars(prospects.forecast(moves)).values())
    one_league = len({player["competition"] for player in people}) == 1
    doubts = [(player["level_error"], 0 if one_league else player["league_error"]) for player in people]
    errors = np.linalg.norm(np.column_stack([(high - low) / (2 * INTERVAL_WIDTH), doubts]), axis=1)
    table = players.table(
        ("player_id", "team", "age", "level", "value", "wage", "contract_until"), chosen
    ).select(
        "player_id",
        pl.Series("player", names),
        *("team", "age", "level"),
        players.column("potential", chosen),
        pl.Series("projected_level", to_level(score)),
        pl.Series("better", chances_of_being_best(score, errors).round(2).clip(0.01, 0.99)),
        pl.Series("chance", prospects.chance(moves).round(3)),
        *("value", "estimated_value", "wage", "contract_until"),
    )
    qualities = _qualities(people, names, central(data, figures(data, moves), people[0]["position"]), data)
    where = f"for {club.team}" if club else "next season"
    verdict = _verdict(table.sort("better", "projected_level", descending=True).to_dicts(), where, qualities)
    if unknown := {name or "no name" for player in people for name in unknown_leagues(player, people[0])}:
        verdict += f" Take care: the strength of {listed(sorted(unknown))} is a guess."
    tables = {DECISION: table, AT_WHAT: qualities}
    return [tagged("verdict", verdict), tagged("meaning", _MEANING)], {
        k: t for k, t in tables.items() if t.height
    }


def _qualities(
    people: list[dict[str, Any]], names: list[str], projected: pl.DataFrame, data: View
) -> pl.DataFrame:
    """The parts of their levels that differ, the largest first; then the main metrics, as projected."""
    parts = {part: [POINTS * player[part] for player in people] for part in PARTS}
    rows: list[tuple[Any, ...]] = []
    for part in sorted(parts, key=lambda part: -np.ptp(parts[part])):
        if np.ptp(parts[part]) >= _LEAST_POINTS:
            kind = "setting" if part in _SETTING else "own play"
            above = np.round(np.array(parts[part]) - min(parts[part]), 1).tolist()
            rows.append((PARTS[part], kind, "points of level", *above, names[int(np.argmax(above))]))
    for (key, label), player in projected.group_by("metric", "label", maintain_order=True):
        if key not in LEVEL_AND_MINUTES and player.height == len(names):
            metric, values = data.catalogue[key], player["projected"].to_numpy()
            best, second = np.sort(metric.better * values)[::-1][:2]
            leader = (
                names[int(np.argmax(metric.better * values))]
                if best - second > _LEAST_LEAD * abs(second)
                else None
            )
            unit = "per 90" if metric.kind == "count" else metric.unit
            rows.append((label, "projected", unit, *values.round(2).tolist(), leader))
    texts = dict.fromkeys(["label", "kind", "unit"], pl.String())
    return pl.DataFrame(
        rows, {**texts, **dict.fromkeys(names, pl.Float64()), "ahead": pl.String()}, orient="row"
    )


def _verdict(ranked: list[dict[str, Any]], where: str, qualities: pl.DataFrame) -> str:
    first, second = ranked[:2]
    odds = first["better"] / max(first["better"] + second["better"], 1e-9)
    best = "better" if len(ranked) == 2 else "best"
    how = "clearly" if odds >= _CLEAR else "probably"
    opening = (
        f"{first['player']} is {how} the {best} player {where}"
        if odds >= _LIKELY
        else f"There is little between {first['player']} and {second['player']} {where}"
    )
    sentences = [
        f"{opening}.\nThe chance that {first['player']} is the {best} is {first['better']:.0%}.",
        f"Next season, expect level {first['projected_level']:.0f} from him and "
        f"{second['projected_level']:.0f} from {second['player']}.",
    ]
    for player in (first, second):
        own = qualities.filter(ahead=player["player"], kind="own play")["label"].head(2).str.to_lowercase()
        sentences += [f"{player['player']} is ahead in {' and '.join(own)}."] * bool(len(own))
    # The rows start with the part of the level in which they differ most.
    if qualities.height and (largest := qualities.row(0, named=True))["kind"] == "setting":
        sentences.append(
            f"The largest difference is not in their own play, but in {largest['label'].lower()}."
        )
    costs = [player["estimated_value"] for player in (first, second)]
    if all(costs):
        gap = costs[0] - costs[1]
        much = f"{format_money(abs(gap))} {'more' if gap > 0 else 'less'} than" if gap else "the same as"
        guess = ", by an estimate" * (costs != [first["value"], second["value"]])
        sentences.append(f"{first['player']} is valued at {much} {second['player']}{guess}.")
    younger, older = sorted((first, second), key=lambda player: player["age"] or 0)
    if (
        younger["potential"]
        and older["potential"]
        and younger["level"] < older["level"]
        and (round(younger["potential"]) > round(older["potential"]))
    ):
        sentences.append(
            f"{younger['player']} has the higher potential: {younger['potential']:.0f}, "
            f"where {older['player']} has {older['potential']:.0f}."
        )
    if first["age"] and second["age"] and abs(years := first["age"] - second["age"]) >= 3:
        sentences.append(f"{first['player']} is {abs(years)} years {'older' if years > 0 else 'younger'}.")
    return " ".join(sentences)
