from datetime import date

import pytest

from scoutline.data.transfers import transfers
from scoutline.domain import schema

# Everyone here is made up.
SEASON = """Player,Nation,Pos,Squad,Born,Age,Min,Gls
Ivo Testić,"Croatia, Germany",DF,Eastvale,1999,23,900,1
Abe Mockley,"['England', 'Korea, South']",MF,Eastvale,1995,27,900,1
Cy Absent,England,FW,Northport,1990,32,900,1
"""
BY_WINDOW = """\
season,league,club,window,movement,player_name,player_id,age,position,market_value,dealing_club,dealing_country,fee,is_loan
2022,Top,Eastvale FC,summer,in,Ivo Testic,1,23,Centre-Back,2000000.0,Westford,Wales,3500000.0,0
2022,Other,Westford,summer,out,Ivo Testic,1,23,Centre-Back,2000000.0,Eastvale FC,England,3500000.0,0
2022,Top,Eastvale FC,winter,in,Abe Mockley,2,27,Left Winger,900000.0,Farton,Spain,100000.0,1
2022,Top,Eastvale FC,winter,out,Abe Mockley,2,28,Left Winger,5000000.0,Farton,Spain,0.0,1
2022,Top,Northport,summer,in,Cy Absent,3,19,Centre-Forward,,Without Club,,,0
2023,Top,Eastvale FC,summer,out,Ivo Testic,1,24,Centre-Back,6000000.0,Farton,Spain,,0
2023,Top,Northport,summer,out,Di Stranger,4,35,Goalkeeper,100000.0,Retired,,,0
"""
BY_DATE = """\
player_id,transfer_date,transfer_season,from_club_name,to_club_name,transfer_fee,market_value_in_eur,player_name
1,2022-08-09,22/23,Westford,Eastvale,3500000.000,2000000.000,Ivo Testic
5,2020-07-01,20/21,Aton,Beton,0.000,300000.000,Ed Onloan
5,2020-07-02,20/21,Beton,Aton,0.000,300000.000,Ed Onloan
5,2021-06-30,20/21,Aton,Beton,0.000,400000.000,Ed Onloan
"""


@pytest.fixture
def space(cli, write):
    cli.workspace.import_files(write("season.csv", SEASON), "d", season="2022/23")
    return cli.workspace


def test_each_deal_is_one_row_and_a_return_from_loan_is_none(space, cli, write):
    assert transfers(space.view()).schema == schema.TRANSFERS
    assert cli("link", write("2022.csv", BY_WINDOW)).code == 0
    moves = transfers(space.view())
    assert moves.schema == schema.TRANSFERS
    assert moves["player_id", "date", "from_league", "to_country", "kind", "fee", "value"].rows() == [
        ("fbref:ivo-testic-1999", date(2022, 7, 1), "Other", "ENG", "transfer", 3.5e6, 2e6),
        (None, date(2022, 7, 1), None, None, "free", 0, None),  # A namesake, thirteen years younger.
        ("fbref:abe-mockley-1995", date(2023, 1, 1), None, "ENG", "loan", 1e5, 9e5),
        ("fbref:ivo-testic-1999", date(2023, 7, 1), "Top", "ESP", "transfer", None, 6e6),
        (None, date(2023, 7, 1), "Top", None, "released", None, 1e5),
    ]
    assert cli("link", "--transfers", "--format", "csv").rows().height == 5


def test_later_transfers_are_hidden_from_the_past_and_undo_takes_all_back(space, write):
    space.dataset().link(write("2022.csv", BY_WINDOW))
    assert transfers(space.view().as_of("2022/23"))["date"].max() == date(2023, 1, 1)
    space.undo()
    assert transfers(space.view()).is_empty()


def test_dated_transfers_tell_a_loan_by_its_return_and_repeat_no_deal(space, write):
    space.dataset().link([write("2022.csv", BY_WINDOW), write("transfers.csv", BY_DATE)])
    moves = transfers(space.view())
    assert moves.filter(transfermarkt_id=5)["kind", "fee", "exact_date"].rows() == [
        ("free", 0, True),
        ("loan", None, True),
    ]
    assert moves.filter(transfermarkt_id=1).height == 2


def test_import_says_what_the_file_is(space, cli, write):
    refused = cli("import", write("2022.csv", BY_WINDOW), "--dataset", "new")
    assert refused.code == 2 and "these are transfers" in refused.err and "scoutline link" in refused.err
    assert "Transfers: 5 moves" in cli("import", write("2022.csv", BY_WINDOW), "--dataset", "d").out


def test_all_passports_are_kept(space):
    assert dict(space.view().profiles["player", "passports"].rows()) == {
        "Ivo Testić": ["CRO", "GER"],
        "Abe Mockley": ["ENG", "KOR"],
        "Cy Absent": ["ENG"],
    }
