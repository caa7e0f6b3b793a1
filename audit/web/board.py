"""A board's pages. Their templates get no totals and no figures, and no other member's reading."""

from collections.abc import Mapping
from typing import NamedTuple

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

from audit.contests.marks import Marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull
from audit.web.ballot_form import marks_sent, questions, ticks_sent
from audit.web.pages import BOTH, go_to, hidden_number, page, posted, refusing, typed
from audit.web.site import site
from audit.workflow import boards
from audit.workflow.boards import Place, Share, share_of

pages = Blueprint("board", __name__, url_prefix="/board")


class Row(NamedTuple):
    pull: Pull
    state: str
    marks: Mapping[str, Marks]  # Those that this screen may show.
    differing: tuple[str, ...]


def _place() -> Place:
    """The board comes from the sign-in alone, so no address can name another."""
    grant = g.grants[0]
    return Place(grant.ballot_set, grant.round, grant.board)


def _members() -> list[int]:
    return [grant.member for grant in g.grants]


def _row(share: Share, pull: Pull) -> Row:
    paper, members = share.paper(pull.draw), _members()
    if share.entered(pull.draw):
        return Row(pull, "entered", {}, ())
    if paper.outcome:
        return Row(pull, "disputed" if paper.disputed else "read", paper.outcome, paper.differing)
    if any(share.awaits(pull.draw, member) for member in members):
        return Row(pull, "again" if paper.differing else "unread", {}, paper.differing)
    # Two members who share a screen never get here, so neither sees the other's reading.
    return Row(pull, "waiting", paper.standing[members[0]].marks, ())


def _just_saved(share: Share) -> Row | None:
    index = share.index_of(request.args.get("saved", 0, type=int))
    return None if index is None else _row(share, share.pulls[index])


def _heading(share: Share) -> dict[str, object]:
    return {
        "where": f"{share.ballot_set.name}, round {share.round.number}",
        "board": share.board,
        "names": share.desk.names,
        "members": _members(),
        "named": lambda members: [share.desk.names[member] for member in members],
        "double_entry": share.double_entry,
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
        share = share_of(view, _place())
        if share.finished:
            return page("board_done.html", sign_off=share.sign_off, **_heading(share))
        if any(member not in share.desk.names for member in members):
            return go_to("board.members")
        return page(
            "board_pile.html",
            rows=[_row(share, pull) for pull in share.pulls],
            saved=_just_saved(share),
            returned=share.returned_to(members),
            turn=next(share.turns(members), None),
            unsettled=share.unsettled,
            unsigned=share.desk.unsigned,
            seen=share.desk.latest,
            **_heading(share),
        )


@pages.route("/members", methods=BOTH)
def members() -> ResponseReturnValue:
    if posted():
        with refusing():
            for member in _members():
                boards.name_member(site().file, _place(), member, typed(f"name-{member}"))
            return go_to("board.pile")
    with site().file.reading() as view:
        share = share_of(view, _place())
        if share.finished:
            return go_to("board.pile")
        return page("board_members.html", **_heading(share))


def _find(share: Share, draw: int) -> tuple[int, int]:
    """Return the ballot's place in the pile, and the member who is reading it."""
    index, members = share.index_of(draw), _members()
    if index is None:
        abort(404)
    awaited = (member for member in members if share.awaits(draw, member))
    member = request.values.get("member", next(awaited, members[0]), type=int)
    if member not in members:
        abort(403)
    return index, member


def _save(draw: int) -> ResponseReturnValue:
    with site().file.writing() as writer:
        share = share_of(writer, _place())
        index, member = _find(share, draw)
        if share.finished:
            return go_to("board.pile")
        if hidden_number("ballot") != share.pulls[index].number:
            g.other_ballot = True
            raise AuditError("The seed was corrected, so this is another ballot. Read it afresh.")
        marks = marks_sent(questions(share.ballot_set, share.round.awaited))
        after, note = hidden_number("after"), typed("note")
        boards.log_reading(writer, share, member, draw, marks, after=after, note=note)
        turn = next(share.turns(_members(), index), None)
        paper = share.paper(draw)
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
        share = share_of(view, _place())
        index, member = _find(share, draw)
        if share.finished or member not in share.desk.names:
            return go_to("board.pile")
        pull, asked = share.pulls[index], questions(share.ballot_set, share.round.awaited)
        return page(
            "board_ballot.html",
            row=_row(share, pull),
            index=index,
            size=len(share.pulls),
            previous=share.pulls[index - 1] if index else None,
            following=share.pulls[index + 1] if index + 1 < len(share.pulls) else None,
            member=member,
            awaited=share.awaits(draw, member),
            after=boards.latest_number(share, draw, member),
            saved=_just_saved(share),
            returned=[each for each in share.returned_to(_members()) if each is not pull],
            questions=asked,
            ticks=set() if "other_ballot" in g else ticks_sent(asked),
            **_heading(share),
        )
