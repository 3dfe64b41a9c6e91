"""A list of successors, as a part of a pack."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.columns import UNKNOWN, heading
from scoutline.domain.notices import kind_of
from scoutline.domain.text import format_money, names_any, plural
from scoutline.readers.tables.money import parse_money
from scoutline.scouting.ability.future import potential_in_words
from scoutline.scouting.candidates import not_searched
from scoutline.scouting.pack import people
from scoutline.scouting.pack.cover import Choice, without_empty_columns
from scoutline.scouting.pack.document import Pack, Part
from scoutline.scouting.pack.people import Candidate, money, price_of
from scoutline.scouting.pack.questions import Report
from scoutline.scouting.players.percentiles import percentile_tables
from scoutline.scouting.replace.questions import Replace
from scoutline.scouting.replace.successors import Successors
from scoutline.scouting.reports.dossiers import dossiers
from scoutline.scouting.reports.views import summary

_FIGURES = ("contract_until", "similarity", "projected_level", "potential", "chance")
_COLUMNS = ("", *map(heading, ("player", "age", "estimated_value", *_FIGURES)), "Scouts", heading("verdict"))


def report(data: View, asked: Report) -> Pack:
    successors = Successors(data, asked.into(Replace))
    budget = parse_money(asked.budget) if asked.budget else None
    return lists_pack([("", part_of(successors, successors.chosen), None)], asked.recommendation, budget)


def lists_pack(
    lists: Sequence[tuple[str, Part, int | None]], headline: str | None, budget: float | None
) -> Pack:
    """Each list comes with its name, and the place in it of the club's pick, if it has made one."""
    lines = (headline or "").splitlines()
    lists = [(name, part, _named(lines, part) if pick is None else pick) for name, part, pick in lists]
    taken = {part.men[pick].figures["player_id"] for _, part, pick in lists if pick is not None}
    choices, notes = [], []
    for name, part, pick in lists:
        free = (
            man for man in part.men if not (man.added or man.is_rejected or man.figures["player_id"] in taken)
        )
        best = min(free, key=lambda man: man.has_dropped_out, default=None)
        if man := (best if pick is None else part.men[pick]):
            taken.add(man.figures["player_id"])
            choices.append(Choice(name if len(lists) > 1 else "", man))
            notes += [f"{man.name} is shown as the first on the list, and not as the club's pick."] * bool(
                pick is None and headline
            )
        elif len(lists) > 1:
            notes.append(f"Nobody is recommended for {name}, so the total has nothing for it.")
    # A headline that was written for one man must not stand over another's row.
    chosen, everyone = [c.man.name for c in choices], [man.name for _, part, _ in lists for man in part.men]
    kept = [line for line in lines if names_any(line, chosen) or not names_any(line, everyone)]
    notes += ["The club's headline is left out, because it names a player who is not its pick."] * (
        kept != lines
    )
    headline = "\n".join(kept)
    parts = [part for _, part, _ in lists]
    title = parts[0].text["title"] if len(parts) == 1 else f"Signings for {len(parts)} positions"
    return Pack(title, choices, parts, headline=headline, budget=budget, notes=notes)


def _named(headline: Sequence[str], part: Part) -> int | None:
    """The first man of the list whom the club's headline names."""
    return next((n for n, man in enumerate(part.men) if names_any(" ".join(headline), [man.name])), None)


