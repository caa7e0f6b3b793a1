"""Rankings: how each place cleans them, and how a clean one stands as a ballot's votes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from audit.contests.contest import NO_VOTE, WRITE_IN, Votes
from audit.contests.marks import ABSENT, BLANK, INVALID_WRITE_IN, NEXT, OVERVOTE, Marks, ranks_in

Ranking = tuple[str, ...]  # Clean: first choice first, and nobody twice.


@dataclass(frozen=True, kw_only=True)
class Cleaning:
    """What one place does with a ranking that breaks the rules."""

    place: str
    skips_that_end: int | None = None  # So many skipped ranks in a row end the ballot.
    overvote_ends: bool = True  # Otherwise a rank with two marks is passed over.
    repeats_go_first: bool = False  # Before skipped ranks and overvotes are looked for.

    def clean(self, marks: Marks) -> Ranking:
        """Return the ranking that counts. Records and paper both come through here."""
        ranking: list[str] = []
        skips = 0
        for rank in ranks_in(marks):
            marked = [mark for mark in rank if mark not in (BLANK, ABSENT)]
            if self.repeats_go_first:
                # Write-ins at two ranks may be two people, so neither is a repeat.
                marked = [mark for mark in marked if mark not in ranking or mark == WRITE_IN]
            skips = 0 if marked else skips + 1
            valid = [mark for mark in marked if mark != INVALID_WRITE_IN]
            overvote = len(valid) > 1 or OVERVOTE in valid
            if skips == self.skips_that_end or (overvote and self.overvote_ends):
                break
            if valid and not overvote and valid[0] not in ranking:
                ranking.append(valid[0])
        return tuple(ranking)

    def describe(self) -> str:
        skipped = {
            None: "A skipped rank is passed over.",
            1: "A skipped rank ends the ballot.",
            2: "Two skipped ranks in a row end the ballot.",
        }[self.skips_that_end]
        repeated = "rubbed out, which may leave a gap" if self.repeats_go_first else "ignored"
        overvote = "end the ballot" if self.overvote_ends else "are passed over"
        return (
            f"{skipped} A later mark for the same candidate is {repeated}. "
            f"Two marks in one rank {overvote}."
        )


CLEANING: Mapping[str, Cleaning] = {
    "san-francisco": Cleaning(place="San Francisco"),
    "maine": Cleaning(place="Maine", skips_that_end=2),
    "minneapolis": Cleaning(place="Minneapolis", overvote_ends=False),
    "colorado": Cleaning(place="Colorado", skips_that_end=1, repeats_go_first=True),
}


def ranking_text(ranking: Ranking) -> str:
    return NEXT.join(ranking)


def ranking_from(text: str) -> Ranking:
    return tuple(text.split(NEXT))


def as_votes(ranking: Ranking) -> Votes:
    """Return a ballot's first choice, and its whole ranking: {"Ash", "Ash>Birch"}.

    So whatever counts votes by name counts first choices.
    """
    return frozenset({ranking[0], ranking_text(ranking)}) if ranking else NO_VOTE


@lru_cache(maxsize=1 << 17)
def ranking_in(votes: Votes) -> Ranking:
    return ranking_from(max(votes, key=len)) if votes else ()


def show_votes(votes: Votes) -> str:
    """Return the valid votes on a ballot of any kind: "Ash + Birch", or "Ash>Birch"."""
    ranking = ranking_in(votes)
    return ranking_text(ranking) if votes == as_votes(ranking) else " + ".join(sorted(votes))
