"""The verdict in words, the same at the terminal, in the browser and in the report."""

from audit.contests.contest import WRITE_IN
from audit.contests.counts import CountOutcome
from audit.contests.instant_runoff import rounds_of
from audit.findings.differences import differences_of
from audit.findings.figures import Figures
from audit.findings.verdict import Verdict
from audit.names import listed
from audit.numerals import plural, show_limit, show_risk
from audit.wording.outcomes import claim_of, outcome_of, unit_names, units_of

LABELS: dict[Verdict, str] = {
    "continue": "Not yet confirmed",
    "confirmed": "Confirmed",
    "hand-count": "Hand count",
    "not-confirmed": "Not confirmed",
    "uncontested": "Uncontested",
}
VERIFIED = (
    "This rests on the official's statement that the valid and rejected papers add up to the "
    "verification total."
)


def label_of(figures: Figures) -> str:
    if figures.ballot_set.parliament and not figures.counting_by_hand:
        return "Not audited by itself"
    by_chance = figures.full_count is None
    if figures.verdict == "confirmed" and by_chance and figures.ballot_set.unseeded:
        return "Confirmed, if the sample was random"
    return LABELS[figures.verdict]


def verdict_of(figures: Figures) -> str:
    """Return sentences that a returning officer can read aloud."""
    outcome, label = outcome_of(figures.contest), label_of(figures)
    if figures.verdict in ("confirmed", "uncontested"):
        return f"{label}: {outcome}. {_grounds(figures)}{_statement(figures)}"
    return f"{label}: the reported result is that {outcome}. {_grounds(figures)}"


def _statement(figures: Figures) -> str:
    if figures.comparison and figures.ballot_set.basis.verified:
        return f" {VERIFIED}"
    return ""


def _grounds(figures: Figures) -> str:
    if figures.verdict == "uncontested":
        return "There are no more candidates than seats, so there is nothing to audit."
    if count := figures.hand_count:
        ballots = plural(count.count.ballots, "ballot")
        return " ".join(
            [f"A full hand count of {ballots} gives {_leaders(count)}.", *_shown(count)]
        )
    if figures.counting_by_hand:
        awaited = figures.ballot_set.counts_awaited(figures.contest.name)
        begun = len(awaited) < len(figures.ballot_set.areas)
        rest = f" It waits for {listed(awaited)}." if begun else ""
        return f"A full hand count has started, and only its totals can decide now.{rest}"
    if figures.unreconciled:
        return (
            f"In round {figures.unreconciled[0].number} another contest has more ballots not "
            "found than this one. Correct the entries so that they agree."
        )
    if parliament := figures.ballot_set.parliament:
        return (
            f"The audit tests whether {claim_of(parliament.set_up)}, and confirms no single seat. "
            f"It has read {plural(figures.sampled, 'ballot')} here."
        )
    if count := figures.full_count:
        read = f"All {figures.contest.ballots:,} ballots have been read, and the count"
        if count.confirmed and figures.verdict != "confirmed":
            return f"{read} gives that result. To confirm it, enter the totals as a hand count."
        if count.confirmed:
            return f"{read} bears it out."
        return " ".join([f"{read} does not bear it out: {_leaders(count)}.", *_shown(count)])
    if figures.reported_tie:
        return (
            "No sample can confirm a result that is exactly on the line between winning and "
            "losing. Count it by hand."
        )
    return _sample_grounds(figures)


def _sample_grounds(figures: Figures) -> str:
    assessment, ballot_set = figures.assessment, figures.ballot_set
    rule = ballot_set.rule
    limit = show_limit(rule.limit)
    if not figures.sampled:
        return f"No round has closed yet. The risk limit is {limit}."
    side = "within" if assessment.confirmed else "above"
    sentences = [
        f"After {figures.sampled:,} of {units_of(ballot_set, ballot_set.units)} the risk is "
        f"{show_risk(assessment.risk)}, {side} the limit of {limit}."
    ]
    if figures.comparison:
        sentences.append(_differences(figures))
    if assessment.withdrawn:
        sentences.append(
            "An earlier round had confirmed it. Later ballots stand against it, so that "
            "confirmation is withdrawn."
        )
    if figures.verdict == "hand-count":
        sentences.append("No ballots are left to draw, so count it by hand.")
    elif assessment.stuck and ballot_set.compares:
        sentences.append(
            "The differences found are large enough to wipe out a lead. Count it by hand."
        )
    elif assessment.stuck and not assessment.confirmed:
        sentences.append(
            f"The {rule.method} method cannot finish, since a vote has turned up for someone who "
            "was reported to have none. Count it by hand."
        )
    elif figures.skipped and not assessment.confirmed:
        skipped = figures.skipped[0].number
        sentences.append(f"It skipped round {skipped}, so those ballots must be read for it next.")
    return " ".join(sentences)


def _differences(figures: Figures) -> str:
    differing = sum(each.overstates or each.understates for each in differences_of(figures))
    how_many = f"{differing:,}" if differing else "none"
    _, units = unit_names(figures.ballot_set)
    return f"Of the {units} read, {how_many} differed from the count in a way that changes a lead."


def _leaders(count: CountOutcome) -> str:
    rounds = rounds_of(count.counted)
    ranked = sorted(count.votes.items(), key=lambda item: (-item[1], item[0]))
    leaders = listed(
        f"{'write-ins' if name == WRITE_IN else name} {votes:,}"
        for name, votes in (rounds[-1].votes if rounds else ranked[: count.contest.seats + 1])
    )
    return f"{leaders} in the last round" if rounds else leaders


def _shown(count: CountOutcome) -> list[str]:
    """Return what a full count shows, beyond its totals."""
    sentences = []
    if count.not_found:
        sentences.append(
            f"Another {plural(count.not_found, 'ballot')} could not be found or decided. Such "
            "ballots count against the result."
        )
    if count.surplus:
        sentences.append(f"In all, there are {count.surplus:,} more ballots than were expected.")
    if count.confirmed:
        return sentences
    if count.overturned:
        sentences.append("The count overturns the reported result.")
    if count.overturned and count.result:
        sentences.append(f"By the count, {outcome_of(count.result)}.")
    elif count.unclear:
        sentences.append(
            "Several people's votes were counted as one total. Only totals by person can "
            "say who won."
        )
    elif count.not_found:
        sentences.append(
            "The ballots not found could change the result, so the count names no winner."
        )
    elif count.tied or not count.overturned:
        sentences.append("That is a tie, exactly on the line. The law settles it.")
    else:
        sentences.append("Those who now lead are tied. The law settles it.")
    return sentences
