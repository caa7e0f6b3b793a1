"""A form that is out of date keeps its figures, and nothing is withdrawn unasked."""

import pytest

from audit.workflow import correcting, hand_counts
from audit.workflow.audit_file import AuditFile
from audit.workflow.recording import record_ballot, record_tally
from tests.web.counties import counties
from tests.web.test_access import observer
from tests.web.test_area_uploads import TOTALS, send, send_all, state  # noqa: F401
from tests.web.test_comparisons import misread, second_readers  # noqa: F401

SURE = "I have read the message"


@pytest.fixture
def drawn(empty):
    empty.set_up()
    empty.draw(20)
    return empty


def figure(page, label):
    return page.fill("Save")[1][page.count_boxes[label]]


def test_an_old_tally_tab_keeps_its_figures_and_needs_a_tick(drawn):
    tab = drawn.home().follow("Enter a tally")
    record_tally(AuditFile(drawn.path), [("Birch", 5)])
    page = tab.press("Save", counts={"Birch": 4, "Ash": 1})
    assert (page.status, figure(page, "Birch"), "Birch 5" in page.text) == (409, ["4"], True)
    assert page.press("Save").status == 409
    record_tally(AuditFile(drawn.path), [("Birch", 6)])
    page = page.press("Save", SURE)  # The tick is only for what had been shown.
    assert (page.status, "Birch 6" in page.text) == (409, True)
    assert "Saved as entry" in page.press("Save", SURE).text
    assert drawn.audit.sets[0].rounds[0].recorded == 16


def test_an_old_tally_tab_lists_its_figures_once_the_round_has_closed(drawn):
    tab = drawn.home().follow("Enter a tally")
    record_tally(AuditFile(drawn.path), [("Birch", 20)])
    assert "Ash: 2 Birch: 18" in tab.press("Save", counts={"Birch": 18, "Ash": 2}).text
    assert len(drawn.kinds("tally")) == 1


def test_an_old_hand_count_tab_lists_its_figures(drawn):
    hand_counts.hand_count(AuditFile(drawn.path), [])
    tab = drawn.admin.open("/sets/1/contests/1/hand-count")
    hand_counts.hand_count(AuditFile(drawn.path), [("Ash", 300), ("Birch", 700)])
    page = tab.press("Save", counts={"Ash": 301, "Birch": 699}, ballots=1000)
    assert (page.status, "Ash: 301 Birch: 699 Ballots: 1000" in page.text) == (409, True)


def test_an_old_correction_keeps_its_figures_or_lists_them_once_the_entry_is_void(drawn):
    file = AuditFile(drawn.path)
    number = record_tally(file, [("Birch", 5)]).number
    tab = drawn.admin.open(f"/log/{number}")
    correcting.correct(file, number, "Misread", [("Birch", 4), ("Ash", 1)])
    page = tab.press("Save", counts={"Birch": 3, "Ash": 2}, reason="Recounted")
    assert (page.status, figure(page, "Birch")) == (409, ["3"])
    correcting.void(file, number, "Wrong sheet")
    assert "Ash: 2 Birch: 3" in page.press("Save", SURE).text


def test_an_old_ruling_keeps_its_ticks(drawn):
    tab = drawn.admin.open("/sets/1/draws/1")
    record_ballot(AuditFile(drawn.path), 1, {"Mayor": ("Birch",)})
    page = tab.press("Save", "Ash", reason="The canvass board looked")
    assert page.status == 409
    page.press("Save", SURE)
    assert drawn.audit.sets[0].rounds[0].marks_on(1) == {"Mayor": ("Ash",)}


def test_the_logs_search_finds_a_tallys_void(drawn):
    file = AuditFile(drawn.path)
    correcting.void(file, record_tally(file, [("Birch", 5)]).number, "Wrong sheet")
    assert "Wrong sheet" in drawn.admin.open("/log?draw=1").text


def test_observers_and_administrators_are_signed_out_only_with_a_tick(room):
    watcher = observer(room)
    for button in ("page off", "Replace the link"):
        assert "Tick the box" in room.admin.open("/settings").press(button).text
    assert watcher.open("/observers").status == 200
    assert room.site.grants_of_passphrase(room.key)


def test_an_areas_link_is_replaced_or_withdrawn_only_with_a_tick(tmp_path):
    room = counties(tmp_path)
    first = room.admin.open("/invitations").fill("Invite: North")
    north = room.invite("North")
    page = room.admin.open("/invitations")
    for form in (first, page.fill("New link: North"), page.fill("Withdraw: North")):
        assert room.admin.send(*form).status == 422
    assert north.open("/areas/1").status == 200


def test_an_old_form_does_not_share_an_areas_ballots_out_again(tmp_path):
    room = counties(tmp_path)
    room.draw_all()
    tabs = [room.admin.open(f"/areas/{number}/boards") for number in (1, 2)]
    assert [tab.press("Share out", boards=2).status for tab in tabs] == [200, 200]
    assert tabs[0].press("Share out", boards=3).status == 409


def test_an_old_form_does_not_bring_back_a_match(state):  # noqa: F811
    send_all(state)
    send(state.admin, "South", batch_totals=TOTALS["South"].replace(b"Governor", b"GOV"))
    url, fields = state.admin.open("/").fill("Match GOV")
    state.admin.send(url, fields | {"ours": "Governor"}).press("Take back: GOV")
    assert state.admin.send(url, fields | {"ours": "Governor"}).status == 409


def test_an_order_sent_again_leaves_the_second_readers_signed_in(misread):  # noqa: F811
    order = misread.home().follow(f"Draw {misread.wrong}").fill("Order", "Their reading")
    _, readers, _ = second_readers(misread, misread.wrong)
    assert "ordered already" in misread.admin.send(*order).text
    assert misread.home().follow(f"Draw {misread.wrong}").press("new slip").status == 422
    assert readers.open("/second-reading").status == 200


def test_nothing_is_offered_for_a_ballot_that_awaits_its_second_reading(misread):  # noqa: F811
    entry = next(each for each in misread.kinds("ballot") if each.data.draw == misread.wrong)
    assert "Void entry" in misread.admin.open(f"/log/{entry.number}").text
    second_readers(misread, misread.wrong)
    page = misread.admin.open(f"/log/{entry.number}")
    assert "Void entry" not in page.text
    assert "Save the correction" not in page.follow("Correct draw").text
