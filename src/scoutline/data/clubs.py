"""Finding a club by what a person types, and the club that the workspace belongs to."""

from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from scoutline.data import derived
from scoutline.data.stored import Stored
from scoutline.data.view import View
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import season_order
from scoutline.domain.text import fold, listed
from scoutline.store.department import Club, OurClub
from scoutline.store.records import Records

_MOST_LISTED = 12
_INITIALS = ("1", "fc", "cf", "sc", "sv", "afc", "ac", "as", "fk", "sk", "if", "cd", "vfb", "vfl", "tsg")


@derived.in_memory(reads=())
def latest_clubs(data: Stored) -> pl.DataFrame:
    """Each club as it was last seen, with its `folded` name."""
    ends = pl.col("season").replace_strict({s: season_order(s) for s in data.seasons}, default=None)
    clubs = data.clubs.sort(ends, "competition").unique("club_id", keep="last", maintain_order=True)
    return clubs.with_columns(folded=pl.Series([fold(name) for name in clubs["team"]], dtype=pl.String))


def clubs_named(data: Stored, text: str, gender: str | None = None, *, partly: bool = True) -> pl.DataFrame:
    """Those with that id or name; else, if `partly`, those whose names hold it. `gender` settles a tie."""
    clubs, name = latest_clubs(data), pl.col("folded")
    tests = [pl.col("club_id") == text.strip(), name == fold(text)]
    if partly and fold(text):
        tests += [(" " + name + " ").str.contains(f" {fold(text)} "), name.str.contains(fold(text))]
        tests.append(name == _without_initials(text))
    found = next((some for test in tests if (some := clubs.filter(test)).height), clubs.clear())
    alike = found.filter(gender=gender) if gender else found
    return alike if alike.height else found


def _without_initials(text: str) -> str:
    """People write FC Nordsjælland and SV Werder Bremen, and providers seldom do."""
    return " ".join(word for word in fold(text).split() if word not in _INITIALS)


@derived.in_memory()
def _by_fame(data: View) -> pl.DataFrame:
    """The dearest squads first. Without prices, the shortest names."""
    worth = data.imported_profiles.group_by("club_id").agg(worth=pl.col("value").sum())
    clubs = latest_clubs(data).join(worth, on="club_id", how="left")
    order = [-pl.col("worth").fill_null(0), pl.col("folded").str.len_chars(), pl.col("club_id")]
    return clubs.sort(order).drop("worth")


def suggested_clubs(data: View, text: str) -> pl.DataFrame:
    """The whole name comes first, then the start of a word. Among equals, the best known club does."""
    name, typed = pl.col("folded"), fold(text)
    if not latest_clubs(data)["folded"].str.contains(typed, literal=True).any():
        typed = _without_initials(text) or typed
    fits = [name == typed, (" " + name).str.contains(f" {typed}", literal=True)]
    found = _by_fame(data).filter(name.str.contains(typed, literal=True))
    return found.sort(fits, descending=True, maintain_order=True).drop("folded")


def find_club(data: Stored, text: str, option: str, gender: str | None = None) -> dict[str, Any]:
    """The one club meant, as last seen. `option` is where the user typed it, if it has a name."""
    found, named = clubs_named(data, text, gender), f"{{option:{option}}}: " if option else ""
    if found.is_empty():
        raise NotFoundError(
            Notice("no_club", f"{named}{'no' if named else 'No'} club is called '{{text}}'.", text=text)
        )
    if found.height > 1:
        lines = found.head(_MOST_LISTED).select("club_id", "team", "competition", "season").rows()
        choice = "".join("\n  {}  {} ({}, {})".format(*line) for line in lines)
        words = f"{named}{found.height} clubs fit '{{text}}'. Give more of the name, or an id:{{choice}}"
        homes = listed([f"{team} ({league})" for _, team, league, _ in lines])
        short = f"Several clubs fit '{text}': {homes}. Choose one from the suggestions as you type."
        raise InputError(Notice("club_namesakes", words, text=text, choice=choice, in_short=short))
    return found.row(0, named=True)


def chosen_club(workspace: Path, dataset: str | None = None) -> Club | None:
    """Our club as it was chosen in that dataset, or else as it was last chosen."""
    clubs = [ours.club for ours in reversed(Records(workspace).all(OurClub))]
    return min(clubs, key=lambda club: club.dataset != dataset, default=None)


def usual_dataset(workspace: Path) -> str | None:
    return club.dataset if (club := chosen_club(workspace)) else None


def club_of(data: Stored, found: dict[str, Any]) -> Club:
    return msgspec.convert(found | {"dataset": data.name}, Club)


def find_club_again(data: Stored, club: Club) -> dict[str, Any] | None:
    """Its id holds its country, which another source may not know, and which a correction may change."""
    found = clubs_named(data, club.club_id, partly=False)
    if found.is_empty():
        agrees = {
            fact: (pl.col(fact) == pl.lit(getattr(club, fact), pl.String)).fill_null(True)
            for fact in ("gender", "country", "competition")
        }
        namesakes = clubs_named(data, club.team, partly=False).filter(agrees["gender"])
        # Only in its own dataset can a namesake of another country be the same club.
        tests = [agrees["country"], *[agrees["competition"], pl.lit(True)] * (club.dataset == data.name)]
        found = next((one for test in tests if (one := namesakes.filter(test)).height == 1), found)
    return found.row(0, named=True) if found.height == 1 else None


def our_club(data: Stored, gender: str | None = None) -> dict[str, Any] | None:
    """As last seen in this dataset, if it is there and could field a player of that gender."""
    ours = chosen_club(data.store.workspace, data.name)
    return find_club_again(data, ours) if ours and len({gender, ours.gender} - {None}) < 2 else None


def ours_first(data: View, name: str) -> str:
    """The id of the one man of that name who is at our club. Else the name, as it was."""
    ours, namesakes = our_club(data), data.names.search(name).filter(pl.col("fit") <= 2)
    if not ours or namesakes.height < 2 or (namesakes["fit"] == 0).any():
        return name
    here = namesakes.filter(team=ours["team"])["player_id"]
    return here[0] if len(here) == 1 else name


def club_or_ours(data: Stored, text: str | None, option: str = "") -> dict[str, Any]:
    if text:
        return find_club(data, text, option, (our_club(data) or {}).get("gender"))
    if ours := our_club(data):
        return ours
    words = "Name a club, or set yours once with {command:club}."
    if chosen := chosen_club(data.store.workspace, data.name):
        words = "Our club, {team}, is not in dataset '{dataset}' under that name. Name a club."
    raise InputError(
        Notice("no_club", words, field=option or None, team=chosen and chosen.team, dataset=data.name)
    )
