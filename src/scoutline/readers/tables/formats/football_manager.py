"""A view printed from Football Manager, as text or as a web page, or saved again as a workbook."""

import re

import polars as pl

from scoutline.domain.metrics import Metric
from scoutline.domain.series import each
from scoutline.readers.grids import Grid
from scoutline.readers.grids.values import month_named
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given, dashes_as_zero, rewritten
from scoutline.readers.tables.layout import (
    FORMS,
    Column,
    ColumnRule,
    Layout,
    metric_rule,
    name_key,
    rules_of,
    without_copy_number,
)
from scoutline.readers.tables.totals import without_penalty_shots

_RULES = rules_of("""
AP|Asking Price=value; Salary=wage; Best Pos=position; Sec. Position=other_positions;
Inf|Rec|WR|Squad|Team|Personality|Media Handling|Style|Left Foot|Right Foot|Based|Mins/Gm|PoM|Conv %|
xG-OP|Pen/R|Pens Saved Ratio|Transfer Status|Best Role|Best Duty|Min Fee Rls|Ability|Potential=;
Starts=starts; Gls=goals; Gls/90=goals/90; Ast=assists; Asts/90=assists/90; xG=xg; xG/90=xg/90; NP-xG=npxg;
NP-xG/90=npxg/90; xA=xa; xA/90=xa/90; Shots=shots; Shot/90=shots/90; ShT=shots_on_target;
ShT/90=shots_on_target/90; Shot %=shots_on_target_pct; Pens=penalties; Pens S=penalty_goals;
Pas A=passes; Ps A/90=passes/90; Ps C=passes_completed; Ps C/90=passes_completed/90; Pas %=pass_pct;
Pr Passes=progressive_passes; Pr passes/90=progressive_passes/90; K Pas=key_passes; K Ps/90=key_passes/90;
Cr A=crosses; Crs A/90=crosses/90; Cr C=crosses_completed; Cr C/90=crosses_completed/90; Cr C/A=cross_pct;
Drb=take_ons_won; Drb/90=take_ons_won/90; Tck A=tackles; Tck W|Tck C=tackles_won; Tck/90=tackles_won/90;
Itc=interceptions; Int/90=interceptions/90; Blk=blocks; Blk/90=blocks/90; Shts Blckd=shot_blocks;
Shts Blckd/90=shot_blocks/90; Clear=clearances; Clr/90=clearances/90; Hdrs A=aerials; Aer A/90=aerials/90;
Hdrs=aerials_won; Hdrs W/90=aerials_won/90; Hdrs L/90=aerials_lost/90; Hdr %=aerial_pct; Pres A=pressures;
Pres A/90=pressures/90; Pres C=pressures_won; Pres C/90=pressures_won/90; Poss Won/90=recoveries/90;
Sprints/90=sprints/90; Fls=fouls; FA=fouls_won; Off=offsides; Yel=yellow_cards; Red=red_cards;
Conc=goals_conceded; Con/90=goals_conceded/90; Clean Sheets|Shutouts=clean_sheets; Saves/90=saves/90;
xGP=goals_prevented; xGP/90=goals_prevented/90; Pens Faced=penalties_faced; Pens Saved=penalties_saved;
Tgls/90=team_goals/90; Tcon/90=team_goals_against/90; Pts/Gm=points_per_match;
Dist/90=metres_run/90; Distance=metres_run
""")
# Newer editions write the names out.
_LONG_NAMES = {
    name_key(name + tail): metric_rule(key, per90=bool(tail))
    for names, key in (
        entry.strip().split("=")
        for entry in [
            "\nGoals=goals",
            " Assists=assists",
            " Expected Goals=xg",
            " Expected Assists=xa",
            " Non Penalty xG=npxg",
            " Shots=shots",
            "\nShots on Target=shots_on_target",
            " Shots on Target Percentage=shots_on_target_pct",
            " Penalties Taken=penalties",
            "\nPenalties Scored=penalty_goals",
            " Passes Attempted=passes",
            " Passes Completed=passes_completed",
            "\nPass Completion Percentage|Pass Completion %=pass_pct",
            " Progressive Passes|PsP=progressive_passes",
            "\nKey Passes=key_passes",
            " Crosses Attempted=crosses",
            " Crosses Completed=crosses_completed",
            "\nDribbles|Dribbles Made=take_ons_won",
            " Tackles Attempted=tackles",
            " Tackles Completed|Tackles Won=tackles_won",
            "\nInterceptions=interceptions",
            " Blocks=blocks",
            " Shots Blocked=shot_blocks",
            " Clearances=clearances",
            "\nHeaders Attempted=aerials",
            " Headers Won=aerials_won",
            " Headers Lost=aerials_lost",
            "\nHeaders Won Percentage=aerial_pct",
            " Pressures Attempted=pressures",
            " Pressures Completed=pressures_won",
            "\nPossession Won=recoveries",
            " Fouls Made=fouls",
            " Fouls Against=fouls_won",
            " Offsides=offsides",
            "\nYellow Cards=yellow_cards",
            " Red Cards=red_cards",
            " Goals Allowed|Goals Conceded=goals_conceded",
            " Saves=saves\n",
        ]
    )
    for name in names.split("|")
    for tail in ("", " per 90", " per 90 minutes")
}
# Header: form, group and label of what only the game counts.
_OWN = {
    "Poss Lost/90": ("per90", "carrying", "Possession lost"),
    "Ch C/90": ("per90", "creation", "Chances created"),
    "CCC": ("total", "creation", "Clear chances created"),
    "OP-KP/90": ("per90", "creation", "Open-play key passes"),
    "OP-Crs A/90": ("per90", "creation", "Open-play crosses"),
    "OP-Crs C/90": ("per90", "creation", "Open-play crosses completed"),
    "OP-Cr %": ("percent", "creation", "Open-play crosses completed %"),
    "K Tck/90": ("per90", "defending", "Key tackles"),
    "Tck R": ("percent", "defending", "Tackles won %"),
    "K Hdrs/90": ("per90", "duels", "Key headers"),
    "Sv %": ("percent", "goalkeeping", "Shots saved %"),
    "xSv %": ("percent", "goalkeeping", "Expected saves %"),
}
_ATTRIBUTES = {
    "shooting": "Fin Finishing, Lon Long Shots, OtB Off The Ball, Cmp Composure",
    "passing": "Pas Passing, Tec Technique, Dec Decisions",
    "creation": "Cro Crossing, Vis Vision, Fla Flair",
    "carrying": "Dri Dribbling, Fir First Touch",
    "involvement": "Tea Teamwork, Wor Work Rate, Det Determination, Ldr Leadership",
    "duels": "Hea Heading, Bra Bravery, Agg Aggression",
    "defending": "Mar Marking, Tck Tackling, Pos Positioning, Ant Anticipation, Cnt Concentration",
    "set-pieces": "Cor Corners, Fre Free Kick Taking, Pen Penalty Taking, LTh Long Throws",
    "physical": "Acc Acceleration, Agi Agility, Bal Balance, Jum Jumping Reach, Nat Natural Fitness, "
    "Pac Pace, "
    "Sta Stamina, Str Strength",
    "goalkeeping": "Aer Aerial Reach, Cmd Command Of Area, Com Communication, Ecc Eccentricity, Han "
    "Handling, "
    "Kic Kicking, 1v1 One On Ones, Pun Punching, Ref Reflexes, TRO Rushing Out, Thr Throwing",
}
# Verdicts, which say nothing of how he plays.
_VERDICTS = {"CA": "Current ability", "PA": "Potential ability"}
_VERDICTS |= dict.fromkeys(["Av Rat", "Average Rating", "Rating"], "Average match rating")
_VERDICTS |= {
    position: f"Rating as {position}" for position in ("GK", "CB", "FB", "WB", "DM", "CM", "AM", "ST")
}
_HALLMARKS = {
    "avrat",
    "hdrswper90",
    "posswonper90",
    "psaper90",
    "presaper90",
    "kpsper90",
    "otb",
    "itc",
}
_RANGE = re.compile(r"(\d\d?) ?[-–] ?(\d\d?)")
_MILE = 1609.344


