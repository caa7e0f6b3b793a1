"""One seat's ballots, as the draw and the plans need them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from audit.contests.contest import Contest
from audit.stats.comparison.units import Units


class SeatStock(NamedTuple):
    contest: Contest
    units: Units  # Of this one contest, and never whole batches.
    read: Collection[int]  # The units of earlier rounds, by their numbers in the seat.
    places: Sequence[int]  # Those of the contest's claims that the majority needs.
