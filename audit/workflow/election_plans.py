"""Planning the first rounds of a whole election, with no audit file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from audit.advice import Advice, Field
from audit.contests.contest import Contest
from audit.designs.comparison import nothing_to_assume
from audit.errors import AuditError
from audit.findings.planning import comparison_plan, done_plan, make_plan
from audit.findings.plans import CHANCES, USUAL_CHANCE, Plan
from audit.ledger.rules.setting_up import check_contest
from audit.readers.results import ReportedContest
from audit.stats.comparison.units import ContestUnits, Units
from audit.stats.polling.planning.planner import Planner
from audit.workflow.assumptions import ONE_CONTEST, parse_assumptions
from audit.workflow.majority_plans import plan_majority
from audit.workflow.setting_up.building import build_contest
from audit.workflow.setting_up.choosing import Chosen, check_usable, choose
from audit.workflow.setting_up.comparing import basis, designs
from audit.workflow.setting_up.comparing.count_files import CountFiles, read_count
from audit.workflow.setting_up.comparing.matching import record_cards
from audit.workflow.setting_up.comparing.refusals import check_lead
from audit.workflow.setting_up.comparing.units import SetUnits, set_units
from audit.workflow.setting_up.methods import MethodChosen, method_of
from audit.workflow.setting_up.rankings import with_rankings
from audit.workflow.setting_up.reading import SetAsRead, read_sets, reported_in
from audit.workflow.setting_up.request import OnProgress, Request

_MOST_WITH_DESIGNS = 8  # Past this many contests, each gets only its size.
_STEPS = 100  # Of the progress, to a contest.


def plan_election(
    request: Request,
    chances: Sequence[float] = (),
    sizes: Sequence[int] = (),
    assume: Sequence[str] = (),
    progress: OnProgress | None = None,
    *,
    in_full: bool = True,
) -> list[Plan]:
    """Plan each contest by itself. With no chances or sizes, plan for the usual ones.

    Unless `in_full`, a long list leaves out the chances if ballots are misread, which are slow.
    """
    if request.contests.majority and not assume:
        return [plan_majority(request, chances, sizes, progress)]
    method, parts = method_of(request), _parts(request)
    targets = sum(len(chosen.targets) for chosen, _, _ in parts)
    if assume and targets > 1:
        raise AuditError(*ONE_CONTEST)
    if assume and method.compares:
        raise nothing_to_assume()
    if len(request.contests.targets) == 1 and not (chances or sizes):
        chances = CHANCES
    with_designs = targets <= _MOST_WITH_DESIGNS and not assume
    with_misread = in_full or with_designs
    plans: list[Plan] = []

    def advance(done: int, total: int) -> None:
        """Show the contests planned, and how far the search in the next one has got."""
        if progress:
            progress(len(plans) * _STEPS + done * _STEPS // total, targets * _STEPS)

    for chosen, count, read in parts:
        election = _Election(
            request, method, read, count, chances, sizes, assume, advance, with_misread
        )
        for each in chosen.targets:
            advance(0, 1)
            plans.append(election.plan(each, with_designs=with_designs))
    return plans


def _parts(request: Request) -> list[tuple[Chosen, CountFiles, SetAsRead | None]]:
    """Return the contests of each set of ballots or, with no manifest, all of them together."""
    if request.files.manifests or request.files.batch_totals:
        return [(each.chosen, each.count, each) for each in read_sets(request)]
    results, count = reported_in(request)
    chosen = choose(request, results)
    if request.files.records and not request.results_are_own:
        count = read_count(request, chosen.targets)
    return [(chosen, count, None)]


@dataclass(frozen=True)
class _Election:
    request: Request
    method: MethodChosen
    read: SetAsRead | None  # Where there is a manifest.
    count: CountFiles
    chances: Sequence[float]
    sizes: Sequence[int]
    assume: Sequence[str]
    searching: OnProgress
    with_misread: bool

    def plan(self, reported: ReportedContest, *, with_designs: bool) -> Plan:
        ballots, name = self._ballots(reported), reported.name
        try:
            contest = self._contest(reported, ballots)
            check_contest(contest, self.method.rule)
            if contest.uncontested:
                return done_plan(contest, self._chances(USUAL_CHANCE), self.sizes, "Uncontested.")
            if contest.reported_tie:
                note = Advice("No sample can confirm a result that is exactly on the line.")
                return Plan(name=name, ballots=ballots, advice="hand-count", notes=(note,))
            plan = self._compared(contest) if self.method.compares else self._polled(contest)
        except AuditError as error:
            why = Advice(error.cause.removeprefix(f"{name}: "), " ", error.cure)
            return Plan(name=name, ballots=ballots, advice="unusable", notes=(why,))
        work = self._designs(contest) if with_designs else []
        return replace(plan, notes=(*plan.notes, *designs.in_words(work)))

    def _contest(self, reported: ReportedContest, ballots: int) -> Contest:
        if self.read:
            return self.read.contests[self.read.chosen.contests.index(reported)]
        check_usable(reported, self.request.contests)
        contest = build_contest(reported, ballots, self.request.contests)
        return with_rankings(contest, reported, self.request, self.count, self.searching).contest

    def _ballots(self, reported: ReportedContest) -> int:
        """Only a plan may rest on the records' own number, or on the votes."""
        if self.read:
            return self.read.contests[0].ballots
        given = self.request.paper.ballots or reported.area_ballots
        if self.count.records:
            return max(given or 0, len(self.count.records))
        return given or reported.votes_total

    def _chances(self, usual: float) -> Sequence[float]:
        return self.chances if self.chances or self.sizes else [usual]

    def _fitting(self, most: int) -> list[int]:
        return list(dict.fromkeys(min(size, most) for size in self.sizes))

    def _polled(self, contest: Contest) -> Plan:
        shares = parse_assumptions(contest, self.assume) or None
        manifest = self.read.manifest if self.read else None
        missing = contest.ballots - manifest.total if manifest else 0
        planner = Planner(contest, (), self.method.rule, assume=shares, missing=missing)
        chances, sizes = self._chances(USUAL_CHANCE), self._fitting(contest.ballots)
        return make_plan(contest, planner, chances, sizes, with_posterior=False)

    def _compared(self, contest: Contest) -> Plan:
        units, place = self._units(contest)
        planner = designs.first_planner(units, place, contest, self.method)
        chances, sizes = self._chances(planner.default_chance), self._fitting(planner.left)
        return comparison_plan(
            contest,
            planner,
            chances,
            sizes,
            whole_batches=units.whole_batches,
            with_misread=self.with_misread,
        )

    @cached_property
    def _set_units(self) -> SetUnits:
        assert self.read
        pull_ballots = bool(self.request.paper.pull_ballots)
        return set_units(self.request, self.read, pull_ballots=pull_ballots)

    @cached_property
    def _allowed(self) -> list[SetUnits]:
        return basis.comparisons_allowed(self.request, self.read) if self.read else []

    def _units(self, contest: Contest) -> tuple[Units, int]:
        """Return the units that hold a contest, and its place among them."""
        if self.read:
            place = self._set_units.contests.index(contest)
            check_lead(contest, self._set_units.reconciliations[place], target=True)
            return self._set_units.units, place
        if self.count.records:
            return self._cards_alone(contest), 0
        if not designs.can_be_sorted(contest):
            raise AuditError(
                "The totals do not say which votes share a paper.",
                "List the sorted bundles with ",
                Field.MANIFEST,
                ".",
            )
        return designs.sorted_units(contest), 0

    def _cards_alone(self, contest: Contest) -> Units:
        """Return the units as they would be if a manifest had a place for every record."""
        assert self.count.records
        recorded = self.count.records.contests[contest.name]
        marks, cards, _ = record_cards(contest, recorded, self.request.contests)
        lengths = np.bincount(marks.codes)
        undrawn = contest.ballots - len(marks.codes)
        units = Units([ContestUnits(cards, np.flatnonzero(lengths), undrawn)], lengths[lengths > 0])
        if any(each.lead <= 0 for each in units.leads(0, contest.claims)):
            raise AuditError(
                "The records alone leave it no lead.", "Give ", Field.MANIFEST, " to see why."
            )
        return units

    def _designs(self, contest: Contest) -> list[designs.DesignWork]:
        if self.read:
            return basis.designs_allowed(self.read, self._allowed, contest, self.method)
        work = []
        if self.count.records:
            with suppress(AuditError):  # Then the records do not allow it.
                units = self._cards_alone(contest)
                work.append(designs.comparison_work(units, 0, contest, self.method, "records"))
        elif designs.can_be_sorted(contest):
            work.append(designs.sorted_work(contest, self.method))
        return [designs.polling_work(contest, self.method), *work] if work else []
