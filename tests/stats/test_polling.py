"""One claim's risk, against known values and against exact fractions."""

from fractions import Fraction
from itertools import product
from math import ceil, comb, fsum, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.contests.claims import HALF, Pair
from audit.stats.polling.looks import Look, Seen
from audit.stats.polling.planning.crossing import crossing
from audit.stats.polling.risk import pair_bound, polling_test
from audit.stats.probability.urn import REINFORCE, REMOVE, REPLACE, Urn
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule
from tests.stats import exact

THIRD = Fraction(1, 3)
TEN_POINTS = (27_500, 22_500)


def method(ballots, reported, share=HALF, limit=0.05, name="beta-binomial"):
    claim = Pair(winner=frozenset("A"), loser=frozenset("B"), share=share, reported=reported)
    return polling_test(claim, ballots, StoppingRule(limit, name))


def looks(rounds):
    return [Look(w=w, l=l, neither=neither, committed=c) for w, l, neither, c in rounds]


KNOWN = {
    "no totals, uncommitted": ((50_000, None), [(112, 88, 0, False)], 50_000, 1.0),
    "no totals, committed": ((50_000, None), [(112, 88, 0, True)], 50_000, 0.11675072),
    "two uncommitted rounds": (
        (50_000, None),
        [(112, 88, 0, False), (470, 330, 0, False)],
        50_000,
        0.00052670059,
    ),
    "just enough": ((50_000, TEN_POINTS), [(477, 424, 0, True)], 50_000, 0.048028674),
    "one too few": ((50_000, TEN_POINTS), [(476, 425, 0, True)], 50_000, 0.054538628),
    "a second round": (
        (50_000, TEN_POINTS),
        [(470, 431, 0, True), (560, 440, 0, True)],
        50_000,
        0.0010956562,
    ),
    "an earlier look stands": (
        (50_000, TEN_POINTS),
        [(500, 401, 0, True), (20, 80, 0, True)],
        50_000,
        0.0016728317,
    ),
    "gate shut": ((50_000, TEN_POINTS), [(104, 96, 0, True)], 50_000, 1.0),
    "others' ballots": ((48_723, (19_764, 14_081)), [(190, 135, 142, True)], 38_316, 0.0030302323),
    "few ballots": (
        (1_178, (362, 193), HALF, 0.09),
        [(34, 19, 55, True), (10, 1, 11, True)],
        783,
        0.0094763659,
    ),
    "a majority seen": ((100, (60, 40)), [(51, 30, 0, True)], 100, 0.0005),
    "a loser with none": ((5_000, (4_000, 0)), [(8, 0, 2, True)], 4_994, 0.0062123195),
    "passed": ((20_000, (14_000, 5_000), 2 * THIRD), [(290, 100, 20, True)], 19_718, 0.0018134382),
    "failed": ((20_000, (7_600, 11_400), THIRD), [(160, 230, 20, True)], 19_718, 0.0025859342),
    "national": (
        (158_528_503, (81_268_908, 74_216_146), HALF, 0.1),
        [(2_306, 2_106, 88, True)],
        156_778_919,
        0.0037026777,
    ),
}


@pytest.mark.parametrize(("settings", "rounds", "bound", "risk"), KNOWN.values(), ids=KNOWN)
def test_known_risks_and_bounds(settings, rounds, bound, risk):
    test = method(*settings)
    assert test.risks(looks(rounds))[-1] == pytest.approx(risk, rel=1e-7)
    w, l, neither, _ = map(sum, zip(*rounds, strict=True))
    assert test.bound(w + l, w + l + neither) == bound


@pytest.mark.parametrize(("name", "risk"), [("bravo", 0.36643111), ("providence", 0.04180374)])
def test_rhode_island_pilot(name, risk):
    test = method(3_805, (2_391, 1_414), limit=0.1, name=name)
    assert test.risks([Look(w=81, l=59)]) == [pytest.approx(risk, rel=1e-7)]


