"""A ranked contest's count and claims, from the rankings in its records."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from audit.advice import Field
from audit.contests.contest import Contest
from audit.contests.instant_runoff import InstantRunoff, check_can_be_ranked
from audit.contests.marks import Marks
from audit.contests.words import find_candidate
from audit.errors import AuditError
from audit.readers.results import ReportedContest
from audit.stats.ranked.building import SEARCH_SECONDS, ranked_contest
from audit.workflow.setting_up.comparing.count_files import CountFiles
from audit.workflow.setting_up.comparing.matching import our_marks, which_rules
from audit.workflow.setting_up.kinds import ranking_rules
from audit.workflow.setting_up.request import OnProgress, Request


class Counted(NamedTuple):
    contest: Contest
    notes: list[str]


def with_rankings(
    contest: Contest,
    reported: ReportedContest,
    request: Request,
    count: CountFiles,
    progress: OnProgress | None = None,
) -> Counted:
    """Count a contest by its rankings, if the official has said that it is ranked."""
    choice = request.contests
    recorded = count.records.contests.get(contest.name) if count.records else None
    if (rules := ranking_rules(reported, choice)) is None:
        if recorded and recorded.ranked:
            raise which_rules(contest.name)
        return Counted(contest, [])
    contest = replace(contest, seats=max(contest.seats, (recorded and recorded.seats) or 1))
    try:
        check_can_be_ranked(contest, rules)
    except AuditError as error:
        raise error.at(contest.name) from error
    if recorded is None or not (recorded.ranked or recorded.as_ranked().problem):
        raise AuditError(
            f"{contest.name}: a ranked contest needs the ranking on every ballot, and nothing "
            "gives them. First preferences do not say who won.",
            "Give the rankings with ",
            Field.RECORDS,
            ". If only some contests are ranked, name each, as in ",
            Field.RANKED(f"CONTEST={rules}"),
            ".",
        )
    marks, meanings, _ = our_marks(replace(contest, rule=InstantRunoff(rules)), recorded, choice)
    ours, ballots = dict(zip(marks.marks, meanings, strict=True)), Counter[Marks]()
    for theirs, cards in marks.counts().items():
        ballots[ours[theirs]] += cards

    def advance(used: float, allowed: float) -> None:
        if progress:
            progress(int(used), int(allowed))

    seconds = request.terms.search_seconds or SEARCH_SECONDS
    counted, note = ranked_contest(contest, rules, ballots, seconds=seconds, progress=advance)
    declared = list(filter(None, (recorded.winner, *choice.winners, *reported.elected)))
    for name in declared:
        _check_winner(counted, find_candidate(counted, choice.matched(name)))
    notes = [f"{contest.name}: {note}"] if note else []
    if not request.results_are_own:
        notes += _against_results(contest, counted, is_declared=bool(declared))
    return Counted(counted, notes)


def _check_winner(counted: Contest, declared: str) -> None:
    if counted.winners != (declared,):
        raise AuditError(
            f"{counted.name}: by these rankings {counted.winners[0]} wins, not {declared}.",
            "Check that the files are the final ones, and check ",
            Field.RANKED,
            ". If they are right, the reported result is in doubt: count it by hand.",
        )


def _against_results(reported: Contest, counted: Contest, *, is_declared: bool) -> Iterator[str]:
    first, said = counted.reported or {}, reported.reported or {}
    differing = sum(abs(first.get(name, 0) - votes) for name, votes in said.items())
    leads = (w - l for w, l in filter(None, (claim.reported for claim in counted.claims)))
    difference = (
        f"{counted.name}: the first choices in the rankings differ from the results by "
        f"{differing:,} votes in all"
    )
    if differing and differing >= min(leads, default=differing) and not is_declared:
        raise AuditError(
            f"{difference}, which is enough to change the winner.",
            "Check that both files are the final ones. Then say who was declared elected, with ",
            Field.WINNER,
            ".",
        )
    if not is_declared:
        yield (
            f"{counted.name}: the winner, {counted.winners[0]}, comes from the rankings. Check "
            "that against the declared result."
        )
    if differing:
        yield f"{difference}."
