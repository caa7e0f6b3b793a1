"""A set-up's files, contests, places and prior, as its event holds them."""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256

from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger.contests import logged_contest
from audit.ledger.event_parts import LoggedContest, LoggedForecast, LoggedInput, PlaceName
from audit.ledger.manifest import PLACES, Batch
from audit.readers.manifests.listing import in_chunks
from audit.readers.sources import Source
from audit.workflow.forecasting import forecast_prior
from audit.workflow.setting_up.building import with_prior
from audit.workflow.setting_up.choosing import Chosen
from audit.workflow.setting_up.comparing.count_files import CountFiles
from audit.workflow.setting_up.request import AuditTerms, InputFiles


def logged_inputs(files: InputFiles, count: CountFiles) -> Iterator[LoggedInput]:
    """Yield the files that are stored, and then those that could reveal a vote, which are not."""
    roles = {
        Field.RESULTS: files.results,
        Field.MANIFEST: files.manifests,
        Field.BATCH_TOTALS: files.batch_totals,
    }
    for role, sources in roles.items():
        for source in sources:
            yield logged_input(role, source)
    for file in count.records.files if count.records else ():
        yield LoggedInput(role=Field.RECORDS.value, name=file.name, sha256=file.sha256)


def logged_contests(contests: Sequence[Contest], chosen: Chosen) -> tuple[LoggedContest, ...]:
    targets = {each.name for each in chosen.targets}
    return tuple(logged_contest(each, target=each.name in targets) for each in contests)


def places_in(batches: Iterable[Batch]) -> tuple[PlaceName, ...]:
    filled = set()
    for chunk in in_chunks(batches):
        columns = zip(PLACES, zip(*chunk, strict=True), strict=False)
        filled |= {place for place, cells in columns if any(cells)}
    return tuple(place for place in PLACES if place in filled)


def with_priors(
    terms: AuditTerms, contests: Sequence[Contest]
) -> tuple[Sequence[Contest], LoggedForecast | None]:
    if terms.polls and not terms.forecast:
        raise AuditError("A poll updates a forecast.", "Give ", Field.FORECAST, " as well.")
    if terms.prior and terms.forecast:
        raise AuditError("There is one prior.", "Give ", Field.PRIOR, " or ", Field.FORECAST, ".")
    prior, forecast = terms.prior, None
    if terms.forecast:
        prior, forecast = forecast_prior(terms.forecast, terms.polls)
    return [with_prior(each, prior) for each in contests] if prior else contests, forecast


def logged_input(role: Field, source: Source) -> LoggedInput:
    digest = sha256(source.content).hexdigest()
    return LoggedInput(role=role.value, name=source.name, sha256=digest)
