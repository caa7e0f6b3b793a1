"""Where an audit has got to, and the next step. Inside a round this needs no figures."""

from audit.cli.common import say, work_on
from audit.cli.shell import area_in_hand, command, quote
from audit.ledger.chain import fingerprint
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.workflow.next_steps import Step, goes_by_area, step_in_any_round, step_in_round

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


def _is_ranked(ballot_set: BallotSet) -> bool:
    return any(each.rule.ranked for each in ballot_set.contests.values())


def _typed_entry(ballot_set: BallotSet) -> str:
    ranking = quote("FIRST>SECOND")
    if ballot_set.whole_batches:
        return "record --batch BATCH NAME=VOTES ..."
    if ballot_set.compares or ballot_set.shares_areas:
        return f"record --draw N {ranking if _is_ranked(ballot_set) else 'NAME'}"
    return f"record {quote('FIRST>SECOND=COUNT') if _is_ranked(ballot_set) else 'NAME=COUNT'} ..."


def _entering(audit: Audit, ballot_set: BallotSet, sheet: str) -> str:
    typed = _typed_entry(ballot_set)
    if not ballot_set.rounds[-1].seed:
        return f"enter every ballot of the round, with {command(typed)}"
    by_area = goes_by_area(audit) or len(ballot_set.areas) > 1
    whose = " --area NAME" if by_area and not area_in_hand() else ""
    ways = (f"record --file {quote(sheet)}", f"{typed}{whose}", f"session{whose}")
    commands = (command(way, any_set=goes_by_area(audit)) for way in ways)
    return f"enter what the boards read, with {listed(commands, 'or')}"


def _counting(ballot_set: BallotSet) -> str:
    totals = "--file rankings.csv" if _is_ranked(ballot_set) else "NAME=VOTES ... blank=N"
    by_area = len(ballot_set.areas) > 1 and not area_in_hand()
    given = command(f"hand-count {totals} --ballots N{' --area NAME' if by_area else ''}")
    whose = "each area's" if by_area else "the"
    return f"count every ballot, and enter {whose} totals with {given}"


def _words_for(audit: Audit, ballot_set: BallotSet, step: Step, sheet: str) -> str:
    together = goes_by_area(audit)
    draw, sizes = ("draw --all", "sizes") if together else ("draw", "size")
    tally = command("record NAME=COUNT ...")
    dice = (
        f"announce the {sizes} and the fingerprint, roll a ten-sided die 20 times in public, and "
        + "run "
        + command(f"{draw} --seed DIGITS --output pull.csv")
    )
    match step:
        case Step.FIX_SIZE:
            totals = all(contest.reported for contest in ballot_set.contests.values())
            sized = command(draw if totals else f"{draw} --size N")
            fix = f"fix the next round's {sizes} with {sized}"
            return fix if ballot_set.seeded else f"{fix}, or enter a sample with {tally}"
        case Step.ROLL_DICE:
            return dice
        case Step.DICE_OR_OWN_MEANS:
            return f"{dice}. Or pick the ballots by your own means, and run {tally}"
        case Step.ENTER:
            return _entering(audit, ballot_set, sheet)
        case Step.RECONCILE:
            return f"find the tally in {command('log')}, and use {command('correct')}"
        case Step.HAND_COUNT:
            return _counting(ballot_set)
        case Step.REPORT:
            return (
                f"write the report with {command('report --output report.html')}, and the "
                f"evidence with {command('export evidence')}"
            )


def say_step(audit: Audit, ballot_set: BallotSet, step: Step, sheet: str = "pull.csv") -> None:
    work_on(audit, ballot_set)
    say(f"Next: {_words_for(audit, ballot_set, step, sheet)}.")


def say_next(audit: Audit, ballot_set: BallotSet, sheet: str = "pull.csv") -> None:
    if step := step_in_round(ballot_set):
        say_step(audit, ballot_set, step, sheet)
        return
    if goes_by_area(audit) and (other := step_in_any_round(audit)):
        say_step(audit, *other, sheet)
        return
    from audit.cli.display import say_next_by_figures  # Only between rounds is NumPy needed.

    say_next_by_figures(audit, ballot_set)


def say_progress(ballot_set: BallotSet) -> None:
    current, (_, units) = ballot_set.rounds[-1], unit_names(ballot_set)
    entered = f"{current.recorded:,} of {current.size:,} {units} entered"
    which = f" of {ballot_set.name}" if ballot_set.shares_areas else ""
    say(f"Round {current.number}{which} is open: {entered}.")
    if len(ballot_set.areas) > 1:  # The table of areas says who has what to do.
        return
    if not current.touched or len(current.awaited) * len(current.boards) == 1:
        return
    for name in current.awaited[:IN_FULL]:
        left = {b: current.pile(b) - current.entered_by(name, b) for b in current.boards}
        by_board = ", ".join(f"board {board} has {n:,}" for board, n in left.items() if n)
        if by_board:
            say(f"  {name}: {by_board if current.piles else f'{sum(left.values()):,}'} to go.")
