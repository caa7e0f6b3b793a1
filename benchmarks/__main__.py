"""Measures the program: `python -m benchmarks [PART ...]`. docs/figures.md gives the method."""

import platform
from importlib import import_module
from os import cpu_count

import click

PARTS = (
    "python",
    "ballots",
    "ranked",
    "records",
    "peers",
    "steps",
    "commands",
    "growth",
    "limits",
    "comparing",
    "web",
    "hosting",
    "comparison",
    "audits",
)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--quick", is_flag=True, help="Small inputs and one run each: a check, not a result.")
def main(parts: tuple[str, ...], quick: bool) -> None:
    click.echo(f"{platform.machine()}, {cpu_count()} cores, Python {platform.python_version()}")
    for part in parts or PARTS:
        click.echo(f"\n{part.upper()}")
        for label, result in import_module(f"benchmarks.{part}").run(quick):
            click.echo(f"  {label:<62} {result}")


main()
