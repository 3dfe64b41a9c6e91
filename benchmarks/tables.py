"""Importing player tables and linking prices."""

from scoutline.data import prices

IMPORTS = {
    "Import six FBref seasons (11 tables, 180,000 rows)": ("fbref/soccerdata", "1.8 s"),
    "Import FIFA 21 (18,944 players)": ("fifa/players_21.csv.zip", "under 2 s"),
    "Import a Wyscout export": ("exports/wyscout-search-results.xlsx", ""),
}


def run(bench):
    for number, (what, (path, target)) in enumerate(IMPORTS.items()):
        runs = [
            bench.command("import", bench.data / path, "--dataset", f"t{number}-{turn}") for turn in range(3)
        ]
        bench.record(f"{what}, whole process", sorted(run.seconds for run in runs)[1], "s", target)
    linking = bench.command("link", bench.data / "transfermarkt", "--dataset", "t0-0", "--format", "csv")
    bench.record("Link six FBref seasons to Transfermarkt, whole process", linking.seconds, "s")

    linking = bench.command("link", bench.data / "transfers", "--dataset", "t0-0", "--format", "csv")
    bench.record("Then link 62,000 listed transfers, whole process", linking.seconds, "s")

    fbref = bench.workspace.dataset("t0-0")
    bench.record(
        "Attach linked prices to a query",
        1000 * bench.seconds(lambda: prices.priced_profiles(fbref.view.reopened()), 9),
        "ms",
    )
