"""A round's ballots as JSON."""

from collections.abc import Sequence

from audit.ledger.chain import fingerprint
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import Audit
from audit.reports.json_objects import Json


def draw_summary(audit: Audit, current: Round, pulls: Sequence[Pull]) -> Json:
    return {
        "round": current.number,
        "size": current.size,
        "seed": current.seed,
        "contests": list(current.contests),
        "fingerprint": fingerprint(audit.head),
        "ballots": [
            {
                "draw": pull.draw,
                "number": pull.number,
                "batch": pull.batch.name,
                "position": pull.position,
                "board": pull.board or None,
                "manifest": pull.batch.manifest,
                "container": pull.batch.container,
                "location": pull.batch.location,
                "tabulator": pull.batch.tabulator,
            }
            for pull in pulls
        ],
    }
