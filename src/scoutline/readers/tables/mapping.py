"""The mapping file: what each column holds, in a form that the user can correct."""

import json
import re
import tomllib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from scoutline.domain.errors import InputError
from scoutline.domain.metrics import METRICS, Metric
from scoutline.domain.schema import PROFILES
from scoutline.domain.text import fold, listed
from scoutline.readers.grids.sheets import decoded
from scoutline.readers.tables.fields import FIELDS
from scoutline.readers.tables.layout import COUNTED, FORMS, Column, ColumnRule, Layout

_PHYSICAL = re.compile(
    r"sprint|speed|accel|decel|\b(hsr|km|jump|cmj|vo2|yo yo)|distance covered|total distance"
)
_PREAMBLE = """\
# What each column holds. Correct it, then import again with --mapping.
#   Who he is:  player, team, competition, season, position, nation, born, age, minutes, matches, id,
#               minutes_per_match, value, wage, contract, foot, height, weight
#   A number:   total, per90, per_match, percent or average
#               Add "-> key" to name the metric, as in "per90 -> shots". With "-> shots" alone,
#               the form is worked out from the numbers.
#   Neither:    ignore

[columns]
"""


def write_mapping(rules: dict[str, ColumnRule], doubtful: Collection[str] = ()) -> str:
    def line(label: str, rule: ColumnRule) -> str:
        meaning = f"{rule.role} -> {rule.key}".strip() if rule.key else rule.role
        remark = "  # Check this." if label in doubtful else ""
        return f'{json.dumps(label, ensure_ascii=False)} = "{meaning}"{remark}\n'

    return _PREAMBLE + "".join(line(label, rule) for label, rule in rules.items())


def read_mapping(path: Path) -> dict[str, ColumnRule]:
    try:
        columns = tomllib.loads(decoded(path.read_bytes(), str(path))[0]).get("columns")
    except OSError as error:
        raise InputError(f"{path}: the mapping file cannot be read ({error.strerror}).") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{path}: {error}. A line reads like "Shots" = "per90".') from error
    if not isinstance(columns, dict):
        raise InputError(
            f'{path}: a mapping file needs the line [columns], then lines like "Shots" = "per90".'
        )
    return {label: _rule(str(text), f"{path}, column '{label}'") for label, text in columns.items()}


def _rule(text: str, where: str) -> ColumnRule:
    role, _, key = (part.strip().lower() for part in text.partition("->"))
    role = role.replace("per 90", "per90").replace(" ", "_")
    if key and not role:
        return ColumnRule("", key)
    if role not in (*FIELDS, *FORMS, "ignore") or (key and role not in FORMS):
        raise InputError(f"{where}: '{text}' is not one of {listed([*FORMS, 'ignore', *FIELDS], 40)}.")
    if key in METRICS and (METRICS[key].kind == "count") != (role in COUNTED):
        fits = COUNTED if METRICS[key].kind == "count" else ("percent", "average")
        raise InputError(f"{where}: the metric {key} cannot be read as {role}, only as {' or '.join(fits)}.")
    return ColumnRule(role, key)


def with_own_metrics(layout: Layout) -> Layout:
    """Define a metric for each column of numbers that is none of ours."""
    rules, metrics = dict(layout.rules), dict(layout.metrics)
    for column, rule in layout.rules.items():
        if rule.role in FORMS and rule.key not in METRICS and rule.key not in layout.metrics:
            key = own_key(rule.key or column.label)
            while not rule.key and key in metrics:
                key += "_again"
            rules[column], metrics[key] = replace(rule, key=key), _own_metric(key, column, rule)
    return replace(layout, rules=rules, metrics=metrics)


def own_key(name: str) -> str:
    key = (
        fold(name.replace("%", " pct").replace("/", " per ").replace("+", " plus ")).replace(" ", "_")
        or "metric"
    )
    taken = (
        *PROFILES,
        *FIELDS,
        "level",
        "rating",
        "rank",
        "similarity",
        "confidence",
        "cluster",
        "row",
        "table",
    )
    return f"{key}_column" if key in METRICS or key in taken else key


def _own_metric(key: str, column: Column, rule: ColumnRule) -> Metric:
    kind = "count" if rule.role in COUNTED else "mean"
    description = f"The table's column '{column.label}'."
    group = "physical" if _PHYSICAL.search(fold(column.label)) else "other"
    return Metric(key, column.label, group, description, kind, "%" * (rule.role == "percent"), better=0)  # type: ignore[arg-type]
