"""Advice in the browser's words: a field by its label, and an action by a link to its page."""

from typing import NamedTuple

from flask import g, request, url_for
from markupsafe import Markup

from audit.advice import Action, Advice, Field, Use
from audit.errors import AuditError
from audit.reports.text import text
from audit.web.pages import area_in_address
from audit.workflow.sign_ins import ADMINISTRATOR

LABELS = {
    Field.AGAIN: "These are other ballots",
    Field.AREA: "Area",
    Field.AREAS: "List of areas",
    Field.ASSUME: "Supposed share",
    Field.BALLOTS: "Ballots",
    Field.BATCH: "Batch",
    Field.BATCH_TOTALS: "Batch totals",
    Field.BOARD: "Whose sheet is it?",
    Field.BOARDS: "Boards",
    Field.BOARDS_PER_AREA: "Boards in each area",
    Field.BUNDLES: "Papers in a bundle",
    Field.CARDS: "Cards with the contest",
    Field.CARDS_CAST: "Cards cast",
    Field.CARDS_PER_BALLOT: "Cards per ballot",
    Field.CHANCE: "Chance of finishing",
    Field.COLUMN: "Columns",
    Field.CONTEST: "Contests",
    Field.DB: "Audit file",
    Field.DIVISORS: "Divisors",
    Field.ERROR_RATE: "Misread ballots",
    Field.FORECAST: "Forecast",
    Field.IN: "Areas of the contest",
    Field.MAJORITY: "Parties",
    Field.MANIFEST: "Manifests",
    Field.MATCH: "Names that mean the same",
    Field.METHOD: "Method",
    Field.MINIMUM: "Least share for a seat",
    Field.NEEDED: "Seats needed",
    Field.NONE_PULLED: "No ballot has been pulled",
    Field.OBSERVE: "Observed",
    Field.OUTPUT: "File to save",
    Field.POLL: "Polls",
    Field.PRIMARY: "It is a primary",
    Field.PRIOR: "Prior",
    Field.PULL: "What is pulled",
    Field.RANKED: "Rules of the ranked count",
    Field.REASON: "Reason",
    Field.RECORDS: "Cast vote records",
    Field.REPORTED: "Reported totals",
    Field.RESULTS: "Results files",
    Field.RISK_LIMIT: "Risk limit",
    Field.ROUND: "Round",
    Field.RUNOFF: "There may be a runoff",
    Field.SEATS: "Seats",
    Field.SEED: "Seed",
    Field.SET: "Name of these ballots",
    Field.SIZE: "Size",
    Field.SORTED: "The papers are sorted by candidate",
    Field.THRESHOLD: "Share needed",
    Field.TOTAL_SEATS: "Seats in the parliament",
    Field.TREAT: "Meaning of a label",
    Field.VERIFIED: "The totals agree with the verification",
    Field.VOID: "Void",
    Field.VOTES_ALLOWED: "Votes allowed",
    Field.WIDER_MANIFEST: "The manifest also holds other ballots",
    Field.WINNER: "Reported winner",
}


class Destination(NamedTuple):
    words: str
    endpoint: str
    in_set: bool = False  # Whether each set of ballots has such a page.


DESTINATIONS = {
    Action.ADD: Destination("“Add another contest”", "setting_up.upload"),
    Action.CANCEL: Destination("“Cancel this round”", "rounds.dice", in_set=True),
    Action.CORRECT: Destination("the log", "log.entries"),
    Action.DRAW: Destination("the plan page", "plans.plan", in_set=True),
    Action.DRAW_ALL: Destination("“Plan the round”", "all_rounds.plan"),
    Action.FIX_SIZE: Destination("“Fix the size”", "plans.plan", in_set=True),
    Action.FREEZE: Destination("“Freeze the set-up”", "preparation.freeze"),
    Action.HAND_COUNT: Destination("“Hand count”", "overview.ballots", in_set=True),
    Action.LOG: Destination("the log", "log.entries"),
    Action.PLAN: Destination("the plan page", "plans.plan", in_set=True),
    Action.PULL_LIST: Destination("“Pull list”", "overview.ballots", in_set=True),
    Action.REPORT: Destination("“Report”", "downloads.report"),
    Action.SEED: Destination("the dice page", "rounds.dice", in_set=True),
    Action.SET_UP: Destination("the set-up page", "setting_up.upload"),
    Action.STATUS: Destination("the audit’s page", "overview.ballots", in_set=True),
    Action.UPLOAD: Destination("the area’s page of files", "preparation.areas"),
}
# What a command shows in place of a value. A labelled box needs none.
_PLACEHOLDERS = ("", "N", "K", "NAME", "DIGITS", "FILE")


def _field(field: Field, value: str) -> Markup:
    label = f"“{LABELS[field]}”"
    return text(label if value in _PLACEHOLDERS else f"{value} under {label}")


def _address(destination: Destination) -> str:
    if not destination.in_set:
        return url_for(destination.endpoint)
    if area := area_in_address():
        return url_for("areas.home", area=area)
    if request.path.startswith("/sets/") and request.view_args:
        return url_for(destination.endpoint, number=request.view_args["number"])
    return url_for("overview.audit")


def _action(action: Action, value: str) -> Markup:
    if action is Action.CORRECT and value.isdigit():
        words = f"entry {value} in the log"
        address = url_for("log.entry", number=int(value), area=area_in_address())
    else:
        words, address = DESTINATIONS[action].words, _address(DESTINATIONS[action])
    reachable = g.role == ADMINISTRATOR or address.startswith("/areas/")
    if not reachable or address == request.path:
        return text(words)
    return Markup('<a href="{}">{}</a>').format(address, words)


def _worded(part: str | Use) -> Markup:
    if isinstance(part, str):
        return Markup("<br>").join(map(text, part.split("\n")))
    if isinstance(part.what, Field):
        return _field(part.what, part.value)
    return _action(part.what, part.value)


def for_browser(given: AuditError | Advice | str) -> Markup:
    advice = Advice(given.message if isinstance(given, AuditError) else given)
    return Markup().join(map(_worded, advice.parts))


def refusal_names(field: str) -> bool:
    """Whether the refusal on this page asks for a field, which may be folded away or left out."""
    parts = g.refusal.cure.parts if isinstance(g.refusal, AuditError) else ()
    return any(isinstance(part, Use) and part.what is Field(field) for part in parts)
