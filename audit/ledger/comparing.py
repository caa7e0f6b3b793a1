"""The parts of a comparison audit as the log holds them, and as the statistics take them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from audit.contests.contest import Contest
from audit.ledger.contests import fraction_text
from audit.ledger.event_parts import (
    LoggedBatch,
    LoggedBet,
    LoggedCard,
    LoggedKind,
    LoggedLottery,
    LoggedOutside,
    LoggedPool,
    LoggedUnrecorded,
)
from audit.stats.comparison import kinds
from audit.stats.comparison.kinds import UnitKind, frozen_totals
from audit.stats.comparison.lottery import Bet, Lottery


def logged_kind(kind: UnitKind) -> LoggedKind:
    match kind:
        case kinds.Card():
            return LoggedCard(
                votes=tuple(sorted(kind.votes)), absent=kind.lacks_contest, counted=kind.counted
            )
        case kinds.Pool():
            return LoggedPool(totals=dict(kind.totals), ballots=kind.ballots)
        case kinds.WholeBatch():
            return LoggedBatch(totals=dict(kind.totals), ballots=kind.ballots)
        case kinds.Unrecorded():
            return LoggedUnrecorded(ballots=kind.ballots, counted=kind.counted)
        case kinds.Outside():
            return LoggedOutside()


def kind_from(logged: LoggedKind) -> UnitKind:
    match logged:
        case LoggedCard():
            return kinds.Card(frozenset(logged.votes), logged.absent, logged.counted)
        case LoggedPool():
            return kinds.Pool(frozen_totals(logged.totals), logged.ballots)
        case LoggedBatch():
            return kinds.WholeBatch(frozen_totals(logged.totals), logged.ballots)
        case LoggedUnrecorded():
            return kinds.Unrecorded(logged.ballots, logged.counted)
        case LoggedOutside():
            return kinds.Outside()


def logged_lottery(
    lottery: Lottery, compared: Sequence[Contest], read: Sequence[str]
) -> LoggedLottery:
    bets: Mapping[str, Sequence[Bet]] = {
        contest.name: own for contest, own in zip(compared, lottery.bets, strict=True)
    }
    return LoggedLottery(
        least=lottery.least,
        unread_tickets=lottery.unread_tickets,
        bets={name: tuple(map(_logged_bet, bets[name])) for name in read},
    )


def _logged_bet(bet: Bet) -> LoggedBet:
    return LoggedBet(
        stake=fraction_text(bet.stake),
        base=fraction_text(bet.base),
        per_room=fraction_text(bet.per_room),
        per_spread=fraction_text(bet.per_spread),
    )


def lottery_from(logged: LoggedLottery, compared: Sequence[Contest]) -> Lottery:
    """A contest that the round does not read stakes nothing."""
    bets = tuple(
        tuple(map(_bet_from, logged.bets[contest.name]))
        if contest.name in logged.bets
        else (Bet(),) * len(contest.claims)
        for contest in compared
    )
    return Lottery(logged.least, bets, logged.unread_tickets)


def _bet_from(logged: LoggedBet) -> Bet:
    return Bet(*map(Fraction, (logged.stake, logged.base, logged.per_room, logged.per_spread)))
