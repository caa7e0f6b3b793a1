"""A wrong outcome is confirmed with a chance of at most the limit."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from audit.contests.contest import NO_VOTE, NOT_FOUND
from audit.stats.comparison.choice import choose_lottery
from audit.stats.comparison.comparison import ComparedRound, DrawnUnit
from audit.stats.comparison.kinds import BatchRead, Card, CardRead, Outside, Unrecorded
from audit.stats.comparison.risk import KAPLAN_MARKOV, WEIGHTED
from benchmarks.mock_audits import MockAudit
from tests.stats.build import contest
from tests.stats.comparison.build import batch, begin, card, count, one_by_one, paper, pool

A, B, BLANK, LOST = paper("A"), paper("B"), paper(), paper("?")
ABSENT = CardRead(NO_VOTE, lacks_contest=True)
LACKING = Card(NO_VOTE, lacks_contest=True)
RACE = contest(9, 6, 3)
TWO_THIRDS = contest(9, 8, 1, threshold=Fraction(2, 3))


class Election:
    """Every way in which an audit of a few units can go, in rounds of the given sizes."""

    def __init__(self, race, kinds, *, sizes, method=WEIGHTED, undrawn=0, cards=None):
        self.race, self.sizes = race, sizes
        self.units = one_by_one(kinds)
        self.units.contests = (replace(self.units.contests[0], undrawn=undrawn),)
        if cards is not None:
            self.units = self.units.with_card_count(0, cards)
        self.kinds = [self.units.kinds_of(number + 1)[0] for number in range(len(kinds))]
        self.start = begin(race, self.units, method=method, limit=0.25)
        self.opened = cache(self._opened)

    def _opened(self, rounds):
        """Return the lottery after these rounds, each a row of kinds with their readings."""
        read = []
        for kind, _ in (unit for drawn in rounds for unit in drawn):
            read.append(next(n for n, k in enumerate(self.kinds, 1) if k == kind and n not in read))
        return choose_lottery(self.units, [self.closed(rounds)], targets=[0], read=read)

    @cache  # noqa: B019
    def closed(self, rounds):
        if not rounds:
            return self.start
        before, lottery = self.closed(rounds[:-1]), self.opened(rounds[:-1])
        draws = [
            DrawnUnit(self.tickets(rounds[:-1], kind), kind, read) for kind, read in rounds[-1]
        ]
        last = ComparedRound(lottery.unread_tickets, lottery.stakes(0), draws)
        return replace(before, rounds=(*before.rounds, last))

    @cache  # noqa: B019
    def tickets(self, rounds, kind):
        return self.opened(rounds).tickets([self.race], [kind])

    def least_risks(self, unread, rounds=(), drawn=(), least=1.0):
        """Yield each least risk that the audit can ever show, and its chance."""
        if len(drawn) == self.sizes[len(rounds)]:
            rounds, drawn = (*rounds, drawn), ()
            least = min(least, *self.closed(rounds).by_draw)
            if len(rounds) == len(self.sizes):
                yield least, 1
                return
        held = {unit: n * self.tickets(rounds, unit[0]) for unit, n in unread.items()}
        for unit, tickets in held.items():
            rest = unread - Counter([unit])
            for risk, chance in self.least_risks(rest, rounds, (*drawn, unit), least):
                yield risk, chance * tickets / sum(held.values())

    def worst_ratio(self, populations):
        """Return the largest chance of a risk at or below λ, over λ, for any population and λ."""
        worst = 0
        for papers in populations:
            so_far = 0
            for risk, chance in sorted(
                self.least_risks(Counter(zip(self.kinds, papers, strict=True)))
            ):
                so_far += chance
                if risk < 1:
                    worst = max(worst, so_far / risk if risk else np.inf)
        return worst


def could_be_wrong(race, papers, hidden=0):
    """Whether A could have lost or tied, with every lost or hidden ballot being B's."""
    votes = Counter(B=hidden)
    for read in papers:
        if isinstance(read, BatchRead):
            votes.update(dict(read.totals))
        else:
            votes.update("B" if read.votes == NOT_FOUND else read.votes)
    return votes["A"] <= race.claims[0].share * (votes["A"] + votes["B"])


