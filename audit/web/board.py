"""A board's pages. Their templates get no totals and no figures, and no other member's reading."""

from collections.abc import Mapping
from typing import NamedTuple

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit.contests.marks import Marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull, StalePullList, check_same_ballot
from audit.web.ballot_form import marks_sent, questions, ticks_sent
from audit.web.pages import BOTH, go_to, hidden_number, page, posted, refusing, typed
from audit.web.site import site
from audit.workflow import boards
from audit.workflow.boards import BoardInRound, Pile, pile_of

pages = Blueprint("board", __name__, url_prefix="/board")


class PileRow(NamedTuple):
    pull: Pull
    state: str
    marks: Mapping[str, Marks]  # Those that this screen may show.
    differing: tuple[str, ...]


def _place() -> BoardInRound:
    """The board comes from the sign-in alone, so no address can name another."""
    grant = g.grants[0]
    return BoardInRound(grant.ballot_set, grant.round, grant.board)


def _members() -> list[int]:
    return [grant.member for grant in g.grants]


def _row(pile: Pile, pull: Pull) -> PileRow:
    paper, members = pile.paper(pull.draw), _members()
    if pile.entered(pull.draw):
        return PileRow(pull, "entered", {}, ())
    if paper.outcome:
        return PileRow(
            pull, "disputed" if paper.disputed else "read", paper.outcome, paper.differing
        )
    if any(pile.awaits(pull.draw, member) for member in members):
        return PileRow(pull, "again" if paper.differing else "unread", {}, paper.differing)
    # Two members who share a screen never get here, so neither sees the other's reading.
    return PileRow(pull, "waiting", paper.standing[members[0]].marks, ())


def _just_saved(pile: Pile) -> PileRow | None:
    index = pile.index_of(request.args.get("saved", 0, type=int))
    return None if index is None else _row(pile, pile.pulls[index])


def _heading(pile: Pile) -> dict[str, object]:
    return {
        "where": f"{pile.ballot_set.name}, round {pile.round.number}",
        "board": pile.board,
        "names": pile.desk.names,
        "members": _members(),
        "named": lambda members: [pile.desk.names[member] for member in members],
        "double_entry": pile.double_entry,
    }


@pages.route("", methods=BOTH)
def pile() -> ResponseReturnValue:
    """The board's list, which is also where it reviews and signs off."""
    members = _members()
    if posted():
        with refusing():
            signing = [m for m in members if m in request.form.getlist("sign", type=int)]
            if not signing:
                raise AuditError("Tick the box beside your name, to sign.")
            boards.sign(site().file, _place(), signing, seen=hidden_number("seen"))
            return go_to("board.pile")
    with site().file.reading() as view:
        pile = pile_of(view, _place())
        if pile.finished:
            return page("board_done.html", sign_off=pile.sign_off, **_heading(pile))
        if any(member not in pile.desk.names for member in members):
            return go_to("board.members")
        return page(
            "board_pile.html",
            rows=[_row(pile, pull) for pull in pile.pulls],
            saved=_just_saved(pile),
            returned=pile.returned_to(members),
            turn=next(pile.turns(members), None),
            unsettled=pile.unsettled,
            unsigned=pile.desk.unsigned,
            seen=pile.desk.latest,
            **_heading(pile),
        )


@pages.route("/members", methods=BOTH)
def members() -> ResponseReturnValue:
    if posted():
        with refusing():
            for member in _members():
                boards.name_member(site().file, _place(), member, typed(f"name-{member}"))
            return go_to("board.pile")
    with site().file.reading() as view:
        pile = pile_of(view, _place())
        if pile.finished:
            return go_to("board.pile")
        return page("board_members.html", **_heading(pile))


def _find(pile: Pile, draw: int) -> tuple[int, int]:
    """Return the ballot's place in the pile, and the member who is reading it."""
    index, members = pile.index_of(draw), _members()
    if index is None:
        abort(404)
    awaited = (member for member in members if pile.awaits(draw, member))
    member = request.values.get("member", next(awaited, members[0]), type=int)
    if member not in members:
        abort(403)
    return index, member


def _save(draw: int) -> ResponseReturnValue:
    with site().file.writing() as writer:
        pile = pile_of(writer, _place())
        index, member = _find(pile, draw)
        if pile.finished:
            return go_to("board.pile")
        try:
            check_same_ballot({draw: pile.pulls[index]}, draw, hidden_number("ballot"))
        except StalePullList:
            g.other_ballot = True
            raise
        marks = marks_sent(questions(pile.ballot_set, pile.round.awaited))
        after, note = hidden_number("after"), typed("note")
        boards.log_reading(writer, pile, member, draw, marks, after=after, note=note)
        turn = next(pile.turns(_members(), index), None)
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
        pile = pile_of(view, _place())
        index, member = _find(pile, draw)
        if pile.finished or member not in pile.desk.names:
            return go_to("board.pile")
        pull, asked = pile.pulls[index], questions(pile.ballot_set, pile.round.awaited)
        return page(
            "board_ballot.html",
            row=_row(pile, pull),
            index=index,
            size=len(pile.pulls),
            previous=pile.pulls[index - 1] if index else None,
            following=pile.pulls[index + 1] if index + 1 < len(pile.pulls) else None,
            member=member,
            awaited=pile.awaits(draw, member),
            after=boards.latest_number(pile, draw, member),
            saved=_just_saved(pile),
            returned=[each for each in pile.returned_to(_members()) if each is not pull],
            questions=asked,
            ticks=set() if "other_ballot" in g else ticks_sent(asked),
            **_heading(pile),
        )
