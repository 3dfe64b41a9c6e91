"""The layouts beside FBref's, FIFA's and Wyscout's English one. Every person and figure is made up."""

import csv
import io
import re
from datetime import date, datetime

import polars as pl
import pytest
from openpyxl import Workbook
from polars.testing import assert_frame_equal

from scoutline import InputError
from scoutline.readers.tables.formats.wyscout_languages import WHOLE_EXPORT
from scoutline.readers.tables.positions import read_positions

# For each: its source, its text, and what the first player's profile holds.
FORMATS = {
    "whoscored": (
        "Player,Team,Age,Position,Apps,Mins,Goals,SpG,KeyP,Drb,Fouled,Off,Offsides,Clear,Drb,Blocks,AvgP,PS%,Rating\n"
        "Abé Mockley,Eastvale,25,FW,18(2),1700,-,2.5,3.1,1.5,1,0.5,0.1,-,0.4,0.2,40.5,80,7.21\n",
        {"key_passes": 62, "goals": 0, "take_ons_won": 30, "dribbled_past": 8, "offsides": 10}
        | {"offsides_won": 2, "passes_completed": 648, "matches": 20, "position": "ST", "match_rating": 7.21},
    ),
    "understat": (
        "id,player_name,games,time,goals,xG,assists,xA,shots,key_passes,position,team_title,npg,npxG,xGChain,year\n"
        "517,Abé Mockley,20,1700,9,7.52,3,2.25,40,27,D F M S,Eastvale,7,6.0,11.5,2021\n",
        {"player_id": "understat:517", "season": "2021/22", "shots": 38, "penalties": 2, "xg_chain": 11.5}
        | {"positions": ["FW", "MF"]},
    ),
    "statsbomb seasons": (
        "account_id,player_id,player_name,player_known_name,team_name,season_name,player_female,primary_position,"
        "player_season_minutes,player_season_np_xg_90,player_season_op_passes_90,player_season_passing_ratio,"
        "player_season_obv_90,player_season_aerial_ratio\n"
        "1,517,Abé Mockley,,Eastvale,2023/2024,True,Left Centre Midfielder,90.125,0.9,45,0.8,-0.25,0.5\n",
        {"player": "Abé Mockley", "gender": "women", "position": "CM", "minutes": 90.125, "npxg": 0.90125}
        | {"passes_completed": 36.05, "sb_obv": -0.25 * 90.125 / 90, "sb_aerial_ratio": 50},
    ),
    "skillcorner": (
        "Player,Player ID,Birthdate,Team,Position Group,Minutes,Count Performances (Physical Check passed),"
        "Distance,Sprint Count,High Acceleration Count,PSV-99\n"
        "Abé Mockley,517,2000-03-14,Eastvale,Wide Attacker,60,1,8000,20,2,33.5\n"
        "Abé Mockley,517,2000-03-14,Eastvale,Center Forward,90,25,10000.5,8,4.2,30\n",
        {"minutes": 2310, "matches": 26, "metres_run": 258_012.5, "sprints": 220, "high_accelerations": 107}
        | {"top_speed": 30 + 3.5 * 60 / 2310, "positions": ["ST", "W"]},
    ),
    "football manager": (
        "Squad,UID,Name,Club,Nat,Position,Mins,Gls,Hdrs W/90,Dist/90,Av Rat,Pac,Fin,Nat,Pos,AP,Wage,Expires\n"
        "Senior Squad,7001,Abé Mockley,Eastvale,WAL,D (C),1800,-,2.55,11.2km,7.1,1-10,5-19,12,9,€5M - €8M,"
        '"€52,000 p/m",30/6/2027\n',
        {"team": "Eastvale", "nation": "WAL", "position": "CB", "goals": 0, "aerials_won": 51}
        | {"fm_pace": 5.5, "fm_finishing": 12, "fm_natural_fitness": 12, "fm_positioning": 9}
        | {"value": 6.5e6, "wage": 12_000, "contract_until": date(2027, 6, 30), "metres_run": 224_000},
    ),
    "wyscout export": (
        "Jugador,Equipo,Equipo durante el período seleccionado,Posición específica,Minutos jugados,xG,Pie,"
        'Asistencias/90,Pases/90,"Precisión pases, %",xA/90,Asistencias/90,Porterías imbatidas en los 90\n'
        "Abé Mockley,Faraway,Eastvale,GK,1800,0.81,izquierdo,0.05,30.5,80,0.1,1.5,6\n",
        {"team": "Eastvale", "current_team": "Faraway", "foot": "left", "xg": 0.81, "assists": 1}
        | {"key_passes": 30, "passes_completed": 488, "clean_sheets": 6},
    ),
}
# What Excel makes of a range, when it opens the file and when it saves it as text again.
AS_DATES = {"1-10": (datetime(2025, 10, 1), "01. Okt"), "5-19": (datetime(2019, 5, 1), "Mai 19")}


