"""A table of no known layout is read rightly, or the user is asked."""

import numpy as np
import polars as pl
import pytest

from scoutline import InputError
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import gathered
from scoutline.readers.tables.reader import read_each
from scoutline.web import tasks
from scoutline.web.served import ServedWorkspace

RATES = {"shots": 1.4, "passes": 42, "tackles": 1.8, "interceptions": 1.1, "key_passes": 1.0, "fouls": 1.2}


def league(rng, size, least_matches=1):
    """Totals, as a provider would count them."""
    matches = rng.integers(least_matches, 35, size)
    minutes = np.round(matches * np.clip(rng.normal(35 + 1.5 * matches, 15), 10, 90))
    counts = {
        key: rng.poisson(rate * rng.lognormal(0, 0.45, size) * minutes / 90) for key, rate in RATES.items()
    }
    xg = rng.gamma(counts["shots"] + 1e-9, 0.11)
    return pl.DataFrame(
        {"Player": [f"Abe Mock{n}" for n in range(size)], "Games": matches, "Mins": minutes}
        | counts
        | {"xg": xg}
    )


def read(tmp_path, table):
    table.write_csv(tmp_path / "table.csv")
    with gathered([tmp_path / "table.csv"]) as [source]:
        return dict(read_each([source], ImportOptions(), {}))[source][0]


def outcome(tmp_path, seed, size):
    """Of one known table, written again in some form and perhaps under headers that say nothing."""
    rng, keys = np.random.default_rng(seed), [*RATES, "xg"]
    truth = league(rng, size, rng.choice([1, 15]))
    decimals = int(rng.choice([1, 2, 2, 4]))
    over = (1, truth["Mins"] / 90, truth["Games"])[seed % 3]
    names = dict(zip(keys, keys if rng.random() < 0.3 else [f"Kennwert {c}" for c in "ABCDEFG"], strict=True))
    written = ((pl.col(key) / over).round(decimals).alias(name) for key, name in names.items())
    table = read(tmp_path, truth.select("Player", "Games", "Mins", *written))
    if table.layout.unsure:
        return "asked"
    rules = {column.name: rule for column, rule in table.layout.rules.items()}
    for key, name in names.items():
        if not rules[name].key:
            return f"{name} left out"
        rates = table.rows.select(table.layout.metric(rules[name].key).comparable()).to_series()
        rounding = 0.51 * 10.0**-decimals * over * 90 / truth["Mins"]
        if ((rates - truth[key] * 90 / truth["Mins"]).abs() > rounding).any():
            return f"{name} misread as {rules[name].role}"
    return "same"


@pytest.mark.parametrize(("size", "most_asked"), [(6, 24), (25, 16), (200, 4)])
def test_a_rewritten_table_gives_the_same_profiles_or_a_question(tmp_path, size, most_asked):
    outcomes = [outcome(tmp_path, seed, size) for seed in range(24)]
    assert set(outcomes) <= {"same", "asked"}
    assert outcomes.count("asked") <= most_asked


def test_a_question_is_answered_with_the_mapping_that_it_offers(load, tmp_path):
    text = "Player,Games,Mins,Kennwert\nAbe Mockley,20,900,2.5\nIvo Testić,10,850,1.2\n"
    with pytest.raises(InputError, match="Kennwert") as asked:
        load(text)
    assert (asked.value.notice.kind, load.workspace.store.names()) == ("unclear_columns", [])
    on_a_page = tasks.import_files(ServedWorkspace(load.workspace.folder), tmp_path / "in/a", "d")
    assert ("Kennwert", "total", ["2.5", "1.2"]) in on_a_page["columns"]
    path = load.workspace.folder / "mappings/d.toml"
    path.write_text(path.read_text().replace('"total"  # Check this.', '"per_match"'))
    assert load(text, mapping=path)["kennwert"].to_list() == [50, 12]


def test_what_is_no_measure_of_play_is_left_out(tmp_path):
    rng = np.random.default_rng(0)
    others = {
        "Shirt": rng.integers(1, 40, 60),
        "Ref": rng.permutation(900_000)[:60] + 50_000,
        "Joined": rng.integers(2015, 2024, 60),
        "Clausula": rng.integers(1, 90, 60) * 100_000,
        "Offer": [f"€{n}.5m" for n in range(60)],
    }
    table = league(rng, 60).hstack(pl.DataFrame(others)).with_columns(XI=(pl.col("Mins") / 90).round())
    roles = {column.name: rule.role for column, rule in read(tmp_path, table).layout.rules.items()}
    assert {roles[name] for name in (*others, "XI")} == {"ignore"}


