"""Names that one place lists more than once, where that is no slip."""

from collections import Counter, defaultdict
from itertools import pairwise

from audit.names import fold
from audit.readers.results.candidates import name_key
from audit.readers.results.grouping import ContestRows
from audit.readers.results.headings import Holds
from audit.readers.results.labels import Kind
from audit.readers.results.lines import ResultRow


def separate_repeats(contest: ContestRows) -> int:
    """Tell repeated names apart. Return how many lists of the candidates are to be added up.

    Repeats that are left alone are refused when the contest is added up.
    """
    rows = contest.rows
    if contest.layout.is_wide or any(row.part != rows[0].part or not row.lines for row in rows):
        return 1
    if any(row.layout is not contest.layout or row.is_total for row in rows):
        return 1
    lists = _successive_lists(rows)
    if len(lists) == 1:
        return 1
    if _is_bare(contest) and _are_parts(lists):
        for number, own in enumerate(lists):
            for row in own:
                row.part = frozenset({("list", str(number))})
        return len(lists)
    _rename_namesakes(rows)
    return 1


def separate_places(rows: list[ResultRow]) -> None:
    """Take each place that lists its labels again for another place of the same name."""
    seen: Counter[object] = Counter()
    for row in rows:
        if row.part and row.lines and not row.is_total:
            label = (row.part, _key(row))
            # Under one of its own headings, so that the first place is not its total.
            heading, name = max(row.part)
            if seen[label]:
                row.part |= {(heading, f"{name} ({seen[label]})")}
            seen[label] += 1


def _key(row: ResultRow) -> tuple[str, str]:
    who = row.lines[0].who
    return name_key(who.name), fold(who.party)


def _successive_lists(rows: list[ResultRow]) -> list[list[ResultRow]]:
    """Put each name's first row in the first list, its second in the second, and so on."""
    seen: Counter[tuple[str, str]] = Counter()
    lists: dict[int, list[ResultRow]] = defaultdict(list)
    for row in rows:
        lists[seen[_key(row)]].append(row)
        seen[_key(row)] += 1
    return list(lists.values())


def _is_bare(contest: ContestRows) -> bool:
    """Whether the file has just the three columns of Colorado's tabulation."""
    held = list(contest.layout.holds.values())
    return len(held) == 3 and set(held) == {Holds.OFFICE, Holds.CANDIDATE, Holds.VOTES}


def _are_parts(lists: list[list[ResultRow]]) -> bool:
    """Whether these lists of the candidates can safely be added up.

    Colorado lists a contest twice when two counties space its name differently.
    """
    tallies = [Counter({_key(row): row.lines[0].votes for row in rows}) for rows in lists]
    if len(tallies[0]) < 2 or any(tally.keys() != tallies[0].keys() for tally in tallies):
        return False  # Only some of the names come again.
    if len({frozenset(tally.items()) for tally in tallies}) < len(tallies):
        return False  # The same votes were pasted twice.
    # Each must rank the candidates as the largest does, or have too few votes to matter.
    largest = max(tallies, key=Counter.total)
    closest = min(ahead - behind for (_, ahead), (_, behind) in pairwise(largest.most_common()))
    return all(_order(tally) == _order(largest) or tally.total() < closest for tally in tallies)


def _order(tally: Counter[tuple[str, str]]) -> list[tuple[str, str]]:
    return [name for name, _ in tally.most_common()]


def _rename_namesakes(rows: list[ResultRow]) -> None:
    """Name minor candidates who share a name and a party by their rows.

    That is safe only if they would still be behind someone else when taken for one person.
    """
    by_name: dict[tuple[str, str], list[ResultRow]] = defaultdict(list)
    for row in rows:
        if row.lines[0].kind is Kind.CANDIDATE:
            by_name[_key(row)].append(row)
    single = [own[0].lines[0].votes for own in by_name.values() if len(own) == 1]
    for own in by_name.values():
        votes = [row.lines[0].votes for row in own]
        if len(own) > 1 and sum(votes) < max(single, default=0):
            for row in own:
                who = row.lines[0].who
                renamed = who._replace(
                    name=f"{who.name} (row {row.number})", aliases=(who.name, *who.aliases)
                )
                row.lines[0] = row.lines[0]._replace(who=renamed)
