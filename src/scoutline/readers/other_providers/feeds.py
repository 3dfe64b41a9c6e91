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
from kloppy import datafactory, impect, metrica, opta, sportec, statsperform, wyscout
from lxml import etree

from scoutline.domain import schema
from scoutline.readers import json_files
from scoutline.readers.other_providers.files import MatchFiles
from scoutline.readers.sources import Source
from scoutline.readers.wyscout.events import PERIODS
from scoutline.readers.wyscout.matches import COMPETITIONS
from scoutline.readers.wyscout.players import players_table
from scoutline.readers.wyscout.single_matches import Extras

_STATSPERFORM_FACTS = ("competition", "tournamentCalendar", "ruleset")
_DATAFACTORY_LINES = {1: "GK", 2: "DF", 3: "MF", 4: "FW"}  # A fifth is the coach.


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
    changes: list[tuple[str, str, int, float]] = field(default_factory=list)  # Player, on or off, and when.
    people: pl.DataFrame = field(default_factory=schema.PLAYERS.to_frame)
    staff: set[str] = field(default_factory=set)


def _stream(source: Source | None) -> io.BytesIO:
    # kloppy is given bytes and never a name, which it might take for an address to download.
    assert source is not None
    return io.BytesIO(json_files.content_of(source) if source.suffix == ".json" else source.read())


def _json(source: Source | None) -> Any:
    assert source is not None
    return json_files.decode(source, object, "JSON")


def _xml_text(source: Source | None) -> Callable[[str], str | None]:
    tree = etree.parse(_stream(source), etree.XMLParser(resolve_entities=False))
    return lambda path: str(tree.xpath(f"string({path})")).strip() or None


def _day(text: str | None) -> date | None:
    found = re.match(r"(\d{4})-?(\d\d)-?(\d\d)", text or "")
    return date(*map(int, found.groups())) if found else None


def _opta(files: MatchFiles) -> Feed:
    text = _xml_text(files.sheet)
    return Feed(
        opta.load(_stream(files.sheet), _stream(files.events)),
        day=_day(text("//MatchInfo/Date")),
        competition=text("//Competition/Name"),
        season=text("//Competition/Stat[@Type='season_name']"),
    )


def _statsperform(files: MatchFiles) -> Feed:
    feed = Feed(statsperform.load_event(_stream(files.sheet), _stream(files.events)))
    if files.events.suffix == ".xml":
        text = _xml_text(files.events)
        competition, season, rules = (f"//*[local-name()='{tag}']" for tag in _STATSPERFORM_FACTS)
        names = [text(f"{competition}/@name"), text(season), text(rules)]
        feed.day = _day(text("//*[local-name()='matchInfo']/@date"))
        form = text(f"{competition}/@competitionFormat")
    else:
        info = _json(files.events)["matchInfo"]
        names = [info.get(key, {}).get("name") for key in _STATSPERFORM_FACTS]
        form = info.get("competition", {}).get("competitionFormat")
    feed.competition, feed.season, feed.women = names[0], names[1], names[2] == "Women"
    # Club cups are international too, but they span two years.
    feed.tournament = form == "International cup" and "/" not in (feed.season or "")
    return feed


def _sportec(files: MatchFiles) -> Feed:
    text = _xml_text(files.sheet)
    competition = text("//General/@CompetitionName")
    return Feed(
        sportec.load_event(_stream(files.events), _stream(files.sheet)),
        competition=competition,
        season=text("//General/@Season"),
        women="Frauen" in (competition or ""),
    )


def _metrica(files: MatchFiles) -> Feed:
    events = _stream(files.events)
    return Feed(
        match_id=hashlib.sha256(events.getvalue()).hexdigest()[:8],
        dataset=metrica.load_event(events, _stream(files.sheet)),
        day=_day(_xml_text(files.sheet)("//Session/Start")),
    )


def _datafactory(files: MatchFiles) -> Feed:
    file = _json(files.events)
    lines = {number: _DATAFACTORY_LINES.get(man.get("posnId")) for number, man in file["players"].items()}
    return Feed(
        datafactory.load(_stream(files.events)),
        competition=file["match"].get("competition"),
        women=file["match"].get("competitionGender") == "f",
        people=pl.DataFrame({"player_id": [f"datafactory:{n}" for n in lines], "line": list(lines.values())}),
        staff={number for number, man in file["players"].items() if man.get("posnId") == 5},
    )


def _impect(files: MatchFiles) -> Feed:
    sheet = _json(files.sheet)
    squads, players = (
        [entry for file in some for entry in _json(file)] for some in (files.squads, files.players)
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
        impect.load(_stream(files.events), _stream(files.sheet), *lists),
        match_id=str(sheet["id"]),
        day=_day(sheet.get("dateTime")),
        women=home.get("gender") == "FEMALE",
        tournament=home.get("type") == "NATIONAL_TEAM",
        people=pl.DataFrame(people, schema.PLAYERS),
    )


def _wyscout(files: MatchFiles) -> Feed:
    file = _json(files.events)
    if lacking := [key for key in ("match", "teams", "players", "formations") if not file.get(key)]:
        raise ValueError(f"it lacks {', '.join(lacking)}: fetch those and substitutions with the events")
    extras = msgspec.convert(file, Extras, strict=False)
    assert extras.match is not None
    dataset = wyscout.load(_stream(files.events), data_version="V3")
    home = extras.teams[dataset.metadata.teams[0].team_id].team
    changes = [
        (str(man["playerId"]), way, PERIODS[period], float(second))
        for periods in (file.get("substitutions") or {}).values()
        for period, moments in (periods or {}).items()
        for second, change in moments.items()
        for key, way in (("in", "on"), ("out", "off"))
        for man in change.get(key, [])
        if period in PERIODS
    ]
    return Feed(
        dataset,
        competition=COMPETITIONS.get(
            extras.match.competition_id, f"Competition {extras.match.competition_id}"
        ),
        women=home.gender == "female",
        tournament=home.type == "national",
        score=[extras.match.teams_data[team.team_id].goals for team in dataset.metadata.teams],
        changes=changes,
        people=players_table(extras.people()),
    )


LOADERS: dict[str, Callable[[MatchFiles], Feed]] = {
    "opta": _opta,
    "statsperform": _statsperform,
    "wyscout v3": _wyscout,
    "sportec": _sportec,
    "datafactory": _datafactory,
    "metrica": _metrica,
    "impect": _impect,
}
