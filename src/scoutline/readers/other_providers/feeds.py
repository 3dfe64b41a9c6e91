"""Loading one match with kloppy, and the facts around it that kloppy does not pass on."""

import hashlib
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import msgspec
import polars as pl
from kloppy import datafactory, impect, metrica, opta, statsperform
from lxml import etree

from scoutline.domain import schema
from scoutline.readers import json_files
from scoutline.readers.other_providers.files import MatchFiles
from scoutline.readers.sources import Source

_STATSPERFORM_FACTS = ("competition", "tournamentCalendar", "ruleset")
_DATAFACTORY_LINES = {1: "GK", 2: "DF", 3: "MF", 4: "FW"}  # A fifth is the coach.
# kloppy names Opta's places by where they stand in a line, whatever the job is in that formation.
_NARROW = {"LeftMidfield": "CM", "RightMidfield": "CM", "CenterMidfield": "DM", "CentralMidfield": "DM"}
_WING_BACKS = {"LeftMidfield": "LB", "RightMidfield": "RB"}
_OPTA_JOBS = {
    **dict.fromkeys(["433", "4321", "4312", "41212"], _NARROW),
    **dict.fromkeys(["352", "343", "3511", "3412", "31213"], _WING_BACKS),
    "3421": _WING_BACKS | {"LeftForward": "AM", "RightForward": "AM"},
    "3142": _WING_BACKS | {"LeftWing": "ST"},
    "4222": {"LeftCentralMidfield": "AM", "RightCentralMidfield": "AM"},
    "4231": {"LeftAttackingMidfield": "LW", "RightAttackingMidfield": "RW"}
    | {"LeftCentralMidfield": "DM", "RightCentralMidfield": "DM"},
}
Change = tuple[str, str, int, float]  # Player, on or off, period and second.


@dataclass
class Feed:
    dataset: Any  # kloppy's.
    match_id: str | None = None
    day: date | None = None
    competition: str | None = None
    season: str | None = None
    women: bool = False
    tournament: bool = False
    score: list[int | None] | None = None
    changes: list[Change] = field(default_factory=list)
    people: pl.DataFrame = field(default_factory=schema.PLAYERS.to_frame)
    staff: set[str] = field(default_factory=set)
    positions: dict[str, str] = field(default_factory=dict)  # Ours, where kloppy's would mislead.


def stream_of(source: Source | None) -> io.BytesIO:
    # kloppy is given bytes and never a name, which it might take for an address to download.
    assert source is not None
    return io.BytesIO(json_files.content_of(source) if source.suffix == ".json" else source.read())


def json_in(source: Source | None) -> Any:
    assert source is not None
    return json_files.decode(source, object, "JSON")


def xml_in(source: Source | None) -> Any:
    return etree.parse(stream_of(source), etree.XMLParser(resolve_entities=False))


def xml_text(source: Source | None) -> Callable[[str], str | None]:
    tree = xml_in(source)
    return lambda path: str(tree.xpath(f"string({path})")).strip() or None


def _day(text: str | None) -> date | None:
    found = re.match(r"(\d{4})-?(\d\d)-?(\d\d)", text or "")
    return date(*map(int, found.groups())) if found else None


def _opta_positions(dataset: Any, formations: dict[str, str]) -> dict[str, str]:
    positions = {}
    for team in dataset.metadata.teams:
        jobs = _OPTA_JOBS.get(formations.get(team.team_id, "").replace("-", "").replace("343d", "31213"), {})
        for man in team.players:
            if man.starting and (job := jobs.get(getattr(man.starting_position, "name", ""))):
                positions[man.player_id] = job
    # Of a substitute only the line is given, and kloppy takes every forward for a striker.
    for change in dataset.find_all("substitution"):
        if change.replacement_player and getattr(change.position, "name", "") == "Striker":
            positions[change.replacement_player.player_id] = "FW"
    return positions


