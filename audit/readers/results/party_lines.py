"""One name under two parties. In some American states that is one person, whose lines are added."""

from collections import defaultdict
from collections.abc import Iterator

from audit.advice import Field
from audit.errors import Answer, Question
from audit.readers.results.answers import PARTY_LINES, Answers
from audit.readers.results.candidates import Person, name_key
from audit.readers.results.figures import ContestFigures
from audit.readers.results.headings import Holds


def party_line_questions(contest: ContestFigures, answers: Answers) -> Iterator[Question]:
    """Ask only in a file of offices. In a file of seats, such names are namesakes."""
    if not contest.contest.layout.columns(Holds.OFFICE) or answers.passes_over(PARTY_LINES):
        return
    by_name: dict[str, list[Person]] = defaultdict(list)
    for who in contest.ranked:
        if who.party and contest.votes[who]:
            by_name[name_key(who.name)].append(who)
    for first, second, *_ in (lines for lines in by_name.values() if len(lines) > 1):
        yield Question(
            f'"{first.name}" has {contest.votes[first]:,} votes for {first.party}, and '
            f"{contest.votes[second]:,} for {second.party}. If one repeats the other, delete it.",
            [
                Answer("One person stood for both: add them", Field.TREAT(f"{PARTY_LINES}=total")),
                Answer("They are two people", Field.TREAT(f"{PARTY_LINES}=ignore")),
            ],
        )
