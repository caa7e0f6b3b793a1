"""Drawing in every set at once, from one roll of the dice."""

from audit.advice import Action, Field
from audit.errors import AuditError
from audit.ledger.state import Audit, BallotSet
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.drawing import Drawn, advice_on, check_order, fix_round
from audit.workflow.seeding import digits_of, give_seed, hand_out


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


def draw_all(
    file: AuditFile,
    *,
    size: int | None = None,
    chance: float | None = None,
    seed: str | None = None,
    boards: int | None = None,
    boards_per_area: int | None = None,
    every_area: bool = False,
    by: str | None = None,
) -> list[Drawn]:
    """Fix a round in every set that needs one or, with a seed, fill them all. Return those open."""
    check_order(size, chance, seed, boards, boards_per_area)
    if seed is None and (boards or boards_per_area):
        raise AuditError(
            "Ballots are shared out once they are known.",
            "Give the boards with the ",
            Field.SEED,
            ".",
        )
    with file.writing(by) as writer:
        audit, fixed = writer.audit, []
        audit.check_frozen()
        waiting = waiting_for_dice(audit)
        if seed is None:
            fixed = _fix_all(writer, size, chance, every_area)
        elif waiting:
            give_seed(writer, waiting, seed, boards=boards, boards_per_area=boards_per_area)
        shown = [each for each in audit.sets if each.open_round or each in (*waiting, *fixed)]
        if seed is not None and not any(each.rounds[-1].seed == digits_of(seed) for each in shown):
            raise AuditError(
                "No round waits for its dice, and sizes must be fixed before the dice are rolled.",
                "Fix them with ",
                Action.DRAW_ALL,
                ", announce them, then roll new dice.",
            )
        if not shown:
            raise AuditError(
                "No target contest needs more ballots.",
                "For the next step, see ",
                Action.STATUS,
                ".",
            )
        return [
            Drawn(
                ballot_set=each,
                round=each.rounds[-1],
                pulls=list(writer.pulls(each, each.rounds[-1]).values()),
                advice=advice_on(each, each.rounds[-1]) if each in fixed else None,
            )
            for each in shown
        ]
