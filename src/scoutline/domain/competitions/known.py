"""The facts in `leagues.toml`, arranged for looking up."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from scoutline.domain.nations import NATION_NAMES

_NO_END = 9999


@dataclass(frozen=True)
class KnownLeagues:
    countries: dict[str, dict[str, Any]]
    ignored: frozenset[str]
    places: dict[str, str]  # The country of each word for it, or for a part of it.
    regions: frozenset[str]
    # For a gender, country and name: each tier that it has stood for, with the year in which that ended.
    tiers: dict[tuple[str, str, str], list[tuple[int, int]]]
    only_home: dict[tuple[str, str], str]  # For a gender and a name that no other country uses.
    best_known_home: dict[tuple[str, str], str]

    def tier(self, gender: str, country: str, name: str, year: int | None) -> int | None:
        periods = self.tiers.get((gender, country, name), [])
        return next((tier for end, tier in sorted(periods) if (year or _NO_END - 1) < end), None)

    def listed(self, country: str, fact: str) -> list[str]:
        return _names(self.countries.get(country, {}).get(fact, ""))

    def plays_in_calendar_year(self, country: str, name: str, tier: int | None, year: int | None) -> bool:
        first, last = self.countries.get(country, {}).get("calendar_year", (0, 0))
        is_exception = any(
            (tier or 0) >= int(entry) if entry.isdigit() else entry == name
            for entry in self.listed(country, "other_calendar")
        )
        return not first if is_exception else bool(first <= (year or _NO_END) <= last)


def _names(text: str) -> list[str]:
    return [" ".join(name.split()) for name in text.split(",") if name.strip()]


@cache
def known_leagues() -> KnownLeagues:
    facts = tomllib.loads(files(__package__).joinpath("leagues.toml").read_text("utf-8"))
    common, places, regions = set(facts["common"].split()), dict(NATION_NAMES), set()
    tiers: dict[tuple[str, str, str], list[tuple[int, int]]] = defaultdict(list)
    homes: dict[tuple[str, str], set[str]] = defaultdict(set)
    best_known = {}
    for country, own in facts["countries"].items():
        regions.update(_names(own.get("regions", "")))
        places |= dict.fromkeys(_names(own.get("words", "")) + _names(own.get("regions", "")), country)
        for gender in ("men", "women"):
            for tier, names in enumerate(own.get(gender, []), 1):
                for entry in _names(names):
                    name, _, end = entry.lstrip("*").partition(" before ")
                    tiers[gender, country, name].append((int(end or _NO_END), tier))
                    homes[gender, name].add(country)
                    if entry.startswith("*"):
                        best_known[gender, name] = country
    only_home = {
        (gender, name): min(countries)
        for (gender, name), countries in homes.items()
        if len(countries) == 1 and not common.issuperset(name.split())
        if gender == "men" or ("men", name) not in homes
    }
    ignored = frozenset(facts["ignored"].split())
    return KnownLeagues(
        facts["countries"], ignored, places, frozenset(regions), dict(tiers), only_home, best_known
    )
