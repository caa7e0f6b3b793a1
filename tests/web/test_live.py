"""Pages that keep themselves up to date, and long lists, in a real browser."""

import pytest

from audit.workflow import drawing, sign_ins
from audit.workflow.boards import change_settings
from audit.workflow.recording import record_tally
from tests.browser import in_both_browsers
from tests.web.counties import counties
from tests.web.driving import keys, press, says, sit
from tests.web.room import SEED, Room


@pytest.fixture
def file(server):
    """One board has an open round of three ballots."""
    Room(server.site.path).set_up()
    drawing.draw(server.site.file, size=3)
    drawing.draw(server.site.file, seed=SEED)
    return server.site.file


@in_both_browsers
def test_pages_keep_up_to_date_after_a_tap_on_a_table(device, server, file):
    change_settings(file, observers=True)
    observer = device(f"{server.url}/sign-in?key={sign_ins.issue_to_observers(file)}")
    admin = device(server.link)
    admin.get_by_text("Not started").click()
    record_tally(file, [("Birch", 1)])
    admin.get_by_text("Being entered").wait_for()
    assert admin.evaluate("document.activeElement.ariaLabel") == "Progress by board"
    record_tally(file, [("Birch", 2)])
    observer.get_by_text("After 3 of 1,000 ballots").wait_for()


def test_a_waiting_member_is_brought_to_sign_without_a_page_being_loaded(device, server, file):
    slips = sign_ins.issue_to_boards(file, 1, 1, [1])[1]
    first, second = (sit(device, server, *each) for each in zip(slips, ("Oak", "Yew"), strict=True))
    loads = []
    for member in (first, second):
        press(member, "Start")
        for _ in range(3):
            keys(member, "1", "Enter")
        if member is first:
            first.get_by_text("has yet to read it").first.click()
            first.on("framenavigated", lambda frame: loads.append(frame.url))
    first.get_by_label("have checked").check()
    assert loads == []  # A load would cancel whatever link the member had just followed.
    press(first, "Sign off")
    assert says(first, "Waiting for Yew")


def test_an_update_does_not_cancel_a_link_that_is_on_its_way(device, server, file):
    member = sit(device, server, sign_ins.issue_to_boards(file, 1, 1, [1])[1][0], "Oak")
    record_tally(file, [("Birch", 3)])  # So the next update is to another page.
    loads = []
    member.on("request", lambda sent: sent.is_navigation_request() and loads.append(sent.url))
    member.evaluate("dispatchEvent(new Event('beforeunload')); update()")
    assert says(member, "Your ballots") and loads == []
    with member.expect_navigation():
        member.evaluate("leavingUntil = 0; void update()")
    assert says(member, "Nothing is left to enter")


def test_an_update_keeps_a_name_that_is_being_typed(tmp_path, device, server):
    state = counties(tmp_path)
    north = device(server.url + state.invite("North").link)
    north.get_by_label("Your name").fill("Ced")
    state.draw_all()
    north.get_by_text("Print the boards").wait_for()
    north.keyboard.type("ar")
    assert north.get_by_label("Your name").input_value() == "Cedar"


def test_a_page_says_when_it_cannot_be_kept_up_to_date(device, server, file):
    admin = device(server.link)
    admin.evaluate("() => { window.working = fetch; window.fetch = () => Promise.reject(); }")
    admin.get_by_text("may be out of date").wait_for()
    admin.evaluate("() => { window.fetch = working; }")
    admin.get_by_text("may be out of date").wait_for(state="hidden")


def test_a_long_list_of_contests_can_be_sifted(device, server):
    rows = "".join(f"Levy {n},Yes,{600 + n}\nLevy {n},No,300\n" for n in range(10, 30))
    targets = (f"Target: Levy {n}" for n in range(10, 30))
    room = Room(server.site.path)
    room.set_up(f"Contest,Candidate,Votes\n{rows}".encode(), *targets)
    room.draw(3)
    admin = device(server.link)
    admin.get_by_label("Find a contest").fill("levy 17")
    assert admin.locator(".sifted tbody th:visible").all_inner_texts() == ["Levy 17"]
    assert admin.get_by_role("link", name="Enter a tally").count() == 1
    admin.goto(f"{server.url}/observers")
    admin.get_by_label("Find a contest").fill("levy 17")
    assert admin.locator(".stamp span:visible").all_inner_texts() == ["Levy 17"]
