"""The main jobs, walked in Chromium against the real program."""

import re

import openpyxl
import pytest
from in_browser import READY, visit

expect = pytest.importorskip("playwright.sync_api").expect


def listed(tab):
    return tab.locator(".candidate .who b")


def names(answer):
    return answer.rows["player"].to_list()


def test_from_a_dropped_file_to_the_pack(tab, workspace, squad_file, tmp_path):
    tab.goto("/import")
    dropped = tab.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'squads.csv')); return d }",
        squad_file.read_text("utf-8"),
    )
    tab.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
    tab.get_by_label("Season").fill("2024/25")
    tab.get_by_role("button", name="Import", exact=True).click()
    expect(tab.locator("h1")).to_have_text("squads is ready")

    first = tab.url
    tab.set_viewport_size({"width": 375, "height": 740})
    assert tab.get_by_label("What Efforts holds").bounding_box()["width"] > 150
    tab.set_viewport_size({"width": 1400, "height": 900})
    tab.get_by_label("What Efforts holds").select_option("per90")
    tab.get_by_label("Metric of Efforts").fill("Shots on target")
    tab.get_by_role("button", name="Import again").click()
    tab.wait_for_url(lambda url: url != first)
    tab.get_by_role("link", name="Open the dataset").click()
    data = workspace.dataset("squads")
    efforts = float(squad_file.read_text("utf-8").splitlines()[1].split(",")[6])
    assert data.find("zoe nandu")["shots_on_target"] == pytest.approx(efforts * 20)
    assert data.profiles.height == 60

    box = tab.get_by_role("combobox", name="Type a player's name")
    box.press_sequentially("twin")
    expect(tab.get_by_role("option").filter(has_text="Sam Twin")).to_have_text(
        [re.compile("Club [34] · age 2[12]")] * 2
    )
    box.fill("nandu")
    box.press("Enter")
    expect(tab.locator("h1")).to_have_text("Replacing Zoë Ñandú")
    expect(listed(tab)).to_have_text(names(data.replace("nandu")))

    tab.get_by_label("Age up to").fill("20")
    young = names(data.replace("nandu", max_age=20))
    assert {"<b>x</b> Tagg", "=1+1"} <= set(young)
    expect(listed(tab)).to_have_text(young)
    tab.locator(".candidate summary").first.click()
    expect(tab.locator(".candidate[open] .radar polygon")).to_have_count(2)

    tab.get_by_text("Save shortlist").click()
    tab.get_by_label("Name", exact=True).fill("After Zoë")
    tab.keyboard.press("Enter")
    expect(tab.locator(".entry .who a")).to_have_text(young)
    tab.get_by_label(f"Note on {young[0]}").fill("Seen twice. <i>Quick</i>")
    with tab.expect_download() as pack:
        tab.get_by_role("link", name="Download the pack").click()
    assert pack.value.suggested_filename == "After Zoë.pdf"
    assert pack.value.path().read_bytes().startswith(b"%PDF")
    with tab.expect_download() as workbook:
        tab.get_by_role("link", name="Workbook").click()
    workbook.value.save_as(tmp_path / "list.xlsx")
    sheets = openpyxl.load_workbook(tmp_path / "list.xlsx")
    assert {*young, "Seen twice. <i>Quick</i>"} <= {
        cell for sheet in sheets for row in sheet.values for cell in row
    }

    tab.get_by_label(f"Remove {young[1]}").click()
    expect(tab.get_by_text(f"{young[1]} is removed")).to_be_visible()
    tab.reload()
    expect(tab.locator(".entry .who a")).to_have_text(young[:1] + young[2:])
    expect(tab.locator(".entry blockquote p")).to_have_text(["Seen twice. <i>Quick</i>"])


