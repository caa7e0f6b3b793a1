import pytest

from audit.errors import AuditError
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up import add_ballots, prepare
from tests.requests import request_of

RESULTS = "Contest,Candidate,Party,Votes\nMayor,Jo Ash,Labour,600\nMayor,Al Birch,Green,400\n"


@pytest.fixture
def overturned(office):
    office.manifest(500, 500)
    office.write("r.csv", RESULTS)
    office.write("copy.csv", RESULTS.replace("Mayor", "Leader"))
    office("init --results r.csv --manifest manifest.csv")
    office("hand-count Ash=450 Birch=550 --ballots 1000")
    return office


@pytest.mark.parametrize(
    "again",
    [
        "--results r.csv --manifest manifest.csv",
        "--results copy.csv --ballots 1001",
        "--reported Ash=600 --reported Birch=400 --ballots 1000",
        "--reported Ash=700 --reported Birch=300 --ballots 1200",
        "--reported Labour=601 --reported Green=399 --ballots 1005",
        "--reported Labour=450 --reported Green=550 --ballots 1005",
        "--reported Labour=700 --reported Green=300 --manifest manifest.csv",
        "--reported Labour=700 --reported Green=300 --ballots 1000 --contest mayor",
        "--winner Labour --ballots 1000",
        "--reported Labour=580 --reported Green=420 --ballots 1000 --contest Amended",
        "--reported Labour=700 --reported Green=500 --ballots 1200 --contest Mayor",
    ],
)
def test_a_contest_is_not_added_again(overturned, again):
    overturned.refused(f"add --set Again {again}", saying="second try")


@pytest.mark.parametrize(
    "other",
    [
        "--reported Labour=400 --reported Green=300 --manifest small.csv",
        "--results south.csv --ballots 1000",
        "--reported Cedar=600 --reported Dale=400 --manifest manifest.csv",
    ],
)
def test_another_contest_is_taken(overturned, other):
    overturned.write("small.csv", "Batch Name,Number of Ballots\nS1,700\n")
    overturned.write("south.csv", "Candidate,Party,Votes\nCedar,Labour,700\nDale,Green,300\n")
    assert len(overturned.json(f"add --set South {other}")["sets"]) == 2


@pytest.mark.parametrize(
    "steps",
    [
        ["record Yes=50 No=50"],
        ["hand-count"],
        ["hand-count Yes=480 No=520"],
        ["record Yes=70 No=30", "record --contest Levy Yes=100 No=400"],
    ],
)
def test_once_it_has_gone_badly_its_choices_are_enough(office, steps):
    office("init --contest Levy --reported Yes=600 --reported No=400 --ballots 1000")
    for step in steps:
        office(step)
    again = "add --contest School --reported Yes=601 --reported No=400 --ballots 1001"
    office.refused(again, saying="second try")


@pytest.mark.parametrize("steps", [[], ["record Labour=80 Green=20"]])
def test_wards_of_one_size_share_their_parties(office, steps):
    office("init --contest North --reported Labour=600 --reported Green=400 --ballots 1000")
    for step in steps:
        office(step)
    office("add --contest East --winner Labour --ballots 1000")
    office("add --contest West --winner Labour --ballots 1000")
    south = "add --contest South --reported Labour=700 --reported Green=300 --ballots 1000"
    assert len(office.json(south)["sets"]) == 4


def test_measures_share_their_ballots_and_their_answers(office):
    office.manifest(1000)
    measure = "--manifest manifest.csv --reported No=400 --reported"
    office(f"init --contest A {measure} Yes=600")
    office(f"add --contest B {measure} Yes=599")
    office.refused(f"add --contest C {measure} Yes=600", saying="second try")
    office.refused(f"add --contest A --set Again {measure} Yes=550", saying="second try")


def test_results_that_list_both_show_that_they_are_two(office):
    office.write("r.csv", "Office,Choice,Votes\nA,Yes,6\nA,No,4\nB,Yes,6\nB,No,4\n")
    office("init --results r.csv --contest A --ballots 10")
    assert len(office.json("add --results r.csv --contest B --ballots 10")["sets"]) == 2


def test_two_people_who_add_one_contest_at_once(unseeded):
    file = AuditFile(unseeded.folder / "audit.db")
    first, second = (
        prepare(request_of(reported=["Yes=6", "No=4"], ballots=10, set_name=name), file.current())
        for name in ("One", "Two")
    )
    add_ballots(file, first)
    with pytest.raises(AuditError, match="second try"):
        add_ballots(file, second)
