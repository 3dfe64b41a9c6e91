"""From any score to a level: a player's place, from 0 to 100, among the regulars of his position."""

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.positions import LINE, PEER_GROUP
from scoutline.profiles.percentiles import regular_minutes

FEWEST_PEERS = 8
_POOL = ("season", "tournament", "gender")
_GROUP = (*_POOL, "peers")


def with_peers(profiles: pl.DataFrame) -> pl.DataFrame:
    """Adds `regular`, true with enough minutes to be a yardstick, and `peers`, whom he is ranked among."""
    floors = profiles.group_by(_POOL).map_groups(
        lambda pool: pool.select(*_POOL).head(1).with_columns(floor=regular_minutes(pool))
    )
    table = profiles.join(floors, on=_POOL, nulls_equal=True, maintain_order="left").with_columns(
        regular=(col("minutes") >= col("floor")).fill_null(True),
        peers=col("position").replace_strict(PEER_GROUP, default=None, return_dtype=pl.String),
        line=col("position").replace_strict(LINE, default=None, return_dtype=pl.String),
    )
    # Where one position of a line has too few men to rank, the whole line is ranked together.
    few = (col("regular").sum().over(_GROUP) < FEWEST_PEERS).cast(pl.Float64)
    merged = few.mean().over(*_POOL, "line") > 0.2
    whole_line = col("line").replace(PEER_GROUP)
    return table.with_columns(peers=pl.when(merged).then(whole_line).otherwise("peers")).drop("floor", "line")


def peer_spread(value: pl.Expr) -> pl.Expr:
    """The standard deviation among his season's regular peers. Null where they are too few or all alike."""
    regulars = pl.when("regular").then(value)
    spread = regulars.std().over(_GROUP)
    enough = (
        (regulars.count().over(_GROUP) >= FEWEST_PEERS // 2) & (spread > 1e-9) & col("peers").is_not_null()
    )
    return pl.when(enough).then(spread)


def peer_mean(value: pl.Expr) -> pl.Expr:
    return pl.when("regular").then(value).mean().over(_GROUP)


def standardised(value: pl.Expr) -> pl.Expr:
    return (value - peer_mean(value)) / peer_spread(value)


def with_levels(scored: pl.DataFrame) -> pl.DataFrame:
    """Adds `level` from `level_score`. The yardstick is every season's league regulars, if any."""
    levels = np.full(len(scored), np.nan)
    known = scored.with_row_index("row").drop_nulls("level_score")
    for group in known.partition_by("gender", "peers"):
        regulars = group.filter("regular")
        in_leagues = regulars.filter(~col("tournament").fill_null(False))
        ranked = np.sort(
            (in_leagues if len(in_leagues) >= FEWEST_PEERS else regulars)["level_score"].to_numpy()
        )
        scores = group["level_score"].to_numpy()
        below = (np.searchsorted(ranked, scores, "left") + np.searchsorted(ranked, scores, "right")) / 2
        levels[group["row"].to_numpy()] = 100 * below / max(len(ranked), 1)
    return scored.with_columns(level=pl.Series(levels, nan_to_null=True))
