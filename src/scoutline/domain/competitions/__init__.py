"""
What a competition's name says about it.

A name has a tier only if all of it is understood. "Northern Premier League" holds "Premier League",
and is six tiers below it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from scoutline.domain.competitions.known import known_leagues
from scoutline.domain.nations import is_nation, nation_code
from scoutline.domain.text import fold

WINTER, CALENDAR_YEAR = "winter", "calendar year"
SENIOR = "senior"

_TOURNAMENT = re.compile(
    r"(?<!club )world cup|european championship|\beuro\b|copa america|cup of nations|afcon|asian cup|"
    r"gold cup|olympic"
)
WOMEN = re.compile(
    r"women|female|ladies|frauen|femin|femen|femmin|vrouwen|kvinn|kvinde\b|kvenna|naisten|kobiet|"
    r"\b(damer|damen|dames|uwcl|wfc)\b"
)
_MEN = re.compile(r"\b(men|mens|male|karla)\b")
_LEAGUE = re.compile(r"\b(league|liga|ligue|lig|division|divisie|serie|championship|premiership|primera)\b")
_CUP = re.compile(
    r"\b(cup|copa|coppa|coupe|pokal|beker|taca|trophy|shield|supercup|libertadores|sudamericana|uwcl|ucl|"
    r"(champions|europa|conference|nations|youth) league)\b"
)
_STAGE = re.compile(r"\b(apertura|clausura|play ?offs?)\b")
_PART = re.compile(r"(?i)[\s_,(-]+(part|pt|page|group|girone|grupo|groupe|gruppe)\W*(\d+|[ivx]+|[a-i])\)?$")
_UNDER = re.compile(r"\b(?:u|under|sub|k|o) ?(1[4-9]|2[0-3])\b")
_YOUTH = {"primavera": "U20", "premier league 2": "U21", "youth": "U19", "junior": "U19", "juvenil": "U19"}
_NUMBERS = {"one": "1", "two": "2", "three": "3"} | {
    numeral: str(number) for number, numeral in enumerate(("i", "ii", "iii", "iv", "v", "vi", "vii"), 1)
}
_NUMBERED = re.compile(r"(?:tier |level )?([1-9](?: [1-9])*)")
_ENOUGH_PLAYERS, _SQUAD = 50, 8
_HOME_SHARE = 0.3  # Even Cyprus's top league has more of its own players than this.


@dataclass(frozen=True)
class Competition:
    country: str | None = None  # FIFA's three letters.
    tier: int | None = None  # 1 is the top.
    gender: str | None = None
    age_group: str = SENIOR
    calendar: str | None = None
    tournament: bool = False  # Between national teams.
    is_cup: bool = False
    is_whole_league: bool = False  # No cup, no stage of a season, and not two tiers together.
    is_numbered: bool = False  # The name is only a country and a tier, as "Spain" and "Spain II" are.
    has_womens_namesake: bool = False
    country_is_named: bool = False  # Otherwise it is only the best known of that name.
    is_recognised: bool = True  # The name is a competition's, and not just a file's.


def without_part(name: str) -> str:
    """`Italy III` for `Italy III - Part II`, and `Serie C` for `Serie C Girone A`."""
    return _PART.sub("", name)


@lru_cache(maxsize=4096)
def describe(
    name: str, country: str | None = None, gender: str | None = None, year: int | None = None
) -> Competition:
    """A `country` or `gender` that is known otherwise stands. `year` is the one in which the season began."""
    known = known_leagues()
    if (coded := re.fullmatch(r"(.+) \(([A-Z]{3})\)", name)) and is_nation(coded[2]):
        name, country = coded[1], country or nation_code(coded[2])
    words = fold(without_part(name))
    age_group = _age_group(words)
    if bool(WOMEN.search(words)) != bool(_MEN.search(words)):
        gender = gender or ("men" if _MEN.search(words) else "women")
    if _TOURNAMENT.search(words) and "qualif" not in words:
        return Competition(gender=gender or "men", age_group=age_group, tournament=True)
    place, rest = _place_and_rest(_UNDER.sub("", words))
    key = " ".join(word for word in rest.split() if word not in known.ignored)
    sides = dict.fromkeys([gender or "men", "men" if gender else "women"])
    own = next((found for side in sides if (found := _own_name(side, key))), None)
    named = known.places[place] if place else known.only_home[own] if own else None
    country = country or named or known.best_known_home.get((gender or "men", key))
    listed_for = {side for side in ("men", "women") if (side, country, key) in known.tiers}
    if not gender and (listed_for or own):
        gender = min(listed_for) if listed_for else own[0] if own else None

    is_stage = bool(country) and key in known.listed(country or "", "stages")
    is_cup = bool(_CUP.search(words)) and not is_stage
    is_country = bool(place) and place not in known.regions
    numbers = _NUMBERED.fullmatch(rest or "1") if is_country else None
    tier = None
    if country and age_group == SENIOR and not is_cup:
        tier = known.tier(gender or "men", country, key, year)
        tier = 1 if is_stage else max(map(int, numbers[1].split())) if numbers else tier
    in_summer = known.plays_in_calendar_year(country or "", key, tier, year)
    in_summer |= bool(re.search("libertadores|sudamericana", words))
    return Competition(
        country,
        tier,
        gender,
        age_group,
        CALENDAR_YEAR if in_summer else WINTER if country else None,
        is_cup=is_cup,
        is_whole_league=not (is_cup or is_stage or _STAGE.search(words) or (numbers and " " in numbers[1])),
        is_numbered=bool(numbers),
        has_womens_namesake="women" in listed_for,
        country_is_named=bool(named or coded),
        is_recognised=bool(country or is_cup or _LEAGUE.search(words)),
    )


def home_country(name: str, nations: Sequence[str], squads: int) -> str | None:
    """
    The country in a competition's name, else that of most of its players, else the best known of that name.
    A list of one nation's players abroad does not count, because it has no whole squads.
    """
    told = describe(name)
    if told.country_is_named or told.is_cup or len(nations) < max(_SQUAD * squads, _ENOUGH_PLAYERS):
        return told.country
    players: Counter[str] = Counter()
    for nation, count in Counter(nations).items():
        players[nation_code(nation)] += count
    home = max(sorted(players), key=players.__getitem__)
    return home if players[home] >= _HOME_SHARE * len(nations) and is_nation(home) else told.country


def _longest(names: Iterable[str], words: str) -> str | None:
    return max((name for name in names if f" {name} " in f" {words} "), key=len, default=None)


def _place_and_rest(words: str) -> tuple[str | None, str]:
    """The rest has no word for a gender, and its numbers are digits that stand apart."""
    places = known_leagues().places
    words = re.sub(r"(?<=[a-z])(?=\d)", " ", words.replace("la liga", "laliga"))
    written = place = _longest(places, words)
    for word in () if place else (word for word in words.split() if len(word) >= 8):
        # Files are named by hand: `Kyrgystan`, `Moldovia`.
        if close := get_close_matches(word, [name for name in places if name[0] == word[0]], 1, 0.88):
            written, place = word, close[0]
    # In "V.League" the V is a letter.
    rest = f" {words} ".replace(f" {written} ", " ").replace(" v league", " v_league").split()
    plain = (_NUMBERS.get(word, word) for word in rest if not WOMEN.search(word) and not _MEN.search(word))
    return place, " ".join(plain).replace("_", " ")


def _own_name(gender: str, words: str) -> tuple[str, str] | None:
    """The name in `words` that only one country's league has."""
    name = _longest((name for side, name in known_leagues().only_home if side == gender), words)
    return (gender, name) if name else None


def _age_group(words: str) -> str:
    if under := _UNDER.search(words):
        return f"U{under[1]}"
    if youth := _longest(_YOUTH, words):
        return _YOUTH[youth]
    return "reserve" if re.search(r"\breserv", words) else SENIOR


def gender_of(competition: str, is_female: bool) -> str:
    """For a match. Older files leave the gender out, and then the competition's name may tell."""
    return "women" if is_female else describe(competition).gender or "men"
