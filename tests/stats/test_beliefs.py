from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from audit.contests.contest import WRITE_IN, Candidate
from audit.contests.threshold import Threshold
from audit.stats.estimates.beliefs import beliefs, posteriors
from audit.stats.estimates.posterior import Posterior
from tests.stats import exact
from tests.stats.build import ALDERSHOT, contest, tally, two_way


def pseudo_ballots_and(sample, names):
    kinds = [frozenset(), *(frozenset(name) for name in names)]
    return dict(Counter(kinds) + Counter(sample.counts))


def elected(audited, totals):
    if isinstance(audited.rule, Threshold):
        lead = totals["A"] - audited.rule.share * (totals["A"] + totals["B"])
        return {"A"} if lead > 0 else {"B"} if lead < 0 else set()
    first_out = sorted(totals.values())[-audited.seats - 1]
    return {name for name in totals if totals[name] > first_out}


def check(audited, sample, futures, tolerance):
    wins, upset = Counter(), 0
    for unread, chance in futures:
        every = Counter(sample.counts) + Counter(unread)
        totals = {name: sum(every[v] for v in every if name in v) for name in audited.names}
        wins.update(dict.fromkeys(winners := elected(audited, totals), chance))
        upset += chance * (winners != set(audited.winners))
    found = beliefs(audited, [sample])
    assert found.upset_probability == pytest.approx(upset, abs=tolerance)
    for name, total in found.totals.items():
        assert total.win_probability == pytest.approx(wins[name], abs=tolerance)


@pytest.mark.parametrize(
    ("audited", "sample"),
    [
        (contest(20, 11, 9), tally()),
        (contest(30, 15, 10, 5), tally(5, 4, 3, blank=1)),
        (contest(30, 15, 10, 5), tally(2, 9, 9)),
        (contest(302, 150, 100, 50), tally(101, 100, 99)),
        (contest(40, 28, 10, threshold=Fraction(2, 3)), tally(9, 4, blank=2)),
        (contest(40, 20, 18, threshold=Fraction(2, 3)), tally(9, 4, blank=2)),
        (contest(100, 39, 10, threshold=Fraction(3, 4)), tally()),
        (contest(22, 15, 12, 8, seats=2), tally(2, 1, 3, AB=5, AC=2, blank=1)),
    ],
)
def test_chances_of_winning_equal_those_of_every_way_the_rest_could_be(audited, sample):
    weights = pseudo_ballots_and(sample, audited.names)
    futures = exact.samples(weights, audited.ballots - sample.size, reinforced=True)
    check(audited, sample, futures, 0.002)


@pytest.mark.parametrize(
    ("audited", "sample"),
    [
        (ALDERSHOT, tally(20, 19, 14, 4, 2)),
        (contest(200_000_000, 9, 8, 7), tally(3_000, 2_950, 2_920, blank=40)),
        (contest(3_000, 9, 8, 7, 6, seats=2), tally(9, 4, 6, 30, AB=90, CD=60, BC=25, blank=3)),
        (contest(10**6, 9, 8, 7, 6, seats=2), tally(3, 1, 2, 1, AB=4, CD=3)),
    ],
)
def test_chances_of_winning_in_large_contests_match_a_plain_simulation(audited, sample):
    weights, random = pseudo_ballots_and(sample, audited.names), np.random.default_rng(1)
    shares = random.dirichlet(list(weights.values()), 400_000)
    counts = random.multinomial(audited.ballots - sample.size, shares)
    counts += [sample.counts.get(votes, 0) for votes in weights]
    totals = counts @ np.array([[name in votes for name in audited.names] for votes in weights])
    wins = totals > np.sort(totals)[:, [-audited.seats - 1]]
    found = beliefs(audited, [sample])
    chances = [total.win_probability for total in found.totals.values()]
    assert chances == pytest.approx(wins.mean(axis=0), abs=0.003)
    right = wins[:, : audited.seats].all(axis=1).mean()
    assert found.upset_probability == pytest.approx(1 - right, abs=0.003)
    assert beliefs(audited, [sample]) == found


