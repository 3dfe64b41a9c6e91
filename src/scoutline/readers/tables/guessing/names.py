"""What a header says: which metric, in which form, or that the column is no measure of play at all."""

import re
from collections.abc import Callable
from functools import cache

from scoutline.domain.currency import SIGN
from scoutline.domain.metrics import METRICS
from scoutline.domain.text import fold
from scoutline.readers.tables.layout import Column, ColumnRule, name_key
from scoutline.readers.tables.money import money_role

# Beside each metric's key and label.
_OTHER_NAMES = """
goals: goals scored, gls, goles, tore, buts, gol, golos, gols, reti, doelpunten;
assists: ast, assist, asistencias, vorlagen, passes decisives, assistencias;
shots: total shots, tiros, remates, disparos, schusse, torschusse, tirs, tiri, chutes, finalizacoes;
shots_on_target: sot, tiros a puerta, tirs cadres, tiri in porta; xg: expected goals, goles esperados;
xag: xa, expected assists, xassists; non_penalty_goals: npg, goles ex pen, goles sin penaltis;
headed_goals: goles de cabeza;
yellow_cards: yel, yellows, amarillas, tarjetas amarillas, gelbe karten, cartons jaunes, ammonizioni;
red_cards: reds, rojas, tarjetas rojas, rote karten, cartons rouges, espulsioni;
key_passes: chances created, pas ass, pases clave, passaggi chiave, passes cles; tackles: tkl, tacles,
desarmes;
interceptions: intercep, intercepciones, interceptaciones, intercetti; fouls: faltas, fautes, falli;
fouls_won: fouls drawn, fouled, fld; duels: duelos, zweikampfe, duelli; crosses: centros, flanken,
cruzamentos;
duel_pct: duels won %, % duelos ganados, duelos ganados %, zweikampfquote; passes: pases, passe, passaggi;
take_ons: dribbles, regates, dribblings, dribles, to att, dri att; take_ons_tackled: to tkl;
take_ons_won: successful dribbles, dribbles completed, to suc, dri succ;
passes: total passes, passes attempted, pas tot att; passes_completed: accurate passes, pas tot cmp,
successful passes; crosses_completed: accurate crosses, successful crosses; long_passes: long balls;
recoveries: ball recovery, ball recoveries; clearances: effective clearance; tackles: tackle;
interceptions: interception; yellow_cards: yellow card; red_cards: red card; clean_sheets: clean sheet;
pass_pct: passes %, pass accuracy, pass completion, pas tot cmp%;
short_passes: pas sho att; medium_passes: pas med att;
long_passes: pas lon att; short_passes_completed: pas sho cmp; medium_passes_completed: pas med cmp;
long_passes_completed: pas lon cmp; short_pass_pct: pas sho cmp%; medium_pass_pct: pas med cmp%;
long_pass_pct: pas lon cmp%; passes_into_final_third: pas 3rd; progressive_passes: pas prog;
tackles_won: tkl won; challenges: tkl dri att; challenges_won: tkl dri; challenge_pct: tkl dri%;
dribbled_past: tkl dri past; take_on_pct: to suc%; progressive_carries: car prog;
carries_into_final_third: car 3rd; miscontrols: car mis; dispossessed: car dis; touches_in_box: tou att pen;
progressive_passes_received: rec prog; aerials_won: aer won; aerials_lost: aer lost; corners: ck
"""
# Our metrics of these names are one provider's own idea of them.
_SPECIAL = ("accelerations", "challenges", "errors", "launches", "switches", "corners", "conversion_pct")
_ENOUGH_ABBREVIATIONS = 6
_PERCENT = re.compile(r"%|\b(pct|perc|percent|percentage|accuracy|share|rate|porcentaje|prozent)\b|quote\b")
_PER_90 = re.compile(r"(per|pro|par|por|cada|/|\bp) ?90( ?min\w*)?\b|(?<=[a-z ])90$")
_PER_MATCH = re.compile(
    r"(per|pro|par|por|a|/) ?(game|match|app|gp|mp|gm|spiel|partido|partita|jogo)\b|\bpg$"
)
_TOTAL = re.compile(r"^(total|sum) | (total|sum|overall)$")
_VENUE = re.compile(r"^(home|away) | (home|away)$")
_MEAN = re.compile(r"\b(av|avg|average|mean)\b")
_AVERAGE = re.compile(
    r"\b(rating|score|index|ratio|max|top|speed|per|percentile|pctl|z|grade|note|nota)\b|[a-z] ?/ ?[a-z]"
)
_NO_MEASURE = re.compile(
    r"^(rk|rank|no|nr|num|index|x|r|)$|\b(id|uid|number(?! of)|code|shirt|jersey|kit|dorsal|numero|nummer"
    r"|rank|year|date"
    r"|position|pos|cat|category|region|updated"
    r"|starts?|started|subs?|substitut\w+|appearances|apps|caps|lineups|titular\w*|startelf\w*|matchday|round"
    r"|fee|clause|cost|bonus|salary|wages?|price|age|born)\b|^(games|matches|minutes|mins)\b|ruckennummer"
)


