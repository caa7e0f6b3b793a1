"""Reading a logged set-up's inputs again, to see whether they say what the log says."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from audit.advice import Field, Use
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger.contests import contest_from
from audit.ledger.event_parts import Basis, LoggedContest
from audit.ledger.events import SECRET_INPUTS, SetUp
from audit.ledger.manifest import digest_of
from audit.names import fold
from audit.readers.results import Answers, ReportedContest, Results
from audit.readers.sources import Source
from audit.workflow.setting_up.building import with_prior
from audit.workflow.setting_up.chamber import Chamber
from audit.workflow.setting_up.comparing.basis import reconciled
from audit.workflow.setting_up.logged_parts import logged_contests
from audit.workflow.setting_up.methods import logged_method
from audit.workflow.setting_up.options import READING, answered
from audit.workflow.setting_up.reading import SetAsRead, read_unranked
from audit.workflow.setting_up.request import ContestChoice, InputFiles, Request
from audit.workflow.setting_up.second_try import AREA


@dataclass(frozen=True, kw_only=True)
class Reread:
    contests: tuple[LoggedContest, ...] | None  # None if they came from records.
    ballots_cast: int | None
    manifest_ballots: int | None
    batches_sha256: str
    basis: Basis | None  # Only where the manifest and the totals are all the records there are.
    chamber: Chamber | None
    exact: bool  # False if the options were not logged, so that a difference may be innocent.


def read_again(set_up: SetUp, content_of: Callable[[str], bytes]) -> Reread:
    """Read the inputs as they read today. `content_of` returns the file with a given SHA-256."""

    def sources(role: Field) -> tuple[Source, ...]:
        inputs = (each for each in set_up.inputs if each.role == role.value)
        return tuple(Source(each.name, content_of(each.sha256)) for each in inputs)

    files = InputFiles(results=sources(Field.RESULTS), manifests=sources(Field.MANIFEST))
    exact = set_up.format > 1
    options = _logged(set_up) if exact else _implied(set_up, typed=not files.results)
    request = answered(Request(files=files), *options)
    from_records = not (files.results or request.contests.totals) and any(
        each.role in (Field.RECORDS.value, Field.BATCH_TOTALS.value) for each in set_up.inputs
    )
    if from_records:
        sets = read_unranked(_paper_only(set_up, request), results=_as_logged(set_up))
    else:
        sets = _read_once(request)
    name = set_up.contests[0].name
    read = next((each for each in sets if name in (c.name for c in each.contests)), sets[0])
    logged = {each.name: each for each in set_up.contests}
    contests = [_as_given(each, logged.get(each.name), request) for each in read.contests]
    if exact and read.areas != set_up.areas:
        raise AuditError("They give other areas than the log, or other ballots in one.")
    return Reread(
        contests=None if from_records else logged_contests(contests, read.chosen),
        ballots_cast=read.cast.number if read.cast else None,
        manifest_ballots=read.manifest.total if read.manifest else None,
        batches_sha256=digest_of(read.batches),
        basis=_sorted_basis(set_up, request, read),
        chamber=read.chosen.chamber,
        exact=exact,
    )


@lru_cache(maxsize=1)
def _read_once(request: Request) -> list[SetAsRead]:
    """All the wards of one file have the same request."""
    return read_unranked(request)


def _as_given(contest: Contest, logged: LoggedContest | None, request: Request) -> Contest:
    """A prior is the official's own, and rankings are records. No stored file has either."""
    if logged is None:
        return contest
    if logged.ranked and request.contests.ranked:
        return contest_from(logged, contest.ballots)
    return with_prior(contest, (float(logged.prior[0]), float(logged.prior[1])))


def _paper_only(set_up: SetUp, request: Request) -> Request:
    """Keep what was said of the paper. The contests of the records are not at hand."""
    answers = Answers(columns=request.answers.columns)
    names = {fold(each.name) for each in set_up.contests}
    own = tuple(pair for pair in request.areas.contests if fold(pair[0]) in names)
    areas = replace(request.areas, contests=own)
    return replace(request, contests=ContestChoice(), answers=answers, areas=areas)


def _sorted_basis(set_up: SetUp, request: Request, read: SetAsRead) -> Basis | None:
    is_public = not any(each.role in SECRET_INPUTS for each in set_up.inputs)
    has_no_records = request.paper.is_sorted or request.contests.majority
    if set_up.comparison is None or not (has_no_records and is_public):
        return None
    return reconciled(request, read, logged_method(set_up)).kept.basis


def _as_logged(set_up: SetUp) -> Results:
    """Stand in for results that came from records, so that the manifest can be read for them."""
    contests = [contest_from(each, ballots=0) for each in set_up.contests]
    reported = [
        ReportedContest(
            name=each.name,
            candidates=each.candidates,
            write_ins=each.write_ins,
            votes_total=sum((each.reported or {}).values()),
            seats=each.seats,
            votes_allowed=each.votes_allowed,
        )
        for each in contests
    ]
    return Results(tuple(reported), ())


def _logged(set_up: SetUp) -> Iterator[Use]:
    fields = {field.value: field for field in READING}
    for option, value in set_up.options:
        if option in fields:
            yield fields[option](value)
        elif option != AREA:
            raise AuditError(f'The set-up names an unknown option, "{option}".')


def _implied(set_up: SetUp, *, typed: bool) -> Iterator[Use]:
    """Yield the options that a format 1 set-up must have had, as far as its contests show."""
    yield Field.PRIMARY("no")  # That format never split a contest by party.
    if set_up.ballots_cast:
        yield Field.BALLOTS(set_up.ballots_cast)
    for contest in set_up.contests:
        name = contest.name
        yield Field.CONTEST(name) if contest.target else Field.OBSERVE(name)
        yield Field.SEATS(f"{name}={contest.seats}")
        yield Field.VOTES_ALLOWED(f"{name}={contest.votes_allowed}")
        if contest.threshold:
            yield Field.THRESHOLD(f"{name}={contest.threshold} for {contest.proposal}")
        if typed:
            yield from _typed_totals(contest)


def _typed_totals(contest: LoggedContest) -> Iterator[Use]:
    for each in contest.candidates[:1] if contest.two_way else contest.candidates:
        if each.reported is None:
            yield Field.WINNER(each.name)
        else:
            yield Field.REPORTED(f"{each.name}={each.reported}")
            yield Field.TREAT(f"{each.name}=candidate")
    if contest.write_ins:
        yield Field.REPORTED(f"Write-ins={contest.write_ins}")
