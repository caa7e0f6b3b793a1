"""Finding a ballot by its draw number, where more than one set may have drawn it."""

from collections.abc import Sequence
from typing import NamedTuple

from audit.advice import Action, Field
from audit.contests.marks import MISSING, Read
from audit.contests.words import outcome_called
from audit.errors import AuditError
from audit.ledger.areas import BOARDS_TO_AN_AREA
from audit.ledger.chain import Event
from audit.ledger.entries import BallotEntry
from audit.ledger.pulling import Pull
from audit.ledger.state import BallotSet
from audit.names import fold, listed, pick
from audit.workflow.areas import Errand, SetDraw, errand_of, record_errand
from audit.workflow.audit_file import AuditFile, View
from audit.workflow.readings import readings_given


class OtherReading(NamedTuple):
    """What the same ballot was entered as, for a contest of another set."""

    contest: str
    entry: int
    read: Read


def _drawn(view: View, ballot_set: BallotSet, draw: int) -> SetDraw | None:
    read = ballot_set.round_of(draw)
    pull = view.pulls(ballot_set, read).get(draw) if read else None
    return SetDraw(ballot_set, read, pull) if read and pull else None


def _area_of(view: View, draw: int, set_name: str | None, contest: str | None) -> str:
    """Each ward has a draw 17, so a number alone will do only where the sets share their areas."""
    audit = view.audit
    if set_name or contest:
        named = audit.find_set(set_name, contest)
        if (own := _drawn(view, named, draw)) and own.pull.area:
            return own.pull.area
        sets, among = audit.sets_sharing(named), set(named.areas)
    else:
        sets, among = audit.sets, set(audit.areas)
    found = [own for each in sets if (own := _drawn(view, each, draw)) and own.pull.area in among]
    if not found:
        raise AuditError(f"Draw {draw} is not on a pull list.", "Check its number.")
    # The seats of a majority number their draws as one list.
    is_one_list = audit.parliament or set(sets) <= set(audit.sets_sharing(found[0].ballot_set))
    if len(found) > 1 or not is_one_list:
        raise AuditError(
            "Each area has a list of its own.",
            f"Say whose draw {draw} this is, with ",
            Field.AREA("NAME"),
            ".",
        )
    return found[0].pull.area


def errand_meant(
    view: View, draw: int, set_name: str | None, contest: str | None, area: str | None
) -> Errand | None:
    """Return the ballot with this number on an area's list, or None if its set has no areas."""
    audit = view.audit
    audit.check_frozen()
    if area is None and not all(each.areas for each in audit.sets):
        ballot_set = audit.find_set(set_name, contest)
        if not ballot_set.areas:
            return None
    return errand_of(view, audit.find_area(area or _area_of(view, draw, set_name, contest)), draw)


def draw_in_set(
    view: View, draw: int, set_name: str | None, contest: str | None, area: str | None
) -> tuple[BallotSet, int]:
    """Return the set that is meant, and its own number for a draw on an area's list."""
    errand = errand_meant(view, draw, set_name, contest, area)
    if errand is None:
        return view.audit.find_set(set_name, contest), draw
    first = errand.draws[0]
    if not set_name and not contest:
        return first.ballot_set, draw
    named = view.audit.find_set(set_name, contest, first.pull.area)
    for each in (first, *twins_of(view, first.ballot_set, first.pull)):
        if each.ballot_set is named:
            return named, each.pull.draw
    raise AuditError(f"Draw {draw} was not drawn for {named.name}.", "Check its number.")


def twins_of(view: View, ballot_set: BallotSet, pull: Pull) -> list[SetDraw]:
    """Return the other sets' draws of the same ballot, in any round."""
    if not pull.area or not ballot_set.shares_areas:
        return []
    return [
        SetDraw(other, read, twin)
        for other in view.audit.sets_in(view.audit.areas[pull.area])
        if other is not ballot_set
        for read in other.rounds
        if (twin := view.by_place(other, read).get((pull.area, pull.in_area)))
    ]


def other_readings(view: View, ballot_set: BallotSet, draw: int) -> list[OtherReading]:
    drawn = _drawn(view, ballot_set, draw)
    return [
        OtherReading(name, entry.number, entry.marks[name])
        for twin in (twins_of(view, ballot_set, drawn.pull) if drawn else ())
        for name, entry in twin.round.ballots.get(twin.pull.draw, {}).items()
    ]


def same_ballot(file: AuditFile, number: int) -> list[OtherReading]:
    """Return what other sets hold for an entry's ballot. Correcting it does not change them."""
    with file.reading() as view:
        entry = view.audit.entries.get(number)
        if not isinstance(entry, BallotEntry):
            return []
        return other_readings(view, entry.ballot_set, entry.draw)


def entry_for(file: AuditFile, number: int, contest: str | None) -> int:
    """Return the entry that holds this contest, on the ballot of the entry given."""
    others = same_ballot(file, number) if contest else []
    return next(
        (each.entry for each in others if fold(each.contest) == fold(contest or "")), number
    )


def _readings(errand: Errand, given: Sequence[tuple[str | None, str]]) -> dict[str, Read]:
    homes = {name: each for each in errand.draws for name in each.round.contests}
    by_set: dict[BallotSet, list[tuple[str | None, str]]] = {}
    for typed, words in given:
        if typed is None and len(errand.contests) > 1 and outcome_called(words) != MISSING:
            raise AuditError(
                f"Draw {errand.pull.draw} is read for {listed(errand.contests)}.",
                "Give each contest with its marks, or name one with ",
                Field.CONTEST("NAME"),
                ".",
            )
        name = pick(typed or errand.contests[0], dict.fromkeys(homes, ()), "contest of this draw")
        by_set.setdefault(homes[name].ballot_set, []).append((name, words))
    readings: dict[str, Read] = {}
    for each in errand.draws:
        if each.ballot_set in by_set or not given:
            readings |= readings_given(each.ballot_set, each.round, by_set.get(each.ballot_set, ()))
    return readings


def record_on_list(
    file: AuditFile,
    errand: Errand,
    given: Sequence[tuple[str | None, str]],
    *,
    board: int | None = None,
    note: str = "",
    by: str | None = None,
) -> list[Event]:
    """Enter one ballot from its words. Each set that drew it gets an entry."""
    pull = errand.pull
    if not is_boards(pull, board):
        raise AuditError(
            f"Draw {pull.draw} is not on board {board}'s list.",
            "Check its number. For the pull list, use ",
            Action.DRAW,
            ".",
        )
    marks = _readings(errand, given)
    return record_errand(file, pull.area, pull.draw, marks, number=pull.number, note=note, by=by)


def is_boards(pull: Pull, board: int | None) -> bool:
    """Whether a board has this ballot. In its own area, board 302 may go by 2."""
    return board in (None, pull.board, pull.board % BOARDS_TO_AN_AREA)
