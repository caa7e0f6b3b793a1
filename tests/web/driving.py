"""People at real browsers."""

import os
from pathlib import Path

from tests.browser import PHONE, overflows, violations

DESKTOP = {"width": 1100, "height": 800}
SHOTS = os.environ.get("AUDIT_SCREENSHOTS")  # A folder to keep pictures of the pages in.

# A table is labelled by its frame, which scrolls sideways if the table is too wide.
TABLES_CUT_OFF = """() => [...document.querySelectorAll(".web .scroll")]
    .filter((frame) => frame.scrollWidth > frame.clientWidth + 1).map((frame) => frame.ariaLabel)"""


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def keys(page, *pressed):
    with page.expect_navigation():
        for key in pressed:
            page.keyboard.press(key)


def says(page, words):
    return words in page.inner_text("main")


def shoot(page, name):
    if SHOTS:  # Hiding the caret takes an inline style, which the policy forbids.
        page.screenshot(path=Path(SHOTS, f"{name}.png"), full_page=True, caret="initial")


def give(page, label, content):
    file = {"name": f"{label}.csv", "mimeType": "text/csv", "buffer": content}
    page.get_by_label(label).set_input_files(file)


def print_papers(admin):
    with admin.context.expect_page() as opened:
        admin.get_by_role("button", name="Print the boards").click()
    opened.value.wait_for_load_state()
    return opened.value


def sit(device, server, passphrase, name, **options):
    page = device(f"{server.url}/sign-in?key={passphrase}", **options)
    page.get_by_label("Name of member").fill(name)
    press(page, "Go to the")
    return page


def sign(page):
    page.reload()
    for box in page.get_by_label("have checked").all():
        box.check()
    press(page, "Sign off")


def check(page, name):
    """The page fits a phone and a desktop, and all can use it."""
    for size, suffix in ((PHONE, "-phone"), (DESKTOP, "")):
        page.set_viewport_size(size)
        assert not overflows(page), name
        shoot(page, name + suffix)
        if "/set-up" not in page.url:  # Its tables are as wide as the user's files make them.
            assert page.evaluate(TABLES_CUT_OFF) == [], name
        if size is PHONE or name in ("ballot", "dice", "progress"):
            assert violations(page) == [], name
