"""Imports are corrected, and notes kept, from the pages alone."""

import re
import time

import pytest
from made_up_exports import HIM, export, later

from scoutline import Workspace
from scoutline.domain.notices import Notice
from scoutline.web.wording import for_scouts

expect = pytest.importorskip("playwright.sync_api").expect
SCRIPT = {"X-Scoutline": "1"}
SEASON = """Player,Nation,Pos,Squad,Born,MP,Min,Gls
Vasco,ESP,MF,Northport,1999,30,2497,0
Vasco,ESP,MF,Eastvale,1999,25,967,0
Tinho Fakeira,POR,FW,Northport,2000,10,900,1
"""
TRANSFERMARKT = """player_id,name,country_of_citizenship,date_of_birth
3,Tinho Fakeira,Portugal,2000-01-01
4,Tinho Fakeira,Portugal,2000-09-09
"""


@pytest.fixture
def site(connect, tmp_path):
    client = connect(workspace := Workspace(tmp_path / "ws"))

    def send(path, **form):
        answer = client.post(path, data=form, headers=SCRIPT).json()
        assert "go" in answer, answer
        return client.page(answer["go"]).text

    def upload(*files):
        key = client.post("/uploads").json()["upload"]
        for name, text in files:
            client.put(f"/uploads/{key}", params={"name": name}, content=text.encode())
        return key

    client.send_form, client.upload, client.workspace = send, upload, workspace
    return client


def test_two_files_of_one_name_and_importing_again_elsewhere(site):
    upload = site.upload(*(("Topliga.csv", rows.write_csv()) for rows in export().iter_slices(20)))
    site.send_form("/import", upload=upload, dataset="first", season="2022/23")
    site.send_form("/import", upload=upload, dataset="first", season="2023/24")
    assert site.workspace.imports().rows["season", "rows"].rows() == [("2023/24", 40)]
    assert "taken out of dataset" in site.send_form("/import", upload=upload, dataset="second")
    assert site.workspace.datasets()["dataset", "players"].rows() == [("second", 40)]


def test_undo_after_importing_again_takes_back_the_whole_import(site):
    site.send_form("/import", upload=site.upload(("Topliga 2021.csv", export().write_csv())), dataset="d")
    upload = site.upload(("Topliga 2022.csv", export(luck=1).write_csv()))
    site.send_form("/import", upload=upload, dataset="d")
    site.send_form("/import", upload=upload, dataset="d", season="2023", overrule="true")
    assert site.workspace.view().seasons == ["2021", "2023"]
    site.workspace.undo()
    assert site.workspace.view().seasons == ["2021"]
    assert site.get("/import/dataset", params={"file": "Topliga 2024 (2).xlsx"}).json() == {"dataset": "d"}
    assert site.get("/import/dataset", params={"file": "2. Liga 23-24.csv"}).json() == {"dataset": "2 Liga"}


def test_another_league_of_a_country_is_offered_the_dataset_that_has_the_country(site):
    site.send_form("/import", upload=site.upload(("Eredivisie 22-23.csv", export().write_csv())), dataset="d")
    files = ("Netherlands II.xlsx", "Japan II.xlsx")
    offered = [site.get("/import/dataset", params={"file": file}).json()["dataset"] for file in files]
    assert offered == ["d", "Japan II"]


def test_the_first_form_only_fills_in_and_the_next_has_every_field_that_is_named(site):
    upload = site.upload(("La Liga 2023-24.csv", export().write_csv()))
    page = site.send_form("/import", upload=upload, dataset="d", competition="Eredivisie", season="2020/21")
    assert set(site.workspace.view().profiles["competition", "season"].rows()) == {("La Liga", "2023/24")}
    assert "Eredivisie" not in page and "2020/21" not in page
    for name in ("dataset", "season", "competition", "gender", "overlap", "encoding"):
        assert f"<span>{for_scouts(Notice('', '{option:' + name + '}')).strip('“”')}</span>" in page


def test_stop_says_so_if_the_data_is_already_in(site):
    upload = site.upload(("Topliga 2021.csv", export().write_csv()))
    address = site.post("/import", data={"upload": upload, "dataset": "d"}, headers=SCRIPT).json()["go"]
    while not site.workspace.store.names():
        time.sleep(0.005)
    page = site.send_form(f"{address}/stop")
    assert "d is ready" in page and "stopped before" not in page


def test_prices_identities_and_links_are_settled_on_the_page(site, tmp_path):
    (path := tmp_path / "season.csv").write_text(SEASON)
    site.workspace.import_files(path, "d", season="2022/23")
    site.send_form("/import", upload=site.upload(("players.csv", TRANSFERMARKT)), dataset="players")
    assert site.workspace.store.names() == ["d"]
    page = site.page("/d/d/imports").text
    assert "1 name is in doubt" in page and "1 match is doubtful" in page

    assert "0 matches are" in site.send_form("/d/d/links", player="fbref:tinho-fakeira-2000", to="4")
    ids = site.workspace.dataset().profiles.filter(player="Vasco")["player_id"].to_list()
    assert "0 names are" in site.send_form("/d/d/people/confirm", player=ids)
    site.send_form("/d/d/people/merge", one=ids[0], other=ids[1])
    assert site.workspace.dataset().find("Vasco")["minutes"] == 3464
    site.send_form("/d/d/people/split", player="Vasco", team="Eastvale", season="2022/23")
    assert site.workspace.dataset().profiles.height == 3


