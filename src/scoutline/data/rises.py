"""Young players who have risen since earlier imports. Those imports are all kept, so nothing is stored."""

import numpy as np
import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.projection import outlook_of
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.seasons import UNDATED, season_order
from scoutline.domain.series import each
from scoutline.models.ability import rises as model
from scoutline.store.manifest import Import

OLDEST = 23
_SPELL = ["player_id", "season", "competition", "team"]
_MOST_STEPS = 30
_MOST_ROWS = 2_000_000  # Of earlier exports. A library of 200 leagues has about 80,000 a week.
_BEYOND_THE_FORECAST = 3.0  # In its standard errors.


def updates(data: View) -> list[Import]:
    """The imports of players' figures, if there has been more than one."""
    imports = [one for one in data.snapshot.manifest.imports if one.kind in ("tables", "events")]
    return imports if len(imports) > 1 else []


@derived.frame()
def rises(data: View) -> pl.DataFrame:
    """
    One row a player, as in `model.RISES`, with his latest profile's `row` and `season`. Where the data has
    only whole seasons, he has the `level_before` of his last one instead.
    """
    young = players_now(data).filter(col("age") <= OLDEST).select("player_id", "season", "row")
    spells = data.spells_with(()).filter(col("tournament").ne_missing(True))
    spells = spells.join(
        young.with_columns(is_young=True), ["player_id", "season"], "left", maintain_order="left"
    )
    spells = spells.with_columns(end=each(spells["season"], season_order, pl.Date))
    spells = spells.filter(col("end") == col("end").max().over("competition")).select(
        col(_SPELL).fill_null(""),
        col("is_young").fill_null(False),
        is_keeper=col("position").eq_missing("GK"),
        has_moved=pl.len().over("player_id", "season") > 1,
    )
    totals = _by_week(data) if data.kind == "events" else _by_import(data, spells)
    totals = totals.filter(col("step").rank("dense", descending=True).over("competition") <= _MOST_STEPS)
    by_league, found, followed = (
        totals.partition_by("competition", as_dict=True),
        [model.RISES.to_frame()],
        [],
    )
    for league, players in spells.partition_by("competition", as_dict=True).items():
        own = by_league.get(league, totals.clear()).join(
            players.with_row_index("spell").select("spell", *_SPELL), _SPELL
        )
        found.append(model.rises(players, own))
        followed += [league[0]] * (own["step"].n_unique() > 1)
    in_season = pl.concat(found).join(young, "player_id", maintain_order="left")
    others = young.join(spells.filter(~col("competition").is_in(followed)), ["player_id", "season"], "semi")
    both = pl.concat([in_season, _since_last_season(data, others)], how="diagonal")
    return both.unique("player_id", keep="first", maintain_order=True)


def _since_last_season(data: View, young: pl.DataFrame) -> pl.DataFrame:
    """Those whose level is far above the forecast from their last season. The first import is no news."""
    first = [
        name for piece in data.snapshot.storage.pieces(updates(data)[0]) for name in piece.facts["seasons"]
    ]
    profiles = data.full_profiles.select(
        "player_id", "season", "level", "level_score", "minutes", "tournament"
    )
    profiles = profiles.with_row_index("row").with_columns(
        end=each(profiles["season"], season_order, pl.Date)
    )
    seasons = profiles.filter(col("tournament").ne_missing(True)).drop_nulls("level").sort("player_id", "end")
    pairs = seasons.with_columns(
        earlier=col("row").shift(),
        level_before=col("level").shift(),
        years=col("end").diff().dt.total_days() / 365.25,
    ).filter(
        col("player_id") == col("player_id").shift(),
        col("row").is_in(young["row"].implode()),
        col("years") > 0,
        col("minutes") >= col("season").replace_strict(data.regular_minutes, return_dtype=pl.Float64),
        ~col("season").is_in(first),
    )
    outlook, years = outlook_of(data)[pairs["earlier"].to_numpy()], pairs["years"].to_numpy()
    evidence = (pairs["level_score"].to_numpy() - outlook.after(years)) / outlook.spread(years)
    pairs = pairs.select("player_id", "season", "row", "level_before").with_columns(evidence=evidence)
    return pairs.filter(np.asarray(evidence >= _BEYOND_THE_FORECAST))


def _by_week(data: View) -> pl.DataFrame:
    numbers = ["minutes", *(key for key in model.METRICS if key in data.lines.columns)]
    weeks = data.lines.group_by(*_SPELL, step=col("date").dt.truncate("1w")).agg(col(numbers).sum())
    steps = weeks.select("season", "competition", "step").unique()
    everyone = weeks.select(_SPELL).unique().join(steps, ["season", "competition"])
    filled = everyone.join(weeks, [*_SPELL, "step"], "left").sort("step")
    return filled.with_columns(col(numbers).fill_null(0).cum_sum().over(_SPELL))


def _by_import(data: View, spells: pl.DataFrame) -> pl.DataFrame:
    """Each table as it was read. Its rows are known again by name, club and season."""
    storage, stints = data.snapshot.storage, data.table("stints")
    nothing = spells.select(_SPELL).clear().with_columns(step=0, minutes=0.0)
    if stints is None or all(one.in_use == one.rows for one in updates(data)):
        return nothing
    tables, seasons = list[pl.DataFrame](), spells["season"].unique().to_list()
    numbers = pl.selectors.by_name("minutes", *model.METRICS, require_all=False)
    for one in reversed(updates(data)):
        if sum(map(len, tables)) > _MOST_ROWS:
            break
        # A table without a season took that of the one which it updated.
        season = col("season").replace(UNDATED, one.seasons[-1])
        pieces = [piece for piece in storage.pieces(one) if {UNDATED, *seasons} & {*piece.facts["seasons"]}]
        for file in sorted({piece.tables["rows"] for piece in pieces}):
            rows = storage.scan(file).select("player", "team", season, numbers, read_as="competition")
            tables.append(rows.filter(col("season").is_in(seasons)).with_columns(step=one.number).collect())
    if not tables:
        return nothing
    now = stints.select("player", col(_SPELL).fill_null(""), so_far="minutes").join(spells, _SPELL, "semi")
    now = now.filter(pl.len().over("player", "season", "competition", "team") == 1)
    # A league may have been given another name since the file was read.
    is_renamed = ~col("read_as").is_in(data.competitions["competition"].to_list()).fill_null(False)
    return (
        pl.concat(tables, how="diagonal_relaxed")
        .with_columns(col("team").fill_null(""))
        .join(now, ["player", "team", "season"], maintain_order="left")
        .filter((col("read_as") == col("competition")) | is_renamed, col("minutes") <= col("so_far") + 1)
        .sort("minutes", maintain_order=True)
        .group_by(*_SPELL, "step")
        .agg(numbers.last(ignore_nulls=True))
    )
