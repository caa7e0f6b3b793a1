"""An audit's figures at the terminal."""

from collections.abc import Sequence

from audit.cli.common import say, say_once, say_table, work_on
from audit.cli.estimates import candidate_heading, say_estimate
from audit.cli.kinds import say_kind
from audit.cli.majority import say_majority_status
from audit.cli.majority_draws import say_majority_next
from audit.cli.shell import area_in_hand, command
from audit.cli.steps import IN_FULL, say_fingerprint, say_progress, say_step
from audit.contests.counts import CountOutcome
from audit.findings.differences import differences_of
from audit.findings.figures import Figures, figures_of
from audit.findings.planning import plan_for
from audit.findings.plans import Option, Plan
from audit.ledger.state import Audit, BallotSet
from audit.names import listed
from audit.numerals import show_chance, show_hours, show_risk
from audit.wording import meanings
from audit.wording.flags import flags_of
from audit.wording.outcomes import ballots_of
from audit.wording.verdicts import label_of, verdict_of
from audit.workflow.next_steps import Step, goes_by_area, next_step, step_for_all

_BASES = {
    "reported": "Chance if the reported result is right",
    "assumed": "Chance if the shares are as assumed",
}
_SO_FAR = "Chance going by the sample so far"
_UNFIXED = "Chance if the size is not fixed first"


def _only_counts_are_left(figures: Sequence[Figures]) -> bool:
    return {next_step(each.ballot_set, [each]) for each in figures} == {Step.HAND_COUNT}


def say_next_by_figures(
    audit: Audit, ballot_set: BallotSet, figures: Sequence[Figures] = ()
) -> None:
    if audit.parliament:
        say_majority_next(audit)
        return
    if goes_by_area(audit) and area_in_hand() and _only_counts_are_left(figures):
        say_step(audit, figures[0].ballot_set, Step.HAND_COUNT)
        return
    if goes_by_area(audit):
        say_step(audit, *step_for_all(audit, figures))
        return
    own = [each for each in figures if each.ballot_set is ballot_set]
    if len(own) < len(ballot_set.contests):
        own = figures_of(ballot_set)
    say_step(audit, ballot_set, next_step(ballot_set, own))


def is_better_counted(plan: Plan, ballot_set: BallotSet) -> bool:
    """Whether a lone contest is between rounds, and a hand count is only the advice."""
    if ballot_set.open_round or ballot_set.shares_areas:
        return False
    return plan.advice == "hand-count" and bool(plan.options)


def say_count_or_sample() -> None:
    count, draw = command("hand-count"), command("draw")
    say(f"Next: start the count with {count}. To sample instead, run {draw}.")


def _cells(plan: Plan, option: Option, *, sampled: bool) -> dict[str, str]:
    """Return one size's row of a plan, by heading. A figure that it lacks has no column."""
    compares = option.misread_chance is not None
    basis = "Chance if the count is right" if compares else _BASES.get(plan.basis, "")
    chances = {
        basis: option.chance,
        "Chance if a few were misread": option.misread_chance,
    }
    if sampled:
        chances[_SO_FAR] = option.posterior_chance
    elif option.chance is None:
        chances["Chance with nothing known yet"] = option.posterior_chance
    chances[_UNFIXED] = option.uncommitted_chance
    size = {"Ballots": f"{option.size:,}"}
    if option.batch_ballots is not None:
        size = {"Batches": f"{option.size:,}", "Ballots in them": f"about {option.ballots:,}"}
    shown = {title: show_chance(chance) for title, chance in chances.items() if chance is not None}
    return size | shown | {"Work for one board": show_hours(option.hours)}


def say_plan(plan: Plan, *, sampled: bool = False) -> None:
    if plan.options and plan.advice != "done":
        say_once(
            "Each row is a size that the next round could have, with the chance that it finishes "
            "the audit. A board is a team that fetches and reads ballots."
        )
        by_size = {option.size: option for option in plan.options}  # One may meet several chances.
        rows = [_cells(plan, option, sampled=sampled) for option in by_size.values()]
        say_table(list(rows[0]), [list(row.values()) for row in rows], left=0)
    for note in plan.notes:
        say(note)


