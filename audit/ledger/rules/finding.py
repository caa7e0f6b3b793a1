"""What an event refers to. A log handed to `verify` may name things that are not there."""

from audit.advice import Action
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger.entries import BallotEntry, Entry
from audit.ledger.events import InRound, InSet
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet


def set_of(audit: Audit, data: InSet) -> BallotSet:
    if data.set > len(audit.sets):
        raise AuditError(f"There is no set of ballots {data.set}.")
    return audit.sets[data.set - 1]


def contest_of(ballot_set: BallotSet, name: str) -> Contest:
    if name not in ballot_set.contests:
        raise AuditError(f'"{name}" is not a contest on these ballots.')
    return ballot_set.contests[name]


def current_round(ballot_set: BallotSet, data: InRound) -> Round:
    """Return the open round, which must be the one that the event names."""
    current = ballot_set.open_round
    if current is None or current.number != data.round:
        raise AuditError(
            f"Round {data.round} is not open.", "For the next step, see ", Action.STATUS, "."
        )
    return current


def find_entry(audit: Audit, number: int) -> Entry:
    entry = audit.entries.get(number)
    if entry is None:
        raise AuditError(
            f"Entry {number} is not a tally, ballot, seed or hand count, so it cannot be "
            "corrected.",
            "Look for the right entry in ",
            Action.LOG,
            ". To change the set-up, start a new audit.",
        )
    if entry.voided:
        raise AuditError(f"Entry {number} is void.", "Enter the same ballots again instead.")
    if isinstance(entry, BallotEntry) and not entry.marks:
        raise AuditError(
            f"Entry {number} was replaced by a later one.", "Look for it in ", Action.LOG, "."
        )
    return entry
