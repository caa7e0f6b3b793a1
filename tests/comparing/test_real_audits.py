"""Published comparison audits, done again through the commands."""

import csv
import io
import zipfile
from collections import Counter

import pytest

from tests.office import SEED, read_csv, write_csv

GEORGIA = "comparison/batch-comparison/georgia-2026"
BOULDER = "comparison/ballot-comparison/boulder-2020-primary"
BOULDER_TOTALS = {"Marta Loachamin": 47_495, "Jonathan Singer": 43_735}


def county(name):
    return name.replace("-", " ")


def zipped_rows(path):
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            for row in csv.DictReader(io.StringIO(archive.read(member).decode("utf-8-sig"))):
                if batch := row["Batch Name"].strip():
                    yield (county(member.split("/")[0]), batch), row


def georgias_batches(data, contest):
    """Return each batch's votes: by hand where a count was published, and otherwise as scanned."""
    votes = {
        key: {
            heading.removeprefix(f"{contest} - "): int(count)
            for heading, count in row.items()
            if heading.startswith(contest)
        }
        for key, row in zipped_rows(data / GEORGIA / "candidate_totals.zip")
    }
    report = (data / GEORGIA / "final_audit_report.csv").read_text(encoding="utf-8-sig")
    sampled = report.split("SAMPLED BATCHES")[1].splitlines()[1:]
    by_hand = set()
    for row in csv.DictReader(sampled):
        key, count = (row["Jurisdiction Name"], row["Batch Name"]), row[f"Audit Results: {contest}"]
        if key in votes and count and not row["Combined Batch"]:
            pairs = (each.rsplit(": ", 1) for each in count.split("; "))
            votes[key] = {name: int(n) for name, n in pairs}
            by_hand.add(key)
    return votes, by_hand


def test_georgias_governor_primary_is_confirmed_in_at_most_19_batches(office, data):
    totals = data / GEORGIA / "candidate_totals.zip"
    manifests = data / "manifests/georgia-2026/manifests.zip"
    office("init --contest 'Governor - Dem' --batch-totals", totals, "--manifest", manifests)
    office("draw")
    office("draw --seed 06712221796172622814 --output pull.csv")
    votes, by_hand = georgias_batches(data, "Governor - Dem")
    sizes = {
        key: int(row["Number of Ballots"].replace(",", "")) for key, row in zipped_rows(manifests)
    }
    rows, drawn = read_csv("pull.csv"), set()
    for row in rows:
        key = county(row.get("Area") or row["Manifest"]), row["Batch Name"]
        papers = max(sizes[key], sum(votes[key].values()))
        row.update(votes[key], blank=papers - sum(votes[key].values()))
        row["Papers Counted"] = papers
        drawn.add(key)
    office.record_rows(rows)
    assert len(rows) <= 19 and drawn & by_hand
    assert office.contest()["verdict"] == "confirmed"


def test_georgias_senate_runoff_and_governor_are_confirmed_together(office, data):
    contests = ("US Senate - Rep", "Governor - Dem")
    manifests = data / "manifests/georgia-2026/manifests.zip"
    office(
        "init --contest 'US Senate - Rep' --contest 'Governor - Dem' --runoff 'US Senate - Rep'",
        *("--batch-totals", data / GEORGIA / "candidate_totals.zip", "--manifest", manifests),
    )
    office("draw")
    office("draw --seed 06712221796172622814 --output pull.csv")
    sizes = {
        key: int(row["Number of Ballots"].replace(",", "")) for key, row in zipped_rows(manifests)
    }
    counts = {contest: georgias_batches(data, contest) for contest in contests}
    rows = read_csv("pull.csv")
    drawn = [(county(row["Area"]), row["Batch Name"]) for row in rows]
    for row, key in zip(rows, drawn, strict=True):
        own = {contest: votes[key] for contest, (votes, _) in counts.items()}
        papers = max(sizes[key], *(sum(votes.values()) for votes in own.values()))
        for contest, votes in own.items():
            row.update({f"{contest} - {name}": count for name, count in votes.items()})
            row[f"{contest} - blank"] = papers - sum(votes.values())
        row["Papers Counted"] = papers
    status = office.record_rows(rows)
    assert len(rows) <= 140 and all(by_hand & set(drawn) for _, by_hand in counts.values())
    assert [each["verdict"] for each in status["contests"]] == ["confirmed", "confirmed"]


def set_up_boulder(office, batches, known):
    """Set up with these cards' records, and the rest made up to match the totals."""
    cards = [(*batch, str(n)) for batch, size in batches.items() for n in range(1, size + 1)]
    rest = Counter({**BOULDER_TOTALS, "no-mark": len(cards) - sum(BOULDER_TOTALS.values())})
    rest.subtract("no-mark" if mark == "absent" else mark for mark in known.values())
    made_up = rest.elements()
    lines = (",".join([*card, known.get(card) or next(made_up)]) + "\n" for card in cards)
    office.write("cards.csv", "Tabulator,Batch Name,Ballot Number,Commissioner\n" + "".join(lines))
    office("init --records cards.csv --manifest boxes.csv --method kaplan-markov --risk-limit 4%")
    return sorted(office.seeded(429), key=lambda row: int(row["Draw"]))


def test_boulder_2020_under_kaplan_markov(office, data):
    batches = {
        (row["scanner_id"], row["batch_id"]): int(row["count_per_manifest"])
        for row in read_csv(data / BOULDER / "batch_count_comparison.csv")
    }
    headings = ("Tabulator", "Batch Name", "Number of Ballots")
    write_csv("boxes.csv", [dict(zip(headings, (*b, n), strict=True)) for b, n in batches.items()])

    def place(row):
        return row["Tabulator"], row["Batch Name"], row["Ballot Number"]

    def marks(column):
        for row in read_csv(data / BOULDER / "draws.csv"):
            yield "absent" if row["contest_on_card"] == "no" else row[column] or "no-mark"

    # Every card has one ticket, so the draw is the same whatever the records say.
    drawn = list(map(place, set_up_boulder(office, batches, {})))
    for made in ("audit.db", f"pull-{SEED}.csv"):
        (office.folder / made).unlink()
    rows = set_up_boulder(office, batches, dict(zip(drawn, marks("cvr"), strict=True)))
    assert list(map(place, rows)) == drawn
    for row, mark in zip(rows, marks("board"), strict=True):
        row["Commissioner"] = mark
    office.record_rows(rows)
    contest = office.contest()
    assert contest["verdict"] == "confirmed"
    assert contest["risk"] == pytest.approx(0.03680, abs=5e-6)
    assert len(office.json("differences")["differences"]) == 1
