"""What happens in the audit room before a board signs off. None of it counts towards a figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from audit.ledger.events import Event

if TYPE_CHECKING:
    from audit.ledger.state import Audit


@dataclass(frozen=True, kw_only=True)
class SignOff:
    """A board's statement that its share of a round was entered as it was marked."""

    set: int
    round: int
    board: int
    members: tuple[str, ...]
    at: str


@dataclass
class Room:
    sign_offs: list[SignOff] = field(default_factory=list)


RULES: Mapping[str, Callable[["Audit", Event], None]] = {}
WORDS: Mapping[str, Callable[[Event], str]] = {}
