"""
Three users work at once from stale forms and old exports, are killed in mid-write, and undo.

Every text is unique, and the test keeps its own account of which player each acknowledged one is about.
"""

import os
import re
import shutil
import sqlite3
from collections import Counter
from itertools import count
from unittest.mock import patch

import polars as pl
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from scoutline import InputError
from scoutline.store.accounts import User
from scoutline.store.department import Account
from scoutline.web.served import ServedWorkspace

PLAYERS = ["David Oakwood", "Made Up010", "The trialist"]
USERS, WHO = st.integers(0, 2), st.sampled_from(PLAYERS)
STAGES = st.sampled_from([None, None, "Watching", "Signed"])
KILLS = st.sampled_from([None] * 9 + [1, 3, 5, 7, 9])  # The statement that the writer does not live to run.


class KilledError(Exception):
    pass


def dying_at(fatal, folder):
    """At that write, the files are copied as they lie on the disk. That is all that a kill leaves."""
    connect, writes = sqlite3.connect, count(1)

    class Doomed(sqlite3.Connection):
        def execute(self, statement, *values):
            if statement.startswith(("INSERT", "UPDATE", "COMMIT")) and next(writes) == fatal:
                for path in folder.glob("records.sqlite*"):
                    shutil.copy(path, path.with_name(f"left-{path.name}"))
                raise KilledError
            return super().execute(statement, *values)

    def connected(*where, **options):
        database = connect(*where, **options, factory=Doomed)
        database.execute("PRAGMA cache_size = 1")  # Half-made changes then reach the disk.
        return database

    return patch("sqlite3.connect", connected)


