"""The main path and the Back button in Firefox. Playwright cannot drive a stock one, so this speaks BiDi."""

import json
import shutil
import subprocess
import time

import pytest
from in_browser import READY

ENTER = "\ue007"


class Firefox:
    def __init__(self, socket):
        self.socket, self.faults = socket, []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", context=self.tab, viewport={"width": 1400, "height": 900})

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(60)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.faults.append(reply["params"]["text"])
        # A question that falls between two pages has no answer.
        assert reply["type"] == "success" or method == "script.evaluate", reply
        return reply.get("result", {})

    def evaluate(self, expression):
        reply = self.call(
            "script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=False
        )
        return reply.get("result", {})

    def shows(self, selector, texts):
        elements = f"[...document.querySelectorAll('{READY} {selector}')]"
        for _ in range(600):
            seen = self.evaluate(f"JSON.stringify({elements}.map(e => (e.value ?? e.textContent).trim()))")
            if json.loads(seen.get("value", "null")) == texts:
                return
            time.sleep(0.1)
        pytest.fail(f"{selector} shows {seen}, and not {texts}")

    def click(self, selector, then_type=""):
        found = self.evaluate(f"document.querySelector('{selector}')")
        origin = {"type": "element", "element": {"sharedId": found["sharedId"]}}
        mouse = [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}]
        mouse += [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        keys = [{"type": step, "value": key} for key in then_type for step in ("keyDown", "keyUp")]
        for kind, steps in (("pointer", mouse), ("key", keys))[: 1 + bool(keys)]:
            device = {"type": kind, "id": kind, "actions": steps}
            self.call("input.performActions", context=self.tab, actions=[device])

    def go(self, steps):
        self.call("browsingContext.traverseHistory", context=self.tab, delta=steps)


@pytest.fixture
def firefox(tmp_path):
    connect = pytest.importorskip("websockets.sync.client").connect
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on the PATH")
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_from_a_name_to_a_shortlist_and_back_again(firefox, address, simulated, him):
    everyone, young = (
        simulated.replace(him["player_id"], max_age=age).rows["player"].to_list() for age in (None, 22)
    )
    assert everyone != young
    firefox.call("browsingContext.navigate", context=firefox.tab, url=f"{address}/d/league", wait="complete")
    firefox.shows("#find", [""])
    firefox.click("#find", him["player"] + ENTER)
    firefox.shows("h1", [him["player"]])
    firefox.click('.tabs [href*="/replace"]')
    firefox.shows(".candidate .who b", everyone)
    firefox.click("[name=max_age]", "22")
    firefox.shows(".candidate .who b", young)
    firefox.click("#save summary")
    firefox.click("#save button")
    firefox.shows(".entry .who > span > a:not(.video)", young)

    for step, players, age in ((-1, young, "22"), (-1, everyone, ""), (1, young, "22"), (-1, everyone, "")):
        firefox.go(step)
        firefox.shows(".candidate .who b", players)
        firefox.shows("[name=max_age]", [age])
    firefox.go(-1)
    firefox.shows("h1", [him["player"]])
    assert firefox.faults == []
