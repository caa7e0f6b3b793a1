"""A set-up that is read and checked, ready to be shown and saved."""

from collections.abc import Sequence
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass, replace

from msgspec import structs

from audit import limits
from audit.advice import Action, Field
from audit.contests.contest import UNNAMED, Contest
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import chained
from audit.ledger.contests import fraction_text
from audit.ledger.manifest import Batch, digest_of
from audit.ledger.replay import apply
from audit.ledger.rules.setting_up import check_contest
from audit.ledger.state import Audit, BallotSet, Shelf
from audit.names import fold
from audit.numerals import plural
from audit.version import VERSION
from audit.wording.outcomes import margin_of
from audit.workflow.setting_up import cast
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.comparing import basis
from audit.workflow.setting_up.comparing.designs import DesignWork
from audit.workflow.setting_up.comparing.reconciliation import Reconciliation
from audit.workflow.setting_up.comparing.refusals import check_paper_for_records
from audit.workflow.setting_up.doubts import Doubts
from audit.workflow.setting_up.left_out import check_nothing_left_out
from audit.workflow.setting_up.logged_parts import (
    logged_contests,
    logged_inputs,
    places_in,
    with_priors,
)
from audit.workflow.setting_up.lost_boxes import check_no_box_lost
from audit.workflow.setting_up.methods import MethodChosen, method_of
from audit.workflow.setting_up.options import answered, reading_options
from audit.workflow.setting_up.reading import SetAsRead, read_sets
from audit.workflow.setting_up.request import OnProgress, Request
from audit.workflow.setting_up.second_try import AREA, check_first_try


@dataclass(frozen=True)
class Draft:
    data: events.SetUp
    read: SetAsRead
    request: Request
    method: MethodChosen
    inputs: dict[str, bytes]  # By SHA-256.
    blobs: dict[str, bytes]  # Likewise: a comparison's units.
    reconciliations: Sequence[Reconciliation]  # A comparison's, for each contested contest.
    ballot_set: BallotSet  # As it would stand, to show what was understood.
    doubts: Sequence[AuditError] = ()  # Why no sample may speak for this seat of a majority.
    further: tuple["Draft", ...] = ()  # The other sets that the same files make.
    majority: events.SetUpMajority | None = None  # Where all those sets are its seats.

    @property
    def sets(self) -> tuple["Draft", ...]:
        """Every set of ballots, which are saved together."""
        return (self, *self.further)

    @property
    def batches(self) -> Sequence[Batch]:
        return self.read.batches

    def narrowest(self) -> tuple["Draft", Contest | None]:
        """Return the target with the smallest lead for its ballots, and its set."""
        targets = [
            (lead / contest.ballots, each, contest)
            for each in self.sets
            for contest in each.read.targets
            if (lead := margin_of(contest))
        ]
        return min(targets, key=lambda target: target[0])[1:] if targets else (self, None)

    def designs(self) -> list[DesignWork]:
        """Return the work of each design for the narrowest target, with polling's first."""
        draft, contest = self.narrowest()
        if contest is None:
            return []
        allowed = basis.comparisons_allowed(draft.request, draft.read)
        return basis.designs_allowed(draft.read, allowed, contest, draft.method)


def prepare(
    request: Request,
    audit: Audit | None = None,
    progress: OnProgress | None = None,
    searching: OnProgress | None = None,
) -> Draft:
    """Read and check a set-up, for a new audit or as further sets of ballots in `audit`.

    `searching` follows the search for a ranked contest's claims, in place of `progress`.
    """
    audit = audit or Audit()
    if request.is_typed and not request.contests.targets:
        request = answered(request, Field.CONTEST(_typed_name(request, audit)))
    request, method = _with_areas_of(audit, request), method_of(request, audit)
    sets = read_sets(request, progress, searching)
    if request.contests.majority and audit.sets:
        raise AuditError(
            "A majority needs an audit file of its own.", "Start one with ", Action.SET_UP, "."
        )
    if len(sets) > 1 and request.titles.ballot_set:
        raise AuditError(
            f"These contests make {len(sets):,} sets of ballots, which take their own names.",
            "Leave out ",
            Field.SET,
            ".",
        )
    drafting = _Drafting(request, audit, sets, method)
    first, *further = map(drafting.draft, sets)
    return replace(first, further=tuple(further), majority=drafting.majority([first, *further]))


def _with_areas_of(audit: Audit, request: Request) -> Request:
    """In an audit that has areas, a further contest is in all of them unless it says otherwise."""
    if request.areas.named or not (request.files.manifests or request.paper.bundles):
        return request
    return answered(request, *map(Field.AREAS, audit.areas))


