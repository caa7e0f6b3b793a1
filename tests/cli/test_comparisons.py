"""Comparison audits at the command line, at the prompt and from Python."""

from pathlib import Path

import pytest

import audit
from tests.cli.test_prompt import lines
from tests.comparing import elections
from tests.office import SEED, read_csv, write_csv


def drawn(office, kind, size=None):
    kind(Path("audit.db"))
    office(f"draw --size {size}" if size else "draw")
    return office.json(f"draw --seed {SEED}")["ballots"]


def counts(ballot):
    return elections.batch_paper(ballot["number"])


def typed_count(ballot, more_for_ash=0):
    votes = counts(ballot)
    return (votes["Ash"] + more_for_ash, votes["Birch"] - more_for_ash, "", 0, "", 50)


@pytest.fixture
def misread(office):
    """A closed round of sorted bundles, in which one of Ash's papers was read for Birch."""
    ballots = drawn(office, elections.sorted_bundles)
    for i, ballot in enumerate(ballots):
        (mark,) = elections.sorted_paper(ballot["number"])["Mayor"] if i else ("Birch",)
        office(f"record --draw {ballot['draw']} {mark} --by Clerk")
    return ballots[0]["draw"]


def test_a_plan_gives_both_chances_and_the_hours(office):
    elections.sorted_bundles(Path("audit.db"))
    for shown in map(office, ("plan", "status")):
        assert "is right  Chance if a few were misread  Work" in shown
    elections.batch_totals(Path("batches.db"))
    assert "Batches  Ballots in them" in office("--db batches.db plan")


def test_a_difference_is_shown_explained_and_read_again(office, misread):
    assert "audit differences" in office("status")
    shown = office(f"differences --draw {misread} --cause 'Wrong paper'")
    assert "had:   Ash" in shown and "shows: Birch" in shown and "Cause: Wrong paper" in shown
    office(f"differences --draw {misread} --read-again")
    office.refused(f"differences --draw {misread} --read-again", saying="no third")
    office.refused(f"second-reading --draw {misread} --reader Clerk Ash", saying="has seen")
    told = office(f"second-reading --draw {misread} --reader Elm Ash")
    assert "Ash" not in told and "Birch" not in told
    shown = office("status")
    assert "Confirmed" in shown and "A second reading changed" in shown
    assert "Of the 600 ballots counted for Ash" in shown
    assert office.json("differences")["differences"][0]["first_read"] == "Birch"


def test_a_correction_neither_replaces_a_second_reading_nor_passes_for_one(office, misread):
    entry = office.json("differences")["differences"][0]["entry"]
    office(f"differences --draw {misread} --read-again")
    for change in ("Ash", "--void"):
        office.refused(f"correct {entry} --reason Slip {change}", saying="waits for its second")
    office(f"second-reading --draw {misread} --reader Elm Birch")
    office(f"correct {entry} --reason Slip Ash")
    assert "by Elm, was Birch" in office("differences")
    assert "corrected after its second reading" in " ".join(office.contest()["flags"])


def test_second_readers_see_the_same_whatever_the_record_and_first_reading(office, misread):
    office(f"differences --draw {misread} --read-again")
    office("second-reading --output again.html")
    page = Path("again.html").read_text(encoding="utf-8")
    assert page.count("Ash") == page.count("Birch") > 0
    told = office("second-reading", input=lines("Elm", "Oak", "", "y"))
    assert told.count("Ash") == told.count("Birch") == 1  # In the list of keys.
    office("second-reading", input=lines("Elm", "Oak", "", "y", "2", "n", "y", "1", "y"))
    (difference,) = office.json("differences")["differences"]
    assert (difference["read"], difference["second_readers"]) == ("Ash", ["Elm", "Oak"])


def test_nothing_is_shown_of_an_open_round(office):
    ballot = drawn(office, elections.sorted_bundles, 2)[0]
    office(f"record --draw {ballot['draw']} blank")
    assert office.json("differences")["differences"] == []
    office.refused(f"differences --draw {ballot['draw']} --read-again", saying="no difference")
    office.refused("record Ash=1", saying="tally")
    office.refused("record --draw 2 Ash Birch", saying="one reading")
    office.refused("record --draw 2 Ash --ballots 3", saying="--ballots cannot go with")


