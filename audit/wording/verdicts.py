"""The verdict in words, the same at the terminal, in the browser and in the report."""

from collections.abc import Mapping

from audit.contests.contest import WRITE_IN, Contest
from audit.findings.conflicts import entries_in_conflict
from audit.findings.figures import Figures
from audit.names import listed
from audit.numerals import plural, show_limit, show_risk
from audit.wording.outcomes import outcome_of

_LABELS = {
    "continue": "Not yet confirmed",
    "confirmed": "Confirmed",
    "hand-count": "Hand count",
    "not-confirmed": "Not confirmed",
    "uncontested": "Uncontested",
}


def label_of(figures: Figures) -> str:
    if figures.verdict == "confirmed" and _rests_on_chance(figures) and figures.ballot_set.unseeded:
        return "Confirmed, if the sample was random"
    return _LABELS[figures.verdict]


def _rests_on_chance(figures: Figures) -> bool:
    return not figures.counting_by_hand and not figures.assessment.complete


def verdict_of(figures: Figures) -> str:
    """Return sentences that a returning officer can read aloud."""
    outcome, label = outcome_of(figures.contest), label_of(figures)
    if figures.verdict in ("confirmed", "uncontested"):
        return f"{label}: {outcome}. {_grounds(figures)}"
    return f"{label}: the reported result is that {outcome}. {_grounds(figures)}"


def _grounds(figures: Figures) -> str:
    contest = figures.contest
    if contest.uncontested:
        return "There are no more candidates than seats, so there is nothing to audit."
    if figures.counting_by_hand:
        return _count_grounds(figures)
    if figures.unreconciled:
        return (
            f"In round {figures.unreconciled[0].number} another contest has more ballots not "
            "found than this one. Correct the entries so that they agree."
        )
    if figures.assessment.complete:
        read = f"All {contest.ballots:,} ballots have been read, and"
        if figures.assessment.tied:
            return f"{read} the count lands exactly on the line. The law settles that."
        if figures.verdict == "confirmed":
            return f"{read} the count bears it out."
        seen = {name: total.sampled for name, total in figures.beliefs.totals.items()}
        return f"{read} the count does not bear it out: {_leaders(contest, seen)}."
    if figures.reported_tie:
        return "No sample can confirm a result that is exactly on the line. Count it by hand."
    limit = show_limit(figures.ballot_set.rule.limit)
    if not figures.sampled:
        return f"No round has closed yet. The risk limit is {limit}."
    side = "within" if figures.assessment.confirmed else "above"
    grounds = (
        f"After {figures.sampled:,} of {contest.ballots:,} ballots the risk is "
        f"{show_risk(figures.assessment.risk)}, {side} the limit of {limit}."
    )
    if figures.verdict == "hand-count":
        return f"{grounds} No ballots are left to draw, so count it by hand."
    if figures.assessment.stuck and not figures.assessment.confirmed:
        return (
            f"{grounds} The {figures.ballot_set.rule.method} method cannot finish, since a loser "
            "reported at no votes has turned up. Count it by hand."
        )
    return grounds


def _leaders(contest: Contest, votes: Mapping[str, int]) -> str:
    ranked = sorted(votes.items(), key=lambda item: (-item[1], item[0]))[: contest.seats + 1]
    return listed(f"{'write-ins' if name == WRITE_IN else name} {n:,}" for name, n in ranked)


def _count_grounds(figures: Figures) -> str:
    contest, count = figures.contest, figures.hand_count
    entry = figures.ballot_set.hand_counts[contest.name]
    if count is None or entry is None:
        return "A full hand count has started, and only its totals can decide now."
    leaders = _leaders(contest, count.votes)
    grounds = f"A full hand count of {entry.counted:,} ballots gives {leaders}."
    if count.not_found:
        grounds += (
            f" Another {count.not_found:,}, not found or undecided, count against the result."
        )
    if (surplus := entry.counted + entry.lost - contest.ballots) > 0:
        grounds += f" That is {surplus:,} more ballots than were expected."
    if count.overturned or (figures.reported_tie and count.spare > 0):
        return f"{grounds} The count overturns the reported result."
    if count.unclear:
        return f"{grounds} Some votes are lumped together: only totals by person can say who won."
    if count.tied:
        return f"{grounds} That is a tie, exactly on the line. The law settles it."
    if not count.confirmed and count.not_found:
        return f"{grounds} The ballots not found could change the result."
    return grounds


def flags_of(figures: Figures) -> list[str]:
    """Return what must stand beside the verdict."""
    flags = [
        f"Round {each.number}'s seed was corrected from {listed(each.replaced_seeds)} to "
        f"{each.seed}, on the official's statement that no ballot had been pulled."
        for each in figures.ballot_set.rounds
        if each.replaced_seeds
    ]
    if disputed := entries_in_conflict(figures.ballot_set, figures.contest.name):
        entries = plural(len(disputed), "entry", "entries")
        flags.append(
            f"A board read something else on screen than {entries} "
            f"made another way, the first being entry {disputed[0]}. Those entries count. "
            "Check them against the paper."
        )
    if figures.verdict != "confirmed":
        return flags
    if figures.counting_by_hand:
        changes = figures.ballot_set.recounts.get(figures.contest.name, [])
        return flags + [f"The hand count was corrected, in entry {e.number}." for e in changes]
    if figures.revisions:
        worst, risk = max(figures.revisions, key=lambda pair: pair[1])
        flags.append(
            f"This confirmation follows {plural(len(figures.revisions), 'correction')} to a "
            f"closed round. Before entry {worst.event.number} changed round {worst.round}, "
            f"the risk stood at {show_risk(risk)}."
        )
    return flags
