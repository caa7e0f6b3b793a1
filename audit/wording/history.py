"""The log in words."""

from collections.abc import Callable, Mapping

from audit.contests.marks import show_counts, show_marks
from audit.ledger.chain import Data, Event
from audit.ledger.rules import room as room_rules
from audit.ledger.state import Audit, BallotEntry
from audit.names import listed
from audit.numerals import plural


def _values(data: Data) -> str:
    if "counts" in data:
        return show_counts({tuple(row["marks"]): row["ballots"] for row in data["counts"]})
    if "marks" in data:
        return "; ".join(f"{name}: {show_marks(marks)}" for name, marks in data["marks"].items())
    if "votes" in data:
        votes = ", ".join(f"{name} {count:,}" for name, count in data["votes"].items())
        lost = f", and {data['lost']:,} not found or undecided" if data["lost"] else ""
        return f"{votes}, on {plural(data['ballots'], 'ballot')}{lost}"
    if "seed" in data:
        return f"seed {data['seed']} (no ballot had been pulled)"
    return f"size {data['size']:,}"


def _round(data: Data) -> str:
    kind = "fixed at" if data["committed"] else "not committed, with"
    return f"Round {data['round']} {kind} {plural(data['size'], 'ballot')}"


def _cancel(data: Data) -> str:
    stated = " (no ballot had been chosen)" if data["none_pulled"] else ""
    return f"Round {data['round']} cancelled{stated}"


def _ballot(data: Data) -> str:
    note = f" ({data['note']})" if data.get("note") else ""
    return (
        f"Round {data['round']}, board {data['board']}, draw {data['draw']}: {_values(data)}{note}"
    )


_WORDS: Mapping[str, Callable[[Data], str]] = {
    "set-up": lambda d: f"Set up {d['name']}, with {plural(len(d['contests']), 'contest')}",
    "round": _round,
    "seed": lambda d: f"Round {d['round']} seeded with {d['seed']}",
    "boards": lambda d: f"Round {d['round']} shared out as {listed(map(str, d['shares']))}",
    "cancel": _cancel,
    "tally": lambda d: f"Round {d['round']}, board {d['board']}, {d['contest']}: {_values(d)}",
    "ballot": _ballot,
    "correction": lambda d: f"Entry {d['entry']} corrected to {_values(d)}. Reason: {d['reason']}",
    "void": lambda d: f"Entry {d['entry']} voided. Reason: {d['reason']}",
    "hand-count-start": lambda d: f"Hand count of {d['contest']} started",
    "hand-count": lambda d: f"Hand count of {d['contest']}: {_values(d)}",
}


def describe(event: Event) -> str:
    if event.kind in room_rules.WORDS:
        return room_rules.WORDS[event.kind](event)
    return _WORDS[event.kind](event.data)


def about_draw(audit: Audit, draw: int) -> list[Event]:
    """Return the events that enter, correct or void the ballot with this draw number."""

    def drawn(event: Event) -> object:
        entry = audit.entries.get(event.data.get("entry", 0))
        return entry.draw if isinstance(entry, BallotEntry) else event.data.get("draw")

    return [event for event in audit.events if drawn(event) == draw]
