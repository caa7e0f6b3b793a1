"""Whole sets of ballots, by the votes on each, that fit a result or the evidence."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from audit.errors import AuditError
from audit.stats.contest import NO_VOTE, NOT_FOUND, WRITE_IN, Contest, RoundTally, Votes


def reported_population(
    contest: Contest, assume: Mapping[str, Fraction] | None = None
) -> dict[Votes, int]:
    """Return all the contest's ballots as they are if the reported or assumed result is right.

    Totals do not say which votes share a ballot. Where several may, winners' and losers' votes
    share as few as the totals allow, which is the hardest case for an audit.
    """
    return _ballots_with(contest, _totals(contest, assume), contest.ballots)


def unread_population(
    contest: Contest, rounds: Sequence[RoundTally], assume: Mapping[str, Fraction] | None = None
) -> dict[Votes, int]:
    """Return the unread ballots: the totals less those seen, none below 0, scaled to fit."""
    counts, totals = combined(rounds), _totals(contest, assume)
    seen, unread = votes_seen(counts), contest.ballots - counts.total()
    left = {
        name: max(0, total - seen[name] - (0 if name in contest.winners else counts[NOT_FOUND]))
        for name, total in totals.items()
    }
    if contest.votes_allowed == 1:
        blank = max(0, contest.ballots - sum(totals.values()) - counts[NO_VOTE])
        if any(left.values()):
            *shares, _ = _apportion([*left.values(), blank], unread)
            left = dict(zip(left, shares, strict=True))
        elif contest.two_way:
            left[contest.names[1]] = unread
    elif (needed := _ballots_needed(contest, left)) > unread:
        left = {name: total * unread // needed for name, total in left.items()}
    return _ballots_with(contest, left, unread)


def posterior_weights(contest: Contest, rounds: Sequence[RoundTally]) -> dict[Votes, float]:
    """Return the Dirichlet's weight on each way of marking a ballot: the prior plus the sample."""
    counts = combined(rounds)
    seen = votes_seen(counts)
    if contest.two_way:
        (named, other), (alpha, beta) = contest.names, contest.prior
        return {
            frozenset({named}): alpha + seen[named],
            frozenset({other}): beta + counts.total() - seen[named],
        }
    counts[NO_VOTE] += counts.pop(NOT_FOUND, 0) + 1
    counts.update(frozenset({name}) for name in standing(contest, seen))
    return {votes: float(counts[votes]) for votes in sorted(counts, key=sorted) if counts[votes]}


def standing(contest: Contest, seen: Counter[str]) -> tuple[str, ...]:
    """Return the candidates, who include the write-ins once any is reported or seen."""
    write_ins = not contest.two_way and (contest.write_ins or seen[WRITE_IN])
    return (*contest.names, WRITE_IN) if write_ins else contest.names


def combined(rounds: Sequence[RoundTally]) -> Counter[Votes]:
    counts: Counter[Votes] = Counter()
    for tally in rounds:
        counts.update(tally.counts)
    return counts


def votes_seen(counts: Mapping[Votes, int]) -> Counter[str]:
    seen: Counter[str] = Counter()
    for votes, count in counts.items():
        if votes != NOT_FOUND:
            seen.update(dict.fromkeys(votes, count))
    return seen


def _totals(contest: Contest, assume: Mapping[str, Fraction] | None) -> dict[str, int]:
    reported = contest.reported
    if not assume:
        if reported is None:
            raise AuditError(f"{contest.name} has no reported result. Assume a share instead.")
        return dict(reported)
    weights = reported or dict.fromkeys(contest.names, 1)
    for name, share in assume.items():
        if name not in weights:
            raise AuditError(f'"{name}" is not a candidate in {contest.name}. Check the name.')
        if not 0 <= share <= 1:
            raise AuditError(f"The share assumed for {name} must be from 0% to 100%.")
    spare = 1 - sum(assume.values())
    rest = {name: votes for name, votes in weights.items() if name not in assume}
    if not any(rest.values()):
        rest = {name: 1 for name in rest if name != WRITE_IN}
    if spare < 0 or (spare and not rest):
        raise AuditError(
            f"The shares assumed in {contest.name} add up to {float(1 - spare):.1%}, not 100%. "
            "Change one, or leave a candidate out to take the rest."
        )
    others = sum(rest.values()) or 1
    shares = [assume.get(name, spare * Fraction(rest.get(name, 0), others)) for name in weights]
    votes = contest.ballots if contest.two_way else sum(weights.values())
    return dict(zip(weights, _apportion(shares, votes), strict=True))


