"""An audit's figures at the terminal."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from audit.cli.common import audit_path, say, say_table
from audit.ledger.chain import fingerprint
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.numerals import plural, show_chance
from audit.wording.outcomes import ballots_of
from audit.workflow.next_steps import Step, next_step

if TYPE_CHECKING:
    from audit.findings.figures import Figures
    from audit.findings.plans import Plan

IN_FULL = 8  # Past this many contests, each gets one line.
NOT_RANDOM = (
    "With no manifest you may pick ballots by your own means, but each must be equally likely. "
    "Handfuls from sorted bundles are not a random sample, and could confirm a wrong result."
)
_BASES = {"reported": "If reported is right", "assumed": "If as assumed"}


def command(words: str, audit: Audit | None = None, ballot_set: BallotSet | None = None) -> str:
    """Return a command that can be pasted as it stands."""
    path = str(audit_path())
    db = "" if path == "audit.db" else f"--db {shlex.quote(path)} "
    several = audit and ballot_set and len(audit.sets) > 1
    which = f" --set {shlex.quote(ballot_set.name)}" if several and ballot_set else ""
    return f"`audit {db}{words}{which}`"


def say_fingerprint(audit: Audit) -> None:
    say(f"Fingerprint of entry {len(audit.events)}: {fingerprint(audit.head)}")


def say_step(audit: Audit, ballot_set: BallotSet, step: Step, sheet: str = "pull.csv") -> None:
    def run(words: str) -> str:
        return command(words, audit, ballot_set)

    dice = (
        "announce the size and the fingerprint, roll a ten-sided die 20 times in public, and run "
        + run("draw --seed DIGITS --output pull.csv")
    )
    tally, current = run("record NAME=COUNT …"), ballot_set.open_round
    filled = run(f"record --file {shlex.quote(sheet)}")
    totals = all(contest.reported for contest in ballot_set.contests.values())
    fix = f"fix the next round's size with {run('draw' if totals else 'draw --size N')}"
    words = {
        Step.FIX_SIZE: fix if ballot_set.seeded else f"{fix}, or enter a sample with {tally}",
        Step.ROLL_DICE: dice,
        Step.DICE_OR_OWN_MEANS: f"{dice}. Or pick the ballots by your own means, and run {tally}",
        Step.ENTER: f"enter what the boards read, with {filled}, {tally} or {run('session')}"
        if current and current.seed
        else f"enter every ballot of the round, with {tally}",
        Step.RECONCILE: f"find the tally in {command('log')}, and use {command('correct')}",
        Step.HAND_COUNT: "count every ballot, and enter the totals with "
        + run("hand-count NAME=VOTES … --ballots N"),
        Step.REPORT: f"write the report with {command('report --output report.html')}, and the "
        f"evidence with {command('export evidence')}",
    }
    say(f"Next: {words[step]}.", wrap=False)


def say_next(audit: Audit, ballot_set: BallotSet, figures: Sequence["Figures"] = ()) -> None:
    from audit.findings.figures import figures_of

    own = [each for each in figures if each.ballot_set is ballot_set]
    if len(own) < len(ballot_set.contests):
        own = figures_of(ballot_set)
    say_step(audit, ballot_set, next_step(ballot_set, own))


def say_progress(current: Round) -> None:
    say(
        f"Round {current.number} is open: {current.recorded:,} of {current.size:,} ballots entered."
    )
    if not current.touched or len(current.awaited) * len(current.boards) == 1:
        return
    for name in current.awaited[:IN_FULL]:
        left = {b: current.pile(b) - current.entered_by(name, b) for b in current.boards}
        by_board = ", ".join(f"board {board} has {n:,}" for board, n in left.items() if n)
        if by_board:
            say(f"  {name}: {by_board if current.piles else f'{left[1]:,}'} to go.")


def say_plan(plan: "Plan") -> None:
    if plan.options and plan.advice != "done":
        first = plan.options[0]
        columns = {
            _BASES.get(plan.basis, ""): "chance",
            "On the evidence so far": "posterior_chance",
            "If not fixed first": "uncommitted_chance",
        }
        columns = {title: key for title, key in columns.items() if getattr(first, key) is not None}
        say("The chance that the next round is the last, with its size fixed first:")
        rows = [
            (f"{option.size:,}", *(show_chance(getattr(option, key)) for key in columns.values()))
            for option in plan.options
        ]
        say_table(("Ballots", *columns), rows, left=0)
    for note in plan.notes:
        say(str(note))


def _say_posterior(figures: "Figures") -> None:
    beliefs, reported = figures.beliefs, figures.contest.reported
    certain = figures.assessment.complete
    rows = [
        (
            name,
            f"{reported[name]:,}" if reported else "-",
            f"{total.sampled:,}",
            f"{total.mean:,.0f}",
            f"{total.low:,} to {total.high:,}",
            show_chance(total.win_probability, certain=certain),
        )
        for name, total in beliefs.totals.items()
    ]
    say_table(("Candidate", "Reported", "Sampled", "Estimate", "95% interval", "Wins"), rows)
    upset = show_chance(beliefs.upset_probability, certain=certain)
    say(f"The posterior chance of an upset is {upset}. It informs; only the risk decides.")


def say_contest(figures: "Figures", *, in_full: bool = True) -> None:
    from audit.findings.plans import plan_for
    from audit.wording.flags import flags_of
    from audit.wording.verdicts import verdict_of

    title = figures.contest.name + ("" if figures.target else " (observed)")
    if in_full:
        say(title, bold=True)
    say(verdict_of(figures) if in_full else f"{title}. {verdict_of(figures)}")
    for flag in flags_of(figures):
        say(f"Note: {flag}")
    if not in_full:
        return
    if figures.sampled and not figures.counting_by_hand:
        _say_posterior(figures)
    if figures.verdict == "continue" and figures.target and not figures.ballot_set.open_round:
        say_plan(plan_for(figures))
    say()


def say_status(audit: Audit, figures: Sequence["Figures"]) -> None:
    by_set: dict[BallotSet, list[Figures]] = {}
    for each in figures:
        by_set.setdefault(each.ballot_set, []).append(each)
    for ballot_set, own in by_set.items():
        if len(audit.sets) > 1 or ballot_set.ballots_cast not in (None, ballot_set.listed_ballots):
            say(f"Set {ballot_set.number}, {ballot_set.name}: {ballots_of(ballot_set)}")
        for each in own:
            say_contest(each, in_full=len(figures) <= IN_FULL)
        if ballot_set.open_round:
            say_progress(ballot_set.open_round)
    if len(figures) > IN_FULL:
        say(f"{plural(len(figures), 'contest')}. For one in full, add --contest NAME.")
    say_fingerprint(audit)
    busy = (each for each, own in by_set.items() if next_step(each, own) is not Step.REPORT)
    unfinished = next(busy, None)
    if unfinished is None and len(by_set) < len(audit.sets):
        say(f"Next: see the other sets of ballots, with {command('status')}.")
    else:
        say_next(audit, unfinished or figures[0].ballot_set, figures)
