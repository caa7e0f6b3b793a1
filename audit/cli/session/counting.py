"""Asking for the totals of a stack of ballots: one batch, or all of them."""

from collections.abc import Sequence

import click

from audit.cli.common import say
from audit.cli.session.keys import Command, Keypad
from audit.cli.session.terminal import agree, ask_until, path_of, tell
from audit.contests.contest import WRITE_IN, Contest
from audit.contests.marks import BLANK, UNDECIDED, BatchCount, Marks, Read, show_marks
from audit.errors import AuditError
from audit.ledger.pulling import Pull, place_of
from audit.ledger.rules.comparing import check_batch_count
from audit.ledger.sheet_columns import UNUSED
from audit.ledger.state import BallotSet
from audit.readers.amounts import parse_whole
from audit.workflow.audit_file import AuditFile
from audit.workflow.batches import count_of
from audit.workflow.count_sheets import totals_in
from audit.workflow.counts import Given
from audit.workflow.hand_counts import hand_count

_PAPERS = "Ballots counted in all, by your own count of the papers"


def ask_whole(question: str, default: str = "") -> int:
    return ask_until(question, lambda typed: parse_whole(typed, question), default)


def _ask_rankings(contest: Contest) -> Given:
    keypad, totals = Keypad(contest, commands=(Command.QUIT,)), dict[Marks, int]()
    keypad.say_keys()
    say("Give each stack's ranking, then its ballots. To mend a stack, give its ranking again.")
    while True:
        marks = ask_until(
            "A ranking (Enter for no more)", lambda typed: keypad.marks_in(typed) if typed else ()
        )
        if marks in ((BLANK,), (UNDECIDED,)):
            say("Those are asked for after the rankings.")
        elif marks:
            before = f", in place of {totals[marks]:,}" if marks in totals else ""
            totals[marks] = ask_whole(f"Ballots marked {show_marks(marks)}{before}")
        elif totals:
            return list(totals.items())


def _ask_votes(contest: Contest) -> Given:
    totals: list[tuple[str | Marks, int]] = [
        ((each.name,), ask_whole(f"Votes for {each.name}")) for each in contest.in_order
    ]
    if WRITE_IN in contest.choices:
        totals.append(((WRITE_IN,), ask_whole("Write-in votes", "" if contest.write_ins else "0")))
    return totals


def ask_totals(contest: Contest) -> tuple[Given, int]:
    """Return the totals, and the ballots counted. That is asked for, never added up."""
    if contest.rule.ranked:
        from_file = ask_until(
            "A file of the totals by ranking (Enter to type them)",
            lambda typed: totals_in(path_of(typed), contest) if typed else (),
        )
        if from_file:
            return from_file, ask_whole(_PAPERS)
    totals = list(_ask_rankings(contest) if contest.rule.ranked else _ask_votes(contest))
    totals.append(((BLANK,), ask_whole("Ballots with no valid vote (blank or rejected)")))
    if contest.votes_allowed > 1:
        totals.append((UNUSED, ask_whole("Votes not used on partly marked ballots")))
    totals.append(((UNDECIDED,), ask_whole("Ballots that could not be decided", "0")))
    return totals, ask_whole(_PAPERS)


def enter_hand_count(
    file: AuditFile, set_name: str, contest: Contest, area: str | None, by: str | None
) -> None:
    where = f" in {area}" if area else ""
    say(f"Count every ballot of {contest.title}{where}, then give the totals.")
    say("To leave until the count is done, type q.")
    totals, ballots = ask_totals(contest)
    if not agree("Are those right?"):
        return
    try:
        hand_count(
            file, totals, ballots=ballots, contest=contest.name, set_name=set_name, area=area, by=by
        )
    except AuditError as error:
        tell(error.cause)
        say("Check each figure, and give them again.")


def _count_once(
    file: AuditFile, ballot_set: BallotSet, pull: Pull, contest: Contest, mixed: Sequence[int]
) -> Read:
    while True:
        totals, papers = ask_totals(contest)
        try:
            with file.reading() as view:
                count = count_of(
                    view, ballot_set, pull, contest, totals, papers=papers, mixed_with=mixed
                )
            if isinstance(count, BatchCount):
                check_batch_count(ballot_set, contest, count)
        except AuditError as error:
            tell(error.cause)
            say("Count the stacks again.")
        else:
            return count


def count_twice(
    file: AuditFile, ballot_set: BallotSet, pull: Pull, contest: Contest, mixed: Sequence[int]
) -> Read:
    """Return a batch's count, once two people have entered it alike, the second one blind."""
    title = f"{place_of(pull)}, {contest.title}"
    while True:
        say(f"{title}: sort the papers into a stack for each choice, and count each stack.")
        first = _count_once(file, ballot_set, pull, contest, mixed)
        click.clear()
        say(f"{title}: the other member now counts and enters it, without the first figures.")
        if _count_once(file, ballot_set, pull, contest, mixed) == first:
            return first
        click.clear()
        say("The two counts differ, so nothing was saved. Both of you count it again.", bold=True)
