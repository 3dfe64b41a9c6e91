"""Typed names and stored records. Every player and club here is made up."""

import polars as pl
import pytest
from msgspec.structs import replace

from scoutline import Workspace
from scoutline.data.recognising import Typed, find_again, identify, person_of

EXPORT = """\
Player,Full name,Team,Position,Age,Nation,Height,Minutes,Goals,Shots
M. Tarrow,Mason Tarrow,Eastvale City,AM,24,England,181,2000,5,30
S. Berkwijn,Steven Berkwijn,Northport,LW,26,Netherlands,178,1900,9,50
Tinícius Júnior,Tinícius José de Fakeira Júnior,Westmere United,LW,23,Brazil,176,2500,15,80
K. Nori,Kaito Nori,Southby,ST,23,Japan,174,900,4,20
K. Nori,Kenta Nori,Southby,CB,23,Japan,175,1500,1,6
Olisson Becke,Olisson Ramsés Becke,Northport,GK,31,Brazil,191,3000,0,0
A. Ødevik,Anthony Ødevik,Eastvale City,CM,19,Norway,180,700,1,9
Sol Heung-Bin,Heung-Bin Sol,Westmere United,RW,30,South Korea,183,2100,11,60
"""
FBREF = """\
Player,Nation,Pos,Squad,Born,MP,Min,Gls
Olisson,BRA,GK,Northport FC,1992,33,2970,0
Mason Tarrow,ENG,MF,Eastvale,1999,25,1950,5
Morgan Tarrow,ENG,MF,Eastvale,2000,2,30,0
Sol Heung-bin,KOR,FW,Westmere Utd,1993,25,2050,11
"""


def dataset(folder, text):
    (folder / "table.csv").write_text(text, "utf-8")
    Workspace(folder / "ws").import_files(folder / "table.csv", "d", season="2023/24")
    return Workspace(folder / "ws").dataset("d").view


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return dataset(tmp_path_factory.mktemp("people"), EXPORT)


def record(data, full_name):
    return person_of(data.profiles.filter(pl.col("full_name").str.starts_with(full_name)).row(0, named=True))


def test_names_as_agents_write_them(data):
    meant = {
        Typed("tarrow"): "Mason",
        Typed("Tinicius Jr"): "Tinícius",
        Typed("Antony Odevik", "Eastvale"): "Anthony",
        Typed("Heung Bin Sol", "Westmere Utd"): "Heung-Bin",
        Typed("Steven Berkwyn", "Northport FC"): "Steven",
        Typed("K. Nori", position="ST"): "Kaito",
        Typed("Anthony Ødevik", "Eastvale City U19"): "Anthony",
        Typed("Mason Tarrow", age=27): "Mason",
    }
    found = [match.sure and match.sure.full_name.split()[0] for match in identify(data, list(meant))]
    assert found == list(meant.values())


@pytest.mark.parametrize(
    ("typed", "candidates"),
    [
        (Typed("Nori"), 2),
        (Typed("Mason Tarrow", "Faraway"), 1),
        (Typed("Cuchi Berkwijn"), 1),
        (Typed("Tony Odevik"), 1),
    ],
)
def test_in_doubt_the_user_is_asked(data, typed, candidates):
    [match] = identify(data, [typed])
    assert (match.sure, len(match.candidates)) == (None, candidates)


@pytest.mark.parametrize(
    "typed",
    [
        Typed("Steven Tarrow", "Eastvale City"),
        Typed("M. Tarrow", "Eastvale City U18"),
        Typed("S. Berkwijn", "Northport Women"),
        Typed("Mason Tarrow", age=17),
        Typed("Mason Tarrow", position="GK"),
        Typed("Kaito Nori", position="CB"),
        Typed("?"),
    ],
    ids=str,
)
def test_what_rules_a_man_out(data, typed):
    [match] = identify(data, [typed])
    assert (match.sure, match.candidates) == (None, ())


def test_a_record_does_not_pass_to_the_namesake_who_gets_his_id(data, tmp_path):
    striker, defender = record(data, "Kaito"), record(data, "Kenta")
    rows = "".join(line for line in EXPORT.splitlines(keepends=True) if "Kaito" not in line)
    now = dataset(tmp_path, rows.replace("Full name", "Note"))
    heir = now.find("K. Nori")["player_id"]
    found = find_again(now, [replace(man, player_id=heir, full_name=None) for man in (striker, defender)])
    assert [him and him.position for him in found] == [None, "CB"]


def test_a_respelt_name_and_a_disputed_height_rule_nobody_out(data, tmp_path):
    now = dataset(tmp_path, EXPORT.replace("Berkwijn", "Berkwyn").replace("178", "184"))
    assert find_again(now, [record(data, "Steven")])[0].player == "S. Berkwyn"


def test_records_follow_their_men_to_another_provider_and_back(data, tmp_path):
    fbref, stored = dataset(tmp_path, FBREF), [record(data, name) for name in ("Olisson", "Mason", "Heung")]
    found = find_again(fbref, [*stored, record(data, "Steven")])
    assert [him and him.player for him in found] == ["Olisson", "Mason Tarrow", "Sol Heung-bin", None]
    assert find_again(data, [*found[:3], person_of(fbref.find("Morgan Tarrow"))]) == [*stored, None]


def test_no_names_give_no_answers(data):
    assert identify(data, []) == find_again(data, []) == []
