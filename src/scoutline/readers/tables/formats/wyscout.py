"""The table that Wyscout's advanced search exports."""

import re
from functools import lru_cache
from typing import ClassVar

import polars as pl

from scoutline.domain.competitions import describe
from scoutline.domain.notices import Notice
from scoutline.domain.series import each, otherwise, repeated, with_series
from scoutline.readers.grids import Grid
from scoutline.readers.tables.fields import Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given
from scoutline.readers.tables.formats.wyscout_languages import in_english
from scoutline.readers.tables.layout import (
    IGNORE,
    Column,
    ColumnRule,
    Layout,
    metric_rule,
    name_key,
    without_copy_number,
)
from scoutline.readers.tables.positions import read_positions
from scoutline.readers.tables.totals import without_penalty_shots

_ROW_LIMIT = 500
_SQUAD = 12
_AERIALS = ColumnRule("per90", "aerials")
_SLOTS = ("Primary", "Secondary", "Third")
_UNNAMED_FILE = re.compile(r"(?i)search.results|export|wyscout|players|data|table")
_ENOUGH_COLUMNS = 15  # A few names such as `Shots per 90` could be anyone's.

# A count may come as a total, with `per 90` after its name, or both ways.
_COLUMNS = """
Goals=goals; xG=xg; Assists=assists; xA=xag; Duels=duels; Duels won, %=duel_pct;
Successful defensive actions=defensive_actions_won; Defensive duels=defensive_duels;
Defensive duels won, %=defensive_duel_pct; Aerial duels=aerials; Aerial duels won, %=aerial_pct;
Sliding tackles=sliding_tackles; PAdj Sliding tackles=adjusted_sliding_tackles; Shots blocked=shot_blocks;
Interceptions=interceptions; PAdj Interceptions=adjusted_interceptions; Fouls=fouls;
Yellow cards=yellow_cards; Red cards=red_cards; Successful attacking actions=attacking_actions_won;
Non-penalty goals=non_penalty_goals; Head goals=headed_goals; Shots=shots;
Shots on target, %=shots_on_target_pct; Goal conversion, %=; Crosses=crosses; Accurate crosses, %=cross_pct;
Crosses from left flank=left_crosses; Accurate crosses from left flank, %=left_cross_pct;
Crosses from right flank=right_crosses; Accurate crosses from right flank, %=right_cross_pct;
Crosses to goalie box=crosses_to_six_yard_box; Dribbles=take_ons; Successful dribbles, %=take_on_pct;
Offensive duels=attacking_duels; Offensive duels won, %=attacking_duel_pct; Touches in box=touches_in_box;
Progressive runs=progressive_carries; Accelerations=accelerations; Received passes=passes_received;
Received long passes=long_passes_received; Fouls suffered=fouls_won; Passes=passes;
Accurate passes, %=pass_pct; Forward passes=forward_passes; Accurate forward passes, %=forward_pass_pct;
Back passes=back_passes; Accurate back passes, %=back_pass_pct; Lateral passes=sideways_passes;
Accurate lateral passes, %=sideways_pass_pct; Short / medium passes=short_medium_passes;
Accurate short / medium passes, %=short_medium_pass_pct; Long passes=long_passes;
Accurate long passes, %=long_pass_pct; Average pass length, m=pass_length;
Average long pass length, m=long_pass_length; Shot assists=key_passes; Second assists=second_assists;
Third assists=third_assists; Smart passes=smart_passes; Accurate smart passes, %=smart_pass_pct;
Key passes=clear_chance_passes; Passes to final third=final_third_pass_attempts;
Accurate passes to final third, %=final_third_pass_pct; Passes to penalty area=box_pass_attempts;
Accurate passes to penalty area, %=box_pass_pct; Through passes=through_balls;
Accurate through passes, %=through_ball_pct; Deep completions=deep_completions;
Deep completed crosses=deep_crosses_completed; Progressive passes=progressive_pass_attempts;
Accurate progressive passes, %=progressive_pass_pct; Conceded goals=goals_conceded;
Shots against=shots_faced; Clean sheets=clean_sheets; Save rate, %=save_pct; xG against=xg_faced;
Prevented goals=goals_prevented; Back passes received as GK=back_passes_received; Exits=keeper_exits;
Free kicks=free_kick_passes; Direct free kicks=free_kick_shots;
Direct free kicks on target, %=free_kick_on_target_pct; Corners=corners; Penalties taken=penalties;
Vertical passes=sideways_passes; Accurate vertical passes, %=sideways_pass_pct; Team logo=;
Primary position, %=; Secondary position, %=; Third position, %=;
Penalty conversion, %=; Total Distance=metres_run; Max Speed (km/h)=top_speed
"""
_PHYSICAL = {
    "HSR Distance per 90 (20-25 km/h)": "high_speed_metres",
    "Sprinting Distance per 90 (+25 km/h)": "sprint_metres",
    "Count Sprint per 90 (+25 km/h)": "sprints",
}
_KEYS = dict(entry.strip().split("=") for entry in _COLUMNS.split(";"))
_RULES = {
    name_key(name + tail): metric_rule(key, per90=bool(tail)) if key else IGNORE
    for name, key in _KEYS.items()
    for tail in ("", " per 90")
} | {name_key(name): metric_rule(key, per90=True) for name, key in _PHYSICAL.items()}


