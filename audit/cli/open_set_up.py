"""What an open set-up still waits for."""

from audit.cli.common import say, say_table
from audit.cli.shell import command
from audit.names import listed
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.freezing import names_to_match
from audit.workflow.setting_up.gathering import still_open


def say_what_is_awaited(file: AuditFile) -> None:
    late, unmatched = still_open(file.current()).late, names_to_match(file)
    if unmatched:
        rows = [(each.name, some_of(each.areas), each.choices[0]) for each in unmatched]
        say_table(("Name to match", "Used by", "Nearest contest"), rows, left=3)
    if late:
        say(f"There is no manifest yet from {listed(late)}.")
        say(f"Next: give each area's files with {command('upload --area NAME --manifest FILE')}.")
    elif unmatched:
        say(f"Next: say which contest each name is, with {command('match THEIRS=OURS')}.")
    else:
        say(f"Next: every area has a manifest. End the set-up with {command('freeze')}.")