def test_the_address_holds_the_brief_and_back_undoes_it(tab, simulated, him):
    who = him["player_id"]
    visit(tab, f"/d/league/replace?player={who}")
    tab.evaluate("window.notReloaded = true")
    tab.get_by_text("What matters").click()
    tab.get_by_label("Passing").fill("3")
    tab.wait_for_url(re.compile("weight=passing:3"))
    weighted = names(simulated.replace(who, weights={"passing": 3}))
    expect(listed(tab)).to_have_text(weighted)

    tab.get_by_text("Must have").click()
    tab.get_by_label("Metric", exact=True).select_option("passes")
    tab.get_by_label("Comparison").select_option("<=")
    tab.get_by_label("Threshold").fill("35")
    tab.get_by_role("button", name="Add").click()
    narrowed = names(simulated.replace(who, weights={"passing": 3}, where=["passes<=35"]))
    assert narrowed != weighted
    expect(listed(tab)).to_have_text(narrowed)
    assert tab.evaluate("window.notReloaded")

    tab.reload()
    expect(listed(tab)).to_have_text(narrowed)
    tab.go_back()
    expect(listed(tab)).to_have_text(weighted)
    expect(tab.get_by_label("Passing")).to_have_value("3")


def test_a_slip_is_explained_and_why_not_names_the_filter(tab, simulated, him):
    visit(tab, f"/d/league/replace?player={him['player_id']}&max_age=22")
    tab.get_by_label("Value up to").fill("cheap")
    expect(tab.locator("#toast")).to_contain_text("'cheap' is not an amount of money")
    tab.get_by_label("Value up to").fill("")
    expect(tab.locator("#toast")).to_be_empty()

    others = simulated.profiles.filter(season=him["season"], position="CM").sort("age")
    oldest = next(row for row in reversed(others.to_dicts()) if row["player_id"] != him["player_id"])
    tab.get_by_role("combobox", name="Another player").fill(oldest["player"])
    tab.keyboard.press("Enter")
    expect(tab.locator("#why-not")).to_contain_text(
        f"His age is {oldest['age']}, and you asked for age 22 or under. Change “Age up to” to list him."
    )

    tab.get_by_text("Method and more").click()
    tab.get_by_role("combobox", name="Method").select_option("som")
    expect(listed(tab)).to_have_text(names(simulated.replace(him["player_id"], max_age=22, method="som")))

    with tab.expect_download() as download:  # The name in "Why not" is still in its box.
        tab.get_by_role("link", name="Pack").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_zones_the_plot_and_search_work_by_keyboard(tab, simulated, him):
    visit(tab, "/d/league/rankings")
    tab.get_by_label("Zone A1", exact=True).focus()
    for key in ["ArrowRight"] * 7 + ["Space", "ArrowDown", "Space"]:
        tab.keyboard.press(key)
    ranked = simulated.ratings(zones=["H1:H2"], season=simulated.main_season, top=30)
    expect(tab.locator("tbody .who a")).to_have_text(names(ranked))

    visit(tab, f"/d/league/explore?mark={him['player_id']}")
    tab.locator("canvas").press("ArrowRight")
    expect(tab.locator("#tip")).to_contain_text(him["player"])
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text(him["player"])

    visit(tab, "/shortlists")
    tab.keyboard.press("/")
    tab.keyboard.type(him["player"])
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text(him["player"])


def test_the_plot_takes_a_key_before_the_first_frame(tab, him):
    tab.add_init_script("ResizeObserver.prototype.observe = () => {}")  # It first reports with a frame.
    visit(tab, f"/d/league/explore?mark={him['player_id']}")
    tab.locator("canvas").press("ArrowRight")
    expect(tab.locator("#tip")).to_contain_text(him["player"])


def test_the_main_path_works_by_keyboard_alone(tab, simulated, him):
    def tab_to(control, *keys):
        tab.locator(READY).wait_for(state="attached")
        for _ in range(150):
            tab.keyboard.press("Tab")
            if control.evaluate("control => control.matches(':focus-visible')"):
                return [tab.keyboard.press(key) for key in keys]
        pytest.fail(f"Tab never reaches {control}")

    visit(tab, "/d/league")
    tab.keyboard.press("/")
    tab.keyboard.type(him["player"])
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text(him["player"])
    tab_to(tab.get_by_role("link", name="Find a replacement").first, "Enter")
    tab.wait_for_url(re.compile("/replace"))
    tab_to(tab.get_by_label("Age up to"), "2", "4")
    young = names(simulated.replace(him["player_id"], max_age=24))
    expect(listed(tab)).to_have_text(young)
    tab_to(tab.locator(".candidate summary").first, "Enter")
    expect(tab.locator(".candidate[open] .radar polygon")).to_have_count(2)
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("Enter")
    expect(tab.get_by_label("Name", exact=True)).to_be_focused()
    tab.keyboard.type("By keyboard")
    tab.keyboard.press("Enter")
    expect(tab.locator(".entry .who a")).to_have_text(young)
    with tab.expect_download() as pack:
        tab_to(tab.get_by_role("link", name="Download the pack"), "Enter")
    assert pack.value.suggested_filename == "By keyboard.pdf"


