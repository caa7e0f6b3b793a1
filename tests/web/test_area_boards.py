"""A county's boards, whose one list serves every set that drew from the county."""

import re
import time

import pytest

from audit.workflow import sign_ins
from audit.workflow.areas import record_errand
from audit.workflow.correcting import correct_seed, void
from audit.workflow.hand_counts import hand_count
from audit.workflow.recording import record_ballot, record_tally
from tests.areas.states import paper
from tests.web.counties import counties
from tests.web.room import SEED, Person


def draw(room, number, size, seed=SEED):
    dice = room.admin.open(f"/sets/{number}/plan").press("Fix the size", size=size)
    dice.press("Draw the", seed=seed, boards_per_area=1)


@pytest.fixture
def state(tmp_path):
    """North's one board has ballots for Governor, for Sheriff, and for both."""
    room = counties(tmp_path)
    for number, size in ((1, 40), (2, 18)):
        room.admin.open(f"/sets/{number}/plan").press("Fix the size", size=size)
    room.admin.open("/dice").press("Draw the", seed=SEED, boards_per_area=1)
    return room


def seat(room, board=101):
    members = Person(room), Person(room)
    slips = sign_ins.issue_to_boards(room.site.file, 1, 1, [board])[board]
    for member, (person, slip, name) in enumerate(
        zip(members, slips, ("Oak", "Yew"), strict=True), 1
    ):
        person.sign_in(slip).press("Go to", **{f"name_{member}": name})
    return members


def ticks(errand):
    return [paper(errand.pull)[name][0] for name in errand.contests]


def read_all(members, errands):
    for errand in errands:
        for member in members:
            assert member.read(errand.pull.draw, *ticks(errand)).status == 200


def twin_in(room):
    return next(each for each in room.errands("North") if len(each.draws) == 2)


def entered(room, errand):
    rounds = (each.rounds[0] for each in room.audit.sets)
    return [read.marks_on(each.pull.draw) for read, each in zip(rounds, errand.draws, strict=True)]


def test_one_list_one_name_and_one_sign_off_fill_both_sets(state):
    first, second = members = seat(state)
    errands = state.errands("North")
    assert {tuple(each.contests) for each in errands} == {
        *(("Governor",), ("Sheriff",), ("Governor", "Sheriff"))
    }
    listing = first.open("/board")
    assert "Board 101 North, round 1" in listing.text
    assert re.findall(r'<td class="n">(\d+)', listing.html) == [str(e.pull.draw) for e in errands]
    for errand in errands:
        asked = re.findall('data-contest="(.*?)"', first.ballot(errand.pull.draw).html)
        assert asked == errand.contests
    assert first.ballot(state.errands("South")[0].pull.draw).status == 404

    read_all(members, errands)
    first.sign()
    assert not state.kinds("ballot")
    assert "Signed by Oak and Yew" in second.sign().text
    assert {(e.data.set, e.data.draw): e.data.marks for e in state.kinds("ballot")} == {
        (each.ballot_set.number, each.pull.draw): {name: paper(each.pull)[name]}
        for errand in errands
        for each, name in zip(errand.draws, errand.contests, strict=True)
    }
    assert [each.rounds[0].closed for each in state.audit.sets] == [False, True]
    assert len(state.figures) == 2  # The file verifies.


def test_a_difference_in_one_set_sends_the_ballot_back_and_a_ruling_covers_both(state):
    first, second = members = seat(state)
    twin = twin_in(state)
    first.read(twin.pull.draw, "Ash", "Elm")
    assert "differ on 1 ballot" in second.read(twin.pull.draw, "Ash", "Fir").text
    assert "differed in Sheriff" in first.ballot(twin.pull.draw).text
    first.read(twin.pull.draw, "Ash", "Elm")
    assert "still differ" in second.read(twin.pull.draw, "Ash", "Fir").text
    read_all(members, [each for each in state.errands("North") if each.pull != twin.pull])
    first.sign(), second.sign()
    assert entered(state, twin) == [{"Governor": ("Ash",)}, {"Sheriff": ("undecided",)}]

    north = state.invite("North")
    form = north.open("/").follow(f"Draw {twin.draws[1].pull.draw}")
    assert f"also draw {twin.pull.draw}, for Governor" in form.text
    url, fields = form.fill("Save", reason="The canvass board looked")
    assert "nothing to correct" in north.send(url, fields).text
    lost = {name: value for name, value in fields.items() if "contest" not in name}
    assert north.send(url, lost | {"not-found": "on"}).url.startswith("/areas/1")
    assert entered(state, twin) == [{"Governor": ("not-found",)}, {"Sheriff": ("not-found",)}]
    assert north.send(url, fields).status == 409
    assert state.invite("South").open(url.replace("areas/1", "areas/2")).status == 404


def test_a_reading_is_saved_for_both_sets_or_for_neither(state):
    first, _ = seat(state)
    number = twin_in(state).pull.draw
    assert "Nothing is entered for Sheriff" in first.read(number, "Ash").text
    assert not state.kinds("reading")
    form, stale = first.ballot(number).fill("Save", "Ash", "Elm"), first.ballot(number)
    first.send(*form), first.send(*form)
    assert "that entry stands" in stale.press("Save", "Ash", "Fir").text
    assert [event.data.set for event in state.kinds("reading")] == [1, 2]


def test_an_entry_by_command_for_one_set_leaves_the_other_to_the_board(state):
    members, twin = seat(state), twin_in(state)
    record_ballot(state.site.file, twin.pull.draw, {"Governor": ("blank",)}, set_name="Governor")
    read_all(members, state.errands("North"))
    for member in members:
        member.sign()
    assert entered(state, twin) == [{"Governor": ("blank",)}, {"Sheriff": (ticks(twin)[1],)}]
    assert "differs from what was entered" in state.admin.open("/areas/1").text


