"""The pack's words, written once for all three formats."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from scoutline.data.prices import is_linked
from scoutline.domain.positions import NAMES
from scoutline.domain.seasons import dated
from scoutline.domain.text import brief_number, format_money, listed, plural
from scoutline.level.scale import MEANING
from scoutline.scouting.projection.figures import STANDING, central, figures
from scoutline.scouting.replace import evidence
from scoutline.scouting.replace.successors import Successors

_COLUMNS = ("", "Player", "Age", "Value", "Contract", "Style", "Next level", "Works out", "In short")
_TERMS = (
    (
        "Style",
        "How alike two players are in what they do. 100 is the same player, 50 any two in one position.",
    ),
    ("Level", MEANING.removeprefix("Level: ")),
    ("Next level", "The level to expect of him at our club next season."),
    ("Works out", "The chance that he plays 40% of our minutes next season, at the level of our regulars."),
    ("Value", "A market estimate at the time, not an asking price."),
    ("Percentile", "The share of comparable players whom he beats. Counts are per 90 minutes."),
)
_CAREER = ("minutes", "goals", "assists", "level")
_MOST_PROJECTED = 6
_UNKNOWN = "–"


def pack_text(
    successors: Successors, rows: pl.DataFrame, peers: str, warnings: Sequence[str]
) -> dict[str, Any]:
    data, model, search = successors.data, successors.model, successors.search
    people = rows.to_dicts()
    table = [_COLUMNS, *map(_summary_row, people)]
    filled = [n for n in range(len(_COLUMNS)) if not people or any(row[n] != _UNKNOWN for row in table[1:])]
    unpriced = [
        f"{name} ({team or 'no club'})"
        for name, team in data.profiles[successors.unpriced].select("player", "team").iter_rows()
    ]
    prices = " Values: Transfermarkt, or the club's own sheet." if is_linked(data) else ""
    today = date.today()
    return {
        "title": f"Replacing {search.name}",
        "banner": data.credit if data.made_up else "",
        "outgoing": _who(model) if len(search.models) == 1 else search.label,
        "facts": _facts(model),
        "brief": f"{plural(len(search.rows), 'player')} met the brief: {search.candidates.summary}.",
        "lead": _lead(people, search.name),
        "columns": [_COLUMNS[n] for n in filled],
        "table": [[row[n] for n in filled] for row in table[1:]],
        "warnings": [
            *warnings,
            *search.model_caveats(),
            *([f"Also fit the brief, but have no known price: {listed(unpriced)}."] if unpriced else []),
        ],
        "terms": _TERMS,
        "candidates": [
            _candidate(his, search.name) | _seasons(successors, his) | _next_season(successors, his)
            for his in people
        ],
        "small_print": f"Made on {today.day} {today:%B %Y} with Scoutline, from dataset '{data.name}' "
        f"({listed(data.seasons, 12)}). Percentiles are among {peers}. {data.credit}{prices}",
    }


def _who(his: dict[str, Any]) -> str:
    position = NAMES.get(his["position"], "").capitalize()
    return " · ".join(filter(None, [position, his["team"], his["competition"], dated(his["season"])]))


def _number(value: float | None, form: str = "{:,.0f}") -> str:
    return _UNKNOWN if value is None else form.format(value)


def _facts(his: dict[str, Any]) -> list[tuple[str, str]]:
    valued = f" ({his['value_date']:%b %Y})" if his["value_date"] else ""
    facts = [
        ("Style", _number(his.get("similarity"))),
        ("Level", _number(his["level"])),
        ("Next level", _number(his.get("projected_level"))),
        ("Works out", _number(his.get("chance"), "{:.0%}")),
        ("Age", _number(his["age"])),
        ("Minutes", _number(his["minutes"])),
        ("Foot", his["foot"] or _UNKNOWN),
        ("Value" + valued, format_money(his["value"])),
        ("Wage a week", format_money(his["wage"]) if his["wage"] else _UNKNOWN),
        ("Contract", _number(his["contract_until"], "{:%b %Y}")),
    ]
    return [(name, value) for name, value in facts if value != _UNKNOWN]


def _summary_row(his: dict[str, Any]) -> tuple[str, ...]:
    return (
        str(his["rank"]),
        f"{his['player']}\n{his['team'] or 'No club'}",
        _number(his["age"]),
        format_money(his["value"]),
        _number(his["contract_until"], "{:%b %Y}"),
        _number(his["similarity"]),
        _number(his["projected_level"]),
        _number(his["chance"], "{:.0%}"),
        his["verdict"].capitalize() + "".join(f"\nNote: {caveat}" for caveat in his["caveats"]),
    )


def _lead(people: list[dict[str, Any]], outgoing: str) -> str:
    if not people:
        return "Nobody met the brief."
    sentences = [f"{people[0]['player']} is the best fit for next season, on style and level together."]
    if len(people) > 1:
        closest = max(people, key=lambda his: his["similarity"])
        if closest is not people[0]:
            sentences.append(f"{closest['player']} plays most like {outgoing}.")
        if priced := [his for his in people if his["value"]]:
            cheapest = min(priced, key=lambda his: his["value"])
            sentences.append(f"The cheapest is {cheapest['player']}, at {format_money(cheapest['value'])}.")
    return " ".join(sentences)


def _seasons(successors: Successors, his: dict[str, Any]) -> dict[str, Any]:
    profiles = successors.data.full_profiles
    career = evidence.career(profiles, profiles.row(successors.data.row_of(his), named=True))
    rows = [
        [
            s["season"],
            ", ".join(s["teams"] or []),
            *(_number(s.get(key)) for key in _CAREER),
            format_money(s["value"]),
        ]
        for s in career
    ]
    return {
        "career_columns": ["Season", "Club", *map(str.capitalize, _CAREER), "Value"],
        "career": rows if len(rows) > 1 else [],
    }


def _next_season(successors: Successors, his: dict[str, Any]) -> dict[str, Any]:
    """A small table of what he did and what he is expected to do, with a column for each main metric."""
    data, rows = successors.data, []
    if successors.buyer:
        table = central(
            data, figures(data, successors.buyer.moves(np.array([data.row_of(his)]))), his["position"]
        )
        rows = table.filter(~pl.col("metric").is_in(list(STANDING))).drop_nulls().to_dicts()
        rows = rows[:: -(-len(rows) // _MOST_PROJECTED) or 1]
    lines = [
        ["Per 90", *(row["label"] for row in rows)],
        ["Last season", *(brief_number(row["last"]) for row in rows)],
        ["Expected", *(brief_number(row["projected"]) for row in rows)],
        ["8 in 10", *(f"{brief_number(row['low'])}–{brief_number(row['high'])}" for row in rows)],
    ]
    return {"next": lines if rows else []}


def _candidate(his: dict[str, Any], outgoing: str) -> dict[str, Any]:
    more = [(label, his[key]) for label, key in (("Trend", "trend"), ("Finishing", "finishing"))]
    more += [("Take care", "; ".join(his["caveats"])), ("Scout's note", his["note"])]
    return {
        "rank": str(his["rank"]),
        "name": his["player"],
        "who": _who(his),
        "verdict": his["verdict"].capitalize(),
        "facts": _facts(his),
        "reasons": [
            (title, lines)
            for title, lines in ((f"Like {outgoing}", his["likenesses"]), (f"Unlike {outgoing}", his["gaps"]))
            if lines
        ],
        "more": [(label, text) for label, text in more if text],
        "key": f"Pairs of figures give {his['player']} first, then {outgoing}."
        if his["likenesses"] or his["gaps"]
        else "",
    }
