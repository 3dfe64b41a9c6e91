"""What is drawn at random: archetypes, and the samples that test the calibration estimators."""

from accuracy.page import shown, table
from scoutline.calibration import Curve, Population, estimator_bias


@table
def archetypes(bench):
    for label, name, options in (
        ("Wyscout matches", "wyscout", {}),
        ("FBref seasons", "fbref", {"methods": ("gan", "mixture"), "seeds": 2}),
    ):
        for row in bench.dataset(name).archetype.evaluate(**options).rows.to_dicts():
            yield {
                "Data": label,
                "Method": row["method"],
                "Coverage": f"{row['of_ceiling_pct']:.1f}%",
                "Worst position": f"{row['worst_position_pct']:.1f}%",
                "Fréchet": row["frechet"],
                "AUC": shown(row["auc"], 3),
                "Nearest ratio": row["nearest_ratio"],
                "Odds: Brier": shown(row.get("brier"), 4),
            }


@table
def gaussian_grid(bench):
    for row in bench.dataset("wyscout").archetype.evaluate(grid=True).rows.to_dicts():
        yield {
            "Method": row["method"],
            "Modes found": row["fewest_modes"],
            "Nearest mode is of the right class": f"{row['right_class_pct']:.1f}%",
            "On a mode": f"{row['on_a_mode_pct']:.1f}%",
        }


@table
def calibration(_):
    for label, population in (
        ("Beta(2.8, 0.05), calibrated", Population(2.8, 0.05, Curve("log", "log", 0, 1))),
        ("Beta(1.1, 0.1), true chance s²", Population(1.1, 0.1, Curve("log", "log", 0, 2))),
    ):
        for size in (200, 3200):
            biases = estimator_bias(population, size)["estimator", "bias"].rows()
            yield {"Forecasts": label, "n": size} | {f"`{name}`": 100 * bias for name, bias in biases}
