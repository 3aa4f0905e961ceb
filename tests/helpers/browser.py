"""One browser's page, driven as a player would."""

from tests.helpers.processes import ROOT

HOST = "table.test"
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
PICKS = '[data-pick]:not([aria-disabled="true"])'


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

    def press(self, label):
        """Presses a button, of the topmost dialog if one is open."""
        dialogs = self.page.locator("dialog[open]")
        within = dialogs.last if dialogs.count() else self.page
        within.get_by_role("button", name=label).first.click()

    def see(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    def move(self):
        """Waits for the turn, picks until the move is whole, and confirms it."""
        self.page.locator(PICKS).first.click()
        if not self.page.locator("[data-confirm]").is_enabled():
            self.page.locator(PICKS).last.click()
        self.page.locator("[data-confirm]").click()

    def serious_violations(self):
        """What axe-core finds serious or worse."""
        self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = self.page.evaluate("axe.run()")["violations"]
        return [
            (rule["id"], [node["target"] for node in rule["nodes"]])
            for rule in found
            if rule["impact"] in ("serious", "critical")
        ]
