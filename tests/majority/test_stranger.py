"""Whole audits that go wrong in several ways, with each risk worked out by a second route."""

import json

import pytest

from tests.majority import stranger
from tests.majority.parliaments import SEATS, as_sorted, count, read_round, seeded, set_up
from tests.office import SEEDS, read_csv


def checked(office, name):
    office(f"export {name}")
    return stranger.verify(office.folder / name)


def last_entry(office):
    return len(office.json("log")["entries"])


def with_slips(row):
    slips = {"3": "not-found", "20": "blank", "41": f"Cedar of {row['Area']}"}
    return slips.get(row["Draw"], as_sorted(row))


def test_sorted_bundles_with_slips_counts_and_corrections(office):
    set_up(office)
    read_round(office, with_slips, "--size 30")
    count(office, "Harbour", Ash=440, Birch=460, Cedar=100)
    count(office, "West", Ash=380, Birch=520, Cedar=100)
    assert checked(office, "lost") == 1
    swapped = ["Ash of West=520", "Birch of West=380", "Cedar of West=100", "blank=10"]
    office(f"correct {last_entry(office)} --reason Swapped", *swapped)
    seeded(office, "--size 40")
    office(f"correct {last_entry(office)} --reason Mistyped --none-pulled --seed {SEEDS[9]}")
    office("draw --output again.csv")
    office.record_rows([row | {"Vote": with_slips(row)} for row in read_csv("again.csv")])
    while office.contest()["verdict"] == "continue":
        read_round(office)
    assert 0 < checked(office, "confirmed") <= 0.05


def test_a_coalition_with_only_its_totals(office):
    set_up(office, "", parties="--majority Ash --majority Cedar --needed 5")

    def read(row):
        papers = [f"{p} of {row['Area']}" for p, n in SEATS[row["Area"]].items() for _ in range(n)]
        return [*papers, *["blank"] * 10][int(row["Ballot Number"]) - 1]

    read_round(office, read)
    count(office, "West", **SEATS["West"])
    while office.contest()["risk"] > 0.5:
        read_round(office, read)
    assert 0 < checked(office, "evidence") <= 0.5


def test_a_risk_that_is_misstated_is_caught(office):
    set_up(office)
    read_round(office, size="--size 20")
    assert 0.05 < checked(office, "evidence") < 1
    path = office.folder / "evidence" / "summary.json"
    summary = json.loads(path.read_text())
    summary["contests"][0]["risk"] *= 0.999
    path.write_text(json.dumps(summary))
    with pytest.raises(SystemExit, match="risks"):
        stranger.verify(path.parent)
