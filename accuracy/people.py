"""Who is who: a row's league, the same man in two files, his position, and his page on Transfermarkt."""

from operator import methodcaller

import polars as pl

from accuracy.page import percent, table
from scoutline.data import prices
from scoutline.domain.text import fold
from scoutline.people.matching import SURE, match_people
from scoutline.profiles.tables.roles import with_roles
from scripts.fit_shipped_people import ROW, write_ordinary
from scripts.fit_shipped_roles import TEST_SEASON, regulars


@table
def identity(bench):
    truth = pl.concat(
        write_ordinary(path, bench.scratch / "ordinary") for path in bench.world_files()
    ).unique(ROW)
    bench.workspace.import_files(bench.scratch / "ordinary", "ordinary")
    for name, label in (("world", "with ids"), ("ordinary", "without")):
        rows = truth.join(bench.dataset(name).snapshot.table("stints"), on=ROW, how="left")
        in_place = rows["competition"].map_elements(fold, pl.String).eq_missing(rows["league"])
        yield {
            "Test": f"Rows in their file's league and season, {label}",
            "Scoutline": percent(in_place.mean()),
        }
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
