"""The risk of one claim in a ballot-polling audit. docs/polling-method.md gives the argument.

A claim says that W has more than the share f of the ballots that are W's or L's: the pair's. So
far the sample holds w of W's and l of L's, and n = w + l. A look at it takes five steps.

1. The bound U: the most of all N ballots that can plausibly be the pair's. It fails with chance δ.
2. The tie T: the sample's chance if W had exactly the share f of U ballots.
3. The bet Q: the sample's chance if W's share is near the reported one.
4. The gate: the lead must be such that no wrong outcome explains the sample better than the tie.
5. The ratio R is T/Q, or for a committed round the ratio of their tails. The look's risk is δ + R.

The ballots must be a simple random sample, drawn without replacement. The tail ratio is that of
Providence (Broadrick, Vora and Zagórski, 2023), the beta-binomial bet that of risk-limiting
Bayesian audits (Vora, 2019), and the bound that of Waudby-Smith and Ramdas (2020).
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import exp, inf, log, sqrt
from typing import NamedTuple

from audit.advice import Field
from audit.contests.claims import Claim
from audit.errors import AuditError
from audit.stats.polling.looks import Look, Seen
from audit.stats.probability.numerics import first_reaching, log_falling, log_ways
from audit.stats.probability.urn import REINFORCE, REMOVE, REPLACE, Urn
from audit.stats.stopping_rule import METHOD_NAMES, StoppingRule


class PollingTest(NamedTuple):
    """Turns looks at a claim into its risk. The three methods differ only in these parts."""

    ballots: int
    odds: tuple[int, int]  # The share f to 1 − f, as whole numbers.
    limit: float
    bet: Urn
    slack: float  # δ: the part of the limit spent on bounding the pair's ballots; 0 for no bound.
    tails: bool  # Whether a committed round earns the ratio of tails.

    @property
    def share(self) -> Fraction:
        return Fraction(self.odds[0], sum(self.odds))

    def risks(self, looks: Sequence[Look]) -> list[float]:
        """Return the claim's risk as it stood after each look.

        That is the least of the looks' own risks since the sample last stood against the claim.
        """
        risks, least, seen = [], 1.0, Seen()
        for look in looks:
            before, seen = seen, seen.plus(look)
            if self.stands_against(seen):
                least = 1.0
            else:
                least = min(least, _remembered_risk(self, before, look))
            risks.append(least)
        return risks

    def look_risks(self, looks: Sequence[Look]) -> list[float]:
        """Return each look's own risk."""
        risks, seen = [], Seen()
        for look in looks:
            risks.append(_remembered_risk(self, seen, look))
            seen = seen.plus(look)
        return risks

    def stands_against(self, seen: Seen) -> bool:
        """Whether the sample holds some of the pair's ballots, and w ≤ f·n."""
        f, g = self.odds
        return seen.w + seen.l > 0 and seen.w * g <= seen.l * f

    def stuck(self, looks: Sequence[Look]) -> bool:
        """Whether the bet gave no chance to what was seen, so that no later look can confirm."""
        return not self.bet.theirs and any(look.l for look in looks)

    def look_risk(self, before: Seen, look: Look) -> float:
        """Return the risk of one look, taken when `before` had already been seen."""
        w, l, drawn = before.plus(look)
        bound = self.bound(w + l, drawn)
        if w >= self.certain_from(bound):
            return self.slack
        if not self.gate(w, l) or (l and not self.bet.theirs):
            return 1.0
        tie = self.tie(bound)
        log_ratio = self.log_ratio(tie, w, l)
        if look.committed and self.tails:
            # Each sum in R is a tail of the round's count. T/Q is the ratio of their first terms.
            m, k = look.w + look.l, look.w
            log_ratio += tie.after(before.w, before.l).log_tail_over_term(m, k)
            log_ratio -= self.bet.after(before.w, before.l).log_tail_over_term(m, k)
        return min(1.0, self.slack + exp(min(log_ratio, 0.0)))

    def log_ratio(self, tie: Urn, w: int, l: int) -> float:
        """Return ln(T/Q): how much likelier a tie makes the sample than the bet does."""
        return tie.log_sequence(w, l) - self.bet.log_sequence(w, l)

    def gate(self, w: int, l: int) -> bool:
        """Whether the lead is such that no wrong outcome explains the sample better than a tie.

        That is w > f·n and w(w − 1)/f + l(l − 1)/(1 − f) ≥ n(n − 1), here in whole numbers.
        """
        (f, g), n = self.odds, w + l
        squares = (w * (w - 1) * g + l * (l - 1) * f) * (f + g)
        return w * g > l * f and squares >= n * (n - 1) * f * g

    def bound(self, pair: int, drawn: int) -> int | None:
        """Return U, the most of all ballots that may be the pair's; None stands for infinity."""
        return pair_bound(self.ballots, drawn, pair, self.slack) if self.slack else None

    def certain_from(self, bound: int | None) -> float:
        """Return the least w with w > f·U: more ballots than a tie could supply."""
        f, g = self.odds
        return inf if bound is None else bound * f // (f + g) + 1

    def tie(self, bound: int | None) -> Urn:
        """Return the urn of U ballots, exactly the share f of them W's."""
        f, g = self.odds
        if bound is None:
            return Urn(f / (f + g), g / (f + g), REPLACE)
        return Urn(bound * f / (f + g), bound * g / (f + g), REMOVE)


