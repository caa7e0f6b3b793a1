"""An open audit: its state, kept in step with the log, and the one way to add to that log."""

import getpass
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from sqlalchemy import Connection

from audit.errors import AuditError, Mismatch
from audit.ledger.chain import Event, Link, chained, from_links, link_of
from audit.ledger.pulling import Pull, Pulls, numbers_drawn, pull_list
from audit.ledger.replay import apply, replay
from audit.ledger.state import Audit, BallotSet, Round
from audit.storage import records
from audit.storage.database import Database


@dataclass
class View:
    """The audit within one transaction."""

    audit: Audit
    connection: Connection
    known_pulls: dict[object, dict[int, Pull]] = field(default_factory=dict)

    def pulls(self, ballot_set: BallotSet, current: Round) -> dict[int, Pull]:
        """Return a round's ballots by draw, in pull order. It is empty until there is a seed."""
        key = (current, current.seed, current.piles)
        if key not in self.known_pulls:
            locate = partial(records.locate, self.connection, ballot_set.number)
            pulls = pull_list(ballot_set, current, numbers_drawn(ballot_set, current), locate)
            self.known_pulls[key] = {pull.draw: pull for pull in pulls}
        return self.known_pulls[key]

    def all_pulls(self) -> Pulls:
        return {
            (ballot_set.number, each.number): list(self.pulls(ballot_set, each).values())
            for ballot_set in self.audit.sets
            for each in ballot_set.rounds
        }


@dataclass
class Writer(View):
    """A view that adds events. They are saved together when the transaction ends, or not at all."""

    by: str = ""
    logged: list[Event] = field(default_factory=list)
    at: str = field(default_factory=lambda: f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")

    def log(self, kind: str, **data: object) -> Event:
        """Add an event, if the rules allow it. Its data must be lists, dicts, text and integers."""
        event = chained(len(self.audit.events) + 1, self.at, self.by, kind, data, self.audit.head)
        apply(self.audit, event)
        self.logged.append(event)
        return event

    def save(self) -> None:
        records.add_links(self.connection, list(map(link_of, self.logged)))


def author(by: str | None) -> str:
    """Return who is acting: the name given, else the computer's user."""
    try:
        return (by or "").strip() or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


class AuditFile:
    """One audit file. Threads may share it, and other processes may write to the file meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = Database(path)
        self._lock = threading.RLock()
        self._forget()

    def _forget(self) -> None:
        self._audit = Audit()
        self._pulls: dict[object, dict[int, Pull]] = {}

    def _fetch(self, connection: Connection) -> tuple[list[Link], int]:
        """Return the events not yet seen, so that the cost is that of what is new."""
        seen = len(self._audit.events)
        links = records.links_after(connection, max(seen - 1, 0))
        if seen and not (links and links.pop(0)[-1] == self._audit.head):
            self._forget()  # The file was swapped for another, perhaps a backup.
            return self._fetch(connection)
        return links, records.highest_number(connection)

    def _catch_up(self, links: list[Link], highest: int) -> None:
        try:
            replay(self._audit, from_links(links, self._audit.head))
            if not self._audit.sets or highest != len(self._audit.events):
                raise Mismatch(f"The log has lost its end, after entry {len(self._audit.events)}.")
        except Mismatch as error:
            self._forget()
            raise Mismatch(
                f"{self.path} was changed outside this program. {error} Use your latest backup."
            ) from error

    def current(self) -> Audit:
        """Return the audit as it stands. Where threads share this file, use `holding` instead."""
        with self._lock:
            with self.database.transaction() as connection:
                news = self._fetch(connection)
            self._catch_up(*news)  # Outside the transaction, so that no writer waits for it.
            return self._audit

    @contextmanager
    def holding(self) -> Iterator[Audit]:
        """Yield the audit as it stands, and keep other threads from changing it meanwhile."""
        with self._lock:
            yield self.current()

    @contextmanager
    def _viewing(self, *, write: bool) -> Iterator[Connection]:
        with self._lock:
            if not self._audit.events:
                self.current()
            with self.database.transaction(write=write) as connection:
                self._catch_up(*self._fetch(connection))
                yield connection

    @contextmanager
    def reading(self) -> Iterator[View]:
        """Yield the audit with its batches. Writers wait meanwhile, so do slow work afterwards."""
        with self._viewing(write=False) as connection:
            yield View(self._audit, connection, self._pulls)

    @contextmanager
    def writing(self, by: str | None = None) -> Iterator[Writer]:
        logged: list[Event] = []
        with self._lock:
            try:
                with self._viewing(write=True) as connection:
                    writer = Writer(self._audit, connection, self._pulls, author(by), logged)
                    yield writer
                    writer.save()
            except BaseException as error:
                if logged or not isinstance(error, AuditError):
                    self._forget()  # The state may hold events that were never saved.
                raise


def back_up(file: AuditFile, target: Path) -> Audit:
    """Copy the audit file, and return the audit as the copy holds it."""
    file.current()
    file.database.copy_to(target)
    return AuditFile(target).current()
