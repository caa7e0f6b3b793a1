"""What a page shows of a runoff, a party list or a ranked contest: its count and its claims."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from audit.contests.contest import Contest, called
from audit.contests.instant_runoff import rounds_of
from audit.contests.marks import MISSING, UNDECIDED, Marks, show_counts, votes_on
from audit.contests.party_list import closest_seat
from audit.contests.rankings import ranking_in
from audit.findings.figures import Figures
from audit.numerals import plural


class ClaimRow(NamedTuple):
    lead: Fraction  # As reported, in votes.
    sentence: str
    risk: float | None  # None where no sample bears on it.


class CountTable(NamedTuple):
    """Some rounds of a ranked count, side by side."""

    numbers: range
    rows: Sequence[tuple[str, Sequence[int | None]]]  # None once the candidate is out.
    out: Sequence[str]  # In each round.


_ROUNDS_ON_A_SHEET = 6


def claim_rows(figures: Figures) -> list[ClaimRow]:
    """Return each claim that the audit tests, the closest first."""
    contest = figures.contest
    sampled = figures.rounds and not figures.counting_by_hand
    risks = dict(figures.assessment.claims) if sampled else {}
    rows = [
        ClaimRow(
            contest.rule.lead(claim, *claim.reported),
            contest.rule.sentence(contest, claim),
            risks.get(claim),
        )
        for claim in contest.claims
        if claim.reported
    ]
    return sorted(rows, key=lambda row: row.lead)


def count_tables(contest: Contest) -> list[CountTable]:
    rounds = rounds_of(contest)
    # The winner comes first, and the first to go out comes last.
    order = [*dict.fromkeys(name for each in reversed(rounds) for name, _ in each.votes)]
    tables = []
    for start in range(0, len(rounds), _ROUNDS_ON_A_SHEET):
        part = rounds[start : start + _ROUNDS_ON_A_SHEET]
        votes = [dict(each.votes) for each in part]
        rows = [(name, [each.get(name) for each in votes]) for name in order if name in votes[0]]
        out = [each.out if len(each.votes) > 1 else "" for each in part]
        tables.append(CountTable(range(start + 1, start + len(part) + 1), rows, out))
    return tables


def show_readings(contest: Contest, counts: Mapping[Marks, int]) -> str:
    """Sum up a round. Rankings are too many to list, so they are given by first choice."""
    if not contest.rule.ranked:
        return show_counts(counts)
    firsts: Counter[Marks] = Counter()
    for marks, ballots in counts.items():
        if marks in ((MISSING,), (UNDECIDED,)):
            firsts[marks] += ballots
        else:
            firsts[ranking_in(votes_on(contest, marks))[:1] or ("none valid",)] += ballots
    return f"First choices: {show_counts(firsts)}"


def closest_seat_sentence(contest: Contest) -> str:
    claim = closest_seat(contest)
    if claim is None or claim.reported is None:
        return ""
    votes = plural(round(contest.rule.lead(claim, *claim.reported)), "more vote")
    return (
        f"The closest contest for a seat is between {claim.holder} and {called(claim.rival)}. "
        f"With about {votes}, {called(claim.rival)} would tie for the last seat that "
        f"{claim.holder} won."
    )
