"""Rating players on the real matches."""

import shutil

from scoutline.data.ability import with_level
from scoutline.simulation import League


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
