"""The rules that a comparison audit adds: its lottery, its records, and second readings."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from audit.contests.contest import Contest
from audit.contests.marks import BatchCount, Read
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import Event
from audit.ledger.comparing import kind_from, lottery_from
from audit.ledger.entries import SecondReading
from audit.ledger.rounds import Round
from audit.ledger.rules.finding import set_of
from audit.ledger.state import Audit, BallotSet
from audit.names import fold
from audit.stats.comparison.kinds import Card, Outside, Pool, UnitKind, Unrecorded, WholeBatch
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.risk import ACCOUNTS

LONGEST_CAUSE = 500


def check_basis(data: events.SetUp, contests: Mapping[str, Contest]) -> None:
    """Refuse a set-up whose method and records do not go together."""
    basis = data.comparison
    if (basis is not None) != (data.method in ACCOUNTS):
        raise AuditError(f"The method {data.method} does not go with what the count left.")
    if basis is None:
        return
    if data.manifest_ballots is None or basis.units > data.manifest_ballots:
        raise AuditError("A comparison draws from a manifest.")
    contested = [contest for contest in contests.values() if not contest.uncontested]
    if [each.name for each in basis.contests] != [contest.name for contest in contested]:
        raise AuditError("A comparison gives the leads of every contested contest, in order.")
    for contest, logged in zip(contested, basis.contests, strict=True):
        if len(logged.leads) != len(contest.claims) or logged.recorded.keys() - {*contest.names}:
            raise AuditError(f"The leads of {contest.name} are not those of its claims.")
        if any(Fraction(each.lead) > Fraction(each.room) for each in logged.leads):
            raise AuditError(f"A lead in {contest.name} is more than its ballots can hold.")


def lottery_of(ballot_set: BallotSet, data: events.OpenRound) -> Lottery | None:
    """Return a new round's tickets and stakes, which are fixed with its size."""
    if (data.lottery is not None) != (ballot_set.compares and data.repeats is None):
        raise AuditError("Each new round of a comparison has a lottery, and no other round has.")
    if data.lottery is None:
        return None
    claims = {contest.name: len(contest.claims) for contest in ballot_set.compared}
    bets = {name: len(own) for name, own in data.lottery.bets.items()}
    if bets != {name: claims.get(name) for name in data.contests}:
        raise AuditError("A round stakes on each claim of the contests that it reads.")
    return lottery_from(data.lottery, ballot_set.compared)


def check_picked(ballot_set: BallotSet, data: events.Seed | events.Correction) -> None:
    """Refuse a seed whose units could not be those of the open round."""
    units, size = data.units, ballot_set.rounds[-1].size
    if isinstance(data, events.Correction) and data.seats:
        raise AuditError("Only a majority's seed picks seats.")
    if not ballot_set.compares:
        if units or data.first_ballots or data.imprinted:
            raise AuditError("A polling round's ballots follow from its seed alone.")
        return
    earlier = {number for each in ballot_set.drawn_rounds[:-1] for number in each.units}
    if len(units) != size or len(set(units) - earlier) != size or max(units) > ballot_set.units:
        raise AuditError("A seed picks as many unread units as its round has.")
    if data.missing or len(data.imprinted) not in (0, size + len(data.extras)):
        raise AuditError("The seed's lists are not in step with its units.")
    firsts = data.first_ballots
    if len(firsts) != (size + len(data.extras) if ballot_set.whole_batches else 0) or (
        firsts and max(firsts) > ballot_set.listed_ballots
    ):
        raise AuditError("The seed does not say where each of its batches starts.")


def check_batch_count(ballot_set: BallotSet, contest: Contest, count: BatchCount) -> None:
    """The votes must add up to the board's own count of papers."""
    if not ballot_set.whole_batches:
        raise AuditError("This audit reads single ballots, not whole batches.")
    votes = dict(count.votes)
    if list(count.votes) != sorted(votes.items()) or votes.keys() - {*contest.choices}:
        raise AuditError(f"The count names a choice twice, or one that is not in {contest.title}.")
    marked = count.ballots - count.blank - count.undecided
    most = max((n for name, n in votes.items() if name not in contest.lumps), default=0)
    if sum(votes.values()) + count.unused != marked * contest.votes_allowed or most > marked:
        raise AuditError(
            f"The count of {contest.title} does not add up to the {count.ballots:,} papers.",
            "Count the stacks again. Blanks, overvotes and any votes not used count too.",
        )
    if count.mixed_with and max(count.mixed_with) > ballot_set.units:
        raise AuditError("A batch is mixed with one that is not in the manifest.")


