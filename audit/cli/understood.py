"""What set-up understood, at the terminal."""

from collections.abc import Sequence
from dataclasses import asdict

from audit.advice import Advice
from audit.cli.common import say, say_table
from audit.cli.majority import say_majority_set_up
from audit.cli.steps import IN_FULL, NOT_RANDOM
from audit.contests.contest import UNNAMED, Contest
from audit.contests.two_way import FLAT_PRIOR, prior_of
from audit.ledger.state import BallotSet
from audit.numerals import plural
from audit.reports.json_objects import Json
from audit.wording.majority import set_up_notes
from audit.wording.meanings import meaning_of_limit
from audit.wording.notes import notes_in_short
from audit.wording.outcomes import ballots_of, outcome_of, rule_of, show_margin
from audit.wording.records import what_is_compared
from audit.workflow.setting_up import Draft
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.comparing.designs import in_words
from audit.workflow.setting_up.comparing.reconciliation import Reconciliation

DIFFERENCES_SHOWN = 20


def say_draft(draft: Draft) -> None:
    if parliament := draft.ballot_set.parliament:
        say_majority_set_up(parliament)
        _say_notes(set_up_notes(parliament))
        return
    if draft.further:
        _say_sets(draft.sets)
        return
    say_set_up(draft.ballot_set)
    for each in draft.reconciliations:
        _say_reconciliation(each, in_full=len(draft.reconciliations) <= IN_FULL)
    if not draft.method.compares and (designs := draft.designs()):
        say("There is more than one way to audit this. To switch, set up a new audit file.")
        say("This is what the first round would take. A board is a team that reads ballots.")
        for sentence in in_words(designs):
            say(Advice("  - ", sentence))
        say()


def _say_sets(drafts: Sequence[Draft]) -> None:
    """Give each contest a line, and each note once."""
    sets = [each.ballot_set for each in drafts]
    areas = {name for each in sets for name in each.areas}
    where = f", in {plural(len(areas), 'area')}" if areas else ""
    say(f"{len(sets):,} sets of ballots{where}", bold=True)
    say("Each set has its own contests, and its own sample.")
    say(meaning_of_limit(sets[0].rule.limit))
    for method in dict.fromkeys(map(_method, sets)):
        say(method)
    _say_roles(sets)
    for each in sets:
        say()
        say(f"{each.number}. {each.name}: {ballots_of(each)}")
        if len(each.areas) > 1 or each.name not in each.areas:
            _say_areas(each)
        for contest in each.contests.values():
            role = "" if contest.name in each.targets else " (observed)"
            say(f"  {contest.name}{role}: {_reported(contest)}")
    say()
    for rule in dict.fromkeys(rule_of(c) for each in sets for c in each.contests.values()):
        say(rule)
    _say_notes(list(notes_in_short(sets)))
    for found in (found for each in drafts for found in each.reconciliations):
        _say_reconciliation(found, in_full=False)
    if not sets[0].seeded:
        say(NOT_RANDOM)
        say()


def _method(ballot_set: BallotSet) -> str:
    name = ballot_set.rule.method
    if ballot_set.compares:
        return f"Method: comparison ({name}). {what_is_compared(ballot_set)}"
    return f"Method: polling ({name}). A random sample of ballots is read, to see who leads in it."


def _say_roles(sets: Sequence[BallotSet]) -> None:
    if any(len(each.targets) < len(each.contests) for each in sets):
        say(
            'A contest marked "observed" is read on the same ballots, but the audit does not wait '
            "for it to be confirmed. The others are the audit's targets."
        )


def _say_areas(ballot_set: BallotSet) -> None:
    areas = ballot_set.set_up.areas
    if areas:
        say(f"  {plural(len(areas), 'area')}: {some_of([each.name for each in areas])}.")
    for each in areas if len(areas) > 1 else ():
        if each.cast not in (None, each.listed):
            say(f"  {each.name} lists {each.listed:,} ballots, and {each.cast:,} were cast there.")


