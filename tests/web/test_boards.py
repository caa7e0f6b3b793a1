"""Boards: double entry, signing off, and forms that come twice or late."""

import re

import pytest

from audit.readers.amounts import parse_counts
from audit.wording.flags import flags_of
from audit.workflow import correcting, hand_counts
from audit.workflow.audit_file import AuditFile
from audit.workflow.recording import record_ballot, record_tally
from tests.web.room import TWO_CONTESTS, Person


def marks(room, draw):
    return room.audit.sets[0].rounds[-1].marks_on(draw)


def finish_with(room, first, second, draws):
    for draw in draws:
        first.read(draw, "Birch")
        second.read(draw, "Birch")
    first.sign()
    return second.sign()


def test_nothing_counts_until_both_members_have_signed(room):
    first, second, draws = room.board(1)
    for draw in draws:
        first.read(draw, "Birch")
        assert "Sign off" not in first.open("/board").text
        second.read(draw, "Birch")
    assert "Waiting for Board 1 member 2" in first.sign().text
    assert not room.kinds("ballot")
    assert "Board 1 has signed off" in second.sign().text
    assert [event.data.draw for event in room.kinds("ballot")] == draws
    assert room.figures[0].sampled == 0
    room.finish(2, "Birch")
    assert (room.figures[0].sampled, room.figures[0].verdict) == (12, "confirmed")
    assert room.audit.room.sign_offs[0].members == ("Board 1 member 1", "Board 1 member 2")
    assert "Board 2 member 1" in room.admin.open("/report").text


def test_saving_leads_through_the_pile_in_pull_order(room):
    first, _, draws = room.board(2)
    page, seen = first.open("/board").follow("Start"), []
    while "/ballots/" in page.url:
        seen.append(int(page.url.split("?")[0].rpartition("/")[2]))
        page = page.press("Save", "Ash")
    assert seen == draws
    assert "You have read them all" in page.text


def test_a_members_pages_are_the_same_whatever_the_other_entered(room):
    first, second, (draw, *_) = room.board(1)

    def seen():
        return [second.ballot(draw).text, second.open("/board").text]

    first.read(draw, "Ash")
    before = seen()
    first.read(draw, "Birch", note="smudged")
    assert seen() == before
    assert "checked" not in second.ballot(draw).html


def test_members_who_share_a_screen_take_turns_and_see_no_pending_reading(room):
    shared, _, draws = room.board(1)
    page = shared.sign_in(room.slips[1]).press("Go to", name_2="Board 1 member 2").follow("Start")
    assert "member 1’s turn" in page.text
    page = page.press("Save", "Ash")
    assert "member 2’s turn" in page.text
    for each in (page, shared.open("/board"), shared.open(f"/board/ballots/{draws[0]}?member=1")):
        assert "<b>Ash</b>" not in each.html
    page = page.press("Save", "Ash")
    while "/ballots/" in page.url:
        page = page.press("Save", "Birch")
    assert "has signed off" in page.press("Sign off", "member 1", "member 2").text
    assert marks(room, draws[0]) == {"Mayor": ("Ash",)}


def test_a_difference_goes_back_to_both_and_they_may_then_agree(room):
    first, second, (draw, *rest) = room.board(1)
    first.read(draw, "Ash")
    assert "Your readings differ on 1 ballot" in second.read(draw, "Birch").text
    assert "Your readings differ on 1 ballot" in first.ballot(rest[0]).text
    assert "Back with the board" in room.home().text
    first.read(draw, "Ash")
    second.read(draw, "Ash")
    finish_with(room, first, second, rest)
    assert marks(room, draw) == {"Mayor": ("Ash",)}
    assert "Disagreements" not in room.home().text


def test_a_difference_that_stands_leaves_only_its_contest_undecided(empty):
    empty.set_up(TWO_CONTESTS, "Target: Mayor", "Target: Levy")
    empty.draw(1)
    first, second, (draw,) = empty.board(1)
    assert "Nothing is entered for Levy" in first.read(draw, "Ash").text
    for _ in range(2):
        first.read(draw, "Ash", "Yes")
        page = second.read(draw, "Birch", "Yes")
    assert "so it is undecided" in page.text
    first.sign(), second.sign()
    assert marks(empty, draw) == {"Mayor": ("undecided",), "Levy": ("Yes",)}
    assert "Ash against Birch" in empty.kinds("ballot")[0].data.note


