import shutil

from scoutline import Workspace


def test_a_league_is_corrected_on_its_page(tmp_path, simulated, him, connect):
    shutil.copytree(simulated.snapshot.storage.folder, tmp_path / "datasets" / "league")
    client, name = connect(Workspace(tmp_path)), him["competition"]
    assert f"Correct {name}" in client.page("/d/league/leagues", params={"competition": name}).text
    form = {"competition": name, "rename": "<b>Ours</b>", "country": "Wales", "tier": "", "gender": "women"}
    client.post("/d/league/leagues", data=form | {"age_group": "senior"})
    assert "&lt;b&gt;Ours" in client.page("/d/league/leagues").text
    data = Workspace(tmp_path).dataset("league")
    assert data.competitions["competition", "country", "gender"].rows() == [("<b>Ours</b>", "WAL", "women")]
    for table in (data.profiles, data.spells, data.match_table):
        assert table["competition", "gender"].unique().rows() == [("<b>Ours</b>", "women")]


def test_a_strength_is_set_and_cleared_on_the_page(tmp_path, simulated, him, connect):
    shutil.copytree(simulated.snapshot.storage.folder, tmp_path / "datasets" / "league")
    client = connect(Workspace(tmp_path))

    def level_after(strength):
        client.page("/d/league/leagues")
        client.post("/d/league/leagues", data={"competition": him["competition"], "strength": strength})
        assert ("Set by you" in client.page("/d/league/leagues").text) == bool(strength)
        return Workspace(tmp_path).dataset("league").find(him["player_id"], him["season"], full=True)["level"]

    assert 6 < level_after("1") - level_after("") < 10


def test_the_player_page_explains_his_level_and_names_the_pool(client, him):
    asked = {"player": him["player_id"], "season": him["season"], "peers": "league"}
    text = client.page("/d/league/player", params=asked).text
    assert "His place in the team" in text and f"or more in {him['competition']}, {him['season']}" in text
