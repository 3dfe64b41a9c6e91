"""What a competition's name says about it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from scoutline.domain.competitions import known
from scoutline.domain.nations import NATION_NAMES, is_nation, nation_code
from scoutline.domain.text import fold

WINTER, CALENDAR_YEAR = "winter", "calendar year"
SENIOR = "senior"

_TOURNAMENT = re.compile(
    r"(?<!club )world cup|european championship|\beuro\b|copa america|cup of nations|afcon|asian cup|"
    r"gold cup|olympic"
)
_WOMEN = re.compile(
    r"women|female|ladies|frauen|femin|femen|femmin|vrouwen|kvinn|kvinde|kvenna|naisten|kobiet|\b(damer|uwcl)\b"
)
_MEN = r"\b(men|mens|male|karla)\b"
_SIDE = re.compile(f"{_WOMEN.pattern}|{_MEN}")
_LEAGUE = re.compile(r"\b(league|liga|ligue|lig|division|divisie|serie|championship|premiership)\b")
_CUP = re.compile(
    r"\b(cup|copa|coppa|coupe|pokal|beker|taca|trophy|shield|supercup|libertadores|sudamericana|uwcl|ucl|"
    r"(champions|europa|conference|nations|youth) league)\b"
)
_STAGE = re.compile(r"\b(apertura|clausura|play ?offs?)\b")
_UNDER = re.compile(r"\b(?:u|under|sub) ?(1[4-9]|2[0-3])\b")
_YOUTH = {"primavera": "U20", "premier league 2": "U21", "youth": "U19", "junior": "U19", "juvenil": "U19"}


@dataclass(frozen=True)
class Competition:
    country: str | None = None  # FIFA's three letters.
    tier: int | None = None  # 1 is the top.
    gender: str | None = None
    age_group: str = SENIOR
    calendar: str | None = None
    tournament: bool = False  # Between national teams.
    is_cup: bool = False
    is_stage: bool = False  # A part of a league's season.
    country_is_named: bool = False  # Otherwise it is only the best known of that name.
    is_recognised: bool = True  # The name is a competition's, and not just a file's.


def _tiers(text: str) -> dict[str, int]:
    return {name.strip(): tier for tier, names in enumerate(text.split("/"), 1) for name in names.split(",")}


@cache
def _leagues(gender: str) -> dict[str, dict[str, int]]:
    """For each country, the tier of each name."""
    lines = (known.WOMEN if gender == "women" else known.MEN).replace("\n  ", " ").strip().splitlines()
    return {line[:3]: _tiers(line[3:].replace("*", "")) for line in lines}


@cache
def _homes(gender: str) -> dict[str, str]:
    """The country of each name that belongs to one alone."""
    names = [(name, country) for country, tiers in _leagues(gender).items() for name in tiers]
    uses = Counter(name for name, _ in names)
    for_men = {name for tiers in _leagues("men").values() for name in tiers} if gender == "women" else set()
    common = set(known.COMMON_WORDS.split())
    return {
        name: country
        for name, country in names
        if uses[name] == 1 and name not in for_men and not common.issuperset(name.split())
    }


@cache
def _best_known() -> dict[str, str]:
    lines = known.MEN.replace("\n  ", " ").strip().splitlines()
    return {name.strip(): line[:3] for line in lines for name in re.findall(r"\*([\w ]+)", line)}


@cache
def _places() -> dict[str, str]:
    entries = (entry.split() for entry in known.ADJECTIVES.split(";"))
    return NATION_NAMES | {word: code for code, *words in entries for word in words} | known.PLACES


def _longest(names: Iterable[str], words: str) -> str | None:
    return max((name for name in names if f" {name} " in f" {words} "), key=len, default=None)


def _without(name: str | None, words: str) -> str:
    return " ".join(f" {words} ".replace(f" {name} ", " ").split())


@lru_cache(maxsize=4096)
def describe(name: str, country: str | None = None, gender: str | None = None) -> Competition:
    """What the name says. With a country or a gender that is known otherwise, its tier is looked up there."""
    if (coded := re.fullmatch(r"(.+) \(([A-Z]{3})\)", name)) and is_nation(coded[2]):
        name, country = coded[1], country or nation_code(coded[2])
    # `England3` is England's third tier.
    words = re.sub(r"(?<=[a-z]{4})(\d)\b", r" \1", fold(name))
    if _WOMEN.search(words) or _longest(_homes("women"), words):
        gender = gender or "women"
    if _TOURNAMENT.search(words) and "qualif" not in words:
        return Competition(gender=gender or "men", age_group=_age_group(words), tournament=True)
    place = _longest(_places(), words)
    rest = _without(place, words)
    own = _longest(_homes(gender or "men"), words)
    plain = " ".join(word for word in rest.split() if not _SIDE.search(word) and not _UNDER.match(word))
    named = _places()[place] if place else _homes(gender or "men").get(own or "") or _homes("men").get(plain)
    best_known = "ENG" if (gender, plain) == ("women", "super league") else _best_known().get(plain)
    country = country or named or best_known
    is_cup, age_group = bool(_CUP.search(words)), _age_group(words)
    if not gender and country and (own or (best_known and not place) or re.search(_MEN, words)):
        gender = "men"
    in_summer = country in known.CALENDAR_YEAR.split() or bool(re.search("libertadores|sudamericana", words))
    return Competition(
        country,
        None if is_cup or age_group != SENIOR else _tier(words, rest, country, gender),
        gender,
        age_group,
        CALENDAR_YEAR if in_summer else WINTER if country else None,
        is_cup=is_cup,
        is_stage=bool(_STAGE.search(words)),
        country_is_named=bool(named or coded),
        is_recognised=bool(country or is_cup or _LEAGUE.search(words)),
    )


def _tier(words: str, without_place: str, country: str | None, gender: str | None) -> int | None:
    if not country:
        return None
    if without_place in ("1", "2", "3", "4", "5", "6"):
        return int(without_place)
    tiers = _leagues(gender or "men").get(country, {})
    if found := _longest(tiers, words) or _longest(tiers, without_place):
        return tiers[found]
    usual = _tiers(known.USUAL)
    fitting = [tier for name, tier in usual.items() if _longest([name], without_place)]
    # `Premier League 2` and `Primera B` are below the plain name. A country's bare name is its top league.
    return max(fitting, default=None if without_place else 1)


def _age_group(words: str) -> str:
    if under := _UNDER.search(words):
        return f"U{under[1]}"
    if youth := _longest(_YOUTH, words):
        return _YOUTH[youth]
    return "reserve" if re.search(r"\breserv", words) else SENIOR


def gender_of(competition: str, is_female: bool) -> str:
    """For a match. Older files leave the gender out, and then the competition's name may tell."""
    return "women" if is_female else describe(competition).gender or "men"
