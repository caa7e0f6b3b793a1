"""Questions and single keys, from a terminal or from a pipe."""

import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import click

from audit.cli.common import printable, say
from audit.errors import AuditError

T = TypeVar("T")
ENTER = "\n"
BACKSPACE = ("\x7f", "\b")


class Leave(Exception):
    """The official has left, or the input has ended."""


def tell(error: AuditError) -> None:
    for line in str(error).split("\n"):
        say(f"Not done: {line}")


def read_line(prompt: str) -> str:
    click.echo(printable(prompt), nl=False)
    line = sys.stdin.readline()
    if not line:
        raise Leave
    if not sys.stdin.isatty():
        say(line.strip())
    return line.strip()


def ask(question: str, default: str = "") -> str:
    answer = read_line(f"{question}{default and f' [{default}]'}: ")
    if answer.lower() in ("q", "quit"):
        raise Leave
    return "" if answer == "-" else answer or default


def ask_until(question: str, use: Callable[[str], T], default: str = "") -> T:
    """Ask again for as long as the answer is refused."""
    while True:
        try:
            return use(ask(question, default))
        except AuditError as error:
            tell(error)


def agree(question: str) -> bool:
    while (answer := ask(f"{question} (y/n)").lower()) not in ("y", "yes", "n", "no"):
        say("Answer y or n, or q to leave.")
    return answer.startswith("y")


def path_of(typed: str) -> Path:
    """Dragging a file to a terminal puts quotes round its name."""
    return Path(typed.strip("'\"")).expanduser()


@contextmanager
def _unbuffered() -> Iterator[None]:
    # click.getchar drops keys pressed while an entry is being saved, which would shift every
    # later reading on to the wrong ballot.
    if sys.platform == "win32":
        yield
    else:
        import termios
        import tty

        before = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        try:
            yield
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


def read_key(prompt: str) -> str:
    """Return one key. From a pipe, a whole line stands for it."""
    if not sys.stdin.isatty():
        return read_line(prompt) or ENTER
    with _unbuffered():
        click.echo(printable(prompt), nl=False)
        key = click.getchar() if sys.platform == "win32" else sys.stdin.read(1)
    if key in ("", "\x04"):
        raise Leave
    return ENTER if key == "\r" else key


def read_key_or_words(prompt: str, keys: Container[str]) -> str:
    """Return one of these keys at once. Anything else starts a line, which Enter ends."""
    typed = read_key(prompt)
    if typed in keys or typed == ENTER or not sys.stdin.isatty():
        return typed
    echo = typed
    while typed and (key := read_key(echo)) != ENTER:
        typed, echo = (typed[:-1], "") if key in BACKSPACE else (typed + key, key)
        click.echo("\b \b" * (key in BACKSPACE), nl=False)
    click.echo("  " if typed else "\r", nl=False)
    return typed.strip() or ENTER