def in_german_excel(rows):
    def cell(text):
        return AS_DATES[text][1] if text in AS_DATES else re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", text)

    saved = io.StringIO()
    csv.writer(saved, delimiter=";").writerows([map(cell, row) for row in rows])
    return "table.csv", saved.getvalue().replace("True", "WAHR").encode("cp1252")


def as_unicode_text(rows):
    return "table.txt", "".join("\t".join(row) + "\r\n" for row in rows).encode("utf-16")


def as_workbook(rows):
    def cell(text):
        return (
            AS_DATES[text][0]
            if text in AS_DATES
            else float(text)
            if re.fullmatch(r"-?[\d.]+", text)
            else text
        )

    book, saved = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(list(map(cell, row)))
    book.save(saved)
    return "table.xlsx", saved.getvalue()


def as_web_page(rows):
    lines = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return "table.html", f"<html><body><table>{lines}</table></body></html>".encode()


@pytest.mark.parametrize("source", FORMATS)
def test_each_format_however_it_was_saved(load, source):
    text, wanted = FORMATS[source]
    clean = load(text, competition="Test League")
    assert load.dataset.source == source
    for key, value in wanted.items():
        assert clean.row(0, named=True)[key] == pytest.approx(value), key
    for save in (in_german_excel, as_unicode_text, as_workbook, as_web_page):
        name, content = save(list(csv.reader(io.StringIO(text))))
        assert (
            load(content, name=name, dataset=save.__name__, competition="Test League").to_dicts()
            == clean.to_dicts()
        )


def test_football_managers_text_file(load):
    dashes, rule = ["-"] * 13, "| " + "-" * 60 + "| \n"
    rows = [
        [
            *(
                f"{name}/90"
                for name in [
                    "Blk",
                    "Clr",
                    "Tck",
                    "Int",
                    "Drb",
                    "Shot",
                    "xA",
                    "xG",
                    "Gls",
                    "Asts",
                    "ShT",
                    "Sprints",
                    "Saves",
                ]
            ),
            "Name",
            "UID",
            "Mins",
            "Wage",
        ],
        ["1.50", *dashes[1:], "Abe Mockley", "7001", "1 800", "77 000 kr p/m"],
        [*dashes, "Ivo Testić", "7002", "-", "N/A"],
    ]
    text = "".join("| " + " | ".join(row) + " | \n" + rule for row in rows)
    profiles = load(text, name="squad.rtf")
    assert profiles.select("minutes", "blocks", "wage").rows() == [(1800, 30, None), (0, 0, None)]
    assert "no rate" in load.said
    load.workspace.currency("SEK", 0.09)
    assert load(text, name="squad.rtf")["wage"][0] == pytest.approx(77_000 * 0.09 * 12 / 52)


def test_two_sheets_of_the_same_players_are_one_table(load):
    book, saved = Workbook(), io.BytesIO()
    for row in (["UID", "Name", "Club", "Mins", "Gls"], [7001, "Abe Mockley", "Eastvale", 900, 4]):
        book.active.append(row)
    ratings = book.create_sheet("Ratings")
    for row in (["UID", "Name", "Club", "Pac"], [7001, "Abe Mockley", "Eastvale", 15]):
        ratings.append(row)
    book.save(saved)
    assert load(saved.getvalue(), name="save.xlsx").select("minutes", "goals", "fm_pace").rows() == [
        (900, 4, 15)
    ]


