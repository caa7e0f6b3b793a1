"""What a command says once it has entered something."""

from collections.abc import Sequence

from audit.cli.common import emit_json, say
from audit.cli.steps import say_fingerprint, say_next, say_progress
from audit.ledger.state import Audit, BallotSet
from audit.wording.history import describe


def say_entered(
    audit: Audit,
    ballot_set: BallotSet,
    entry: int | None,
    *,
    as_json: bool,
    lines: Sequence[str] = (),
    board: int | None = None,
) -> None:
    """Inside a round, show progress alone. The figures, and NumPy, wait until it closes."""
    if ballot_set.compares and board and not ballot_set.open_round:
        _say_closed_to_board(ballot_set, entry, as_json)
        return
    if as_json:
        from audit.reports.summary import status_summary

        emit_json(status_summary(audit) | {"entry": entry})
        return
    if entry and not lines:
        lines = [f"Entry {entry}. {describe(audit.events[entry - 1])}"]
    for line in lines:
        say(line)
    if ballot_set.open_round:
        say_progress(ballot_set)
        say_fingerprint(audit)
        say_next(audit, ballot_set)
        return
    from audit.cli.display import say_set_status

    say()
    say_set_status(audit, ballot_set)


def _say_closed_to_board(ballot_set: BallotSet, entry: int | None, as_json: bool) -> None:
    """The figures would tell a board which of its readings differ from the records."""
    if as_json:
        emit_json({"entry": entry, "open_round": None})
    else:
        say(f"Saved, entry {entry}. That completes round {len(ballot_set.rounds)}.")
        say("Next: tell the administrator.")
