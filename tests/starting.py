"""Audits that start from contests and batches made in code, with no files to read."""

from contextlib import contextmanager

from audit.ledger import events
from audit.ledger.contests import logged_contest
from audit.ledger.manifest import digest_of
from audit.ledger.state import Audit
from audit.storage.locations import store_at
from audit.workflow.audit_file import Writer


@contextmanager
def creating(path):
    """Yield a writer on a new audit, which is saved at the end."""
    with store_at(path).creating() as stored:
        writer = Writer(Audit(), stored, "Clerk", {})
        yield writer
        writer.save()


def log_set(writer, contests, batches, *, name="Town", audit="Town", kept=None, areas=()):
    """Add a set of ballots that is polled or, given its `kept` units, compared."""
    data = events.SetUp(
        set=len(writer.audit.sets) + 1,
        name=name,
        audit=audit,
        version="0.2.0",
        format=2,
        risk_limit="1/20",
        method="weighted" if kept else "beta-binomial",
        manifest_ballots=sum(batch.ballots for batch in batches),
        ballots_cast=None,
        places=(),
        batches=len(batches),
        batches_sha256=digest_of(batches),
        inputs=(),
        forecast=None,
        contests=tuple(logged_contest(each, target=True) for each in contests),
        simulated=False,
        credit="",
        comparison=kept.basis if kept else None,
        areas=areas,
    )
    writer.log(data)
    writer.transaction.add_batches(data.set, batches, data.batches_sha256)
    for blob in kept.blobs.values() if kept else ():
        writer.transaction.add_blob(blob)
