import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from scoutline.domain.errors import InputError
from scoutline.people.descriptions import describe_people
from scoutline.people.evidence import compare

HEADER = "Player,Nation,Pos,Squad,Born,MP,Min,Gls\n"
THREE_OF_A_NAME = [
    'Vasco,ESP,"DF,MF",Northport,1999,30,2497,0',
    'Vasco,ESP,"MF,DF",Eastvale,1999,25,967,0',
    'Vasco,ESP,"DF,MF",Westmere,1999,1,45,0',
]


def table(*rows):
    return HEADER + "".join(f"{row}\n" for row in rows)


def minutes(profiles):
    return sorted(profiles["minutes"])


def test_two_clubs_are_one_profile_and_a_repeated_row_counts_once(load):
    row = "Ivo Testić,CRO,DF,Eastvale,1994,10,900,1"
    assert minutes(load(table(row, row))) == [900]
    profiles = load(table('Ivo Testić,CRO,"MF,DF",Northport,1994,7,600,2'))
    assert profiles["minutes", "goals", "teams", "positions"].rows() == [
        (1500, 3, ["Eastvale", "Northport"], ["DF", "MF"])
    ]
    assert "Merged the clubs" in load.said


@pytest.mark.parametrize(
    "rows",
    [
        ["Tinho,POR,MF,Northport,2000,36,2446,2", "Tinho,POR,MF,Eastvale,2000,14,464,2"],
        ["Tinho,POR,MF,Northport,2000,20,1446,2", "Tinho,POR,FW,Eastvale,2000,14,464,2"],
        ["Tinho,ESP,MF,Northport,1996,10,900,2", "Tinho,ESP,MF,Eastvale,2000,10,800,2"],
        ["Ivo Testić,CRO,GK,Northport,2000,10,900,0", "Ivo Testić,CRO,FW,Eastvale,2000,10,800,2"],
    ],
)
def test_namesakes_are_two_people(load, rows):
    assert load(table(*rows))["player_id"].n_unique() == 2


@pytest.mark.parametrize("name", ["Player {}", "Made Up{}"])
def test_numbered_players_are_each_compared_only_with_their_own_number(name):
    rows = pl.DataFrame({"player": [name.format(number) for number in range(300)] * 2})
    people = describe_people(rows)
    pairs = compare(people, people, pl.col("who") < pl.col("who_right"))
    assert pairs["who", "who_right"].rows() == [(number, number + 300) for number in range(300)]


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.permutations(range(3)))
def test_three_rows_with_too_many_matches_in_any_order(load, order):
    profiles = load(table(*(THREE_OF_A_NAME[i] for i in order)), dataset=f"d{order[0]}{order[1]}")
    assert profiles["player_id", "minutes"].rows() == [
        ("fbref:vasco-1999-eastvale", 967),
        ("fbref:vasco-1999-northport", 2542),
    ]
    assert "Kept apart" in load.said


@pytest.mark.parametrize("born", [1995, 2001])
def test_team_mates_of_one_name_in_two_tables(load, born):
    profiles = load(
        table("Tinho,POR,MF,Eastvale,1995,20,1800,5", f"Tinho,POR,MF,Eastvale,{born},5,270,1"),
        f"Player,Squad,Born,90s,Int,Clr\nTinho,Eastvale,{born},3.0,4,0\nTinho,Eastvale,1995,20.0,30,0\n",
    )
    assert sorted(profiles["minutes", "goals", "interceptions"].rows()) == [(270, 1, 4), (1800, 5, 30)]


def test_ids_outrank_names(load):
    profiles = load("""
        Player,Nation,Squad,Born,Min,Gls,Url
        Ivo Testić,CRO,Eastvale,1994,900,1,https://fbref.com/en/players/0000aaaa/Ivo
        Ivo Testić,CRO,Northport,1994,600,1,https://fbref.com/en/players/0000bbbb/Ivo
        Ivica,CRO,Westmere,1994,300,1,https://fbref.com/en/players/0000aaaa/Ivo
    """)
    assert profiles["player_id", "minutes"].rows() == [("fbref:0000aaaa", 1200), ("fbref:0000bbbb", 600)]


