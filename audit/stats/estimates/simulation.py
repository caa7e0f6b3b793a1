"""What a rule would do in a two-way contest whose true result is known."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil

from audit.contests.contest import OTHER, Candidate, Contest
from audit.contests.two_way import TwoWay
from audit.errors import AuditError
from audit.limits import BALLOTS
from audit.stats.estimates.committed_rounds import CommittedRounds, take_rounds
from audit.stats.estimates.endings import Progress as Progress
from audit.stats.estimates.endings import Simulation as Simulation
from audit.stats.estimates.frequent_looks import look_often
from audit.stats.estimates.posterior import Posterior
from audit.stats.polling.looks import Seen
from audit.stats.polling.planning.crossing import crossing
from audit.stats.polling.risk import polling_test
from audit.stats.probability.numerics import first_reaching
from audit.stats.stopping_rule import StoppingRule

POSTERIOR_RULE = "posterior"  # Stop when an upset looks unlikely. It does not limit the risk.
_WINNER = "Winner"


def simulate(
    ballots: int,
    true_share: Fraction | float,
    *,
    reported_share: Fraction | float | None = None,
    method: str = "beta-binomial",
    limit: float = 0.05,
    upset: float = 0.05,
    prior: tuple[float, float] = (1.0, 1.0),
    every: int | None = None,
    chance: float | None = None,
    most: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Simulation:
    """Return how likely an audit is to confirm, and how many ballots it reads.

    Shares are the reported winner's, of all ballots. With `every`, the audit looks after each so
    many ballots without committing, and the answer is exact. Otherwise it takes committed rounds
    with the `chance` (90% unless given) of finishing if the reported share is right, or the true
    share if none is reported. It counts every ballot once a plan advises that, and the answer comes
    from seeded trials. It gives up after `most` ballots.

    The method "posterior" stops when the chance of an upset, from `prior`, is under `upset`. It
    looks after every ballot unless told otherwise.
    """
    BALLOTS.check(ballots, "The simulation")
    counts = {"ballots": ballots, "ballots between looks": every, "ballots to read": most}
    for what, count in counts.items():
        if count is not None and count < 1:
            raise AuditError(f"The number of {what} must be 1 or more, not {count}.")
    if chance is not None and (every is not None or method == POSTERIOR_RULE):
        raise AuditError(
            "Rounds sized by a chance go with neither looks every so many ballots nor the "
            "posterior rule.",
            "Leave one out.",
        )
    true = _votes(true_share, ballots)
    reported = None if reported_share is None else _votes(reported_share, ballots)
    if reported is not None and 2 * reported <= ballots:
        raise AuditError(
            "The reported winner must have more than half.", "Raise the reported share."
        )
    most = min(most or ballots, ballots)
    if method == POSTERIOR_RULE:
        return look_often(
            ballots, true, _posterior_rule(ballots, upset, prior), every or 1, most, progress
        )
    candidates = (
        Candidate(name=_WINNER, reported=reported),
        Candidate(name=OTHER, reported=None if reported is None else ballots - reported),
    )
    contest = Contest(name="The simulation", ballots=ballots, candidates=candidates, rule=TwoWay())
    rule = StoppingRule(limit, method)
    if every is None:
        if reported is None and 2 * true <= ballots:
            raise AuditError(
                "Rounds are sized for a winner with more than half.",
                "Give a reported share, or look after every so many ballots.",
            )
        rounds = CommittedRounds(contest, true, rule, 0.9 if chance is None else chance, most)
        return take_rounds(rounds, most, progress)
    test = polling_test(contest.claims[0], ballots, rule)

    def least(drawn: int) -> int:
        return ceil(crossing(test, Seen(), drawn, drawn, committed=False))

    return look_often(ballots, true, least, every, most, progress)


def _votes(share: Fraction | float, ballots: int) -> int:
    if not 0 <= share <= 1:
        raise AuditError(f"A share is from 0% to 100%, such as 55%, not {float(share):.0%}.")
    return ceil(Fraction(str(share)) * ballots - Fraction(1, 2))  # So that 50% is never a win.


def _posterior_rule(ballots: int, upset: float, prior: tuple[float, float]) -> Callable[[int], int]:
    """Return a function from the ballots drawn to the winner's least count that stops."""
    if not 0 < upset < 1:
        raise AuditError(f"The chance of an upset must be between 0% and 100%, not {upset:.0%}.")
    start, lead = Posterior(ballots, prior=prior), 0.0

    def least(drawn: int) -> int:
        nonlocal lead

        def margin(seen: int) -> float:
            # An upset exactly as likely as the threshold does not stop, whatever the rounding.
            return upset * (1 - 1e-10) - start.update(drawn, seen).cdf(ballots / 2)

        count = first_reaching(margin, 0, drawn, drawn / 2 + lead)
        lead = count - drawn / 2
        return count

    return least