def test_a_tally_for_one_set_leaves_the_other_to_the_board_and_to_rulings(state):
    twin, size = twin_in(state), state.audit.sets[0].rounds[0].pile(101)
    record_tally(state.site.file, [("Ash", size)], contest="Governor", area="North")
    assert "Governor" not in seat(state)[0].ballot(twin.pull.draw).text
    state.admin.open(f"/sets/1/draws/{twin.pull.draw}").press("Save", "Fir", reason="Torn")
    assert entered(state, twin) == [{}, {"Sheriff": ("Fir",)}]


def test_a_void_in_one_set_has_only_that_part_read_again(state):
    members, twin = seat(state), twin_in(state)
    read_all(members, state.errands("North"))
    for member in members:
        member.sign()
    entry = state.audit.sets[1].rounds[0].ballots[twin.draws[1].pull.draw]["Sheriff"]
    void(state.site.file, entry.number, "Wrong ballot pulled")
    assert "Governor" not in members[0].ballot(twin.pull.draw).text
    for member in members:
        member.read(twin.pull.draw, "No mark")
    assert "has signed off" in [member.sign() for member in members][-1].text
    assert entered(state, twin)[1] == {"Sheriff": ("blank",)}


def test_a_page_from_before_a_corrected_seed_saves_nothing(state):
    first, _ = seat(state)
    forms = [first.ballot(e.pull.draw).fill("Save", "not found") for e in state.errands("North")]
    before = {each.pull.draw: each.pull.in_area for each in state.errands("North")}
    seeding = state.audit.sets[0].rounds[0].seeding
    correct_seed(state.site.file, seeding.number, "Misread", "1234567890" * 2, none_pulled=True)
    after = {d.pull.draw: d.pull.in_area for each in state.errands("North") for d in each.draws}
    for form, (number, place) in zip(forms, before.items(), strict=True):
        if after.get(number) != place:
            assert first.send(*form).status in (404, 422)
    assert not state.kinds("reading")


def test_a_slip_outlasts_its_own_round_but_opens_no_later_one(tmp_path):
    room = counties(tmp_path)
    draw(room, 1, 6)
    draw(room, 2, 2, "1234567890" * 2)
    first, _ = seat(room)

    def enter(contest):
        for area in room.audit.areas:
            for errand in room.errands(area):
                if contest in errand.unread:
                    record_errand(room.site.file, area, errand.pull.draw, {contest: ("blank",)})

    enter("Governor")
    assert "0 of 2 ballots" in first.open("/board").text
    enter("Sheriff")
    time.sleep(1)  # The log keeps time to the second.
    draw(room, 2, 2, "9876543210" * 2)
    assert "Nothing is left to enter" in first.open("/board").text


def test_a_round_that_is_drawn_while_the_board_reads_joins_its_list(tmp_path):
    room = counties(tmp_path)
    draw(room, 1, 12)
    members = seat(room)
    read_all(members, room.errands("North"))
    signing = members[0].open("/board").fill("Sign off", "have checked")
    draw(room, 2, 20, "1234567890" * 2)
    assert members[0].send(*signing).status == 422
    for number, (member, name) in enumerate(zip(members, ("Oak", "Yew"), strict=True), 1):
        member.open("/board").press("Go to", **{f"name_{number}": name})
    read_all(members, [each for each in room.errands("North") if "Sheriff" in each.contests])
    assert "Signed by Oak and Yew" in [member.sign() for member in members][-1].text
    assert not any(each.unread for each in room.errands("North"))


def test_an_area_enters_only_its_own_boards_tallies(state):
    south = state.invite("South")
    form = south.open("/").follow("Enter a tally: Governor")
    assert "North" not in form.text
    url, fields = form.fill("Save", "Board 201", counts={"Ash": len(state.errands("South"))})
    assert "no ballots of South" in south.send(url, fields | {"board": 101}).text
    assert south.send(url, fields).url.startswith("/areas/2?saved")
    assert [event.data.board for event in state.kinds("tally")] == [201]
    assert south.open("/areas/2/sets/2/contests/1/tally").status == 404
    assert "Board 101 in North" in state.admin.open("/sets/1/contests/1/tally").text


def test_a_states_hand_count_is_the_sum_of_its_areas(tmp_path):
    room = counties(tmp_path)
    north, own = room.invite("North"), "/areas/1/sets/1/contests/1/hand-count"
    fields = north.open("/").fill("Save the name")[1] | {"as_of": 2, "sure": "on"}
    assert "has not started" in north.send(own, fields).text
    assert not room.audit.sets[0].hand_counts

    hand_count(room.site.file, contest="Governor")
    form = north.open("/").follow("Enter the hand count")
    assert "less than 100" in form.text
    whole = "/sets/1/contests/1/hand-count"
    south = room.admin.open(whole).follow("totals of South")
    south.press("Save", counts={"Ash": 160, "Birch": 40}, ballots=200)
    assert form.press("Save", counts={"Ash": 80, "Birch": 20}, ballots=100).status == 200
    assert "awaited from Isle ." in room.admin.open(whole).text
    assert room.figures[0].full_count is None
    isle = room.admin.open(whole).follow("totals of Isle")
    isle.press("Save", counts={"Ash": 8, "Birch": 2}, ballots=10)
    assert room.figures[0].full_count.votes["Ash"] == 248
