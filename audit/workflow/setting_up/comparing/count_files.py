"""Reading the records and the batch totals, for the contests that are wanted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from audit.advice import Field
from audit.contests.contest import UNNAMED
from audit.errors import Answer, AuditError, Question
from audit.names import fold, unknown
from audit.readers.batch_totals import BatchTotals, ContestTotals, read_batch_totals
from audit.readers.results import ReportedContest
from audit.workflow.setting_up.options import answered
from audit.workflow.setting_up.request import OnProgress, Request

if TYPE_CHECKING:
    from audit.readers.records.result import Records

_MOST_OFFERED = 20


@dataclass(frozen=True)
class CountFiles:
    """Each contest is held under the name that the audit gives it."""

    records: "Records | None" = None
    batch_totals: BatchTotals | None = None
    totals: Mapping[str, ContestTotals] = field(default_factory=dict)
    passed_over: Sequence[str] = ()  # The contests that were not wanted.


def read_count(
    request: Request, wanted: Sequence[ReportedContest], progress: OnProgress | None = None
) -> CountFiles:
    """Read the `wanted` contests. With none, read those that the request names, or else all."""
    names = _names(request, wanted)
    matches = {fold(theirs): ours for theirs, ours in request.contests.matches}
    passed_over: dict[str, str] = {}

    def keep(name: str) -> str | None:
        name = matches.get(fold(name), name)
        if not names:
            return name or UNNAMED
        if fold(name) in names:
            return names[fold(name)] or name
        if not name and len(set(names.values())) == 1:  # Its headings are bare candidates.
            return _typed_or_wanted(request, wanted)[0]
        passed_over.setdefault(fold(name), name)
        return None

    records, batch_totals, totals = _records(request, keep, progress), None, {}
    if request.files.batch_totals:
        known = [*names, *matches]
        batch_totals = read_batch_totals(request.files.batch_totals, known)
        totals = _kept(batch_totals, keep)
    found = {fold(name) for name in (*totals, *(records.contests if records else ()))}
    for name in _typed_or_wanted(request, wanted):
        # Some seats of a majority may have only their totals.
        if fold(name) not in found and not (found and request.contests.majority):
            if name == UNNAMED and len(passed_over) == 1:
                (only,) = passed_over.values()
                return read_count(
                    answered(request, Field.MATCH(f"{only}={name}")), wanted, progress
                )
            raise _not_found(name, list(passed_over.values()), in_results=bool(wanted))
    return CountFiles(records, batch_totals, totals, list(passed_over.values()))


def _typed_or_wanted(request: Request, wanted: Sequence[ReportedContest]) -> list[str]:
    choice = request.contests
    return [each.name for each in wanted] or [*choice.targets, *choice.observed]


def _names(request: Request, wanted: Sequence[ReportedContest]) -> dict[str, str]:
    """Return the audit's name for each folded one. It is empty where the file's own will do."""
    if wanted:
        aliases = {fold(alias): each.name for each in wanted for alias in each.aliases}
        return aliases | {fold(each.name): each.name for each in wanted}
    choice = request.contests
    return dict.fromkeys(map(fold, choice.targets + choice.observed), "") if choice.targets else {}


def _records(
    request: Request, keep: Callable[[str], str | None], progress: OnProgress | None
) -> "Records | None":
    if not request.files.records:
        return None
    from audit.readers.records import read_records  # It needs Arrow, which is slow to import.

    return read_records(request.files.records, keep=keep, progress=progress)


def _kept(read: BatchTotals, keep: Callable[[str], str | None]) -> dict[str, ContestTotals]:
    kept: dict[str, ContestTotals] = {}
    for totals in read.contests.values():
        if name := keep(totals.name):
            kept[name] = _joined(name, kept[name], totals) if name in kept else totals
    return kept


def _joined(name: str, one: ContestTotals, other: ContestTotals) -> ContestTotals:
    """Join the totals of areas that have different names for one contest."""
    if np.any(one.listed & other.listed):
        raise AuditError(
            f'The batch totals call {name} both "{one.name}" and "{other.name}".',
            "Give it one name in each file's headings.",
        )
    choices = list(dict.fromkeys(one.choices + other.choices))
    return ContestTotals(
        name=one.name,
        choices=tuple(choices),
        votes=_in_columns(one, choices) + _in_columns(other, choices),
        listed=one.listed | other.listed,
        problem=one.problem or other.problem,
    )


def _in_columns(totals: ContestTotals, choices: list[str]) -> NDArray[np.int64]:
    votes = np.zeros((len(totals.listed), len(choices)), np.int64)
    votes[:, list(map(choices.index, totals.choices))] = totals.votes
    return votes


def _not_found(name: str, others: Sequence[str], *, in_results: bool) -> AuditError:
    if not in_results:
        return unknown(name, others, "contest")
    cause = f'The records and batch totals have no contest called "{name}".'
    if not 0 < len(others) <= _MOST_OFFERED:
        cure = "If they call it something else, say so with "
        return AuditError(cause, cure, Field.MATCH(f"THEIR NAME={name}"), ".")
    answers = [Answer(f'It is "{each}"', Field.MATCH(f"{each}={name}")) for each in others]
    return Question(cause, answers)
