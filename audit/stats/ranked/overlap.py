"""Planning a poll of ranked ballots from the log, which holds no rankings.

A plan needs only the side that each ballot takes in each claim. The log gives every claim's two
totals, and for the closest ones it gives how their sides go together.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor, sqrt

from audit.contests.claims import Claim, Pair, Side, pair
from audit.contests.contest import NOT_FOUND, Votes
from audit.contests.instant_runoff import Overlap
from audit.stats.sides import Kinds

_MOST_CLAIMS = 48
_FEWEST_BALLOTS = 10  # A rarer combination of sides is left out, so that it shows no one voter.
_MUCH_EASIER = 6  # A claim that takes this many times fewer ballots has no say in a plan.
_TURN = (sqrt(5) - 1) / 2  # Multiples of it spread evenly round a circle.


def overlap_of(claims: Sequence[Claim], ballots: Mapping[Votes, int]) -> Overlap:
    ease = [_ease(claim) for claim in claims]
    hardest = sorted(range(len(claims)), key=ease.__getitem__)[:_MOST_CLAIMS]
    places = tuple(place for place in hardest if ease[place] <= _MUCH_EASIER * ease[hardest[0]])
    counts = _by_sides([claims[place] for place in places], ballots)
    del counts[(0,) * len(places)]
    common = [each for each in counts.most_common() if each[1] >= _FEWEST_BALLOTS]
    # The claims' totals would give away a few that were left out, so they get company.
    if common and 0 < counts.total() - sum(count for _, count in common) < _FEWEST_BALLOTS:
        common.pop()
    return Overlap(places, tuple(sorted(common)))


def _ease(claim: Claim) -> Fraction:
    """A poll's size goes as one over this."""
    w, l = claim.reported or (0, 0)
    return Fraction((w - l) ** 2, max(w + l, 1))


def _by_sides(claims: Sequence[Claim], ballots: Mapping[Votes, int]) -> Counter[tuple[int, ...]]:
    counts: Counter[tuple[int, ...]] = Counter()
    masks = map(Kinds(ballots).sides, claims)
    columns = [(ours.astype(int) - theirs).tolist() for ours, theirs in masks]
    for sides, count in zip(zip(*columns, strict=True), ballots.values(), strict=False):
        counts[sides] += count
    return counts


def _label(place: int, side: int) -> str:
    return f"{place}:{side}"


def stand_in(place: int) -> Pair:
    """Return the claim at this place, as it reads the ballots that `unread_sides` returns."""
    return pair({_label(place, Side.WINNER.value)}, {_label(place, Side.LOSER.value)}, None)


def unread_sides(
    claims: Sequence[Claim],
    overlap: Overlap,
    seen: Mapping[Votes, int],
    *,
    places: Sequence[int],
    unread: int,
    found: int,
) -> dict[Votes, int]:
    """Return `found` of the unread ballots, as they are if the reported result is right.

    They give the sides of the claims at these `places`. The ballots stand in a row, with the
    logged combinations first. Each claim's other ballots are laid along what that leaves free,
    from a starting point of its own.
    """
    read = {votes: count for votes, count in seen.items() if votes != NOT_FOUND}
    left = Counter(dict(overlap.ballots)) - _by_sides([claims[i] for i in overlap.claims], read)
    # Ballots that were not found took their share of every side with them.
    holding = max(unread + seen.get(NOT_FOUND, 0), left.total(), 1)
    stretches: list[tuple[int, int, str]] = []
    laid: Counter[str] = Counter()
    known = 0
    for sides, count in left.items():
        labels = [_label(*each) for each in zip(overlap.claims, sides, strict=True)]
        stretches += [(known, known + count, label) for label in labels]
        laid.update(dict.fromkeys(labels, count))
        known += count
    for place in places:
        claim = claims[place]
        start = known if place in overlap.claims else 0
        room = holding - start
        at = floor(place * _TURN % 1 * room)
        free = room
        sides_of = zip((Side.LOSER, Side.WINNER), (claim.reported or (0, 0))[::-1], strict=True)
        for (side, reported), taken in zip(sides_of, claim.sides(read)[::-1], strict=True):
            label = _label(place, side.value)
            count = min(max(reported - taken - laid[label], 0), free)
            stretches.append((start + at, start + min(at + count, room), label))
            stretches.append((start, start + max(at + count - room, 0), label))
            at, free = (at + count) % max(room, 1), free - count
    return _cut_up(stretches, holding, found)


def _cut_up(stretches: Sequence[tuple[int, int, str]], length: int, found: int) -> dict[Votes, int]:
    """Return the ballots of a row, by the stretches that cover each, scaled to `found` in all."""
    changes: defaultdict[int, set[str]] = defaultdict(set)
    for first, end, label in stretches:
        changes[first] ^= {label}
        changes[end] ^= {label}
    ballots: Counter[Votes] = Counter()
    labels: Votes = frozenset()
    for low, high in pairwise(sorted({0, length, *changes})):
        labels ^= changes[low]
        ballots[labels] += high * found // length - low * found // length
    return dict(+ballots)
