"""Every page at four widths, on a made-up league with names as long as real ones get."""

import re

import pytest
from in_browser import visit

from scoutline import Workspace
from scoutline.simulation import League, league, names

expect = pytest.importorskip("playwright.sync_api").expect
AXE = pytest.importorskip("axe_playwright_python.base").AXE_SCRIPT
WIDTHS = (375, 1024, 1280, 1440)
# Flags, commands, paths, ids and the names of columns.
FOR_MACHINES = r"--\w+|`|scoutline \w+|/tmp/\S+|\b[a-z]+:[\w-]+|\b[a-z]+_[a-z]+"

# Text that is small, cut by a box around it or runs out of its own, and names and controls that only sideways
# scrolling shows.
FAULTS = """async () => {
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const faults = [], page = document.documentElement, range = document.createRange();
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
  for (const control of document.querySelectorAll("main :is(button, .button, input, select, .tabs a)")) {
    const isOff = control.checkVisibility() && control.getBoundingClientRect().right > page.clientWidth + 1;
    if (isOff) faults.push(`off the screen: ${control.name || control.textContent.trim()}`);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const owner = text.parentElement;
    if (!text.data.trim() || !owner.checkVisibility()) continue;
    const size = parseFloat(getComputedStyle(owner).fontSize) * (owner.getScreenCTM?.().a ?? 1);
    if (size < 11.9) faults.push(`too small: ${text.data.trim()}`);
    if (owner.closest("svg, select, textarea, .unseen, .skip")) continue;
    range.selectNode(text);
    const { left, right } = range.getBoundingClientRect();
    for (let box = owner; box; box = box.parentElement) {
      const overflow = getComputedStyle(box).overflowX, edges = box.getBoundingClientRect();
      if (overflow === "auto" && !owner.closest(".who")) break;
      if (overflow === "visible" && !box.matches(".who, td, th, .card, .bar > span")) continue;
      if (left < edges.left - 1 || right > edges.right + 1) faults.push(`cut: ${text.data.trim()}`);
    }
  }
  return [...new Set(faults)].slice(0, 5);
}"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    players, teams = names.player_names, names.team_names
    workspace = Workspace(tmp_path_factory.mktemp("layout"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            names, "player_names", lambda *a: [f"{n} dos Santos-Wojciechowski" for n in players(*a)]
        )
        patch.setattr(names, "team_names", lambda *a: [f"Sportvereinigung {n} 1899" for n in teams(*a)])
        patch.setattr(league, "COMPETITION", "Campeonato Nacional de Primera División")
        workspace.import_league(League(teams=5, seasons=2, leagues=2, careers=True), "long")
    return workspace


def every_page(tab, workspace):
    """The address of each page, once it has something to show."""
    data = workspace.dataset("long")
    regulars = data.profiles.filter(season=data.main_season, position="CM").sort("minutes", "player_id")
    other, him = regulars.tail(2).to_dicts()
    assert min(len(him[name]) for name in ("player", "team", "competition")) > 30
    who, team = f"player={him['player_id']}", f"team={him['team']}"
    visit(tab, "/d/long")
    for path, form in {
        f"/do/shortlists/save?dataset=long&{who}": {"name": f"Replacing {him['player']}"},
        f"/do/scenario/save?dataset=long&{team}": {"name": f"With {him['player']}", "budget": "50m"},
        "/do/board/add": {"player": him["player_id"], "dataset": "long"},
        "/do/reports/add": {"player": him["player_id"], "dataset": "long", "text": "Quick"},
    }.items():
        assert tab.request.post(path, form=form).status == 200

    tab.goto("/board")
    expect(tab.locator(".target")).to_contain_text(him["competition"])
    target = tab.locator(".target a").first.get_attribute("href")

    views = [f"{view}?{who}" for view in ("player", "replace", "similar", "project", "deal")]
    views += [f"compare?{who}&player={other['player_id']}", f"match?match={data.matches()['match_id'][0]}"]
    views += ["squad", f"squad?{team}", f"plan?{team}&budget=50m", "rankings", "rankings?zones=E4:G7"]
    views += [
        "scenarios",
        "teams",
        "values",
        "roles",
        "explore",
        "scatter",
        "archetype",
        "leagues",
        "matches",
    ]
    views += ["accuracy", "glossary", "imports", f"offers?names={other['player']} 2m, Nobody Known"]
    paths = ["/", "/d/long?where=passes>=1&where=pass_pct>=10", *(f"/d/long/{view}" for view in views)]
    paths += ["/shortlists", f"/shortlists/Replacing {him['player']}", "/board", target, "/history"]
    paths += ["/board/availability", "/reports", f"/reports/new?{who}", f"/reports/on?{who}"]
    return [*paths, "/digest", "/department", "/import", "/docs"]


def faults_of_access(tab):
    """What axe-core finds serious. Only the colours differ in the dark."""
    tab.evaluate(AXE)
    found = []
    for scheme, rules in (("dark", ["cat.color"]), ("light", ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"])):
        tab.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        options = {"runOnly": rules, "rules": {"color-contrast-enhanced": {"enabled": False}}}
        result = tab.evaluate(
            "o => axe.run(o).then(r => r.violations)", options | {"resultTypes": ["violations"]}
        )
        found += [(scheme, fault["id"], fault["nodes"][0]["html"]) for fault in result]
    return found


def test_every_page_fits_is_accessible_and_speaks_a_scouts_words(tab, workspace):
    faults = {}
    for path in every_page(tab, workspace):
        visit(tab, path)
        expect(tab.locator(".made-up")).to_contain_text("Made-up data")
        assert not tab.locator("[data-load] .notice").count(), path
        for width in WIDTHS:
            tab.set_viewport_size({"width": width, "height": 650})
            faults[path, width] = tab.evaluate(FAULTS)
            if "/replace" in path and width >= 1280:
                assert tab.locator(".line.heads").is_visible()
        faults[path, "access"] = faults_of_access(tab)
        if path != "/docs":  # The API's manual is for programmers.
            faults[path, "words"] = re.findall(FOR_MACHINES, tab.locator("main").inner_text())
    assert not any(faults.values()), "\n".join(
        f"{place}: {found}" for place, found in faults.items() if found
    )

    # Each check must be able to fail.
    visit(tab, "/reports")
    for style, fault in {
        "main p { width: 9px; overflow: hidden; white-space: nowrap }": "cut",
        "h1 { font-size: 11px }": "too small",
        "main .button { position: relative; left: 100vw }": "off the screen",
        "h1 { color: var(--line) }": "color-contrast",
    }.items():
        spoilt = tab.add_style_tag(content=style)
        assert fault in str(tab.evaluate(FAULTS) + faults_of_access(tab))
        spoilt.evaluate("style => style.remove()")


def test_the_whole_menu_fits_a_laptop_and_a_phone(tab):
    visit(tab, "/d/long/glossary")
    tab.set_viewport_size({"width": 1366, "height": 650})
    # 650 pixels are what a browser leaves of a screen of 768.
    last = tab.get_by_role("navigation", name="Main").get_by_role("link").last
    expect(last).to_be_in_viewport(ratio=1)
    tab.set_viewport_size({"width": WIDTHS[0], "height": 650})
    tab.get_by_role("button", name="Menu").click()
    expect(last).to_be_in_viewport(ratio=1)


def test_a_league_is_searched_for_and_saved_without_losing_the_place(tab, workspace):
    name = workspace.dataset("long").competitions["competition"].max()
    visit(tab, "/d/long/leagues")
    tab.get_by_label("Search the leagues").fill("atlantis")
    expect(tab.get_by_text("No league fits")).to_be_visible()
    tab.get_by_label("Search the leagues").fill(name.lower())
    expect(tab.locator("tbody tr:visible .who a")).to_have_text([name])
    tab.get_by_role("link", name="Correct").click()
    tab.get_by_label("Tier").fill("3")
    tab.get_by_role("button", name="Save").click()
    expect(tab.locator("#toast")).to_have_text(f"Saved {name}.")
    expect(tab.locator(":target")).to_contain_text("tier 3")


def test_leagues_club_columns_and_order_outlast_a_change_of_season(tab, workspace):
    data = workspace.dataset("long")
    season = data.profiles["season"].min()
    him = data.profiles.filter(season=season).sort("minutes", "player_id").row(-1, named=True)
    visit(tab, "/d/long")
    tab.locator(".several summary", has_text="Competition").click()
    tab.get_by_label(him["competition"]).check()
    expect(tab.locator("#chosen-competition")).to_have_text(him["competition"])
    expect(tab.locator("#chosen-competition")).to_be_visible()
    tab.get_by_text("Country, tier, strength, club").click()
    tab.get_by_role("combobox", name="Add a club").fill(him["team"])
    tab.keyboard.press("Enter")
    expect(tab.locator("#clubs .chips")).to_have_text(him["team"])
    tab.locator("#view summary").click()
    tab.locator("#view").get_by_label("Search this list").fill("heig")
    tab.locator("#view .check:visible").click()
    tab.get_by_role("button", name="Show these").click()
    tab.get_by_role("link", name="Height").click()
    expect(tab.locator("[aria-sort=descending]")).to_have_text("Height")
    tab.get_by_role("link", name="Height").click()
    expect(tab.locator("[aria-sort=ascending]")).to_have_text("Height")

    tab.get_by_label("Season").select_option(season)
    expect(tab.locator("#count")).to_contain_text(season)
    assert "competition=" in tab.url
    assert set(tab.locator("tbody .who small").all_inner_texts()) == {f"{him['team']} · {him['competition']}"}
    heights = tab.locator("tbody td:nth-last-child(2)").all_inner_texts()
    assert heights == sorted(heights)
    with tab.expect_download() as file:
        tab.get_by_role("link", name="CSV").click()
    assert len(file.value.path().read_text("utf-8").splitlines()) == len(heights) + 1
