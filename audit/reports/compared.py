"""What a page shows of a comparison: what differed, and the winner's recorded ballots."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from markupsafe import Markup

from audit.contests.claims import Side
from audit.contests.marks import show_marks
from audit.findings.differences import RecordDifference, differences_of
from audit.findings.figures import Figures
from audit.names import listed
from audit.reports.charts import Curve, DensityRow, Pointer, density_chart
from audit.reports.svg import Scale
from audit.reports.totals import density
from audit.stats.comparison.scores import side_score
from audit.wording.records import effect_of, show_record

_MOST_CHARTED = 8  # Winners.


class DifferenceRow(NamedTuple):
    round: int
    draw: int
    record: str
    paper: str
    changes_a_lead: bool
    effect: str
    cause: str
    second_reading: str


class RecordedRow(NamedTuple):
    """The ballots that the count gave to one reported winner."""

    name: str
    recorded: int
    read: int
    agreed: int
    mean: float
    interval: tuple[int, int]


class LeadRow(NamedTuple):
    recorded: Fraction  # In votes.
    remaining: Fraction
    claim: str


def narrowest_lead(figures: Figures) -> LeadRow:
    contest, found = figures.contest, figures.comparison
    assert found is not None
    rows = []
    for claim, start, left in zip(contest.claims, found.leads, found.remaining_leads, strict=True):
        # A vote for the winning side scores q − p, and the rule says how officials quote a lead.
        votes = contest.rule.lead(claim, 1, 0) / side_score(claim, Side.WINNER)
        rows.append(
            LeadRow(start.lead * votes, left * votes, contest.rule.sentence(contest, claim))
        )
    return min(rows)


def _second_reading(difference: RecordDifference) -> str:
    second, name = difference.second_reading, difference.contest.name
    if second is None:
        return ""
    if second.marks is None:
        return "It was sent for a second reading, which has not been entered."
    who, first = listed(second.readers), second.first.get(name)
    if first is None or first == second.marks.get(name):
        return f"{who} read it again, and found the same."
    return (
        f"It was first read as {show_marks(first)}. {who} read it again, as "
        f"{show_marks(second.marks[name])}."
    )


def difference_rows(figures: Figures) -> Iterator[DifferenceRow]:
    for each in differences_of(figures):
        yield DifferenceRow(
            round=each.round.number,
            draw=each.draw,
            record=show_record(each.record),
            paper=show_marks(each.read),
            changes_a_lead=each.overstates or each.understates,
            effect=effect_of(each),
            cause=each.cause,
            second_reading=_second_reading(each),
        )


def recorded_rows(figures: Figures) -> Iterator[RecordedRow]:
    for name, each in figures.recorded_posteriors.items():
        yield RecordedRow(
            name, each.ballots, each.drawn, each.seen, each.mean(), each.interval(0.95)
        )


def recorded_chart(figures: Figures) -> Markup:
    """Draw how many of the ballots recorded for each winner are really that winner's."""
    charts = Markup()
    for name, posterior in list(figures.recorded_posteriors.items())[:_MOST_CHARTED]:
        if not posterior.unread:
            continue
        low, _ = posterior.interval(0.999)
        margin = max((posterior.ballots - low) / 25, 1)
        across = Scale(max(low - margin, 0), posterior.ballots + margin)
        curve = Curve("After the last finished round", "solid", density(posterior, across))
        charts += density_chart(
            [DensityRow(name, [curve], [Pointer("Official count", "triangle", posterior.ballots)])],
            across,
            title=f"How many of the ballots recorded for {name} are really for {name}",
            description=f"About {posterior.mean():,.0f} of {posterior.ballots:,}.",
            caption="Ballots on which the paper agrees",
        )
    return charts
