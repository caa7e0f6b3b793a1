"""The batches that boards found mixed in. The log has only their numbers as units."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from audit.contests.marks import BatchCount
from audit.ledger.manifest import Batch
from audit.ledger.state import BallotSet

Mixed = Mapping[tuple[int, int], Batch]  # By the numbers of set and unit.


def noting_mixed(
    mixed: dict[tuple[int, int], Batch], batches_of: Callable[[BallotSet], Iterable[Batch]]
) -> Callable[[BallotSet], Iterator[Batch]]:
    """Keep those batches as the manifest goes by, since it is read only once."""

    def noted(ballot_set: BallotSet) -> Iterator[Batch]:
        wanted, unit = _units_mixed_in(ballot_set), 0
        for batch in batches_of(ballot_set):
            if batch.ballots:
                unit += 1
                if unit in wanted:
                    mixed[ballot_set.number, unit] = batch
            yield batch

    return noted


def _units_mixed_in(ballot_set: BallotSet) -> set[int]:
    return {
        unit
        for each in ballot_set.rounds
        for draw in each.ballots
        for read in each.marks_on(draw).values()
        if isinstance(read, BatchCount)
        for unit in read.mixed_with
    }
