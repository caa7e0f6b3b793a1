"""The contests to audit, as they were reported."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from audit.advice import Field
from audit.contests.contest import UNNAMED, Candidate
from audit.errors import AuditError, Question
from audit.names import fold, listed, pick
from audit.numerals import plural
from audit.readers.results import Answers, ReportedContest, Results, read_reported, read_totals
from audit.readers.results.candidates import person
from audit.readers.results.party_lists import with_list_columns
from audit.readers.results.ranked import NotMostVotes
from audit.readers.tables.columns import RESULT_ROLES, Columns
from audit.workflow.setting_up.chamber import Chamber, chamber_of
from audit.workflow.setting_up.kinds import ranking_rules, with_kinds_said
from audit.workflow.setting_up.request import ContestChoice, Request
from audit.workflow.setting_up.stated_shares import with_share_questions

_MOST_NAMED = 5


@dataclass(frozen=True)
class Chosen:
    targets: tuple[ReportedContest, ...]
    observed: tuple[ReportedContest, ...]
    results: Results  # With the contests that were not chosen.
    typed: bool  # Whether the official typed the totals, or only the winner.
    with_others: frozenset[str] = frozenset()  # All that were chosen, where they make several sets.
    chamber: Chamber | None = None  # Where the targets are the seats of a majority.

    def only(self, contests: Sequence[ReportedContest]) -> "Chosen":
        """Return one set's part of the choice."""
        names = {each.name for each in contests}
        return replace(
            self,
            targets=tuple(each for each in self.targets if each.name in names),
            observed=tuple(each for each in self.observed if each.name in names),
            with_others=self._names,
        )

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(each.name for each in self.contests)

    @property
    def contests(self) -> tuple[ReportedContest, ...]:
        return self.targets + self.observed

    @property
    def area(self) -> str:
        """The ward or constituency on whose own paper they are. Empty if the results name none."""
        return next((each.area for each in self.contests if each.area), "")

    @cached_property
    def others(self) -> list[ReportedContest]:
        return [each for each in self.results.contests if each.name not in self._names]

    def notes(self) -> Iterator[str]:
        names = {"", *(each.name for each in self.contests)}
        yield from (each.text for each in self.results.set_aside if each.contest in names)
        if self.chamber:  # The other parties' seats are no part of its audit.
            return
        if others := [each.name for each in self.others if each.name not in self.with_others]:
            yield f"{plural(len(others), 'contest')} in the results not chosen: {some_of(others)}."


