"""Drawing every round again from the whole manifest, and holding the log to the result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from audit.designs import design_of
from audit.errors import Mismatch
from audit.evidence.encoding import CsvDraft
from audit.evidence.formats import Files
from audit.ledger.manifest import Batch, digest_of
from audit.ledger.pulling import Pull, Pulls, missing_draws, pull_list
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet

# Gives a set's batches. The sets are asked for in order, and each only once.
BatchesOf = Callable[[BallotSet], Iterable[Batch]]

_BATCHES_AT_ONCE = 2_000


class _Walk:
    """One pass down a manifest, which may be too long to hold. It keeps the batches drawn from."""

    def __init__(self, numbers: Iterable[int]) -> None:
        self._ahead = sorted(numbers, reverse=True)
        self._homes: dict[int, tuple[Batch, int]] = {}  # Each batch, and the ballots before it.
        self.batches = self.ballots = self.least = 0

    def down(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            home = batch, self.ballots
            self.batches += 1
            self.ballots += batch.ballots
            if batch.ballots < self.least:
                self.least = batch.ballots
            while self._ahead and self._ahead[-1] <= self.ballots:
                self._homes[self._ahead.pop()] = home
            yield batch

    def locate(self, numbers: Sequence[int]) -> list[tuple[Batch, int]]:
        homes = zip(numbers, map(self._homes.__getitem__, numbers), strict=True)
        return [(batch, number - before) for number, (batch, before) in homes]


def _check_boards(read: Round, pulls: Iterable[Pull]) -> None:
    for pull in pulls:
        for entry in read.ballots.get(pull.draw, {}).values():
            if entry.board != pull.board:
                raise Mismatch(f"Entry {entry.number} is of another board's ballot.")


def _redraw_set(ballot_set: BallotSet, batches: Iterable[Batch]) -> Pulls:
    drawn = {each: design_of(ballot_set).numbers(each) for each in ballot_set.rounds}
    walk = _Walk(number for numbers in drawn.values() for number in numbers)
    if digest_of(walk.down(batches)) != ballot_set.set_up.batches_sha256:
        raise Mismatch(f"The batches of {ballot_set.name} are not those frozen at set-up.")
    totals = ballot_set.batches, ballot_set.listed_ballots
    if (walk.batches, walk.ballots) != totals or walk.least < 0:
        raise Mismatch(f"The batches of {ballot_set.name} do not add up to its set-up's totals.")
    pulls = {}
    for each, numbers in drawn.items():
        if each.seed and each.missing != set(missing_draws(ballot_set, each, numbers)):
            raise Mismatch(f"Round {each.number}'s seed picks other ballots past the manifest.")
        listed = pull_list(ballot_set, each, numbers, walk.locate)
        _check_boards(each, listed)
        pulls[ballot_set.number, each.number] = listed
    return pulls


def redraw(audit: Audit, batches_of: BatchesOf) -> Pulls:
    pulls: dict[tuple[int, int], Sequence[Pull]] = {}
    for ballot_set in audit.sets:
        pulls |= _redraw_set(ballot_set, batches_of(ballot_set))
    return pulls


def copied_to(table: CsvDraft, files: Files, batches_of: BatchesOf) -> BatchesOf:
    """Return the same batches, which fill in their table as they go by."""

    def copying(ballot_set: BallotSet) -> Iterator[Batch]:
        number, batches = ballot_set.number, iter(batches_of(ballot_set))
        while part := list(islice(batches, _BATCHES_AT_ONCE)):
            table.add([files.batch_row(number, batch) for batch in part])
            yield from part

    table.add([files.BATCH_HEADER])
    return copying
