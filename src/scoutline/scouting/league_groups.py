"""Several leagues at once: by country, by tier or by strength."""

from collections.abc import Sequence

import polars as pl

from scoutline.data.ability import league_strengths
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.nations import nation_code
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.models.ability.scale import to_level


def in_countries(data: View, typed: Sequence[str]) -> list[str]:
    held = data.competitions["country"].drop_nulls().unique().sort().to_list()
    if absent := [text for text in typed if nation_code(text.strip()) not in held]:
        words = "{option:country}: no league is known to be in {absent}. The countries are: {held}."
        raise InputError(Notice("option", words, absent=listed(absent), held=listed(held, 20) or "none"))
    codes = [nation_code(text.strip()) for text in typed]
    return data.competitions.filter(pl.col("country").is_in(codes))["competition"].to_list()


def of_tiers(data: View, typed: Sequence[str]) -> list[str]:
    if not all(text.strip().isdecimal() and len(text) < 4 for text in typed):
        raise InputError(Notice("option", "{option:tier} is a number. 1 is a country's top league."))
    return data.competitions.filter(pl.col("tier").is_in(list(map(int, typed))))["competition"].to_list()


def with_level(data: View, least: float, most: float) -> list[str]:
    """Levels count as they are shown, in whole points."""
    strengths = league_strengths(data)
    levels = pl.Series(to_level(strengths["score"].to_numpy())).round()
    return strengths["competition"].filter(levels.is_between(least, most)).to_list()
