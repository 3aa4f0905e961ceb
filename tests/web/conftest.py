"""Real Chromium, on an insecure origin as a phone on a LAN has it."""

from importlib.util import find_spec

import pytest

from tests.helpers.browser import CHROMIUM, HOST, Phone, launch, need


@pytest.fixture(scope="module")
def browser():
    """It ends with the module, since Playwright's event loop would be in other tests' way."""
    need(CHROMIUM and find_spec("playwright"), "Playwright, and Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield launch(playwright)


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
