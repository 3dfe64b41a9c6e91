"""
FBref's tables, however they were saved.

Each tool writes the two header rows its own way: `Playing Time` over `MP`, `MP_Playing`, `Playing Time MP`,
`MP_stats_keeper`, or plain `MP`. A bare name such as `Att` can mean six things, and then the order of the
columns decides.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import pairwise

import polars as pl

from scoutline.domain.metrics import METRICS
from scoutline.domain.nations import nation_code
from scoutline.domain.pitch import YARD
from scoutline.domain.seasons import season_order
from scoutline.domain.series import distinct, each
from scoutline.readers.grids import Grid
from scoutline.readers.sources import Source
from scoutline.readers.tables import periods
from scoutline.readers.tables.fields import FIELDS, Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given
from scoutline.readers.tables.layout import (
    IGNORE,
    Column,
    ColumnRule,
    Layout,
    metric_rule,
    name_key,
    without_copy_number,
)
from scoutline.readers.tables.totals import without_penalty_shots

# Table, then group, then `column=metric` in FBref's order. `|` parts the names that it has had.
# A column with no metric is rebuilt from the others, or says nothing of the player.
_SHARED = "Rk, Nation=nation, Pos=position, Squad=team, Comp=competition, Age=age, Born=born, Matches"
_PLAYING_TIME = "MP=matches, Starts=starts, Min=minutes, 90s=nineties"
_CREATING = (
    "PassLive={0}_live_passes, PassDead={0}_dead_passes, TO|Drib={0}_take_ons, Sh={0}_shots, "
    "Fld={0}_fouls_won, Def={0}_defending"
)
_TABLES = {
    "standard": {
        "Playing Time": _PLAYING_TIME,
        "Performance": "Gls=goals, Ast=assists, G+A, G-PK=non_penalty_goals, PK=penalty_goals, "
        "PKatt=penalties, CrdY=yellow_cards, CrdR=red_cards",
        "Expected": "xG=xg, npxG=npxg, xAG|xA=xag, npxG+xAG|npxG+xA",
        "Progression": "PrgC=progressive_carries, PrgP=progressive_passes, PrgR=progressive_passes_received",
        "Per 90 Minutes|Per Minutes|Per 90|90": "Gls=goals/90, Ast=assists/90, G+A, "
        "G-PK=non_penalty_goals/90, G+A-PK, xG=xg/90, xAG|xA=xag/90, xG+xAG|xG+xA, npxG=npxg/90, "
        "npxG+xAG|npxG+xA",
    },
    "shooting": {
        "Standard": "Gls=goals, Sh=shots, SoT=shots_on_target, SoT%=shots_on_target_pct, Sh/90=shots/90, "
        "SoT/90=shots_on_target/90, G/Sh, G/SoT, Dist=shot_distance, FK=free_kick_shots, PK=penalty_goals, "
        "PKatt=penalties",
        "Expected": "xG=xg, npxG=npxg, npxG/Sh, G-xG, np:G-xG",
    },
    "passing": {
        "Total": "Cmp=passes_completed, Att=passes, Cmp%=pass_pct, TotDist=pass_metres, "
        "PrgDist=progressive_pass_metres",
        "Short": "Cmp=short_passes_completed, Att=short_passes, Cmp%=short_pass_pct",
        "Medium": "Cmp=medium_passes_completed, Att=medium_passes, Cmp%=medium_pass_pct",
        "Long": "Cmp=long_passes_completed, Att=long_passes, Cmp%=long_pass_pct",
        "Expected": "Ast=assists, xAG=xag, xA=xa, A-xAG|A-xA, KP=key_passes, "
        "1/3|Final Third=passes_into_final_third, PPA=passes_into_box, CrsPA=crosses_into_box, "
        "PrgP|Prog=progressive_passes",
    },
    "passing_types": {
        "Pass Types": "Att=passes, Live=live_passes, Dead=dead_ball_passes, FK=free_kick_passes, "
        "TB=through_balls, Press=passes_under_pressure, Sw=switches, Crs=crosses, TI=throw_ins, CK=corners",
        "Corner Kicks": "In=inswinging_corners, Out=outswinging_corners, Str=straight_corners",
        "Height": "Ground=ground_passes, Low=low_passes, High=high_passes",
        "Body Parts": "Left=left_foot_passes, Right=right_foot_passes, Head=headed_passes, TI=throw_ins, "
        "Other",
        "Outcomes": "Cmp=passes_completed, Off=passes_offside, Out, Int, Blocks=passes_blocked",
    },
    "gca": {
        "SCA": "SCA=shot_creating_actions, SCA90=shot_creating_actions/90",
        "SCA Types": _CREATING.format("sca"),
        "GCA": "GCA=goal_creating_actions, GCA90=goal_creating_actions/90",
        "GCA Types": _CREATING.format("gca") + ", OG",
    },
    "defense": {
        "Tackles": "Tkl=tackles, TklW=tackles_won, Def 3rd=tackles_defensive_third, Mid "
        "3rd=tackles_middle_third, Att 3rd=tackles_final_third",
        "Challenges|Vs Dribbles": "Tkl=challenges_won, Att=challenges, Tkl%=challenge_pct, "
        "Lost|Past=dribbled_past",
        "Pressures": "Press=pressures, Succ=pressures_won, %=pressure_pct, "
        "Def 3rd=pressures_defensive_third, Mid 3rd=pressures_middle_third, Att 3rd=pressures_final_third",
        "Blocks": "Blocks=blocks, Sh=shot_blocks, ShSv, Pass=pass_blocks",
        "": "Int=interceptions, Tkl+Int, Clr=clearances, Err=errors",
    },
    "possession": {
        "Touches": "Touches=touches, Def Pen=touches_own_box, Def 3rd=touches_defensive_third, "
        "Mid 3rd=touches_middle_third, Att 3rd=touches_final_third, Att Pen=touches_in_box, Live",
        "Take-Ons": "Att=take_ons, Succ=take_ons_won, Succ%=take_on_pct, Tkld=take_ons_tackled, Tkld%",
        "Dribbles": "Succ=take_ons_won, Att=take_ons, Succ%=take_on_pct, #Pl, Megs=nutmegs, "
        "Mis=miscontrols, Dis=dispossessed",
        "Carries": "Carries=carries, TotDist=carry_metres, PrgDist=progressive_carry_metres, "
        "PrgC|Prog=progressive_carries, 1/3|Final Third=carries_into_final_third, CPA=carries_into_box, "
        "Mis=miscontrols, Dis=dispossessed",
        "Receiving": "Targ=times_targeted, Rec=passes_received, Rec%, PrgR|Prog=progressive_passes_received",
    },
    "playing_time": {
        "Playing Time": "MP=matches, Min=minutes, Mn/MP, Min%, 90s=nineties",
        "Starts": "Starts=starts, Mn/Start, Compl",
        "Subs": "Subs, Mn/Sub, unSub",
        "Team Success": "PPM=points_per_match, onG=team_goals, onGA=team_goals_against, +/-, +/-90, On-Off",
        "Team Success (xG)": "onxG=team_xg, onxGA=team_xg_against, xG+/-, xG+/-90, On-Off",
    },
    "misc": {
        "Performance": "CrdY=yellow_cards, CrdR=red_cards, 2CrdY=second_yellow_cards, Fls=fouls, "
        "Fld=fouls_won, Off=offsides, Crs=crosses, Int=interceptions, TklW=tackles_won, "
        "PKwon=penalties_won, PKcon=penalties_conceded, OG=own_goals, Recov=recoveries",
        "Aerial Duels": "Won=aerials_won, Lost=aerials_lost, Won%",
    },
    "keeper": {
        "Playing Time": _PLAYING_TIME,
        "Performance": "GA=goals_conceded, GA90=goals_conceded/90, SoTA=shots_faced, Saves=saves, Save%, "
        "W, D, L, CS=clean_sheets, CS%",
        "Penalty Kicks": "PKatt=penalties_faced, PKA, PKsv=penalties_saved, PKm, Save%",
    },
    "keeper_adv": {
        "Goals": "GA=goals_conceded, PKA, FK, CK, OG",
        "Expected": "PSxG=xg_faced, PSxG/SoT, PSxG+/-=goals_prevented, /90",
        "Launched": "Cmp=launches_completed, Att=launches, Cmp%=launch_pct",
        "Passes": "Att (GK)|Att=keeper_passes, Thr=keeper_throws, Launch%=keeper_launch_share, "
        "AvgLen=keeper_pass_length",
        "Goal Kicks": "Att=goal_kicks, Launch%=goal_kick_launch_share, AvgLen=goal_kick_length",
        "Crosses": "Opp=crosses_faced, Stp=crosses_stopped, Stp%=crosses_stopped_pct",
        "Sweeper": "#OPA=sweeper_actions, #OPA/90=sweeper_actions/90, AvgDist=sweeper_distance",
    },
}
# What a spreadsheet makes of the header `1/3`.
_THIRD_AS_A_DATE = re.compile(
    r"(?i)^(0?1.m[aäe]r|0?3.jan|jan.0?3|mar.0?1|\d{4}-0[13]-0[13]|0?[13][./]0?[13][./]\d).*"
)
_HALLMARKS = {"squad", "90s", "born", "comp", "rk", "gls", "crdy", "prgp", "prgc", "tklw", "xag"}
_ENOUGH_COLUMNS = 8
_CAPTION = re.compile(
    r"\b\d{4}(?:-\d{4})? (?P<team>[^:\n]+?)(?:: | Stats, )(?P<competition>.+?)(?: Table| \(.*| \|.*)?$", re.M
)
_NEW_SUPPLIER = date(2026, 1, 1)
_JUMP = 12.0  # The cost of going to another table, or back, against one for each column passed over.


@dataclass(frozen=True)
class _Meaning:
    table: str
    place: int  # In FBref's order of all tables and columns.
    rule: ColumnRule


def _rule(target: str) -> ColumnRule:
    if not target or target in FIELDS:
        return ColumnRule(target) if target else IGNORE
    key = target.removesuffix("/90")
    return metric_rule(key, per90=key != target, factor=YARD if METRICS[key].unit == "m" else 1.0)


@cache
def _meanings() -> dict[str, list[_Meaning]]:
    """Every spelling of a column, with what it can mean."""
    spellings: dict[str, list[_Meaning]] = defaultdict(list)
    entries = [
        (table, groups, entry)
        for table, content in _TABLES.items()
        for groups, columns in {"|": f"{_SHARED}, 90s=nineties", **content}.items()
        for entry in columns.split(", ")
    ]
    for place, (table, groups, entry) in enumerate(entries):
        names, _, target = entry.partition("=")
        meaning = _Meaning(table, place, _rule(target))
        tails = {
            name_key(tail)
            for group in groups.split("|")
            for tail in (group, group.replace("-", " ").partition(" ")[0])
        }
        tails |= {"", name_key(table), name_key(f"stats {table}")}
        for name in map(name_key, names.replace("90s", "90s|Mins Per 90|X90s").split("|")):
            for spelling in {name + tail for tail in tails} | {tail + name for tail in tails}:
                spellings[spelling].append(meaning)
    return dict(spellings)


def _candidates(column: Column) -> list[_Meaning]:
    for name in (column.name, without_copy_number(column.name), _THIRD_AS_A_DATE.sub("1/3", column.name)):
        for spelling in (name_key(name) + name_key(column.group), name_key(name)):
            if spelling in _meanings():
                return _meanings()[spelling]
    return []


def _keys(meanings: list[_Meaning]) -> set[str]:
    return {meaning.rule.key for meaning in meanings} - {""}


def sole_meaning(name: str) -> ColumnRule | None:
    """What an FBref abbreviation stands for in a table of another layout, if it can only be one metric."""
    keys = _keys(_meanings().get(name_key(name), []))
    return _rule(keys.pop()) if len(keys) == 1 else None


def _narrowed(candidates: dict[Column, list[_Meaning]]) -> dict[Column, list[_Meaning]]:
    """Without the meanings that the other columns rule out."""
    certain = {found[0] for found in candidates.values() if len(found) == 1}
    keepers_absent = not any(meaning.table.startswith("keeper") for meaning in certain)
    seen: set[str] = set()
    narrowed = {}
    for column, found in candidates.items():
        name = name_key(without_copy_number(column.name))
        if name not in seen:
            # A total comes before the rate of the same name.
            found = [meaning for meaning in found if meaning.rule.role != "per90"] or found
        seen.add(name)
        free = {meaning.rule.key for meaning in found if meaning not in certain}
        found = [meaning for meaning in found if meaning.rule.key in free] or found
        narrowed[column] = [
            m for m in found if not (keepers_absent and m.table.startswith("keeper"))
        ] or found
    return narrowed


def _in_order(candidates: list[list[_Meaning]]) -> list[_Meaning]:
    """A meaning for each column, such that together they follow FBref's order most closely."""

    claimed = {key for meanings in candidates if len(_keys(meanings)) == 1 for key in _keys(meanings)}

    def step(before: list[_Meaning], after: _Meaning) -> float:
        gap = after.place - before[-1].place if before else 1
        near = gap > 0 and (not before or before[-1].table == after.table)
        # Other things equal, a column is a metric that no other gives, and of the earlier table.
        unlikely = 2 * (after.rule == IGNORE) + (after.rule.key in claimed) + after.place / 1e4
        return (min(gap - 1, _JUMP * 0.9) if near else _JUMP) + unlikely

    paths: list[tuple[float, list[_Meaning]]] = [(0.0, [])]
    for meanings in candidates:
        best = [
            min(((cost + step(path, m), path) for cost, path in paths), key=lambda p: p[0]) for m in meanings
        ]
        paths = [(cost, [*path, meaning]) for (cost, path), meaning in zip(best, meanings, strict=True)]
    return min(paths, key=lambda path: path[0])[1]


