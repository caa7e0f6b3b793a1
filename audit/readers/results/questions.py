"""Signs that the rows are of another kind of contest than they seem."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import ceil
from statistics import median_low

from audit.advice import Field
from audit.errors import Answer, Question
from audit.names import fold
from audit.numerals import plural
from audit.readers.results.answers import Answers, given_for
from audit.readers.results.candidates import name_key
from audit.readers.results.figures import ContestFigures
from audit.readers.results.headings import Holds
from audit.readers.results.labels import Kind, is_answer, is_none_of_them
from audit.readers.results.lines import Part, ResultRow, count_if_any
from audit.readers.results.primaries import party_in, party_sizes, says_general, says_primary
from audit.readers.results.shapes import ADD_UP
from audit.readers.results.titles import speaks_of_seats, speaks_of_several
from audit.readers.tables.columns import column_answer

_SEATS_OFFERED = 4
_NEARER_TWO_THAN_ONE = 1.5
_TOKEN_SHARE = 0.01  # Of the leader's votes. A write-in with fewer is on no party's slate.


def primary_questions(contest: ContestFigures, answers: Answers) -> Iterator[Question]:
    """Ask if the file speaks of a primary, or a party has more candidates than there are seats."""
    if answers.primary is not None:
        return
    sizes = party_sizes(contest.votes)
    if len(sizes) < 2:
        return
    has_offices = bool(contest.contest.layout.columns(Holds.OFFICE))
    has_rivals = max(sizes.values()) > (contest.seats or 1)
    may_be_one = has_offices and has_rivals and not says_general(contest.contest)
    if may_be_one or says_primary(contest.contest):
        yield Question(
            "it may be a primary, in which each party's candidates stand only against each other.",
            [
                Answer("Each party has a contest of its own", Field.PRIMARY("yes")),
                Answer("All the candidates are in one contest", Field.PRIMARY("no")),
            ],
        )


def usual_votes(contests: list[ContestFigures]) -> dict[str, dict[Part, int]]:
    """Return the usual votes for each party's primaries, and under "" for the other contests."""
    by_party: dict[str, list[ContestFigures]] = defaultdict(list)
    for contest in contests:
        if "straight" not in fold(contest.name):  # Few voters choose a whole party's ticket.
            by_party[party_in(contest.contest.title.office)].append(contest)
    return {party: _usual_votes(own) for party, own in by_party.items()}


def _usual_votes(contests: list[ContestFigures]) -> dict[Part, int]:
    """Return the votes that a contest usually has in each part of one area, if that is known.

    It is the median of the contests that stand in every part, which nearly all fill one seat.
    """
    by_contest = [contest.votes_by_part() for contest in contests]
    parts = set().union(*by_contest)
    everywhere = [
        votes
        for contest, votes in zip(contests, by_contest, strict=True)
        if votes.keys() == parts and not contest.contest.title.district
    ]
    if len(parts) < 2 or not everywhere:
        return {}
    return {part: median_low(votes[part] for votes in everywhere) for part in parts}


def title_questions(contest: ContestFigures, answers: Answers) -> Iterator[Question]:
    """Ask where the title speaks of seats, and they could not be read from it or differ from it."""
    title = contest.contest.title
    if given_for(answers.seats, contest.name, (title.name, *title.aliases)):
        return
    if all(is_answer(who.name) for who in contest.ranked):
        return
    if contest.title_seats not in (None, contest.seats):
        either = sorted({contest.seats or 1, contest.title_seats or 1})
        cause = f"its name speaks of {plural(contest.title_seats or 1, 'seat')}, which is in doubt."
        yield Question(cause, [_so_many_seats(contest, seats) for seats in either])
    elif not contest.seats and speaks_of_several(title.name):
        yield _how_many_seats(contest, "a name that suggests several winners", fewest=1)
    elif not contest.seats and any(map(speaks_of_seats, contest.contest.layout.table.text_outside)):
        yield _how_many_seats(contest, "a note that speaks of seats", fewest=1)


def none_of_them_questions(contest: ContestFigures, answers: Answers) -> Iterator[Question]:
    """In India and Nevada, None of the Above cannot win: the first of the candidates does."""
    for who in contest.winners:
        if is_none_of_them(who.name) and fold(who.name) not in answers.treatments():
            yield Question(
                f'"{who.name}" has the most votes, and in many places it cannot win.',
                [
                    Answer("It can win", Field.TREAT(f"{who.name}=candidate")),
                    Answer("It counts for nobody", Field.TREAT(f"{who.name}=blank")),
                ],
            )


