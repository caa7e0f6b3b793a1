"""A majority's figures and rounds as JSON."""

from collections.abc import Mapping, Sequence

from audit.designs.seat import OneSeat
from audit.findings.majority import MajorityFigures, SeatStanding
from audit.ledger.chain import fingerprint
from audit.ledger.majority import NationalRound
from audit.ledger.pulling import Pull
from audit.ledger.state import Audit, BallotSet
from audit.reports.draws import ballots_summary, stakes_summary
from audit.reports.json_objects import Json
from audit.wording.majority import majority_flags, majority_statement


def majority_verdict_summary(figures: MajorityFigures) -> Json:
    """Return what decides a majority. None of it is simulated."""
    return {
        "name": figures.parliament.name,
        "set": None,
        "target": True,
        "ballots": figures.ballots,
        "sampled": figures.sampled,
        "winners": list(figures.parliament.set_up.parties),
        "verdict": figures.verdict,
        "risk": figures.risk,
        "risk_by_round": list(figures.assessment.by_round),
    }


def _seat(standing: SeatStanding) -> Json:
    return {
        "name": standing.seat.name,
        "winner": standing.winner,
        "margin": float(standing.margin),
        "ballots": standing.seat.ballots,
        "sampled": standing.read,
        "differences": standing.differences._asdict(),
        "hand_count": standing.counted,
        "doubt": standing.doubt,
    }


def majority_summary(figures: MajorityFigures) -> Json:
    set_up = figures.parliament.set_up
    return majority_verdict_summary(figures) | {
        "statement": majority_statement(figures),
        "flags": majority_flags(figures),
        "seats": set_up.seats,
        "held": figures.parliament.held,
        "needed": set_up.needed,
        "unopposed": list(set_up.unopposed),
        "to_count": [seat.name for seat in figures.to_count],
        "differences": figures.differences._asdict(),
        "upset_probability": None,
        "candidates": [],
        "by_seat": list(map(_seat, figures.standings)),
    }


def national_round_summary(
    audit: Audit, drawn: NationalRound, pulls: Mapping[BallotSet, Sequence[Pull]]
) -> Json:
    """Return a round for the administrator. Tickets tell how a ballot was recorded."""
    assert audit.parliament is not None
    return {
        "round": drawn.number,
        "size": drawn.size,
        "seed": drawn.seed,
        "contests": [audit.parliament.name],
        "fingerprint": fingerprint(audit.head),
        "ballots": [
            ballot
            for seat, own in pulls.items()
            for ballot in ballots_summary(seat, drawn.parts[seat], own)
        ],
        "unread_tickets": drawn.unread_tickets,
        "stakes": [
            stake
            for seat, lottery in drawn.lotteries.items()
            for stake in stakes_summary(OneSeat(seat), lottery, seat.contests)
        ],
    }
