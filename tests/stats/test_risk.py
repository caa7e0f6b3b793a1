"""Whole contests: their claims, their edges and their verdicts."""

from dataclasses import replace
from fractions import Fraction

import pytest

from audit.contests.contest import WRITE_IN, Candidate
from audit.errors import AuditError
from audit.stats.polling.assessment import assess
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule
from tests.stats import exact
from tests.stats.build import contest, tally, two_way

RULE = StoppingRule()
TWO_THIRDS = Fraction(2, 3)


def risks(assessment):
    return {("".join(sorted(c.winner)), "+".join(sorted(c.loser))): r for c, r in assessment.claims}


@pytest.mark.parametrize(
    ("audited", "sample", "risk"),
    [
        (contest(1_178, 362, 193), tally(33, 19, blank=56), 0.04882),
        (contest(48_461, 14_161, 9_056), tally(62, 43, blank=110), 0.05910),
    ],
    ids=["Hinsdale", "Garfield"],
)
def test_colorado_2018_needs_only_its_first_round(audited, sample, risk):
    found = assess(audited, [sample], StoppingRule(0.09))
    assert found.confirmed
    assert found.risk == pytest.approx(risk, abs=5e-6)
    assert not assess(audited, [sample], StoppingRule(0.09, "bravo")).confirmed


def test_nothing_is_confirmed_before_a_round():
    found = assess(contest(100, 100, 0), [], RULE)
    assert (found.risk, found.by_round, found.confirmed, found.complete) == (1, (), False, False)


def test_the_risk_is_kept_round_by_round_and_a_weaker_lead_does_not_raise_it():
    rounds = [tally(104, 96), tally(500, 401), tally(47, 153)]
    found = assess(two_way(50_000, 27_500), rounds, RULE)
    assert found.by_round == (1, found.risk, found.risk)
    assert found.risk == assess(two_way(50_000, 27_500), rounds[:2], RULE).risk < 0.05


def test_a_risk_equal_to_the_limit_confirms_and_one_above_it_does_not():
    audited, rounds = contest(1_000, 600, 400), [tally(35, 15)]
    risk = assess(audited, rounds, StoppingRule(0.05, "bravo")).risk
    assert assess(audited, rounds, StoppingRule(risk, "bravo")).confirmed
    assert not assess(audited, rounds, StoppingRule(risk * (1 - 1e-12), "bravo")).confirmed


def test_every_winner_must_beat_every_loser_and_the_worst_claim_decides():
    audited = contest(200, 120, 110, 50, 40, seats=2)
    found = assess(audited, [tally(5, 3, 2, 9, AB=20, AC=4, CD=6, not_found=1)], RULE)
    sides = {
        ("A", "C"): (25, 9, (120, 50)),
        ("A", "D"): (29, 16, (120, 40)),
        ("A", WRITE_IN): (29, 1, (120, 0)),
        ("B", "C"): (23, 13, (110, 50)),
        ("B", "D"): (23, 16, (110, 40)),
        ("B", WRITE_IN): (23, 1, (110, 0)),
    }
    right = {
        pair: exact.claim_risk(
            200, reported, Fraction(1, 2), 0.05, RULE.method, [(w, l, 50 - w - l, True)]
        )
        for pair, (w, l, reported) in sides.items()
    }
    assert risks(found) == pytest.approx(right)
    assert found.risk == pytest.approx(max(right.values()))


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_a_ballot_not_found_counts_for_the_loser(method):
    audited, rule = contest(1_000, 600, 400), StoppingRule(0.01, method)
    missing = assess(audited, [tally(30, 8, not_found=2)], rule).risk
    assert missing == assess(audited, [tally(30, 10)], rule).risk
    assert missing > assess(audited, [tally(30, 8, blank=2)], rule).risk


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_a_write_in_winner_does_not_go_unnoticed(method):
    audited, rule = contest(10_000, 3_000, 1_000), StoppingRule(0.05, method)
    assert assess(audited, [tally(30, 10, write_in=60)], rule).risk == 1
    assert assess(audited, [tally(30, 10, write_in=1, blank=59)], rule).confirmed


@pytest.mark.parametrize(
    ("reported", "sample", "risk"),
    [
        ((14_000, 5_000), tally(290, 100, blank=20), 0.0018134382),
        ((14_000, 5_000), tally(290, 90, write_in=6, not_found=4, blank=20), 0.0018134382),
        ((11_400, 7_600), tally(230, 160, blank=20), 0.0025859342),
        ((11_400, 7_600), tally(226, 154, write_in=6, not_found=4, blank=20), 0.0025859342),
    ],
)
def test_a_threshold_is_one_claim_either_way(reported, sample, risk):
    found = assess(contest(20_000, *reported, threshold=TWO_THIRDS), [sample], RULE)
    assert [risk for _, risk in found.claims] == [pytest.approx(risk, rel=1e-7)]


@pytest.mark.parametrize(
    "audited", [contest(100, 50, 50), contest(100, 60, 30, threshold=TWO_THIRDS), two_way(100, 50)]
)
def test_a_result_reported_on_the_line_is_never_confirmed_by_a_sample(audited):
    for sample in tally(70, 0), tally(0, 70):
        assert assess(audited, [sample], RULE).risk == 1


