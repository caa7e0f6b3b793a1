"""Starting an audit, and adding further sets of ballots to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import count
from pathlib import Path

from msgspec import structs

from audit import limits
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.chain import chained
from audit.ledger.contests import fraction_text, logged_contest
from audit.ledger.manifest import PLACES, Batch, digest_of
from audit.ledger.replay import apply
from audit.ledger.rules.setting_up import no_ballots
from audit.ledger.state import Audit, BallotSet
from audit.names import fold
from audit.readers.amounts import parse_prior, parse_whole
from audit.readers.manifests import read_manifests
from audit.readers.results import ReportedContest, read_results
from audit.readers.sources import Source
from audit.readers.tables.columns import parse_columns
from audit.storage.sqlite import SqliteStore
from audit.version import VERSION
from audit.workflow import contests
from audit.workflow.audit_file import AuditFile, Writer


@dataclass(frozen=True, kw_only=True)
class Request:
    """The set-up as an official gives it: files, and everything else as typed."""

    results: Sequence[Source] = ()
    manifests: Sequence[Source] = ()
    winners: Sequence[str] = ()
    reported: Sequence[str] = ()
    ballots: str | None = None
    contests: Sequence[str] = ()
    observed: Sequence[str] = ()
    seats: Sequence[str] = ()
    votes_allowed: Sequence[str] = ()
    thresholds: Sequence[str] = ()
    columns: Sequence[str] = ()
    risk_limit: str | None = None  # By default 5%, or as in the audit's first set.
    method: str | None = None
    prior: str | None = None
    forecast: str | None = None
    polls: Sequence[str] = ()
    name: str | None = None
    set_name: str | None = None
    simulated: bool = False
    credit: str = ""


@dataclass(frozen=True)
class Draft:
    """A set-up that has been read and checked, but not saved."""

    data: events.SetUp
    batches: list[Batch]
    inputs: dict[str, bytes]  # By SHA-256.
    ballot_set: BallotSet  # As it would stand, to show what was understood.


def contests_in(request: Request) -> list[ReportedContest]:
    """Return every contest in the results files, to choose from."""
    return read_results(request.results, parse_columns(request.columns))


def _choose(request: Request) -> tuple[list[ReportedContest], set[str]]:
    """Return the contests, and the names of the targets."""
    if request.results and request.reported:
        raise AuditError("Give the totals once: with --results or with --reported.")
    reported = contests_in(request)
    if request.results:
        observed = contests.pick_contests(reported, request.observed)
        targets = contests.pick_contests(reported, request.contests)
        if any(each in observed for each in targets):
            raise AuditError("A contest is a target or observed. Name it with one option only.")
        targets = targets or [each for each in reported if each not in observed]
        if not targets:
            raise AuditError("Every contest is observed. Make one a target, with --contest.")
        contests.check_same_ballots(targets + observed)
        return targets + observed, {each.name for each in targets}
    if not (request.winners or request.reported):
        raise AuditError(
            "Say what was reported: --results FILE, or --reported NAME=VOTES for each candidate, "
            "or --winner NAME."
        )
    if request.observed or len(request.contests) > 1:
        raise AuditError("Several contests need a file of their totals. Give it with --results.")
    name = next(filter(None, (*request.contests, request.set_name, request.name)), "Contest")
    return [contests.typed_contest(name.strip(), request.winners, request.reported)], {name.strip()}


def _with_prior(
    request: Request, built: list[Contest]
) -> tuple[list[Contest], events.LoggedForecast | None]:
    if request.polls and not request.forecast:
        raise AuditError("--poll updates a forecast. Give --forecast MEAN,SD as well.")
    if request.prior and request.forecast:
        raise AuditError("Give one prior: --prior or --forecast.")
    if request.forecast:
        from audit.workflow.forecasting import forecast_prior  # It needs NumPy.

        prior, forecast = forecast_prior(request.forecast, request.polls)
        return [contests.with_prior(each, prior) for each in built], forecast
    if request.prior:
        return [contests.with_prior(each, parse_prior(request.prior)) for each in built], None
    return built, None


def _set_name(request: Request, chosen: list[ReportedContest], audit: Audit) -> str:
    if request.set_name:
        return request.set_name.strip()
    several = len(chosen) > 1
    name = (request.name if audit.sets or several else None) or chosen[0].area
    name = name or chosen[0].name + f" and {len(chosen) - 1:,} more" * several
    taken = {fold(each.name) for each in audit.sets}
    typed = not request.results and not request.contests and not request.name
    return f"{name} {len(audit.sets) + 1}" if typed and fold(name) in taken else name.strip()


def prepare(
    request: Request, audit: Audit | None = None, progress: Callable[[int, int], None] | None = None
) -> Draft:
    """Read and check a set-up, for a new audit or as a further set of ballots in `audit`."""
    audit = audit or Audit()
    first = audit.sets[0].set_up if audit.sets else None
    limit = contests.parse_limit(request.risk_limit or (first.risk_limit if first else None))
    method = contests.parse_method(request.method or (first.method if first else None))
    sources = [("results", each) for each in request.results]
    sources += [("manifest", each) for each in request.manifests]
    limits.INPUT_BYTES.check(sum(len(each.content) for _, each in sources), "The files")
    columns = parse_columns(request.columns)
    chosen, targets = _choose(request)
    done = count(1)

    def each_file(_: int) -> None:
        if progress:
            progress(next(done), len(request.manifests))

    batches = read_manifests(request.manifests, columns, each_file)

    # Of two counts the larger is safe: a ballot left out of N could never be drawn.
    counts = [each.ballots for each in chosen if each.ballots is not None]
    counts += [parse_whole(request.ballots, "--ballots")] if request.ballots else []
    cast = max(counts, default=None)
    listed = sum(batch.ballots for batch in batches) if request.manifests else None
    ballots = max(cast or 0, listed or 0)

    rules = contests.rules_for(chosen, request.seats, request.votes_allowed, request.thresholds)
    two_way = not request.results and len(chosen[0].candidates) == 1
    name = _set_name(request, chosen, audit)
    built = [
        contests.build_contest(each, ballots, rules, two_way=two_way, winners=request.winners)
        for each in chosen
    ]
    if built[0].name == "Contest" and not request.results:
        built, targets = [replace(built[0], name=name)], {name}
    built, forecast = _with_prior(request, built)
    batches = batches or [Batch("", "", "", "", "1", ballots)]
    inputs = [(role, each, sha256(each.content).hexdigest()) for role, each in sources]
    data = events.SetUp(
        audit=audit.name if audit.sets else (request.name or name).strip(),
        version=VERSION,
        format=events.FORMAT,
        set=len(audit.sets) + 1,
        name=name,
        risk_limit=fraction_text(limit),
        method=method,
        manifest_ballots=listed,
        ballots_cast=cast,
        batches=len(batches),
        batches_sha256=digest_of(batches),
        places=tuple(place for i, place in enumerate(PLACES) if any(b[i] for b in batches)),
        inputs=tuple(
            events.LoggedInput(role=role, name=s.name, sha256=digest) for role, s, digest in inputs
        ),
        contests=tuple(logged_contest(each, target=each.name in targets) for each in built),
        forecast=forecast,
        simulated=request.simulated,
        credit=request.credit,
    )
    if not ballots or listed == 0:
        raise no_ballots()
    trial = Audit(sets=list(audit.sets))
    apply(trial, chained(0, "", "", data, ""), new=True)
    return Draft(data, batches, {digest: s.content for _, s, digest in inputs}, trial.sets[-1])


def _save(writer: Writer, draft: Draft) -> BallotSet:
    number = len(writer.audit.sets) + 1
    writer.log(structs.replace(draft.data, set=number))
    writer.transaction.add_batches(number, draft.batches, draft.data.batches_sha256)
    writer.transaction.add_inputs(draft.inputs)
    return writer.audit.sets[-1]


def check_new(path: Path) -> None:
    if path.exists():
        raise AuditError(
            f"{path} already exists, and is never overwritten. Name a new file with --db, or use "
            "`audit add` to bring further ballots into that audit."
        )


def start_audit(path: Path, draft: Draft, by: str | None = None) -> AuditFile:
    check_new(path)
    with SqliteStore(path).creating() as transaction:
        writer = Writer(Audit(), transaction, by, {})
        _save(writer, draft)
        writer.save()
    return AuditFile(path)


def add_ballots(file: AuditFile, draft: Draft, by: str | None = None) -> BallotSet:
    with file.writing(by) as writer:
        return _save(writer, draft)
