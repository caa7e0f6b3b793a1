"""Setting up a comparison in the browser, without JavaScript."""

import threading
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from audit.advice import Field
from audit.web import access, set_up_reading
from tests.web.room import SEED, upload

RESULTS = b"Contest,Candidate,Votes\nMayor,Ash,600\nMayor,Birch,400\n"
BOXES = b"Batch,Ballots\n" + b"".join(b"Box %d,50\n" % box for box in range(1, 21))
TOTALS = b"Batch Name,Ash,Birch\n" + b"".join(b"Box %d,30,20\n" % box for box in range(1, 21))


def records(boxes=20):
    rows = [
        f"Box {box},{position},{'Ash' if position <= 30 else 'Birch'},Yes\n"
        for box in range(1, boxes + 1)
        for position in range(1, 51)
    ]
    return f"Batch Name,Ballot Number,Mayor,Levy\n{''.join(rows)}".encode()


def send(room, left, results=RESULTS, manifest=BOXES, **typed):
    files = {"results": results, "manifest": manifest}
    files = {kind: upload(each, f"{kind}.csv") for kind, each in files.items() if each}
    return room.admin.open("/set-up").press("Read the files", left=left, **files, **typed)


def test_polling_says_what_sorted_bundles_would_save_and_they_can_be_chosen(empty):
    page = send(empty, "totals", manifest=None, ballots="1000")
    assert "By sorted bundles, if the count left them The least work" in page.text
    page = page.press("Choose sorted bundles")
    assert page.status == 422
    page.press("Check again", bundles="100").press("Start the audit")
    assert (empty.audit.sets[0].compares, empty.audit.sets[0].batches) == (True, 10)


def test_records_are_reconciled_with_the_cost_of_each_difference(empty):
    page = send(empty, "records", None, records=upload(records(19), "cvr.csv"))
    page = page.press("Go on", "Target: Mayor")
    assert "accounts for 950 of the manifest’s 1,000" in page.text
    assert "a lead of 190, and the audit starts from a lead of 140" in page.text
    assert "Ash 570 570 none" in page.text
    assert "50 ballots with no usable record, counted against the winner 50 0 50" in page.text
    page = page.press("Check again", records=upload(records(), "cvr.csv"))
    assert "agree in every batch" in page.text
    assert not empty.path.exists()


def test_records_stay_on_disk_only_until_the_set_up_is_saved(empty, monkeypatch):
    monkeypatch.setattr(access, "LARGEST_UPLOAD", 1000)
    page = send(empty, "records", None, records=upload(records(), "../my export.csv"))
    (held,) = empty.site.uploads.values()
    (file,) = held.files.of(Field.RECORDS)
    assert file.path.read_bytes() == records()
    page.press("Go on", "Target: Mayor").press("Start the audit")
    assert list(empty.audit.sets[0].contests) == ["Mayor"]
    assert not file.path.parent.parent.exists()


@pytest.mark.parametrize(
    ("way", "compares", "whole_batches"),
    [("polling", False, False), ("single ballots", True, False), (None, True, True)],
)
def test_batch_totals_allow_three_ways(empty, way, compares, whole_batches):
    page = send(empty, "batches", batch_totals=upload(TOTALS))
    if way:
        page = page.press(f"Choose {way}")
    assert page.text.count("Chosen") == 1
    assert f"Choose {way or 'counting whole'}" not in page.html
    page.press("Start the audit")
    ballot_set = empty.audit.sets[0]
    assert (ballot_set.compares, ballot_set.whole_batches) == (compares, whole_batches)


def test_the_files_must_be_those_that_the_count_is_said_to_have_left(empty):
    assert "under “Cast vote records”" in send(empty, "records").text
    assert "cvr.csv is not used" in send(empty, "totals", records=upload(records(), "cvr.csv")).text


def test_large_files_are_read_while_a_page_shows_the_progress(empty, monkeypatch):
    prepare, halfway, go_on = set_up_reading.prepare, threading.Event(), threading.Event()

    def slowly(request, audit, progress):
        progress(1, 2)
        halfway.set()
        go_on.wait()
        return prepare(request, audit, progress)

    monkeypatch.setattr(set_up_reading, "_SLOW_BYTES", 1000)
    monkeypatch.setattr(set_up_reading, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(set_up_reading, "prepare", slowly)
    url = send(empty, "records", records=upload(records())).url
    assert halfway.wait(60)
    assert "50% is read" in empty.admin.open(url).text
    go_on.set()
    next(iter(empty.site.uploads.values()))._reader.join()
    assert "agree in every batch" in empty.admin.open(url).text


@pytest.mark.parametrize(("url", "status"), [("/set-up", 413), ("/assets/style.css", 405)])
def test_a_strangers_large_upload_is_refused_without_being_read(server, url, status):
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=10)) as connection:
        connection.request("POST", url, headers={"Content-Length": "5000000000"})
        assert connection.getresponse().status == status


def test_a_sorted_count_is_asked_for_its_bundles_in_its_own_words(empty):
    page = send(empty, "sorted", manifest=None, ballots="1000")
    assert "how many papers are in each bundle" in page.text
    assert "must not come from the records" not in page.text


def test_a_contest_that_takes_the_name_of_its_file_is_pointed_out(empty):
    assert "has the name of its file" not in send(empty, "totals").text
    page = send(empty, "totals", results=b"Candidate,Votes\nAsh,600\nBirch,400\n")
    assert "has the name of its file, results.csv" in page.text


def test_the_room_is_told_what_to_do_with_bundles_when_it_matters(empty):
    page = send(empty, "sorted", manifest=None, ballots="1000", bundles="100")
    number_them = "Number the bundles before the dice"
    assert number_them in page.press("Start the audit").text
    dice = empty.home().follow("Plan round").press("Fix the size", size=5)
    assert number_them in dice.text
    home = dice.press("Draw the", seed=SEED).follow("Go on")
    assert (number_them in home.text, "favours the winner’s bundles" in home.text) == (False, True)
    assert "your rules reject whatever its vote" in home.follow("Upload a filled-in").text
    empty.slips = home.press("Print the boards").passphrases
    assert "tick only “No mark”" in empty.member(1, 1).ballot(1).text
