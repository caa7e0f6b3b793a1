"""The administrator's pages, without JavaScript."""

import io
import subprocess
import sys
import zipfile

from audit.workflow import drawing
from audit.workflow.audit_file import AuditFile
from audit.workflow.verifying import verify_file
from tests import stranger
from tests.in_memory import verify_files
from tests.web.room import MANIFEST, SEED, TWO_CONTESTS, Person, upload


def tally(room, board, **counts):
    return room.home().follow("Enter a tally").fill("Save", f"Board {board}", counts=counts)


def test_the_plan_offers_the_command_lines_size_and_shows_any_other(empty, tmp_path):
    empty.set_up()
    (copy := tmp_path / "copy.db").write_bytes(empty.path.read_bytes())
    plan = empty.home().follow("Plan round")
    assert "<svg" in plan.html
    assert "77 ballots" in empty.admin.open("/sets/1/plan?size=77").text
    assert "more than the 1,000" in empty.admin.open("/sets/1/plan?size=1001").text
    form = plan.fill("Fix the size")
    assert "Fingerprint of entry 2" in empty.admin.send(*form).text
    assert empty.audit.sets[0].rounds[0].size == drawing.draw(AuditFile(copy)).round.size
    assert empty.admin.send(*form).status == 409


def test_an_old_plan_cannot_open_a_further_round(empty):
    empty.set_up()
    tab = empty.home().follow("Plan round")
    empty.draw(3)
    empty.finish(1, "Ash")
    assert tab.press("Fix the size").status == 409
    assert len(empty.audit.sets[0].rounds) == 1


def test_dice_rolled_for_one_size_never_reach_a_round_of_another(empty):
    empty.set_up()
    tab = empty.home().follow("Plan round").press("Fix the size", size=10)
    tab.press("Cancel round", "No ballot")
    dice = empty.home().follow("Plan round").press("Fix the size", size=20)
    assert tab.press("Draw the ballots", seed=SEED).status == 409
    assert "is not a seed" in dice.press("Draw the ballots", seed="123").text
    assert "too many" in dice.press("Draw the ballots", seed=SEED, boards=20).text
    assert not empty.kinds("seed")
    assert "64496 04594" in dice.press("Draw the ballots", seed=f"{SEED[:5]} {SEED[5:]}").text


def test_a_tally_sent_twice_counts_once_and_another_boards_tab_still_works(room):
    forms = [tally(room, board, Birch=len(room.draws(board))) for board in (1, 2)]
    assert [room.admin.send(*forms[i]).status for i in (0, 0, 1, 1)] == [200, 409, 200, 409]
    assert room.figures[0].sampled == 12


def test_a_short_tally_is_refused_with_its_counts_kept(room):
    page = room.admin.send(*tally(room, 1, Ash="1"))
    assert "the tally adds up to 1" in page.text
    assert page.fill("Save")[1]["count-0"] == ["1"]


def test_an_equal_tally_in_an_unseeded_round_needs_a_tick(empty):
    empty.upload(None, None, winner="Labour", ballots="5000").press("Start the audit")
    empty.home().follow("Plan round").press("Fix the size", size=40)
    for _ in range(2):
        page = empty.home().follow("Enter a tally").press("Save", count_0="18", count_1="2")
    assert "with “These are other ballots”" in page.text
    assert "Confirmed, if the sample was random" in page.press("Save", "other ballots").text


def test_a_multi_seat_tally_takes_combinations(empty):
    page = empty.upload(None, reported="Ash = 700\nBirch = 600\nCedar = 200")
    page.press("Check again", seats_0="2").press("Start the audit")
    empty.draw(10)
    form = empty.home().follow("Enter a tally")
    form.press("Save", count_0="2", combinations="ash + birch = 7\nAsh+Cedar=1")
    assert empty.figures[0].tallies[0].counts[frozenset({"Ash", "Birch"})] == 7
    assert "Ash + Birch = 7" in empty.admin.open("/log/4").text


