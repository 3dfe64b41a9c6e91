"""Which provider a file is from, and which files make up one match. This needs no kloppy."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from scoutline.domain.errors import InputError
from scoutline.domain.text import listed
from scoutline.readers import json_files
from scoutline.readers.sources import Source

# Provider, part, and patterns that are all found near the start of such a file. The first fit counts.
_KINDS = [
    ("opta", "events", [r"<Games\b", r"<Game\b"]),
    ("opta", "sheet", [r"<SoccerFeed\b", r"<MatchData\b"]),
    ("statsperform", "events", [r'"matchInfo"|<matchInfo\b', r'"event"\s*:|<matchEvents\b']),
    ("statsperform", "sheet", [r'"matchInfo"|<matchInfo\b']),
    ("sportec", "sheet", [r"<PutDataRequest\b", r"<MatchInformation\b"]),
    ("sportec", "events", [r"<PutDataRequest\b", r"<Event\b"]),
    ("metrica", "sheet", [r"<GlobalConfig\b", r"<ProviderName>Metrica"]),
    ("metrica", "events", [r'"data"', r'"subtypes"', r'"frame"']),
    ("wyscout v3", "events", [r'"events"', r'"matchTimestamp"', r'"primary"']),
    ("datafactory", "events", [r'"homeTeamId"', r'"awayTeamName"', r'"scheduledStart"']),
    ("impect", "events", [r'"gameTimeInSec"', r'"actionType"']),
    ("impect", "sheet", [r'"squadHome"', r'"shirtNumber"']),
    ("impect", "players", [r'"commonname"', r'"birthdate"']),
    ("impect", "squads", [r'"countryId"', r'"type"\s*:\s*"(CLUB|NATIONAL_TEAM)"']),
]
_SHEETS = {
    "opta": "F7 file",
    "statsperform": "MA1 file",
    "sportec": "match information file",
    "metrica": "metadata file",
    "impect": "lineups file",
}
_MATCH_IDS = {
    "opta": r'<Game\b[^>]*?\sid="(\d+)"|<SoccerDocument\b[^>]*?\suID="f(\d+)"',
    "statsperform": r'"matchInfo"\s*:\s*\{\s*"id"\s*:\s*"(\w+)"|<matchInfo\b[^>]*?\sid="(\w+)"',
    "sportec": r'\sMatchId="([\w-]+)"',
}
_FEED_NAMES = re.compile(r"f0?7(?!\d)|f24|f73|ma[13]", re.IGNORECASE)


@dataclass(frozen=True)
class MatchFiles:
    events: Source
    sheet: Source | None  # The team sheet, for a provider that keeps it apart.
    match_id: str | None
    squads: list[Source]
    players: list[Source]


def kind_of(source: Source) -> tuple[str, str] | None:
    """The provider, and the part of a match that this file is."""
    if source.suffix not in (".json", ".xml"):
        return None
    head = json_files.text_at_start(source)
    fits = ((name, part) for name, part, signs in _KINDS if all(re.search(sign, head) for sign in signs))
    return next(fits, None)


def by_match(sources: list[Source]) -> tuple[str, list[MatchFiles], tuple[str, ...]]:
    """The provider, its matches, and warnings."""
    examples: dict[str, str] = {}
    parts: dict[str, list[Source]] = {"events": [], "sheet": [], "squads": [], "players": []}
    for source in sources:
        if kind := kind_of(source):
            examples.setdefault(kind[0], source.label)
            parts[kind[1]].append(source)
    if len(examples) > 1:
        kinds = "; ".join(f"{label} is from {provider}" for provider, label in examples.items())
        raise InputError(f"These files cannot share a dataset: {kinds}. Import each provider apart.")
    [provider] = examples
    if not parts["events"]:
        raise InputError(f"{sources[0].label}: {provider} data needs its events file in the same import.")

    ids = {source: _match_id(provider, source) for source in parts["events"] + parts["sheet"]}
    sheets: dict[object, list[Source]] = {}
    for sheet in parts["sheet"]:
        for clue in _clues(sheet, ids[sheet]):
            sheets.setdefault(clue, []).append(sheet)
    matches, lone = [], []
    for events in parts["events"]:
        clues = _clues(events, ids[events])
        # Only a single match can be paired on no evidence.
        found = [sheets.get(clue, []) for clue in (clues if len(parts["events"]) == 1 else clues[:-1])]
        fitting = [some[0] for some in found if len(some) == 1 or (some and ids[events] and ids[some[0]])]
        partner = next((s for s in fitting if None in (ids[s], ids[events]) or ids[s] == ids[events]), None)
        if partner or provider not in _SHEETS:
            match_id = ids[events] or (ids[partner] if partner else None)
            matches.append(MatchFiles(events, partner, match_id, parts["squads"], parts["players"]))
        else:
            lone.append(events.label)
    if not lone:
        return provider, matches, ()
    message = f"{listed(lone, 3)}: these events need their match's {_SHEETS[provider]} in the same import"
    if not matches:
        raise InputError(f"{message}, with the same number in its name or in a folder of their own.")
    return provider, matches, (f"{message}, and were left out.",)


def _match_id(provider: str, source: Source) -> str | None:
    found = provider in _MATCH_IDS and re.search(_MATCH_IDS[provider], json_files.text_at_start(source))
    return "".join(found.groups("")) if found else None


def _clues(source: Source, match_id: str | None) -> list[object]:
    """What two files of one match may have in common, the surest first."""
    folder = PurePosixPath(source.label).parent
    numbers = tuple(re.findall(r"\d+", _FEED_NAMES.sub("", source.name)))
    return [match_id or source, (folder, numbers), numbers or source, "the only one"]
