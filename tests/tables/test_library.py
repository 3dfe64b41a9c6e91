"""A folder of exports, one for each league and season. Every player and club here is made up."""

import random
import shutil
from datetime import date, timedelta

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from scoutline import InputError, Workspace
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
        ("Northern Premier League", ("ENG", 7, "senior")),
        ("Isthmian League Premier Division", ("ENG", 7, "senior")),
        ("Wessex Premier League England", ("ENG", None, "senior")),
        ("Argentina Primera C", ("ARG", 4, "senior")),
        ("Greek Super League K19", ("GRE", None, "U19")),
        ("Belgium National Division 1", ("BEL", 3, "senior")),
        ("LaLiga SmartBank", ("ESP", 2, "senior")),
        ("Segunda División B", ("ESP", 3, "senior")),
        ("Super League Greece 2", ("GRE", 2, "senior")),
        ("J.League 2", ("JPN", 2, "senior")),
        ("1. divisjon", ("NOR", 2, "senior")),
        ("2. Frauen-Bundesliga", ("GER", 2, "senior")),
        ("Women's Super League 2", ("ENG", 2, "senior")),
        ("England V", ("ENG", 5, "senior")),
        ("V.League 1", ("VIE", 1, "senior")),
        ("Italy III - Part II", ("ITA", 3, "senior")),
        ("Kyrgystan", ("KGZ", 1, "senior")),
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


def without_heights(rows):
    return [row | {"Height": None} for row in rows]


def test_a_file_beside_womens_files_is_never_taken_for_mens(tmp_path):
    files = {
        "A-League 24-25.csv": without_heights(league("South", "Australia", clubs=range(2))),
        "WSL 24-25.csv": league("North", "England", clubs=range(2), height=168),
    }
    assert set(imported(tmp_path / "women", files).competitions["gender"]) == {"women"}
    files["Eredivisie 24-25.csv"] = league("East", "Netherlands", clubs=range(2))
    with pytest.raises(InputError, match=r"A-League 24-25\.csv: nothing shows"):
        imported(tmp_path / "both", files)
    genders = imported(tmp_path / "both", files, gender="women").competitions["gender"]
    assert genders.to_list() == ["women", "men", "women"]


