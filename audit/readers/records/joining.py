"""Several exports as one set of records."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyarrow as pa

from audit import limits
from audit.contests.marks import ABSENT, Marks, marks_from, ranks_in
from audit.names import fold
from audit.readers.records.result import RecordedChoice, RecordedContest, Records, distinct_marks

Share = tuple[int, RecordedContest]  # An export's first card, and its part of a contest.


def joined(exports: Sequence[Records]) -> Records:
    if len(exports) == 1:
        return exports[0]
    shares: dict[str, list[Share]] = defaultdict(list)
    for start, export in zip(accumulate(map(len, exports), initial=0), exports, strict=False):
        for contest in export.contests.values():
            shares[fold(contest.name)].append((start, contest))
    limits.CONTESTS.check(len(shares), "The records")
    contests = [_contest(each, sum(map(len, exports))) for each in shares.values()]
    first_batches = accumulate((len(export.batches) for export in exports), initial=0)
    return Records(
        contests={contest.name: contest for contest in contests},
        batches=tuple(batch for export in exports for batch in export.batches),
        batch_codes=np.concatenate(
            [each.batch_codes + first for each, first in zip(exports, first_batches, strict=False)]
        ),
        positions=np.concatenate([export.positions for export in exports]),
        imprinted=pa.chunked_array(
            [chunk for export in exports for chunk in export.imprinted.chunks], pa.string()
        ),
        formats=tuple(dict.fromkeys(name for export in exports for name in export.formats)),
        notes=tuple(note for export in exports for note in export.notes),
    )


def _contest(shares: Sequence[Share], cards: int) -> RecordedContest:
    parts = [part for _, part in shares]
    choices, spellings = _choices(parts)
    allowed = {part.votes_allowed for part in parts} - {None}
    summed: Counter[str] = Counter()
    for part in parts:
        for name, votes in part.summed.items():
            summed[spellings.get(name, name)] += votes
    whole = RecordedContest(
        name=parts[0].name,
        choices=choices,
        votes_allowed=next(iter(allowed)) if len(allowed) == 1 else None,
        marks=((ABSENT,),),
        codes=np.zeros(cards, np.uint8),
        summed=dict(summed),
        problem=_problem(parts),
        ranked=any(part.ranked for part in parts),
        seats=max(part.seats or 0 for part in parts) or None,
    )
    return whole if whole.problem else _with_cards(whole, shares, spellings)


def _choices(parts: Sequence[RecordedContest]) -> tuple[tuple[RecordedChoice, ...], dict[str, str]]:
    """Return the choices, and the first spelling of each name that differs only in its case."""
    choices: dict[str, RecordedChoice] = {}
    spellings: dict[str, str] = {}
    for part in parts:
        earlier = {fold(name): name for name in choices}
        for choice in part.choices:
            name = spellings.setdefault(choice.name, earlier.pop(fold(choice.name), choice.name))
            choices.setdefault(name, choice)
    return tuple(choices.values()), spellings


def _problem(parts: Sequence[RecordedContest]) -> str:
    name = parts[0].name
    if problem := next((part.problem for part in parts if part.problem), ""):
        return problem
    if len({part.ranked for part in parts if not part.typed}) > 1:
        return f"{name} is ranked in some exports, and not in others. Set them up one at a time."
    if len({part.votes_allowed for part in parts} - {None}) > 1:
        return (
            f"The exports disagree on how many votes a ballot may carry in {name}. "
            "If these are different contests, set them up one at a time."
        )
    return ""


def _with_cards(
    whole: RecordedContest, shares: Sequence[Share], spellings: dict[str, str]
) -> RecordedContest:
    meanings: list[Marks] = []
    typed_at: dict[Marks, str] = {}
    for _, part in shares:
        typed_at = {**part.typed_at, **typed_at}
        meanings += [
            each
            if each in part.typed_at
            else marks_from(ranks_in(spellings.get(m, m) for m in each))
            for each in part.marks
        ]
    marks, recode = distinct_marks(meanings)
    codes, first_code = np.zeros(len(whole.codes), recode.dtype), 0
    for start, part in shares:
        codes[start : start + len(part.codes)] = recode[first_code:][part.codes]
        first_code += len(part.marks)
    return replace(whole, marks=marks, codes=codes, typed_at=typed_at)
