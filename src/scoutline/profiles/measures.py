"""A second source's numbers, such as physical data, as columns of a dataset's own players."""

from dataclasses import replace

import polars as pl

from scoutline.domain.metrics import METRICS, Metric
from scoutline.people.descriptions import describe_people
from scoutline.people.sheets import find_in_sheet

WHO = ["player_id", "player", "team", "birth_year", "season", "minutes"]
_PROFILE = ["player_id", "season"]


def as_a_second_source(metric: Metric, source: str, taken: set[str], has_minutes: bool) -> Metric:
    """
    Providers count differently, so another's shots must not pass for the dataset's own. Only what is
    physical, and new to the dataset, keeps its name. With no minutes to count over, a rate is a mean.
    """
    if metric.kind == "count" and not has_minutes:
        metric = replace(metric, key=f"{metric.key}_per_90", label=f"{metric.label} per 90", kind="mean")
    if metric.key in taken or (metric.key in METRICS and metric.group != "physical"):
        key = f"{source.lower().replace(' ', '_')}_{metric.key}"
        # What the dataset counts already would weigh twice in his style.
        style = metric.style and metric.key not in taken
        return replace(metric, key=key, label=f"{metric.label} ({source})", part_of="", style=style)
    return metric


def matched(rows: pl.DataFrame, profiles: pl.DataFrame) -> pl.DataFrame:
    """The rows with a `player_id` or a `problem`. Each is looked for among the players of its own season."""
    parts = []
    for (season,), part in rows.group_by("season", maintain_order=True):
        people = profiles.filter(season=season)
        parts.append(find_in_sheet(part, describe_people(people, people["player_id"])))
    return pl.concat(parts)


def with_measures(profiles: pl.DataFrame, rows: pl.DataFrame, metrics: list[Metric]) -> pl.DataFrame:
    """
    `rows` hold rates per 90 and means. A man's rows count by their minutes, and for each measure the latest
    file that has it stands. A count becomes the total that this rate gives over his own minutes.
    """
    weight = pl.col("minutes").fill_null(1).clip(1e-9)
    keys = [metric.key for metric in metrics]
    means = ((pl.col(key) * weight).sum() / weight.filter(pl.col(key).is_not_null()).sum() for key in keys)
    rates = (
        matched(rows, profiles)
        .drop_nulls("player_id")
        .group_by(*_PROFILE, "turn")
        .agg(mean.fill_nan(None) for mean in means)
        .sort("turn")
        .group_by(_PROFILE)
        .agg(pl.col(keys).last(ignore_nulls=True))
    )
    joined = profiles.select(*_PROFILE, "minutes").join(rates, on=_PROFILE, how="left", maintain_order="left")
    totals = joined.select(
        pl.col(m.key) * (pl.col("minutes") / 90 if m.kind == "count" else 1) for m in metrics
    )
    return profiles.hstack(
        [column for column in totals if column.count() and column.name not in profiles.columns]
    )
