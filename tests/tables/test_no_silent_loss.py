"""A table is read rightly, or the import says what is wrong with it."""

import polars as pl
import pytest
from made_up_exports import export
from squad_table import squad_table

from scoutline import InputError
from scoutline.readers.grids import stacks
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import gathered
from scoutline.readers.tables.reader import read_each


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_files_of_one_layout_read_the_same_together_as_singly(tmp_path, monkeypatch, suffix):
    tables = [export(30 + n, luck=n) for n in range(5)]
    tables[2] = tables[2].with_columns(pl.col("^.*%$") / 100)
    tables[3] = tables[3].with_columns(pl.col("Goals").replace(tables[3]["Goals"][4], -1), xA=None)
    for number, rows in enumerate(tables):
        path = tmp_path / f"League{'ABCDE'[number]} 202{number}{suffix}"
        rows.write_csv(path) if suffix == ".csv" else rows.write_excel(path)
    stacked, read_stack = [], stacks.read_stack
    monkeypatch.setattr(stacks, "read_stack", lambda *a: stacked.append(read_stack(*a)) or stacked[-1])
    with gathered([tmp_path]) as sources:
        together = dict(read_each(sources, ImportOptions(), {}))
        assert [grid.cells.height for grid in stacked] == [31 + 32 + 33 + 34]
        for source in sources:
            [(_, [alone])], [found] = read_each([source], ImportOptions(), {}), together[source]
            assert found.rows.equals(alone.rows) and found.warnings == alone.warnings
        assert "'-1" in together[sources[3]][0].warnings[0]


def test_a_file_that_is_cut_off_is_refused_even_among_others(load):
    whole = export().write_csv()
    with pytest.raises(InputError, match=r"c/table\.csv: the file is cut off"):
        load(whole, export(luck=1).write_csv(), export(luck=2).write_csv()[:-30])


@pytest.mark.parametrize("kept", [150, 197])
def test_an_update_that_ends_early_drops_nobody(load, kept):
    rows = export(200)
    load(rows.write_csv(), season="2023/24")
    assert load(rows.head(kept).write_csv(), season="2023/24").height == 200
    assert f"lacks {200 - kept} players" in load.said
    load.workspace.undo()
    assert load(rows.head(kept).write_csv(), season="2023/24", overlap="replace").height == kept
    assert f"no longer lists them: {rows['Player'][kept]}" in load.said


SHOTS = "Player,Squad,Born,Min,Gls,PK,PKatt,Sh,SoT{}\nAbe Mock,Eastvale,1999,900,4,2,3,10,6{}\n"


@pytest.mark.parametrize(
    ("season", "more", "shots"),
    [
        ("2025/26", ("", ""), 7),
        ("2025/26", (",xG", ",3.1"), 10),
        ("2022/23", ("", ""), 10),
        ("2022/23", (",G/Sh", ",0.20"), 10),
        ("2022/23", (",G/Sh", ",0.40"), 7),
    ],
)
def test_fbrefs_newer_tables_count_penalties_as_shots(load, season, more, shots):
    assert load(SHOTS.format(*more), season=season)["shots"].item() == shots


def test_wyscouts_free_kicks_include_shots(load):
    rows = export().with_columns(**{"Free kicks per 90": 1.0, "Direct free kicks per 90": 0.25})
    him = load(rows.write_csv()).row(0, named=True)
    assert 90 * him["free_kick_passes"] / him["minutes"] == pytest.approx(0.75)


def test_a_season_that_the_ages_contradict_is_asked_about(load):
    rows = "".join(f"Abe Mock{chr(97 + n)},Eastvale,{20 + n}-300,{2004 - n},900,1\n" for n in range(12))
    text = "Player,Squad,Age,Born,Min,Gls\n" + rows
    with pytest.raises(InputError, match=r"labelled 2021/22, but .* in 2024/25"):
        load(text, name="standard 2021-22.csv")
    assert load(text, name="standard 2021-22.csv", season="2024/25").height == 12
    assert "ages" not in load.said


def test_impects_rows_of_positions_add_up(load):
    profiles = load("""
        playerId,commonname,squadName,leg,position,playDuration,matchShare,GOALS,PXT_SCORE,Competition
        70,Abe Mock,Eastvale,LEFT,DEFENSE_MIDFIELD,60000,10,0.2,0.6,Topliga - 25/26
        70,Abe Mock,Eastvale,LEFT,CENTRAL_DEFENDER,30000,5,0.4,0.3,Topliga - 25/26
        """)
    assert profiles["team", "competition", "season", "foot", "positions", "minutes"].rows() == [
        ("Eastvale", "Topliga", "2025/26", "left", ["DM", "CB"], 1500)
    ]
    assert profiles["goals", "pxt_score"].row(0) == pytest.approx((4, 0.5))


def test_impects_portal_gives_minutes_from_the_share_of_matches(load):
    profiles = load("Name,Team,Match Share,Goals (28),Number of Ground Duels\nAbe Mock,Eastvale,10,0.5,4\n")
    assert profiles["minutes", "goals", "number_of_ground_duels"].rows() == [(900, 5, 40)]


def test_one_match_is_not_a_season(load):
    with pytest.raises(InputError, match="table of matches, not of seasons"):
        load("match_id,team,player_name,stat_minutesPlayed,stat_touches\n7,Eastvale,Abe Mock,90,44\n")


def test_football_managers_newer_headers(load):
    profiles = load("""
        Player;Unique ID;Club;Minutes;Goals;Assists;Headers Won per 90;My tag
        Abe Mock;2000123;Eastvale;900;4;2;1.5;watch
        """)
    assert profiles["player_id", "goals", "assists", "aerials_won"].rows() == [("fm:2000123", 4, 2, 15)]


def test_a_rate_or_a_percentage_without_its_whole_is_kept_as_it_stands(load, tmp_path):
    (tmp_path / "m.toml").write_text('[columns]\nEfforts = "per_match -> shots"\nOk = "percent -> pass_pct"')
    profiles = load("Name,Minutes,Goals,Efforts,Ok\nAbe Mock,900,3,1.5,81\n", mapping=tmp_path / "m.toml")
    assert profiles["efforts", "ok"].rows() == [(1.5, 81)]
    assert (
        "Efforts, Ok cannot be turned into totals, because there is no column of matches, passes" in load.said
    )


def test_one_more_column_among_plain_totals_is_not_asked_about(load):
    rows = squad_table(6).with_columns(Threat=pl.Series([0.4, 3.1, 1.2, 7.5, 0.9, 2.2]))
    assert load(rows.write_csv())["threat"].sum() == pytest.approx(15.3)


def test_prices_in_the_wrong_unit_are_all_unknown(load):
    rows = export().with_columns(pl.col("Market value") * 100)
    assert not load(rows.write_csv())["value"].count() and "another unit" in load.said


def test_names_and_ids_as_a_spreadsheet_or_a_typist_leaves_them(load):
    profiles = load("""
        Player,Player id,Team,Minutes,Goals
        Ivo Testic\u0301,"7,001",EASTVALE,900,1
        Abe Mock,7002.0,Eastvale,900,2
        Cy Mock,7003,Eastvale,900,3
        """)
    assert profiles["player_id", "player", "team"].row(0) == ("table:7001", "Ivo Testi\u0107", "Eastvale")
