"""What each kind of event holds. docs/evidence-format.md describes them for other verifiers.

A released log must always decode. So a field is never renamed or removed, and a new one has a
default. A field at its default is left out of the log.
"""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, field

from audit.contests.marks import Read
from audit.ledger.event_parts import (
    Basis,
    ContestRecords,
    FloatText,
    FractionText,
    Logged,
    LoggedArea,
    LoggedContest,
    LoggedForecast,
    LoggedInput,
    LoggedLottery,
    Number,
    PlaceName,
    TallyLine,
    Whole,
)

FORMAT = 3  # Of the log and the evidence that this release writes.

SettingName = Literal["double_entry", "observers"]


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


SECRET_INPUTS = ("records", "batch-totals")  # Roles of the files that the evidence leaves out.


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
    partners: dict[str, tuple[str, ...]] = field(default_factory=dict)
    doubtful: dict[str, str] = field(default_factory=dict)  # Why no sample may speak for a seat.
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


class Tally(AtBoard, kw_only=True):
    kind = "tally"
    contest: str
    counts: tuple[TallyLine, ...]


class Ballot(AtBoard, kw_only=True):
    kind = "ballot"
    draw: Number
    marks: dict[str, Read]
    note: str = ""


class RevealRecords(InRound, kw_only=True):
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
        *(RevealRecords, Cause, ReadAgain, SecondRead),
        *(StartHandCount, HandCountTotals, Void, Correction),
        *(Setting, Member, MemberReading, Signature, SignedOff),
    )
}
