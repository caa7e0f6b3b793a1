"""The rules of drawing: first the size, then the dice."""

import re
from collections import Counter

from audit.advice import Action, Field
from audit.errors import AuditError
from audit.ledger.chain import Event
from audit.ledger.entries import RoundEntry
from audit.ledger.events import Cancel, Correction, OpenRound, Seed, ShareOut
from audit.ledger.rounds import Round
from audit.ledger.rules.areas import check_area_boards, check_extras, first_free_draw
from audit.ledger.rules.comparing import check_picked, lottery_of
from audit.ledger.rules.finding import current_round, set_of
from audit.ledger.state import Audit, BallotSet

SEED_DIGITS = 20
LONGEST_SEED = 200


def open_round(audit: Audit, event: Event, data: OpenRound) -> None:
    ballot_set = set_of(audit, data)
    if ballot_set.open_round or data.round != len(ballot_set.rounds) + 1:
        raise AuditError("A round opens only once the one before it has closed.")
    if ballot_set.seeded and not data.committed:
        raise AuditError(
            "No round is open, and this audit's ballots are picked by dice.",
            "Fix a size with ",
            Action.DRAW,
            ", then give the seed.",
        )
    if not data.contests or len(data.contests) != len(ballot_set.contests.keys() & data.contests):
        raise AuditError("A round reads one or more of its ballots' contests.")
    for name in data.contests:
        if name in ballot_set.hand_counts:
            raise AuditError(
                f"{name} is being counted by hand, so no sample can confirm it.",
                "Enter the totals with ",
                Action.HAND_COUNT,
                ".",
            )
        if data.repeats is None:
            check_room(data.size, ballot_set.ballots_left(name))
    opened = Round(
        number=data.round,
        size=data.size,
        committed=data.committed,
        contests=data.contests,
        first_draw=first_free_draw(audit, ballot_set),
        opening=event,
        chance=None if data.chance is None else float(data.chance),
        every_area=len(ballot_set.areas) if data.every_area and data.repeats is None else 0,
        lottery=lottery_of(ballot_set, data),
        counts={name: Counter() for name in data.contests},
    )
    if data.repeats is not None:
        _repeat(opened, _skipped_round(ballot_set, data), event)
    ballot_set.rounds.append(opened)
    audit.entries[event.number] = RoundEntry(
        number=event.number, ballot_set=ballot_set, round=opened
    )


def _skipped_round(ballot_set: BallotSet, data: OpenRound) -> Round:
    for name in data.contests:
        skipped = ballot_set.skipped(name)
        if not skipped or (skipped[0].number, skipped[0].size) != (data.repeats, data.size):
            raise AuditError(f"Round {data.repeats} is not the first that {name} skipped.")
    return skipped[0]


def _repeat(opened: Round, earlier: Round, event: Event) -> None:
    """Give a round the ballots of an earlier one. They keep their order, under new draw numbers."""
    shift = opened.first_draw - earlier.first_draw
    opened.repeats, opened.seed, opened.seeding = earlier, earlier.seed, event
    opened.units, opened.first_ballots, opened.imprinted = (
        earlier.units,
        earlier.first_ballots,
        earlier.imprinted,
    )
    opened.missing = frozenset(draw + shift for draw in earlier.missing)
    opened.settle(event)


def check_room(size: int, left: int) -> None:
    if size > left:
        raise AuditError(
            f"{size:,} is more than the {left:,} ballots left.",
            "Check the number. To count every ballot, use ",
            Action.HAND_COUNT,
            ".",
        )


def check_digits(seed: str) -> None:
    if not re.fullmatch(f"[0-9]{{{SEED_DIGITS},{LONGEST_SEED}}}", seed):
        raise AuditError(
            f'"{seed}" is not a seed.',
            f"Roll a ten-sided die at least {SEED_DIGITS} times (and at most {LONGEST_SEED}), and "
            "give the digits alone.",
        )


def seed_stands(number: int) -> AuditError:
    return AuditError(
        f"Round {number} has entries, so its seed stands.",
        "Finish the round with the ballots that it picked.",
    )


def used_before() -> AuditError:
    return AuditError(
        "That seed was used before, so its ballots were known before this round's size was fixed.",
        "Roll the dice again.",
    )


