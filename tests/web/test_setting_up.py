"""Setting up in the browser, without JavaScript."""

import io
import zipfile

import pytest

from audit.workflow.setting_up import prepare, start_audit
from tests.requests import request_of
from tests.web.room import MANIFEST, RESULTS, TWO_CONTESTS, upload

SPLIT_VOTES = b"Candidate,Machine,Hand\nAsh,400,50\nBirch,300,230\n"
WITH_TOTAL = b"Batch,Ballots\nA,400\nB,600\nTotal,1000\n"


def controls(page, prefix):
    return [c["name"] for c in page.forms[-1]["controls"] if c.get("name", "").startswith(prefix)]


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


def test_a_refusal_keeps_the_files_the_form_and_the_limit_while_one_file_is_mended(empty):
    page = empty.upload(manifest=WITH_TOTAL, risk_limit="2%", name="May election")
    assert "row 4" in page.text
    page = page.press("Check again", manifest=upload(MANIFEST, "manifest.csv"))
    assert "has replaced the earlier file" in page.text
    page.press("Start the audit")
    assert (empty.audit.name, empty.audit.sets[0].rule.limit) == ("May election", 0.02)
    assert [each.name for each in empty.audit.sets[0].set_up.inputs] == [
        "results.csv",
        "manifest.csv",
    ]


def test_a_file_is_replaced_by_one_of_another_name_or_removed(empty):
    page = empty.upload(manifest=WITH_TOTAL)
    box = controls(page, "replace-")[0].replace("-", "_")
    page = page.press("Check again", **{box: upload(MANIFEST, "mended.csv")})
    assert "1,000 ballots in 3 batches" in page.text
    assert "with no manifest" in page.press("Remove mended.csv", ballots="1000").text


@pytest.mark.parametrize("bad", [b"PK\x03\x04 cut short", MANIFEST])
def test_a_file_that_cannot_be_unpacked_drops_no_other(empty, bad):
    files = [upload(MANIFEST, "a.csv"), upload(bad, "b.zip")]
    page = empty.admin.open("/set-up").press("Read the", results=upload(RESULTS), manifest=files)
    assert page.status == 422
    assert "Birch wins" in page.press("Remove b.zip").text


def test_a_file_chosen_beside_start_is_shown_before_anything_is_saved(empty):
    page = empty.upload().press("Start the audit", manifest=upload(b"Batch,Ballots\nZ,5\n"))
    assert "1,005 ballots" in page.text
    assert not empty.path.exists()


def test_an_old_tab_saves_nothing(empty):
    tab = empty.upload()
    tab.press("Check again", seats_0="2")
    assert "out of date" in tab.press("Start the audit").text
    assert not empty.path.exists()


def test_vote_columns_are_added_up_and_an_answer_can_be_taken_back(empty):
    page = empty.upload(SPLIT_VOTES)
    page = page.press("Go on")
    assert "Choose an answer" in page.text
    page = page.press("Go on", "Machine", "Hand")
    assert "Birch 530 Ash 450" in page.text
    page = page.press('Take back: "Hand"').press('Take back: "Machine"')
    assert "Which is it?" in page.text
    assert "Your answers" not in page.text


def test_a_primary_is_asked_about_before_its_contests_are_chosen(empty):
    rows = "Senate,D,Ash,300\nSenate,D,Birch,200\nSenate,R,Cedar,400\nSenate,R,Dale,100\n"
    page = empty.upload(f"office,party,candidate,votes\n{rows}".encode())
    page = page.press("Go on", "Each party").press("Go on", "Target: Senate (D)")
    assert "Ash wins" in page.text
    assert "Which is it?" in page.press("Take back").text


def test_a_retyped_share_is_not_overruled_by_an_earlier_answer(empty):
    page = empty.upload(None, reported="Ash = 500\nBirch = 400")
    page = page.press("Check again", threshold_0="2/3").press("Go on", "Ash")
    page.press("Check again", threshold_0="3/5").press("Go on", "Ash").press("Start the audit")
    assert [str(each.rule.share) for each in empty.audit.sets[0].contests.values()] == ["3/5"]


def test_all_that_was_set_aside_is_listed_before_the_freeze(empty):
    page = empty.upload(TWO_CONTESTS, b"Vault list\n" + MANIFEST).press("Go on", "Target: Mayor")
    shown = page.text[: page.text.index("Once saved")]
    page.press("Start the audit")
    notes = empty.audit.sets[0].set_up.notes
    assert all(note in shown for note in notes)
    assert all(words in " ".join(notes) for words in ("Levy", "Vault list", "seat"))


@pytest.mark.parametrize(
    ("ticks", "typed"),
    [((), {"cards_per_ballot": "2"}), ((), {"cards_cast": "2,000"}), (("also holds",), {})],
)
def test_each_honest_cause_of_a_larger_manifest_can_be_given(empty, ticks, typed):
    page = empty.upload(manifest=b"Batch,Ballots\nA,1200\nB,800\n", ballots="1000")
    assert "1,000 too many" in page.text
    assert "<details open><summary>If the manifest lists more" in page.html
    page.press("Check again", *ticks, **typed).press("Start the audit")
    assert empty.audit.sets[0].ballots == 2000


def test_any_column_can_be_named_on_a_preview_of_its_file(empty):
    page = empty.upload(manifest=b"Batch,Ballots,Recount\nA,600,610\nB,400,395\n")
    assert "Recount 610 · 395" in page.text
    page = page.press("Check again", column_1_2="ballots")
    assert "1,005 ballots" in page.text
    assert "1,000 ballots" in page.press("Check again", column_1_2="").text


def test_typed_totals_take_the_name_of_their_contest(empty):
    page = empty.upload(None, reported="Ash = 700\nBirch = 200")
    assert "has no name yet" in page.text
    page.press("Start the audit", contest_name="Mayor").press("Start the audit")
    assert (empty.audit.name, list(empty.audit.sets[0].contests)) == ("Mayor", ["Mayor"])


def test_a_server_that_does_not_hold_the_files_says_so_and_keeps_the_form(room):
    page = room.upload(risk_limit="3%")
    room.restart()
    page = page.press("Check again")
    assert "does not hold the files" in page.text
    assert page.fill("Read the files")[1]["risk-limit"] == ["3%"]
    assert len(room.audit.sets) == 1
