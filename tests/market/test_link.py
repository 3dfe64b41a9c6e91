from datetime import date

import polars as pl
import pytest
from squad_table import edited, imported, squad_table

from scoutline.domain.errors import InputError

# Everyone here is made up.
SEASON = """Player,Nation,Pos,Squad,Born,Age,Min,Gls
Ivo Testić,CRO,DF,Eastvale,1999,23,900,1
Abe Mockley,ENG,MF,Eastvale,1995,27,900,1
Tinho Fakeira,POR,FW,Northport,2000,22,900,1
Cy Absent,ENG,FW,Northport,1990,32,900,1
"""
PLAYERS = """\
player_id,name,last_season,country_of_citizenship,date_of_birth,sub_position,\
foot,contract_expiration_date,market_value_in_eur
1,Ivo Testic,2023,Croatia,1999-03-01,Centre-Back,left,2027-06-30 00:00:00,9000000
2,Abel Mockley,2023,England,1995-01-01,Left Winger,right,,
3,Tinho Fakeira,2023,Portugal,2000-01-01,Centre-Forward,,,
4,Tinho Fakeira,2023,Portugal,2000-09-09,Centre-Forward,,,
5,Cy Absent,2023,England,1979-01-01,Centre-Forward,,,
"""
VALUATIONS = """player_id,date,market_value_in_eur
1,2022-12-01,2000000
1,2023-06-30,3000000
1,2023-07-01,9000000
2,2015-01-01,500000
3,2023-01-01,700000
4,2023-01-01,800000
"""
IVO, ABE, TINHO = "fbref:ivo-testic-1999", "fbref:abe-mockley-1995", "fbref:tinho-fakeira-2000"


@pytest.fixture
def data(cli, write):
    cli.workspace.import_files(write("season.csv", SEASON), "d", season="2022/23")
    return cli.workspace.dataset()


@pytest.fixture
def linked(data, write):
    data.link([write("players.csv", PLAYERS), write("player_valuations.csv", VALUATIONS)])
    return data


def test_sure_matches_are_linked_and_doubtful_ones_listed(linked, cli):
    rows = cli("link", "--format", "csv").rows()
    assert rows["player", "transfermarkt_id", "status"].rows() == [
        ("Tinho Fakeira", None, "doubtful"),
        ("Abe Mockley", 2, "linked"),
        ("Ivo Testić", 1, "linked"),
        ("Cy Absent", None, "not found"),
    ]
    assert linked.find(TINHO)["value"] is None


def test_a_season_gets_its_own_value_and_not_todays_contract(linked, cli, write):
    def prices(data, season):
        profile = data.find(IVO, season)
        return profile["value"], profile["value_date"], profile["contract_until"]

    assert prices(linked, "2022/23") == (3e6, date(2023, 6, 30), None)
    for season, minutes in (("2023/24", ",990,"), ("2020/21", ",810,")):
        cli.workspace.import_files(write("season.csv", SEASON.replace(",900,", minutes)), "d", season=season)
    assert prices(cli.workspace.dataset(), "2023/24") == (9e6, date(2023, 7, 1), date(2027, 6, 30))
    assert prices(cli.workspace.dataset(), "2020/21") == (None, None, None)


def test_a_stale_value_is_unknown(linked):
    assert linked.find(ABE)["value"] is None


def test_a_position_is_refined_only_within_its_line(linked):
    ivo = linked.find(IVO)
    assert (ivo["position"], ivo["foot"], ivo["age"], linked.find(ABE)["position"]) == (
        "CB",
        "left",
        24,
        "MF",
    )


def test_without_valuations_an_earlier_season_has_no_value(data, write):
    data.link(write("players.csv", PLAYERS))
    assert data.find(IVO)["value"] is None


def test_corrections_outlast_linking_again(linked, cli, tmp_path):
    assert cli("link", "--set", "tinho", "4", "--unlink", "testic").code == 0
    assert cli("link", tmp_path / "players.csv").code == 0
    data = cli.workspace.dataset()
    assert (data.find(TINHO)["value"], data.find(IVO)["value"]) == (800_000, None)
    assert cli("link", "--set", "tinho", "99").code == 2
    assert cli("link", "--clear").code == 0
    assert cli.workspace.dataset().profiles["value"].count() == 0


