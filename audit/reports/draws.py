"""A round's ballots as JSON."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from audit.designs.comparison import Comparing
from audit.ledger.chain import fingerprint
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.reports.json_objects import Json
from audit.stats.comparison.lottery import Lottery


def stakes_summary(design: Comparing, lottery: Lottery, read: Collection[str]) -> Iterator[Json]:
    for contest in design.contests:
        if contest.name in read:
            stakes = lottery.stakes(design.places[contest.name])
            for claim, (lead, _), stake in zip(
                contest.claims, design.leads(contest), stakes, strict=True
            ):
                yield {
                    "contest": contest.name,
                    "winner": listed(sorted(claim.winner)),
                    "loser": listed(sorted(claim.loser)),
                    "lead": lead if isinstance(lead, int) else float(lead),
                    "stake": float(stake),
                }


def _place(pull: Pull) -> Json:
    return {
        "draw": pull.draw,
        "number": pull.number,
        "batch": pull.batch.name,
        "position": pull.position or None,
        "board": pull.board or None,
        "manifest": pull.batch.manifest,
        "container": pull.batch.container,
        "location": pull.batch.location,
        "tabulator": pull.batch.tabulator,
    }


def list_summary(audit: Audit, area: str, ballots: Iterable[tuple[Pull, Sequence[str]]]) -> Json:
    """Return an area's list, given each ballot with the contests that it is read for."""
    return {
        "area": area,
        "fingerprint": fingerprint(audit.head),
        "ballots": [
            _place(pull)
            | {"area": pull.area, "imprinted": pull.imprinted or None, "contests": list(contests)}
            for pull, contests in ballots
        ],
    }


def rounds_summary(audit: Audit, rounds: Iterable[tuple[BallotSet, Sequence[Pull]]]) -> Json:
    """Return the last round of each of these sets."""
    sets = [
        {"set": each.name} | draw_summary(audit, each, each.rounds[-1], pulls)
        for each, pulls in rounds
    ]
    return {"fingerprint": fingerprint(audit.head), "sets": sets}


def ballots_summary(ballot_set: BallotSet, current: Round, pulls: Sequence[Pull]) -> list[Json]:
    ballots = list(map(_place, pulls))
    for ballot, pull in zip(ballots, pulls, strict=True) if ballot_set.areas else ():
        ballot |= {"area": pull.area or None, "extra": pull.draw not in current.sample_draws}
    if current.drawn_in.lottery:
        design = Comparing(ballot_set)
        kinds = (design.units.kinds_of(pull.number) for pull in pulls)
        tickets = design.tickets_of(current.drawn_in, kinds)
        for ballot, pull, held in zip(ballots, pulls, tickets, strict=True):
            ballot |= {"imprinted": pull.imprinted or None, "tickets": held}
    return ballots


def draw_summary(
    audit: Audit, ballot_set: BallotSet, current: Round, pulls: Sequence[Pull]
) -> Json:
    """Return a round for the administrator. Tickets tell how a ballot was recorded."""
    summary = {
        "round": current.number,
        "size": current.size,
        "seed": current.seed,
        "contests": list(current.contests),
        "fingerprint": fingerprint(audit.head),
        "ballots": ballots_summary(ballot_set, current, pulls),
    }
    drawn = current.drawn_in
    if drawn.lottery is None:
        return summary
    stakes = list(stakes_summary(Comparing(ballot_set), drawn.lottery, drawn.contests))
    return summary | {"unread_tickets": drawn.lottery.unread_tickets, "stakes": stakes}
