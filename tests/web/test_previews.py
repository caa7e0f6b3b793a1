"""Saying what each column is, on a preview of the file, whatever the reader made of it."""

import pytest

from tests.readers.files import xlsx, zipped
from tests.web.driving import check, give, press, says

USE = "Use these columns"
SIMPLE = b"Candidate,Votes\nAsh,600\nBirch,400\n"


def reported(room):
    (contest,) = room.audit.sets[0].contests.values()
    return {name: votes for name, votes in contest.reported.items() if votes}


@pytest.mark.parametrize(
    "results",
    [
        b"Ash,600\nBirch,400\n",
        b"Ash;600\nBirch;400\n",
        xlsx([["Ash", 600], ["Birch", 400]]).content,
    ],
    ids=["commas", "semicolons", "workbook"],
)
def test_results_with_no_headings(empty, results):
    page = empty.upload(results, b"Batch,Ballots\nA,1000\n").press("Go on", "It has no headings")
    assert "Column B 600 · 400" in page.text
    assert 'href="#preview-0"' in page.html and 'id="preview-0" open' in page.html
    page.press(USE, column_0_0="candidate", column_0_1="votes").press("Start the audit")
    assert reported(empty) == {"Ash": 600, "Birch": 400}


def test_a_title_that_was_taken_for_the_headings(empty):
    manifest = b"Oakton,Spring election\nWhat,2026,Where\nA,600,Shed\nB,400,Loft\n"
    page = empty.upload(SIMPLE, manifest).press("Check again", headings_1="2")
    page = page.press(USE, column_1_0="batch", column_1_1="ballots", column_1_2="location")
    assert "Shed A 600" in page.text
    page = page.press("Check again", headings_1="")
    assert "Your answers" not in page.text


def test_columns_with_no_heading_or_the_same_one(empty):
    results = b"Candidate,,Votes,Votes\nJo,Ash,1,600\nAl,Birch,2,400\n"
    page = empty.upload(results, b"Batch,Ballots\nA,1000\n")
    roles = {"column_0_0": "first-name", "column_0_1": "surname", "column_0_3": "votes"}
    page.press(USE, **roles).press("Start the audit")
    assert reported(empty) == {"Jo Ash": 600, "Al Birch": 400}


def test_a_manifests_column_that_was_recognised_can_be_passed_over(empty):
    page = empty.upload(SIMPLE, b"Batch,Ballots,Location\nA,600,Shed\nB,400,Loft\n")
    assert "Shed A 600" in page.text
    assert 'column "Location" was not read' in page.press(USE, column_1_2="unused").text


def test_a_tenth_manifest_with_columns_of_its_own_is_shown(empty):
    usual = {f"{n}.csv": f"Batch,Ballots\nA{n},100\n" for n in range(9)}
    packed = zipped({**usual, "9.csv": "Batch,Ballots,Recount\nB,100,101\n"})
    assert "Recount 101" in empty.upload(SIMPLE, packed).text


def test_the_headings_of_a_file_that_was_not_given(office):
    office.write("r.csv", SIMPLE.decode())
    line = "init --results r.csv --ballots 1000 --column"
    office.refused(line, "headings=s.csv, row 1", saying="no file has that name")
    office.refused(line, "headings=3", saying="results.csv, row 3")
    office.refused(line, "headings=r.csv, row 9", saying="nothing under row 9")


def test_two_files_with_no_headings_in_a_browser(device, server):
    admin = device(server.link)
    give(admin, "Results files", b"Ash,600\nBirch,400\n")
    give(admin, "Manifests", b"A,700\nB,300\n")
    press(admin, "Read the files")
    check(admin, "set-up-no-headings")
    for place, roles in enumerate([("candidate", "votes"), ("batch", "ballots")]):
        admin.get_by_label("It has no headings", exact=True).check()
        press(admin, "Go on")
        for column, role in enumerate(roles):
            admin.locator(f"[name=column-{place}-{column}]").select_option(role)
        check(admin, "set-up-columns")
        press(admin, "Go on")
    assert says(admin, "1,000 ballots in 2 batches")
    assert says(admin, "Ash wins")
