"""The back-test of `replace`: list with what was known then, and look at the season after."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.arrays import Array
from scoutline.domain.errors import UnsupportedError
from scoutline.models.projection.succession import KNOWN_MINUTES, real_successions
from scoutline.models.similarity import classic
from scoutline.models.similarity.features import style_metrics
from scoutline.scouting.answer import Answer
from scoutline.scouting.looking_back import tested_seasons
from scoutline.scouting.replace.questions import EvaluateReplace, Replace
from scoutline.scouting.replace.successors import Successors

_TOP, _LONG_LIST = 5, 100
_REGULARS = (
    pl.col("minutes") >= KNOWN_MINUTES,
    pl.col("position") != "GK",
    pl.col("tournament").ne_missing(True),
)
_NOTES = (
    f"in_first_100: how often the man whom the club really signed was among the first {_LONG_LIST}, of the "
    "successions: a regular left, and a newcomer became a regular in his position.",
    "gap: how far the five picks' next numbers were from the outgoing player's, in standard deviations (root "
    "mean square over the metrics), with its 95% interval. Lower is better.",
    f"next_level: their mean level then. still_regular: the share who played {KNOWN_MINUTES} minutes.",
)


def backtest(data: View, asked: EvaluateReplace) -> Answer:
    seasons, rng = tested_seasons(data, asked.season), np.random.default_rng(asked.seed)
    share = -(-asked.players // len(seasons))
    lists = [row for pair in seasons.items() for row in _lists(data, *pair, share, rng)]
    if not lists:
        raise UnsupportedError(f"The back-test needs players with {KNOWN_MINUTES} minutes in a season.")
    gap = pl.col("gap")
    margin = 1.96 * gap.std() / gap.count().sqrt()
    rows = (
        pl.DataFrame(lists, schema_overrides={"found": pl.Boolean}, infer_schema_length=None)
        .with_columns(pl.col("gap", "level").cast(pl.Float64))
        .group_by("method", maintain_order=True)
        .agg(
            outgoing=pl.len(),
            successions=pl.count("found"),
            in_first_100=pl.mean("found"),
            gap=gap.mean(),
            gap_low=gap.mean() - margin,
            gap_high=gap.mean() + margin,
            next_level=pl.mean("level"),
            still_regular=pl.mean("regular"),
        )
    )
    title = f"Successors picked after {' and '.join(seasons)}, judged on {' and '.join(seasons.values())}"
    return Answer(title, rows, _NOTES)


def _lists(
    data: View, season: str, following: str, most: int, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """Real successions first, and then other regulars."""
    past, profiles = data.as_of(season), data.full_profiles
    before, after = past.full_profiles.filter(season=season), profiles.filter(season=following)
    signed = dict(real_successions(before, after).rows())
    before, after = before.filter(*_REGULARS), after.filter(*_REGULARS)
    if before.is_empty():
        return
    # The judge is plain per-90 values, standardised within each season: near to som's view, far from ours.
    metrics = style_metrics(before, data.metrics, keepers=False)
    was, became = (
        dict(
            zip(
                some["player_id"],
                classic.standardised(classic.per_90(some, metrics), np.ones(len(some), bool)),
                strict=True,
            )
        )
        for some in (before, after)
    )
    levels = dict(after["player_id", "level"].rows())
    outgoing = sorted(rng.permutation(sorted(was)).tolist(), key=lambda player: player not in signed)[:most]
    for player in progress.track(outgoing, f"Replacing players as of {season}", len(outgoing)):
        brief = Replace(player=(player,), season=season, min_minutes=KNOWN_MINUTES)
        for method, rows in _orders(past, brief, rng).items():
            names = past.profiles["player_id"][rows[:_LONG_LIST]].to_list()
            picks = [name for name in names[:_TOP] if name in became]
            for signing in signed.get(player, [None])[:1]:
                yield {
                    "method": method,
                    "found": signing and signing in names,
                    "gap": _mean([np.sqrt(np.mean((became[pick] - was[player]) ** 2)) for pick in picks]),
                    "level": _mean([levels[pick] for pick in picks if levels[pick] is not None]),
                    "regular": len(picks) / max(len(names[:_TOP]), 1),
                }


def _orders(past: View, brief: Replace, rng: np.random.Generator) -> dict[str, Array]:
    """Each method's list, as rows of the profiles."""
    by_style = brief.but(level_weight=0)
    ours, style, som = (
        Successors(past, asked, for_us=False) for asked in (brief, by_style, by_style.but(method="som"))
    )
    rivals = style.search.rows
    same = rivals[(past.profiles["position"][rivals] == ours.model["position"]).fill_null(False).to_numpy()]
    apart = np.abs(past.full_profiles["level"].to_numpy()[same] - (ours.model["level"] or 0))
    is_abroad = past.profiles["competition"][same].ne_missing(ours.model["competition"]).to_numpy()
    ranked = {"replace": ours, "style alone": style, "som": som}
    orders = {name: found.search.rows[found.ranked] for name, found in ranked.items()}
    orders |= {
        "nearest level": same[np.argsort(apart, kind="stable")],
        "own league first": same[np.lexsort([apart, is_abroad])],
        "same position": rng.permutation(same),
    }
    # Much of finding a real signing is knowing where clubs buy, so the rivals are told that too.
    return orders | {
        f"{name}, within reach": orders[name][np.isin(orders[name], ours.search.rows)]
        for name in ("som", "nearest level", "own league first")
    }


def _mean(values: list[float]) -> float | None:
    return float(np.mean(values)) if values else None
