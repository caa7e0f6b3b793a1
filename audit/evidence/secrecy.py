"""What published records could tell about how someone voted.

Nobody's name is in them. But whoever knows which batch or which ballot paper a voter had can pick
that voter out, once few others share it.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from audit.errors import AuditError
from audit.ledger.events import SECRET_INPUTS
from audit.ledger.manifest import Batch
from audit.ledger.pulling import batch_place
from audit.ledger.state import BallotSet
from audit.numerals import plural
from audit.stats.comparison.kinds import Card, Outside, Pool, UnitKind, WholeBatch
from audit.stats.comparison.units import Codes, Units

RARE = 10  # Something that fewer ballots share can single a voter out.
SMALL_BATCH = 20  # Fewer voters than this may all be known.
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Odd, and with its bits well spread.


class RevealsVotes(AuditError):
    """The records may be published only on the official's statement that they are public."""


def has_secret_records(ballot_set: BallotSet) -> bool:
    """Sorted bundles tell nothing of any voter: the papers were mixed before they were sorted."""
    if not ballot_set.compares:
        return False
    sources, inputs = ballot_set.basis.sources, ballot_set.set_up.inputs
    has_only_totals = ballot_set.parliament and sources in ((), ("pools",))
    if ("sorted" not in sources and not has_only_totals) or "records" in sources:
        return True
    return any(each.role in SECRET_INPUTS for each in inputs)


def _shared_by(units: Units, columns: Iterable[Codes]) -> NDArray[np.int64]:
    """Return, for each run, how many units match it in every one of these columns."""
    pattern = np.zeros(units.runs, np.uint64)
    for column in columns:
        pattern = (pattern + column.astype(np.uint64)) * _MIXER
    different, places = np.unique(pattern, return_inverse=True)
    return units.count_by(places, len(different))[places]


def _has_contest(kind: UnitKind) -> bool:
    return not isinstance(kind, Outside) and not (isinstance(kind, Card) and kind.lacks_contest)


def _all_alike(kinds: Sequence[UnitKind]) -> bool:
    """Whether one choice has a vote on every one of these cards that carries the contest."""
    votes = [kind.votes for kind in kinds if isinstance(kind, Card) and not kind.lacks_contest]
    return bool(votes and frozenset.intersection(*votes))


def _in_groups(ballot_set: BallotSet, units: Units) -> Iterator[str]:
    for contest, own in zip(ballot_set.compared, units.contests, strict=True):
        for kind in own.kinds:
            if not isinstance(kind, Pool | WholeBatch) or kind.ballots >= SMALL_BATCH:
                continue
            if any(votes >= kind.ballots for _, votes in kind.totals):
                group = plural(kind.ballots, "ballot")
                yield f"A batch of {group} is all for one choice in {contest.name}."


def _in_cards(ballot_set: BallotSet, units: Units, batches: Iterable[Batch]) -> Iterator[str]:
    recorded = np.zeros(units.runs, bool)
    for own in units.contests:
        recorded |= np.array([isinstance(kind, Card) for kind in own.kinds])[own.codes]
    styles = (np.array(list(map(_has_contest, own.kinds)))[own.codes] for own in units.contests)
    if np.any(recorded & (_shared_by(units, styles) < RARE)):
        yield f"Some ballots carry a list of contests that fewer than {RARE} ballots have."
    rare = recorded & (_shared_by(units, (own.codes for own in units.contests)) < RARE)
    first = 1
    for batch in batches:
        if 0 < batch.ballots < SMALL_BATCH:
            runs = units.runs_of(range(first, first + batch.ballots))
            small = f"{batch_place(batch)} has only {plural(batch.ballots, 'ballot')}"
            if rare[runs].any():
                yield f"One batch is small, and has a rare pattern of votes: {small}."
            for contest, own in zip(ballot_set.compared, units.contests, strict=True):
                if _all_alike([own.kinds[code] for code in own.codes[runs]]):
                    yield f"One batch is small, and all for one choice in {contest.name}: {small}."
        first += batch.ballots


def _dangers(ballot_set: BallotSet, units: Units, batches: Iterable[Batch]) -> Iterator[str]:
    for contest in ballot_set.compared:
        if contest.rule.ranked:
            yield f"{contest.name} is ranked, and an unusual ranking can identify a ballot."
    yield from _in_groups(ballot_set, units)
    if not ballot_set.whole_batches:
        yield from _in_cards(ballot_set, units, batches)


def check_publishable(ballot_set: BallotSet, units: Units, batches: Iterable[Batch]) -> None:
    if current := ballot_set.open_round:
        raise RevealsVotes(
            f"Round {current.number} of {ballot_set.name} is open, and its boards must not be able "
            "to look up the records.",
            "Finish the round first, or export without the records.",
        )
    if danger := next(_dangers(ballot_set, units, batches), None):
        raise RevealsVotes(
            f"The records of {ballot_set.name} could show how someone voted. {danger}",
            "Export without the records.",
        )
