"""A board's pages. Their templates get no totals and no figures, and no other member's reading.

Each takes what it shows from the audit while that is held, and is rendered once it is let go.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit.contests.marks import Read, is_overvote
from audit.errors import AuditError
from audit.ledger.pulling import Pull, StalePullList, check_same_ballot
from audit.web.members import heading, own_members, own_place, unseated
from audit.web.pages import BOTH, go_to, hidden_number, page, posted, refusing, typed
from audit.web.reading_form import ReadingForm, joined_form, reading_form
from audit.web.site import site
from audit.workflow import boards
from audit.workflow.audit_file import View
from audit.workflow.board_lists import BoardList, ListedBallot, list_of

pages = Blueprint("board", __name__, url_prefix="/board")


class PileRow(NamedTuple):
    pull: Pull
    state: str
    marks: Mapping[str, Read]  # Those that this screen may show.
    differing: tuple[str, ...] = ()
    overvoted: tuple[str, ...] = ()
    note: str = ""


def _row(ballot: ListedBallot) -> PileRow:
    pull, members = ballot.pull, own_members()
    if ballot.entered:
        return PileRow(pull, "entered", {})
    if ballot.settled:
        state, marks, note = "disputed" if ballot.disputed else "read", ballot.outcome, ballot.notes
    elif any(map(ballot.awaits, members)):
        return PileRow(pull, "again" if ballot.differing else "unread", {}, ballot.differing)
    else:
        # Two members who share a screen never get here, so neither sees the other's reading.
        own = [paper.standing[members[0]] for paper in ballot.papers if not paper.outcome]
        marks = {name: read for each in own for name, read in each.marks.items()}
        state, note = "waiting", own[0].note
    overvoted = tuple(
        name
        for pile, _ in ballot.parts
        for name in pile.round.contests
        if isinstance(read := marks.get(name), tuple)
        and is_overvote(pile.ballot_set.contests[name], read)
    )
    return PileRow(pull, state, marks, overvoted=overvoted, note=note)


def _just_saved(work: BoardList) -> PileRow | None:
    index = work.index_of(request.args.get("saved", 0, type=int))
    return None if index is None else _row(work[index])


def _form(ballot: ListedBallot) -> ReadingForm:
    return joined_form(
        [reading_form(pile.ballot_set, pile.round.awaited, pull) for pile, pull in ballot.parts]
    )


def _sign() -> ResponseReturnValue:
    signing = [m for m in own_members() if m in request.form.getlist("sign", type=int)]
    if not signing:
        raise AuditError("Tick the box beside your name, to sign.")
    with site().file.reading() as view:
        _check_seated(list_of(view, own_place()))
        boards.sign(site().file, own_place(), signing, seen=hidden_number("seen"))
    return go_to("board.pile")


def _check_seated(work: BoardList) -> None:
    if unseated(work) and not work.finished:
        raise AuditError("Nothing was saved.", "Give your name first, so that the log can say it.")


def _listing(work: BoardList) -> dict[str, object]:
    members = own_members()
    return {
        "rows": [_row(ballot) for ballot in work.ballots()],
        "several_sets": len(work.piles) > 1,
        "saved": _just_saved(work),
        "returned": work.returned_to(members),
        "turn": next(work.turns(members), None),
        "unsettled": work.unsettled,
        "unsigned": work.unsigned,
        "seen": work.latest,
    }


@pages.route("", methods=BOTH)
def pile() -> ResponseReturnValue:
    """The board's list, which is also where it reviews and signs off."""
    if posted():
        with refusing():
            return _sign()
    with site().file.reading() as view:
        work = list_of(view, own_place())
        if work.finished:
            template, shown = "board_done.html", heading(work) | {"sign_off": work.sign_off}
        elif unseated(work):
            return go_to("members.names")
        else:
            template, shown = "board_pile.html", heading(work) | _listing(work)
    return page(template, **shown)


def _find(work: BoardList, draw: int) -> tuple[int, int]:
    """Return the ballot's place in the list, and the member who is reading it."""
    index, members = work.index_of(draw), own_members()
    if index is None:
        abort(404)
    awaited = filter(work[index].awaits, members)
    member = request.values.get("member", next(awaited, members[0]), type=int)
    if member not in members:
        abort(403)
    return index, member


def _check_sent_twice(view: View, work: BoardList, listed: ListedBallot) -> None:
    """Refuse a reading that comes after the board has finished, unless it is what stands."""
    forms: list[ReadingForm] = []
    standing: dict[str, Read] = {}
    for pile in work.piles:
        for pull in listed.draws.values():
            if pull in pile.pulls:
                marks = pile.round.marks_on(pull.draw)
                forms.append(reading_form(pile.ballot_set, list(marks), pull))
                standing |= marks
    with suppress(AuditError):  # A form that cannot be read is not what stands either.
        if standing and joined_form(forms).read(view) == standing:
            return
    why = "the board has signed off" if work.sign_off else "the board has nothing left to enter"
    raise AuditError(
        f"Your reading of draw {listed.pull.draw} was not saved, because {why}.",
        "If the draw needs correcting, ask the administrator to do it.",
    )


def _save(draw: int) -> ResponseReturnValue:
    with site().file.writing() as writer:
        work = list_of(writer, own_place())
        index, member = _find(work, draw)
        if work.finished:
            _check_sent_twice(writer, work, work[index])
            return go_to("board.pile")
        _check_seated(work)
        listed = work[index]
        try:
            check_same_ballot(listed.draws, draw, hidden_number("ballot"))
        except StalePullList:
            g.other_ballot = True
            raise
        marks = _form(listed).read(writer)
        after, note = hidden_number("after"), typed("note")
        boards.log_reading(writer, work, member, draw, marks, after=after, note=note)
        turn = next(work.turns(own_members(), index), None)
        returned = any(paper.differing and not paper.standing for paper in listed.papers)
        differed = listed.disputed or returned
    # Never on to a ballot out of order: someone keying fast would not notice.
    if turn is None or differed:
        return go_to("board.pile", saved=draw)
    return go_to("board.ballot", draw=turn[0].draw, member=turn[1], saved=draw)


@pages.route("/ballots/<int:draw>", methods=BOTH)
def ballot(draw: int) -> ResponseReturnValue:
    if posted():
        with refusing():
            return _save(draw)
    with site().file.reading() as view:
        work = list_of(view, own_place())
        index, member = _find(work, draw)
        if work.finished or unseated(work):
            return go_to("board.pile")
        listed = work[index]
        form = _form(listed)
        shown = heading(work) | {
            "row": _row(listed),
            "index": index,
            "size": len(work),
            "previous": work[index - 1].pull if index else None,
            "following": work[index + 1].pull if index + 1 < len(work) else None,
            "member": member,
            "awaited": listed.awaits(member),
            "after": boards.latest_number(listed, member),
            "saved": _just_saved(work),
            "returned": [each for each in work.returned_to(own_members()) if each != listed.pull],
        }
    return page("board_ballot.html", sheet=form if "other_ballot" in g else form.as_sent(), **shown)
