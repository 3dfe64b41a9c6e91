"""From the moves that files list to one row for each deal."""

import polars as pl

from scoutline.domain import schema
from scoutline.domain.seasons import spanning
from scoutline.domain.series import each

_MOVE = ["transfermarkt_id", "date", "from_club", "to_club", "is_loan"]
_LONGEST_LOAN_SEASONS = 2
_SIDES = ("from", "to")


def deals(listed: pl.DataFrame, players: pl.DataFrame | None) -> pl.DataFrame:
    """
    `schema.TRANSFERS`, without our `player_id`. A return from loan is no deal, and is left out: the files
    that go by window even list it in the window of the loan, with the value that he had a year later.
    """
    month = pl.col("date").dt.month()
    listed = listed.with_columns(
        year=pl.col("date").dt.year() - (month < 6),
        window=pl.when(month.is_between(6, 10)).then(pl.lit("summer")).otherwise(pl.lit("winter")),
        exact_date=pl.col("is_loan").is_null(),
    )
    by_window, by_date = (
        _by_window(listed.filter(~pl.col("exact_date"))),
        _by_date(listed.filter("exact_date")),
    )
    # Where both layouts have a deal, the one that names leagues and loans stands.
    paid = pl.when(~pl.col("is_loan")).then("fee").fill_null(0)
    same_deal = [*map(pl.col, ("transfermarkt_id", "year", "window")), paid]
    moves = pl.concat([by_window, by_date.join(by_window, on=same_deal, how="anti")], how="diagonal")
    if players is not None:
        moves = _with_facts_of(players, moves)
    kinds = {
        "loan": pl.col("is_loan"),
        "released": pl.col("to_club").is_null(),
        "free": (pl.col("fee") == 0) | pl.col("from_club").is_null(),
        "transfer": pl.lit(True),
    }
    moves = moves.with_columns(
        season=each(moves["year"], spanning),
        kind=pl.coalesce(pl.when(test).then(pl.lit(kind)) for kind, test in kinds.items()),
    )
    moves = moves.with_columns(fee=pl.when(pl.col("kind") == "free").then(0.0).otherwise("fee"))
    return schema.conform(moves, schema.TRANSFERS).sort(
        "date", "transfermarkt_id", "from_club", "to_club", "kind"
    )


def _by_window(listed: pl.DataFrame) -> pl.DataFrame:
    """Buyer and seller may both list a move. Only the borrower lists a return, as a loan to the owner."""
    leagues, countries = (_of_clubs(listed, *key) for key in (("league", "year"), ("country",)))
    moves = listed.group_by(_MOVE).agg(
        pl.exclude(*_MOVE, "is_arrival").first(ignore_nulls=True), pl.any("is_arrival")
    )
    for side in _SIDES:
        for fact, known, keys in (("league", leagues, ["year"]), ("country", countries, [])):
            known = known.rename({"club": f"{side}_club", fact: "known"})
            moves = moves.join(known, on=[f"{side}_club", *keys], how="left")
            moves = moves.with_columns(pl.col(f"{side}_{fact}").fill_null(pl.col("known"))).drop("known")
    borrowed = moves.filter("is_loan", "is_arrival").group_by(
        "transfermarkt_id", from_club="to_club", to_club="from_club"
    )
    moves = moves.join(
        borrowed.agg(since="year"), on=["transfermarkt_id", "from_club", "to_club"], how="left"
    )
    seasons_since = pl.col("since") - pl.col("year")
    was_borrowed = seasons_since.list.eval(pl.element().is_between(-_LONGEST_LOAN_SEASONS, 0)).list.any()
    is_return = (pl.col("is_loan") & ~pl.col("is_arrival") & (pl.col("fee") == 0)) & (
        was_borrowed | pl.col("to_league").is_not_null()
    )
    return moves.filter(~is_return.fill_null(False)).drop("since")


def _of_clubs(listed: pl.DataFrame, fact: str, *keys: str) -> pl.DataFrame:
    """What any row says of a club."""
    sides = (listed.select(*keys, club=f"{side}_club", **{fact: f"{side}_{fact}"}) for side in _SIDES)
    return pl.concat(sides).drop_nulls().group_by("club", *keys).agg(pl.min(fact))


def _by_date(listed: pl.DataFrame) -> pl.DataFrame:
    """A loan, its end and a free move all have a fee of 0. A loan is the one that is followed by a return."""
    listed = listed.sort("transfermarkt_id", "date", maintain_order=True)
    goes_back = pl.all_horizontal(
        pl.col(now) == pl.col(before).shift()
        for now, before in (("transfermarkt_id",) * 2, ("from_club", "to_club"), ("to_club", "from_club"))
    ) & (pl.col("fee") + pl.col("fee").shift() == 0)
    listed = listed.with_columns(run=(~goes_back.fill_null(False)).cum_sum())
    # Counted from the end, because a man may be signed for nothing and lent straight back.
    from_last, from_first = (pl.col("run").cum_count(reverse=end).over("run") for end in (True, False))
    return (
        listed.with_columns(is_loan=from_last % 2 == 0)
        .filter(pl.col("is_loan") | (from_first == 1))
        .with_columns(pl.when(~pl.col("is_loan")).then("fee"))
        .drop("run")
    )


def _with_facts_of(players: pl.DataFrame, moves: pl.DataFrame) -> pl.DataFrame:
    known = moves.select("transfermarkt_id").join(
        players, on="transfermarkt_id", how="left", maintain_order="left"
    )
    age = ((pl.col("date") - known["birth_date"]).dt.total_days() / 365.25).floor().cast(pl.Int32)
    return moves.with_columns(
        pl.col("player").fill_null(known["name"]),
        pl.col("age").fill_null(age),
        pl.col("position").fill_null(known["position"]),
        pl.col("nation").fill_null(known["nation"]),
    )
