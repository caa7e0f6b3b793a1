"""The page that tells observers how to check the evidence, with a worked example."""

from hashlib import sha256
from typing import NamedTuple

from audit.ledger.state import Audit, BallotSet
from audit.reports.pages import render
from audit.stats.sampler import draw_sample


class FirstDraw(NamedTuple):
    ballot_set: BallotSet
    seed: str
    digest: str
    number: int


def _first_draw(audit: Audit) -> FirstDraw | None:
    for each in audit.sets:
        if not each.compares and each.rounds and (seed := each.rounds[0].seed):
            digest = sha256(f"{seed},1".encode()).hexdigest()
            return FirstDraw(each, seed, digest, draw_sample(seed, each.ballots, 1)[0])
    return None


def render_guide(audit: Audit) -> str:
    compares = any(each.compares for each in audit.sets)
    return render("observers.html", audit=audit, example=_first_draw(audit), compares=compares)