def seat_questions(
    contest: ContestFigures, ballots: int | None, usual: dict[Part, int]
) -> Iterator[Question]:
    """Where nothing gives the seats, ask if there is a sign of more than one."""
    if contest.seats or contest.votes_allowed or not contest.ranked:
        return
    if all(is_answer(who.name) for who in contest.ranked):
        return
    least = _TOKEN_SHARE * contest.votes[contest.ranked[0]]
    sizes = party_sizes(who for who, votes in contest.votes.items() if votes >= least)
    chances = contest.valid + (contest.undervotes or 0)  # To vote, whether taken or not.
    others = sum(usual.get(part, 0) for part in contest.sums.parts)
    if ballots and contest.votes[contest.ranked[0]] > ballots:
        return  # No number of seats could explain that.
    if ballots and contest.valid > ballots:
        sign = f"{contest.valid:,} votes on {ballots:,} ballots"
        yield _how_many_seats(contest, sign, fewest=ceil(contest.valid / ballots))
    elif ballots and chances >= _NEARER_TWO_THAN_ONE * ballots:
        sign = f"{chances:,} votes and undervotes on {ballots:,} ballots"
        yield _how_many_seats(contest, sign, fewest=1)
    elif not ballots and others and contest.valid >= _NEARER_TWO_THAN_ONE * others:
        sign = f"{contest.valid:,} votes where other contests have about {others:,}"
        yield _how_many_seats(contest, sign, fewest=1)
    elif len(sizes) > 1 and max(sizes.values()) > 1:
        yield _how_many_seats(contest, f"{max(sizes.values())} candidates of one party", fewest=1)


def _so_many_seats(contest: ContestFigures, seats: int) -> Answer:
    label = "One seat" if seats == 1 else f"{seats} seats"
    return Answer(label, Field.SEATS(f"{contest.name}={seats}"))


def _how_many_seats(contest: ContestFigures, sign: str, fewest: int) -> Question:
    answers = [_so_many_seats(contest, seats) for seats in range(fewest, fewest + _SEATS_OFFERED)]
    return Question(f"it has {sign}, and nothing says how many seats it fills.", answers)


def spare_column_questions(contest: ContestFigures) -> Iterator[Question]:
    """Ask about columns of unexplained numbers that would change the winners, if they are votes."""
    layout = contest.contest.layout
    if layout.is_wide or not layout.spare_counts:
        return
    rows = [row for row in contest.contest.rows if row.layout is layout and row.names]
    rows = [row for row in rows if not row.is_total] or rows
    votes: Counter[str] = Counter()
    for row in rows:
        votes[name_key(row.lines[0].who.name)] += row.lines[0].votes
    spare = {index: _by_candidate(rows, index) for index in layout.spare_counts}
    together = sum(spare.values(), Counter[str]())
    modes = (spare[index] for index in layout.figure_columns(Kind.MODE) if index in spare)
    if +votes in (together, sum(modes, Counter[str]())):
        return  # They are the votes, broken down.
    seats = contest.seats or 1
    winners = _leaders(votes, seats)
    if all(_leaders(votes + more, seats) == winners for more in (together, *spare.values())):
        return
    if "votes" in layout.given.values():
        yield from _left_out_column([layout.labels[index] for index in spare])
        return
    headings = [layout.labels[index] for index in sorted([*layout.votes, *spare])]
    yield Question(
        f"other columns would change who wins, if they are votes too. {ADD_UP}",
        [column_answer(f'"{heading}"', "votes", heading) for heading in headings],
        several=True,
    )


def _left_out_column(headings: list[str]) -> Iterator[Question]:
    for heading in headings:
        yield Question(
            f'the columns that were left out, such as "{heading}", would change who wins.',
            [
                column_answer(f'"{heading}" holds votes, to be added', "votes", heading),
                column_answer(f'"{heading}" is not to be added', "ignore", heading),
            ],
        )


def _by_candidate(rows: list[ResultRow], index: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for row in rows:
        if row.cells[index]:
            counts[name_key(row.lines[0].who.name)] += count_if_any(row, index) or 0
    return counts


def _leaders(votes: Counter[str], seats: int) -> set[str]:
    """Return all who win or tie for a seat."""
    leading = [count for _, count in votes.most_common(seats) if count]
    return {name for name, count in votes.items() if leading and count >= leading[-1]}
