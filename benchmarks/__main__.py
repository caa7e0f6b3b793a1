"""Measures the program: `python -m benchmarks [PART ...]`. docs/figures.md gives the method."""

import compileall
import platform
from importlib import import_module
from os import cpu_count

import click

import audit

PARTS = (
    "python",
    "ballots",
    "ranked",
    "records",
    "peers",
    "steps",
    "commands",
    "features",
    "growth",
    "limits",
    "comparing",
    "web",
    "hosting",
    "comparison",
    "audits",
    "majority",
)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--quick", is_flag=True, help="Small inputs and one run each: a check, not a result.")
def main(parts: tuple[str, ...], quick: bool) -> None:
    click.echo(f"{platform.machine()}, {cpu_count()} cores, Python {platform.python_version()}")
    compileall.compile_dir(audit.__path__[0], quiet=1)  # As installing it does.
    for part in parts or PARTS:
        click.echo(f"\n{part.upper()}")
        for label, result in import_module(f"benchmarks.{part}").run(quick):
            click.echo(f"  {label:<62} {result}")


main()
