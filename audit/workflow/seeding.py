"""Giving open rounds their seed, and sharing their ballots out among boards."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from audit.advice import Field
from audit.designs import design_of
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.areas import Area
from audit.ledger.manifest import batch_starts
from audit.ledger.pulling import fair_piles, missing_draws
from audit.ledger.rounds import Round
from audit.ledger.rules.drawing import check_boards, check_own_dice, check_seed
from audit.ledger.state import BallotSet
from audit.stats.sampler import extra_ballot
from audit.workflow.areas import boards_in, share_by_area
from audit.workflow.audit_file import Writer


def digits_of(typed: str) -> str:
    return "".join(typed.split())  # Dice are often written down in groups.


def _extra_ballots(ballot_set: BallotSet, seed: str, ballots: Sequence[int]) -> list[int]:
    """Return one ballot in each area that these leave with nothing to count."""
    busy = set(map(ballot_set.area_at, ballots))
    idle = (part for part in ballot_set.areas.values() if part not in busy and part.listed)
    return [part.first - 1 + extra_ballot(seed, part.area.name, part.listed) for part in idle]


def seed_event(
    writer: Writer, ballot_set: BallotSet, typed: str, *, shared: bool = False
) -> events.Seed:
    """Return what a seed would do to the open round. A `shared` one has filled another's."""
    current, seed, stored = ballot_set.rounds[-1], digits_of(typed), writer.transaction
    check_own_dice(current)
    check_seed(writer.audit, ballot_set, seed, shared=shared)
    numbers = ballots = list(design_of(ballot_set).pick(current, seed))
    missing = missing_draws(ballot_set, current, numbers)
    data = events.Seed(
        set=ballot_set.number, round=current.number, seed=seed, missing=missing, shared=shared
    )
    if ballot_set.whole_batches:
        starts = batch_starts(stored.batches(ballot_set.number, ballot_set.set_up.batches_sha256))
        ballots = [starts[number - 1] for number in numbers]
    if current.every_area:
        data.extras = tuple(_extra_ballots(ballot_set, seed, ballots))
    if ballot_set.whole_batches:
        data.extras = tuple(bisect_right(starts, ballot) for ballot in data.extras)
        data.first_ballots = tuple(starts[number - 1] for number in (*numbers, *data.extras))
    if ballot_set.compares:
        from audit.workflow.units import imprinted_ids  # It needs NumPy.

        data.units = tuple(numbers)
        data.imprinted = imprinted_ids(ballot_set, stored.blob, [*numbers, *data.extras])
    return data


def share_out(writer: Writer, ballot_set: BallotSet, current: Round, boards: int) -> None:
    """Share a round among boards that may go to any area."""
    check_boards(boards, current.size)
    if boards == len(current.boards) and not current.area_boards:
        return
    if current.closed and current.touched:
        raise AuditError(f"Round {current.number} is closed.", "Leave out ", Field.BOARDS, ".")
    if current.closed:  # Every draw fell past the manifest's end.
        return
    pulls = [pull for pull in writer.pulls(ballot_set, current).values() if pull.board]
    piles = fair_piles(current.to_pull, boards, pulls)
    writer.log(events.ShareOut(set=ballot_set.number, round=current.number, shares=tuple(piles)))


def stays_in_areas(ballot_set: BallotSet) -> bool:
    """Whether a set's boards need telling apart by area. A lone ward's do not."""
    return len(ballot_set.areas) > 1 or ballot_set.shares_areas


def hand_out(
    writer: Writer,
    sets: Sequence[BallotSet],
    roaming: Mapping[BallotSet, int],
    boards_per_area: int | None = None,
    had: Mapping[Area, int] | None = None,
) -> None:
    """Share out rounds that have just had their seed.

    `roaming` gives the boards of the sets whose boards may go to any area. `had` gives those
    that the areas had under a seed that was corrected.
    """
    audit, by_area = writer.audit, []
    for ballot_set in sets:
        if ballot_set in roaming:
            share_out(writer, ballot_set, ballot_set.rounds[-1], roaming[ballot_set])
        elif stays_in_areas(ballot_set):
            by_area.append(ballot_set)
        elif boards_per_area:
            current = ballot_set.rounds[-1]
            share_out(writer, ballot_set, current, max(min(boards_per_area, current.size - 1), 1))
    areas = (part.area for each in by_area for part in each.areas.values())
    wanted = {
        area: boards_per_area or (had or {}).get(area) or boards_in(audit, area) for area in areas
    }
    share_by_area(writer, wanted, [each.rounds[-1] for each in by_area])


def roaming_boards(sets: Sequence[BallotSet], boards: int | None = None) -> dict[BallotSet, int]:
    """Return the boards asked for, or else those that each round had before its seed."""
    rounds = {each: each.rounds[-1] for each in sets}
    return {
        each: boards or len(current.boards)
        for each, current in rounds.items()
        if boards or (current.piles and not current.area_boards)
    }


def give_seed(
    writer: Writer,
    sets: Sequence[BallotSet],
    seed: str,
    *,
    boards: int | None = None,
    boards_per_area: int | None = None,
) -> None:
    """Fill these sets' open rounds from one roll of the dice."""
    roaming = roaming_boards(sets, boards)
    for place, ballot_set in enumerate(sets):
        writer.log(seed_event(writer, ballot_set, seed, shared=place > 0))
    hand_out(writer, sets, roaming, boards_per_area)
