import re

import numpy as np
import polars as pl
import pytest
from squad_table import METRICS, edited, imported, squad_table

from scoutline import Workspace
from scoutline.domain.metrics import METRICS as CATALOGUE
from scoutline.models.similarity.reasons import gap_by_topic
from scoutline.profiles.percentiles import possession_adjusted
from scoutline.scouting.similarity.questions import SearchOptions
from scoutline.scouting.similarity.search import Search
from scoutline.simulation import League

LEAGUE = League(seed=21)


@pytest.fixture(scope="module")
def seasons(tmp_path_factory):
    """One made-up season, and the same players again with other luck."""
    workspace = Workspace(tmp_path_factory.mktemp("replay"))
    workspace.import_plan(LEAGUE.plan(), "played")
    workspace.import_plan(LEAGUE.replayed(1).plan(), "replayed")
    return workspace.dataset("played"), workspace.dataset("replayed")


def test_planted_twins_find_each_other(seasons):
    regulars = seasons[0].profiles.filter(pl.col("minutes") >= 900)["player_id"].to_list()
    twins = LEAGUE.true_twins().filter(pl.col("player_id").is_in(regulars), pl.col("twin_id").is_in(regulars))
    pairs = twins.select("player_id", "twin_id").rows()
    firsts = [
        seasons[0].similar(one).rows["player_id"][0] == other
        for pair in pairs
        for one, other in (pair, pair[::-1])
    ]
    assert len(firsts) >= 10 and np.mean(firsts) >= 0.85


def test_confidence_is_the_chance_of_staying_in_the_list(seasons):
    played, replayed = seasons
    queries = played.profiles.filter(pl.col("minutes") >= 450)["player_id"].shuffle(0).head(150)
    lists = pl.concat(played.similar(player).rows for player in queries)
    again = replayed.similar.all().rows.select("query_id", "player_id", stayed=True)
    lists = lists.join(again, on=["query_id", "player_id"], how="left").with_columns(
        pl.col("stayed").fill_null(False)
    )
    assert lists.filter(pl.col("confidence").is_between(0.7, 0.9))["stayed"].mean() == pytest.approx(
        0.8, abs=0.07
    )
    assert lists.filter(pl.col("confidence") < 0.5)["stayed"].mean() < 0.65


def test_the_gaps_add_up_to_the_distance_that_ranked_him(seasons):
    regulars = seasons[0].profiles.filter(pl.col("minutes") >= 1500, position="CM")
    search = Search(seasons[0].view, [regulars["player_id"][0]], SearchOptions(min_minutes=1500))
    for side, distance in zip(search.sides(search.rows[:5]), search.distances, strict=False):
        parts = gap_by_topic(search.style, search.origin, side)
        assert parts.sum() * side.point.reach * search.origin.point.reach == pytest.approx(distance, rel=0.01)


def test_a_mirrored_full_back_is_nearer_the_other_flank(seasons):
    player = seasons[0].profiles.filter(position="LB").sort("minutes")["player_id"][-1]
    plain, mirrored = (
        seasons[0].similar(player, position="RB", mirror=m).rows["similarity"].mean() for m in (False, True)
    )
    assert mirrored > plain


def test_keepers_are_compared_with_keepers_only(seasons):
    keeper = seasons[0].profiles.filter(position="GK").sort("minutes")["player_id"][-1]
    assert set(seasons[0].similar(keeper, position="any").rows["position"]) == {"GK"}


def with_copy(table, name, **changes):
    """Adds a copy of Made Up001 at a club of his own."""
    copy = table.filter(Player="Made Up001").with_columns(Player=pl.lit(name), Team=pl.lit(f"{name} FC"))
    return pl.concat([table, edited(copy, name, **changes)])


def test_a_gap_is_named_with_the_true_figures(cli):
    table = squad_table()
    him = table.row(1, named=True)
    dataset = imported(cli.workspace, with_copy(table, "Ball Winner", Tackles=him["Tackles"] * 3))
    gap = dataset.similar.why_not("Made Up001", "Ball Winner").rows["gaps"][0][0]
    his, model = map(float, re.fullmatch(r"Tackles: higher \((.+) v (.+) per 90\)", gap).groups())
    assert (his, model) == pytest.approx(
        (270 * him["Tackles"] / him["Minutes"], 90 * him["Tackles"] / him["Minutes"]), abs=0.05
    )


def test_a_muted_group_no_longer_counts_and_a_stressed_one_counts_more(cli):
    table = squad_table()
    doubled = {name: 2 * table[name][1] for name in ("Tackles", "Interceptions")}
    dataset = imported(cli.workspace, with_copy(table, "Ball Winner", **doubled))

    def similarity(weight):
        answer = dataset.similar.why_not(
            "Made Up001", "Ball Winner", weights={"defending": weight}, context=["none"]
        )
        return answer.rows["similarity"][0]

    assert similarity(0) > 99
    assert similarity(0) > similarity(0.5) > similarity(1) > similarity(3)


