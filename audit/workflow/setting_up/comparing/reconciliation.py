"""Manifest, records and results side by side, with what each difference costs. Plain data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import NamedTuple

import numpy as np

from audit.contests.claims import Claim
from audit.contests.contest import Contest
from audit.numerals import plural
from audit.stats.comparison.kinds import Pool, Unrecorded
from audit.stats.comparison.risk import Exact
from audit.workflow.setting_up.comparing.recorded import ContestCount
from audit.workflow.setting_up.manifest import Manifest

MOST_LISTED = 1_000


class BatchDifference(NamedTuple):
    where: str
    listed: int  # Ballots, by the manifest.
    recorded: int | None  # Of those, the ones that the count accounts for.
    what: str  # What differs, and how it is treated.
    lead: float  # The votes that it takes from the narrowest lead. Below 0 if it adds to it.
    ballots: int = 0  # About how many more ballots the first round takes for it.


class ChoiceTotals(NamedTuple):
    name: str
    reported: int
    counted: int  # By the records, the batch totals or the bundles.


@dataclass(frozen=True, kw_only=True)
class Reconciliation:
    """One contest's. Leads are in votes, for the claim that the count leaves narrowest."""

    contest: str
    listed: int  # Ballots, by the manifest.
    recorded: int  # Of those, the ones with a record, a bundle or totals of their own.
    totals: tuple[ChoiceTotals, ...]
    reported_lead: float
    lead: float  # That the audit starts from.
    rise: float  # The most by which any claim's lead exceeds its reported lead, as a share of it.
    differences: tuple[BatchDifference, ...]  # The costliest first, and at most MOST_LISTED.
    unlisted: int  # Further differences.

    def costed(self, sample: int) -> "Reconciliation":
        """Give each difference its share of a first round. Rounds grow as leads shrink."""

        def cost(lost: float) -> int:
            return ceil(sample * lost / (self.lead + lost)) if lost > 0 else 0

        differences = (each._replace(ballots=cost(each.lead)) for each in self.differences)
        return replace(self, differences=tuple(differences))

    def causes(self) -> Iterator[str]:
        for each in self.differences:
            if each.lead > 0:
                yield f"{each.where}: {each.what}."


def in_votes(contest: Contest, claim: Claim, score: Exact) -> float:
    """Return a score as officials quote a lead."""
    one_vote = claim.share.denominator - claim.share.numerator
    return float(Fraction(score) * contest.rule.lead(claim, 1, 0) / one_vote)


def reconcile(
    count: ContestCount,
    manifest: Manifest,
    *,
    leads: Mapping[Claim, Exact],
    rest: Pool | Unrecorded,
    undrawn: int,
) -> Reconciliation:
    contest, unrecorded = count.contest, count.unrecorded()
    claim = min(leads, key=lambda each: in_votes(contest, each, leads[each]))
    at_floor = in_votes(contest, claim, claim.share.numerator)
    pooled = count.in_rest() if isinstance(rest, Pool) else np.zeros(len(manifest), bool)
    costs = np.where(pooled, 0, unrecorded) * at_floor
    short = np.flatnonzero(unrecorded)
    differences = []
    for place in short[np.argsort(-costs[short], kind="stable")][:MOST_LISTED].tolist():
        batch, lacking = manifest[place], int(unrecorded[place])
        treated = "pooled with the others" if pooled[place] else "counted against the winner"
        what = f"{plural(lacking, 'ballot')} with no usable record, {treated}"
        where = f'{manifest.where(place)}, batch "{batch.name}"'
        recorded = batch.ballots - lacking
        differences.append(
            BatchDifference(where, batch.ballots, recorded, what, float(costs[place]))
        )
    for where, totals in count.strays.items():
        votes = sum(totals[name] for name in contest.choices)
        what = f"{plural(votes, 'vote')} with no place in the manifest, left out"
        # First choices do not show a ranking's side, so each is taken at its worst.
        sides = (votes, 0) if contest.rule.ranked else claim.in_totals(totals)
        lead = float(contest.rule.lead(claim, *sides))
        differences.append(BatchDifference(where, 0, None, what, lead))
    if undrawn:
        what = f"{plural(undrawn, 'ballot')} cast but not accounted for, counted against the winner"
        differences.append(BatchDifference("In no batch", 0, None, what, undrawn * at_floor))
    differences.sort(key=lambda each: -each.lead)
    reported = contest.reported or {}
    reported_leads = {
        each: float(contest.rule.lead(each, *(each.reported or each.in_totals(reported))))
        for each in leads
    }
    rises = [
        in_votes(contest, each, leads[each]) / lead - 1
        for each, lead in reported_leads.items()
        if lead > 0
    ]
    return Reconciliation(
        contest=contest.name,
        listed=manifest.total,
        recorded=manifest.total - int(unrecorded.sum()),
        totals=tuple(
            ChoiceTotals(name, reported[name], count.totals[name])
            for name in sorted(contest.choices, key=lambda name: -reported[name])
            if reported[name] or count.totals[name]
        ),
        reported_lead=reported_leads[claim],
        rise=max([0.0, *rises]),
        lead=in_votes(contest, claim, leads[claim]),
        differences=tuple(differences[:MOST_LISTED]),
        unlisted=max(len(short) + len(count.strays) + bool(undrawn) - MOST_LISTED, 0),
    )