def two_years_on(rows):
    """As another owner's ordinary export of 2026 has them."""
    now = {"Contract expires": date(2027, 12, 31), "Wyscout id": None, "Birthday": None, "Matches played": 9}
    return [row | now | {"Age": row["Age"] + 2, "Minutes played": row["Minutes played"] // 3} for row in rows]


def test_a_later_library_joins_under_other_names(tmp_path):
    earlier = {
        "La Liga 2 23-24.csv": league("South", "Spain"),
        "Serie C 23-24.csv": league("East", "Italy"),
        "Allsvenskan 2024.csv": league("Fjord", "Sweden"),
    }
    # Half of the Spanish clubs are new, and a Swedish one has a new name.
    spain, italy, sweden = (
        two_years_on(league(*whose, season=2, clubs=clubs))
        for *whose, clubs in (
            ("South", "Spain", range(4, 12)),
            ("East", "Italy", range(8)),
            ("Fjord", "Sweden", range(8)),
        )
    )
    sweden[:12] = [
        row | {"Team within selected timeframe": "Harbour", "Team": "Harbour"} for row in sweden[:12]
    ]
    spain.append(sweden.pop() | {"Team within selected timeframe": "South 5", "Team": "South 5"})
    later = {"Spain II.csv": spain, "Sweden.csv": sweden}
    later |= {"Italy III - Part I.csv": italy[::2], "Italy III - Part II.csv": italy[1::2]}
    imported(tmp_path, earlier)
    shutil.rmtree(tmp_path / "in")
    data = imported(tmp_path, later, season="2025/26")
    assert data.competitions["competition", "tier", "seasons"].rows() == [
        ("Allsvenskan", 1, ["2024", "2026"]),
        ("La Liga 2", 2, ["2023/24", "2025/26"]),
        ("Serie C", 3, ["2023/24", "2025/26"]),
    ]
    assert data.profiles.n_unique(["player", "player_id"]) == data.profiles["player"].n_unique()
    assert data.clubs.filter(pl.col("team").is_in(["Harbour", "Fjord 0"]))["club_id"].n_unique() == 1


@pytest.mark.parametrize(
    ("name", "contracts_end", "season"),
    [("Sweden", 2025, "2025"), ("Sweden", 2026, "2026"), ("J1 26-27", 2027, "2026/27")],
)
def test_which_year_a_calendar_year_league_is_of(tmp_path, name, contracts_end, season):
    rows = [
        row | {"Contract expires": date(contracts_end, 12, 31)} for row in league("Fjord", "Wales", clubs=[0])
    ]
    data = imported(
        tmp_path,
        {f"{name}.csv": rows},
        BEYOND_THE_ORDINARY,
        **{"season": "2025/26"} if name == "Sweden" else {},
    )
    assert data.seasons == [season]


def test_a_name_that_has_gone_down_a_tier_is_two_leagues(tmp_path):
    files = {"Ykkönen 2023.csv": league("North", "Finland"), "Ykkönen 2024.csv": league("South", "Finland")}
    data = imported(tmp_path, files | {"Ykkösliiga 2024.csv": league("North", "Finland", 1)})
    assert data.competitions["competition", "tier", "seasons"].rows() == [
        ("Ykkönen", 3, ["2024"]),
        ("Ykkösliiga", 2, ["2023", "2024"]),
    ]


def test_a_tier_that_the_data_contradicts_is_asked_for(tmp_path):
    promoted = [
        row | {"Team within selected timeframe": f"New {n % 8}"}
        for n, row in enumerate(league("East", "Italy", 1))
    ]
    files = {
        "Spain 23-24.csv": [row | {"Market value": 50_000} for row in league("North", "Spain")],
        "Spain II 23-24.csv": league("South", "Spain"),
        "Italy III 22-23.csv": league("East", "Italy"),
        "Italy 23-24.csv": promoted,
    }
    data = imported(tmp_path, files)
    assert data.competitions["tier"].to_list() == [None, 3, None, 2]
    assert "Italy (most of its players came from lower tiers), Spain (its prices" in str(imported.summary)
    data.ratings.leagues(competition="Spain", tier=1)
    assert data.competitions.filter(competition="Spain")["tier", "tier_doubt"].rows() == [(1, None)]


def test_minutes_for_the_reserve_side_count(tmp_path):
    first = league("North", "Wales", clubs=[0])
    reserves = [
        row | {"Team within selected timeframe": "North 0 II", "Minutes played": 900, "Matches played": 10}
        for row in first
    ]
    data = imported(
        tmp_path, {"Island 24-25.csv": first, "Island II 24-25.csv": reserves}, BEYOND_THE_ORDINARY
    )
    assert sorted(data.profiles["minutes"]) == sorted(row["Minutes played"] + 900 for row in first)


def test_an_update_with_no_name_leaves_each_club_in_its_league(tmp_path):
    # Half of the clubs have gone down since.
    rows = [
        row | {"Competition": ["Eredivisie", "Eerste Divisie"][n // 48]}
        for n, row in enumerate(league("North", "Wales"))
    ]
    imported(tmp_path, {"Eredivisie 23-24.csv": rows})
    shutil.rmtree(tmp_path / "in")
    newer = [row | {"Minutes played": row["Minutes played"] + 90} for row in rows]
    data = imported(tmp_path, {"Search results (3).csv": newer}, season="2023/24")
    assert data.profiles["competition"].to_list() == ["Eredivisie"] * len(rows)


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
    then, _ = candidates(data, "H. Northason", in_season="2021/22")
    cheap, _ = candidates(data, "H. Northason", in_season="2021/22", max_value="8m")
    assert set(cheap["player_id"]) == set(then.filter(pl.col("estimated_value") <= 8e6)["player_id"])
    assert 0 < cheap.height < then.height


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
