"""An open audit: its state, kept in step with the log, and the one way to add to that log."""

import getpass
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from audit.designs import design_of
from audit.errors import AuditError, Mismatch
from audit.ledger.chain import Event, Link, chained, from_links, link_of
from audit.ledger.events import Data, Withheld
from audit.ledger.manifest import Batch
from audit.ledger.pulling import Pull, Pulls, pull_list
from audit.ledger.replay import apply, replay
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet, Shelf
from audit.storage.damage import damaged
from audit.storage.locations import Location, store_at
from audit.storage.store import Store, Transaction

_LINKS_AT_ONCE = 20_000  # A reader holds writers up, so a long log is fetched in parts.
_SPARE_COPIES = 3


@dataclass
class _PullList:
    """A round's ballots as they were last shared out, and the ways to look them up."""

    shared_as: object
    by_draw: dict[int, Pull]

    @cached_property
    def by_area(self) -> dict[str, list[Pull]]:
        areas: dict[str, list[Pull]] = {}
        for pull in self.by_draw.values():
            areas.setdefault(pull.area, []).append(pull)
        return areas

    @cached_property
    def by_place(self) -> dict[tuple[str, int], Pull]:
        return {(pull.area, pull.in_area): pull for pull in self.by_draw.values()}


# By the hash of the event that seeded the round, which vouches for all that picks its ballots,
# and by set.
_KnownPulls = dict[tuple[str, int], _PullList]


@dataclass
class View:
    """The audit as it stands, with a way to reach what is stored beside its log."""

    audit: Audit
    stored: Callable[[], AbstractContextManager[Transaction]]
    known_pulls: _KnownPulls = field(default_factory=dict)

    def _pull_list(self, ballot_set: BallotSet, current: Round) -> _PullList:
        def locate(numbers: Sequence[int]) -> list[tuple[Batch, int]]:
            with self.stored() as stored:
                return stored.locate(ballot_set.number, numbers, ballot_set.set_up.batches_sha256)

        if current.seeding is None:
            return _PullList(None, {})
        key = current.seeding.hash, ballot_set.number
        known, shared_as = self.known_pulls.get(key), (current.piles, current.area_boards)
        if known is None or known.shared_as != shared_as:
            pulls = pull_list(ballot_set, current, design_of(ballot_set).numbers(current), locate)
            known = _PullList(shared_as, {pull.draw: pull for pull in pulls})
            self.known_pulls[key] = known
        return known

    def pulls(self, ballot_set: BallotSet, current: Round) -> dict[int, Pull]:
        """Return a round's ballots by draw, in pull order. It is empty until there is a seed."""
        return self._pull_list(ballot_set, current).by_draw

    def pulls_in(self, ballot_set: BallotSet, current: Round, area: str) -> list[Pull]:
        return self._pull_list(ballot_set, current).by_area.get(area, [])

    def by_place(self, ballot_set: BallotSet, current: Round) -> dict[tuple[str, int], Pull]:
        """Return a round's ballots by their area and their number in it."""
        return self._pull_list(ballot_set, current).by_place

    def all_pulls(self) -> Pulls:
        return {
            (ballot_set.number, each.number): list(self.pulls(ballot_set, each).values())
            for ballot_set in self.audit.sets
            for each in ballot_set.rounds
        }


class Writer(View):
    """A view that adds events. They are saved together when the transaction ends, or not at all."""

    def __init__(
        self, audit: Audit, transaction: Transaction, by: str | None, known_pulls: _KnownPulls
    ) -> None:
        super().__init__(audit, lambda: nullcontext(transaction), known_pulls)
        self.transaction, self.by = transaction, author(by)
        self.logged: list[Event] = []
        self._at = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"

    def log(self, data: Data) -> Event:
        """Add an event, if the rules allow it."""
        event = chained(len(self.audit.events) + 1, self._at, self.by, data, self.audit.head)
        apply(self.audit, event, new=True)
        self.logged.append(event)
        return event

    def _reveal_records(self) -> None:
        """Log the records of each comparison round that is now read in full, and so close it."""
        for ballot_set in self.audit.sets:
            for each in ballot_set.rounds if ballot_set.compares else ():
                if each.awaits_records:
                    from audit.workflow.units import records_event  # It needs NumPy.

                    self.log(records_event(ballot_set, each))

    def save(self) -> None:
        if self.logged:
            self._reveal_records()
        self.transaction.add_links(map(link_of, self.logged))


def author(by: str | None) -> str:
    """Return who is acting: the name given, else the computer's user."""
    try:
        return (by or "").strip() or getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def _begins(events: Sequence[Event], gaps: Sequence[int], copy: Audit) -> bool:
    """Whether a copy holds the start of these events, with the same ones withheld."""
    length = len(copy.events)
    if length > len(events) or (length and events[length - 1].hash != copy.head):
        return False
    return copy.withheld == [number for number in gaps if number <= length]


