"""Tests of a rating: does it repeat, does it forecast, does it travel, and do scouts agree with it?"""

from collections.abc import Callable, Mapping

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.positions import PEER_GROUP
from scoutline.models.ratings.adjusted import KEY, main_of

# Rates some lines from those lines alone, giving KEY and `rating`; or None if they are too few.
Method = Callable[[pl.DataFrame], pl.DataFrame | None]

HALF_MINUTES = 450
OTHER_TEAM_MINUTES = 180
GOAL_DIFFERENCE = "goal difference"
_FEWEST_PLAYERS, _FEWEST_MATCHES, _FOLDS = 20, 30, 10
_MOST_DAYS_APART = 730


def compare_methods(lines: pl.DataFrame, methods: Mapping[str, Method]) -> pl.DataFrame:
    """One row a test, with a column a method. A test that the data cannot support is null."""
    first, second = halves(lines)
    columns = {}
    for name, method in methods.items():
        before = _rated(method, first)
        repeated = _repeated(before, _rated(method, second))
        columns[name] = [
            _correlation(repeated, "peers"),
            _correlation(repeated, "peers", "season", "team"),
            forecast_loss(line_up_gaps(before, second)),
            _correlation(_with_two_teams(method, lines), "peers"),
        ]
    nothing = (None, 0)
    columns[GOAL_DIFFERENCE] = [
        nothing,
        nothing,
        forecast_loss(goal_difference_gaps(first, second)),
        nothing,
    ]
    return pl.DataFrame(
        {
            "test": [
                "split-half correlation, within position",
                "split-half correlation, within team and position",
                "log loss of second-half results",
                "correlation with another team",
            ],
            "better": ["higher", "higher", "lower", "higher"],
            **{
                name: pl.Series([score for score, _ in rows], dtype=pl.Float64)
                for name, rows in columns.items()
            },
            "sample": [max(size for _, size in row) for row in zip(*columns.values(), strict=True)],
        }
    )


