"""The command that loads a backup."""

from pathlib import Path

import click

from audit.cli.common import FILE, audit_path, say
from audit.cli.shell import command
from audit.cli.steps import say_fingerprint
from audit.workflow import restoring


@click.command()
@click.argument("backup", type=FILE, metavar="FILE")
def restore(backup: Path) -> None:
    """Load an audit file into an empty database, or into a new file.

    The file is checked first, and is left as it is. Its passphrases and sign-ins are not loaded.

    \b
    Example:
      audit restore after-round-1.db
      audit --db postgresql://audit@localhost/general restore after-round-1.db
    """
    audit = restoring.restore(backup, audit_path())
    say(f"Loaded {backup} into {audit_path()}. Boards and observers need new passphrases.")
    say_fingerprint(audit)
    say(f"Next: {command('status')}. Enter again whatever was entered after this backup was made.")
