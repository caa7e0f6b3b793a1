"""A set-up that is left open for the areas' own files."""

import re

import pytest

from audit.readers.sources import Source
from audit.web import access
from audit.workflow.setting_up import uploads
from tests.requests import request_of
from tests.web.counties import State
from tests.web.room import upload
from tests.web.test_access import observer, token

RESULTS = b"Contest,Candidate,Votes\nGovernor,Ash,240\nGovernor,Birch,60\n"
MANIFESTS = {
    "North": b"Batch,Ballots\nHall 1,50\nHall 2,50\n",
    "South": b"Batch,Ballots\nPier 1,100\nPier 2,100\n",
}
TOTALS = {
    "North": b"Batch Name,Governor - Ash,Governor - Birch\nHall 1,40,10\nHall 2,40,10\n",
    "South": b"Batch Name,Governor - Ash,Governor - Birch\nPier 1,80,20\nPier 2,80,20\n",
}


@pytest.fixture
def state(tmp_path):
    request = request_of(results=[Source("results.csv", RESULTS)], areas=list(MANIFESTS))
    uploads.leave_open(tmp_path / "audit.db", request, "Clerk")
    return State(tmp_path / "audit.db")


def send(person, area, *ticks, **files):
    number = person.room.audit.areas[area].number
    sent = {kind: upload(content, f"{area}-{kind}.csv") for kind, content in files.items()}
    return person.open(f"/areas/{number}").press("Upload", *ticks, **sent)


def send_all(state):
    for area, manifest in MANIFESTS.items():
        send(state.admin, area, manifest=manifest, batch_totals=TOTALS[area])


def test_areas_upload_and_replace_their_files_until_the_freeze(state):
    north, south = state.invite("North"), state.invite("South")
    short = MANIFESTS["North"].replace(b"Hall 2,50\n", b"")
    page = send(north, "North", manifest=short, batch_totals=TOTALS["North"])
    assert re.search("50 ballots in 1 batch.* differ .*Hall 2", page.text)
    assert "no manifest yet from South" in state.admin.open("/").text
    page = state.admin.open("/preparation/freeze")
    assert ("South" in page.text, "Freeze the set-up</button>" in page.html) == (True, False)

    assert "agree with each other" in send(north, "North", manifest=MANIFESTS["North"]).text
    page = send(south, "South", manifest=MANIFESTS["South"], batch_totals=TOTALS["South"])
    assert not re.search("North|Hall", page.text + south.open("/areas/2/log").text)

    late = north.open("/").fill("Upload", manifest=upload(short))
    page = state.admin.open("/").follow("Check before freezing").press("Freeze the set-up")
    assert "Plan the round" in page.text
    assert "frozen" in north.send(*late).text
    assert state.audit.sets[0].areas["North"].listed == 100


def test_the_freeze_saves_only_what_was_shown(state):
    send_all(state)
    shown = state.admin.open("/preparation/freeze").fill("Freeze the set-up")
    send(state.admin, "North", manifest=MANIFESTS["North"] + b"Hall 3,1\n")
    assert state.admin.send(*shown).status == 409
    assert not state.audit.sets


def test_a_faulty_file_is_refused_by_its_row_and_the_earlier_one_stands(state):
    send_all(state)
    head = state.audit.head
    page = send(state.admin, "North", manifest=b"Batch,Ballots\nHall 1,fifty\n")
    assert re.search("North-manifest.csv, row 2.* 100 ballots in 2 batches", page.text)
    assert state.audit.head == head


def test_a_column_in_doubt_is_asked_about(state):
    manifest = b"Batch,Cards,Ballots\nHall 1,200,100\n"
    page = send(state.admin, "North", manifest=manifest)
    assert ("Answer below" in page.text, "under “Columns”" in page.text) == (True, False)
    page = page.press("Upload", '"Ballots"', manifest=upload(manifest))
    assert "100 ballots in 1 batch" in page.text


def test_a_manifest_is_mapped_on_its_preview(state):
    manifest, north = b"Hall 1,200,60\nHall 2,200,40\n", state.invite("North")

    def again(page, *mapped):
        assert all(f'value="{each}"' in page.html for each in mapped)
        url, fields = page.fill("Upload", manifest=upload(manifest, "North-manifest.csv"))
        return north.send(url, fields | {"mapped": list(mapped)})

    no_headings = "headings=North-manifest.csv, none"
    page = again(send(north, "North", manifest=manifest), no_headings)
    assert "Hall 1 · Hall 2" in page.text
    page = again(page, no_headings, "batch=Column A", "ballots=Column B")
    assert "400 ballots in 2 batches" in page.text
    page = again(page, no_headings, "batch=Column A", "ballots=Column C")
    assert "100 ballots in 2 batches" in page.text
    assert "agree with each other" in send(north, "North", batch_totals=TOTALS["North"]).text
    assert "Hall" not in state.invite("South").open("/").text


