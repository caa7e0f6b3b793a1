"""What was set up, in words: each contest's rule and reported outcome, and the ballots."""

from fractions import Fraction

from audit.contests.contest import Contest
from audit.ledger.events import SetUpMajority
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.numerals import plural


def outcome_of(contest: Contest) -> str:
    """Name the rule and the reported winners: "Ash and Birch take the 2 seats"."""
    return contest.rule.outcome(contest, contest.reported)


def rule_of(contest: Contest) -> str:
    return contest.rule.describe(contest)


def margin_of(contest: Contest) -> Fraction | None:
    """Return the narrowest reported lead in votes; with a threshold, the distance from it."""
    if contest.uncontested:
        return None
    leads = (contest.rule.lead(c, *c.reported) for c in contest.claims if c.reported is not None)
    return min(leads, default=None)


def show_margin(contest: Contest) -> str:
    margin = margin_of(contest)
    if margin is None:
        return ""
    return f"{plural(round(margin), 'vote')} ({float(margin / contest.ballots):.2%} of the ballots)"


def ballots_of(ballot_set: BallotSet) -> str:
    """Say how many ballots there are, with any difference between manifest and results."""
    manifest, cast = ballot_set.manifest_ballots, ballot_set.ballots_cast
    ballots = plural(ballot_set.ballots, "ballot")
    if manifest is None:
        return f"{ballots}, with no manifest."
    batches = plural(ballot_set.batches, "batch", "batches")
    if cast is None or cast == manifest:
        return f"{ballots} in {batches}."
    both = f"{ballots}. The manifest lists {manifest:,} in {batches}, and {cast:,} were cast"
    if cast > manifest:
        when = (
            "count against the reported winners"
            if ballot_set.compares
            else "count as not found when drawn"
        )
        return f"{both}. The {cast - manifest:,} missing from the manifest {when}."
    return f"{both}. The sample is drawn from all that the manifest lists."


NUMBER_THE_BUNDLES = (
    "Every seat's bundles must be numbered, and left in order, before the dice are rolled."
)


def claim_of(set_up: SetUpMajority) -> str:
    """Return what an audit of a majority tests: "Labour won at least 326 of the 650 seats"."""
    together = " together" if len(set_up.parties) > 1 else ""
    return (
        f"{listed(set_up.parties)}{together} won at least {set_up.needed:,} of the "
        f"{set_up.seats:,} seats"
    )


def unit_names(ballot_set: BallotSet) -> tuple[str, str]:
    """Return the words for one, and for several, of what the audit draws."""
    return ("batch", "batches") if ballot_set.whole_batches else ("ballot", "ballots")


def units_of(ballot_set: BallotSet, count: int) -> str:
    """Count what the audit draws: "33 ballots", or "19 batches"."""
    return plural(count, *unit_names(ballot_set))
