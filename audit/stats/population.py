"""Whole sets of ballots, by the votes on each, that fit a result or the evidence."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, floor

from audit.advice import Field
from audit.contests.claims import Side
from audit.contests.contest import (
    NO_VOTE,
    NOT_FOUND,
    WRITE_IN,
    Contest,
    RoundTally,
    Votes,
    votes_seen,
)
from audit.contests.two_way import TwoWay
from audit.errors import AuditError


def reported_population(
    contest: Contest, assume: Mapping[str, Fraction] | None = None
) -> dict[Votes, int]:
    """Return all the contest's ballots as they are if the reported or assumed result is right.

    Totals do not say which votes share a ballot. Where several may, winners' and losers' votes
    share as few as the totals allow, which is the hardest case for an audit.
    """
    return _ballots_with(contest, _totals(contest, assume), contest.ballots)


def unread_population(
    contest: Contest,
    rounds: Sequence[RoundTally],
    assume: Mapping[str, Fraction] | None = None,
    *,
    missing: int = 0,
) -> dict[Votes, int]:
    """Return the unread ballots: the totals less those seen, none below 0, scaled to fit.

    `missing` of them are not in the manifest. They are left out, and take their part of every
    total with them.
    """
    counts, totals = combined(rounds), _totals(contest, assume)
    seen, unread = votes_seen(counts), contest.ballots - counts.total()
    if counts[NOT_FOUND]:
        seen.update({name: counts[NOT_FOUND] for name in totals if _loses(contest, name)})
    left = {name: max(0, total - seen[name]) for name, total in totals.items()}
    found = unread - missing
    if contest.votes_allowed == 1:
        blank = max(0, contest.ballots - sum(totals.values()) - counts[NO_VOTE])
        if any(left.values()):
            *shares, _ = _apportion([*left.values(), blank], found)
            left = dict(zip(left, shares, strict=True))
        elif isinstance(contest.rule, TwoWay):
            left[contest.names[1]] = found
    elif room := max(unread, _ballots_needed(left, contest.votes_allowed)):
        left = {name: total * found // room for name, total in left.items()}
    return _ballots_with(contest, left, found)


def _loses(contest: Contest, name: str) -> bool:
    """Whether a vote for this choice counts against some claim."""
    votes = frozenset({name})
    return any(claim.side(votes) is Side.LOSER for claim in contest.claims)


def posterior_weights(contest: Contest, rounds: Sequence[RoundTally]) -> dict[Votes, float]:
    """Return the Dirichlet's weight on each way of marking a ballot: the prior plus the sample."""
    counts = combined(rounds)
    seen = votes_seen(counts)
    if isinstance(contest.rule, TwoWay):
        (named, other), (alpha, beta) = contest.names, contest.rule.prior
        return {
            frozenset({named}): alpha + seen[named],
            frozenset({other}): beta + counts.total() - seen[named],
        }
    counts[NO_VOTE] += counts.pop(NOT_FOUND, 0) + 1
    counts.update(frozenset({name}) for name in standing(contest, seen))
    return {votes: float(counts[votes]) for votes in sorted(counts, key=sorted) if counts[votes]}


def standing(contest: Contest, seen: Counter[str]) -> tuple[str, ...]:
    """Return the candidates, who include the write-ins once any is reported or seen."""
    write_ins = WRITE_IN in contest.choices and (contest.write_ins or seen[WRITE_IN])
    return (*contest.names, WRITE_IN) if write_ins else contest.names


def combined(rounds: Sequence[RoundTally]) -> Counter[Votes]:
    counts: Counter[Votes] = Counter()
    for tally in rounds:
        counts.update(tally.counts)
    return counts


