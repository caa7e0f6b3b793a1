"""The report on a majority: a few pages, for a newspaper to print. It depends on the log alone."""

from collections.abc import Iterator

from audit.findings.majority import MajorityFigures
from audit.ledger import events
from audit.ledger.majority import Parliament
from audit.ledger.pulling import Pulls
from audit.ledger.state import Audit
from audit.reports import record
from audit.reports.charts import risk_chart
from audit.reports.compared import difference_rows
from audit.reports.pages import streamed
from audit.reports.seat_chart import seat_chart
from audit.wording import majority as words
from audit.wording.history import describe
from audit.wording.outcomes import claim_of

_CLOSEST_SHOWN = 10
_PARTIES_SHOWN = 6
# There are hundreds of these, and the majority's own set-up, which follows them, vouches for all.
_OF_SEATS = (events.SetUp, events.Upload)


def _other_parties(set_up: events.SetUpMajority) -> list[tuple[str, int]]:
    others = sorted(set_up.others.items(), key=lambda item: (-item[1], item[0]))
    if len(others) <= _PARTIES_SHOWN + 1:
        return others
    rest = others[_PARTIES_SHOWN:]
    return [*others[:_PARTIES_SHOWN], ("All the others", sum(seats for _, seats in rest))]


def majority_report(audit: Audit, parliament: Parliament, pulls: Pulls) -> Iterator[bytes]:
    figures, rounds = MajorityFigures(parliament), parliament.closed_rounds
    risks = figures.risks
    closest = figures.standings[::-1]
    return streamed(
        "majority_report.html",
        audit=audit,
        parliament=parliament,
        figures=figures,
        words=words,
        claim=claim_of(parliament.set_up),
        other_parties=_other_parties(parliament.set_up),
        seat_chart=seat_chart(figures),
        risks=risks,
        risk_chart=risk_chart(list(risks.items()), figures.limit) if risks else None,
        seats_shown=[
            each
            for place, each in enumerate(closest)
            if place < _CLOSEST_SHOWN or words.seat_note(each)
        ],
        differences=[
            (each.seat, row)
            for each in closest
            if each.read
            for row in difference_rows(figures.of_seat(each.seat))
            if row.round <= len(rounds)
        ],
        notes=words.set_up_notes(parliament),
        inputs=record.input_files(audit),
        amendments=list(record.amendments(audit)),
        lost=record.lost_ballots(audit, pulls, ()),
        milestones=[
            each for each in record.milestones(audit) if not isinstance(each.event.data, _OF_SEATS)
        ],
        describe=describe,
    )
