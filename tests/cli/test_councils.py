"""A council or a state, from its files to its report, by the steps that the program names."""

import re

import pytest

from tests.cli.test_prompt import lines
from tests.office import SEED, read_csv, write_csv
from tests.setting_up.test_areas import counties, wards

PILES = {"70": "Labour", "25": "Green", "5": "blank"}  # Each bundle is named after its size.


def named_next(said):
    return re.findall(r"`audit ([^`]*)`", said.rpartition("Next:")[2])


def fill_in_wards(misread=None):
    rows = read_csv("pull.csv")
    for row in rows:
        row[row["Area"]] = PILES[row["Batch Name"]]
    wrong = next((r for r in rows if r["Area"] == misread and r["Batch Name"] == "70"), None)
    if wrong:
        wrong[misread] = "Green"
    write_csv("pull.csv", rows)
    return wrong


def test_twenty_wards_take_five_commands_besides_the_entries(office):
    (fixing,) = named_next(office(f"{wards(office, 20)} --sorted"))
    (seeding,) = named_next(office(fixing))
    recording, *_ = named_next(office(seeding.replace("DIGITS", SEED)))
    fill_in_wards()
    reporting, exporting = named_next(office(recording))
    office(reporting)
    office(exporting)
    verdicts = [each["verdict"] for each in office.json("verify evidence")["contests"]]
    assert verdicts == ["confirmed"] * 20


def test_a_second_reading_reaches_its_own_ward(office):
    office(f"{wards(office, 3)} --sorted")
    office("draw --all")
    office(f"draw --all --seed {SEED} --output pull.csv")
    draw = fill_in_wards(misread="Ward 2")["Draw"]
    office("record --file pull.csv")
    assert [each["area"] for each in office.json("differences")["differences"]] == ["Ward 2"]
    assert office.json("differences --area 'Ward 1'")["differences"] == []
    office.refused(f"differences --draw {draw} --read-again", saying="--area")
    office(f"differences --area 'Ward 2' --draw {draw} --read-again")
    assert "Nothing waits" in office("second-reading --area 'Ward 1'")
    office("second-reading", input=lines("Cedar", "Elm", "", "y", "Labour", "y"))
    assert office.contest("Ward 2")["differences"] == {"over": 0, "under": 0}


@pytest.fixture
def by_batch(office):
    """Governor and Sheriff have both drawn North's one batch."""
    line = counties(office, North=100, South=200)
    office.write("manifest.csv", "County,Batch,Ballots\nNorth,1,100\nSouth,2,200\n")
    office.write(
        "totals.csv",
        "County,Batch,Governor - Ash,Governor - Birch,Sheriff - Elm,Sheriff - Fir\n"
        "North,1,70,25,80,15\nSouth,2,130,60,0,0\n",
    )
    office(f"{line} --in Sheriff=North --batch-totals totals.csv")
    office("draw --all --size 1 --every-area")
    office(f"draw --all --seed {SEED}")
    (batch,) = office.json("draw --area North")["ballots"]
    return batch["draw"]


def test_a_shared_batch_goes_by_its_number_on_the_areas_list(office, by_batch):
    office(f"record --area North --draw {by_batch} --contest Sheriff Elm=79 Fir=16 blank=5")
    office("record --area North --batch 1 --contest Governor Ash=70 Birch=25 blank=5")
    (found,) = office.json(f"differences --draw {by_batch} --contest Sheriff")["differences"]
    assert [each["contest"] for each in found["same_ballot"]] == ["Governor"]