def part_of(
    successors: Successors,
    rows: Array,
    shown: pl.DataFrame | None = None,
    warnings: Sequence[str] = (),
    notes: Sequence[Sequence[Sequence[str]]] = (),
) -> Part:
    """`shown` has a saved list's own figures and notes, row for row. They replace today's."""
    data, search = successors.data, successors.search
    table = successors.table(rows).with_columns(
        note=pl.lit(None, pl.String), by_hand=False, note_by=pl.lit(None, pl.String)
    )
    if shown is not None:
        table = table.with_columns(shown.get_columns())
    [his_own, *theirs], peers = percentile_tables(data, [search.model_rows[0], *rows])
    outgoing, profiles = (
        Candidate(successors.model, data=data, percentiles=his_own),
        successors.players.people(rows),
    )
    profiles = [
        figures | {"future": potential_in_words(data, figures, successors.place)} for figures in profiles
    ]
    men = [
        Candidate(
            profile | figures,
            dossier,
            data,
            percentiles,
            _added(successors, row) if figures["by_hand"] else "",
            not (figures["by_hand"] or dossier.unavailable) and row not in successors.chosen,
            successors.place,
            notes=written,
        )
        for row, profile, figures, dossier, percentiles, written in zip(
            rows,
            profiles,
            table.to_dicts(),
            dossiers(data, profiles),
            theirs,
            notes or [()] * len(rows),
            strict=True,
        )
    ]
    [head, *lines] = without_empty_columns([_COLUMNS, *map(_summary_row, men)])
    groups = [
        (title, [line for line, man in zip(lines, men, strict=True) if bool(man.added) == is_added])
        for title, is_added in (("", False), ("Added by hand, and not found by the brief", True))
    ]
    left_out = search.candidates.left_out(search.eligible & (shown is None))
    text = {
        "title": f"Replacing {search.name}",
        "outgoing": people.described(outgoing.figures) if len(search.models) == 1 else search.label,
        "facts": people.facts(outgoing),
        "brief": f"{plural(len(search.rows), 'player')} met the brief: {search.candidates.summary}.",
        "lead": _lead(
            [man.figures for man in men if not (man.added or man.has_dropped_out)],
            search.name,
            len(search.rows),
        ),
        "tables": [(title, [head, *group]) for title, group in groups if group],
        "warnings": [
            *warnings,
            *search.model_caveats(),
            *(note for note in left_out if kind_of(note) == "unavailable"),
        ],
        "not_searched": not_searched(left_out),
    }
    table = table.with_columns(added=pl.Series([man.added or None for man in men], dtype=pl.String))
    return Part(text, table, men, outgoing, peers, [_next_season(successors, man.figures) for man in men])


def _added(successors: Successors, row: int) -> str:
    if row in successors.chosen:  # The brief finds him too.
        return ""
    failed = successors.search.candidates.failures(int(row))
    reasons = "; ".join(f"{condition.wants} (his: {figure})" for condition, figure in failed)
    return "Added by hand." + f" Outside the brief, which asks for {reasons}." * bool(failed)


def _summary_row(man: Candidate) -> tuple[str, ...]:
    player, target = man.figures, man.dossier.target
    asked = ""
    if target and target.asking_price is not None:
        asked = f"\nasking {money(target.asking_price)}{' for a loan' * (target.kind == 'loan')}"
    remarks = [
        man.added,
        man.dossier.unavailable and f"He is {man.dossier.unavailable.status}",
        "On today's data, he would no longer be on this list" * man.has_dropped_out,
        target and f"Board: {target.stage}",
        *(f"Note: {caveat}" for caveat in player["caveats"]),
    ]
    return (
        str(player["rank"]),
        f"{man.name}\n{player['team'] or 'No club'}",
        man.shown("age"),
        price_of(player, "\n") + asked,
        *map(man.shown, _FIGURES),
        summary(man.dossier.reports, short=True).replace(": ", "\n") or UNKNOWN,
        "\n".join([(player["verdict"] or "").capitalize(), *(str(remark) for remark in remarks if remark)]),
    )


def _lead(found: list[dict[str, Any]], outgoing: str, met: int) -> str:
    if not found:
        return "" if met else "Nobody met the brief."
    sentences = [f"{found[0]['player']} is the best fit for next season, on style and level together."]
    if len(found) > 1:
        closest = max(found, key=lambda player: player["similarity"] or 0)
        if closest is not found[0]:
            sentences.append(f"{closest['player']} plays most like {outgoing}.")
        if priced := [player for player in found if player["estimated_value"]]:
            cheapest = min(priced, key=lambda player: player["estimated_value"])
            sentences.append(
                f"The lowest value is {cheapest['player']}'s, {format_money(cheapest['estimated_value'])}."
            )
    return " ".join(sentences)


def _next_season(successors: Successors, player: dict[str, Any]) -> list[list[str]]:
    if not successors.buyer:
        return []
    moves = successors.buyer.moves(np.array([successors.data.row_of(player)]))
    return people.next_season(successors.data, moves, player["position"])
