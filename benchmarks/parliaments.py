"""Two real parliaments, and a majority audit that runs on ballots whose truth is known."""

import csv
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from audit.contests.contest import NO_VOTE, Candidate, Contest, Votes
from audit.contests.most_votes import MostVotes
from audit.stats.comparison.kinds import Card, CardRead, Pool, UnitKind, frozen_totals
from audit.stats.comparison.lottery import Lottery
from audit.stats.comparison.units import ContestUnits, Units
from audit.stats.majority.planning import MajorityPlanner, SeatStock
from audit.stats.majority.risk import Majority, MajorityRound, Seat, SeatDraw
from audit.stats.majority.sampler import draw_seats

LIMIT = 0.05

TrueRun = tuple[UnitKind, Votes, int]  # What was reported, what the paper holds, and of how many.


class Result(NamedTuple):
    votes: tuple[int, ...]  # From the most to the fewest.
    rejected: int = 0

    @property
    def margin(self) -> float:
        return (self.votes[0] - self.votes[1]) / (sum(self.votes) + self.rejected)


class Parliament(NamedTuple):
    held: Sequence[Result]
    needed: int


class MockSeat(NamedTuple):
    contest: Contest
    runs: Sequence[TrueRun]


def uk_2024(data: Path) -> Parliament:
    """Labour's seats, from the House of Commons Library's files."""
    folder = data / "results" / "uk"
    seats = _rows(folder / "HoC-GE2024-results-by-constituency.csv")
    rejected = {row["ONS ID"]: int(row["Invalid votes"]) for row in seats}
    votes = defaultdict(list)
    for row in _rows(folder / "HoC-GE2024-results-by-candidate.csv"):
        votes[row["ONS ID"]].append((int(row["Votes"]), row["Party abbreviation"]))
    return _held_by("Lab", votes, rejected)


def india_2014(data: Path) -> Parliament:
    """The Bharatiya Janata Party's seats."""
    votes = defaultdict(list)
    for row in _rows(data / "ranked" / "parliament" / "india_2014_candidates.csv"):
        seat = f"{row['State-code']} {row['Constituency-code']}"
        votes[seat].append((int(row["Votes"]), row["Party"]))
    return _held_by("Bharatiya Janata Party", votes, {})


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _held_by(
    party: str, votes: Mapping[str, list[tuple[int, str]]], rejected: Mapping[str, int]
) -> Parliament:
    held = [
        Result(tuple(sorted((n for n, _ in rows), reverse=True)), rejected.get(seat, 0))
        for seat, rows in votes.items()
        if max(rows)[1] == party
    ]
    return Parliament(held, len(votes) // 2 + 1)


def mock_seat(result: Result, *, pooled: float, moved: int = 0) -> MockSeat:
    """This share of each pile is in one pool, and the rest have records.

    `moved` of the ballots reported for the winner are really the runner-up's.
    """
    names = [f"Candidate {place + 1}" for place in range(len(result.votes))]
    contest = Contest(
        name="Seat",
        ballots=sum(result.votes) + result.rejected,
        candidates=tuple(
            Candidate(name=name, reported=votes)
            for name, votes in zip(names, result.votes, strict=True)
        ),
        rule=MostVotes(),
    )
    choices = [*(frozenset({name}) for name in names), NO_VOTE]
    piles = [(choices[0], choices[1], moved), (choices[0], choices[0], result.votes[0] - moved)]
    piles += zip(choices[1:], choices[1:], (*result.votes[1:], result.rejected), strict=True)
    totals: dict[str, int] = defaultdict(int)
    for reported, _, ballots in piles:
        for name in reported:
            totals[name] += round(ballots * pooled)
    pool = Pool(frozen_totals(totals), sum(round(ballots * pooled) for _, _, ballots in piles))
    runs: list[TrueRun] = []
    for reported, paper, ballots in piles:
        in_pool = round(ballots * pooled)
        runs += [(pool, paper, in_pool), (Card(reported), paper, ballots - in_pool)]
    return MockSeat(contest, [run for run in runs if run[2]])


class MockMajority:
    """An audit by the program's own tickets, draw and risk."""

    def __init__(self, seats: Sequence[MockSeat], needed: int, limit: float = LIMIT) -> None:
        self.seats = seats
        self.stocks = [
            SeatStock(contest, _units(runs), (), range(len(contest.claims)))
            for contest, runs in seats
        ]
        claims = [
            Seat(each.contest.claims, each.units.leads(0, each.contest.claims))
            for each in self.stocks
        ]
        self.majority = Majority(claims, needed, limit)
        self._ends = [list(accumulate(length for _, _, length in runs)) for _, runs in seats]

    def planner(self, error_rate: float = 0.001) -> MajorityPlanner:
        return MajorityPlanner(self.majority, self.stocks, error_rate)

    def count(self, seat: int) -> Majority:
        """Count a seat by hand."""
        totals: Counter[Votes] = Counter()
        for _, paper, ballots in self.seats[seat].runs:
            totals[paper] += ballots
        was, claims = self.majority, self.seats[seat].contest.claims
        if all(claim.holds(*claim.sides(totals)) for claim in claims):
            self.majority = replace(was, right=was.right | {seat})
        else:
            self.majority = replace(was, wrong=was.wrong | {seat}, closed=was.closed | {seat})
        return self.majority

    def finish(self, seed: object) -> Majority:
        """Follow the planner's advice to the end."""
        while not self.majority.confirmed and not self.majority.lost:
            planner = self.planner()
            if planner.to_count:
                self.count(planner.to_count[0])
            else:
                size = planner.usual_size
                self.play(planner.lotteries(size), size, f"{seed} {len(self.majority.rounds)}")
        return self.majority

    def play(self, lotteries: Mapping[int, Lottery], size: int, seed: object) -> Majority:
        draws, read = [], [list(stock.read) for stock in self.stocks]
        for seat, number, tickets in draw_seats(str(seed), self.stocks, lotteries, size):
            kind, paper, _ = self.seats[seat].runs[bisect_left(self._ends[seat], number)]
            draws.append(SeatDraw(seat, tickets, kind, CardRead(paper)))
            read[seat].append(number)
        self.stocks = [each._replace(read=n) for each, n in zip(self.stocks, read, strict=True)]
        closed = MajorityRound(
            sum(lottery.unread_tickets for lottery in lotteries.values()),
            {seat: lottery.stakes(0) for seat, lottery in lotteries.items()},
            draws,
            self.majority.right,
        )
        self.majority = replace(self.majority, rounds=(*self.majority.rounds, closed))
        return self.majority


def _units(runs: Sequence[TrueRun]) -> Units:
    kinds = list(dict.fromkeys(kind for kind, _, _ in runs))
    codes = np.array([kinds.index(kind) for kind, _, _ in runs])
    return Units([ContestUnits(kinds, codes)], np.array([length for _, _, length in runs]))
