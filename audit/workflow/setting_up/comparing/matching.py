"""The count's names for a contest's choices, against the names in the results."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from audit.advice import Field
from audit.contests.contest import NOT_FOUND, OTHER, WRITE_IN, Contest
from audit.contests.marks import ABSENT, NEXT, OUTCOMES, Marks, votes_on
from audit.contests.rankings import CLEANING
from audit.contests.two_way import TwoWay
from audit.contests.words import find_candidate, outcome_called, parse_marks
from audit.errors import Answer, AuditError, Question
from audit.readers.results.candidates import person
from audit.stats.comparison.kinds import Card
from audit.workflow.setting_up.request import ContestChoice

if TYPE_CHECKING:
    from audit.readers.records.result import RecordedContest

BETWEEN_MARKS = re.compile(f"([+{NEXT}])")


def match_choices(
    contest: Contest, names: Iterable[str], choice: ContestChoice, write_ins: Collection[str] = ()
) -> dict[str, str]:
    """Return the contest's choice for each of these names. Those in `write_ins` may be unlisted."""
    found = {name: _choice(contest, choice.matched(name)) for name in names}
    rest = [each.name for each in contest.candidates if each.lump]
    rest += [OTHER] if isinstance(contest.rule, TwoWay) else []
    matched = {}
    for name, ours in found.items():
        if ours is None and name not in write_ins and not rest:
            raise _which(contest, name, taken=set(found.values()))
        matched[name] = ours or (WRITE_IN if name in write_ins else rest[0])
    return matched


def _choice(contest: Contest, name: str) -> str | None:
    if outcome_called(name) == WRITE_IN:
        return WRITE_IN
    for spelling in (name, *person(name).aliases):
        with suppress(AuditError):
            return find_candidate(contest, spelling)
    return None


def _which(contest: Contest, name: str, taken: Collection[str | None]) -> Question:
    free = [each for each in contest.names if each not in taken] or contest.names
    answers = [Answer(f"It is {each}", Field.MATCH(f"{name}={each}")) for each in free]
    answers.append(Answer("It counts with the write-ins", Field.MATCH(f"{name}={WRITE_IN}")))
    return Question(
        f'{contest.name}: the count has votes for "{name}", whom the results do not list.', answers
    )


def card_of(contest: Contest, marks: Marks) -> Card:
    return Card(votes_on(contest, marks), lacks_contest=marks == (ABSENT,))


def _typed_marks(contest: Contest, choice: ContestChoice, cell: str) -> Marks:
    try:
        return parse_marks(contest, "".join(map(choice.matched, BETWEEN_MARKS.split(cell))))
    except AuditError as error:
        cure = " If the records call a candidate something else, say so with "
        raise AuditError(error.cause, error.cure, cure, Field.MATCH, ".") from error


def our_marks(
    contest: Contest, recorded: "RecordedContest", choice: ContestChoice
) -> tuple["RecordedContest", list[Marks], dict[str, str]]:
    """Return the records with any typed cells read, each code's marks, and our name for theirs."""
    if contest.rule.ranked:
        recorded = recorded.as_ranked()
    elif recorded.ranked:
        raise which_rules(contest.name)
    if recorded.problem:
        raise AuditError(recorded.problem)
    marks = recorded.resolved(partial(_typed_marks, contest, choice))
    names = {mark for each in marks.marks for mark in each if mark not in (*OUTCOMES, NEXT)}
    names |= {name for name, votes in recorded.summed.items() if votes}
    write_ins = {each.name for each in recorded.choices if each.write_in}
    ours = match_choices(contest, sorted(names), choice, write_ins)
    return marks, [tuple(ours.get(mark, mark) for mark in each) for each in marks.marks], ours


def which_rules(contest: str) -> Question:
    answers = [
        Answer(f"As in {each.place}. {each.describe()}", Field.RANKED(f"{contest}={key}"))
        for key, each in CLEANING.items()
    ]
    return Question(
        f"{contest} is a ranked contest, and places differ on a ranking that breaks the rules. "
        "Whose rules apply?",
        answers,
    )


def record_cards(
    contest: Contest, recorded: "RecordedContest", choice: ContestChoice
) -> tuple["RecordedContest", list[Card], dict[str, str]]:
    """Return the records with any typed cells read, each code's card, and our name for theirs."""
    marks, meanings, ours = our_marks(contest, recorded, choice)
    cards = [card_of(contest, each) for each in meanings]
    if any(card.votes == NOT_FOUND for card in cards):
        raise AuditError(
            f"A record of {contest.name} says that its ballot is not found or undecided.",
            "Give what the count made of that ballot, or leave its row out.",
        )
    return marks, cards, ours
