"""One batch as a form: its papers, and a box for each stack that they are sorted into."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flask import request

from audit.contests.contest import Contest
from audit.contests.counts import Count
from audit.contests.marks import MISSING, BatchCount, Read
from audit.errors import AuditError
from audit.ledger.pulling import Pull, batch_place
from audit.ledger.state import BallotSet
from audit.web.counts_form import CountBox, counts_sent, stack_boxes, stack_fields
from audit.web.pages import typed, typed_count, typed_lines
from audit.workflow.audit_file import View
from audit.workflow.batches import count_of, find_mixed


class ContestStacks(NamedTuple):
    prefix: str  # Of its boxes' names.
    contest: Contest
    boxes: Sequence[CountBox]
    ballot_set: BallotSet
    pull: Pull  # That set's draw of the batch.


def stacks(ballot_set: BallotSet, names: Sequence[str], pull: Pull) -> list[ContestStacks]:
    prefix = f"count-set-{ballot_set.number}" if ballot_set.shares_areas else "count"
    return [
        ContestStacks(f"{prefix}-{place}", contest, stack_boxes(contest), ballot_set, pull)
        for place, contest in enumerate(ballot_set.contests.values(), 1)
        if contest.name in names
    ]


def _not_found(asked: Sequence[ContestStacks]) -> dict[str, Read]:
    counts = (field for field in request.form if field.startswith("count-"))
    if any(map(typed, ("papers", "mixed", *counts))):
        raise AuditError(
            "“Batch not found” is ticked, and there are counts too.",
            "Take out whichever is not true.",
        )
    return {each.contest.name: (MISSING,) for each in asked}


def batch_sent(view: View, asked: Sequence[ContestStacks]) -> dict[str, Read]:
    if "not-found" in request.form:
        return _not_found(asked)
    papers, mixed = typed_count("papers", "Papers in the batch"), typed_lines("mixed")
    read = {}
    for prefix, contest, boxes, ballot_set, pull in asked:
        try:
            given = counts_sent(boxes, prefix)
            read[contest.name] = count_of(
                view, ballot_set, pull, contest, given, papers=papers, mixed_with=mixed
            )
        except AuditError as error:
            raise error.at(contest.name) from error
    return read


def batch_fields(
    view: View, asked: Sequence[ContestStacks], read: Mapping[str, Read]
) -> dict[str, str]:
    """Return the form as it would be filled in to give these counts again."""
    fields: dict[str, str] = {}
    for prefix, contest, boxes, ballot_set, pull in asked:
        if isinstance(count := read.get(contest.name), BatchCount):
            totals = Count(
                votes=dict(count.votes),
                ballots=count.ballots - count.undecided,
                lost=count.undecided,
                blank=count.blank,
                unused=count.unused,
            )
            fields |= stack_fields(boxes, totals, prefix)
            mixed = find_mixed(view, ballot_set, pull.area, count.mixed_with).values()
            fields |= {"papers": str(count.ballots), "mixed": "\n".join(map(batch_place, mixed))}
    return fields
