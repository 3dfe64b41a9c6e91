"""One player's future: his level as he ages, his chance of reaching a club's standard, and those like him."""

from typing import Any

import numpy as np
import polars as pl

from scoutline.data.projection import Destination, buying_club, moves_to, outlook_of, seasons_of
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.models.ability.scale import to_level
from scoutline.models.projection.precedents import alike_at_his_age

_FEWEST_YEARS, _MOST_YEARS = 3, 8
# A smaller rise is no more than the doubt in the level.
_WORTH_TELLING = 1.0


def chances_of_reaching(data: View, rows: Array, club: Destination) -> pl.Series:
    """That each is as good as that club's usual regular within three years."""
    standard = moves_to(data, rows[:1], [club][: len(rows)]).club_score
    chances = outlook_of(data)[rows].chance_of_reaching(standard)
    return pl.Series(chances.round(3).clip(0.01, 0.99), nan_to_null=True)  # Nothing in a career is certain.


def curve(data: View, row: int) -> pl.DataFrame:
    """Now and in each coming season, until a little past his peak."""
    outlook, now = outlook_of(data)[np.array([row])], data.full_profiles.row(row, named=True)
    years = np.arange(1, np.clip(outlook.years_to_peak[0] + 2, _FEWEST_YEARS, _MOST_YEARS) + 1)
    ahead = (to_level(scores).tolist() for scores in outlook.interval(years))
    columns = {
        name: [now[name], *levels]
        for name, levels in zip(("level", "level_low", "level_high"), ahead, strict=True)
    }
    return pl.DataFrame({"years": [0, *years.astype(int).tolist()], **columns})


def like_him_at_that_age(data: View, row: int) -> pl.DataFrame:
    then, last = (data.full_profiles[rows] for rows in alike_at_his_age(seasons_of(data), row))
    is_seen = last["season"] != then["season"]
    return then.select(
        *("player_id", "player", "team", "competition", "season", "age"),
        level_before="level",
        last_seen=pl.when(is_seen).then(last["season"]).otherwise(pl.lit("not since")),
        last_club=pl.when(is_seen).then(last["team"]),
        level_after=pl.when(is_seen).then(last["level"]),
    )


def potential_in_words(data: View, him: dict[str, Any], club: Destination | None = None) -> str:
    """`him` is from `Players.people`. The club is ours, unless another is given."""
    if him["potential"] is None:
        return ""
    if him["potential"] - him["level"] < _WORTH_TELLING:
        words = "He is unlikely to get much better."
    else:
        words = (
            "His potential is {potential:.0f}, and likely from {potential_low:.0f} to {potential_high:.0f}. "
            "That is higher than for {share:.0f}% of the players of his age."
        ).format(**him, share=min(him["age_percentile"], 99))
    if club := club or buying_club(data, None, "", him["gender"]):
        chance = chances_of_reaching(data, np.array([him["basis"]]), club)[0]
        words += (
            f" The chance that he is as good as a regular of {club.team} within three years is {chance:.0%}."
        )
    return words
