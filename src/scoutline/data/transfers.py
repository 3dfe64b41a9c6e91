"""The transfers that the user has linked, with our id for each player who is in the dataset."""

import polars as pl

from scoutline.data import derived, prices
from scoutline.data.stored import Stored
from scoutline.domain import schema


@derived.frame(reads=[prices.PRICES])
def transfers(data: Stored) -> pl.DataFrame:
    """`schema.TRANSFERS`, oldest first, and empty if none are linked. `as_of` hides the later ones."""
    from scoutline.profiles.transfers import deals

    if (listed := prices.brought(data, "transfers")) is None:
        return schema.TRANSFERS.to_frame()
    players = prices.brought(data, "players")
    moves = deals(listed, players)
    if data.until:
        moves = moves.filter(pl.col("date") <= data.until)
    links = prices.links(data)
    ours = links.drop_nulls("transfermarkt_id").select("transfermarkt_id", "player_id")
    # The players table has dates of birth, so its verdict stands on everyone whom it lists.
    unlisted = moves if players is None else moves.join(players, on="transfermarkt_id", how="anti")
    open_people = links.filter(pl.col("transfermarkt_id").is_null(), pl.col("status") != "corrected")
    by_name = _by_name_and_club(unlisted, data).join(open_people, on="player_id", how="semi")
    ours = pl.concat([ours, by_name]).unique("transfermarkt_id", keep="first", maintain_order=True)
    found = moves.drop("player_id").join(ours, on="transfermarkt_id", how="left", maintain_order="left")
    return found.select(list(schema.TRANSFERS))


def _by_name_and_club(moves: pl.DataFrame, data: Stored) -> pl.DataFrame:
    """The ids of men whose name and age fit, and who played for one of the two clubs."""
    from scoutline.people.sheets import candidates

    typed = moves.select(
        "transfermarkt_id",
        "player",
        "age",
        as_of="date",
        teams=pl.concat_list("^.*_club$"),
        gender=pl.lit("men"),
    )
    sure = candidates(typed, prices.described_people(data)).filter("is_sure", ~pl.col("other_club"))
    found = sure.select(typed["transfermarkt_id"].gather(sure["row"]), player_id=pl.col("ids").list.first())
    return found.unique().filter(pl.col("transfermarkt_id").is_unique(), pl.col("player_id").is_unique())
