"""Each difference beside its record and its place, for the administrator alone."""

from audit.contests.marks import show_marks
from audit.errors import AuditError
from audit.findings.differences import RecordDifference, differences_of
from audit.findings.figures import select
from audit.ledger.pulling import place_of
from audit.ledger.state import BallotSet
from audit.reports.json_objects import Json
from audit.wording.records import effect_of, show_record
from audit.workflow.audit_file import AuditFile, View
from audit.workflow.shared_ballots import draw_in_set, other_readings


def _summary(view: View, ballot_set: BallotSet, difference: RecordDifference) -> Json:
    pull = view.pulls(ballot_set, difference.round)[difference.draw]
    name, second = difference.contest.name, difference.second_reading
    first = second.first.get(name) if second else None
    again = second.marks.get(name) if second and second.marks else None
    stage = None
    if second:
        stage = "awaited" if second.marks is None else "entered"
    return {
        "contest": name,
        "set": ballot_set.name,
        "area": pull.area or None,
        "round": difference.round.number,
        "draw": difference.draw,
        "entry": difference.round.ballots[difference.draw][name].number,
        "place": place_of(pull),
        "imprinted": pull.imprinted or None,
        "record": show_record(difference.record),
        "read": show_marks(difference.read),
        "overstates": difference.overstates,
        "understates": difference.understates,
        "effect": effect_of(difference),
        "cause": difference.cause or None,
        "second_reading": stage,
        "second_readers": list(second.readers) if second else [],
        "first_read": show_marks(first or difference.read),
        "second_read": show_marks(again) if again else None,
        "same_ballot": [
            {"contest": each.contest, "entry": each.entry}
            for each in other_readings(view, ballot_set, difference.draw)
        ],
    }


def list_differences(
    file: AuditFile,
    *,
    contest: str | None = None,
    draw: int | None = None,
    set_name: str | None = None,
    area: str | None = None,
) -> list[Json]:
    """Return the differences of the closed rounds, by set, in the order of their draws."""
    with file.snapshot() as view:
        audit = view.audit
        audit.check_frozen()
        if draw is not None:
            ballot_set, draw = draw_in_set(view, draw, set_name, contest, area)
            set_name = ballot_set.name
        chosen = select(audit, [contest] if contest else [], set_name, area)
        if not any(figures.ballot_set.compares for figures in chosen):
            raise AuditError(
                "This is a polling audit, so its ballots have no record to differ from."
            )
        found = [(each.ballot_set, one) for each in chosen for one in differences_of(each)]
        found.sort(key=lambda pair: (pair[0].number, pair[1].draw))
        rows = (_summary(view, home, each) for home, each in found if draw in (None, each.draw))
        wanted = area and audit.find_area(area).name
        return [row for row in rows if wanted in (None, row["area"])]
