"""Entering a board's count of a whole batch."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from audit.advice import Action, Field
from audit.contests.contest import Contest
from audit.contests.marks import MISSING, BatchCount, Read
from audit.errors import AuditError
from audit.ledger.chain import Event
from audit.ledger.manifest import Batch, batch_starts
from audit.ledger.pulling import Pull, batch_place
from audit.ledger.state import BallotSet
from audit.names import fold, listed, quoted, unknown
from audit.workflow.audit_file import AuditFile, View
from audit.workflow.counts import Given, count_given, marks_given
from audit.workflow.recording import log_ballot, round_to_enter

# Batches often differ from the manifest by a few papers. Far more is a digit dropped or doubled.
_FEW, _SOME = 5, Fraction(1, 10)


def batch_count(
    contest: Contest,
    given: Given,
    *,
    listed_ballots: int,
    papers: int | None = None,
    mixed_with: Sequence[int] = (),
) -> Read:
    """Return one contest's count in a batch. `papers` is the board's own count of them."""
    if len(given) == 1 and marks_given(contest, given[0][0]) == (MISSING,):
        if given[0][1] not in (1, listed_ballots):
            raise AuditError(
                "Only a whole batch can be entered as not found.",
                "Count the papers that are there. Any that it lacks count against the winner.",
            )
        return (MISSING,)
    count = count_given(contest, given, papers)
    if absent := [name for name in contest.names if name not in count.votes]:
        raise AuditError(f"Give a count for {listed(absent)} too, even if it is 0.")
    counted = count.ballots + count.lost
    if papers is None and abs(counted - listed_ballots) > listed_ballots * _SOME + _FEW:
        raise AuditError(
            f"The count adds up to {counted:,} papers, and the manifest lists {listed_ballots:,}.",
            "Check it. If it is right, state the number of papers with ",
            Field.BALLOTS("N"),
            ".",
        )
    return BatchCount(
        votes=tuple(sorted((name, n) for name, n in count.votes.items() if n)),
        ballots=counted,
        blank=count.blank,
        undecided=count.lost,
        unused=count.unused,
        mixed_with=tuple(sorted(mixed_with)),
    )


def _named(batches: Mapping[int, Batch], typed: str, what: str) -> int:
    """Return the one batch that has this name or this whole place, by its key."""
    key = fold(typed)
    found = [
        n for n, batch in batches.items() if key in (fold(batch.name), fold(batch_place(batch)))
    ]
    if not found:
        raise unknown(typed, [batch.name for batch in batches.values()], what)
    if len(found) > 1:
        places = quoted(batch_place(batches[n]) for n in found[:10])
        raise AuditError(f'"{typed}" fits more than one {what}.', f"Write {places}.")
    return found[0]


def find_mixed(
    view: View, ballot_set: BallotSet, area: str, names: Sequence[str | int]
) -> dict[int, Batch]:
    """Return batches of the manifest that were found mixed in, by their numbers as units."""
    if not names:
        return {}
    with view.stored() as stored:
        every = stored.batches(ballot_set.number, ballot_set.set_up.batches_sha256)
        stacks = [batch for batch in every if batch.ballots]
    part, places = ballot_set.areas.get(area), zip(stacks, batch_starts(stacks), strict=True)
    units = {
        number: batch
        for number, (batch, first) in enumerate(places, 1)
        if ballot_set.area_at(first) == part  # Batches are mixed only where they are kept together.
    }
    numbers = [name if isinstance(name, int) else _named(units, name, "batch") for name in names]
    return {number: units[number] for number in numbers}


def count_of(
    view: View,
    ballot_set: BallotSet,
    pull: Pull,
    contest: Contest,
    given: Given,
    *,
    papers: int | None = None,
    mixed_with: Sequence[str | int] = (),
) -> Read:
    """Return a drawn batch's count. It covers any batches that it was found mixed with."""
    mixed = find_mixed(view, ballot_set, pull.area, mixed_with)
    listed_ballots = pull.batch.ballots + sum(batch.ballots for batch in mixed.values())
    return batch_count(
        contest, given, listed_ballots=listed_ballots, papers=papers, mixed_with=list(mixed)
    )


def record_batch(
    file: AuditFile,
    batch: str | int,
    given: Given,
    *,
    contest: str | None = None,
    papers: int | None = None,
    mixed_with: Sequence[str] = (),
    set_name: str | None = None,
    area: str | None = None,
    by: str | None = None,
) -> Event:
    """Enter one contest's count in a drawn batch, given by its name or its draw."""
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name, contest, area)
        if not ballot_set.whole_batches:
            raise AuditError("This audit draws single ballots.", "Leave out ", Field.BATCH, ".")
        current = round_to_enter(ballot_set)
        pulls = writer.pulls(ballot_set, current)
        if not pulls:
            raise AuditError(
                f"Round {current.number} waits for its dice.",
                "Give them with ",
                Action.SEED("DIGITS"),
                ".",
            )
        drawn = {
            draw: pull.batch
            for draw, pull in pulls.items()
            if area is None or pull.area == writer.audit.find_area(area).name
        }
        draw = batch if isinstance(batch, int) else _named(drawn, batch, "batch of this round")
        if draw not in drawn:
            raise AuditError(f"Draw {draw} is not on the pull list of round {current.number}.")
        if contest is None and len(current.awaited) == 1:
            contest = current.awaited[0]
        chosen = ballot_set.find_contest(contest)
        count = count_of(
            writer, ballot_set, pulls[draw], chosen, given, papers=papers, mixed_with=mixed_with
        )
        return log_ballot(writer, ballot_set, draw, {chosen.name: count})
