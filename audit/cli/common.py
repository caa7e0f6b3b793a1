"""What the commands share: options, and printing."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from audit.errors import AuditError

if TYPE_CHECKING:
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


def printable(text: str) -> str:
    return text.translate(_ESCAPES)


def say(text: str = "", *, bold: bool = False, wrap: bool = True) -> None:
    """Print one line. A line break in it is a user's text, and is shown as such."""
    line = printable(text).replace("\n", "\\n")
    if wrap and sys.stdout.isatty():
        from shutil import get_terminal_size
        from textwrap import fill

        width = min(get_terminal_size().columns, 100) - 1
        line = fill(line, width, break_long_words=False, break_on_hyphens=False)
    click.echo(click.style(line, bold=True) if bold else line)


def say_table(header: Sequence[str], rows: Sequence[Sequence[str]], *, left: int = 1) -> None:
    """Print columns, the first `left` of them flush left and the rest flush right."""
    cells = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c.ljust(widths[i]) if i < left else c.rjust(widths[i]) for i, c in enumerate(row))
        say(("  " + "  ".join(padded)).rstrip(), wrap=False)


def emit_json(value: object) -> None:
    import json

    click.echo(json.dumps(value, allow_nan=False))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a callback for (done, total). A bar shows on a terminal, once the work proves long."""
    from time import monotonic

    start, bars = monotonic(), list[Any]()
    with ExitStack() as stack:

        def advance(done: int, total: int) -> None:
            if not bars and sys.stderr.isatty() and monotonic() - start > 0.4:
                bar = click.progressbar(length=total, label=label, file=sys.stderr)
                bars.append(stack.enter_context(bar))
            for bar in bars:
                bar.update(done - bar.pos)

        yield advance
        for bar in bars:
            bar.update((bar.length or 0) - bar.pos)


def open_audit() -> "AuditFile":
    from audit.workflow.audit_file import AuditFile

    return AuditFile(audit_path())


def audit_path() -> Path:
    path: Path = click.get_current_context().obj
    return path


def stated(given: bool, question: str) -> bool:
    """Return an official's statement: the option, else their answer. No answer is no."""
    try:
        return given or click.confirm(question, err=True)
    except click.Abort:
        click.echo(err=True)
        return False


def _count(text: str) -> int:
    from audit.readers.amounts import parse_whole

    try:
        if count := parse_whole(text, ""):
            return count
    except AuditError:
        pass
    raise ValueError(f'"{printable(text)}" is not a count. Give a whole number, 1 or more.')


def _complete_contest(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from audit.names import fold
    from audit.workflow.audit_file import AuditFile

    try:
        sets = AuditFile(Path(ctx.find_root().params["db"] or "audit.db")).current().sets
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
set_option = click.option("--set", "set_name", metavar="NAME", help="Which set of ballots.")
by_option = click.option(
    "--by",
    metavar="NAME",
    envvar="AUDIT_BY",
    help="Who is acting, for the log. By default $AUDIT_BY, else the computer's user.",
)
