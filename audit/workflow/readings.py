"""One ballot's readings, as they are given in words."""

from collections.abc import Mapping, Sequence

from audit.advice import Action
from audit.contests.marks import MISSING, BatchCount, Read
from audit.contests.words import outcome_called, parse_marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.workflow.audit_file import AuditFile
from audit.workflow.batches import count_of
from audit.workflow.recording import round_to_enter


def readings_given(
    ballot_set: BallotSet, current: Round, given: Sequence[tuple[str | None, str]]
) -> dict[str, Read]:
    """Return the marks by contest. A contest need not be named if only one could be meant."""
    if ballot_set.whole_batches and any(outcome_called(words) != MISSING for _, words in given):
        raise AuditError("This audit counts whole batches.", "Give each candidate's count.")
    if not given:
        raise AuditError("No reading is given.", "For a ballot with no mark, enter blank.")
    readings: dict[str, Read] = {}
    for name, words in given:
        any_will_do = len(current.awaited) == 1 or outcome_called(words) == MISSING
        if name is None and any_will_do:
            name = current.awaited[0]
        contest = ballot_set.find_contest(name)
        if contest.name in readings:
            raise AuditError(f"{contest.title} is given twice.", "Join its marks with +.")
        readings[contest.name] = parse_marks(contest, words)
    return readings


def pull_to_enter(
    file: AuditFile, ballot_set: BallotSet, draw: int, board: int | None = None
) -> Pull | None:
    """Return a ballot of the open round, unless the officials pick them by their own means."""
    with file.reading() as view:
        pull = view.pulls(ballot_set, round_to_enter(ballot_set)).get(draw)
    if pull and board not in (None, pull.board):
        raise AuditError(
            f"Draw {draw} is not on board {board}'s list.",
            "Check its number. For the pull list, use ",
            Action.DRAW,
            ".",
        )
    return pull


def awaiting_second_reading(file: AuditFile, set_name: str | None) -> list[tuple[Round, Pull]]:
    """Return what is to be pulled again. It holds neither a record nor a first reading."""
    with file.reading() as view:
        ballot_set = view.audit.find_set(set_name)
        draws = [draw for draw, each in ballot_set.second_readings.items() if each.marks is None]
        return [
            (current, view.pulls(ballot_set, current)[draw])
            for draw in draws
            if (current := ballot_set.round_of(draw))
        ]


def mixed_before(current: Round, draw: int) -> tuple[int, ...]:
    """Return the batches that a drawn one was found mixed with. Each count of it covers them."""
    counts = (read for read in current.marks_on(draw).values() if isinstance(read, BatchCount))
    return next((count.mixed_with for count in counts), ())


def not_awaited(draw: int) -> AuditError:
    return AuditError(f"Draw {draw} does not wait for a second reading.", "Check its number.")


def second_reading_given(
    file: AuditFile,
    set_name: str | None,
    draw: int,
    given: Sequence[tuple[str | None, str | Mapping[str, int]]],
) -> dict[str, Read]:
    """Return a second reading by contest, from a ballot's words or a batch's counts."""
    waiting = {each[1].draw: each for each in awaiting_second_reading(file, set_name)}
    if draw not in waiting:
        raise not_awaited(draw)
    current, pull = waiting[draw]
    with file.reading() as view:
        ballot_set = view.audit.find_set(set_name)
        words = [(name, read) for name, read in given if isinstance(read, str)]
        readings = readings_given(ballot_set, current, words) if words else {}
        for name, read in given:
            if not isinstance(read, str):
                contest, mixed = ballot_set.find_contest(name), mixed_before(current, draw)
                readings[contest.name] = count_of(
                    view, ballot_set, pull, contest, list(read.items()), mixed_with=mixed
                )
    return readings
