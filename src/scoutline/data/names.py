"""Finding a player by what a person types."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
import polars as pl

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import season_order
from scoutline.domain.series import folded
from scoutline.domain.text import fold, listed

_REGULAR_SEASON_MINUTES = 900
_LEAST_LIKENESS = 80
_MOST_LISTED, _MOST_SPLITS = 12, 3
# How much a player's fame counts, by how one typed word fits: as his whole name, a word of his usual name, a
# word of his full name, the start of a word, or any part. Somebody who types `son` means Heung-Min Son.
_WEIGHT_OF_FIT = {0: 1.0, 1: 1.0, 2: 0.25, 3: 0.03, 4: 1e-9}

# Müller is also typed Mueller, and Højlund Hoejlund.
_SPELT_OUT = dict(zip("äöüøåÄÖÜØÅ", ["ae", "oe", "ue", "oe", "aa"] * 2, strict=True))


class AmbiguousNameError(InputError):
    """Several people fit a name."""


def people(profiles: pl.DataFrame) -> pl.DataFrame:
    """One row a person, as in his default season, the best known first."""
    order = {
        season: rank for rank, season in enumerate(sorted(profiles["season"].unique(), key=season_order))
    }
    minutes = pl.col("minutes")
    columns = [
        "player_id",
        "player",
        "full_name",
        "team",
        "competition",
        "season",
        "position",
        "age",
        "minutes",
    ]
    # Any price is a larger number than a career's minutes, so players without one come after the others.
    fame = pl.coalesce(pl.max("value"), pl.when(minutes.count() > 0).then(minutes.sum()), pl.len())
    default = (
        profiles.select(*columns, "value", recency=pl.col("season").replace_strict(order, default=None))
        .with_columns(
            fame=fame.over("player_id"), regular=(minutes >= _REGULAR_SEASON_MINUTES).fill_null(True)
        )
        .sort("regular", pl.when("regular").then("recency").otherwise(minutes), "recency", descending=True)
        .unique("player_id", keep="first")
        .sort("fame", "player_id", descending=[True, False])
        .select(*columns, "fame")
    )
    name = pl.col("player")
    spelt_out = pl.when(name.str.contains_any(list(_SPELT_OUT))).then(name.str.replace_many(_SPELT_OUT))
    other = folded(default.select(spelt_out).to_series()).fill_null("")
    return (
        default.with_columns(
            short=folded(default["player"]).fill_null(""), long=folded(default["full_name"]).fill_null("")
        )
        .with_columns(usual=" " + pl.col("short") + " " + other + " ")
        .with_columns(words=pl.col("usual") + pl.col("long") + " ")
    )


class NameIndex:
    def __init__(self, everyone: pl.DataFrame) -> None:
        self._people = everyone

    @property
    def default_seasons(self) -> pl.DataFrame:
        return self._people.select("player_id", "season")

    def search(self, query: str) -> pl.DataFrame:
        """Everyone who fits, likeliest first, with `fit`: 0 for the exact name, up to 5 for a misspelling."""
        row, wanted = self._people["player_id"].index_of(query.strip()), fold(query)
        if row is not None or not wanted:
            return (self._people.clear() if row is None else self._people.slice(row, 1)).with_columns(fit=0)
        words, short = pl.col("words"), pl.col("usual")

        def has_all(text: pl.Expr, pattern: str) -> pl.Expr:
            return pl.all_horizontal(
                text.str.contains(pattern.format(w), literal=True) for w in wanted.split()
            )

        tests = [
            (pl.col("short") == wanted) | (pl.col("long") == wanted),
            has_all(short, " {} "),
            has_all(words, " {} "),
            has_all(words, " {}"),
            has_all(words, "{}"),
        ]
        fit = pl.coalesce(pl.when(test).then(rank) for rank, test in enumerate(tests))
        likelihood = pl.col("fame") * pl.col("fit").replace_strict(_WEIGHT_OF_FIT)
        order = -likelihood if len(wanted.split()) == 1 else pl.col("fit")
        found = self._people.filter(tests[-1]).with_columns(fit=fit).sort(order, maintain_order=True)
        return found if found.height or self._people.is_empty() else self._misspelt(wanted)

    def suggest(self, query: str) -> pl.DataFrame:
        """As `search`, but a club may follow the name, which tells namesakes apart: `rodri betis`."""
        found, words = self.search(query), fold(query).split()
        if found.height and found["fit"][0] < 5:
            return found
        for split in range(len(words) - 1, 0, -1)[:_MOST_SPLITS]:
            named = self.search(" ".join(words[:split])).filter(pl.col("fit") < 5)
            club = " " + folded(named["team"]).fill_null("")
            if (there := named.filter(club.str.contains(" " + " ".join(words[split:]), literal=True))).height:
                return there
        return found

    def one(self, query: str, profiles: pl.DataFrame, season: str | None) -> dict[str, Any]:
        """The one person meant. Among namesakes, those with a profile in `season` come first."""
        found = self.search(query)
        if found.height == 1:
            return found.row(0, named=True)
        if found.is_empty():
            raise NotFoundError(f"No player is called '{query}'. Try part of the name.")
        # A player known as `Rodri` alone is no more meant by `rodri` than `S. Rodri` is.
        one_word = len(fold(query).split()) == 1
        fit = pl.col("fit").clip(1) if one_word else pl.col("fit")
        found = found.filter(fit == fit.min())
        if found.height > 1 and season:
            played = found.join(
                profiles.select("player_id", "season").filter(season=season),
                on="player_id",
                how="semi",
                maintain_order="left",
            )
            found = played if played.height else found
        if found.height > 1:
            short = f"{found.height} players fit '{query}'. Choose one from the suggestions as you type."
            raise AmbiguousNameError(
                Notice("namesakes", "{choice}", query=query, choice=_which_one(query, found), in_short=short)
            )
        return found.row(0, named=True)

    def _misspelt(self, wanted: str) -> pl.DataFrame:
        from rapidfuzz import fuzz, process

        # He fits as well as the worst of the typed words fits its nearest word of his name.
        words, starts = self._words
        likeness = process.cdist(wanted.split(), words, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS - 10)
        best = np.maximum.reduceat(likeness, starts, axis=1)
        scored = self._people.with_columns(likeness=best.mean(axis=0) * (best.min(axis=0) > 0), fit=5)
        near = pl.col("likeness") >= pl.max("likeness").clip(_LEAST_LIKENESS + 3) - 3
        return scored.filter(near).sort("likeness", descending=True, maintain_order=True).drop("likeness")

    @cached_property
    def _words(self) -> tuple[list[str], list[int]]:
        split = [text.split() or [""] for text in self._people["words"]]
        return [word for name in split for word in name], [0, *accumulate(map(len, split[:-1]))]


def _which_one(query: str, found: pl.DataFrame) -> str:
    lines = [f"{found.height} players fit '{query}'. Give more of the name, or an id:"]
    for person in found.head(_MOST_LISTED).iter_rows(named=True):
        facts = [
            person["position"],
            person["team"],
            person["season"],
            person["age"] and f"age {person['age']}",
        ]
        name = person["full_name"] or person["player"]
        lines.append(f"  {person['player_id']}  {name} ({listed(list(filter(None, facts)))})")
    return "\n".join(lines + ["  …"] * (found.height > _MOST_LISTED))


def spelt_as_in(column: pl.Series, option: str, typed: Sequence[str]) -> list[str]:
    """The dataset's own spelling of each typed name: the same words, else the one name that holds them."""
    known = {name: fold(name) for name in column.drop_nulls().unique().sort()} if typed else {}
    names = []
    for text in typed:
        exact = [name for name, folded in known.items() if folded == fold(text)]
        partial = [name for name, folded in known.items() if fold(text) in folded]
        if not exact and len(partial) != 1:
            problem = "could be" if partial else "is not in the data, which has"
            words = f"{{option:{option}}}: '{{text}}' {problem} {{names}}."
            raise InputError(Notice("option", words, text=text, names=listed(partial or list(known))))
        names += exact or partial
    return list(dict.fromkeys(names))
