"""The tests of the level, on the user's data."""

import polars as pl
from polars import col

from scoutline.data import ability, ratings
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.seasons import season_order
from scoutline.models.ability import evaluation
from scoutline.models.ability.columns import KEY
from scoutline.models.ability.constants import shipped
from scoutline.models.ratings.evaluation import forecast_loss, goal_difference_gaps, halves, line_up_gaps
from scoutline.scouting.ability.questions import MOVES, EvaluateLevel
from scoutline.scouting.answer import Answer
from scoutline.scouting.looking_back import seasons_in_a_row

AGREEMENT = {
    "overall": "agreement with valuations",
    "team_mates": "agreement among team-mates",
    "equal_minutes": "agreement at equal minutes",
    "team_mates_of_equal_minutes": "agreement among team-mates at equal minutes",
}
TIERS = "lower tiers below the tier above"
RESULTS = "next season's goal difference within leagues, R²"
_LINEAR = "a regression on league, club, minutes, goals and assists"
_MINUTES, _FEWEST = 900, 30
_ROWS = pl.Schema(
    {"test": pl.String, "better": pl.String, "result": pl.Float64, "rival": pl.Float64}
    | {"rival_is": pl.String, "sample": pl.Int64}
)
Row = tuple[str, str, float | None, float | None, str | None, int]


def evaluate(data: View, asked: EvaluateLevel) -> Answer:
    if data.kind == "attributes":
        raise UnsupportedError("These tests need match events, or season tables with minutes played.")
    season = data.season(asked.season) if asked.season else _best_priced_season(data)
    progress.report("Rating the players again, without prices")
    then = data.as_of(season)
    spells = _without_prices(ability.level_spells(then))
    players = _regulars(data, ability.levels_of(then, spells).players)
    moved = evaluation.movers(_regulars(data, data.full_profiles))
    in_season = players.filter(season=season)
    # A league on the other calendar is in the pyramid too.
    latest = players.filter(col("end") == col("end").max().over("competition"))
    in_order, pairs = evaluation.tiers_in_order(latest, ability.leagues_of(then), "level")
    rows = [
        *_agreement(in_season),
        (
            TIERS,
            "higher",
            in_order,
            evaluation.tiers_in_order(latest, ability.leagues_of(then), "minutes")[0],
            "minutes played",
            pairs,
        ),
        _stability(then, spells, in_season),
        _after_a_move(moved),
        _next_results(data, then),
        *([_results(data)] if data.kind == "events" else []),
    ]
    notes = (
        f"Players with {_MINUTES} minutes in {season}. For these tests the level reads no price and "
        "nothing later than that season. Moves and results are from all seasons.",
        "Agreement is Spearman's correlation with the log of the valuation, once position and age are "
        "taken out of both. A blank is a test for which the dataset has too little.",
        f"The shipped weights were fitted on {shipped().sources['weights']}. Those seasons are no fair test.",
    )
    details = {MOVES: evaluation.change_by_step(moved)}
    return Answer(
        f"Tests of the level, {season}", pl.DataFrame(rows, _ROWS, orient="row"), notes, details=details
    )


def _without_prices(spells: pl.DataFrame) -> pl.DataFrame:
    return spells.with_columns(value=pl.lit(None, pl.Float64))


def _regulars(data: View, rated: pl.DataFrame) -> pl.DataFrame:
    ends = {season: season_order(season) for season in data.seasons}
    facts = data.profiles.filter(col("minutes") >= _MINUTES, col("tournament").ne_missing(True)).select(
        *(*KEY, "competition", "club_id", "position", "age", "minutes"),
        col("^(goals|assists)$"),
        price=pl.when(col("value") > 0).then(col("value").log()),
        end=col("season").replace_strict(ends, return_dtype=pl.Date),
    )
    scores = rated.select(
        *KEY, "level", "level_score", "season_score", "club_score", "league_score"
    ).drop_nulls("level")
    return facts.join(scores, on=KEY, maintain_order="left")


