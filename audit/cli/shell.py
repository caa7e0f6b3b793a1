"""Commands and advice, written so that they can be pasted into the user's shell."""

import re
import shlex
import sys

import click

from audit.advice import Action, Advice, Field, Use
from audit.workflow.locations import DatabaseAddress, Location

_SET, _AREA, _IS_SEAT = "audit.set", "audit.area", "audit.is-seat"
_TAKE_A_SET = ("draw", "hand-count", "plan", "record", "session", "differences", "second-reading")
_TAKE_AN_AREA = ("hand-count", "record", "session", "differences", "second-reading")
_PLAIN_ON_WINDOWS = re.compile(r"[\w./:=+\\-]+%?")
# Inside double quotes, one of cmd.exe and PowerShell still acts on each of these.
_UNQUOTABLE_ON_WINDOWS = re.compile(r'["$`!]|%.*%')


def audit_path() -> Location:
    path: Location = click.get_current_context().obj
    return path


def quote(value: str | Location) -> str:
    text = str(value)
    if sys.platform != "win32":
        return shlex.quote(text)
    if _PLAIN_ON_WINDOWS.fullmatch(text):
        return text
    # cmd.exe takes no single quotes. Both shells take double ones, doubled for one inside.
    doubled = text.replace('"', '""')
    return f'"{doubled}"'


def work_on_set(name: str, number: int, *, is_seat: bool = False) -> None:
    """Have the commands that are printed from here on name this set of ballots."""
    unquotable = sys.platform == "win32" and _UNQUOTABLE_ON_WINDOWS.search(name)
    click.get_current_context().meta[_SET] = str(number) if unquotable else name
    click.get_current_context().meta[_IS_SEAT] = is_seat


def leave_set() -> None:
    """Have the commands that are printed from here on name no set."""
    click.get_current_context().meta.pop(_SET, None)


def work_in_area(name: str | None) -> None:
    """Have the commands that are printed from here on name this area, or none."""
    click.get_current_context().meta[_AREA] = name


def area_in_hand() -> str | None:
    name: str | None = click.get_current_context().meta.get(_AREA)
    return name


def command(words: str, *, any_set: bool = False) -> str:
    """Return one of our commands, for the audit file, the set of ballots and the area in hand."""
    context = click.get_current_context()
    path, set_name = audit_path(), context.meta.get(_SET)
    source = context.find_root().get_parameter_source("db")
    # An address is printed without its password, so it must not override one that has it.
    exported = isinstance(path, DatabaseAddress) and source is click.ParameterSource.ENVIRONMENT
    implied = exported or source is click.ParameterSource.DEFAULT
    parts = ["audit"] if implied else ["audit", "--db", quote(path)]
    parts.append(words)
    name, *options = words.split()
    # A majority's rounds are planned and drawn for all its seats together.
    take_it = _TAKE_AN_AREA if context.meta.get(_IS_SEAT) else _TAKE_A_SET
    if set_name and name in take_it and not any_set and "--all" not in options:
        parts += ["--set", quote(set_name)]
    if (area := area_in_hand()) and name in _TAKE_AN_AREA:
        parts += ["--area", quote(area)]
    return f"`{' '.join(parts)}`"


def _spelt(use: Use) -> str:
    what: Field | Action = use.what
    words = f"{what.value} {quote(use.value)}" if use.value else what.value
    return f"--{words}" if isinstance(what, Field) else command(words)


def worded(advice: Advice) -> str:
    return advice.worded(_spelt)