@lru_cache(maxsize=16)
def _rules_by_name(names: tuple[tuple[Column, str], ...]) -> dict[Column, ColumnRule]:
    """From each column's name in English. Empty for a table that is not Wyscout's."""
    keys = {column: name_key(name) for column, name in names}
    fields = field_rules([column._replace(name=name) for column, name in names])
    by_index = {column.index: rule for column, rule in fields.items()}
    rules = {column: by_index[column.index] for column in keys if column.index in by_index}
    statistics = [column for column in keys if column.name and column not in rules]
    known = [column for column in statistics if keys[column] in _RULES]

    two_teams = "teamwithinselectedtimeframe" in keys.values()
    if not two_teams and len(known) < max(_ENOUGH_COLUMNS, 0.7 * len(statistics)):
        return {}
    rules |= {column: _RULES[keys[column]] for column in known}
    if "passportcountry" in keys.values():
        # Under a foreign name, nothing else would say that the passport comes first.
        rules |= {c: IGNORE for c in keys if keys[c] == "birthcountry" != name_key(c.name)}
    if two_teams:
        # `Team` and `Competition` are where he is today. The numbers were made at the other team.
        rules |= {c: ColumnRule(f"current_{keys[c]}") for c in keys if keys[c] in ("team", "competition")}
    return rules


class Wyscout(Format):
    provider, name, source, credit = "wyscout", "Wyscout export", "wyscout export", "Data: Wyscout."
    tells_the_present = stacks = True
    column_names: ClassVar = {key: name for name, key in reversed(_KEYS.items()) if key}

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        layout = self._layout(grid, {column: without_copy_number(column.name) for column in columns})
        if layout and len(layout.rules) >= 0.95 * len(columns):
            return layout
        translated = self._layout(grid, in_english(columns))
        return max(filter(None, (layout, translated)), key=lambda found: len(found.rules), default=None)

    def _layout(self, grid: Grid, names: dict[Column, str]) -> Layout | None:
        if not (rules := dict(_rules_by_name(tuple(names.items())))):
            return None
        aerials = [column for column, rule in rules.items() if rule == _AERIALS]
        if len(aerials) == 2:
            # The repeat is the keeper's. If the columns were moved, it is the one that most men lack.
            filled = [(grid.numbers(column.index, strict=False) > 0).sum() for column in aerials]
            repeat = aerials[int(filled[0]) >= int(filled[1]) / 2]
            rules[repeat] = ColumnRule("per90", "keeper_aerials")
        return Layout(rules)

    def competitions(self, rows: pl.DataFrame, named: str | None) -> pl.Series | None:
        """For a search over many leagues, or a file whose name says nothing: the league of each club."""
        if describe(named or "").is_recognised or not rows["current_competition"].count():
            return None
        stayed = pl.when(pl.col("team") == pl.col("current_team")).then("current_competition")
        leagues = rows.select(stayed.drop_nulls().mode().min().over("team")).to_series()
        if rows.height > _SQUAD * rows["team"].n_unique():
            main = leagues.drop_nulls().mode().min()
            share = (leagues == main).sum() / rows.height
            if share > 1 / 3 and not _UNNAMED_FILE.match(named or ""):
                return None
            if share > 2 / 3:
                # The other clubs have gone up or down since.
                return repeated(main, rows.height)
        return leagues

    def converted(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        rows, grid = without_penalty_shots(rows), fields.grid
        if {"free_kick_passes", "free_kick_shots"} <= set(rows.columns):
            # Its `Free kicks` are all that he took, shots included.
            passes = rows["free_kick_passes"] - rows["free_kick_shots"].fill_null(0)
            rows = with_series(rows, free_kick_passes=passes.clip(0))
        if not all(grid.has(f"{slot} position{tail}") for slot in _SLOTS for tail in ("", ", %")):
            return rows
        first, second, third = (grid.numbers(f"{slot} position, %", strict=False) for slot in _SLOTS)
        one, other = (each(grid.text(f"{slot} position"), read_positions) for slot in _SLOTS[1:])
        # 30% as a right and 25% as a left midfielder outweigh 40% elsewhere.
        outweighed = (one == other) & (second + third > first)
        swapped = each(rows["positions"], lambda text: re.sub(r"^(\w+),(\w+)$", r"\2,\1", text))
        return with_series(rows, positions=swapped.zip_with(otherwise(outweighed, False), rows["positions"]))

    def ends_early(self, rows: pl.DataFrame) -> list[str]:
        text = (
            "it has exactly {rows:,} rows. Wyscout stops at {limit}, so the export was probably cut off. "
            "Export the search in parts, by position or age, and import them all."
        )
        is_cut = rows.height % _ROW_LIMIT == 0
        return [Notice("row_limit", text, rows=rows.height, limit=_ROW_LIMIT)] if is_cut else []
