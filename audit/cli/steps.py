"""Where an audit has got to, and the next step. Inside a round this needs no figures."""

from audit.cli.common import say, work_on
from audit.cli.shell import command, quote
from audit.ledger.chain import fingerprint
from audit.ledger.state import Audit, BallotSet
from audit.workflow.next_steps import Step, step_in_round

IN_FULL = 8  # Past this many contests, each gets one line.
NOT_RANDOM = (
    "With no manifest you may pick ballots by your own means, but each must be equally likely. "
    "Handfuls from sorted bundles are not a random sample, and could confirm a wrong result."
)


def unit_names(ballot_set: BallotSet) -> tuple[str, str]:
    """Return the words for one, and for several, of what the audit draws."""
    return ("batch", "batches") if ballot_set.whole_batches else ("ballot", "ballots")


def say_fingerprint(audit: Audit) -> None:
    say(f"Fingerprint of entry {len(audit.events)}: {fingerprint(audit.head)}")


def _entering(ballot_set: BallotSet, sheet: str) -> str:
    if ballot_set.whole_batches:
        typed = command("record --batch BATCH NAME=VOTES ...")
    elif ballot_set.compares:
        typed = command("record --draw N NAME")
    else:
        typed = command("record NAME=COUNT ...")
    if not ballot_set.rounds[-1].seed:
        return f"enter every ballot of the round, with {typed}"
    filled = command(f"record --file {quote(sheet)}")
    return f"enter what the boards read, with {filled}, {typed} or {command('session')}"


def _words_for(ballot_set: BallotSet, step: Step, sheet: str) -> str:
    tally = command("record NAME=COUNT ...")
    dice = (
        "announce the size and the fingerprint, roll a ten-sided die 20 times in public, and run "
        + command("draw --seed DIGITS --output pull.csv")
    )
    match step:
        case Step.FIX_SIZE:
            totals = all(contest.reported for contest in ballot_set.contests.values())
            fix = f"fix the next round's size with {command('draw' if totals else 'draw --size N')}"
            return fix if ballot_set.seeded else f"{fix}, or enter a sample with {tally}"
        case Step.ROLL_DICE:
            return dice
        case Step.DICE_OR_OWN_MEANS:
            return f"{dice}. Or pick the ballots by your own means, and run {tally}"
        case Step.ENTER:
            return _entering(ballot_set, sheet)
        case Step.RECONCILE:
            return f"find the tally in {command('log')}, and use {command('correct')}"
        case Step.HAND_COUNT:
            totals_given = command("hand-count NAME=VOTES ... blank=N --ballots N")
            return f"count every ballot, and enter the totals with {totals_given}"
        case Step.REPORT:
            return (
                f"write the report with {command('report --output report.html')}, and the "
                f"evidence with {command('export evidence')}"
            )


def say_step(audit: Audit, ballot_set: BallotSet, step: Step, sheet: str = "pull.csv") -> None:
    work_on(audit, ballot_set)
    say(f"Next: {_words_for(ballot_set, step, sheet)}.")


def say_next(audit: Audit, ballot_set: BallotSet, sheet: str = "pull.csv") -> None:
    if step := step_in_round(ballot_set):
        say_step(audit, ballot_set, step, sheet)
        return
    from audit.cli.display import say_next_by_figures  # Only between rounds is NumPy needed.

    say_next_by_figures(audit, ballot_set)


def say_progress(ballot_set: BallotSet) -> None:
    current, (_, units) = ballot_set.rounds[-1], unit_names(ballot_set)
    entered = f"{current.recorded:,} of {current.size:,} {units} entered"
    say(f"Round {current.number} is open: {entered}.")
    if not current.touched or len(current.awaited) * len(current.boards) == 1:
        return
    for name in current.awaited[:IN_FULL]:
        left = {b: current.pile(b) - current.entered_by(name, b) for b in current.boards}
        by_board = ", ".join(f"board {board} has {n:,}" for board, n in left.items() if n)
        if by_board:
            say(f"  {name}: {by_board if current.piles else f'{left[1]:,}'} to go.")
