"""Small audits with areas, ready for their first round."""

from audit.contests.contest import Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.ledger import events
from audit.ledger.contests import logged_contest
from audit.ledger.manifest import Batch, digest_of
from audit.ledger.state import Audit
from audit.storage.locations import store_at
from audit.workflow.audit_file import AuditFile, Writer

COUNTIES = {"North": 100, "South": 200, "Isle": 10}


def _log_set(writer, name, areas, **votes):
    listed = sum(COUNTIES[area] for area in areas)
    batches = [Batch("", "", "", "", str(i), 10) for a in areas for i in range(COUNTIES[a] // 10)]
    candidates = tuple(Candidate(name=who, reported=n) for who, n in votes.items())
    contest = Contest(name=name, ballots=listed, candidates=candidates, rule=MostVotes())
    data = events.SetUp(
        set=len(writer.audit.sets) + 1,
        name=name,
        audit="State",
        version="0.2.0",
        format=2,
        risk_limit="1/20",
        method="beta-binomial",
        manifest_ballots=listed,
        ballots_cast=None,
        places=(),
        batches=len(batches),
        batches_sha256=digest_of(batches),
        inputs=(),
        forecast=None,
        contests=(logged_contest(contest, target=True),),
        simulated=False,
        credit="",
        areas=tuple(events.LoggedArea(name=area, listed=COUNTIES[area]) for area in areas),
    )
    writer.log(data)
    writer.transaction.add_batches(data.set, batches, data.batches_sha256)


def state(path):
    """Governor is in all three counties, and Sheriff in North alone."""
    with store_at(path).creating() as stored:
        writer = Writer(Audit(), stored, "Clerk", {})
        _log_set(writer, "Governor", list(COUNTIES), Ash=248, Birch=62)
        _log_set(writer, "Sheriff", ["North"], Elm=80, Fir=20)
        writer.save()
    return AuditFile(path)


def paper(pull):
    marks = {"Governor": ("Ash" if pull.in_area % 5 else "Birch",)}
    return (
        marks | {"Sheriff": ("Elm" if pull.in_area % 5 else "Fir",)}
        if pull.area == "North"
        else marks
    )
