"""The report, the evidence and a backup."""

import io
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, g, render_template, request, send_file

from audit.web.pages import BOTH, page, posted, refusing
from audit.web.site import site
from audit.workflow.audit_file import back_up
from audit.workflow.publishing import report_of, zipped_evidence

_NO_ICON = '<link rel="icon" href="data:,">'  # Or Firefox asks for one, against the policy.

pages = Blueprint("downloads", __name__)


def document(html: str) -> Response:
    """Serve a self-contained page, under a bar with the way back and a button to print it.

    The server's content policy takes the place of the page's, and lets its styles in by hash.
    """
    if style := re.search(r"<style>(.*?)</style>", html, re.DOTALL):
        g.style_hash = b64encode(sha256(style[1].encode()).digest()).decode()
    bar = render_template("web/document_bar.html")
    html = re.sub(r'<meta http-equiv="Content-Security-Policy"[^>]*>', _NO_ICON, html, count=1)
    return Response(html.replace("<main>", f"{bar}<main>", 1), mimetype="text/html")


def attachment(content: bytes, name: str) -> Response:
    response = send_file(io.BytesIO(content), as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


@pages.get("/report")
def report() -> Response:
    return document(report_of(site().file))


@pages.get("/report.html")
def report_file() -> Response:
    return attachment(report_of(site().file).encode(), "report.html")


@pages.get("/evidence.zip")
def evidence() -> Response:
    with site().file.snapshot() as view:
        return attachment(zipped_evidence(view), "evidence.zip")


@pages.route("/evidence-with-records", methods=BOTH)
def evidence_with_records() -> Response:
    with site().file.snapshot() as view:
        if posted():
            with refusing():
                stated = "already-public" in request.form
                packed = zipped_evidence(view, records=True, already_public=stated)
                return attachment(packed, "evidence-with-records.zip")
        return page("evidence_with_records.html", audit=view.audit)


@pages.get("/backup.db")
def backup() -> Response:
    with TemporaryDirectory() as folder:
        copy = Path(folder, "backup.db")
        entries = len(back_up(site().file, copy).events)
        return attachment(copy.read_bytes(), f"audit-to-entry-{entries}.db")
