"""A board at its screens: each member reads every ballot, and then they sign off together."""

from collections.abc import Mapping, Sequence
from typing import cast

from audit.contests.marks import UNDECIDED, Read, show_marks
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.room import MemberMarks, Paper
from audit.names import fold
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.board_lists import BoardList, ListedBallot, list_of, marks_in
from audit.workflow.piles import BoardInRound, Pile
from audit.workflow.recording import across_contests, check_found_in_all, log_ballot


def change_settings(file: AuditFile, *, by: str | None = None, **wanted: bool) -> None:
    with file.writing(by) as writer:
        for setting, on in wanted.items():
            if getattr(writer.audit.room, setting) != on:
                writer.log(events.Setting(setting=cast(events.SettingName, setting), on=on))


def _seat(writer: Writer, pile: Pile, member: int, name: str, *, replacing: bool) -> None:
    desk, held_by = pile.desk, pile.desk.names.get(member)
    for seat, other in (*desk.names.items(), *desk.read_by):
        if seat != member and fold(other) == fold(name):
            raise AuditError(
                f"The other member has that name, and this slip is member {member}’s.",
                "If you are that other member, sign out and use your own slip. "
                "If not, give your name in full.",
            )
    if held_by and not replacing:
        if fold(name) == fold(held_by):
            return
        raise AuditError(
            f"This slip is {held_by}’s.",
            "If that is you, type your name in the same way. If not, use your own slip.",
        )
    if name != held_by:
        writer.log(events.Member(**pile.where, member=member, name=name))


def name_member(
    file: AuditFile, place: BoardInRound, member: int, name: str, *, replacing: bool = False
) -> None:
    """Seat a member. Only with `replacing` does the name take the place of another."""
    with file.writing(name) as writer:
        work = list_of(writer, place)
        for pile in work.unfinished or work.piles:
            _seat(writer, pile, member, name, replacing=replacing)


def _act_as(writer: Writer, pile: Pile, member: int) -> None:
    if member not in pile.desk.names:
        raise AuditError("Give your name first, so that the log can say who read the ballot.")
    writer.by = pile.desk.names[member]


def _replaced_by(pile: Pile, paper: Paper, member: int) -> MemberMarks | None:
    """Return the reading that this member's next would replace. Under single entry, anyone's."""
    if pile.double_entry or not paper.readings:
        return paper.latest(member)
    return paper.readings[-1]


def latest_number(ballot: ListedBallot, member: int) -> int:
    """Return what a form must quote, to show that it knew of the reading that it replaces."""
    replaced = (
        _replaced_by(pile, pile.desk.papers.get(pull.draw, Paper()), member)
        for pile, pull in ballot.parts
    )
    return max((each.number for each in replaced if each), default=0)


def _says_nothing_new(earlier: MemberMarks | None, marks: Mapping[str, Read], note: str) -> bool:
    if earlier is None or note not in ("", earlier.note):
        return False
    return all(marks.get(name) == each for name, each in earlier.marks.items())


def log_reading(
    writer: Writer,
    work: BoardList,
    member: int,
    draw: int,
    marks: Mapping[str, Read],
    *,
    after: int,
    note: str = "",
) -> None:
    """Save one member's reading, for each set that drew the ballot. A repeat is saved once."""
    index = work.index_of(draw)
    if index is None:
        raise AuditError(f"Draw {draw} is not on this board's pull list.")
    ballot, note = work[index], " ".join(note.split())
    check_found_in_all(marks)
    papers = [(pile, pile.paper(pull.draw)) for pile, pull in ballot.parts]
    if papers and after != latest_number(ballot, member):
        replaced = (_replaced_by(pile, paper, member) for pile, paper in papers)
        if all(_says_nothing_new(each, marks, note) for each in replaced):
            return
        raise AuditError(
            "This ballot was entered after that page was opened, with other marks or another "
            "note, and that entry stands.",
            "To replace it with what is below, save again.",
        )
    # An unchanged reading is news only where the members were asked to look again.
    if papers and all(
        _says_nothing_new(paper.standing.get(member), marks, note) and not paper.disputed
        for _, paper in papers
    ):
        return
    if ballot.entered:
        raise AuditError(f"Draw {draw} is already entered. If it is wrong, tell the administrator.")
    if (UNDECIDED,) in marks.values() and not note:
        raise AuditError("Write a note to say why the ballot is undecided.")
    for pile, pull in ballot.parts:
        own = across_contests(pile.round, marks_in(pile.round, marks))
        _act_as(writer, pile, member)
        writer.log(
            events.MemberReading(**pile.where, member=member, draw=pull.draw, marks=own, note=note)
        )


def _note_on(paper: Paper) -> str:
    readings = sorted(paper.standing.values(), key=lambda reading: reading.member)
    notes = [
        f"After a second reading the members still differed in {name}: "
        + " against ".join(show_marks(reading.marks[name]) for reading in readings)
        + "."
        for name in paper.differing
    ]
    return " ".join([*notes, paper.notes]).strip()


def _enter(writer: Writer, pile: Pile, draw: int) -> None:
    """Enter what the board read, in the contests that nobody has entered meanwhile."""
    paper, stored = pile.paper(draw), pile.round.marks_on(draw)
    outcome, note = paper.outcome or {}, _note_on(paper)
    marks = {name: outcome[name] for name in pile.contests if name not in stored}
    tallied = any(pile.round.tallied(n, pile.board) for n in pile.round.contests)
    if paper.not_found and (stored or tallied):
        # It cannot be not found in some contests only. Undecided counts the same way.
        marks = dict.fromkeys(marks, (UNDECIDED,))
        note = f"The board did not find it, but another contest was entered already. {note}"
    log_ballot(writer, pile.ballot_set, draw, marks, note.strip())


def _sign_for(writer: Writer, pile: Pile, members: Sequence[int]) -> Event | None:
    signing = [member for member in pile.desk.unsigned if member in members]
    for member in signing:
        _act_as(writer, pile, member)
        writer.log(events.Signature(**pile.where, member=member))
    if pile.desk.unsigned or not signing:
        return None
    names = pile.desk.signers
    writer.by = " and ".join(names)
    for pull in pile.pulls:
        if not pile.entered(pull.draw):
            _enter(writer, pile, pull.draw)
    return writer.log(events.SignedOff(**pile.where, members=tuple(names)))


def sign(
    file: AuditFile, place: BoardInRound, members: Sequence[int], *, seen: int
) -> Event | None:
    """Sign for these members. With the last signature the readings become entries, all at once."""
    with file.writing() as writer:
        work = list_of(writer, place)
        if set(members).isdisjoint(work.unsigned):
            return None
        if seen != work.latest:
            raise AuditError("A ballot was changed after you reviewed the list. Review it again.")
        if work.unsettled:
            raise AuditError("Some ballots are still to be read. Sign once they are all done.")
        return [_sign_for(writer, pile, members) for pile in work.unfinished][-1]
