"""The posterior at the terminal, set apart so that nobody quotes it for the risk."""

from audit.cli.common import say, say_columns
from audit.contests.contest import Contest
from audit.findings.figures import Figures
from audit.numerals import show_chance


def candidate_heading(contest: Contest) -> str:
    return "First choice" if contest.rule.ranked else "Candidate"


def _say_apart() -> None:
    say()
    say("For analysts: an estimate from the sample (the posterior)", bold=True)
    say("  This decides nothing, and is not the figure to quote.")


def _say_totals(figures: Figures) -> None:
    beliefs, reported = figures.beliefs, figures.contest.reported
    totals = beliefs.totals.values()
    columns = {candidate_heading(figures.contest): list(beliefs.totals)}
    if reported:
        columns["Reported"] = [f"{reported[name]:,}" for name in beliefs.totals]
    columns["In the sample"] = [f"{each.sampled:,}" for each in totals]
    columns["Estimated total"] = [f"{each.mean:,.0f}" for each in totals]
    columns["95% interval"] = [f"{each.low:,} to {each.high:,}" for each in totals]
    if beliefs.upset_probability is not None:
        columns["Chance of winning"] = [
            "-" if each.win_probability is None else show_chance(each.win_probability)
            for each in totals
        ]
    say_columns(columns)
    if beliefs.upset_probability is not None:
        upset = show_chance(beliefs.upset_probability)
        say(f"  On this estimate, the chance of an upset is {upset}. That is not the risk.")


def _say_recorded(figures: Figures) -> None:
    for name, posterior in figures.recorded_posteriors.items():
        low, high = posterior.interval(0.95)
        say(
            f"  Of the {posterior.ballots:,} ballots counted for {name}, an estimated "
            f"{posterior.mean():,.0f} are really marked so (95% interval: {low:,} to {high:,})."
        )
    say("  A small sample gives a low estimate, even when every ballot in it was counted rightly.")


def say_estimate(figures: Figures) -> None:
    if not figures.ballot_set.compares:
        _say_apart()
        _say_totals(figures)
    elif figures.recorded_posteriors:
        _say_apart()
        _say_recorded(figures)
