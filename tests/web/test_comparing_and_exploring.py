"""Compare, Explore and zone rankings, read as a scout reads them."""

import base64
import json
import re
import struct

import polars as pl
import pytest

from scoutline.domain.metrics import METRICS
from scoutline.scouting.players.leaders import leaders
from scoutline.web.wording import best_of


def cards(page):
    return re.findall(r'aria-label="Season of .*?<option selected>(.*?)<', page)


def test_a_player_added_twice_comes_in_another_season(client, simulated):
    careers = simulated.profiles.group_by("player_id").agg("season").sort("player_id")
    who, seasons = careers.filter(pl.col("season").list.len() == 2).row(0)
    for given in ([], [seasons[0]], [seasons[0]] * 2):
        page = client.page("/d/league/compare", params={"player": [who] * 2, "season": given}).text
        assert sorted(cards(page)) == sorted(seasons)
        assert page.count("<option disabled>") == 2
    page = client.page("/d/league/compare", params={"player": [who] * 3}).text
    assert len(cards(page)) == 2
    assert "has no other season" in page


@pytest.mark.parametrize(
    ("shown", "better", "best"),
    [
        (["0.94", "0.80", "–"], 1, "0.94"),
        (["0.94", "0.80"], -1, "0.80"),
        (["999", "1,200"], 1, "1,200"),
        (["0.94", "0.80"], 0, None),
        (["0.94", "0.94"], 1, None),
    ],
)
def test_the_best_figure(shown, better, best):
    assert best_of(shown, better) == best


def test_two_men_above_all_peers_are_not_both_bold(client, simulated):
    now = simulated.profiles.filter(pl.col("minutes") > 450, season=simulated.main_season)
    strikers = now.sort(pl.col("shots") / pl.col("minutes"))["player_id"][-2:]
    people = [now.filter(position="CB")["player_id"][0], *strikers]
    page = client.page("/d/league/compare", params={"player": people, "season": [now["season"][0]] * 3}).text
    table = page.partition("Every metric")[2]
    assert re.search(r"percentile among \d+ (centre-backs|defenders)", table)
    shots = re.search(r"<td>\s*Shots <small>.*?</tr>", table, re.S)[0]
    assert re.findall(r'"meter own( best)?"', shots) == ["", "", " best"]


def plotted(page):
    """The players whom a plot names, each with his group."""
    plot = json.loads(re.search(r'"application/json">(.*?)</script>', page)[1])
    groups = [who & 255 for _, _, who in struct.iter_unpack("<HHI", base64.b64decode(plot["packed"]))]
    return plot["named"] | {"group": groups}


def test_group_cards_name_men_who_are_in_that_group_on_the_map(client, simulated):
    for season in simulated.seasons:
        page = client.page("/d/league/explore", params={"in_season": season, "max_age": 26}).text
        points = plotted(page)
        group_of = dict(zip(points["player_id"], points["group"], strict=True))
        groups = re.findall(r'data-group="(\d+)"(.*?)</section>', page, re.S)
        assert len(groups) > 1
        for number, card in groups:
            named = re.findall(r"player=(.*?)&amp;season=(.*?)\"", card)
            assert {(group_of[who], when) for who, when in named} == {(int(number), season)}


def test_the_library_names_a_groups_members_of_the_season_asked_for(simulated):
    answer = simulated.clusters(k=4, season=simulated.seasons[0])
    for group in answer.details["The groups"].to_dicts():
        members = answer.rows.filter(cluster=group["cluster"])["player"]
        assert group["players"] == len(members)
        assert set(group["for example"].split(", ")) <= set(members)


def test_a_ratios_leaders_have_enough_attempts():
    metric = METRICS["conversion_pct"]
    counts = {metric.numerator: [1, 4, 6, 5, 10], metric.denominator: [1, 12, 30, 40, 80]}
    rows, least = leaders(pl.DataFrame({"player_id": list("abcde"), **counts}), metric, 2)
    assert (rows["player_id"].to_list(), least) == (["c", "d"], 30)


def test_keepers_are_apart_in_the_scatter(client):
    def positions(query):
        page = client.page(f"/d/league/scatter?x=passes&y=pass_pct&{query}").text
        return set(plotted(page)["position"])

    assert "GK" not in positions("")
    assert positions("keepers=true") == positions("position=GK") == {"GK"}


def test_zone_rankings_show_the_score_that_orders_them(client):
    page = client.page("/d/league/rankings?zones=H5,I5,I6").text
    scores = [
        float(score) for score in re.findall(r'<td class="num">([\d.]+)</td>\s*<td class="num">\d+%', page)
    ]
    assert len(scores) > 5
    assert scores == sorted(scores, reverse=True)
    assert "Best in the picked zones" in page
    assert "Zone score" in page