def _apportion(weights: Sequence[Fraction | int], whole: int) -> list[int]:
    """Share out whole ballots in proportion, the spare ones by largest remainder."""
    total = sum(weights)
    if total == whole and all(isinstance(weight, int) for weight in weights):
        return [int(weight) for weight in weights]
    exact = [Fraction(weight) * whole / total for weight in weights]
    parts = [floor(share) for share in exact]
    # Among equal remainders the later gains, so that half of an odd number is no majority.
    order = sorted(range(len(parts)), key=lambda i: (parts[i] - exact[i], -i))
    for i in order[: whole - sum(parts)]:
        parts[i] += 1
    return parts


def _ballots_needed(contest: Contest, totals: Mapping[str, int]) -> int:
    return max(*totals.values(), ceil(Fraction(sum(totals.values()), contest.votes_allowed)))


def _ballots_with(contest: Contest, totals: Mapping[str, int], ballots: int) -> dict[Votes, int]:
    if _ballots_needed(contest, totals) > ballots:
        raise AuditError(
            f"{contest.name}: {ballots:,} ballots cannot hold those votes. "
            "Check the totals, or assume a smaller share."
        )
    if contest.votes_allowed > 1:
        return _least_overlap(contest, totals, ballots)
    population = {frozenset({name}): total for name, total in totals.items()}
    population[NO_VOTE] = ballots - sum(totals.values())
    return {votes: count for votes, count in population.items() if count}


def _least_overlap(contest: Contest, totals: Mapping[str, int], ballots: int) -> dict[Votes, int]:
    """Lay the ballots in a row. Winners' votes fill it from the front, losers' from the back."""
    stretches = {
        name: [(0, total)] for name, total in totals.items() if name in contest.winners and total
    }
    losers = {name: total for name, total in totals.items() if name not in contest.winners}
    if len(stretches) > contest.votes_allowed:
        stretches, losers = {}, dict(totals)
    edges = sorted({0, ballots, *(end for spans in stretches.values() for _, end in spans)})
    # Each run of like ballots, from the back: [how many, the votes on each].
    runs = [
        (end - start, frozenset(name for name, spans in stretches.items() if spans[0][1] >= end))
        for start, end in reversed(list(pairwise(edges)))
    ]
    return dict(_add_losers(runs, losers, contest.votes_allowed))


def _add_losers(
    runs: list[tuple[int, Votes]], losers: Mapping[str, int], allowed: int
) -> Counter[Votes]:
    """Use the fewest ballots from the back that have room, always marking the emptiest first."""
    ranked = sorted(losers.items(), key=lambda item: -item[1])

    def fill(depth: int) -> list[tuple[int, Votes]] | None:
        used, spared = _split(runs, depth)
        for name, total in ranked:
            marked, unmarked = _split(sorted(used, key=lambda run: len(run[1])), total)
            if total > depth or any(len(votes) >= allowed for _, votes in marked):
                return None
            used = [(count, votes | {name}) for count, votes in marked] + unmarked
        return used + spared

    depths = range(sum(count for count, _ in runs) + 1)
    least = bisect_left(depths, True, key=lambda depth: fill(depth) is not None)
    population: Counter[Votes] = Counter()
    for count, votes in fill(least) or []:
        population[votes] += count
    return population


def _split(
    runs: Sequence[tuple[int, Votes]], ballots: int
) -> tuple[list[tuple[int, Votes]], list[tuple[int, Votes]]]:
    """Return the first so many ballots of the runs, and the rest."""
    first, rest = [], []
    for count, votes in runs:
        taken = min(count, ballots)
        ballots -= taken
        if taken:
            first.append((taken, votes))
        if count > taken:
            rest.append((count - taken, votes))
    return first, rest
