"""A set-up that is read and checked, ready to be shown and saved."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256

from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import chained
from audit.ledger.contests import fraction_text, logged_contest
from audit.ledger.manifest import PLACES, Batch, digest_of
from audit.ledger.replay import apply
from audit.ledger.state import Audit, BallotSet
from audit.names import fold
from audit.readers.manifests.listing import in_chunks
from audit.readers.sources import Source
from audit.stats.stopping_rule import StoppingRule
from audit.version import VERSION
from audit.workflow.forecasting import forecast_prior
from audit.workflow.setting_up import cast
from audit.workflow.setting_up.building import with_prior
from audit.workflow.setting_up.choosing import UNNAMED, Chosen, is_typed
from audit.workflow.setting_up.options import answered, reading_options
from audit.workflow.setting_up.reading import OnProgress, SetAsRead, read_set
from audit.workflow.setting_up.request import AuditTerms, Request
from audit.workflow.setting_up.second_try import AREA, check_first_try


@dataclass(frozen=True)
class Draft:
    data: events.SetUp
    read: SetAsRead
    inputs: dict[str, bytes]  # By SHA-256.
    ballot_set: BallotSet  # As it would stand, to show what was understood.

    @property
    def batches(self) -> Sequence[Batch]:
        return self.read.batches


def prepare(
    request: Request, audit: Audit | None = None, progress: OnProgress | None = None
) -> Draft:
    """Read and check a set-up, for a new audit or as a further set of ballots in `audit`."""
    audit = audit or Audit()
    if is_typed(request) and not request.contests.targets:
        request = answered(request, Field.CONTEST(_typed_name(request, audit)))
    read = read_set(request, progress)
    sources = [(Field.RESULTS, each) for each in request.files.results]
    sources += [(Field.MANIFEST, each) for each in request.files.manifests]
    inputs = [(_logged_input(role, source), source.content) for role, source in sources]
    data = _event(request, audit, read, tuple(logged for logged, _ in inputs))
    check_first_try(audit, read, data)
    trial = Audit(sets=list(audit.sets))
    apply(trial, chained(0, "", "", data, ""), new=True)
    if read.manifest and read.cast:
        wider = request.paper.wider_manifest
        cast.check_manifest(read.manifest, read.cast, read.targets, wider=wider)
    cast.check_districts(read.chosen, read.contests)
    return Draft(data, read, {logged.sha256: content for logged, content in inputs}, trial.sets[-1])


def _logged_input(role: Field, source: Source) -> events.LoggedInput:
    digest = sha256(source.content).hexdigest()
    return events.LoggedInput(role=role.value, name=source.name, sha256=digest)


def _event(
    request: Request, audit: Audit, read: SetAsRead, inputs: tuple[events.LoggedInput, ...]
) -> events.SetUp:
    name = _set_name(request, read.chosen, audit)
    contests, forecast = _with_priors(request.terms, read.contests)
    limit, method = terms_of(request.terms, audit)
    options = [(use.what.value, use.value) for use in reading_options(request)]
    if read.chosen.area:
        options.append((AREA, read.chosen.area))
    return events.SetUp(
        audit=audit.name if audit.sets else request.titles.audit or name,
        version=VERSION,
        format=events.FORMAT,
        set=len(audit.sets) + 1,
        name=name,
        risk_limit=fraction_text(limit),
        method=method,
        manifest_ballots=read.manifest.total if read.manifest else None,
        ballots_cast=read.cast.number if read.cast else None,
        batches=len(read.batches),
        batches_sha256=digest_of(read.batches),
        places=_places(read.batches),
        inputs=inputs,
        contests=logged_contests(contests, read.chosen),
        forecast=forecast,
        simulated=request.titles.simulated,
        credit=request.titles.credit,
        options=tuple(options),
        notes=read.notes,
    )


def logged_contests(
    contests: Sequence[Contest], chosen: Chosen
) -> tuple[events.LoggedContest, ...]:
    targets = {each.name for each in chosen.targets}
    return tuple(logged_contest(each, target=each.name in targets) for each in contests)


def terms_of(terms: AuditTerms, audit: Audit | None = None) -> tuple[Fraction, str]:
    """Return the risk limit and the method: as given, else the audit's, else the usual ones."""
    usual = audit.sets[0].rule if audit and audit.sets else StoppingRule()
    limit = audit.sets[0].set_up.risk_limit if audit and audit.sets else str(usual.limit)
    return terms.risk_limit or Fraction(limit), terms.method or usual.method


def _places(batches: Iterable[Batch]) -> tuple[events.PlaceName, ...]:
    filled = set()
    for chunk in in_chunks(batches):
        columns = zip(PLACES, zip(*chunk, strict=True), strict=False)
        filled |= {place for place, cells in columns if any(cells)}
    return tuple(place for place in PLACES if place in filled)


def _with_priors(
    terms: AuditTerms, contests: Sequence[Contest]
) -> tuple[Sequence[Contest], events.LoggedForecast | None]:
    if terms.polls and not terms.forecast:
        raise AuditError("A poll updates a forecast.", "Give ", Field.FORECAST, " as well.")
    if terms.prior and terms.forecast:
        raise AuditError("There is one prior.", "Give ", Field.PRIOR, " or ", Field.FORECAST, ".")
    prior, forecast = terms.prior, None
    if terms.forecast:
        prior, forecast = forecast_prior(terms.forecast, terms.polls)
    return [with_prior(each, prior) for each in contests] if prior else contests, forecast


def _typed_name(request: Request, audit: Audit) -> str:
    """Return a name for a contest whose totals were typed without one."""
    if name := request.titles.ballot_set or request.titles.audit:
        return name
    taken = {fold(each.name) for each in audit.sets}
    return f"{UNNAMED} {len(audit.sets) + 1}" if fold(UNNAMED) in taken else UNNAMED


def _set_name(request: Request, chosen: Chosen, audit: Audit) -> str:
    first, more = chosen.contests[0], len(chosen.contests) - 1
    if request.titles.ballot_set:
        return request.titles.ballot_set
    if request.titles.audit and (audit.sets or more):
        return request.titles.audit
    return first.area or (f"{first.name} and {more:,} more" if more else first.name)
