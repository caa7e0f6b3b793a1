"""Sign-in slips to print: a passphrase, and the same as a QR code."""

from collections.abc import Sequence

import segno
from flask import get_template_attribute, request, url_for
from markupsafe import Markup

from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.web.site import site


def address() -> str:
    """Return where others should point their browsers."""
    return site().shared_url or request.host_url.rstrip("/")


def link_for(key: str) -> str:
    return address() + url_for("access.sign_in", key=key)


def slip(holder: str, passphrase: str, occasion: str = "") -> Markup:
    code = segno.make(link_for(passphrase), error="m", micro=False)
    picture = code.svg_data_uri(scale=4, light="#fff")
    draw = get_template_attribute("web/slip.html", "slip")
    return Markup(draw(holder, occasion, passphrase, picture, address(), site().certificate))


def _occasion(ballot_set: BallotSet, current: Round) -> str:
    return f"{ballot_set.title}, round {current.number}"


def second_reading_slip(ballot_set: BallotSet, read: Round, passphrase: str) -> Markup:
    return slip("Second reading", passphrase, _occasion(ballot_set, read))


def board_slips(
    ballot_set: BallotSet, current: Round, board: int, passphrases: Sequence[str]
) -> Markup:
    """A place that is taken has its member's name on the slip."""
    names = ballot_set.room.desk(ballot_set.number, current.number, board).names
    occasion = _occasion(ballot_set, current)
    if current.area_boards:  # Its one list may come from several sets.
        occasion = next(
            name for name, part in ballot_set.areas.items() if part.area.has_board(board)
        )
    slips = []
    for member, passphrase in enumerate(passphrases, 1):
        place = f"Board {board}, member {member}"
        holder = f"{place}: {names[member]}" if member in names else place
        slips.append(slip(holder, passphrase, occasion))
    return Markup(get_template_attribute("web/slip.html", "pair")(slips))
