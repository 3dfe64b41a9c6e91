"""WhoScored's player statistics. Goals, assists and cards are totals, and nearly all else is per game."""

import re

import polars as pl

from scoutline.domain.metrics import Metric
from scoutline.domain.series import each
from scoutline.readers.grids import Grid
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given, dashes_as_zero
from scoutline.readers.tables.layout import (
    Column,
    ColumnRule,
    Layout,
    name_key,
    rules_of,
    without_copy_number,
)
from scoutline.readers.tables.positions import read_positions

_RULES = rules_of("""
R|Rank|team_number|player_number|MotM|MoM=; CM=height; KG=weight; Goals=goals; Assists=assists;
Yel=yellow_cards; Red=red_cards; OwnG=own_goals; SpG=shots/match; KeyP=key_passes/match; AvgP=passes/match;
PS%|PS=pass_pct; Crosses=crosses_completed/match; LongB=long_passes_completed/match;
ThrB=through_balls_completed/match; AerialsWon=aerials_won/match; Fouled=fouls_won/match; Off=offsides/match;
Drb|Dribble|Dribbles|Drb_Off=take_ons_won/match; Drb_Def=dribbled_past/match; Disp=dispossessed/match;
UnsTch=miscontrols/match; Tackles=tackles/match; Inter=interceptions/match; Fouls=fouls/match;
Clear=clearances/match; Blocks=shot_blocks/match; xG=xg; xGPerNinety|xG/90=xg/90
""") | {"offsides": ColumnRule("per_match", "offsides_won"), "rating": ColumnRule("average", "match_rating")}
_OWN = (
    Metric("offsides_won", "Offsides won", "defending", "Opponents whom he caught offside."),
    Metric("match_rating", "Match rating", "other", "WhoScored's mean rating, 1 to 10.", "mean", style=False),
    Metric("passes_completed_pct", "Pass completion %", "passing", "Share of passes completed.", "mean", "%"),
)
_HALLMARKS = {"spg", "keyp", "avgp", "unstch", "thrb", "longb", "owng", "motm"}
# The site prints his club, age and positions in the cell of his name.
_ABOUT_HIM = r"(?s)^\d*\s*(?P<who>.*?)[,\s]*(?P<age>\d\d),\s*(?P<positions>[A-Z][A-Za-z(), ]*)$"
_BEFORE_HIS_CLUB = re.compile(r"\s*\n\s*|\s{2,}|(?<=[^\WA-Z])(?<!Mc)(?<!Mac)(?=[A-Z])")


class WhoScored(Format):
    provider, name, source, credit = "whoscored", "WhoScored", "whoscored", "Data: WhoScored and Opta."
    id_in_link = r"(?i)/players/(\d+)"
    comes_in_categories = True

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        keys = {column: name_key(without_copy_number(column.name)) for column in columns}
        names = list(keys.values())
        if not _HALLMARKS & set(names) or sum(name in _RULES for name in names) < 4:
            return None
        rules = field_rules(columns) | {c: _RULES[key] for c, key in keys.items() if key in _RULES}
        if not any(rule.role == "matches" for rule in rules.values()):
            return None
        unsure = []
        for place, column in enumerate(columns):
            # Among the defensive figures, `Drb` is the times that he was dribbled past.
            beside = {*names[max(place - 1, 0) : place + 2]}
            if names[place] == "drb" and not beside & {"keyp", "fouled"}:
                if beside & {"clear", "blocks"} or {"dribble", "dribbles"} & set(names):
                    rules[column] = ColumnRule("per_match", "dribbled_past")
                else:
                    unsure.append(column)
            elif names[place] in ("ps", "pspct") and "avgp" not in names:
                rules[column] = ColumnRule("percent", "passes_completed_pct")
        used = {rule.key for rule in rules.values()}
        metrics = {metric.key: metric for metric in _OWN if metric.key in used}
        return Layout(rules, metrics=metrics, unsure=tuple(unsure), unordered_positions=True)

    def cleaned(self, grid: Grid, layout: Layout) -> Grid:
        return dashes_as_zero(grid, layout)

    def competition(self, grid: Grid, source: Source) -> str | None:
        return self.league_named(grid, source)

    def finish(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        about = fields.cells("player")[-1].str.extract_groups(_ABOUT_HIM).struct
        listed = rows["positions"].fill_null(each(about["positions"], read_positions))
        rows = rows.with_columns(positions=listed.str.replace("FW", "ST"))
        if not about["who"].count():
            return rows
        name = each(about["who"], lambda who: _name_and_club(who)[0])
        club = each(about["who"], lambda who: _name_and_club(who)[1])
        return rows.with_columns(
            player=name.fill_null(rows["player"]),
            team=rows["team"].fill_null(club),
            age=rows["age"].fill_null(about["age"].cast(pl.Int32)),
        )


def _name_and_club(who: str) -> tuple[str, str | None]:
    name, *club = _BEFORE_HIS_CLUB.split(who, maxsplit=1)
    return name, club[0] if club else None
