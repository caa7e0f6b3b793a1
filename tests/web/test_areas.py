"""A state's audit, with an administrator in each county."""

import re

import pytest

from audit.ledger.chain import fingerprint
from audit.readers.sources import Source
from audit.workflow.all_sets import draw_all
from audit.workflow.hand_counts import hand_count
from audit.workflow.setting_up import prepare, start_audit
from tests.requests import request_of
from tests.web.counties import State, counties
from tests.web.room import SEED, Person
from tests.web.test_access import token


@pytest.fixture
def state(tmp_path):
    return counties(tmp_path)


@pytest.fixture
def drawn(state):
    state.draw_all("Every area", boards_per_area=2)
    return state


def test_one_roll_fills_every_set_and_the_state_sees_who_is_late(state):
    north, south = state.invite("North"), state.invite("South")
    assert "nothing to read at present" in north.open("/").text
    dice = state.draw_all("Every area")
    assert {each.open_round.seed for each in state.audit.sets} == {SEED}
    assert fingerprint(state.audit.sets[-1].open_round.opening.hash) in dice.text
    assert "Waiting for North, South and Isle" in state.admin.open("/audit").text

    assert "Entered" in state.send_list(north, "North").text
    state.send_list(south, "South")
    assert "Your part of this round is entered" in south.open("/").text
    assert re.search("Waiting for Isle .* Isle 10 .* Not invited", state.admin.open("/audit").text)

    state.send_list(state.admin, "Isle")
    assert all(each.rounds[0].closed for each in state.audit.sets)
    assert "Waiting for" not in state.admin.open("/audit").text
    assert {event.by for event in state.kinds("ballot")} == {
        *("Administrator of North", "Administrator of South", "Clerk")
    }


def test_a_seed_never_reaches_a_round_that_was_fixed_after_its_page(state):
    state.admin.open("/sets/2/plan").press("Fix the size")
    form = state.admin.open("/dice").fill("Draw the", seed=SEED)
    state.admin.open("/plan").press("Fix the sizes")
    assert state.admin.send(*form).status == 409
    assert not state.kinds("seed")


def test_one_set_can_be_drawn_by_itself_with_boards_that_stay_in_their_areas(state):
    dice = state.admin.open("/sets/1/plan").press("Fix the size", "Every area")
    page = dice.press("Draw the", seed=SEED, boards_per_area=2).follow("Go on")
    assert {101, 102, 201, 202, 301} <= set(state.audit.sets[0].open_round.boards)
    assert page.follow("South").url == "/areas/2"


def test_an_area_chooses_its_own_boards_and_withdraws_only_their_slips(drawn):
    north, south = drawn.invite("North"), drawn.invite("South")
    before = [each.pull for each in drawn.errands("South")]
    north.open("/").follow("Boards and slips").press("Share out", boards=3)
    assert {each.pull.board for each in drawn.errands("North")} == {101, 102, 103}
    assert [each.pull for each in drawn.errands("South")] == before

    slips = [each.open("/").press("Print the boards").passphrases for each in (north, south)]
    assert list(map(len, slips)) == [6, 4]
    url, fields = north.open("/areas/1/boards").fill("Withdraw board 101", "Sign board 101 out")
    assert north.send(url, fields | {"revoke": 201}).status == 422
    north.send(url, fields)
    signing_in = (slips[0][0], slips[0][2], slips[1][0])
    assert [Person(drawn).sign_in(each).status for each in signing_in] == [403, 200, 200]


def test_a_link_can_be_withdrawn_or_replaced(state):
    north, south = state.invite("North"), state.invite("South")
    page = state.admin.open("/invitations").press("Withdraw: North", "Stop the link")
    assert "North Not invited" in page.text and "South Signed in" in page.text
    assert [north.open(url).status for url in ("/areas/1", north.link)] == [403, 403]
    assert south.open("/areas/2").status == 200
    links = state.admin.open("/invitations").press("have no link").text
    assert ("North" in links, "South" in links, "Isle" in links) == (True, False, True)
    assert state.invite("South").open("/areas/2").status == 200
    assert [south.open(url).status for url in ("/areas/2", south.link)] == [403, 403]


def test_the_states_administrator_stays_signed_in_after_trying_a_link(state):
    assert state.admin.open(state.invite("South").link).url == "/areas/2"
    assert state.admin.open("/log").status == 200


def test_an_area_cannot_enter_see_or_change_anothers_ballots(drawn):
    north, south = drawn.invite("North"), drawn.invite("South")
    south.open("/").press("Save the name", name="Cedar")
    theirs = drawn.filled_list(south, "South")
    assert drawn.send_list(north, "North", theirs).status == 422
    drawn.send_list(south, "South")
    entry, seed = drawn.kinds("ballot")[0], drawn.kinds("seed")[0]
    assert entry.by == "Cedar (South)"

    for url in ("/areas/1/log?all", f"/areas/1/log?draw={entry.data.draw}"):
        assert "Cedar" not in north.open(url).text
        assert "Cedar" in south.open(url.replace("/1/", "/2/")).text
    assert "Saved as" not in north.open(f"/areas/1?saved={entry.number}").text
    url, fields = south.open(f"/areas/2/log/{entry.number}").fill("Void", void_reason="A slip")
    token = north.open("/sign-in").fill("Sign in")[1]["csrf_token"]
    forged = fields | {"csrf_token": token}
    assert north.send(f"/areas/1/log/{entry.number}", forged).status == 404
    assert north.send(f"/areas/1/log/{seed.number}", forged).status == 403
    assert not drawn.kinds("void")
    assert "Saved as entry" in south.send(url, fields).text


