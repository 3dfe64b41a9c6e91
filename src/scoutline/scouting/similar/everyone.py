"""Every player's nearest neighbours at once."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from scoutline.data.spaces import Method
from scoutline.domain.errors import InputError
from scoutline.scouting.filters import Filters, Sieve
from scoutline.scouting.similar.search import ROW_COLUMNS, usual_positions
from scoutline.similarity.ranking import nearest

if TYPE_CHECKING:
    from scoutline.scouting.dataset import Dataset


def queries(dataset: "Dataset", season: str | None, method: Method) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The profiles to search for, each with its `row`, and any note on those left out."""
    dataset.require_players()
    profiles = dataset.profiles.with_row_index("row").with_columns(keeper=dataset.spaces.keepers)
    if season:
        profiles = profiles.filter(season=dataset.season(season))
    else:
        profiles = profiles.join(dataset.names.default_seasons, on=["player_id", "season"], how="semi").sort(
            "row"
        )
    if profiles["keeper"].n_unique() == 2:
        try:
            dataset.spaces.pool(method, True)
        except InputError as error:
            return profiles.filter(~pl.col("keeper")), (f"Keepers are left out. {error}",)
    return profiles, ()


def neighbours(
    dataset: "Dataset", queries: pl.DataFrame, top: int, filters: Filters, method: Method
) -> pl.DataFrame:
    """Queries with the same default filters share their candidates, and are answered together."""
    usual = [
        [] if filters.get("position") else usual_positions(his)
        for his in queries.select("position", "positions").to_dicts()
    ]
    alike = queries.group_by("season", "gender", "keeper", usual=pl.Series(usual, dtype=pl.List(pl.String)))
    lists = []
    for season, gender, keepers, positions, members in alike.agg("row").iter_rows():
        pool, rows = dataset.spaces.pool(method, keepers), np.array(members)
        sieve = Sieve(dataset, filters, {"season": season, "gender": gender, "positions": positions})
        found, distances = nearest(
            pool.space, pool.local(rows), np.flatnonzero(sieve.passing[pool.rows]), top
        )
        query, place = filled = np.nonzero(np.isfinite(distances))
        similarity = pool.space.similarity(distances[filled]).round(2)
        lists.append(
            pl.DataFrame(
                {
                    "query": rows[query],
                    "rank": place + 1,
                    "row": pool.rows[found[filled]],
                    "similarity": similarity,
                }
            )
        )
    pairs = pl.concat(lists).sort("query", "rank")
    query_ids = dataset.profiles["player_id"][pairs["query"]].alias("query_id")
    return dataset.profiles.select(ROW_COLUMNS)[pairs["row"]].select(
        query_ids, pairs["rank"], pl.all(), pairs["similarity"]
    )
