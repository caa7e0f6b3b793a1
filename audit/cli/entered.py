"""What a command says once it has entered something."""

from collections.abc import Mapping, Sequence

from audit.cli.common import emit_json, say
from audit.cli.majority_draws import say_round_progress
from audit.cli.next_step import say_next
from audit.cli.shell import command
from audit.cli.steps import IN_FULL, say_fingerprint, say_progress
from audit.ledger.majority import Parliament
from audit.ledger.state import Audit, BallotSet
from audit.wording.history import describe_in


def say_entered(
    audit: Audit,
    sets: Sequence[BallotSet],
    entry: int | None,
    *,
    as_json: bool,
    lines: Sequence[str] = (),
    board: int | None = None,
    more: Mapping[str, object] | None = None,
) -> None:
    """Inside a round, show progress alone. The figures, and NumPy, wait until it closes."""
    closed = [each for each in sets if not each.open_round]
    if board and any(each.compares for each in closed):
        _say_closed_to_board(closed[0], entry, as_json)
        return
    if as_json:
        from audit.reports.summary import status_summary

        emit_json(status_summary(audit) | {"entry": entry, **(more or {})})
        return
    if entry and not lines:
        lines = [f"Entry {entry}. {describe_in(audit, audit.events[entry - 1])}"]
    for line in lines:
        say(line)
    if audit.parliament:
        _say_seats_entered(audit, audit.parliament, sets)
        return
    if not closed:
        for each in sets[:IN_FULL]:
            say_progress(each)
        if len(sets) > IN_FULL:
            say(f"For the other sets, run {command('status')}.")
        say_fingerprint(audit)
        say_next(audit, sets[0])
        return
    from audit.cli.display import say_set_status

    say()
    say_set_status(audit, sets)


def _say_seats_entered(audit: Audit, parliament: Parliament, seats: Sequence[BallotSet]) -> None:
    counted = [seat for seat in seats if seat.hand_counts]
    if parliament.open_round and not counted:
        say_round_progress(parliament.open_round)
        say_fingerprint(audit)
        say_next(audit, seats[0])
        return
    from audit.cli.majority import say_majority_status

    say()
    say_majority_status(audit, counted)


def _say_closed_to_board(ballot_set: BallotSet, entry: int | None, as_json: bool) -> None:
    """The figures would tell a board which of its readings differ from the records."""
    if as_json:
        emit_json({"entry": entry, "open_round": None})
    else:
        say(f"Saved, entry {entry}. That completes round {ballot_set.rounds[-1].number}.")
        say("Next: tell the administrator.")
