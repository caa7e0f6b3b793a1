"""The boards' papers for a round. They never show the risk, or anything that the count said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from audit.contests.contest import Contest
from audit.contests.marks import BLANK, UNDECIDED
from audit.ledger.pulling import NO_BOARD, Pull, Pulls
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.reports.counting_sheets import (
    CountingSheet,
    outcome_words,
    stack_sheet,
    tally_sheet,
    tick_sheet,
    word_for,
)
from audit.reports.pages import render

_CONTESTS_ON_A_SHEET = 4  # Columns to write in, beside where the ballot is.
_STROKES_ON_A_LINE = 50
_LONGEST_PLACE = 36  # Letters in the columns that name a batch.

SetRound = tuple[BallotSet, Round]


class PrintedBallot(NamedTuple):
    """One line of a pull list. Several sets may have drawn the ballot."""

    draws: Mapping[Round, Pull]

    @property
    def pull(self) -> Pull:
        return next(iter(self.draws.values()))

    @property
    def contests(self) -> list[str]:
        return [name for each in self.draws for name in each.awaited]


class TallyPaper(NamedTuple):
    sheet: CountingSheet
    total: int

    @property
    def needs_room(self) -> bool:
        """Whether one line may get more strokes than fit across it. Empty lines share them out."""
        has_empty_lines = ("", "") in self.sheet.lines
        return self.total > _STROKES_ON_A_LINE and not has_empty_lines


@dataclass(frozen=True)
class BoardPapers:
    """One board's part of the papers."""

    number: int
    rounds: Sequence[SetRound]  # Those in which it has ballots.
    ballots: Sequence[PrintedBallot]  # None where officials pick them.

    @property
    def size(self) -> int:
        return len(self.ballots) or sum(each.pile(self.number) for _, each in self.rounds)

    @cached_property
    def areas(self) -> list[str]:
        return [*dict.fromkeys(each.pull.area for each in self.ballots if each.pull.area)]

    @cached_property
    def contests(self) -> list[Contest]:
        return [own.contests[name] for own, each in self.rounds for name in each.awaited]

    @cached_property
    def sheets(self) -> list[CountingSheet]:
        whole = self.rounds[0][0].whole_batches
        return list(map(stack_sheet if whole else tick_sheet, self.contests))

    def _may_tally(self, ballot_set: BallotSet, current: Round) -> bool:
        """A tally is of the board's whole share of one set, and could not keep an extra apart."""
        if ballot_set.compares or current.seed is None:
            return not ballot_set.compares
        if current.extras and not current.area_boards:
            return False
        own = [each.draws[current] for each in self.ballots if current in each.draws]
        return len(own) == current.pile(self.number) and all(
            pull.board == self.number and pull.draw in current.sample_draws for pull in own
        )

    @cached_property
    def grids(self) -> list[CountingSheet]:
        """The ranked contests, for which each ballot gets a grid."""
        return [each for each in self.sheets if each.ranks and self.ballots]

    @cached_property
    def tallies(self) -> list[TallyPaper]:
        return [
            TallyPaper(tally_sheet(own.contests[name], total), total)
            for own, each in self.rounds
            if self._may_tally(own, each) and (total := each.pile(self.number))
            for name in each.awaited
            if not (self.ballots and own.contests[name].rule.ranked)
        ]

    @cached_property
    def written_in(self) -> list[Sequence[CountingSheet]]:
        """The contests that have a column on each copy of the pull list."""
        sheets = [each for each in self.sheets if not each.ranks]
        all_tallied = len(sheets) == len(self.tallies)
        many = len(sheets) > _CONTESTS_ON_A_SHEET
        if not sheets or self.rounds[0][0].whole_batches or (many and all_tallied):
            return [()]  # They have sheets of their own.
        starts = range(0, len(sheets), _CONTESTS_ON_A_SHEET)
        return [sheets[start : start + _CONTESTS_ON_A_SHEET] for start in starts]

    @property
    def ways_to_record(self) -> list[str]:
        """The places in these papers that have room for what a ballot shows."""
        ways = {
            "on its line of the pull list": self.ballots and self.written_in[0],
            "in its own grid": self.grids,
            "on the tally sheet": self.tallies,
        }
        return [words for words, printed in ways.items() if printed]

    @cached_property
    def has_long_places(self) -> bool:
        parts = (*self.rounds[0][0].places, "name")
        batches = {each.pull.batch for each in self.ballots}
        lengths = (sum(len(getattr(batch, part)) for part in parts) for batch in batches)
        return max(lengths, default=0) > _LONGEST_PLACE

    @cached_property
    def imprinted(self) -> bool:
        return any(each.pull.imprinted for each in self.ballots)

    @property
    def outcome_words(self) -> list[tuple[str, str]]:
        return outcome_words(self.contests)

    @cached_property
    def undecided(self) -> str:
        return word_for(UNDECIDED, self.contests)

    @cached_property
    def blank(self) -> str:
        return word_for(BLANK, self.contests)


def shared_out(rounds: Sequence[SetRound], ballots: Sequence[PrintedBallot]) -> list[BoardPapers]:
    by_board: dict[int, list[PrintedBallot]] = {}
    for ballot in ballots:
        by_board.setdefault(ballot.pull.board, []).append(ballot)
    by_board.pop(NO_BOARD, None)
    boards = []
    for number, own in sorted(by_board.items()):
        drawing = {each for ballot in own for each in ballot.draws}
        boards.append(BoardPapers(number, [pair for pair in rounds if pair[1] in drawing], own))
    return boards


def render_boards(
    audit: Audit,
    title: str,
    rounds: Sequence[SetRound],
    boards: Sequence[BoardPapers],
    sign_ins: Mapping[int, Markup] | None = None,
    unlisted: Sequence[Pull] = (),
) -> str:
    """Return the page to print. `sign_ins` is HTML for each board's front sheet."""
    return render(
        "papers.html",
        audit=audit,
        title=title,
        rounds=rounds,
        boards=boards,
        unlisted=unlisted,
        sign_ins=sign_ins or {},
    )


def render_papers(
    audit: Audit,
    ballot_set: BallotSet,
    current: Round,
    pulls: Sequence[Pull],
    sign_ins: Mapping[int, Markup] | None = None,
) -> str:
    """Return one set's papers for a round."""
    rounds = [(ballot_set, current)]
    if current.seed:
        boards = shared_out(rounds, [PrintedBallot({current: pull}) for pull in pulls])
    else:
        boards = [BoardPapers(number, rounds, ()) for number in current.boards]
    unlisted = [pull for pull in pulls if pull.board == NO_BOARD]
    return render_boards(audit, ballot_set.title, rounds, boards, sign_ins, unlisted)


def render_second_readings(audit: Audit, ballot_set: BallotSet, pulls: Pulls) -> str:
    """Return a sheet for each draw that waits to be read again. It shows no earlier reading."""
    sheet_for = stack_sheet if ballot_set.whole_batches else tick_sheet
    asked = {draw for draw, each in ballot_set.second_readings.items() if each.marks is None}
    waiting = [
        (pull, [sheet_for(ballot_set.contests[name]) for name in each.marks_on(pull.draw)])
        for each in ballot_set.rounds
        for pull in pulls[ballot_set.number, each.number]
        if pull.draw in asked
    ]
    return render(
        "second_readings.html",
        audit=audit,
        ballot_set=ballot_set,
        waiting=waiting,
        blank=word_for(BLANK, list(ballot_set.contests.values())),
    )
