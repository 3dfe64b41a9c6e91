"""The glossary, from the metric definitions."""

import polars as pl

from scoutline.domain.metrics import METRICS, Catalogue

_ADDS_UP = {"count": "total; per 90", "ratio": "ratio of totals", "mean": "mean by minutes"}
_BETTER = {1: "more", 0: "neither", -1: "less"}


def glossary(metrics: Catalogue = METRICS) -> pl.DataFrame:
    rows = [
        (m.key, m.label, m.group, m.unit, _BETTER[m.better], _ADDS_UP[m.kind], m.description)
        for m in metrics
        if m.shown
    ]
    return pl.DataFrame(
        rows, ["metric", "label", "group", "unit", "better", "adds_up", "meaning"], orient="row"
    )
