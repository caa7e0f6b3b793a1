"""Where an audit has got to, and the next step. Inside a round this needs no figures."""

from audit.cli.common import say, work_on
from audit.cli.pulls import ANY_SHEET
from audit.cli.shell import area_in_hand, command, quote
from audit.ledger.chain import fingerprint
from audit.ledger.state import Audit, BallotSet
from audit.wording.outcomes import unit_names, units_of
from audit.workflow.next_steps import Step, goes_by_area

IN_FULL = 8  # Past this many contests, each gets one line.
NOT_RANDOM = (
    "This audit has no manifest, which is a list of the batches of ballots. So you may pick the "
    "ballots by your own means, but every ballot must be equally likely to be picked. Handfuls "
    "from sorted bundles are not a random sample, and could confirm a wrong result."
)
SEED_MEANS = "Those digits are the seed, from which the program picks the ballots."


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
    counts = quote("FIRST>SECOND=COUNT") if _is_ranked(ballot_set) else "NAME=COUNT"
    whose = " --board K" if len(ballot_set.rounds[-1].boards) > 1 else ""
    return f"record{whose} {counts} ..."


def _entering(audit: Audit, ballot_set: BallotSet, sheet: str) -> list[str]:
    typed, current = _typed_entry(ballot_set), ballot_set.rounds[-1]
    if not current.seed:
        return [f"Next: enter every ballot of the round, with {command(typed)}."]
    by_area = goes_by_area(audit) or len(ballot_set.areas) > 1
    whose = " --area NAME" if by_area and not area_in_hand() else ""
    ways = (f"record --file {quote(sheet)}", f"{typed}{whose}", f"session{whose}")
    by_file, by_typing, at_prompt = (command(way, any_set=goes_by_area(audit)) for way in ways)
    if current.touched:
        return [f"Next: enter the rest, with {by_file}, {by_typing} or {at_prompt}."]
    unit, units = unit_names(ballot_set)
    what = "each batch's count" if ballot_set.whole_batches else "the totals"
    if "--draw" in typed:
        what = "each ballot, by its draw number on the list"
    return [
        f"Next: have the {units} fetched and read. Enter what they show in one of these ways.",
        f"  - Fill in the pull list, and run {by_file}.",
        f"  - Type in {what}, with {by_typing}.",
        f"  - Be asked for each {unit} in turn, with {at_prompt}.",
    ]


def dice_steps(draw: str, sizes: str, *, any_set: bool = False) -> list[str]:
    seeding = command(f"{draw} --seed DIGITS --output pull.csv", any_set=any_set)
    return [
        "Next: roll the dice, in these steps.",
        f"  1. Announce the {sizes} and the fingerprint to the observers.",
        f"  2. Roll a ten-sided die 20 times, in public. {SEED_MEANS}",
        f"  3. Run {seeding}. It writes the pull list, which says what to fetch.",
    ]


def _counting(ballot_set: BallotSet) -> str:
    totals = "--file rankings.csv" if _is_ranked(ballot_set) else "NAME=VOTES ... blank=N"
    by_area = len(ballot_set.areas) > 1 and not area_in_hand()
    given = command(f"hand-count {totals} --ballots N{' --area NAME' if by_area else ''}")
    whose = "each area's" if by_area else "the"
    return f"count every ballot, and enter {whose} totals with {given}"


def _lines_for(audit: Audit, ballot_set: BallotSet, step: Step, sheet: str) -> list[str]:
    draw, sizes = ("draw --all", "sizes") if goes_by_area(audit) else ("draw", "size")
    tally = command("record NAME=COUNT ...")
    match step:
        case Step.FIX_SIZE:
            totals = all(contest.reported for contest in ballot_set.contests.values())
            sized = command(draw if totals else f"{draw} --size N")
            which = "next" if ballot_set.rounds else "first"
            fix = f"Next: fix the {which} round's {sizes}, with {sized}."
            return [fix if ballot_set.seeded else f"{fix} Or enter a sample, with {tally}."]
        case Step.ROLL_DICE:
            return dice_steps(draw, sizes)
        case Step.DICE_OR_OWN_MEANS:
            own_means = f"Or pick the ballots by your own means, and run {tally}."
            return [*dice_steps(draw, sizes), own_means]
        case Step.ENTER:
            return _entering(audit, ballot_set, sheet)
        case Step.RECONCILE:
            log, correct = command("log"), command("correct")
            return [f"Next: find the wrong entry in {log}, and put it right with {correct}."]
        case Step.HAND_COUNT:
            return [f"Next: {_counting(ballot_set)}."]
        case Step.REPORT:
            report, export = command("report --output report.html"), command("export evidence")
            return [
                f"Next: write the report, with {report}. Then write the files with which anyone "
                f"can check the audit, with {export}."
            ]


def say_step(audit: Audit, ballot_set: BallotSet, step: Step, sheet: str = ANY_SHEET) -> None:
    work_on(audit, ballot_set)
    for line in _lines_for(audit, ballot_set, step, sheet):
        say(line)


def say_progress(ballot_set: BallotSet) -> None:
    current = ballot_set.rounds[-1]
    entered = f"{current.recorded:,} of {units_of(ballot_set, current.size)} entered"
    which = f" of {ballot_set.title}" if ballot_set.shares_areas else ""
    say(f"Round {current.number}{which} is open: {entered}.")
    if len(ballot_set.areas) > 1:  # The table of areas says who has what to do.
        return
    if not current.touched or len(current.awaited) * len(current.boards) == 1:
        return
    for name in current.awaited[:IN_FULL]:
        left = {b: current.pile(b) - current.entered_by(name, b) for b in current.boards}
        by_board = ", ".join(f"board {board} has {n:,}" for board, n in left.items() if n)
        if by_board:
            to_go = by_board if current.piles else f"{sum(left.values()):,}"
            say(f"  {ballot_set.contests[name].title}: {to_go} to go.")
