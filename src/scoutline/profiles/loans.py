"""Who is probably on loan, where the source does not say. It then gives the loan's end as his contract's."""

import polars as pl

from scoutline.domain.seasons import season_end, season_start
from scoutline.domain.series import each

# A club signs a veteran or a cheap player for one year. Anyone else who has one year is borrowed.
_VETERAN, _DEAR = 30, 5e6
_YOUNG = 23
_DAYS_OF_GRACE = 45


def probable_loans(profiles: pl.DataFrame) -> pl.Series:
    """`profiles` are in order of player and season."""
    rows = profiles.select(
        *("player_id", "club_id", "teams", "age", "value", "contract_until", "on_loan", "tournament"),
        start=each(profiles["season"], season_start, pl.Date),
        end=each(profiles["season"], season_end, pl.Date),
    ).with_row_index("row")
    clubs = rows.filter(pl.col("tournament").ne_missing(True)).sort("player_id", "start")
    has_past = (pl.col("player_id") == pl.col("player_id").shift()).fill_null(False)
    at_new_club = pl.col("teams").list.set_difference(pl.col("teams").shift()).list.len() > 0
    is_dear, age = pl.col("value") >= _DEAR, pl.col("age")
    # If the club's earlier season is known and he has none, he came from elsewhere.
    came_from_afar = ~has_past & (pl.col("start") > pl.col("start").min().over("club_id"))
    is_new = (pl.col("teams").list.len() > 1) | (has_past & at_new_club) | came_from_afar
    borrowed = (
        pl.when(is_new).then((age < _VETERAN) | is_dear).when(~has_past).then((age <= _YOUNG) & is_dear)
    )
    ends_now = (pl.col("contract_until") - pl.col("end")).dt.total_days() <= _DAYS_OF_GRACE
    found = clubs.filter(pl.col("on_loan").is_null(), ends_now, borrowed)["row"]
    return pl.zeros(profiles.height, pl.Boolean, eager=True).scatter(found, True)
