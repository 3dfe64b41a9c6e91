"""A department at work in Chromium: alone, on a phone with no connection, and behind an HTTPS proxy."""

import asyncio
import re
import shutil
import ssl
import subprocess
import threading
from urllib.parse import urlsplit

import pytest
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


@pytest.fixture
def behind_https(address, tmp_path):
    """A proxy that takes HTTPS and passes the bytes on, so it adds no header that says so."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl on the PATH")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    async def pipe(reader, writer):
        while chunk := await reader.read(65536):
            writer.write(chunk)
        writer.close()

    async def relay(reader, writer):
        answers, questions = await asyncio.open_connection("127.0.0.1", urlsplit(address).port)
        await asyncio.gather(pipe(reader, questions), pipe(answers, writer), return_exceptions=True)

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(relay, "127.0.0.1", 0, ssl=context)
    proxy = asyncio.run_coroutine_threadsafe(starting, loop).result()
    yield f"https://localhost:{proxy.sockets[0].getsockname()[1]}"
    loop.call_soon_threadsafe(proxy.close)


# Last, since the server asks for a sign-in from here on.
def test_signing_in_behind_an_https_proxy(browser, behind_https, workspace, him):
    context = browser.new_context(base_url=behind_https, ignore_https_errors=True, viewport=PHONE)
    tab = context.new_page()
    tab.goto("/department")
    for name in ("Boss", "Ana"):
        form = tab.locator("form.top-aligned")
        form.get_by_label("Name").fill(name)
        form.get_by_label("Password").fill("correct horse")
        form.get_by_role("button").click()
        expect(tab.locator("summary", has_text=name)).to_be_visible()
    tab.goto("/account")
    tab.get_by_role("button", name="Sign out").click()
    expect(tab.locator("h1")).to_have_text("Sign in to Scoutline")

    tab.goto(f"/reports/new?player={him['player_id']}")
    tab.get_by_label("Name").fill("ana")
    tab.get_by_label("Password").fill("correct horse")
    tab.keyboard.press("Enter")
    tab.get_by_label("What you saw").fill("Through the proxy")
    tab.get_by_role("button", name="File the report").click()
    expect(tab.locator(".report").first).to_have_text(re.compile(r"Ana.*Through the proxy", re.S))
    [cookie] = [cookie for cookie in context.cookies() if cookie["name"] == "scoutline_access"]
    assert tab.url.startswith(behind_https) and cookie["secure"] and cookie["httpOnly"]
    workspace.accounts.remove("Ana")
    tab.reload()
    expect(tab.locator("h1")).to_have_text("Sign in to Scoutline")
    context.close()
