"""What the prompt asks between rounds, for one set or for all of them."""

from collections.abc import Callable
from pathlib import Path

from audit.cli.common import say, say_once
from audit.cli.session.terminal import agree, tell
from audit.cli.shell import command
from audit.cli.steps import SEED_MEANS, say_fingerprint
from audit.errors import AuditError
from audit.ledger.rules.drawing import check_digits
from audit.ledger.rules.format_2 import check_dice
from audit.readers.amounts import parse_chance, parse_whole
from audit.wording import meanings
from audit.workflow import publishing
from audit.workflow.audit_file import AuditFile
from audit.workflow.seeding import digits_of


def beside(file: AuditFile, name: str) -> Path:
    return file.path.with_name(f"{file.path.stem}-{name}")


def say_ways_to_size(units: str, counted: str = "every ballot") -> None:
    say("How large should the next round be? Press Enter for the usual size, or type one of these:")
    say(f"  - a number of {units}")
    say("  - the chance that you want of finishing in that round, such as 90%")
    say(f"  - h, to count {counted} by hand instead")


def size_typed(typed: str) -> tuple[int | None, float | None]:
    """Return the size, or else the chance. With neither, the round has its usual size."""
    if "%" in typed:
        return None, parse_chance(typed)
    return (parse_whole(typed, "Size") if typed else None), None


def announce(file: AuditFile, what: str) -> None:
    say(f"Announce {what}, and read out the fingerprint.")
    say_fingerprint(file.current())
    say_once(meanings.FINGERPRINT)
    say(f"Then roll a ten-sided die at least 20 times, in public. {SEED_MEANS}")


def check_typed_seed(typed: str) -> None:
    """Refuse what cannot be a seed at once, before the questions that follow it."""
    check_digits(digits_of(typed))
    check_dice(digits_of(typed))


def read_back(seed: str) -> None:
    if not agree(f"Read it back: is the seed {seed}?"):
        raise AuditError("Type the digits again.")


def write_papers(file: AuditFile, name: str, write: Callable[[Path], object]) -> None:
    """Write a round's papers and its pull list. If one cannot be written, the other still is."""
    for suffix, what in ((".html", "papers to print"), (".csv", "pull list")):
        output = beside(file, f"{name}{suffix}")
        try:
            write(output)
            say(f"Wrote the {what} to {output}.")
        except AuditError as error:
            tell(error)


def write_report(file: AuditFile) -> None:
    output = beside(file, "report.html")
    publishing.write_report(file, output)
    say_fingerprint(file.current())
    say(f"Wrote the report to {output}. Open it in a browser.", bold=True)
    say(f"Next: write the files with which anyone can check it, with {command('export evidence')}.")