def halves(lines: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The earlier and the later matches of each league season."""
    lines = lines.filter(~col("tournament"))
    edition = ("competition", "season")
    matches = lines.select("match_id", "date", *edition).unique().sort("date", "match_id")
    early = matches.filter((pl.int_range(pl.len()) < pl.len() // 2).over(edition))
    is_early = col("match_id").is_in(early["match_id"].to_list())
    return lines.filter(is_early), lines.filter(~is_early)


def _rated(method: Method, lines: pl.DataFrame) -> pl.DataFrame:
    ratings = method(lines) if len(lines) else None
    players = lines.group_by(KEY).agg(
        col("minutes").sum(),
        col("date").mean(),
        col("tournament").all(),
        main_of("team"),
        main_of("position"),
    )
    players = players.filter(col("position") != "GK").with_columns(peers=col("position").replace(PEER_GROUP))
    if ratings is None:
        return players.clear().with_columns(rating=0.0)
    return players.join(ratings.select(*KEY, "rating"), on=KEY).sort(KEY)


def _repeated(before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    enough = col("minutes") >= HALF_MINUTES
    again = after.filter(enough).select(*KEY, again="rating")
    return before.filter(enough).join(again, on=KEY, maintain_order="left")


def _with_two_teams(method: Method, lines: pl.DataFrame) -> pl.DataFrame:
    """One pair a player: his rating at a club and with another team, as if they were two men."""
    spell_lines = lines.with_columns(
        man="player_id", player_id=pl.concat_str("player_id", "team", separator=" at ")
    )
    men = spell_lines.select("player_id", "man").unique()
    spells = _rated(method, spell_lines).join(men, on="player_id", maintain_order="left")
    club = spells.filter(~col("tournament"), col("minutes") >= HALF_MINUTES)
    other = spells.filter(col("minutes") >= OTHER_TEAM_MINUTES)
    pairs = club.join(other, on="man", suffix="_other", maintain_order="left_right").filter(
        col("team") != col("team_other"),
        (col("date") - col("date_other")).abs().dt.total_days() <= _MOST_DAYS_APART,
    )
    longest = pairs.sort("minutes", "minutes_other", descending=True, maintain_order=True)
    return longest.unique("man", keep="first", maintain_order=True).rename({"rating_other": "again"})


def _correlation(pairs: pl.DataFrame, *within: str) -> tuple[float | None, int]:
    pairs = pairs.filter(pl.len().over(within) > 1)
    if len(pairs) < _FEWEST_PLAYERS:
        return None, len(pairs)
    centred = (col(name) - col(name).mean().over(within) for name in ("rating", "again"))
    return pairs.select(pl.corr(*centred).fill_nan(None)).item(), len(pairs)


def _gaps(sides: pl.DataFrame) -> pl.DataFrame:
    """Each match's result for the home side, and how much stronger that side was."""
    sign = pl.when("at_home").then(1).otherwise(-1)
    matches = sides.group_by("match_id").agg(
        gap=(sign * col("strength")).sum(), result=(sign * col("goal_difference")).first().sign()
    )
    return matches.sort("match_id")


def line_up_gaps(ratings: pl.DataFrame, later: pl.DataFrame) -> pl.DataFrame:
    starters = later.filter("started", col("position").ne_missing("GK"), len(ratings) > 0)
    rated = starters.join(ratings.select(*KEY, "rating"), on=KEY, how="left", maintain_order="left")
    # A newcomer counts as an average man of his position.
    typical = col("rating").mean().over("position").fill_null(col("rating").mean())
    return _gaps(rated.with_columns(strength=col("rating").fill_null(typical)))


def goal_difference_gaps(earlier: pl.DataFrame, later: pl.DataFrame) -> pl.DataFrame:
    side = ("match_id", "team")
    records = earlier.unique(side).group_by("season", "team").agg(strength=col("goal_difference").mean())
    return _gaps(later.unique(side).join(records, on=["season", "team"], how="left"))


def forecast_loss(matches: pl.DataFrame) -> tuple[float | None, int]:
    """Log loss of win, draw or loss from `gap` by logistic regression, on held-out matches."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    gap, result = matches["gap"].to_numpy(), matches["result"].to_numpy()
    if len(matches) < _FEWEST_MATCHES or not gap.std() or min(np.bincount(result + 1, minlength=3)) < 2:
        return None, len(matches)
    folds = StratifiedKFold(min(_FOLDS, *np.bincount(result + 1)), shuffle=True, random_state=0)
    scaled = (gap / gap.std())[:, None]
    chances = cross_val_predict(LogisticRegression(), scaled, result, cv=folds, method="predict_proba")
    return float(log_loss(result, chances)), len(matches)


def against_truth(plain: pl.DataFrame, starred: pl.DataFrame, truth: pl.DataFrame) -> dict[str, float]:
    """
    For a made-up league rated without and with stars: how closely the rating follows true `ability` within
    position, and how far the stars lift their team-mates, in standard deviations, beyond everyone else.
    """
    stars_clubs = truth.filter("star")["team"].to_list()
    others = truth.filter(~col("star"), col("position") != "GK").select("player_id", again="ability")
    regulars = plain.filter(col("minutes") >= 2 * HALF_MINUTES).join(others, on="player_id")
    regulars = regulars.with_columns(peers=col("position").replace(PEER_GROUP))
    both = regulars.join(starred.select("player_id", with_star="rating"), on="player_id")
    lift = (col("with_star") - col("rating")) / (col("rating") - col("rating").mean().over("peers")).std()
    beside_a_star = col("team").is_in(stars_clubs)
    return {
        "ability": _correlation(regulars, "peers")[0] or 0.0,
        "inflation": both.select(
            lift.filter(beside_a_star).mean() - lift.filter(~beside_a_star).mean()
        ).item(),
    }


def agreement(votes: pl.DataFrame) -> pl.DataFrame:
    """
    How often each method sides with the scouts. `votes` has a row for each "A is better than B": `pair`,
    `vote` (1 if for the pair's first man, else -1), and a column a method with the first man's lead.
    """
    methods = [name for name in votes.columns if name not in ("pair", "vote")]
    pairs = votes.group_by("pair").agg(col(methods).first(), lead=col("vote").sum(), votes=pl.len())
    panels = {
        "agreement with the scouts' majority": col("lead") != 0,
        "agreement where the scouts are unanimous": col("lead").abs() == col("votes"),
    }
    agrees = ((col(methods).sign() * col("lead").sign() + 1) / 2).mean()
    return pl.concat(
        pairs.filter(decided).select(
            pl.lit(test).alias("test"),
            pl.lit("higher").alias("better"),
            agrees,
            sample=pl.len().cast(pl.Int64),
        )
        for test, decided in panels.items()
    )
