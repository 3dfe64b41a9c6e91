import polars as pl
import pytest
from polars.testing import assert_frame_equal

from scoutline.domain.errors import InputError


def minutes_of(profiles, name):
    return sorted(profiles.filter(player=name)["minutes"])


def test_seven_leagues_without_ids(load, real_data):
    profiles = load(real_data / "fbref/seven-leagues-2022-23")
    assert minutes_of(profiles, "João Cancelo") == [2286]
    assert minutes_of(profiles, "Valery") == [967, 2542]
    assert minutes_of(profiles, "Vitinha") == [1561, 2446]
    assert len(minutes_of(profiles, "Rodri")) == 2
    jorginho = profiles.filter(player="Jorginho").select(load.dataset.metrics["shot_distance_yards"].total())
    assert jorginho.item() == pytest.approx(26.2, abs=0.05)
    assert profiles.filter(player="Thijs Dallinga")["goals", "passes"].rows() == [(12, None)]
    assert "Thijs Dallinga" in load.said


def test_two_tools_give_the_same_season(load, fbref, real_data):
    theirs = load(real_data / "fbref/worldfootballR-2023-24")
    assert theirs.filter(player="Abdel Abqar")["player_id"].item() == "fbref:2bc7f211"
    both = theirs.join(fbref.imported_profiles, on=["player", "team", "season"])
    assert both.height > 0.99 * theirs.height
    for metric in load.dataset.metrics:
        if metric.kind != "ratio":
            ours, other = both[metric.key], both[f"{metric.key}_right"]
            assert ours.count() > 100
            assert ((ours - other).abs() <= 1 + 0.05 * ours.abs()).mean() > 0.99, metric.key


def test_people_are_followed_across_seasons(fbref):
    profiles = fbref.imported_profiles
    careers = (
        profiles.filter(pl.col("player").is_in(["Rodri", "Vitinha"]), ~pl.col("tournament"))
        .group_by("player_id")
        .agg("team")
    )
    assert sorted(sorted(set(teams)) for teams in careers["team"]) == [
        ["Atlético Madrid", "Manchester City"],
        ["Betis"],
        ["Marseille"],
        ["Paris S-G", "Wolves"],
    ]
    assert not profiles.select("player_id", "season").is_duplicated().any()
    # FBref gives Manchester City 65.2% of the ball in 2022/23.
    assert profiles.filter(player="Erling Haaland", season="2022/23")["possession"].item() == pytest.approx(
        0.652, abs=0.03
    )


@pytest.mark.parametrize(
    ("file", "season", "player", "goals"),
    [
        ("get-table-as-csv-2022-23.csv", "2022/23", "Erling Haaland", 36),
        ("sportsref_download.xls", "2020/21", "Aaron Cresswell", 0),
        ("kaggle-merged-2025-26.csv.gz", "2025/26", "Erling Haaland", 5),
        ("kaggle-semicolons-2022-23.csv", "2022/23", "Erling Haaland", 25),
    ],
)
def test_odd_files(load, real_data, file, season, player, goals):
    assert load(real_data / "fbref/odd" / file).filter(player=player)["season", "goals"].rows() == [
        (season, goals)
    ]


def test_the_unknown_layout_has_its_rates_found(load, real_data):
    load(real_data / "fbref/odd/kaggle-semicolons-2022-23.csv")
    lines = dict(line.split(" = ") for line in load.summary.mapping.splitlines() if line.startswith('"'))

    def taken_as(form):
        return {column.strip('"') for column, meaning in lines.items() if meaning.startswith(f'"{form}')}

    assert taken_as("total") == {"Starts", "Goals"}
    assert taken_as("average") == {"G/Sh", "G/SoT", "ShoDist"}
    assert len(taken_as("percent")) == 9


def test_the_export_resaved_by_excel(load, real_data):
    clean, resaved = (
        load(real_data / "exports" / file, dataset=file[:9], competition="League")
        for file in ("wyscout-search-results.xlsx", "wyscout-resaved-by-excel.csv")
    )
    assert_frame_equal(clean, resaved)
    assert len(minutes_of(clean, "A. Aldeanza")) == 2


def test_both_fifa_layouts_agree(load, fifa, real_data):
    raw = load(real_data / "fifa/sofifa-raw-21.zip")
    both = raw.join(fifa.imported_profiles, on=["player_id", "season"])
    assert fifa.imported_profiles.height == 18_944
    for column in ["height", "weight", "foot", *(metric.key for metric in fifa.metrics)]:
        assert both[column].eq_missing(both[f"{column}_right"]).mean() > 0.9, column


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("fbref/odd/no-player-column.csv", "no player column"),
        ("fifa/no-skill-columns-23.csv.zip", "no skill columns"),
    ],
)
def test_files_to_refuse(load, real_data, file, cause):
    with pytest.raises(InputError, match=cause):
        load(real_data / file)
