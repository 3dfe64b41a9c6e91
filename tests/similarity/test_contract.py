"""What holds for every method."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from squad_table import imported, squad_table

from scoutline import InputError, Workspace
from scoutline.models.similarity.ranking import smallest

every_method = pytest.mark.parametrize("method", ["style", "som", "kmeans"])


@pytest.fixture(scope="module")
def squad(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("contract") / "workspace")
    imported(workspace, squad_table(300), season="2022/23")
    return imported(workspace, squad_table(300, luck=1))


@every_method
def test_lists_are_ordered_repeatable_and_without_the_player(squad, method):
    rows = squad.similar("Made Up000", method=method).rows
    assert rows["rank"].to_list() == list(range(1, 11))
    assert rows["similarity"].is_sorted(descending=True) and rows["similarity"].is_between(0, 100).all()
    assert "Made Up000" not in rows["player"]
    assert set(rows["position"]) == {"ST"} and set(rows["season"]) == {"2023/24"}
    reopened = Workspace(squad.store.workspace).dataset()
    assert reopened.similar("Made Up000", method=method).rows.equals(rows)


@every_method
def test_filters_apply_before_the_ranking(squad, method):
    everyone = squad.similar("Made Up000", method=method, top=300).rows
    young = squad.similar("Made Up000", method=method, top=5, max_age=24).rows
    assert young["player"].to_list() == everyone.filter(pl.col("age") <= 24)["player"].head(5).to_list()
    assert young.height == 5


@every_method
def test_all_gives_each_player_his_own_list(squad, method):
    options = {"method": method, "top": 4, "in_season": "2022/23", "position": "any"}
    everyone = squad.similar.all(**options).rows
    assert everyone["query_id"].n_unique() == 300
    for name in ("Made Up003", "Made Up101"):
        alone = squad.similar(name, **options).rows
        assert everyone.filter(query_id=alone["query_id"][0])["player_id"].equals(alone["player_id"])


def test_he_is_his_own_candidate_in_another_season(squad):
    firsts = squad.similar.all(top=1, in_season="2022/23", position="any").rows
    assert (firsts["query_id"] == firsts["player_id"]).mean() > 0.6


def test_a_right_back_gets_right_backs_unless_asked_otherwise(squad):
    def positions(**options):
        return set(squad.similar("Made Up002", top=30, **options).rows["position"])

    assert positions() == {"RB"}
    assert positions(mirror=True) == {"LB"}
    assert positions(position="DF") >= {"LB", "RB"}


def test_too_few_players_names_the_filter_to_loosen(squad):
    answer = squad.similar("Made Up000", max_age=18, max_value="100m")
    assert answer.rows.height < 10
    assert "Loosen max_age" in " ".join(answer.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"position": "QB"}, "not a position"),
        ({"in_season": "1999"}, "no season 1999"),
        ({"max_value": "lots"}, "not an amount"),
        ({"competition": "Moon League"}, "not in the data"),
        ({"weights": {"flair": 2}}, "not a group"),
        ({"weights": {"passing": -1}}, "0 or more"),
        ({"where": ["crosses"]}, "not a threshold"),
        ({"where": ["elegance>3"]}, "no metric"),
        ({"max_wage": "5k"}, "nobody's wage"),
        ({"method": "kmeans", "k": 5000}, "100 at most"),
        ({"max_value": "£15m"}, "no rate"),
        ({"max_value": 15}, "write 15m"),
        ({"min_age": 30, "max_age": 20}, "above max_age"),
        ({"top": 0}, "top must be"),
    ],
)
def test_mistakes_are_named(squad, options, message):
    with pytest.raises(InputError, match=message):
        squad.similar("Made Up000", **options)


def test_thresholds_search_without_a_model_player(squad):
    table = squad_table(300, luck=1).filter(90 * pl.col("Crosses") / pl.col("Minutes") >= 4.5, Position="RB")
    rows = squad.search(top=100, where=["crosses>=4.5"], position="RB").rows
    assert set(rows["player"]) == set(table["Player"]) and table.height > 2


@every_method
@pytest.mark.parametrize("players", [3, 12])
def test_a_tiny_table_still_answers(cli, method, players):
    dataset = imported(cli.workspace, squad_table(players))
    rows = dataset.similar("Made Up000", method=method, position="any").rows
    assert rows["similarity"].is_finite().all()
    if method == "style":
        assert rows.height == min(players - 1, 10)
    else:  # The classic methods list only the players of his own cluster.
        groups = dataset.clusters(method=method).rows
        own = groups.filter(cluster=groups.filter(player="Made Up000")["cluster"][0])
        assert rows.height == min(own.height - 1, 10)


@given(
    arrays(
        float,
        st.tuples(st.integers(1, 4), st.integers(1, 90)),
        elements=st.sampled_from([0, 0.5, 1, 2, 3, np.inf]),
    ),
    st.integers(1, 12),
)
def test_picking_the_smallest_equals_sorting(distances, top):
    assert (smallest(distances, top) == np.argsort(distances, axis=1, kind="stable")[:, :top]).all()


def test_all_goes_on_without_keepers_who_cannot_be_compared(cli):
    table = squad_table(40).select("Player", "Team", "Position", "Minutes", "Shots", "Tackles")
    table = table.with_columns(pl.col("Position").replace("CB", "GK"))
    answer = imported(cli.workspace, table).similar.all(top=1)
    assert answer.rows.height == 32 and "Keepers are left out" in answer.notes[0]
