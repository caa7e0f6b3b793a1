"""The sample covers every ballot that could carry the contests, and no other area's."""

import pytest

from tests.setting_up.conftest import WARDS

AB = "init --reported Ash=5200 --reported Birch=4800 --manifest manifest.csv"
NORTH = "init --results council-results.csv --contest North"
DISTRICTS = "--contest 'Council 1' --contest 'Council 2' --manifest manifest.csv"


def test_a_wards_sample_is_from_its_own_batches(cases):
    told = cases.json(f"{NORTH} --manifest council-manifest.csv")
    assert (told["ballots"], told["batches"]) == (1000, 2)
    assert any("South (4,000 ballots)" in note for note in told["notes"])
    assert {row["Batch Name"] for row in cases.seeded(50)} == {"1", "2"}
    cases("add --results council-results.csv --contest South --manifest council-manifest.csv")
    assert cases.contest("South")["ballots"] == 4000


def test_a_batch_of_no_area_is_kept_and_named(cases):
    cases.write("m.csv", WARDS + ",5,7\n")
    told = cases.json(f"{NORTH} --manifest m.csv")
    assert told["ballots"] == 1007 and any("m.csv, row 6" in note for note in told["notes"])


def test_an_area_that_the_results_lack_is_dropped_only_if_the_ballots_cast_are_known(cases):
    line = "init --contest North --reported Ash=520 --reported Birch=480"
    cases.refused(f"{line} --manifest council-manifest.csv", saying="South (4,000 ballots)")
    assert cases.json(f"{line} --manifest council-manifest.csv --ballots 1002")["ballots"] == 1002


def test_a_folder_of_wards_gives_each_its_own_file(cases):
    (cases.folder / "wards").mkdir()
    cases.write("wards/North Ward.csv", "Bundle,Papers\n1,1000\n")
    cases.write("wards/south-manifest.csv", "Bundle,Papers\n1,4000\n")
    cases.refused(f"{NORTH} --manifest wards/south-manifest.csv", saying="none of North")
    assert cases.json(f"{NORTH} --manifest wards")["ballots"] == 1000


def test_add_does_not_take_another_wards_manifest(office):
    rows = "North,Ash,520\nNorth,Birch,480\nSouth,Cedar,600\nSouth,Dale,300\n"
    office.write("r.csv", "Ward,Candidate,Votes\n" + rows)
    office.manifest(500, 500)
    office("init --results r.csv --contest North --manifest manifest.csv")
    office.refused("add --results r.csv --contest South --manifest manifest.csv", saying="North")


def test_districts_are_sampled_from_all_their_ballots(cases):
    cases.manifest(5000, 2500)
    cases.refused(f"init --results districts.csv {DISTRICTS}", saying="2,500 too few")
    cases.refused(f"init --results districts.csv {DISTRICTS} --wider-manifest", saying="too few")
    rows = (cases.folder / "districts.csv").read_text().splitlines()
    cases.write("bare.csv", "\n".join(row.rpartition(",")[0] for row in rows))
    cases.refused(f"init --results bare.csv {DISTRICTS}", saying="need 10,000 ballots")


@pytest.mark.parametrize("listed", [5000, 10000])
def test_one_districts_ballots_may_be_apart_or_among_the_rest(cases, listed):
    cases.manifest(listed)
    told = cases.json("init --results districts.csv --contest 'Council 1' --manifest manifest.csv")
    assert told["ballots"] == listed


def test_votes_added_up_never_excuse_a_box_left_off_the_manifest(office):
    rows = "Mayor,Ash,4600\nMayor,Birch,4300\nMayor,Rejected ballots,100\nLevy,Yes,6000\n"
    rows += "Levy,No,4000\nLevy,Ballots cast,10000\n"
    office.write("r.csv", "Office,Candidate,Votes\n" + rows)
    office.manifest(9100)
    office.refused("init --results r.csv --contest Mayor --manifest manifest.csv", saying="too few")


def test_a_count_may_be_headed_number_in_batch(office):
    office.write("m.csv", "Batch,# in Batch\nA,20\nB,30\n")
    assert office.json("init --winner Ash --manifest m.csv")["ballots"] == 50


@pytest.mark.parametrize(("listed", "taken"), [(9600, 0), (9601, 1), (10399, 1), (10400, 0)])
def test_a_manifest_must_be_within_the_lead_of_the_ballots_cast(office, listed, taken):
    office.manifest(listed)
    if taken:
        assert office.json(f"{AB} --ballots 10000")["ballots"] == max(listed, 10000)
        return
    told = office.refused(f"{AB} --ballots 10000", saying=f"{listed:,} in manifest.csv")
    assert all(each in told for each in ("--cards-per-ballot", "--cards-cast", "--wider-manifest"))


@pytest.mark.parametrize(
    ("cause", "ballots"),
    [("--cards-per-ballot 2", 20000), ("--cards-cast 20005", 20005), ("--wider-manifest", 19990)],
)
def test_the_honest_causes_of_a_larger_manifest(office, cause, ballots):
    office.manifest(19990)
    assert office.json(f"{AB} --ballots 10000 {cause}")["ballots"] == ballots


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--cards-per-ballot 2", "--ballots"),
        ("--ballots 10000 --cards-per-ballot 3", "too few"),
        ("--ballots 10000 --cards-cast 9000", "fewer than"),
        ("--cards-per-ballot 2 --cards-cast 20000", "twice"),
    ],
)
def test_cards_that_cannot_be_right_are_refused(office, options, saying):
    office.manifest(20000)
    office.refused(f"{AB} {options}", saying=saying)


def test_the_prompt_asks_questions_and_offers_cures(cases):
    cases.manifest(2000)
    keys = ["two-seats.csv", "Council", "", "", "", "", "manifest.csv", "", "", "1", "1", "2", "y"]
    told = cases("session", input="\n".join(keys) + "\n")
    assert "how many seats" in told and "The cards in every ballot" in told
    assert (cases.contest()["seats"], cases.contest()["ballots"]) == (2, 2000)
