"""One contest as reported, and whether its figures hold together."""

import re
from collections import Counter
from collections.abc import Iterator

from audit import limits
from audit.contests.contest import Candidate
from audit.names import fold, listed
from audit.readers.results.candidates import Person, as_candidates, is_party, name_key
from audit.readers.results.entries import Part
from audit.readers.results.labels import Kind, is_answer
from audit.readers.results.parts import part_problems
from audit.readers.results.tally import Tally

_LUMP = "All other candidates"
_CHECK = "Correct the results, or name the right columns with --column."
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_VOTE_FOR = re.compile(
    rf"vote for (?:up to |not? more than )?(?:(\d{{1,3}})|({'|'.join(_NUMBERS)}))\b",
    re.I | re.ASCII,
)


class Reading:
    """What a contest's tally says. What cannot be right is added to the tally's problems."""

    def __init__(self, name: str, tally: Tally, wide: bool, one_of_many: bool) -> None:
        self.tally = tally
        tally.problems += part_problems(tally, wide)
        self.votes = _merged(tally)
        if wide:  # Every seat has a column for every party, whether or not it stood.
            self.votes = {
                who: count
                for who, count in self.votes.items()
                if count or is_answer(who.name) or not (one_of_many or is_party(who.name))
            }
        limits.CANDIDATES.check(len(self.votes), name)
        self.write_ins = tally.with_details(Kind.WRITE_INS, Kind.WRITE_IN_DETAIL) or 0
        self.rejected = tally.with_details(Kind.REJECTED, Kind.REJECTED_DETAIL)
        self.votes_allowed = tally.setting(Kind.VOTES_ALLOWED) or _vote_for(name)
        self.seats = tally.setting(Kind.SEATS) or len(tally.elected) or self.votes_allowed
        self._marks = self.votes_allowed or self.seats or 1
        lumps = tally.votes(Kind.LUMP)
        self.lump_name = next(iter(lumps)).name if len(lumps) == 1 else _LUMP
        named = sum(self.votes.values()) + self.write_ins
        self.valid = self._valid(named + sum(lumps.values()))
        self.lump = self.valid - named

    def ballots_by_part(self) -> dict[Part, int]:
        """Return the ballots cast, else valid plus rejected, else nothing."""
        tally, marks = self.tally, self._marks
        cast = tally.figure(Kind.CAST, self.valid) or 0
        # Beside valid votes, a larger number of "votes cast" can only be the ballots.
        are_ballots = marks == 1 and (cast > self.valid or self.rejected == 0)
        for kind in (Kind.BALLOTS, *([Kind.CAST] if are_ballots else []), Kind.VERIFIED):
            if found := tally.by_part(kind, self.valid / marks):
                return found
        if marks == 1 and self.rejected is not None:
            return {frozenset(): self.valid + self._for_nobody()}
        turnout = tally.figure(Kind.TURNOUT, self.valid) or 0
        return {frozenset(): turnout} if turnout > self.valid else {}

    def ballots_by_undervotes(self) -> int | None:
        """Return the ballots that carried this contest, if its undervotes were counted."""
        unmarked = any(self.tally.figure(kind) is not None for kind in (Kind.UNDER, Kind.BLANK))
        return self.valid + self._for_nobody() if unmarked and self._marks == 1 else None

    def candidates(self) -> tuple[Candidate, ...]:
        lump = [Candidate(name=self.lump_name, reported=self.lump, lump=True)] if self.lump else []
        return (*as_candidates(self.votes), *lump)

    def problems(self, ballots: int | None) -> Iterator[str]:
        yield from self.tally.problems
        ranked = sorted(self.votes, key=lambda who: -self.votes[who])
        counts = [self.votes[who] for who in ranked]
        seats = self.seats or 1
        last_winner = counts[seats - 1] if len(counts) >= seats else 0
        for name, count in ((self.lump_name, self.lump), ("Write-ins", self.write_ins)):
            if count and count >= last_winner:
                yield (
                    f'"{name}" is nobody\'s total, and with {count:,} votes it may hide a winner. '
                    "Give results by candidate."
                )
        if not ranked:
            yield "no candidate has any votes. Give results by candidate."
            return
        if len({fold(c.name) for c in self.candidates()}) < len(ranked) + bool(self.lump):
            yield "two candidates have the same name. Make their names differ in the results."
        sums = [who.name for who in ranked if re.search(r"(?i)(\b|_|sub)total", who.name)]
        if 0 < len(sums) < len(ranked):
            yield f'"{sums[0]}" looks like a total. Delete it, or label it just "Total".'
        yield from self._winner_problems(ranked, seats, last_winner)
        majority = self.tally.figure(Kind.MAJORITY) if len(self.tally.parts) == 1 else None
        if majority is not None and seats == 1:
            lead = counts[0] - max(counts[1:], default=0)
            if not counts[0] - max([*counts[1:], self.lump]) <= majority <= lead:
                yield f"its majority is given as {majority:,}, but the lead is {lead:,}. {_CHECK}"
        marks = self.votes_allowed or self.seats
        if ballots is not None and (
            counts[0] > ballots or (marks and self.valid > marks * ballots)
        ):
            yield f"{self.valid:,} votes cannot come from {ballots:,} ballots. {_CHECK}"

    def _winner_problems(self, ranked: list[Person], seats: int, last: int) -> Iterator[str]:
        elected = [who for who in ranked if who in self.tally.elected]
        losers = [self.votes[who] for who in ranked if who not in elected]
        if elected and (
            len(elected) != min(seats, len(ranked))
            or self.votes[elected[-1]] < max(losers, default=0)
        ):
            yield (
                f"the results mark {listed(who.name for who in elected)} as elected, but the most "
                f"votes went to {listed(who.name for who in ranked[:seats])}. {_CHECK}"
            )
        # In some places one person stands for two parties, and the two lines are added.
        losing: Counter[str] = Counter()
        for who in ranked[seats:]:
            losing[fold(who.name)] += self.votes[who]
        winners = {fold(who.name) for who in ranked[:seats]}
        for who in ranked[seats:]:
            added = losing[fold(who.name)]
            if fold(who.name) not in winners and self.votes[who] < added >= last:
                yield (
                    f'"{who.name}" stands more than once, and wins or ties if that is one person. '
                    "Add the rows together, or make the names differ."
                )

    def _for_nobody(self) -> int:
        unmarked = (self.tally.figure(kind) or 0 for kind in (Kind.OVER, Kind.UNDER, Kind.BLANK))
        return (self.rejected or 0) + sum(unmarked)

    def _valid(self, listed_votes: int) -> int:
        """Return the valid votes, which a total may show to be more than those listed."""
        for kind in (Kind.VALID, Kind.TOTAL, Kind.CAST):
            total = self.tally.figure(kind, listed_votes)
            if total is None:
                continue
            if total == listed_votes - self.write_ins:
                return listed_votes
            if kind is not Kind.VALID and total == listed_votes + self._for_nobody():
                return listed_votes
            # In a ward of several seats, "valid votes" is often the count of valid papers.
            if total < listed_votes and not (kind is Kind.VALID and (self.seats or 1) > 1):
                self.tally.problems.append(
                    f"its candidates have {listed_votes:,} votes, but its {kind.value} are given "
                    f"as {total:,}. {_CHECK}"
                )
            return max(total, listed_votes)
        return listed_votes


def _vote_for(name: str) -> int | None:
    match = _VOTE_FOR.search(name)
    if not match:
        return None
    return (int(match[1]) or None) if match[1] else _NUMBERS.index(match[2].lower()) + 1


def _merged(tally: Tally) -> dict[Person, int]:
    """Return each candidate's votes. Namesakes are one person unless they stand side by side."""
    namesakes = set()
    for counts in tally.parts.values():
        uses = Counter(name_key(who.name) for kind, who in counts if kind is Kind.CANDIDATE)
        namesakes |= {name for name, count in uses.items() if count > 1}
    first: dict[str, Person] = {}
    votes: Counter[Person] = Counter()
    for who, count in tally.votes(Kind.CANDIDATE).items():
        name = name_key(who.name)
        votes[who if name in namesakes else first.setdefault(name, who)] += count
    return dict(votes)
