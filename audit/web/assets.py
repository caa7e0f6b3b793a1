"""The style sheet and the script, which browsers may keep: the address follows the text."""

from functools import cache
from hashlib import sha256
from importlib.resources import files

from flask import Blueprint, Response, abort, url_for

_ASSETS = {
    "style.css": ("text/css", ("style.css", "web/web.css", "web/set_up.css")),
    "document.css": ("text/css", ("web/document.css",)),
    "script.js": ("text/javascript", ("web/web.js", "web/live.js", "web/set_up.js")),
}
_YEAR = 365 * 24 * 60 * 60

pages = Blueprint("assets", __name__)


@cache
def _content(name: str) -> tuple[bytes, str]:
    parts = (files("audit.templates").joinpath(part).read_bytes() for part in _ASSETS[name][1])
    content = b"\n".join(parts)
    return content, sha256(content).hexdigest()[:12]


def asset_url(name: str) -> str:
    return url_for("assets.asset", name=name, v=_content(name)[1])


@pages.get("/assets/<name>")
def asset(name: str) -> Response:
    if name not in _ASSETS:
        abort(404)
    response = Response(_content(name)[0], mimetype=_ASSETS[name][0])
    response.headers["Cache-Control"] = f"public, max-age={_YEAR}, immutable"
    return response
