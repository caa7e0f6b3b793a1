"""Drawing every round again from the whole manifest, and holding the log to the result."""

from collections.abc import Mapping, Sequence
from functools import partial

from audit.designs import design_of
from audit.errors import Mismatch
from audit.ledger.manifest import Batch, digest_of, locate_in
from audit.ledger.pulling import Pull, Pulls, missing_draws, pull_list
from audit.ledger.state import Audit, BallotSet

Batches = Mapping[int, Sequence[Batch]]  # By the set's number.


def _check_batches(ballot_set: BallotSet, batches: Sequence[Batch]) -> None:
    if digest_of(batches) != ballot_set.set_up.batches_sha256:
        raise Mismatch(f"The batches of {ballot_set.name} are not those frozen at set-up.")
    counts = [batch.ballots for batch in batches]
    totals = ballot_set.batches, ballot_set.listed_ballots
    if (len(counts), sum(counts)) != totals or min(counts) < 0:
        raise Mismatch(f"The batches of {ballot_set.name} do not add up to its set-up's totals.")


def redraw(audit: Audit, batches: Batches) -> Pulls:
    pulls: dict[tuple[int, int], list[Pull]] = {}
    for ballot_set in audit.sets:
        own = batches.get(ballot_set.number, ())
        _check_batches(ballot_set, own)
        for each in ballot_set.rounds:
            numbers = design_of(ballot_set).numbers(each)
            if each.seed and each.missing != set(missing_draws(ballot_set, each, numbers)):
                raise Mismatch(f"Round {each.number}'s seed picks other ballots past the manifest.")
            listed = pull_list(ballot_set, each, numbers, partial(locate_in, own))
            for pull in listed:
                for entry in each.ballots[pull.draw].values() if pull.draw in each.ballots else ():
                    if entry.board != pull.board:
                        raise Mismatch(f"Entry {entry.number} is of another board's ballot.")
            pulls[ballot_set.number, each.number] = listed
    if len(batches) != len(audit.sets):
        raise Mismatch("There are batches for a set of ballots that the log does not have.")
    return pulls
