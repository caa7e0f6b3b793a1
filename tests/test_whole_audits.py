"""Real audits replayed, and real results audited on simulated ballots."""

import json
import random
import subprocess
from collections import Counter

import pytest

from audit.stats.population import reported_population
from audit.workflow.audit_file import AuditFile
from tests.office import COMMAND, SEED, SEEDS, read_csv, write_csv

MARKS = {"Yes/For": "Yes", "No/Against": "No", "Undervote": "blank"}


def installed(*words):
    done = subprocess.run([COMMAND, *map(str, words), "--json"], capture_output=True, check=True)
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("county", "yes", "no", "size", "seen", "risk"),
    [
        ("Hinsdale", 362, 193, 108, {"Yes": 33, "No": 19, "blank": 56}, 0.04882),
        ("Garfield", 9056, 14161, 215, {"No": 62, "Yes": 43, "blank": 110}, 0.05910),
    ],
)
def test_colorado_2018_is_confirmed_in_one_round(office, data, county, yes, no, size, seen, risk):
    folder = data / "manifests/colorado-2018"
    published = {
        int(row["ballot"]): row
        for row in read_csv(folder / f"{county}PullList.csv")
        if row["round"] == "1"
    }
    totals = ("--reported", f"Yes={yes}", "--reported", f"No={no}")
    installed(
        "init", *totals, "--manifest", folder / f"{county}BallotManifest.csv", "--risk-limit", "9%"
    )
    installed("draw", "--size", size)
    ballots = installed("draw", "--seed", SEED)["ballots"]
    assert {b["number"]: (b["batch"], b["position"]) for b in ballots} == {
        number: (row["batch_label"], int(row["which_ballot_in_batch"]))
        for number, row in published.items()
    }
    assert Counter(MARKS[published[b["number"]]["marked"]] for b in ballots) == seen
    (contest,) = installed("record", *(f"{name}={n}" for name, n in seen.items()))["contests"]
    assert (contest["verdict"], round(contest["risk"], 5)) == ("confirmed", risk)


@pytest.mark.parametrize(("method", "risk"), [("bravo", 0.36643111), ("providence", 0.04180374)])
def test_the_rhode_island_pilot(office, data, method, risk):
    rows = read_csv(data / "samples/rhode-island-pilot/Selection-Ordered-Sample.csv")
    seen = Counter(row["Audit Result"] for row in rows)
    totals = "--reported Approve=2391 --reported Reject=1414 --ballots 3805"
    office(f"init {totals} --risk-limit 10% --method {method}")
    office(f"draw --size {len(rows)}")
    office("record", *(f"{name}={count}" for name, count in seen.items()))
    assert office.contest()["risk"] == pytest.approx(risk)


def papers_as_reported(office):
    """Return each contest's marks by ballot number."""
    papers = {}
    for name, contest in AuditFile(office.location).current().sets[0].contests.items():
        population = sorted((sorted(v), n) for v, n in reported_population(contest).items())
        papers[name] = ["+".join(votes) or "blank" for votes, n in population for _ in range(n)]
        random.Random(name).shuffle(papers[name])
    return papers


def play_round(office, papers, seed):
    office("draw")
    numbers = {
        b["draw"]: b["number"] for b in office.json(f"draw --seed {seed} --boards 3")["ballots"]
    }
    office(f"draw --output {seed}.csv")
    rows = read_csv(f"{seed}.csv")
    for row in rows:
        row |= {name: papers[name][numbers[int(row["Draw"])] - 1] for name in papers if name in row}
    write_csv(f"{seed}.csv", rows)
    return office.json(f"record --file {seed}.csv")["contests"]


def audit_to_the_end(office):
    papers = papers_as_reported(office)
    for seed in SEEDS[:6]:
        contests = play_round(office, papers, seed)
        if all(each["verdict"] == "confirmed" for each in contests if each["target"]):
            return published(office)
    raise AssertionError(contests)


def published(office):
    office("export evidence")
    assert office.json("verify evidence")["verified"] and office.json("verify")["verified"]
    return (office.folder / "evidence/report.html").read_text()


def test_aldershot(office, data):
    office.manifest(*[100] * 487, 23)
    results = data / "results/uk/HoC-GE2024-results-by-candidate.csv"
    office("init --contest Aldershot --manifest manifest.csv --results", results)
    assert "Confirmed: Alex Baker wins" in audit_to_the_end(office)


def test_rainham_norths_three_seats(office, data):
    files = [f"--results={data}/results/uk/medway-2023-{part}.csv" for part in ("results", "wards")]
    assert office.json("init --contest 'Rainham North'", *files)["ballots"] == 2971
    assert "take the 3 seats" in audit_to_the_end(office)
    winners = " ".join(office.contest()["winners"])
    assert all(name in winners for name in ("Perfect", "Spring", "Anang"))


def test_centre_county_with_two_targets_and_one_observed(office, data):
    results = data / "results/us/20201103__pa__general__centre__precinct.csv"
    contests = "--contest President --contest 'Attorney General' --observe 'State Treasurer'"
    assert office.json(f"init {contests} --results", results)["ballots"] == 78094
    assert "Confirmed: Joseph R. Biden wins" in audit_to_the_end(office)
    assert office.contest("State Treasurer")["sampled"] >= office.contest("President")["sampled"]


def test_a_wrong_winner_ends_in_a_hand_count_that_overturns_it(office):
    office.manifest(*[100] * 50)
    office("init --reported Ash=2800 --reported Birch=2200 --manifest manifest.csv")
    papers = {"Contest": ["Ash"] * 2400 + ["Birch"] * 2600}
    for seed in SEEDS:
        if office.json("plan --chance 90%")["contests"][0]["advice"] == "hand-count":
            break
        assert play_round(office, papers, seed)[0]["verdict"] == "continue"
    office("hand-count")
    office("hand-count Ash=2400 Birch=2600 --ballots 5000")
    assert office.contest()["verdict"] == "not-confirmed"
    assert "The count overturns the reported result" in published(office)


def test_the_demo_says_it_is_simulated_and_touches_no_audit(unseeded):
    before = (unseeded.folder / "audit.db").read_bytes()
    for folder in ("audit-demo", "audit-demo-2"):
        assert "simulated" in unseeded("demo")
        report = (unseeded.folder / folder / "report.html").read_text()
        assert all(each in report for each in ("simulated", "House of Commons Library", "19,764"))
    unseeded("verify audit-demo/evidence")
    assert (unseeded.folder / "audit.db").read_bytes() == before
