"""A table of no known layout: work out from names and numbers what each column holds."""

import re
from functools import cache

import polars as pl

from scoutline.domain.metrics import METRICS
from scoutline.domain.text import fold
from scoutline.readers.grids import Grid
from scoutline.readers.tables.fields import Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given
from scoutline.readers.tables.formats.fbref import sole_meaning
from scoutline.readers.tables.layout import IGNORE, Column, ColumnRule, Layout, is_running_number, name_key

# Beside each metric's key and label, and FBref's abbreviations.
_OTHER_NAMES = """
goals: goals scored, goles, tore, buts, gol, golos; assists: asistencias, vorlagen; shots: total shots, tiros;
shots_on_target: sot; xg: expected goals; xag: xa, expected assists; non_penalty_goals: npg;
yellow_cards: yel, yellows; red_cards: red, reds; key_passes: chances created, pas ass; tackles: tkl;
interceptions: int; offsides: off; fouls_won: fouls drawn, fouled, fld; take_ons: dribbles, to att, dri att;
take_ons_won: successful dribbles, dribbles completed, to suc, dri succ; take_ons_tackled: to tkl;
passes: total passes, passes attempted, pas tot att; passes_completed: accurate passes, pas tot cmp;
pass_pct: pass accuracy, pass completion, pas tot cmp%; short_passes: pas sho att; medium_passes: pas med att;
long_passes: pas lon att; short_passes_completed: pas sho cmp; medium_passes_completed: pas med cmp;
long_passes_completed: pas lon cmp; short_pass_pct: pas sho cmp%; medium_pass_pct: pas med cmp%;
long_pass_pct: pas lon cmp%; passes_into_final_third: pas 3rd; progressive_passes: pas prog;
tackles_won: tkl won; challenges: tkl dri att; challenges_won: tkl dri; challenge_pct: tkl dri%;
dribbled_past: tkl dri past; take_on_pct: to suc%; progressive_carries: car prog;
carries_into_final_third: car 3rd; miscontrols: car mis; dispossessed: car dis; touches_in_box: tou att pen;
progressive_passes_received: rec prog; aerials_won: aer won; aerials_lost: aer lost; corners: ck
"""
_PERCENT = re.compile(r"%|\b(pct|perc|percent|percentage|accuracy|share|rate)\b")
_PER_90 = re.compile(r"(per|/|\bp) ?90( ?min(ute)?s?)?\b|(?<=[a-z ])90$")
_PER_MATCH = re.compile(r"(per|/) ?(game|match|app|gp|mp)\b|\bpg$")
_AVERAGE = re.compile(r"\b(av|avg|average|mean|rating|score|index|ratio|max|speed|per)\b|[a-z] ?/ ?[a-z]")
_NOT_A_METRIC = re.compile(r"^(rk|rank|no|nr|index|x|shirt|jersey)$|\b(id|number|code)$|^$")
_MEASURE = re.compile("dist|len|depth|height|width|duration")
_ENOUGH_ROWS = 30


@cache
def _keys() -> dict[str, str]:
    entries = (entry.split(":") for entry in _OTHER_NAMES.split(";"))
    others = {name_key(name): key.strip() for key, names in entries for name in names.split(",")}
    own = {name_key(name): m.key for m in METRICS if m.kind != "mean" for name in (m.key, m.label)}
    return own | others


def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", name).lower().strip()


class Unknown(Format):
    provider, name, source, credit = "table", "custom", "custom", "Data: your own table."
    known = False

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout:
        taken = {rule.role for rule in given.values()}
        rules = {
            column: rule
            for column, rule in field_rules(columns).items()
            if rule.role not in taken
            and not (rule.role == "id" and is_running_number(grid.text(column.index)))
        }
        rules |= given
        if not any(rule.role in ("player", "full_name", "last_name") for rule in rules.values()):
            rules |= _player_column(grid, [column for column in columns if column not in rules])
        people = Fields(grid, Layout(rules)).frame()
        numbers = {column: _numbers(grid, column) for column in columns if column not in rules}
        forms = {
            c: _form(_words(c.name), values, people) for c, values in numbers.items() if values is not None
        }
        # Where a column's own numbers prove nothing, it is taken to be like the others.
        usual = max(("average", "per90", "per_match"), key=list(forms.values()).count)
        for column, form in forms.items():
            key = _known_key(column) if people["minutes"].count() else ""
            if form is None:
                is_count = bool(key) and METRICS[key].kind == "count"
                form = ("per90" if is_count else "average") if usual == "average" else usual
            suits = key and (METRICS[key].kind == "count") == (form in ("total", "per90", "per_match"))
            rules[column] = ColumnRule(form, key if suits else "")
        return Layout(_without_clashes({column: rules.get(column, IGNORE) for column in columns}))