def test_minutes_and_matches_are_found_under_strange_headers(tmp_path):
    table = read(
        tmp_path, league(np.random.default_rng(1), 60).rename({"Mins": "Peliaika", "Games": "Ottelut"})
    )
    roles = {column.name: rule.role for column, rule in table.layout.rules.items()}
    assert (roles["Peliaika"], roles["Ottelut"]) == ("minutes", "matches")
    assert [column.name for column in table.layout.unsure] == ["Peliaika"]


def test_what_football_does_not_allow_is_asked_about(tmp_path):
    table = read(tmp_path, league(np.random.default_rng(2), 60).rename({"shots": "Shots per 90"}))
    assert [column.name for column in table.layout.unsure] == ["Shots per 90"]


def test_bare_headers_keep_their_own_meaning(load):
    profiles = load("Player,Team,Minutes,Won,Off,Left,Accelerations\nAbe Mockley,Eastvale,900,7,3,2,80\n")
    assert load.dataset.source == "custom"
    assert not {"aerials_won", "offsides", "left_foot_passes", "accelerations"} & set(profiles.columns)


def test_rows_of_averages_merge_by_their_matches(load):
    rows = "Abe Mockley,17,Eastvale,25,90,30\nAbe Mockley,17,Westmere,1,90,20\n"
    assert load("Player,id,Team,Games,Minutes,Grade\n" + rows).select(
        "minutes", pl.col("grade").round(1)
    ).rows() == [(2340, 29.6)]
    bare = load("Player,id,Team,Games,Grade\n" + rows.replace(",90", ""), dataset="bare")
    assert bare["grade"].round(1).to_list() == [29.6]


def test_a_list_in_the_order_of_the_pitch_is_not_read_by_importance(load):
    rows = [f"Back Mock{n},D (C),900,{n % 3},{30 + n}" for n in range(8)]
    rows += [f"Front Mock{n},ST (C),900,{25 + n},{n % 4}" for n in range(8)]
    rows += ['Abe Mockley,"D (C), ST (C)",900,28,3', 'Ivo Testić,"D (C), ST (C)",900,1,33']
    profiles = load("Player,Position,Minutes,Shots,Clearances\n" + "\n".join(rows))
    assert dict(profiles["player", "position"].rows()).items() >= {
        ("Abe Mockley", "ST"),
        ("Ivo Testić", "CB"),
    }


def meanings(table):
    return {column.name: (rule.role, rule.key) for column, rule in table.layout.rules.items()}


def test_passes_beside_total_passes_are_those_that_arrived(tmp_path):
    truth = league(np.random.default_rng(3), 60)
    written = truth.with_columns(total_passes="passes", passes=(pl.col("passes") * 0.8).round())
    rows = read(tmp_path, written).rows
    assert rows["passes", "passes_completed"].rows() == written["total_passes", "passes"].rows()


def test_two_columns_that_claim_one_metric_and_differ_are_asked_about(tmp_path):
    table = read(tmp_path, league(np.random.default_rng(4), 60).with_columns(remates=pl.col("shots") * 2))
    assert {column.name for column in table.layout.unsure} == {"shots", "remates"}


def test_home_and_away_parts_do_not_count_again(tmp_path):
    truth = league(np.random.default_rng(5), 60)
    written = truth.rename({"shots": "shots_overall", "Mins": "minutes_played_overall"}).with_columns(
        shots_home=pl.col("shots_overall") // 2, shots_away=(pl.col("shots_overall") + 1) // 2
    )
    table = read(tmp_path, written)
    assert table.rows["minutes", "shots"].rows() == truth["Mins", "shots"].rows()
    assert {meanings(table)[name][0] for name in ("shots_home", "shots_away")} == {"ignore"}


def test_the_teams_games_are_not_his(tmp_path):
    table = read(tmp_path, league(np.random.default_rng(6), 60).rename({"Games": "team_games"}))
    assert meanings(table)["team_games"][0] != "matches"


def test_a_birthday_in_seconds_and_a_value_in_two_columns(load):
    header = "Player,Season,Minutes,Shots,Birthday,Low Value,High Value\n"
    [him] = load(header + "Abe Mockley,2023/24,900,7,946684800,€2m,€4m\n").to_dicts()
    assert (him["birth_date"].isoformat(), him["value"]) == ("2000-01-01", 3e6)


def test_xa_beside_xag_is_another_metric(tmp_path):
    table = league(np.random.default_rng(7), 60).with_columns(xAG=pl.col("xg") / 2, xA=pl.col("xg") / 3)
    found = read(tmp_path, table)
    assert not found.layout.unsure and found.rows["xag", "xa"].rows() == table["xAG", "xA"].rows()


def test_parts_of_a_goal_are_not_taken_for_a_total(tmp_path):
    rng = np.random.default_rng(8)
    truth = league(rng, 60).with_columns(goals=rng.uniform(0, 0.6, 60).round(2))
    assert meanings(read(tmp_path, truth))["goals"][0] != "total"
