"""Drawing a round of a majority audit: one size, and one roll of the dice, for all the seats."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from audit.advice import Action, Advice, Field
from audit.designs.majority import AcrossSeats
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.comparing import logged_lottery
from audit.ledger.majority import NationalRound
from audit.ledger.pulling import Pull
from audit.ledger.rules.drawing import check_room
from audit.ledger.rules.majority import check_new_seed, parliament_of
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.workflow.audit_file import AuditFile, View, Writer
from audit.workflow.drawing import (
    check_order,
    no_round_open,
    nothing_to_cancel,
    nothing_to_share,
    numbered_round,
    size_is_fixed,
)
from audit.workflow.outputs import output_file
from audit.workflow.papers import majority_paper
from audit.workflow.seeding import digits_of, hand_out


@dataclass(frozen=True, kw_only=True)
class DrawnSeats:
    round: NationalRound
    pulls: dict[BallotSet, list[Pull]]  # Of the seats drawn. Empty until there is a seed.
    advice: Advice | None = None


def pulls_by_seat(view: View, drawn: NationalRound) -> dict[BallotSet, list[Pull]]:
    return {seat: list(view.pulls(seat, part).values()) for seat, part in drawn.parts.items()}


def _count_instead(names: str) -> Advice:
    return Advice(f"Count {names} by hand, with ", Action.HAND_COUNT, " and ", Field.AREA, ".")


def _fix_round(writer: Writer, size: int | None, chance: float | None) -> Advice | None:
    from audit.findings.majority import MajorityFigures  # Giving a seed does without SciPy.

    parliament = parliament_of(writer.audit)
    figures = MajorityFigures(parliament)
    if figures.is_decided:
        raise AuditError(
            "The audit has its verdict, and needs no more ballots.",
            "See it with ",
            Action.STATUS,
            ".",
        )
    planner, to_count = figures.planner, listed(seat.name for seat in figures.to_count)
    if not figures.can_draw:
        raise AuditError("No sample can confirm the majority.", _count_instead(to_count))
    size = size or (planner.size_for(chance) if chance else planner.usual_size)
    if not size:
        raise AuditError(
            "No size gives that chance of finishing.", "See the sizes with ", Action.PLAN, "."
        )
    check_room(size, planner.left)
    lotteries = {}
    for place, lottery in planner.lotteries(size).items():
        seat = parliament.seats[place]
        lotteries[seat.name] = logged_lottery(lottery, seat.compared, list(seat.contests))
    writer.log(
        events.OpenMajorityRound(
            round=len(parliament.rounds) + 1,
            size=size,
            lotteries=lotteries,
            chance=repr(float(planner.chance(size))),
        )
    )
    if not to_count:
        return None
    return Advice(
        f"It would be less work to count {to_count} by hand first. To do that, withdraw this "
        "round with ",
        Action.CANCEL,
        ".",
    )


def seed_event(writer: Writer, drawn: NationalRound, typed: str) -> events.SeedMajority:
    """Return what a seed would do to a round."""
    from audit.workflow.units import imprinted_ids  # It needs NumPy.

    seed = digits_of(typed)
    check_new_seed(writer.audit, seed)
    picked = AcrossSeats(parliament_of(writer.audit)).pick(drawn, seed)
    by_seat: dict[BallotSet, list[int]] = {}
    for seat, unit in picked:
        by_seat.setdefault(seat, []).append(unit)
    ids = {
        (seat, unit): imprinted
        for seat, units in by_seat.items()
        for unit, imprinted in zip(
            units, imprinted_ids(seat, writer.transaction.blob, units), strict=False
        )
    }
    return events.SeedMajority(
        round=drawn.number,
        seed=seed,
        seats=tuple(seat.number for seat, _ in picked),
        units=tuple(unit for _, unit in picked),
        imprinted=tuple(ids.get(each, "") for each in picked) if ids else (),
    )


def _round_meant(writer: Writer, number: int | None) -> NationalRound | None:
    parliament = parliament_of(writer.audit)
    if number is None:
        return parliament.open_round
    return numbered_round(parliament.rounds, number)


def _give_boards(writer: Writer, drawn: NationalRound, boards_per_area: int) -> None:
    if drawn.seed is None or drawn.closed:
        raise nothing_to_share()
    waiting = [seat for seat, part in drawn.parts.items() if not part.touched]
    hand_out(writer, waiting, {}, boards_per_area)


def draw_majority(
    file: AuditFile,
    *,
    size: int | None = None,
    chance: float | None = None,
    seed: str | None = None,
    boards_per_area: int | None = None,
    round_number: int | None = None,
    output: Path | None = None,
    by: str | None = None,
) -> DrawnSeats:
    """Take the next step in drawing, whole or not at all: fix a size, or give the seed."""
    check_order(size, chance, seed, None, boards_per_area)
    with (
        output_file(output, workbook=True) if output else nullcontext() as draft,
        file.writing(by) as writer,
    ):
        current, advice = _round_meant(writer, round_number), None
        if current is None and seed is not None:
            raise no_round_open()
        if current is None:
            advice = _fix_round(writer, size, chance)
            current = parliament_of(writer.audit).rounds[-1]
        elif chance is not None or size not in (None, current.size):
            raise size_is_fixed(current.number, current.size, is_begun=bool(current.seed))
        if seed is not None and digits_of(seed) != current.seed:
            writer.log(seed_event(writer, current, seed))
        if boards_per_area:
            _give_boards(writer, current, boards_per_area)
        if output and draft:
            # Written before the commit, so that a full disk refuses the whole step.
            draft.write_bytes(majority_paper(output, writer, current))
        return DrawnSeats(round=current, pulls=pulls_by_seat(writer, current), advice=advice)


def cancel_majority_round(file: AuditFile, *, by: str | None = None) -> NationalRound:
    with file.writing(by) as writer:
        current = parliament_of(writer.audit).open_round
        if current is None:
            raise nothing_to_cancel()
        writer.log(events.CancelMajorityRound(round=current.number))
        return current
