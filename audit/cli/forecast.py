"""The command that updates a forecast. It needs no audit file."""

from collections.abc import Sequence
from pathlib import Path

import click

from audit.cli.common import FILE, emit_json, json_option, say, say_aside, say_table
from audit.cli.shell import quote
from audit.reports import forecast_page as words
from audit.workflow.forecasting import parse_forecast
from audit.workflow.outputs import write_output
from audit.workflow.stan import sample_with_stan


@click.command()
@click.option("--mean", metavar="SHARE", required=True, help="The model's share, such as 52.4%.")
@click.option("--sd", metavar="SHARE", required=True, help="Its standard deviation, such as 4.1%.")
@click.option(
    "--poll",
    "polls",
    metavar="Y/N",
    multiple=True,
    required=True,
    help="Y of the N asked chose the candidate. May be repeated.",
)
@click.option("--stan", is_flag=True, help="Also sample the exact model with Stan (an extra).")
@click.option("--output", type=FILE, help="Write a page with the plots.")
@json_option
def forecast(
    mean: str, sd: str, polls: Sequence[str], stan: bool, output: Path | None, as_json: bool
) -> None:
    """Update a model's forecast of a vote share with polls.

    It gives the answer by the normal rule and by the exact binomial likelihood, side by side.

    \b
    Example:
      audit forecast --mean 0.524 --sd 0.041 --poll 190/400 --output forecast.html
    """
    parsed, sampled = parse_forecast(mean, sd, polls), None
    if stan:
        say_aside("Sampling with Stan. The first time, compiling takes a minute or so.")
        sampled = sample_with_stan(parsed)
    if output:
        write_output(output, words.render_forecast(parsed, sampled))
    if as_json:
        emit_json(words.forecast_summary(parsed, sampled))
        return
    say(f"From {words.grounds(parsed)}:")
    say(words.headline(parsed), bold=True)
    say_table(words.HEADINGS, words.answer_rows(parsed, sampled))
    if sampled:
        say(words.diagnostics(sampled))
    for note in (words.comparison(parsed), *words.cautions(parsed, sampled)):
        say(note)
    if output:
        say(f"Wrote {output}.")
    given = "".join(f" --poll {yes}/{asked}" for yes, asked in parsed.polls)
    prior = quote(f"{mean},{sd}")
    say("Next: to start an audit's estimate from this forecast, give `audit init` these options:")
    say(f"  --forecast {prior}{given}", wrap=False)
