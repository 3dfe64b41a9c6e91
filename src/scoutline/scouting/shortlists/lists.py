"""Saved shortlists: the brief that made them, the players in them, and the scouts' notes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import polars as pl

from scoutline.data.recognising import person_of
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.arrays import Array
from scoutline.domain.errors import ForbiddenError, InputError, NotFoundError, WorkspaceError
from scoutline.domain.notices import Notice, joined
from scoutline.domain.text import listed, printable
from scoutline.readers.tables.money import parse_money
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.desk import usual_author
from scoutline.scouting.pack.questions import Recommend
from scoutline.scouting.replace.questions import Replace
from scoutline.scouting.replace.successors import Successors
from scoutline.scouting.shortlists.opened import Line, OpenList
from scoutline.scouting.shortlists.running import brief_of, for_the_pack, rows_now, successors_for
from scoutline.store.shortlists import Entry, Figures, Note, Shortlist, ShortlistStore

if TYPE_CHECKING:
    from scoutline.scouting.pack.document import Pack

MAX_NOTE_CHARACTERS = 5000
_HEADLINE = ("rank", "player", "team", "age", "value", "similarity", "level", "verdict", "note")
_NOTES = {"player": pl.String, "author": pl.String, "written": pl.String, "text": pl.String}


class Shortlists:
    def __init__(self, folder: Path, view_of: Callable[[str | None], View]) -> None:
        self._view_of = view_of
        self.store = ShortlistStore(folder)

    def __call__(self) -> pl.DataFrame:
        rows: list[tuple[object, ...]] = []
        for name in self.store.names():
            try:
                saved = self.store.open(name)
                size = sum(entry.state == "listed" for entry in saved.entries)
                rows.append((name, saved.dataset, saved.player, size, saved.updated))
            except WorkspaceError as error:  # One bad list must not hide the others.
                progress.report(str(error))
                rows.append((name, None, None, None, None))
        texts = dict.fromkeys(["shortlist", "dataset", "replacing"], pl.String)
        return pl.DataFrame(rows, {**texts, "players": pl.Int64, "updated": pl.Date}, orient="row")

    def save(
        self, name: str, player: str | Sequence[str], dataset: str | None = None, **options: Any
    ) -> Answer:
        """Run a brief and keep it with its result. Takes the options of `replace`."""
        asked = Replace(player=tuple([player] if isinstance(player, str) else player), **options)
        brief = successors_for(self._view_of(dataset), asked)
        given = msgspec.to_builtins(asked.given())
        del given["player"]
        if asked.in_season and brief.data.season(asked.in_season) == brief.data.main_season:
            del given["in_season"]  # It is the latest, and without it the list moves on with the seasons.
        saved = Shortlist(name, brief.data.name, "", [], given, date.today())
        saved.entries = _entries(brief, brief.chosen)
        _stamp(saved, brief)
        self.store.create(saved)
        return self.show(saved.name)

    def open(self, name: str) -> OpenList:
        return self._opened(self.store.open(name))

    def show(self, name: str) -> Answer:
        """The list as it was last run. It opens even when its dataset is gone."""
        opened = self.open(name)
        saved, lines = opened.saved, opened.in_view()
        rows = opened.rows([line for line in lines if line.entry.state == "listed" or line.notes])
        asked = [
            Notice("option", f"{{option:{key}}} {{value}}", value=value)
            for key, value in saved.options.items()
            if value
        ]
        source = f"From dataset '{saved.dataset}' on {saved.updated}. The brief: "
        notes: list[str] = [joined([source, joined([*asked]) or "the defaults", "."], "")]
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
        own = saved.recommendation
        notes += [f"Headline: {own.headline}"] * bool(own.headline)
        notes += [f"The club's pick: {line.name}." for line in [opened.pick] if line]
        headline = (
            _HEADLINE
            + ("by_hand",) * rows["by_hand"].any()
            + ("status",) * bool((rows["status"] != "listed").any())
        )
        return Answer(f"{name}: successors to {saved.player}", rows, tuple(notes), headline, details)

    def add(self, name: str, player: str, note: str | None = None, author: str | None = None) -> Answer:
        """Put a man on the list whatever the brief says of him."""
        written = _note(note or "", author)
        with self._changing(name) as opened:
            brief = self._brief(opened, as_last_run=True)
            him = brief.data.find(player, prefer=brief.search.candidates.season)
            row = brief.data.row_of(him)
            if him["player_id"] in (model["player_id"] for model in brief.search.models):
                raise InputError(f"{him['player']} is the man whom this list replaces.")
            if row not in brief.search.pool.rows:
                raise InputError("Keepers and outfield players cannot share a shortlist.")
            entry = next((line.entry for line in opened.lines if line.player_id == him["player_id"]), None)
            if entry is None or entry.state != "listed":
                [fresh] = _entries(brief, np.array([row]))
                fresh.id = entry.id if entry else None
                opened.saved.entries = [*(e for e in opened.saved.entries if e is not entry), entry := fresh]
            entry.by_hand = True
        if written.text:
            self.store.put_note(entry, written)
        return self.show(name)

    def remove(self, name: str, player: str) -> Answer:
        """Take a man off the list, and keep him off when it is run again. His notes are kept."""
        with self._changing(name) as opened:
            for entry in opened.named(player, opened.in_view()).entries:
                entry.state = "removed"
        return self.show(name)

    def restore(self, name: str, player: str) -> Answer:
        """Put a removed man back in his place."""
        with self._changing(name) as opened:
            line = opened.named(player, opened.in_state("removed"))
            # Removed before the last run, he has no place in it and no figures from it.
            in_last_run = line.entry.figures.similarity is not None
            line.entry.state = "listed" if in_last_run else "dropped"
        return self.show(name)

    def note(self, name: str, player: str, text: str, author: str | None = None) -> Answer:
        """Add a note. An empty one clears this author's notes on him."""
        opened, note = self.open(name), _note(text, author)
        line = opened.named(player, opened.in_view())
        if note.text:
            self.store.put_note(line.entry, note)
        for entry in () if note.text else line.entries:
            for own in (own for own in entry.notes if own.author in (note.author, None)):
                self.store.put_note(entry, Note("", token=own.token))
        return self.show(name)

    def keep_draft(
        self, name: str, handle: str, token: str, text: str, author: str | None, only_own: bool = False
    ) -> None:
        """Keep a note that is still being typed. Each later text under its token takes its place."""
        note = msgspec.structs.replace(_note(text, author), token=token)
        entries = [entry for entry in self.store.open(name).entries if handle == f"entry:{entry.id}"]
        if not entries:
            raise NotFoundError(f"That player is not in shortlist '{name}'.")
        if only_own and any(held.token == token and held.author != author for held in entries[0].notes):
            raise ForbiddenError("Only its author or an admin can change a note.")
        self.store.put_note(entries[0], note)

    def refresh(self, name: str, latest: bool = False) -> Answer:
        """Run the brief again, and say who came, went and moved. `latest` frees it of any season it names."""
        with self._changing(name) as opened:
            for option in opened.pinned if latest else ():
                del opened.saved.options[option]
            brief, before = self._brief(opened), opened.in_state("listed")
            by_hand = [line for line in before if line.entry.by_hand]
            rows = rows_now(brief, by_hand, brief.search.candidates.season)
            fresh = _entries(brief, np.array(list(dict.fromkeys([*brief.chosen, *rows.values()])), int))
            known = {line.player_id: line.entry for line in opened.lines}
            for entry in fresh:
                if earlier := known.get(entry.person.player_id):
                    entry.id, entry.by_hand = earlier.id, earlier.by_hand
            fresh += [line.entry for line in by_hand if line not in rows]
            ids = {entry.id for entry in fresh}
            others = [entry for entry in opened.saved.entries if entry.id not in ids]
            for entry in others:
                entry.figures = Figures(entry.figures.value)
                entry.state = (
                    "dropped"
                    if entry.state == "listed"
                    else "past"
                    if entry.state == "dropped"
                    else entry.state
                )
            opened.saved.entries = fresh + others
            _stamp(opened.saved, brief)
        notes = brief.warnings()
        if opened.pinned:
            words = "The brief names an older season. {option:latest} moves it on."
            notes.append(Notice("pinned_season", words))
        return Answer(f"{name}: what changed", _changes(before, fresh), tuple(notes))

    def delete(self, name: str) -> None:
        self.store.delete(name)

    def export(self, name: str | None = None) -> list[dict[str, Any]]:
        """One list or all, whole: the brief, everyone who has been on it, and each note."""
        return [
            msgspec.to_builtins(self.store.open(each)) for each in ([name] if name else self.store.names())
        ]

    def recommend(self, name: str, **said: Any) -> Answer:
        """Set the `headline`, the `pick` and the `budget` of the list's pack. An empty text clears one."""
        asked = Recommend(**said)
        with self._changing(name) as opened:
            own = opened.saved.recommendation
            if asked.headline is not None:
                own.headline = _note(asked.headline, None).text or None
            if asked.budget is not None:
                own.budget = parse_money(asked.budget) if asked.budget.strip() else None
            if asked.pick is not None:
                own.pick = (
                    opened.named(asked.pick, opened.in_state("listed")).entry.id if asked.pick else None
                )
        return self.show(name)

    def report(self, name: str | Sequence[str], headline: str | None = None, budget: Any = None) -> "Pack":
        """The director's pack for one list, or for several under one budget."""
        from scoutline.scouting.pack.lists import lists_pack

        lists = [self.open(each) for each in dict.fromkeys([name] if isinstance(name, str) else name)]
        if not lists:
            raise InputError("Choose a shortlist for the pack.")
        own = [opened.saved.recommendation for opened in lists]
        budgets = [each.budget for each in own if each.budget is not None]
        usual = sum(budgets) if len(budgets) == len(own) else None
        return lists_pack(
            [for_the_pack(opened, self._brief(opened, as_last_run=True)) for opened in lists],
            headline or "\n".join(each.headline for each in own if each.headline),
            usual if budget in (None, "") else parse_money(budget),
        )

    def remember_players(self, dataset: str) -> list[str]:
        """Before a dataset goes, its lists take down who their players are. Returns their names."""
        names = self.store.names(dataset)
        for name in names:
            with suppress(WorkspaceError), self._changing(name):
                pass
        return names

    def _opened(self, saved: Shortlist) -> OpenList:
        try:
            return OpenList(saved, self._view_of(saved.dataset))
        except (NotFoundError, WorkspaceError):
            return OpenList(saved, None)

    @contextmanager
    def _changing(self, name: str) -> Iterator[OpenList]:
        with self.store.change(name) as saved:
            opened = self._opened(saved)
            opened.remember_who()
            yield opened

    def _brief(self, opened: OpenList, as_last_run: bool = False) -> Successors:
        return brief_of(opened, opened.data or self._view_of(opened.saved.dataset), as_last_run)


