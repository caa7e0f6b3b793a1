"""What the script adds in a real browser: single keys, warnings, and the way back."""

import pytest

from audit.workflow import drawing, sign_ins
from audit.workflow.boards import change_settings
from audit.workflow.recording import record_ballot
from tests.browser import PHONE, in_both_browsers
from tests.web.driving import check, keys, press, says, sit
from tests.web.room import SEED, Room

pytestmark = in_both_browsers

LONG_NAMES = [f"{tree}worthington-Featherstonehaugh" for tree in ("Ash", "Birch", "Cedar")]


@pytest.fixture
def file(server):
    """One board has an open round of three ballots, in a contest with a long ballot paper."""
    names = [*LONG_NAMES, *(f"Candidate {letter}" for letter in "KLMNOP")]
    rows = "".join(f"Mayor,{name},{700 if i == 0 else i}\n" for i, name in enumerate(names))
    Room(server.site.path).set_up(f"Contest,Candidate,Votes\n{rows}".encode())
    drawing.draw(server.site.file, size=3)
    drawing.draw(server.site.file, seed=SEED)
    return server.site.file


@pytest.fixture
def member(device, server, file):
    page = sit(device, server, sign_ins.issue_to_boards(file, 1, 1, [1])[1][0], "Ash")
    press(page, "Start")
    return page


def readings(file):
    events = file.current().events
    return [(e.data.marks["Mayor"], e.data.note) for e in events if e.kind == "reading"]


def test_a_note_that_is_typed_never_becomes_a_mark(member, file):
    member.keyboard.type("ucross between 1 and 2")
    keys(member, "Enter")
    assert readings(file) == [(("undecided",), "cross between 1 and 2")]
    for typed in ("1 torn", "nnot in the box", "bad mark by 2"):
        member.keyboard.type(typed)
        member.keyboard.press("Enter")
        assert says(member, "Tick what the ballot shows")
        assert member.locator(":checked").count() == 0
    assert len(readings(file)) == 1


def test_on_a_phone_the_overvote_warning_is_in_view_and_long_names_fit(member):
    member.set_viewport_size(PHONE)
    member.keyboard.type("12")
    warning = member.get_by_text("it is an overvote").bounding_box()
    assert warning["y"] + warning["height"] <= PHONE["height"] + 1
    check(member, "long-ballot")


def test_going_back_to_a_refusal_shows_the_form(member):
    keys(member, "u", "Enter")
    assert says(member, "Write a note")
    press(member, "All ballots")
    member.go_back()
    assert says(member, "Ballot 1 of 3")


def test_going_back_to_a_form_that_was_sent_twice_shows_a_page(device, server, file):
    admin = device(server.link)
    press(admin, "Settings")
    change_settings(file, double_entry=False)
    press(admin, "Turn double entry off")
    assert says(admin, "That step has been taken")
    press(admin, "Go on")
    admin.go_back()
    assert says(admin, "Double entry is off")


def test_a_refused_form_still_warns_of_its_overvote(device, server, file):
    record_ballot(file, 1, {"Mayor": (LONG_NAMES[0],)})
    admin = device(server.link)
    admin.goto(f"{server.url}/sets/1/draws/1")
    admin.get_by_label(LONG_NAMES[1]).check()
    admin.get_by_label("Reason").fill("Misread")
    press(admin, "Save the correction")
    assert says(admin, "Too many marks in Mayor")


def test_the_report_has_a_button_that_prints_it(device, server, file):
    admin = device(server.link)
    press(admin, "Report")
    admin.evaluate("() => { window.print = () => (window.printed = true); }")
    admin.get_by_role("button", name="Print").click()
    assert admin.evaluate("window.printed")