def test_only_a_dash_is_nothing(load):
    rows = "".join(f"Abe Mock{n},10,900,1,2,1,{cell}\n" for n, cell in enumerate(["-", "", "#DIV/0!", "1"]))
    assert load("Player,Apps,Mins,Goals,SpG,AvgP,KeyP\n" + rows)["key_passes"].to_list() == [
        0,
        None,
        None,
        10,
    ]


def test_whoscored_as_copied_from_its_pages(load):
    [him] = load(
        'R,Player,Apps,Mins,Goals,SpG,KeyP\n1,"Abe McMockleyEast Vale, 25, AM(LR)",10,900,1,2,1\n'
    ).to_dicts()
    assert (him["player"], him["team"], him["age"], him["position"]) == (
        "Abe McMockley",
        "East Vale",
        25,
        "W",
    )


@pytest.mark.parametrize(
    "header",
    [
        "Giocatore,Squadra entro i parametri stabiliti,Minuti giocati,xG,Passaggi/90,Precisione passaggi %",
        "Joueur,Équipe dans la période sélectionnée,Minutes jouées  ,xG,Passes par 90,Passes précises. %",
        "Jogador,Equipa dentro de um período de tempo seleccionado,Minutos jogados:,Golos esperados,"
        "Passes/90,Passes certos %",
        "Spieler,Team im ausgewählten Zeitraum,Gespielte Minuten,xG,Pässe pro 90,Genaue Pässe %",
    ],
)
def test_wyscout_in_other_languages(load, header):
    profiles = load(header + "\nA. Mockley,Eastvale,1800,3.81,30,80\n")
    assert profiles.select("team", "xg", "passes_completed").row(0) == ("Eastvale", 3.81, 480)
    assert load.dataset.source == "wyscout export"


def test_a_whole_wyscout_export_is_read_by_its_order_in_any_language(load, real_data):
    path = real_data / "exports/wyscout-search-results.xlsx"
    english = pl.read_excel(path).head(30)
    assert len(WHOLE_EXPORT) == english.width
    names = [
        f"Kolumna{n}x" + "/90" * ("90" in name) + ", %" * ("%" in name)
        for n, name in enumerate(english.columns)
    ]
    foreign = english.rename(
        dict(zip(english.columns, [name.replace("a90", "aXC") for name in names], strict=True))
    )
    header = english.write_csv().replace("per 90_1", "per 90")
    assert_frame_equal(load(foreign.write_csv(), dataset="foreign"), load(header))


def test_an_fbref_squad_page_takes_team_and_season_from_its_caption(load):
    page = (
        "<html><table><caption>Standard Stats <span>2024-2025 Eastvale: Championship</span> Table</caption>"
        "<tr><th>Player</th><th>Min</th><th>Gls</th></tr><tr><td>Abe Mockley</td><td>900</td><td>3</td></tr>"
        "</table></html>"
    )
    profiles = load(page, name="page.html")
    assert profiles.select("team", "season", "competition").row(0) == ("Eastvale", "2024/25", "Championship")


def test_ratings_whose_names_were_cut_to_one_word(load):
    [him] = load(
        "Name,Overall,Pace,Shooting,Passing,Dribbling,Defending,Physicality,Sprint,Shot,Long,Free,Ball,Def,Standing\n"
        "Abe Mockley,70,61,62,63,64,65,66,71,72,73,74,75,76,77\n"
    ).to_dicts()
    names = "defending sprint_speed shot_power long_shots free_kicks ball_control marking standing_tackle"
    assert [him[f"rating_{name}"] for name in names.split()] == [65, *range(71, 78)]


def test_another_encoding_is_named_and_can_be_given(load):
    content = "Player,Squad,Min,Gls\nIvo Testić,Eastvale,900,1\n".encode("cp1250")
    load(content)
    assert "Windows-1252, with names such as Ivo Testiæ" in load.said
    assert load(content, encoding="windows-1250")["player"].to_list() == ["Ivo Testić"]
    assert "Windows-1252" not in load.said
    with pytest.raises(InputError, match="not an encoding"):
        load(content, encoding="zip")


