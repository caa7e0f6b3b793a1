"""Labels with two meanings. "Blank" may count blank ballots, or the votes of Mr Blank.

A label that was taken for a figure is asked about if it could matter as a candidate, unless the
contest's own arithmetic shows what it is.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from audit.advice import Field
from audit.errors import Answer, Question
from audit.names import fold
from audit.readers.results.candidates import party_key, person
from audit.readers.results.figures import ContestFigures
from audit.readers.results.grouping import ContestRows
from audit.readers.results.labels import TOTALS, VOTES, Kind, is_term, kind_of, treatment_of
from audit.readers.results.lines import Line, column_person
from audit.readers.results.sums import Sums
from audit.readers.tables.columns import words

# The second of each is a figure's label, except as the only other choice beside the first.
_ANSWER_PAIRS = {
    ("approved", "rejected"),
    ("approve", "rejected"),
    ("yes", "no votes"),  # A column headed "Yes votes" is the choice "Yes".
    ("yes vote", "no vote"),
    ("yes votes", "no votes"),
}
_BALLOTS = (Kind.BALLOTS, Kind.VERIFIED, Kind.TURNOUT)
_AT_LEAST_THE_VOTES = (*_BALLOTS, Kind.ELECTORATE)


def take_paired_answers(contest: ContestRows) -> None:
    """Make Rejected a choice where the only other one is Approved."""
    choices = {name for row in contest.rows for name in row.names}
    if len(choices) != 1:
        return
    choice = words(choices.pop())
    for row in contest.rows:
        for index, line in enumerate(row.lines):
            label = line.who.name
            if line.assumed and (choice, words(label)) in _ANSWER_PAIRS:
                if row.layout.is_wide:
                    who = column_person(label)
                elif choice == "yes":
                    continue  # Rows of "Yes" and "No votes" are not worded as a pair.
                else:
                    who = person(label)
                row.lines[index] = Line(Kind.CANDIDATE, who, line.votes, line.elected)


def other_figures(sums: Sums) -> list[Line]:
    """Return a line for each label that is not a candidate, added up over the parts."""
    added: dict[str, Line] = {}
    for part in sums.parts.values():
        for line in part.other_lines:
            label = fold(line.who.name)
            if label in added:
                added[label] = added[label]._replace(votes=added[label].votes + line.votes)
            else:
                added[label] = line
    return list(added.values())


def customary_labels(contests: Iterable[ContestFigures]) -> set[str]:
    """Return the terms that several contests use, which are the publisher's and no candidate's."""
    uses: Counter[str] = Counter()
    for contest in contests:
        lines = (line for part in contest.sums.parts.values() for line in part.other_lines)
        uses.update({fold(line.who.name) for line in lines})
    return {label for label, count in uses.items() if count > 1}


def label_questions(contest: ContestFigures, customary: set[str]) -> Iterator[Question]:
    if any(map(contest.is_the_votes, contest.totals.values())):
        return  # A total shows that no candidate has been left out.
    for line in other_figures(contest.sums):
        if not line.assumed or line.kind in VOTES or not line.votes:
            continue
        if _adds_up(contest, line):
            continue
        if is_term(line.who.name):
            in_doubt = _term_is_in_doubt(contest, line, fold(line.who.name) in customary)
        else:
            in_doubt = _name_is_in_doubt(contest, line)
        if in_doubt:
            yield _question(contest, line)


def bare_cast(contest: ContestFigures, customary: set[str]) -> tuple[str, int] | None:
    """Return a row or column that only its label shows to be the ballots, with its number."""
    if any(map(contest.is_the_votes, contest.totals.values())):
        return None
    for line in other_figures(contest.sums):
        is_bare = line.assumed and fold(line.who.name) not in customary
        if is_bare and line.kind in _BALLOTS and line.votes >= contest.last_winners_votes:
            return line.who.name, line.votes
    return None


def _adds_up(contest: ContestFigures, line: Line) -> bool:
    if line.kind in TOTALS:
        return contest.adds_up(line.kind)
    if line.kind is Kind.MAJORITY and contest.losers:
        return line.votes == contest.last_winners_votes - contest.votes[contest.losers[0]]
    return False


def _has_party(line: Line) -> bool:
    return bool(party_key(line.who.party)) and kind_of(line.who.party) is Kind.CANDIDATE


def _name_is_in_doubt(contest: ContestFigures, line: Line) -> bool:
    """A label that could be a name matters if it has a party, or would be the runner-up."""
    runner_up = contest.votes[contest.losers[0]] if contest.losers else 0
    return _has_party(line) or line.elected or line.votes >= runner_up


def _stands_among_candidates(contest: ContestFigures, label: str) -> bool:
    """Whether its row, or its column, has candidates on both sides in one part of the contest."""
    first_part = contest.contest.rows[0].part
    lines = [line for row in contest.contest.rows if row.part == first_part for line in row.lines]
    places = [place for place, line in enumerate(lines) if line.kind is Kind.CANDIDATE]
    among = lines[places[0] : places[-1]] if places else []
    return any(line.assumed and line.who.name == label for line in among)


def _term_is_in_doubt(contest: ContestFigures, line: Line, is_customary: bool) -> bool:
    """A term of the count matters only if it would win.

    It must also look like a candidate, or else not be expected to be that large.
    """
    if line.votes < contest.last_winners_votes:
        return False
    looks_like_one = _has_party(line) or _stands_among_candidates(contest, line.who.name)
    if line.elected or (looks_like_one and not is_customary):
        return True
    if line.kind in _AT_LEAST_THE_VOTES and line.votes * contest.marks >= contest.listed:
        # But if only one candidate is left, it may have been the only rival.
        return len(contest.votes) < 2 and not is_customary
    if line.kind in (Kind.UNDER, Kind.BLANK) and contest.marks > 1:
        return False  # One ballot may leave several votes unused.
    # Every contest of a wide table has every column, so that shows no custom.
    return not is_customary or contest.contest.layout.is_wide


def _question(contest: ContestFigures, line: Line) -> Question:
    label, treatment = line.who.name, treatment_of(line.kind)
    cause = f'"{label}" has {line.votes:,}, and could be a choice on the ballot or a figure.'
    if line.kind in TOTALS:
        cause += f" The votes that are listed add up to {contest.listed:,}."
    figure = "It is no votes" if treatment == "ignore" else f"It counts the {line.kind.value}"
    return Question(
        cause,
        [
            Answer("It is a candidate or an answer", Field.TREAT(f"{label}=candidate")),
            Answer(figure, Field.TREAT(f"{label}={treatment}")),
        ],
    )