def test_the_output_can_be_edited_and_passed_back(linked, tmp_path):
    rows = linked.link().rows
    rows.with_columns(
        pl.when(player_id=TINHO).then(3).otherwise("transfermarkt_id").alias("transfermarkt_id")
    ).write_csv(tmp_path / "links.csv")
    assert linked.link(tmp_path / "links.csv").rows.filter(status="corrected")["player_id"].to_list() == [
        TINHO
    ]
    assert linked.find(TINHO)["value"] == 700_000


def test_an_own_sheet_comes_first(linked, write):
    sheet = (
        "Name;Club;Value (€m);Annual salary;Contract until\nI. Testic;Eastvale FC;4,5;520.000;2026\n"
        "Zed Mockley;;1;;\nAbsent;;0;;30.06.2025\n"
    )
    answer = linked.link(write("own.csv", sheet))
    ivo, cy = linked.find(IVO), linked.find("Cy Absent")
    assert (ivo["value"], ivo["value_date"], ivo["wage"], ivo["contract_until"]) == (
        4.5e6,
        None,
        10_000,
        date(2026, 6, 30),
    )
    assert (cy["value"], cy["contract_until"]) == (None, date(2025, 6, 30))
    assert any("Zed Mockley fits nobody" in note for note in answer.notes)


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ("101,Ivo Testić,,9m\n202,Ivo Testić,,1m", None),
        (",Ivo Testić,Eastvale,9m\n,Ivo Testić,Faraway,1m", 9e6),
    ],
)
def test_of_two_namesakes_in_a_sheet_the_last_does_not_win(data, write, rows, value):
    answer = data.link(write("own.csv", f"player_id,player,team,value\n{rows}\n"))
    assert data.find(IVO)["value"] == value
    assert "fits the same man as another row" in " ".join(answer.notes)


def test_an_own_price_from_after_the_season_is_not_used_unless_asked(data, write):
    sheet = write("own.csv", f"player_id,date,value\n{IVO},2025-01-15,15m\n")
    assert any("Dated after" in note for note in data.link(sheet).notes)
    assert data.find(IVO)["value"] is None
    data.link(sheet, season="2022/23")
    assert (data.find(IVO)["value"], data.find(IVO)["value_date"]) == (15e6, date(2025, 1, 15))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (VALUATIONS, "players table is needed"),
        (SEASON, "no prices in it"),
        ("player,value\nIvo Testić,lots\n", "row 2: 'lots'"),
        ("player,value\nIvo Testić,£4m\n", "not in euros"),
        ("player,value\nIvo Testić,4.5\n", "too small"),
        ("player,contract\nIvo Testić,soon\n", "not the end of a contract"),
    ],
)
def test_refusals(data, write, content, cause):
    with pytest.raises(InputError, match=cause):
        data.link(write("f.csv", content))
    assert not data.store.open("d").manifest.attachments


def test_real_links_against_birth_dates_that_the_matcher_never_saw(cli, real_data, fifa):
    cli.workspace.import_files(real_data / "fbref/seven-leagues-2022-23", "d")
    data = cli.workspace.dataset()
    links = data.link(real_data / "transfermarkt").rows
    assert links.filter(pl.col("minutes") >= 450)["transfermarkt_id"].is_not_null().mean() > 0.95
    assert links.filter(player="João Cancelo")["transfermarkt_id", "value", "value_date"].rows() == [
        (182712, 50e6, date(2023, 6, 22))
    ]
    birthdays = fifa.imported_profiles.filter(pl.len().over("full_name") == 1).select(
        player="full_name", birthday="birth_date"
    )
    checked = data.profiles.drop_nulls("birth_date").join(birthdays, on="player")
    assert checked.height > 500
    # The two sources themselves disagree on about one birthday in a hundred.
    assert (checked["birth_date"] == checked["birthday"]).mean() > 0.98


