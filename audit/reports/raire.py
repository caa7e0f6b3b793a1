"""A ranked contest's claims in the JSON of raire-rs, for other tools to check."""

from audit.contests.contest import Contest
from audit.contests.ranked_claims import NotNextOut
from audit.errors import AuditError
from audit.reports.json_objects import Json

_STAGES = ("time_to_determine_winners", "time_to_find_assertions", "time_to_trim_assertions")


def raire_json(contest: Contest) -> Json:
    """A claim's difficulty is the number of ballots over its lead."""
    if not contest.rule.ranked or contest.reported_tie:
        raise AuditError(
            f"{contest.name} has no claims in RAIRE's form.",
            "Choose a ranked contest whose winner does not depend on a tie.",
        )
    numbers = {name: number for number, name in enumerate(contest.choices)}
    assertions, margins = [], []
    for claim in contest.claims:
        w, l = claim.reported or (0, 0)
        assertion: Json = {
            "type": "NEB",
            "winner": numbers[min(claim.winner)],
            "loser": numbers[min(claim.loser)],
        }
        if isinstance(claim, NotNextOut):
            assertion |= {"type": "NEN", "continuing": sorted(numbers[n] for n in claim.among)}
        margins.append(w - l)
        assertions.append(
            {"assertion": assertion, "margin": w - l, "difficulty": contest.ballots / (w - l)}
        )
    solution = {
        "assertions": assertions,
        "difficulty": contest.ballots / min(margins),
        "margin": min(margins),
        "winner": numbers[contest.winners[0]],
        "num_candidates": len(numbers),
        # The format has these, and the log does not keep how long the search took.
        **{stage: {"work": 0, "seconds": 0.0} for stage in _STAGES},
    }
    return {
        "metadata": {"contest": contest.name, "candidates": list(numbers)},
        "solution": {"Ok": solution},
    }
