"""Sign-in slips to print: a passphrase, and the same as a QR code."""

from collections.abc import Sequence

import segno
from flask import get_template_attribute, request, url_for
from markupsafe import Markup

from audit.web.site import site


def address() -> str:
    """Return where others should point their browsers."""
    return site().shared_url or request.host_url.rstrip("/")


def link_for(key: str) -> str:
    return address() + url_for("access.sign_in", key=key)


def slip(holder: str, passphrase: str) -> Markup:
    code = segno.make(link_for(passphrase), error="m", micro=False)
    picture = code.svg_data_uri(scale=4, light="#fff")
    draw = get_template_attribute("web/slip.html", "slip")
    return Markup(draw(holder, passphrase, picture, address(), site().certificate))


def board_slips(board: int, passphrases: Sequence[str]) -> Markup:
    slips = [slip(f"Board {board}, member {n}", each) for n, each in enumerate(passphrases, 1)]
    return Markup(get_template_attribute("web/slip.html", "pair")(slips))
