"""A contest's table of totals: what was reported, counted and estimated for each choice."""

from collections.abc import Mapping
from typing import NamedTuple

from audit.contests.party_list import seats_of
from audit.findings.figures import Figures
from audit.numerals import show_chance
from audit.reports import totals
from audit.stats.estimates.beliefs import Total


class CandidateRow(NamedTuple):
    name: str
    party: str
    winner: bool  # As reported.
    reported: int | None
    counted: int | None  # In a full count.
    elected: bool  # By that count.
    total: Total | None
    chance: str
    seats: int | None  # Of a party list, as reported.
    seats_counted: int | None


def candidate_rows(figures: Figures, *, estimated: bool) -> list[CandidateRow]:
    contest = figures.contest
    reported = contest.reported or {}
    count = figures.full_count
    counted = count.votes if count else {}
    elected = count.result.winners if count and count.result else ()
    estimates = figures.beliefs.totals if estimated else {}
    parties = {candidate.name: candidate.party for candidate in contest.candidates}
    names = {
        *parties,
        *estimates,
        *(n for n in {*reported, *counted} if _any(n, reported, counted)),
    }
    seats, seats_counted = seats_of(contest), seats_of(count.counted) if count else None
    order = {name: i for i, name in enumerate(parties)}
    return [
        CandidateRow(
            totals.shown_name(name),
            parties.get(name, ""),
            name in contest.winners and not figures.reported_tie,
            reported.get(name),
            counted.get(name),
            name in elected,
            total := estimates.get(name),
            _chance_of_winning(total),
            None if seats is None else seats.get(name, 0),
            None if seats_counted is None else seats_counted.get(name, 0),
        )
        for name in sorted(names, key=lambda n: (-reported.get(n, 0), order.get(n, len(order))))
    ]


def _chance_of_winning(total: Total | None) -> str:
    chance = total.win_probability if total else None
    return "" if chance is None else show_chance(chance)


def _any(name: str, *counts: Mapping[str, int]) -> bool:
    return any(each.get(name) for each in counts)
