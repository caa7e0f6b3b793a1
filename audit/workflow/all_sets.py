"""Drawing in every set at once, from one roll of the dice."""

from contextlib import nullcontext
from pathlib import Path

from audit.advice import Action, Field
from audit.errors import AuditError
from audit.ledger.state import Audit, BallotSet
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.drawing import (
    Drawn,
    advice_on,
    check_every_area,
    check_order,
    check_unchanged,
    fix_round,
)
from audit.workflow.outputs import output_file
from audit.workflow.papers import area_paper
from audit.workflow.seeding import digits_of, give_seed, hand_out, roaming_boards


def waiting_for_dice(audit: Audit) -> list[BallotSet]:
    rounds = ((each, each.open_round) for each in audit.sets)
    return [
        each
        for each, current in rounds
        if current and current.committed and current.seed is None and not each.unseeded
    ]


def needs_round(ballot_set: BallotSet) -> bool:
    from audit.findings.figures import figures_of  # Giving a seed does without NumPy.

    if ballot_set.open_round:
        return False
    return any(each.target and each.verdict == "continue" for each in figures_of(ballot_set))


def _fix_all(
    writer: Writer, size: int | None, chance: float | None, every_area: bool
) -> list[BallotSet]:
    fixed = []
    for ballot_set in writer.audit.sets:
        if needs_round(ballot_set):
            try:
                fix_round(writer, ballot_set, (), size, chance, every_area=every_area)
            except AuditError as error:
                raise error.at(ballot_set.name) from error
            fixed.append(ballot_set)
    repeating = [each for each in fixed if each.rounds[-1].repeats]
    hand_out(writer, repeating, {})
    return fixed


def _share_again(
    writer: Writer, boards: int | None, boards_per_area: int | None, sized: bool
) -> None:
    seeded = [each for each in writer.audit.sets if each.open_round and each.open_round.seed]
    if sized or not seeded:
        raise AuditError(
            "Ballots are shared out once they are known.",
            "Give the boards with the ",
            Field.SEED,
            ".",
        )
    hand_out(writer, seeded, roaming_boards(seeded, boards) if boards else {}, boards_per_area)


def _check_one_list(audit: Audit, fixing: bool) -> None:
    if fixing:
        raise AuditError(
            "There is no pull list until the rounds have their seed.",
            "Fix the sizes without ",
            Field.OUTPUT,
            ", roll the dice, then give it with ",
            Field.SEED,
            ".",
        )
    if apart := [each for each in audit.sets if not each.areas]:
        raise AuditError(
            f"{apart[0].name} has no areas, so its ballots need a pull list of their own.",
            "Leave out ",
            Field.OUTPUT,
            " here. Then write each set's list with ",
            Action.PULL_LIST("FILE"),
            " and ",
            Field.SET("NAME"),
            ".",
        )


def _check_seed_used(shown: list[BallotSet], seed: str) -> None:
    if not any(each.rounds[-1].seed == digits_of(seed) for each in shown):
        raise AuditError(
            "No round waits for its dice, and sizes must be fixed before the dice are rolled.",
            "Fix them with ",
            Action.DRAW_ALL,
            ", announce them, then roll new dice.",
        )


def draw_all(
    file: AuditFile,
    *,
    size: int | None = None,
    chance: float | None = None,
    seed: str | None = None,
    boards: int | None = None,
    boards_per_area: int | None = None,
    every_area: bool = False,
    output: Path | None = None,
    by: str | None = None,
) -> list[Drawn]:
    """Fix a round in every set that needs one or, with a seed, fill them all. Return those open.

    To ask for the list, or for other boards, opens no round.
    """
    check_order(size, chance, seed, boards, boards_per_area)
    sized = size is not None or chance is not None
    with (
        output_file(output, workbook=True) if output else nullcontext() as draft,
        file.writing(by) as writer,
    ):
        audit, fixed = writer.audit, []
        audit.check_frozen()
        if output:
            _check_one_list(audit, sized)
        waiting = waiting_for_dice(audit)
        if seed is not None and waiting:
            give_seed(writer, waiting, seed, boards=boards, boards_per_area=boards_per_area)
        elif boards or boards_per_area:
            _share_again(writer, boards, boards_per_area, sized)
        elif seed is None and output is None:
            fixed = _fix_all(writer, size, chance, every_area)
        touched = {*waiting, *fixed}
        shown = [each for each in audit.sets if each.open_round or each in touched]
        if seed is not None:
            _check_seed_used(shown, seed)
        if output and draft:
            # Written before the commit, so that a full disk refuses the whole step.
            draft.write_bytes(area_paper(output, writer, list(audit.areas.values())))
        if not shown:
            raise AuditError(
                "No target contest needs more ballots.",
                "For the next step, see ",
                Action.STATUS,
                ".",
            )
        check_every_area(every_area, bool(fixed))
        if sized and not fixed:
            for each in shown:
                check_unchanged(each.rounds[-1], (), size, chance)
        return [
            Drawn(
                ballot_set=each,
                round=each.rounds[-1],
                pulls=list(writer.pulls(each, each.rounds[-1]).values()),
                advice=advice_on(each, each.rounds[-1]) if each in fixed else None,
            )
            for each in shown
        ]
