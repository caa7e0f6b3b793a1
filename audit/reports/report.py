"""The report: the official record of an audit, as one self-contained page.

It depends on the log alone, so the same audit gives the same page, and a verifier can rebuild it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from audit.findings.figures import Figures, all_figures
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit
from audit.reports import record
from audit.reports.appendix import MOST_UNFOLDED, appendix_parts
from audit.reports.by_area import area_rows, extra_rows
from audit.reports.contest_view import ContestView
from audit.reports.majority_report import majority_report
from audit.reports.pages import streamed
from audit.wording.history import describe
from audit.wording.outcomes import ballots_of

MOST_CHARTED = 12  # Contests. Each one's charts take a page and a tenth of a second.
_URGENCY = ("not-confirmed", "hand-count", "continue", "confirmed", "uncontested")
_SETTLED = ("confirmed", "uncontested")


def _views(every: Sequence[Figures]) -> list[ContestView]:
    """Chart every contest, or of very many, the ones that most need a closer look."""

    def urgency(figures: Figures) -> tuple[bool, int, bool, float]:
        rank = _URGENCY.index(figures.verdict)
        return not figures.target, rank, not figures.rounds, -(figures.risk or 0)

    charted = set(sorted(every, key=urgency)[:MOST_CHARTED])
    if len(every) > MOST_CHARTED:
        charted = {each for each in charted if each.verdict not in _SETTLED}
    return [ContestView(figures, figures in charted) for figures in every]


def report_content(audit: Audit, pulls: Pulls, figures: Sequence[Figures]) -> Iterator[bytes]:
    """Yield the page piece by piece, since its appendix may be very long."""
    audit.check_frozen()
    if audit.parliament:
        return majority_report(audit, audit.parliament, pulls)
    views = _views(figures)
    pulled = sum(map(len, pulls.values()))
    tallies = [tally for each in audit.sets for tally in each.tallies]
    has_areas = len(audit.areas) > 1
    return streamed(
        "report.html",
        audit=audit,
        area=None,
        views=views,
        index=sorted(views, key=lambda view: _URGENCY.index(view.figures.verdict)),
        brief=len(views) > MOST_CHARTED,
        tabled=len(views) > MOST_CHARTED or (has_areas and len(views) > 1),
        areas=list(area_rows(audit, pulls)) if has_areas else [],
        extras=list(extra_rows(audit, pulls)),
        inputs=record.input_files(audit),
        set_up_notes=record.set_up_notes(audit),
        verdict_counts=Counter(str(view.words["label"]) for view in views),
        tallied={each.round for each in tallies if not each.voided},
        amendments=list(record.amendments(audit)),
        lost=record.lost_ballots(audit, pulls, tallies),
        milestones=list(record.milestones(audit)),
        sign_offs=audit.room.sign_offs,
        pulled=pulled,
        appendix=appendix_parts(audit, pulls),
        unfolded=pulled <= MOST_UNFOLDED,
        ballots_of=ballots_of,
        describe=describe,
    )


def render_report(audit: Audit, pulls: Pulls) -> str:
    return b"".join(report_content(audit, pulls, all_figures(audit))).decode()
