"""More slips of an honest official, in an election whose reported winner may have lost."""

import pytest

LISTS = "init --reported Red=4500 --reported Blue=3000 --ballots 10000 --divisors dhondt --seats 5"
RUNOFF = "init --reported Ash=4500 --reported Birch=3000 --ballots 10000 --runoff"
TWO_SEATS = (
    "init --reported Ash=900 --reported Birch=400 --reported Cedar=99 --ballots 1000 --seats 2"
)
BY_BOX = "Precinct,Ash,Birch\nPrecinct 1,150,50\nPrecinct 2,150,50\nPrecinct 3,10,180\n"


def flags(office):
    return " ".join(office.contest()["flags"])


@pytest.mark.parametrize(
    ("set_up", "entry"),
    [
        (LISTS, "record Red=900 Blue=600 invalid-write-in=500"),
        (LISTS, "hand-count Red=4500 Blue=3000 invalid-write-in=2500"),
        (RUNOFF, "record Ash=900 Birch=600 invalid-write-in=500"),
        (TWO_SEATS, "record Ash+Birch=80 Ash+invalid-write-in=110 Cedar=10 --size 200"),
        (TWO_SEATS, "hand-count Ash=900 Birch=400 Cedar=99 invalid-write-in=601 --ballots 1000"),
    ],
)
def test_one_left_out_at_set_up_need_not_lead_to_matter(office, set_up, entry):
    office(set_up)
    office.refused(entry, saying="enough to change who wins")


def test_invalid_write_ins_that_change_nothing_are_taken(office):
    office(LISTS)
    office("record Red=900 Blue=600 invalid-write-in=40")
    assert (office.contest()["verdict"], flags(office)) == ("confirmed", "")


def test_invalid_write_ins_entered_one_by_one_are_flagged(office):
    office("init --contest Mayor --reported Ash=450 --reported Birch=110 --ballots 1000")
    rows = office.seeded(100)
    marks = ["Ash"] * 40 + ["Birch"] * 10 + ["invalid-write-in"] * 50
    office.record_rows([row | {"Mayor": mark} for row, mark in zip(rows, marks, strict=True)])
    assert "50 invalid write-ins" in flags(office)


@pytest.mark.parametrize(("tally", "is_flagged"), [("98 Birch=10", True), ("135 Birch=75", False)])
def test_a_dropped_digit_in_a_sample_is_flagged(office, tally, is_flagged):
    office("init --reported Ash=5500 --reported Birch=4500 --ballots 10000")
    office(f"record Ash={tally}")
    assert office.contest()["verdict"] == "confirmed"
    assert ("Round 1 is far more one-sided" in flags(office)) == is_flagged


@pytest.mark.parametrize("share", ["6%", "0.66%"])
def test_a_proposal_does_not_pass_on_a_mistyped_share(office, share):
    typed = "init --reported Yes=550 --reported No=450 --ballots 1000 --threshold"
    office.refused(typed, share, saying=f"would pass with only {share}")
    office(typed, f"{share} for Yes")


@pytest.mark.parametrize(
    ("third", "lacking"), [("", "190 in Precinct 3"), ("Box 03,20\n", "170 in Precinct 3")]
)
def test_blanks_do_not_hide_a_box_that_the_manifest_lacks(office, third, lacking):
    office.write("results.csv", BY_BOX)
    office.write("boxes.csv", f"Batch Name,Number of Ballots\nBox 01,300\nBox 02,300\n{third}")
    typed = "init --results results.csv --manifest boxes.csv"
    office.refused(typed, saying=lacking)
    office.refused(f"{typed} --ballots 800", saying="too few")
    office(f"{typed} --ballots 610")


@pytest.mark.parametrize("boxes", ["1,300\n2,300\n3,185\n", "1,100\n2,100\n3,200\n4,300\n"])
def test_batches_that_hold_the_votes_or_are_not_precincts_are_taken(office, boxes):
    office.write("results.csv", BY_BOX)
    office.write("boxes.csv", f"Batch Name,Number of Ballots\n{boxes}")
    assert office.json("init --results results.csv --manifest boxes.csv")["contests"]


@pytest.mark.parametrize(
    ("option", "lacking"), [("--records", "190 in the records"), ("--batch-totals", "190 in Box 3")]
)
def test_polling_is_no_way_round_a_box_that_only_the_count_has(office, option, lacking):
    office.manifest(300, 300)
    box = ["Ash"] * 150 + ["Birch"] * 50 + ["no-mark"] * 100
    boxes = {"Box 1": box, "Box 2": box, "Box 3": ["Ash"] * 10 + ["Birch"] * 180}
    rows = ["Batch Name,Ash,Birch"]
    rows += [f"{name},{own.count('Ash')},{own.count('Birch')}" for name, own in boxes.items()]
    if option == "--records":
        rows = ["Batch Name,Ballot Number,Mayor"]
        rows += [f"{name},{n},{v}" for name, own in boxes.items() for n, v in enumerate(own, 1)]
    office.write("count.csv", "\n".join(rows))
    typed = f"init --contest Mayor --manifest manifest.csv {option} count.csv"
    office.refused(f"{typed} --method beta-binomial", saying=lacking)


def test_a_first_batch_is_not_lost_by_being_taken_for_headings(office):
    office.write("boxes.csv", "North,500\nSouth,400\nWest,300\n")
    typed = "init --reported Ash=500 --reported Birch=250 --manifest boxes.csv --column"
    office.refused(f"{typed} batch=North --column ballots=500", saying="in place of a heading")
    letters = ("--column", "batch=Column A", "--column", "ballots=Column B")
    assert office.json(typed, "headings=boxes.csv, none", *letters)["ballots"] == 1200


def test_a_first_candidate_is_not_lost_by_being_taken_for_headings(office):
    office.write("results.csv", "Birch,2024\nAsh,1900\nCedar,100\n")
    typed = "init --results results.csv --ballots 4100 --column candidate=Birch --column votes=2024"
    office.refused(typed, saying="in place of a heading")
    told = office.json(typed, "--column", "headings=results.csv, row 1")
    assert told["contests"][0]["winners"] == ["Ash"]
