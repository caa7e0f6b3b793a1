"""A set-up as an official gives it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from audit.names import fold
from audit.readers.results import Answers
from audit.readers.sources import Source

OnProgress = Callable[[int, int], None]  # What is done, and how much there is in all.


@dataclass(frozen=True, kw_only=True)
class InputFiles:
    results: Sequence[Source] = ()
    manifests: Sequence[Source] = ()
    batch_totals: Sequence[Source] = ()
    records: Sequence[Path] = ()  # Too large to hold, so they are streamed from where they are.


class ShareNeeded(NamedTuple):
    contest: str  # As typed. Empty for every contest.
    share: Fraction
    proposal: str = ""  # As typed. Empty if it was not named.


@dataclass(frozen=True, kw_only=True)
class ContestChoice:
    """Which contests are audited, and the totals where no file has them. Names are as typed."""

    targets: tuple[str, ...] = ()
    observed: tuple[str, ...] = ()
    winners: tuple[str, ...] = ()
    totals: tuple[tuple[str, int], ...] = ()
    thresholds: tuple[ShareNeeded, ...] = ()
    matches: tuple[tuple[str, str], ...] = ()  # A name in the records, and the audit's for it.
    majority: tuple[str, ...] = ()  # The parties whose seats are audited together.
    needed: int | None = None  # Of those seats. By default, more than half of the total.
    total_seats: int | None = None  # In the whole parliament. By default, one for each contest.
    # Each of these has its contest as typed, which is empty for every contest.
    runoffs: tuple[tuple[str, bool], ...] = ()
    ranked: tuple[tuple[str, str], ...] = ()  # Whose rules clean the rankings.
    divisors: tuple[tuple[str, str], ...] = ()
    minimums: tuple[tuple[str, Fraction], ...] = ()

    def matched(self, name: str) -> str:
        return next((ours for theirs, ours in self.matches if fold(theirs) == fold(name)), name)


@dataclass(frozen=True, kw_only=True)
class PaperFacts:
    """What the official says of the paper."""

    ballots: int | None = None
    cards_cast: int | None = None
    cards_per_ballot: int | None = None
    wider_manifest: bool = False  # It also holds ballots without the contests.
    is_sorted: bool = False  # By candidate.
    bundles: int | None = None  # The papers in each full bundle, where there is no manifest.
    verified: bool = False  # The valid and rejected papers agree with the verification total.
    cards: tuple[tuple[str, int], ...] = ()  # Independent counts of the cards with a contest.
    pull_ballots: bool | None = None  # With batch totals: single ballots, not whole batches.


@dataclass(frozen=True, kw_only=True)
class AreaFacts:
    """What the official says of the areas. Names are as typed."""

    named: tuple[tuple[str, int | None], ...] = ()  # Each with its ballots cast, if given.
    contests: tuple[tuple[str, str], ...] = ()  # A contest, and one of its areas.


@dataclass(frozen=True, kw_only=True)
class AuditTerms:
    """How the risk is worked out. By default as in the audit's first set, if it has one."""

    risk_limit: Fraction | None = None
    method: str | None = None
    error_rate: Fraction | None = None  # For planning a comparison.
    prior: tuple[float, float] | None = None
    forecast: tuple[Fraction, Fraction] | None = None  # A mean and a standard deviation.
    polls: tuple[tuple[int, int], ...] = ()  # Those who chose the candidate, and all asked.
    search_seconds: int | None = None  # For each ranked contest's claims.


@dataclass(frozen=True, kw_only=True)
class Titles:
    audit: str = ""
    ballot_set: str = ""
    simulated: bool = False
    credit: str = ""


@dataclass(frozen=True, kw_only=True)
class Request:
    files: InputFiles = field(default_factory=InputFiles)
    contests: ContestChoice = field(default_factory=ContestChoice)
    answers: Answers = field(default_factory=Answers)  # What the files alone leave in doubt.
    paper: PaperFacts = field(default_factory=PaperFacts)
    areas: AreaFacts = field(default_factory=AreaFacts)
    terms: AuditTerms = field(default_factory=AuditTerms)
    titles: Titles = field(default_factory=Titles)

    @property
    def has_count_files(self) -> bool:
        return bool(self.files.records or self.files.batch_totals)

    @property
    def results_are_own(self) -> bool:
        """Whether the records or the batch totals are all that gives the reported result."""
        return self.has_count_files and not (self.files.results or self.contests.totals)

    @property
    def is_typed(self) -> bool:
        return not (self.files.results or self.results_are_own)

    @property
    def can_compare(self) -> bool:
        """A seat of a majority can be compared with its totals, if nothing else."""
        return self.has_count_files or self.paper.is_sorted or bool(self.contests.majority)
