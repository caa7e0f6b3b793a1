"""The one way from an option's text to a request's values, and back for the log.

The command line, the prompt, the browser, a question's answer and a logged set-up all give a
`Use`: a field and its text.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from audit.advice import Field, Use
from audit.readers.amounts import parse_prior
from audit.readers.results import parse_treat
from audit.readers.tables.columns import parse_columns
from audit.workflow.forecasting import parse_poll
from audit.workflow.setting_up import amounts
from audit.workflow.setting_up.amounts import show_pair
from audit.workflow.setting_up.request import Request


class Slot(NamedTuple):
    """Where a request keeps an option."""

    group: str
    name: str
    parse: Callable[[Use], object]
    show: Callable[[Any], str] = str
    repeats: bool = False


def _name(use: Use) -> str:
    return use.value.strip()


def _with_commas(values: tuple[object, ...]) -> str:
    return ",".join(map(str, values))


def _show_poll(poll: tuple[int, int]) -> str:
    return "/".join(map(str, poll))


def _flag(group: str, name: str) -> Slot:
    return Slot(group, name, lambda use: True, lambda value: "")


def _pairs(group: str, name: str, parse: Callable[[Use], object]) -> Slot:
    return Slot(group, name, parse, show_pair, repeats=True)


# These say how the files are read, so they are logged.
READING: Mapping[Field, Slot] = {
    Field.CONTEST: Slot("contests", "targets", _name, repeats=True),
    Field.OBSERVE: Slot("contests", "observed", _name, repeats=True),
    Field.WINNER: Slot("contests", "winners", _name, repeats=True),
    Field.REPORTED: _pairs("contests", "totals", amounts.total_of),
    Field.THRESHOLD: Slot(
        "contests", "thresholds", amounts.share_needed, amounts.show_share_needed, repeats=True
    ),
    Field.COLUMN: _pairs("answers", "columns", lambda use: parse_columns([use.value]).pairs[0]),
    Field.TREAT: _pairs("answers", "treat", lambda use: parse_treat([use.value])[0]),
    Field.PRIMARY: Slot("answers", "primary", amounts.is_yes, lambda yes: "yes" if yes else "no"),
    Field.SEATS: _pairs("answers", "seats", amounts.by_contest),
    Field.VOTES_ALLOWED: _pairs("answers", "votes_allowed", amounts.by_contest),
    Field.BALLOTS: Slot("paper", "ballots", amounts.count_of),
    Field.CARDS_CAST: Slot("paper", "cards_cast", amounts.at_least_one),
    Field.CARDS_PER_BALLOT: Slot("paper", "cards_per_ballot", amounts.at_least_one),
    Field.WIDER_MANIFEST: _flag("paper", "wider_manifest"),
    Field.SORTED: _flag("paper", "is_sorted"),
    Field.BUNDLES: Slot("paper", "bundles", amounts.at_least_one),
    Field.VERIFIED: _flag("paper", "verified"),
    Field.CARDS: _pairs("paper", "cards", amounts.by_contest),
    Field.PULL: Slot(
        "paper", "pull_ballots", amounts.pulls_ballots, lambda one: "ballots" if one else "batches"
    ),
    Field.MATCH: _pairs("contests", "matches", amounts.same_names),
    Field.AREAS: Slot("areas", "named", amounts.named_area, amounts.show_area, repeats=True),
    Field.IN: _pairs("areas", "contests", amounts.contest_and_area),
    Field.RUNOFF: Slot("contests", "runoffs", amounts.runoff, amounts.show_runoff, repeats=True),
    Field.RANKED: _pairs("contests", "ranked", amounts.whose_rules),
    Field.DIVISORS: _pairs("contests", "divisors", amounts.divisors),
    Field.MINIMUM: _pairs("contests", "minimums", amounts.minimum),
    Field.MAJORITY: Slot("contests", "majority", _name, repeats=True),
    Field.NEEDED: Slot("contests", "needed", amounts.at_least_one),
    Field.TOTAL_SEATS: Slot("contests", "total_seats", amounts.at_least_one),
}
# The set-up event has fields of its own for these.
_OTHERS: Mapping[Field, Slot] = {
    Field.RISK_LIMIT: Slot("terms", "risk_limit", lambda use: amounts.parse_limit(use.value)),
    Field.METHOD: Slot("terms", "method", lambda use: amounts.parse_method(use.value)),
    Field.ERROR_RATE: Slot("terms", "error_rate", amounts.error_rate),
    Field.PRIOR: Slot("terms", "prior", lambda use: parse_prior(use.value), _with_commas),
    Field.FORECAST: Slot("terms", "forecast", amounts.mean_and_deviation, _with_commas),
    Field.POLL: Slot("terms", "polls", lambda use: parse_poll(use.value), _show_poll, repeats=True),
    Field.SET: Slot("titles", "ballot_set", _name),
}
SLOTS = {**READING, **_OTHERS}
FLAGS = frozenset({Field.WIDER_MANIFEST, Field.SORTED, Field.VERIFIED})  # They take no value.


def answered(request: Request, *uses: Use) -> Request:
    """Return the request with these options. One that may repeat adds to those already given."""
    for use in uses:
        slot = SLOTS[Field(use.what.value)]
        value = slot.parse(use)
        if slot.repeats:
            value = (*_value(request, slot), value)
        request = _with(request, slot, value)
    return request


def without(request: Request, *fields: Field) -> Request:
    """Return the request as if these options had never been given."""
    for field in fields:
        request = _with(request, SLOTS[field], _value(Request(), SLOTS[field]))
    return request


def reading_options(request: Request) -> Iterator[Use]:
    """Yield the options that `answered` turns into the same reading of the same files."""
    return options_of(request, READING)


def options_of(request: Request, slots: Mapping[Field, Slot] = SLOTS) -> Iterator[Use]:
    for field, slot in slots.items():
        value = _value(request, slot)
        if value != _value(Request(), slot):
            values = value if slot.repeats else [value]
            yield from (field(slot.show(each)) for each in values)


def _value(request: Request, slot: Slot) -> Any:
    return getattr(getattr(request, slot.group), slot.name)


def _with(request: Request, slot: Slot, value: object) -> Request:
    group = replace(getattr(request, slot.group), **{slot.name: value})
    return replace(request, **{slot.group: group})
