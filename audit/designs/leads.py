"""What the log says of all of one contest's records together."""

from fractions import Fraction

from audit.contests.contest import Contest
from audit.ledger.contests import fraction_text
from audit.ledger.event_parts import ContestBasis, LoggedLead
from audit.stats.comparison.units import Units


def contest_basis(units: Units, place: int, contest: Contest, cards: int | None) -> ContestBasis:
    return ContestBasis(
        name=contest.name,
        leads=tuple(
            LoggedLead(lead=fraction_text(Fraction(lead)), room=fraction_text(Fraction(room)))
            for lead, room in units.leads(place, contest.claims)
        ),
        recorded={name: units.recorded_for(place, name) for name in contest.names},
        cards=cards,
    )
