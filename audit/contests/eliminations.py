"""Counting rankings: the candidate with the fewest votes goes out, until one is left."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from audit.contests.rankings import Ranking

Profile = Mapping[Ranking, int]  # Ballots, by their ranking.

_MOST_SETS = 500  # Of candidates left in the count. Past this, a winner is not called sure.


class CountRound(NamedTuple):
    votes: tuple[tuple[str, int], ...]  # For each who is still in, the most first.

    @property
    def out(self) -> str:
        return self.votes[-1][0]


def tally(profile: Profile, standing: Collection[str]) -> dict[str, int]:
    """Return each candidate's ballots, where only these are still in."""
    votes = dict.fromkeys(standing, 0)
    for ranking, ballots in profile.items():
        for name in ranking:
            if name in votes:
                votes[name] += ballots
                break
    return votes


def count_rounds(profile: Profile, names: Sequence[str]) -> tuple[CountRound, ...]:
    """Return the rounds, down to the last two. Of those who tie, the later named goes out."""
    rounds: list[CountRound] = []
    standing = list(names)
    while len(standing) > 1 or not rounds:
        votes = sorted(tally(profile, standing).items(), key=lambda item: -item[1])
        rounds.append(CountRound(tuple(votes)))
        standing.remove(rounds[-1].out)
    return tuple(rounds)


def sureness(profile: Profile, names: Sequence[str], winner: str) -> Callable[[int], bool]:
    """Return a test of whether one wins however ties go, whatever is on so many more ballots.

    The same holds with that many ballots taken away. Where it is too hard to tell, it says no.
    """
    votes_in = cache(lambda standing: tally(profile, sorted(standing)))
    # The most that each rival can have while the winner is in.
    most = {name: tally(profile, (winner, name))[name] for name in names if name != winner}

    def out_of_reach(standing: frozenset[str], unknown: int) -> bool:
        votes = votes_in(standing)[winner]
        return all(most[name] + unknown < votes for name in standing - {winner})

    def sure(unknown: int) -> bool:
        waiting = [frozenset(names)]
        seen = set(waiting)
        while waiting:
            standing = waiting.pop()
            if not out_of_reach(standing, unknown):
                left = [standing - out for out in _next_out(votes_in(standing), unknown)]
                if len(seen) > _MOST_SETS or any(winner not in each for each in left):
                    return False
                waiting += [each for each in left if each not in seen]
                seen.update(left)
        return True

    return sure


def _next_out(votes: Mapping[str, int], unknown: int) -> list[set[str]]:
    """Return each way in which the count could go on, as those who would go out."""
    rising = sorted(votes, key=votes.__getitem__)
    # Those who could not catch the next candidate even together all go out, in whatever order.
    for size in range(len(rising) - 1, 0, -1):
        if sum(votes[name] for name in rising[:size]) + unknown < votes[rising[size]]:
            return [set(rising[:size])]
    return [{name} for name in rising if votes[name] <= votes[rising[0]] + unknown]