def test_a_point_of_the_scatter_leads_to_its_player(tab, simulated):
    visit(tab, "/d/league/scatter?x=shots&y=passes")
    x, y = tab.evaluate(
        "(() => { const him = document.querySelector('player-plot').people.reduce("
        "(a, b) => (a.left > b.left ? a : b)); return [him.left, him.top] })()"
    )
    tab.locator("canvas").click(position={"x": x, "y": y})
    expect(tab.locator("h1")).to_have_text(names(simulated.search(1, where=["shots>=0"]))[0])


def test_a_point_that_the_page_does_not_name_is_looked_up(tab, him):
    visit(tab, f"/d/league/explore?mark={him['player_id']}")
    tab.evaluate("delete document.querySelector('player-plot').marked.player")
    tab.locator("canvas").press("ArrowRight")
    expect(tab.locator("#tip")).to_contain_text(him["player"])


def test_sliders_blend_an_archetype(tab, simulated):
    visit(tab, "/d/league/archetype")
    tab.get_by_role("slider", name="Left winger").fill("0")
    tab.get_by_role("slider", name="Striker").fill("70")
    tab.wait_for_url(re.compile("blend=LB:70&blend=ST:70"))
    expect(tab.locator("tbody .who a")).to_have_text(names(simulated.archetype({"LB": 1, "ST": 1})))


def test_back_while_a_page_loads_leaves_the_list_of_the_address(tab, simulated, him):
    who = him["player_id"]
    visit(tab, f"/d/league/replace?player={who}")
    for age in (28, 22, 20):
        tab.get_by_label("Age up to").fill(str(age))
        tab.wait_for_url(re.compile(f"max_age={age}"))
    # The second Back falls after the page for 22 has come, and before its script runs.
    tab.add_init_script("if (location.search.includes('max_age=22')) history.back()")
    tab.evaluate("history.back()")
    expect(tab.get_by_label("Age up to")).to_have_value("28")
    expect(listed(tab)).to_have_text(names(simulated.replace(who, max_age=28)))
    assert "max_age=28" in tab.url


def test_the_brief_lasts_from_replace_to_similar_and_back(tab, simulated, him):
    who = him["player_id"]
    visit(tab, f"/d/league/replace?player={who}&own_club=true&level_weight=2")
    tab.get_by_label("Age up to").fill("24")
    tab.get_by_role("link", name="Similar", exact=True).click()
    expect(listed(tab)).to_have_text(names(simulated.similar(who, max_age=24)))
    tab.wait_for_load_state()
    tab.get_by_role("link", name="Find a replacement").click()
    expect(tab.get_by_label("Include the club's own players")).to_be_checked()
    expect(listed(tab)).to_have_text(names(simulated.replace(who, max_age=24, own_club=True, level_weight=2)))


def test_files_add_up_and_a_stopped_server_is_reported(browser, address, tmp_path):
    tab = browser.new_page(base_url=address)
    tab.goto("/import")
    for name in ("one.csv", "two.csv"):
        (tmp_path / name).write_text("Player\n")
        tab.get_by_label("Files").set_input_files(tmp_path / name)
    expect(tab.locator(".files li:has(small)")).to_have_text([re.compile("one.csv"), re.compile("two.csv")])
    tab.route(
        "**/import/*",
        lambda route: route.continue_() if route.request.is_navigation_request() else route.abort(),
    )
    tab.get_by_role("button", name="Import", exact=True).click()
    expect(tab.locator("h1")).to_have_text("Scoutline has stopped answering")
    expect(tab.get_by_text("This carries on")).to_have_count(0)
    tab.close()


def test_a_note_box_grows_with_its_text(tab, workspace, him):
    workspace.shortlists.save("growing", [him["player_id"]], dataset="league", top=2)
    tab.goto("/shortlists/growing")
    box = tab.get_by_placeholder("Add a note").first
    box.fill("A line of the note.\n" * 9)
    assert box.evaluate("box => box.scrollHeight <= box.clientHeight && box.clientHeight > 150")
