"""What a design makes of a contest's sample."""

from dataclasses import dataclass

from audit.contests.claims import Claim


@dataclass(frozen=True, kw_only=True)
class Assessment:
    risk: float  # The largest over the claims.
    by_round: tuple[float, ...]  # The contest's risk as it stood after each round.
    claims: tuple[tuple[Claim, float], ...]
    confirmed: bool
    withdrawn: bool = (
        False  # An earlier round confirmed the contest, and later ballots took that back.
    )
    complete: bool = False  # Every ballot was read, so the count alone decided.
    tied: bool = False  # That count is exactly on the line, and on the wrong side of none.
    stuck: bool = False  # What was found leaves the method no way to finish.
