"""Advice that each interface words in its own way.

The layers below the interfaces never spell a command or an option. They name a `Field` to fill in
or an `Action` to take, inside a sentence that reads well with a noun in that place:

    Advice("To change it, use ", Action.CORRECT(7), ".")

The command line makes that `audit correct 7`, and the browser "the page of entry 7".
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum


class Field(Enum):
    """Something that an official supplies. The value is its name at the command line."""

    AGAIN = "again"
    AREA = "area"
    AREAS = "areas"
    ASSUME = "assume"
    BALLOTS = "ballots"
    BATCH = "batch"
    BATCH_TOTALS = "batch-totals"
    BOARD = "board"
    BOARDS = "boards"
    BOARDS_PER_AREA = "boards-per-area"
    BUNDLES = "bundles"
    CARDS = "cards"
    CARDS_CAST = "cards-cast"
    CARDS_PER_BALLOT = "cards-per-ballot"
    CHANCE = "chance"
    COLUMN = "column"
    CONTEST = "contest"
    DB = "db"
    DIVISORS = "divisors"
    ERROR_RATE = "error-rate"
    FORECAST = "forecast"
    IN = "in"
    MAJORITY = "majority"
    MANIFEST = "manifest"
    MATCH = "match"
    METHOD = "method"
    MINIMUM = "minimum"
    NEEDED = "needed"
    TOTAL_SEATS = "total-seats"
    NONE_PULLED = "none-pulled"
    OBSERVE = "observe"
    OUTPUT = "output"
    POLL = "poll"
    PRIMARY = "primary"
    PRIOR = "prior"
    PULL = "pull"
    RANKED = "ranked"
    REASON = "reason"
    RECORDS = "records"
    REPORTED = "reported"
    RESULTS = "results"
    RISK_LIMIT = "risk-limit"
    ROUND = "round"
    RUNOFF = "runoff"
    SEATS = "seats"
    SEED = "seed"
    SET = "set"
    SIZE = "size"
    SORTED = "sorted"
    THRESHOLD = "threshold"
    TREAT = "treat"
    VERIFIED = "verified"
    VOID = "void"
    VOTES_ALLOWED = "votes-allowed"
    WIDER_MANIFEST = "wider-manifest"
    WINNER = "winner"

    def __call__(self, value: object) -> "Use":
        return Use(self, str(value))


class Action(Enum):
    """A step that an official takes. The value is its command."""

    ADD = "add"
    CANCEL = "draw --cancel"
    CORRECT = "correct"
    DRAW = "draw"
    DRAW_ALL = "draw --all"
    FIX_SIZE = "draw --size"
    FREEZE = "freeze"
    HAND_COUNT = "hand-count"
    LOG = "log"
    PLAN = "plan"
    PULL_LIST = "draw --output"
    REPORT = "report"
    SEED = "draw --seed"
    SET_UP = "init"
    STATUS = "status"
    UPLOAD = "upload"

    def __call__(self, value: object) -> "Use":
        return Use(self, str(value))


@dataclass(frozen=True)
class Use:
    """A field or an action, perhaps with the value to give it."""

    what: Field | Action
    value: str = ""

    def __str__(self) -> str:
        return self.as_command(lambda value: f'"{value}"' if " " in value else value)

    def as_command(self, quote: Callable[[str], str]) -> str:
        value = f" {quote(self.value)}" if self.value else ""
        if isinstance(self.what, Field):
            return f"--{self.what.value}{value}"
        return f"`audit {self.what.value}{value}`"


Part = str | Field | Action | Use


class Advice:
    """Sentences, some of whose words are fields and actions."""

    def __init__(self, *parts: "Part | Advice") -> None:
        self.parts: list[str | Use] = []
        for part in parts:
            if isinstance(part, Advice):
                self.parts += part.parts
            else:
                self.parts.append(Use(part) if isinstance(part, Field | Action) else part)

    def worded(self, say: Callable[[Use], str]) -> str:
        return "".join(part if isinstance(part, str) else say(part) for part in self.parts)

    def __str__(self) -> str:
        return self.worded(str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Advice) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(tuple(self.parts))


def joined(sentences: Iterable[str | Advice], between: str = " ") -> Advice:
    parts = [part for sentence in sentences for part in (between, sentence)]
    return Advice(*parts[1:])
