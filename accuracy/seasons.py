"""What is judged from season to season: style, projection and successors."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from accuracy.page import by, percent, shown, table
from scoutline.data.similarity import samples_of
from scoutline.models.similarity import evaluation
from scoutline.scouting.similarity.evaluation import fitted
from scoutline.scouting.similarity.questions import EvaluateSimilarity

TABLE_DATA = {"World": "world", "FBref": "fbref"}
_OUTGOING = {"World": 200, "FBref": 60}  # For each summer.
RIVALS = {
    "same-features": "Cosine, same features",
    "cosine": "Cosine, per 90",
    "som": "`som`",
    "kmeans": "`kmeans`",
}


def _with_prices(bench, name):
    return bench.dataset(name) if name == "world" else bench.priced(name)


@table
def style(bench):
    methods = ["style", *RIVALS]
    trials = {
        "Wyscout half-seasons": ("wyscout", {"competition": ["Premier League", "Bundesliga"]}),
        "FBref, next season": ("fbref", {}),
        "FBref, no earlier seasons": ("fbref", {"pairs": False}),
    }
    for label, (name, options) in trials.items():
        yield _style_row(label, bench.dataset(name).similar.evaluate(methods=methods, **options).rows)
    data = bench.dataset("world").view
    samples = samples_of(data)
    trial = evaluation.next_season(samples.profiles, samples.metrics, "2023/24", (), pairs=True)
    spaces = {method: fitted(data, trial, EvaluateSimilarity(), method) for method in methods}
    for label, one in (
        ("World, leagues with both seasons", _in_older_leagues(trial)),
        ("World, all leagues", trial),
    ):
        scores = [
            row | {"method": m} for m, space in spaces.items() for row in evaluation.scored(one, space, 0)
        ]
        yield _style_row(label, pl.DataFrame(scores))


def _in_older_leagues(trial):
    profiles = trial.samples.profiles
    older = profiles.filter(season="2022/23")["competition"].unique().to_list()
    pool = np.intersect1d(trial.pool, profiles["competition"].is_in(older).arg_true())
    return replace(trial, pool=pool, queries=trial.queries.filter(pl.col("target").is_in(pool.tolist())))


def _style_row(label, rows):
    scores = by(rows, "method", "players")
    movers = scores["style", "movers"]
    return {
        "Data": label,
        "Pool": movers["pool"],
        "Movers": movers["tested"],
        **{
            heading: f"{scores[method, 'all']['mrr']:.2f} / {scores[method, 'movers']['mrr']:.2f}"
            for method, heading in ({"style": "`style`"} | RIVALS).items()
        },
        "`style` for movers, 95% interval": f"{movers['mrr_low']:.2f} to {movers['mrr_high']:.2f}",
    }


@cache
def _projected(bench, name):
    return _with_prices(bench, name).project.evaluate()


@table
def projection(bench):
    for label, name in TABLE_DATA.items():
        for row in _projected(bench, name).rows.to_dicts():
            yield {
                "Data": label,
                "Players": row["players"],
                "Tested": row["tested"],
                "Projection": row["projection"],
                "With the position": row["with_position"],
                "Weighted history": row["weighted_history"],
                "Regression": row["regression"],
                "Inside the 80% interval": percent(row["inside"]),
            }


@table
def projection_intervals(bench):
    groups = {
        label: by(next(iter(_projected(bench, n).details.values())), "group")
        for label, n in TABLE_DATA.items()
    }
    for group in groups["World"]:
        yield {"Group": group} | {
            label: percent(rows[group]["inside"]) for label, rows in groups.items() if group in rows
        }


@table
def chance(bench):
    for label, name in TABLE_DATA.items():
        for row in list(_projected(bench, name).details.values())[1].to_dicts():
            yield {
                "Data": label,
                "Players": row["players"],
                "Tested": row["tested"],
                "Said": percent(row["chance"], 0),
                "Happened": percent(row["worked_out"], 0),
                "Worst fifth, points": shown(100 * row["worst_fifth"], 1),
                "AUC": row["auc"],
                "Rival's AUC": row["rival_auc"],
                "Level inside": percent(row["level_inside"], 0),
                "Minutes inside": percent(row["share_inside"], 0),
            }


@table
def successors(bench):
    summers = {"World": ["2022/23", "2023"], "FBref": [f"20{year}/{year + 1}" for year in range(18, 23)]}
    for label, seasons in summers.items():
        evaluate = _with_prices(bench, TABLE_DATA[label]).replace.evaluate
        rows = pl.concat(evaluate(season=season, players=_OUTGOING[label]).rows for season in seasons)
        count = pl.col("successions")
        rows = rows.group_by("method", maintain_order=True).agg(
            count.sum(), (pl.col("in_first_100") * count).sum() / count.sum(), pl.mean("gap", "still_regular")
        )
        for row in rows.to_dicts():
            yield {
                "Data": f"{label}, {row['successions']} successions",
                "Method": row["method"],
                "Signing in the first 100": percent(row["in_first_100"], 0),
                "Gap": row["gap"],
                "Still a regular": percent(row["still_regular"], 0),
            }
