"""Saved shortlists: the brief that made them, the players in them, and the user's notes."""

from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import polars as pl

from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice, joined
from scoutline.domain.text import fold, listed
from scoutline.scouting.answer import Answer
from scoutline.scouting.replace.questions import Replace
from scoutline.scouting.replace.successors import Successors
from scoutline.store.shortlists import Entry, Shortlist, ShortlistStore

if TYPE_CHECKING:
    from scoutline.scouting.pack.document import Pack

MAX_NOTE_CHARACTERS = 5000
_ENTRY = pl.Schema(
    dict.fromkeys(["player_id", "player", "season", "team", "position"], pl.String())
    | {"age": pl.Int32()}
    | dict.fromkeys(["value", "similarity", "level", "confidence"], pl.Float64())
    | {"verdict": pl.String(), "by_hand": pl.Boolean(), "note": pl.String()}
)


class Shortlists:
    def __init__(self, folder: Path, view_of: Callable[[str | None], View]) -> None:
        self._view_of = view_of
        self.store = ShortlistStore(folder)

    def __call__(self) -> pl.DataFrame:
        saved = map(self.store.open, self.store.names())
        rows = [(s.name, s.dataset, s.player, len(s.entries), s.updated) for s in saved]
        texts = dict.fromkeys(["shortlist", "dataset", "replacing"], pl.String)
        return pl.DataFrame(rows, {**texts, "players": pl.Int64, "updated": pl.Date}, orient="row")

    def save(
        self,
        name: str,
        player: str | Sequence[str],
        dataset: str | None = None,
        **options: Any,
    ) -> Answer:
        """Run a brief and keep it with its result. Takes the options of `replace`."""
        asked = Replace(player=tuple([player] if isinstance(player, str) else player), **options)
        brief = _successors(self._view_of(dataset), asked)
        given = {
            name: value for name, value in msgspec.to_builtins(asked.given()).items() if name != "player"
        }
        ids = [model["player_id"] for model in brief.search.models]
        entries = _entries(brief, brief.chosen)
        self.store.create(
            Shortlist(name, brief.data.name, ids, brief.search.label, given, date.today(), entries)
        )
        return self.show(name)

    def show(self, name: str) -> Answer:
        """The list as it was last run. It opens even when its dataset is gone."""
        saved = self.store.open(name)
        entries = [msgspec.structs.asdict(e) | {"note": saved.notes.get(e.player_id)} for e in saved.entries]
        rows = pl.DataFrame(entries, _ENTRY).with_row_index("rank", 1)
        asked = [
            Notice("option", f"{{option:{key}}} {{value}}", value=value)
            for key, value in saved.options.items()
            if value
        ]
        source = f"From dataset '{saved.dataset}' on {saved.updated}. The brief: "
        notes = (joined([source, joined([*asked]) or "the defaults", "."], ""),)
        headline = ("rank", "player", "team", "age", "value", "similarity", "level", "verdict", "note")
        return Answer(f"{name}: successors to {saved.player}", rows, notes, headline)

    def add(self, name: str, player: str, note: str | None = None) -> Answer:
        """Put a man on the list whatever the brief says of him."""
        with self.store.change(name) as saved:
            brief = self._brief(saved)
            him = brief.data.find(player, prefer=brief.search.candidates.season)
            row = brief.data.row_of(him)
            if row not in brief.search.pool.rows:
                raise InputError("Keepers and outfield players cannot share a shortlist.")
            listed_already = [entry for entry in saved.entries if entry.player_id == him["player_id"]]
            if not listed_already:
                saved.entries += (listed_already := _entries(brief, np.array([row])))
            listed_already[0].by_hand = True
            saved.removed = [other for other in saved.removed if other != him["player_id"]]
            if note is not None:
                _set_note(saved, him["player_id"], note)
        return self.show(name)

    def remove(self, name: str, player: str) -> Answer:
        """Take a man off the list, and keep him off when it is run again. His note is kept."""
        with self.store.change(name) as saved:
            entry = _entry(saved, player)
            saved.entries.remove(entry)
            saved.removed.append(entry.player_id)
        return self.show(name)

    def note(self, name: str, player: str, text: str) -> Answer:
        with self.store.change(name) as saved:
            _set_note(saved, _entry(saved, player).player_id, text)
        return self.show(name)

    def refresh(self, name: str) -> Answer:
        """Run the brief again on today's data, and say who came, went and moved."""
        with self.store.change(name) as saved:
            brief = self._brief(saved)
            before = saved.entries
            by_hand = {entry.player_id: entry for entry in before if entry.by_hand}
            kept_rows, lost = _rows_now(brief, list(by_hand.values()), prefer=brief.search.candidates.season)
            rows = np.array(list(dict.fromkeys([*brief.chosen, *kept_rows])), int)
            saved.entries = _entries(brief, rows) + lost
            for entry in saved.entries:
                entry.by_hand = entry.player_id in by_hand
            saved.player, saved.updated = brief.search.label, date.today()
        return Answer(f"{name}: what changed", _changes(before, saved.entries), tuple(brief.warnings()))

    def delete(self, name: str) -> None:
        self.store.delete(name)

    def report(self, name: str) -> "Pack":
        """The director's pack for the players on the list, on today's data."""
        from scoutline.scouting.pack.document import Pack

        saved = self.store.open(name)
        brief = self._brief(saved)
        rows, lost = _rows_now(brief, saved.entries)
        gone = [f"No longer in the data: {listed([entry.player for entry in lost])}."] if lost else []
        return Pack(brief, np.array(rows, int), saved.notes, gone)

    def _brief(self, saved: Shortlist) -> Successors:
        dataset = self._view_of(saved.dataset)
        # Two ids may have turned out to be one man since the list was saved.
        saved.removed = [dataset.current_id(player_id) for player_id in saved.removed]
        notes: dict[str, list[str]] = {}
        for player_id, text in saved.notes.items():
            notes.setdefault(dataset.current_id(player_id), []).append(text)
        saved.notes = {player_id: "\n".join(texts) for player_id, texts in notes.items()}
        for entry in saved.entries:
            entry.player_id = dataset.current_id(entry.player_id)
        return _successors(dataset, Replace(player=tuple(saved.player_ids), **saved.options), saved.removed)