def test_found_by_one_member_only_is_undecided_and_never_a_vote(room):
    first, second, (draw, *rest) = room.board(1)
    for _ in range(2):
        first.read(draw, "Birch")
        second.read(draw, "Ballot not found")
    finish_with(room, first, second, rest)
    assert marks(room, draw) == {"Mayor": ("undecided",)}


def test_the_administrator_settles_a_difference_before_sign_off(room):
    first, second, (draw, *rest) = room.board(1)
    for _ in range(2):
        first.read(draw, "Ash")
        second.read(draw, "No mark")
    form = room.home().follow(f"Draw {draw}")
    assert "Say why" in form.press("Save the ruling", "Ash").text
    page = form.press("Save the ruling", "Ash", reason="The tick is clear")
    assert "Disagreements" not in page.text
    finish_with(room, first, second, rest)
    assert marks(room, draw) == {"Mayor": ("Ash",)}
    assert len(room.kinds("ballot")) == len(rest) + 1


def test_marks_are_kept_as_they_are_and_an_overvote_counts_for_nobody(room):
    room.finish(1, "Ash", "Birch")
    room.finish(2, "Birch", "Invalid write-in")
    assert marks(room, room.draws(1)[0]) == {"Mayor": ("Ash", "Birch")}
    assert room.figures[0].tallies[0].counts == {
        frozenset(): len(room.draws(1)),
        frozenset({"Birch"}): len(room.draws(2)),
    }


@pytest.mark.parametrize(
    ("ticks", "words"),
    [((), "Nothing is entered"), (("Ash", "No mark"), "cannot go with"), (("Cannot",), "a note")],
)
def test_a_reading_that_makes_no_sense_is_refused_with_its_ticks_kept(room, ticks, words):
    page = room.member(1, 1).read(room.draws(1)[0], *ticks)
    assert (page.status, page.html.count(" checked")) == (422, len(ticks))
    assert words in page.text
    assert not room.kinds("reading")


def test_a_form_sent_twice_is_one_reading_even_when_it_made_a_difference(room):
    first, second, (draw, *_) = room.board(1)
    forms = [first.ballot(draw).fill("Save", "Ash"), second.ballot(draw).fill("Save", "Birch")]
    for _ in range(3):
        assert [
            who.send(*form).status for who, form in zip((first, second), forms, strict=True)
        ] == [200, 200]
    assert len(room.kinds("reading")) == 2
    assert "Back with the board" in room.home().text


def test_a_stale_tab_cannot_replace_a_reading_unasked(room):
    first, _, (draw, *_) = room.board(1)
    tab = first.ballot(draw)
    first.read(draw, "Ash")
    asked = tab.press("Save", "Birch")
    assert (asked.status, len(room.kinds("reading"))) == (422, 1)
    asked.press("Save")
    assert room.kinds("reading")[-1].data.marks == {"Mayor": ("Birch",)}


def test_going_back_and_saving_the_same_marks_reopens_nothing(room):
    first, second, (draw, *_) = room.board(1)
    for member in (first, second, first):
        member.read(draw, "Ash")
    assert len(room.kinds("reading")) == 2


def test_a_change_withdraws_signatures_and_needs_both_members_again(room):
    first, second, draws = room.board(1)
    for draw in draws:
        first.read(draw, "Birch"), second.read(draw, "Birch")
    first.sign()
    old_review = second.open("/board")
    second.read(draws[0], "Ash")
    assert "Sign off" not in second.open("/board").text
    first.read(draws[0], "Ash")
    assert "Review it again" in old_review.press("Sign off", "have checked").text
    second.sign()
    assert not room.kinds("ballot")
    form = first.open("/board").fill("Sign off", "have checked")
    first.send(*form), first.send(*form)
    assert (len(room.kinds("ballot")), len(room.kinds("sign-off"))) == (len(draws), 1)


def test_a_restart_keeps_sign_ins_readings_and_the_form_on_screen(room):
    first, second, (draw, other, *_) = room.board(1)
    first.read(draw, "Ash")
    on_screen, tally = first.ballot(other), room.home().follow("Enter a tally")
    room.restart()
    assert on_screen.press("Save", "Birch").status == 200
    assert "Ash" in second.read(draw, "Ash").html.partition('role="status"')[2][:200]
    assert tally.press("Save", "Board 2", counts={"Ash": len(room.draws(2))}).status == 200
    assert len(room.kinds("reading")) == 3
    assert Person(room).open(f"/sign-in?key={room.key}").status == 403


