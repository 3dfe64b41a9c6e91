"""The transfers that the user has linked, with our id for each player who is in the dataset."""

import polars as pl

from scoutline.data import derived, prices
from scoutline.data.stored import Stored
from scoutline.domain import schema
from scoutline.domain.seasons import season_end
from scoutline.domain.series import each, folded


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
    by_name = _by_name_and_club(unlisted, data.imported_profiles).join(
        open_people, on="player_id", how="semi"
    )
    ours = pl.concat([ours, by_name]).unique("transfermarkt_id", keep="first", maintain_order=True)
    found = moves.drop("player_id").join(ours, on="transfermarkt_id", how="left", maintain_order="left")
    return found.select(list(schema.TRANSFERS))


def _by_name_and_club(moves: pl.DataFrame, profiles: pl.DataFrame) -> pl.DataFrame:
    """The ids of men whose name and age fit, and who played for one of the two clubs."""
    from scoutline.people.sheets import find_in_sheet

    men = profiles.filter(pl.col("gender").ne_missing("women")).select(
        "player_id", "player", "full_name", "birth_year", "teams", "season", "age"
    )
    ends = each(men["season"], season_end, pl.Date).dt.year()
    men = men.with_columns(
        born=pl.col("birth_year").fill_null(ends - pl.col("age")), words=folded(men["player"]).str.split(" ")
    )
    year = pl.col("date").dt.year()
    moves = moves.filter(year.is_between(pl.lit(ends).min() - 2, pl.lit(ends).max() + 1).fill_null(True))
    sheet = (
        moves.select(
            "transfermarkt_id", "player", born=year - pl.col("age"), team=pl.concat_list("^.*_club$")
        )
        .explode("team")
        .drop_nulls()
        .unique(["transfermarkt_id", "team"], keep="first", maintain_order=True)
        .with_columns(player_id=pl.lit(None, pl.String), birth_year=pl.lit(None, pl.Int32))
    )
    fits = [schema.TRANSFERS.to_frame().select("transfermarkt_id", "player_id")]
    for (born,), rows in sheet.group_by("born"):
        # An age gives the year of birth only to within one.
        surnames = folded(rows["player"]).str.split(" ").list.last().implode()
        has_surname = pl.col("words").list.eval(pl.element().is_in(surnames)).list.any()
        alike = men.filter(pl.col("born").is_between(born - 1, born + 1)).filter(has_surname)
        fits.append(find_in_sheet(rows, alike).filter(~pl.col("other_club")).select(fits[0].columns))
    found = pl.concat(fits).drop_nulls().unique()
    return found.filter(pl.col("transfermarkt_id").is_unique(), pl.col("player_id").is_unique())
