"""Reading saved shortlists: the brief that made them, the players in them, and the scouts' notes."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec
import polars as pl

from scoutline.domain import progress
from scoutline.domain.errors import WorkspaceError
from scoutline.domain.notices import Notice, joined
from scoutline.domain.text import listed
from scoutline.readers.tables.money import parse_money
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.shortlists import actions
from scoutline.scouting.shortlists.opened import contents, find_list, names, open_list
from scoutline.store.records import Records
from scoutline.store.shortlists import Entry

if TYPE_CHECKING:
    from scoutline.scouting.pack.document import Pack

_HEADLINE = (
    "rank",
    "player",
    "team",
    "age",
    "estimated_value",
    "value",
    "similarity",
    "level",
    "verdict",
    "note",
)
_NOTES = {"player": pl.String, "author": pl.String, "written": pl.String, "text": pl.String}
_LISTS = pl.Schema(
    dict.fromkeys(["shortlist", "dataset", "replacing"], pl.String())
    | {"players": pl.Int64(), "updated": pl.Date(), "for_team": pl.String()}
)


def listing(department: Department, _: object = None) -> pl.DataFrame:
    rows: list[tuple[object, ...]] = []
    with department.reading() as records:
        for name in names(department, records):
            try:
                saved = find_list(department, records, name)
                size = sum(entry.state == "listed" for entry in records.all(Entry, saved.id))
                rows.append((name, saved.dataset, saved.player, size, saved.updated, saved.for_team))
            except WorkspaceError as error:  # One bad list must not hide the others.
                progress.report(str(error))
                rows.append((name, *[None] * 5))
    return pl.DataFrame(rows, _LISTS, orient="row")


def show(department: Department, asked: actions.ShowList) -> Answer:
    opened = open_list(department, asked.name)
    saved, lines = opened.saved, opened.in_view()
    rows = opened.rows([line for line in lines if line in opened.ranked or line.notes])
    brief = [
        Notice("option", f"{{option:{key}}} {{value}}", value=v) for key, v in saved.options.items() if v
    ]
    source = f"From dataset '{saved.dataset}' on {saved.updated}. The brief: "
    notes: list[str] = [joined([source, joined([*brief]) or "the defaults", "."], "")]
    notes += [*opened.left_out, *opened.staleness]
    for words, who in (
        ("Dropped out at the last run", opened.in_state("dropped")),
        ("Lost, because nobody in the data now is surely he", [line for line in lines if line.lost]),
    ):
        notes += [f"{words}: {listed([line.name for line in who], 20)}."] * bool(who)
    written = [
        (line.name, note.author, f"{note.written:%Y-%m-%d %H:%M} UTC", note.text)
        for line in lines
        for note in line.notes
    ]
    details = {"Notes": pl.DataFrame(written, _NOTES, orient="row")} if written else {}
    notes += [f"Headline: {saved.headline}"] * bool(saved.headline)
    notes += [f"The club's pick: {line.name}." for line in [opened.pick] if line]
    notes += [f"Budget: {saved.budget}."] * bool(saved.budget)
    headline = (
        _HEADLINE
        + ("by_hand",) * rows["by_hand"].any()
        + ("status",) * bool((rows["status"] != "listed").any())
    )
    title = f"{saved.name}: successors to {saved.player}" + (
        f", for {saved.for_team}" if saved.for_team else ""
    )
    return Answer(title, rows, tuple(notes), headline, details)


def shown(department: Department, name: str, done: str | None = None) -> Answer:
    """The list after a change. `done` says what that was."""
    answer = show(department, actions.ShowList(name=name))
    return replace(answer, title=done) if done else answer


def export(department: Department, asked: actions.ExportLists) -> list[dict[str, Any]]:
    def fields(record: msgspec.Struct, *without: str) -> dict[str, Any]:
        return {name: value for name, value in msgspec.structs.asdict(record).items() if name not in without}

    with department.reading() as records:
        lists = [
            find_list(department, records, n)
            for n in ([asked.name] if asked.name else names(department, records))
        ]
        whole = [
            fields(saved, "headline", "pick", "budget", "role", "standing")
            | {
                "recommendation": {
                    "headline": saved.headline,
                    "pick": saved.pick,
                    "budget": saved.budget and saved.budget.euros(),
                }
            }
            | {
                "entries": [
                    fields(entry, "shortlist", "place")
                    | {"notes": [fields(note, "id", "entry", "account", "removed") for note in notes]}
                    for entry, notes in contents(records, saved)
                ]
            }
            for saved in lists
        ]
    return msgspec.json.decode(msgspec.json.encode(whole), type=list[dict[str, Any]])


def pack(department: Department, asked: actions.ListsPack) -> "Pack":
    from scoutline.scouting.pack.lists import lists_pack
    from scoutline.scouting.shortlists.running import brief_of, for_the_pack, headline_of

    lists = [open_list(department, name) for name in dict.fromkeys(asked.name)]
    budgets = [opened.saved.budget.euros() if opened.saved.budget else None for opened in lists]
    return lists_pack(
        [for_the_pack(opened, brief_of(department, opened, as_last_run=True)) for opened in lists],
        asked.headline or "\n".join(filter(None, map(headline_of, lists))),
        parse_money(asked.budget)
        if asked.budget
        else None
        if None in budgets
        else sum(filter(None, budgets)),
    )


def remember_players(department: Department, dataset: str) -> list[str]:
    """Before a dataset goes, its lists take down who their players are. Returns their names."""
    held = listing(department).filter(dataset=dataset)["shortlist"].to_list()
    for name in held:
        with suppress(WorkspaceError):
            opened = open_list(department, name)
            with Records(department.folder).writing() as records:
                opened.remember_who(records)
    return held
