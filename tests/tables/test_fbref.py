import csv
import io

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from scoutline.domain.errors import InputError

GROUPS = ["", "", "", "", "", "", "Playing Time", "Playing Time", "Performance", "Expected", "Per 90 Minutes"]
NAMES = ["Player", "Nation", "Pos", "Squad", "Age", "Born", "MP", "Min", "Gls", "xG", "Gls"]
ROWS = [
    ["Zoë Müllberg", "eng ENG", "FW,MF", "Northport", "26-078", "1996", "30", "2,160", "12", "10.5", "0.50"],
    ["Ivo Testić", "hr CRO", "DF", "Eastvale", "21-002", "2001", "10", "900", "0", "0.3", "0.00"],
]


def written(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def page(rows):
    return (
        "<html><table>"
        + "".join("<tr>" + "".join(f"<td>{c}</td>" for c in row) + "</tr>" for row in rows)
        + "</table>"
    )


CLEAN = [GROUPS, NAMES, *ROWS]
TOTAL = ["Squad Total", "", "", "", "24", "", "38", "3,420", "12", "10.8", "0.3"]
DECIMAL_COMMAS = [
    [*row[:7], *(cell.translate(str.maketrans(",.", ".,")) for cell in row[7:])] for row in CLEAN
]
RESAVED = {
    "tabs": written(CLEAN, "\t"),
    "semicolons and decimal commas": written(DECIMAL_COMMAS, ";"),
    "utf-16": written(CLEAN).encode("utf-16"),
    "windows line ends and a mark": written(CLEAN).replace("\n", "\r\n").encode("utf-8-sig"),
    "a title and empty rows": "Player stats\n\n" + written([GROUPS, NAMES, ROWS[0], [], [""] * 11, ROWS[1]]),
    "capitals": written([[c.upper() for c in GROUPS], [c.upper() for c in NAMES], *ROWS]),
    "repeated headers and totals": written([GROUPS, NAMES, ROWS[0], GROUPS, NAMES, ROWS[1], TOTAL]),
    "only the lower header": written([NAMES, *ROWS]),
    "pandas' numbering": written([[*NAMES[:-1], "Gls.1"], *ROWS]),
    "flattened": written([[f"{g} {n}".strip() for g, n in zip(GROUPS, NAMES, strict=True)], *ROWS]),
    "pandas' unnamed levels": written(
        [[f"{g or 'Unnamed: 1_level_0'}_{n}" for g, n in zip(GROUPS, NAMES, strict=True)], *ROWS]
    ),
    "worldfootballR": written(
        [[*NAMES[:6], "MP_Playing", "Min_Playing", "Gls", "xG_Expected", "Gls_Per"], *ROWS]
    ),
    "html": page(CLEAN),
}


def test_cells_are_read_as_fbref_means_them(load):
    zoe = load(written(CLEAN), season="2022-23").row(1, named=True)
    assert (zoe["minutes"], zoe["age"], zoe["nation"], zoe["goals"], zoe["xg"]) == (2160, 26, "ENG", 12, 10.5)
    assert (zoe["player_id"], zoe["positions"]) == ("fbref:zoe-mullberg-1996", ["FW", "MF"])


@pytest.mark.parametrize("how", RESAVED)
def test_a_resaved_file_gives_the_same_profiles(load, how):
    name = "download.xls" if how == "html" else "table.csv"
    assert_frame_equal(load(RESAVED[how], dataset="resaved", name=name), load(written(CLEAN)))


def test_windows_encoding(load):
    assert load(written(CLEAN[:3]).encode("cp1252"))["player"].to_list() == ["Zoë Müllberg"]


def test_excel_and_parquet(load, tmp_path):
    frame = pl.DataFrame([row[:-1] for row in ROWS], NAMES[:-1], orient="row")
    frame.write_excel(tmp_path / "t.xlsx")
    frame.write_parquet(tmp_path / "t.parquet")
    clean = load(written(CLEAN))
    assert_frame_equal(load(tmp_path / "t.xlsx", dataset="x"), clean)
    assert_frame_equal(load(tmp_path / "t.parquet", dataset="p"), clean)


def test_a_saved_page_gives_ids_season_league_and_its_commented_tables(load):
    his = '<td data-append-csv="0a1b2c3d"><a>Ivo Testić</a></td><td>Eastvale</td>'
    profile = load(
        f"""<html><title>2022-2023 Serie A Player Stats</title>
        <table><tr><th>Squad</th><th>Gls</th></tr><tr><td>Eastvale</td><td>50</td></tr></table>
        <!-- <div><table><tr><th colspan="3"></th><th colspan="2">Take-Ons</th></tr>
        <tr><th>Player</th><th>Squad</th><th>90s</th><th>Att</th><th>Succ</th></tr>
        <tr>{his}<td>10.0</td><td>20</td><td>5</td></tr></table></div> --></html>""",
        name="page.html",
    )
    assert profile["player_id", "season", "competition", "take_ons"].rows() == [
        ("fbref:0a1b2c3d", "2022/23", "Serie A", 20)
    ]


def test_bare_names_are_told_apart_by_their_order(load):
    """The layout until 2022, with only its lower header."""
    profile = load("""
        Player,Squad,90s,Tkl,TklW,Def 3rd,Att 3rd,Tkl,Att,Tkl%,Past,Press,Succ,%,Def 3rd,Mid 3rd,Att 3rd
        Ivo Testić\\Ivo-Testic,Eastvale,10,30,20,15,5,8,12,66.7,4,100,25,25,50,30,20
    """).row(0, named=True)
    wanted = {
        "tackles": 30,
        "challenges_won": 8,
        "challenges": 12,
        "pressures_won": 25,
        "pressures_final_third": 20,
    }
    assert {key: profile[key] for key in wanted} == wanted
    assert profile["player"] == "Ivo Testić"


def test_a_bare_name_out_of_its_order_is_pointed_out(load):
    load("Player,Squad,Min,Gls,Att,Recov\nIvo Testić,Eastvale,900,1,400,20\n")
    assert "Att as passes" in load.said


def test_one_column_under_two_names_is_one_metric(load):
    profiles = load("""
        Player,Squad,MP,Playing Time MP,Playing Time Min,Gls,Performance Gls
        Ivo Testić,Eastvale,10,,900,2,
        Abe Mockley,Eastvale,,20,1800,,5
    """)
    assert profiles["matches", "goals"].rows() == [(20, 5), (10, 2)]


def test_means_and_percentages_are_rebuilt_from_their_parts(load):
    profile = load("""
        Player,Nation,Squad,Born,90s,Sh,SoT,SoT%,Dist
        Ivo Testić,CRO,Eastvale,1991,9.5,4,1,25.0,22.3
        Ivo Testić,CRO,Northport,1991,14.2,2,2,100.0,34.1
    """)
    shown = profile.select(
        load.dataset.metrics[key].total()
        for key in ("shot_distance_yards", "shot_distance", "shots_on_target_pct")
    )
    assert shown.row(0) == pytest.approx((26.2, 24.0, 50), abs=0.05)


def test_tables_saved_on_different_dates(load):
    profile = load(
        "Player,Squad,Min,Gls\nIvo Testić,Eastvale,180,2\n",
        "Player,Squad,90s,Int,Clr\nIvo Testić,Eastvale,5.3,10.0,53\n",
    )
    rates = profile.select(load.dataset.metrics[key].comparable() for key in ("goals", "clearances"))
    assert rates.row(0) == pytest.approx((1, 10))
    assert "different dates" in load.said


SOCCERDATA = """
    ,,,,nation,pos,age,{0}
    ,,,,,,,{1}
    league,season,team,player,,,,,,
    ENG-Premier League,2021,Eastvale,Ivo Testić,CRO,DF,21,{2}
    INT-European Championship,2021,Croatia,Ivo Testić,Croatia,DF,21,{3}
    INT-Women's World Cup,1920,England,Zoë Müllberg,England,FW,23,{4}
"""


def test_soccerdata_tournaments_women_and_birth_years(load):
    standard = SOCCERDATA.format(
        "Playing Time,Playing Time,Performance", "born,Min,Gls", ",900,1", ",180,0", ",270,2"
    )
    defense = SOCCERDATA.format("born,90s,Tackles", ",,TklW", "1999,10,7", "1999,2,1", "1996,3,0")
    assert load(standard, defense)[
        "player_id", "season", "competition", "tournament", "gender", "tackles_won"
    ].rows() == [
        ("fbref:ivo-testic-1999", "2020/21", "Premier League", False, "men", 7),
        ("fbref:ivo-testic-1999", "2021", "European Championship", True, "men", 1),
        ("fbref:zoe-mullberg-1996", "2019", "Women's World Cup", True, "women", 0),
    ]


def test_keeper_metrics_are_unknown_for_outfield_players(load):
    profiles = load(
        "Player,Pos,Squad,Min,Gls\nAbe Mockley,GK,Eastvale,900,0\nIvo Testić,DF,Eastvale,900,1\n",
        "Player,Pos,Squad,Min,GA,SoTA,Saves\nAbe Mockley,GK,Eastvale,900,9,40,31\nIvo "
        "Testić,DF,Eastvale,4,0,0,0\n",
    )
    assert profiles["saves", "minutes"].rows() == [(31, 900), (None, 900)]
    assert not load.summary.warnings


def test_the_audit(load):
    rows = "".join(f"Abe Mock{letter},Eastvale,24,10,900,20,5,2,x\n" for letter in "abcd")
    profiles = load(
        f"Player,Squad,Age,MP,Min,Sh,SoT,Gls,Agent\n{rows}Blank Man,Eastvale,24,10,900,,,,x\n"
        "Odd Man,Eastvale,240,2,900,3,30,-1,x\nText Man,Eastvale,24,10,900,many,1,0,x"
    )
    for remark in (
        "left out: Agent",
        "full of blanks: Blank Man",
        "impossible age",
        "'-1' under Gls in row 7",
        "'many' under Sh",
    ):
        assert remark in load.said
    for remark in ("more shots on target than shots for Odd Man", "more minutes than his matches"):
        assert remark in load.said
    assert profiles.filter(player="Blank Man")["shots", "goals"].rows() == [(None, None)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("nation,pos,age,Min,GA\nCOL,GK,27,143,2\n", "no player column"),
        ("Player,Squad,Gls,Ast\nIvo Testić,Eastvale,1,2\n", "no column of minutes"),
        ("Player,Squad,Min,Gls\n", "no players' names"),
        (
            "Player,Squad,Min,Gls\n" + "".join(f"Ivo Testić,Eastvale,{n},0\n" for n in range(60, 90)),
            "table of matches",
        ),
    ],
)
def test_refusals_leave_the_dataset_as_it_was(load, content, cause):
    load(written(CLEAN))
    before = load.dataset.snapshot.manifest
    with pytest.raises(InputError, match=f"table.csv.*{cause}"):
        load(content)
    assert load.workspace.dataset("d").snapshot.manifest == before


def test_names_stay_text(load):
    profiles = load("Player,Squad,Min,Gls\n=1+1,Eastvale,900,1\n<b>x</b>,Eastvale,900,2\n")
    assert set(profiles["player"]) == {"=1+1", "<b>x</b>"}


def test_the_season_option_names_one_season_and_never_folds_several(load):
    table = "Season,Player,Squad,Min,Gls\n2021-22,Ivo Testić,Eastvale,900,1\n"
    assert load(table, season="2022")["season"].to_list() == ["2022"]
    several = load(table + "2022-23,Ivo Testić,Eastvale,800,1\n", season="2022", dataset="e")
    assert several["season"].to_list() == ["2021/22", "2022/23"]
