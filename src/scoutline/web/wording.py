"""The library's words, for someone who has never seen a command line."""

import re
from datetime import date
from typing import Any

from scoutline.domain.metrics import Catalogue
from scoutline.domain.text import format_money, format_number
from scoutline.scouting.browsing import labelled

UNKNOWN = "–"
_CONTROLS = {
    "in-season": "Season",
    "season": "Season",
    "min-minutes": "Minutes",
    "position": "Position",
    "min-age": "Age from",
    "max-age": "Age up to",
    "max-value": "Value up to",
    "max-wage": "Wage up to",
    "contract-ends-by": "Contract ends by",
    "competition": "Competition",
    "foot": "Foot",
    "gender": "Men or women",
    "not-team": "Club",
    "where": "Must have",
    "method": "Method",
    "weight": "What matters",
    "mirror": "Other flank",
    "top": "Show",
    "k": "Groups",
    "level": "Level",
    "dataset": "Dataset",
    "mapping": "Columns",
}
_OPTION = re.compile(rf"(?<![\w-])--({'|'.join(_CONTROLS)})(?![\w-])")
_PHRASES = {
    "with `scoutline link`": "on the Import page",
    ", or `scoutline players`": "",
    "name it in a file for --mapping": "say so below",
    "Only 0 players passed": "Nobody passed",
    "Run `scoutline import` or `scoutline demo`.": "Start on the Import page.",
}
_HEADINGS = {"xg": "xG", "npxg": "npxG", "xag": "xAG", "mrr": "MRR", "auc": "AUC", "rmsep": "RMSEP"}
_HEADINGS |= {"playerank": "PlayeRank", "f1": "F1"}


def for_scouts(message: str) -> str:
    """Name the control on the page where the library names an option."""
    for phrase, instead in _PHRASES.items():
        message = message.replace(phrase, instead)
    return _OPTION.sub(lambda option: f"“{_CONTROLS[option[1]]}”", message)


def sentence(text: str | None) -> str:
    """A capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:] if text else ""


def heading(column: str) -> str:
    first, *rest = column.split("_")
    return " ".join([_HEADINGS.get(first, sentence(first)), *(_HEADINGS.get(word, word) for word in rest)])


def money(amount: float | None) -> str:
    return UNKNOWN if amount is None else format_money(amount)


def number(value: float | date | None, form: str = ",.0f") -> str:
    return UNKNOWN if value is None or value != value else format(value, form)


def cell(value: Any, column: str = "") -> str:
    if value is None:
        return UNKNOWN
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format_number(value, column)
    if isinstance(value, date):
        return f"{value.day} {value:%b %Y}"
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def initials(name: str | None) -> str:
    words = re.findall(r"[^\W\d_]+", name or "")
    return "".join(word[0] for word in words[:1] + words[1:][-1:]).upper()


def names_apart(people: list[dict[str, Any]]) -> list[str]:
    """Their names, with club and season where a name alone would not tell them apart."""
    names = [his["player"] for his in people]
    return [labelled(his) if names.count(his["player"]) > 1 else his["player"] for his in people]


def threshold(text: str, metrics: Catalogue) -> str:
    """`pass_pct>=85` as `Pass completion ≥ 85`."""
    key = re.split("[<>]", text)[0]
    label = metrics[key].label if key in metrics else key
    return f"{label} {text.removeprefix(key).replace('>=', '≥ ').replace('<=', '≤ ')}"


def as_name(text: str) -> str:
    """Text that can name a shortlist."""
    return re.sub(r"[^\w .+-]", "", text)[:64].strip(" .")


FILTERS = (as_name, cell, for_scouts, heading, initials, money, names_apart, number, sentence, threshold)
