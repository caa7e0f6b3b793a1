"""The right contest is set up, or the official is asked."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import audit
from audit.advice import Field
from audit.contests.words import OUTCOME_WORDS, find_mark, spelling
from audit.errors import AuditError, Question
from audit.readers.sources import Source
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up import answered, prepare
from audit.workflow.setting_up.options import READING, reading_options
from tests.requests import request_of

TYPED = "init --reported Ash=362 --reported Birch=193"
KNOWN_WORDS = [
    *("Blank", "Others", "Total", "Undervotes", "Rejected", "No vote", "Write-ins", "Turnout"),
    *("Absent", "Overvote", "Undecided", "Ballots cast", "Spoilt", "Majority", "Green", "Lab"),
]


def totals(contest):
    return {each["name"]: each["reported"] for each in contest["candidates"] if each["reported"]}


@pytest.mark.parametrize(
    ("options", "ballots", "votes"),
    [
        ("rejected.csv --ballots 1000", 1000, {"Rejected": 600, "Approved": 400}),
        ("write-in.csv --ballots 1000", 1000, {"Ash": 510, "write-in": 490}),
        ("council-open-data.csv", 1025, {"Ann ASH": 600, "Bo BIRCH": 400}),
        ("zero-cast.csv --ballots 1010", 1010, {"Ash": 600, "Birch": 400}),
        ("unopposed.csv --contest North --ballots 1000", 1000, {"Ash": 600, "Birch": 400}),
        ("other-contest.csv --contest Governor --ballots 1000", 1000, {"Ash": 600, "Birch": 400}),
        ("unnamed-write-ins.csv --ballots 1009", 1009, {"ASH": 600, "BIRCH": 400, "write-in": 9}),
        ("bilingual.csv --ballots 200", 200, {"Ash": 110, "Birch": 70}),
    ],
)
def test_a_file_gives_its_right_values(cases, options, ballots, votes):
    (contest,) = cases.json(f"init --results {options}")["contests"]
    assert (contest["ballots"], contest["verdict"]) == (ballots, "continue")
    assert sorted(totals(contest).values()) == sorted(votes.values())
    assert next(iter(votes)) in contest["winners"][0]


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("two-seats.csv --contest Council", "--seats Council=2"),
        ("primary.csv --ballots 2000", "--primary yes"),
        ("ranked.csv --ballots 2000", "ranked"),
        ("split-votes.csv --ballots 1000", "--column"),
        ("given-name.csv --ballots 2000", "different ballots"),
        ("unopposed.csv --contest South --ballots 1000", "South"),
        ("other-contest.csv --ballots 1000", "row"),
    ],
)
def test_a_doubt_is_put_to_the_official(cases, options, saying):
    cases.refused(f"init --results {options}", saying=saying)


def test_the_answers_settle_the_doubts(cases):
    assert "take the 2 seats" in cases("init --results two-seats.csv --contest Council --seats 2")
    split = cases.json("--db p.db init --results primary.csv --ballots 2000 --primary yes")
    assert len(split["contests"]) == 2


def test_write_ins_can_defeat_a_threshold(cases):
    assert "Ash fails" in cases("init --results write-in.csv --ballots 1000 --threshold 2/3")


def test_namesakes_are_told_apart(cases):
    (contest,) = cases.json("init --results namesakes.csv --ballots 1020")["contests"]
    assert sorted(totals(contest).values()) == [5, 7, 400, 600]


def test_a_surname_that_is_an_outcome_is_refused_with_both_meanings(cases):
    cases("init --results blank-surname.csv --ballots 10000")
    assert "no-mark" in cases.refused("record --size 9 Blank=1", saying="Mark Blank")


@pytest.mark.parametrize("extra", ["Others=5000", "Total=900", "Undervotes=623", "'No vote=420'"])
def test_a_typed_figure_never_wins(office, extra):
    office.refused(f"{TYPED} --reported {extra} --ballots 6000", saying="--treat")


def test_a_typed_total_that_adds_up_is_set_aside_and_listed(office):
    told = office.json(f"{TYPED} --reported Total=555 --ballots 1178")
    assert told["contests"][0]["winners"] == ["Ash"]
    assert any('"Total" (555)' in note for note in told["notes"])


def test_a_party_that_begins_with_for_is_no_proposal(office):
    line = "init --reported Labour=450 --reported 'For Britain=200' --reported Green=350"
    office.refused(f"{line} --ballots 1000 --threshold 50%", saying="which choice needs")
    assert "Labour fails" in office(f"{line} --ballots 1000 --threshold '50% for Labour'")


def test_what_was_set_aside_assumed_or_not_chosen_is_listed_and_logged(office):
    rows = "Mayor,Ash,600,x\nMayor,Birch,400,y\nMayor,Overvotes,3,\nLevy,Yes,5,\nLevy,No,4,\n"
    office.write("r.csv", "Office,Candidate,Votes,Photo\n" + rows)
    office.write("m.csv", "Batch,Ballots,Seal\nA,1003,77\n")
    told = office("init --results r.csv --manifest m.csv --contest Mayor")
    (logged,) = AuditFile(office.folder / "audit.db").current().sets
    for saying in ("Photo", "Seal", "Overvotes", "not chosen: Levy", "one seat was assumed"):
        assert saying in told and saying in " ".join(logged.set_up.notes)


def test_a_name_that_is_anothers_party_is_lengthened(office):
    office.write("r.csv", "Candidate,Party,Votes\nGreen,Labour,600\nJo Birch,Green Party,400\n")
    assert "Green (Labour) wins" in office("init --results r.csv --ballots 1000")
    office.refused("record --size 9 Green=1", saying="more than one")


@pytest.mark.parametrize("words", OUTCOME_WORDS.values())
def test_no_candidate_takes_an_outcomes_sure_spelling(office, words):
    line = f"{TYPED} --reported {words.sure}=5 --treat {words.sure}=candidate --ballots 600"
    office.refused(line, saying="word for an outcome")


@settings(max_examples=60)
@given(st.lists(st.sampled_from(KNOWN_WORDS), min_size=2, max_size=2, unique=True))
def test_renaming_the_choices_never_changes_the_winner_in_silence(names):
    rows = f"Candidate,Party,Votes\n{names[0]},Red,600\n{names[1]},Labour,300\nCedar,Green,90\n"
    request = request_of(results=[Source("r.csv", rows.encode())], ballots=1000)
    with suppress(AuditError):
        assert prepare(request).read.contests[0].winners[0].startswith(names[0])
    told = answered(request, *(Field.TREAT(f"{name}=candidate") for name in names))
    (contest,) = prepare(told).read.contests
    assert contest.winners[0].startswith(names[0])
    for outcome in OUTCOME_WORDS:
        assert find_mark(contest, spelling(contest, (outcome,))) == outcome
    for short, candidate in zip(names, contest.names, strict=False):
        assert find_mark(contest, candidate) == candidate
        with suppress(AuditError):
            assert find_mark(contest, short) == candidate


def test_every_answer_to_a_question_can_be_applied():
    request = request_of(reported=["Keep=52", "Change=48"], ballots=100, thresholds=["55%"])
    with pytest.raises(Question) as asked:
        prepare(request)
    for answer in asked.value.answers:
        (contest,) = prepare(answered(request, answer.given)).read.contests
        assert contest.rule.proposal == answer.label


def test_every_logged_option_reads_back_as_it_was():
    texts = {"reported": "A=B=5", "threshold": "X=55% for Vote for it", "column": "votes=a=b"}
    texts |= {"treat": "a=b=blank", "primary": "no", "seats": "X=2", "pull": "ballots"}
    texts |= {"cards": "X=5", "match": "A=B", "in": "X=North", "areas": "North=5"}
    texts |= {"ranked": "X=Maine", "divisors": "sainte-lague:1.4", "minimum": "5%"}
    request = answered(request_of(), *(field(texts.get(field.value, "7")) for field in READING))
    assert len(list(reading_options(request))) == len(READING)
    assert answered(request_of(), *reading_options(request)) == request


def test_python_asks_the_same_questions():
    with pytest.raises(Question):
        audit.contest({"Yes": 80, "No vote": 120}, 200)
    sample = audit.contest({"Yes": 80, "No vote": 120}, 200, treat={"No vote": "candidate"})
    assert sample.contest.winners == ("No vote (candidate)",)
