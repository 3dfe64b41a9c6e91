import random
from datetime import date

import pytest

from scoutline.domain.errors import InputError

WYSCOUT = (
    "Player,Team,Team within selected timeframe,Position,Age,Market value,Contract expires,Minutes played,"
    'Passport country,Foot,Height,On loan,Aerial duels per 90,"Aerial duels won, %",Aerial duels per 90\n'
)


def test_a_wyscout_export(load):
    keeper, back = load(
        WYSCOUT + 'A. Mockley,Faraway,Eastvale,GK,25,0,,900,"Wales, England",unknown,0,no,0.5,80,0.4\n'
        'B. Testić,Eastvale,Eastvale,"RCB3, RWB",24,3000000,2027-06-30,1800,Croatia,left,188,yes,4,50,0\n',
        name="Eredivisie 2023-24.csv",
    ).to_dicts()
    assert (keeper["team"], keeper["competition"], keeper["season"]) == ("Eastvale", "Eredivisie", "2023/24")
    assert (keeper["value"], keeper["height"], keeper["foot"], keeper["keeper_aerials"]) == (
        None,
        None,
        None,
        4,
    )
    assert (back["aerials"], back["aerials_won"], back["keeper_aerials"]) == (80, 40, None)
    assert (back["positions"], back["value"], back["on_loan"]) == (["CB", "RB"], 3e6, True)
    assert back["contract_until"] == date(2027, 6, 30)


def test_wyscouts_shots_lose_their_penalties(load):
    [taker] = load(
        "Player,Team within selected timeframe,Minutes played,Goals,Non-penalty goals,Shots,"
        '"Shots on target, %",Penalties taken\nA. Mockley,Eastvale,900,7,4,24,50,4\n'
    ).to_dicts()
    assert (taker["shots"], taker["shots_on_target"], taker["penalty_goals"]) == (20, 8, 3)


def test_five_hundred_rows_were_probably_cut_off(load):
    load(WYSCOUT + "".join(f"A. Mock{n},X,X,CF,25,0,,900,Wales,left,180,no,1,50,0\n" for n in range(500)))
    assert "exactly 500 rows" in load.said


def test_wyscout_leagues_merge_a_mover_and_not_a_namesake(load):
    row = "A. Mockley,{},{},CF,25,0,,{},Wales,left,{},no,1,50,0\n".format
    load(WYSCOUT + row("Northport", "Eastvale", 900, 180), name="first.csv")
    load(WYSCOUT + row("Northport", "Eastvale", 900, 180), name="first again.csv")
    profiles = load(
        WYSCOUT + row("Northport", "Northport", 600, 180) + row("Westmere", "Westmere", 700, 181),
        name="second.csv",
    )
    assert sorted(profiles["minutes"]) == [700, 1500]


DETAILS = "Crossing,Finishing,Dribbling,Curve,Agility,GK Diving"


@pytest.mark.parametrize(
    ("name", "content", "wanted"),
    [
        (
            "data.csv",
            ",ID,Name,Photo,Overall,Club,Value,Weak Foot,Position,Contract Valid "
            f"Until,Height,Weight,ST,{DETAILS}\n0,77,A. "
            "Mockley,https://x.example/players/4/19/77.png,80,Eastvale,€103.5M,4 ★,RS,2021,"
            '"5\'7""",159lbs,89+3,70,89+3,75,60,61,9\n',
            {
                "player_id": "sofifa:77",
                "value": 103_500_000,
                "height": 170,
                "weight": 72,
                "weak_foot": 4,
                "position": "ST",
            }
            | {
                "rating_finishing": 89,
                "rating_close_dribbling": 75,
                "rating_keeper_diving": None,
                "season": "2018/19",
            },
        ),
        (
            "fc25.csv",
            "Rank,Name,OVR,PAC,SHO,PAS,DRI,DEF,PHY,Dribbling,Position,Alternative "
            "positions,Height,League,Team,url\n"
            '1,Zoë Müllberg,88,90,80,70,85,40,60,87,LM,"ST, CAM","170cm / 5\'7""",Liga F,Eastvale,'
            "https://x.example/ratings/player-ratings/zoe-mullberg/123\n",
            {
                "player_id": "sofifa:123",
                "season": "2024/25",
                "gender": "women",
                "positions": ["LW", "ST", "AM"],
            }
            | {"rating_dribbling": 85, "rating_close_dribbling": 87, "height": 170},
        ),
        (
            "cards.csv",
            "Name,Rating,Position,Club,Pace,Shooting,Passing,Dribbling,Defending,Physical,Value\nA. "
            "Mockley,80,GK,Eastvale,81,82,83,84,45,86,€0\n",
            {"overall": 80, "rating_keeper_reflexes": 84, "rating_pace": None, "value": None},
        ),
        (
            "male_players.csv",
            "player_id,fifa_version,fifa_update,short_name,player_positions,overall,dob,club_loaned_from,"
            "pace,shooting,passing,dribbling,defending,physic,defending_marking_awareness\n"
            "77,23,9,A. Mockley,CB,81,2000-07-01,Westmere,60,40,50,55,82,80,83\n"
            "77,23,1,A. Mockley,CB,79,2000-07-01,,60,40,50,55,80,80,81\n",
            {"season": "2022/23", "overall": 81, "age": 22, "on_loan": True, "rating_marking": 83},
        ),
    ],
)
def test_fifa_layouts(load, name, content, wanted):
    [profile] = load(content, name=name).to_dicts()
    assert {key: profile.get(key) for key in wanted} == wanted


