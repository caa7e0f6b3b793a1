"""The true shares that a plan may suppose."""

from collections.abc import Sequence
from fractions import Fraction

from audit.advice import Field
from audit.contests.contest import Contest
from audit.contests.words import find_candidate
from audit.readers.amounts import parse_share, split_pair

ONE_CONTEST = ("A supposed share is for one contest.", "Name it with ", Field.CONTEST, ".")


def parse_assumptions(contest: Contest, texts: Sequence[str]) -> dict[str, Fraction]:
    pairs = (split_pair(text, "NAME=SHARE") for text in texts)
    return {
        find_candidate(contest, who): parse_share(share, "The assumed share")
        for who, share in pairs
    }
