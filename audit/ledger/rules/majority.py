"""The rules of a majority audit: one size, one lottery and one roll of the dice for all seats."""

from collections import Counter
from collections.abc import Sequence

from audit.advice import Action, Advice, Field
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.comparing import lottery_from
from audit.ledger.entries import RoundEntry
from audit.ledger.event_parts import LoggedLottery
from audit.ledger.majority import NationalRound, Parliament, contest_in
from audit.ledger.rounds import Round
from audit.ledger.rules.drawing import check_digits, check_room, seed_stands, used_before
from audit.ledger.rules.format_2 import check_dice
from audit.ledger.state import Audit, BallotSet
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.risk import WEIGHTED

Seeding = events.SeedMajority | events.Correction


def _is_seat(seat: BallotSet, first: BallotSet) -> bool:
    if len(seat.contests) != 1 or len(seat.areas) != 1 or seat.shares_areas:
        return False
    is_compared = seat.rule.method == WEIGHTED and bool(seat.compared) and not seat.whole_batches
    return is_compared and seat.rule == first.rule and contest_in(seat).seats == 1


def set_up_majority(audit: Audit, event: Event, data: events.SetUpMajority) -> None:
    seats = audit.sets
    if not seats or not isinstance(audit.events[-1].data, events.SetUp):
        raise AuditError("A majority is set up together with its seats.")
    if any(each.rounds or each.hand_counts or not _is_seat(each, seats[0]) for each in seats):
        raise AuditError("Each seat of a majority is one area's one contest, not yet sampled.")
    held = len(seats) + len(data.unopposed)
    if not len(data.unopposed) < data.needed <= held or not data.parties:
        raise AuditError("A majority needs no more seats than its parties are reported to hold.")
    if held + sum(data.others.values()) != data.seats:
        raise AuditError("The parties' seats and the others do not add up to the parliament.")
    by_name = {each.name: each for each in seats}
    if not by_name.keys() >= {*data.partners, *data.doubtful}:
        raise AuditError("The majority names a seat that is not set up.")
    for name, partners in data.partners.items():
        contest = contest_in(by_name[name])
        if not set(partners) <= set(contest.names) - contest.lumps:
            raise AuditError(f"The majority names a partner who did not stand in {contest.name}.")
    audit.parliament = Parliament(set_up=data, seats=seats)
    for each in seats:
        each.parliament = audit.parliament


def parliament_of(audit: Audit) -> Parliament:
    if audit.parliament is None:
        raise AuditError("This is not an audit of a majority.")
    return audit.parliament


def check_for_seats(parliament: Parliament, audit: Audit, data: events.Data) -> None:
    """Refuse what would treat a seat as an audit of its own."""
    match data:
        case events.SetUp() | events.SetUpMajority():
            raise AuditError(
                "An audit of a majority holds nothing else.",
                "Start a new audit, in another file, with ",
                Field.DB,
                ".",
            )
        case events.OpenRound() | events.Seed() | events.Cancel():
            raise AuditError(
                "In an audit of a majority, each round is drawn for all the seats together.",
                "For the next step, see ",
                Action.STATUS,
                ".",
            )
        case events.StartHandCount() if data.set <= len(parliament.seats):
            _check_owes_no_draws(parliament, parliament.seats[data.set - 1])
        case events.Void() if isinstance(entry := audit.entries.get(data.entry), RoundEntry):
            if entry.round.number != len(parliament.rounds):
                raise AuditError(
                    f"Entry {data.entry} is in round {entry.round.number}, and only the last "
                    "round can be reopened.",
                    "Give the right reading in place of ",
                    Field.VOID,
                    ".",
                )


def _check_owes_no_draws(parliament: Parliament, seat: BallotSet) -> None:
    """To pass over a seat's draws, once something is known of them, would be to choose them."""
    current = parliament.open_round
    if current and current.seed is None and seat in current.lotteries:
        cure = Advice("Finish that round, or withdraw it with ", Action.CANCEL, ".")
    elif current and seat.open_round:
        cure = Advice("Enter those ballots first. Counting the seat would disturb their order.")
    else:
        return
    drawn = "has drawn" if current.seed else "may draw"
    raise AuditError(f"Round {current.number} {drawn} ballots in {seat.name}.", cure)


def _lottery_in(seat: BallotSet, logged: LoggedLottery) -> Lottery:
    contest = contest_in(seat)
    if {name: len(own) for name, own in logged.bets.items()} != {contest.name: len(contest.claims)}:
        raise AuditError(f"A round stakes on each claim of {seat.name}.")
    return lottery_from(logged, [contest])


def open_round(audit: Audit, event: Event, data: events.OpenMajorityRound) -> None:
    parliament = parliament_of(audit)
    if parliament.open_round or data.round != len(parliament.rounds) + 1:
        raise AuditError("A round opens only once the one before it has closed.")
    staked = [seat for seat in parliament.seats if seat.name in data.lotteries]
    if len(staked) < len(data.lotteries):
        raise AuditError("The round names a seat that is not set up.")
    for seat in filter(parliament.takes_no_stake, staked):
        raise AuditError(f"Only a hand count can settle {seat.name}, so it holds no tickets.")
    check_room(data.size, sum(seat.ballots_left(contest_in(seat).name) for seat in staked))
    parliament.rounds.append(
        NationalRound(
            number=data.round,
            size=data.size,
            first_draw=1 + sum(each.size for each in parliament.rounds),
            opening=event,
            chance=None if data.chance is None else float(data.chance),
            lotteries={seat: _lottery_in(seat, data.lotteries[seat.name]) for seat in staked},
        )
    )