class _Drafting:
    """Drafts the sets of one request in turn, each tried on the audit with those before it."""

    def __init__(
        self, request: Request, audit: Audit, sets: Sequence[SetAsRead], method: MethodChosen
    ) -> None:
        self._request, self._audit, self._method = request, audit, method
        self._is_only = len(sets) == 1
        self._inputs = tuple(logged_inputs(request.files, sets[0].count))
        stored = zip(self._inputs, (*request.files.results, *request.files.manifests), strict=False)
        self._contents = {each.sha256: file.content for each, file in stored}
        self._blobs: dict[str, bytes] = {}
        self._trial = Audit(
            sets=list(map(copy, audit.sets)),
            areas=dict(audit.areas),
            preparation=audit.preparation,
            shelf=Shelf(lambda: nullcontext(self._blobs.__getitem__)),
        )
        first = self._set_name(sets[0])
        whole = first if self._is_only else f"{first} and {len(sets) - 1:,} more"
        if chamber := sets[0].chosen.chamber:
            whole = chamber.name
        self._title = request.titles.audit or whole
        if audit.sets or audit.preparation:
            self._title = audit.name

    def draft(self, read: SetAsRead) -> Draft:
        request, method = self._request, self._method
        doubts = _check(request, read, method)
        reconciled, notes = None, read.notes
        if method.compares and (why := basis.why_polled(request, read)):
            method, notes = method.as_polling(), (*notes, why)
        elif method.compares:
            reconciled = basis.reconciled(request, read, method)
            notes += reconciled.notes
            doubts += reconciled.doubts
        elif request.can_compare:
            notes += (
                f"The {method.name} method polls the ballots, and compares them with nothing.",
            )
        check_no_box_lost(read, is_polled=reconciled is None)
        if read.manifest and read.manifest.listing.has_candidates and not request.paper.is_sorted:
            notes += (
                "The manifest's column of candidates is set aside. If the papers are in sorted "
                "bundles, a comparison with them would take far fewer ballots.",
            )
        data = structs.replace(
            self._event(read, method),
            notes=notes,
            comparison=reconciled.kept.basis if reconciled else None,
        )
        check_first_try(self._audit, read, data)
        blobs = reconciled.kept.blobs if reconciled else {}
        self._blobs.update(blobs)
        apply(self._trial, chained(0, "", "", data, ""), new=True)
        return Draft(
            data=data,
            read=read,
            request=request,
            method=method,
            inputs=self._contents,
            blobs=blobs,
            reconciliations=reconciled.reconciliations if reconciled else (),
            ballot_set=self._trial.sets[-1],
            doubts=doubts,
        )

    def majority(self, seats: Sequence[Draft]) -> events.SetUpMajority | None:
        if (chamber := seats[0].read.chosen.chamber) is None:
            return None
        doubts = {each.data.name: each.doubts[0] for each in seats if each.doubts}
        data = chamber.logged(
            {each.data.name: each.read.contests[0] for each in seats},
            {name: doubt.cause for name, doubt in doubts.items()},
        )
        if len(seats) + len(data.unopposed) - len(doubts) < data.needed:
            name, first = next(iter(doubts.items()))
            raise AuditError(
                f"The figures disagree in {plural(len(doubts), 'seat')}, which is enough to lose "
                f"the majority. The first is {name}. {first.cause}",
                f"Mend the manifests, the records or the results for {some_of(list(doubts))}.",
            )
        apply(self._trial, chained(0, "", "", data, ""), new=True)
        return data

    def _event(self, read: SetAsRead, method: MethodChosen) -> events.SetUp:
        request = self._request
        contests, forecast = with_priors(request.terms, read.contests)
        options = [(use.what.value, use.value) for use in reading_options(request)]
        if read.chosen.area:
            options.append((AREA, read.chosen.area))
        return events.SetUp(
            audit=self._title,
            version=VERSION,
            format=events.FORMAT,
            set=len(self._trial.sets) + 1,
            name=self._set_name(read),
            risk_limit=fraction_text(method.limit),
            method=method.name,
            manifest_ballots=read.manifest.total if read.manifest else None,
            ballots_cast=read.cast.number if read.cast else None,
            batches=len(read.batches),
            batches_sha256=digest_of(read.batches),
            places=places_in(read.batches),
            inputs=self._inputs,
            contests=logged_contests(contests, read.chosen),
            forecast=forecast,
            simulated=request.titles.simulated,
            credit=request.titles.credit,
            options=tuple(options),
            areas=read.areas,
        )

    def _set_name(self, read: SetAsRead) -> str:
        titles = self._request.titles
        first, more = read.chosen.contests[0], len(read.contests) - 1
        if titles.ballot_set:
            return titles.ballot_set
        if (
            titles.audit
            and self._is_only
            and (self._audit.sets or more)
            and not self._audit.preparation
        ):
            return titles.audit
        ward = first.area if len(read.areas) < 2 else ""
        return ward or (f"{first.name} and {more:,} more" if more else first.name)


def _check(request: Request, read: SetAsRead, method: MethodChosen) -> list[AuditError]:
    limits.BALLOTS.check(read.contests[0].ballots, read.contests[0].name)
    check_paper_for_records(read, request.contests)
    for contest in read.contests:
        check_contest(contest, method.rule)
    wider, doubts = request.paper.wider_manifest, Doubts(request)
    cast.check_each_area(read.areas, read.targets, wider=wider)
    if read.manifest and read.cast:
        with doubts.noted():
            cast.check_manifest(read.manifest, read.cast, read.targets, wider=wider)
    cast.check_districts(read.chosen, read.contests)
    check_nothing_left_out(request, read)
    return doubts.found


def _typed_name(request: Request, audit: Audit) -> str:
    """Return a name for a contest whose totals were typed without one."""
    if name := request.titles.ballot_set or request.titles.audit:
        return name
    taken = {fold(each.name) for each in audit.sets}
    return f"{UNNAMED} {len(audit.sets) + 1}" if fold(UNNAMED) in taken else UNNAMED