def test_a_fifa_table_with_no_skills_is_refused(load):
    with pytest.raises(InputError, match="no skill columns"):
        load("ID,Name,Age,Overall,Potential,Weak Foot\n77,A. Mockley,27,87,88,4\n")


def strange_table():
    """The headers give nothing away. Each column is made in a known way."""
    chance = random.Random(0)
    lines = ["Spieler;Verein;Position;Alter;Spiele;Minuten;Aa;Bb;Cc;Dd;Ee;Ff;Notiz"]
    for number in range(120):
        matches = chance.randint(2, 34)
        minutes = matches * chance.randint(40, 90)

        def count(rate, minutes=minutes):
            return round(minutes / 90 * rate * chance.uniform(0.3, 1.7))

        cells = [
            count(3),
            f"{count(9) / 37:.2f}",
            f"{90 * count(2) / minutes:.2f}",
            f"{count(2) / matches:.2f}",
        ]
        cells += [f"{chance.uniform(50, 90):.1f}%", chance.randint(1, 20), "gut"]
        lines.append(
            f"Mock {number};Eastvale;Centre-Back;24;{matches};{minutes};"
            + ";".join(map(str, cells)).replace(".", ",")
        )
    return "\n".join(lines) + "\n"


def test_an_unknown_table_is_worked_out_from_its_numbers(load):
    assert set(load(strange_table())["position"]) == {"CB"}
    forms = {
        "Spieler": "player",
        "Minuten": "minutes",
        "Aa": "total",
        "Bb": "total",
        "Cc": "per90",
        "Dd": "per_match",
    }
    for column, form in (forms | {"Ee": "percent", "Ff": "average", "Notiz": "ignore"}).items():
        assert f'"{column}" = "{form}"' in load.summary.mapping


def test_the_mapping_file_can_be_corrected_and_passed_back(load):
    first = load(strange_table())
    path = load.workspace.folder / "mappings" / "d.toml"
    assert str(path) in load.said
    assert load(strange_table(), mapping=path).equals(first)
    path.write_text(
        path.read_text().replace('"Aa" = "total"', '"Aa" = "total -> shots"').replace('"average"', '"ignore"')
    )
    corrected = load(strange_table(), mapping=path)
    assert corrected["shots"].to_list() == first["aa"].to_list()
    assert not {"aa", "ff"} & set(corrected.columns)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ('[columns]\n"Aa" = "sum"', "'sum' is not one of"),
        ('[columns]\n"Zz" = "total"', "does not have: Zz"),
        ('[columns]\n"Aa" = "percent -> shots"', "cannot be read as percent"),
        ("Aa: total", "line 1"),
    ],
)
def test_a_faulty_mapping_is_explained(load, tmp_path, mapping, cause):
    (tmp_path / "m.toml").write_text(mapping)
    with pytest.raises(InputError, match=f"m.toml.*{cause}"):
        load(strange_table(), mapping=tmp_path / "m.toml")


def test_a_mapping_adds_a_column_to_a_known_layout(load, tmp_path):
    (tmp_path / "m.toml").write_text('[columns]\n"Grade" = "average"')
    profiles = load(
        "Player,Squad,Min,Gls,Ast,xG,Grade\nAbe Mockley,Eastvale,900,1,2,0.5,7.5\n",
        mapping=tmp_path / "m.toml",
    )
    assert (profiles["grade"][0], load.dataset.source) == (7.5, "fbref")
