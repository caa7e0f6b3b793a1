"""Asking what the count left to compare the paper with."""

from dataclasses import replace
from pathlib import Path

from audit.advice import Field, Use
from audit.cli.common import say
from audit.cli.session.answering import choose, given
from audit.cli.session.terminal import agree, ask_until, path_of
from audit.errors import AuditError
from audit.readers.sources import load_sources
from audit.stats.comparison.risk import ACCOUNTS
from audit.workflow.setting_up import Request, answered
from audit.workflow.setting_up.options import without


def _existing(typed: str) -> Path:
    if not typed or not path_of(typed).exists():
        raise AuditError(f'There is no file or folder "{typed}".', "Check its name.")
    return path_of(typed)


def _sorted(request: Request) -> Request:
    request = answered(request, Use(Field.SORTED))
    if request.files.manifests:
        return request
    return given(request, Field.BUNDLES, "The papers in a full bundle", "100")


def _records(request: Request) -> Request:
    path = ask_until("The records: a file, folder or zip", _existing)
    return replace(request, files=replace(request.files, records=[path]))


def _batch_totals(request: Request) -> Request:
    question = "The batch totals: a file, folder or zip"
    sources = ask_until(question, lambda typed: load_sources([_existing(typed)]))
    request = replace(request, files=replace(request.files, batch_totals=sources))
    if request.files.records or agree("Count whole batches? If not, single ballots are pulled."):
        return request
    return answered(request, Field.PULL("ballots"))


def _both(request: Request) -> Request:
    return _batch_totals(_records(request))


def with_nothing_left(request: Request) -> Request:
    fields = (Field.SORTED, Field.BUNDLES, Field.VERIFIED, Field.PULL, Field.CARDS, Field.METHOD)
    files = replace(request.files, records=(), batch_totals=())
    return without(replace(request, files=files), *fields)


def ask_what_is_left(request: Request, *, has_results: bool) -> Request:
    """With no results, it must be something that gives them."""
    ways = {"Cast vote records": _records, "Totals for each batch": _batch_totals}
    if has_results:
        ways["Records of some batches, and totals for the others"] = _both
        ways["Papers sorted by candidate, in bundles"] = _sorted
    say("What did the count leave?")
    (place,) = choose(list(ways))
    request = list(ways.values())[place](with_nothing_left(request))
    if agree("Use the usual method, and plan for the usual rate of misreading?"):
        return request
    request = given(request, Field.METHOD, f"Method: {' or '.join(ACCOUNTS)}")
    return given(request, Field.ERROR_RATE, "The share of ballots misread", "0.1%")
