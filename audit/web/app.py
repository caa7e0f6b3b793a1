"""Putting the application together, with its defences."""

from collections.abc import Sequence
from importlib import import_module

from flask import Flask, Response, g
from flask.ctx import _AppCtxGlobals
from flask.typing import ResponseReturnValue
from flask_talisman import Talisman
from flask_wtf.csrf import CSRFError, CSRFProtect
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError

from audit import limits
from audit.contests.marks import show_counts, show_marks
from audit.errors import AuditError
from audit.evidence.secrecy import has_secret_records
from audit.ledger.pulling import place_of
from audit.numerals import show_hours
from audit.reports.pages import FILTERS, environment
from audit.web import access, assets
from audit.web.advice import LABELS, for_browser, refusal_names
from audit.web.browsers import Browsers
from audit.web.guesses import GuessLimit
from audit.web.majority_set_up import majority_shown
from audit.web.majority_views import area_of
from audit.web.pages import Stale, area_asked, area_in_address, may_show, page
from audit.web.site import Site
from audit.wording import majority, meanings
from audit.wording.history import describe, describe_in
from audit.wording.outcomes import unit_names, units_of
from audit.wording.records import effect_of, show_record, what_is_compared
from audit.workflow.seeding import stays_in_areas
from audit.workflow.sign_ins import ADMINISTRATOR

_POLICY = {
    "default-src": "'none'",
    "style-src": "'self'",
    "script-src": "'self'",
    "connect-src": "'self'",
    "img-src": "data:",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}
_PROBLEMS = {
    400: ("That form was not understood", "Nothing was saved. Go back, reload, and try again."),
    403: ("That page is not yours", "You are signed in for other work on this browser."),
    404: ("There is no such page", "Check the address."),
    405: ("That page cannot be opened by its address", "Use the button that leads to it."),
    413: ("That is too much to send", f"Files may hold up to {limits.INPUT_BYTES.words}."),
    429: ("Too many wrong passphrases", "Wait a minute, then try again."),
    500: ("The program has a fault", "Check in the list or the log whether your entry was saved."),
}


def _problem(status: int, title: str, words: str | AuditError) -> ResponseReturnValue:
    return page("problem.html", title=title, words=words, status=status), status


def _explain_problems(app: Flask) -> None:
    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        if isinstance(error, SecurityError):
            words = "Use the address that the server printed when it started.\n"
            return Response(words, 400, mimetype="text/plain")
        status = error.code or 500
        if isinstance(error, CSRFError):
            words = "Nothing was saved. Go back, reload it, and try again. Cookies must be allowed."
            return _problem(status, "That page is from an earlier sign-in", words)
        return _problem(status, *_PROBLEMS.get(status, _PROBLEMS[400]))

    @app.errorhandler(Stale)
    def stale(error: Stale) -> ResponseReturnValue:
        words = (
            "Nothing more was saved. Either the form was sent twice, or the audit moved on after "
            f"you opened it. This is what was saved before. {error} If you meant something else, "
            "open that entry in the log and check it."
        )
        return _problem(409, "That step has been taken", words)

    @app.errorhandler(AuditError)
    def unavailable(error: AuditError) -> ResponseReturnValue:
        app.logger.error("%s", error)
        # A save may have held just before the store failed.
        words = (
            "Tell the administrator, and then reload this page. If you were saving an entry, "
            "check in your list whether it was saved."
        )
        # The cause names files, which is for the administrator alone.
        cause = error if g.role == ADMINISTRATOR else words
        return _problem(503, "The audit cannot be reached just now", cause)


def _use_templates(app: Flask) -> None:
    app.jinja_options = {
        "loader": environment().loader,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.filters.update(
        FILTERS,
        counts=show_counts,
        marks=show_marks,
        place=place_of,
        for_browser=for_browser,
        record=show_record,
        effect=effect_of,
        hours=show_hours,
    )
    app.jinja_env.tests.update(secret_records=has_secret_records, by_area=stays_in_areas)
    app.jinja_env.globals.update(
        area_asked=area_asked,
        area_in_address=area_in_address,
        area_of=area_of,
        majority_shown=majority_shown,
        majority_words=majority,
        may_show=may_show,
        asset_url=assets.asset_url,
        describe=describe,
        describe_in=describe_in,
        meanings=meanings,
        unit_names=unit_names,
        units_of=units_of,
        what_is_compared=what_is_compared,
        labels={field.value: label for field, label in LABELS.items()},
        refusal_names=refusal_names,
    )


class _Request(_AppCtxGlobals):
    """What `g` holds until a request learns otherwise."""

    role = access.VISITOR
    grants = ()
    refusal: AuditError | None = None
    stale = False  # Whether the form was refused as out of date.
    unsaved: Sequence[tuple[str, str]] = ()  # Its figures, with their labels.


def create_app(site: Site, *, hosts: Sequence[str], port: int, tls: bool = False) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["site"] = site
    app.app_ctx_globals_class = _Request
    app.session_interface = Browsers()
    app.config.update(
        TRUSTED_HOSTS=list(hosts),
        MAX_CONTENT_LENGTH=access.LARGEST_FORM,
        MAX_FORM_PARTS=10_000,  # A state's manifests may come as one file for each precinct.
        # Browsers share cookies between ports, and two audits may run side by side.
        SESSION_COOKIE_NAME=f"{'__Host-' if tls else ''}audit-{port}",
        # A form's token comes from its browser's key, so this salt need not be secret.
        WTF_CSRF_SECRET_KEY="forms",
        WTF_CSRF_TIME_LIMIT=None,  # A ballot may stay on the screen over lunch.
    )
    _use_templates(app)
    _explain_problems(app)
    for part in access.ALLOWED:
        app.register_blueprint(import_module(f"audit.web.{part}").pages)

    @app.after_request
    def keep_nothing(response: Response) -> Response:
        response.headers.setdefault("Cache-Control", "no-store")
        if style := g.get("style_hash"):
            policy = response.headers["Content-Security-Policy"]
            response.headers["Content-Security-Policy"] = policy.replace(
                "style-src 'self'", f"style-src 'self' 'sha256-{style}'"
            )
        return response

    app.before_request(access.guard)
    Talisman(
        app,
        content_security_policy=_POLICY,
        frame_options="DENY",
        referrer_policy="same-origin",
        force_https=False,
        strict_transport_security=False,  # It would forbid a certificate checked by hand.
        session_cookie_secure=tls,
    )
    app.config["SESSION_COOKIE_SECURE"] = tls
    CSRFProtect(app)
    app.view_functions["access.sign_in"] = GuessLimit().sign_in
    return app
