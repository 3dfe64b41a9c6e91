import os
import random
import shutil
import subprocess
import sys
import time

import pytest
from fastapi.testclient import TestClient

from scoutline import Workspace
from scoutline.web.app import create_app


def _with_league(folder, simulated):
    shutil.copytree(simulated.snapshot.storage.folder, folder / "datasets" / "league")
    return Workspace(folder)


@pytest.fixture(scope="session")
def him(simulated):
    """The busiest central midfielder of the made-up league. Asking for his successors fits its models."""
    regulars = simulated.profiles.filter(season=simulated.main_season, position="CM")
    profile = regulars.sort("minutes", "player_id").row(-1, named=True)
    simulated.replace(profile["player_id"])
    return profile


class Client(TestClient):
    def page(self, address, **options):
        """The page, once any background work is done."""
        for _ in range(3600):
            if (response := self.get(address, **options)).status_code != 202:
                return response
            time.sleep(0.05)
        raise TimeoutError(address)


@pytest.fixture
def connect():
    return lambda workspace, **options: Client(create_app(workspace, **options), base_url="http://localhost")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, simulated, him):
    return _with_league(tmp_path_factory.mktemp("web"), simulated)


@pytest.fixture(scope="module")
def client(workspace):
    return Client(create_app(workspace), base_url="http://localhost")


@pytest.fixture
def squad_file(tmp_path):
    """Made-up players in no known layout. `Efforts` is per 90 minutes, but looks like a rating."""
    chance = random.Random(0)
    names = [
        "Zoë Ñandú",
        "<b>x</b> Tagg",
        "=1+1",
        "Sam Twin",
        "Sam Twin",
        *(f"Player {n}x" for n in range(55)),
    ]
    lines = ["Player,Team,Position,Age,Minutes,Market value,Efforts,Tackles,Passes,Crosses"]
    for n, name in enumerate(names):
        numbers = [round(chance.uniform(2, 2.5), 2), *(chance.randint(low, 3 * low) for low in (20, 400, 10))]
        facts = [name, f"Club {n % 7}", "CM", 18 + n % 15, 1800, (1 + n % 9) * 1_000_000]
        lines.append(",".join(map(str, facts + numbers)))
    path = tmp_path / "squads.csv"
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def address(workspace):
    """The real program, serving on a free port."""
    command = [sys.executable, "-m", "scoutline", "serve", "--port", "0", "--workspace", workspace.folder]
    environment = {name: value for name, value in os.environ.items() if name != "SCOUTLINE_TOKEN"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        yield server.stdout.readline().split()[3]
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser, address):
    """A browser tab. Any console error, or request to another site, fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    context = browser.new_context(base_url=address, viewport={"width": 1400, "height": 900})
    page, faults = context.new_page(), []
    page.set_default_timeout(30_000)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    own = (address, "blob:", "data:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    context.close()
    assert faults == []
