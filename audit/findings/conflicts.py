"""Where what counts is not what a board read on screen, because it was entered another way."""

from collections import Counter
from collections.abc import Iterator

from audit.contests.marks import UNDECIDED, Read
from audit.ledger.entries import TallyEntry
from audit.ledger.room import Paper
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet


def contests_in_conflict(current: Round, draw: int, paper: Paper) -> list[str]:
    """A correction made after the board last read the ballot settles the matter."""
    standing = current.ballots.get(draw, {})
    return [
        name
        for name, marks in (paper.outcome or {}).items()
        if name in standing
        and marks not in ((UNDECIDED,), standing[name].marks[name])
        and standing[name].corrected < paper.readings[-1].number
    ]


def tallies_in_doubt(
    ballot_set: BallotSet, current: Round, board: int
) -> Iterator[tuple[TallyEntry, Counter[Read]]]:
    """Yield each tally that has no room for what the board read on screen, with those readings.

    A correction made after the board's last reading settles the matter.
    """
    desk = ballot_set.room.desk(ballot_set.number, current.number, board)
    papers = desk.papers
    outcomes = [paper.outcome for paper in papers.values() if paper.outcome]
    own = {
        tally.contest: tally
        for tally in ballot_set.tallies
        if tally.round is current and tally.board == board and not tally.voided
    }
    for name, tally in own.items():
        read = Counter(outcome[name] for outcome in outcomes if name in outcome)
        whole = tally.counts if current.piles else current.counts[name]
        if tally.corrected < desk.latest and read - Counter[Read](dict(whole.items())):
            yield tally, read


def entries_in_conflict(ballot_set: BallotSet, contest: str) -> list[int]:
    """Return the entries of closed rounds that a board's readings contradict."""
    numbers = []
    for current in ballot_set.rounds_read(contest):
        for board in current.boards:
            if papers := ballot_set.room.desk(ballot_set.number, current.number, board).papers:
                doubted = tallies_in_doubt(ballot_set, current, board)
                numbers += [tally.number for tally, _ in doubted if tally.contest == contest]
                numbers += [
                    current.ballots[draw][contest].number
                    for draw, paper in papers.items()
                    if contest in contests_in_conflict(current, draw, paper)
                ]
    return sorted(numbers)
