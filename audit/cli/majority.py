"""A majority's set-up and verdict at the terminal."""

from collections.abc import Sequence

from audit.cli.common import say, say_once, say_table
from audit.cli.majority_draws import for_all_seats, say_round_progress, say_step_in_round
from audit.cli.shell import quote, work_in_area
from audit.cli.steps import IN_FULL, say_fingerprint
from audit.findings.majority import MajorityFigures, SeatStanding
from audit.ledger.majority import Parliament
from audit.ledger.rules.majority import parliament_of
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.numerals import plural, show_risk
from audit.wording.majority import (
    majority_flags,
    majority_statement,
    reported_seats,
    seat_note,
    what_seats_have,
)
from audit.wording.meanings import RISK, meaning_of_limit
from audit.wording.outcomes import claim_of


def say_seats(standings: Sequence[SeatStanding]) -> None:
    rows = [
        (each.seat.name, each.winner, seat_note(each), f"{round(each.margin):,}", f"{each.read:,}")
        for each in standings
    ]
    notes = "Note" if any(row[2] for row in rows) else ""
    say_table(("Seat", "Reported winner", notes, "Margin", "Ballots read"), rows, left=3)


def say_majority_set_up(parliament: Parliament) -> None:
    figures, set_up = MajorityFigures(parliament), parliament.set_up
    say(parliament.name, bold=True)
    say(f"This audit tests whether {claim_of(set_up)}. It confirms no single seat.")
    say(reported_seats(set_up))
    if set_up.unopposed:
        say(f"Unopposed, and so taken as reported: {listed(set_up.unopposed)}.")
    say(f"It draws from the {figures.ballots:,} ballots of {len(parliament.seats):,} seats.")
    say(what_seats_have(parliament))
    say(meaning_of_limit(parliament.seats[0].rule.limit))
    say()
    say("The closest of those seats:")
    say_seats(figures.standings[::-1][:IN_FULL])
    say()
    for name, doubt in set_up.doubtful.items():
        say(f"No ballots will be drawn in {name}, so other seats must make up for it. {doubt}")


def say_majority(figures: MajorityFigures) -> None:
    say(figures.parliament.name, bold=True)
    say(majority_statement(figures))
    for flag in majority_flags(figures):
        say(f"Note: {flag}")
    if figures.sampled and not (figures.assessment.lost or figures.assessment.certain):
        say_once(RISK)


def _say_rounds(figures: MajorityFigures) -> None:
    rounds = zip(figures.parliament.closed_rounds, figures.assessment.by_round, strict=True)
    rows = [
        (str(each.number), f"{each.size:,}", f"{len(each.parts):,}", show_risk(risk))
        for each, risk in rounds
    ]
    if len(rows) > 1:
        say_table(("Round", "Ballots", "Seats", "Risk after it"), rows, left=0)


def say_majority_status(audit: Audit, seats: Sequence[BallotSet] = ()) -> None:
    """Show the verdict, and then the seats asked for, or else those with something to tell."""
    parliament = parliament_of(audit)
    figures = MajorityFigures(parliament)
    say_majority(figures)
    _say_rounds(figures)
    shown = [
        each
        for each in figures.standings
        if (each.seat in seats if seats else seat_note(each) or any(each.differences))
    ]
    if shown:
        say()
        say_seats(shown)
    if any(figures.differences):
        say(f"To see each difference beside its record, run {for_all_seats('differences')}.")
    say()
    if current := parliament.open_round:
        say_round_progress(current)
        for seat in seats:
            part = current.parts.get(seat)
            left = part.size - part.recorded if part else 0
            say(f"{seat.name} has {plural(left, 'ballot')} left to enter.")
    say_fingerprint(audit)
    if current and figures.is_decided and current.seed is None:
        say(
            f"Next: that round is not needed, so withdraw it with {for_all_seats('draw --cancel')}."
        )
    elif current:
        say_step_in_round(audit, current)
    else:
        say_next_by_verdict(audit, figures)


def say_next_by_verdict(audit: Audit, figures: MajorityFigures | None = None) -> None:
    figures = figures or MajorityFigures(parliament_of(audit))
    work_in_area(None)
    if figures.is_decided:
        report, export = (
            for_all_seats("report --output report.html"),
            for_all_seats("export evidence"),
        )
        say(f"Next: write the report with {report}, and the evidence with {export}.")
    elif to_count := [seat.name for seat in figures.to_count]:
        totals = for_all_seats(
            f"hand-count --area {quote(to_count[0])} NAME=VOTES ... blank=N --ballots N"
        )
        say(f"Next: count {listed(to_count)} by hand. Enter a seat's totals as in {totals}.")
        if figures.can_draw:
            say(f"To draw more ballots first, run {for_all_seats('draw')}.")
    else:
        say(f"Next: fix the next round's size with {for_all_seats('draw')}.")