def _awaiting_dice(audit: Audit, number: int) -> NationalRound:
    current = parliament_of(audit).open_round
    if current is None or current.number != number:
        raise AuditError(
            f"Round {number} is not open.", "For the next step, see ", Action.STATUS, "."
        )
    if current.seeding:
        raise AuditError(
            f"Round {number} has its seed, {current.seed}, so it must be finished.",
            "If that was mistyped and no ballot has been pulled, give the right one with ",
            Action.CORRECT(current.seeding.number),
            ".",
        )
    return current


def cancel_round(audit: Audit, event: Event, data: events.CancelMajorityRound) -> None:
    _awaiting_dice(audit, data.round)
    parliament_of(audit).rounds.pop()


def check_new_seed(audit: Audit, seed: str) -> None:
    check_digits(seed)
    check_dice(seed)
    if seed in audit.seeds:
        raise used_before()


def _places_by_seat(
    parliament: Parliament, current: NationalRound, data: Seeding
) -> dict[BallotSet, list[int]]:
    """Return where each seat's ballots come in the order of the dice."""
    staked = {seat.number for seat in current.lotteries}
    picks = set(zip(data.seats, data.units, strict=False))
    is_whole = len(picks) == len(data.seats) == len(data.units) == current.size
    if not is_whole or len(data.imprinted) not in (0, current.size) or {*data.seats} - staked:
        raise AuditError("A seed picks as many ballots as its round has, in seats with tickets.")
    places: dict[BallotSet, list[int]] = {
        parliament.seats[number - 1]: [] for number in sorted(set(data.seats))
    }
    for place, number in enumerate(data.seats):
        places[parliament.seats[number - 1]].append(place)
    for seat, own in places.items():
        read = {unit for r in seat.rounds if r.number < current.number for unit in r.units}
        if any(data.units[i] > seat.units or data.units[i] in read for i in own):
            raise AuditError(f"A seed picks only unread ballots of {seat.name}.")
    return places


def _picked(values: Sequence[str], places: Sequence[int], seat: BallotSet) -> tuple[str, ...]:
    return tuple(values[i] for i in places) if values and seat.basis.imprinted_sha256 else ()


def _plant_seed(audit: Audit, current: NationalRound, event: Event, data: Seeding) -> RoundEntry:
    """Open a round in each seat that was drawn. Draws are numbered seat by seat."""
    parliament, seed = parliament_of(audit), data.seed or ""
    check_new_seed(audit, seed)
    places = _places_by_seat(parliament, current, data)
    for seat in current.parts:  # Those of a seed that is being corrected.
        seat.rounds.pop()
    audit.seeds[seed] = event.number
    current.seed, current.seeding, current.parts = seed, event, {}
    current.order = tuple(parliament.seats[number - 1] for number in data.seats)
    first_draw = current.first_draw
    for seat, own in places.items():
        units = tuple(data.units[i] for i in own)
        current.parts[seat] = Round(
            number=current.number,
            size=len(own),
            committed=True,
            contests=tuple(seat.contests),
            first_draw=first_draw,
            opening=current.opening,
            seed=seed,
            seeding=event,
            replaced_seeds=current.replaced_seeds,
            lottery=current.lotteries[seat],
            units=units,
            imprinted=_picked(data.imprinted, own, seat),
            unrevealed=set(units),
            counts={name: Counter() for name in seat.contests},
        )
        seat.rounds.append(current.parts[seat])
        first_draw += len(own)
    seat, part = next(iter(current.parts.items()))
    return RoundEntry(number=event.number, ballot_set=seat, round=part)


def seed_round(audit: Audit, event: Event, data: events.SeedMajority) -> None:
    current = _awaiting_dice(audit, data.round)
    audit.entries[event.number] = _plant_seed(audit, current, event, data)


def correct_seed(audit: Audit, entry: RoundEntry, event: Event, data: events.Correction) -> None:
    """The caller has checked the official's statement."""
    current = parliament_of(audit).rounds[entry.round.number - 1]
    at_work = any(
        audit.room.desk(seat.number, current.number, board).papers
        for seat, part in current.parts.items()
        for board in part.boards
    )
    if current.touched or at_work:
        raise seed_stands(current.number)
    for seat in current.lotteries:
        if seat.hand_counts:
            raise AuditError(
                f"{seat.name} has been counted since round {current.number} had its seed, so that "
                "seed stands.",
                "Finish the round with the ballots that it picked.",
            )
    old = entry.round.seed or ""
    planted = _plant_seed(audit, current, event, data)
    entry.ballot_set, entry.round = planted.ballot_set, planted.round
    current.replaced_seeds.append(old)
