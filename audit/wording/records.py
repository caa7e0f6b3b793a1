"""What a comparison compares, in words. None of it is for a board's eyes."""

from fractions import Fraction

from audit.contests.marks import BatchCount
from audit.contests.rankings import show_votes
from audit.findings.differences import RecordDifference
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.numerals import plural
from audit.stats.comparison.kinds import (
    Card,
    FrozenTotals,
    Outside,
    Pool,
    UnitKind,
    Unrecorded,
    WholeBatch,
)

COMPARED_WITH = {
    "sorted": "the bundle that it was sorted into",
    "records": "the scanner's record of it",
    "pools": "the totals of the group of ballots that it is in",
}


def what_is_compared(ballot_set: BallotSet) -> str:
    if ballot_set.whole_batches:
        return "Each drawn batch is counted by hand, and compared with its reported totals."
    sources = (
        words for source, words in COMPARED_WITH.items() if source in ballot_set.basis.sources
    )
    return f"Each drawn ballot is compared with {listed(sources, 'or')}."


def _totals(totals: FrozenTotals) -> str:
    ranked = sorted(totals, key=lambda item: -item[1])
    return ", ".join(f"{name} {votes:,}" for name, votes in ranked) or "no votes"


def show_record(kind: UnitKind) -> str:
    match kind:
        case Card(lacks_contest=True) | Outside():
            return "not on this ballot"
        case Card():
            return show_votes(kind.votes) or "no vote"
        case Pool():
            return f"one of {plural(kind.ballots, 'ballot')} with {_totals(kind.totals)}"
        case WholeBatch():
            return f"{_totals(kind.totals)}, on {plural(kind.ballots, 'ballot')}"
        case Unrecorded():
            return "no record"


def effect_of(difference: RecordDifference) -> str:
    sentences = [_effect_on_lead(difference)]
    record, read, mixed = difference.record, difference.read, difference.mixed_with
    sentences += (f"It was counted with a batch that had {show_record(each)}." for each in mixed)
    if isinstance(record, WholeBatch) and isinstance(read, BatchCount):
        listed_ballots = record.ballots + sum(each.ballots for each in mixed)
        if (short := listed_ballots - read.ballots) > 0:
            sentences.append(
                f"It is {plural(short, 'paper')} short, which counts against the winner."
            )
    return " ".join(sentences)


def _effect_on_lead(difference: RecordDifference) -> str:
    """Say what a difference does to the lead that it bears on most."""
    if not (difference.overstates or difference.understates):
        return "It changes nobody's lead."
    contest = difference.contest
    scores = difference.overstatements
    score = max(scores) if difference.overstates else min(scores)
    claim = contest.claims[scores.index(score)]
    # A score counts 1/q of a vote past the line, and the rule says how officials quote a lead.
    votes = (
        abs(Fraction(score))
        * contest.rule.lead(claim, 1, 0)
        / (claim.share.denominator - claim.share.numerator)
    )
    size = plural(int(votes), "vote") if votes.denominator == 1 else f"{float(votes):,.2f} votes"
    return f"The count {'overstated' if difference.overstates else 'understated'} a lead by {size}."
