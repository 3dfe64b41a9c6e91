"""A folder of exports, one for each league and season. Every player and club here is made up."""

import random
from datetime import date, timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from scoutline import Workspace
from scoutline.domain.competitions import describe

SAVED = date(2024, 5, 20)
METRICS = ["Passes per 90", "Shots per 90", "Crosses per 90", "Dribbles per 90", "Interceptions per 90"]
BEYOND_THE_ORDINARY = ["Wyscout id", "Birthday", "Competition"]


def league(place, nation, season=0, clubs=range(8), height=182):
    """Twelve players a club. They are the same people in every season."""
    rows = []
    for club in clubs:
        for shirt in range(12):
            man, form = (
                random.Random(f"{place}{club}-{shirt}"),
                random.Random(f"{place}{club}{shirt}{season}"),
            )
            born = date(1994, 1, 1) + timedelta(days=man.randrange(3000))
            rows.append(
                {
                    "Player": f"{'ABCDEFGHIJKL'[shirt]}. {place}{'abcdefghijklmnop'[club]}son",
                    "Wyscout id": man.randrange(10**5, 10**9),
                    "Team": f"{place} {club}",
                    "Team within selected timeframe": f"{place} {club}",
                    "Competition": f"{place} Today",
                    "Position": ["GK", "LCB", "RB", "CF"][shirt % 4],
                    "Age": SAVED.year - born.year - ((SAVED.month, SAVED.day) < (born.month, born.day)),
                    "Birthday": born,
                    "Market value": 100_000 * man.randint(1, 50),
                    "Contract expires": date(man.randint(2024, 2027), 6, 30),
                    "On loan": "no",
                    "Passport country": f"['{nation}']",
                    "Height": height + man.randint(-6, 6),
                    "Matches played": 20,
                    "Minutes played": form.randint(1000, 1800),
                }
                | {metric: round(form.uniform(1, 9), 2) for metric in METRICS}
            )
    return rows


def imported(folder, files, without=(), **options):
    for name, rows in files.items():
        (folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        pl.DataFrame(rows).drop(without).write_csv(folder / "in" / name)
    workspace = Workspace(folder / "workspace")
    imported.summary = workspace.import_files(folder / "in", "d", **options)
    return workspace.dataset("d")


def library():
    """The striker D. Northason moves abroad in January 2024. H. Southason is on loan."""
    files = {
        "Eredivisie 21-22.csv": league("North", "Netherlands", 1),
        "Eredivisie 23-24.csv": league("North", "Netherlands", 3),
        "Süper Lig 23-24.csv": league("South", "Turkey", 3),
        "Allsvenskan 2023.csv": league("Fjord", "Sweden", 3),
        "Allsvenskan 2024.csv": league("Fjord", "Sweden", 4),
        "Ekstraklasa 21-22.csv": league("East", "Poland", 1),
    }
    now = {"Team": "South 0", "Competition": "South Today", "Market value": 9_000_000}
    for name in ("Eredivisie 21-22.csv", "Eredivisie 23-24.csv"):
        files[name][3] |= now | {"Matches played": 15, "Minutes played": 1200}
    abroad = {"Team within selected timeframe": "South 0", "Matches played": 12, "Minutes played": 700}
    files["Süper Lig 23-24.csv"].append(files["Eredivisie 23-24.csv"][3] | abroad)
    files["Süper Lig 23-24.csv"][7] |= {"On loan": "yes", "Contract expires": date(2024, 6, 30)}
    return files


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return imported(tmp_path_factory.mktemp("library"), library())


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("2. Bundesliga", ("GER", 2, "senior")),
        ("Austrian Bundesliga", ("AUT", 1, "senior")),
        ("Danish 1. Division", ("DEN", 2, "senior")),
        ("England3", ("ENG", 3, "senior")),
        ("Northern Irish Premiership", ("NIR", 1, "senior")),
        ("New South Wales NPL", ("AUS", 2, "senior")),
        ("Greek U19 Super League", ("GRE", None, "U19")),
        ("Serie A (BRA)", ("BRA", 1, "senior")),
        ("Coppa Italia", (None, None, "senior")),
    ],
)
def test_what_a_name_says(name, facts):
    told = describe(name)
    assert (told.country, told.tier, told.age_group) == facts


def test_womens_leagues_are_known_by_name():
    names = "SWPL, WSL2, Toppserien, Kvindeligaen, WE League, Première Ligue, NWSL, Liga MX Femenil"
    assert {describe(name).gender for name in names.split(", ")} == {"women"}
    assert "women" not in {describe(name).gender for name in ("Premier League", "Ligue 1", "Super League")}


