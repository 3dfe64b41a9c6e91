"""One person's digest: how things stand, set against how they stood when he last marked it as seen."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

import polars as pl

from scoutline.data.clubs import chosen_club, our_club
from scoutline.data.rises import updates
from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice, joined, kind_of
from scoutline.domain.text import format_day, lookup, plural
from scoutline.scouting.answer import Answer
from scoutline.scouting.board.reading import cards
from scoutline.scouting.department.acting import Department
from scoutline.scouting.digest import actions, lists, mail, targets
from scoutline.scouting.digest.earlier import before_last_import
from scoutline.scouting.digest.lines import SCREEN, Line, in_order
from scoutline.scouting.digest.risers import risers
from scoutline.scouting.replace.successors import Successors
from scoutline.scouting.shortlists.opened import names, open_list
from scoutline.scouting.shortlists.running import brief_of, ranking_of
from scoutline.store import files
from scoutline.store.department import Account, Facts, Player, Target
from scoutline.store.records import Records
from scoutline.store.shortlists import Seen, Shortlist

_ROWS = dict.fromkeys(["kind", "player_id", "player", "team", "dataset", "news", "action", "link"], pl.String)


class News:
    """All that a person has not seen. `notes` say what could not be looked at."""

    def __init__(self, department: Department, person: str | None = None) -> None:
        # Each dataset is opened once, however many lists use it.
        self._department = replace(department, view=cache(department.view))
        with department.reading() as records:
            account = records.find(Account, key=lookup(person or ""))
            reader = department.user.uid or (account.uid if account else lookup(person or ""))
            self.seen = records.find(Seen, key=Seen(reader).key) or Seen(reader)
            self._list_names = names(department, records)
        self._reader = department.user if department.user.uid else replace(department.user, name=person)
        self.notes: list[str] = []
        self._contracts: dict[str, dict[str, dt.date]] = {}
        self._briefs: dict[int, Successors | None] = {}
        self._targets: dict[str, Facts] = {}
        found = [*self._of_lists(), *self._of_targets(), *self._of_datasets()]
        # A player is named as rising once in a season, even if the evidence comes and goes.
        told = set(self.seen.told)
        self._told = {line.key for line in found if line.key} | {
            key for key in told if key.startswith("rising:")
        }
        self.lines = in_order([line for line in found if line.key not in told])

    @property
    def title(self) -> str:
        return f"What has changed since {format_day(self.seen.day)}" if self.seen.day else "What has changed"

    @cached_property
    def stamp(self) -> str:
        return files.digest(repr(self.lines).encode())

    def mark_as_seen(self, asked: actions.Digest, department: Department) -> None:
        standings = {
            n: ranking_of(brief) if brief else self.seen.lists.get(n) for n, brief in self._briefs.items()
        }
        known = {number: standing for number, standing in standings.items() if standing}
        with department.change(asked) as records:
            held = records.find(Seen, key=self.seen.key) or records.add(Seen(self.seen.reader))
            told = tuple(sorted(self._told))
            now = {"lists": known, "targets": self._targets, "contracts": self._contracts, "told": told}
            if records.set(held, day=dt.date.today(), **now) != held:
                records.log(held, "digest marked as seen", now=asked.person)
        if not department.user.can("scout"):
            department.last_change = None  # A viewer can undo nothing.

    def _of_lists(self) -> Iterator[Line]:
        for name in progress.track(self._list_names, "Running the saved briefs", len(self._list_names)):
            try:
                opened = open_list(self._department, name)
                if opened.saved.options.get("as_of"):
                    continue
                self._briefs[opened.saved.id] = None
                self._briefs[opened.saved.id] = brief = brief_of(self._department, opened)
            except InputError as error:
                self.notes.append(joined([f"Shortlist '{name}' could not be run.", error.notice]))
                continue
            was = self.seen.lists.get(opened.saved.id) or lists.last_run(opened)
            yield from lists.changes(opened, brief, was, ranking_of(brief, with_near_misses=False))

    def _of_targets(self) -> Iterator[Line]:
        """Those who are furthest on come first."""
        wanted = [card for card in cards(self._department) if card.stage.outcome == "open"]
        players = {player.id: player for player in Records(self._department.folder).all(Player)}
        for card in sorted(wanted, key=lambda card: -card.stage.place):
            # A link to another player starts afresh.
            linked_to = [each.person.player_id for each in players[card.target.player].identities[:1]]
            key = ":".join([str(card.target.id), *linked_to])
            was = self.seen.targets.get(key, card.target.seen)
            self._targets[key] = targets.to_remember(was, card)
            yield from targets.of_target(card, was, self._reader.is_called(card.target.owner))

    def _of_datasets(self) -> Iterator[Line]:
        has_club = bool(chosen_club(self._department.folder))
        for data in self._department.views().values():
            if club := our_club(data):
                was = self.seen.contracts.get(data.name)
                if was is None and (before := before_last_import(data)):
                    was = targets.our_contracts(before, club["club_id"])
                self._contracts[data.name] = targets.our_contracts(data, club["club_id"])
                yield from targets.of_our_contracts(data, club["club_id"], was or {})
            if updates(data) and (club or not has_club):
                yield from risers(data, club)


def follows_anything(department: Department) -> bool:
    """A quick test of whether there can be any news, beyond that of our own contracts."""
    with department.reading() as records:
        is_followed = records.keys(Shortlist) or records.keys(Target)
    return bool(is_followed) or any(map(updates, department.views().values()))


def digest(department: Department, asked: actions.Digest) -> Answer:
    mail.check(asked.report, asked.site)
    imported = _import(department, asked) if asked.import_from else []
    news = News(department, asked.person)
    if asked.seen and asked.shown not in (None, news.stamp):
        raise InputError("There is more news since you opened this. Open it again, and then mark it as seen.")
    notes = [*imported, *news.notes]
    for path in asked.report:
        mail.save(path, news.title, news.lines, notes, asked.site)
        progress.report(f"Saved {path}")
    if asked.seen:
        news.mark_as_seen(asked, department)
        notes.append(f"Marked {plural(len(news.lines), 'line')} as seen.")
    elif news.lines:
        notes.append(Notice("how", "When you have read it, mark it with {option:seen}."))
    else:
        notes.append("There is nothing new.")
    rows = pl.DataFrame([line.row() for line in news.lines], _ROWS).with_columns(stamp=pl.lit(news.stamp))
    # What is marked as seen must first be shown whole.
    leading = SCREEN if rows.height > SCREEN and not asked.seen else None
    if leading:
        notes.insert(0, f"There are {rows.height:,} changes. These are the most important.")
    return Answer(news.title, rows, tuple(notes), ("kind", "player", "team", "news"), leading=leading)


def _import(department: Department, asked: actions.Digest) -> list[str]:
    department.user.require("admin")
    assert department.import_files, "Only a workspace can import."
    dataset = asked.dataset or department.view(None).name
    summary = department.import_files(
        asked.import_from, dataset, season=asked.season, overrule=False, only_changed=True
    )
    return [line for line in summary.lines() if kind_of(line) != "folded"]