# Each correction assesses the same earlier rounds again.
_remembered_risk = lru_cache(maxsize=65_536)(PollingTest.look_risk)


def polling_test(claim: Claim, ballots: int, rule: StoppingRule) -> PollingTest:
    """Return the test of a testable claim under the rule."""
    if rule.method not in METHOD_NAMES:
        raise AuditError(f'"{rule.method}" is not a method.', f"Choose {', '.join(METHOD_NAMES)}.")
    if not 0 < rule.limit < 1:
        raise AuditError(f"The risk limit must be between 0 and 1, such as 0.05, not {rule.limit}.")
    # One stray write-in would end a published method, whose bet gives it no chance.
    if rule.method == "beta-binomial" or claim.against_write_ins:
        bet, slack, tails = _spread_bet(claim.reported, claim.share), rule.limit / 100, True
    elif claim.reported is None:
        raise AuditError(
            f"The method {rule.method} needs the reported totals.",
            "Give them, or use ",
            Field.METHOD("beta-binomial"),
            ".",
        )
    else:
        bet, slack, tails = Urn(*claim.reported, REPLACE), 0.0, rule.method == "providence"
    needed, whole = claim.share.as_integer_ratio()
    return PollingTest(
        ballots=ballots,
        odds=(needed, whole - needed),
        limit=rule.limit,
        bet=bet,
        slack=slack,
        tails=tails,
    )


def _spread_bet(reported: tuple[int, int] | None, share: Fraction) -> Urn:
    """Centre on the reported share, with a spread of a quarter of the reported lead."""
    if reported is None:
        return Urn(1.0, 1.0, REINFORCE)
    # The weights are 1 + s·p and 1 + s·(1 − p), where s = 16·f(1 − f)/(p − f)². They are worked
    # out in whole numbers, so that p − f loses no digits.
    (won, lost), (needed, whole) = reported, share.as_integer_ratio()
    votes = won + lost
    lead = won * whole - needed * votes
    strength_per_vote = 16 * needed * (whole - needed) * votes / lead**2
    return Urn(1 + strength_per_vote * won, 1 + strength_per_vote * lost, REINFORCE)


@lru_cache(maxsize=65_536)
def pair_bound(ballots: int, drawn: int, pair: int, slack: float) -> int:
    """Return the largest M that `pair` of `drawn` ballots leave plausible as the pair's total.

    M is plausible while (M)_n (N − M)_(D−n) / (N)_D > δ · B(1 + n, 1 + D − n).
    """
    others = drawn - pair
    if not others:
        return ballots
    whole = log_falling(ballots, drawn)
    line = log(slack / (drawn + 1)) - log_ways(pair, others) + whole
    line -= 1e-15 * whole + 1e-10  # Rounding must only ever raise the bound.

    def excess(total: int) -> float:
        return line - log_falling(total, pair) - log_falling(ballots - total, others)

    peak = pair * (ballots + 1) // drawn
    # The search may start anywhere. The bound is usually about 4.5 standard deviations out.
    part = (pair + 1) / (drawn + 2)
    guess = peak + 4.5 * sqrt(ballots * (ballots - drawn) * part * (1 - part) / drawn)
    return first_reaching(excess, peak + 1, ballots - others, guess) - 1
