"""The latest word on a player and period stands."""

import polars as pl
import pytest
from made_up_exports import HIM, export, later, shots
from squad_table import edited, squad_table

from scoutline import InputError
from scoutline.importing import tables_build

SEASON = {"season": "2023/24"}
MINUTES = "Minutes played"


def minutes(dataset):
    return sorted(dataset.profiles["player", "minutes"].rows())


def as_in(rows):
    return sorted(rows["Player", MINUTES].rows())


def test_a_typo_is_corrected(bring):
    bring(edited(export(), HIM, **{MINUTES: 16090}), **SEASON)
    data = bring(export(), **SEASON)
    assert data.source == "wyscout export"
    assert minutes(data) == as_in(export())
    assert "0 new, 40 updated and 0 gone" in str(bring.summary)


def test_an_update_with_a_column_less_says_so(bring):
    bring(export(), **SEASON)
    data = bring(later(export()).drop("Shots per 90"), **SEASON)
    assert minutes(data) == as_in(later(export())) and data.profiles["shots"].count() == 40
    assert "The update lacks Shots" in str(bring.summary)


def test_an_earlier_file_brought_again_is_the_latest_word(bring):
    dearer = edited(export(), HIM, **{"Market value": 9e6})
    assert [bring(rows).find(HIM)["value"] for rows in (export(), dearer, export())] == [1e6, 9e6, 1e6]


@pytest.mark.parametrize("weeks", [1, -1])
@pytest.mark.parametrize(
    ("first", "name", "second", "filed_as"),
    [
        ({}, "Search results (2).csv", {}, ("undated", "Search results")),
        (SEASON, "Search results (2).csv", {}, ("2023/24", "Search results")),
        (SEASON | {"competition": "Topliga"}, "Topliga 14 March 2025.csv", {}, ("2023/24", "Topliga")),
        ({}, "Topliga 2023-24.csv", {}, ("2023/24", "Topliga")),
        (
            SEASON | {"competition": "Topliga"},
            "x.csv",
            SEASON | {"competition": "Northern Topliga"},
            ("2023/24", "Northern Topliga"),
        ),
    ],
)
def test_an_update_is_known_by_its_rows(bring, weeks, first, name, second, filed_as):
    bring(export(), **first)
    data = bring(newer := later(export(), weeks), name, **second)
    assert minutes(data) == as_in(newer)
    assert set(data.profiles["season", "competition"].rows()) == {filed_as}
    assert data.imports().rows["season", "competition"].row(-1) == filed_as
    assert ("filed as 'undated'" in str(bring.summary)) == ("undated" in filed_as)


@pytest.mark.parametrize("weeks", [0, 3])
def test_a_man_who_moved_is_not_doubled(bring, weeks):
    bring(export(), **SEASON)
    data = bring(newer := edited(later(export(), weeks), HIM, Team="Abroad"), **SEASON)
    assert minutes(data) == as_in(newer)
    assert data.find(HIM)["teams"] == ["Abroad"]
    assert bring.summary.changes == {"new": 0, "updated": 40, "gone": 0}


def test_a_corrected_name_or_height_does_not_double_him(bring):
    bring(edited(export(), HIM, Player="A. Kassym"), **SEASON)
    newer = edited(edited(later(export()), HIM, Player="A. Kasym"), "Made Up001", Height=176)
    assert minutes(bring(newer.head(3), **SEASON)) == as_in(pl.concat([newer.head(3), export().slice(3)]))


def test_an_update_stays_womens_football(bring):
    bring(export().drop("Height"), gender="women")
    assert set(bring(later(export()).drop("Height")).profiles["gender"]) == {"women"}


def test_a_sheet_that_numbers_its_rows_afresh(bring):
    bring(squad_table(40).with_row_index("id", 1), **SEASON)
    newer = squad_table(40).reverse().with_columns(pl.col("Minutes") + 90)
    data = bring(newer.with_row_index("id", 1), **SEASON)
    assert minutes(data) == sorted(newer["Player", "Minutes"].rows())


def test_a_game_update_replaces_the_ratings(bring):
    ratings = dict.fromkeys(["pace", "shooting", "passing", "dribbling", "defending", "physic"], 70)
    cards = pl.DataFrame({"sofifa_id": [901, 407], "short_name": ["I. Testić", "B. Two"]}).with_columns(
        player_positions=pl.lit("ST"), age=25, potential=90, **ratings
    )
    bring(cards.with_columns(overall=88, club_name=pl.lit("Eastvale")), "players_21.csv")
    data = bring(cards.with_columns(overall=83, club_name=pl.lit("Northport")), "players_21.csv")
    assert data.profiles["teams", "overall"].rows() == [(["Northport"], 83)] * 2


def test_a_file_under_another_season_moves(bring):
    bring(export(), season="2022/23")
    assert bring(export(), **SEASON).seasons == ["2023/24"]
    assert bring(export()).seasons == ["2023/24"]
    assert bring(export().reverse(), season="2021/22").seasons == ["2021/22"]


def test_those_whom_the_same_list_lacks_are_gone(bring):
    bring(export(40), **SEASON)
    assert minutes(bring(newer := later(export(43)).tail(41), **SEASON)) == as_in(newer)
    assert bring.summary.changes == {"new": 3, "updated": 38, "gone": 2}


@pytest.mark.parametrize(
    "part", [pl.col("Age") < 24, pl.col("Team") != "Club 3", pl.col("Position") != "CF"], ids=str
)
def test_a_part_updates_its_own_players_and_drops_nobody(bring, part):
    bring(export(), "Topliga.csv", **SEASON)
    newer = later(export()).filter(part)
    assert minutes(bring(newer, "Search results.csv", **SEASON)) == as_in(export().update(newer, on="Player"))


