"""The glossary, from the metric definitions."""

import polars as pl

from scoutline.domain.columns import COLUMNS
from scoutline.domain.metrics import METRICS, Catalogue

_ADDS_UP = {"count": "total; per 90", "ratio": "ratio of totals", "mean": "mean by minutes"}
_BETTER = {1: "more", 0: "neither", -1: "less"}

TERMS = {column.label: column.meaning for column in COLUMNS.values() if column.meaning} | {
    "Rating": "How well he played in matches: the threat that he added or stopped, per 90 minutes.",
    "Form": "The mean of his match ratings, in which recent matches count most.",
    "Threat": "The chance that a team scores before it loses the ball, from where the ball is.",
    "Luck": "For finishing: the chance that an average player scores as many goals from the same shots.",
    "Expected points": "The points that a team's chances, and those against it, would bring on average.",
}


def glossary(metrics: Catalogue = METRICS) -> pl.DataFrame:
    rows = [
        (m.key, m.label, m.group, m.unit, _BETTER[m.better], _ADDS_UP[m.kind], m.description)
        for m in metrics
        if m.shown
    ]
    return pl.DataFrame(
        rows, ["metric", "label", "group", "unit", "better", "adds_up", "meaning"], orient="row"
    )
