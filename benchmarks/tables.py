"""Importing player tables and linking prices: how fast, and how often right."""

from operator import methodcaller

import polars as pl

from scoutline.data import prices
from scoutline.domain.text import fold
from scoutline.market.matching import SURE, match_people

IMPORTS = {
    "Import six FBref seasons (11 tables, 180,000 rows)": ("fbref/soccerdata", "under 3 s"),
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

    fbref = bench.workspace.dataset("t0-0")
    bench.record(
        "Attach linked prices to a query",
        1000 * bench.seconds(lambda: prices.priced_profiles(fbref.view.reopened()), 9),
        "ms",
    )
    fifa = bench.workspace.dataset("t1-0").imported_profiles
    figures = link_accuracy(fbref, fifa) | {
        f"{name} {what}": value
        for name, people in (
            ("FIFA 21", fifa),
            ("Wyscout 2017/18", bench.dataset("wyscout").imported_profiles),
        )
        for what, value in with_birthdays_hidden(people, prices.brought(fbref.view, "players")).items()
    }
    figures |= identity_accuracy(bench)
    for what, value in figures.items():
        bench.record(what, value, "%" if isinstance(value, float) else "")


def link_accuracy(fbref, fifa):
    """The matcher sees no birth dates in FBref. FIFA's, found by name and league, check its links."""
    players, links = prices.brought(fbref.view, "players"), prices.links(fbref.view)
    regulars = fbref.imported_profiles.filter(pl.col("minutes") >= 450, ~pl.col("tournament")).join(
        links, on="player_id"
    )
    linked = regulars.group_by("season").agg(share=pl.col("transfermarkt_id").is_not_null().mean())
    checked = (
        _birthdays(fbref.imported_profiles, fifa)
        .join(links, on="player_id")
        .join(players, on="transfermarkt_id")
    )
    # Take a random half of the linked men out of the list. None of them should then be linked to another.
    removed = links.drop_nulls("transfermarkt_id").sample(fraction=0.5, seed=0)
    again = match_people(fbref.imported_profiles, players.join(removed, on="transfermarkt_id", how="anti"))
    false_links = again.filter(pl.col("score") >= SURE).join(removed, on="player_id").height
    return {
        "FBref players with 450 minutes linked, worst season (target 90)": 100 * linked["share"].min(),
        "FBref links checked against FIFA's birth dates": checked.height,
        **_agreement(checked, "FBref links (target 99)"),
        "FBref players linked to another man when taken out of the list": 100 * false_links / removed.height,
    }


def with_birthdays_hidden(profiles, players):
    """Link on the year of birth alone, as for FBref, then compare the days."""
    hidden = profiles.with_columns(
        birth_year=pl.col("birth_date").dt.year(), birth_date=pl.lit(None, pl.Date), height=None
    )
    links = match_people(hidden, players).filter(pl.col("score") >= SURE)
    checked = links.join(profiles.select("player_id", birthday="birth_date").unique(), on="player_id").join(
        players, left_on="candidate_id", right_on="transfermarkt_id"
    )
    return {
        "links made with birthdays hidden": checked.height,
        **_agreement(checked, "links"),
    }


def _agreement(checked, what):
    """The sources themselves disagree on some birthdays, mostly in one part of the date."""
    ours, theirs = checked["birthday"].dt, checked["birth_date"].dt
    slips = sum(
        (part(ours) != part(theirs)).cast(int) for part in map(methodcaller, ("year", "month", "day"))
    )
    return {
        f"{what} with the same birth date": 100 * (slips == 0).mean(),
        f"{what} with two of its three parts the same": 100 * (slips <= 1).mean(),
    }


def _birthdays(profiles, fifa):
    """Those of FBref's 2020/21 players whose name is in exactly one FIFA row of the top five leagues."""
    leagues = "Spain Primera|Italian Serie A|English Premier|German 1|French Ligue 1"

    def words(*columns):
        return pl.concat_str(columns, separator=" ").map_elements(fold, pl.String).str.split(" ")

    theirs = fifa.filter(pl.col("competition").str.contains(leagues)).select(
        "birth_year", birthday="birth_date", theirs=words("player", "full_name")
    )
    ours = profiles.filter(season="2020/21").select("player_id", "birth_year", ours=words("player"))
    fits = ours.join(theirs, on="birth_year").filter(
        pl.col("ours").list.set_difference("theirs").list.len() == 0
    )
    return fits.filter(pl.len().over("player_id") == 1).select("player_id", "birthday")


def identity_accuracy(bench):
    """FBref's own ids are the truth for the same rows imported without them."""
    folder = bench.scratch / "without-ids"
    folder.mkdir()
    source = bench.data / "fbref/worldfootballR-2023-24/big5_player_standard.csv.gz"
    rows = pl.read_csv(source, infer_schema=False)
    rows.drop("Url").write_csv(folder / "standard.csv")
    bench.workspace.import_files(folder, "without-ids")
    stints = bench.workspace.dataset("without-ids").snapshot.table("stints")
    stints = stints.join(rows, left_on=["player", "team"], right_on=["Player", "Squad"])
    true, found = (
        stints.join(stints, on=key).filter(pl.col("key") < pl.col("key_right"))
        for key in ("Url", "player_id")
    )
    return {
        "Pairs of rows that share an FBref id, 2023/24": true.height,
        "... that are merged without the ids": 100 * (true["player_id"] == true["player_id_right"]).mean(),
        "Merges without ids that are right": 100 * (found["Url"] == found["Url_right"]).mean(),
    }
