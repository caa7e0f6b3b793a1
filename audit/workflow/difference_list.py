"""Each difference beside its record and its place, for the administrator alone."""

from audit.contests.marks import show_marks
from audit.errors import AuditError
from audit.findings.differences import RecordDifference, differences_of
from audit.findings.figures import select
from audit.ledger.pulling import Pull, place_of
from audit.reports.json_objects import Json
from audit.wording.records import effect_of, show_record
from audit.workflow.audit_file import AuditFile


def _summary(difference: RecordDifference, pull: Pull) -> Json:
    name, second = difference.contest.name, difference.second_reading
    first = second.first.get(name) if second else None
    stage = None
    if second:
        stage = "awaited" if second.marks is None else "entered"
    return {
        "contest": name,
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
    }


def list_differences(
    file: AuditFile,
    *,
    contest: str | None = None,
    draw: int | None = None,
    set_name: str | None = None,
) -> list[Json]:
    """Return the differences of the closed rounds, in the order of their draws."""
    with file.snapshot() as view:
        ballot_set = view.audit.find_set(set_name, contest)
        if not ballot_set.compares:
            raise AuditError(
                "This is a polling audit, so its ballots have no record to differ from."
            )
        chosen = select(view.audit, [contest] if contest else [], ballot_set.name)
        found = [each for figures in chosen for each in differences_of(figures)]
        return [
            _summary(each, view.pulls(ballot_set, each.round)[each.draw])
            for each in sorted(found, key=lambda each: each.draw)
            if draw in (None, each.draw)
        ]
