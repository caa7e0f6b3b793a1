"""The administrator's pages, without JavaScript."""

import io
import subprocess
import sys
import zipfile

from audit.workflow import drawing
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up import prepare, start_audit
from audit.workflow.verifying import verify_file, verify_files
from tests import stranger
from tests.requests import request_of
from tests.web.room import MANIFEST, SEED, TWO_CONTESTS, Person, upload


def tally(room, board, **counts):
    return room.home().follow("Enter a tally").fill("Save", f"Board {board}", counts=counts)


def test_with_no_file_it_starts_at_set_up_and_saves_nothing_until_checked(empty):
    assert empty.admin.open("/").url == "/set-up"
    page = empty.upload(risk_limit="9%")
    assert "1,000 ballots in 3 batches. The risk limit is 9%" in page.text
    assert "Birch wins" in page.text
    assert not empty.path.exists()
    form = page.fill("Start the audit")
    assert "Plan round 1" in empty.admin.send(*form).text
    assert empty.admin.send(*form).status == 409
    assert [(e.kind, e.by) for e in empty.audit.events] == [("set-up", "Clerk")]


def test_a_field_changed_after_checking_is_shown_again_before_it_is_saved(empty):
    page = empty.upload().press("Start the audit", risk_limit="1%")
    assert "The risk limit is 1%" in page.text
    assert not empty.path.exists()
    page.press("Start the audit")
    assert empty.audit.sets[0].rule.limit == 0.01


def test_a_doubtful_column_is_settled_from_a_menu(empty):
    page = empty.upload(manifest=b"Batch,Alpha,Beta\nA,600,3\nB,500,4\n")
    assert "Which is it?" in page.text
    assert "--column" not in page.text
    page.press("Go on", "Alpha").press("Start the audit")
    assert empty.audit.sets[0].ballots == 1100


def test_a_bad_file_is_refused_with_its_row(empty):
    page = empty.upload(manifest=b"Batch,Ballots\nA,1000\nB,2000\nTotal,3000\n")
    assert "row 4" in page.text
    assert "Start the audit" not in page.text


def test_typed_totals_and_a_threshold(empty):
    page = empty.upload(None, None, reported="Yes = 700\r\nNo = 200", name="Levy")
    assert "the number cast with “Ballots”" in page.text
    page = page.press("Check again", ballots="1,000", threshold_0="2/3")
    page.press("Start the audit")
    assert str(empty.audit.sets[0].contests["Levy"].rule.share) == "2/3"


def test_a_real_ward_is_chosen_from_two_files_and_another_is_added(empty, data):
    def choose(ward):
        files = [upload(path.read_bytes(), path.name) for path in data.glob("results/uk/medway*")]
        page = empty.admin.open("/set-up").press("Read the files", results=files)
        return page.press("Go on", f"Target: {ward}")

    choose("Rainham North").press("Start the audit")
    choose("All Saints").press("Add these ballots")
    first, second = empty.audit.sets
    assert (first.ballots, first.contests["Rainham North"].seats, second.ballots) == (2971, 3, 965)
    assert "Plan round 1" in empty.admin.open("/").follow("All Saints").text


def test_a_zip_of_manifests_is_opened(empty):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("north.csv", MANIFEST)
        archive.writestr("south.csv", MANIFEST.replace(b"400", b"500"))
    assert "2,100 ballots in 6 batches" in empty.upload(manifest=packed.getvalue()).text


def test_an_audit_set_up_by_command_meanwhile_is_taken_up_and_never_overwritten(empty):
    page = empty.upload()
    start_audit(empty.path, prepare(request_of(winners=["Cedar"], ballots="500")))
    assert "set up meanwhile" in page.press("Start the audit").text
    assert len(empty.audit.events) == 1
    assert "Plan round 1" in empty.admin.open("/").text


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
    page = empty.upload(None, reported="Ash = 700\nBirch = 600\nCedar = 100")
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

    assert send("Cedar").text.count("is not a known") == 12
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
