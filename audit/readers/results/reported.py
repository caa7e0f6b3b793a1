"""What the results reader hands to set-up."""

from dataclasses import dataclass
from typing import NamedTuple

from audit.contests.contest import Candidate
from audit.errors import AuditError


class BallotCount(NamedTuple):
    """The ballots cast in one contest. Votes alone never stand in for them."""

    number: int
    source: str  # Such as "the verified ballots".
    counted: bool  # False if it is only the valid votes and the ballots without one, added up.


@dataclass(frozen=True, kw_only=True)
class ReportedContest:
    name: str  # Unique among the contests read together.
    aliases: tuple[str, ...] = ()
    area: str = ""  # The ward, say, on whose own paper it is. Empty if the results have one area.
    district: str = ""  # Where only some of the area's ballots carry it: a district or a party.
    county_votes: tuple[tuple[str, int], ...] = ()  # Or other areas, whose results were added up.
    precinct_votes: tuple[tuple[str, int], ...] = ()
    candidates: tuple[Candidate, ...]
    elected: tuple[str, ...] = ()  # Those whom the results mark so.
    seats_won: tuple[tuple[tuple[str, int], ...], ...] = ()  # By party, for each such column.
    write_ins: int = 0
    votes_total: int  # All valid votes, with write-ins and any that no row names.
    seats: int | None = None  # None if nothing gave them.
    votes_allowed: int | None = None
    cast: BallotCount | None = None
    area_ballots: int | None = None  # Cast in the whole area, with or without this contest.
    rejected: int | None = None
    blank: int | None = None
    overvotes: int | None = None
    undervotes: int | None = None
    share_notes: tuple[str, ...] = ()  # Cells and notes that speak of a share that is needed.
    # A label that was taken for the ballots cast by its words alone, and would win as a candidate.
    bare_cast: tuple[str, int] | None = None
    refusal: AuditError | None = None  # Why it cannot be audited. It may be a Question.

    @property
    def counties(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.county_votes)


class SetAside(NamedTuple):
    """A row, a column or a contest whose figures are no candidate's votes."""

    text: str  # A whole sentence.
    contest: str = ""  # Empty if it is not one contest's.
    votes: int | None = None


class Results(NamedTuple):
    contests: tuple[ReportedContest, ...]
    set_aside: tuple[SetAside, ...]
