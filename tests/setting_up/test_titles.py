"""What a title or a label says of the contest is read or asked about, and never passed over."""

import pytest

from audit.errors import Question
from tests.readers.results.reading import offered, one, refusal

SEED = "64496045949432238293"


def council(title, more=""):
    rows = (f'"{title}",{each}{more}' for each in ("Ash,400", "Birch,300", "Cedar,290"))
    return f"Contest,Candidate,Votes{more and ',Seats'} / {' / '.join(rows)}"


@pytest.mark.parametrize(
    "words",
    [
        *("(2 seats)", "(two seats)", "- 2 to be elected", "(2 vacancies)", "(2 positions)"),
        *("(Choose 2)", "(Select up to two)", "(Vote 2)", ": 2 members to be elected"),
    ],
)
def test_seats_are_read_from_a_title(words):
    assert one(council(f"Council {words}")).seats == 2


@pytest.mark.parametrize("title", ["Ward 2 seats", "Council (2)", "Board (3 seats)", "Top two"])
def test_a_title_that_is_not_sure_of_its_seats_is_asked_about(title):
    assert offered(refusal(council(title)))[0] == f"seats {title}=1"
    assert one(council(title), seats=(("", 2),)).seats == 2


def test_a_title_that_the_file_contradicts_is_asked_about():
    assert len(offered(refusal(council("Council (2 seats)", ",1")))) == 2


@pytest.mark.parametrize("title", ["Council Seat 2", "Position 2", "Ward 2 (4 year term)"])
def test_a_number_in_a_title_need_not_be_seats(title):
    assert one(council(title)).seats is None


def bond(office, title, column="", cell=""):
    rows = f"{title},Yes,530,{cell}\n{title},No,470,{cell}\n"
    office.write("r.csv", f"Contest,Candidate,Votes,{column}\n{rows}")
    return "init --results r.csv --ballots 1000"


@pytest.mark.parametrize(
    ("words", "share"),
    [
        (["Bond (2/3 required)"], "2/3"),
        (["Measure B - 55% Approval"], "11/20"),
        (["Bond (two-thirds)"], "2/3"),
        (["Bond (66.67%)"], "2/3"),
        (["Bond (supermajority)"], "3/5"),
        (["Bond", "Threshold", "2/3"], "2/3"),
        (["Bond", "% needed", "60"], "3/5"),
        (["Bond", "Notes", "Needs 60% to pass"], "3/5"),
    ],
)
def test_a_share_needed_is_asked_about(office, words, share):
    init = bond(office, *words)
    office.refused(init, saying=f"={share}")
    assert office.json(f"{init} --threshold {share}")["contests"][0]["winners"] == ["No"]


def test_one_threshold_for_all_does_not_overrule_a_title(office):
    office.refused(f"{bond(office, 'Bond (55%)')} --threshold 50%", saying="needed to win")


def test_a_typed_title_is_asked_about_and_may_mean_no_share(office):
    init = "init --winner Ash --ballots 100 --contest Wards2/3"
    office.refused(init, saying="needed to win")
    office(init, "--treat", "share in Wards2/3=ignore")


@pytest.mark.parametrize(
    "words",
    [["3/4 cent tax"], ["Levy 2/3/2026"], ["0.75% tax"], ["Levy", "Threshold", "Majority"]],
)
def test_other_numbers_are_no_share(office, words):
    assert office.json(bond(office, *words))["contests"][0]["winners"] == ["Yes"]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Votes / Ash,300 / Birch,250 / Did not vote,400",
        "Name,Votes / Yes,600 / No,400 / Required to pass,667",
        "Name,Votes / Ash,500 / Ballots cast,900 / Birch,300",
        "Name,Party,Votes / Ballots cast,Green,900 / Ash,Labour,500 / Birch,,300",
        "Name,Elected,Votes / Electorate,Yes,900 / Ash,No,500 / Birch,No,300",
        "Ash,Ballots cast,Birch / 500,900,300",
    ],
)
def test_a_term_that_may_be_the_winner_is_asked_about(text):
    assert isinstance(refusal(text), Question)


def test_a_column_left_out_that_would_change_the_winner_is_asked_about():
    text, machine = "Name,Machine,Hand / Ash,500,40 / Birch,400,240", "votes=Machine"
    assert offered(refusal(text, columns=[machine])) == ["column votes=Hand", "column ignore=Hand"]
    assert one(text, columns=[machine, "ignore=Hand"]).votes_total == 900


@pytest.mark.parametrize("label", ["write-in", "Scattering"])
def test_one_typed_name_may_stand_against_the_write_ins(office, label):
    init = f"init --reported Ash=500 --reported {label}=450 --ballots 1000"
    (contest,) = office.json(init)["contests"]
    assert contest["verdict"] == "continue"
    assert "Other" not in [each["name"] for each in contest["candidates"]]


def test_the_list_of_a_replaced_seed_is_refused_briefly(office):
    office.manifest(500, 500)
    office("init --winner Ash --manifest manifest.csv")
    office("draw --size 40")
    office(f"draw --seed {SEED}")
    office(f"correct 3 --reason Typo --none-pulled --seed {SEED[::-1]}")
    office.write("cut.csv", "Draw,Contest\n" + "".join(f"{n},Ash\n" for n in range(1, 41)))
    office.refused("record --file cut.csv", saying="which seed's list")
    office.refused("record --file cut.csv", saying="30 more rows")
