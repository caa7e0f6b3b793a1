"""The `audit` command. Each command imports its workflow when it runs, which keeps --help quick."""

import gc
from pathlib import Path
from typing import Any

import click

from audit.cli import drawing, evidence, recording, serving, setting_up, what_if
from audit.cli.common import printable
from audit.errors import AuditError
from audit.version import VERSION

_SECTIONS: dict[str, list[click.Command]] = {
    "Start here": [setting_up.demo, setting_up.session, serving.serve],
    "An audit, step by step": [
        setting_up.init,
        setting_up.add,
        drawing.plan,
        drawing.draw,
        recording.record,
        recording.status,
        recording.correct,
        recording.hand_count,
    ],
    "The record": [
        evidence.report,
        evidence.export,
        evidence.verify,
        evidence.log,
        evidence.backup,
    ],
    "Before an audit": [what_if.forecast, what_if.simulate],
}
_LONG_LIVED = ("session", "serve", "simulate", "plan")


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            "".join(args).encode()
        except UnicodeError:
            ctx.fail("That is not UTF-8 text. Set the terminal to UTF-8, and type it again.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except AuditError as error:
            raise click.ClickException(printable(str(error))) from error

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(str(c.name), c.get_short_help_str(70)) for c in commands])


@click.group(
    cls=_Commands,
    commands=[command for commands in _SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "--db",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    default="audit.db",
    envvar="AUDIT_DB",
    show_default=True,
    show_envvar=True,
    help="The audit file.",
)
@click.version_option(VERSION, prog_name="audit")
@click.pass_context
def main(ctx: click.Context, db: Path) -> None:
    """Check an election's outcome against a random sample of its paper ballots.

    \b
    Example:
      audit init --ballots 50000 --winner Labour
      audit record Labour=112 Other=88
      audit report --output report.html

    \b
    For Tab completion (also zsh_source and fish_source):
      eval "$(_AUDIT_COMPLETE=bash_source audit)"
    """
    ctx.obj = db
    if ctx.invoked_subcommand in _LONG_LIVED:
        gc.enable()


def run() -> None:
    # A command keeps nearly all that it makes, so looking for cycles only costs time, at exit too.
    gc.disable()
    try:
        main(prog_name="audit")
    finally:
        gc.freeze()
