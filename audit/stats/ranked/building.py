"""A ranked contest, ready to be set up, from the marks on its ballots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from audit.contests.contest import Contest
from audit.contests.instant_runoff import InstantRunoff, check_can_be_ranked, rounds_of
from audit.contests.marks import Marks, by_votes
from audit.contests.ranked_claims import NeverOutBefore, NotNextOut, RankedClaim
from audit.contests.rankings import ranking_from
from audit.errors import AuditError
from audit.numerals import plural
from audit.stats.ranked.leads import RankTable, members
from audit.stats.ranked.overlap import overlap_of
from audit.stats.ranked.search import ClaimSearch, Obstacle

SEARCH_SECONDS = 60


class Searched(NamedTuple):
    contest: Contest
    note: str  # For the official, if the search was cut short.


def ranked_contest(
    contest: Contest,
    rules: str,
    marks: Mapping[Marks, int],
    *,
    seconds: float = SEARCH_SECONDS,
    progress: Callable[[float, float], None] | None = None,
) -> Searched:
    """Count the ballots by a place's rules, and choose the claims.

    The contest gives the name, the candidates and the number of ballots. `progress` is told the
    seconds used, and those allowed.
    """
    try:
        check_can_be_ranked(contest, rules)
    except AuditError as error:
        raise error.at(contest.name) from error
    rule = InstantRunoff(rules)
    contest = replace(contest, rule=rule)
    ballots = by_votes(contest, marks)
    totals = rule.totals_from(ballots)
    if not totals or not rule.knows(contest, totals):
        raise AuditError(
            f"{contest.name}: the ballots rank nobody, or someone who is not a candidate.",
            "Check that they are this contest's.",
        )
    counted, names = rule.as_counted(contest, totals), contest.choices
    table = RankTable({ranking_from(text): n for text, n in totals.items()}, names)
    started = monotonic()

    def go_on() -> bool:
        used = monotonic() - started
        if progress:
            progress(min(used, seconds), seconds)
        return used < seconds

    found = ClaimSearch(table, names.index(counted.winners[0])).run(go_on)
    if found is None:
        raise AuditError(
            f"{contest.name}: the search stopped before it had found claims that rule out every "
            "other winner, so no sample can confirm it.",
            "Allow the search more time, or leave the contest out and count it by hand.",
        )
    claims = tuple(_claim(block, names) for block in found.blocks)
    rule = InstantRunoff(rules, rounds_of(counted), claims, overlap_of(claims, ballots))
    return Searched(replace(counted, rule=rule), "" if found.best else _cut_short(found.blocks))


def _claim(block: Obstacle, names: Sequence[str]) -> RankedClaim:
    winner, loser = frozenset({names[block.ahead]}), frozenset({names[block.behind]})
    reported = block.against + block.lead, block.against
    if not block.among:
        return NeverOutBefore(winner=winner, loser=loser, reported=reported)
    among = frozenset(names[number] for number in members(block.among))
    return NotNextOut(winner=winner, loser=loser, reported=reported, among=among)


def _cut_short(blocks: Sequence[Obstacle]) -> str:
    lead = plural(min(blocks).lead, "vote")
    return (
        "The search for claims reached its limit. The claims that it found rule out every other "
        f"winner, so the audit is sound. Their smallest lead is {lead}. "
        "A longer search might find a larger one, which would take fewer ballots."
    )
