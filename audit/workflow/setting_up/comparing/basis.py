"""A comparison's part of the set-up, and the other designs that its count would allow."""

from contextlib import suppress
from dataclasses import dataclass

from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.stats.comparison.risk import KAPLAN_MARKOV, WEIGHTED
from audit.workflow.setting_up.comparing import designs
from audit.workflow.setting_up.comparing.designs import DesignWork
from audit.workflow.setting_up.comparing.reconciliation import Reconciliation
from audit.workflow.setting_up.comparing.refusals import check_lead, check_no_paper_left_out
from audit.workflow.setting_up.comparing.units import SetUnits, set_units
from audit.workflow.setting_up.doubts import Doubts
from audit.workflow.setting_up.methods import MethodChosen
from audit.workflow.setting_up.reading import SetAsRead
from audit.workflow.setting_up.request import Request
from audit.workflow.units import Kept, keep_units


@dataclass(frozen=True)
class Reconciled:
    kept: Kept
    reconciliations: tuple[Reconciliation, ...]
    notes: tuple[str, ...]
    doubts: tuple[AuditError, ...]


def why_polled(request: Request, read: SetAsRead) -> str | None:
    """Say why a set is polled, although the count left something to compare with."""
    if all(each.uncontested for each in read.contests):
        return "Nothing is contested, so there is nothing to compare."
    records = read.count.records
    if (
        request.contests.majority
        or request.terms.method
        or read.count.batch_totals
        or records is None
    ):
        return None
    if not any(batch.name for batch in records.batches):
        return (
            "The records name no batch, so they cannot be tied to paper. They serve only as the "
            "reported result, and the ballots are polled."
        )
    return None


def reconciled(request: Request, read: SetAsRead, method: MethodChosen) -> Reconciled:
    pull_ballots = bool(request.paper.pull_ballots or request.contests.majority)
    found, doubts = set_units(request, read, pull_ballots=pull_ballots), Doubts(request)
    if method.name == KAPLAN_MARKOV and "pools" in found.sources:
        raise AuditError(
            f"The {KAPLAN_MARKOV} method takes no pools, and some ballots have only totals.",
            "Give ",
            Field.METHOD(WEIGHTED),
            ".",
        )
    reconciliations = []
    for contest, own in zip(found.contests, found.reconciliations, strict=True):
        is_target = contest in read.targets
        with doubts.noted():
            check_lead(contest, own, target=is_target)
            check_no_paper_left_out(read, own)
        is_alone = is_target and not request.contests.majority
        has_costs = is_alone and own.lead > 0 and any(own.causes())
        reconciliations.append(
            own.costed(_work(found, contest, method).ballots) if has_costs else own
        )
    kept = keep_units(
        found.units,
        found.contests,
        sources=found.sources,
        error_rate=method.error_rate,
        imprinted=found.imprinted(),
        cards=found.cards,
        verified=read.verified,
    )
    notes = list(found.notes())
    if request.paper.is_sorted and not (read.verified or (read.cast and read.cast.counted)):
        notes.append(
            "Nothing gives the papers counted before the sorting. Check the number of ballots "
            "against the verification total."
        )
    return Reconciled(kept, tuple(reconciliations), tuple(notes), tuple(doubts.found))


def comparisons_allowed(request: Request, read: SetAsRead) -> list[SetUnits]:
    """Return the units of each comparison that the count's files allow."""
    files = request.files
    ways = [False, True] if files.batch_totals and not files.records else [False]
    found = []
    for pull_ballots in ways if request.can_compare else ():
        with suppress(AuditError):  # Then they do not allow it.
            found.append(set_units(request, read, pull_ballots=pull_ballots))
    return found


def designs_allowed(
    read: SetAsRead, allowed: list[SetUnits], contest: Contest, method: MethodChosen
) -> list[DesignWork]:
    """Return one contest's first round in every design that could confirm it, if several could."""
    work = []
    for found in allowed:
        if found.reconciliations[found.contests.index(contest)].lead > 0:
            with suppress(AuditError):  # Not every method takes pools.
                work.append(_work(found, contest, method))
    has_files = read.count.records or read.count.batch_totals
    if not (allowed or has_files) and len(read.contests) == 1 and designs.can_be_sorted(contest):
        work.append(designs.sorted_work(contest, method))
    missing = contest.ballots - read.manifest.total if read.manifest else 0
    return [designs.polling_work(contest, method, missing), *work] if work else []


def _work(found: SetUnits, contest: Contest, method: MethodChosen) -> DesignWork:
    place, source = found.contests.index(contest), designs.main_source(found.sources)
    return designs.comparison_work(found.units, place, contest, method, source)
