"""
Fit the weights that fair values start from.

    python scripts/fit_shipped_values.py WORKSPACE DATASET[:LAST_SEASON]...

The shipped ones are from Wyscout exports of 2021/22, 2022 and 2023, with their prices of 2024, and from
FBref's five leagues up to 2021/22 with Transfermarkt's valuations.
"""

import json
import sys
from dataclasses import asdict
from pathlib import Path

import polars as pl

from scoutline import Workspace
from scoutline.data.money import value_rows
from scoutline.models.money import model

# Before any price is seen: a big league's regular costs about nine million, give or take a factor of two.
START = model.Weights({"one": 16.0, "league": 2.0, "own": 1.0}, [0.5, *[0.0] * 8, -1.6, 1.6])


def main(folder: str, *datasets: str) -> None:
    tables = []
    for name, _, season in (text.partition(":") for text in datasets):
        data = Workspace(folder).view(name)
        tables.append(value_rows(data.as_of(season) if season else data))
    rows = pl.concat(tables).drop_nulls("level_score").filter(pl.col("gender").ne_missing("women"))
    weights = model.Market(rows, START).weights()
    Path(model.__file__).with_name("shipped.json").write_text(json.dumps(asdict(weights), indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
