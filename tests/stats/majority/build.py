"""A small parliament."""

from math import ceil, sqrt

from benchmarks.parliaments import MockMajority, Result, mock_seat

# From the closest, with a lead of 20 in 10,900, to the safest.
HELD = [Result((5000 + 300 * place, 4980 - 200 * place, 900), 20) for place in range(8)]


def parliament(pooled=0, needed=6, held=HELD, tied=(), reverse=()):
    seats = []
    for seat, result in enumerate(held):
        lead = result.votes[0] - result.votes[1]
        moved = lead if seat in reverse else ceil(lead / 2) * (seat in tied)
        seats.append(mock_seat(result, pooled=pooled, moved=moved))
    return MockMajority(seats, needed)


def leeway(chance, trials):
    """Three standard errors."""
    return 3 * sqrt(chance * (1 - chance) / trials)