def check_seed(audit: Audit, ballot_set: BallotSet, seed: str, *, shared: bool = False) -> None:
    if ballot_set.unseeded or not ballot_set.rounds[-1].committed:
        raise AuditError(
            "Ballots in this audit were picked without a seed, and the two kinds of round cannot "
            "be mixed.",
            "Go on as before, or start a new audit.",
        )
    check_digits(seed)
    # One roll may fill several sets' rounds, if all their sizes were fixed before it.
    current = ballot_set.rounds[-1]
    fixed_first = current.opening.number < audit.seeds.get(seed, 0)
    if seed in audit.seeds and not (
        shared and fixed_first and seed not in current.replaced_seeds and seed != current.seed
    ):
        raise used_before()


def seed_round(audit: Audit, event: Event, data: Seed) -> None:
    ballot_set = set_of(audit, data)
    current = current_round(ballot_set, data)
    check_own_dice(current)
    if current.seed is not None:
        raise AuditError(
            f"Round {current.number} has its seed, {current.seed}.",
            "If it was mistyped and no ballot has been pulled, give the right one with ",
            Action.CORRECT(current.opening.number),
            ".",
        )
    plant_seed(audit, ballot_set, event, data)
    audit.entries[event.number] = audit.entries[current.opening.number]


def check_own_dice(current: Round) -> None:
    if current.repeats:
        raise AuditError(
            f"Round {current.number} reads the ballots of round {current.repeats.number} again, "
            "so it takes no dice.",
            "Get its ballots with ",
            Action.PULL_LIST("FILE"),
            ".",
        )


def plant_seed(audit: Audit, ballot_set: BallotSet, event: Event, data: Seed | Correction) -> None:
    """Give the open round this seed."""
    current = ballot_set.rounds[-1]
    seed, missing = data.seed or "", data.missing or ()
    check_seed(audit, ballot_set, seed, shared=data.shared)
    check_extras(ballot_set, data)
    check_picked(ballot_set, data)
    if not all(draw in current.sample_draws for draw in missing):
        raise AuditError("A draw outside the round is listed as missing from the manifest.")
    audit.seeds.setdefault(seed, event.number)
    current.seed, current.seeding, current.piles = seed, event, ()
    current.missing, current.extras, current.area_boards = frozenset(missing), data.extras, ()
    current.units, current.first_ballots, current.imprinted = (
        data.units,
        data.first_ballots,
        data.imprinted,
    )
    current.unrevealed = (
        {*data.units, *data.extras} - ballot_set.records.keys() if ballot_set.compares else set()
    )
    current.settle(event)


def check_boards(boards: int, ballots: int) -> None:
    if boards < 1 or (boards > 1 and boards >= ballots):
        raise AuditError(
            f"{boards:,} boards are too many for {ballots:,} ballots."
            if boards > 1
            else "A round needs at least one board.",
            Field.BOARDS,
            " takes the number of teams who read ballots, not of ballots.",
        )


def share_out(audit: Audit, event: Event, data: ShareOut) -> None:
    ballot_set = set_of(audit, data)
    current = current_round(ballot_set, data)
    if data.boards:
        check_area_boards(audit, ballot_set, current, data)
    elif current.touched:
        raise AuditError(
            f"Round {current.number} has entries, so its ballots stay with the boards that have "
            "them.",
            "Leave out ",
            Field.BOARDS,
            ".",
        )
    if sum(data.shares) != current.to_pull:
        raise AuditError("The boards' shares do not add up to the round.")
    current.piles = data.shares if data.boards or len(data.shares) > 1 else ()
    current.area_boards = data.boards


def cancel_round(audit: Audit, event: Event, data: Cancel) -> None:
    ballot_set = set_of(audit, data)
    current = current_round(ballot_set, data)
    if current.seed is not None or current.touched:
        raise AuditError(
            f"Round {current.number} has a seed or entries, so it must be finished: dropping a "
            "round whose ballots are known could confirm a wrong result."
        )
    if not ballot_set.seeded and not data.none_pulled:
        raise AuditError(
            "A round can be cancelled only if no ballot was chosen for it.",
            "If that is so, state it with ",
            Field.NONE_PULLED,
            ".",
        )
    drop_round(audit, ballot_set)


def drop_round(audit: Audit, ballot_set: BallotSet) -> None:
    del audit.entries[ballot_set.rounds.pop().opening.number]