def test_a_tally_is_corrected_once_and_then_voided(room):
    size = len(room.draws(1))
    room.admin.send(*tally(room, 1, Birch=size))
    entry = room.admin.open("/log").follow(str(len(room.audit.events)))
    form = entry.fill("Save the correction", counts={"Birch": size - 1, "Ash": 1}, reason="Misread")
    assert [room.admin.send(*form).status for _ in range(2)] == [200, 409]
    assert room.audit.sets[0].tallies[0].counts == {("Birch",): size - 1, ("Ash",): 1}
    assert entry.press("Void", void_reason="Wrong sheet").status == 409
    room.admin.open(entry.url).press("Void", void_reason="Wrong sheet")
    assert room.audit.sets[0].rounds[0].recorded == 0


def test_a_correction_in_a_closed_round_is_flagged_beside_the_verdict(room):
    room.finish(1, "Birch"), room.finish(2, "Birch")
    form = room.admin.open("/sets/1/draws/3").fill("Save the corr", reason="Misread")
    assert "nothing to correct" in room.admin.send(*form).text
    form[1]["contest-1"] = ["3"]
    assert "follows 1 correction" in room.admin.send(*form).text
    assert room.admin.send(*form).status == 409
    assert room.audit.sets[0].rounds[0].marks_on(3) == {"Mayor": ("blank",)}


def test_a_pull_list_goes_out_and_comes_back_filled_in(room):
    header, *rows = room.home().follow("Pull list as CSV").html.splitlines()

    def send(mark):
        sheet = upload("\n".join([header, *(row + mark for row in rows)]).encode())
        return room.admin.open("/sets/1/pull-list").press("Enter", sheet=sheet)

    refusal = send("Cedar").text
    assert refusal.count("is not a known") == 10 and "2 more rows" in refusal
    assert "Entered 12 ballots" in send("Birch").text
    assert "Skipped 12" in send("Birch").text
    assert "use entry 5 in the log" in send("Ash").text


def test_a_confirmed_contest_can_be_sampled_further(room):
    room.finish(1, "Birch"), room.finish(2, "Birch")
    room.home().follow("Sample further").press("Fix the size", size=5)
    assert room.audit.sets[0].open_round.size == 5


def test_the_evidence_and_the_backup_verify(room, tmp_path):
    room.finish(1, "Birch")
    assert verify_files(room.admin.evidence()).audit.head == room.audit.head
    (copy := tmp_path / "copy.db").write_bytes(room.admin.client.get("/backup.db").data)
    assert verify_file(copy).audit.head == room.audit.head


def test_the_independent_verifier_takes_evidence_from_boards(room, tmp_path):
    room.finish(1, "Birch"), room.finish(2, "Birch")
    zipfile.ZipFile(io.BytesIO(room.admin.client.get("/evidence.zip").data)).extractall(
        tmp_path / "e"
    )
    subprocess.run([sys.executable, stranger.__file__, tmp_path / "e"], check=True)


def test_the_administrators_name_goes_in_the_log(room):
    room.admin.open("/settings").press("Save the name", name="Returning officer")
    room.admin.open("/settings").press("Turn double entry off")
    assert room.kinds("setting")[0].by == "Returning officer"


def test_names_stay_text_on_every_page(empty):
    evil = '<script>alert("x")</script>'
    quoted = evil.replace('"', '""').encode()
    results = TWO_CONTESTS.replace(b"Ash", b'"%b"' % quoted).replace(b"Levy", b'"%b"' % quoted)
    pages = [empty.upload(results, MANIFEST.replace(b"Box 1,", b'"%b",' % quoted), name=evil)]
    pages.append(pages[0].press("Go on", "Target: Mayor", "Target: <script"))
    pages.append(pages[1].press("Start the audit").follow("Plan round"))
    empty.draw(4)
    member = Person(empty)
    member.sign_in(empty.slips[0]).press("Go to", name_1=evil)
    pages += [member.ballot(1), member.read(1, "<script", "Yes", note=evil), member.open("/board")]
    urls = "1 1/dice 1/boards 1/draws/1 1/contests/2 1/contests/1/tally 1/contests/2/hand-count"
    pages += [empty.admin.open(f"/sets/{url}") for url in urls.split()]
    pages += [empty.admin.open(url) for url in ("/log?all", "/log/5", "/observers", "/report")]
    for page in pages:
        assert "<script>alert" not in page.html, page.url
        assert evil in page.text, page.url
    assert empty.kinds("reading")[0].data.marks["Mayor"] == (evil,)