class Department(RuleBasedStateMachine):
    forms, exports = Bundle("forms"), Bundle("exports")

    def __init__(self, workspace, start, tally):
        super().__init__()
        shutil.copy(start, workspace.records.path)
        self.workspace, self.tally, self.numbers = workspace, tally, count()
        accounts = workspace.records.all(Account)
        self.users = [workspace.acting_as(User(each.name, each.role, each.uid)) for each in accounts]
        self.kept, self.changes = {}, {}  # Whom each text is about; and who made each change, with its texts.

    def text(self):
        return f"<{next(self.numbers)}>"

    def attempt(self, user, kill, texts, write):
        folder = self.workspace.folder
        try:
            with dying_at(kill, folder):
                write(self.users[user])
        except InputError as error:
            self.tally[error.kind] += 1
            assert error.kind == "clash", error
        except KilledError:
            self.tally["killed"] += 1
            for path in folder.glob("left-*"):
                os.replace(path, path.with_name(path.name.removeprefix("left-")))  # noqa: PTH105
        else:
            self.tally["acknowledged"] += len(texts)
            self.kept |= texts
            self.changes[self.workspace.history().rows["number"][0]] = (user, texts)

    @rule(target=forms, kind=st.sampled_from(["target", "report", "headline"]), who=WHO)
    def open_a_form(self, kind, who):
        if kind == "headline":
            [saved] = self.workspace.shortlists.export()
            return (
                kind,
                "the list",
                {"version": self.workspace.department().version(), **saved["recommendation"]},
            )
        rows = self.workspace.board().rows if kind == "target" else self.workspace.reports().rows
        return kind, who, rows.filter(player=who).sort(rows.columns[0]).row(0, named=True)

    @rule(form=forms, user=USERS, stage=STAGES, kill=KILLS)
    def send_a_form(self, form, user, stage, kill):
        (kind, who, shown), text = form, self.text()
        # The admin may correct anyone's report, and the first reports are Ana's.
        user = user % 2 if kind == "report" else user

        def write(me):
            lines = f"{shown[{'target': 'note', 'report': 'text'}.get(kind, kind)] or ''}\n{text}"
            if kind == "target":
                me.board.edit(who, version=shown["version"], note=lines, stage=stage or shown["stage"])
            elif kind == "report":
                me.reports.edit(
                    shown["report_id"], version=shown["version"], text=lines, grade=shown["grade"]
                )
            else:
                me.shortlists.recommend("nine", version=shown["version"], headline=lines)

        self.attempt(user, kill, {text: who}, write)

    @rule(user=USERS, who=WHO, kill=KILLS, on_the_list=st.booleans())
    def write_something_new(self, user, who, kill, on_the_list):
        text = self.text()
        if on_the_list:
            self.attempt(
                user, kill, {text: PLAYERS[0]}, lambda me: me.shortlists.note("nine", PLAYERS[0], text)
            )
        else:
            self.attempt(user, kill, {text: who}, lambda me: me.reports.add(who, text))

    @rule(target=exports, family=st.sampled_from(["board", "reports"]))
    def export(self, family):
        getattr(self.workspace, family).export(path := self.workspace.folder / "out.csv")
        return family, pl.read_csv(path, infer_schema=False).to_dicts()

    @rule(export=exports, edited=st.sets(WHO, min_size=1), kill=KILLS, twice=st.booleans())
    def edit_and_import(self, export, edited, kill, twice):
        family, rows, texts = export[0], list(map(dict, export[1])), {}
        column, path = "note" if family == "board" else "text", self.workspace.folder / "in.csv"
        for who in sorted(edited):
            row = next(row for row in rows if row["player"] == who and int(row.get("report_id", 0)) <= 3)
            texts[text := self.text()] = who
            row[column] = f"{row[column] or ''}\n{text}"
        if family == "reports":
            texts[text := self.text()] = who
            rows.append(dict.fromkeys(row) | {"player": who, "text": text})
        pl.DataFrame(rows, dict.fromkeys(row, pl.String)).write_csv(path)
        self.attempt(0, kill, texts, lambda me: getattr(me, family).import_sheet(path))
        if twice and texts.keys() <= self.kept.keys():
            getattr(self.workspace, family).import_sheet(path)

    @rule(pick=st.integers(0, 50), kill=KILLS)
    def undo(self, pick, kill):
        if self.changes:
            number = list(self.changes)[pick % len(self.changes)]
            user, texts = self.changes[number]
            self.attempt(user, kill, {}, lambda me: me.history.undo(number))
            if self.workspace.history().rows.filter(number=number)["undone"][0]:
                self.tally["undone"] += 1
                self.changes = {n: change for n, change in self.changes.items() if n != number and change[1]}
                self.kept = {text: who for text, who in self.kept.items() if text not in texts}

    @invariant()
    def every_acknowledged_text_is_there_once_on_the_right_man(self):
        listed = self.workspace.shortlists.show("nine")
        places = [
            *self.workspace.board().rows["player", "note"].rows(),
            *self.workspace.reports().rows["player", "text"].rows(),
            *listed.rows["player", "note"].rows(),
            *(("the list", note) for note in listed.notes),
        ]
        found = [(text, who) for who, lines in places for text in re.findall(r"<\d+>", lines or "")]
        assert sorted(found) == sorted(self.kept.items())


def test_nothing_is_lost_doubled_or_put_on_the_wrong_man(club, staff, tmp_path):
    club.shortlists.save("nine", "Made Up000", top=1), club.shortlists.add("nine", PLAYERS[0])
    for who in PLAYERS:
        (
            club.board.add(who, new=who == "The trialist"),
            staff[1].reports.add(who, "Seen.", grade=6, date="2024-01-01"),
        )
    start, workspace, tally = (
        shutil.copy(club.records.path, tmp_path),
        ServedWorkspace(club.folder),
        Counter(),
    )
    length = settings(
        max_examples=int(os.environ.get("SCOUTLINE_RANDOM_RUNS", 6)),
        stateful_step_count=50,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(lambda: Department(workspace, start, tally), settings=length)
    print(dict(tally))
    assert all(tally[what] for what in ("acknowledged", "killed", "undone"))
