"""Verdicts with their flags, progress, the log, and what observers get."""

import re
import threading
import zipfile
from io import BytesIO

import pytest

import audit
from audit.findings.figures import Figures, all_figures
from audit.wording.verdicts import verdict_of
from audit.workflow import hand_counts, sign_ins
from audit.workflow.audit_file import AuditFile
from tests.comparing import elections
from tests.in_memory import verify_files
from tests.web.counties import counties
from tests.web.room import TWO_CONTESTS, Person, compared


def tally(room, contest, counts, *ticks):
    link = next(a["href"] for a in room.home().links if f"/{contest}/tally" in a["href"])
    return room.admin.open(link).press("Save", *ticks, counts=counts)


def add_a_ward(room):
    results = b"Contest,Candidate,Votes\nWard,Cedar,300\nWard,Ash,100\n"
    room.upload(results, b"Batch,Ballots\nBag,400\n").press("Add these ballots")


def test_a_flag_stands_beside_its_verdict_on_every_page(empty):
    empty.set_up()
    empty.draw(12)
    tally(empty, 1, {"Birch": 6, "Ash": 6})
    empty.admin.open("/log/4").press("Save the corr", counts={"Birch": 12, "Ash": 0}, reason="x")
    add_a_ward(empty)
    pages = ["/audit", "/sets/1", "/sets/1/contests/1", "/observers", "/report"]

    def unflagged(pages):
        return [url for url in pages if "follows 1 correction" not in empty.admin.open(url).text]

    assert unflagged([*pages, "/sets/1/plan"]) == []
    empty.home().follow("Sample further").press("Fix the size", size=5)
    assert unflagged(pages) == []


def test_the_observers_page_gives_the_verdict_of_its_own_evidence(empty):
    empty.set_up(TWO_CONTESTS, "Target: Mayor", "Target: Levy")
    empty.draw(12)
    tally(empty, 1, {"Birch": 12}), tally(empty, 2, {"Yes": 6, "No": 6})
    empty.draw(4, seed="1234567890" * 2)
    tally(empty, 2, {"Yes": 1})
    hand_counts.hand_count(AuditFile(empty.path), [("Ash", 700), ("Birch", 300)], contest="Mayor")

    def said():
        page = empty.admin.open("/observers")
        evidence = verify_files(empty.admin.evidence("/observers/evidence.zip")).audit
        assert all(verdict_of(each) in page.text for each in all_figures(evidence))
        return page.text

    assert "overturns" in said() and "not the final evidence" in said()
    tally(empty, 2, {"Yes": 3})
    assert "overturns" in said() and "not the final evidence" not in said()


@pytest.mark.parametrize(
    "url", ["/sets/1", "/sets/1/contests/1", "/observers", "/report", "/evidence.zip", "/audit"]
)
def test_a_board_saves_while_a_page_works_out_its_figures(room, monkeypatch, url):
    add_a_ward(room)
    member = room.member(1, 1)
    form = member.ballot(room.draws(1)[0]).fill("Save", "Ash")
    board, saved_meanwhile = threading.Thread(target=member.send, args=form), []
    verdict = Figures.verdict.fget

    def slow_verdict(figures):
        if not saved_meanwhile:
            board.start()
            board.join(10)
            saved_meanwhile.append(not board.is_alive())
        return verdict(figures)

    monkeypatch.setattr(Figures, "verdict", property(slow_verdict))
    assert room.admin.client.get(url).status_code == 200
    assert (saved_meanwhile, len(room.kinds("reading"))) == ([True], 1)


def test_progress_is_true_of_work_that_is_partly_done(empty):
    empty.set_up(TWO_CONTESTS, "Target: Mayor", "Target: Levy")
    empty.draw(12, boards=2)
    empty.member(1, 1)
    assert empty.home().text.count("Not started") == 2
    tally(empty, 1, {"Ash": len(empty.draws(1))}, "Board 1")
    empty.admin.open(f"/sets/1/draws/{empty.draws(2)[0]}").press("Save", "Ash", "Yes", reason="x")
    assert empty.home().text.count("Being entered") == 2
    form = empty.home().follow("Enter a tally: Mayor")
    assert re.findall(r"\(.*?entered.*?\)", form.text) == ["(entered)", "(1 entered so far)"]


