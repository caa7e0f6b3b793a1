"""Areas at the command line, at the prompt and from Python."""

from pathlib import Path

import pytest

import audit
from audit import limits
from audit.ledger import events
from audit.ledger.state import Audit
from audit.storage.locations import store_at
from audit.workflow.audit_file import Writer
from tests.areas.states import state
from tests.cli.test_prompt import lines
from tests.office import SEED, read_csv, write_csv


@pytest.fixture
def drawn(office):
    """North's list, where Governor and Sheriff have drawn some of the same ballots."""
    state(Path("audit.db"))
    assert "`audit draw --all --seed DIGITS --output pull.csv`" in office("draw --all --size 40")
    assert "`audit record --file pull.csv`" in office(f"draw --all --seed {SEED} --output pull.csv")
    return office.json("draw --area north")["ballots"]


def shared(ballots):
    return next(each for each in ballots if len(each["contests"]) == 2)


def area(office, name):
    return next(each for each in office.json("status")["areas"] if each["name"] == name)


def test_one_file_takes_every_area_to_the_report(office, drawn):
    rows = read_csv("pull.csv")
    assert {row["Area"] for row in rows} >= {"North", "South"}
    for row in rows:
        row.update(Governor="Ash", Sheriff="Elm" if row["Area"] == "North" else "")
    write_csv("north.csv", [row for row in rows if row["Area"] == "North"])
    write_csv("pull.csv", rows)
    office.refused("record --area South --file north.csv", saying="another area")
    said = office("record --area North --file north.csv")
    assert "North has nothing left to enter" in said
    assert "`audit session --area NAME`" in said
    assert "South" in office("status").split("Waiting for")[1].splitlines()[0]
    assert not area(office, "North")["late"]
    assert "`audit report --output report.html`" in office("record --file pull.csv")
    assert [each["verdict"] for each in office.json("status")["contests"]] == ["confirmed"] * 2


def test_asking_for_a_list_opens_no_round(office):
    state(Path("audit.db"))
    assert "`audit draw --all`" in office("status")
    office.refused("draw", saying="--all")
    office.refused("draw --area North --output north.csv", saying="no pull list")
    office.refused("draw --area North --size 5", saying="--size cannot go with --area")
    office.refused("draw --all --output pull.csv", saying="no pull list")
    office.refused("draw --all --size 5 --output pull.csv", saying="no pull list")
    assert [each["size"] for each in office.json("draw --all --size 5")["sets"]] == [5, 5]
    office.refused("draw --all --size 6", saying="fixed at 5")
    office.refused(f"draw --all --seed {SEED} --every-area", saying="before the dice")


def test_an_areas_papers_hold_its_boards_alone(office, drawn):
    office("draw --area North --output north.html")
    page = Path("north.html").read_text(encoding="utf-8")
    assert "Sheriff" in page
    assert ("Board 101" in page, "Board 201" in page) == (True, False)


def test_every_area_counts_something(office):
    state(Path("audit.db"))
    office("draw --all --size 1 --every-area")
    office(f"draw --all --seed {SEED}")
    assert all(each["to_read"] for each in office.json("status")["areas"])


def test_an_area_chooses_its_boards_and_tallies_by_them(office, drawn):
    office("draw --all --boards-per-area 2")
    south = office.json("draw --area South --boards 3")["ballots"]
    assert {each["board"] for each in south} == {201, 202, 203}
    assert {each["board"] for each in office.json("draw --area North")["ballots"]} == {101, 102}
    share = sum(each["board"] == 202 for each in south)
    office(f"record --area South --board 2 Ash={share}")
    assert area(office, "South")["entered"] == share


def test_a_shared_ballot_is_entered_once_and_its_correction_names_the_other_entry(office, drawn):
    draw = shared(drawn)["draw"]
    office.refused(f"record --draw {draw} Ash", saying="Governor and Sheriff")
    office.refused(f"record --area South --draw {draw} Ash", saying="not on a pull list of South")
    last = office.json(f"record --draw {draw} Governor=Ash Sheriff=Elm")["entry"]
    assert area(office, "North")["entered"] == 1
    said = office(f"correct {last - 1} --reason Lost not-found")
    assert "also entered for Sheriff, as Elm" in said
    assert f"audit correct {last}" in said
    office(f"correct {last - 1} --reason Misread --contest Sheriff Fir")
    assert audit.open_audit().log()[-1]["data"]["entry"] == last