def test_a_two_way_contest_is_exact_and_a_ballot_not_found_is_the_others():
    found = beliefs(two_way(50_000), [tally(112, 86, not_found=2)])
    named, other = found.totals.values()
    assert (named.sampled, named.low, named.high) == (112, 24_538, 31_347)
    assert named.mean + other.mean == pytest.approx(50_000)
    assert (found.upset_probability, found.upset_is_bound) == (pytest.approx(0.044822748), False)
    tie = Posterior(50_000, 200, 112).pmf(25_000)
    assert named.win_probability + other.win_probability + tie == pytest.approx(1)


def test_the_prior_moves_the_posterior():
    found = beliefs(two_way(50_000, prior=(77.5, 70.25)), [tally(112, 88)])
    assert found.upset_probability == pytest.approx(0.046315036)
    assert found.totals["B"].mean == pytest.approx(50_000 - 27_249.599)


def test_write_ins_are_a_candidate_once_reported_or_seen():
    assert posteriors(contest(100, 50, 30), [tally(5, 3, not_found=2)]) == {
        "A": Posterior(100, 10, 5, (1, 2)),
        "B": Posterior(100, 10, 3, (1, 2)),
    }
    assert posteriors(contest(100, 50, 30, write_ins=1), [])[WRITE_IN].prior == (1, 3)
    found = beliefs(contest(10_000, 3_000, 1_000), [tally(30, 10, write_in=60)])
    assert found.totals[WRITE_IN].win_probability > 0.99


@pytest.mark.parametrize("seats", [1, 2])
def test_an_upset_too_rare_to_resolve_is_a_bound_and_never_zero(seats):
    found = beliefs(contest(50_000, 9, 6, 1, seats=seats), [tally(900, 500, 100)])
    assert (found.upset_probability, found.upset_is_bound) == (0.001, True)


@pytest.mark.parametrize(
    ("sample", "wins", "upset"),
    [
        (tally(5, 4, 1), [1, 0, 0], 0),
        (tally(4, 4, 2), [0, 0, 0], 1),
        (tally(3, 4, 3), [0, 1, 0], 1),
    ],
)
def test_with_every_ballot_read_nothing_is_in_doubt(sample, wins, upset):
    found = beliefs(contest(10, 5, 3, 2), [sample])
    assert [total.win_probability for total in found.totals.values()] == wins
    assert (found.upset_probability, found.upset_is_bound) == (upset, False)


def test_a_lump_never_wins_and_a_lone_candidate_always_does():
    audited = contest(1_000, 400, 250)
    lump = Candidate(name="C", reported=350, lump=True)
    found = beliefs(replace(audited, candidates=(*audited.candidates, lump)), [tally(40, 10, 60)])
    assert found.totals["C"].win_probability == 0
    assert found.totals["A"].win_probability > 0.99
    assert beliefs(contest(100, 80), []).totals["A"].win_probability == 1


def test_five_hundred_candidates_start_level():
    found = beliefs(contest(10**9, *range(500, 0, -1)), [])
    assert found.totals["Z"].win_probability == pytest.approx(1 / 500, abs=2e-4)


@pytest.mark.parametrize("threshold", [None, Fraction(2, 3), Fraction(2, 5)])
def test_one_candidate_against_write_ins(threshold):
    audited = contest(40, 21, write_ins=19, threshold=threshold)
    found = beliefs(audited, [tally(6, write_in=4)])
    share, above, below = threshold or Fraction(1, 2), 0, 0
    for rest, chance in exact.samples({"A": 7, "written": 5, "blank": 1}, 30, reinforced=True):
        surplus = 6 + rest["A"] - share * (10 + rest["A"] + rest["written"])
        above, below = above + chance * (surplus > 0), below + chance * (surplus < 0)
    right = below if threshold == Fraction(2, 3) else above
    assert found.totals["A"].win_probability == pytest.approx(above, abs=0.002)
    assert found.upset_probability == pytest.approx(1 - right, abs=0.002)
    if threshold is None:
        assert found.totals["write-in"].win_probability == pytest.approx(below, abs=0.002)