def populations(kinds, readings):
    """Return every way of giving readings to the units, but for the order among like units."""
    by_kind = [combinations_with_replacement(readings, n) for n in Counter(kinds).values()]
    return [sum(choice, ()) for choice in product(*by_kind)]


CARDS = {
    "records": (RACE, [card("A")] * 4 + [card("B")], (A, B, BLANK), (1, 2, 2)),
    "lost cards": (RACE, [card("A")] * 4 + [card()], (A, B, LOST), (2, 1, 1)),
    "a pool": (RACE, [card("A")] * 2 + [pool(3, A=2, B=1)] * 3, (A, B, LOST), (2, 2)),
    "a pool alone": (RACE, [pool(6, A=5, B=1)] * 6, (A, B, BLANK), (2, 1, 3)),
    "no record": (RACE, [card("A")] * 3 + [Unrecorded(), LACKING], (A, B, ABSENT), (2, 2)),
    "two thirds": (TWO_THIRDS, [card("A")] * 5 + [card("B")], (A, B, BLANK), (1, 2, 1)),
}


@pytest.mark.parametrize("case", CARDS)
def test_every_wrong_population_of_cards(case):
    race, kinds, readings, sizes = CARDS[case]
    wrong = [papers for papers in populations(kinds, readings) if could_be_wrong(race, papers)]
    assert 0.5 < Election(race, kinds, sizes=sizes).worst_ratio(wrong) <= 1 + 1e-9


def test_every_wrong_population_under_kaplan_markov():
    race, kinds, readings, sizes = CARDS["records"]
    wrong = [papers for papers in populations(kinds, readings) if could_be_wrong(race, papers)]
    assert 0.5 < Election(race, kinds, sizes=sizes, method=KAPLAN_MARKOV).worst_ratio(wrong) <= 1


def test_other_contests_cards_share_the_lottery():
    kinds = [card("A")] * 3 + [card("B")]
    wrong = [(*p, B, A) for p in populations(kinds, (A, B, BLANK)) if could_be_wrong(RACE, p)]
    assert (
        0.5 < Election(RACE, [*kinds, Outside(), Outside()], sizes=(2, 2)).worst_ratio(wrong) <= 1
    )


def test_ballots_that_the_manifest_lacks_may_all_be_the_losers():
    kinds = [card("A")] * 5
    wrong = [p for p in populations(kinds, (A, B, BLANK)) if could_be_wrong(RACE, p, hidden=2)]
    assert 0.5 < Election(RACE, kinds, sizes=(2, 3), undrawn=2).worst_ratio(wrong) <= 1


@pytest.mark.parametrize("cards", [4, 6])
def test_counted_cards_may_hide_among_records_that_lack_the_contest(cards):
    kinds = [card("A")] * 4 + [LACKING] * 2
    wrong = [
        papers
        for papers in populations(kinds, (A, B, ABSENT))
        if (elsewhere := cards - sum(read != ABSENT for read in papers)) >= 0
        and could_be_wrong(RACE, papers, hidden=elsewhere)
    ]
    assert 0.5 < Election(RACE, kinds, sizes=(2, 2), cards=cards).worst_ratio(wrong) <= 1


@pytest.mark.parametrize("method", [WEIGHTED, KAPLAN_MARKOV])
def test_every_wrong_population_of_batches_some_counted_short(method):
    kinds = [batch(3, A=3), batch(2, A=1, B=1), batch(2, A=2), batch(1, A=1)]

    def counts(ballots):
        return [count(a + b, A=a, B=b) for a in range(ballots + 1) for b in range(ballots - a + 1)]

    wrong = [
        papers
        for papers in product(*(counts(kind.ballots) for kind in kinds))
        if could_be_wrong(RACE, papers, hidden=8 - sum(read.ballots for read in papers))
    ]
    election = Election(RACE, kinds, sizes=(1, 2), method=method)
    assert 0.5 < election.worst_ratio(wrong) <= 1 + 1e-9