def test_the_prompt_goes_down_the_areas_one_list(office, drawn):
    keys = []
    for ballot in drawn:
        if ballot is shared(drawn):  # Not found, in both sets. Then it turns up.
            keys += ["/", "undo"]
        keys += ["Ash" if name == "Governor" else "Elm" for name in ballot["contests"]]
    said = office("session --area North", input=lines(*keys, ""))
    assert said.count("Undone") == 2
    assert "Not done" not in said
    assert not area(office, "North")["late"]
    assert office.contest("Sheriff")["candidates"][0]["sampled"] == 40


def test_the_prompt_rolls_one_seed_for_every_set(office):
    state(Path("audit.db"))
    said = office("session", input=lines("10", SEED, 2, "y", "South", "Ash", "q"))
    assert "Wrote the papers to print to audit-round-1.html" in said
    assert "Not done" not in said
    assert "--set" not in said.splitlines()[-1]
    assert {each["open_round"]["seed"] for each in office.json("status")["sets"]} == {SEED}
    assert area(office, "South")["entered"] == 1


def test_a_hand_count_is_the_sum_of_the_areas(office):
    state(Path("audit.db"))
    office("hand-count --area North --contest Governor Ash=10 Birch=90")
    office("session --area Isle", input=lines(5, 5, "", 0, "", 10, "y"))
    assert "Waiting for 1 area: South." in office("status")
    audit.open_audit(area="south").hand_count({"Ash": 100, "Birch": 100})
    counted = office.contest("Governor")
    assert counted["hand_count"] == {"Ash": 115, "Birch": 195}
    chances = {each["name"]: each["win_probability"] for each in counted["candidates"]}
    assert (chances, counted["upset_probability"]) == ({"Ash": 0, "Birch": 1}, 1)


def test_python_draws_for_the_state_and_enters_for_an_area(office):
    state(Path("audit.db"))
    whole, north = audit.open_audit(), audit.open_audit(area="North")
    with pytest.raises(audit.AuditError, match="cannot draw"):
        north.draw(size=5)
    whole.draw_all(size=40)
    whole.draw_all(seed=SEED)
    draw = shared(north.pull_list(output="north.xlsx")["ballots"])["draw"]
    last = north.record_ballot(draw, {"Governor": "Ash", "Sheriff": "Fir"})
    assert north.same_ballot(last) == {"Governor": last - 1}
    assert [(each["name"], each["entered"]) for each in north.status()["areas"]] == [("North", 1)]


def test_a_list_that_could_not_be_read_back_is_not_written(office, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_CELLS", limits.Limit(100, "100 cells"))
    state(Path("audit.db"))
    office("draw --all --size 40")
    office.refused(f"draw --all --seed {SEED} --output pull.csv", saying="a list for each area")


def test_a_set_up_that_is_still_open_names_who_is_late(office):
    opening = events.OpenSetUp(
        audit="State", version="0.2.0", format=2, areas=("North", "South"), options=(), inputs=()
    )
    with store_at(Path("audit.db")).creating() as stored:
        writer = Writer(Audit(), stored, "Clerk", {})
        writer.log(opening)
        writer.save()
    for line in ("status", "status --area north", "session"):
        assert "Waiting for a manifest from 2 areas: North, South." in office(line)
    status = office.json("status")
    assert (status["frozen"], status["areas"][0]) == (False, {"name": "North", "late": True})
    drawing = ("plan", "draw", "draw --all", "draw --area North")
    entering = ("record Ash=1", "record --draw 1 Ash", "hand-count", "second-reading")
    for line in (*drawing, *entering, "differences", "claims"):
        office.refused(line, saying="still open")


@pytest.mark.parametrize("step", ["draw --all", "draw --area North --output north.html", "status"])
def test_the_next_step_names_no_pull_list_that_was_not_written(office, step):
    state(Path("audit.db"))
    office("draw --all --size 40")
    office(f"draw --all --seed {SEED} --output lists.csv")
    assert "`audit record --file FILE" in office(step)
