"""The Jinja environment that every page shares."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from audit.ledger.chain import fingerprint
from audit.ledger.pulling import place_of
from audit.names import listed
from audit.numerals import plural, show_chance, show_hours, show_limit, show_risk
from audit.reports.cards import with_headings
from audit.reports.text import advice, name, text
from audit.version import VERSION
from audit.wording.history import describe_in
from audit.wording.outcomes import units_of
from audit.wording.records import what_is_compared
from audit.wording.withheld import withheld_note


def number(value: float | Fraction | None) -> str:
    return "–" if value is None else f"{round(value):,}"


def moment(at: str | None) -> str:
    """Show a time from the log. One that is no time, in a log from elsewhere, stays as it is."""
    try:
        when = datetime.fromisoformat(at or "")
    except ValueError:
        return text(at or "–")
    return f"{when.day}\xa0{when:%b\xa0%Y, %H:%M}"


def as_heading(words: str) -> str:
    """Keep users' text that starts with # from being taken for the heading of a number column."""
    return f" {words}"


def css_string(words: str) -> Markup:
    """Quote users' text for a page's margin. Only letters and digits stand for themselves."""
    escaped = (each if each.isalnum() else f"\\{ord(each):06x}" for each in words)
    return Markup(f'"{"".join(escaped)}"')


@cache
def stylesheet() -> Markup:
    return Markup(files("audit.templates").joinpath("style.css").read_text(encoding="utf-8"))


FILTERS: Mapping[str, Callable[..., object]] = {
    "advice": advice,
    "as_heading": as_heading,
    "chance": show_chance,
    "css_string": css_string,
    "fingerprint": fingerprint,
    "hours": show_hours,
    "limit": show_limit,
    "listed": listed,
    "moment": moment,
    "name": name,
    "number": number,
    "plural": plural,
    "risk": show_risk,
    "text": text,
    "with_headings": with_headings,
}


@cache
def environment() -> Environment:
    """Users' text goes through `name` or `text`, except a form's values, which must not alter."""
    pages = Environment(
        loader=PackageLoader("audit.templates", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(FILTERS)
    pages.globals.update(
        stylesheet=stylesheet,
        version=VERSION,
        describe_in=describe_in,
        units_of=units_of,
        what_is_compared=what_is_compared,
        place_of=place_of,
        withheld_note=withheld_note,
    )
    return pages


def render(template: str, **context: Any) -> str:
    return environment().get_template(template).render(context)


def streamed(template: str, **context: Any) -> Iterator[bytes]:
    return map(str.encode, environment().get_template(template).generate(context))