def _totals(contest: Contest, assume: Mapping[str, Fraction] | None) -> dict[str, int]:
    reported = contest.reported
    if not assume:
        if reported is None:
            raise AuditError(
                f"{contest.name} has no reported result.",
                "Suppose a share, with ",
                Field.ASSUME("NAME=55%"),
                ".",
            )
        return dict(reported)
    weights = reported or dict.fromkeys(contest.names, 1)
    for name, share in assume.items():
        if name not in weights:
            raise AuditError(f'"{name}" is not a candidate in {contest.name}.', "Check the name.")
        if not 0 <= share <= 1:
            raise AuditError(f"The share assumed for {name} must be from 0% to 100%.")
    spare = 1 - sum(assume.values())
    rest = {name: votes for name, votes in weights.items() if name not in assume}
    if not any(rest.values()):
        rest = {name: 1 for name in rest if name != WRITE_IN}
    if spare < 0 or (spare and not rest):
        raise AuditError(
            f"The shares assumed in {contest.name} add up to {float(1 - spare):.1%}, not 100%.",
            "Change one, or leave a candidate out to take the rest.",
        )
    others = sum(rest.values()) or 1
    shares = [assume.get(name, spare * Fraction(rest.get(name, 0), others)) for name in weights]
    votes = contest.ballots if isinstance(contest.rule, TwoWay) else sum(weights.values())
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


def _ballots_needed(totals: Mapping[str, int], allowed: int) -> int:
    return max([*totals.values(), ceil(Fraction(sum(totals.values()), allowed))])


def _ballots_with(contest: Contest, totals: Mapping[str, int], ballots: int) -> dict[Votes, int]:
    allowed = contest.votes_allowed
    if _ballots_needed(totals, allowed) > ballots:
        raise AuditError(
            f"{contest.name}: {ballots:,} ballots cannot hold those votes.",
            "Check the totals, or assume a smaller share.",
        )
    if allowed == 1:
        population = Counter({frozenset({name}): total for name, total in totals.items()})
    else:
        ranked = dict(sorted(totals.items(), key=lambda item: -item[1]))
        winners = {name: total for name, total in ranked.items() if name in contest.winners}
        losers = {name: total for name, total in ranked.items() if name not in winners}
        piles = _piles(winners, losers, ballots, allowed)
        population = sum((_pack(pile, allowed) for pile in piles), Counter())
    population[NO_VOTE] += ballots - population.total()
    return dict(+population)


def _piles(
    winners: Mapping[str, int], losers: Mapping[str, int], ballots: int, allowed: int
) -> list[dict[str, int]]:
    """Share the votes among ballots for winners alone, losers alone, and the fewest for both."""

    def overflow(side: Mapping[str, int], mixed: int) -> dict[str, int]:
        return {name: max(0, total - mixed) for name, total in side.items()}

    def pile(side: Mapping[str, int], room: int, mixed: int) -> dict[str, int]:
        votes = overflow(side, mixed)
        spare = allowed * room - sum(votes.values())
        for name, total in side.items():
            more = min(spare, min(total, room) - votes[name])
            votes[name] += more
            spare -= more
        return votes

    def attempt(mixed: int) -> list[dict[str, int]] | None:
        def pure(room: int) -> dict[str, int]:
            return pile(winners, room, mixed) | pile(losers, ballots - mixed - room, mixed)

        least, theirs = (_ballots_needed(overflow(s, mixed), allowed) for s in (winners, losers))
        most = ballots - mixed - theirs
        if least > most:
            return None
        # The votes placed rise and then fall with the room that the winners get.
        gains = range(least, most)
        room = least + bisect_left(
            gains, True, key=lambda x: sum(pure(x + 1).values()) <= sum(pure(x).values())
        )
        placed = pure(room)
        rest = {name: total - placed[name] for name, total in {**winners, **losers}.items()}
        if sum(rest.values()) > allowed * mixed:
            return None
        return [*({name: placed[name] for name in side} for side in (winners, losers)), rest]

    def fewest_mixed() -> int:
        return bisect_left(range(ballots), True, key=lambda mixed: attempt(mixed) is not None)

    return attempt(0) or attempt(fewest_mixed()) or []


def _pack(totals: Mapping[str, int], allowed: int) -> Counter[Votes]:
    """Put the votes on as few ballots as hold them: as a slate, or round and round the pile."""
    totals = {name: total for name, total in totals.items() if total}
    ballots = _ballots_needed(totals, allowed)
    starts = dict.fromkeys(totals, 0)
    if len(totals) > allowed:
        starts = dict(zip(totals, accumulate(totals.values(), initial=0), strict=False))
    edges = sorted({0, ballots, *((starts[name] + totals[name]) % ballots for name in totals)})
    population: Counter[Votes] = Counter()
    for first, end in pairwise(edges):
        votes = (name for name in totals if (first - starts[name]) % ballots < totals[name])
        population[frozenset(votes)] += end - first
    return population
