"""Rating players: speed on the real matches, and accuracy where the truth is known."""

import shutil
import statistics

from scoutline.data.levels import with_level
from scoutline.ratings.evaluation import against_truth
from scoutline.simulation import League

STARS = ((0, "ST"), (1, "CM"), (2, "AM"), (4, "RW"), (5, "ST"))
SEEDS = range(21, 26)


def run(bench):
    dataset = bench.dataset("wyscout")
    for what, options, target in (
        ("PlayeRank's weights, roles and ratings", ("--method", "playerank"), "under 10 s and 1.5 GB"),
        ("Adjusted ratings and levels, with xG", (), ""),
    ):
        # A copy with no caches, so that everything is worked out from the stored events.
        cold = bench.scratch / "cold"
        shutil.copytree(bench.workspace.folder, cold, ignore=shutil.ignore_patterns("cache"))
        arguments = ("ratings", *options, "--dataset", "wyscout", "--workspace", cold, "--top", 10)
        first, again = bench.command(*arguments), bench.command(*arguments, repeat=3)
        shutil.rmtree(cold)
        bench.record(f"{what}, 1,941 matches, whole process", first.seconds, "s", target)
        bench.record("The same, peak memory", first.peak_mb, "MB")
        bench.record("The same command again", again.seconds, "s")
    profiles = dataset.full_profiles
    warm = bench.seconds(lambda: with_level(dataset.view, profiles), repeat=9)
    bench.record("Attach cached levels to the profiles", 1000 * warm, "ms")
    bench.record("Simulate 380 matches", bench.seconds(League().play), "s")
    _against_truth(bench)


def _against_truth(bench):
    results = {"adjusted": [], "playerank": []}
    for seed in SEEDS:
        plain = starred = League(seed=seed)
        for team, position in STARS:
            starred = starred.with_star(team, position)
        leagues = {"plain": plain, "starred": starred}
        for name, league in leagues.items():
            bench.workspace.import_plan(league.plan(), name)
        for method, found in results.items():
            tables = (bench.workspace.dataset(name).ratings.table(method) for name in leagues)
            found.append(against_truth(*tables, starred.true_players()))
        for name in leagues:
            bench.workspace.remove(name)
    for key, what, unit in (
        ("inflation", "A star's lift to his team-mates", "standard deviations"),
        ("ability", "Correlation with true ability", ""),
    ):
        for method, found in results.items():
            mean = statistics.mean(result[key] for result in found)
            bench.record(f"{what}: {method}, mean of {len(SEEDS)} made-up leagues", mean, unit)
