"""
What the ball is worth at a place, and how hard a pass is.

Both are small logistic models fitted on the Wyscout open data (CC BY 4.0), so that a rating is in the same
units in every dataset, however small. `fit_threat` and `fit_completion` give the coefficients below.
"""

import polars as pl
from polars import col

from scoutline.domain import pitch

THREAT = (-3.411, -1.719, 5.256, -0.477)
COMPLETION = (0.049, -0.738, 1.267, -4.63, -3.559, 0.278, -1.364, -1.518, -0.695)

IN_CONTROL = col("type").is_in(["pass", "shot", "carry"])


def move_number() -> pl.Expr:
    """Counts the runs of one team's passes, carries and shots, in a frame that holds only those."""
    changed = (col("team") != col("team").shift()) | (col("period") != col("period").shift())
    return (changed | col("set_piece").is_not_null()).fill_null(True).cum_sum()


def _place_terms(x: pl.Expr, y: pl.Expr) -> list[pl.Expr]:
    distance = pitch.distance_to_goal(x, y)
    return [distance / 100, (-distance / 12).exp(), (y - pitch.WIDTH / 2).abs() / (distance + 5)]


def _pass_terms() -> list[pl.Expr]:
    forward = col("end_x") - col("x")
    length = (forward**2 + (col("end_y") - col("y")) ** 2).sqrt() + 1
    return [
        forward / length,
        length.log(),
        length / 100,
        (-pitch.distance_to_goal(col("end_x"), col("end_y")) / 20).exp(),
        col("x") / pitch.LENGTH,
        col("high"),
        col("subtype").eq_missing("head"),
        col("subtype").eq_missing("cross"),
    ]


def _chance(coefficients: tuple[float, ...], terms: list[pl.Expr]) -> pl.Expr:
    constant, *slopes = coefficients
    logit = sum(
        (slope * term.cast(pl.Float32) for slope, term in zip(slopes, terms, strict=True)), pl.lit(constant)
    )
    return 1 / (1 + (-logit).exp())


def threat(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    """The chance that a team in control of the ball here scores before it loses it."""
    return _chance(THREAT, _place_terms(x, y))


def opposing_threat(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    """What the ball would be worth to the other team at the same place."""
    return threat(pitch.LENGTH - x, y)


def completion() -> pl.Expr:
    """The chance that an average player completes this pass."""
    return _chance(COMPLETION, _pass_terms())


def _fit(rows: pl.DataFrame, terms: list[pl.Expr], outcome: pl.Expr) -> tuple[float, ...]:
    from sklearn.linear_model import LogisticRegression

    named = (term.cast(pl.Float64).alias(str(number)) for number, term in enumerate(terms))
    table = rows.select(outcome.alias("outcome"), *named).filter(rows["set_piece"].is_null()).drop_nulls()
    model = LogisticRegression(C=1e6, solver="newton-cholesky").fit(table.drop("outcome"), table["outcome"])
    return tuple(round(float(value), 3) for value in (*model.intercept_, *model.coef_[0]))


def fit_threat(events: pl.DataFrame) -> tuple[float, ...]:
    return _fit(
        events.filter(IN_CONTROL), _place_terms(col("x"), col("y")), col("goal").any().over(move_number())
    )


def fit_completion(events: pl.DataFrame) -> tuple[float, ...]:
    return _fit(events.filter(type="pass"), _pass_terms(), col("success"))
