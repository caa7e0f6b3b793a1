"""The part of a majority's page that is slow to work out, kept while it stays true."""

from typing import NamedTuple

from flask import get_template_attribute, render_template
from markupsafe import Markup

from audit.findings.majority import MajorityFigures
from audit.ledger import events
from audit.ledger.majority import Parliament
from audit.ledger.state import Audit
from audit.web.majority_views import closed_differences, findings_shown
from audit.web.site import site
from audit.wording import majority as words
from audit.workflow.audit_file import View
from audit.workflow.next_steps import Step

_OF_BOARDS = (
    *(events.ShareOut, events.Member, events.MemberReading, events.Signature),
    *(events.SignedOff, events.Ballot, events.RevealRecords),
)


class MajorityStanding(NamedTuple):
    """It holds nothing of the snapshot that it was made from, since that is used again."""

    step: str
    to_count: list[int]  # The numbers of those seats.
    is_overstated: bool  # Whether a ballot differs from the count, against the majority.
    verdict: Markup
    findings: Markup


def _step(figures: MajorityFigures) -> Step:
    if current := figures.parliament.open_round:
        return Step.ENTER if current.seed else Step.ROLL_DICE
    if figures.is_decided:
        return Step.REPORT
    return Step.FIX_SIZE if figures.can_draw else Step.HAND_COUNT


def _worked_out(view: View, parliament: Parliament) -> MajorityStanding:
    figures = MajorityFigures(parliament)
    started = [each.seat for each in figures.standings if each.counted == "started"]
    differences = closed_differences(view, figures)
    verdict = get_template_attribute("web/majority_parts.html", "verdict")
    findings = render_template(
        "web/majority_findings.html", differences=differences, **findings_shown(figures)
    )
    return MajorityStanding(
        step=_step(figures).name,
        to_count=[seat.number for seat in figures.to_count or started],
        is_overstated=any(each.difference.overstates for each in differences),
        verdict=Markup(verdict(figures, words)),
        findings=Markup(findings),
    )


def _rests_on(audit: Audit, parliament: Parliament) -> str:
    """Return the hash of the last entry that matters. Boards' work does not, until it is all in."""
    if parliament.open_round is None:
        return audit.head
    return next(e.hash for e in reversed(audit.events) if not isinstance(e.data, _OF_BOARDS))


def standing_of(view: View, parliament: Parliament) -> MajorityStanding:
    """The page asks every few seconds while boards read, and must not hold them up."""
    basis, kept = _rests_on(view.audit, parliament), site().majority
    if kept is None or kept[0] != basis:
        kept = site().majority = basis, _worked_out(view, parliament)
    return kept[1]
