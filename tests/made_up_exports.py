"""Made-up files as a club gets them, week after week."""

import numpy as np
import polars as pl
from squad_table import squad_table

HIM = "Made Up000"


def export(players=40, luck=0):
    """In the layout of a Wyscout search."""
    rows = squad_table(players, luck).with_row_index()
    counted = ("Shots", "Key passes", "Crosses", "Interceptions", "Passes", "Fouls")
    return rows.select(
        "Player",
        "Team",
        pl.col("Position").replace({"ST": "CF", "CM": "RCMF"}),
        "Age",
        "Market value",
        (pl.col("Minutes") // 80).alias("Matches played"),
        pl.col("Minutes").alias("Minutes played"),
        "Goals",
        (170 + pl.col("index") % 25).alias("Height"),
        *((90 * pl.col(name) / pl.col("Minutes")).round(2).alias(f"{name} per 90") for name in counted),
        *(pl.lit(5.0).alias(f"{name} per 90") for name in ("Duels", "Defensive duels", "Offensive duels")),
        *(pl.lit(1.0).alias(f"{name} per 90") for name in ("Dribbles", "Long passes", "Back passes")),
        *(pl.lit(0.5).alias(name) for name in ("xG", "xA", "Touches in box per 90", "Accelerations per 90")),
        *(pl.lit(50.0).alias(f"{name}, %") for name in ("Duels won", "Accurate passes")),
    )


def later(rows, weeks=1):
    """Four in five played each match since."""
    played = weeks * (pl.int_range(pl.len()) % 5 < 4).cast(pl.Int64)
    return rows.with_columns(pl.col("Minutes played") + 90 * played, pl.col("Matches played") + played)


def shots(seed=0, teams=("Eastvale", "Northport")):
    """Two matches, numbered 1 and 2, of 20 shots each."""
    chance, number = np.random.default_rng(seed), np.arange(40)
    return pl.DataFrame(
        {
            "match": number // 20 + 1,
            "minute": number % 20 * 4 + chance.integers(0, 4, 40),
            "player": [f"{teams[n % 2]} Man{chance.integers(9)}" for n in number],
            "team": [teams[n % 2] for n in number],
            "x": chance.uniform(75, 98, 40).round(1),
            "y": chance.uniform(25, 65, 40).round(1),
            "goal": (number % 7 == 0).astype(int),
        }
    )
