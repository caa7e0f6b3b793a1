"""Short ways to write runoffs, party lists and ranked contests, and to audit them."""

from collections import Counter
from fractions import Fraction

import numpy as np

from audit.contests.contest import Candidate, Contest
from audit.contests.marks import BLANK, marks_from, votes_on
from audit.contests.most_votes import MostVotes
from audit.contests.party_list import PartyList, parse_divisors
from audit.contests.runoff import Runoff
from audit.ledger.manifest import Batch
from audit.stats.comparison.kinds import Card
from audit.stats.comparison.units import ContestUnits, Units
from audit.stats.ranked.building import ranked_contest
from audit.workflow.audit_file import AuditFile
from audit.workflow.units import keep_units
from tests.starting import creating, log_set


def by_totals(rule, totals, blank=0, **terms):
    candidates = tuple(Candidate(name=name, reported=votes) for name, votes in totals.items())
    ballots = sum(totals.values()) + terms.get("write_ins", 0) + blank
    return Contest(name="Mayor", ballots=ballots, candidates=candidates, rule=rule, **terms)


def runoff(totals, **terms):
    return by_totals(Runoff(), totals, **terms)


def party_list(totals, seats, divisors="dhondt", minimum=None, **terms):
    return by_totals(PartyList(parse_divisors(divisors), minimum), totals, seats=seats, **terms)


def marks(text):
    return marks_from(filter(None, rank.split("+")) for rank in text.split(">")) or (BLANK,)


def ranked(rankings, names=None, rules="san-francisco", **search):
    """ranked({"Ash>Birch": 3, "Birch": 2})"""
    counts = Counter({marks(text): ballots for text, ballots in rankings.items()})
    names = names or sorted({mark for each in counts for mark in each} - {">", BLANK, "write-in"})
    return searched(names, counts, rules, **search).contest


def searched(names, counts, rules="san-francisco", seats=1, **search):
    candidates = tuple(Candidate(name=name) for name in names)
    bare = Contest(
        name="Mayor", ballots=counts.total(), candidates=candidates, rule=MostVotes(), seats=seats
    )
    return ranked_contest(bare, rules, counts, **search)


def units_of(contest, counts):
    """Return a record for each ballot, those with the same marks in one run."""
    cards = [Card(votes_on(contest, each)) for each in counts]
    places = {card: place for place, card in enumerate(dict.fromkeys(cards))}
    codes = np.array([places[card] for card in cards])
    return Units([ContestUnits(list(places), codes)], np.array(list(counts.values())))


def start(path, contest, records=None):
    """Start an audit by polling or, given the marks on the records, by comparison."""
    batches, kept = [Batch("", "", "", "", "Box", contest.ballots)], None
    if records:
        units = units_of(contest, records)
        kept = keep_units(units, [contest], sources=["records"], error_rate=Fraction(1, 1000))
    with creating(path) as writer:
        log_set(writer, [contest], batches, kept=kept)
    return AuditFile(path)