def test_an_update_with_fewer_columns_keeps_the_other_rates(bring):
    bring(edited(export(), HIM, **{MINUTES: 16090}), **SEASON)
    data = bring(export().drop("Crosses per 90"), **SEASON)
    assert minutes(data) == as_in(export())
    him = data.find(HIM)
    assert 90 * him["crosses"] / him["minutes"] == pytest.approx(export()["Crosses per 90"][0], abs=0.01)


def test_another_season_of_the_same_players_is_added(bring):
    bring(export(), "Topliga 2022.csv")
    assert bring(export(luck=1), "Topliga 2023.csv").profiles.height == 80


@pytest.mark.parametrize("names", [("Topliga", "Northern Cup"), ("Apertura", "Clausura")])
def test_another_competition_adds_up(bring, names):
    bring(export(), f"{names[0]} 2023-24.csv")
    other = export(luck=1).with_columns(pl.col(MINUTES, "Matches played") // 4)
    data = bring(other, f"{names[1]} 2023-24.csv")
    assert data.profiles["minutes"].sum() == export()[MINUTES].sum() + other[MINUTES].sum()


def test_where_the_rows_do_not_tell_the_user_is_asked(bring):
    bring(export(), "Topliga 2023-24.csv")
    with pytest.raises(InputError) as asked:
        bring(export(luck=1))
    assert asked.value.field == "overlap"
    assert minutes(bring(export(luck=1), overlap="replace")) == as_in(export(luck=1))
    both = bring(export(luck=2), overlap="add", **SEASON).profiles["minutes"].sum()
    assert both == export(luck=1)[MINUTES].sum() + export(luck=2)[MINUTES].sum()


def test_a_mapping_is_remembered_and_may_change_the_kind(bring, tmp_path):
    week = squad_table(30).rename({"Minutes": "On grass"})
    (mapping := tmp_path / "mine.toml").write_text('[columns]\n"On grass" = "ignore"\n"Passes" = "total"\n')
    assert bring(week, "mine.csv", mapping=mapping).kind == "attributes"
    mapping.write_text('[columns]\n"On grass" = "minutes"\n')
    assert bring(week, "mine.csv", mapping=mapping).kind == "tables"
    mapping.unlink()
    for dataset in ("d", "another"):
        data = bring(week.with_columns(pl.col("On grass") + 90), "mine.csv", dataset)
        assert sorted(data.profiles["minutes"]) == sorted(week["On grass"] + 90)


def counted(dataset):
    goals = dataset.match_table["home_goals", "away_goals"].sum().sum_horizontal().item()
    return dataset.snapshot.table("shots").height, dataset.match_table.height, goals


@pytest.mark.parametrize(
    "corrected",
    [pl.col("player").str.replace("Man", "Mann"), pl.col("x") - 1, pl.col("minute") + 1],
    ids=["name", "place", "minute"],
)
def test_corrected_shots_count_once(bring, corrected):
    bring(shots())
    assert counted(bring(shots().with_columns(corrected))) == (40, 2, 6)
    assert counted(bring(shots().with_columns(corrected).tail(39))) == (39, 2, 5)


def test_shots_read_in_other_units_count_once(bring, tmp_path):
    for pitch in ("percent", "metres"):
        (mapping := tmp_path / "pitch.toml").write_text(f'pitch = "{pitch}"')
        data = bring(shots(), mapping=mapping)
    assert counted(data) == (40, 2, 6)
    assert sorted(data.snapshot.table("shots")["x"]) == pytest.approx(sorted(shots()["x"]), abs=1e-3)


@pytest.mark.parametrize("teams", [("Eastvale", "Northport"), ("Westmere", "Southby")])
def test_each_season_may_number_its_matches_from_one(bring, teams):
    bring(shots(), season="2023")
    assert counted(bring(shots(1, teams), season="2024")) == (80, 4, 12)
    assert counted(bring(shots(1, teams).with_columns(pl.col("x") - 1), season="2024")) == (80, 4, 12)


def test_each_teams_shots_are_parts_of_one_match(bring):
    for team in ("Eastvale", "Northport"):
        data = bring(shots().filter(team=team), season="2023")
    assert counted(data) == (40, 2, 6)


def test_a_grown_table_of_shots_with_no_matches(bring):
    loose = shots().select("x", "y", "goal")
    bring(loose.head(30))
    assert bring(loose).snapshot.table("shots").height == 40


def test_in_a_large_dataset_only_newcomers_are_compared(bring, monkeypatch):
    def with_a_debut(dataset):
        bring(export(60), "Topliga 2022-23.csv", dataset)
        bring(export(60, luck=1).tail(59), "Topliga 2023-24.csv", dataset)
        data = bring(later(export(60, luck=1)), "Topliga 2023-24.csv", dataset)
        return data.view.table("stints"), data.profiles

    stints, profiles = with_a_debut("whole")
    assert profiles.filter(player=HIM)["player_id"].n_unique() == 1
    calls, find = [], tables_build.find_newcomers
    monkeypatch.setattr(tables_build, "MANY_STINTS", 100)
    monkeypatch.setattr(
        tables_build, "find_newcomers", lambda *a: calls.append(a[2].null_count()) or find(*a)
    )
    again = with_a_debut("in part")
    assert calls == [1] and again[0].equals(stints) and again[1].equals(profiles)
