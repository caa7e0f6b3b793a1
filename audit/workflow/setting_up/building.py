"""From a contest as reported to a contest with its counting rule."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from audit.advice import Field
from audit.contests.claims import HALF
from audit.contests.contest import OTHER, UNNAMED, Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.contests.party_list import PartyList, seats_of
from audit.contests.runoff import Runoff
from audit.contests.threshold import Threshold
from audit.contests.two_way import FLAT_PRIOR, TwoWay
from audit.contests.words import find_candidate
from audit.errors import Answer, AuditError, Question
from audit.names import fold, listed
from audit.readers.results import ReportedContest
from audit.readers.results.labels import is_answer
from audit.readers.tables.columns import words
from audit.workflow.setting_up.amounts import show_share_needed
from audit.workflow.setting_up.kinds import ranking_rules, with_kind
from audit.workflow.setting_up.naming import with_clear_names
from audit.workflow.setting_up.request import ContestChoice, ShareNeeded

_FOR = "yes|for|approved?|agree|aye|in favou?r|yea"
_AGAINST = "no|against|reject(?:ed)?|disagree|nay"
_LEAST_LIKELY_SHARE = Fraction(1, 10)  # Less is a slip, such as 6% for 60%, or 0.6% for 0.6.


def build_contest(
    reported: ReportedContest, ballots: int, choice: ContestChoice, *, typed: bool = False
) -> Contest:
    """Return the contest. One name alone, if it was typed, makes it two-way."""
    candidates = with_clear_names(reported.candidates)
    is_ranked = bool(ranking_rules(reported, choice))
    two_way = typed and len(candidates) == 1 and not (reported.write_ins or is_ranked)
    if two_way:
        votes = candidates[0].reported
        rest = None if votes is None else max(ballots - votes, 0)
        candidates = (*candidates, Candidate(name=OTHER, reported=rest))
    seats = reported.seats or 1
    contest = Contest(
        name=reported.name,
        ballots=ballots,
        candidates=candidates,
        seats=seats,
        votes_allowed=reported.votes_allowed or seats,
        rule=TwoWay() if two_way else MostVotes(),
        write_ins=0 if two_way else reported.write_ins,
    )
    needed = _share_needed(reported, choice.thresholds)
    contest = with_kind(contest, reported, choice, has_threshold=bool(needed))
    if is_ranked:
        return contest  # Its winner is known only from its rankings.
    if needed:
        contest = _with_threshold(contest, needed)
    _check_declared_seats(contest, reported)
    named = {find_candidate(contest, each) for each in choice.winners}
    if isinstance(contest.rule, Runoff):  # One name alone says that there is no runoff.
        named |= {find_candidate(contest, each) for each in reported.elected}
        if len(named) == 1 < len(contest.winners):
            raise AuditError(
                f"{contest.name}: {listed(named)} is given as the winner, but by these totals "
                f"{listed(contest.winners)} go on to a runoff.",
                "Check the totals, and check ",
                Field.RUNOFF,
                ".",
            )
    if not named <= set(contest.winners):
        raise AuditError(
            f"{contest.name}: by the reported totals the winning side is "
            f"{listed(contest.winners)}, not {listed(sorted(named))}.",
            "Check the totals, or leave out ",
            Field.WINNER,
            ".",
        )
    return contest


def _check_declared_seats(contest: Contest, reported: ReportedContest) -> None:
    """The declared seats are the one check on the wrong divisors, or a forgotten minimum."""
    ours = seats_of(contest)
    if ours is None or contest.reported_tie:
        return
    names = {a.name: b.name for a, b in zip(reported.candidates, contest.candidates, strict=True)}
    declared = [
        {names.get(party, party): seats for party, seats in column if seats}
        for column in reported.seats_won
        if sum(seats for _, seats in column) == contest.seats
    ]
    if declared and ours not in declared:
        raise AuditError(
            f"{contest.name}: by these totals {contest.rule.outcome(contest, contest.reported)}, "
            "but a column of the results gives other seats.",
            "Check the totals, ",
            Field.DIVISORS,
            " and ",
            Field.MINIMUM,
            ". If that column is not this election's seats, leave it out with ",
            Field.COLUMN("ignore=HEADER"),
            ".",
        )


def assumptions(reported: ReportedContest, contest: Contest) -> Iterator[str]:
    """Yield a sentence for each thing about a contest that nobody stated."""
    if reported.seats is None and isinstance(contest.rule, MostVotes) and not is_measure(contest):
        which = "This contest" if contest.name == UNNAMED else contest.name
        yield f"{which}: nothing gives the number of seats, so one seat was assumed."
    if isinstance(contest.rule, PartyList):
        yield (
            f"{contest.name}: the seats are worked out from the totals. Check them against the "
            "declared result."
        )
    votes = contest.reported or {}
    no_vote = contest.ballots - sum(votes.values())
    if contest.votes_allowed == 1 and 0 < max(votes.values(), default=0) <= no_vote:
        yield (
            f"{contest.name}: {no_vote:,} ballots have no reported vote, enough to hide a rival. "
            "Check that every candidate on the ballot paper is listed."
        )
    for before, after in zip(reported.candidates, contest.candidates, strict=False):
        if before.name != after.name:
            yield (
                f'{contest.name}: "{before.name}" has another meaning too, so that candidate is '
                f'called "{after.name}".'
            )


def is_measure(contest: Contest) -> bool:
    """Whether its choices are answers, such as Yes and No, which any other question may share."""
    names = [name for name in contest.names if name != OTHER]
    return all(map(is_answer, names)) or _paired_proposal(contest) is not None


def with_prior(contest: Contest, prior: tuple[float, float]) -> Contest:
    if isinstance(contest.rule, TwoWay):
        return replace(contest, rule=replace(contest.rule, prior=prior))
    if prior != FLAT_PRIOR:
        raise AuditError(
            f"{contest.name}: a prior is for two-way contests, which name one candidate alone.",
            "Leave out ",
            Field.PRIOR,
            " and ",
            Field.FORECAST,
            ". They never change the risk.",
        )
    return contest


def _share_needed(reported: ReportedContest, given: Sequence[ShareNeeded]) -> ShareNeeded | None:
    names = {fold(name) for name in (reported.name, *reported.aliases)}
    if own := [each for each in given if fold(each.contest) in names]:
        return own[-1]  # The answer to a question comes after what raised it.
    general = {each for each in given if not each.contest}
    if len(general) > 1:
        raise AuditError(
            "A threshold is given twice.",
            "Name the contest of each, as in ",
            Field.THRESHOLD("CONTEST=2/3"),
            ".",
        )
    return general.pop() if general else None


def _with_threshold(contest: Contest, needed: ShareNeeded) -> Contest:
    named = find_candidate(contest, needed.proposal) if needed.proposal else None
    if not isinstance(contest.rule, TwoWay):
        proposal = named or _proposal(contest, needed.share)
        return replace(contest, rule=Threshold(needed.share, proposal))
    if named == OTHER:
        raise AuditError(
            f"{contest.name}: one name alone takes one seat.", "List all the candidates."
        )
    return replace(contest, rule=TwoWay(needed.share))


def _proposal(contest: Contest, share: Fraction) -> str:
    """Return who needs the share. The wrong side would turn a failure into a win."""
    if len(contest.names) == 1:
        return contest.names[0]
    if proposal := _paired_proposal(contest):
        if share < _LEAST_LIKELY_SHARE:
            in_full = show_share_needed(ShareNeeded(contest.name, share, proposal))
            raise AuditError(
                f"{contest.name}: {proposal} would pass with only {100 * float(share):g}% of the "
                "votes.",
                "Check ",
                Field.THRESHOLD,
                ". If so small a share is right, give ",
                Field.THRESHOLD(in_full),
                ".",
            )
        return proposal
    # A leader past a line at half or above wins, whichever side the line was drawn for.
    leader, votes = contest.winners[0], contest.reported or {}
    is_past = share >= HALF and votes[leader] > share * sum(votes.values())
    if is_past and _subject(leader, _AGAINST) is None:
        return leader
    answers = [
        Answer(name, Field.THRESHOLD(show_share_needed(ShareNeeded(contest.name, share, name))))
        for name in contest.names
        if name not in contest.lumps
    ]
    raise Question(f"{contest.name}: it is not clear which choice needs the share.", answers)


def _paired_proposal(contest: Contest) -> str | None:
    """Return the one choice for something, where the only other is against the same thing.

    A first word proves nothing alone: "For Britain" is a party.
    """
    if len(contest.names) != 2:
        return None
    for one, other in (contest.names, contest.names[::-1]):
        subject = _subject(one, _FOR)
        if subject is not None and subject == _subject(other, _AGAINST):
            return one
    return None


def _subject(name: str, side: str) -> str | None:
    """Return what a choice is for or against: "the bonds", or "" for a bare Yes."""
    answer = rf"(?:{side})(?: (?:{side}))?"  # As in "Yes/For".
    match = re.fullmatch(rf"{answer}(?: (.+))?|(.+) {answer}", words(name))
    return (match[1] or match[2] or "") if match else None
