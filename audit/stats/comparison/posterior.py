"""What a comparison says about a winner's total. It informs, but never decides, an audit."""

from audit.stats.comparison.comparison import Comparison
from audit.stats.comparison.kinds import Card, CardRead
from audit.stats.estimates.posterior import Posterior


def recorded_posterior(comparison: Comparison, name: str, recorded: int) -> Posterior | None:
    """Return how many of the cards recorded for a candidate are really that candidate's.

    It is a floor on the candidate's total. Batches and pools record no card, and so have none.
    """
    if not recorded:
        return None
    agreed = [
        name in read.votes
        for _, kind, read in comparison.draws
        if isinstance(kind, Card) and name in kind.votes and isinstance(read, CardRead)
    ]
    return Posterior(recorded, len(agreed), sum(agreed))
