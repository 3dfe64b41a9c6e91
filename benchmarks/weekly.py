"""The weekly routine on a whole library: the digest of 20 saved briefs, and an agent's list of names."""

import numpy as np
import polars as pl

CLUB = "Brentford"


def run(bench):
    data, workspace = bench.dataset("world"), bench.workspace
    data.club(CLUB)
    for his in data.squad().rows.sort("minutes", descending=True).head(20).to_dicts():
        found = workspace.shortlists.save(f"After {his['player']}", his["player_id"], max_age=26).rows
        if found["player_id"][0] not in workspace.board().rows["player_id"]:
            workspace.board.add(found["player_id"][0])
    workspace.digest(seen=True)
    folder = bench.scratch / "a month later"
    write_later_exports(bench.world_files(), folder)
    weekly = bench.command("digest", "--import", folder)
    bench.record(
        "Import every current league again, fit the models, and write the digest", weekly.seconds, "s"
    )
    for options in ((), ("--import", folder), ("--seen",)):
        usage, command = bench.command("digest", *options, repeat=3), " ".join(["digest", *options[:1]])
        bench.record(f"{command}, with models ready and no changed file", usage.seconds, "s", "5 s")
        bench.record("The same", usage.cpu_seconds, "CPU s")
    names = data.listing(top=30).rows.select(pl.format("{} ({})", "player", "team")).to_series()
    bench.record("assess, 30 names", bench.command("assess", *names.drop_nulls(), repeat=3).seconds, "s")


def write_later_exports(files, folder):
    """Five more matches, in which each player is picked about as often as before."""
    rng = np.random.default_rng(0)
    folder.mkdir()
    for path in (path for path in files if path.stem.endswith(("23-24", "2024"))):
        rows = pl.read_csv(path, infer_schema=False)
        minutes, matches = (rows[name].cast(pl.Int64) for name in ("Minutes played", "Matches played"))
        played = rng.binomial(5, (minutes / minutes.max()).fill_null(0).to_numpy())
        rows.with_columns(minutes + 95 * played, matches + played).write_csv(folder / path.name)