def test_a_blend_lies_between_its_players(cli):
    dataset = imported(cli.workspace, squad_table())
    blend = dataset.similar(["Made Up000", "Made Up001"], top=200).rows
    assert {"ST", "CM"} <= set(blend["position"])
    assert not {"Made Up000", "Made Up001"} & set(blend["player"])


def test_blanks_are_unknown_and_do_not_attract_each_other(cli):
    table, blanks = squad_table(), [f"Made Up{number:03d}" for number in range(1, 60, 5)]
    for name in blanks:
        table = edited(table, name, **dict.fromkeys(METRICS[:5]))
    answer = imported(cli.workspace, table).similar(blanks[0])
    assert len(set(answer.rows["player"]) & set(blanks)) <= 2
    assert "compared on those" in " ".join(answer.notes)


def test_a_thin_sample_is_searchable_marked_and_not_paired_with_substitutes(cli):
    table, rng = squad_table(400), np.random.default_rng(0)
    thin = np.arange(400) % 15 == 1
    share = np.where(thin, 417 / table["Minutes"].to_numpy(), 1)
    table = table.with_columns(
        *(pl.Series(m, rng.binomial(table[m], share)) for m in METRICS),
        Minutes=(table["Minutes"] * share).round(),
    )
    dataset = imported(cli.workspace, table)
    answers = [dataset.similar(name, min_minutes=0) for name in table.filter(thin)["Player"]]
    assert all("thin sample" in answer.notes[0] for answer in answers)
    # A third of these midfielders are thin.
    assert (pl.concat(answer.rows for answer in answers)["minutes"] < 450).mean() < 0.4


def test_why_not_names_the_filter_or_the_rank(cli):
    dataset = imported(cli.workspace, squad_table())
    last = dataset.similar("Made Up000", top=200).rows.row(-1, named=True)
    assert dataset.similar.why_not("Made Up000", last["player"]).rows["rank"][0] == last["rank"]
    verdict = dataset.similar.why_not("Made Up000", "Made Up010", max_age=25).rows["verdict"][0]
    assert "max_age" in verdict and "28" in verdict


def test_tackles_are_adjusted_for_time_without_the_ball():
    # Three tackles in 20 minutes without the ball, and six in 40.
    profiles = pl.DataFrame({"tackles": [3.0, 6.0], "possession": [70 / 90, 50 / 90]})
    assert profiles.select(possession_adjusted(CATALOGUE["tackles"]))["tackles"].to_list() == pytest.approx(
        [6.75, 6.75]
    )


def test_the_accuracy_test_cannot_be_won_without_real_likeness(cli):
    imported(cli.workspace, squad_table(), season="2022/23")
    strangers = squad_table(luck=1).with_columns(pl.col(*METRICS, "Minutes").shift(5, fill_value=1000))
    rows = imported(cli.workspace, strangers).similar.evaluate(methods=["style"]).rows
    assert rows["mrr"][0] < 0.2


def mrr(answer, method):
    return answer.rows.filter(method=method)["mrr"].to_list()


def test_accuracy_on_wyscout_half_seasons(wyscout):
    answer = wyscout.similar.evaluate(methods=["style", "som"], competition=["Premier League", "Bundesliga"])
    everyone, movers = mrr(answer, "style")
    assert everyone >= 0.72 and movers >= 0.30
    assert 0.25 < mrr(answer, "som")[0] < 0.45
    assert answer.rows["minutes_correlation"][0] < 0.35


@pytest.mark.parametrize(("pairs", "targets"), [(True, (0.67, 0.46)), (False, (0.60, 0.38))])
def test_accuracy_on_the_next_fbref_season(fbref, pairs, targets):
    answer = fbref.similar.evaluate(methods=["style"], pairs=pairs)
    assert all(found >= target for found, target in zip(mrr(answer, "style"), targets, strict=True))
    assert answer.rows["minutes_correlation"][0] < 0.35


def test_modric_gets_midfielders(wyscout):
    rows = wyscout.similar("modric").rows
    assert set(rows["position"]) <= {"DM", "CM", "AM"}
    assert {"Iniesta", "M. Verratti"} <= set(rows["player"])


def test_women_and_men_are_not_each_others_candidates(fbref):
    woman = fbref.profiles.filter(gender="women").sort("minutes", nulls_last=False).row(-1, named=True)
    assert fbref.similar(woman["player_id"], in_season="2023/24").rows.is_empty()
    assert fbref.similar(woman["player_id"], in_season="2023/24", gender="any").rows.height == 10
