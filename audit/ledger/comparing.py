"""The parts of a comparison audit as the log holds them, and as the statistics take them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from audit.contests.contest import Contest
from audit.ledger import events
from audit.ledger.contests import fraction_text
from audit.stats.comparison import kinds
from audit.stats.comparison.kinds import UnitKind, frozen_totals
from audit.stats.comparison.lottery import Bet, Lottery


def logged_kind(kind: UnitKind) -> events.LoggedKind:
    match kind:
        case kinds.Card():
            return events.LoggedCard(
                votes=tuple(sorted(kind.votes)), absent=kind.lacks_contest, counted=kind.counted
            )
        case kinds.Pool():
            return events.LoggedPool(totals=dict(kind.totals), ballots=kind.ballots)
        case kinds.WholeBatch():
            return events.LoggedBatch(totals=dict(kind.totals), ballots=kind.ballots)
        case kinds.Unrecorded():
            return events.LoggedUnrecorded(ballots=kind.ballots, counted=kind.counted)
        case kinds.Outside():
            return events.LoggedOutside()


def kind_from(logged: events.LoggedKind) -> UnitKind:
    match logged:
        case events.LoggedCard():
            return kinds.Card(frozenset(logged.votes), logged.absent, logged.counted)
        case events.LoggedPool():
            return kinds.Pool(frozen_totals(logged.totals), logged.ballots)
        case events.LoggedBatch():
            return kinds.WholeBatch(frozen_totals(logged.totals), logged.ballots)
        case events.LoggedUnrecorded():
            return kinds.Unrecorded(logged.ballots, logged.counted)
        case events.LoggedOutside():
            return kinds.Outside()


def logged_lottery(
    lottery: Lottery, compared: Sequence[Contest], read: Sequence[str]
) -> events.LoggedLottery:
    bets: Mapping[str, Sequence[Bet]] = {
        contest.name: own for contest, own in zip(compared, lottery.bets, strict=True)
    }
    return events.LoggedLottery(
        least=lottery.least,
        unread_tickets=lottery.unread_tickets,
        bets={name: tuple(map(_logged_bet, bets[name])) for name in read},
    )


def _logged_bet(bet: Bet) -> events.LoggedBet:
    return events.LoggedBet(
        stake=fraction_text(bet.stake),
        base=fraction_text(bet.base),
        per_room=fraction_text(bet.per_room),
        per_spread=fraction_text(bet.per_spread),
    )


def lottery_from(logged: events.LoggedLottery, compared: Sequence[Contest]) -> Lottery:
    """A contest that the round does not read stakes nothing."""
    bets = tuple(
        tuple(map(_bet_from, logged.bets[contest.name]))
        if contest.name in logged.bets
        else (Bet(),) * len(contest.claims)
        for contest in compared
    )
    return Lottery(logged.least, bets, logged.unread_tickets)


def _bet_from(logged: events.LoggedBet) -> Bet:
    return Bet(*map(Fraction, (logged.stake, logged.base, logged.per_room, logged.per_spread)))
