"""The rules of drawing: first the size, then the dice."""

import re
from collections import Counter

from audit.errors import AuditError
from audit.ledger.chain import Data, Event, whole
from audit.ledger.state import Audit, BallotSet, Round, RoundEntry

SEED_DIGITS = 20


def set_of(audit: Audit, data: Data) -> BallotSet:
    return audit.sets[whole(data["set"], 1) - 1]


def current_round(ballot_set: BallotSet, data: Data) -> Round:
    """Return the open round, which must be the one that the event names."""
    current = ballot_set.open_round
    if current is None or current.number != data["round"]:
        raise AuditError(f"Round {data['round']} is not open. `audit status` says what is next.")
    return current


def open_round(audit: Audit, event: Event) -> None:
    data = event.data
    ballot_set = set_of(audit, data)
    size, contests = whole(data["size"], 1), tuple(data["contests"])
    if ballot_set.open_round or data["round"] != len(ballot_set.rounds) + 1:
        raise AuditError("A round opens only once the one before it has closed.")
    if ballot_set.seeded and data["committed"] is not True:
        raise AuditError(
            "No round is open, and this audit's ballots are picked by dice. "
            "Fix a size with `audit draw`, then give the seed."
        )
    if not contests or len(contests) != len(ballot_set.contests.keys() & contests):
        raise AuditError("A round reads one or more of its ballots' contests.")
    for name in contests:
        if name in ballot_set.hand_counts:
            raise AuditError(
                f"{name} is being counted by hand, so no sample can confirm it. "
                "Enter the totals with `audit hand-count`."
            )
        check_room(size, ballot_set.ballots_left(name))
    opened = Round(
        number=data["round"],
        size=size,
        committed=data["committed"] is True,
        contests=contests,
        first_draw=ballot_set.rounds[-1].draws.stop if ballot_set.rounds else 1,
        opening=event,
        counts={name: Counter() for name in contests},
    )
    ballot_set.rounds.append(opened)
    audit.entries[event.number] = RoundEntry(
        number=event.number, ballot_set=ballot_set, round=opened
    )


def check_room(size: int, left: int) -> None:
    if size > left:
        raise AuditError(
            f"{size:,} is more than the {left:,} ballots left. Check the number; "
            "to count every ballot, use `audit hand-count`."
        )


def check_seed(audit: Audit, ballot_set: BallotSet, seed: str) -> None:
    if ballot_set.unseeded or not ballot_set.rounds[-1].committed:
        raise AuditError(
            "Ballots in this audit were picked without a seed, and the two kinds of round cannot "
            "be mixed. Go on as before, or start a new audit with `audit init`."
        )
    if not re.fullmatch(f"[0-9]{{{SEED_DIGITS},200}}", seed):
        raise AuditError(
            f'"{seed}" is not a seed. Roll a ten-sided die at least {SEED_DIGITS} times '
            "(and at most 200), and give the digits alone."
        )
    if seed in audit.seeds:
        raise AuditError(
            "That seed was used before, so its ballots were known before this round's size was "
            "fixed. Roll the dice again."
        )


def seed_round(audit: Audit, event: Event) -> None:
    ballot_set = set_of(audit, event.data)
    current = current_round(ballot_set, event.data)
    if current.seed is not None:
        raise AuditError(
            f"Round {current.number} has its seed, {current.seed}. If it was mistyped and no "
            f"ballot has been pulled, use `audit correct {current.opening.number} --seed DIGITS`."
        )
    plant_seed(audit, ballot_set, current, event)
    audit.entries[event.number] = audit.entries[current.opening.number]


def plant_seed(audit: Audit, ballot_set: BallotSet, current: Round, event: Event) -> None:
    seed, missing = event.data["seed"], frozenset(map(whole, event.data["missing"]))
    check_seed(audit, ballot_set, seed)
    if not all(draw in current.draws for draw in missing):
        raise AuditError("A draw outside the round is listed as missing from the manifest.")
    audit.seeds.add(seed)
    current.seed, current.seeding, current.missing, current.piles = seed, event, missing, ()
    current.settle(event)


def check_boards(boards: int, ballots: int) -> None:
    if boards > 1 and boards >= ballots:
        raise AuditError(
            f"{boards:,} boards are too many for {ballots:,} ballots. "
            "--boards takes the number of teams who read ballots, not of ballots."
        )


def share_out(audit: Audit, event: Event) -> None:
    current = current_round(set_of(audit, event.data), event.data)
    shares = tuple(whole(share) for share in event.data["shares"])
    if current.touched:
        raise AuditError(
            f"Round {current.number} has entries, so its ballots stay with the boards that have "
            "them. Leave out --boards."
        )
    if sum(shares) != current.to_pull:
        raise AuditError("The boards' shares do not add up to the round.")
    current.piles = shares if len(shares) > 1 else ()


def cancel_round(audit: Audit, event: Event) -> None:
    ballot_set = set_of(audit, event.data)
    current = current_round(ballot_set, event.data)
    if current.seed is not None or current.touched:
        raise AuditError(
            f"Round {current.number} has a seed or entries, so it must be finished: dropping a "
            "round whose ballots are known could confirm a wrong result."
        )
    if not ballot_set.seeded and event.data["none_pulled"] is not True:
        raise AuditError(
            "A round can be cancelled only if no ballot was chosen for it. "
            "If that is so, state it with --none-pulled."
        )
    drop_round(audit, ballot_set)


def drop_round(audit: Audit, ballot_set: BallotSet) -> None:
    del audit.entries[ballot_set.rounds.pop().opening.number]