def test_a_form_from_before_a_corrected_seed_is_refused(room):
    room.admin.open("/sets/1/boards").press("Share out", boards=1)
    tab = room.member(1, 1).ballot(1)
    seed = room.admin.open("/sets/1/dice").follow("mistyped")
    seed.press("Save", "No ballot", seed="1" * 15 + "24680", reason="Typed wrongly")
    page = tab.press("Save", "Ash")
    assert "another ballot" in page.text
    assert " checked" not in page.html
    assert not room.kinds("reading")


def test_the_first_reading_freezes_the_seed_the_shares_and_double_entry(room):
    shares, seed = room.admin.open("/sets/1/boards"), room.admin.open("/log/3")
    first, _, draws = room.board(1)
    first.read(draws[0], "Ash")
    assert shares.press("Share out", boards=3).status == 422
    assert (
        seed.press("Save", "No ballot", seed="1" * 15 + "24680", reason="Try again").status == 422
    )
    room.admin.open("/settings").press("Turn double entry off")
    for draw in draws:
        page = first.read(draw, "Ash")
    assert "The other member has" in page.text
    alone = room.member(2, 2)
    for draw in room.draws(2):
        alone.read(draw, "Birch")
    assert "Signed by Board 2 member 2 on" in alone.sign().text


def test_members_need_names_of_their_own(room):
    room.member(1, 1)
    page = Person(room).sign_in(room.slips[1])
    assert "has that name" in page.press("Go to", name_2="board 1 MEMBER 1").text
    assert "Give your name" in page.press("Go to", name_2=" ").text


def test_a_ballot_entered_by_command_is_not_doubled_and_a_conflict_is_shown(room):
    first, second, (draw, other, *rest) = room.board(1)
    first.read(draw, "Ash"), second.read(draw, "Ash")
    late = first.ballot(other)
    for each in (draw, other):
        record_ballot(AuditFile(room.path), each, {"Mayor": ("Birch",)})
    assert "already entered" in late.press("Save", "Ash").text
    finish_with(room, first, second, rest)
    assert len(room.kinds("ballot")) == len(rest) + 2
    assert "differs from what was entered another way" in room.home().text
    room.finish(2, "Birch")
    assert "does not match" in flags_of(room.figures[0])[0]
    form = room.home().follow(f"Draw {draw}")
    page = form.press("Save the correction", contest_1=["0"], reason="Looked at the paper")
    assert "does not match" not in " ".join(flags_of(room.figures[0]))
    assert "differs" not in page.text
    assert marks(room, draw) == {"Mayor": ("Ash",)}


def test_a_tally_by_command_takes_the_boards_place_and_a_misfit_is_shown(room):
    first, second, draws = room.board(1)
    for member in (first, second):
        member.read(draws[0], "Cannot tell", note="Smudged")
    late = first.ballot(draws[1])
    record_tally(AuditFile(room.path), parse_counts([f"Birch={len(draws)}"]), board=1)
    assert "nothing left to enter" in late.press("Save", "Ash").text
    assert "Board 1 read undecided 1 on screen" in room.home().text
    room.finish(2, "Birch")
    assert room.figures[0].sampled == 12
    assert "does not match" in flags_of(room.figures[0])[0]
    page = room.home().follow("its tally").press("Save the correction", reason="The tally is right")
    assert not re.search("does not match|on screen", page.text)


def test_not_found_beside_a_contest_entered_by_command_counts_as_undecided(empty):
    empty.set_up(TWO_CONTESTS, "Target: Mayor", "Observed: Levy")
    empty.draw(1)
    record_ballot(AuditFile(empty.path), 1, {"Levy": ("Yes",)})
    empty.finish(1, "Ballot not found")
    assert marks(empty, 1) == {"Mayor": ("undecided",), "Levy": ("Yes",)}
    assert "differs from what was entered" in empty.home().text


def test_a_board_goes_on_with_one_contest_when_another_was_tallied(empty):
    empty.set_up(TWO_CONTESTS, "Target: Mayor", "Target: Levy")
    empty.draw(2)
    record_tally(AuditFile(empty.path), parse_counts(["Yes=2"]), contest="Levy")
    assert "has signed off" in empty.finish(1, "Ash", "Yes").text
    assert [figures.sampled for figures in empty.figures] == [2, 2]
    assert marks(empty, 1) == {"Mayor": ("Ash",)}