def load_opta(files: MatchFiles) -> Feed:
    text, dataset = xml_text(files.sheet), opta.load(stream_of(files.sheet), stream_of(files.events))
    formations = {
        team.team_id: getattr(team.starting_formation, "value", "") for team in dataset.metadata.teams
    }
    return Feed(
        dataset,
        positions=_opta_positions(dataset, formations),
        day=_day(text("//MatchInfo/Date")),
        competition=text("//Competition/Name"),
        season=text("//Competition/Stat[@Type='season_name']"),
    )


def load_statsperform(files: MatchFiles) -> Feed:
    feed = Feed(statsperform.load_event(stream_of(files.sheet), stream_of(files.events)))
    if files.sheet and files.sheet.suffix == ".xml":
        sheets = xml_in(files.sheet).xpath("//*[local-name()='lineUp']")
    else:
        sheets = json_in(files.sheet)["liveData"].get("lineUp", [])
    formations = {sheet.get("contestantId"): sheet.get("formationUsed", "") for sheet in sheets}
    feed.positions = _opta_positions(feed.dataset, formations)
    if files.events.suffix == ".xml":
        text = xml_text(files.events)
        competition, season, rules = (f"//*[local-name()='{tag}']" for tag in _STATSPERFORM_FACTS)
        names = [text(f"{competition}/@name"), text(season), text(rules)]
        feed.day = _day(text("//*[local-name()='matchInfo']/@date"))
        form = text(f"{competition}/@competitionFormat")
    else:
        info = json_in(files.events)["matchInfo"]
        names = [info.get(key, {}).get("name") for key in _STATSPERFORM_FACTS]
        form = info.get("competition", {}).get("competitionFormat")
    feed.competition, feed.season, feed.women = names[0], names[1], names[2] == "Women"
    # Club cups are international too, but they span two years.
    feed.tournament = form == "International cup" and "/" not in (feed.season or "")
    return feed


def load_metrica(files: MatchFiles) -> Feed:
    events = stream_of(files.events)
    return Feed(
        match_id=hashlib.sha256(events.getvalue()).hexdigest()[:8],
        dataset=metrica.load_event(events, stream_of(files.sheet)),
        day=_day(xml_text(files.sheet)("//Session/Start")),
    )


def load_datafactory(files: MatchFiles) -> Feed:
    file = json_in(files.events)
    lines = {number: _DATAFACTORY_LINES.get(man.get("posnId")) for number, man in file["players"].items()}
    return Feed(
        datafactory.load(stream_of(files.events)),
        competition=file["match"].get("competition"),
        women=file["match"].get("competitionGender") == "f",
        people=pl.DataFrame({"player_id": [f"datafactory:{n}" for n in lines], "line": list(lines.values())}),
        staff={number for number, man in file["players"].items() if man.get("posnId") == 5},
    )


def load_impect(files: MatchFiles) -> Feed:
    sheet = json_in(files.sheet)
    squads, players = (
        [entry for file in some for entry in json_in(file)] for some in (files.squads, files.players)
    )
    lists = [io.BytesIO(msgspec.json.encode(entries)) if entries else None for entries in (squads, players)]
    home: Any = next((squad for squad in squads if squad["id"] == sheet["squadHome"]["id"]), {})
    people = [
        {
            "player_id": f"impect:{man['id']}",
            "birth_date": _day(man.get("birthdate")),
            "foot": {"LEFT": "left", "RIGHT": "right", "BOTH": "both"}.get(man.get("leg")),
        }
        for man in players
    ]
    return Feed(
        impect.load(stream_of(files.events), stream_of(files.sheet), *lists),
        match_id=str(sheet["id"]),
        day=_day(sheet.get("dateTime")),
        women=home.get("gender") == "FEMALE",
        tournament=home.get("type") == "NATIONAL_TEAM",
        people=pl.DataFrame(people, schema.PLAYERS),
    )