def _layout(columns: list[Column]) -> Layout | None:
    rules = field_rules(columns)
    candidates = {column: found for column in columns if (found := _candidates(column))}
    statistics = [column for column in columns if column.name and column not in rules]
    understood = sum(column in candidates for column in statistics)
    if not understood or understood < 0.7 * len(statistics):
        return None
    names = {name_key(without_copy_number(column.name)) for column in columns}
    if not {"player", "squad", "nation", "90s", "born"} & names:
        return None
    # Anyone may call a column `Won` or `Dist`, so a few such names need something that is FBref's alone.
    if understood < _ENOUGH_COLUMNS and not _HALLMARKS & names and not any(c.group for c in columns):
        return None
    candidates = _narrowed(candidates)
    # The columns that every table shares say nothing of which table this is.
    ordered = [
        column for column, found in candidates.items() if len({m.table for m in found}) < len(_TABLES) / 2
    ]
    rules |= {column: found[0].rule for column, found in candidates.items()}
    chosen = _in_order([candidates[column] for column in ordered])
    rules |= {column: meaning.rule for column, meaning in zip(ordered, chosen, strict=True)}
    follows = [
        False,
        *(a.table == b.table and 0 < b.place - a.place <= 3 for a, b in pairwise(chosen)),
        False,
    ]
    unsure = tuple(
        column
        for index, column in enumerate(ordered)
        if len(_keys(candidates[column])) > 1
        and rules[column].key
        and not (follows[index] or follows[index + 1])
    )
    # Until 2022, xA was FBref's name for what is now xAG.
    xa = "xa" if any("xag" in name_key(column.name) for column in columns) else "xag"
    for column in candidates:
        if rules[column].key in ("xa", "xag") and "xag" not in name_key(column.name):
            rules[column] = ColumnRule(rules[column].role, xa)
    return Layout(rules, unsure=unsure)


