"""Short ways to write contests and rounds. Candidates are named A, B, C, …"""

from string import ascii_uppercase

from audit.contests.contest import NO_VOTE, NOT_FOUND, WRITE_IN, Candidate, Contest, RoundTally
from audit.contests.most_votes import MostVotes
from audit.contests.threshold import Threshold
from audit.contests.two_way import TwoWay

OUTCOMES = {"blank": NO_VOTE, "not_found": NOT_FOUND, "write_in": frozenset({WRITE_IN})}


def name(place):
    return ascii_uppercase[place] if place < 26 else f"Candidate {place}"


def contest(ballots, *reported, **rules):
    candidates = tuple(Candidate(name=name(i), reported=votes) for i, votes in enumerate(reported))
    share = rules.pop("threshold", None)
    rules.setdefault("rule", Threshold(share, "A") if share else MostVotes())
    rules.setdefault("votes_allowed", rules.get("seats", 1))
    return Contest(name="Mayor", ballots=ballots, candidates=candidates, **rules)


def two_way(ballots, reported=None, **terms):
    other = None if reported is None else ballots - reported
    return contest(ballots, reported, other, rule=TwoWay(**terms))


def tally(*singles, committed=True, **others):
    """tally(5, 3, AB=2, blank=1): five ballots for A, three for B, two for both, one blank."""
    counts = {frozenset({name(i)}): count for i, count in enumerate(singles)}
    counts |= {OUTCOMES.get(key, frozenset(key)): count for key, count in others.items()}
    return RoundTally(counts, committed)


ALDERSHOT = contest(48_723, 19_764, 14_081, 8_210, 4_052, 2_155, 282)
