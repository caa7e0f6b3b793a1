"""Small audits of every kind and verdict, made through the workflow."""

import csv
import io
from itertools import cycle

from audit.readers.amounts import parse_counts
from audit.readers.sources import Source
from audit.workflow import correcting, drawing, setting_up
from audit.workflow.hand_counts import hand_count
from audit.workflow.recording import log_ballot, record_tally
from tests.requests import request_of

SEED = "64496045949432238293"
THREE = ["Ash=5200", "Birch=3900", "Cedar=700"]
HOSTILE = ["<script>alert(1)</script>", "Eve\u202eevil\x1b[31m", "שלום עולם", "=1+1 '; DROP TABLE"]


def table(name, *rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return Source(name, text.getvalue().encode())


def manifest(batches, size=100):
    rows = ((f"Box {i // 10 + 1}", f"Bundle {i + 1}", size) for i in range(batches))
    return table("manifest.csv", ("Container", "Batch Name", "Number of Ballots"), *rows)


def start(path, **request):
    return setting_up.start_audit(path, setting_up.prepare(request_of(**request)), "Clerk")


def read_ballots(file, pulls, readings, note=""):
    with file.writing("Board 1 member") as writer:
        for pull, marks in zip([pull for pull in pulls if pull.board], cycle(readings)):
            log_ballot(writer, writer.audit.sets[0], pull.draw, marks, note)


def seeded_round(file, size, seed=SEED, boards=None):
    drawing.draw(file, size=size)
    return drawing.draw(file, seed=seed, boards=boards)


def fresh(path):
    return start(path, reported=THREE, manifests=[manifest(100)], name="Mayor")


def two_way(path):
    file = start(path, winners=["Labour"], ballots="50000")
    record_tally(file, parse_counts(["Labour=112", "Other=88"]))
    return file


def forecast(path):
    file = start(
        path, winners=["Labour"], ballots="50000", forecast="52.4%,4.1%", polls=["190/400"]
    )
    record_tally(file, parse_counts(["Labour=112", "Other=88"]))
    record_tally(file, parse_counts(["Labour=470", "Other=330"]))
    return file


def corrected(path):
    """Three rounds by tally and ballot, a short manifest, ballots not found and corrections."""
    file = start(path, reported=THREE, manifests=[manifest(99)], ballots="10000", name="Mayor")
    marks = [("Ash",), ("Birch",)] * 9 + [("Ash", "Birch"), ("not-found",), ("Cedar",), ("Ash",)]
    read_ballots(file, seeded_round(file, 60, boards=2).pulls, [{"Mayor": m} for m in marks])
    for number, (ash, birch) in enumerate([(58, 40), (80, 68)]):
        size = seeded_round(file, ash + birch + 2, f"{number}{SEED[1:]}").round.to_pull
        record_tally(file, parse_counts([f"Ash={ash}", f"Birch={size - ash - 1}", "undecided=1"]))
    entry = len(file.current().events)
    for ash in (90, 94):
        counts = [f"Ash={ash}", f"Birch={size - ash - 1}", "undecided=1"]
        correcting.correct(
            file, entry, "A sheet was added up wrongly", parse_counts(counts), by="Clerk"
        )
    return file


def open_round(path):
    file = fresh(path)
    read_ballots(file, seeded_round(file, 40, boards=2).pulls[:7], [{"Mayor": ("Cedar",)}])
    return file


def seats(path):
    votes = ["Elm=1210", "Ash=1138", "Birch=1124", "Cedar=725", "Damson=640", "Fir=210"]
    rules = {"seats": ["3"]}
    file = start(path, reported=votes, manifests=[manifest(30)], name="North Ward", **rules)
    seeded_round(file, 100)
    record_tally(
        file, parse_counts(["Elm+Ash+Birch=40", "Cedar+Damson=24", "Elm+Fir=6", "blank=30"])
    )
    return file


def threshold(path):
    request = {"reported": ["Yes=7300", "No=2500"], "thresholds": ["2/3"], "ballots": "10000"}
    file = start(path, name="School bond", **request)
    drawing.draw(file, size=400)
    record_tally(file, parse_counts(["Yes=296", "No=96", "blank=8"]))
    return file


def overturned(path):
    file = fresh(path)
    seeded_round(file, 200)
    record_tally(file, parse_counts(["Ash=85", "Birch=100", "Cedar=12", "write-in=3"]))
    hand_count(file, parse_counts(["Ash=4400", "Birch=4700", "Cedar=700"]), ballots=10_000)
    return file


def counting(path):
    file = two_way(path)
    hand_count(file)
    return file


def all_read(path):
    file = start(path, reported=["Ash=12", "Birch=8"], ballots="20", name="Parish")
    record_tally(file, parse_counts(["Ash=4", "Birch=4"]))
    record_tally(file, parse_counts(["Ash=6", "Birch=6"]))
    return file


def tie(path):
    return start(path, reported=["Ash=50", "Birch=50"], ballots="100", name="Parish")


def county(path):
    """Two targets, one observed contest and one uncontested, on one sample."""
    results = table(
        "results.csv",
        ("Office", "Candidate", "Party", "Votes"),
        *(("Sheriff", "Ash", "Red", 6000), ("Sheriff", "Birch", "Blue", 3500)),
        *(("Treasurer", "Cedar", "Red", 4400), ("Treasurer", "Damson", "Blue", 5300)),
        *(("Coroner", "Elm", "Red", 5000), ("Coroner", "Fir", "Blue", 4600)),
        ("Surveyor", "Hazel", "Red", 9000),
    )
    request = {"contests": ["Sheriff", "Treasurer", "Surveyor"], "observed": ["Coroner"]}
    file = start(path, results=[results], manifests=[manifest(100)], name="County", **request)
    readings = [
        {
            "Sheriff": ("Ash" if i < 7 else "Birch",),
            "Treasurer": ("Damson" if i < 6 else "Cedar",),
            "Coroner": ("Elm" if i % 2 else "Fir",),
        }
        for i in range(11)
    ]
    read_ballots(file, seeded_round(file, 150).pulls, readings)
    return file


def many_contests(path):
    offices = [f"Commissioner of Waterworks {letter}" for letter in "ABCDEFGHIJKLMNO"]
    names = ("Ash Mountainside-Whitebeam", "Birch")
    lines = [(o, n, votes) for o in offices for n, votes in zip(names, (800, 150), strict=True)]
    results = table("results.csv", ("Office", "Candidate", "Votes"), *lines)
    file = start(path, results=[results], manifests=[manifest(10)], name="County")
    read_ballots(file, seeded_round(file, 30, boards=2).pulls, [dict.fromkeys(offices, names[:1])])
    return file


def hostile(path):
    name = " ".join(HOSTILE)
    batches = table(name + ".csv", ("Batch Name", "Number of Ballots"), *((n, 50) for n in HOSTILE))
    votes = [f"{n}={v}" for n, v in zip(HOSTILE, (20, 70, 60, 10), strict=True)]
    rules = {"seats": ["2"]}
    file = start(path, reported=votes, manifests=[batches], name=name, credit=name, **rules)
    (contest,) = file.current().sets[0].contests.values()
    marks = [{contest.name: (each,)} for each in (*contest.names, "undecided")]
    read_ballots(file, seeded_round(file, 20).pulls, marks, note=name)
    correcting.correct(
        file, len(file.current().events) - 1, name, parse_counts(["blank=1"]), by=name
    )
    return file


def election(path, sets=14):
    file = start(path, reported=THREE, ballots="10000", set_name="Ward 1", name="City")
    for number in range(2, sets + 1):
        totals = [f"Ash={4000 + number}", f"Birch={round(3900 * 0.98**number)}", "Cedar=500"]
        request = request_of(reported=totals, ballots="10000", set_name=f"Ward {number}")
        setting_up.add_ballots(file, setting_up.prepare(request, file.current()))
    for number in range(1, sets + 1):
        counts = [f"Ash={300 if number % 5 else 200}", "Birch=190", "Cedar=30"]
        record_tally(file, parse_counts(counts), set_name=f"Ward {number}")
    return file


KINDS = (
    *(fresh, two_way, forecast, corrected, open_round, seats, threshold, overturned),
    *(counting, all_read, tie, county, hostile, election),
)
