"""Signs that a contest's parts should not simply be added up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from audit.advice import Field
from audit.errors import Answer, AuditError, Question
from audit.readers.results.answers import Answers
from audit.readers.results.candidates import Person, is_misspelling, name_key
from audit.readers.results.figures import ContestFigures
from audit.readers.results.headings import PLACES, Holds
from audit.readers.results.labels import is_answer
from audit.readers.results.lines import Part, ResultRow
from audit.readers.results.sums import Sums

Slate = tuple[ResultRow, dict[Person, int]]  # A part's first row, and its candidates' votes.

_LEADERS = 20  # Only these candidates are compared in pairs.
_WELL_UNDER_HALF = 0.25
_MINOR_SHARE = 0.05  # Of the leader's votes. A write-in with fewer may be listed in few places.


def part_problems(sums: Sums, ordinary: set[Part], answers: Answers) -> Iterator[AuditError]:
    slates = [(part.first_row, votes) for part in sums.parts.values() if (votes := part.choices())]
    if len(slates) < 2:
        return
    added = _added(slates)
    yield from _same_file_twice(slates)
    if not sums.totals:
        yield from _unlabelled_total(slates, added, ordinary, answers)
    yield from _empty_cells(slates, added)
    yield from _never_side_by_side(slates, added)


def ordinary_parts(contests: Iterable[ContestFigures]) -> set[Part]:
    """Return the parts that some contest shows to be no total, which would have half its votes."""
    ordinary: set[Part] = set()
    for contest in contests:
        votes = contest.votes_by_part()
        most = _WELL_UNDER_HALF * sum(votes.values())
        ordinary.update(part for part, count in votes.items() if 0 < count < most)
    return ordinary


def pooled_districts(contest: ContestFigures, answers: Answers) -> Iterator[AuditError]:
    """Every question has Yes and No, so its names cannot show whether it is one or several."""
    label = f"districts in {contest.name}"
    if not all(is_answer(who.name) for who in contest.ranked) or answers.passes_over(label):
        return
    rows = [row for row in contest.contest.rows if not row.is_total]
    districts = {row.text(row.layout.columns(Holds.DISTRICT)) for row in rows} - {""}
    if len(districts) > 1:
        yield AuditError(
            f"it has rows in {len(districts):,} districts, which may each have their own question.",
            "If they do, give each question its own name. If it is one question, give ",
            Field.TREAT(f"{label}=ignore"),
            ".",
        )


def _added(slates: list[Slate]) -> Counter[Person]:
    added: Counter[Person] = Counter()
    for _, votes in slates:
        added.update(votes)
    return added


def _same_file_twice(slates: list[Slate]) -> Iterator[AuditError]:
    by_file: dict[str, list[Slate]] = defaultdict(list)
    for slate in slates:
        by_file[slate[0].layout.file].append(slate)
    if len(by_file) == 1:
        return
    if len({frozenset(_added(own).items()) for own in by_file.values()}) < len(by_file):
        yield AuditError("two files give the same votes for it.", "Give only one of them.")


def _unlabelled_total(
    slates: list[Slate], added: Counter[Person], ordinary: set[Part], answers: Answers
) -> Iterator[AuditError]:
    voted = [(row, votes) for row, votes in slates if any(votes.values())]
    if len(voted) < 3:  # Two parts may well be equal.
        return
    for row, votes in voted:
        if any(2 * votes.get(who, 0) != count for who, count in added.items()):
            continue
        if row.part in ordinary:
            continue  # A few votes may fall so by chance.
        cause = f"{row.where} equals all the other parts together."
        place = _own_place(row, [other for other, _ in slates if other is not row])
        if not place:
            yield AuditError(
                cause,
                'If it is their sum, label it "Total". If not, add a row of totals at the end.',
            )
        elif not answers.passes_over(f"sum in {place}"):
            yield Question(
                cause,
                [
                    Answer(f'"{place}" is their total', Field.TREAT(f"{place}=total")),
                    Answer("It is a part like the others", Field.TREAT(f"sum in {place}=ignore")),
                ],
            )


def _own_place(row: ResultRow, others: list[ResultRow]) -> str:
    """Return a name of this row's place that no other part has."""
    taken = {other.cells[index] for other in others for index in other.layout.columns(*PLACES)}
    names = (row.cells[index] for index in row.layout.columns(*PLACES))
    return next((name for name in names if name and name not in taken), "")


def _empty_cells(slates: list[Slate], added: Counter[Person]) -> Iterator[AuditError]:
    for row, votes in slates:
        if row.layout.is_wide and any(votes.values()):
            for who in added:
                if added[who] and who not in votes:
                    cause = f'{row.where} has no count for "{who.name}".'
                    yield AuditError(cause, "Write it, or 0 for none.")


def _never_side_by_side(slates: list[Slate], added: Counter[Person]) -> Iterator[AuditError]:
    """Two names that share no place are one person misspelt, or are in two contests."""
    stands_in: dict[str, set[int]] = defaultdict(set)
    for number, (_, votes) in enumerate(slates):
        for who in votes:
            stands_in[name_key(who.name)].add(number)
    leaders = [who for who, votes in added.most_common(_LEADERS) if votes]
    for one, other in combinations(leaders, 2):
        if not stands_in[name_key(one.name)].isdisjoint(stands_in[name_key(other.name)]):
            continue
        cause = f'"{one.name}" and "{other.name}" never stand in the same place.'
        if is_misspelling(one.name, other.name):
            yield AuditError(cause, "If they are one person, spell the name one way.")
        elif one == leaders[0] and added[other] > _MINOR_SHARE * added[one]:
            yield AuditError(
                cause,
                "If a column tells their contests apart, give it the role contest with ",
                Field.COLUMN,
                ". If they are in one contest, give each a row in every place.",
            )
