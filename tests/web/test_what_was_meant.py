"""A form saves what its user meant, or says why not."""

import re

import pytest

from audit.workflow import correcting
from audit.workflow.audit_file import AuditFile
from tests.web.room import TWO_CONTESTS, Person


def test_the_tally_screen_lists_what_the_sheet_does_in_its_order(empty):
    empty.set_up(TWO_CONTESTS, "Target: Levy")
    empty.draw(4)
    sheet = empty.admin.open("/sets/1/rounds/1/papers").html.partition("Strokes")[2]
    printed = re.findall("<tr><td>([^<]*?) ?<", sheet)
    on_screen = list(empty.home().follow("Enter a tally").count_boxes)
    assert on_screen == printed
    assert printed[:2] == ["No", "Yes"]


def test_a_typed_size_is_the_one_that_is_fixed(empty):
    empty.set_up()
    plan = empty.home().follow("Plan round")
    assert "77 ballots" in plan.press("Show its chance", another=77).text
    assert "Choose one size" in plan.press("Fix the size", size=9, another=77).text
    assert "fixed at 77 ballots" in plan.press("Fix the size", another=77).text


def test_marks_ticked_with_not_found_are_refused(room):
    draw = room.draws(1)[0]
    page = room.member(1, 1).read(draw, "Ash", "Ballot not found")
    ruling = room.admin.open(f"/sets/1/draws/{draw}").press("Save", "Ash", "not found", reason="x")
    assert [(each.status, each.html.count(" checked")) for each in (page, ruling)] == [(422, 2)] * 2
    assert not room.kinds("reading") + room.kinds("ballot")


def test_under_single_entry_an_open_form_does_not_overwrite_a_later_reading(room):
    room.admin.open("/settings").press("Turn double entry off")
    first, second, (draw, *_) = room.board(1)
    tab = first.ballot(draw)
    second.read(draw, "Ash")
    asked = tab.press("Save", "Birch")
    assert (asked.status, len(room.kinds("reading"))) == (422, 1)
    asked.press("Save")
    assert room.kinds("reading")[-1].data.marks == {"Mayor": ("Birch",)}


def test_a_note_from_an_old_tab_is_never_dropped(room):
    first, _, (draw, *_) = room.board(1)
    tab = first.ballot(draw)
    first.read(draw, "Ash")
    asked = tab.press("Save", "Ash", note="Torn corner")
    assert (asked.status, "Saved" in asked.text) == (422, False)
    asked.press("Save")
    first.read(draw, "Ash")
    assert [event.data.note for event in room.kinds("reading")] == ["", "Torn corner"]
    assert "Note: Torn corner" in first.open("/board").text


def test_a_voided_ballot_starts_with_no_differences(room):
    first, second, (draw, *rest) = room.board(1)
    for each in (draw, draw, *rest):
        first.read(each, "Ash"), second.read(each, "Birch" if each == draw else "Ash")
    first.sign(), second.sign()
    correcting.void(AuditFile(room.path), room.kinds("ballot")[0].number, "Wrong ballot pulled")
    assert "differ" not in first.read(draw, "Ash").text
    assert "Your readings differ on 1 ballot" in second.read(draw, "Birch").text


def test_a_replacement_slip_names_its_round_and_holder_and_seats_nobody_else(room):
    first, _, (draw, *_) = room.board(1)
    first.read(draw, "Ash")
    form = first.ballot(draw).fill("Save", "Birch")
    slips = room.admin.open("/sets/1/boards").press("New slips for board 1")
    assert "Board 1, member 1: Board 1 member 1 Mayor, round 1" in slips.text

    other = Person(room)
    page = other.sign_in(slips.passphrases[0])
    assert "use your own slip" in page.press("Go to", name_1="Board 1 member 2").text
    assert "use your own slip" in page.press("Go to", name_1="Cedar").text
    assert {other.open("/board").url, other.ballot(draw).url} == {"/board/members"}
    token = {"csrf_token": page.fill("Go to")[1]["csrf_token"]}
    assert "Give your name first" in other.send(form[0], form[1] | token).text
    assert (len(room.kinds("reading")), len(room.kinds("member"))) == (1, 2)

    assert page.press("Go to", "taking the place", name_1="Cedar").url == "/board"
    assert first.open("/board").url == "/board/members"


def test_a_corrected_name_is_no_third_signer(room):
    first, second, draws = room.board(1)
    for draw in draws:
        first.read(draw, "Ash"), second.read(draw, "Ash")
        first.open("/board").follow("Change a name").press("Go to", name_1="Ash")
    first.sign()
    assert "Signed by Ash and Board 1 member 2 on" in second.sign().text
    assert room.figures[0].sampled == 0  # The log verifies.


def test_a_round_that_repeats_a_skipped_one_has_no_dice(empty):
    empty.set_up(TWO_CONTESTS, "Target: Mayor", "Target: Levy")
    for size, seed, levy in ((12, "1234567890" * 2, "blank"), (4, "2345678901" * 2, "No")):
        empty.draw(size, seed=seed)
        for link in [a["href"] for a in empty.home().links if "Enter a tally" in a["text"]]:
            form = empty.admin.open(link)
            form.press("Save", counts={"Birch" if "Birch" in form.count_boxes else levy: size})
    page = empty.home().follow("Plan round").press("Fix the size", "Read Mayor", another=30)
    assert "Round 2 did not read Mayor" in page.text
    assert "They need no new dice" in page.press("Open the round").text
    assert empty.admin.open("/sets/1/dice").url == "/sets/1"
    empty.slips = empty.home().press("Print the boards").passphrases
    empty.finish(1, "Birch")
    assert empty.figures[0].sampled == 16


def test_an_old_form_does_not_turn_observers_back_on(room):
    form = room.admin.open("/settings").fill("observers’ page on")
    room.admin.send(*form).press("page off", "Sign every observer out")
    assert room.admin.send(*form).status == 409
    assert not room.audit.room.observers


def test_slips_are_withdrawn_only_with_a_tick(room):
    member = room.member(1, 1)
    assert room.admin.open("/sets/1/boards").press("Withdraw board 1").status == 422
    assert member.open("/board").status == 200


def test_a_refusal_is_shown_even_when_its_page_has_gone(room):
    tab = room.admin.open("/sets/1/boards")
    room.finish(1, "Birch"), room.finish(2, "Birch")
    assert "The round has closed" in tab.press("Share out", boards=3).text


def test_a_mistyped_passphrase_stays_in_its_box(room):
    assert Person(room).sign_in("bcdf-ghjk").fill("Sign in")[1]["passphrase"] == ["bcdf-ghjk"]


@pytest.mark.parametrize(("second_reading", "ticked"), [("Ash", ["0"]), ("Birch", None)])
def test_a_ruling_starts_from_what_the_board_agrees_on(room, second_reading, ticked):
    first, second, (draw, *_) = room.board(1)
    first.read(draw, "Ash"), second.read(draw, second_reading)
    assert room.admin.open(f"/sets/1/draws/{draw}").fill("Save")[1].get("contest-1") == ticked


def test_void_is_offered_only_where_it_can_work_and_its_refusal_keeps_the_counts(empty):
    empty.set_up()
    empty.draw(4)
    empty.home().follow("Enter a tally").press("Save", counts={"Birch": 3, "Ash": 1})
    page = empty.admin.open("/log/4").press("Void")
    assert page.status == 422
    assert page.fill("Save the correction")[1][page.count_boxes["Birch"]] == ["3"]
    empty.draw(4, seed="1234567890" * 2)
    assert "Void" not in empty.admin.open("/log/4").text
