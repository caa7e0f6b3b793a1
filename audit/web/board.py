"""A board's pages. Their templates get no totals and no figures, and no other member's reading.

Each takes what it shows from the audit while that is held, and is rendered once it is let go.
"""

from collections.abc import Mapping
from typing import NamedTuple

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit.contests.marks import Read, is_overvote
from audit.errors import AuditError
from audit.ledger.pulling import Pull, StalePullList, check_same_ballot
from audit.web.members import heading, own_members, own_place, unseated
from audit.web.pages import BOTH, go_to, hidden_number, page, posted, refusing, typed
from audit.web.reading_form import reading_form
from audit.web.site import site
from audit.workflow import boards
from audit.workflow.piles import Pile, pile_of

pages = Blueprint("board", __name__, url_prefix="/board")


class PileRow(NamedTuple):
    pull: Pull
    state: str
    marks: Mapping[str, Read]  # Those that this screen may show.
    differing: tuple[str, ...] = ()
    overvoted: tuple[str, ...] = ()
    note: str = ""


def _row(pile: Pile, pull: Pull) -> PileRow:
    paper, members = pile.paper(pull.draw), own_members()
    if pile.entered(pull.draw):
        return PileRow(pull, "entered", {})
    if paper.outcome:
        state, marks, note = "disputed" if paper.disputed else "read", paper.outcome, paper.notes
    elif any(pile.awaits(pull.draw, member) for member in members):
        return PileRow(pull, "again" if paper.differing else "unread", {}, paper.differing)
    else:
        # Two members who share a screen never get here, so neither sees the other's reading.
        own = paper.standing[members[0]]
        state, marks, note = "waiting", own.marks, own.note
    contests = pile.ballot_set.contests
    overvoted = tuple(
        name
        for name, read in marks.items()
        if isinstance(read, tuple) and is_overvote(contests[name], read)
    )
    return PileRow(pull, state, marks, overvoted=overvoted, note=note)


def _just_saved(pile: Pile) -> PileRow | None:
    index = pile.index_of(request.args.get("saved", 0, type=int))
    return None if index is None else _row(pile, pile.pulls[index])


def _sign() -> ResponseReturnValue:
    signing = [m for m in own_members() if m in request.form.getlist("sign", type=int)]
    if not signing:
        raise AuditError("Tick the box beside your name, to sign.")
    with site().file.reading() as view:
        _check_seated(pile_of(view, own_place()))
        boards.sign(site().file, own_place(), signing, seen=hidden_number("seen"))
    return go_to("board.pile")


def _check_seated(pile: Pile) -> None:
    if unseated(pile) and not pile.finished:
        raise AuditError("Nothing was saved.", "Give your name first, so that the log can say it.")


def _listing(pile: Pile) -> dict[str, object]:
    members = own_members()
    return {
        "rows": [_row(pile, pull) for pull in pile.pulls],
        "saved": _just_saved(pile),
        "returned": pile.returned_to(members),
        "turn": next(pile.turns(members), None),
        "unsettled": pile.unsettled,
        "unsigned": pile.desk.unsigned,
        "seen": pile.desk.latest,
    }


@pages.route("", methods=BOTH)
def pile() -> ResponseReturnValue:
    """The board's list, which is also where it reviews and signs off."""
    if posted():
        with refusing():
            return _sign()
    with site().file.reading() as view:
        pile = pile_of(view, own_place())
        if pile.finished:
            template, shown = "board_done.html", heading(pile) | {"sign_off": pile.sign_off}
        elif unseated(pile):
            return go_to("members.names")
        else:
            template, shown = "board_pile.html", heading(pile) | _listing(pile)
    return page(template, **shown)


def _find(pile: Pile, draw: int) -> tuple[int, int]:
    """Return the ballot's place in the pile, and the member who is reading it."""
    index, members = pile.index_of(draw), own_members()
    if index is None:
        abort(404)
    awaited = (member for member in members if pile.awaits(draw, member))
    member = request.values.get("member", next(awaited, members[0]), type=int)
    if member not in members:
        abort(403)
    return index, member


def _save(draw: int) -> ResponseReturnValue:
    with site().file.writing() as writer:
        pile = pile_of(writer, own_place())
        index, member = _find(pile, draw)
        if pile.finished:
            return go_to("board.pile")
        _check_seated(pile)
        try:
            check_same_ballot({draw: pile.pulls[index]}, draw, hidden_number("ballot"))
        except StalePullList:
            g.other_ballot = True
            raise
        marks = reading_form(pile.ballot_set, pile.round.awaited, pile.pulls[index]).read(writer)
        after, note = hidden_number("after"), typed("note")
        boards.log_reading(writer, pile, member, draw, marks, after=after, note=note)
        turn = next(pile.turns(own_members(), index), None)
        paper = pile.paper(draw)
        differed = paper.disputed or (paper.differing and not paper.standing)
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
        pile = pile_of(view, own_place())
        index, member = _find(pile, draw)
        if pile.finished or unseated(pile):
            return go_to("board.pile")
        pull = pile.pulls[index]
        form = reading_form(pile.ballot_set, pile.round.awaited, pull)
        shown = heading(pile) | {
            "row": _row(pile, pull),
            "index": index,
            "size": len(pile.pulls),
            "previous": pile.pulls[index - 1] if index else None,
            "following": pile.pulls[index + 1] if index + 1 < len(pile.pulls) else None,
            "member": member,
            "awaited": pile.awaits(draw, member),
            "after": boards.latest_number(pile, draw, member),
            "saved": _just_saved(pile),
            "returned": [each for each in pile.returned_to(own_members()) if each is not pull],
        }
    return page("board_ballot.html", sheet=form if "other_ballot" in g else form.as_sent(), **shown)
