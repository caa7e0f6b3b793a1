"""Questions and single keys, from a terminal or from a pipe."""

import sys
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import click

from audit.cli.common import printable, say
from audit.cli.fitting import fitted, line_width
from audit.cli.shell import worded
from audit.errors import AuditError

T = TypeVar("T")
ENTER = "\n"
BACKSPACE = ("\x7f", "\b")
_LEAVING = ("q", "quit", ":q", ":quit")


class Leave(Exception):
    """The official has left, or the input has ended."""


def tell(refusal: AuditError | str) -> None:
    text = refusal if isinstance(refusal, str) else worded(refusal.message)
    for line in text.split("\n"):
        say(f"Not done: {line}")


@dataclass
class _OpenLine:
    """The line that a prompt has begun, on which its answer is shown."""

    length: int = 0

    def add(self, text: str) -> None:
        click.echo(text, nl=False)
        self.length += len(text)

    def begin(self, prompt: str) -> None:
        text = printable(prompt)
        shown = "\n".join(fitted(line.rstrip()) for line in text.split("\n"))
        above, line_break, last = shown.rpartition("\n")
        click.echo(above + line_break, nl=False)
        self.length = 0
        self.add(last + text[len(text.rstrip(" ")) :])

    def end(self, text: str) -> None:
        """Print the rest of the line, or a line below if there is no room for it."""
        if text and self.length + len(text) > line_width():
            say()
            text = f"  {text}"
        say(text)
        self.length = 0


open_line = _OpenLine()


def read_line(prompt: str) -> str:
    open_line.begin(prompt)
    line = sys.stdin.readline()
    if not line:
        raise Leave
    if not sys.stdin.isatty():
        open_line.end(line.strip())
    if "\N{REPLACEMENT CHARACTER}" in line:
        # To ask again would put every later line of a pipe on the wrong ballot.
        tell("That is not UTF-8 text. Set the terminal, or save the file, as UTF-8.")
        raise Leave
    return line.strip()


def unquoted(typed: str) -> str:
    """Quotes make a word stand for itself, as "Q" does for a candidate."""
    in_quotes = len(typed) > 2 and typed[0] == typed[-1] == '"' and typed.count('"') == 2
    return typed[1:-1] if in_quotes else typed


def ask(question: str, default: str = "") -> str:
    answer = read_line(f"{question}{default and f' [{default}]'}: ")
    if answer in _LEAVING:
        raise Leave
    if answer.lower() in _LEAVING and agree(f'Leave? Otherwise "{answer}" is your answer.'):
        raise Leave
    return "" if answer == "-" else unquoted(answer) or default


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
        if prompt:
            open_line.begin(prompt)
        key = click.getchar() if sys.platform == "win32" else sys.stdin.read(1)
    if key in ("", "\x04"):
        raise Leave
    return ENTER if key == "\r" else key


def read_key_or_words(prompt: str, keys: Container[str]) -> str:
    """Return one of these keys at once. Anything else starts a line, which Enter ends."""
    typed = read_key(prompt)
    if typed in keys or typed == ENTER or not sys.stdin.isatty():
        return typed
    open_line.add(printable(typed))
    # The line stays open even when it is rubbed out, so that one Backspace too many undoes nothing.
    while (key := read_key("")) != ENTER:
        if key not in BACKSPACE:
            typed += key
            open_line.add(printable(key))
        elif typed:
            typed = typed[:-1]
            click.echo("\b \b", nl=False)
    open_line.add("  ")
    return typed.rstrip() or ENTER
