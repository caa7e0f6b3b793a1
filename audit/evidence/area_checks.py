"""Holding a round's boards and extra draws to the areas in which its ballots really lie."""

from collections.abc import Iterable, Sequence

from audit.errors import Mismatch
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.stats.sampler import extra_ballot


def check_area_ends(ballot_set: BallotSet, firsts: Iterable[tuple[Batch, int]]) -> None:
    """`firsts` has the batch and position of each area's first ballot."""
    if any(position != 1 for _, position in firsts):
        raise Mismatch(f"A batch of {ballot_set.name} is divided between two areas.")


def check_area_boards(ballot_set: BallotSet, read: Round, pulls: Sequence[Pull]) -> None:
    for pull in pulls if read.area_boards else ():
        if pull.board and not ballot_set.areas[pull.area].area.has_board(pull.board):
            raise Mismatch(
                f"Draw {pull.draw} of {ballot_set.name} lies in {pull.area}, but went to board "
                f"{pull.board}, which is another area's."
            )


def _holds(pull: Pull, area: str, ballot: int) -> bool:
    """Whether a pull is this ballot of an area, or the whole batch that it is in."""
    size = 1 if pull.position else pull.batch.ballots
    return pull.area == area and pull.in_area <= ballot < pull.in_area + size


def check_extras(ballot_set: BallotSet, read: Round, pulls: Sequence[Pull]) -> None:
    """Each area that the dice passed over has the one extra draw that the seed gives it."""
    if not read.every_area or read.seed is None:
        return
    busy = {pull.area for pull in pulls if pull.draw in read.sample_draws}
    extras = sorted(pull for pull in pulls if pull.draw not in read.sample_draws)
    wanted = [
        (name, extra_ballot(read.seed, name, part.listed))
        for name, part in ballot_set.areas.items()
        if part.listed and name not in busy
    ]
    if len(extras) != len(wanted) or not all(
        _holds(pull, *place) for pull, place in zip(extras, wanted, strict=True)
    ):
        raise Mismatch(
            f"The seed of round {read.number} of {ballot_set.name} picks other extra draws than "
            "the log lists."
        )
