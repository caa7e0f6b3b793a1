"""The worked example on the observers' page."""

from hashlib import sha256
from typing import NamedTuple

from audit.ledger.state import Audit, BallotSet
from audit.stats.sampler import draw_sample


class FirstDraw(NamedTuple):
    ballot_set: BallotSet
    seed: str
    digest: str
    number: int


def first_draw(audit: Audit) -> FirstDraw | None:
    for each in audit.sets:
        if each.rounds and (seed := each.rounds[0].seed):
            digest = sha256(f"{seed},1".encode()).hexdigest()
            return FirstDraw(each, seed, digest, draw_sample(seed, each.ballots, 1)[0])
    return None
