"""The glossary, from the metric definitions."""

import polars as pl

from scoutline.domain.metrics import METRICS, Catalogue

_ADDS_UP = {"count": "total; per 90", "ratio": "ratio of totals", "mean": "mean by minutes"}
_BETTER = {1: "more", 0: "neither", -1: "less"}

TERMS = {
    "Style": "How alike two players are in what they do. 100 is the same player; 50 a usual pair.",
    "Level": "How good he is, from 0 to 100. It means the same in every league and at every club.",
    "Projected level": "The level to expect of him at that club next season.",
    "Chance": "That he plays 40% of the minutes there, at about the level of the club's regulars.",
    "Confidence": "How often he would stay in a list of this length if the season were played again.",
    "Likeness": "Something that matters in the position, and that both players do much or both do little.",
    "Gap": "Something that matters in the position, and in which the two players differ.",
    "Percentile": "The share of regulars in his position whom he beats. The pool is named beside it.",
    "Value": "A market estimate at the time, not an asking price.",
    "Fair value": "What players like him usually cost. It never uses his own price.",
    "Rating": "How well he played in matches: the threat that he added or stopped, per 90 minutes.",
    "Form": "The mean of his match ratings, in which recent matches count most.",
    "Threat": "The chance that a team scores before it loses the ball, from where the ball is.",
    "Luck": "For finishing: the chance that an average player scores as many goals from the same shots.",
    "Expected points": "The points that a team's chances, and those against it, would bring on average.",
    "Minutes": "In events and Wyscout exports they include stoppage time. FBref counts 90 a match.",
    "Age": "His age at the season's end: 30 June, or 31 December for a calendar year. "
    "A table with no birth dates gives its own.",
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
