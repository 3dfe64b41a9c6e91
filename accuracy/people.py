"""Who is who: the same man in two files, his position, and his page on Transfermarkt."""

import shutil
from operator import methodcaller

import polars as pl

from accuracy.page import percent, table
from scoutline.data import prices
from scoutline.data.recognising import find_again, person_of
from scoutline.domain.series import folded
from scoutline.domain.text import fold
from scoutline.importing.tables_build import build_spells
from scoutline.people.careers import find_people
from scoutline.people.matching import SURE, match_people
from scoutline.profiles.competitions import with_countries
from scoutline.profiles.tables.roles import with_roles
from scripts.fit_shipped_people import ROW, is_for_fitting, true_ids, write_ordinary
from scripts.fit_shipped_roles import TEST_SEASON, regulars

BIG_FIVE = ["Premier League", "La Liga", "Serie A", "Bundesliga", "Ligue 1"]


def _ordinary(bench, name, edit=None):
    """The world exports without ids as a dataset, and its rows with their true `id`."""
    folder = bench.scratch / name
    truth = pl.concat(write_ordinary(path, folder, edit) for path in bench.world_files())
    if name not in bench.workspace.store.names():
        bench.workspace.import_files(folder, name)
    world = build_spells(bench.dataset("world").snapshot, None)
    truth = truth.with_columns(
        pl.col("id").replace(dict(zip(world["source_id"], true_ids(world), strict=True)))
    )
    return truth.select(*ROW, "id").unique().unique(ROW, keep="none")


def _held_out(bench, name, truth):
    """The dataset's rows with their truth, and whether their league was left out of the fit."""
    data = bench.dataset(name)
    rows = data.snapshot.table("stints").join(data.competitions["competition", "country"], on="competition")
    rows = rows.with_columns(held_out=~is_for_fitting(rows["country"]))
    return rows.join(truth, on=ROW).sort("key", "competition")


def _later_files(bench):
    shutil.unpack_archive(bench.data / "later/exports.tar.xz", bench.scratch / "later")
    return sorted((bench.scratch / "later").rglob("*.csv"))


@table
def identity(bench):
    rows = _held_out(bench, "ordinary", _ordinary(bench, "ordinary")).filter("held_out")
    rows = rows.select("id", "player_id", "player", "season").with_row_index()

    def pairs(key):
        return rows.join(rows, on=key).filter(pl.col("index") < pl.col("index_right"))

    def agreeing(some, column):
        return percent(some[column].eq(some[f"{column}_right"]).fill_null(False).mean())

    yield {
        "Test": "Pairs of rows merged without ids that are one person",
        "Scoutline": agreeing(pairs("player_id"), "id"),
        "By name alone": agreeing(pairs("player"), "id"),
    }
    true = pairs("id").filter(pl.col("season") != pl.col("season_right"))
    yield {
        "Test": "True pairs across seasons that are found",
        "Scoutline": agreeing(true, "player_id"),
        "By name alone": agreeing(true, "player"),
    }


@table
def later_links(bench):
    for files in (bench.world_files(), _later_files(bench)):
        bench.workspace.import_files(files, "both")
    spells = with_countries(build_spells(bench.dataset("both").snapshot, None), {}).with_row_index("stint")
    is_later = pl.col("source_id").is_null()
    for label, years in (("As they are", 0), ("Made four years older", 4), ("Made four years younger", -4)):
        rows = spells.with_columns(pl.col("age") + years * is_later.cast(int), name=folded(spells["player"]))
        rows = rows.with_columns(person=find_people(rows, {})[0]).with_columns(
            linked=(~is_later).any().over("person"), has_namesake=(~is_later).any().over("name", "nation")
        )
        rows = rows.filter(is_later, pl.col("minutes") >= 900, ~is_for_fitting(rows["country"]))
        yield {
            "Later regulars": label,
            "Count": rows.height,
            "Joined to an earlier player": percent(rows["linked"].mean()),
            "By name and nation alone": percent(rows["has_namesake"].mean()),
        }


@table
def records_followed(bench):
    rows = _held_out(bench, "ordinary", _ordinary(bench, "ordinary"))
    chosen = (
        rows.filter("held_out").sample(fraction=1, shuffle=True, seed=0).unique("id", maintain_order=True)
    )
    chosen = chosen.head(2000).with_columns(gone=pl.int_range(pl.len()) < 500)
    profiles = chosen.select("player_id", "season").join(
        bench.dataset("ordinary").profiles, on=["player_id", "season"], maintain_order="left"
    )

    def change(export):
        lot, name = pl.col("Wyscout id").hash() % 10, pl.col("Player")
        return export.filter(~pl.col("Wyscout id").is_in(chosen.filter("gone")["id"].implode())).with_columns(
            pl.when(lot == 0)
            .then(name.str.replace(r"([a-z])([aeiou])(\w*)$", "${1}${1}${2}${3}"))
            .otherwise(name)
            .alias("Player"),
            Height=pl.when(lot == 1)
            .then(pl.col("Height").cast(int).replace(0, None) + 4)
            .otherwise(pl.col("Height").cast(int)),
        )

    truth = _ordinary(bench, "changed", change)
    bench.workspace.import_files(_later_files(bench), "changed")
    truly = dict(_held_out(bench, "changed", truth).group_by("player_id").agg("id").rows())
    found = find_again(bench.dataset("changed").view, list(map(person_of, profiles.to_dicts())))
    # The later exports have no ids, so a man who is only in them cannot be checked.
    chosen = chosen.with_columns(
        outcome=pl.Series(
            "Unlinked"
            if not him
            else "Only in the later exports"
            if him.player_id not in truly
            else "On him"
            if own in truly[him.player_id]
            else "On another man"
            for him, own in zip(found, chosen["id"], strict=True)
        )
    )
    for gone, label in ((False, "Still in the exports"), (True, "Taken out of them")):
        outcomes = chosen.filter(gone=gone)["outcome"]
        kinds = ("On him", "On another man", "Only in the later exports", "Unlinked")
        yield {"Players with a record": label} | {kind: int((outcomes == kind).sum()) for kind in kinds}


