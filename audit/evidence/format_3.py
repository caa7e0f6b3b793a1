"""Format 3 of the evidence, which this release writes. docs/evidence-format.md describes it.

It is format 2, with the audit of a majority added.
"""

from collections.abc import Iterator, Sequence

from msgspec import structs

from audit.evidence import format_2
from audit.evidence.encoding import Cells
from audit.evidence.format_2 import BATCH_HEADER as BATCH_HEADER
from audit.evidence.format_2 import Contest2, Summary2
from audit.evidence.format_2 import batch_in as batch_in
from audit.evidence.format_2 import batch_row as batch_row
from audit.evidence.format_2 import input_names as input_names
from audit.evidence.mixed_batches import Mixed
from audit.findings.figures import Figures
from audit.findings.majority import MajorityFigures
from audit.ledger.majority import Parliament
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit
from audit.wording.majority import majority_flags
from audit.wording.withheld import provisional


def _seats(figures: MajorityFigures) -> Iterator[Cells]:
    yield "Set", "Seat", "Reported Winner", "Margin", "Ballots", "Read", "Hand Count"
    for each in figures.standings:
        seat = each.seat
        sizes = str(each.margin), seat.ballots, each.read
        yield seat.number, seat.name, each.winner, *sizes, each.counted or ""


def _dice_order(parliament: Parliament) -> Iterator[Cells]:
    yield "Round", "Order", "Draw", "Set", "Seat", "Unit"
    for drawn in parliament.rounds:
        for place, (seat, draw, unit) in enumerate(drawn.in_dice_order(), 1):
            yield drawn.number, place, draw, seat.number, seat.name, unit


def tables(audit: Audit, pulls: Pulls, mixed: Mixed) -> dict[str, Iterator[Cells]]:
    found = format_2.tables(audit, pulls, mixed)
    if audit.parliament is None:
        return found
    for seat in (each for each in audit.sets if not each.rounds):
        del found[f"draws-{seat.number}.csv"], found[f"compared-{seat.number}.csv"]
    return found | {
        "seats.csv": _seats(MajorityFigures(audit.parliament)),
        "dice-order.csv": _dice_order(audit.parliament),
    }


def _majority(audit: Audit, figures: MajorityFigures) -> Contest2:
    return Contest2(
        name=figures.parliament.name,
        set="",
        target=True,
        ballots=figures.ballots,
        sampled=figures.sampled,
        winners=list(figures.parliament.set_up.parties),
        verdict=figures.verdict,
        risk=figures.risk,
        risk_by_round=list(figures.assessment.by_round),
        flags=[*majority_flags(figures), *provisional(audit)],
    )


def summary(audit: Audit, figures: Sequence[Figures], version: str) -> Summary2:
    """A majority is one contest, and its seats have no verdicts of their own."""
    if audit.parliament is None:
        return structs.replace(format_2.summary(audit, figures, version), format=3)
    contests = [_majority(audit, MajorityFigures(audit.parliament))]
    return structs.replace(format_2.summary(audit, (), version), format=3, contests=contests)