def _stamp(saved: Shortlist, brief: Successors) -> None:
    saved.player, saved.outgoing = brief.search.label, list(map(person_of, brief.search.models))
    saved.updated, saved.revision = date.today(), brief.data.snapshot.manifest.revision()


def _entries(brief: Successors, rows: Array) -> list[Entry]:
    people, figures = brief.data.profiles[rows].to_dicts(), brief.table(rows).to_dicts()
    return [
        Entry(person_of(him), msgspec.convert(his, Figures)) for him, his in zip(people, figures, strict=True)
    ]


def _note(text: str, author: str | None) -> Note:
    if len(text) > MAX_NOTE_CHARACTERS:
        raise InputError(f"A note holds at most {MAX_NOTE_CHARACTERS:,} characters.")
    return Note(printable(text).strip(), (author or "").strip()[:80] or usual_author())


def _changes(before: list[Line], after: list[Entry]) -> pl.DataFrame:
    was = {line.entry.id: rank for rank, line in enumerate(before, 1)}
    rows: list[tuple[Any, ...]] = []
    for new, entry in enumerate(after, 1):
        old = was.pop(entry.id, None)
        change = "came" if old is None else "same" if old == new else "up" if new < old else "down"
        rows.append((entry.person.player_id, entry.person.player, entry.person.team, change, old, new))
    for old in was.values():
        line = before[old - 1]
        rows.append((line.player_id, line.name, line.person.team, "went", old, None))
    texts = dict.fromkeys(["player_id", "player", "team", "change"], pl.String)
    return pl.DataFrame(rows, {**texts, "was": pl.Int64, "rank": pl.Int64}, orient="row")
