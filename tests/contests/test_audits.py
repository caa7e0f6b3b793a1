"""Each kind of contest through the log, both designs, plans and hand counts."""

import json
from collections import Counter
from fractions import Fraction

import pytest

from audit.contests.instant_runoff import rounds_of
from audit.contests.party_list import seats_of
from audit.errors import AuditError
from audit.findings.differences import differences_of
from audit.findings.figures import all_figures
from audit.findings.planning import plan_for
from audit.ledger.replay import replay
from audit.ledger.state import Audit
from audit.reports.summary import plans_summary
from audit.stats.comparison.kinds import Pool, Unrecorded, WholeBatch, leftover
from audit.wording.records import effect_of, show_record
from audit.wording.verdicts import verdict_of
from audit.workflow import drawing
from audit.workflow.hand_counts import hand_count
from audit.workflow.recording import record_ballot
from tests.contests.build import marks, party_list, ranked, runoff, start
from tests.office import SEEDS
from tests.stats.comparison.build import in_runs

# Birch leads on first choices, and Cedar's voters elect Ash.
RANKINGS = {
    "Ash>Birch": 380,
    "Birch>Cedar>Ash": 410,
    "Cedar>Ash": 150,
    "Cedar>>Ash": 49,
    "Cedar>Ash>Birch": 1,
    "blank": 110,
}
TOTALS = {"Ash": 800, "Birch": 780, "Cedar": 420}
SEATS = {"Ash": 820, "Birch": 460, "Cedar": 20}
KINDS = {
    "ranked": (ranked(RANKINGS), RANKINGS),
    "runoff": (runoff(TOTALS), TOTALS),
    "list": (party_list(SEATS, 3, "sainte-lague", Fraction(1, 20)), SEATS),
}


@pytest.fixture
def path(office):
    return office.folder / "audit.db"


def marked(ballots):
    return Counter({marks(text): count for text, count in ballots.items()})


def figures(file):
    return all_figures(file.current())[0]


def read_a_round(file, paper, seed, **how):
    drawing.draw(file, **how)
    for pull in drawing.draw(file, seed=seed).pulls:
        record_ballot(file, pull.draw, {"Mayor": paper[pull.number - 1]}, by="Board")


