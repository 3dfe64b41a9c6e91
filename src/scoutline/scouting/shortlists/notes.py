"""What people write on a shortlist: notes on its players, and the club's recommendation."""

from typing import Any

import polars as pl
from msgspec.structs import replace

from scoutline.domain.errors import NotFoundError
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.typed import amount_of, text_of
from scoutline.scouting.shortlists import actions
from scoutline.scouting.shortlists.lists import shown
from scoutline.scouting.shortlists.opened import open_list
from scoutline.store.department import signed
from scoutline.store.shortlists import Entry, Note, Shortlist
from scoutline.store.versions import Transaction

MOST_CHARACTERS = 5000


def add_note(records: Transaction, entry: int, text: str | None, **token: Any) -> None:
    if text := text_of(text, "note", MOST_CHARACTERS):
        records.add(Note(entry, text, **signed(records, records.author), **token))


def note(department: Department, asked: actions.WriteNote) -> Answer:
    opened = open_list(department, asked.name)
    line = opened.named(asked.player, opened.in_view())
    with department.change(asked) as records:
        add_note(records, line.entry.id, asked.text)
        for held in () if asked.text.strip() else line.notes:
            if held.author in (records.author, None) and department.user.may_change(held.account):
                records.set(held, removed=True)
    return shown(department, asked.name, f"Saved your note on {line.name} in '{opened.saved.name}'.")


def keep_draft(department: Department, asked: actions.KeepDraft) -> Answer:
    text = text_of(asked.text, "note", MOST_CHARACTERS)
    with department.change(asked) as records:
        entry = records.find(Entry, id=asked.entry.removeprefix("entry:"))
        if not (entry and records.find(Shortlist, id=entry.shortlist)):
            raise NotFoundError("That list has been deleted.")
        if not (held := records.find(Note, key=f"{entry.id}:{asked.token}")):
            add_note(records, entry.id, text, **{"token": asked.token[:40]} if asked.token else {})
        elif not (department.own(held, "note") and text):
            records.set(held, removed=True)
        elif text.startswith(held.text) and held.author == records.author and not held.removed:
            records.extend(held, replace(held, text=text))
        else:
            # Without accounts, he may give his name only after he has begun.
            author = {} if department.user.name else signed(records, records.author)
            records.update(held, text=text, removed=False, **author)
    return Answer("Saved the note." if text else "Deleted the note.", pl.DataFrame())


def recommend(department: Department, asked: actions.Recommend) -> Answer:
    opened, said = open_list(department, asked.name), asked.edits(actions.Recommend)
    with department.change(asked) as records:
        base = records.base(opened.saved)
        among = opened.lines if asked.pick == f"entry:{base.get('pick')}" else opened.in_state("listed")
        fields = {
            "headline": text_of(asked.headline, "headline", MOST_CHARACTERS),
            "budget": amount_of(asked.budget, "fee", base.get("budget")),
            "pick": opened.named(asked.pick, among).entry.id if asked.pick else None,
        }
        records.update(opened.saved, **{name: value for name, value in fields.items() if name in said})
    return shown(department, asked.name, "Saved the recommendation.")
