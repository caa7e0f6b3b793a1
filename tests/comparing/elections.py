"""Small comparison audits, ready for their first round. The paper agrees with the records."""

from fractions import Fraction

import numpy as np

from audit.contests.contest import Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.ledger.manifest import Batch
from audit.stats.comparison.kinds import Card, Pool, WholeBatch, frozen_totals
from audit.stats.comparison.units import ContestUnits, Units
from audit.workflow.audit_file import AuditFile
from audit.workflow.units import keep_units
from tests.starting import creating, log_set

BATCHES, SIZE = 20, 50


def _contest(name, **votes):
    candidates = tuple(Candidate(name=who, reported=n) for who, n in votes.items())
    return Contest(name=name, ballots=BATCHES * SIZE, candidates=candidates, rule=MostVotes())


MAYOR, LEVY = _contest("Mayor", Ash=600, Birch=400), _contest("Levy", Yes=800, No=200)


def _start(path, contests, units, sources, imprinted=()):
    batches = [Batch("", "", "", "", f"Box {i}", SIZE) for i in range(1, BATCHES + 1)]
    kept = keep_units(
        units, contests, sources=sources, error_rate=Fraction(1, 1000), imprinted=imprinted
    )
    with creating(path) as writer:
        log_set(writer, contests, batches, kept=kept)
    return AuditFile(path)


def _cards(*names):
    return [Card(frozenset({name})) for name in names]


def sorted_paper(number):
    return {"Mayor": ("Ash" if number <= 600 else "Birch",)}


def sorted_bundles(path):
    """Boxes 1 to 12 hold Ash's papers, and the rest Birch's."""
    units = Units([ContestUnits(_cards("Ash", "Birch"), np.array([0, 1]))], np.array([600, 400]))
    return _start(path, [MAYOR], units, ["sorted"])


def recorded_paper(number):
    return {
        "Mayor": ("Ash" if number % 5 < 3 else "Birch",),
        "Levy": ("Yes" if number % 5 else "No",),
    }


def records(path):
    """Two contests, with a record and an imprinted id for each card."""
    numbers = np.arange(1, BATCHES * SIZE + 1)
    mayor = ContestUnits(_cards("Ash", "Birch"), (numbers % 5 >= 3).astype(int))
    levy = ContestUnits(_cards("Yes", "No"), (numbers % 5 == 0).astype(int))
    ids = (f"1-{(n - 1) // SIZE + 1}-{(n - 1) % SIZE + 1}" for n in numbers)
    return _start(path, [MAYOR, LEVY], Units([mayor, levy]), ["records"], ids)


def batch_paper(number):
    """Return the votes in a box, by its number."""
    return {"Ash": 35, "Birch": 15} if number % 2 else {"Ash": 25, "Birch": 25}


def batch_totals(path):
    kinds = [WholeBatch(frozen_totals(batch_paper(n)), SIZE) for n in (0, 1)]
    units = Units([ContestUnits(kinds, np.arange(1, BATCHES + 1) % 2)])
    return _start(path, [MAYOR], units, ["batches"])


def pools(path):
    """One pool holds every ballot. `recorded_paper` gives its Mayor."""
    pool = Pool(frozen_totals({"Ash": 600, "Birch": 400}), BATCHES * SIZE)
    units = Units([ContestUnits([pool], np.array([0]))], np.array([BATCHES * SIZE]))
    return _start(path, [MAYOR], units, ["pools"])
