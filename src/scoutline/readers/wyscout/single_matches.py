"""One file a match, from version 2 of Wyscout's API: the events, and perhaps the match, teams and players."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.readers import json_files
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.wyscout import columns
from scoutline.readers.wyscout.matches import Fixtures, Listing, Match, Named, Side, fixtures_of
from scoutline.readers.wyscout.players import Player, players_table


class _Event(columns.Event, rename="camel", gc=False, kw_only=True):
    # Older files put the numbers where the names belong.
    event_name: int | str = ""
    sub_event_name: int | str | None = None
    event_id: int = 0
    sub_event_id: int | str | None = None

    def __post_init__(self) -> None:
        if not self.event_id:
            self.event_id = self.event_name if isinstance(self.event_name, int) else 0
            self.sub_event_id = str(self.sub_event_name)


class _Team(msgspec.Struct):
    team: Named


class _Selected(msgspec.Struct):
    player: Player | None = None


class Extras(msgspec.Struct):
    """What comes beside the events, in version 3 as well."""

    match: Match | None = None
    teams: dict[str, _Team] = {}
    players: dict[str, list[_Selected | None]] = {}

    def people(self) -> list[Player]:
        return [man.player for squad in self.players.values() for man in squad if man and man.player]


class _File(Extras):
    events: list[_Event] = []


def read_single_matches(
    sources: Sequence[Source], listing: Listing, options: ImportOptions
) -> tuple[pl.DataFrame, Fixtures, pl.DataFrame]:
    """The events' columns, the fixtures and the players."""
    listing = replace(listing, matches=dict(listing.matches), teams=dict(listing.teams))
    frames, people = [], []
    for source in sources:
        file = json_files.decode(source, _File, "a Wyscout match")
        if not file.events:
            raise InputError(f"{source.label}: the file has no events.")
        frames.append(columns.of(list(file.events), source))
        people += file.people()
        listing.teams.update({entry.team.wy_id: entry.team for entry in file.teams.values()})
        number = file.events[0].match_id
        if file.match or number not in listing.matches:
            listing.matches[number] = (source, file.match or _bare_match(number, file))
    return pl.concat(frames), fixtures_of(listing, options), players_table(people)


def _bare_match(number: int, file: _File) -> Match:
    teams = [entry.team.wy_id for entry in file.teams.values()] or [
        e.team_id for e in file.events if e.team_id
    ]
    return Match(number, {str(team): Side(team, "") for team in teams})
