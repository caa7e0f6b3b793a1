"""Where a contest's weakest claims stand, in the arrays that plans work with."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from audit.stats.comparison.stock import Stock
from audit.stats.probability.numerics import Floats

TINY = 1e-9
_LOG_PLENTY = 300  # Wealth beyond this makes no difference, and would overflow.

Flags = NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class Position:
    """The claims that may hold a contest up, as a round opens. Arrays have a row for each."""

    stakes: Floats  # With a column for each account.
    leads: Floats
    log_balances: Floats  # With a column for each account.
    log_peaks: Floats
    log_goal: float
    begun: bool

    def log_kept(self, overstatements: Floats, tickets: Floats) -> Floats:
        """Return ln(1 − β·e/t), with the accounts as a further axis."""
        kept = 1 - self.stakes * (overstatements / tickets)[..., None]
        return np.log(np.maximum(kept, TINY))

    def log_slips(self, stock: Stock) -> Floats:
        """Return what each way of misreading each class adds to `log_kept`."""
        right, tickets = stock.overstatements[:, None], stock.tickets[:, None, None]
        return self.log_kept(right + stock.slips, tickets) - self.log_kept(right, tickets)

    def settled(self, log_peaks: Floats, leads: Floats, rooms: Floats) -> Flags:
        """Return whether each claim's risk is within the limit."""
        return (leads > rooms + TINY) | ((log_peaks >= self.log_goal) & (leads > TINY))


def log_wealth(log_balances: Floats, axis: int = -1) -> Floats:
    """Add up the accounts, which lie along this axis."""
    balances = np.exp(log_balances.clip(-_LOG_PLENTY, _LOG_PLENTY))
    wealth: Floats = np.log(balances.sum(axis=axis))
    return wealth
