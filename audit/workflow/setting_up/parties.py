"""Which of the results' parties an official means by a name or an abbreviation."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from audit.advice import Field
from audit.contests.contest import Candidate
from audit.errors import Answer, AuditError, Question
from audit.names import listed, quoted, unknown
from audit.numerals import plural
from audit.readers.results.candidates import name_key, party_spellings

_ALONE = re.compile(r"(.+) only", re.I)  # "Labour only": that name, and no other of the party's.
_LEFT_OUT_OF_INITIALS = frozenset({"of", "and", "the", "for"})


class Party(NamedTuple):
    name: str
    labels: frozenset[str]  # All that the results call it.


class WhichParty(Question):
    """A party's name gives fewer seats than its abbreviation. The wider meaning is first."""


class Parties:
    """The parties of some results, each by the label that the results give it."""

    def __init__(self, candidates: Iterable[Candidate], winners: Iterable[Candidate]) -> None:
        people = [each for each in candidates if not each.lump]
        # Results with a column for each party name no candidates.
        self._by_name = not any(each.party for each in people)
        self._spellings: dict[str, dict[str, str]] = {}  # By label, and then by folded spelling.
        for each in filter(self.label, people):
            own = self._spellings.setdefault(self.label(each), {})
            own |= {name_key(spelling): spelling for spelling in party_spellings(each)}
        self.seats = Counter(map(self.label, winners))

    def label(self, candidate: Candidate) -> str:
        """Return a candidate's party, or "" if they have none."""
        return "" if candidate.lump else candidate.name if self._by_name else candidate.party

    def meant(self, typed: Sequence[str]) -> list[Party]:
        """Return each party once, even if it is typed in several ways."""
        alone = {name_key(found[1]) for text in typed if (found := _ALONE.fullmatch(text))}
        chosen = [self._party(text) for text in typed if name_key(text) not in alone]
        labels = frozenset().union(*(each.labels for each in chosen))
        for text in typed:
            if name_key(text) not in alone:
                self._check_one_meaning(text, labels)
        widest = sorted(chosen, key=lambda each: -len(each.labels))
        kept = [
            each
            for place, each in enumerate(widest)
            if not any(each.labels <= other.labels for other in widest[:place])
        ]
        return self._merged(sorted(kept, key=lambda each: -self._held(each.labels)))

    def _merged(self, largest_first: Iterable[Party]) -> list[Party]:
        """Names that share an abbreviation are one party, and no coalition."""
        merged: list[Party] = []
        for party in largest_first:
            spellings = self._spellings[party.name].keys()
            for place, other in enumerate(merged):
                if spellings & self._spellings[other.name].keys():
                    merged[place] = Party(other.name, other.labels | party.labels)
                    break
            else:
                merged.append(party)
        return merged

    def _held(self, labels: Iterable[str]) -> int:
        return sum(self.seats[label] for label in labels)

    def _named(self, text: str) -> list[str]:
        return [label for label in self._spellings if name_key(label) == name_key(text)]

    def _spelt(self, text: str) -> list[str]:
        return [label for label, own in self._spellings.items() if name_key(text) in own]

    def _party(self, text: str) -> Party:
        alone = _ALONE.fullmatch(text)
        labels = self._named(text) or (alone and self._named(alone[1])) or self._spelt(text)
        labels = labels or self._with_initials(text)
        return Party(max(labels, key=self.seats.__getitem__), frozenset(labels))

    def _with_initials(self, text: str) -> list[str]:
        winning = [label for label, _ in self.seats.most_common() if label]
        found = [label for label in winning if _initials(label) == name_key(text)]
        if len(found) > 1:
            raise AuditError(f'"{text}" fits more than one party.', f"Choose {quoted(found)}.")
        if not winning:
            raise AuditError(
                "The results do not say which party won each seat.",
                "Add a Party column, or name it with ",
                Field.COLUMN("party=HEADER"),
                ".",
            )
        if not found:
            raise unknown(text, winning, "party")
        return found

    def _check_one_meaning(self, text: str, chosen: frozenset[str]) -> None:
        for label in self._named(text):
            for key, spelling in self._spellings[label].items():
                wider = [each for each, own in self._spellings.items() if key in own]
                if self._named(spelling) or self._held(set(wider) - chosen) == 0:
                    continue
                raise _which(label, spelling, {each: self.seats[each] for each in wider})


def _initials(label: str) -> str:
    words = re.findall(r"\w+", label.casefold())
    return "".join(word[0] for word in words if word not in _LEFT_OUT_OF_INITIALS)


def _which(label: str, abbreviation: str, seats: Mapping[str, int]) -> WhichParty:
    all_of_them = listed(f'"{each}"' for each, won in seats.items() if won)
    own, wider = plural(seats[label], "seat"), plural(sum(seats.values()), "seat")
    return WhichParty(
        f'The results give "{label}" {own}. But its abbreviation, {abbreviation}, stands for '
        f"{all_of_them}, which have {wider} together.",
        [
            Answer(f"All {wider} of {abbreviation}", Field.MAJORITY(abbreviation)),
            Answer(f'Only the {own} of "{label}"', Field.MAJORITY(f"{label} only")),
        ],
    )
