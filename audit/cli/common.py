"""What the commands share: options, and printing."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

import click

from audit.advice import Advice
from audit.cli.fitting import fitted, table_lines
from audit.cli.shell import audit_path as audit_path
from audit.cli.shell import worded, work_in_area, work_on_set
from audit.errors import AuditError
from audit.names import fold, listed
from audit.readers.amounts import parse_whole
from audit.workflow.locations import Location, location_of

if TYPE_CHECKING:
    from audit.ledger.state import Audit, BallotSet
    from audit.workflow.audit_file import AuditFile

F = TypeVar("F", bound=Callable[..., Any])

# Users' text must not move the cursor, recolour the screen or reorder the line.
_UNSAFE = (
    *range(0x0A),
    *range(0x0B, 0x20),
    *range(0x7F, 0xA0),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),
)
_ESCAPES = {code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" for code in _UNSAFE}

_LONG_WORK = 0.4  # Seconds.


def printable(text: str) -> str:
    return text.translate(_ESCAPES)


def say(text: str | Advice = "", *, bold: bool = False, wrap: bool = True) -> None:
    """Print one line. A line break in it is a user's text, and is shown as such."""
    line = printable(text if isinstance(text, str) else worded(text)).replace("\n", "\\n")
    if wrap:
        line = fitted(line)
    click.echo(click.style(line, bold=True) if bold else line)


def say_once(explanation: str) -> None:
    """Print an explanation, unless this run of the command has already given it."""
    given = click.get_current_context().meta.setdefault("audit.explained", set())
    if explanation not in given:
        given.add(explanation)
        say(explanation)


def say_aside(text: str) -> None:
    """Print to the error stream, so that the output can still be JSON alone."""
    click.echo(fitted(printable(text), err=True), err=True)


def say_table(header: Sequence[str], rows: Sequence[Sequence[str]], *, left: int = 1) -> None:
    """Print columns, the first `left` of them flush left and the rest flush right."""
    cells = [[printable(cell).replace("\n", "\\n") for cell in row] for row in (header, *rows)]
    for line in table_lines(cells, left):
        click.echo(line)


def say_columns(columns: Mapping[str, Sequence[str]], *, left: int = 1) -> None:
    """Print a table that is given column by column, under its headings."""
    say_table(list(columns), list(zip(*columns.values(), strict=True)), left=left)


def emit_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback for (done, total). A bar shows on a terminal, once the work proves long."""
    start, bars = monotonic(), list[Any]()
    with ExitStack() as stack:

        def advance(done: int, total: int) -> None:
            if not bars and sys.stderr.isatty() and monotonic() - start > _LONG_WORK:
                bar = click.progressbar(length=total, label=label, file=sys.stderr)
                bars.append(stack.enter_context(bar))
            for bar in bars:
                bar.update(done - bar.pos)

        yield advance
        for bar in bars:
            bar.update((bar.length or 0) - bar.pos)


def open_audit(path: Location | None = None) -> "AuditFile":
    from audit.workflow.audit_file import AuditFile  # --help does without the database.

    return AuditFile(path or audit_path())


def work_on(audit: "Audit", ballot_set: "BallotSet") -> None:
    if len(audit.sets) > 1:
        work_on_set(ballot_set.name, ballot_set.number, is_seat=bool(audit.parliament))


def find_area(file: "AuditFile", typed: str | None) -> str | None:
    """Return the full name of the area that a command is for. Its advice will name that area."""
    if typed is None:
        return None
    work_in_area(name := file.current().find_area(typed).name)
    return name


def find_set(
    file: "AuditFile", name: str | None, contest: str | None = None, area: str | None = None
) -> "BallotSet":
    """Return the set of ballots that a command is for. Its advice will name that set."""
    audit = file.current()
    work_on(audit, ballot_set := audit.find_set(name, contest, area))
    return ballot_set


def only(options: Mapping[str, Any], allowed: Sequence[str], what: str) -> dict[str, Any]:
    """Return the options that go with `what`, and refuse any other that was given."""
    spelt = {each.name: each.opts[0] for each in click.get_current_context().command.params}
    if stray := [spelt[name] for name, given in options.items() if given and name not in allowed]:
        raise AuditError(f"{listed(stray)} cannot go with {what}.", "Leave that out.")
    return {name: options[name] for name in allowed}


def stated(given: bool, question: str) -> bool:
    """Return an official's statement: the option, else their answer. No answer is no."""
    try:
        return given or click.confirm(fitted(question, err=True), err=True)
    except click.Abort:
        click.echo(err=True)
        return False


def _count(text: str) -> int:
    try:
        if count := parse_whole(text, ""):
            return count
    except AuditError:
        pass
    raise ValueError(f'"{printable(text)}" is not a count. Give a whole number, 1 or more.')


def _complete_contest(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    try:
        sets = open_audit(location_of(ctx.find_root().params["db"] or "audit.db")).current().sets
    except AuditError:
        return []
    return [printable(n) for each in sets for n in each.contests if fold(n).startswith(fold(typed))]


def contest_option(help: str, *, multiple: bool = False) -> Callable[[F], F]:
    return click.option(
        "--contest",
        "contests" if multiple else "contest",
        metavar="NAME",
        multiple=multiple,
        shell_complete=_complete_contest,
        help=help,
    )


def stacked(*options: Callable[[F], F]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


COUNT = click.types.FuncParamType(_count)
COUNT.name = "N"
FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
ANY_PATH = click.Path(readable=False, path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
set_option = click.option(
    "--set", "set_name", metavar="NAME", help="Which set of ballots, if the audit has several."
)
area_option = click.option("--area", metavar="NAME", help="Which county, ward or constituency.")
by_option = click.option(
    "--by",
    metavar="NAME",
    envvar="AUDIT_BY",
    help="Who is acting, for the log. By default $AUDIT_BY, else the computer's user.",
)
