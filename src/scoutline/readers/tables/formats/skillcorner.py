"""
SkillCorner's physical data, from its API or its site.

Minutes, distances and counts are means for a match, and a player has a row for each position that he played.
"""

import re
from dataclasses import replace

import polars as pl

from scoutline.domain.metrics import METRICS, Metric
from scoutline.readers.grids import Grid
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given, summed_over_positions
from scoutline.readers.tables.layout import IGNORE, Column, ColumnRule, Layout, name_key, rules_of

_FIELDS = rules_of("""
player_short_name|Short Name=; player_birthdate=born; position_group=position;
count_match|Count Performances (Physical Check passed)=matches; minutes_full_all|Minutes=minutes_per_match
""")


def _count(key: str, label: str, description: str, unit: str = "") -> Metric:
    return Metric(key, label, "physical", description, unit=unit)


def _time(key: str, label: str) -> Metric:
    return Metric(key, label, "physical", "The mean of his three best, in seconds.", "mean", "s", -1)


# By their names in the API and on the site.
_MEASURES = {
    "total_distance|Distance": METRICS["metres_run"],
    "hsr_distance": METRICS["high_speed_metres"],
    "sprint_distance": METRICS["sprint_metres"],
    "sprint_count": METRICS["sprints"],
    "psv99": METRICS["top_speed"],
    "running_distance": _count("running_metres", "Running distance", "Distance at 15 to 20 km/h.", "m"),
    "hsr_count": _count("high_speed_runs", "High-speed runs", "Runs at 20 to 25 km/h."),
    "medaccel_count|Medium Acceleration Count": _count(
        "medium_accelerations", "Medium accelerations", "Of 1.5 to 3 m/s²."
    ),
    "highaccel_count|High Acceleration Count": _count(
        "high_accelerations", "High accelerations", "Above 3 m/s²."
    ),
    "meddecel_count|Medium Deceleration Count": _count(
        "medium_decelerations", "Medium decelerations", "Of 1.5 to 3 m/s²."
    ),
    "highdecel_count|High Deceleration Count": _count(
        "high_decelerations", "High decelerations", "Above 3 m/s²."
    ),
    "explacceltohsr_count|Explosive Acceleration to HSR Count": _count(
        "bursts_to_high_speed", "Bursts to high speed", "Explosive accelerations that reach 20 km/h."
    ),
    "explacceltosprint_count|Explosive Acceleration to Sprint Count": _count(
        "bursts_to_sprint", "Bursts to a sprint", "Explosive accelerations that reach 25 km/h."
    ),
    "cod_count|Change of Direction Count": _count(
        "changes_of_direction", "Changes of direction", "Sharp turns at speed."
    ),
    "timetohsr_top3|TOP 3 Time to HSR": _time("time_to_high_speed", "Time to high speed"),
    "timetosprint_top3|TOP 3 Time to Sprint": _time("time_to_sprint", "Time to a sprint"),
    "hi_distance": replace(
        _count("high_intensity_metres", "High-intensity distance", "Distance above 20 km/h.", "m"),
        style=False,
    ),
    "hi_count": replace(
        _count("high_intensity_runs", "High-intensity runs", "Runs above 20 km/h."), style=False
    ),
}
_METRIC = {name_key(name): metric for names, metric in _MEASURES.items() for name in names.split("|")}
_WHOLE_MATCH = re.compile(r"(.*?)(?:fullall)?(p90)?")
# Ids, and the same measures for a part of the match or in other units.
_UNUSED = re.compile(r".*(id|tip|bip|failed)|.*(h[12]all|metersperminute).*|mpermin.*|.*top5.*")


class SkillCorner(Format):
    provider, name, source, credit = "skillcorner", "SkillCorner", "skillcorner", "Data: SkillCorner."

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        keys = {column: name_key(column.name) for column in columns}
        if not any(
            "fullall" in key or key.startswith("countperformances") or key == "psv99" for key in keys.values()
        ):
            return None
        rules = {column: IGNORE for column, key in keys.items() if _UNUSED.fullmatch(key)}
        rules |= field_rules(columns) | {c: _FIELDS[key] for c, key in keys.items() if key in _FIELDS}
        # A table of single matches has no count, and its figures are each match's own.
        is_of_means = any(rule.role == "matches" for rule in rules.values())
        if not is_of_means and not {"matchid", "match", "matchname"} & set(keys.values()):
            return None
        if not is_of_means:
            rules |= {
                c: ColumnRule("minutes") for c, rule in rules.items() if rule.role == "minutes_per_match"
            }
        metrics: dict[str, Metric] = {}
        for column, key in keys.items():
            name, per90 = _WHOLE_MATCH.fullmatch(key).groups()  # type: ignore[union-attr]
            if metric := _METRIC.get(name):
                form = "per90" if per90 else "per_match" if is_of_means else "total"
                rules[column] = ColumnRule(form if metric.kind == "count" else "average", metric.key)
                metrics |= {} if metric.key in METRICS else {metric.key: metric}
        return Layout(rules, metrics=metrics)

    def competition(self, grid: Grid, source: Source) -> str | None:
        return self.league_named(grid, source)

    def finish(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        return summed_over_positions(rows.with_columns(pl.col("matches").fill_null(1)), fields.layout)