def _own_metrics() -> dict[str, tuple[str, Metric]]:
    def metric(label: str, group: str, form: str, description: str, style: bool = True) -> tuple[str, Metric]:
        key = "fm_" + re.sub(r"\W+", "_", label.lower().replace("%", "pct"))
        if form in ("total", "per90"):
            return form, Metric(key, label, group, description, better=-1 if "lost" in key else 1)
        return form, Metric(key, label, group, description, "mean", "%" * (form == "percent"), style=style)

    own = {
        spelling: metric(label, group, form, "As the game counts it.")
        for name, (form, group, label) in _OWN.items()
        for spelling in (name, f"{label} per 90" if form == "per90" else label)
    }
    own |= {
        name: metric(label, "other", "average", "The game's verdict.", False)
        for name, label in _VERDICTS.items()
    }
    for group, attributes in _ATTRIBUTES.items():
        for short, _, name in (entry.partition(" ") for entry in attributes.split(", ")):
            found = metric(name.capitalize(), group, "average", "The game's attribute, 1 to 20.")
            own |= {short: found, name: found}
    return {name_key(name): found for name, found in own.items()}


_METRICS = _own_metrics()


class FootballManager(Format):
    provider, name, source = "fm", "Football Manager", "football manager"
    credit = "Data: Football Manager, by Sports Interactive. These are a game's numbers."

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        keys = {column: name_key(without_copy_number(column.name)) for column in columns}
        own = [column for column, key in keys.items() if key in _METRICS]
        known = {c: rule for c, key in keys.items() if (rule := _RULES.get(key) or _LONG_NAMES.get(key))}
        rules = field_rules(columns) | known
        names, understood = set(keys.values()), len({*rules, *own}) / len(columns)
        abbreviations = sum(len(keys[column]) <= 3 for column in {*known, *own})
        has_its_ids = "uniqueid" in names or ("uid" in names and (abbreviations >= 2 or understood >= 0.9))
        is_its = (_HALLMARKS & names or has_its_ids) and understood >= 0.5
        # A club's own scouts may grade `Finishing` and `Pace` too, but do not write `Fir` and `Tea`.
        if not {"name", "player"} & names or not (is_its or sum(len(keys[c]) == 3 for c in own) >= 12):
            return None
        metrics = {}
        for column in own:
            (form, metric), cells = _METRICS[keys[column]], grid.text(column.index)
            if "1 to 20" in metric.description and cells.str.contains(r"^\d[.,]\d\d$").any():
                # No attribute has decimals. In a view of statistics, `Tck` is a rate.
                rules |= {column: _RULES["tckper90"]} if keys[column] == "tck" else {}
            # `Nat` and `Pos` are also his nation and his position.
            elif column not in rules or cells.str.contains(r"\d").any():
                rules[column], metrics[metric.key] = ColumnRule(form, metric.key), metric
        named = {key: column for column, key in keys.items()}
        if "club" not in named and "team" in named and grid.text(named["team"].index).n_unique() > 5:
            rules[named["team"]] = ColumnRule("team")  # Otherwise it is the first team or a youth side.
        if "bestpos" in named and "position" in named:
            rules[named["position"]] = ColumnRule("other_positions")
        has_minutes = any(r.role == "minutes" and grid.text(c.index).count() for c, r in rules.items())
        if not has_minutes:
            counted = [
                column for column, rule in rules.items() if rule.role in FORMS and rule.role != "average"
            ]
            if not metrics:
                return None
            # They are left out, and named: without minutes they cannot be compared.
            rules = {column: rule for column, rule in rules.items() if column not in counted}
        kind = "tables" if has_minutes else "attributes"
        return Layout(rules, kind, metrics, unordered_positions="bestpos" not in named)  # type: ignore[arg-type]

    def cleaned(self, grid: Grid, layout: Layout) -> Grid:
        grid, cells = dashes_as_zero(grid, layout), {}
        for column, rule in layout.rules.items():
            text = grid.text(column.index)
            if rule.role == "minutes" and layout.kind == "tables":
                cells[column] = text.fill_null("0")
            elif rule.role == "player":
                cells[column] = text.str.strip_suffix(" - Pick Player")
            elif rule.key == "metres_run":
                cells[column] = each(text, _metres)
            elif rule.key in layout.metrics and "1 to 20" in layout.metrics[rule.key].description:
                cells[column] = each(text, _attribute).str.replace(
                    ".", "," if grid.decimal_comma else ".", literal=True
                )
        return rewritten(grid, cells)

    def competition(self, grid: Grid, source: Source) -> str | None:
        return self.league_named(grid, source)

    def finish(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        return without_penalty_shots(rows)


def _attribute(cell: str) -> str:
    """The middle of a scout's range such as `5-12`, also after a spreadsheet has taken it for a date."""
    numbers = [int(number) for number in re.findall(r"\d+", re.sub(r"[ T]\d+:.*", "", cell))]
    months = [month for word in re.findall(r"[^\W\d]{3,}", cell) if (month := month_named(word))]
    ends = sorted(numbers + months)
    if len(ends) == 3 and ends[2] > 2000:
        # 5-19 is no day of a year, so it became the first of May 2019.
        ends = [ends[1], ends[2] - 2000] if ends[2] <= 2020 else ends[:2]
    is_range = len(ends) == 2 and ends[1] <= 20 and (months or len(numbers) == 3 or _RANGE.fullmatch(cell))
    return f"{sum(ends) / 2:g}" if is_range else cell.replace(",", ".")


def _metres(cell: str) -> str:
    found = re.fullmatch(r"(\d+(?:[.,]\d\d?)?) ?(km|mi)?", cell)
    return (
        f"{float(found[1].replace(',', '.')) * (_MILE if found[2] == 'mi' else 1000):.0f}" if found else cell
    )
