"""Applying events. Writing, opening and verifying an audit all pass through these same rules."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from audit.errors import AuditError, Mismatch
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.rules import (
    areas,
    comparing,
    correcting,
    drawing,
    hand_counts,
    majority,
    recording,
    room,
    setting_up,
    withholding,
)
from audit.ledger.rules.format_2 import check_format_2
from audit.ledger.state import Audit

# Each rule checks all that it must before it changes anything, so a refusal leaves no trace.
RULES: Mapping[type[events.Data], Callable[[Audit, Event, Any], None]] = {
    events.SetUp: setting_up.set_up,
    events.OpenSetUp: areas.open_set_up,
    events.Upload: areas.upload,
    events.MatchContest: areas.match_contest,
    events.OpenRound: drawing.open_round,
    events.Seed: drawing.seed_round,
    events.ShareOut: drawing.share_out,
    events.Cancel: drawing.cancel_round,
    events.SetUpMajority: majority.set_up_majority,
    events.OpenMajorityRound: majority.open_round,
    events.SeedMajority: majority.seed_round,
    events.CancelMajorityRound: majority.cancel_round,
    events.Tally: recording.record_tally,
    events.Ballot: recording.record_ballot,
    events.RevealRecords: comparing.reveal_records,
    events.Cause: comparing.note_cause,
    events.ReadAgain: comparing.order_second_reading,
    events.SecondRead: correcting.enter_second_reading,
    events.Correction: correcting.correct,
    events.Void: correcting.void,
    events.StartHandCount: hand_counts.start_hand_count,
    events.HandCountTotals: hand_counts.enter_hand_count,
    events.Setting: room.change_setting,
    events.Member: room.seat_member,
    events.MemberReading: room.add_reading,
    events.Signature: room.sign,
    events.SignedOff: room.sign_off,
    events.Withheld: withholding.withhold,
}


def apply(audit: Audit, event: Event, *, new: bool = False) -> None:
    """Add an event, if the rules allow it. A new one obeys today's, whatever the log's format."""
    if audit.parliament:
        majority.check_for_seats(audit.parliament, audit, event.data)
    if new or audit.format >= 2:
        check_format_2(audit, event.data)
    RULES[type(event.data)](audit, event, event.data)
    audit.events.append(event)


def replay(audit: Audit, logged: Iterable[Event]) -> None:
    """Apply events from a file, trusting none of them."""
    for event in logged:
        number = len(audit.events) + 1
        try:
            if event.number != number:
                raise AuditError("Entries are numbered in order, from 1.")
            apply(audit, event)
        except AuditError as error:
            raise Mismatch(f"Entry {number} of the log breaks a rule. {error.cause}") from error
