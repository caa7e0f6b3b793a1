"""What the sample says about every candidate's total, and about who really won."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import floor

import numpy as np

from audit.contests.contest import Contest, RoundTally, votes_seen
from audit.contests.most_votes import MostVotes
from audit.contests.two_way import TwoWay
from audit.stats.estimates.posterior import Posterior
from audit.stats.mixture import Mixture
from audit.stats.population import combined, posterior_weights, standing
from audit.stats.probability.fourier import JointCounts, Rival, chance_within_caps
from audit.stats.probability.numerics import Floats
from audit.stats.probability.trials import SEED, FreeDraws, averages
from audit.stats.probability.urn import REINFORCE

UPSET_BOUND = 0.001  # Shown, as "below 0.1%", for a chance too small for the working to resolve.
_SIMULATION_ERROR = 0.0007
_MANY_UNREAD = 500  # Letting their number vary moves a chance of winning by about 0.15 over it.
_HOPELESS = 3.5  # Standard deviations in favour of one candidate and, at once, against another.


@dataclass(frozen=True, kw_only=True)
class Total:
    """One candidate's ballots: those in the sample, and the posterior for all of them."""

    sampled: int
    mean: float
    low: int  # The central 95% interval.
    high: int
    win_probability: float | None  # A tie is no win.


@dataclass(frozen=True, kw_only=True)
class Beliefs:
    totals: dict[str, Total]
    # That the reported outcome is wrong, a tie included. A runoff, a party list and a ranked
    # contest have no such chance, and no chances of winning.
    upset_probability: float | None
    upset_is_bound: bool  # The chance is below `upset_probability`, by an unknown amount.


def posteriors(contest: Contest, rounds: Sequence[RoundTally]) -> dict[str, Posterior]:
    """Return each candidate's posterior. A ballot that was not found is no vote, or Other's."""
    counts = combined(rounds)
    return _posteriors(contest, votes_seen(counts), counts.total())


def _posteriors(contest: Contest, seen: Counter[str], drawn: int) -> dict[str, Posterior]:
    if isinstance(contest.rule, TwoWay):
        (named, other), (alpha, beta) = contest.names, contest.rule.prior
        return {
            named: Posterior(contest.ballots, drawn, seen[named], (alpha, beta)),
            other: Posterior(contest.ballots, drawn, drawn - seen[named], (beta, alpha)),
        }
    names = standing(contest, seen)
    # One pseudo-ballot is the candidate's; the other candidates and "no vote" have one each.
    return {name: Posterior(contest.ballots, drawn, seen[name], (1, len(names))) for name in names}


def beliefs(contest: Contest, rounds: Sequence[RoundTally]) -> Beliefs:
    """Return the totals, which are exact, and the chances: exact if two-way, else within 0.002."""
    counts = combined(rounds)
    seen = votes_seen(counts)
    each = _posteriors(contest, seen, counts.total())
    line = contest.rule.line(contest)
    if line is None and not isinstance(contest.rule, MostVotes):
        totals = _totals(each, seen, dict.fromkeys(each))
        return Beliefs(totals=totals, upset_probability=None, upset_is_bound=False)
    mixture = Mixture(posterior_weights(contest, rounds), REINFORCE)
    exact = (
        isinstance(contest.rule, TwoWay) or contest.uncontested or not each[contest.names[0]].unread
    )
    if contest.uncontested:
        wins, upset = dict.fromkeys(contest.winners, 1.0), 0.0
    elif line is None:
        wins, upset = _seat_chances(contest, each, mixture)
    elif isinstance(contest.rule, TwoWay):
        wins, upset = _two_way_chances(contest, each, line[1])
    else:
        wins, upset = _threshold_chances(contest, each, mixture, *line)
    bound = not exact and upset < UPSET_BOUND / 5
    return Beliefs(
        totals=_totals(each, seen, dict.fromkeys(each, 0.0) | wins),
        upset_probability=UPSET_BOUND if bound else upset,
        upset_is_bound=bound,
    )


def _totals(
    each: Mapping[str, Posterior], seen: Mapping[str, int], wins: Mapping[str, float | None]
) -> dict[str, Total]:
    intervals = {posterior: posterior.interval(0.95) for posterior in set(each.values())}
    return {
        name: Total(
            sampled=seen[name],
            mean=posterior.mean(),
            low=intervals[posterior][0],
            high=intervals[posterior][1],
            win_probability=wins[name],
        )
        for name, posterior in each.items()
    }


def _two_way_chances(
    contest: Contest, each: Mapping[str, Posterior], share: Fraction
) -> tuple[dict[str, float], float]:
    named, other = contest.names
    needed, spoiling = floor(contest.ballots * share), floor(contest.ballots * (1 - share))
    wins = {named: each[named].sf(needed), other: each[other].sf(spoiling)}
    return wins, each[named].cdf(needed)