@pytest.mark.parametrize("method", METHOD_NAMES)
@pytest.mark.parametrize(
    ("last", "confirmed", "tied"),
    [
        (tally(21, 49), True, False),
        (tally(20, 50), False, True),
        (tally(20, 49, not_found=1), False, True),
        (tally(20, 49, blank=1), True, False),
        (tally(19, 51), False, False),
    ],
)
def test_with_every_ballot_read_the_count_alone_decides(method, last, confirmed, tied):
    found = assess(contest(100, 70, 30), [tally(30, 0), last], StoppingRule(0.05, method))
    assert found.by_round[0] < 0.05
    assert (found.complete, found.confirmed, found.tied) == (True, confirmed, tied)
    assert found.risk == found.by_round[1] == (0 if confirmed else 1)


def test_one_ballot_unread_is_not_a_full_count():
    found = assess(contest(100, 51, 49), [tally(50, 49)], RULE)
    assert (found.complete, found.confirmed) == (False, False)


def test_a_full_count_settles_a_reported_tie():
    assert assess(contest(100, 50, 50), [tally(51, 49)], RULE).confirmed


def test_a_full_count_that_another_wins_is_no_tie():
    found = assess(contest(100, 50, 30, 20), [tally(25, 25, 50)], RULE)
    assert (found.confirmed, found.tied) == (False, False)


def test_a_full_count_exactly_on_a_threshold_confirms_neither_way():
    for reported in (70, 20), (50, 40):
        found = assess(contest(90, *reported, threshold=TWO_THIRDS), [tally(60, 30)], RULE)
        assert (found.confirmed, found.tied) == (False, True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["providence", "bravo"])
def test_a_published_method_cannot_finish_once_a_loser_reported_at_none_turns_up(method):
    audited, rule = contest(5_000, 4_000, 0), StoppingRule(0.05, method)
    found = assess(audited, [tally(300, 1), tally(900, 0)], rule)
    assert (found.risk, found.stuck) == (1, True)
    assert assess(audited, [tally(300, 1)], RULE).confirmed
    assert not assess(audited, [tally(2, 0)], rule).stuck
    assert not assess(audited, [tally(30, 0), tally(30, 1)], rule).stuck


@pytest.mark.parametrize("prior", [(1e9, 1), (1, 1e9), (0.01, 0.01)])
@pytest.mark.parametrize("reported", [None, 27_500])
def test_no_prior_moves_the_risk(prior, reported):
    for rounds in [tally(112, 88)], [tally(112, 88, committed=False), tally(470, 330)]:
        plain = assess(two_way(50_000, reported), rounds, RULE)
        assert assess(two_way(50_000, reported, prior=prior), rounds, RULE) == plain


def test_an_uncommitted_round_earns_less():
    committed, uncommitted = (
        assess(two_way(50_000), [tally(112, 88, committed=c)], RULE).risk for c in (True, False)
    )
    assert (committed, uncommitted) == (pytest.approx(0.11675072), 1)


def test_the_winners_have_the_most_votes_wherever_they_are_listed():
    audited = contest(200, 20, 50, 10, 60, seats=2)
    lump = Candidate(name="Others", reported=55, lump=True)
    assert audited.winners == ("D", "B")
    assert replace(audited, candidates=(lump, *audited.candidates)).winners == ("D", "B")


@pytest.mark.parametrize(
    ("yes", "no", "write_ins", "passed"),
    [(61, 30, 0, True), (60, 30, 0, False), (61, 30, 1, False)],
)
def test_a_proposal_needs_more_than_its_share_of_all_valid_votes(yes, no, write_ins, passed):
    assert (
        "A" in contest(100, yes, no, write_ins=write_ins, threshold=TWO_THIRDS).winners
    ) == passed


def test_a_lump_is_a_loser_and_a_lone_candidate_has_no_claims():
    audited = contest(100, 50, 20)
    lump = Candidate(name="Others", reported=25, lump=True)
    claims = replace(audited, candidates=(*audited.candidates, lump)).claims
    assert [set(claim.loser) for claim in claims] == [{"B"}, {"Others"}, {WRITE_IN}]
    assert assess(contest(100, 80), [], RULE).claims == ()


@pytest.mark.parametrize(
    ("audited", "rounds", "rule", "words"),
    [
        (two_way(100), [], StoppingRule(0.05, "bravo"), "needs the reported totals"),
        (two_way(100), [], StoppingRule(0.05, "alpha"), "not a method"),
        (two_way(100), [], StoppingRule(5), "between 0 and 1"),
        (two_way(100), [tally(90, 11)], RULE, "only 100"),
        (two_way(100), [tally(9, -1)], RULE, "negative"),
    ],
)
def test_impossible_audits_are_refused(audited, rounds, rule, words):
    with pytest.raises(AuditError, match=words):
        assess(audited, rounds, rule)


def test_a_confirmation_is_withdrawn_when_the_sample_turns_against_it():
    audited, first = two_way(50_000, 27_500), tally(500, 401)
    assert not assess(audited, [first, tally(0, 98)], RULE).withdrawn
    level = assess(audited, [first, tally(0, 99)], RULE)
    assert (level.withdrawn, level.confirmed, level.risk) == (True, False, 1)
    # A lead regained does not bring the old look back: only a new one can confirm.
    assert assess(audited, [first, tally(0, 99), tally(5, 0)], RULE).withdrawn
    again = assess(audited, [first, tally(0, 99), tally(300, 100)], RULE)
    assert (again.confirmed, again.withdrawn) == (True, False)


def test_ballots_not_found_can_withdraw_a_confirmation():
    audited, first = contest(1_000, 700, 100), tally(20, 1)
    assert assess(audited, [first], RULE).confirmed
    found = assess(audited, [first, tally(0, not_found=20)], RULE)
    assert [risk for _, risk in found.claims] == [1, 1]
