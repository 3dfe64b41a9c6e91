"""The back-test of `replace`: recommend with what was known then, and look at the season after."""

import numpy as np
import polars as pl

from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.seasons import season_order
from scoutline.scouting.answer import Answer
from scoutline.scouting.replace.questions import EvaluateReplace, Replace
from scoutline.scouting.replace.successors import Successors
from scoutline.similarity import classic
from scoutline.similarity.features import style_metrics

_TOP = 5
_MINUTES = 900


def backtest(data: View, asked: EvaluateReplace) -> Answer:
    season, players, seed = asked.season, asked.players, asked.seed
    regulars = data.full_profiles.filter(
        pl.col("minutes") >= _MINUTES, pl.col("position") != "GK", pl.col("tournament").ne_missing(True)
    )
    seasons = sorted(regulars["season"].unique(), key=season_order)
    season = data.season(season) if season else seasons[-2] if len(seasons) > 1 else ""
    if data.kind != "tables" or season not in seasons[:-1]:
        raise UnsupportedError(
            "The back-test needs season tables with minutes, and a season after the one tested."
        )
    following = seasons[seasons.index(season) + 1]

    # The judge is plain per-90 values, standardised within each season: near to som's view, far from ours.
    metrics = style_metrics(regulars, data.metrics, keepers=False)
    numbers, levels = {}, {}
    for name in (season, following):
        theirs = regulars.filter(season=name)
        scores = classic.standardised(classic.per_90(theirs, metrics), np.ones(theirs.height, bool))
        numbers[name], levels[name] = (
            dict(zip(theirs["player_id"], values, strict=True)) for values in (scores, theirs["level"])
        )

    past, rng, picks = data.as_of(season), np.random.default_rng(seed), []
    outgoing = rng.permutation(sorted(numbers[season]))[:players].tolist()
    for player in progress.track(outgoing, "Replacing players as of " + season, len(outgoing)):
        brief = Replace(player=(player,), season=season, top=_TOP, min_minutes=_MINUTES)
        briefs = {
            name: Successors(past, brief.but(method=method, level_weight=weight))
            for name, method, weight in (
                ("replace", "style", None),
                ("style alone", "style", 0),
                ("som", "som", 0),
            )
        }
        lists = {name: brief.chosen for name, brief in briefs.items()}
        rivals = briefs["replace"].search.rows
        same = (past.profiles["position"][rivals] == briefs["replace"].model["position"]).to_numpy()
        lists["same position"] = rng.permutation(rivals[same])[:_TOP]
        for name, chosen in lists.items():
            for pick in past.profiles["player_id"][chosen]:
                later = numbers[following].get(pick)
                apart = (
                    None if later is None else float(np.sqrt(np.mean((later - numbers[season][player]) ** 2)))
                )
                picks.append((name, player, apart, levels[following].get(pick)))

    columns = {"method": pl.String, "outgoing": pl.String, "gap": pl.Float64, "level": pl.Float64}
    by_player = pl.DataFrame(picks, columns, orient="row").group_by("method", "outgoing", maintain_order=True)
    gap = pl.col("gap")
    margin = 1.96 * gap.std() / gap.count().sqrt()
    rows = (
        by_player.agg(pl.mean("gap", "level"), regular=gap.is_not_null().mean())
        .group_by("method", maintain_order=True)
        .agg(
            outgoing=pl.len(),
            gap=gap.mean(),
            gap_low=gap.mean() - margin,
            gap_high=gap.mean() + margin,
            next_level=pl.mean("level"),
            still_regular=pl.mean("regular"),
        )
    )
    notes = (
        f"gap: how far the five picks' {following} numbers were from the outgoing player's {season} numbers, "
        "in standard deviations (root mean square over the metrics), with its 95% interval. Lower is better.",
        f"next_level: their mean level then. still_regular: the share who played {_MINUTES} minutes.",
    )
    return Answer(f"Successors picked after {season}, judged on {following}", rows, notes)