def _threshold_chances(
    contest: Contest, each: Mapping[str, Posterior], mixture: Mixture, name: str, share: Fraction
) -> tuple[dict[str, float], float]:
    """Those who stood against a proposal win together, when it falls short."""
    yes = frozenset({name})
    no = frozenset(each) - yes
    needed, whole = share.as_integer_ratio()

    def ahead(side: frozenset[str], other: frozenset[str], part: int) -> float:
        w, l = (sum(each[name].seen for name in names) for names in (side, other))
        ours, theirs = (mixture.weight(mixture.kinds.having(names)) for names in (side, other))
        rival = Rival(theirs, lambda wins: np.ceil((w + wins) * (whole - part) / part) - 1 - l)
        return chance_within_caps(mixture.urn(ours), each[name].unread, [rival])

    passes, fails = ahead(yes, no, needed), ahead(no, yes, whole - needed)
    wins = dict.fromkeys(contest.names, fails) | {name: passes}
    return wins, 1 - (passes if name in contest.winners else fails)


def _seat_chances(
    contest: Contest, each: Mapping[str, Posterior], mixture: Mixture
) -> tuple[dict[str, float], float]:
    # Write-ins may all be one person's, so of the lumps they alone can win.
    lumps = {candidate.name for candidate in contest.candidates if candidate.lump}
    people = {name: posterior for name, posterior in each.items() if name not in lumps}
    sure, close = _contenders(people, contest.seats)
    seats, unread = contest.seats - len(sure), each[contest.names[0]].unread
    wins = dict.fromkeys(sure, 1.0)
    wanted = set(contest.winners) - set(sure)
    possible = len(wanted) == min(seats, len(close)) and wanted <= set(close)
    if len(close) <= seats:
        return wins | dict.fromkeys(close, 1.0), float(not possible)
    if not unread:  # Those still in contention are tied for the last seat.
        return wins, 1.0
    seen = [people[name].seen for name in close]
    groups = mixture.grouped([mixture.kinds.having(frozenset({name})) for name in close])
    if seats == 1 and groups.apart:
        wins |= zip(close, _lead_chances(seen, mixture.total, unread), strict=True)
        return wins, 1 - wins[min(wanted)] if possible else 1.0
    reported = [name in wanted for name in close]
    # Candidates that the evidence cannot tell apart pool their trials.
    alike = np.equal.outer(seen, seen)
    pooling, so_far = alike / alike.sum(axis=1), np.array(seen)[:, None]

    random, free = np.random.default_rng(SEED), None
    if unread >= _MANY_UNREAD:
        free = FreeDraws(groups, unread)

    def outcomes(trials: int) -> Floats:
        draws = np.full(trials, unread)
        totals = so_far + (free.draw(random, trials)[0] if free else groups.draw(random, draws))
        elected = totals > np.partition(totals, -seats - 1, axis=0)[-seats - 1]
        each_wins = pooling @ elected if groups.apart else elected
        return np.vstack([each_wins, elected[reported].all(axis=0)], dtype=np.float64)

    batches = map(outcomes, groups.batch_sizes())
    *chances, right = averages(batches, _SIMULATION_ERROR).tolist()
    return wins | dict(zip(close, chances, strict=True)), 1 - right if possible else 1.0


def _contenders(people: Mapping[str, Posterior], seats: int) -> tuple[list[str], list[str]]:
    """Return those who are all but sure of a seat, and the others who have any real chance."""
    lows, highs = {}, {}
    for name, posterior in people.items():
        low, high = posterior.urn.window(posterior.unread, _HOPELESS)
        lows[name], highs[name] = posterior.seen + low, posterior.seen + high
    if len(people) <= seats:
        return list(people), []
    last_in, first_out = sorted(lows.values())[-seats], sorted(highs.values())[-seats - 1]
    sure = [name for name in people if lows[name] > first_out]
    return sure, [name for name in people if lows[name] <= first_out and highs[name] >= last_in]


def _lead_chances(seen: Sequence[int], total: float, unread: int) -> list[float]:
    """Return the chance that each ends strictly ahead of all the others, one vote to a ballot."""
    joint = JointCounts(total, REINFORCE, unread, [count + 1 for count in seen])
    counts = Counter(seen)
    chances = {}
    for count in counts:
        others = counts - Counter([count])
        rivals = [
            Rival(other + 1, partial(np.add, count - other - 1), copies)
            for other, copies in others.items()
        ]
        chances[count] = joint.within_caps(count + 1, rivals)
    return [chances[count] for count in seen]