def check_mixed(current: Round, draw: int, marks: Mapping[str, Read]) -> None:
    for read in marks.values():
        if isinstance(read, BatchCount) and read.mixed_with:
            together = [
                (*current.units, *current.extras)[draw - current.first_draw],
                *read.mixed_with,
            ]
            if len(set(together)) < len(together):
                raise AuditError("A batch is named twice among those that were counted together.")


def _fits(ballot_set: BallotSet, contest: Contest, kind: UnitKind) -> bool:
    match kind:
        case Card():
            return not ballot_set.whole_batches and contest.rule.knows(contest, kind.votes)
        case Pool() | WholeBatch():
            named = {name for name, _ in kind.totals}
            whole = isinstance(kind, WholeBatch)
            return whole == ballot_set.whole_batches and named <= {*contest.choices}
        case Unrecorded():
            return ballot_set.whole_batches or kind.ballots == 1
        case Outside():
            return True


def _kinds(ballot_set: BallotSet, data: events.RevealRecords) -> list[list[UnitKind]]:
    """Return each unit's kind, contest by contest."""
    compared, columns = ballot_set.compared, []
    if data.contests.keys() != {contest.name for contest in compared}:
        raise AuditError("Records are given for every contested contest.")
    for contest in compared:
        logged = data.contests[contest.name]
        kinds = list(map(kind_from, logged.kinds))
        if len(logged.codes) != len(data.units) or max(logged.codes, default=0) >= len(kinds):
            raise AuditError(f"The records of {contest.name} are not in step with the units.")
        if not all(_fits(ballot_set, contest, kind) for kind in kinds):
            raise AuditError(f"A record of {contest.name} is not one that its count could give.")
        columns.append([kinds[code] for code in logged.codes])
    return columns


def reveal_records(audit: Audit, event: Event, data: events.RevealRecords) -> None:
    """What the count said of a round's units is logged only once they have all been read."""
    ballot_set = set_of(audit, data)
    current = ballot_set.round_numbered(data.round)
    if current is None or not current.awaits_records:
        raise AuditError(f"Round {data.round} does not wait for its records.")
    if list(data.units) != sorted(current.unrevealed):
        raise AuditError("The records are not those of the round's units.")
    by_unit = zip(*_kinds(ballot_set, data), strict=True)
    ballot_set.records.update(zip(data.units, by_unit, strict=True))
    for each in ballot_set.rounds:
        if each.unrevealed & set(data.units):
            each.unrevealed -= set(data.units)
            each.settle(event)


def _closed_round_of(ballot_set: BallotSet, draw: int) -> Round:
    read = ballot_set.round_of(draw)
    if not ballot_set.compares or read is None or not read.closed or draw not in read.ballots:
        raise AuditError(f"Draw {draw} is not in a closed round of a comparison.")
    return read


def note_cause(audit: Audit, event: Event, data: events.Cause) -> None:
    ballot_set = set_of(audit, data)
    _closed_round_of(ballot_set, data.draw)
    if not 0 < len(data.cause.strip()) <= LONGEST_CAUSE:
        raise AuditError(f"Give the cause, in at most {LONGEST_CAUSE} letters.")
    ballot_set.causes[data.draw] = data.cause


def order_second_reading(audit: Audit, event: Event, data: events.ReadAgain) -> None:
    ballot_set = set_of(audit, data)
    read = _closed_round_of(ballot_set, data.draw)
    if data.draw in ballot_set.second_readings:
        raise AuditError(
            f"Draw {data.draw} has been sent for a second reading, and gets no third. To read it "
            "until it agreed with its record would hide a real difference."
        )
    ballot_set.second_readings[data.draw] = SecondReading(
        ordering=event, first=read.marks_on(data.draw)
    )


def _first_readers(audit: Audit, ballot_set: BallotSet, read: Round, draw: int) -> set[str]:
    entries = read.ballots[draw].values()
    names = {audit.events[entry.number - 1].by for entry in entries}
    for signed in audit.room.sign_offs:
        same_round = (signed.set, signed.round) == (ballot_set.number, read.number)
        if same_round and any(entry.board == signed.board for entry in entries):
            names.update(signed.members)
    return set(map(fold, names))


def check_second_readers(
    audit: Audit, ballot_set: BallotSet, draw: int, readers: Sequence[str]
) -> None:
    read = _closed_round_of(ballot_set, draw)
    second = ballot_set.second_readings.get(draw)
    if second is None or second.marks is not None:
        raise AuditError(f"Draw {draw} does not wait for a second reading.")
    if not readers or not all(name.strip() for name in readers):
        raise AuditError("A second reading names those who made it.")
    # Whoever ordered it has seen the record.
    barred = _first_readers(audit, ballot_set, read, draw) | {fold(second.ordering.by)}
    for name in readers:
        if fold(name) in barred:
            raise AuditError(
                f"{name} has seen the first reading of draw {draw}, or its record.",
                "Have it read by people who have seen neither.",
            )
