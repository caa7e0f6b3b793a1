"""What happens in the audit room before a board signs off. None of it counts towards a figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from audit.ledger.events import Event

if TYPE_CHECKING:
    from audit.ledger.state import Audit


@dataclass
class Room:
    pass


RULES: Mapping[str, Callable[["Audit", Event], None]] = {}
WORDS: Mapping[str, Callable[[Event], str]] = {}
