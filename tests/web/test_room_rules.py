"""The room's events, as `verify` meets them in a log that may hold anything."""

from itertools import product

import pytest
from msgspec import structs

from audit.errors import Mismatch
from audit.ledger.replay import replay
from audit.ledger.room import MemberMarks, Paper
from audit.ledger.state import Audit


@pytest.fixture
def events(empty):
    empty.set_up()
    empty.admin.open("/settings").press("page on")
    empty.draw(2)
    empty.finish(1, "Birch")
    return empty.audit.events


def replayed(events):
    audit = Audit()
    replay(audit, [event._replace(number=n) for n, event in enumerate(events, 1)])
    return audit


@pytest.mark.parametrize("kind", ["member", "reading", "signature", "ballot"])
def test_a_sign_off_needs_every_step_before_it(events, kind):
    last = max(i for i, event in enumerate(events) if event.kind == kind)
    with pytest.raises(Mismatch, match="breaks a rule"):
        replayed(events[:last] + events[last + 1 :])


def test_the_entries_signed_for_must_be_what_was_read(events):
    ballot = events[-2]
    forged = ballot._replace(data=structs.replace(ballot.data, marks={"Mayor": ("Ash",)}))
    with pytest.raises(Mismatch, match="not what the board read"):
        replayed([*events[:-2], forged, events[-1]])


def test_a_vote_is_the_outcome_only_if_it_is_both_members_latest_reading():
    for turns in product(product((1, 2), ("Ash", "Birch")), repeat=6):
        paper, latest = Paper(), {}
        for number, (member, mark) in enumerate(turns):
            paper.add(MemberMarks(number, member, {"Mayor": (mark,)}, ""), readers=2)
            latest[member] = mark
            if paper.outcome:
                agreed = latest[1] == latest[2]
                assert paper.outcome == {"Mayor": (mark if agreed else "undecided",)}
                assert agreed or number >= 3  # Only after each has read it twice.
