"""Stage 8: one contest's votes, seats and other figures, from its sums."""

from collections import Counter

from audit import limits
from audit.contests.contest import Candidate
from audit.readers.results.answers import PARTY_LINES, Answers, given_for
from audit.readers.results.candidates import Person, as_candidates, is_party, name_key
from audit.readers.results.grouping import ContestRows
from audit.readers.results.labels import TOTALS, Kind, is_answer
from audit.readers.results.lines import Part
from audit.readers.results.sums import Sums
from audit.readers.results.titles import seats_in, vote_for

_LUMP = "All other candidates"


class ContestFigures:
    def __init__(self, contest: ContestRows, name: str, answers: Answers, is_alone: bool) -> None:
        self.contest, self.name = contest, name
        self.sums = sums = Sums(contest.rows, contest.joined)
        self.votes = _by_person(sums, add_lines=answers.meaning(PARTY_LINES) == "total")
        if contest.layout.is_wide:
            self.votes = {who: n for who, n in self.votes.items() if n or _stood(who, is_alone)}
        limits.CANDIDATES.check(len(self.votes), name)
        self.ranked = sorted(self.votes, key=lambda who: -self.votes[who])

        names = (contest.title.name, *contest.title.aliases)
        self.title_seats = next(filter(None, map(seats_in, names)), None)
        allowed = sums.setting(Kind.VOTES_ALLOWED) or next(filter(None, map(vote_for, names)), None)
        seats = sums.setting(Kind.SEATS) or len(sums.elected) or self._sure_seats() or allowed
        self.seats = given_for(answers.seats, name, names) or seats
        self.votes_allowed = given_for(answers.votes_allowed, name, names) or allowed
        self.marks = self.votes_allowed or self.seats or 1  # The votes that one ballot may carry.

        self.write_ins = sums.with_details(Kind.WRITE_INS, Kind.WRITE_IN_DETAIL) or 0
        self.rejected = sums.with_details(Kind.REJECTED, Kind.REJECTED_DETAIL)
        self.overvotes = sums.figure(Kind.OVER)
        self.undervotes = sums.figure(Kind.UNDER)
        self.blank = sums.figure(Kind.BLANK)
        unmarked = (self.rejected, self.overvotes, self.undervotes, self.blank)
        self.for_nobody = sum(filter(None, unmarked))

        lumps = sums.votes(Kind.LUMP)
        named = sum(self.votes.values()) + self.write_ins
        self.listed = named + sum(lumps.values())
        # A column of zeros is not a count.
        self.totals = {kind: n for kind in TOTALS if (n := sums.figure(kind, self.listed))}
        self.valid = self._valid()
        self.lump = self.valid - named
        self.lump_name = next(iter(lumps)).name if len(lumps) == 1 else _LUMP

    def _sure_seats(self) -> int | None:
        """Return the title's seats, unless they leave no loser: a measure may be about seats."""
        if self.title_seats and self.title_seats < max(len(self.votes), 2):
            return self.title_seats
        return None

    def _valid(self) -> int:
        """Return the valid votes, which the surest total may show to be more than those listed."""
        kind = next(iter(self.totals), None)
        if kind is None or self.adds_up(kind):
            return self.listed
        return max(self.totals[kind], self.listed)

    def is_the_votes(self, total: int) -> bool:
        return total in (self.listed, self.listed - self.write_ins)

    def adds_up(self, kind: Kind) -> bool:
        """Whether a stated total is the votes, or those and the ballots that count for nobody."""
        total = self.totals.get(kind, 0)
        with_the_rest = kind is not Kind.VALID and total == self.listed + self.for_nobody
        return self.is_the_votes(total) or with_the_rest

    @property
    def winners(self) -> list[Person]:
        return self.ranked[: self.seats or 1]

    @property
    def losers(self) -> list[Person]:
        return self.ranked[self.seats or 1 :]

    @property
    def last_winners_votes(self) -> int:
        """The votes that would tie for the last seat: none, if a seat is unfilled."""
        return self.votes[self.winners[-1]] if len(self.winners) == (self.seats or 1) else 0

    def votes_by_part(self) -> dict[Part, int]:
        return {part: sum(own.choices().values()) for part, own in self.sums.parts.items()}

    def candidates(self) -> tuple[Candidate, ...]:
        lump = [Candidate(name=self.lump_name, reported=self.lump, lump=True)] if self.lump else []
        return (*as_candidates(self.votes), *lump)


def _stood(who: Person, is_alone: bool) -> bool:
    """Whether a column of no votes is a candidate. A table of seats has one for every party."""
    return is_answer(who.name) or (is_alone and not is_party(who.name))


def _by_person(sums: Sums, *, add_lines: bool) -> dict[Person, int]:
    """Return each candidate's votes. Namesakes are one person unless they stand side by side."""
    votes = sums.votes(Kind.CANDIDATE)
    if len({name_key(who.name) for who in votes}) == len(votes):
        return votes
    namesakes = set()
    for part in () if add_lines else sums.parts.values():
        uses = Counter(name_key(who.name) for kind, who in part.counts if kind is Kind.CANDIDATE)
        namesakes |= {name for name, count in uses.items() if count > 1}
    first: dict[str, Person] = {}
    merged: Counter[Person] = Counter()
    for who, count in votes.items():
        name = name_key(who.name)
        merged[who if name in namesakes else first.setdefault(name, who)] += count
    return dict(merged)
