"""Every player's nearest neighbours at once."""

import numpy as np
import polars as pl

from scoutline.data.players import Players
from scoutline.data.similarity import Method, keeper_rows, pool_of
from scoutline.data.view import View
from scoutline.domain.errors import UnsupportedError
from scoutline.models.similarity.ranking import nearest
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.filters import Filters
from scoutline.scouting.similarity.search import ROW_COLUMNS, usual_positions


def queries(data: View, season: str | None, method: Method) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The profiles to search for, each with its `row`, and any note on those left out."""
    data.require("players")
    profiles = data.profiles.with_row_index("row").with_columns(keeper=keeper_rows(data))
    if season:
        profiles = profiles.filter(season=data.season(season))
    else:
        profiles = profiles.join(data.names.default_seasons, on=["player_id", "season"], how="semi").sort(
            "row"
        )
    if profiles["keeper"].n_unique() == 2:
        try:
            pool_of(data, method, True)
        except UnsupportedError as error:
            return profiles.filter(~pl.col("keeper")), (f"Keepers are left out. {error}",)
    return profiles, ()


def neighbours(data: View, queries: pl.DataFrame, top: int, filters: Filters, method: Method) -> pl.DataFrame:
    """Queries with the same default filters share their candidates, and are answered together."""
    usual = [
        [] if filters.position else usual_positions(player)
        for player in queries.select("position", "positions").to_dicts()
    ]
    alike = queries.group_by(
        "season", "tournament", "gender", "keeper", usual=pl.Series(usual, dtype=pl.List(pl.String))
    )
    lists = []
    for season, tournament, gender, keepers, positions, members in alike.agg("row").iter_rows():
        pool, rows = pool_of(data, method, keepers), np.array(members)
        like = {"season": season, "tournament": tournament, "gender": gender, "positions": positions}
        candidates = Candidates(data, filters, like)
        found, distances = nearest(
            pool.space, pool.local(rows), np.flatnonzero(candidates.passing[pool.rows]), top + 1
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
    pairs, ids = pl.concat(lists).sort("query", "rank"), data.profiles["player_id"]
    if not filters.in_season:
        # His own latest season is no find.
        pairs = pairs.filter(ids[pairs["query"]] != ids[pairs["row"]])
    pairs = pairs.with_columns(rank=pl.int_range(1, pl.len() + 1).over("query")).filter(pl.col("rank") <= top)
    query_ids = ids[pairs["query"]].alias("query_id")
    return (
        Players(data, not filters.in_season)
        .table(ROW_COLUMNS, pairs["row"].to_numpy())
        .select(query_ids, pairs["rank"], pl.all(), pairs["similarity"])
    )