def some_of(names: Sequence[str]) -> str:
    """List a few names, and count the rest."""
    if len(names) <= _MOST_NAMED + 1:
        return listed(names)
    return listed([*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED:,} more"])


def pick_contests(
    reported: Sequence[ReportedContest], typed: Sequence[str]
) -> list[ReportedContest]:
    by_name = {each.name: each for each in reported}
    aliases = {each.name: each.aliases for each in reported}
    return [by_name[name] for name in dict.fromkeys(pick(t, aliases, "contest") for t in typed)]


def read_results(request: Request) -> Results:
    """Return every contest that was reported, in a file or by hand."""
    choice, answers = request.contests, request.answers
    _check_said_once(answers, choice)
    request = replace(request, answers=with_kinds_said(answers, choice))
    if choice.divisors:
        listed_as = with_list_columns(request.files.results, request.answers)
        request = replace(request, answers=listed_as)
    if request.files.results and choice.totals:
        raise AuditError(
            "The totals are given twice.", "Give ", Field.RESULTS, " or ", Field.REPORTED, "."
        )
    if request.is_typed:
        return _typed(request)
    return read_reported(request.files.results, request.answers)


def choose(request: Request, results: Results) -> Chosen:
    results = with_share_questions(results, request)
    choice, answers = request.contests, request.answers
    named = [name for name, _ in (*answers.seats, *answers.votes_allowed)]
    named += [each.contest for each in choice.thresholds]
    kinds = (*choice.runoffs, *choice.ranked, *choice.divisors, *choice.minimums)
    named += [name for name, _ in kinds]
    pick_contests(results.contests, list(filter(None, named)))
    observed = pick_contests(results.contests, choice.observed)
    targets = pick_contests(results.contests, choice.targets)
    if any(each in observed for each in targets):
        raise AuditError("A contest is a target or observed.", "Name it as one of them only.")
    targets = targets or [each for each in results.contests if each not in observed]
    if not targets:
        raise AuditError(
            "Every contest is observed.", "Make one a target, with ", Field.CONTEST, "."
        )
    if choice.majority:
        return _seats_held(chamber_of(request, targets), results)
    if choice.needed or choice.total_seats:
        raise AuditError("Nothing says who needs those seats.", "Give ", Field.MAJORITY, " too.")
    return Chosen(tuple(targets), tuple(observed), results, request.is_typed)


def _seats_held(chamber: Chamber, results: Results) -> Chosen:
    seats = Results(tuple(chamber.seats), results.set_aside)
    return Chosen(tuple(chamber.to_audit), (), seats, typed=False, chamber=chamber)


def check_all_usable(chosen: Chosen, choice: ContestChoice) -> None:
    """If no contest was named, a refusal also says that the rest can be audited without it."""
    usable = [each.name for each in chosen.targets if not each.refusal]
    for contest in chosen.contests:
        try:
            check_usable(contest, choice)
        except AuditError as error:
            if choice.targets or choice.majority or not usable or isinstance(error, Question):
                raise
            rest = f" Or name only contests that can be audited ({some_of(usable)}), with "
            raise AuditError(error.cause, error.cure, rest, Field.CONTEST, ".") from error


def check_usable(contest: ReportedContest, choice: ContestChoice) -> None:
    """Totals that show a ranked count will do only beside its rankings."""
    refusal = contest.refusal
    if refusal and not (isinstance(refusal, NotMostVotes) and ranking_rules(contest, choice)):
        raise refusal


def _check_said_once(answers: Answers, choice: ContestChoice) -> None:
    parts: list[tuple[str, Sequence[tuple[str, object]]]] = [
        ("seats", answers.seats),
        ("votes allowed", answers.votes_allowed),
        ("meaning", answers.treat),
        ("minimum", choice.minimums),
        *(("rule", each) for each in (choice.runoffs, choice.ranked, choice.divisors)),
    ]
    for what, pairs in parts:
        said: dict[str, object] = {}
        for name, value in pairs:
            if said.setdefault(fold(name), value) != value:
                raise AuditError(
                    f"{name or 'Every contest'} is given twice, with another {what} each time.",
                    "Keep one of them, or name the contest of each, as in CONTEST=VALUE.",
                )


def _typed(request: Request) -> Results:
    choice, answers = request.contests, request.answers
    if not (choice.winners or choice.totals):
        raise AuditError(
            "Say what was reported.",
            "Give ",
            Field.RESULTS,
            ", or ",
            Field.REPORTED("NAME=VOTES"),
            " for each candidate, or ",
            Field.WINNER,
            ".",
        )
    if choice.observed or len(choice.targets) > 1:
        raise AuditError(
            "Several contests need a file of their totals.", "Give it with ", Field.RESULTS, "."
        )
    Columns(answers.columns).check_found([], RESULT_ROLES)
    name = choice.targets[0] if choice.targets else UNNAMED
    if not choice.totals:
        return Results((_winner_alone(name, choice.winners, answers),), ())
    labels = [fold(label) for label, _ in choice.totals]
    for label, _ in choice.totals:
        if labels.count(fold(label)) > 1:
            raise AuditError(f'"{label}" is given twice.', "Give each total once.")
    results = read_totals(name, choice.totals, answers)
    contests = (replace(each, name=name, aliases=(each.name,)) for each in results.contests)
    notes = (each._replace(contest="") for each in results.set_aside)
    return Results(tuple(contests), tuple(notes))


def _winner_alone(name: str, winners: Sequence[str], answers: Answers) -> ReportedContest:
    if len(winners) > 1:
        raise AuditError(
            "Several winners need everyone's totals.", "Give each with ", Field.REPORTED, "."
        )
    aliases = dict.fromkeys(each for each in person(winners[0]).aliases if each != winners[0])
    return ReportedContest(
        name=name,
        candidates=(Candidate(name=winners[0], aliases=tuple(aliases)),),
        votes_total=0,
        seats=max((seats for _, seats in answers.seats), default=None),
        votes_allowed=max((votes for _, votes in answers.votes_allowed), default=None),
    )
