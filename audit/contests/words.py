"""The words that people type for candidates and outcomes. One with two meanings is refused."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from audit.contests.contest import WRITE_IN, Candidate, Contest
from audit.contests.marks import (
    ABSENT,
    BLANK,
    INVALID_WRITE_IN,
    MISSING,
    NEXT,
    OVERVOTE,
    UNDECIDED,
    Marks,
    show_marks,
    tidy_marks,
)
from audit.errors import AuditError
from audit.names import fold, listed, unknown

_LONGEST_RUN = 8  # Plus signs inside one name.


class Spellings(NamedTuple):
    sure: str  # It always means the outcome, so no candidate may have it as a name.
    meaning: str
    others: tuple[str, ...] = ()


OUTCOME_WORDS: Mapping[str, Spellings] = {
    BLANK: Spellings(
        "no-mark",
        "a ballot with no mark",
        ("no mark", "undervote", "under-vote", "no vote", "unmarked"),
    ),
    OVERVOTE: Spellings("too-many-marks", "a ballot with too many marks", ("over-vote",)),
    WRITE_IN: Spellings(
        "unlisted-write-in", "a write-in for nobody listed", ("write in", "write-ins", "write_in")
    ),
    INVALID_WRITE_IN: Spellings(INVALID_WRITE_IN, "an invalid write-in", ("invalid write-in",)),
    ABSENT: Spellings(
        "not-on-ballot", "a ballot without this contest", ("not on ballot", "contest not on ballot")
    ),
    MISSING: Spellings(
        MISSING, "a ballot not found", ("not found", "not_found", "ballot not found")
    ),
    UNDECIDED: Spellings("cannot-tell", "a ballot that the board cannot decide"),
}
_SURE = {fold(words.sure): outcome for outcome, words in OUTCOME_WORDS.items()}
_OUTCOMES = {
    fold(word): outcome
    for outcome, words in OUTCOME_WORDS.items()
    for word in (outcome, words.sure, *words.others)
}


def outcome_called(word: str) -> str | None:
    """Return the outcome that this is a word for, if any."""
    return _OUTCOMES.get(fold(word))


def _short_names(candidate: Candidate) -> set[str]:
    # "No vote" is a vote for No as well as a ballot with no mark.
    as_votes = (f"{candidate.name} vote", f"{candidate.name} votes")
    short = (*candidate.aliases, candidate.party, candidate.name.split()[-1], *as_votes)
    return set(filter(None, map(fold, short)))


@lru_cache(maxsize=1024)
def _meanings(contest: Contest) -> dict[str, list[str]]:
    """Return every mark that each folded word could mean."""
    meanings: dict[str, list[str]] = {}
    for candidate in contest.candidates:
        for word in _short_names(candidate):
            meanings.setdefault(word, []).append(candidate.name)
    for word, outcome in _OUTCOMES.items():
        meanings.setdefault(word, []).append(outcome)
    meanings |= {word: [outcome] for word, outcome in _SURE.items()}
    return meanings | {fold(name): [name] for name in contest.names}


def _only(contest: Contest, typed: str, found: list[str]) -> str:
    if len(found) == 1:
        return found[0]
    ways = (
        f'"{mark}" for that candidate'
        if mark in contest.names
        else f'"{OUTCOME_WORDS[mark].sure}" for {OUTCOME_WORDS[mark].meaning}'
        for mark in found
    )
    raise AuditError(
        f'"{typed}" fits more than one choice in {contest.title}.', f"Write {listed(ways, 'or')}."
    )


def means_anything(contest: Contest, typed: str) -> bool:
    return fold(typed) in _meanings(contest)


def find_mark(contest: Contest, typed: str) -> str:
    """Return the one candidate or outcome that a word means."""
    if found := _meanings(contest).get(fold(typed)):
        return _only(contest, typed, found)
    known = [*contest.names, *(spelling(contest, (each,)) for each in OUTCOME_WORDS)]
    raise unknown(typed, known, f"choice in {contest.title}")


def find_candidate(contest: Contest, typed: str) -> str:
    """Return the one candidate that a word means, where no outcome could be meant."""
    if found := [mark for mark in _meanings(contest).get(fold(typed), ()) if mark in contest.names]:
        return _only(contest, typed, found)
    raise unknown(typed, contest.names, "candidate")


def parse_marks(contest: Contest, typed: str) -> Marks:
    """Read "Ash", "ash + birch" or "blank", and on a ranked ballot "Ash>>Birch+Cedar"."""
    if not contest.rule.ranked or NEXT not in typed:
        return tidy_marks(contest, _marks_in(contest, typed))
    ranks = (_marks_in(contest, rank) if rank.strip() else [] for rank in typed.split(NEXT))
    return tidy_marks(contest, (mark for rank in ranks for mark in (*rank, NEXT)))


def _marks_in(contest: Contest, typed: str) -> list[str]:
    if "+" not in typed:
        return [find_mark(contest, typed.strip())]
    meanings, parts, names = _meanings(contest), typed.split("+"), []
    while parts:
        # A name may itself hold a plus sign, so the longest run that is a name comes first.
        runs = range(min(len(parts), _LONGEST_RUN), 0, -1)
        run = next((n for n in runs if fold("+".join(parts[:n])) in meanings), 1)
        word = "+".join(parts[:run]).strip()
        name = find_mark(contest, word)
        also_several = run > 1 and all(fold(part) in meanings for part in parts[:run])
        if also_several and fold(word) != fold(name):
            raise AuditError(
                f'"{word}" could be one mark, for {name}, or several marks.',
                "Write the full name of each candidate who is marked.",
            )
        names.append(name)
        parts = parts[run:]
    return names


def spelling(contest: Contest, marks: Marks) -> str:
    """Return marks in words that `parse_marks` reads back, whatever the candidates are called."""
    meanings = _meanings(contest)
    return show_marks(
        mark if mark == NEXT or meanings[fold(mark)] == [mark] else OUTCOME_WORDS[mark].sure
        for mark in marks
    )