@pytest.mark.parametrize(
    ("header", "cells", "field", "expected"),
    [
        ("Agent fee,Asking price", "2m,10m", "value", 10e6),
        ("Value (€m)", "15m", "value", 15e6),
        ("Marktwert", "800 Tsd. €", "value", 800e3),
        ("Salary (p.a.)", "520000", "wage", 10e3),
        ("Salary per annum", "520k", "wage", 10e3),
        ("Wage p/m", "13000", "wage", 3000),
        ("Contract length,Expiration", "3,June 2027", "contract_until", date(2027, 6, 30)),
        ("Contract", "Jun-27", "contract_until", date(2027, 6, 30)),
        ("Contract", "2026/27", "contract_until", date(2027, 6, 30)),
    ],
)
def test_a_sheet_is_read_as_its_headers_say(data, write, header, cells, field, expected):
    data.link(write("own.csv", f"Player,{header}\nIvo Testić,{cells}\n"))
    assert data.find(IVO)[field] == expected


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [
        ("Value (GBP)", "5m", "not in euros"),
        ("Value", "-5m", "negative"),
        ("Salary", "10400000", "Annual salary"),
        ("Value,Season", "5m,last year", "own.csv"),
    ],
)
def test_a_sheet_that_would_mislead_is_refused(data, write, header, cells, cause):
    with pytest.raises(InputError, match=cause):
        data.link(write("own.csv", f"Player,{header}\nIvo Testić,{cells}\n"))


def test_a_shortened_club_still_says_who_is_meant(data, write):
    data.link(write("own.csv", "Player,Club,Value\nMockley,East FC,2m\nFakeira,FC,3m\nAbsent,Westby,4m\n"))
    assert (data.find(ABE)["value"], data.find("Cy Absent")["value"]) == (2e6, None)


def test_an_imported_price_column_keeps_its_unit_and_is_no_metric(cli, write):
    table = "Player,Minutes,Goals,Shots,Tackles,Market value (€m),Wage\nIvo Testić,900,1,9,7,4.5,£900\n"
    result = cli("import", write("mine.csv", table + "Abe Mockley,800,2,8,5,2,£800\n"), "--dataset", "d")
    assert cli.workspace.dataset().find("testic")["value"] == 4.5e6
    assert "'£' is not in euros" in result.out + result.err


def test_a_birthday_alone_links_nobody_and_a_swapped_one_hides_nobody(cli, write):
    table = (
        "Player,Nation,Position,Date of birth,Minutes,Goals,Shots,Tackles\n"
        "Ivo Sample Testić,Croatia,CB,1999-01-03,900,1,9,7\nZed Stranger,England,LW,1995-01-01,800,2,8,5\n"
    )
    cli.workspace.import_files(write("mine.csv", table), "d", season="2022/23")
    listed = PLAYERS + "6,Ante Sample,2023,Croatia,1970-05-05,Goalkeeper,,,\n"
    rows = cli.workspace.dataset().link(write("players.csv", listed)).rows
    assert dict(rows.select("player", "candidate_id").rows()) == {
        "Ivo Sample Testić": 1,
        "Zed Stranger": None,
    }


def test_a_sheet_row_at_another_club_is_pointed_out(cli, tmp_path):
    dataset = imported(cli.workspace, edited(squad_table(20), "Made Up000", Player="Tam Quill"))
    for team, warned in (("Club 0", False), ("Elsewhere", True)):
        (tmp_path / "sheet.csv").write_text(f"Player,Team,Value\nTam Quill,{team},2m\n")
        assert ("another club" in " ".join(dataset.link(tmp_path / "sheet.csv").notes)) == warned


@pytest.mark.parametrize(
    ("header", "cell", "euros"),
    [("Valor (mil €)", "800", 8e5), ("Value (mil €)", "8", 8e6), ("Valor", "800 mil €", 8e5)],
)
def test_mil_is_a_thousand_in_spanish(data, write, header, cell, euros):
    data.link(write("own.csv", f"Player,{header}\nIvo Testić,{cell}\n"))
    assert data.find(IVO)["value"] == euros


def test_a_value_beyond_any_fee_refuses_the_sheet(data, write):
    with pytest.raises(InputError, match=r"row 2: a value of .* is too large"):
        data.link(write("own.csv", "Player,Value\nIvo Testić,20000000000\nAbe Mockley,800000\n"))


def test_a_table_of_national_teams_is_no_sheet_of_prices(data, write):
    teams = write("national_teams.csv", "national_team_id,name,total_market_value\n1,England,900000000\n")
    assert "no prices in them" in " ".join(data.link([write("players.csv", PLAYERS), teams]).notes)