class AuditFile:
    """One audit. Threads may share it, and other processes may write to its store meanwhile.

    With `serving`, slow readers get copies of the state, so that no board waits for a page.
    """

    def __init__(self, path: Location, *, serving: bool = False) -> None:
        self.path = path
        self.store: Store = store_at(path)
        self._lock = threading.RLock()
        self._serving = serving
        self._copies: list[Audit] = []
        self._pulls: _KnownPulls = {}
        self._condition: Callable[[Audit], None] | None = None
        self._shelf = Shelf(self._blobs)
        self._forget()

    def _forget(self) -> None:
        self._audit = Audit(shelf=self._shelf)

    @contextmanager
    def _blobs(self) -> Iterator[Callable[[str], bytes]]:
        with self.store.reading() as stored:
            yield stored.blob

    def _fetch(self, stored: Transaction) -> tuple[list[Link], int]:
        """Return some of the events not yet seen, and the number of the log's last."""
        seen = len(self._audit.events)
        links = list(stored.links_after(max(seen - 1, 0), most=_LINKS_AT_ONCE))
        if seen and not (links and links.pop(0)[-1] == self._audit.head):
            self._forget()  # The file was swapped for another, perhaps a backup.
            return self._fetch(stored)
        return links, stored.highest_number()

    def _catch_up(self, stored: Callable[[], AbstractContextManager[Transaction]]) -> None:
        while True:
            with stored() as transaction:
                links, highest = self._fetch(transaction)
            try:
                replay(self._audit, from_links(links, self._audit.head))
                length = len(self._audit.events)
                if len(links) >= _LINKS_AT_ONCE - 1:
                    continue
                if not self._audit.events or highest != length:
                    raise Mismatch(f"The log has lost its end, after entry {length}.")
            except Mismatch as error:
                self._forget()
                raise damaged(self.store.name, error.cause) from error
            return

    def current(self) -> Audit:
        """Return the audit as it stands. Where threads share this file, use `reading` instead."""
        with self._lock:
            self._catch_up(self.store.reading)
            return self._audit

    def view_of(self, audit: Audit) -> View:
        """Return a view of this audit, as the caller already holds it."""
        return View(audit, self.store.reading, self._pulls)

    @contextmanager
    def reading(self) -> Iterator[View]:
        """Yield the audit, and keep other threads from changing it meanwhile. Be quick."""
        with self._lock:
            yield self.view_of(self.current())

    @contextmanager
    def provided(self, condition: Callable[[Audit], None]) -> Iterator[View]:
        """Hold the audit as `reading` does, if it passes a check that raises to refuse.

        Another process may write meanwhile, so the block's first entry is checked again.
        """
        with self.reading() as view:
            condition(view.audit)
            self._condition = condition
            try:
                yield view
            finally:
                self._condition = None

    @contextmanager
    def snapshot(self, shown: Callable[[Audit], list[Event]] | None = None) -> Iterator[View]:
        """Yield the audit for slow work. `shown` gives the part of its log to take."""
        with self.reading() as view:
            if shown is None and not self._serving:
                yield view
                return
            events = shown(view.audit) if shown else list(view.audit.events)
            gaps = [e.number for e in events if isinstance(e.data, Withheld)] if shown else []
            usable = [each for each in self._copies if _begins(events, gaps, each)]
            copy = max(usable, key=lambda each: len(each.events), default=Audit(shelf=self._shelf))
            # A gap that has been filled never opens again, so such a copy is of no further use.
            stale = [each for each in self._copies if shown and each.withheld]
            self._copies = [each for each in self._copies if each not in (copy, *stale)]
        replay(copy, events[len(copy.events) :])
        try:
            yield self.view_of(copy)
        finally:
            with self._lock:
                self._copies = [copy, *self._copies][:_SPARE_COPIES]

    @contextmanager
    def writing(self, by: str | None = None) -> Iterator[Writer]:
        with self._lock:
            if not self._audit.events:
                self.current()  # Before the store's lock is taken, as a long log takes a while.
            writer = None
            try:
                with self.store.writing() as transaction:
                    self._catch_up(lambda: nullcontext(transaction))
                    if self._condition:
                        self._condition(self._audit)
                    writer = Writer(self._audit, transaction, by, self._pulls)
                    yield writer
                    writer.save()
                    if writer.logged:
                        self._condition = None
            except BaseException as error:
                if (writer and writer.logged) or not isinstance(error, AuditError):
                    self._forget()  # The state may hold events that were never saved.
                raise


def back_up(file: AuditFile, target: Path) -> Audit:
    """Copy the audit file, and return the audit as the copy holds it."""
    file.current()
    file.store.copy_to(target)
    return AuditFile(target).current()
