"""StatsBomb's player-season statistics, as its API and statsbombpy give them."""

import re

from scoutline.domain.metrics import Metric
from scoutline.readers.grids import Grid
from scoutline.readers.tables.fields import field_rules
from scoutline.readers.tables.formats.base import Format, Given, rewritten
from scoutline.readers.tables.layout import IGNORE, Column, ColumnRule, Layout, name_key, rules_of

_PREFIX = re.compile(r"(?i)^player[_ .]season[_ .]")
_FIELDS = rules_of("""
player_name=full_name; player_known_name=player; player_first_name|player_last_name|player_map=;
player_female=gender; player_height=height; player_weight=weight
""")
_RULES = rules_of("""
minutes=minutes; appearances=matches; starting_appearances=starts;
90s_played|average_minutes|most_recent_match|360_minutes|xgchain|op_xgchain|xgbuildup|op_xgbuildup=;
goals_90=goals/90; npg_90=non_penalty_goals/90; np_xg_90=npxg/90; np_shots_90=shots/90; np_xg_per_shot=;
conversion_ratio=; shot_on_target_ratio=shots_on_target_pct; assists_90=assists/90; xa_90=xag/90;
key_passes_90=key_passes/90; sp_key_passes_90=set_piece_key_passes/90; op_passes_90=passes/90;
passing_ratio=pass_pct; op_passes_into_box_90=passes_into_box/90; through_balls_90=through_balls_completed/90;
crosses_90=crosses_completed/90; long_balls_90=long_passes_completed/90;
deep_completions_90=deep_completions/90;
touches_inside_box_90=touches_in_box/90; total_dribbles_90=take_ons/90; dribbles_90=take_ons_won/90;
carries_90=carries/90; dispossessions_90=dispossessed/90; fouls_won_90=fouls_won/90;
penalty_wins_90=penalties_won/90; tackles_90=tackles/90; interceptions_90=interceptions/90;
dribbled_past_90=dribbled_past/90; clearance_90=clearances/90; ball_recoveries_90=recoveries/90;
aerial_wins_90=aerials_won/90; pressures_90=pressures/90; pressure_regains_90=pressures_won/90;
errors_90=errors/90; fouls_90=fouls/90; yellow_cards_90=yellow_cards/90; red_cards_90=red_cards/90;
second_yellow_cards_90=second_yellow_cards/90; goals_faced_90=goals_conceded/90;
ot_shots_faced_90=shots_faced/90; save_ratio=save_pct; gsaa_90=goals_prevented/90;
penalties_faced_90=penalties_faced/90
""")
# The first that fits a column's name.
_GROUPS = {
    "goalkeeping": r"gk|gsaa|xs_|clcaa|faced(?!_ratio)|shots_faced|da_aggressive|positive_outcome|"
    r"penalties_conceded",
    "defending": r"pressures|counterpress|tackle|interception|defensive|aggressive|recover|clearance|"
    r"block|challenge|faced|x_pressure",
    "duels": r"aerial",
    "creation": r"xa|key_pass|assist|cross|box",
    "shooting": r"shot|xg_|psxg|npg|scoring",
    "progression": r"progression|f3|lbp|xgbuildup",
    "carrying": r"dribble|carr|turnover",
    "passing": r"pass|long_ball",
    "involvement": r"xgchain|receipt|touch",
}
# Sums of other columns, and verdicts, which would count twice or say nothing of how he plays.
_NO_STYLE = re.compile(r"_and_|npxgxa|npga|shots_key_passes|contribution|obv|padj|over_under|outcome")


class StatsBomb(Format):
    provider, name, source, credit = "statsbomb", "StatsBomb", "statsbomb seasons", "Data: StatsBomb."

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        statistics = {
            column: _PREFIX.sub("", column.name).lower() for column in columns if _PREFIX.match(column.name)
        }
        if len(statistics) < 3:
            return None
        rules = {column: IGNORE for column in columns if column.name.endswith("_id")} | field_rules(columns)
        rules |= {
            column: _FIELDS[name_key(column.name)] for column in columns if name_key(column.name) in _FIELDS
        }
        metrics = {}
        for column, name in statistics.items():
            if name_key(name) in _RULES:
                rules[column] = _RULES[name_key(name)]
            else:
                form, metric = _own_metric(name)
                rules[column], metrics[metric.key] = ColumnRule(form, metric.key), metric
        return Layout(rules, metrics=metrics)

    def cleaned(self, grid: Grid, layout: Layout) -> Grid:
        """Minutes have decimals, so `45.125` must not be taken for thousands."""
        cells = {
            column: grid.text(column.index)
            .str.to_lowercase()
            .is_in(["true", "1", "wahr"])
            .replace_strict({True: "women", False: "men"})
            for column in layout.columns("gender")
        }
        for column in layout.columns("minutes"):
            cells[column] = grid.text(column.index).str.replace(
                r"^(\d\d?" + ("," if grid.decimal_comma else r"\.") + r"\d{3})$", "${1}0"
            )
        return rewritten(grid, cells)


def _own_metric(name: str) -> tuple[str, Metric]:
    group = next((group for group, words in _GROUPS.items() if re.search(words, name)), "other")
    stem = name.removesuffix("_90")
    key, label = "sb_" + re.sub(r"\W+", "_", stem), stem.replace("_", " ").capitalize()
    description, style = f"StatsBomb's {name}.", not _NO_STYLE.search(name)
    if name.endswith("_90"):
        return "per90", Metric(key, label, group, description, better=0, style=style)
    is_share = name.endswith(("_ratio", "_proportion"))
    return "percent" if is_share else "average", Metric(
        key, label, group, description, "mean", "%" * is_share, 0, style=style
    )