def test_a_ballot_takes_several_contests_and_shows_its_imprinted_id(office):
    first, second = drawn(office, elections.records, 2)
    assert first["imprinted"] in office("draw")
    office.refused(f"record --draw {first['draw']} Ash", saying="--contest")
    assert first["imprinted"] in office(f"record --draw {first['draw']} Mayor=Ash Levy=absent")
    told = office(f"record --draw {second['draw']} not-found --board 1")
    assert "differ" not in told and "risk" not in told
    assert office.contest("Levy")["sampled"] == 2


def test_a_board_at_the_prompt_sees_no_record_and_no_difference(office):
    first, _ = drawn(office, elections.records, 2)
    told = office("session --board 1", input=lines("", "tally", 0, 0, 0, 0, ""))
    assert f"id {first['imprinted']}" in told and "Tell the administrator" in told
    assert not [word for word in ("differ", "risk", "ticket", "record") if word in told.lower()]
    assert len(office.json("differences")["differences"]) == 4
    assert "differ" not in office("session --board 1")


def test_batches_are_recorded_and_corrected(office):
    first, second, third = drawn(office, elections.batch_totals, 3)
    office.refused("record Ash=30 --batch", first["batch"], saying="Birch")
    office.refused("record Ash=30 Birch=2 --ballots 50 --batch", first["batch"], saying="add up")
    entry = office.json("record Ash=1 Birch=44 blank=5 --batch", first["batch"])["entry"]
    office("record not-found --batch", second["batch"])
    taken = {each["number"] for each in (first, second, third)}
    other = min(set(range(1, 21)) - taken)
    both = [f"{name}={n + elections.batch_paper(other)[name]}" for name, n in counts(third).items()]
    office(f"record --draw {third['draw']} --mixed-with 'Box {other}' --ballots 100", *both)
    assert len(office.json("differences")["differences"]) == 2
    office.refused(f"correct {entry} --reason Recount Ash", saying="NAME=COUNT")
    office(f"correct {entry} --reason Recount", *(f"{k}={n}" for k, n in counts(first).items()))
    assert [each["read"] for each in office.json("differences")["differences"]] == ["not-found"]


def test_a_batch_at_the_prompt_is_saved_only_when_two_counts_agree(office):
    first, _ = drawn(office, elections.batch_totals, 2)
    right, slip, short = typed_count(first), typed_count(first, 1), (1, 1, "", 0, "", 50)
    told = office("session", input=lines("", *short, *right, *slip))
    assert "does not add up" in told and "The two counts differ" in told
    assert office.json("status")["open_round"]["recorded"] == 0
    office("session", input=lines("", *slip, *slip, "not-found", ""))
    office(f"differences --draw {first['draw']} --read-again")
    office("second-reading --reader Elm", input=lines("y", *right, *right, "y"))
    found = {each["draw"]: each for each in office.json("differences")["differences"]}
    assert found[first["draw"]]["effect"] == "It changes nobody's lead."


def test_python_runs_a_comparison_of_ballots(office):
    elections.records(Path("audit.db"))
    town = audit.open_audit(by="Clerk")
    size = max(row["size"] for each in town.plan([0.9])["contests"] for row in each["rounds"])
    town.draw(size=size)
    first, *rest = town.draw(seed=SEED, output="pull.csv")["ballots"]
    paper = {
        each["draw"]: {k: m for k, (m,) in elections.recorded_paper(each["number"]).items()}
        for each in (first, *rest)
    }
    entry = town.record_ballot(first["draw"], {"Mayor": "blank", "Levy": "blank"})
    write_csv("pull.csv", [row | paper[int(row["Draw"])] for row in read_csv("pull.csv")[1:]])
    assert town.record_file("pull.csv") == len(rest)
    town.correct(entry, "Misread", paper[first["draw"]]["Levy"], contest="Levy")
    (difference,) = town.differences()
    town.note_cause(difference["draw"], "A faint mark")
    town.read_again(difference["draw"])
    town.second_reading(difference["draw"], paper[first["draw"]], ["Elm", "Oak"])
    assert [each["verdict"] for each in town.status()["contests"]] == ["confirmed"] * 2
    with pytest.raises(audit.AuditError, match="not a fair sample"):
        town.sample("Mayor")


