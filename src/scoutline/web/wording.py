"""The library's words, for someone who has never seen a command line."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from scoutline.domain.columns import UNKNOWN, heading, show
from scoutline.domain.currency import Amount, Currency
from scoutline.domain.metrics import Catalogue
from scoutline.domain.notices import Notice, Wording
from scoutline.domain.seasons import dated
from scoutline.domain.text import brief_number, format_money
from scoutline.scouting.players.browsing import labelled
from scoutline.scouting.question import named_options
from scoutline.scouting.xg.goals import as_announced

_LABELS = {
    "replace": "Change",
    "out_of": "Out of",
    "overwrite": "Let the sheet win",
    "rate": "Euros for one",
    "mapping": "Columns",
    "strengths": "Your own strength",
    "rename": "Name",
    "overlap": "Where they overlap",
    "new": "Add a player who is in no dataset",
}
_PLACES = dict.fromkeys(["import", "link", "demo", "identity", "imports", "undo"], "the Import page") | {
    "club": "the Squad page",
    "scenario": "the Plan page",
    "accounts": "the Department page",
    "leagues": "“Correct” on the Leagues page",
    "currency": "“Currency” on the Import page",
    "evaluate": "“How good is this?”",
    "matches": "“Matches and xG”",
}
_NEEDS = {
    "missing": "is missing",
    "int_parsing": "needs a whole number",
    "float_parsing": "needs a number",
    "less_than_equal": "can be {le:,.0f} at most",
    "greater_than_equal": "must be {ge:,.0f} or more",
}


def _label(name: str, own: str | None = None) -> str:
    option = named_options().get(name)
    return f"“{_LABELS.get(name) or own or (option.label if option else heading(name))}”"


# Names the control on the page where the library names an option.
ON_A_PAGE = Wording(_label, lambda command: _PLACES.get(command.split()[0], "the command line"))


def for_scouts(text: str) -> str:
    # Two pages may label one option differently, so a refusal brings its own label.
    if isinstance(text, Notice) and (own := text.values.get("own_label")):
        return replace(ON_A_PAGE, option=lambda name: _label(name, own if name == text.field else None))(text)
    return ON_A_PAGE(text)


def short_and_full(text: str) -> tuple[str, str]:
    """The line that a page shows, and what that line opens to, if anything."""
    values = text.values if isinstance(text, Notice) else {}
    return for_scouts(values.get("in_short", text)), for_scouts(values.get("in_full", ""))


def field_problem(error: Mapping[str, Any]) -> str:
    """What is wrong with a field, under the name that it has on the page."""
    control = _label(str(error["loc"][:2][-1]))
    if needs := _NEEDS.get(error["type"]):
        return f"{control} {needs.format(**error.get('ctx', {}))}."
    return f"{control}: {error['msg']}."


def in_season(season: str) -> str:
    return f"in {season}" if dated(season) else ""


def sentence(text: str | None) -> str:
    """A capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:] if text else ""


def money(amount: float | None) -> str:
    return UNKNOWN if amount is None else format_money(amount)


def value_today(player: Mapping[str, Any]) -> str:
    """His value within a line of text, marked where it is our estimate."""
    value = player.get("estimated_value") or player.get("value")
    return "≈\N{NO-BREAK SPACE}" * (value != player.get("value")) + format_money(value) if value else ""


def typed(amount: Amount) -> str:
    """Short, in the currency that it was typed in."""
    return format_money(amount.value, Currency(amount.currency, {amount.currency: 1.0}))


def number(value: float | date | None, form: str = ",.0f") -> str:
    return UNKNOWN if value is None or value != value else format(value, form)


def brief(value: float | None) -> str:
    return UNKNOWN if value is None else brief_number(value)


def cell(value: Any, column: str = "") -> str:
    """Outside a table of players, `value` is a metric's."""
    return show(value, column, ())


def best_of(shown: Sequence[str], better: int = 1) -> str | None:
    """The best of some figures as they are shown, so that two which read alike are treated alike."""
    figures = {float(text.replace(",", "").rstrip("%")): text for text in shown if text != UNKNOWN}
    return figures[max(figures, key=lambda n: better * n)] if better and len(figures) > 1 else None


def initials(name: str | None) -> str:
    words = re.findall(r"[^\W\d_]+", name or "")
    return "".join(word[0] for word in words[:1] + words[1:][-1:]).upper()


def names_apart(people: list[dict[str, Any]]) -> list[str]:
    """Their names, with club and season where a name alone would not tell them apart."""
    names = [each["player"] for each in people]
    return [labelled(each) if names.count(each["player"]) > 1 else each["player"] for each in people]


def threshold(text: str, metrics: Catalogue) -> str:
    """`pass_pct>=85` as `Pass completion ≥ 85`, and `passes>=p70` as `Passes ≥ percentile 70`."""
    key = re.split("[<>]", text)[0]
    label = metrics[key].label if key in metrics else key
    limit = text.removeprefix(key).replace(">=", "≥ ").replace("<=", "≤ ")
    return f"{label} {re.sub('[pP](?=[0-9])', 'percentile ', limit)}"


def threshold_parts(text: str) -> list[str]:
    """The metric, the sign and the figure."""
    return [*map(str.strip, re.split("([<>]=?)", text, maxsplit=1)), "", ""][:3]


def match_minute(row: dict[str, Any]) -> str:
    return "–" if row["minute"] is None else f"{as_announced(row['period'], row['minute'])}′"


FILTERS = (
    match_minute,
    best_of,
    brief,
    cell,
    dated,
    for_scouts,
    heading,
    in_season,
    initials,
    money,
    names_apart,
    number,
    sentence,
    short_and_full,
    show,
    threshold,
    typed,
    threshold_parts,
    value_today,
)
