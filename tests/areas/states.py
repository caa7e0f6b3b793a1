"""Small audits with areas, ready for their first round."""

from audit.contests.contest import Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.ledger.event_parts import LoggedArea
from audit.ledger.manifest import Batch
from audit.workflow.audit_file import AuditFile
from tests.starting import creating, log_set

COUNTIES = {"North": 100, "South": 200, "Isle": 10}


def _log_set(writer, name, areas, **votes):
    listed = sum(COUNTIES[area] for area in areas)
    batches = [Batch("", "", "", "", str(i), 10) for a in areas for i in range(COUNTIES[a] // 10)]
    candidates = tuple(Candidate(name=who, reported=n) for who, n in votes.items())
    contest = Contest(name=name, ballots=listed, candidates=candidates, rule=MostVotes())
    logged = tuple(LoggedArea(name=area, listed=COUNTIES[area]) for area in areas)
    log_set(writer, [contest], batches, name=name, audit="State", areas=logged)


def state(path):
    """Governor is in all three counties, and Sheriff in North alone."""
    with creating(path) as writer:
        _log_set(writer, "Governor", list(COUNTIES), Ash=248, Birch=62)
        _log_set(writer, "Sheriff", ["North"], Elm=80, Fir=20)
    return AuditFile(path)


def paper(pull):
    marks = {"Governor": ("Ash" if pull.in_area % 5 else "Birch",)}
    return (
        marks | {"Sheriff": ("Elm" if pull.in_area % 5 else "Fir",)}
        if pull.area == "North"
        else marks
    )
