"""Opening a round, giving it its seed, and handing out its ballots."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from audit.advice import Action, Advice, Field
from audit.errors import AuditError
from audit.findings.workload import hand_count_is_less_work
from audit.ledger import events
from audit.ledger.comparing import logged_lottery
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.outputs import output_file
from audit.workflow.papers import paper_for
from audit.workflow.seeding import digits_of, give_seed, hand_out, share_out

AnyRound = TypeVar("AnyRound")


@dataclass(frozen=True, kw_only=True)
class Drawn:
    ballot_set: BallotSet
    round: Round
    pulls: list[Pull]  # Empty until there is a seed.
    advice: Advice | None = None


def fix_round(
    writer: Writer,
    ballot_set: BallotSet,
    asked: Collection[str],
    size: int | None,
    chance: float | None,
    *,
    every_area: bool = False,
) -> Round:
    """Open the next round, and so fix its size and its contests."""
    from audit.findings.sizing import next_round  # Giving a seed does without NumPy.

    chosen, lottery = next_round(ballot_set, asked, size, chance), None
    if chosen.lottery:
        lottery = logged_lottery(chosen.lottery, ballot_set.compared, chosen.contests)
    writer.log(
        events.OpenRound(
            set=ballot_set.number,
            round=len(ballot_set.rounds) + 1,
            size=chosen.size,
            committed=True,
            contests=chosen.contests,
            chance=None if chosen.chance is None else repr(float(chosen.chance)),
            repeats=chosen.repeats.number if chosen.repeats else None,
            lottery=lottery,
            every_area=every_area and len(ballot_set.areas) > 1,
        )
    )
    return ballot_set.rounds[-1]


def advice_on(ballot_set: BallotSet, current: Round) -> Advice | None:
    """Return what an official should know of a round that has just been fixed."""
    if current.repeats:
        return Advice(
            f"These are the ballots of round {current.repeats.number}, which these contests "
            "skipped. They need no new dice."
        )
    left = min(map(ballot_set.ballots_left, current.contests)) + current.size
    if ballot_set.whole_batches or not hand_count_is_less_work(current.size, left):
        return None
    return Advice(
        f"This round takes {current.size:,} of the {left:,} unread ballots, so a full hand count "
        "is less work. To count instead, use ",
        Action.HAND_COUNT,
        ".",
    )


def numbered_round(rounds: Sequence[AnyRound], number: int) -> AnyRound:
    if not 1 <= number <= len(rounds):
        raise AuditError(f"There is no round {number}: {len(rounds)} have been drawn.")
    return rounds[number - 1]


def check_unchanged(
    current: Round, asked: Collection[str], size: int | None, chance: float | None
) -> None:
    same_chance = chance in (None, current.chance) or current.repeats
    if size in (None, current.size) and same_chance and set(asked) <= set(current.contests):
        return
    if not current.committed:
        raise AuditError(
            f"Round {current.number} is open, with a size of {current.size:,}.",
            "Finish it. If that size was mistyped, give the right ",
            Field.SIZE,
            " with ",
            Action.CORRECT(current.opening.number),
            ".",
        )
    raise size_is_fixed(
        current.number, current.size, is_begun=bool(current.seed or current.touched)
    )


def size_is_fixed(number: int, size: int, *, is_begun: bool) -> AuditError:
    return AuditError(
        f"Round {number} is fixed at {size:,} ballots, and neither its size nor its contests can "
        "change.",
        "Finish it first." if is_begun else Advice("To withdraw it, use ", Action.CANCEL, "."),
    )


def no_round_open() -> AuditError:
    return AuditError(
        "No round is open, and its size must be fixed before the dice are rolled.",
        "Fix it with ",
        Action.DRAW,
        ", announce it, then roll new dice.",
    )


def nothing_to_share() -> AuditError:
    return AuditError(
        "Ballots are shared out by area once they are known.",
        "Give ",
        Field.BOARDS_PER_AREA,
        " with the seed.",
    )


def nothing_to_cancel() -> AuditError:
    return AuditError("No round is open, so there is nothing to cancel.")


def _round_meant(ballot_set: BallotSet, number: int | None, asked: Collection[str]) -> Round | None:
    """Return the round to show again, or None to open the next."""
    if number is None:
        return ballot_set.open_round
    earlier = numbered_round(ballot_set.rounds, number)
    wants_catching_up = any(ballot_set.skipped(name)[:1] == [earlier] for name in asked)
    return ballot_set.open_round if wants_catching_up else earlier


def check_order(
    size: int | None,
    chance: float | None,
    seed: str | None,
    boards: int | None,
    boards_per_area: int | None,
) -> None:
    if boards is not None and boards_per_area is not None:
        raise AuditError(
            "Boards stay in their areas, or they do not.",
            "Give ",
            Field.BOARDS,
            " or ",
            Field.BOARDS_PER_AREA,
            ", not both.",
        )
    if size is not None and chance is not None:
        raise AuditError(
            "A round has one size.", "Give ", Field.SIZE, " or ", Field.CHANCE, ", not both."
        )
    if seed is not None and (size, chance) != (None, None):
        raise AuditError(
            "The size must be fixed before the dice are rolled, so it cannot come with a seed.",
            "Fix the size now, announce it, then roll new dice.",
        )


def check_every_area(every_area: bool, fixed: bool) -> None:
    """It is part of what is announced, so it must not be dropped without a word."""
    if every_area and not fixed:
        raise AuditError(
            "Whether every area counts something is fixed with a round's size, before the dice.",
            "Ask for it when you fix a size. A round with no seed can be withdrawn, with ",
            Action.CANCEL,
            ".",
        )


def draw(
    file: AuditFile,
    *,
    size: int | None = None,
    chance: float | None = None,
    seed: str | None = None,
    boards: int | None = None,
    boards_per_area: int | None = None,
    every_area: bool = False,
    contests: Sequence[str] = (),
    round_number: int | None = None,
    set_name: str | None = None,
    output: Path | None = None,
    by: str | None = None,
) -> Drawn:
    """Take the next step in drawing, whole or not at all: fix a size, or give the seed."""
    check_order(size, chance, seed, boards, boards_per_area)
    with (
        output_file(output, workbook=True) if output else nullcontext() as draft,
        file.writing(by) as writer,
    ):
        ballot_set = writer.audit.find_set(set_name, contests[0] if contests else None)
        asked = {ballot_set.find_contest(name).name for name in contests}
        current, advice = _round_meant(ballot_set, round_number, asked), None
        check_every_area(every_area, current is None)
        if current is not None:
            check_unchanged(current, asked, size, chance)
        elif seed is not None:
            raise no_round_open()
        else:
            current = fix_round(writer, ballot_set, asked, size, chance, every_area=every_area)
            advice = advice_on(ballot_set, current)
        if seed is not None and digits_of(seed) != current.seed:
            if current is not ballot_set.open_round:
                raise AuditError(f"Round {current.number} is closed, and takes no seed.")
            give_seed(writer, [ballot_set], seed, boards=boards, boards_per_area=boards_per_area)
        elif boards is not None:
            share_out(writer, ballot_set, current, boards)
        elif boards_per_area is not None and (current.seed is None or current.closed):
            raise nothing_to_share()
        elif boards_per_area is not None or (advice and current.repeats):
            hand_out(writer, [ballot_set], {}, boards_per_area)
        pulls = list(writer.pulls(ballot_set, current).values())
        if output and draft:
            # Written before the commit, so that a full disk refuses the whole step.
            draft.write_bytes(paper_for(output, writer.audit, ballot_set, current, pulls))
    return Drawn(ballot_set=ballot_set, round=current, pulls=pulls, advice=advice)


def cancel_round(
    file: AuditFile, *, none_pulled: bool, set_name: str | None = None, by: str | None = None
) -> Round:
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name)
        current = ballot_set.open_round
        if current is None:
            raise nothing_to_cancel()
        writer.log(
            events.Cancel(set=ballot_set.number, round=current.number, none_pulled=none_pulled)
        )
        return current
