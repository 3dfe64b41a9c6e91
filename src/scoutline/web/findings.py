"""The accuracy tests' tables, read out in plain words."""

from typing import Any

from scoutline.models.ratings.evaluation import GOAL_DIFFERENCE
from scoutline.scouting.ability.evaluation import AGREEMENT, TIERS

Rows = list[dict[str, Any]]
_FEWEST_TO_QUOTE = 20
_METHODS = {
    "style": "the style method",
    "som": "the self-organising map",
    "kmeans": "k-means",
    "cosine": "plain cosine similarity",
    "same-features": "plain cosine similarity on the same features",
    "player-vectors": "Player Vectors",
}


def findings(subject: str, rows: Rows) -> list[str]:
    readers = {
        "similar": _similar,
        "replace": _replace,
        "project": _project,
        "level": _level,
        "values": _values,
        "ratings": _ratings,
        "xg": _xg,
        "archetype": _archetype,
    }
    return readers[subject](rows) if subject in readers and rows else []


def _similar(rows: Rows) -> list[str]:
    everyone = {row["method"]: row for row in rows if row["players"] == "all"}
    ours = everyone.pop("style")
    rival = max(everyone.values(), key=lambda row: row["top_10"])
    lines = [
        f"Among {ours['pool']:,} players, the style method puts the same player first {ours['top_1']:.0%} of "
        f"the time, and in the top ten {ours['top_10']:.0%}. The best of the others, "
        f"{_METHODS[rival['method']]}, has him in the top ten {rival['top_10']:.0%} of the time."
    ]
    return lines + [
        f"For the {row['tested']:,} who changed team, which is the harder test and the one that matters in a "
        f"transfer, the style method has him in the top ten {row['top_10']:.0%} of the time."
        for row in rows
        if (row["method"], row["players"]) == ("style", "movers") and row["tested"] >= _FEWEST_TO_QUOTE
    ]


def _replace(rows: Rows) -> list[str]:
    by_method = {row["method"]: row for row in rows if row["gap"] and row["next_level"] is not None}
    if not {"replace", "same position"} <= by_method.keys():
        return []
    ours, chance = by_method["replace"], by_method["same position"]
    gain = 1 - ours["gap"] / chance["gap"]
    level, random_level = round(ours["next_level"]), round(chance["next_level"])
    beside = (
        "the same as that of the random players"
        if level == random_level
        else f"and that of the random players was {random_level}"
    )
    way = "closer to" if gain > 0 else "further from"
    return [
        f"A season later, the players that it picked played {abs(gain):.0%} {way} the outgoing player's "
        "numbers than random players of that position did.",
        f"Their average level was {level}, {beside}.",
    ]


def _project(rows: Rows) -> list[str]:
    return [
        f"For {row['tested']:,} players ({row['players']}), it missed by {_less(row['projection'])} than "
        "simply repeating last season. An average of each player's earlier seasons missed by "
        f"{_less(row['weighted_history'])}. {row['inside']:.0%} of the figures were inside the likely range, "
        "where 80% should be."
        for row in rows
        if row["tested"] >= _FEWEST_TO_QUOTE
    ]


def _less(ratio: float) -> str:
    return f"{abs(1 - ratio):.0%} {'less' if ratio <= 1 else 'more'}"


def _level(rows: Rows) -> list[str]:
    tests = {row["test"]: row for row in rows if row["result"] is not None}
    lines = [
        f"{among}, levels agree with valuations by {row['result']:.2f}, and a simple regression by "
        f"{row['rival']:.2f}. 1 is perfect and 0 is chance."
        for key, among in (("overall", "Over all players"), ("team_mates", "Among team-mates"))
        if (row := tests.get(AGREEMENT[key])) and row["rival"] is not None
    ]
    if row := tests.get(TIERS):
        lines.append(f"A lower tier comes out below the one above it {row['result']:.0%} of the time.")
    return lines


def _values(rows: Rows) -> list[str]:
    ours, rival = rows[:2]
    return [
        f"Half the hidden prices were within {ours['median_miss']:.0%} of the estimate, against "
        f"{rival['median_miss']:.0%} for a simple regression. {ours['inside_interval']:.0%} "
        "were inside the "
        "interval, where 80% should be."
    ]


def _ratings(rows: Rows) -> list[str]:
    tests = {row["test"]: row for row in rows if None not in (row.get("adjusted"), row.get("playerank"))}
    wording = {
        "split-half correlation, within position": "From one half of a season to the other",
        "correlation with another team": "From one team to another",
    }
    lines = [
        f"{when}, the adjusted ratings of {row['sample']:,} players agree with themselves by "
        f"{row['adjusted']:.2f}, and PlayeRank's by {row['playerank']:.2f}. 1 is perfect and 0 is chance."
        for test, when in wording.items()
        if (row := tests.get(test))
    ]
    if (row := tests.get("log loss of second-half results")) and row[GOAL_DIFFERENCE]:
        verdict = "better" if row["adjusted"] < row[GOAL_DIFFERENCE] else "no better"
        lines.append(f"The starters' ratings forecast later results {verdict} than goal difference does.")
    return lines


def _archetype(rows: Rows) -> list[str]:
    return [
        f"The generated players cover {row['coverage']:.0%} of the real ones. Shown one of each, a "
        f"classifier picks out the real one {row['auc']:.0%} of the time, where 50% would be a blind guess."
        for row in rows
        if row["method"] == "mixture" and None not in (row["coverage"], row["auc"])
    ]


def _miss(error: float) -> str:
    if error < 0.0005:
        return "Any error in its chances is too small for this many shots to show."
    return f"Its chances are off by about {100 * error:.1f} percentage points."


def _xg(rows: Rows) -> list[str]:
    return [
        f"On shots that it had not seen, a model trained on this dataset rates a goal above a miss "
        f"{row['auc']:.0%} of the time. {_miss(row['calibration_error'])}"
        for row in rows
        if row["model"] == "ensemble" and None not in (row["auc"], row["calibration_error"])
    ]
