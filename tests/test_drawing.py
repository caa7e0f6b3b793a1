from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pull, fair_piles
from benchmarks.locating import locate_in
from tests.office import SEED, SEEDS, read_csv, write_csv


def test_first_the_size_then_the_dice(official):
    official.refused(f"draw --seed {SEED}", saying="before the dice")
    official.refused(f"draw --size 10 --seed {SEED}", saying="before the dice")
    official.refused(f"draw --chance 90% --seed {SEED}", saying="before the dice")
    official.refused("record Ash=6 Birch=4", saying="picked by dice")
    assert official.json("draw --size 10")["ballots"] == []
    official.refused("record Ash=6 Birch=4", saying="waits for its dice")
    official.refused(f"draw --size 10 --seed {SEED}", saying="before the dice")
    official.refused("draw --output pull.csv", saying="until the round has its seed")
    assert len(official.json(f"draw --seed {SEED}")["ballots"]) == 10


@pytest.mark.parametrize("seed", ["123", "1234567890123456789x", "١" * 20, ""])
def test_a_seed_is_twenty_digits_or_more(official, seed):
    official("draw --size 10")
    official.refused("draw --seed", seed, saying="not a seed")


def test_a_seed_keeps_its_leading_zero(office):
    office("init --winner A --ballots 12")
    office("draw --size 12")
    ballots = office.json("draw --seed '06712 22179 61726 22814'")["ballots"]
    numbers = [each["number"] for each in sorted(ballots, key=lambda each: each["draw"])]
    assert numbers == [2, 8, 9, 3, 12, 4, 6, 7, 1, 10, 5, 11]


def test_an_open_round_is_shown_again_and_never_changed(official):
    official("draw --size 10")
    official.refused("draw --size 11", saying="fixed at 10")
    official.refused("draw --chance 50%", saying="fixed at 10")
    drawn = official.json(f"draw --seed {SEED}")
    for again in ("draw", "draw --size 10", f"draw --seed {SEED}", "draw --round 1"):
        assert official.json(again) == drawn
    official.refused(f"draw --seed {SEEDS[0]}", saying="has its seed")
    official.refused("draw --cancel --none-pulled", saying="must be finished")


def test_each_round_has_its_own_seed_and_new_ballots(office):
    office("init --winner A --ballots 40")
    first = office.seeded(20)
    office("record A=10 Other=10")
    office.refused("record A=3 Other=1", saying="picked by dice")
    office.refused("draw --size 21", saying="20 ballots left")
    office("draw --size 20")
    office.refused(f"draw --seed {SEED}", saying="used before")
    second = office.json(f"draw --seed {SEEDS[0]}")["ballots"]
    assert sorted(each["draw"] for each in second) == list(range(21, 41))
    numbers = [int(row["Ballot Number"]) for row in first] + [each["number"] for each in second]
    assert sorted(numbers) == list(range(1, 41))
    office("draw --round 1 --output again.csv")
    assert read_csv("again.csv") == first


@pytest.mark.parametrize("first", [[], ["draw --size 10"]])
def test_an_unseeded_audit_stays_unseeded(unseeded, first):
    for line in (*first, "record Ash=5 Birch=5", "draw --size 20"):
        unseeded(line)
    unseeded.refused(f"draw --seed {SEED}", saying="cannot be mixed")


def test_a_voided_entry_does_not_let_a_seed_in(unseeded):
    unseeded("draw --size 10")
    entry = unseeded.json("record Ash=5")["entry"]
    unseeded(f"correct {entry} --void --reason slip")
    unseeded.refused(f"draw --seed {SEED}", saying="cannot be mixed")
    unseeded.refused("draw --cancel --none-pulled", saying="must be finished")


def test_cancelling_is_logged(official):
    official("draw --size 10")
    official("draw --cancel")
    assert "Round 1 cancelled" in official("log")
    assert official.json("draw --size 12")["round"] == 1


def test_cancelling_without_dice_takes_a_statement(unseeded):
    unseeded("draw --size 10")
    unseeded.refused("draw --cancel", saying="--none-pulled")
    unseeded.refused("draw --cancel", saying="--none-pulled", input="n\n")
    unseeded("draw --cancel", input="y\n")
    assert "no ballot had been chosen" in unseeded("log")


def test_an_unseeded_audit_shows_what_fixing_the_size_saves(unseeded):
    assert "saves" in unseeded("status")
    option = unseeded.json("plan --chance 90%")["contests"][0]["rounds"][0]
    assert option["uncommitted_chance"] < 0.9 <= option["chance"]


def test_the_neediest_open_target_sets_the_size(shared_sample):
    sizes = [
        each["rounds"][0]["size"] for each in shared_sample.json("plan --chance 90%")["contests"]
    ]
    assert shared_sample.json("draw")["size"] == max(sizes) > min(sizes)


def test_a_confirmed_contest_is_read_only_if_named(shared_sample):
    shared_sample.seeded(40)
    shared_sample("record --contest Mayor Ash=32 Birch=8")
    shared_sample("record --contest Levy Yes=20 No=20")
    assert shared_sample.json("draw --size 5")["contests"] == ["Levy"]
    shared_sample("draw --cancel")
    assert shared_sample.json("draw --size 5 --contest Mayor")["contests"] == ["Mayor", "Levy"]


