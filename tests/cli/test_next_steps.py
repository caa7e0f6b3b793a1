"""The next step that a command names is one that can be taken."""

import pytest

from tests.office import SEED
from tests.setting_up.test_areas import wards


def test_printed_papers_come_with_a_way_to_get_the_list_to_fill_in(official):
    official("draw --size 20")
    said = official(f"draw --seed {SEED} --output papers.html")
    assert "to fill in, run `audit draw --output pull.csv`" in said
    assert "to fill in" not in official("draw --output pull.csv")


@pytest.mark.parametrize(("boards", "tally"), [(1, "record NAME="), (2, "record --board K NAME=")])
def test_a_tally_names_its_board_if_there_are_several(official, boards, tally):
    official("draw --size 20")
    assert tally in official(f"draw --seed {SEED} --boards {boards}")


def test_a_plan_from_records_leads_to_a_set_up_from_them(office):
    office.manifest(500, 500)
    office.write("totals.csv", "Batch Name,Ash,Birch\nBox 1,400,100\nBox 2,400,100\n")
    said = office("plan --batch-totals totals.csv --manifest manifest.csv")
    assert "`audit init`, and the same options" in said


@pytest.fixture
def drawn_council(office):
    office(wards(office, 2))
    office("draw --all --size 20")
    office(f"draw --all --seed {SEED}")
    return office


def test_a_ward_that_starts_a_hand_count_is_asked_for_its_totals(drawn_council):
    ward = drawn_council.json("status")["areas"][0]["name"]
    said = drawn_council("hand-count --area", ward)
    assert "Next: count every ballot" in said


def test_a_round_that_a_hand_count_replaced_is_not_shown_as_read(drawn_council):
    ward = drawn_council.json("status")["areas"][0]["name"]
    drawn_council("hand-count --area", ward)
    assert [each["read"] for each in drawn_council.json("status")["areas"]] == [0, 0]