def test_understats_shots_as_soccerdata_saves_them(load):
    text = (
        "league,season,game,team,player,game_id,shot_id,xg,location_x,location_y,minute,body_part,situation,result\n"
        "ENG-Premier League,2021,2020-09-01 East-Vale-Westmere,East-Vale,Abe "
        "Mockley,1,1,0.76,0.885,0.5,9,Left Foot,,Goal\n"
        "ENG-Premier League,2021,2020-09-01 East-Vale-Westmere,Westmere,Ivo "
        "Testić,1,2,0.1,0.93,0.4,20,,Open Play,Saved Shot\n"
    )
    profiles = load(text).sort("player")
    assert profiles.select("season", "non_penalty_goals", "headed_shots").rows() == [
        ("2020/21", 0, 0),
        ("2020/21", 0, 1),
    ]
    assert load.dataset.xg.shots().rows["xg"].max() > 0.7
    assert load.dataset.match_table.select("home", "away").row(0) == ("East-Vale", "Westmere")
    assert set(load(text, season="2019/20", dataset="moved")["season"]) == {"2019/20"}


@pytest.mark.parametrize(
    ("wanted", "cells"),
    {
        "LB": "Lateral Izquierdo;Linker Verteidiger;Linksverteidiger;Terzino sinistro;Arrière "
        "gauche;LWB;Left Wing Back",
        "CB": "Defensa central;Innenverteidiger;Zagueiro;Right Centre Back;Defender - Centre-Back;D "
        "(C);Central",
        "DM": "Mediocentro Defensivo;Defensives Mittelfeld;Milieu défensif;Volante;Left Defensive Midfielder",
        "AM": "Mediapunta;Trequartista;Centre Attacking Midfielder;Offensives Mittelfeld;MOC",
        "RW": "Extremo derecho;Rechtsaußen;Ailier droit;Ala destra;Ponta-direita;Attack - Right Winger;RAMF",
        "ST": "Delantero centro;Mittelstürmer;Avant-centre;Ponta de lança;Center Forward;Second "
        "Striker;ST (C)",
        "GK": "Guarda-redes;Torhüter;P",
        "RB,LB,DM": "D/WB (RL), DM",
        "MF,FW": "MFFW;Midfielder / Forward",
    }.items(),
)
def test_positions_in_the_main_languages(wanted, cells):
    assert {cell: read_positions(cell) for cell in cells.split(";")} == dict.fromkeys(
        cells.split(";"), wanted
    )


def test_namesakes_whose_ratings_differ_are_two_men(load):
    header = "Name,Overall,Pace,Shooting,Passing,Dribbling,Defending,Physicality\n"
    rows = "Abe Mockley,70,61,62,63,64,65,66\nAbe Mockley,60,51,52,53,54,55,56\n"
    assert sorted(load(header + rows)["overall"]) == [60, 70]


def test_football_managers_tackles_with_decimals_are_a_rate(load):
    header = "UID,Name,Club,Mins,Gls,Tck,Int/90,Drb/90,Shot/90,Clr/90,Blk/90,Av Rat\n"
    profiles = load(header + "7001,Abe Mockley,Eastvale,900,4,2.50,1.00,1.00,1.00,1.00,1.00,6.90\n")
    assert "fm_tackling" not in profiles.columns
    assert profiles.select(pl.col("^tackles.*$")).max_horizontal().item() == 25


def test_fbrefs_rates_under_a_short_suffix(load):
    header = "Player,Nation,Pos,Squad,Age,Born,MP,Starts,Min,90s,Ast,PK,PKatt,CrdY,CrdR,Gls_90\n"
    assert (
        load(header + "Abe Mockley,eng ENG,FW,Eastvale,25,1998,10,10,900,10,2,0,0,1,0,0.50\n")["goals"][0]
        == 5
    )