@pytest.mark.parametrize(
    ("path", "competition", "season"),
    [
        ("Chinese Super League 2022.csv", "Chinese Super League", "2022"),
        ("24 25/Serie B.csv", "Serie B", "2024/25"),
        ("2023/J1.csv", "J1", "2023"),
        ("Eredivisie/2122.csv", "Eredivisie", "2021/22"),
        ("2023-24/Allsvenskan 2024.csv", "Allsvenskan", "2024"),
        ("Serie A 22-23/Search results (2).csv", "Serie A", "2022/23"),
        ("22-23/U19 Bundesliga 14 March 2025.csv", "U19 Bundesliga", "2022/23"),
    ],
)
def test_a_file_belongs_where_its_path_says(tmp_path, path, competition, season):
    profiles = imported(tmp_path, {path: league("North", "Wales", clubs=range(4))}).profiles
    assert profiles["competition", "season"].unique().rows() == [(competition, season)]


def test_a_search_over_many_leagues_files_each_club_in_its_own(tmp_path):
    rows = league("North", "Netherlands")[::4] + league("South", "Turkey")[::4]
    rows[0] |= {"Team": "South 1", "Competition": "South Today"}
    profiles = imported(tmp_path, {"keepers 23-24.csv": rows}).profiles
    assert (profiles["team"].str.head(5) + " Today" == profiles["competition"]).all()


def test_one_league_under_two_names_is_one_and_counts_once(tmp_path):
    this_season = league("North", "Netherlands", 3)
    data = imported(
        tmp_path,
        {
            "Dutch league 22-23.csv": league("North", "Netherlands", 2, clubs=range(1, 9)),
            "Eredivisie 23-24.csv": this_season,
            "Holland 1 23-24.csv": this_season[::-1],
            "KNVB Beker 23-24.csv": [row | {"Minutes played": 90} for row in this_season],
        },
    )
    assert data.competitions["competition", "seasons"].rows() == [
        ("Dutch league", ["2022/23", "2023/24"]),
        ("KNVB Beker", ["2023/24"]),
    ]
    minutes = data.profiles.filter(season="2023/24")["minutes"].sum()
    assert minutes == sum(row["Minutes played"] + 90 for row in this_season)


def test_two_leagues_of_one_name_are_two_and_so_are_their_clubs(tmp_path):
    serbian = league("South", "Serbia")
    for row in serbian[:12]:
        row["Team within selected timeframe"] = "North 0"
    data = imported(
        tmp_path, {"a/Superliga 23-24.csv": league("North", "Denmark"), "b/Superliga 23-24.csv": serbian}
    )
    assert data.competitions["competition", "country", "tier"].rows() == [
        ("Superliga", "DEN", 1),
        ("Superliga (Serbia)", "SRB", 1),
    ]
    assert data.clubs.filter(team="North 0")["country"].to_list() == ["DEN", "SRB"]


@pytest.mark.parametrize(
    ("name", "height", "options", "gender", "assumed"),
    [
        ("Serie A", 167, {}, "women", False),
        ("Island League", 173, {}, "men", True),
        ("Island League", 173, {"gender": "women"}, "women", False),
    ],
)
def test_gender(tmp_path, name, height, options, gender, assumed):
    data = imported(tmp_path, {f"{name} 23-24.csv": league("North", "Italy", height=height)}, **options)
    assert data.competitions["gender", "gender_assumed"].rows() == [(gender, assumed)]
    assert ("Assumed to be men's" in str(imported.summary)) == assumed


def test_a_season_holds_what_was_true_then(data):
    then, now = data.profiles.filter(player="D. Northason").to_dicts()
    assert (then["team"], then["competition"], then["nation"]) == ("North 0", "Eredivisie", "Netherlands")
    assert (then["value"], then["contract_until"], then["current_team"]) == (None, None, None)
    assert (now["value"], now["current_team"], now["age"] - then["age"]) == (9e6, "South 0", 2)
    assert abs(now["value_date"] - SAVED) < timedelta(days=21)


def test_spells_add_up_to_the_profile(data):
    his = data.find("D. Northason")
    spells = data.spells.filter(player_id=his["player_id"], season="2023/24")
    assert spells["team", "competition", "minutes"].rows() == [
        ("North 0", "Eredivisie", 1200),
        ("South 0", "Süper Lig", 700),
    ]
    assert spells["passes"].sum() == pytest.approx(his["passes"])


def test_as_of_equals_a_dataset_that_never_held_the_later_seasons(data, tmp_path):
    early = imported(tmp_path, {name: rows for name, rows in library().items() if "21-22" in name})
    assert early.profiles["value"].count() == early.profiles.height
    for table in ("profiles", "spells", "competitions", "clubs"):
        assert_frame_equal(*(getattr(one.as_of("2021/22"), table) for one in (data, early)))
    past = data.as_of("2021/22")
    assert past.present.is_empty() and not past.profiles["value"].count()