def _player_column(grid: Grid, columns: list[Column]) -> dict[Column, ColumnRule]:
    """One whose header speaks of a name or a player, and whose cells are mostly different words."""
    for column in columns:
        cells = grid.text(column.index).drop_nulls()
        named = re.search("name|player|spieler|jugador|joueur", fold(column.name))
        if (
            named
            and cells.n_unique() > 0.5 * len(cells)
            and cells.str.contains(r"^\p{L}").sum() > 0.9 * len(cells)
        ):
            return {column: ColumnRule("player")}
    return {}


def _numbers(grid: Grid, column: Column) -> pl.Series | None:
    cells, values = grid.text(column.index), grid.numbers(column.index, strict=False)
    if (
        not values.count()
        or values.count() < 0.8 * cells.count()
        or _NOT_A_METRIC.search(_words(column.name))
    ):
        return None
    return values.alias("%" if cells.str.ends_with("%").any() else "")


def _known_key(column: Column) -> str:
    name = _PER_MATCH.sub("", _PER_90.sub("", _words(column.name)))
    if key := _keys().get(name_key(name)):
        return key
    rule = sole_meaning(name) if len(name_key(name)) > 1 else None
    return rule.key if rule and rule.factor == 1 and METRICS[rule.key].kind != "mean" else ""


def _form(name: str, values: pl.Series, people: pl.DataFrame) -> str | None:
    """None for a rate of some kind, where neither name nor numbers say which."""
    if _PERCENT.search(name) or values.name == "%":
        return "percent"
    rows = people.select("minutes", "matches", value=values).drop_nulls("value")
    if not rows["minutes"].count() or _AVERAGE.search(_PER_MATCH.sub("", _PER_90.sub("", name))):
        return "average"
    if _PER_90.search(name):
        return "per90"
    if _PER_MATCH.search(name):
        return "per_match" if rows["matches"].count() else "average"
    value, minutes = pl.col("value"), pl.col("minutes")
    # A total grows with playing time. A rate does not.
    growth = rows.select(pl.corr(value.abs(), minutes).fill_nan(None)).item() or 0.0
    if (rows["value"] % 1 == 0).all():
        # Among regulars of all positions a total hardly grows with minutes either, so a known name decides.
        is_rating = rows.height >= _ENOUGH_ROWS and (rows["value"] > 0).all() and growth < 0.3
        on_a_scale = rows.select((value.max() <= 100) | (value.std() < 0.25 * value.mean())).item()
        return "average" if is_rating and on_a_scale and not _keys().get(name_key(name)) else "total"
    for form, exposures in (
        ("per90", [minutes / 90, (minutes / 90).round(1)]),
        ("per_match", [pl.col("matches")]),
    ):
        if any(_gives_whole_numbers(rows, exposure) for exposure in exposures):
            return form
    if rows.height < _ENOUGH_ROWS:
        return "total" if re.search(r"\b(np)?x[ag]", name) else None
    brief, long = minutes <= minutes.quantile(1 / 3), minutes >= minutes.quantile(2 / 3)
    gain, spread = (
        cells.filter(long).mean() / cells.filter(brief).mean() for cells in (value.abs(), minutes)
    )
    if growth > 0.2 and rows.select(gain > spread.sqrt()).item():
        return "total"
    # A mean distance hardly differs from player to player. A distance per 90 does.
    narrow = rows.filter(value != 0).select(value.std() < 0.4 * value.mean()).item()
    return "average" if (rows["value"] < 0).any() or (narrow and _MEASURE.search(name)) else None


def _gives_whole_numbers(rows: pl.DataFrame, exposure: pl.Expr) -> bool:
    """A rate of something counted, times the playing time, is a whole number but for rounding."""
    total = pl.col("value") * exposure
    telling = rows.filter(exposure.is_between(1.05, 15) & (pl.col("value") % 1 != 0) & (pl.col("value") < 10))
    near = telling.select((total - total.round()).abs() <= 0.0051 * exposure).to_series()
    return len(near) >= 8 and near.sum() > 0.9 * len(near)


def _without_clashes(rules: dict[Column, ColumnRule]) -> dict[Column, ColumnRule]:
    """A percentage whose whole is missing cannot be turned into counts, and stays a metric of its own."""
    counts = {rule.key for rule in rules.values()}
    return {
        column: ColumnRule(rule.role)
        if rule.key in METRICS
        and METRICS[rule.key].kind == "ratio"
        and METRICS[rule.key].denominator not in counts
        else rule
        for column, rule in rules.items()
    }
