"""A whole audit of a majority, in an invented parliament whose papers are in sorted bundles."""

import random
from collections.abc import Iterator
from pathlib import Path

from audit.contests.marks import BLANK
from audit.designs.seat import OneSeat
from audit.findings.majority import MajorityFigures
from audit.ledger.majority import contest_in
from audit.ledger.rules.majority import parliament_of
from audit.readers.sources import Source
from audit.stats.comparison.kinds import Card
from audit.workflow import setting_up
from audit.workflow.audit_file import AuditFile
from audit.workflow.demo import BY, new_folder, publish, roll
from audit.workflow.majority import DrawnSeats, draw_majority
from audit.workflow.recording import log_ballot
from audit.workflow.setting_up.request import ContestChoice, PaperFacts, Titles

CREDIT = "The parliament, its parties and its results are invented."
_SEATS = 150
_SUPPORT = {"Ash Party": 41, "Birch Party": 33, "Cedar Party": 18, "Elm Party": 8}  # Per cent.
_SWING = 0.3  # How far a party's support in a seat strays from that, as a part of it.
_BUNDLE = 100
_FIRST_ROUND = 60  # Too few to finish, so that the report has a second round to show.


def _results() -> bytes:
    voters = random.Random(1)
    rows = ["Constituency,Party,Votes,Ballots cast"]
    for seat in range(1, _SEATS + 1):
        turnout = voters.randrange(200, 400)  # In hundreds.
        votes = {
            party: round(turnout * share * voters.lognormvariate(0, _SWING))
            for party, share in _SUPPORT.items()
        }
        cast = sum(votes.values()) + voters.randrange(50, 200)
        rows += [f"Seat {seat},{party},{count},{cast}" for party, count in votes.items()]
    return "\n".join(rows).encode()


def set_up_parliament(parent: Path) -> AuditFile:
    request = setting_up.Request(
        files=setting_up.InputFiles(results=[Source("results.csv", _results())]),
        contests=ContestChoice(majority=(next(iter(_SUPPORT)),)),
        paper=PaperFacts(is_sorted=True, bundles=_BUNDLE),
        titles=Titles(audit="An invented parliament", simulated=True, credit=CREDIT),
    )
    folder = new_folder(parent, "audit-demo-majority")
    return setting_up.start_audit(folder / "audit.db", setting_up.prepare(request), BY)


def _read_as_sorted(file: AuditFile, drawn: DrawnSeats) -> None:
    with file.writing(BY) as writer:
        for seat, pulls in drawn.pulls.items():
            for pull in pulls:
                (card,) = OneSeat(seat).units.kinds_of(pull.number)
                assert isinstance(card, Card)
                marks = tuple(card.votes) or (BLANK,)
                log_ballot(writer, seat, pull.draw, {contest_in(seat).name: marks})


def play_majority(file: AuditFile) -> Iterator[DrawnSeats]:
    """Audit to the end, yielding each round as it closes, then write the report and evidence."""
    dice, parliament = random.Random(1), parliament_of(file.current())
    while MajorityFigures(parliament).verdict == "continue":
        size = None if parliament.rounds else _FIRST_ROUND
        number = draw_majority(file, size=size, by=BY).round.number
        output = file.path.with_name(f"round-{number}-papers.html")
        drawn = draw_majority(file, seed=roll(dice), output=output, by=BY)
        _read_as_sorted(file, drawn)
        yield drawn
    publish(file)
