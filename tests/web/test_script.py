"""What the script adds in a real browser: single keys, and pages that keep up to date."""

import pytest

from audit.workflow import drawing, sign_ins
from audit.workflow.boards import change_settings
from audit.workflow.recording import record_tally
from tests.browser import PHONE
from tests.web.driving import check, keys, press, says, sit
from tests.web.room import SEED, Room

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


def test_pages_keep_up_to_date_after_a_tap_on_a_table(device, server, file):
    change_settings(file, observers=True)
    admin = device(server.link)
    observer = device(f"{server.url}/sign-in?key={sign_ins.issue_to_observers(file)}")
    admin.get_by_text("Not started").click()
    record_tally(file, [(LONG_NAMES[0], 1)])
    admin.get_by_text("Being entered").wait_for()
    assert admin.locator(":focus").get_attribute("aria-label") == "Progress by board"
    record_tally(file, [(LONG_NAMES[0], 2)])
    observer.get_by_text("After 3 of 1,000 ballots").wait_for()


def test_a_long_list_of_contests_can_be_sifted(device, server):
    rows = "".join(f"Levy {n},Yes,{600 + n}\nLevy {n},No,300\n" for n in range(10, 30))
    targets = (f"Target: Levy {n}" for n in range(10, 30))
    Room(server.site.path).set_up(f"Contest,Candidate,Votes\n{rows}".encode(), *targets)
    admin = device(server.link)
    admin.get_by_label("Find a contest").fill("levy 17")
    assert admin.locator("tbody th:visible").all_inner_texts() == ["Levy 17"]
