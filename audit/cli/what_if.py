"""Commands that ask what to expect. They need no audit file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from audit.cli.common import COUNT, FILE, emit_json, json_option, progress, say, say_table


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
    from audit.reports import forecast_page as words
    from audit.workflow.forecasting import parse_forecast

    parsed, sampled = parse_forecast(mean, sd, polls), None
    if stan:
        from audit.workflow.stan import sample_with_stan

        click.echo("Sampling with Stan. The first time, compiling takes a minute or so.", err=True)
        sampled = sample_with_stan(parsed)
    if output:
        from audit.workflow.outputs import write_output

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
    say(f"Next: to make it an audit's prior, give `audit init` --forecast {mean},{sd}{given}")


@click.command()
@click.option("--ballots", type=COUNT, required=True, help="How many ballots there are.")
@click.option("--true", metavar="SHARE", required=True, help="The reported winner's true share.")
@click.option(
    "--reported",
    metavar="SHARE",
    help="The share reported. Where one is needed and none is given, it is the true share.",
)
@click.option(
    "--method",
    metavar="METHOD",
    default="beta-binomial",
    show_default=True,
    help="Or providence, bravo, or posterior (which does not limit the risk).",
)
@click.option("--risk-limit", metavar="SHARE", default="5%", show_default=True, help="At most 25%.")
@click.option("--every", type=COUNT, help="Look after every N ballots. The answer is then exact.")
@click.option(
    "--chance",
    metavar="SHARE",
    help="Or take committed rounds with this chance of finishing; by default 90%.",
)
@click.option("--max", "most", type=COUNT, help="Give up after N ballots.")
@click.option("--upset", metavar="SHARE", help="The posterior rule's threshold; by default 5%.")
@click.option("--prior", metavar="A,B", help="The posterior rule's prior; by default 1,1.")
@click.option("--output", type=FILE, help="Write a page that compares all the methods.")
@json_option
def simulate(output: Path | None, as_json: bool, **typed: Any) -> None:
    """Show how often an audit would confirm, and with how many ballots.

    The contest is two-way, and shares are of all the ballots.

    \b
    Example:
      audit simulate --ballots 50000 --true 53% --reported 55%
      audit simulate --ballots 20000 --true 50% --method posterior --max 2000
    """
    from audit.reports import simulation_page as words
    from audit.workflow.simulating import compare_methods, parse_scenario, run_scenario

    scenario = parse_scenario(**typed)
    with progress("Simulating") as advance:
        if output:
            run, *others = compare_methods(scenario, output, advance)
        else:
            run, others = run_scenario(scenario, advance), []
    if as_json:
        compared = {"others": list(map(words.simulation_summary, others))} if output else {}
        emit_json(words.simulation_summary(run) | compared)
        return
    say(words.setting_of(run.scenario))
    say(f"Method: {words.method_of(run.scenario)}.")
    say(words.headline(run), bold=True)
    say(words.accuracy(run.result))
    if scenario.method == "posterior":
        say(words.NOT_RISK_LIMITING)
    if output:
        say(f"Wrote {output}. Next: open it in a browser, to compare the methods.")
    else:
        say("Next: to compare the methods, add --output methods.html.")
