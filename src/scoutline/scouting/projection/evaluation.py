"""`evaluate projection`: project with the dataset wound back, and look at the season after."""

import polars as pl

from scoutline.data.projection import Destination, moves_to, output_of, prospects_of
from scoutline.data.view import View
from scoutline.domain.errors import UnsupportedError
from scoutline.models.projection import evaluation
from scoutline.scouting.answer import Answer
from scoutline.scouting.looking_back import next_profiles, tested_seasons
from scoutline.scouting.projection.questions import CHANCES, INTERVALS, EvaluateProjection

_NOTES = (
    "Outfield players with 900 minutes at one club in each season. The model is told the "
    "new club and league, "
    "and sees nothing else of the new season.",
    "projection, weighted_history and regression: squared error over that of carrying last season forward, "
    "averaged over up to 16 main metrics. Lower is better. The regression is fitted to other players of the "
    "tested season. with_position: our error if the model is told where he plays. "
    "inside: the share of outcomes within the 80% interval.",
    "The chance is tested on everyone who played in both seasons. Its rival knows his minutes and the two "
    "leagues. gain_low and gain_high are a 95% interval of the log loss saved.",
)


def evaluate(data: View, asked: EvaluateProjection) -> Answer:
    seasons, metrics, minutes = tested_seasons(data, asked.season), [], []
    for season, following in seasons.items():
        past = data.as_of(season)
        if output := output_of(past, False):
            trial = _trial(past, data, season, following)
            metrics.append(evaluation.metric_cases(output, trial))
            minutes.append(evaluation.playing_time_cases(prospects_of(past, False), trial))
    if not sum(cases.height for cases in metrics):
        raise UnsupportedError("This test needs players with 900 minutes in two seasons in a row.")
    cases = pl.concat(metrics)
    details = {
        INTERVALS: evaluation.coverage(cases),
        CHANCES: evaluation.chances(pl.concat(minutes), asked.seed),
    }
    title = f"Projected after {' and '.join(seasons)}, judged on {' and '.join(seasons.values())}"
    return Answer(title, evaluation.errors(cases), _NOTES, details=details)


def _trial(past: View, whole: View, season: str, following: str) -> evaluation.Trial:
    outfield = pl.col("position").ne_missing("GK") & pl.col("level").is_not_null()
    before = past.full_profiles.with_row_index("row").filter(outfield, season=season)
    after = next_profiles(whole, before, following).filter(outfield)
    before = before.join(after, on="player_id", how="semi", maintain_order="left")
    clubs = after.select("team", "club_id", "competition").to_dicts()
    places = [Destination.of(past, club, club["competition"]) for club in clubs]
    return evaluation.Trial(
        moves_to(past, before["row"].cast(pl.Int64).to_numpy(), places),
        after,
        ((before["teams"].list.len() == 1) & (after["teams"].list.len() == 1)).fill_null(False).to_numpy(),
        before["competition"].ne_missing(after["competition"]).to_numpy(),
    )
