"""The reported result, where only the records or the batch totals give it."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from audit.advice import Advice, Field
from audit.contests.contest import WRITE_IN, Candidate
from audit.contests.marks import BLANK, NEXT, OUTCOMES, Marks, marks_from
from audit.errors import Answer, AuditError, Question
from audit.names import fold
from audit.numerals import plural
from audit.readers.batch_totals import ContestTotals
from audit.readers.results import ReportedContest, Results, SetAside, read_totals
from audit.readers.results.answers import given_for
from audit.readers.results.candidates import Person, as_candidates, person
from audit.workflow.setting_up.comparing.count_files import CountFiles
from audit.workflow.setting_up.comparing.spellings import (
    CardFiles,
    file_of_each_card,
    marks_by_file,
    totals_by_file,
    two_spellings,
)
from audit.workflow.setting_up.comparing.typed_names import TypedNames
from audit.workflow.setting_up.kinds import with_one_vote
from audit.workflow.setting_up.request import Request

if TYPE_CHECKING:
    from audit.readers.records.result import RecordedContest

_CHECK_CANDIDATES = (
    "The candidates and their totals come from the count's own files. Check them against the "
    "ballot paper and the declared result."
)
_MOST_SEATS_OFFERED = 5


def results_of(count: CountFiles, request: Request) -> Results:
    request = replace(request, answers=with_one_vote(request.answers, request.contests))
    if count.records and count.batch_totals:
        raise AuditError(
            "The records and the batch totals may cover the same ballots, so they cannot simply "
            "be added up.",
            "Give the reported result too, with ",
            Field.RESULTS,
            " or ",
            Field.REPORTED,
            ".",
        )
    contests, notes = [], [SetAside(_CHECK_CANDIDATES)]
    card_files = file_of_each_card(count.records) if count.records else None
    for recorded in count.records.contests.values() if count.records else ():
        contests.append(_from_records(recorded, card_files, request))
        if contests[-1].seats and not given_for(request.answers.seats, recorded.name):
            notes += _seats_assumed(contests[-1])
    for name, totals in count.totals.items():
        results = _from_totals(name, totals, request)
        # The number of ballots never comes from the files that are under test.
        contest = replace(results.contests[0], name=name, cast=None, area_ballots=None)
        if count.batch_totals and not contest.refusal:
            by_file = totals_by_file(count.batch_totals, totals)
            contest = replace(contest, refusal=two_spellings(name, by_file, request.contests))
        contests.append(contest)
        notes += (each._replace(contest=name) for each in results.set_aside)
    contests += (_unusable(name, "It was not read.") for name in count.passed_over)
    return Results(tuple(contests), tuple(notes))


def _unusable(name: str, why: str) -> ReportedContest:
    cure = Advice("Choose other contests with ", Field.CONTEST, ".")
    return ReportedContest(name=name, candidates=(), votes_total=0, refusal=AuditError(why, cure))


def _seats_assumed(contest: ReportedContest) -> list[SetAside]:
    if contest.seats == 1:
        return []
    text = f"{contest.name}: a voter may mark {contest.seats}, so that many seats were assumed."
    return [SetAside(text, contest.name)]


def _from_totals(name: str, totals: ContestTotals, request: Request) -> Results:
    if totals.problem:
        return Results((_unusable(name, totals.problem),), ())
    votes: Counter[str] = Counter()
    for choice, count in zip(totals.choices, totals.votes.sum(axis=0).tolist(), strict=True):
        votes[request.contests.matched(choice)] += count
    return read_totals(name, list(votes.items()), request.answers)


def _from_records(
    recorded: "RecordedContest", files: CardFiles, request: Request
) -> ReportedContest:
    name, answers = recorded.name, request.answers
    if problem := recorded.as_ranked().problem:
        return _unusable(name, problem)
    if recorded.ranked:
        return _ranked(recorded.as_ranked(), files, request)
    seats = given_for(answers.seats, name) or recorded.votes_allowed
    allowed = given_for(answers.votes_allowed, name) or recorded.votes_allowed or seats
    typed = TypedNames()
    recorded = recorded.resolved(typed.marks)
    counts = recorded.counts()
    votes = Counter(dict.fromkeys([*(c.name for c in recorded.choices), *typed.names], 0))
    votes.update(recorded.summed)
    too_many = 0
    for marks, cards in counts.items():
        valid = [mark for mark in marks if mark == WRITE_IN or mark not in OUTCOMES]
        if len(valid) > (allowed or 1):
            too_many += cards
        else:
            votes.update(dict.fromkeys(valid, cards))
    write_ins = votes.pop(WRITE_IN, 0)
    candidates = _candidates(recorded, votes, request)
    # A scanner's export is set up from the ballot paper. A plain CSV has only the names in it.
    blanks = counts.get((BLANK,), 0) if typed.names else 0
    return ReportedContest(
        name=name,
        candidates=candidates,
        write_ins=write_ins,
        votes_total=votes.total() + write_ins,
        seats=seats,
        votes_allowed=allowed,
        refusal=typed.doubt(name, one_vote=allowed == 1)
        or two_spellings(name, marks_by_file(recorded, files), request.contests)
        or _rival_in_doubt(name, blanks, votes, seats or 1)
        or (None if allowed else _seats_in_doubt(name, too_many, votes)),
    )


def _rival_in_doubt(name: str, blanks: int, votes: Counter[str], seats: int) -> AuditError | None:
    """Records that miss a candidate altogether would make the contest look uncontested."""
    if not blanks or not votes or len(votes) > seats or blanks < min(votes.values()):
        return None
    return AuditError(
        f"{name} looks uncontested in the records, but the {blanks:,} ballots with no vote are "
        "enough to hide a rival.",
        "Give the declared result too, with ",
        Field.RESULTS,
        ". Or choose other contests with ",
        Field.CONTEST,
        ".",
    )


def _ranked(recorded: "RecordedContest", files: CardFiles, request: Request) -> ReportedContest:
    """Return only who stood. The count comes later, by the place's rules."""
    typed = TypedNames()

    def ranking(cell: str) -> Marks:
        ranks = (rank.strip() for rank in cell.split(NEXT))
        return marks_from(typed.marks(rank) if rank else () for rank in ranks)

    recorded = recorded.resolved(ranking)
    names = [*(choice.name for choice in recorded.choices), *typed.names]
    return ReportedContest(
        name=recorded.name,
        candidates=_candidates(recorded, Counter(dict.fromkeys(names, 0)), request),
        votes_total=0,
        seats=given_for(request.answers.seats, recorded.name) or 1,
        refusal=typed.doubt(recorded.name, one_vote=True)
        or two_spellings(recorded.name, marks_by_file(recorded, files), request.contests),
    )


def _candidates(
    recorded: "RecordedContest", votes: Counter[str], request: Request
) -> tuple[Candidate, ...]:
    parties = {choice.name: choice.party for choice in recorded.choices}
    people: dict[str, Person] = {}
    totals: Counter[Person] = Counter()
    for choice, count in votes.items():
        name, party = request.contests.matched(choice), parties.get(choice, "")
        who = person(name, parties=(party,))._replace(name=name)
        totals[people.setdefault(fold(name), who)] += count
    return tuple(as_candidates(totals))


def _seats_in_doubt(name: str, too_many: int, votes: Counter[str]) -> Question | None:
    """Where nothing gives the votes allowed, ask if the overvotes could change the winner."""
    first, second, *_ = *(count for _, count in votes.most_common(2)), 0, 0
    if not too_many or too_many < first - second:
        return None
    return Question(
        f"{name}: {too_many:,} records have several marks, and nothing says how many seats it "
        "fills.",
        [
            Answer(plural(seats, "seat"), Field.SEATS(f"{name}={seats}"))
            for seats in range(1, _MOST_SEATS_OFFERED + 1)
        ],
    )