def test_a_hand_count_names_the_areas_that_it_waits_for(state):
    south = state.invite("South")
    hand_count(state.site.file, contest="Governor")
    totals = [("Ash", 80), ("Birch", 20)]
    hand_count(state.site.file, totals, ballots=100, contest="Governor", area="North")
    assert "Waiting for South and Isle" in state.admin.open("/audit").text
    assert "Count every ballot by hand for Governor" in south.open("/").text
    assert "Given in entry" in state.admin.open("/areas/1").text
    assert "in North" not in south.open("/areas/2/log").text


def test_boards_that_go_to_any_area_are_the_states(state):
    draw_all(state.site.file)
    draw_all(state.site.file, seed=SEED, boards=2)
    south = state.invite("South")
    page = south.open("/")
    assert ("that the state runs" in page.text, "Print the boards" in page.text) == (True, False)
    assert south.open("/areas/2/boards").url == "/areas/2"
    assert "Entered" in state.send_list(south, "South").text


def test_a_ward_runs_the_boards_of_its_own_seat(tmp_path):
    results = b"Ward,Candidate,Votes\nDocks,Ash,80\nDocks,Birch,20\nHill,Elm,150\nHill,Fir,50\n"
    manifest = b"Ward,Batch,Ballots\nDocks,1,100\nHill,2,200\n"
    files = {"results": [Source("r.csv", results)], "manifests": [Source("m.csv", manifest)]}
    start_audit(tmp_path / "audit.db", prepare(request_of(**files)), "Clerk")
    council = State(tmp_path / "audit.db")
    council.draw_all()
    docks, hill = council.invite("Docks"), council.invite("Hill")
    docks.open("/").follow("Boards and slips").press("Share out", boards=2)
    assert [len(each.open_round.boards) for each in council.audit.sets] == [2, 1]

    slips = [each.open("/").press("Print the boards").passphrases[0] for each in (docks, hill)]
    docks.open("/areas/1/boards").press("Withdraw board 1", "Sign board 1 out")
    assert [Person(council).sign_in(each).status for each in slips] == [403, 200]
    size = council.audit.sets[1].open_round.size
    hill.open("/").follow("Enter a tally").press("Save the tally", counts={"Elm": size})
    assert "Waiting for Docks" in council.admin.open("/").text
    assert not re.search("Hill|Elm", docks.open("/areas/1/log?all").text)


@pytest.mark.parametrize("junk", ["", "9" * 30, "x=\0\n<é"])
def test_junk_in_every_field_is_never_a_fault(drawn, junk):
    names = "as_of boards board revoke sure name invite withdraw chance seed boards-per-area saved"
    fields = dict.fromkeys(names.split(), junk) | {"csrf_token": token(drawn.admin)}
    urls = [f"/areas/1{part}" for part in ("", "/boards", "/papers", "/name", "/log", "/files")]
    for url in (*urls, "/invitations", "/plan", "/dice", "/audit", f"/areas/{'9' * 30}"):
        assert drawn.admin.client.get(url, query_string=fields).status_code < 500, url
        assert drawn.admin.client.post(url, data=fields).status_code < 500, url


def test_an_area_is_told_when_its_part_is_finished_and_not_before(state):
    north = state.invite("North")
    assert "finished" not in north.open("/").text
    for size in (4, 100):
        for number in (1, 2):
            state.admin.open(f"/sets/{number}/plan").press("Fix the size", size=size // number)
        state.admin.open("/dice").press("Draw the", seed=f"{SEED}{size}")
        for area in filter(state.errands, ("North", "South", "Isle")):
            state.send_list(state.admin, area)
        page = north.open("/")
        assert ("the audit has not ended" in page.text) == (size == 4)
        assert ("Your part is finished" in page.text) == (size == 100)
    assert "Confirmed" in page.follow("Open your report").text

    state.admin.open("/sets/1/contests/1/hand-count").press("Start", "We will count")
    assert "Your part is finished" not in north.open("/").text


def test_an_area_is_not_told_to_restart_the_server_and_sees_how_much_is_done(drawn):
    north = drawn.invite("North")
    assert "ask the state to restart the program" in north.open("/").text
    first_two = b"".join(drawn.filled_list(north, "North").splitlines(keepends=True)[:2])
    drawn.send_list(north, "North", first_two)
    page = north.open("/")
    assert ("of which 1 is done" in page.text, "restart" in page.text) == (True, False)
