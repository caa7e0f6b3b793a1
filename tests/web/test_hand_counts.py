"""A hand count in the browser accounts for every ballot."""

import pytest

from audit.workflow.audit_file import AuditFile
from audit.workflow.hand_counts import hand_count
from tests.web.room import TWO_CONTESTS

COUNTED = {"Ash": 550, "Birch": 400, "blank": 35, "overvote": 5, "undecided": 10}


def totals_form(room):
    start = room.home().follow("Hand count")
    assert start.press("Start").status == 422
    return start.press("Start", "We will count").follow("Enter the hand count")


def test_a_hand_count_overturns_the_result_and_can_be_corrected(room):
    form = totals_form(room)
    assert "Give a total for Birch" in form.press("Save", counts={"Ash": 9}, ballots=1000).text
    page = form.press("Save", counts=COUNTED, ballots=1000)
    assert "overturns the reported result" in page.text
    swapped = {"Ash": 400, "Birch": 550}
    page = page.follow("Hand count").press("Save the correction", counts=swapped, reason="Swapped")
    assert "Confirmed: Birch wins" in page.text
    assert "The hand count was corrected" in page.text


@pytest.mark.parametrize(("ash", "ballots"), [(55, 1000), (550, 10_000), (550, 100), (550, "")])
def test_a_dropped_or_doubled_digit_is_refused_with_the_counts_kept(room, ash, ballots):
    page = totals_form(room).press("Save", counts=COUNTED | {"Ash": ash}, ballots=ballots)
    assert (page.status, room.figures[0].verdict) == (422, "hand-count")
    assert page.fill("Save")[1][page.count_boxes["overvote"]] == ["5"]


def test_a_correction_keeps_the_blanks_the_undecided_and_the_unused_votes(empty):
    page = empty.upload(None, reported="Ash = 700\nBirch = 600\nCedar = 500")
    page.press("Check again", seats_0="2").press("Start the audit")
    counts = {"Ash": 700, "Birch": 560, "Cedar": 500, "blank": 30, "overvote": 10}
    counts |= {"not-found": 4, "undecided": 6, "unused votes": 140}
    form = totals_form(empty).press("Save", counts=counts, ballots=1000).follow("Hand count")
    form.press("Save the correction", counts={"Birch": 559, "Cedar": 501}, reason="Misread")
    count = empty.figures[0].hand_count.count
    assert (count.votes["Birch"], count.ballots) == (559, 990)
    assert (count.blank, count.lost, count.unused) == (40, 10, 140)


def test_the_ballots_counted_are_never_filled_in_from_the_totals(room):
    hand_count(AuditFile(room.path), [("Ash", 400), ("Birch", 600)])
    assert room.home().follow("Hand count").fill("Save the correction")[1]["ballots"] == [""]


def test_an_uncontested_contest_can_be_counted(empty):
    empty.set_up(b"Contest,Candidate,Votes\nMayor,Ash,990\n")
    assert empty.figures[0].verdict == "uncontested"
    totals_form(empty).press("Save", counts={"Ash": 400, "write-in": 600}, ballots=1000)
    assert empty.figures[0].verdict == "not-confirmed"


def test_an_overview_of_several_contests_says_what_a_hand_count_found(empty):
    empty.set_up(TWO_CONTESTS, "Target: Mayor", "Observed: Levy")
    file = AuditFile(empty.path)
    event = hand_count(file, [("Ash", 141), ("Birch", 400)], contest="Mayor", ballots=541)
    page = empty.home()
    assert "Look for them" in page.text
    assert "No more ballots" not in page.text
    form, counts = empty.home().follow("Hand count"), {"Ash": 600}
    page = form.press("Save the correction", counts=counts, ballots=1000, reason="Found the boxes")
    assert "overturns the reported result" in page.text
    assert empty.kinds("correction")[0].data.votes.keys() == event.data.votes.keys()
