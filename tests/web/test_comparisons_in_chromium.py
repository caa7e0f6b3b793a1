"""Whole comparison audits in a real browser, from the plan to the report."""

import re

from audit.workflow.verifying import verify
from tests.browser import in_both_browsers
from tests.comparing import elections
from tests.web.driving import check, keys, press, print_papers, says, sign, sit
from tests.web.room import SEED


def draw_and_seat(device, server, admin, name):
    """Fix the size on offer, roll the dice, and return one board's two screens."""
    press(admin, "Plan round 1")
    check(admin, f"{name}-plan")
    press(admin, "Fix the size")
    admin.keyboard.type(SEED)
    press(admin, "Draw the")
    press(admin, "Go on to the boards")
    slips = print_papers(admin).locator(".passphrase").all_inner_texts()
    members = [sit(device, server, *each) for each in zip(slips, ("Oak", "Yew"), strict=True)]
    for member in members:
        press(member, "Start")
    return members


def box_on(page):
    return int(re.search(r"Box (\d+)", page.inner_text(".place"))[1])


def read_again(device, server, admin, name):
    """Order a second reading of the first difference, and return its readers' screen."""
    admin.bring_to_front()  # It is behind the papers' tab, and a hidden page is not updated.
    admin.get_by_text("Where the paper differs").wait_for()
    assert says(admin, "Not yet confirmed")
    check(admin, f"{name}-differences")
    press(admin, "Draw ")
    check(admin, f"{name}-difference")
    admin.get_by_label("Their reading will stand").check()
    press(admin, "Order a second reading")
    check(admin, f"{name}-slip")
    readers = device(f"{server.url}/sign-in?key={admin.inner_text('.passphrase')}")
    check(readers, f"{name}-second-list")
    press(readers, "Read Box")
    readers.get_by_label("Name of reader 1").fill("Elm")
    readers.get_by_label("Name of reader 2").fill("Fir")
    return readers


def finish(admin, readers, name):
    press(readers, "Review the reading")
    check(readers, f"{name}-second-reading")
    press(readers, "Save the reading")
    assert says(readers, "Nothing is left to read")
    press(admin, "Audit")
    assert says(admin, "Confirmed: Ash wins")
    assert says(admin, "Read again by Elm and Fir")
    check(admin, f"{name}-verdict")
    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download the evidence").first.click()
    assert verify(download.value.path()).figures[0].verdict == "confirmed"
    press(admin, "Open the report")
    assert says(admin, "Confirmed: Ash wins")


def test_sorted_bundles_with_one_ballot_read_again(device, server):
    def key_for(page):
        return "1" if box_on(page) <= 12 else "2"

    elections.sorted_bundles(server.site.path)
    admin = device(server.link)
    members = draw_and_seat(device, server, admin, "sorted")
    for member in members:
        keys(member, "2", "Enter")  # They pulled a paper from the wrong bundle.
        while "/ballots/" in member.url:
            keys(member, key_for(member), "Enter")
    for member in members:
        sign(member)
    readers = read_again(device, server, admin, "sorted")
    readers.get_by_label("Ash").check()
    finish(admin, readers, "sorted")


def test_batches_with_one_counted_again(device, server):
    def count(page, *, missed=0):
        votes = elections.batch_paper(box_on(page))
        page.get_by_label("Papers in the batch").focus()
        for figure in (elections.SIZE - missed, votes["Ash"] - missed, votes["Birch"]):
            page.keyboard.type(str(figure))
            page.keyboard.press("Enter")

    elections.batch_totals(server.site.path)
    admin = device(server.link)
    members = draw_and_seat(device, server, admin, "batches")
    for member in members:
        count(member, missed=24)
        if member is members[0]:
            check(member, "batches-count")
        press(member, "Save and go on")
        while "/ballots/" in member.url:
            count(member)
            press(member, "Save and go on")
    check(members[1], "batches-review")
    for member in members:
        sign(member)
    readers = read_again(device, server, admin, "batches")
    count(readers)
    finish(admin, readers, "batches")


@in_both_browsers
def test_the_imprinted_id_has_a_key_and_is_not_skipped(device, server):
    elections.records(server.site.path)
    member, _ = draw_and_seat(device, server, device(server.link), "records")
    for key in ("1", "Enter", "2", "Enter"):
        member.keyboard.press(key)
    assert says(member, "Check the id that is printed")
    check(member, "records-ballot")
    keys(member, "y", "Enter")
    assert says(member, "Saved draw")