def test_a_list_saved_from_the_form_moves_on_with_the_seasons(site, tmp_path):
    def bring(season, luck):
        export(60, luck).write_csv(path := tmp_path / "Topliga.csv")
        site.workspace.import_files(path, "d", season=season)

    bring("2022/23", 0)
    site.page("/d/d")
    site.send_form(
        f"/do/shortlists/save?dataset=d&player={HIM}&season=2022/23&in_season=2022/23&max_age=30", name="nine"
    )
    bring("2023/24", 1)
    site.send_form("/do/shortlists/refresh", name="nine")
    assert set(site.workspace.shortlists.show("nine").rows["season"]) == {"2023/24"}
    assert re.search(r'data-confirm="Remove d\?[^"]*: nine\.', site.get("/import").text)


def test_imports_are_relabelled_removed_undone_and_renamed(tab, workspace, tmp_path):
    for name, rows in (("first.csv", export()), ("second.csv", later(export()))):
        rows.write_csv(tmp_path / name)
        workspace.import_files(tmp_path / name, "weekly", season="2022/23")
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto("/import")
    tab.get_by_label("Imports and corrections of weekly").click()
    rows = tab.locator("#imports .record")
    expect(rows).to_contain_text(["all in use", "all replaced"])
    tab.get_by_label("Remove import 2").click()
    expect(rows).to_contain_text(["all in use"])
    expect(rows).to_have_count(1)
    tab.get_by_label("Relabel import 1").click()
    tab.get_by_label("Season").fill("2023/24")
    tab.keyboard.press("Enter")
    expect(rows).to_contain_text(["2023/24"])
    tab.get_by_label("Remove import 1").click()
    expect(rows).to_have_count(0)
    tab.get_by_role("button", name="Undo").click()
    expect(rows).to_have_count(1)
    tab.get_by_text("Rename").click()
    tab.get_by_label("New name").fill("Top league")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("Top league")
    assert workspace.dataset("Top league").seasons == ["2023/24"]


def test_notes_from_two_browsers_and_without_a_server(browser, address, workspace, him):
    first = workspace.shortlists.save("notes", him["player_id"], "league", top=3).rows["player"][0]
    tabs = [browser.new_context(base_url=address).new_page() for _ in range(2)]
    for tab, author in zip(tabs, ("Ann", "Bo"), strict=True):
        tab.goto("/shortlists/notes")
        tab.get_by_label("Your name").fill(author)
    ann, bo = tabs
    bo.route("**/keep_draft", lambda route: route.abort())
    for tab, text in ((ann, "Quick"), (bo, "Slow")):
        tab.get_by_label(f"Note on {first}").fill(text)
    expect(ann.get_by_text("Saved", exact=True)).to_be_visible()
    expect(bo.get_by_text("Not saved. It is kept here")).to_be_visible()
    bo.reload()
    expect(bo.get_by_label(f"Note on {first}")).to_have_value("Slow")
    expect(bo.get_by_text("Not saved. It is kept here")).to_be_visible()
    bo.unroute("**/keep_draft")
    expect(bo.get_by_text("Saved", exact=True)).to_be_visible(timeout=10_000)
    notes = workspace.shortlists.show("notes").details["Notes"]
    assert notes["author", "text"].rows() == [("Ann", "Quick"), ("Bo", "Slow")]
    for tab in tabs:
        tab.context.close()


def test_a_slow_double_click_removes_one_and_can_be_undone(tab, workspace, him):
    before = workspace.shortlists.save("clicks", him["player_id"], "league", top=3).rows["player"].to_list()
    tab.goto("/shortlists/clicks")
    box = tab.get_by_label(f"Remove {before[0]}").bounding_box()
    for _ in range(2):
        tab.mouse.click(box["x"] + 10, box["y"] + 10)
        expect(tab.get_by_text(f"{before[0]} is removed")).to_be_visible()
    tab.wait_for_load_state("networkidle")
    assert workspace.shortlists.show("clicks").rows["player"].to_list() == before[1:]
    tab.get_by_label(f"Undo removing {before[0]}").click()
    expect(tab.get_by_label(f"Remove {before[0]}")).to_be_visible()
    assert workspace.shortlists.show("clicks").rows["player"].to_list() == before


def test_a_refused_budget_is_not_saved(tab, workspace, squad_file):
    workspace.import_files(squad_file, "priced", season="2023/24")
    tab.goto("/d/priced/replace?player=nandu")
    tab.get_by_label("Value up to").fill("30")
    expect(tab.locator(".field:has([name=max_value]) [role=alert]")).to_contain_text("30")
    tab.get_by_text("Save shortlist").click()
    tab.get_by_label("Name", exact=True).fill("No budget")
    tab.keyboard.press("Enter")
    expect(tab.locator("#save [role=alert]")).to_contain_text("30")
    assert "No budget" not in workspace.shortlists()["shortlist"]
