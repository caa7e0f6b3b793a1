"""What each kind of event holds. docs/evidence-format.md describes them for other verifiers.

A released log must always decode. So a field is never renamed or removed, and a new one has a
default. A field at its default is left out of the log.
"""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from audit.contests.marks import Marks, Read

FORMAT = 3  # Of the log and the evidence that this release writes.

Whole = Annotated[int, Meta(ge=0)]
Number = Annotated[int, Meta(ge=1)]
FractionText = Annotated[str, Meta(pattern=r"\A[0-9]{1,60}/[1-9][0-9]{0,60}\Z")]
SignedFractionText = Annotated[str, Meta(pattern=r"\A-?[0-9]{1,60}/[1-9][0-9]{0,60}\Z")]
FloatText = Annotated[str, Meta(pattern=r"\A[0-9]{1,20}(\.[0-9]{1,30})?(e[+-][0-9]{1,3})?\Z")]
Source = Literal["sorted", "records", "pools", "batches"]
SettingName = Literal["double_entry", "observers"]
PlaceName = Literal["manifest", "container", "location", "tabulator"]


class Logged(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Any part of an event. The log holds no floats, so fractions are text."""


class Data(Logged):
    """The whole of one event's data."""

    kind: ClassVar[str]


class InSet(Data, kw_only=True):
    set: Number


class InRound(InSet, kw_only=True):
    round: Number


class AtBoard(InRound, kw_only=True):
    board: Number


class ByMember(AtBoard, kw_only=True):
    member: Annotated[int, Meta(ge=1, le=2)]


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


SECRET_INPUTS = ("records", "batch-totals")  # Roles of the files that the evidence leaves out.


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


class OpenSetUp(Data, kw_only=True):
    """The first event of an audit whose areas upload their own files. Set-up events end it."""

    kind = "open-set-up"
    audit: str
    version: str
    format: Number
    areas: tuple[str, ...]
    options: tuple[tuple[str, str], ...]
    inputs: tuple[LoggedInput, ...]


class Upload(Data, kw_only=True):
    kind = "upload"
    area: str
    inputs: tuple[LoggedInput, ...]  # All of the area's files, in place of any earlier ones.
    options: tuple[tuple[str, str], ...] = ()

    @property
    def manifests(self) -> tuple[LoggedInput, ...]:
        return tuple(each for each in self.inputs if each.role == "manifest")


class MatchContest(Data, kw_only=True):
    kind = "match"
    name: str  # As some area's files have it.
    contest: str | None  # None takes the match back.


class SetUp(InSet, kw_only=True):
    kind = "set-up"
    name: str
    audit: str
    version: str
    risk_limit: FractionText
    method: str
    manifest_ballots: Number | None
    ballots_cast: Whole | None
    batches: Number
    batches_sha256: str
    places: tuple[PlaceName, ...]
    inputs: tuple[LoggedInput, ...]
    contests: tuple[LoggedContest, ...]
    forecast: LoggedForecast | None
    simulated: bool
    credit: str
    format: Number = 1
    # What the official said of the files, as pairs of an option and its value, so that a verifier
    # can read them again in the same way.
    options: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()  # What was set aside or assumed, in words.
    comparison: Basis | None = None
    areas: tuple[LoggedArea, ...] = ()


class OpenRound(InRound, kw_only=True):
    kind = "round"
    size: Number
    committed: bool
    contests: tuple[str, ...]
    chance: FloatText | None = None  # That it was sized for.
    repeats: Number | None = None  # An earlier round, whose ballots these contests skipped.
    lottery: LoggedLottery | None = None
    every_area: bool = False  # An area that the dice pass over gets an extra draw.


class Seed(InRound, kw_only=True):
    kind = "seed"
    seed: str
    missing: tuple[Number, ...]  # Draws past the manifest's end.
    shared: bool = False  # The same roll of the dice has just filled another set's round.
    extras: tuple[Number, ...] = ()  # They follow the round's own draws, and bear on no risk.
    # A comparison's draw needs the records, so its outcome is logged, in draw order.
    units: tuple[Number, ...] = ()
    first_ballots: tuple[Number, ...] = ()  # Where each unit is a batch.
    imprinted: tuple[str, ...] = ()


class SetUpMajority(Data, kw_only=True):
    """It follows the set-up of its seats: every set of ballots is one."""

    kind = "majority"
    parties: tuple[str, ...]
    labels: dict[str, Whole]  # Their names as the results give them, each with its seats.
    seats: Number  # In the whole parliament.
    needed: Number
    others: dict[str, Whole]  # The rest of the seats, by party.
    unopposed: tuple[str, ...] = ()  # The parties' seats that had no poll.
    # These are by seat. Partners are its other candidates from the same parties.
    partners: dict[str, tuple[str, ...]] = {}
    doubtful: dict[str, str] = {}  # Why no sample may speak for a seat.
    notes: tuple[str, ...] = ()


class OpenMajorityRound(Data, kw_only=True):
    kind = "majority-round"
    round: Number
    size: Number
    lotteries: dict[str, LoggedLottery]  # Of the seats that hold tickets.
    chance: FloatText | None = None


class SeedMajority(Data, kw_only=True):
    kind = "majority-seed"
    round: Number
    seed: str
    # In the order of the dice: each ballot's set, and its number there.
    seats: tuple[Number, ...]
    units: tuple[Number, ...]
    imprinted: tuple[str, ...] = ()


class CancelMajorityRound(Data, kw_only=True):
    kind = "majority-cancel"
    round: Number


MAJORITY_ROUND_STEPS = (OpenMajorityRound, SeedMajority, CancelMajorityRound)


class ShareOut(InRound, kw_only=True):
    kind = "boards"
    shares: tuple[Whole, ...]
    boards: tuple[Number, ...] = ()  # Their numbers, where each stays in its area.


class Cancel(InRound, kw_only=True):
    kind = "cancel"
    none_pulled: bool


class TallyLine(Logged, kw_only=True):
    marks: Marks
    ballots: Number


class Tally(AtBoard, kw_only=True):
    kind = "tally"
    contest: str
    counts: tuple[TallyLine, ...]


class Ballot(AtBoard, kw_only=True):
    kind = "ballot"
    draw: Number
    marks: dict[str, Read]
    note: str = ""


class ContestRecords(Logged, kw_only=True):
    kinds: tuple[LoggedKind, ...]
    codes: tuple[Whole, ...]  # For each unit, its kind's place from 0.


class Records(InRound, kw_only=True):
    kind = "records"
    units: tuple[Number, ...]
    contests: dict[str, ContestRecords]


class OfDraw(InSet, kw_only=True):
    draw: Number


class Cause(OfDraw, kw_only=True):
    kind = "cause"
    cause: str


class ReadAgain(OfDraw, kw_only=True):
    kind = "read-again"


class SecondRead(OfDraw, kw_only=True):
    kind = "second-reading"
    marks: dict[str, Read]
    readers: tuple[str, ...]


class StartHandCount(InSet, kw_only=True):
    kind = "hand-count-start"
    contest: str


class HandCountTotals(InSet, kw_only=True):
    kind = "hand-count"
    contest: str
    votes: dict[str, Whole]
    ballots: Number  # Read and decided.
    lost: Whole  # Entered as not found or undecided.
    stated: bool  # Whether the number of ballots was given, and not added up from the totals.
    blank: Whole = 0  # Ballots with no valid vote.
    unused: Whole = 0  # Votes not used on partly marked ballots.
    area: str | None = None  # Where these are one area's totals.


class Change(Data, kw_only=True):
    entry: Number
    reason: str


class Void(Change, kw_only=True):
    kind = "void"


class Correction(Change, kw_only=True):
    """It holds the new values for its entry's kind, and no others."""

    kind = "correction"
    # A tally's, a ballot's, and an uncommitted round's:
    counts: tuple[TallyLine, ...] | None = None
    marks: dict[str, Read] | None = None
    size: Number | None = None
    # A seed's:
    seed: str | None = None
    missing: tuple[Number, ...] | None = None
    none_pulled: bool | None = None
    shared: bool = False
    extras: tuple[Number, ...] = ()
    units: tuple[Number, ...] = ()
    first_ballots: tuple[Number, ...] = ()
    imprinted: tuple[str, ...] = ()
    seats: tuple[Number, ...] = ()
    # A hand count's:
    votes: dict[str, Whole] | None = None
    ballots: Number | None = None
    lost: Whole | None = None
    stated: bool | None = None
    blank: Whole = 0
    unused: Whole = 0


class Setting(Data, kw_only=True):
    kind = "setting"
    setting: SettingName
    on: bool


class Member(ByMember, kw_only=True):
    kind = "member"
    name: str


class MemberReading(ByMember, kw_only=True):
    kind = "reading"
    draw: Number
    marks: dict[str, Read]
    note: str = ""


class Signature(ByMember, kw_only=True):
    kind = "signature"


class SignedOff(AtBoard, kw_only=True):
    kind = "sign-off"
    members: tuple[str, ...]


class Withheld(Data):
    """Stands in the public's copy of the log for an entry that it may not see yet.

    It is not among KINDS, so no audit's own log can hold one.
    """

    kind = "withheld"


KINDS: dict[str, type[Data]] = {
    each.kind: each
    for each in (
        *(SetUp, OpenRound, Seed, ShareOut, Cancel, Tally, Ballot),
        *(OpenSetUp, Upload, MatchContest),
        *(SetUpMajority, *MAJORITY_ROUND_STEPS),
        *(Records, Cause, ReadAgain, SecondRead),
        *(StartHandCount, HandCountTotals, Void, Correction),
        *(Setting, Member, MemberReading, Signature, SignedOff),
    )
}
