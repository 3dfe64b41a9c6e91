"""Archetypes: training and queries on the Wyscout matches. Accuracy is `scoutline evaluate archetypes`."""

QUERY = ("archetype", "LB=0.7", "LW=0.3", "--level", "elite", "--dataset", "wyscout")


def run(bench):
    dataset = bench.dataset("wyscout")
    dataset.players(metrics="totals")  # Rates the players, which has its own benchmark.
    for kept in dataset.cache.folder.glob("archetypes-*"):
        kept.unlink()
    for method, target in (("mixture", ""), ("gan", "under 180 s")):
        first = bench.command(*QUERY, "--method", method)
        bench.record(f"Train the {method} and answer, whole process", first.seconds, "s", target)
        bench.record("The same, peak memory", first.peak_mb, "MB")
        again = bench.command(*QUERY, "--method", method, repeat=5)
        bench.record(f"An archetype from the saved {method}, whole process", again.seconds, "s", "under 1 s")
    rare = bench.command(*QUERY, "--where", "crosses>=6", repeat=5)
    bench.record("With a constraint that few meet, whole process", rare.seconds, "s", "under 1 s")
    warm = bench.seconds(lambda: dataset.archetype("LB=0.6 LW=0.4", level="elite"), repeat=9)
    bench.record("An archetype in a running program, as for a slider", 1000 * warm, "ms")
