"""Where one audit is kept. All work on it is done in transactions."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from pathlib import Path

from audit.storage.credential_rows import Grant
from audit.storage.damage import damaged
from audit.storage.transaction import Transaction

__all__ = ["Grant", "Store", "Transaction", "damaged"]


class Store(ABC):
    """Threads may share a store, and other processes may use the same audit meanwhile."""

    name: str  # What messages call it.

    @abstractmethod
    def exists(self) -> bool:
        """Return whether anything is kept under this name."""

    @abstractmethod
    def creating(self) -> AbstractContextManager[Transaction]:
        """Fill a new audit, which appears only once it is whole and never replaces another."""

    @abstractmethod
    def reading(self) -> AbstractContextManager[Transaction]:
        """Read the audit as it stood at one moment, in whichever format it has."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[Transaction]:
        """Add to the audit: everything in the block, or nothing if it raises.

        No other writer runs meanwhile, so what the block checks is still true when it is saved.
        """

    @abstractmethod
    def copy_to(self, path: Path) -> None:
        """Write a consistent copy as a new audit file, also while others write."""

    def create_from(self, source: "Store") -> None:
        """Start this audit as a copy of another's record, without its sign-ins."""
        with source.reading() as original, self.creating() as new:
            new.copy_record_from(original)