def test_an_observed_contest_never_prolongs_the_audit(office):
    office.write("r.csv", "Office,Candidate,Votes\nM,A,700\nM,B,250\nL,Yes,480\nL,No,470\n")
    office("init --results r.csv --ballots 1000 --observe L")
    assert office.json("draw")["size"] < 60
    office("draw --cancel --none-pulled")
    office("draw --size 40")
    office("record --contest M A=32 B=8")
    assert "write the report" in office("record --contest L Yes=20 No=20")
    assert office.contest("L")["risk"] == 1
    office.refused("draw", saying="No target contest needs more")


def test_a_round_of_half_the_ballots_advises_a_hand_count(office):
    office("init --reported A=505 --reported B=495 --ballots 1000")
    (plan,) = office.json("plan --chance 90%")["contests"]
    assert plan["advice"] == "hand-count" and plan["rounds"][0]["size"] >= 500
    assert "hand count is less work" in office("draw")


def test_pull_order_is_board_batch_position(office):
    office.write("m.csv", "Batch Name,Number of Ballots\nBox 10,30\nBox 2,30\n3-8-9,0\nBox 1,30\n")
    office("init --winner A --manifest m.csv --contest C")
    rows = office.seeded(45, "--boards 3")
    assert list(rows[0]) == ["Draw", "Batch Name", "Ballot Number", "Audit Board", "C"]
    assert [name for name, _ in groupby(r["Batch Name"] for r in rows)] == [
        "Box 1",
        "Box 2",
        "Box 10",
    ]
    places = [(r["Audit Board"], int(r["Batch Name"][4:]), int(r["Ballot Number"])) for r in rows]
    assert places == sorted(places)
    assert all(1 <= position <= 30 for *_, position in places)


@pytest.mark.parametrize("boards", [3, 6])
def test_as_many_boards_as_ballots_is_refused(official, boards):
    official.refused(f"draw --size 3 --boards {boards}", saying="too many")
    official("draw --size 3")
    official.refused(f"draw --seed {SEED} --boards {boards}", saying="too many")


def test_boards_named_with_the_size_outlast_the_seed(official):
    official("draw --size 30 --boards 3")
    assert {each["board"] for each in official.json(f"draw --seed {SEED}")["ballots"]} == {1, 2, 3}


def test_a_board_with_no_ballots_does_not_hold_the_round_up(office):
    office.manifest(10)
    office("init --winner A --manifest manifest.csv --ballots 100 --contest C")
    rows = [row | {"C": "A"} for row in office.seeded(12, "--boards 5") if row["Audit Board"]]
    assert 0 < len(rows) < 5
    assert office.record_rows(rows)["open_round"] is None


@given(st.lists(st.integers(1, 40), min_size=1, max_size=30), st.integers(1, 12))
def test_shares_cover_the_round_and_are_about_equal(stacks, boards):
    pulls = [
        Pull(0, 0, Batch("", "", "", "", str(i), 0), 0, 1)
        for i, count in enumerate(stacks)
        for _ in range(count)
    ]
    shares = fair_piles(len(pulls), boards, pulls)
    assert (sum(shares), len(shares)) == (len(pulls), boards)
    assert all(abs(share - len(pulls) / boards) <= len(pulls) / boards / 2 + 1 for share in shares)
    assert min(shares) >= (len(pulls) >= 2 * boards)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=12))
def test_ballots_are_numbered_down_the_manifest(counts):
    batches = [Batch("", "", "", "", str(i), count) for i, count in enumerate(counts)]
    laid_out = [(batch, i + 1) for batch in batches for i in range(batch.ballots)]
    assert locate_in(batches, range(1, sum(counts) + 1)) == laid_out


def test_manifests_are_numbered_in_the_order_given(office):
    for name in ("b", "a"):
        office.write(f"{name}.csv", f"Batch Name,Number of Ballots\n1,{2 + (name == 'a')}\n")
    office("init --winner A --manifest b.csv --manifest a.csv")
    assert "Manifest" in office.seeded(5)[0]
    places = [(each["number"], each["manifest"][0]) for each in office.json("draw")["ballots"]]
    assert places == [(1, "b"), (2, "b"), (3, "a"), (4, "a"), (5, "a")]


def test_editing_an_input_after_set_up_changes_nothing(official):
    official.seeded(10)
    before = official.json("draw")
    official.manifest(1000)
    assert official.json("draw") == before


@pytest.mark.parametrize("command", ["draw", "report", "plan"])
@pytest.mark.parametrize("target", ["marked.csv", "audit.db", "copy.html", "manifest.csv"])
def test_no_output_destroys_work(official, command, target):
    rows = official.seeded(10)
    write_csv("marked.csv", [rows[0] | {"Mayor": "Ash"}, *rows[1:]])
    official("backup copy.html")
    official.refused(f"{command} --output {target}", saying="left as it is")


def test_outputs_that_can_be_made_again_are_replaced(official):
    official.seeded(10)
    for line in 2 * [
        "draw --output p.csv",
        "draw --output p.html",
        "report",
        "plan --output n.csv",
    ]:
        assert "Wrote" in official(line)


def test_a_seed_is_not_spent_on_an_output_that_cannot_be_written(official):
    official("draw --size 10")
    official.refused(f"draw --seed {SEED} --output nowhere/p.csv", saying="could not be written")
