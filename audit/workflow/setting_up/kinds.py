"""Runoffs, party lists and ranked contests: which kind the official has said that a contest is."""

from dataclasses import replace

from audit.advice import Field
from audit.contests.claims import HALF
from audit.contests.contest import Contest
from audit.contests.party_list import PartyList, parse_divisors
from audit.contests.runoff import Runoff
from audit.errors import AuditError
from audit.names import fold
from audit.readers.results import Answers, ReportedContest
from audit.readers.results.answers import given_for
from audit.workflow.setting_up.request import ContestChoice


def ranking_rules(reported: ReportedContest, choice: ContestChoice) -> str | None:
    return given_for(choice.ranked, reported.name, reported.aliases)


def with_kinds_said(answers: Answers, choice: ContestChoice) -> Answers:
    """Tell the reader of results what the official has said of the counting rules."""
    halves = tuple(each.contest for each in choice.thresholds if each.share == HALF)
    answers = with_one_vote(answers, choice)
    return replace(answers, has_rankings=bool(choice.ranked), needing_half=halves)


def with_one_vote(answers: Answers, choice: ContestChoice) -> Answers:
    """A ballot has one vote for a party list, however many seats there are."""
    said = {fold(contest) for contest, _ in answers.votes_allowed}
    lists = [(contest, 1) for contest, _ in choice.divisors if fold(contest) not in said]
    return replace(answers, votes_allowed=(*answers.votes_allowed, *lists))


def with_kind(
    contest: Contest, reported: ReportedContest, choice: ContestChoice, *, has_threshold: bool
) -> Contest:
    """Give a contest the rule of a runoff or a list. A ranked one's needs its rankings."""
    names = reported.name, reported.aliases
    runoff, divisors = given_for(choice.runoffs, *names), given_for(choice.divisors, *names)
    minimum, ranked = given_for(choice.minimums, *names), ranking_rules(reported, choice)
    if len([kind for kind in (runoff, divisors, ranked, has_threshold) if kind]) > 1:
        raise AuditError(
            f"{contest.name} is given two counting rules.",
            "Keep one. To give a rule to one contest only, write it as in ",
            Field.RUNOFF("CONTEST=yes"),
            ".",
        )
    is_for_others = bool(choice.divisors) and all(not name for name, _ in choice.minimums)
    if minimum is not None and not divisors and not is_for_others:
        raise AuditError(
            f"{contest.name}: a minimum share is for party lists.",
            "Give ",
            Field.DIVISORS,
            " as well.",
        )
    if (runoff or divisors) and len(contest.candidates) > len(reported.candidates):
        raise AuditError(
            f"{contest.name}: that rule needs everyone's totals.",
            "Give each with ",
            Field.REPORTED,
            ".",
        )
    if not divisors:
        return replace(contest, rule=Runoff()) if runoff else contest
    if reported.seats is None:
        raise AuditError(
            f"{contest.name}: nothing says how many seats the lists share.",
            "Give ",
            Field.SEATS,
            ", or name their column with ",
            Field.COLUMN("seats=HEADER"),
            ".",
        )
    rule = PartyList(parse_divisors(divisors), minimum or None)
    return replace(contest, rule=rule, votes_allowed=reported.votes_allowed or 1)