@pytest.mark.parametrize("boards", [1, 2])
def test_a_board_that_was_shared_out_of_the_round_has_nothing_to_enter(empty, boards):
    empty.set_up()
    empty.draw(12, boards=3)
    empty.admin.open("/sets/1/boards").press("Share out", boards=boards)
    assert "Nothing is left to enter" in Person(empty).sign_in(empty.slips[4]).text


def test_a_hand_count_in_mid_round_drops_its_contest_from_the_screens(empty):
    empty.set_up(TWO_CONTESTS, "Target: Mayor", "Target: Levy")
    empty.draw(1)
    first, second, _ = empty.board(1)
    first.read(1, "Ash", "Yes")
    hand_counts.hand_count(AuditFile(empty.path), contest="Levy")
    assert "Levy" not in second.ballot(1).html.partition("<main")[2]
    second.read(1, "Ash")
    first.sign(), second.sign()
    assert marks(empty, 1) == {"Mayor": ("Ash",)}


def test_a_voided_ballot_is_read_afresh_by_both_and_signed_for_again(room):
    room.finish(1, "Birch")
    correcting.void(AuditFile(room.path), room.kinds("ballot")[0].number, "Wrong ballot pulled")
    first, second, (draw, *_) = room.board(1)
    assert "Sign off" not in first.read(draw, "Ash").text
    second.read(draw, "Ash")
    first.sign(), second.sign()
    room.finish(2, "Birch")
    assert (marks(room, draw), room.figures[0].sampled) == ({"Mayor": ("Ash",)}, 12)


def test_slips_of_one_round_open_nothing_in_the_next(room):
    room.finish(1, "Ash"), room.finish(2, "Birch")
    old = room.member(1, 1)
    room.draw(5, seed="7" * 15 + "24680")
    assert old.ballot(room.draws(1)[0]).status == 404
    assert "has signed off" in old.open("/board").text


def test_a_tally_from_before_the_seed_was_corrected_is_not_saved(empty):
    empty.set_up()
    empty.draw(20)
    late = empty.home().follow("Enter a tally")
    seeding = empty.kinds("seed")[0].number
    event = correcting.correct_seed(
        AuditFile(empty.path), seeding, "Mistyped", "64496045949432238294", none_pulled=True
    )
    assert "Take back the papers" in empty.admin.open(f"/sets/1?saved={event.number}").text
    assert late.press("Save the tally", counts={"Birch": 18, "Ash": 2}).status == 409
    assert not empty.kinds("tally")


def test_a_change_sent_after_signing_off_is_refused_and_a_repeat_is_not(room):
    first, second, draws = room.board(1)
    late = second.ballot(draws[0])
    finish_with(room, first, second, draws)
    assert late.press("Save", "Birch").status == 200
    page = late.person.send(late.url, late.fill("Save")[1] | {"contest-1": ["0"]})
    assert f"draw {draws[0]} was not saved, because the board has signed off" in page.text
    assert marks(room, draws[0]) == {"Mayor": ("Birch",)}


def test_a_tally_with_no_room_for_the_boards_readings_waits_until_they_agree(empty):
    empty.set_up()
    empty.draw(4)
    *members, draws = empty.board(1)
    for member in members:
        member.read(draws[0], "Ash"), member.read(draws[1], "Ash", "Birch")
    counts = {"Birch": 3, "overvote": 1}
    page = empty.home().follow("Enter a tally").press("Save the tally", counts=counts)
    assert "already read Ash 1 on screen" in page.text
    assert not empty.kinds("tally")
    for member in members:
        member.read(draws[0], "Birch")
    assert "Saved as entry" in page.press("Save the tally").text


def test_a_correction_that_makes_an_overvote_is_asked_about(room):
    draw = room.draws(1)[0]
    record_ballot(AuditFile(room.path), draw, {"Mayor": ("Birch",)})
    page = room.admin.open(f"/sets/1/draws/{draw}").press("Save the", "Ash", reason="Misread")
    assert "is an overvote, which counts for nobody" in page.text
    assert marks(room, draw) == {"Mayor": ("Birch",)}
    page.press("Save the", "The paper is overvoted")
    assert set(marks(room, draw)["Mayor"]) == {"Ash", "Birch"}
