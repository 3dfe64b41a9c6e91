"""Understat's tables of players: its site's download, its raw feed, and soccerdata's."""

import re

import polars as pl

from scoutline.domain.metrics import Metric
from scoutline.domain.notices import Notice
from scoutline.domain.series import each
from scoutline.domain.text import plural
from scoutline.readers.grids import Grid
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given, rewritten
from scoutline.readers.tables.layout import Column, ColumnRule, Layout, name_key, rules_of
from scoutline.readers.tables.periods import understat_season
from scoutline.readers.tables.totals import without_penalty_shots

_RULES = rules_of("""
No|number|league_id|season_id|team_id|xG90+xA90|NPxG90+xA90=; goals|G=goals; npg|np_goals=non_penalty_goals;
assists|A=assists; xG=xg; xG90=xg/90; npxG|np_xg=npxg; NPxG90=npxg/90; xA=xag; xA90=xag/90; shots|Sh=shots;
Sh90=shots/90; key_passes|KP=key_passes; KP90=key_passes/90; yellow_cards|Yellow=yellow_cards;
red_cards|Red=red_cards
""") | {
    name_key(key + tail): ColumnRule("per90" if tail else "total", key)
    for key in ("xg_chain", "xg_buildup")
    for tail in ("", "90")
}
_OWN = (
    Metric("xg_chain", "xG chain", "involvement", "The xG of every move that he took part in."),
    Metric("xg_buildup", "xG build-up", "progression", "His xG chain without his shots and key passes."),
)
# The lines that he has played in, by the alphabet. S is the bench.
_LINES = r"^(D|F|GK|M|S)( (F|GK|M|S))*$"
_PENALTY_XG = 0.76


class Understat(Format):
    provider, name, source, credit = "understat", "Understat", "understat", "Data: Understat."

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        keys = {column: name_key(column.name) for column in columns}
        if not {"xg", "xg90"} & set(keys.values()):
            return None
        rules = field_rules(columns) | {c: _RULES[key] for c, key in keys.items() if key in _RULES}
        used = {rule.key for rule in rules.values()}
        metrics = {metric.key: metric for metric in _OWN if metric.key in used}
        lines = [grid.text(column.index) for column, rule in rules.items() if rule.role == "position"]
        has_lines = any(
            cells.str.contains(_LINES).all() and cells.str.ends_with(" S").any() for cells in lines
        )
        is_its = metrics or has_lines or {"xg90", "xa90", "apps"} <= set(keys.values())
        if not is_its or len(rules) < 0.8 * sum(bool(column.name) for column in columns):
            return None
        return Layout(rules, metrics=metrics, unordered_positions=True)

    def cleaned(self, grid: Grid, layout: Layout) -> Grid:
        leagues = [grid.text(column.index) for column in layout.columns("competition")]
        is_soccerdata = any(cells.str.contains(r"^[A-Z]{3}-").any() for cells in leagues)
        cells = {}
        for column in layout.columns("season"):
            cells[column] = each(grid.text(column.index), lambda text: understat_season(text, is_soccerdata))
        for column in layout.columns("position"):
            # A man who has played in attack is seldom a defender, though he may have filled in at wing-back.
            cells[column] = grid.text(column.index).str.replace(r"^D F", "F").replace("S", None)
        for column, rule in layout.rules.items():
            if rule.key in ("xg", "npxg", "xag"):
                # The site prints the gap to his real figure after it, as in 5.41+1.59.
                cells[column] = grid.text(column.index).str.replace(r"(\d)[+-]\d+[.,]\d+$", "${1}")
        return rewritten(grid, cells)

    def competition(self, grid: Grid, source: Source) -> str | None:
        return (
            "Premier League"
            if re.search(r"(?i)(?<![a-z])epl", source.name)
            else self.league_named(grid, source)
        )

    def remarks(self, rows: pl.DataFrame) -> list[str]:
        movers = int(rows["team"].str.contains(",").sum())
        text = "{count} one row for two clubs, which is filed under the first that is named."
        return [Notice("two_clubs", text, count=plural(movers, "player has", "players have"))] * bool(movers)

    def finish(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        if {"xg", "npxg"} <= set(rows.columns):
            rows = rows.with_columns(
                penalties=((pl.col("xg") - pl.col("npxg")) / _PENALTY_XG).round().clip(0)
            )
        return without_penalty_shots(rows).with_columns(pl.col("team").str.replace(",.*", ""))
