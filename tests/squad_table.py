"""A small made-up season table whose players come in known kinds."""

import numpy as np
import polars as pl

METRICS = [
    "Shots",
    "Key passes",
    "Crosses",
    "Tackles",
    "Interceptions",
    "Clearances",
    "Passes",
    "Fouls",
    "Goals",
]
RATES = {
    "ST": [3.0, 1.0, 0.4, 0.4, 0.2, 0.5, 20, 1.2, 0.45],
    "CM": [1.0, 1.4, 1.0, 2.0, 1.2, 1.0, 55, 1.2, 0.1],
    "RB": [0.4, 0.9, 3.0, 2.2, 1.4, 2.5, 45, 1.0, 0.03],
    "LB": [0.4, 0.9, 3.0, 2.2, 1.4, 2.5, 45, 1.0, 0.03],
    "CB": [0.5, 0.2, 0.1, 1.4, 1.5, 4.5, 50, 0.9, 0.05],
}


def squad_table(players=200, luck=0):
    """Player N keeps his habits whatever the luck. His position, team, age and value follow from N."""
    habits, rng = np.random.default_rng(0), np.random.default_rng(luck + 1)
    rows = []
    for number in range(players):
        position = list(RATES)[number % 5]
        minutes = int(rng.integers(1400, 3000))
        counts = rng.poisson(RATES[position] * habits.lognormal(0, 0.4, len(METRICS)) * minutes / 90)
        who = {"Player": f"Made Up{number:03d}", "Team": f"Club {number % 13}", "Position": position}
        facts = {"Age": 18 + number % 17, "Minutes": minutes, "Market value": 1e6 * (1 + number % 23)}
        rows.append(who | facts | dict(zip(METRICS, counts.tolist(), strict=True)))
    return pl.DataFrame(rows)


def imported(workspace, table, name="squad", season="2023/24"):
    path = workspace.folder.parent / f"{name}.csv"
    table.write_csv(path)
    workspace.import_files(path, name, season=season, competition="Made-up League")
    return workspace.dataset(name)


def edited(table, player, **values):
    is_him = pl.col("Player") == player
    return table.with_columns(
        pl.when(is_him).then(pl.lit(v)).otherwise(c).alias(c) for c, v in values.items()
    )
