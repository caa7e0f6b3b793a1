"""Signs that a contest's parts should not simply be added up."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from audit.readers.results.candidates import Person, is_misspelling, name_key
from audit.readers.results.tally import Tally

_LEADERS = 20  # Only these candidates are compared in pairs.


def part_problems(tally: Tally, wide: bool) -> Iterator[str]:
    slates = tally.slates()
    if len(slates) < 2:
        return
    added: Counter[Person] = Counter()
    by_file: dict[str, Counter[Person]] = defaultdict(Counter)
    stands_in: dict[str, set[int]] = defaultdict(set)
    for number, (entry, slate) in enumerate(slates):
        added.update(slate)
        by_file[entry.file].update(slate)
        for who in slate:
            stands_in[name_key(who.name)].add(number)
    if len({frozenset(votes.items()) for votes in by_file.values()}) < len(by_file):
        yield "two files give the same votes for it. Give only one of them."
    voted = [(entry, slate) for entry, slate in slates if any(slate.values())]
    for entry, slate in voted:
        is_sum = all(2 * slate.get(who, 0) == count for who, count in added.items())
        if is_sum and len(voted) > 2 and not tally.has_total:
            yield (
                f"{entry.where} equals all the other parts together. If it is their sum, "
                'label it "Total"; if not, add a row of totals at the end.'
            )
        if wide and (missing := [who for who in +added if who not in slate]):
            yield f'{entry.where} has no count for "{missing[0].name}". Write it, or 0 for none.'
    leaders = (+added).most_common(_LEADERS)
    for (one, _), (other, votes) in combinations(leaders, 2):
        if stands_in[name_key(one.name)].isdisjoint(stands_in[name_key(other.name)]):
            pair = f'"{one.name}" and "{other.name}" never stand in the same place.'
            if is_misspelling(one.name, other.name):
                yield f"{pair} If they are one person, spell the name one way."
            elif one == leaders[0][0] and 20 * votes > leaders[0][1]:
                yield (
                    f"{pair} Name the column that tells their contests apart with "
                    "--column contest=HEADER, or give each a row in every place."
                )