def test_python_runs_a_comparison_of_batches_to_a_hand_count(office):
    first, second = drawn(office, elections.batch_totals, 2)
    town = audit.open_audit(by="Clerk")
    with pytest.raises(audit.AuditError, match="whole batches"):
        town.record_ballot(first["draw"], "Ash")
    town.void(town.record_batch(first["batch"], {"Ash": 0, "Birch": 50}), "Another box")
    town.record_batch(first["draw"], counts(first), ballots=50)
    town.record_batch(second["batch"], "not-found")
    town.read_again(second["draw"])
    town.second_reading(second["draw"], {"Mayor": counts(second)}, ["Elm"])
    assert not town.differences()[0]["overstates"]
    assert town.hand_count({"Ash": 600, "Birch": 400}, ballots=1000) == len(town.log())
    assert town.status()["contests"][0]["verdict"] == "confirmed"


def test_python_sets_up_from_files_and_refuses_an_unknown_option(office):
    office.write("bundles.csv", "Bundle,Candidate,Ballots\n1,Ash,600\n2,Birch,400\n")
    options = {"reported": {"Ash": 600, "Birch": 400}, "manifest": Path("bundles.csv")}
    with pytest.raises(audit.AuditError, match="risk_limit"):
        audit.create_audit(**options, risk_limt=0.1)
    town = audit.create_audit(**options, ballots=1000, sorted=True, risk_limit=0.1)
    (only,) = town.status()["sets"]
    assert (only["method"], only["risk_limit"], only["batches"]) == ("weighted", 0.1, 2)


def test_the_demo_shows_both_ways(office):
    assert "the sorted bundles took 33." in office("demo")
    (contest,) = office.json("verify audit-demo/sorted-bundles/evidence")["contests"]
    assert contest["verdict"] == "confirmed"


def test_a_board_can_enter_a_contest_that_the_record_lacks(office):
    rows = (
        f"Box 1,{n},{'Ash' if n % 5 else 'Birch'},{'Yes' if n % 2 else 'absent'}"
        for n in range(1, 201)
    )
    office.write(
        "cards.csv", "\n".join(["Batch Name,Ballot Number,Mayor,Levy", *rows, "Box 1,201,Ash,No"])
    )
    office.manifest(201)
    office("init --records cards.csv --manifest manifest.csv --contest Mayor --contest Levy")
    rows, lacking = office.seeded(30), 0
    for row in rows:
        n = int(row["Ballot Number"])
        row["Mayor"], row["Levy"] = (
            "Ash" if n % 5 else "Birch",
            "Yes" if n % 2 and n < 201 else "No",
        )
        lacking += n % 2 == 0
    office.record_rows(rows)
    differences = office.json("differences")["differences"]
    assert len(differences) == lacking > 0
    assert {(each["contest"], each["read"]) for each in differences} == {("Levy", "No")}


def test_a_batch_count_with_a_digit_dropped_is_asked_about(office):
    batch = f"record --batch '{drawn(office, elections.batch_totals, 2)[0]['batch']}'"
    office.refused(f"{batch} Ash=35 Birch=1", saying="manifest lists 50")
    office.refused(f"{batch} not-found=4", saying="whole batch")
    assert "36 papers" in office(f"{batch} Ash=35 Birch=1 --ballots 36")


def test_a_confirmation_that_rests_on_a_helpful_reading_says_so(office):
    ballots = drawn(office, elections.sorted_bundles, 14)
    assert any(ballot["number"] > 600 for ballot in ballots)
    for ballot in ballots:
        office(f"record --draw {ballot['draw']} Ash")
    assert office.contest()["verdict"] == "confirmed"
    assert "in case a board slipped" in office.contest()["flags"][0]


def test_a_plan_of_several_contests_says_that_one_draw_takes_fewer(office):
    cards = [f"Box,{n},{'Ash,Yes' if n % 4 else 'Birch,No'}" for n in range(1, 1001)]
    office.write("cards.csv", "\n".join(["Batch Name,Ballot Number,Mayor,Levy", *cards]))
    assert "can share one draw" in office("plan --records cards.csv")
    assert "can share one draw" not in office("plan --records cards.csv --contest Mayor")