def test_the_ordinary_export_gives_the_same_people(data, tmp_path):
    ordinary = imported(tmp_path, library(), without=BEYOND_THE_ORDINARY).profiles

    def careers(profiles):
        return sorted(
            profiles.sort("season").group_by("player_id").agg("player", "minutes").drop("player_id").rows()
        )

    assert careers(ordinary) == careers(data.profiles)
    both = ordinary.join(data.profiles, on=["player", "season"])
    assert (both["age"] - both["age_right"]).abs().max() <= 1


def test_remarks_on_many_files_are_folded(tmp_path):
    files = {f"Land{n} League 23-24.csv": league(f"Land{n}", "Wales", clubs=[0]) for n in range(6)}
    for rows in files.values():
        rows[0]["Height"] = 18
    imported(tmp_path, files)
    assert str(imported.summary).count("impossible height") == 1
    assert imported.summary.audit().count("impossible height") == 6


def candidates(data, player="D. Northason", **filters):
    answer = data.replace(player, top=200, position="any", own_club=True, **filters)
    return answer.rows, " ".join(answer.notes)


def test_candidates_are_each_leagues_latest_season(data):
    rows, notes = candidates(data)
    assert set(rows["competition", "season"].rows()) == {
        ("Eredivisie", "2023/24"),
        ("Süper Lig", "2023/24"),
        ("Allsvenskan", "2024"),
    }
    assert rows["player_id"].is_unique().all()
    assert "only older seasons: Ekstraklasa." in notes
    assert set(candidates(data, competition="Ekstraklasa")[0]["season"]) == {"2021/22"}
    assert set(candidates(data, country="Poland")[0]["season"]) == {"2021/22"}


def test_a_man_in_two_calendars_is_listed_once(tmp_path):
    files = {name: rows for name, rows in library().items() if name.endswith(("ie 23-24.csv", "2024.csv"))}
    mover = files["Eredivisie 23-24.csv"][2]
    files["Allsvenskan 2024.csv"].append(mover | {"Team within selected timeframe": "Fjord 0"})
    rows, _ = candidates(imported(tmp_path, files))
    assert rows.filter(player=mover["Player"])["season"].to_list() == ["2024"]


def test_a_competition_counts_the_minutes_played_in_it(data):
    def him(**filters):
        rows, _ = candidates(data, "H. Northason", competition="Süper Lig", **filters)
        return rows.filter(player="D. Northason")["team", "competition", "minutes"].rows()

    assert him() == [("South 0", "Süper Lig", 700)]
    assert him(min_minutes=900) == []


def test_filters_use_the_present_state_and_a_loan_is_no_expiring_contract(data):
    rows, notes = candidates(data, contract_ends_by="2024-06-30")
    assert rows.height and "H. Southason" not in rows["player"]
    assert "on loan, or probably so: H. Southason" in notes
    cheap, _ = candidates(data, "H. Northason", in_season="2021/22", max_value="8m")
    assert "L. Northason" in cheap["player"] and "D. Northason" not in cheap["player"]


def test_corrections_stand_through_a_later_import(tmp_path, cli):
    files = {"Island League 22-23.csv": league("North", "Wales", 2, height=173)}
    imported(tmp_path, files)

    def leagues(*arguments):
        return cli("leagues", *arguments, "--workspace", tmp_path / "workspace", "--format", "json")

    assert leagues("--tier", 2).code == leagues("--competition", "island", "--country", "Narnia").code == 2
    leagues("--competition", "island", "--rename", "Ours", "--country", "iceland", "--tier", 2)
    leagues("--competition", "ours", "--gender", "women")
    data = imported(tmp_path, {"Island League 23-24.csv": league("North", "Wales", 3, height=173)})
    assert data.competitions.select(pl.exclude("calendar", "tournament", "tier_doubt")).rows() == [
        ("Ours", "ISL", 2, "women", False, "senior", ["2022/23", "2023/24"])
    ]
    assert data.profiles["competition", "gender"].unique().rows() == [("Ours", "women")]
    data.ratings.leagues(competition="Ours", forget=True)
    assert data.competitions["competition", "country", "gender"].rows() == [("Island League", "WAL", "men")]


def test_too_many_tables_are_refused_before_any_is_read(cli, tmp_path):
    for number in range(2):
        with (tmp_path / f"league {number}.csv").open("wb") as file:
            file.write(b"Player,Team,Age,Minutes,Shots\n")
            file.truncate(800_000_000)  # Sparse, and not even text.
    run = cli("import", *tmp_path.glob("*.csv"), "--dataset", "huge")
    assert run.code == 2 and "the limit of one import is 1,500 MB" in run.err
