"""The accuracy tests' tables, read out in plain words."""

from typing import Any

Rows = list[dict[str, Any]]
_METHODS = {
    "style": "the style method",
    "som": "the self-organising map",
    "kmeans": "k-means",
    "cosine": "plain cosine similarity",
    "player-vectors": "Player Vectors",
}


def findings(subject: str, rows: Rows) -> list[str]:
    readers = {"similar": _similar, "replace": _replace, "xg": _xg}
    return readers[subject](rows) if subject in readers and rows else []


def _similar(rows: Rows) -> list[str]:
    everyone = {row["method"]: row for row in rows if row["players"] == "all"}
    ours = everyone.pop("style")
    rival = max(everyone.values(), key=lambda row: row["top_10"])
    lines = [
        f"Among {ours['pool']:,} players, the style method puts the same man first {ours['top_1']:.0%} of "
        f"the time, and in the top ten {ours['top_10']:.0%}. The best of the others, "
        f"{_METHODS[rival['method']]}, has him in the top ten {rival['top_10']:.0%} of the time."
    ]
    return lines + [
        f"For the {row['tested']:,} who changed team, which is the harder test and the one that matters in a "
        f"transfer, the style method has him in the top ten {row['top_10']:.0%} of the time."
        for row in rows
        if (row["method"], row["players"]) == ("style", "movers")
    ]


def _replace(rows: Rows) -> list[str]:
    by_method = {row["method"]: row for row in rows if row["gap"] and row["next_level"] is not None}
    if not {"replace", "same position"} <= by_method.keys():
        return []
    ours, chance = by_method["replace"], by_method["same position"]
    gain = 1 - ours["gap"] / chance["gap"]
    return [
        f"A season later, its picks' numbers were {abs(gain):.0%} {'closer to' if gain > 0 else 'further from'} "
        "the outgoing player's than those of any man in the same position. Their level was "
        f"{ours['next_level']:.0f}, against {chance['next_level']:.0f}."
    ]


def _xg(rows: Rows) -> list[str]:
    return [
        f"On shots that it had not seen, a model trained on this dataset rates a goal above a miss "
        f"{row['auc']:.0%} of the time. Its chances are off by about "
        f"{100 * row['calibration_error']:.1f} percentage points."
        for row in rows
        if row["model"] == "ensemble" and None not in (row["auc"], row["calibration_error"])
    ]