def _successors(data: View, asked: Replace, leave_out: Sequence[str] = ()) -> Successors:
    return Successors(data.as_of(asked.as_of) if asked.as_of else data, asked, leave_out)


def _entries(brief: Successors, rows: Array) -> list[Entry]:
    return msgspec.convert(brief.table(rows).to_dicts(), list[Entry])


def _rows_now(
    brief: Successors, entries: list[Entry], prefer: str | None = None
) -> tuple[list[int], list[Entry]]:
    """Where the entries are in today's data, and those that it no longer holds."""
    dataset, rows, lost = brief.data, [], []
    for entry in entries:
        if entry.player_id in dataset.profiles["player_id"]:
            row = dataset.row_of(dataset.find(entry.player_id, prefer=prefer or entry.season))
            if row in brief.search.pool.rows:
                rows.append(row)
                continue
        lost.append(entry)
    return rows, lost


def _entry(saved: Shortlist, player: str) -> Entry:
    found = [
        entry for entry in saved.entries if player == entry.player_id or fold(player) == fold(entry.player)
    ]
    # `Ollie Watkins` finds `O. Watkins`, by the surname.
    for words in (fold(player).split(), fold(player).split()[-1:]):
        found = found or [e for e in saved.entries if words and set(words) <= set(fold(e.player).split())]
    if len(found) != 1:
        names = listed([f"{entry.player} ({entry.player_id})" for entry in found or saved.entries], 20)
        problem = "fits several players in" if found else "is not in"
        raise NotFoundError(f"'{player}' {problem} shortlist '{saved.name}': {names or 'it is empty'}.")
    return found[0]


def _set_note(saved: Shortlist, player_id: str, text: str) -> None:
    if len(text) > MAX_NOTE_CHARACTERS:
        raise InputError(f"A note holds at most {MAX_NOTE_CHARACTERS:,} characters.")
    saved.notes = {other: note for other, note in (saved.notes | {player_id: text.strip()}).items() if note}


def _changes(before: list[Entry], after: list[Entry]) -> pl.DataFrame:
    was, now = ({entry.player_id: rank for rank, entry in enumerate(side, 1)} for side in (before, after))
    rows: list[tuple[Any, ...]] = []
    for entry in [*after, *(entry for entry in before if entry.player_id not in now)]:
        old, new = was.get(entry.player_id), now.get(entry.player_id)
        change = (
            "came"
            if old is None
            else "went"
            if new is None
            else "same"
            if old == new
            else "up"
            if new < old
            else "down"
        )
        rows.append((entry.player_id, entry.player, entry.team, change, old, new))
    texts = dict.fromkeys(["player_id", "player", "team", "change"], pl.String)
    return pl.DataFrame(rows, {**texts, "was": pl.Int64, "rank": pl.Int64}, orient="row")
