"""This script makes the README's picture, by playing the real page in Chromium.

Run `uv run python -m scripts.picture` after a change to the page's looks.
"""

import base64
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from playwright.sync_api import Browser, Page, sync_playwright

PICTURE = Path(__file__).parent.parent / "docs" / "page.jpg"

_WIDTH, _HEIGHT, _GAP = 360, 620, 20
_FRAME = (
    f"<body style='margin:0;padding:{_GAP}px;display:flex;gap:{_GAP}px;background:#101a1c'>"
    f"<style>img {{ width:{_WIDTH}px;border-radius:18px;outline:2px solid #466065 }}</style>"
)


def start_game(browser: Browser, url: str, name: str, title: str) -> Page:
    page = browser.new_page(viewport={"width": _WIDTH, "height": _HEIGHT}, device_scale_factor=2)
    page.goto(url)
    page.get_by_label("Name").fill(name)
    page.keyboard.press("Enter")
    page.locator(".tile", has_text=title).click()
    page.get_by_role("button", name="Start").click()
    return page


def choose(page: Page, rng: Random) -> None:
    picks = page.locator('[data-pick]:not([aria-disabled="true"])')
    picks.first.wait_for()
    while not page.locator("[data-confirm]").is_enabled():
        picks.nth(rng.randrange(picks.count())).click()
    page.wait_for_timeout(1000)  # until the pieces lie still


def play(page: Page, moves: int, rng: Random) -> None:
    for _ in range(moves):
        choose(page, rng)
        page.locator("[data-confirm]").click()


def screenshots(browser: Browser, url: str) -> list[bytes]:
    rng, casino = Random(1), start_game(browser, url, "Ann", "Vabanque")
    play(casino, 13, rng)
    choose(casino, rng)
    shots = [casino.screenshot()]
    play(casino, 2, rng)
    casino.locator(".v-payment:not(.v-aside)").wait_for()
    casino.wait_for_timeout(1200)  # until the money has arrived
    shots.append(casino.screenshot())
    robbers = start_game(browser, url, "Ben", "Riffifi")
    play(robbers, 3, rng)
    choose(robbers, rng)
    return [*shots, robbers.screenshot()]


def main() -> None:
    flags = ["--host", "127.0.0.1", "--port", "0", "--no-discovery", "--stop-with-stdin"]
    with (
        tempfile.TemporaryDirectory() as data,
        subprocess.Popen(
            [sys.executable, "-m", "vabanque_server.cli", "--data", data, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as server,
        sync_playwright() as playwright,
    ):
        assert server.stdout
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        shots = screenshots(browser, f"http://{server.stdout.readline().split()[-1]}/")
        width, height = len(shots) * (_WIDTH + _GAP) + _GAP, _HEIGHT + 2 * _GAP
        sheet = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=1.5
        )
        images = (
            f"<img src='data:image/png;base64,{base64.b64encode(shot).decode()}'>" for shot in shots
        )
        sheet.set_content(_FRAME + "".join(images))
        sheet.screenshot(path=PICTURE, quality=85)


if __name__ == "__main__":
    main()
