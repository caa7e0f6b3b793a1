"""How a ranked contest, a party list or a runoff was decided, and what the audit checks of it."""

from collections.abc import Mapping
from fractions import Fraction

from audit.cli.common import say, say_table
from audit.cli.shell import command, quote
from audit.contests.claims import Claim, Share
from audit.contests.contest import Contest
from audit.contests.instant_runoff import rounds_of
from audit.contests.party_list import seats_of
from audit.contests.runoff import Runoff
from audit.findings.figures import Figures
from audit.numerals import plural, show_risk


def _say_rounds(contest: Contest, title: str) -> None:
    rounds = rounds_of(contest)
    say(f"The stages of the instant runoff, {title}:")
    for number, each in enumerate(rounds, 1):
        votes = ", ".join(f"{name} {votes:,}" for name, votes in each.votes)
        out = f" {each.out} is out." if number < len(rounds) else ""
        say(f"  {number}. {votes}.{out}")


def _say_seats(contest: Contest, seats: dict[str, int], title: str) -> None:
    votes = contest.reported or {}
    say(f"The seats, {title}:")
    rows = [(party, f"{votes[party]:,}", f"{won:,}") for party, won in seats.items()]
    say_table(("Party", "Votes", "Seats"), rows)


def _leads(contest: Contest) -> dict[Claim, Fraction]:
    return {
        claim: contest.rule.lead(claim, *claim.reported)
        for claim in contest.claims
        if claim.reported is not None
    }


def _lead_in_words(claim: Claim, lead: Fraction) -> str:
    votes = plural(round(lead), "vote")
    if isinstance(claim, Share):
        return f"The reported total is {votes} {'above' if claim.over else 'below'} that share."
    return f"The reported lead is {votes}."


def say_claims(contest: Contest, risks: Mapping[Claim, float], most: int | None = None) -> None:
    """Print what must be true for the reported outcome to be right, the closest first."""
    leads = _leads(contest)
    for claim in sorted(contest.claims, key=lambda claim: leads.get(claim, 0))[:most]:
        parts = [contest.rule.sentence(contest, claim)]
        if claim in leads:
            parts.append(_lead_in_words(claim, leads[claim]))
        if claim in risks:
            parts.append(f"Its risk is {show_risk(risks[claim])}.")
        say(f"  - {' '.join(parts)}")


def say_kind(figures: Figures) -> None:
    """Print nothing where the most votes simply win."""
    count = figures.full_count
    contest, title = (count.counted, "as counted") if count else (figures.contest, "as reported")
    if contest.rule.ranked:
        _say_rounds(contest, title)
    elif (seats := seats_of(contest)) is not None:
        _say_seats(contest, seats, title)
    elif not isinstance(contest.rule, Runoff):
        return
    if figures.counting_by_hand or count or not contest.claims:
        return
    if len(contest.claims) == 1:
        say("The result is right if this claim is true, so that is what the audit checks:")
    else:
        every = command(f"claims --contest {quote(contest.name)}")
        say(
            f"The audit checks {len(contest.claims):,} claims, which together make the result "
            f"right. To list them all, run {every}. This one has the smallest lead:"
        )
    say_claims(contest, risks={}, most=1)  # A second risk here would be quoted for the contest's.
