"""
Refit the ability model: `python -m scripts.fit_ability DATA SCRATCH [STAGE...]`, which needs JAX.

DATA is the folder of real data, and SCRATCH keeps its imports between runs. The stages are `level` and
`potential`. Refit the projection and the money models afterwards.
"""

import json
import re
import sys
import zipfile
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
from polars import col
from scipy.optimize import nnls

from benchmarks.harness import Bench
from scoutline.domain.groups import group_numbers
from scoutline.models.ability import constants as shipped
from scoutline.models.ability.evaluation import position_and_age, residuals, within
from scoutline.models.ability.model import Model
from scoutline.models.ability.qualities import EDITION
from scripts.fit_ability import growth, leagues, weights
from scripts.fit_ability.judges import Sample, careers_of

SOURCES = {
    "weights": "FBref's five big leagues up to 2021/22 and Wyscout exports up to 2023, with Transfermarkt's "
    "valuations, and exports of 2025/26 for half of the countries",
    "leagues": "Price levels and moves in FBref's tables up to 2021/22 and in Wyscout exports up to 2026, "
    "FIFA 21's overall ratings (EA Sports), Transfermarkt's list of players of 2023/24, and Opta's "
    "ratings of women's clubs in February 2025",
    "game_rating": "FIFA 21 (EA Sports) against Transfermarkt's valuations",
}


def with_level(constants, bench):
    fbref, world, game = bench.priced("fbref").view, bench.dataset("world").view, bench.priced("fifa").view
    early, later = fbref.as_of("2021/22"), bench.dataset("later").view
    with zipfile.ZipFile(bench.data / "transfermarkt/players.csv.zip") as archive:
        listed = pl.read_csv(archive.read("players.csv"))
    constants = replace(constants, price_by_age=leagues.price_by_age(careers_of(early).spells))
    constants = leagues.with_game_rating(constants, game.profiles.drop_nulls("value_date"))
    rated = leagues.leagues_in_game(game, constants), leagues.leagues_on_transfermarkt(listed, constants)
    constants = replace(
        constants,
        weights={name: guess for name, (guess, _) in weights.START.items()}
        | weights.stopping([careers_of(fbref.as_of("2022/23")), careers_of(later)]),
    )
    # The leagues' strengths and the weights each need the other.
    for _ in range(2):
        constants = replace(constants, moves=leagues.move_constants(constants, careers_of(world)))
        table = leagues.league_table(constants, (early, later), rated, leagues.talent_of_nations(listed))
        constants = replace(constants, leagues=table)
        samples = (
            Sample.of(early, fbref, early, constants, date(2022, 6, 30)),
            Sample.of(world, bench.priced("world").view, later, constants, date(2023, 12, 31)),
        )
        constants = replace(constants, weights=weights.fit(samples, constants.weights))
    ratings = pl.read_csv(bench.data / "women/club-ratings.csv")
    womens = leagues.womens_table(constants, bench.dataset("women").view, ratings)
    return replace(
        constants, variance=variance(constants, samples[0]), leagues=dict(sorted((table | womens).items()))
    )


def variance(constants, sample):
    """How far prices lie from the score, by the filter's own variance. Prices err too, so this errs wide."""
    parts, own, *_ = Model(constants.arrays).abilities(sample.careers, sample.leagues, sample.prices)
    table = sample.valuations[0].filter(col("minutes") >= 300)
    rows, editions = table["row"].to_numpy(), group_numbers(table, *EDITION)
    gaps = within(editions, (table["price"].to_numpy() - parts.sum(axis=1)[rows])[:, None])
    left = residuals(gaps, within(editions, position_and_age(table)))[:, 0]
    return list(nnls(np.column_stack([np.ones(len(rows)), own[rows]]), left**2)[0])


def save(constants):
    def rounded(value, digits):
        if isinstance(value, dict):
            return {key: rounded(each, digits) for key, each in value.items()}
        if isinstance(value, list):
            return [rounded(each, digits) for each in value]
        return (
            value
            if isinstance(value, str)
            else float(np.format_float_positional(value, digits, fractional=False))
        )

    fields = {
        name: rounded(value, 6 if name in ("price_by_age", "game_rating") else 3)
        for name, value in asdict(constants).items()
    }
    # One line for each league.
    text = re.sub(
        r"\[\s+([^\]\[]+?)\s+\]",
        lambda found: f"[{' '.join(found[1].split())}]",
        json.dumps(fields, indent=1),
    )
    Path(shipped.__file__).with_name("shipped.json").write_text(text + "\n", encoding="utf-8")


def main(data, scratch, *stages):
    bench, constants = Bench(Path(data), Path(scratch)), replace(shipped.shipped(), sources=SOURCES)
    for stage in stages or ("level", "potential"):
        constants = {"level": with_level, "potential": growth.with_growth}[stage](constants, bench)
        save(constants)
        shipped.shipped.cache_clear()


if __name__ == "__main__":
    main(*sys.argv[1:])
