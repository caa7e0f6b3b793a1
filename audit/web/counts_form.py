"""Counts as a form: a box for each candidate and outcome, in the order of the printed sheet."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from audit.contests.contest import WRITE_IN, Contest
from audit.contests.counts import Count
from audit.contests.marks import (
    ABSENT,
    BLANK,
    MISSING,
    OUTCOMES,
    OVERVOTE,
    UNDECIDED,
    Marks,
    marks_from,
)
from audit.contests.rankings import ranking_from
from audit.contests.words import OUTCOME_WORDS, spelling
from audit.ledger.sheet_columns import UNUSED
from audit.readers.amounts import parse_counts, parse_whole
from audit.web.pages import typed, typed_lines
from audit.workflow.counts import Given


class CountBox(NamedTuple):
    counted: str | Marks  # As the workflow takes it.
    label: str
    hint: str = ""


_UNUSED_BOX = CountBox(UNUSED, "unused votes", "votes not used on partly marked ballots")
_NO_RANKING = (BLANK, ABSENT, MISSING, UNDECIDED)


def _boxes(contest: Contest, outcomes: Sequence[str]) -> list[CountBox]:
    candidates = [CountBox((each.name,), each.name, each.party) for each in contest.in_order]
    if contest.rule.ranked:  # A candidate's box would be filled with first choices.
        candidates, outcomes = [], _NO_RANKING
    return candidates + [
        CountBox((outcome,), spelling(contest, (outcome,)), OUTCOME_WORDS[outcome].meaning)
        for outcome in OUTCOMES
        if outcome in outcomes
    ]


def tally_boxes(contest: Contest) -> list[CountBox]:
    """Rankings and combinations of votes have no box. They are typed as lines."""
    return _boxes(contest, OUTCOMES)


def _with_unused(contest: Contest, boxes: list[CountBox]) -> list[CountBox]:
    return [*boxes, _UNUSED_BOX] if contest.votes_allowed > 1 else boxes


def stack_boxes(contest: Contest) -> list[CountBox]:
    """Return a box for each stack that a batch is sorted into."""
    return _with_unused(contest, _boxes(contest, (BLANK, OVERVOTE, WRITE_IN, UNDECIDED)))


def hand_count_boxes(contest: Contest) -> list[CountBox]:
    outcomes = [each for each in OUTCOMES if each != WRITE_IN or WRITE_IN in contest.choices]
    return _with_unused(contest, _boxes(contest, outcomes))


def counts_sent(boxes: Sequence[CountBox], prefix: str = "count") -> Given:
    filled = ((box, typed(f"{prefix}-{i}")) for i, box in enumerate(boxes))
    counts = [(box.counted, parse_whole(count, box.label)) for box, count in filled if count]
    return [*counts, *parse_counts(typed_lines("combinations"))]


def counts_typed(boxes: Sequence[CountBox]) -> list[tuple[str, str]]:
    """Return each figure just as it was sent, with its label."""
    figures = [(box.label, typed(f"count-{i}")) for i, box in enumerate(boxes)]
    figures += [("Line", line) for line in typed_lines("combinations")]
    figures.append(("Ballots", typed("ballots")))
    return [(label, figure) for label, figure in figures if figure]


def _fields(
    boxes: Sequence[CountBox], counts: Mapping[str | Marks, int], prefix: str = "count"
) -> dict[str, str]:
    return {f"{prefix}-{i}": str(counts.get(box.counted, 0)) for i, box in enumerate(boxes)}


def stack_fields(boxes: Sequence[CountBox], count: Count, prefix: str = "count") -> dict[str, str]:
    totals: dict[str | Marks, int] = {(name,): votes for name, votes in count.votes.items()}
    totals[BLANK,], totals[UNDECIDED,], totals[UNUSED] = count.blank, count.lost, count.unused
    return _fields(boxes, totals, prefix)


def _lines(contest: Contest, counts: Mapping[Marks, int]) -> dict[str, str]:
    lines = (f"{spelling(contest, marks)} = {n}" for marks, n in counts.items())
    return {"combinations": "\n".join(lines)}


def tally_fields(contest: Contest, counts: Mapping[Marks, int]) -> dict[str, str]:
    """Return the form as it would be filled in to give this tally again."""
    boxes = tally_boxes(contest)
    boxed = {box.counted for box in boxes}
    single: dict[str | Marks, int] = {marks: n for marks, n in counts.items() if marks in boxed}
    several = {marks: n for marks, n in counts.items() if marks not in boxed}
    return _fields(boxes, single) | _lines(contest, several)


def hand_count_fields(contest: Contest, count: Count) -> dict[str, str]:
    """Return the form as it would be filled in to give this hand count again."""
    # The ballots counted check the totals, so a sum of the totals must never stand in for them.
    ballots = str(count.ballots + count.lost) if count.stated else ""
    boxes = hand_count_boxes(contest)
    fields = stack_fields(boxes, count) | {"ballots": ballots}
    for i, box in enumerate(boxes):
        if box.counted == (WRITE_IN,) and WRITE_IN not in count.votes:
            fields[f"count-{i}"] = ""  # A 0 would be logged as a total that was never given.
    if not contest.rule.ranked:
        return fields
    stacks = {
        marks_from([name] for name in ranking_from(text)): n for text, n in count.votes.items()
    }
    return fields | _lines(contest, stacks)
