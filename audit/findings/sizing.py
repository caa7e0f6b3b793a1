"""Which contests the next round reads, and how many ballots they need."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from audit.advice import Action, Field
from audit.designs.comparison import Comparing
from audit.errors import AuditError
from audit.findings.figures import Figures, figures_of
from audit.findings.planning import NO_BASIS, usual_chance
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.stats.comparison.lottery import Lottery


@dataclass(frozen=True, kw_only=True)
class NextRound:
    contests: tuple[str, ...]
    size: int
    chance: float | None = None  # That it was sized for.
    repeats: Round | None = None
    lottery: Lottery | None = None  # A comparison's tickets and stakes.


def size_for_all(needy: Sequence[Figures], wanted: float) -> int | None:
    """Return the smallest size that gives every one of these contests the wanted chance."""
    sizes = [each.planner.size_for(wanted) for each in needy]
    if None in sizes:
        return None
    size, most = max(each or 1 for each in sizes), min(each.left for each in needy)
    # The chance is a sawtooth, so one contest's size may leave another just short.
    while len(needy) > 1 and size < most and least_chance(needy, size) < wanted:
        size += 1
    return size


def least_chance(needy: Sequence[Figures], size: int) -> float:
    return min(each.planner.basis_chance(size) for each in needy)


def _out_of_reach(needy: Sequence[Figures], wanted: float) -> AuditError:
    figures = next(each for each in needy if each.planner.size_for(wanted) is None)
    if figures.blind:
        return AuditError(
            f"{figures.contest.title} has no reported totals and no sample.", NO_BASIS
        )
    size, best = figures.planner.best()
    return AuditError(
        f"{figures.contest.title}: no size brings the chance of finishing to {100 * wanted:g}%. "
        f"The best is {best:.1%}, with a round of {size:,}.",
        "Give ",
        Field.SIZE,
        ", or count by hand with ",
        Action.HAND_COUNT,
        ".",
    )


def _nothing_to_draw(every: Sequence[Figures]) -> AuditError:
    if by_hand := [f.contest.name for f in every if f.target and f.verdict == "hand-count"]:
        return AuditError(
            f"No sample can confirm {listed(by_hand)}.",
            "Count by hand, with ",
            Action.HAND_COUNT,
            ".",
        )
    return AuditError(
        "No target contest needs more ballots.",
        "Write the report with ",
        Action.REPORT,
        ". To sample further, give ",
        Field.CONTEST("NAME"),
        " and ",
        Field.SIZE("N"),
        ".",
    )


def _to_read(ballot_set: BallotSet, asked: Collection[str]) -> list[Figures]:
    every = figures_of(ballot_set)
    live = [f for f in every if not (f.contest.uncontested or f.counting_by_hand)]
    if stuck := [f for f in live if f.unreconciled]:
        raise AuditError(
            f"In round {stuck[0].unreconciled[0].number} the contests differ in their ballots not "
            "found.",
            "Correct the entries so that they agree, then draw again.",
        )
    wanted = [f for f in every if f.contest.name in asked or (f.target and f.verdict == "continue")]
    if not wanted:
        raise _nothing_to_draw(every)
    return wanted + [f for f in live if not f.target and f not in wanted]


def catching_up(reading: Sequence[Figures]) -> NextRound | None:
    """Return the round that reads skipped ballots, if any of these contests must have one first."""
    behind = [each for each in reading if each.skipped]
    if not behind:
        return None
    first = min((each.skipped[0] for each in behind), key=lambda skipped: skipped.number)
    names = tuple(each.contest.name for each in behind if each.skipped[0] is first)
    return NextRound(contests=names, size=first.size, repeats=first)


def next_round(
    ballot_set: BallotSet, asked: Collection[str], size: int | None, chance: float | None
) -> NextRound:
    """Return the round that reads the open targets, the observed contests and those asked for."""
    reading = _to_read(ballot_set, asked)
    if repeat := catching_up(reading):
        if repeat.repeats and size not in (None, repeat.size):
            raise AuditError(
                f"{listed(repeat.contests)} skipped round {repeat.repeats.number}, and must have "
                f"its {repeat.size:,} ballots read first.",
                "Leave out ",
                Field.SIZE,
                ", and those ballots become the next round.",
            )
        return repeat
    read = {each.contest.name for each in reading}
    names = tuple(name for name in ballot_set.contests if name in read)
    design = reading[0].design
    if idle := [each for each in reading if each.contest.uncontested and ballot_set.compares]:
        raise AuditError(f"{idle[0].contest.name} is uncontested, so there is nothing to compare.")
    lottery = design.next_lottery(asked) if isinstance(design, Comparing) else None
    if size is not None:
        return NextRound(contests=names, size=size, lottery=lottery)
    going_on = [each for each in reading if each.verdict == "continue"]
    needy = [each for each in going_on if each.target]
    needy = needy or [each for each in going_on if each.contest.name in asked]
    if not needy:
        raise AuditError(
            "That contest needs no more ballots.", "To sample further, give ", Field.SIZE("N"), "."
        )
    wanted = chance or min(usual_chance(each.planner) for each in needy)
    if (found := size_for_all(needy, wanted)) is None:
        raise _out_of_reach(needy, wanted)
    return NextRound(contests=names, size=found, chance=wanted, lottery=lottery)
