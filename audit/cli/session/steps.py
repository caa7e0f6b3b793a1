"""What the prompt asks between rounds, for one set or for all of them."""

from pathlib import Path

from audit.cli.common import say
from audit.cli.session.terminal import agree
from audit.cli.shell import command
from audit.cli.steps import say_fingerprint
from audit.errors import AuditError
from audit.workflow import publishing
from audit.workflow.audit_file import AuditFile


def beside(file: AuditFile, name: str) -> Path:
    return file.path.with_name(f"{file.path.stem}-{name}")


def announce(file: AuditFile, what: str) -> None:
    say(f"Announce {what}, and the fingerprint.")
    say_fingerprint(file.current())
    say("Then roll a ten-sided die at least 20 times, in public.")


def read_back(seed: str) -> None:
    if not agree(f"Read it back: is the seed {seed}?"):
        raise AuditError("Type the digits again.")


def write_report(file: AuditFile) -> None:
    output = beside(file, "report.html")
    publishing.write_report(file, output)
    say_fingerprint(file.current())
    say(f"Wrote the report to {output}. Open it in a browser.", bold=True)
    say(f"Next: publish the evidence, with {command('export evidence')}.")
