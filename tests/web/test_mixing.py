"""Boards, commands and the administrator act at random in one round; then the boards finish it."""

import random
from contextlib import suppress

import pytest

from audit.errors import AuditError
from audit.ledger.entries import BallotEntry, TallyEntry
from audit.readers.amounts import parse_counts
from audit.workflow import correcting
from audit.workflow.audit_file import AuditFile
from audit.workflow.recording import record_ballot, record_tally
from tests.in_memory import verify_files
from tests.web.room import TWO_CONTESTS

READINGS = [("Birch", "Yes"), ("Birch", "Yes"), ("Ash", "Yes"), ("Ballot not found",)]
TYPED = [{"Mayor": ("Ash",)}, {"Levy": ("No",)}, {"Mayor": ("not-found",)}]


@pytest.mark.parametrize("seed", range(6))
def test_every_ballot_counts_once_whatever_the_order(empty, seed):
    room, dice = empty, random.Random(seed)
    room.set_up(TWO_CONTESTS, "Target: Mayor", "Observed: Levy")
    room.draw(4, boards=2)
    file, boards, sent = AuditFile(room.path), {n: room.board(n) for n in (1, 2)}, []

    def send(member, page, button, *ticks):
        sent.append((member, page.fill(button, *ticks)))
        member.send(*sent[-1][1])

    def sign(member):
        if "have checked" in (page := member.open("/board")).text:
            send(member, page, "Sign off", "have checked")

    for _ in range(45):
        board, roll = dice.choice((1, 2)), dice.random()
        *members, draws = boards[board]
        member, draw = dice.choice(members), dice.choice(draws)
        entries = file.current().entries.values()
        with suppress(AuditError):
            if roll < 0.55:
                if "Save and go on" in (page := member.ballot(draw)).text:
                    send(member, page, "Save", *dice.choice(READINGS))
            elif roll < 0.7:
                sign(member)
            elif roll < 0.8 and sent:
                who, form = dice.choice(sent)
                assert who.send(*form).status in (200, 422)
            elif roll < 0.86:
                record_ballot(file, draw, dice.choice(TYPED))
            elif roll < 0.89:
                record_tally(file, parse_counts([f"Yes={len(draws)}"]), contest="Levy", board=board)
            elif made := [e.number for e in entries if isinstance(e, BallotEntry | TallyEntry)]:
                correcting.void(file, dice.choice(made), "Entered in error")
    assert room.home().status == 200

    for *members, draws in boards.values():
        for draw in draws * 2:
            for member in members:
                if "Save and go on" in (page := member.ballot(draw)).text:
                    send(member, page, "Save", "Birch", "Yes")
        for member in members:
            sign(member)
    assert [each.sampled for each in verify_files(room.admin.evidence()).figures] == [4, 4]
    assert room.home().status == 200