def _best_priced_season(data: View) -> str:
    regulars = data.profiles.filter(col("minutes") >= _MINUTES, col("tournament").ne_missing(True))
    priced = dict(regulars.group_by("season").agg(col("value").count()).iter_rows())
    enough = max(max(priced.values(), default=0) / 2, 1)
    return next(
        (season for season in reversed(data.seasons) if priced.get(season, 0) >= enough), data.main_season
    )


def _agreement(players: pl.DataFrame) -> list[Row]:
    priced = players.drop_nulls(["price", "age"])
    ours, rival = {}, {}
    if len(priced) >= _FEWEST:
        priced = priced.with_columns(rival=evaluation.linear_rival(priced, "price"))
        ours, rival = (evaluation.agreement(priced, rating, "price") for rating in ("level_score", "rival"))
    return [
        (test, "higher", ours.get(key), rival.get(key), _LINEAR, len(priced))
        for key, test in AGREEMENT.items()
    ]


def _stability(data: View, spells: pl.DataFrame, players: pl.DataFrame) -> Row:
    test = "points by which the other leagues move a level in the strongest"
    if players["competition"].n_unique() < 2:
        return test, "lower", None, None, None, 0
    strongest = (
        players.group_by("competition").agg(col("level").mean()).top_k(1, by="level")["competition"][0]
    )
    alone = ability.levels_of(data, spells.filter(competition=strongest)).players.select(*KEY, alone="level")
    both = players.filter(competition=strongest).join(alone, on=KEY)
    return (
        test,
        "lower",
        both.select((col("level") - col("alone")).abs().mean()).item(),
        None,
        None,
        len(both),
    )


def _after_a_move(moved: pl.DataFrame) -> Row:
    """Against the new season alone, because his new level holds his old seasons too."""
    ours, rival = (
        moved.select(
            pl.corr(f"{before} before", "season_score").fill_nan(None).alias(before)
            for before in ("level", "league_score")
        ).row(0)
        if len(moved) >= _FEWEST
        else (None, None)
    )
    return (
        "correlation with his first season at a new club",
        "higher",
        ours,
        rival,
        "the strength of his last league",
        len(moved),
    )


def _next_results(data: View, then: View) -> Row:
    """From the tested season to the next. If the data ends with it, from the one before."""
    pairs = seasons_in_a_row(data)
    season = next((s for s in reversed(then.seasons) if s in pairs and "/" in s), max(pairs, default=None))
    rival = "goal and xG difference"
    if season is None:
        return RESULTS, "higher", None, None, rival, 0
    past = data.as_of(season)
    rated = ability.levels_of(past, _without_prices(ability.level_spells(past))).players.filter(season=season)
    facts = past.profiles.select(
        *KEY, "competition", "club_id", "minutes", "position", end=season_order(season)
    )
    players = facts.join(rated, on=KEY).select(*KEY, "competition", "club_id", "minutes", "end", "level")
    squads = evaluation.next_squads(players, data.spells_with(evaluation.RESULT_METRICS))
    if squads.is_empty():
        return RESULTS, "higher", None, None, rival, 0
    ours, clubs = evaluation.explained_results(squads, "level")
    return (
        RESULTS,
        "higher",
        ours,
        evaluation.explained_results(squads, "goals_before", "xg_before")[0],
        rival,
        clubs,
    )


def _results(data: View) -> Row:
    first, second = halves(ratings.rating_lines(data))
    test = "log loss of second-half results"
    if first.is_empty():
        return test, "lower", None, None, "goal difference", 0
    spells = _without_prices(ability.level_spells(data, first["match_id"].unique()))
    rated = ability.levels_of(data, spells).players.rename({"level_score": "rating"})
    ours, matches = forecast_loss(line_up_gaps(rated, second))
    return (
        test,
        "lower",
        ours,
        forecast_loss(goal_difference_gaps(first, second))[0],
        "goal difference",
        matches,
    )
