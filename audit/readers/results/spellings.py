"""One candidate, whom some places write without a party or a part of the name."""

from collections import defaultdict
from collections.abc import Callable

from audit.readers.results.candidates import Person, party_key
from audit.readers.results.labels import Kind
from audit.readers.results.lines import Part, ResultRow
from audit.readers.tables.columns import words

_MOST_SPELLINGS = 10  # More than this are not one person's, and would be slow to compare.


def mend_names(rows: list[ResultRow]) -> None:
    """Write each candidate of one contest in the fullest way, where only one can be meant."""
    rows = [row for row in rows if not row.layout.is_wide and row.names]
    _unify(rows, lambda name: name)
    _unify(rows, lambda name: [*name[:1], *name[-1:]])
    _unify(rows, lambda name: name[-1:])


def _unify(rows: list[ResultRow], telling_words: Callable[[list[str]], list[str]]) -> None:
    places: dict[Person, set[Part]] = defaultdict(set)
    for row in rows:
        places[row.lines[0].who].add(row.part)
    alike: dict[tuple[str, ...], list[Person]] = defaultdict(list)
    for who in places:
        alike[tuple(telling_words(words(who.name).split()))].append(who)
    fullest = {}
    for people in alike.values():
        if 1 < len(people) <= _MOST_SPELLINGS and (one := _one_person(people, places)):
            fullest.update(dict.fromkeys(people, one))
    for row in rows:
        line = row.lines[0]
        if line.kind is Kind.CANDIDATE and line.who in fullest:
            row.lines[0] = line._replace(who=fullest[line.who])


def _one_person(people: list[Person], places: dict[Person, set[Part]]) -> Person | None:
    """Return the fullest spelling, unless two stand side by side, or differ in what both give."""
    stands_in = [places[who] for who in people]
    if len(set().union(*stands_in)) < sum(map(len, stands_in)):
        return None
    if len({party_key(who.party) for who in people if who.party}) > 1:
        return None
    name = max((who.name for who in people), key=lambda name: len(words(name)))
    if not all(set(words(who.name).split()) <= set(words(name).split()) for who in people):
        return None
    party = next((who.party for who in people if who.party), "")
    others = dict.fromkeys(other for who in people for other in (who.name, *who.aliases))
    return Person(name, party, tuple(other for other in others if other != name))