def _say_count(count: CountOutcome) -> None:
    """A count of every ballot leaves nothing to estimate."""
    reported = count.contest.reported
    rows = [
        (name, f"{reported.get(name, 0):,}" if reported else "-", f"{votes:,}")
        for name, votes in sorted(count.votes.items(), key=lambda item: -item[1])
    ]
    say_table((candidate_heading(count.contest), "Reported", "Counted"), rows)


def say_flags(figures: Figures, *, named: bool = False) -> None:
    for flag in flags_of(figures):
        say(f"Note on {figures.contest.title}: {flag}" if named else f"Note: {flag}")


def _needs_a_round(figures: Figures) -> bool:
    return figures.verdict == "continue" and figures.target and not figures.ballot_set.open_round


def _say_details(figures: Figures, *, at_prompt: bool) -> None:
    by_sample = figures.sampled and not (figures.full_count or figures.counting_by_hand)
    if by_sample:
        say_once(meanings.RISK)
    if any(differences_of(figures)):
        say(f"To see what differed, run {command('differences')}.")
    say_kind(figures)
    if figures.full_count:
        _say_count(figures.full_count)
    if _needs_a_round(figures):
        say()
        say("The next round", bold=True)
        say_plan(plan_for(figures, always_fixed=at_prompt), sampled=bool(figures.sampled))
    if by_sample:
        say_estimate(figures)


def _title(figures: Figures) -> str:
    return figures.contest.title + ("" if figures.target else " (observed)")


def say_contest(figures: Figures, *, in_full: bool = True, at_prompt: bool = False) -> None:
    title = _title(figures)
    if not in_full:
        say(f"{title}. {verdict_of(figures)}")
        say_flags(figures)
        return
    say(title, bold=True)
    say(verdict_of(figures))
    say_flags(figures)
    _say_details(figures, at_prompt=at_prompt)
    say()


def _contest_row(figures: Figures) -> tuple[str, ...]:
    sampled = figures.sampled and figures.risk is not None and not figures.counting_by_hand
    return (
        _title(figures),
        listed(figures.contest.winners),
        label_of(figures) + (", with a note below" if flags_of(figures) else ""),
        f"{figures.sampled:,}",
        show_risk(figures.assessment.risk) if sampled else "-",
    )


def say_contests(figures: Sequence[Figures]) -> None:
    header = ("Contest", "Reported winners", "Verdict", "Sampled", "Risk")
    say_table(header, list(map(_contest_row, figures)), left=3)
    say()


def _advises_a_count(figures: Sequence[Figures]) -> bool:
    if len(figures) > 1 or not _needs_a_round(figures[0]):
        return False
    return is_better_counted(plan_for(figures[0], in_full=False), figures[0].ballot_set)


def say_status(audit: Audit, figures: Sequence[Figures]) -> None:
    if audit.parliament:
        say_majority_status(audit)
        return
    by_set: dict[BallotSet, list[Figures]] = {}
    for each in figures:
        by_set.setdefault(each.ballot_set, []).append(each)
    for ballot_set, own in by_set.items():
        work_on(audit, ballot_set)
        needs_naming = len(audit.sets) > 1 and list(ballot_set.contests) != [ballot_set.name]
        if needs_naming or ballot_set.ballots_cast not in (None, ballot_set.listed_ballots):
            say(f"Set {ballot_set.number}, {ballot_set.title}: {ballots_of(ballot_set)}")
        for each in own:
            say_contest(each, in_full=len(figures) <= IN_FULL)
        if ballot_set.open_round:
            say_progress(ballot_set)
            if len(by_set) > 1:
                say()
    if len(figures) > IN_FULL:
        say()
        if any(each.sampled for each in figures):
            say_once(meanings.RISK)
        say(f"For more about one of these contests, run {command('status --contest NAME')}.")
    say_fingerprint(audit)
    if goes_by_area(audit) or not figures:
        say_next_by_figures(audit, audit.sets[0], figures)
        return
    if _advises_a_count(figures):
        say_count_or_sample()
        return
    busy = (each for each, own in by_set.items() if next_step(each, own) is not Step.REPORT)
    unfinished = next(busy, None)
    if unfinished is None and len(by_set) < len(audit.sets):
        say(f"Next: see the other sets of ballots, with {command('status')}.")
    else:
        say_next_by_figures(audit, unfinished or figures[0].ballot_set, figures)


def say_set_status(audit: Audit, sets: Sequence[BallotSet]) -> None:
    say_status(audit, [figures for each in sets for figures in figures_of(each)])