@st.composite
def audits(draw):
    share = draw(st.sampled_from([HALF, HALF, THIRD, 2 * THIRD, Fraction(11, 20)]))
    name = draw(st.sampled_from([*METHOD_NAMES, "beta-binomial"]))
    losing = draw(st.integers(0, 60))
    reported = int(losing * share / (1 - share)) + draw(st.integers(1, 60)), losing
    if name == "beta-binomial" and draw(st.booleans()):
        reported = None
    counts = st.tuples(st.integers(0, 30), st.integers(0, 12), st.integers(0, 12), st.booleans())
    rounds = draw(st.lists(counts, min_size=1, max_size=3))
    ballots = sum(sum(counts[:3]) for counts in rounds) + draw(st.sampled_from([1, 2, 9, 40, 150]))
    return (ballots, reported, share, draw(st.sampled_from([0.01, 0.05, 0.25])), name), rounds


@settings(max_examples=300)
@given(audits())
def test_risk_equals_the_formulas_in_exact_fractions(audit):
    settings, rounds = audit
    risk = method(*settings).risks(looks(rounds))[-1]
    assert risk == pytest.approx(float(exact.claim_risk(*settings, rounds)), rel=1e-9, abs=0)


@settings(max_examples=300)
@given(audits())
def test_planning_stops_on_exactly_the_counts_that_the_risk_does(audit):
    settings, rounds = audit
    test, (*earlier, last), before = method(*settings), looks(rounds), Seen()
    for look in earlier:
        before = before.plus(look)
    pair = last.w + last.l
    least = ceil(crossing(test, before, pair, pair + last.neither, committed=last.committed))
    for w in range(pair + 1):
        look = Look(w=w, l=pair - w, neither=last.neither, committed=last.committed)
        risk = test.look_risk(before, look)
        assert (risk <= test.limit) == (w >= least) or risk == pytest.approx(test.limit)


@pytest.mark.parametrize("ballots", [5_000, 6_000_000, 1_000_000_000])
@pytest.mark.parametrize(("drawn", "pair"), [(1, 0), (40, 39), (900, 2), (3_000, 2_100)])
def test_the_bound_is_never_too_small_and_at_most_one_too_large(ballots, drawn, pair):
    def plausible(total):
        ways = comb(total, pair) * comb(max(0, ballots - total), drawn - pair)
        return ways * (drawn + 1) * 2_000 > comb(ballots, drawn)

    bound = pair_bound(ballots, drawn, pair, 0.0005)
    assert plausible(bound - 1)
    assert not plausible(bound + 1)


@pytest.mark.parametrize(("ballots", "total"), [(5_000, 3_900), (10**9, 780_000_000)])
def test_a_total_that_is_only_just_plausible_is_inside_the_bound(ballots, total):
    slack = Fraction(comb(total, 210) * comb(ballots - total, 90) * 301, comb(ballots, 300))
    assert pair_bound(ballots, 300, 210, float(slack) * (1 - 1e-15)) == total


def test_at_one_half_the_gate_is_a_lead_of_the_root_of_the_sample():
    gate = method(1_000, None).gate
    for w, l in product(range(30), repeat=2):
        assert gate(w, l) == (w > l and (w - l) ** 2 >= w + l)


def test_a_lead_of_two_in_five_million_keeps_its_digits():
    bet, w, l = method(5_000_000, (2_500_001, 2_499_999)).bet, 3_000, 2_800
    factors = [(bet.ours + i) / (bet.ours + bet.theirs + i) for i in range(w)]
    factors += [(bet.theirs + j) / (bet.ours + bet.theirs + w + j) for j in range(l)]
    assert bet.log_sequence(w, l) == pytest.approx(fsum(map(log, factors)), abs=1e-8)


@pytest.mark.parametrize(
    "urn",
    [
        Urn(1, 1, REINFORCE),
        Urn(881, 721, REINFORCE),
        Urn(1.5, 40, REINFORCE),
        Urn(2_500_000.5, 2_500_000.5, REMOVE),
        Urn(11, 9, REPLACE),
    ],
)
def test_long_tails_equal_the_sum_of_their_terms(urn):
    draws = 400_000
    tails = np.logaddexp.accumulate(urn.log_pmf(draws, np.arange(draws, -1.0, -1)))[::-1]
    for z in (-1.5, 0, 1.5, 4, 12):
        count = int(np.clip(urn.mean(draws) + z * urn.variance(draws) ** 0.5, 0, draws))
        assert urn.log_tails(draws, count, count)[0] == pytest.approx(tails[count], abs=1e-7)
        assert urn.log_tail(draws, count) == pytest.approx(tails[count], abs=1e-7)
