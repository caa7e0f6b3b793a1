"""A majority's rounds at the terminal, and its next step. Inside a round this needs no figures."""

from pathlib import Path
from typing import Any

from audit.cli.common import emit_json, say, say_table
from audit.cli.pulls import ANY_SHEET, say_pulls, sheet_named
from audit.cli.shell import area_in_hand, command, quote, worded
from audit.cli.steps import dice_steps, say_fingerprint
from audit.ledger.majority import NationalRound
from audit.ledger.rules.majority import parliament_of
from audit.ledger.state import Audit
from audit.names import listed
from audit.numerals import plural, show_chance
from audit.wording.outcomes import NUMBER_THE_BUNDLES
from audit.workflow.audit_file import AuditFile
from audit.workflow.majority import DrawnSeats, cancel_majority_round, draw_majority

_SHOWN_IN_FULL = 30  # Ballots. A longer list is for a file.
_SEATS_NAMED = 10


def for_all_seats(words: str) -> str:
    return command(words, any_set=True)


def say_round_progress(current: NationalRound) -> None:
    if current.seed is None:
        say(
            f"Round {current.number} is fixed at {plural(current.size, 'ballot')}, and has no seed."
        )
        return
    entered = f"{current.recorded:,} of {plural(current.size, 'ballot')}"
    say(f"Round {current.number} is open: {entered} entered.")
    late = [seat.name for seat, part in current.parts.items() if not part.closed]
    if len(late) <= _SEATS_NAMED:
        say(f"It waits for {listed(late)}.")
    else:
        say(f"It waits for {len(late):,} of the {len(current.parts):,} seats that were drawn.")


def say_step_in_round(audit: Audit, current: NationalRound, sheet: str = ANY_SHEET) -> None:
    if current.seed is None:
        if audit.sets[0].has_made_bundles:
            say(NUMBER_THE_BUNDLES)
        for line in dice_steps("draw", "size", any_set=True):
            say(line)
        return
    whose = "" if area_in_hand() else " --area NAME"
    ways = (f"record --file {quote(sheet)}", "record --draw N NAME", f"session{whose}")
    say(f"Next: enter what the boards read, with {listed(map(for_all_seats, ways), 'or')}.")


def say_majority_next(audit: Audit, sheet: str = ANY_SHEET) -> None:
    if current := parliament_of(audit).open_round:
        say_step_in_round(audit, current, sheet)
        return
    from audit.cli.majority import say_next_by_verdict  # Only between rounds is SciPy needed.

    say_next_by_verdict(audit)


def _say_ballots(drawn: DrawnSeats, output: Path | None) -> None:
    pulls = [pull for own in drawn.pulls.values() for pull in own]
    say(f"The dice picked ballots in {plural(len(drawn.pulls), 'seat')}.")
    if output:
        say(f"Wrote the pull lists of all those seats to {output}.")
    elif len(pulls) <= _SHOWN_IN_FULL:
        say_pulls(next(iter(drawn.pulls)), pulls, boards=False)
    else:
        rows = [(seat.name, f"{len(own):,}") for seat, own in drawn.pulls.items()]
        say_table(("Seat", "Ballots to pull"), rows)
        say(f"For all the pull lists, run {for_all_seats('draw --output pull.csv')}.")
    say(f"For one seat's list by itself, run {for_all_seats('draw --area NAME --output FILE')}.")


def say_drawn_seats(audit: Audit, drawn: DrawnSeats, output: Path | None) -> None:
    current = drawn.round
    seats = plural(len(current.lotteries), "seat")
    size = plural(current.size, "ballot")
    say(f"Round {current.number} is fixed at {size}, to be drawn from {seats}.", bold=True)
    if current.seed is None and current.chance is not None:
        chance = show_chance(current.chance)
        say(f"If the count is right, the chance that this round finishes the audit is {chance}.")
    if drawn.advice:
        say(drawn.advice)
    if current.seed:
        say(f"Seed: {current.seed}")
        _say_ballots(drawn, output)
    say_fingerprint(audit)


def draw_in_seats(
    file: AuditFile, by: str | None, as_json: bool, cancel: bool = False, **given: Any
) -> None:
    if cancel:
        drawn = DrawnSeats(round=cancel_majority_round(file, by=by), pulls={})
    else:
        drawn = draw_majority(file, by=by, **given)
    audit = file.current()
    if as_json:
        from audit.reports.majority_summary import national_round_summary  # It needs SciPy.

        more = (
            {"cancelled": True}
            if cancel
            else {"advice": worded(drawn.advice) if drawn.advice else ""}
        )
        emit_json(national_round_summary(audit, drawn.round, drawn.pulls) | more)
        return
    if cancel:
        say(f"Round {drawn.round.number} is cancelled, and the log says so.")
        say_fingerprint(audit)
    else:
        say_drawn_seats(audit, drawn, given["output"])
    say_majority_next(audit, sheet_named(given.get("output")))
