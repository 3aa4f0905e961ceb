"""Real Chromium, on an insecure origin as a phone on a LAN has it."""

import shutil

import pytest

from tests.helpers.browser import HOST, Phone

# 127.0.0.1 itself is a secure context, which would hide what plain http lacks.
_FLAGS = [f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"]


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if program is None:
        pytest.skip("needs Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=_FLAGS)


@pytest.fixture
def server(new_server):
    return new_server("--web-name", HOST)


@pytest.fixture
def new_phone(browser):
    phones = []

    def make(server, **settings):
        phones.append(Phone(browser, server, **settings))
        return phones[-1]

    yield make
    for phone in phones:
        phone.context.close()
    assert not [problem for phone in phones for problem in phone.problems]
