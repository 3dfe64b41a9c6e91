"""A department at work in Chromium: alone, and on a phone with no connection."""

import pytest
from in_browser import visit
from pypdf import PdfReader

expect = pytest.importorskip("playwright.sync_api").expect
PHONE = {"width": 390, "height": 800}


def fits(tab):
    return tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_his_page_to_the_board_and_the_pack(tab, workspace, him, tmp_path):
    tab.goto(f"/d/league/player?player={him['player_id']}")
    tab.get_by_role("button", name="Add to the board").click()
    tab.get_by_label("Asking price").fill("12m")
    tab.get_by_role("button", name="Save").click()
    tab.get_by_label(f"Stage of {him['player']}").select_option("Approach")
    expect(tab.get_by_role("region", name="Approach")).to_contain_text("Asking €12m")

    tab.get_by_role("link", name=him["player"]).click()
    tab.get_by_role("button", name="Remove from the board").click()
    tab.locator("#toast").get_by_role("button", name="Undo").click()
    expect(tab.get_by_role("region", name="Approach")).to_contain_text("Asking €12m")

    (sheet := tmp_path / "targets.csv").write_text("Player,Stage,Fee\nDavy Trialist,Approach,1m\n")
    tab.get_by_text("Import targets from a sheet").click()
    tab.set_input_files("[type=file]", sheet)
    tab.get_by_role("button", name="Preview the changes").click()
    expect(tab.locator(".preview")).to_contain_text("€1,000,000")
    assert workspace.board().rows.height == 1
    tab.get_by_role("button", name="Make these changes").click()
    tab.get_by_role("button", name="Move Davy Trialist up").click()
    expect(tab.locator(".target p a")).to_have_text(["Davy Trialist", him["player"]])

    tab.get_by_text("A pack for the director").click()
    tab.get_by_label("Headline").fill("Buy both")
    with tab.expect_download() as pack:
        tab.get_by_role("button", name="Download the pack").click()
    first = PdfReader(pack.value.path()).pages[0].extract_text()
    assert "Buy both" in first and "€13m" in first


def test_a_report_outlives_a_lost_connection(browser, address, workspace, him):
    phone = browser.new_context(base_url=address, viewport=PHONE)
    tab = phone.new_page()
    tab.goto("/reports/new")
    tab.get_by_role("combobox", name="Player", exact=True).fill(him["player"])
    tab.get_by_role("option").first.click()
    tab.get_by_label("What you saw").fill("Runs the game")
    tab.get_by_label("8", exact=True).check()
    tab.reload()
    expect(tab.get_by_label("What you saw")).to_have_value("Runs the game")
    phone.set_offline(True)
    tab.get_by_role("button", name="File the report").click()
    tab.get_by_role("combobox", name="Player", exact=True).fill("Their number 14")
    tab.get_by_label("Watch", exact=True).check()
    tab.get_by_role("button", name="File the report").click()
    expect(tab.locator("#outbox .notice")).to_have_count(2)
    assert fits(tab) and workspace.reports().rows.is_empty()
    tab.close()

    # The first answers are lost on their way back, so both reports are sent twice.
    phone.set_offline(False)
    tab = phone.new_page()
    tab.route("**/reports/send", lambda route: (route.fetch(), route.abort()), times=2)
    tab.goto("/board")
    expect(tab.locator("#outbox .notice")).to_have_count(2)
    tab.evaluate("dispatchEvent(new Event('online'))")
    expect(tab.locator("#outbox .notice")).to_have_count(0)
    assert set(workspace.reports().rows["player", "dataset", "grade"].rows()) == {
        (him["player"], "league", 8),
        ("Their number 14", None, None),
    }
    assert workspace.reports().rows.height == 2 and fits(tab)
    phone.close()


def test_nothing_can_be_typed_before_the_page_can_keep_it(tab, him):
    held = []
    tab.route("**/reports.js", lambda route: held.append(route))
    tab.goto(f"/reports/new?player={him['player_id']}", wait_until="commit")
    while not held:
        tab.wait_for_timeout(10)
    box = tab.locator("textarea[name=text]")
    box.wait_for(state="attached")
    assert not box.is_visible()
    held[0].continue_()
    box.fill("Quick over ten yards")
    tab.unroute("**/reports.js")
    tab.reload()
    expect(box).to_have_value("Quick over ten yards")