def _say_notes(notes: Sequence[str]) -> None:
    if notes:
        say("Please check these points:")
        for note in notes:
            say(f"  - {note}")
        say()


def _say_prior(contest: Contest) -> None:
    if prior_of(contest) == FLAT_PRIOR:
        return
    named, others = prior_of(contest)
    say(
        f"For analysts: the estimate starts from a share of {named / (named + others):.1%} for "
        f"{contest.names[0]} (a beta prior of {named:g} and {others:g}). That never changes "
        "the risk."
    )


def _reported(contest: Contest) -> str:
    if contest.uncontested:
        return f"{outcome_of(contest)}. It is uncontested."
    margin = show_margin(contest)
    return f"{outcome_of(contest)}. Margin: {margin}." if margin else f"{outcome_of(contest)}."


def draft_summary(draft: Draft) -> Json:
    reconciliations = [
        asdict(each)
        | {
            "totals": [line._asdict() for line in each.totals],
            "differences": [line._asdict() for line in each.differences],
        }
        for one_set in draft.sets
        for each in one_set.reconciliations
    ]
    notes = dict.fromkeys(note for each in draft.sets for note in each.data.notes)
    return {"notes": list(notes), "reconciliations": reconciliations}


def _say_reconciliation(found: Reconciliation, *, in_full: bool) -> None:
    name = "This contest" if found.contest == UNNAMED else found.contest
    totals_agree = all(each.reported == each.counted for each in found.totals)
    if totals_agree and not found.differences:
        if in_full:
            say(f"{name}: the manifest, the count and the results agree in every batch.")
            say()
        return
    say(
        f"{name}: the count accounts for {found.recorded:,} of the {found.listed:,} "
        f"ballots. The results give a lead of {found.reported_lead:,.0f}. Allowing for what "
        f"does not agree, the audit starts from a lead of {found.lead:,.0f}."
    )
    if not in_full:
        return
    if not totals_agree:
        totals = [(each.name, f"{each.reported:,}", f"{each.counted:,}") for each in found.totals]
        say_table(("Candidate", "In the results", "In the count"), totals)
    rows = [
        (
            each.where,
            each.what,
            f"{each.listed:,}" if each.listed else "-",
            "-" if each.recorded is None else f"{each.recorded:,}",
            f"{each.lead:,.0f}",
            f"{each.ballots:,}",
        )
        for each in found.differences[:DIFFERENCES_SHOWN]
    ]
    if rows:
        header = (
            "Where",
            "Difference",
            "In the manifest",
            "In the count",
            "Lead lost",
            "More ballots to pull",
        )
        say_table(header, rows, left=2)
    if more := len(found.differences) + found.unlisted - len(rows):
        say(f"  And {more:,} more, none of which takes more from the lead than these.")
    say()


def say_set_up(ballot_set: BallotSet) -> None:
    say(f"{ballot_set.title}: {ballots_of(ballot_set)}", bold=True)
    _say_areas(ballot_set)
    say(meaning_of_limit(ballot_set.rule.limit))
    say(_method(ballot_set))
    _say_roles([ballot_set])
    for contest in ballot_set.contests.values():
        role = "" if contest.name in ballot_set.targets else " (observed)"
        outcome = _reported(contest)
        if len(ballot_set.contests) > IN_FULL:
            say(f"  {contest.title}{role}: {outcome}")
            continue
        say()
        say(f"{contest.title}{role}. {rule_of(contest)}")
        say(f"Reported: {outcome}")
        _say_prior(contest)
        if contest.reported:
            parties = {candidate.name: candidate.party for candidate in contest.candidates}
            ranked = sorted(contest.reported.items(), key=lambda item: -item[1])
            rows = [(n, parties.get(n, ""), f"{v:,}") for n, v in ranked if v or n in parties]
            votes = "First choices" if contest.rule.ranked else "Votes"
            say_table(("Candidate", "Party" if any(parties.values()) else "", votes), rows, left=2)
    say()
    _say_notes(ballot_set.set_up.notes)
    if not ballot_set.seeded:
        say(NOT_RANDOM)
        say()
