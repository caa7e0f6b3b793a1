"""Audits that look after every so many ballots, followed exactly."""

from collections.abc import Callable
from math import ceil

import numpy as np

from audit.errors import AuditError
from audit.stats.estimates.endings import Progress, Simulation, summary
from audit.stats.probability.numerics import Floats
from audit.stats.probability.urn import REMOVE, REPLACE, Urn

MOST_LOOKS = 100_000
_MOST_COUNTS = 500_000_000  # Followed over all the looks together: about half a minute.
_Z = 7.0  # Standard deviations of the count that are followed.
_ALL_STOPPED = 1e-11  # The chance of an audit still going, below which it is dropped.
_ALL_STOPPED_Z = 6.0  # With a lead so far past the line, hardly more than that has never stopped.
_FOURIER_FROM = 200  # Terms in the shorter side of a convolution.


def look_often(
    ballots: int, true: int, least: Callable[[int], int], every: int, most: int, progress: Progress
) -> Simulation:
    """Follow the chance of each count among the audits still going, from look to look.

    The counts move by a convolution, as if drawn with replacement. All orders of the same ballots
    are equally likely either way, so one factor for each count then corrects its chance.
    """
    looks = ceil(most / every)
    truth, replaced = Urn(true, ballots - true, REMOVE), Urn(true, ballots - true, REPLACE)
    _check_work(truth, least, every, most)
    going, first, drawn, stops = np.ones(1), 0, 0, {}
    for look in range(1, looks + 1):
        size = min(every, most - drawn)
        drawn += size
        low, high = replaced.window(size, _Z)
        going, first = _convolve(going, np.exp(replaced.log_run(size, low, high))), first + low
        low, high = truth.window(drawn, _Z)
        low, high = max(low, first), min(high, first + len(going) - 1)
        if low > high:
            break
        going, first = going[low - first : high - first + 1], low
        chances = going * np.exp(
            truth.log_run(drawn, low, high) - replaced.log_run(drawn, low, high)
        )
        kept = max(0, (ballots // 2 + 1 if drawn == ballots else least(drawn)) - first)
        stops[drawn], going = float(chances[kept:].sum()), going[:kept]
        progress(look, looks)
        if chances[:kept].sum() < _ALL_STOPPED:
            break
    progress(looks, looks)
    return summary(stops, most)


def _check_work(truth: Urn, least: Callable[[int], int], every: int, most: int) -> None:
    """Refuse, before starting, a simulation that would take too long."""
    drawn, counts = 0, 0.0
    while drawn < most:
        # Go up by a tenth at a time, until all the audits will have stopped.
        step = min(max(every, drawn // 10), most - drawn)
        drawn += step
        low, high = truth.window(drawn, _Z)
        counts += (high - low) * step / every
        if drawn > MOST_LOOKS * every or counts > _MOST_COUNTS:
            limit = f"{MOST_LOOKS:,} looks"
            if counts > _MOST_COUNTS:
                limit = f"{drawn // every:,} looks at a sample so large"
            raise AuditError(
                f"The simulation: past the limit of {limit}.",
                "Look less often, or read fewer ballots at most.",
            )
        if drawn < most and truth.window(drawn, _ALL_STOPPED_Z)[0] >= least(drawn):
            return


def _convolve(one: Floats, other: Floats) -> Floats:
    if min(len(one), len(other)) < _FOURIER_FROM:
        return np.convolve(one, other).astype(np.float64)
    length = len(one) + len(other) - 1
    padded = 1 << length.bit_length()
    both = np.fft.irfft(np.fft.rfft(one, padded) * np.fft.rfft(other, padded))
    return both[:length].clip(min=0)
