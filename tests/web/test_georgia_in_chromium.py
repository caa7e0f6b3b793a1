"""Georgia's primary of 2026: 159 counties' own files, with two counties at real browsers."""

import csv
import io
import zipfile
from collections import Counter

import pytest

from audit.readers.sources import Source
from audit.workflow.areas import area_list
from audit.workflow.batches import record_batch
from audit.workflow.setting_up import InputFiles, uploads
from audit.workflow.verifying import verify_file
from tests.requests import request_of
from tests.web.driving import press, print_papers, says, shoot, sign, sit

CONTEST, SEED = "Governor - Dem", "06712221796172622814"
AT_BROWSERS = ("APPLING", "TALIAFERRO")


def by_county(path):
    with zipfile.ZipFile(path) as archive:
        files = (name for name in archive.namelist() if name.endswith(".csv"))
        return {n.split("/")[0]: Source(n.split("/")[1], archive.read(n)) for n in files}


def votes_by_batch(totals):
    prefix = f"{CONTEST} - "
    return {
        row["Batch Name"].strip(): {
            heading.removeprefix(prefix): int(cell.replace(",", ""))
            for heading, cell in row.items()
            if heading.startswith(prefix)
        }
        for row in csv.DictReader(io.StringIO(totals.content.decode("utf-8-sig")))
        if row["Batch Name"]
    }


@pytest.fixture
def counties(data):
    """Each county's manifest and batch totals."""
    manifests = by_county(data / "manifests/georgia-2026/manifests.zip")
    totals = by_county(data / "comparison/batch-comparison/georgia-2026/candidate_totals.zip")
    return {county: (manifests[county], totals[county]) for county in manifests}


def open_set_up(path, votes):
    reported = Counter()
    for batches in votes.values():
        for batch in batches.values():
            reported.update(batch)
    text = io.StringIO()
    rows = ((CONTEST, name, count) for name, count in reported.items())
    csv.writer(text).writerows([("Contest", "Candidate", "Votes"), *rows])
    results = Source("results.csv", text.getvalue().encode())
    request = request_of(results=[results], areas=list(votes), name="Georgia, May 2026")
    uploads.leave_open(path, request, "Clerk")


def upload_at_browser(clerk, manifest, totals):
    for label, source in (("Manifests", manifest), ("Batch totals", totals)):
        file = {"name": source.name, "mimeType": "text/csv", "buffer": source.content}
        clerk.get_by_label(label).set_input_files(file)
    press(clerk, "Upload")


def count_at_browsers(device, server, clerk, county, votes):
    """The county's one board counts its batches, and finds what the scanners found."""
    with server.site.file.reading() as view:
        pulls = {e.pull.draw: e.pull for e in area_list(view, view.audit.areas[county])}
    papers = print_papers(clerk)
    shoot(papers, "area-papers")
    slips = papers.locator(".passphrase").all_inner_texts()
    members = [sit(device, server, slip, f"{county} {i}") for i, slip in enumerate(slips, 1)]
    for member in members:
        press(member, "Start")
        while "/ballots/" in member.url:
            batch = pulls[int(member.url.split("?")[0].rpartition("/")[2])].batch
            member.get_by_label("Papers in the batch").fill(str(batch.ballots))
            for name, count in votes[batch.name].items():
                member.get_by_label(name).fill(str(count))
            without = batch.ballots - sum(votes[batch.name].values())
            member.get_by_label("blank", exact=True).fill(str(without))
            press(member, "Save and go on")
    clerk.reload()
    assert says(clerk, "To sign off")
    for member in members:
        sign(member)


def count_the_rest(file, votes, *, leaving):
    with file.reading() as view:
        lists = (
            area_list(view, area) for name, area in view.audit.areas.items() if name != leaving
        )
        pulls = [errand.pull for errands in lists for errand in errands if errand.unread]
    for pull in pulls:
        counts = votes[pull.area][pull.batch.name]
        given = [*counts.items(), ("blank", pull.batch.ballots - sum(counts.values()))]
        record_batch(file, pull.draw, given, papers=pull.batch.ballots, area=pull.area)


def test_159_counties_from_their_own_files_to_a_verdict(device, server, counties):
    votes = {county: votes_by_batch(totals) for county, (_, totals) in counties.items()}
    open_set_up(server.site.path, votes)
    file, state = server.site.file, device(server.link)
    press(state, "Invite the areas")
    press(state, "Invite every area")
    shoot(state, "state-links")
    links = dict(zip(counties, state.locator(".link").all_inner_texts(), strict=True))
    clerks = {county: device(links[county]) for county in AT_BROWSERS}
    for county, (manifest, totals) in counties.items():
        if county not in clerks:
            uploads.upload(file, county, InputFiles(manifests=[manifest], batch_totals=[totals]))
    press(state, "Back to the audit")
    assert says(state, "no manifest yet from APPLING and TALIAFERRO")
    shoot(state, "state-files")

    for county, clerk in clerks.items():
        upload_at_browser(clerk, *counties[county])
    assert says(clerks["APPLING"], "3,992 ballots in 15 batches")
    assert says(clerks["TALIAFERRO"], "542 ballots in 5 batches")
    shoot(clerks["TALIAFERRO"], "area-files")

    state.set_default_timeout(120_000)
    state.reload()
    press(state, "Check before freezing")
    assert says(state, "2,081,564")
    shoot(state, "state-freeze")
    press(state, "Freeze the set-up")
    press(state, "Plan the round")
    state.get_by_label("Every area counts something").check()
    shoot(state, "state-plan")
    press(state, "Fix the sizes")
    state.keyboard.type(SEED)
    shoot(state, "state-dice")
    press(state, "Draw the batches")
    press(state, "Go on to the areas")
    assert says(state, "Waiting for 159 areas")

    first, last = AT_BROWSERS
    clerks[first].reload()
    count_at_browsers(device, server, clerks[first], first, votes[first])
    count_the_rest(file, votes, leaving=last)
    state.reload()
    assert says(state, f"Waiting for {last}.")
    shoot(state, "state-round")
    clerks[last].reload()
    count_at_browsers(device, server, clerks[last], last, votes[last])
    state.reload()
    assert says(state, "No more ballots are needed")
    shoot(state, "state-verdict")
    assert verify_file(server.site.path).audit.sets[0].rounds[0].closed
