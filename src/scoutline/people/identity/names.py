"""When two spellings may be one name."""

import polars as pl

from scoutline.domain.series import folded


def name_keys(names: pl.Series) -> pl.Series:
    return folded(names).replace("", None).fill_null(names)


def is_full_name(key: str) -> bool:
    """`thijs dallinga` is. `rodri` and `a aldeanza` are shared by many more people."""
    return sum(len(word) > 1 for word in key.split()) > 1 and key[1] != " "


def are_variants(one: str, other: str) -> bool:
    """One name holds all of the other."""
    words, other_words = set(one.split()), set(other.split())
    return words <= other_words or other_words <= words or one.replace(" ", "") == other.replace(" ", "")
