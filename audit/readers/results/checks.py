"""Stage 10: whether a contest can be audited as it was read."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from audit.advice import Advice, Field
from audit.errors import Answer, AuditError, Question
from audit.names import fold, listed
from audit.readers.results import questions
from audit.readers.results.answers import Answers
from audit.readers.results.figures import ContestFigures
from audit.readers.results.labels import Kind
from audit.readers.results.lines import Part, votes_in
from audit.readers.results.meanings import label_questions
from audit.readers.results.parts import part_problems, pooled_districts
from audit.readers.results.party_lines import party_line_questions
from audit.readers.results.ranked import NotMostVotes
from audit.readers.results.ranked_signs import ranked_signs

_CHECK = Advice("Correct the results, or name the right columns with ", Field.COLUMN, ".")
_TOTAL_WORD = re.compile(r"(\b|_|sub)total", re.I)
_ROW_NUMBER = re.compile(r" \(row \d+\)$")


class Surroundings(NamedTuple):
    """What the rest of the results tell about a contest."""

    ballots: int | None  # Its own or, failing that, its area's.
    usual_votes: dict[Part, int]
    ordinary_parts: set[Part]
    customary_labels: set[str]
    has_districts: bool  # Whether any office has a contest in each district.


def problems(
    contest: ContestFigures, around: Surroundings, answers: Answers
) -> Iterator[AuditError]:
    """Yield what is wrong or in doubt. Each may be caused by an earlier one, so take the first."""
    yield from contest.contest.faults
    yield from ranked_signs(contest, answers)
    yield from questions.primary_questions(contest, answers)
    yield from contest.sums.problems
    yield from part_problems(contest.sums, around.ordinary_parts, answers)
    if around.has_districts:
        yield from pooled_districts(contest, answers)
    yield from party_line_questions(contest, answers)
    yield from questions.spare_column_questions(contest)
    yield from questions.title_questions(contest, answers)
    yield from questions.seat_questions(contest, around.ballots, around.usual_votes)
    yield from _total_too_small(contest)
    yield from label_questions(contest, around.customary_labels)
    yield from questions.none_of_them_questions(contest, answers)
    yield from _hidden_winner(contest)
    yield from _unplaced_votes(contest)
    yield from _odd_names(contest, answers)
    yield from _wrongly_marked(contest)
    yield from _one_person_twice(contest)
    yield from _wrong_majority(contest)
    yield from _too_many_votes(contest, around.ballots)


def _total_too_small(contest: ContestFigures) -> Iterator[AuditError]:
    kind = next(iter(contest.totals), None)
    if kind is None or contest.adds_up(kind) or contest.totals[kind] > contest.listed:
        return
    if kind is not Kind.TOTAL and (contest.seats or 1) > 1:
        return  # In a ward of several seats, these often count the papers.
    yield AuditError(
        f"its candidates have {contest.listed:,} votes, "
        f"but its {kind.value} are given as {contest.totals[kind]:,}.",
        _CHECK,
    )


def _hidden_winner(contest: ContestFigures) -> Iterator[AuditError]:
    for name, count in ((contest.lump_name, contest.lump), ("Write-ins", contest.write_ins)):
        if count and count >= contest.last_winners_votes:
            yield AuditError(
                f'"{name}" is nobody\'s total, and with {count:,} votes it may hide a winner.',
                "Give results by candidate. If a label is one candidate's name, say so with ",
                Field.TREAT,
                ".",
            )
    if not contest.votes:
        yield AuditError("no candidate has any votes.", "Give results by candidate.")


def _unplaced_votes(contest: ContestFigures) -> Iterator[AuditError]:
    rows = contest.contest.unplaced
    votes = votes_in(rows)
    if votes and votes + contest.write_ins + contest.lump >= contest.last_winners_votes:
        yield AuditError(
            f"{rows[0].where} does not say which contest it is in, and such rows have "
            f"{votes:,} votes, enough to hide a winner.",
            "Fill that in.",
        )


def _odd_names(contest: ContestFigures, answers: Answers) -> Iterator[AuditError]:
    candidates = contest.candidates()
    if len({fold(candidate.name) for candidate in candidates}) < len(candidates):
        yield AuditError("two candidates have the same name.", "Make their names differ.")
    totals = [who.name for who in contest.ranked if _TOTAL_WORD.search(who.name)]
    if len(totals) == len(contest.ranked):  # As in "Ash total" and "Birch total".
        return
    for name in totals:
        if fold(name) not in answers.treatments():
            yield Question(
                f'"{name}" looks like a total.',
                [
                    Answer("It is the total of the votes", Field.TREAT(f"{name}=total")),
                    Answer("It is a candidate", Field.TREAT(f"{name}=candidate")),
                ],
            )


def _wrongly_marked(contest: ContestFigures) -> Iterator[AuditError]:
    elected = [who for who in contest.ranked if who in contest.sums.elected]
    if not elected:
        return
    others = [contest.votes[who] for who in contest.ranked if who not in elected]
    if len(elected) != len(contest.winners) or contest.votes[elected[-1]] < max(others, default=0):
        yield NotMostVotes(
            f"the results mark {listed(who.name for who in elected)} as elected, but the most "
            f"votes went to {listed(who.name for who in contest.winners)}.",
            _CHECK,
            " If the contest is ranked, say so with ",
            Field.RANKED,
            ".",
        )


def _one_person_twice(contest: ContestFigures) -> Iterator[AuditError]:
    """In some places one person stands for two parties, and the two lines are added."""
    lines: Counter[str] = Counter()
    added: Counter[str] = Counter()
    for who in contest.losers:
        lines[fold(_ROW_NUMBER.sub("", who.name))] += 1
        added[fold(_ROW_NUMBER.sub("", who.name))] += contest.votes[who]
    for who in contest.ranked:
        name = _ROW_NUMBER.sub("", who.name)
        could_win = lines[fold(name)] > 1 and added[fold(name)] >= contest.last_winners_votes
        if could_win or (name != who.name and who in contest.winners):
            yield AuditError(
                f'"{name}" stands more than once, and wins or ties if that is one person.',
                "Add the rows together, or make the names differ.",
            )


def _wrong_majority(contest: ContestFigures) -> Iterator[AuditError]:
    majority = contest.sums.figure(Kind.MAJORITY)
    if majority is None or len(contest.sums.parts) > 1 or len(contest.winners) != 1:
        return
    runner_up = contest.votes[contest.losers[0]] if contest.losers else 0
    lead = contest.last_winners_votes - runner_up
    least = contest.last_winners_votes - max(runner_up, contest.lump)  # It may be in the lump.
    if not least <= majority <= lead:
        yield AuditError(
            f"its majority is given as {majority:,}, but the lead is {lead:,}.", _CHECK
        )


def _too_many_votes(contest: ContestFigures, ballots: int | None) -> Iterator[AuditError]:
    if ballots is None:
        return
    if max(contest.votes.values(), default=0) > ballots or contest.valid > contest.marks * ballots:
        yield AuditError(f"{contest.valid:,} votes cannot come from {ballots:,} ballots.", _CHECK)
