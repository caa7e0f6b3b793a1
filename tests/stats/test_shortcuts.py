"""Each quick route gives what the plain one does."""

from dataclasses import dataclass
from random import Random

import pytest

from audit.contests.claims import Claim, Side
from audit.contests.contest import NOT_FOUND, RoundTally
from audit.stats.polling.looks import Seen, looks_at, looks_at_each
from audit.stats.polling.planning import trial_rounds
from audit.stats.polling.planning.crossing import crossing
from audit.stats.polling.planning.planner import Planner
from audit.stats.polling.risk import polling_test
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule
from tests.stats.build import contest, tally


@dataclass(frozen=True, kw_only=True)
class MoreSingleVotes(Claim):
    """A claim that is no pair of names."""

    def _side(self, votes):
        return {1: Side.WINNER, 2: Side.LOSER}.get(len(votes), Side.NEITHER)

    def in_totals(self, totals):
        raise NotImplementedError


def test_looks_at_many_claims_are_those_at_each():
    random, audited = Random(1), contest(10_000, *range(900, 100, -100), seats=3)
    claims = [*audited.claims, MoreSingleVotes(winner=frozenset(), loser=frozenset())]
    rounds = []
    for kinds in (0, 40, 3):
        marked = (random.sample(audited.choices, random.randrange(4)) for _ in range(kinds))
        counts = {frozenset(votes): random.randrange(9) for votes in marked}
        rounds.append(RoundTally(counts | {NOT_FOUND: kinds % 7}, committed=kinds > 5))
    assert list(looks_at_each(claims, rounds)) == [looks_at(claim, rounds) for claim in claims]
    assert list(looks_at_each(claims, [])) == [[]] * len(claims)


def test_a_rough_crossing_is_within_a_hundredth_of_a_standard_deviation():
    random = Random(2)
    for _ in range(300):
        pair, lead = round(10 ** random.uniform(1.7, 4.5)), 10 ** random.uniform(-2, -0.1)
        ballots = pair * random.choice([4, 30, 1_000])
        votes = round(ballots * (1 + lead) / 4), round(ballots * (1 - lead) / 4)
        rule = StoppingRule(random.choice([0.01, 0.05, 0.1]), random.choice(METHOD_NAMES))
        test = polling_test(contest(ballots, *votes).claims[0], ballots, rule)
        before = random.choice([Seen(), Seen(pair // 4 + 3, pair // 4, pair + 6)])
        rough, exact = (
            crossing(test, before, pair, 2 * pair, committed=True, roughly=roughly)
            for roughly in (True, False)
        )
        assert rough == pytest.approx(exact, abs=0.01 * pair**0.5 / 2)


@pytest.mark.parametrize("missing", [0, 200])
def test_trials_whose_size_varies_agree_with_trials_of_the_exact_size(missing, monkeypatch):
    audited = contest(9_000, 3_000, 2_900, 2_200, 2_100, 2_000, seats=2)
    rounds = [tally(20, 22, 15, 12, 14, AB=45, AC=10, BD=9, CD=15, DE=18, CE=17, blank=50)]

    def chances():
        planner = Planner(audited, rounds, StoppingRule(), missing=missing)
        return planner.chance(600), planner.posterior_chance(600)

    quick = chances()
    monkeypatch.setattr(trial_rounds, "_ENOUGH_BALLOTS", 10**9)
    assert quick != chances() == pytest.approx(quick, abs=0.005)