def test_offline_reports_keep_their_order_and_go_on_to_another_player(browser, address, workspace, him):
    phone = browser.new_context(base_url=address, viewport=PHONE)
    tab = phone.new_page()
    tab.goto(f"/reports/new?player={him['player_id']}")
    phone.set_offline(True)
    for number, word in enumerate(["Watch", *["Pass"] * 4, "Sign"]):
        if number:
            tab.get_by_role("combobox", name="Player", exact=True).fill("Their winger")
        tab.get_by_label(word, exact=True).check()
        tab.get_by_role("button", name="File the report").click()
        expect(tab.locator("#outbox .notice")).to_have_count(number + 1)
    # The first on the winger gets through last.
    tab.route("**/reports/send", lambda route: route.abort(), times=2)
    phone.set_offline(False)
    expect(tab.locator("#outbox .notice")).to_have_count(2)
    tab.evaluate("dispatchEvent(new Event('online'))")
    expect(tab.locator("#outbox .notice")).to_have_count(0)
    assert workspace.reports("Their winger").notes[0] == "5 reports: sign"
    assert workspace.reports(him["player_id"]).rows["recommendation"][0] == "watch"
    phone.close()


def test_nothing_typed_on_a_list_is_lost(tab, workspace, him):
    first, second = workspace.shortlists.save("mine", him["player_id"], top=2).rows["player"]
    workspace.shortlists.remove("mine", second)
    tab.goto("/shortlists/mine")
    tab.get_by_label(f"Note on {first}").fill("First")
    expect(tab.get_by_text("Saved", exact=True)).to_be_visible()
    with tab.expect_response("**/keep_draft"):
        tab.get_by_label("Your name").fill("Ana")
    # A browser empties the box when Back brings the page out of its cache.
    tab.get_by_label(f"Note on {first}").evaluate("box => box.value = ''")
    tab.get_by_label(f"Note on {first}").fill("Second")
    tab.get_by_label("Headline").fill("Not saved by hand")
    tab.get_by_role("combobox", name="Add a player").fill(second)
    tab.get_by_role("listbox").get_by_role("option").first.click()
    expect(tab.locator("#toast")).to_contain_text(f"Added {second}")
    expect(tab.get_by_label("Headline")).to_have_value("Not saved by hand")
    notes = workspace.shortlists.show("mine").details["Notes"]
    assert notes["author", "text"].rows() == [("Ana", "First"), ("Ana", "Second")]

    tab.get_by_label("Budget").fill("30m")
    workspace.shortlists.recommend("mine", budget="20m")
    asked = []
    tab.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    tab.get_by_role("button", name="Save the recommendation").click()
    expect(tab.locator("#toast")).to_contain_text("Saved the recommendation")
    assert (
        "It is now €20,000,000" in asked[0]
        and "Budget: €30,000,000." in workspace.shortlists.show("mine").notes
    )


def test_a_boy_whom_the_data_lacks_is_found_by_name_and_a_report_is_moved_to_him(tab, workspace, him):
    workspace.reports.add("Jonas Trialist", "Brave.", new=True, team="Parkside U17")
    number = workspace.reports.add(him["player_id"], "Left-footed.").rows["report_id"][0]
    visit(tab, f"/reports/{number}")
    tab.get_by_role("combobox", name="Another player").fill("trialist")
    tab.get_by_role("option", name="Jonas Trialist").click()
    tab.get_by_role("button", name="Save").click()
    expect(tab.get_by_role("main")).to_contain_text("Brave.")
    visit(tab, "/d/league")
    tab.get_by_role("combobox", name="Find a player").fill("trialist")
    tab.get_by_role("option", name="Jonas Trialist").click()
    expect(tab.get_by_role("main")).to_contain_text("Left-footed.")


def test_his_page_has_the_notes_of_the_lists_and_keeps_an_injurys_source(tab, workspace, him):
    second = workspace.shortlists.save("Heirs", him["player_id"], top=2).rows["player_id"][0]
    workspace.shortlists.note("Heirs", second, "Off to Lisbon, I hear.")
    workspace.availability.set(second, "injured", until="2099-01-01", source="Their physio")
    visit(tab, f"/d/league/player?player={second}")
    expect(tab.locator("#scouts")).to_contain_text("Off to Lisbon, I hear.")
    expect(tab.get_by_label("Source")).to_have_value("Their physio")