def test_batches_swapped_between_their_boxes():
    """The large box's papers are in the small one's place, and the other way about."""
    kinds = [batch(6, A=4, B=2), batch(1, A=1), batch(2, A=2), batch(3, A=2, B=1)]
    papers = count(1, A=1), count(6, A=4, B=2), count(2, B=2), count(3, A=1, B=2)
    assert could_be_wrong(RACE, papers)
    assert 0 < Election(RACE, kinds, sizes=(2, 2)).worst_ratio([papers]) <= 1 + 1e-9


def test_every_wrong_population_with_papers_moved_between_batches():
    kinds = [batch(3, A=3), batch(2, A=2), batch(1, B=1)]
    counts = [count(a + b, A=a, B=b) for a in range(4) for b in range(7 - a)]
    wrong = [
        papers
        for papers in product(counts, repeat=3)
        if sum(read.ballots for read in papers) == 6 and could_be_wrong(RACE, papers)
    ]
    assert 0.5 < Election(RACE, kinds, sizes=(1, 2)).worst_ratio(wrong) <= 1 + 1e-9


@pytest.mark.parametrize(
    ("first", "second"), [(batch(3, A=3), batch(2, A=2)), (batch(3, A=1, B=2), batch(2, A=1, B=1))]
)
def test_batches_mixed_together(first, second):
    kinds = [first, second, batch(4, A=4), batch(1, A=1)]
    wrong = [
        (*(count(5, mixed_with=(other,), A=a, B=5 - a) for other in (second, first)), *rest)
        for a in range(6)
        for rest in product(
            [count(4, A=n, B=4 - n) for n in range(5)], [count(1, A=1), count(1, B=1)]
        )
        if could_be_wrong(RACE, [count(5, A=a, B=5 - a), *rest])
    ]
    assert 0.5 < Election(RACE, kinds, sizes=(1, 2)).worst_ratio(wrong) <= 1 + 1e-9


BIG_POOL = pool(2000, A=1400, B=600)
TIES = {
    "votes moved from the winner": [
        (card("A"), A, 5000),
        (card("A"), B, 1000),
        (card("B"), B, 4000),
    ],
    "records without paper": [(card("A"), A, 5000), (card("A"), LOST, 1000), (card("B"), B, 4000)],
    "errors on the cards with the fewest tickets": [
        (card("A"), A, 6000),
        (card("B"), B, 4000),
        (card(), B, 2000),
    ],
    "a county's records left out": [(card("A"), A, 6000), (card("B"), B, 4000), (LACKING, B, 2000)],
    "errors in a pool": [
        (card("A"), A, 2600),
        (card("B"), B, 1400),
        (BIG_POOL, B, 1600),
        (BIG_POOL, A, 400),
    ],
    "understatements to mislead the learning": [
        (card("A"), A, 4700),
        (card("A"), B, 1300),
        (card("B"), A, 300),
        (card("B"), B, 3700),
    ],
}


@pytest.mark.parametrize("case", TIES)
def test_large_ties_are_seldom_confirmed(case):
    limit, trials, dice = 0.25, 200, np.random.default_rng(5)
    assert could_be_wrong(RACE, [read for _, read, n in TIES[case] for _ in range(n)])
    confirmed = 0
    for _ in range(trials):
        audit = MockAudit(RACE, TIES[case], limit)
        confirmed += any(audit.play(audit.lottery(), size, dice).confirmed for size in (10, 15, 25))
    assert 0 < confirmed / trials <= limit + 2.5 * (limit * (1 - limit) / trials) ** 0.5


def test_a_county_with_no_records_takes_the_lead_away():
    audit = MockAudit(RACE, [(card("A"), A, 600), (card("B"), B, 400), (Unrecorded(), B, 200)])
    assert audit.play(audit.lottery(), 1200, np.random.default_rng(1)).risk == 1