@pytest.mark.parametrize("compared", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_right_result_is_confirmed_and_the_log_alone_shows_it(path, office, kind, compared):
    contest, ballots = KINDS[kind]
    file = start(path, contest, marked(ballots) if compared else None)
    assert figures(file).contest == contest
    (plan,) = plans_summary([plan_for(figures(file), [0.9])])["contests"]
    size = plan["rounds"][0]["size"]
    read_a_round(file, list(marked(ballots).elements()), SEEDS[0], size=size)
    status = office.contest()
    assert (status["verdict"], status["upset_probability"]) == ("confirmed", None)
    assert status["winners"] == (["Ash"] if kind == "ranked" else ["Ash", "Birch"])
    for shown in (plan, status):
        assert shown.get("lead") == (170 if kind == "ranked" else None)
        assert kind != "list" or shown["seats"] == {"Ash": 2, "Birch": 1}
    alone = Audit()
    replay(alone, file.current().events)
    assert all_figures(alone)[0].risk == status["risk"]


def test_the_set_up_holds_no_ranking(path):
    (event,) = start(path, KINDS["ranked"][0], marked(RANKINGS)).current().events
    logged = json.loads(event.text)["contests"][0]["ranked"]
    assert ">" not in event.text and min(ballots for _, ballots in logged["sides"]) >= 10


def test_a_wrong_ranked_winner_is_not_confirmed_and_a_hand_count_names_the_right_one(path):
    truth = RANKINGS | {"Cedar>Ash": 0, "Cedar>Birch": 150}
    file = start(path, KINDS["ranked"][0], marked(RANKINGS))
    paper = [
        marks("Cedar>Birch") if m == marks("Cedar>Ash") else m for m in marked(RANKINGS).elements()
    ]
    read_a_round(file, paper, SEEDS[0], size=60)
    assert figures(file).verdict == "continue"
    difference = next(differences_of(figures(file)))
    assert effect_of(difference) == "The count overstated a lead by 2 votes."
    assert show_record(difference.record) == "Cedar>Ash"
    hand_count(file, list(truth.items()))
    assert figures(file).verdict == "not-confirmed"
    assert "Birch 560 and Ash 430 in the last round" in verdict_of(figures(file))
    assert "By the count, Birch wins the instant runoff." in verdict_of(figures(file))
    assert [each.out for each in rounds_of(figures(file).full_count.result)] == ["Cedar", "Ash"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_hand_count_that_agrees_confirms(path, kind):
    contest, ballots = KINDS[kind]
    hand_count(file := start(path, contest), list(ballots.items()))
    assert figures(file).verdict == "confirmed"


def test_a_poll_of_every_ranked_ballot_is_a_full_count(path):
    rankings = {"Ash": 8, "Birch": 9, "Cedar>Ash": 3}
    file = start(path, ranked(rankings))
    read_a_round(file, list(marked(rankings).elements()), SEEDS[0], size=20)
    count = figures(file).full_count
    assert count.confirmed and count.votes == {"Ash": 8, "Birch": 9, "Cedar": 3}


def test_a_dropped_digit_names_no_winner(path):
    slip = list((RANKINGS | {"Ash>Birch": 38}).items())
    file = start(path, KINDS["ranked"][0])
    with pytest.raises(AuditError, match="342 votes unexplained"):
        hand_count(file, slip, ballots=1100)
    with pytest.raises(AuditError, match="a digit too many"):
        hand_count(file, list((RANKINGS | {"Cedar>Ash": 1500}).items()))
    hand_count(file, slip)
    count = figures(file).full_count
    assert (count.result, count.confirmed, count.overturned) == (None, False, False)


def test_a_claim_that_fails_in_a_count_need_not_change_the_seats(path):
    contest = party_list({"Ash": 580, "Birch": 415, "Cedar": 5}, 9, minimum=Fraction(1, 20))
    hand_count(file := start(path, contest), [("Ash", 560), ("Birch", 380), ("Cedar", 60)])
    assert figures(file).verdict == "confirmed"
    assert seats_of(figures(file).full_count.result) == {"Ash": 5, "Birch": 4}


def test_the_same_parties_with_other_seats_overturn_a_list(path):
    hand_count(file := start(path, KINDS["list"][0]), [("Ash", 460), ("Birch", 820), ("Cedar", 20)])
    assert "By the count, Birch takes 2 seats and Ash takes 1 seat." in verdict_of(figures(file))


def test_a_majority_found_by_hand_overturns_a_runoff(path):
    hand_count(file := start(path, runoff(TOTALS)), [("Ash", 1001), ("Birch", 900), ("Cedar", 99)])
    assert "By the count, Ash wins outright" in verdict_of(figures(file))


@pytest.mark.parametrize(
    "contest",
    [
        ranked({"Ash": 40, "Birch>Ash": 30, "Cedar>Birch": 30}),
        runoff({"Ash": 40, "Birch": 30, "Cedar": 30}),
        runoff({"Ash": 50, "Birch": 30, "Cedar": 20}),
        party_list({"Ash": 60, "Birch": 30}, 2),
    ],
)
def test_a_reported_tie_that_matters_is_a_hand_count(path, contest):
    assert figures(start(path, contest)).verdict == "hand-count"


def test_a_tie_that_does_not_matter_is_sampled(path):
    contest = ranked({"Ash": 70, "Birch>Ash": 15, "Cedar>Birch": 15})
    assert figures(start(path, contest)).verdict == "continue"


def test_totals_cannot_serve_a_ranked_contest():
    contest = KINDS["ranked"][0]
    assert leftover(contest, {"Ash": 3}, 5) == Unrecorded()
    for kind in (Pool, WholeBatch):
        with pytest.raises(AuditError, match="pools, whole batches"):
            in_runs((kind((("Ash", 600),), 1000), 1)).leads(0, contest.claims)
