import pytest

from tests.browser import browser  # noqa: F401
from tests.web.driving import DESKTOP
from tests.web.room import Room, live


@pytest.fixture
def empty(tmp_path):
    """A server with no audit file yet."""
    return Room(tmp_path / "audit.db")


@pytest.fixture
def room(empty):
    """Two boards share an open round of 12 ballots."""
    empty.set_up()
    empty.draw(12, boards=2)
    return empty


@pytest.fixture
def server(tmp_path):
    with live(tmp_path / "audit.db", by="Clerk") as running:
        yield running


@pytest.fixture
def device(browser, server):  # noqa: F811
    """Opens a browser of its own. No page may fail, break the policy or fetch from elsewhere."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    def new(url, **options):
        context = browser.new_context(**{"viewport": DESKTOP} | options)
        contexts.append(context)
        context.set_default_timeout(15_000)
        context.on("console", note)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda r: r.url.startswith(server.url) or faults.append(r.url))
        page = context.new_page()
        page.goto(url)
        return page

    yield new
    for context in contexts:
        context.close()
    assert faults == []
