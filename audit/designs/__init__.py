"""Designs: how a round's ballots are picked, and how they turn into each claim's risk. Pure."""

from audit.designs.comparison import Comparing
from audit.designs.design import Design
from audit.designs.polling import Polling
from audit.designs.seat import OneSeat
from audit.ledger.state import BallotSet


def design_of(ballot_set: BallotSet) -> Design:
    if ballot_set.parliament:
        return OneSeat(ballot_set)
    return Comparing(ballot_set) if ballot_set.compares else Polling(ballot_set)
