"""What events are made of. As with the events, a field is never renamed or removed."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from audit.contests.marks import Marks

Whole = Annotated[int, Meta(ge=0)]
Number = Annotated[int, Meta(ge=1)]
FractionText = Annotated[str, Meta(pattern=r"\A[0-9]{1,60}/[1-9][0-9]{0,60}\Z")]
SignedFractionText = Annotated[str, Meta(pattern=r"\A-?[0-9]{1,60}/[1-9][0-9]{0,60}\Z")]
FloatText = Annotated[str, Meta(pattern=r"\A[0-9]{1,20}(\.[0-9]{1,30})?(e[+-][0-9]{1,3})?\Z")]
Source = Literal["sorted", "records", "pools", "batches"]
PlaceName = Literal["manifest", "container", "location", "tabulator"]


class Logged(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Any part of an event. The log holds no floats, so fractions are text."""


class LoggedCandidate(Logged, kw_only=True):
    name: str
    reported: Whole | None
    party: str
    aliases: tuple[str, ...]
    lump: bool


class LoggedList(Logged, kw_only=True):
    divisors: Literal["dhondt", "sainte-lague"]
    first_divisor: FractionText
    minimum: FractionText | None


class LoggedRankedClaim(Logged, kw_only=True):
    winner: str
    loser: str
    among: tuple[str, ...] | None  # Those still in. None: the winner is never out before the loser.
    reported: tuple[Whole, Whole]  # The ballots on each side.


class LoggedRanked(Logged, kw_only=True):
    """The rankings themselves stay out of the log, since a rare one can identify its voter."""

    rules: str
    rounds: tuple[tuple[tuple[str, Whole], ...], ...]  # The most votes first. The last goes out.
    claims: tuple[LoggedRankedClaim, ...]
    # For planning only: the places of the closest claims, and ballots by their side in each.
    closest: tuple[Whole, ...]
    sides: tuple[tuple[tuple[Annotated[int, Meta(ge=-1, le=1)], ...], Whole], ...]


class LoggedContest(Logged, kw_only=True):
    name: str
    target: bool
    candidates: tuple[LoggedCandidate, ...]
    seats: Number
    votes_allowed: Number
    two_way: bool
    threshold: FractionText | None
    proposal: str | None
    write_ins: Whole
    prior: tuple[FloatText, FloatText]
    runoff: bool = False
    party_list: LoggedList | None = None
    ranked: LoggedRanked | None = None


class LoggedInput(Logged, kw_only=True):
    role: str
    name: str
    sha256: str


class LoggedPoll(Logged, kw_only=True):
    yes: Whole
    asked: Number


class LoggedForecast(Logged, kw_only=True):
    mean: FloatText
    sd: FloatText
    polls: tuple[LoggedPoll, ...]


class LoggedLead(Logged, kw_only=True):
    lead: SignedFractionText  # V: the sum of the reported scores.
    room: FractionText  # The most that the overstatements can add up to.


class ContestBasis(Logged, kw_only=True):
    name: str
    leads: tuple[LoggedLead, ...]  # For each claim.
    recorded: dict[str, Whole]  # By candidate: the cards whose own record has a vote for them.
    cards: Whole | None = None  # An independent count of the cards that carry the contest.


class Basis(Logged, kw_only=True):
    """What a comparison compares the paper with. The records themselves stay out of the log."""

    sources: tuple[Source, ...]
    units: Number
    units_sha256: str
    contests: tuple[ContestBasis, ...]  # The contested ones, in order.
    error_rate: FractionText  # For planning only.
    imprinted_sha256: str | None = None
    verified: bool = False  # The official stated that valid and rejected papers are all there are.


class LoggedCard(Logged, kw_only=True, tag="card"):
    votes: tuple[str, ...]
    absent: bool = False
    counted: bool = False


class LoggedPool(Logged, kw_only=True, tag="pool"):
    totals: dict[str, Whole]
    ballots: Number


class LoggedBatch(Logged, kw_only=True, tag="batch"):
    totals: dict[str, Whole]
    ballots: Number


class LoggedUnrecorded(Logged, kw_only=True, tag="unrecorded"):
    ballots: Number
    counted: bool = False


class LoggedOutside(Logged, tag="outside"):
    pass


LoggedKind = LoggedCard | LoggedPool | LoggedBatch | LoggedUnrecorded | LoggedOutside


class LoggedBet(Logged, kw_only=True):
    stake: FractionText
    base: FractionText
    per_room: FractionText
    per_spread: FractionText


class LoggedLottery(Logged, kw_only=True):
    """Tickets are a formula of a unit's record. Logged by position, they would reveal votes."""

    least: Number
    unread_tickets: Number
    bets: dict[str, tuple[LoggedBet, ...]]  # For each contest read, and each of its claims.


class LoggedArea(Logged, kw_only=True):
    name: str
    listed: Whole  # Its ballots in the manifest, which follow those of the area before.
    cast: Whole | None = None


class TallyLine(Logged, kw_only=True):
    marks: Marks
    ballots: Number


class ContestRecords(Logged, kw_only=True):
    kinds: tuple[LoggedKind, ...]
    codes: tuple[Whole, ...]  # For each unit, its kind's place from 0.
