"""Which contests the next round reads, and how many ballots they need."""

from collections.abc import Sequence

from audit.errors import AuditError
from audit.findings.figures import NO_BASIS, figures_of
from audit.ledger.state import BallotSet
from audit.names import listed


def choose_round(
    ballot_set: BallotSet, named: Sequence[str], size: int | None, wanted: float
) -> tuple[list[str], int]:
    """Return the contests that the next round reads, and its size."""
    every = figures_of(ballot_set)
    asked = {ballot_set.find_contest(name).name for name in named}
    live = [f for f in every if not (f.contest.uncontested or f.counting_by_hand)]
    if stuck := [f for f in live if f.unreconciled]:
        raise AuditError(
            f"In round {stuck[0].unreconciled[0].number} the contests differ in their ballots not "
            "found. Correct the entries so that they agree, then draw again."
        )
    targets = [f for f in live if f.target and f.verdict == "continue"]
    if not targets and not asked:
        by_hand = [f.contest.name for f in every if f.target and f.verdict == "hand-count"]
        raise AuditError(
            f"No sample can confirm {listed(by_hand)}. Count by hand, with `audit hand-count`."
            if by_hand
            else "No target contest needs more ballots. Write the report with `audit report`, or "
            "sample further with --contest NAME --size N."
        )
    read = asked | {f.contest.name for f in live if f in targets or not f.target}
    needy = targets or [f for f in live if f.contest.name in asked and f.verdict == "continue"]
    if size is None and not needy:
        raise AuditError("That contest needs no more ballots. To sample further, give --size N.")
    if size is None:
        sizes = {f: f.planner.size_for(wanted) for f in needy}
        for figures, found in sizes.items():
            if found is None and figures.blind:
                raise AuditError(f"{figures.contest.name}: {NO_BASIS}")
            if found is None:
                best_size, best = figures.planner.best()
                raise AuditError(
                    f"{figures.contest.name}: no size brings the chance of finishing to "
                    f"{100 * wanted:g}%. The best is {best:.1%}, with {best_size:,} ballots. "
                    "Give --size, or count by hand with `audit hand-count`."
                )
        size = max(filter(None, sizes.values()))
        # The chance is a sawtooth, so one contest's size may leave another just short.
        most = min(f.left for f in needy)
        while (
            len(needy) > 1
            and size < most
            and any(f.planner.basis_chance(size) < wanted for f in needy)
        ):
            size += 1
    return [name for name in ballot_set.contests if name in read], size
