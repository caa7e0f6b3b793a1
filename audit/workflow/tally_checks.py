"""The slips in a tally that the rules of the log would let through."""

from collections import Counter

from audit.advice import Field, Part
from audit.contests.contest import Contest
from audit.contests.marks import MISSING, UNDECIDED, Marks, by_votes, show_counts, votes_on
from audit.errors import AuditError
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.workflow.audit_file import Writer

_SIZE = Field.SIZE("N")


def check_stands_alone(contest: Contest, counts: Counter[Marks], size: Part = _SIZE) -> None:
    """Refuse a tally that sets its round's size, unless it plainly holds the whole round."""
    if contest.votes_allowed > 1:
        raise AuditError(
            "A voter has several votes here, so the counts do not say how many ballots were read.",
            "Give that number, with ",
            size,
            ". Count whole ballots by their combination of votes, as in Ash+Birch=12.",
        )
    expected = contest.choices if contest.write_ins else contest.names
    if absent := [name for name in expected if (name,) not in counts]:
        raise AuditError(
            "Half a tally could confirm a wrong result.",
            f"Give a count for {listed(absent)} too, even if it is 0. Or say how many ballots "
            "the whole round has, with ",
            size,
            ".",
        )


def without_missing(current: Round, counts: Counter[Marks], room: int) -> Counter[Marks]:
    """Draws past the manifest's end count by themselves: take them out of a tally that has them."""
    missing = len(current.missing)
    if missing and counts[MISSING,] >= missing and counts.total() == room + missing:
        return counts - Counter({(MISSING,): missing})
    return counts


def check_not_repeated(ballot_set: BallotSet, contest: Contest, counts: Counter[Marks]) -> None:
    """Compare by votes, and with whole rounds too: the same ballots may be typed another way."""
    name, votes = contest.name, by_votes(contest, counts)
    earlier = [
        *(
            (f"Entry {e.number}", e.counts)
            for e in ballot_set.tallies
            if e.contest == name and not e.voided
        ),
        *((f"Round {r.number}", r.counts[name]) for r in ballot_set.rounds_read(name)),
    ]
    for which, other in earlier:
        if by_votes(contest, other) == votes:
            raise AuditError(
                f"{which} is the same tally ({show_counts(other)}).",
                "If these really are other ballots, say so with ",
                Field.AGAIN,
                ".",
            )


def check_fits_readings(
    ballot_set: BallotSet, current: Round, contest: Contest, board: int, counts: Counter[Marks]
) -> None:
    """Refuse a tally that leaves no room for what its board has read on screen."""
    read: Counter[Marks] = Counter()
    for paper in ballot_set.room.desk(ballot_set.number, current.number, board).papers.values():
        marks = (paper.outcome or {}).get(contest.name)
        # A signed reading became an entry, which was voided if a tally can take its place.
        if isinstance(marks, tuple) and marks != (UNDECIDED,) and not paper.signed:
            read[marks] += 1
    tallied = counts if current.piles else current.counts[contest.name]
    # By votes, since a sheet's "overvote" is the screen's Ash + Birch.
    short = by_votes(contest, read) - by_votes(contest, tallied)
    if short.total() > current.pile(board) - current.entered_by(contest.name, board):
        lacking = {marks: n for marks, n in read.items() if votes_on(contest, marks) in short}
        raise AuditError(
            f"Board {board} has already read {show_counts(lacking)} on screen, and this tally "
            "has fewer.",
            "Check that it is this board's sheet, and that each count is beside the right name. "
            "If the tally is right, have the board enter the misread ballots again on its "
            "screens, and then enter the tally.",
        )


def check_own_ballots(
    writer: Writer, ballot_set: BallotSet, current: Round, board: int, tallied: int
) -> None:
    """Where sets share a list, a board may have tallied all of it for one set's contest."""
    if not (ballot_set.shares_areas and current.seed):
        return
    own = writer.by_place(ballot_set, current)
    others = {
        place: other.name
        for other in writer.audit.sets_sharing(ballot_set)
        for read in other.rounds
        if read.seed == current.seed
        for place, pull in writer.by_place(other, read).items()
        if pull.board == board and place not in own
    }
    if others:
        raise AuditError(
            f"Board {board} has {current.pile(board):,} ballots to enter for {ballot_set.name}, "
            f"and the tally adds up to {tallied:,}. Another {len(others):,} on its list were drawn "
            f"only for {listed(dict.fromkeys(others.values()))}.",
            "Leave those out of this tally, or enter each ballot by its draw number.",
        )
