"""One browser's page, driven as a player would."""

import os
import re
import shutil

import pytest

from tests.helpers.processes import ROOT

HOST = "table.test"
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PICKS = '[data-pick]:not([aria-disabled="true"])'
# The headless shell is the same engine without a window's controls, and costs less CPU.
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, _PROGRAMS)), None)

_SMALL_TARGETS = """(within) => [...within.querySelectorAll("button, input, select, summary")]
  .map((control) => [control.outerHTML.slice(0, 99), control.getBoundingClientRect()])
  .filter(([, box]) => box.width && Math.min(box.width, box.height) < 43.9)
  .map(([html, box]) => `${box.width} x ${box.height} ${html}`)"""
_HIDDEN_CONTROLS = """() => [...document.querySelectorAll("[data-pick], [data-confirm]")]
  .filter((control) => control.checkVisibility({visibilityProperty: true}))
  .filter((control) => {
    const box = control.getBoundingClientRect();
    const covers = [...document.querySelectorAll(".toast, .bubble, .note, #connection p")]
      .map((cover) => cover.getBoundingClientRect())
      .filter((it) => it.height && it.bottom > box.top && it.top < box.bottom)
      .filter((it) => it.right > box.left && it.left < box.right);
    return covers.length || box.bottom > innerHeight || box.right > innerWidth;
  }).map((control) => control.outerHTML.slice(0, 99))"""


def need(is_there, what):
    """Skips the test for want of something. Under `.ci/run`, which installs it all, it fails."""
    if not is_there:
        (pytest.fail if os.environ.get("VABANQUE_NEEDS_BROWSER") else pytest.skip)(f"needs {what}")


def launch(playwright):
    # 127.0.0.1 itself is a secure context, which would hide what plain http lacks.
    rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"
    return playwright.chromium.launch(executable_path=CHROMIUM, args=[rules])


class Phone:
    """A browser profile of its own, with one page. It notes script errors and CSP violations."""

    def __init__(self, browser, server, size=(360, 560), **settings):
        self.url = f"http://{HOST}:{server.port}/"
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(viewport=viewport, **{"has_touch": True, **settings})
        self.context.set_default_timeout(30_000)
        self.problems = []
        self.page = self.new_tab()

    def new_tab(self):
        page = self.context.new_page()
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on(
            "console",
            lambda line: "Content Security" in line.text and self.problems.append(line.text),
        )
        return page

    def enter(self, name, code=""):
        self.page.goto(self.url + code)
        self.page.get_by_label("Name").fill(name)
        self.page.keyboard.press("Enter")
        return self

    @property
    def front(self):
        """The topmost dialog, or else the whole page."""
        return self.page.locator("body, dialog[open]").last

    def press(self, label):
        self.front.get_by_role("button", name=label).first.click()

    def see(self, text, seconds=30):
        self.page.get_by_text(text).locator("visible=true").first.wait_for(timeout=1000 * seconds)

    def move(self):
        """Waits for the turn, picks until the move is whole, and confirms it."""
        self.page.locator(PICKS).first.click()
        if not self.page.locator("[data-confirm]").is_enabled():
            self.page.locator(PICKS).last.click()
        self.page.locator("[data-confirm]").click()

    def final_scores(self):
        self.see("By round")
        texts = self.page.locator(".scores b").all_inner_texts()
        return [int(re.sub(r"\D", "", text)) for text in texts]

    def count_bytes(self):
        """Returns a list that gets the size of each download and each message from now on."""
        sizes, network = [], self.context.new_cdp_session(self.page)
        network.on("Network.loadingFinished", lambda it: sizes.append(it["encodedDataLength"]))
        network.on(
            "Network.webSocketFrameReceived",
            lambda it: sizes.append(len(it["response"]["payloadData"])),
        )
        network.send("Network.enable")
        return sizes

    def small_targets(self):
        return self.front.evaluate(_SMALL_TARGETS)

    def hidden_controls(self):
        """The picks and the confirming button, where they are covered or need scrolling."""
        return self.page.evaluate(_HIDDEN_CONTROLS)

    def serious_violations(self):
        """What axe-core finds serious or worse."""
        need(AXE.exists(), "axe-core: run `npm install`")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate("axe.run()")["violations"]
        return [
            (rule["id"], [node["target"] for node in rule["nodes"]])
            for rule in found
            if rule["impact"] in ("serious", "critical")
        ]
