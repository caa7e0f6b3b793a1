"""What set-up understood, at the terminal."""

from dataclasses import asdict

from audit.advice import Advice
from audit.cli.common import say, say_table
from audit.cli.steps import IN_FULL, NOT_RANDOM
from audit.ledger.state import BallotSet
from audit.numerals import show_limit
from audit.reports.json_objects import Json
from audit.wording.outcomes import ballots_of, outcome_of, rule_of, show_margin
from audit.wording.records import what_is_compared
from audit.workflow.setting_up import Draft
from audit.workflow.setting_up.comparing.designs import in_words
from audit.workflow.setting_up.comparing.reconciliation import Reconciliation

_DIFFERENCES_SHOWN = 20


def say_draft(draft: Draft) -> None:
    say_set_up(draft.ballot_set)
    for each in draft.reconciliations:
        _say_reconciliation(each, in_full=len(draft.reconciliations) <= IN_FULL)
    if designs := draft.designs():
        say("The first round, by each design. To take another, set up a new audit file.")
        for sentence in in_words(designs):
            say(Advice("  ", sentence))
        say()


def draft_summary(draft: Draft) -> Json:
    reconciliations = [
        asdict(each)
        | {
            "totals": [line._asdict() for line in each.totals],
            "differences": [line._asdict() for line in each.differences],
        }
        for each in draft.reconciliations
    ]
    return {"notes": draft.data.notes, "reconciliations": reconciliations}


def _say_reconciliation(found: Reconciliation, *, in_full: bool) -> None:
    totals_agree = all(each.reported == each.counted for each in found.totals)
    if totals_agree and not found.differences:
        if in_full:
            say(f"{found.contest}: the manifest, the count and the results agree in every batch.")
            say()
        return
    say(
        f"{found.contest}: the count accounts for {found.recorded:,} of the {found.listed:,} "
        f"ballots. The results give a lead of {found.reported_lead:,.0f}, and the audit starts "
        f"from {found.lead:,.0f}."
    )
    if not in_full:
        return
    if not totals_agree:
        totals = [(each.name, f"{each.reported:,}", f"{each.counted:,}") for each in found.totals]
        say_table(("Candidate", "Results", "Count"), totals)
    rows = [
        (
            each.where,
            each.what,
            f"{each.listed:,}" if each.listed else "-",
            "-" if each.recorded is None else f"{each.recorded:,}",
            f"{each.lead:,.0f}",
            f"{each.ballots:,}",
        )
        for each in found.differences[:_DIFFERENCES_SHOWN]
    ]
    if rows:
        header = ("Where", "Difference", "Manifest", "Count", "Lead lost", "More to pull")
        say_table(header, rows, left=2)
    if more := len(found.differences) + found.unlisted - len(rows):
        say(f"  And {more:,} more, none of which costs more than these.")
    say()


def say_set_up(ballot_set: BallotSet) -> None:
    rule = ballot_set.rule
    say(f"{ballot_set.name}: {ballots_of(ballot_set)}", bold=True)
    say(f"Risk limit {show_limit(rule.limit)}, by the {rule.method} method.")
    if ballot_set.compares:
        say(what_is_compared(ballot_set))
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
