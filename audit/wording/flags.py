"""What must stand beside a verdict, wherever it is shown."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from audit.contests.counts import narrowest_lead
from audit.contests.marks import show_marks
from audit.findings.conflicts import entries_in_conflict
from audit.findings.figures import Figures
from audit.findings.format_1 import format_1_verdict
from audit.findings.surprises import invalid_votes_in_sample, one_sided_rounds
from audit.names import listed
from audit.numerals import plural, show_risk
from audit.wording.misreadings import misreadings
from audit.wording.verdicts import LABELS

# Boards mend a slip or two in any round. Taking back this much of one may be a second try.
_MUCH_OF_A_ROUND = Fraction(1, 10)
_SLIPS = 2


def flags_of(figures: Figures) -> list[str]:
    flags = [
        *_seeds(figures),
        *_conflicts(figures),
        *misreadings(figures),
        *_format_1(figures),
        *_second_readings(figures),
    ]
    if figures.counting_by_hand:
        return [*flags, *_recounts(figures)]
    if figures.verdict == "confirmed":
        return [
            *flags,
            *_revisions(figures),
            *_taken_back(figures),
            *_helped(figures),
            *_surprises(figures),
        ]
    return flags


def flags_of_entries(figures: Figures) -> list[str]:
    """Return those that are about one seat's own entries, and so bear on its majority."""
    return [*_conflicts(figures), *_second_readings(figures), *_recounts(figures)]


def corrected_seed(number: int, replaced: Sequence[str], seed: str | None) -> str:
    return (
        f"Round {number}'s seed was corrected from {listed(replaced)} to {seed}, on the "
        "official's statement that no ballot had been pulled."
    )


def rests_on_understatements(risk: float) -> str:
    return (
        "This confirmation rests on ballots that were read as better for the winner than the "
        f"count had them. Without those the risk is {show_risk(risk)}. Have them read again, in "
        "case a board slipped."
    )


def _seeds(figures: Figures) -> Iterator[str]:
    for each in figures.ballot_set.rounds:
        if each.replaced_seeds:
            yield corrected_seed(each.number, each.replaced_seeds, each.seed)


def _conflicts(figures: Figures) -> Iterator[str]:
    if disputed := entries_in_conflict(figures.ballot_set, figures.contest.name):
        which = f"entry {disputed[0]}"
        if len(disputed) > 1:
            which += f" and {plural(len(disputed) - 1, 'later entry', 'later entries')}"
        yield (
            f"What a board read on screen does not match {which} in the log. The audit uses "
            "what was entered, not the board's reading. Check the paper to see which is right."
        )


def _second_readings(figures: Figures) -> Iterator[str]:
    name = figures.contest.name
    for draw, second in figures.ballot_set.second_readings.items():
        if second.marks is None:
            yield f"Draw {draw} was sent for a second reading, which has not been entered."
            continue
        if name in second.first and second.first[name] != second.marks.get(name):
            yield (
                f"A second reading changed draw {draw} from {show_marks(second.first[name])} to "
                f"{show_marks(second.marks[name])}."
            )
        read = figures.ballot_set.round_of(draw)
        standing = read.marks_on(draw).get(name) if read else None
        if name in second.marks and standing not in (None, second.marks[name]):
            yield (
                f"Draw {draw} was corrected after its second reading, which gave "
                f"{show_marks(second.marks[name])}. Its record was known by then."
            )


def _recounts(figures: Figures) -> Iterator[str]:
    if figures.hand_count:
        for event in figures.ballot_set.recounts.get(figures.contest.name, []):
            yield f"The hand count was corrected, in entry {event.number}."


def _revisions(figures: Figures) -> Iterator[str]:
    if figures.revisions:
        worst, risk = max(figures.revisions, key=lambda pair: pair[1])
        yield (
            f"This confirmation follows {plural(len(figures.revisions), 'correction')} to a "
            f"closed round. Before entry {worst.event.number} changed round {worst.round}, "
            f"the risk stood at {show_risk(risk)}."
        )


def _taken_back(figures: Figures) -> Iterator[str]:
    for each in figures.rounds:
        readings = each.taken_back[figures.contest.name]
        if readings > _SLIPS and readings > _MUCH_OF_A_ROUND * each.size:
            yield (
                f"This confirmation follows corrections to round {each.number} while it was open: "
                f"{readings:,} readings were voided or changed, in a round of {each.size:,}."
            )


def _helped(figures: Figures) -> Iterator[str]:
    """A loser's ballot misread as the winner's counts for much, and nobody thinks to query it."""
    found = figures.comparison
    if found and not (without := found.without_understatements()).confirmed:
        yield rests_on_understatements(without.risk)


def _surprises(figures: Figures) -> Iterator[str]:
    for number in one_sided_rounds(figures):
        yield (
            f"Round {number} is far more one-sided than the reported result, too far to be chance. "
            "Check its counts for a dropped digit, and check that its ballots were picked at "
            "random from the whole contest."
        )
    if invalid := invalid_votes_in_sample(figures):
        yield (
            f"The sample has {invalid:,} invalid write-ins, enough to change who wins. If they are "
            "votes for someone on the ballot paper, set the audit up again with that candidate."
        )


def _format_1(figures: Figures) -> Iterator[str]:
    """Say where the release that began the audit would have judged it otherwise."""
    ballot_set, contest = figures.ballot_set, figures.contest
    if ballot_set.set_up.format > 1 or any(each.repeats for each in ballot_set.rounds):
        return
    release, count = f"release {ballot_set.set_up.version}", figures.hand_count
    if count and count.unexplained and count.unexplained >= narrowest_lead(contest, count.votes):
        yield (
            f"The hand count leaves {plural(count.unexplained, 'vote')} unexplained, enough to "
            f"change the outcome. They may be blanks, which {release} did not log. Check the "
            "totals, and correct the entry to give the blanks."
        )
    then = format_1_verdict(figures)
    if then.verdict == figures.verdict:
        return
    if then.verdict == "uncontested":
        why = "it did not audit a candidate against the write-ins alone"
    elif then.sampled != figures.sampled:
        why = "it counted rounds that came after one that this contest had skipped"
    else:
        why = "it kept a confirmation even when later ballots stood against it"
    yield f'Under {release} the verdict was "{LABELS[then.verdict]}", because {why}.'
