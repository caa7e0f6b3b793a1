"""Small invented parliaments, and boards that read their ballots."""

from tests.office import SEEDS, read_csv

BUNDLES = "--sorted --bundles 50"
# Ash holds five of the seven seats and needs four, so two would have to be wrong.
SEATS = {
    "North": {"Ash": 700, "Birch": 250, "Cedar": 50},
    "South": {"Ash": 600, "Birch": 300, "Cedar": 100},
    "East": {"Ash": 550, "Birch": 350, "Cedar": 100},
    "West": {"Ash": 520, "Birch": 380, "Cedar": 100},
    "Harbour": {"Ash": 451, "Birch": 449, "Cedar": 100},
    "Hill": {"Ash": 300, "Birch": 600, "Cedar": 100},
    "Vale": {"Ash": 200, "Birch": 300, "Cedar": 500},
}


def results(seats=SEATS):
    """Each candidate is called after their party and seat. Ten papers in each are rejected."""
    rows = [
        f"{seat},{party} of {seat},{party},{votes},{sum(totals.values()) + 10}\n"
        for seat, totals in seats.items()
        for party, votes in totals.items()
    ]
    return "Constituency,Candidate,Party,Votes,Ballots cast\n" + "".join(rows)


def set_up(office, options=BUNDLES, seats=SEATS, parties="--majority Ash"):
    office.write("results.csv", results(seats))
    return office(f"init --results results.csv {parties} {options}")


def as_sorted(row):
    pile = row["Batch Name"].rpartition(",")[0]
    return "blank" if pile == "Rejected papers" else pile


def seeded(office, size=""):
    """Fix the next round and roll its dice. Return the rows of its pull list."""
    number = office.json(f"draw {size}")["round"]
    office(f"draw --seed {SEEDS[number]} --output pull-{number}.csv")
    return read_csv(f"pull-{number}.csv")


def read_round(office, read=as_sorted, size=""):
    rows = seeded(office, size)
    return office.record_rows([row | {"Vote": read(row)} for row in rows])["contests"][0]


def count(office, seat, **votes):
    totals = [f"{party} of {seat}={n}" for party, n in votes.items()]
    return office(
        f"hand-count --area {seat} blank=10 --ballots {sum(votes.values()) + 10}", *totals
    )
