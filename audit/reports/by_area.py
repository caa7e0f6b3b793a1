"""What a report tells of areas: how far each has got, its hand counts and its extra ballots."""

from collections.abc import Iterator
from typing import NamedTuple

from audit.contests.counts import CountOutcome
from audit.contests.marks import show_marks
from audit.findings.areas import AreaProgress, area_progress, extra_readings
from audit.findings.figures import Figures
from audit.ledger.pulling import Pull, Pulls
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.numerals import plural

_MOST_NAMED = 3  # Contests, in an area's row.


class AreaRow(NamedTuple):
    progress: AreaProgress
    contests: str
    waiting: str


class AreaCountRow(NamedTuple):
    area: str
    ballots: int  # That it holds.
    counted: int | None  # None until it has given its totals.
    not_found: int | None
    votes: str


class ExtraRow(NamedTuple):
    ballot_set: BallotSet
    round: int
    pull: Pull
    readings: str


def _waiting(progress: AreaProgress) -> str:
    parts = [f"the hand count of {name}" for name in progress.counts_awaited]
    if progress.entered < progress.to_read:
        parts.insert(0, f"{progress.to_read - progress.entered:,} of {progress.to_read:,} to enter")
    return listed(parts) if parts else ""


def area_rows(audit: Audit, pulls: Pulls) -> Iterator[AreaRow]:
    contests: dict[str, list[str]] = {name: [] for name in audit.areas}
    for ballot_set in audit.sets:
        for name in ballot_set.areas:
            contests[name] += ballot_set.contests
    for each in area_progress(audit, pulls):
        own = contests[each.area.name]
        named = listed(own) if 0 < len(own) <= _MOST_NAMED else plural(len(own), "contest")
        yield AreaRow(each, named, _waiting(each))


def area_count_rows(figures: Figures) -> Iterator[AreaCountRow]:
    """Yield each area's part of a hand count that is the sum of its areas'."""
    ballot_set, contest = figures.ballot_set, figures.contest
    if contest.name not in ballot_set.hand_counts or ballot_set.hand_counts[contest.name]:
        return
    given = ballot_set.area_counts.get(contest.name, {})
    for name, part in ballot_set.areas.items():
        if name not in given:
            yield AreaCountRow(name, part.ballots, None, None, "Awaited")
            continue
        count = given[name].count
        totals = CountOutcome(contest, count).votes if contest.rule.ranked else count.votes
        votes = ", ".join(f"{who} {totals[who]:,}" for who in contest.choices if who in totals)
        not_found = max(part.ballots - count.ballots, count.lost)
        yield AreaCountRow(name, part.ballots, count.ballots, not_found, votes)


def extra_rows(audit: Audit, pulls: Pulls) -> Iterator[ExtraRow]:
    for ballot_set in audit.sets:
        marks = {draw: read for _, draw, read in extra_readings(ballot_set)}
        for each in ballot_set.rounds if marks else ():
            for pull in pulls.get((ballot_set.number, each.number), ()):
                if pull.draw in marks:
                    read = (f"{n}: {show_marks(m)}" for n, m in marks[pull.draw].items())
                    yield ExtraRow(ballot_set, each.number, pull, "; ".join(read))
