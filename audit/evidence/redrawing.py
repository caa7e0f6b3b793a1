"""Drawing every round again from the whole manifest, and holding the log to the result."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from audit.designs import design_of
from audit.errors import Mismatch
from audit.evidence.area_checks import check_area_boards, check_area_ends, check_extras
from audit.evidence.encoding import CsvDraft
from audit.evidence.formats import Files
from audit.evidence.recomparing import check_comparison
from audit.evidence.redrawing_seats import redraw_seats
from audit.ledger.manifest import Batch, digest_of
from audit.ledger.pulling import Pull, Pulls, missing_draws, pull_list
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.stats.comparison.units import Units

# Gives a set's batches. The sets are asked for in order, and each only once.
BatchesOf = Callable[[BallotSet], Iterable[Batch]]
RecordsOf = Callable[[BallotSet], Units | None]  # A comparison's, where they are at hand.

_BATCHES_AT_ONCE = 2_000


class _Walk:
    """One pass down a manifest, which may be too long to hold. It keeps the batches drawn from."""

    def __init__(self, numbers: Iterable[int], *, keep_sizes: bool) -> None:
        self._ahead = sorted(numbers, reverse=True)
        self._drawn_from: list[Batch] = []
        self._before: list[int] = []  # The ballots before each of those.
        self._keep_sizes = keep_sizes
        self.sizes: list[int] = []  # Of the batches that are not empty.
        self.batches = self.ballots = self.least = 0

    def down(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            before = self.ballots
            self.batches += 1
            self.ballots += batch.ballots
            if batch.ballots < self.least:
                self.least = batch.ballots
            if self._keep_sizes and batch.ballots:
                self.sizes.append(batch.ballots)
            if self._ahead and self._ahead[-1] <= self.ballots:
                self._drawn_from.append(batch)
                self._before.append(before)
                while self._ahead and self._ahead[-1] <= self.ballots:
                    self._ahead.pop()
            yield batch

    def locate(self, numbers: Sequence[int]) -> Iterator[tuple[Batch, int]]:
        places = ((bisect_left(self._before, number) - 1, number) for number in numbers)
        return ((self._drawn_from[i], number - self._before[i]) for i, number in places)


def _check_boards(read: Round, pulls: Iterable[Pull]) -> None:
    for pull in pulls:
        for entry in read.ballots.get(pull.draw, {}).values():
            if entry.board != pull.board:
                raise Mismatch(f"Entry {entry.number} is of another board's ballot.")


def _redraw_set(ballot_set: BallotSet, batches: Iterable[Batch], records_of: RecordsOf) -> Pulls:
    drawn = {each: design_of(ballot_set).numbers(each) for each in ballot_set.rounds}
    ballots = (
        n for each, numbers in drawn.items() for n in each.first_ballots or (*numbers, *each.extras)
    )
    firsts = [part.first for part in ballot_set.areas.values() if part.listed]
    walk = _Walk([*ballots, *firsts], keep_sizes=ballot_set.whole_batches)
    if digest_of(walk.down(batches)) != ballot_set.set_up.batches_sha256:
        raise Mismatch(f"The batches of {ballot_set.name} are not those frozen at set-up.")
    totals = ballot_set.batches, ballot_set.listed_ballots
    if (walk.batches, walk.ballots) != totals or walk.least < 0:
        raise Mismatch(f"The batches of {ballot_set.name} do not add up to its set-up's totals.")
    check_area_ends(ballot_set, walk.locate(firsts))
    if ballot_set.compares:
        check_comparison(ballot_set, walk.sizes, records_of(ballot_set))
    pulls = {}
    for each, numbers in drawn.items():
        if each.seed and each.missing != set(missing_draws(ballot_set, each, numbers)):
            raise Mismatch(f"Round {each.number}'s seed picks other ballots past the manifest.")
        listed = pull_list(ballot_set, each, numbers, walk.locate)
        _check_boards(each, listed)
        check_area_boards(ballot_set, each, listed)
        check_extras(ballot_set, each, listed)
        pulls[ballot_set.number, each.number] = listed
    return pulls


def redraw(audit: Audit, batches_of: BatchesOf, records_of: RecordsOf) -> Pulls:
    pulls: dict[tuple[int, int], Sequence[Pull]] = {}
    for ballot_set in audit.sets:
        pulls |= _redraw_set(ballot_set, batches_of(ballot_set), records_of)
    if audit.parliament:
        redraw_seats(audit.parliament, {seat: records_of(seat) for seat in audit.sets})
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
