"""Signs, in the log of a format 1 audit, that its release mistook a word or a contest."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from audit.contests.contest import Contest
from audit.contests.words import OUTCOME_WORDS, find_candidate, outcome_called
from audit.errors import AuditError
from audit.findings.figures import Figures
from audit.numerals import plural

_FIGURE = re.compile(
    r"(all )?others?( candidates)?|(grand )?totals?( votes)?|(valid|under ?|over ?) ?votes"
    r"|ballots( cast)?|turnout|electorate|blanks|spoil(t|ed)",
    re.I,
)


def misreadings(figures: Figures) -> Iterator[str]:
    set_up, contest = figures.ballot_set.set_up, figures.contest
    if set_up.format > 1:
        return
    release = f"Release {set_up.version}"
    yield from _figure_as_winner(contest, release)
    yield from _rival_as_figure(contest, release)
    if figures.verdict == "confirmed" and not figures.counting_by_hand:
        yield from _votes_as_outcome(figures, release)
        yield from _added_again(figures)


def _added_again(figures: Figures) -> Iterator[str]:
    contest, own = figures.contest, figures.ballot_set
    for ballot_set in own.all_sets[: own.number - 1]:
        for earlier in ballot_set.contests.values():
            is_alike = earlier.ballots == contest.ballots and earlier.reported == contest.reported
            if not (is_alike and set(earlier.names) == set(contest.names)):
                continue
            first = Figures(ballot_set, earlier)
            if first.verdict != "confirmed" and (first.sample or first.counting_by_hand):
                yield (
                    f'"{earlier.name}", in set {ballot_set.number}, was reported just as this '
                    "contest was, and has not been confirmed. If they are one contest, this is a "
                    "second try, and does not count."
                )


def _figure_as_winner(contest: Contest, release: str) -> Iterator[str]:
    for name in contest.winners:
        if _FIGURE.fullmatch(name) or outcome_called(name):
            yield (
                f'{release} took "{name}" for a candidate. If it is a figure of the count, this '
                "contest was set up with the wrong winner. Check it against the declared result."
            )


def _rival_as_figure(contest: Contest, release: str) -> Iterator[str]:
    if not (contest.uncontested and contest.reported and contest.seats == 1):
        return
    rest = contest.ballots - sum(contest.reported.values())
    if rest >= contest.reported[contest.winners[0]] > 0:
        yield (
            f"The results explain nothing of {plural(rest, 'ballot')}, enough to hide a rival. "
            f'{release} took a choice such as "Rejected" for a figure of the count. Check this '
            "contest against the declared result."
        )


def _votes_as_outcome(figures: Figures, release: str) -> Iterator[str]:
    contest, votes = figures.contest, figures.votes_read
    stored = sum((each.counts[contest.name] for each in figures.rounds), Counter())
    least = min(votes[name] for name in contest.winners)
    for outcome in OUTCOME_WORDS:
        ballots = stored[outcome,]
        for name, word in _also_meant(contest, outcome).items():
            if ballots and name not in contest.winners and votes[name] + ballots >= least:
                yield (
                    f'{release} stored "{word}" as {outcome}, though it may have meant {name}. '
                    f"The sample has {plural(ballots, 'such ballot')}, enough to change the "
                    "outcome. Check them against the paper, and correct their entries."
                )


def _also_meant(contest: Contest, outcome: str) -> dict[str, str]:
    """Return the candidates whom a word for this outcome also fits, each with that word."""
    meant = {}
    for word in (outcome, *OUTCOME_WORDS[outcome].others):
        with suppress(AuditError):
            meant[find_candidate(contest, word)] = word
    return meant
