"""An area's papers: one list for all its rounds, with each ballot once."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from audit.advice import Action
from audit.errors import AuditError
from audit.ledger.areas import Area
from audit.ledger.pulling import Pull, Pulls, area_order
from audit.ledger.rounds import Round
from audit.ledger.state import Audit
from audit.reports.paperwork import ListedBallot, SetRound, render_boards


def render_area_papers(
    audit: Audit,
    area: Area,
    pulls: Pulls,
    sign_ins: Mapping[int, Markup] | None = None,
    rounds: Sequence[SetRound] | None = None,
) -> str:
    """Return the page to print, for these rounds or else for the area's open ones."""
    if rounds is None:
        current = ((each, each.open_round) for each in audit.sets_in(area))
        rounds = [(own, each) for own, each in current if each and each.seed]
    if not rounds:
        raise AuditError(
            f"{area.name} has no papers until a round has its seed.",
            "For the next step, see ",
            Action.STATUS,
            ".",
        )
    by_place: dict[int, dict[Round, Pull]] = {}
    for ballot_set, each in rounds:
        for pull in pulls[ballot_set.number, each.number]:
            if pull.area == area.name:
                by_place.setdefault(pull.in_area, {})[each] = pull
    ballots = sorted(map(ListedBallot, by_place.values()), key=lambda b: area_order(b.pull))
    return render_boards(audit, area.name, rounds, ballots, sign_ins)
