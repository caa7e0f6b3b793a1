"""What the prompt asks between rounds, for one set or for all of them."""

from pathlib import Path

from audit.cli.common import say, say_once
from audit.cli.session.terminal import agree
from audit.cli.shell import command
from audit.cli.steps import SEED_MEANS, say_fingerprint
from audit.errors import AuditError
from audit.wording import meanings
from audit.workflow import publishing
from audit.workflow.audit_file import AuditFile


def beside(file: AuditFile, name: str) -> Path:
    return file.path.with_name(f"{file.path.stem}-{name}")


def say_ways_to_size(units: str) -> None:
    say("How large should the next round be? Press Enter for the usual size, or type one of these:")
    say(f"  - a number of {units}")
    say("  - the chance that you want of finishing in that round, such as 90%")
    say("  - h, to count every ballot by hand instead")


def announce(file: AuditFile, what: str) -> None:
    say(f"Announce {what}, and read out the fingerprint.")
    say_fingerprint(file.current())
    say_once(meanings.FINGERPRINT)
    say(f"Then roll a ten-sided die at least 20 times, in public. {SEED_MEANS}")


def read_back(seed: str) -> None:
    if not agree(f"Read it back: is the seed {seed}?"):
        raise AuditError("Type the digits again.")


def write_report(file: AuditFile) -> None:
    output = beside(file, "report.html")
    publishing.write_report(file, output)
    say_fingerprint(file.current())
    say(f"Wrote the report to {output}. Open it in a browser.", bold=True)
    say(f"Next: write the files with which anyone can check it, with {command('export evidence')}.")
