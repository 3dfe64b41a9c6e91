"""Whom each offered name means."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import polars as pl

from scoutline.data import derived
from scoutline.data.clubs import latest_clubs
from scoutline.data.recognising import Match, Typed, identify
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import LINE
from scoutline.domain.series import folded
from scoutline.domain.text import fold, listed, one_line
from scoutline.people.names import club_name, clubs_fit
from scoutline.readers.grids.sheets import decoded
from scoutline.readers.sources import gathered
from scoutline.scouting.board.sheet import amounts_in
from scoutline.scouting.department.sheets import read_sheets
from scoutline.scouting.offers.message import Offer, read_message
from scoutline.scouting.offers.questions import Assess
from scoutline.store.people import Person

_MOST_NAMES, _MOST_CHARACTERS, _MOST_CANDIDATES = 200, 50_000, 8
_WHOLE_WORDS = 2  # A fit of the name search.


def offered(data: View, asked: Assess) -> tuple[list[tuple[Offer, Match]], list[str]]:
    """Each offer with whom it means, and a note on any words that were not read as a name."""
    if bool(asked.names) == bool(asked.file):
        raise InputError(Notice("option", "Give some names or a message, or else {option:file}."))
    offers, unread = _read(data, asked)
    if len(offers) > _MOST_NAMES:
        raise InputError(f"That is {len(offers):,} names. Give {_MOST_NAMES} at most.")
    matches = _identified(data, offers)
    # "Pedri Barcelona" has nothing between the name and the club.
    again = {
        n: split
        for n, match in enumerate(matches)
        if not match.sure and (split := _with_club(data, offers[n]))
    }
    for (n, split), match in zip(again.items(), _identified(data, list(again.values())), strict=True):
        if match.sure and not _is_surname(data, split.team or ""):
            offers[n], matches[n] = split, match
        else:
            matches[n] = _asking(matches[n].candidates, match.candidates)
    pairs = [
        (offer, _with_nicknames(data, offer, match)) for offer, match in zip(offers, matches, strict=True)
    ]
    unread += [offer.asked for offer, match in pairs if offer.is_doubtful and not match.candidates]
    pairs = [(offer, match) for offer, match in pairs if match.candidates or not offer.is_doubtful]
    for typed in asked.choose:
        row, _, who = typed.partition("=")
        if not row.isdecimal() or not 1 <= int(row) <= len(pairs):
            raise InputError(Notice("option", "{option:choose} starts with the number of a row, as in 2=ID."))
        pairs[int(row) - 1] = pairs[int(row) - 1][0], identify(data, [Typed(data.find(who)["player_id"])])[0]
    quoted = [f"“{words[:60]}”" for words in unread]
    return pairs, [f"No player was found in {listed(quoted, 8)}."] * bool(unread)


def _read(data: View, asked: Assess) -> tuple[list[Offer], list[str]]:
    texts, offers, unread = list(asked.names), [], []
    if asked.file:
        with suppress(*[InputError] * (asked.file.suffix.lower() == ".csv")):  # It may be a bare list.
            if asked.file.suffix.lower() in (".csv", ".xlsx", ".xls", ".ods"):
                return _in_sheet(asked), []
        with gathered([asked.file]) as sources:
            texts = [decoded(source.read(), source.name)[0] for source in sources]
    if sum(map(len, texts)) > _MOST_CHARACTERS:
        raise InputError(f"A message holds {_MOST_CHARACTERS:,} characters at most.")
    clubs = set(folded(latest_clubs(data)["team"]))
    for text in filter(str.strip, texts):
        is_id = data.current_id(text.strip()) in data.profiles["player_id"]
        found, rest = ([], []) if is_id else read_message(text, partial(_is_club, data), clubs)
        # One short line is meant as a name, whatever it looks like.
        is_name = not found and "\n" not in text.strip() and len(text) < 80
        offers += [Offer(one_line(text), one_line(text))] if is_name else found
        unread += [] if is_name else rest
    return offers, unread


def _in_sheet(asked: Assess) -> list[Offer]:
    assert asked.file
    offers = []
    for sheet in read_sheets(asked.file, "targets"):
        columns = sheet.columns.get("asking_price")
        prices = amounts_in(sheet, columns[0], "asking_price") if columns else sheet.cells("asking_price")
        columns = sheet.columns.get("wage")
        wages = amounts_in(sheet, columns[0], "wage") if columns else sheet.cells("wage")
        for name, team, *amounts in zip(
            sheet.cells("player"), sheet.cells("team"), prices, wages, strict=True
        ):
            price, wage = (str(amount) if amount else None for amount in amounts)
            offers += [Offer(name, name, team, price=price, wage=wage, wages_a_year=52)] if name else []
    return offers


def _identified(data: View, offers: list[Offer]) -> list[Match]:
    return identify(data, [Typed(o.name, o.team, o.age, o.position) for o in offers]) if offers else []


def _asking(*groups: Sequence[Person]) -> Match:
    people = {person.player_id: person for group in groups for person in group}
    return Match(None, tuple(people.values())[:_MOST_CANDIDATES])


def _with_nicknames(data: View, offer: Offer, match: Match) -> Match:
    """Agents clip well-known names, as in Kvara, Lewy or KDB. Such a reading is only ever asked about."""
    words = fold(offer.name).split()
    if offer.is_doubtful or not words or (match.sure and (offer.team or len(words) > 1)):
        return match
    name, known = pl.col("words").str, _well_known(data)
    tests = [name.contains(f" {words[-1]} ", literal=True)]
    if len(words) == 1:
        start = re.sub("(?<=...)(y|ie)$", "", words[0])
        is_initials = (pl.col("initials") == words[0]) & offer.name.isupper()
        tests.append(name.contains(f" {start}", literal=True) | is_initials)
    found = next((ids for test in tests if (ids := known.filter(test)["player_id"].head(3).to_list())), [])
    if match.sure and (not found or found[0] == match.sure.player_id):
        return match
    called = data.names.search(offer.name).filter(pl.col("fit") <= _WHOLE_WORDS)["player_id"].head(5)
    ids = [*called[:1], *found, *called[1:]]
    people = [each.sure for each in identify(data, list(map(Typed, ids))) if each.sure] if ids else []
    # First come those at the club or in the position that he names, and then the best known of that name.
    club = club_name(offer.team or "")
    there = [p for p in (*match.candidates, *people) if club and clubs_fit(club, club_name(p.team or ""))]
    line = LINE.get(offer.position or "")
    in_his_line = [p for p in (*match.candidates, *people) if line and LINE.get(p.position or "") == line]
    return _asking(there, in_his_line, people, match.candidates)


@derived.in_memory()
def _well_known(data: View) -> pl.DataFrame:
    """The dearest fiftieth of the players, the dearest first."""
    now = players_now(data).drop_nulls("value").sort("value", "player_id", descending=True)
    people = data.profiles.select("player_id", "player")[now["row"].head(now.height // 50)]
    names = folded(people["player"]).fill_null("")
    return people.with_columns(words=" " + names + " ", initials=names.str.extract_all(r"\b\w").list.join(""))


def _with_club(data: View, offer: Offer) -> Offer | None:
    words = [] if offer.team else offer.name.split()
    for cut in range(1, len(words)):
        if _is_club(data, team := " ".join(words[cut:])):
            return replace(offer, name=" ".join(words[:cut]), team=team)
    return None


def _is_club(data: View, text: str) -> bool:
    """A part of a club's name counts only if no player is called that: `Saka, Rice` are two players."""
    if (name := club_name(text)) in _club_names(data):
        return True
    fits = (len(name) <= len(club) + 3 and clubs_fit(name, club) for club in _club_names(data))
    return not _is_surname(data, text) and any(fits)


def _is_surname(data: View, text: str) -> bool:
    return bool(min(data.names.search(text)["fit"], default=9) <= _WHOLE_WORDS)


@derived.in_memory(reads=())
def _club_names(data: View) -> set[str]:
    return set(map(club_name, latest_clubs(data)["team"]))
