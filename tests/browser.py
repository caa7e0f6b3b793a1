"""Browsers for tests of pages. Import the fixtures that are needed."""

import os
import shutil
from contextlib import contextmanager

import pytest

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
PHONE = {"width": 360, "height": 740}
PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
USUAL = os.environ.get("AUDIT_TEST_BROWSER", "chromium")
# The pages are on 127.0.0.1. With no names looked up, Firefox's own services reach nothing.
FIREFOX_OFFLINE = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}

in_both_browsers = pytest.mark.parametrize("browser", list(PROGRAMS), indirect=True)


@contextmanager
def launched(name):
    """One browser at a time: Playwright cannot be started twice at once in a process."""
    program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if program is None:
        pytest.skip(f"{name} is not on the PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        if name == "firefox":  # This channel drives an ordinary Firefox, by WebDriver BiDi.
            running = driver.firefox.launch(
                channel="moz-firefox", executable_path=program, firefox_user_prefs=FIREFOX_OFFLINE
            )
        else:
            running = driver.chromium.launch(executable_path=program)
        yield running
        running.close()


@pytest.fixture(scope="module")
def chromium():
    with launched("chromium") as running:
        yield running


@pytest.fixture(scope="module")
def browser(request):
    with launched(getattr(request, "param", USUAL)) as running:
        yield running


@pytest.fixture
def page(chromium):
    context = chromium.new_context()
    yield context.new_page()
    context.close()


def violations(page):
    """Return what axe-core finds against WCAG 2.2 AA, one line each."""
    from axe_playwright_python.sync_playwright import Axe

    options = {"runOnly": {"type": "tag", "values": WCAG_22_AA}, "resultTypes": ["violations"]}
    found = Axe().run(page, options=options).response["violations"]
    return [f"{each['id']}: {node['html'][:200]}" for each in found for node in each["nodes"]]


def overflows(page):
    """Whether the page as a whole scrolls sideways."""
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