def test_an_id_stays_through_later_imports(load):
    [first] = load(table("Tinho,POR,MF,Eastvale,2000,30,2400,5"), season="2021/22")["player_id"]
    later = """
        Player,Nation,Pos,Squad,Born,MP,Min,Gls,-9999
        Tinho,POR,MF,Eastvale,2000,30,2400,9,0000aaaa
        Tinho,POR,FW,Northport,2000,30,2000,1,0000bbbb
    """
    profiles = load(later, season="2022/23")
    assert profiles.filter(team="Eastvale")["player_id"].to_list() == [first, first]
    assert load.dataset.snapshot.table("aliases").rows() == [("fbref:0000aaaa", first)]


def test_the_same_file_twice_changes_nothing_and_a_season_can_be_added(load):
    content = table(*THREE_OF_A_NAME)
    load(content)
    before = load.dataset.snapshot.manifest
    load(content)
    assert load.dataset.snapshot.manifest == before
    assert set(load(content, season="2022/23")["season"]) == {"2022/23"}


def test_one_season_from_two_tools_counts_once(load):
    def squad(club, star):
        return table(
            *(
                f"{name},ENG,MF,{club},199{n},10,{900 + 20 * n},1"
                for n, name in enumerate([star, "Bo Two", "Cy Three"])
            )
        )

    load(squad("Nott'ham Vale", "Maranho"), competition="Premier League")
    assert minutes(load(squad("Nottingham", "Marcos Andrade"), competition="EPL")) == [900, 920, 940]


def test_league_and_cup_add_up(load):
    load(table("Ivo Testić,CRO,DF,Eastvale,1994,38,3000,1"), competition="League")
    assert minutes(load(table("Ivo Testić,CRO,DF,Eastvale,1994,10,800,1"), competition="Cup")) == [3800]


def test_the_user_overrules_and_it_survives_an_import(load, cli):
    load(table(*THREE_OF_A_NAME), season="2022/23")

    def identity(*arguments):
        return cli("identity", *arguments, "--workspace", load.workspace.folder, "--format", "csv").rows()

    original = identity()
    assert "56 matches" in original["doubt"].drop_nulls()[0]
    identity("--split", "fbref:vasco-1999-northport", "--team", "westmere")
    [split] = identity("Vasco").filter(team="Westmere")["player_id"]
    assert identity("Vasco")["player_id"].n_unique() == 3
    assert set(identity("--merge", split, "fbref:vasco-1999-eastvale")["player_id"]) == {
        "fbref:vasco-1999-eastvale"
    }
    profiles = load(table("Bo Two,ENG,MF,Eastvale,1990,1,90,0"), season="2022/23")
    assert minutes(profiles) == [90, 1012, 2497]
    assert_frame_equal(identity("--reset"), original)


def test_a_split_has_to_pick_some_rows(load):
    load(table(*THREE_OF_A_NAME))
    with pytest.raises(InputError, match="He has Northport undated, Westmere undated"):
        load.dataset.identity.split("fbref:vasco-1999-northport", team="Elsewhere")


def test_an_unknown_count_at_one_club_does_not_lower_his_rate(load):
    profiles = load(
        "Player,Nation,Squad,Born,Min,Int,Clr\nIvo Testić,CRO,Eastvale,1994,900,10,\nIvo "
        "Testić,CRO,Northport,1994,90,,5\n"
    )
    assert profiles.select(90 * pl.col("interceptions") / pl.col("minutes")).item() == pytest.approx(1)
    assert "clearances" not in profiles.columns


@pytest.mark.parametrize("season", [None, "2023/24"])
def test_namesakes_of_different_ages_stay_apart_with_or_without_a_season(load, season):
    rows = "Player,Team,Position,Age,Minutes,Goals\nSam Twin,Eastvale,ST,21,1800,3\n"
    rows += "Sam Twin,Northport,ST,22,1800,5\n"
    assert minutes(load(rows, season=season)) == [1800, 1800]