def _counts_are_rates(grid: Grid, layout: Layout) -> bool:
    """FBref's names over numbers that someone has divided by 90s."""
    counted = [
        c for c in layout.columns("total") if "xg" not in (key := layout.rules[c].key) and key[0] != "x"
    ]
    fractional = sum((grid.numbers(column.index, strict=False) % 1 > 0).any() for column in counted[:9])
    return fractional > len(counted[:9]) / 2


def _shots_include_penalties(rows: pl.DataFrame, grid: Grid) -> bool:
    """So they do since January 2026, when FBref lost xG, shot distances and free kicks."""
    names = set(rows.columns)
    if not {"shots", "penalties"} <= names or names & {
        "xg",
        "npxg",
        "shot_distance",
        "shot_metres",
        "free_kick_shots",
    }:
        return False
    if {"goals", "penalty_goals"} <= names:
        takers = rows.with_columns(per_shot=grid.numbers("G/Sh", strict=False) if grid.has("G/Sh") else None)
        takers = takers.filter(pl.col("penalty_goals") > 0, pl.col("shots") > 0)
        if takers["per_shot"].count():
            # Its goals per shot leave penalties out of both parts, or of neither.
            with_them, without = (
                takers.select((goals / pl.col("shots") - pl.col("per_shot")).abs().sum()).item()
                for goals in (pl.col("goals"), pl.col("goals") - pl.col("penalty_goals"))
            )
            if with_them < without:
                return True
    seasons = distinct(rows["season"])
    return any(season_order(season) >= _NEW_SUPPLIER for season in seasons)


class FBref(Format):
    provider, name, source, credit = "fbref", "FBref", "fbref", "Data: FBref and Opta."
    id_in_link = r"(?:^|/players/)([0-9a-f]{8})(?:/|$)"
    has_season_codes = comes_in_categories = has_ages_of_the_season = True

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        layout = _layout(columns)
        return None if not layout or _counts_are_rates(grid, layout) else layout

    def ids(self, fields: Fields) -> pl.Series:
        return super().ids(fields).str.extract(self.id_in_link)

    def competition(self, grid: Grid, source: Source) -> str | None:
        """Files are named after their category, and only sometimes after a league too."""
        if caption := _CAPTION.search(grid.title):
            return caption["competition"]
        return periods.league_named_in(f"{source.name} {grid.title}")

    def finish(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        if "shot_metres" in rows.columns:
            rows = rows.with_columns(shot_yards=pl.col("shot_metres") / YARD)
        if _shots_include_penalties(rows, fields.grid):
            rows = without_penalty_shots(rows)
        if not rows["team"].count() and (caption := _CAPTION.search(fields.grid.title)):
            rows = rows.with_columns(team=pl.lit(caption["team"]))
        return rows.with_columns(nation=each(rows["nation"], nation_code))
