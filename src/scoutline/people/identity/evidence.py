"""
Whether two stints are one person's, as expressions over a table of pairs.
The columns of each pair's second stint end in `_right`.
"""

import polars as pl

ENOUGH = 4.0  # Points of evidence that merge two stints.
SURE = 4.6
BEYOND_DOUBT = 7.0  # With so many, a boy who played for three of a club's teams is still one boy.
WORTH_A_LOOK = 2.5


def _other(fact: str) -> pl.Expr:
    return pl.col(f"{fact}_right")


def _same(fact: str) -> pl.Expr:
    """Null where either is unknown."""
    return pl.col(fact) == _other(fact)


def _differ(fact: str) -> pl.Expr:
    return ~_same(fact).fill_null(True)


def _both(fact: str) -> pl.Expr:
    return pl.col(fact) & _other(fact)


def _age_slip() -> pl.Expr:
    """By how many years their ages are off. Null if no date of saving explains it."""
    seasons = (_other("year") - pl.col("year")).fill_null(0)
    years = _other("age") - pl.col("age")
    # An export gives a man's age on its own day, whatever the season.
    slip = pl.min_horizontal((years - seasons).abs(), pl.when(_both("is_present")).then(years.abs()))
    possible = years.is_between(seasons.clip(upper_bound=0) - 1, seasons.clip(0) + 1)
    return pl.when(years.is_null()).then(0).when(possible).then(slip)


def two_people() -> pl.Expr:
    return pl.any_horizontal(
        *map(_differ, ("mark", "gender", "birth_year", "birth_date")),
        _same("season") & _same("club") & _differ("key"),
        _differ("is_keeper") & ~_both("has_kept_goal"),
        _same("birth_year").is_null() & _age_slip().is_null(),
    )


def points() -> pl.Expr:
    """Each fact counts by how much more often it agrees for one person than for namesakes."""
    full_name, same_season = _both("is_full_name"), _same("season")
    centimetres, slip = (pl.col("height") - _other("height")).abs(), _age_slip()
    in_tournament = pl.col("tournament") | _other("tournament")
    return pl.sum_horizontal(
        pl.when(full_name).then(2.0).otherwise(1.0),
        pl.when(_same("birth_date")).then(3).when(_same("birth_year")).then(2),
        pl.when(_same("birth_year").is_null() & _same("age").is_not_null()).then(
            pl.when(slip == 0).then(1).when(_both("is_present") & (slip == 1)).then(0.6)
        ),
        # Players do change nation, but a season's tables show one.
        pl.when(_same("nation")).then(1),
        pl.when(_differ("nation")).then(pl.when(full_name & ~same_season).then(-1).otherwise(-2)),
        pl.when(_same("club") & (pl.col("club") != "") & ~pl.col("tournament")).then(2.5),
        pl.when(_same("current_team")).then(2).when(_differ("current_team") & same_season).then(-1.5),
        pl.when(centimetres < 1).then(1.5).when(centimetres > 2).then(-2),
        pl.when(_same("weight")).then(1).when(_differ("weight") & _both("is_present")).then(-0.5),
        pl.when(_differ("foot")).then(-2),
        pl.when(_same("main_line"))
        .then(pl.when(full_name | pl.col("height").is_not_null()).then(1).otherwise(0.8))
        .when((pl.col("lines") & _other("lines")) > 0)
        .then(0.7 * full_name)
        .when(_differ("main_line") & ~full_name & ~in_tournament)
        .then(-1),
        pl.when(_same("positions")).then(0.25),
        # An export has many facts, so more of them agree by chance.
        pl.when(_both("is_present")).then(-0.6),
        # In a library of many leagues, `J. Silva` of Brazil is dozens of men.
        pl.when(~full_name & _both("is_present") & _same("birth_year").is_null()).then(
            -0.6 * (pl.max_horizontal("namesakes", _other("namesakes")) / 2).log(2).clip(0)
        ),
    )