def test_the_log_names_the_set_and_finds_a_ballot_in_its_tally(room):
    add_a_ward(room)
    tally(room, 1, {"Ash": len(room.draws(1))}, "Board 1")
    found = [room.admin.open(f"/log?draw={room.draws(board)[0]}").text for board in (1, 2)]
    assert "Mayor. Round 1, board 1, Mayor: Ash" in found[0]
    assert "Nothing is entered" in found[1]


def test_the_review_list_shows_an_overvote(room):
    first, second, (draw, *_) = room.board(1)
    first.read(draw, "Ash", "Birch"), second.read(draw, "Ash", "Birch")
    assert "Overvote in Mayor" in first.open("/board").text


def test_the_report_has_a_way_back_that_its_file_lacks(room):
    assert room.admin.open("/report").follow("Back to the audit").url == "/sets/1"
    assert "Back to the audit" not in room.admin.open("/report.html").text


def test_the_pull_list_comes_as_a_workbook(room):
    link = next(a["href"] for a in room.home().links if "workbook" in a["text"])
    with zipfile.ZipFile(BytesIO(room.admin.client.get(link).data)) as workbook:
        assert "xl/workbook.xml" in workbook.namelist()


def test_observers_get_another_sets_fingerprint_while_a_round_is_being_read(room):
    add_a_ward(room)
    room.member(1, 1).read(room.draws(1)[0], "Ash")
    room.admin.open("/sets/2/plan").press("Fix the size", another=9)
    later = room.admin.open("/observers").text
    assert "Ward. Round 1 fixed at 9 ballots" in later
    assert "so it is not the final evidence" in later and "read draw" not in later


def test_progress_shows_the_member_who_is_ahead(room):
    first, second, draws = room.board(1)
    for draw in draws[:2]:
        first.read(draw, "Ash")
    assert "member 1 has read 2 Board 1 member 2 has read 0" in room.home().text
    for draw in draws[:2]:
        second.read(draw, "Ash")
    assert "has read" not in room.home().text


def test_the_risk_comes_before_any_estimate_and_observers_get_none(room):
    room.finish(1, "Birch"), room.finish(2, "Ash")
    for url in ("/sets/1", "/sets/1/contests/1"):
        before, _, _ = room.admin.open(url).text.partition("Estimates: not the audit’s result")
        assert "The figure to quote is the risk" in before
        assert "chance that the reported outcome is wrong is" not in before
    assert "Estimates" not in room.admin.open("/observers").text


def test_no_screen_calls_an_unnamed_contest_contest(empty):
    audit.create_audit(empty.path, reported={"Ash": 700, "Birch": 300}, ballots=1000)
    empty.draw(4)
    member = empty.member(1, 1)
    urls = ("/sets/1", "/sets/1/contests/1", "/sets/1/contests/1/tally", "/observers")
    for page in (*map(empty.admin.open, urls), member.open("/board"), member.ballot(1)):
        assert "Ash v Birch" in page.text
        assert "<bdi>Contest</bdi>" not in page.html and "Contest ·" not in page.text


def test_a_bundles_label_comes_with_a_warning_that_other_batches_lack(tmp_path, room):
    (folder := tmp_path / "sorted").mkdir()
    bundles = compared(elections.sorted_bundles, folder)
    bundles.draw(4)
    forms = [each.member(1, 1).ballot(each.draws(1)[0]) for each in (bundles, room)]
    assert ["may be in the wrong bundle" in form.text for form in forms] == [True, False]


def test_the_state_is_not_told_to_announce_while_a_board_disputes_an_entry(tmp_path):
    state = counties(tmp_path)
    state.draw_all()
    errand = state.errands("North")[0]
    slips = sign_ins.issue_to_boards(state.site.file, 1, 1, [errand.pull.board])
    for number, slip in enumerate(slips[errand.pull.board], 1):
        member = Person(state)
        member.sign_in(slip).press("Go to", **{f"name_{number}": f"Member {number}"})
        form = member.ballot(errand.pull.draw)
        url, fields = form.fill("Save")
        contests = re.findall(r'name="(set-\d+-contest-\d+)"', form.html)
        member.send(url, fields | dict.fromkeys(contests, "2"))  # A write-in.
    for area in ("North", "South", "Isle"):
        if state.errands(area):
            state.send_list(state.admin, area)
    page = state.admin.open("/audit")
    assert "Settle that in" in page.text and "Read the verdicts aloud" not in page.text
