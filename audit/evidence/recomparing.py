"""Holding a comparison's log to its manifest and, where they are at hand, to all its records."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from audit.designs.leads import contest_basis
from audit.errors import Mismatch
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.stats.comparison.kinds import Card, UnitKind, Unrecorded, WholeBatch
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.sampler import draw_units, unread_tickets
from audit.stats.comparison.units import Units

MOST_TICKETS = 2**63 - 1  # The sampler counts them in 64 bits.


def _is_size(kind: UnitKind, ballots: int) -> bool:
    return not isinstance(kind, WholeBatch | Unrecorded) or kind.ballots == ballots


def _check_totals(ballot_set: BallotSet) -> None:
    if ballot_set.set_up.format == 1:
        raise Mismatch(f"{ballot_set.name} is a comparison, for which format 1 had no room.")
    for place, logged in enumerate(ballot_set.basis.contests):
        drawn = (kinds[place] for kinds in ballot_set.records.values())
        seen = Counter(name for kind in drawn if isinstance(kind, Card) for name in kind.votes)
        for name, cards in logged.recorded.items():
            if cards > ballot_set.units or 0 < cards < seen[name]:
                raise Mismatch(f"{cards:,} cards cannot have been recorded for {name}.")


def _check_manifest(ballot_set: BallotSet, sizes: Sequence[int]) -> None:
    name, whole = ballot_set.name, ballot_set.whole_batches
    if ballot_set.units != (len(sizes) if whole else ballot_set.listed_ballots):
        raise Mismatch(f"{name} does not draw from all that its manifest lists.")
    if not whole:
        return
    starts = list(accumulate(sizes, initial=1))
    for each in ballot_set.rounds:
        if each.first_ballots != tuple(starts[unit - 1] for unit in (*each.units, *each.extras)):
            raise Mismatch(f"Round {each.number} of {name} lists other batches than it drew.")
    for unit, kinds in ballot_set.records.items():
        if not all(_is_size(kind, sizes[unit - 1]) for kind in kinds):
            raise Mismatch(f"A batch of {name} has another size in the log than in the manifest.")


def _check_sizes(ballot_set: BallotSet, units: Units, sizes: Sequence[int]) -> None:
    runs = units.runs_of(range(1, units.size + 1))
    for own in units.contests:
        kinds = map(own.kinds.__getitem__, own.codes[runs].tolist())
        if not all(map(_is_size, kinds, sizes)):
            raise Mismatch(f"The records of {ballot_set.name} give a batch another size.")


def _check_records(ballot_set: BallotSet, units: Units) -> None:
    basis, unlisted = ballot_set.basis, ballot_set.ballots - ballot_set.listed_ballots
    if units.size != basis.units:
        raise Mismatch(f"The records of {ballot_set.name} are not for all that it draws from.")
    for place, contest in enumerate(ballot_set.compared):
        logged, own = basis.contests[place], units.contests[place]
        if logged.cards is None and own.undrawn < unlisted:
            raise Mismatch(f"The leads in {contest.name} ignore ballots that the manifest lacks.")
        if contest_basis(units, place, contest, logged.cards) != logged:
            raise Mismatch(f"The records give other leads in {contest.name} than the log has.")
    for unit, kinds in ballot_set.records.items():
        if units.kinds_of(unit) != kinds:
            raise Mismatch(f"The log gives unit {unit:,} of {ballot_set.name} another record.")


def _most_held(ballot_set: BallotSet, lottery: Lottery, units: Units) -> int:
    pairs = enumerate(zip(ballot_set.compared, units.contests, strict=True))
    return max(
        lottery.tickets_in(place, contest, kind)
        for place, (contest, own) in pairs
        for kind in own.kinds
    )


def check_tickets(
    ballot_set: BallotSet,
    number: int,
    lottery: Lottery,
    read: Sequence[int],
    units: Units | None,
    most: int = MOST_TICKETS,
) -> None:
    wrong = Mismatch(f"Round {number} of {ballot_set.name} misstates its number of tickets.")
    if lottery.unread_tickets < lottery.least * (ballot_set.units - len(read)):
        raise wrong
    if units is None:
        return
    if _most_held(ballot_set, lottery, units) * units.size > most:
        raise wrong
    if unread_tickets(units, ballot_set.compared, lottery, read) != lottery.unread_tickets:
        raise wrong


def _redrawn(
    ballot_set: BallotSet, drawn: Round, read: Sequence[int], units: Units | None
) -> Sequence[int] | None:
    """Return what a round's seed picks, or None if that cannot be told."""
    lottery = drawn.lottery
    assert lottery is not None  # The rules give one to every drawn round of a comparison.
    check_tickets(ballot_set, drawn.number, lottery, read, units)
    if units is None or drawn.seed is None:
        return None
    picked = draw_units(drawn.seed, units, ballot_set.compared, lottery, drawn.size, read)
    return [number for number, _ in picked]


def check_comparison(ballot_set: BallotSet, sizes: Sequence[int], units: Units | None) -> None:
    """Check all that can be checked. `sizes` are those of the batches, where they are the units."""
    _check_totals(ballot_set)
    _check_manifest(ballot_set, sizes)
    if units is not None:
        _check_records(ballot_set, units)
    if units is not None and ballot_set.whole_batches:
        _check_sizes(ballot_set, units, sizes)
    if ballot_set.parliament:  # Its seats are drawn again all together.
        return
    read: list[int] = []
    for drawn in ballot_set.drawn_rounds:
        picked = _redrawn(ballot_set, drawn, read, units)
        if picked is not None and tuple(picked) != drawn.units:
            raise Mismatch(
                f"The seed of round {drawn.number} of {ballot_set.name} picks others than the "
                "log lists."
            )
        read += drawn.units
