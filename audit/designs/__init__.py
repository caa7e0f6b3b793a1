"""Designs: how a round's ballots are picked, and how they turn into each claim's risk. Pure."""

from audit.designs.design import Design
from audit.designs.polling import Polling
from audit.ledger.state import BallotSet


def design_of(ballot_set: BallotSet) -> Design:
    return Polling(ballot_set)
