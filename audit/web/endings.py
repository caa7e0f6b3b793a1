"""Whether a set's audit has ended, or something may yet change its verdicts."""

from audit.findings.conflicts import entries_in_conflict
from audit.findings.figures import figures_of
from audit.findings.majority import MajorityFigures
from audit.ledger.majority import Parliament
from audit.ledger.state import Audit, BallotSet
from audit.web.site import site
from audit.workflow.next_steps import Step, next_step


def is_being_read_again(ballot_set: BallotSet) -> bool:
    return any(each.marks is None for each in ballot_set.second_readings.values())


def is_disputed(ballot_set: BallotSet) -> bool:
    return any(entries_in_conflict(ballot_set, name) for name in ballot_set.contests)


def _is_settled(parliament: Parliament) -> bool:
    if any(is_being_read_again(seat) or is_disputed(seat) for seat in parliament.seats):
        return False
    return MajorityFigures(parliament).is_decided


def _needs_no_more(ballot_set: BallotSet) -> bool:
    if ballot_set.parliament:
        return _is_settled(ballot_set.parliament)
    step = next_step(ballot_set, figures_of(ballot_set))
    return step is Step.REPORT and not is_disputed(ballot_set)


def has_ended(audit: Audit, ballot_set: BallotSet) -> bool:
    """Every area's page asks this every few seconds, so the answer is kept until the next entry."""
    if ballot_set.parliament:
        if ballot_set.parliament.open_round:
            return False
        ballot_set = ballot_set.parliament.seats[0]  # All seats end together, so one answer serves.
    if ballot_set.open_round or is_being_read_again(ballot_set):
        return False
    head, ended = site().endings.get(ballot_set.number, ("", False))
    if head != audit.head:
        ended = _needs_no_more(ballot_set)
        site().endings[ballot_set.number] = audit.head, ended
    return ended