@table
def providers_followed(bench):
    for label, *names in (("Wyscout to FBref", "world", "fbref"), ("FBref to Wyscout", "fbref", "world")):
        ours, theirs = map(bench.dataset, names)
        rows = ours.profiles.filter(
            pl.col("competition").is_in(BIG_FIVE),
            pl.col("minutes") >= 900,
            pl.col("season").is_in(["2021/22", "2022/23"]),
        ).unique("player_id", keep="last", maintain_order=True)
        found = find_again(theirs.view, list(map(person_of, rows.to_dicts())))
        known = folded(pl.concat(theirs.profiles["player", "full_name"])).implode()
        by_name = folded(rows["player"]).is_in(known) | folded(rows["full_name"]).is_in(known).fill_null(
            False
        )
        yield {
            "Regulars of the five big leagues": label,
            "Count": rows.height,
            "Followed": percent(sum(map(bool, found)) / rows.height),
            "Have the same name there": percent(by_name.mean()),
        }


@table
def positions(bench):
    rows = regulars(str(bench.data / "fbref/soccerdata"), str(bench.data / "transfermarkt"))
    earlier = rows.filter(pl.col("season") < TEST_SEASON)
    usual = earlier.group_by("listing").agg(usual=pl.col("role").mode().first())
    test = rows.filter(pl.col("role") != "GK", season=TEST_SEASON).join(usual, on="listing")
    for name, part in (
        ("All", test),
        ("Players who are not in the earlier seasons", test.join(earlier, on="player_id", how="anti")),
        ("With FBref's line removed", test.with_columns(pl.col("positions").list.head(0))),
    ):
        right = with_roles(part).select(pl.col("positions").list.first() == pl.col("role")).mean().item()
        yield {
            "Spells": name,
            "Count": part.height,
            "From the numbers": percent(right),
            "The commonest position for FBref's line": percent((part["usual"] == part["role"]).mean()),
        }


@table
def links(bench):
    fbref, fifa = bench.priced("fbref"), bench.dataset("fifa").imported_profiles
    players, linked = prices.brought(fbref.view, "players"), prices.links(fbref.view)
    checked = _birthdays(fbref.imported_profiles, fifa).join(linked, on="player_id")
    yield _agreement("FBref 2020/21, against FIFA 21", checked.join(players, on="transfermarkt_id"))
    for label, people in (("FIFA 21", fifa), ("Wyscout events", bench.dataset("wyscout").imported_profiles)):
        year = pl.col("birth_date").dt.year()
        hidden = people.with_columns(birth_year=year, birth_date=pl.lit(None, pl.Date), height=None)
        found = match_people(hidden, players).filter(pl.col("score") >= SURE)
        found = found.join(people.select("player_id", birthday="birth_date").unique(), on="player_id")
        yield _agreement(
            f"{label}, on birth year alone",
            found.join(players, left_on="candidate_id", right_on="transfermarkt_id"),
        )


@table
def links_missed(bench):
    fbref = bench.priced("fbref")
    people, players, linked = (
        fbref.imported_profiles,
        prices.brought(fbref.view, "players"),
        prices.links(fbref.view),
    )
    regular = people.filter(pl.col("minutes") >= 450, ~pl.col("tournament")).join(linked, on="player_id")
    shares = regular.group_by("season").agg(share=pl.col("transfermarkt_id").is_not_null().mean())
    yield {
        "FBref": "Players with 450 minutes who are linked, in the worst season",
        "Share": percent(shares["share"].min()),
    }
    removed = linked.drop_nulls("transfermarkt_id").sample(fraction=0.5, seed=0)
    again = match_people(people, players.join(removed, on="transfermarkt_id", how="anti"))
    wrong = again.filter(pl.col("score") >= SURE).join(removed, on="player_id").height
    yield {
        "FBref": "Players taken out of the list who are then linked to another man",
        "Share": percent(wrong / removed.height, 2),
    }


def _agreement(label, checked):
    """The sources themselves disagree on some birthdays, mostly in one part of the date."""
    ours, theirs = checked["birthday"].dt, checked["birth_date"].dt
    slips = sum(
        (part(ours) != part(theirs)).cast(int) for part in map(methodcaller, ("year", "month", "day"))
    )
    return {
        "Linked": label,
        "Links": checked.height,
        "Same birth date": percent((slips == 0).mean()),
        "Two of day, month and year the same": percent((slips <= 1).mean()),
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
