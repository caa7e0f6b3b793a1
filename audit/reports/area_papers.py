"""An area's papers: one list for all its rounds, with each ballot once."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from audit.advice import Action
from audit.errors import AuditError
from audit.ledger.areas import Area
from audit.ledger.pulling import Pull, Pulls, area_order
from audit.ledger.rounds import Round
from audit.ledger.state import Audit
from audit.reports.paperwork import BoardPapers, PrintedBallot, SetRound, render_boards, shared_out


def _boards_of(area: Area, rounds: Sequence[SetRound], pulls: Pulls) -> list[BoardPapers]:
    own = [(ballot_set, each) for ballot_set, each in rounds if area.name in ballot_set.areas]
    by_place: dict[int, dict[Round, Pull]] = {}
    for ballot_set, each in own:
        for pull in pulls[ballot_set.number, each.number]:
            if pull.area == area.name:
                by_place.setdefault(pull.in_area, {})[each] = pull
    ballots = map(PrintedBallot, by_place.values())
    return shared_out(own, sorted(ballots, key=lambda ballot: area_order(ballot.pull)))


def render_papers_by_area(
    audit: Audit, areas: Sequence[Area], rounds: Sequence[SetRound], pulls: Pulls
) -> str:
    """Return these areas' papers for these rounds, one area after another."""
    boards = [board for area in areas for board in _boards_of(area, rounds, pulls)]
    return render_boards(audit, areas[0].name if len(areas) == 1 else audit.title, rounds, boards)


def render_area_papers(
    audit: Audit, area: Area, pulls: Pulls, sign_ins: Mapping[int, Markup] | None = None
) -> str:
    """Return one area's papers for its open rounds."""
    current = ((each, each.open_round) for each in audit.sets_in(area))
    rounds = [(own, each) for own, each in current if each and each.seed]
    if not rounds:
        raise AuditError(
            f"{area.name} has no papers until a round has its seed.",
            "For the next step, see ",
            Action.STATUS,
            ".",
        )
    return render_boards(audit, area.name, rounds, _boards_of(area, rounds, pulls), sign_ins)