def test_the_state_matches_a_contest_that_a_county_names_differently(state):
    send_all(state)
    send(state.admin, "South", batch_totals=TOTALS["South"].replace(b"Governor", b"GOV"))

    def match():
        url, fields = state.admin.open("/").fill("Match GOV")
        return state.admin.send(url, fields | {"ours": "Governor"})

    assert "Check before freezing" not in match().press("Take back: GOV").text
    match().follow("Check before freezing").press("Freeze the set-up")
    assert list(state.audit.sets[0].contests) == ["Governor"]


def test_every_page_leads_somewhere_while_the_set_up_is_open(state):
    watcher, north = observer(state), state.invite("North")
    assert "no manifest yet from North and South" in watcher.open("/").text
    for person in (state.admin, north, watcher):
        fields = {"csrf_token": token(person), "as_of": 1}
        for rule in state.app.url_map.iter_rules():
            url = re.sub("<.*?>", "1", rule.rule.replace("<any(csv, xlsx):suffix>", "csv"))
            if "GET" in rule.methods:
                assert person.client.get(url, follow_redirects=True).status_code < 500, url
            if "POST" in rule.methods and url not in ("/sign-out", "/settings/observers"):
                assert person.client.post(url, data=fields).status_code < 500, url


def test_records_may_be_larger_than_any_other_upload(state, monkeypatch):
    monkeypatch.setattr(access, "LARGEST_UPLOAD", 100)
    rows = (b"Hall %d,%d,Ash\n" % (hall, place) for hall in (1, 2) for place in range(1, 50))
    records = b"Batch Name,Ballot Number,Governor\n" + b"".join(rows)
    page = send(state.invite("North"), "North", manifest=MANIFESTS["North"], records=records)
    assert re.search("The records have 98 cards.* differ .*Hall 1", page.text)


def test_an_area_that_gave_no_totals_is_named_once_another_has(state):
    send(state.admin, "North", manifest=MANIFESTS["North"], batch_totals=TOTALS["North"])
    send(state.admin, "South", manifest=MANIFESTS["South"])
    assert "no records or batch totals yet from South" in state.admin.open("/").text


def test_the_freeze_takes_the_answer_to_a_refusal(tmp_path):
    files = {"results": [Source("results.csv", RESULTS)], "areas": list(MANIFESTS)}
    uploads.leave_open(tmp_path / "audit.db", request_of(ballots="300", **files), "Clerk")
    state = State(tmp_path / "audit.db")
    send(state.admin, "North", manifest=b"Batch,Ballots\n1,200\n")
    send(state.admin, "South", manifest=b"Batch,Ballots\n1,400\n")
    page = state.admin.open("/preparation/freeze").press("Check again", cards_per_ballot=2)
    assert page.press("Take back my answers").status == 422
    page.press("Freeze the set-up")
    assert state.audit.sets[0].ballots == 600


def records_with_a_gap(gap_in):
    """North's records, with one cell left empty."""
    rows = [
        {"Batch Name": f"Hall {hall}", "Ballot Number": place, "Governor": "Ash", "Levy": "Yes"}
        for hall in (1, 2)
        for place in range(1, 51)
    ]
    rows[3][gap_in] = ""
    return "".join(
        ",".join(map(str, cells)) + "\n" for cells in (rows[0], *map(dict.values, rows))
    ).encode()


def test_a_fault_that_would_stop_the_freeze_is_plain_to_the_area_and_the_state(state):
    send_all(state)
    north = state.invite("North")
    page = send(north, "North", records=records_with_a_gap("Governor"))
    assert re.search("cannot start until you correct this.* row 5, Governor", page.text)
    assert not re.search("nothing more to do|files agree", page.text)
    assert "must be corrected in North" in state.admin.open("/").text
    assert "row 5, Governor" in state.admin.open("/preparation/freeze").text

    page = send(north, "North", records=records_with_a_gap("Levy"))  # Which is not audited.
    assert ("cannot start" in page.text, "nothing more to do" in page.text) == (False, True)
    assert "must be corrected" not in state.admin.open("/").text


def test_an_area_that_gave_only_a_manifest_is_not_told_that_it_has_finished(state):
    north = state.invite("North")
    page = send(north, "North", manifest=MANIFESTS["North"])
    assert ("only a manifest" in page.text, "nothing more to do" in page.text) == (True, False)
    send(state.admin, "South", manifest=MANIFESTS["South"], batch_totals=TOTALS["South"])
    assert "also waits for your cast vote records or batch totals" in north.open("/").text


def test_the_state_is_told_to_ask_for_records_and_what_follows_without_them(tmp_path):
    state = State(tmp_path / "audit.db")
    page = state.upload(RESULTS, None, areas="North\nSouth", left="records")
    assert "Ask each area for its manifest and its cast vote records" in page.text
    page.press("Open it to the areas")
    for area, manifest in MANIFESTS.items():
        assert "Head one column Batch Name" in send(state.admin, area, manifest=manifest).text
    assert "will be polled" in state.admin.open("/preparation/freeze").text