@cache
def _keys() -> dict[str, str]:
    entries = (entry.split(":") for entry in _OTHER_NAMES.split(";"))
    others = {name_key(name): key.strip() for key, names in entries for name in names.split(",")}
    metrics = (m for m in METRICS if (m.kind != "mean" or m.key == "top_speed") and m.key not in _SPECIAL)
    return {name_key(name): m.key for m in metrics for name in (m.key, m.label)} | others


def _words(column: Column) -> str:
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", column.name).lower().strip()


def _plain(column: Column) -> str:
    return _words(column).removesuffix(" overall")


def _stem(column: Column) -> str:
    """Without what says its form."""
    return " ".join(_PER_MATCH.sub("", _PER_90.sub("", _plain(column))).split())


def is_no_measure(column: Column) -> bool:
    """Money, years, shirt numbers, ids and counts of matches."""
    is_money = SIGN.search(column.name) or (money_role(column.name) and "market" in fold(column.name))
    return name_key(_stem(column)) not in _keys() and bool(
        is_money or _NO_MEASURE.search(fold(_words(column)))
    )


def repeats(columns: list[Column]) -> set[Column]:
    """Those that say again what another column does: its home or away part, or its rate."""
    wholes = {_stem(column) for column in columns if _stem(column) == _plain(column)}

    def is_a_repeat(column: Column) -> bool:
        whole = _VENUE.sub("", stem := _stem(column)).strip()
        is_our_metric = name_key(_TOTAL.sub("", stem)) in _keys()  # Its rate may fill the total's blanks.
        is_a_rate = stem != _plain(column) and not is_our_metric
        return whole in wholes and (whole != stem or is_a_rate)

    return set(filter(is_a_repeat, columns))


def is_a_length(column: Column) -> bool:
    return bool(re.search("dist|len|depth|height|width|duration", _words(column)))


def form_named(column: Column) -> str | None:
    """`rate` is a mean whose header does not say over what."""
    words, stem = _words(column), _stem(column)
    tests = {
        "percent": _PERCENT.search(words),
        "average": _AVERAGE.search(stem),
        "per90": _PER_90.search(words),
        "per_match": _PER_MATCH.search(words),
        "rate": _MEAN.search(words),
    }
    return next((form for form, found in tests.items() if found), None)


def metrics_named(columns: list[Column], fbrefs: Callable[[str], ColumnRule | None]) -> dict[Column, str]:
    """`Off` or `Live` has FBref's meaning only in a table that is full of FBref's abbreviations."""
    plain, abbreviated = {}, {}
    for column in columns:
        stem = _stem(column)
        if key := _keys().get(name_key(stem)) or _keys().get(name_key(_TOTAL.sub("", _MEAN.sub("", stem)))):
            plain[column] = key
        elif (
            (rule := fbrefs(stem))
            and rule.factor == 1
            and METRICS[rule.key].kind != "mean"
            and len(name_key(stem)) > 1
        ):
            abbreviated[column] = rule.key
    if "xag" in map(_stem, plain):  # Alone, either name means the xG that he set up.
        plain |= {column: "xa" for column in plain if _stem(column) == "xa"}
    attempted = {key for column, key in plain.items() if _stem(column).startswith("total ")}
    for column, key in plain.items():
        # Beside `total passes`, `passes` are those that arrived.
        if key in attempted and not _stem(column).startswith("total "):
            plain[column] = next(
                (part for part in (f"{key}_completed", f"{key}_won") if part in METRICS), key
            )
    return plain | (abbreviated if len(abbreviated) >= _ENOUGH_ABBREVIATIONS else {})
