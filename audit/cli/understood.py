"""What set-up understood, at the terminal."""

from audit.cli.common import say, say_table
from audit.cli.steps import IN_FULL, NOT_RANDOM
from audit.ledger.state import BallotSet
from audit.numerals import show_limit
from audit.wording.outcomes import ballots_of, outcome_of, rule_of, show_margin


def say_set_up(ballot_set: BallotSet) -> None:
    rule = ballot_set.rule
    say(f"{ballot_set.name}: {ballots_of(ballot_set)}", bold=True)
    say(f"Risk limit {show_limit(rule.limit)}, by the {rule.method} method.")
    for contest in ballot_set.contests.values():
        role = "target" if contest.name in ballot_set.targets else "observed"
        margin = "" if contest.uncontested else show_margin(contest)
        outcome = f"{outcome_of(contest)}{margin and f'. Margin: {margin}'}."
        if contest.uncontested:
            outcome += " It is uncontested."
        if len(ballot_set.contests) > IN_FULL:
            say(f"  {contest.name} ({role}): {outcome}")
            continue
        say()
        say(f"{contest.name} ({role}). {rule_of(contest)}")
        say(f"Reported: {outcome}")
        if contest.reported:
            parties = {candidate.name: candidate.party for candidate in contest.candidates}
            ranked = sorted(contest.reported.items(), key=lambda item: -item[1])
            rows = [(n, parties.get(n, ""), f"{v:,}") for n, v in ranked if v or n in parties]
            say_table(
                ("Candidate", "Party" if any(parties.values()) else "", "Votes"), rows, left=2
            )
    say()
    if notes := ballot_set.set_up.notes:
        say("Set aside or assumed:")
        for note in notes:
            say(f"  {note}")
        say()
    if not ballot_set.seeded:
        say(NOT_RANDOM)
