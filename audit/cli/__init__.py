"""The `audit` command. A command's module is imported only when it runs, so each starts quickly."""

import gc
import os
from collections.abc import Iterator, Mapping
from importlib import import_module
from itertools import pairwise
from typing import Any, NamedTuple

import click
from click.shell_completion import CompletionItem

from audit.cli.common import printable, say_aside
from audit.cli.fitting import fitted
from audit.cli.shell import worded
from audit.cli.streams import lost_output, prepare_streams
from audit.errors import AuditError, Question
from audit.version import VERSION
from audit.workflow.locations import SCHEMES, location_of


class _Listed(NamedTuple):
    module: str
    summary: str


_SECTIONS = {
    "Start here": {
        "demo": _Listed("demo", "See a whole audit of a real result, on simulated ballots."),
        "session": _Listed("session.command", "Run the whole audit at a prompt."),
        "serve": _Listed("serving", "Run the whole audit in a browser."),
    },
    "An audit, step by step": {
        "init": _Listed("setting_up", "Set up an audit: the reported result, and the ballots."),
        "add": _Listed(
            "setting_up", "Add a contest that is on other ballots, such as another ward's."
        ),
        "plan": _Listed("planning", "Show how many ballots the next round needs."),
        "draw": _Listed("drawing", "Fix a round's size. Then give the dice, to pick its ballots."),
        "record": _Listed("recording", "Enter what the boards read."),
        "status": _Listed("status", "Show the verdict and the risk."),
        "correct": _Listed("correcting", "Put an entry right. The old one stays in the log."),
        "hand-count": _Listed("hand_count", "Start a full hand count, or enter its totals."),
    },
    "Where each area gives its own files": {
        "upload": _Listed("uploading", "Give one area's files, while the set-up is open."),
        "match": _Listed("uploading", "Say which contest an area's name for one means."),
        "freeze": _Listed("uploading", "End the set-up, once every area's files are in."),
    },
    "In a comparison audit": {
        "differences": _Listed("differences", "Show where the paper differs from the count."),
        "second-reading": _Listed("second_reading", "Enter a ballot or batch that was read again."),
    },
    "The record": {
        "report": _Listed("evidence", "Write the report, as one self-contained page."),
        "export": _Listed("evidence", "Write the files with which anyone can check the audit."),
        "verify": _Listed("verifying", "Check exported evidence, or the audit file, from scratch."),
        "claims": _Listed(
            "claims", "List what the audit checks, or export it for a ranked contest."
        ),
        "log": _Listed("evidence", "List every step that was taken, by its entry number."),
        "backup": _Listed("evidence", "Write a safe copy of the audit file."),
        "restore": _Listed("restoring", "Load an audit file into a database, or a new file."),
    },
    "Before an audit": {
        "forecast": _Listed("forecast", "Update a forecast of a vote share with polls."),
        "simulate": _Listed("simulate", "Show how often an audit would confirm, and how soon."),
    },
}
_LISTED = {name: listed for section in _SECTIONS.values() for name, listed in section.items()}
_ERROR = "Error: "  # Click puts it before a refusal.
_LONG_LIVED = ("session", "serve", "simulate", "plan")
_ONLY_PRINT = ("plan", "status", "verify", "claims", "log", "forecast", "simulate")


class _ImportedOnUse(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        module = import_module(f"audit.cli.{_LISTED[name].module}")
        command: click.Command = getattr(module, name.replace("-", "_"))
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_LISTED)

    def __len__(self) -> int:
        return len(_LISTED)


def _as_error(text: str) -> str:
    lines = printable(f"{_ERROR}{text}").split("\n")
    return "\n".join(fitted(line, err=True) for line in lines).removeprefix(_ERROR)


def _refusal(error: AuditError) -> str:
    return _as_error(worded(error.in_lines if isinstance(error, Question) else error.message))


class _LazyGroup(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            "".join(args).encode()
        except UnicodeError:
            ctx.fail(
                _as_error("That is not UTF-8 text. Set the terminal to UTF-8, and type it again.")
            )
        for before, word in pairwise(["", *args]):
            if word.startswith(SCHEMES) and before != "--db":  # An error would show its password.
                ctx.fail(
                    _as_error("A database's address goes after --db, and that before the command.")
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
        except AuditError as error:
            raise click.ClickException(_refusal(error)) from error
        except click.UsageError as error:
            raise click.UsageError(_as_error(error.format_message()), error.ctx) from error
        if why := lost_output():
            if ctx.invoked_subcommand in _ONLY_PRINT:
                raise click.ClickException(f"The output could not be written: {why}.")
            # A failure would tell a script to enter the same ballots again.
            say_aside(f"That is done, but the output could not be written: {why}.")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, each.summary) for name, each in section.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        commands = [
            CompletionItem(name, help=each.summary)
            for name, each in _LISTED.items()
            if name.startswith(incomplete)
        ]
        return commands + click.Command.shell_complete(self, ctx, incomplete)


@click.group(
    cls=_LazyGroup,
    commands=_ImportedOnUse(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "--db",
    type=click.Path(dir_okay=False, readable=False),
    default="audit.db",
    envvar="AUDIT_DB",
    show_default=True,
    show_envvar=True,
    help="The audit file, or a database: postgresql://USER@HOST/NAME.",
)
@click.version_option(VERSION, prog_name="audit")
@click.pass_context
def main(ctx: click.Context, db: str) -> None:
    """Check an election's outcome against a random sample of its paper ballots.

    Ballots are read in rounds. After each round, the audit works out the risk, which is lower the
    stronger the evidence is. Once the risk is within the risk limit, the outcome is confirmed.

    Each step ends by saying what to do next. For more about a command, add --help to it.

    \b
    Example:
      audit init --ballots 50000 --winner Labour
      audit record Labour=112 Other=88
      audit report --output report.html

    \b
    For Tab completion (also zsh_source and fish_source):
      eval "$(_AUDIT_COMPLETE=bash_source audit)"
    """
    ctx.obj = location_of(db)
    if ctx.invoked_subcommand in _LONG_LIVED:
        gc.enable()


def run() -> None:
    # Our arrays are small, and on a busy machine the spare threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    # A command keeps nearly all that it makes, so looking for cycles only costs time, at exit too.
    gc.disable()
    try:
        main(prog_name="audit", windows_expand_args=False)  # A name may hold * or ~.
    finally:
        gc.freeze()
