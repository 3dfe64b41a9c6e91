"""Positions from where a player acts, for providers that give only his line, or nothing."""

import polars as pl

from scoutline.domain import pitch

# One match says little, so it is blended with the season as if that were this many more actions.
_SEASON_WEIGHT = 25
_KEEPER_METRES = 18


def with_positions(lines: pl.DataFrame) -> pl.DataFrame:
    """Fill the null positions of lines that have `season` and `line` columns."""
    if not lines["position"].has_nulls():
        return lines
    placed, team, season = pl.col("placed"), ("match_id", "team"), ("player_id", "season")

    def mean(column: pl.Expr, over: tuple[str, str]) -> pl.Expr:
        return ((column * placed).sum().over(over) / placed.sum().over(over)).fill_nan(None)

    def steadied(name: str, weight: int = _SEASON_WEIGHT) -> pl.Expr:
        total = (pl.col(name) * placed).fill_null(0) + weight * mean(pl.col(name), season)
        return total / (placed + weight)

    leading_the_line = pl.sum_horizontal(pl.col("^(touches_in_box|aerials)$")) / placed.clip(1)
    evidence = lines.select(
        *team,
        *season,
        "line",
        "position",
        "placed",
        "mean_x",
        "mean_y",
        "width",
        "throw_ins",
        leads=leading_the_line,
    )
    evidence = evidence.with_columns(
        depth=pl.col("mean_x") - mean(pl.col("mean_x"), team), throws=(pl.col("throw_ins") / placed.clip(1))
    ).select(
        "line",
        "position",
        depth=steadied("depth"),
        width=steadied("width"),
        throws=steadied("throws"),
        leftward=steadied("mean_y", 3) - pitch.WIDTH / 2,
        leads=mean(pl.col("leads"), season),
        in_goal=mean(pl.col("mean_x"), season) < _KEEPER_METRES,
    )
    return lines.with_columns(evidence.select(pl.coalesce("position", _position(), "line")).to_series())


def _position() -> pl.Expr:
    """`depth` is metres ahead of the team's mean action; `width` is metres from the pitch's long axis."""
    depth, width, throws, line = pl.col("depth"), pl.col("width"), pl.col("throws"), pl.col("line")
    left, one_sided = pl.col("leftward") > 0, pl.col("leftward").abs() > 7.5
    guessed = pl.when("in_goal").then(pl.lit("GK")).when(depth < -8).then(pl.lit("DF"))
    line = line.fill_null(guessed.when(depth < 12).then(pl.lit("MF")).otherwise(pl.lit("FW")))
    full_back = pl.when(left).then(pl.lit("LB")).otherwise(pl.lit("RB"))
    winger = pl.when(left).then(pl.lit("LW")).otherwise(pl.lit("RW"))
    rules = [
        (line == "GK", pl.lit("GK")),
        # Whoever takes his side's throw-ins plays on the touchline, with nobody outside him.
        ((throws > 0.07) & (width > 20) & (depth < 10), full_back),
        ((line == "DF") & (width + 0.4 * depth > 18.5) & (width > 19), full_back),
        ((line == "DF") & (depth < -4), pl.lit("CB")),
        # A striker runs both channels; a wide forward keeps to his side.
        ((depth > 4) & ((width > 19.5) | ((line == "FW") & one_sided & (width > 16.5))), winger),
        # A forward who is seldom in the box or under a high ball plays off the striker.
        ((line == "FW") & (depth > 9) & (pl.col("leads") < 0.095), pl.lit("AM")),
        ((line == "FW") & (depth > 9) | (depth > 17), pl.lit("ST")),
        (depth < -1.5, pl.lit("DM")),
        (depth < 6.5, pl.lit("CM")),
        (depth.is_not_null(), pl.lit("AM")),
    ]
    return pl.coalesce(pl.when(test).then(position) for test, position in rules)
