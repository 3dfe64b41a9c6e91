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
