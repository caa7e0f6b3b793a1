"""Adding up a contest's parts, checked against the totals that the file carries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from audit.readers.results.candidates import NOBODY, Person, name_key
from audit.readers.results.entries import Entry, Part
from audit.readers.results.labels import CHOICES, Kind

Item = tuple[Kind, Person]
Counts = dict[Item, int]

_NEVER_ADDED = (Kind.SEATS, Kind.VOTES_ALLOWED, Kind.MAJORITY, Kind.TURNOUT)


class Tally:
    """One contest's numbers, by part. What cannot be right is noted in `problems`."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.problems: list[str] = []
        self.parts: dict[Part, Counts] = {}
        self.elected: set[Person] = set()
        self._whole: Counts = {}  # Figures that are given only for all the parts together.
        self._repeating: set[Kind] = set()
        self._rows: dict[tuple[Part, bool], Entry] = {}
        self._people: dict[tuple[str, str], Person] = {}
        totals: dict[Part, Counts] = {}
        extras = [entry._replace(is_extra=False) for entry in entries if entry.is_extra]
        if extras:
            self._take_whole(Tally(extras))
        for entry in entries:
            if not entry.is_extra:
                self._add(entry, totals if entry.is_total else self.parts)
        if not self.parts or (
            any(map(_choices, totals.values())) and not any(map(_choices, self.parts.values()))
        ):
            for part, counts in totals.items():  # A summary with no parts under it.
                self._rows[part, False] = self._rows[part, True]
                self.parts.setdefault(part, {}).update(counts)
            totals = {}
        sums = [(part, True, counts) for part, counts in totals.items()]
        sums += [(part, False, self.parts.pop(part)) for part in _enclosing(self.parts)]
        self._check_sums(sums)
        self.has_total = bool(sums)

    def slates(self) -> list[tuple[Entry, dict[Person, int]]]:
        """Return the first row of each part that has candidates, and their votes there."""
        return [
            (self._rows[part, False], {who: count for (_, who), count in choices.items()})
            for part, counts in self.parts.items()
            if (choices := _choices(counts))
        ]

    def votes(self, kind: Kind) -> dict[Person, int]:
        """Add up each candidate, or each lump, in the order of the file."""
        votes: Counter[Person] = Counter()
        for counts in self.parts.values():
            for (other, who), count in counts.items():
                if other is kind:
                    votes[who] += count
        return dict(votes)

    def with_details(self, kind: Kind, detail: Kind) -> int | None:
        """Add up a figure that other rows may break down, so that nothing counts twice."""
        found = []
        for counts in self.parts.values():
            details = [count for (other, _), count in counts.items() if other is detail]
            total = counts.get((kind, NOBODY))
            if details or total is not None:
                # Details that pass the total are no breakdown of it: they stand beside it.
                beside = sum(details) if sum(details) > (total or 0) else 0
                found.append((total or 0) + beside)
        return sum(found) if found else self._whole.get((kind, NOBODY))

    def setting(self, kind: Kind) -> int | None:
        """Return a figure that is the same in every part, such as the seats."""
        everywhere = (*self.parts.values(), self._whole)
        values = {counts[kind, NOBODY] for counts in everywhere if (kind, NOBODY) in counts}
        if len(values) > 1 or 0 in values:
            given = " and as ".join(map(str, sorted(values)[:2]))
            self.problems.append(f"its {kind.value} are given as {given}. Correct the results.")
            return None
        return values.pop() if values else None

    def by_part(self, kind: Kind, at_least: float = 0) -> dict[Part, int]:
        """Return a figure for each part, or nothing if some of the votes lack it.

        A column may repeat the whole contest's figure in every part. That shows when the figure,
        taken once, is already `at_least` what the votes need.
        """
        item = (kind, NOBODY)
        if item in self._whole:
            return {frozenset(): self._whole[item]}
        found = {part: counts[item] for part, counts in self.parts.items() if item in counts}
        voted = (part for part, counts in self.parts.items() if any(_choices(counts).values()))
        if not all(part in found for part in voted):
            return {}
        widenings: list[Callable[[Part], Part]] = [lambda _: frozenset(), _without_mode]
        for widen in widenings if kind in self._repeating else ():
            wider = {widen(part): count for part, count in found.items()}
            repeated = all(wider[widen(part)] == count for part, count in found.items())
            if repeated and len(wider) < len(found) and sum(wider.values()) >= at_least > 0:
                return wider
        return found

    def figure(self, kind: Kind, at_least: float = 0) -> int | None:
        found = self.by_part(kind, at_least)
        return sum(found.values()) if found else None

    def _take_whole(self, extra: "Tally") -> None:
        for kind in Kind:
            is_setting = kind in (Kind.SEATS, Kind.VOTES_ALLOWED)
            count = extra.setting(kind) if is_setting else extra.figure(kind)
            if count is not None:
                self._whole[kind, NOBODY] = count
        self.problems += extra.problems

    def _add(self, entry: Entry, parts: dict[Part, Counts]) -> None:
        counts = parts.setdefault(entry.part, {})
        self._rows.setdefault((entry.part, entry.is_total), entry)
        for line in entry.lines:
            who = self._same_person(line.who) if line.who.name else NOBODY
            item = (line.kind, who)
            if line.repeats:
                self._repeating.add(line.kind)
            if line.elected:
                self.elected.add(who)
            if item in counts and (counts[item] != line.votes or (who.name and not line.repeats)):
                what = f'"{who.name}" has votes' if who.name else f"its {line.kind.value} differ"
                self.problems.append(
                    f"{what} in more than one row ({entry.where}). Delete the wrong row, or "
                    "name the column that tells them apart with --column precinct=HEADER."
                )
            counts[item] = line.votes

    def _same_person(self, who: Person) -> Person:
        return self._people.setdefault((name_key(who.name), name_key(who.party)), who)

    def _check_sums(self, sums: list[tuple[Part, bool, Counts]]) -> None:
        within = defaultdict(set)
        for part in self.parts:
            for place in part:
                within[place].add(part)
        for part, labelled, stated in sums:
            scopes = sorted((within[place] for place in part if place in within), key=len)
            members = set.intersection(*scopes) if scopes else self.parts.keys()
            added = _added(self.parts[member] for member in members)
            votes = sum(_choices(added).values())
            for (kind, who), count in stated.items():
                if (kind, who) not in added and kind not in CHOICES:
                    if len(members) == len(self.parts):
                        self._whole[kind, who] = count
                    elif kind in (Kind.TOTAL, Kind.VALID) and count < votes:
                        self._mismatch((part, labelled), kind.value, count, votes)
                elif kind not in _NEVER_ADDED and count != added[kind, who]:
                    what = f'votes for "{who.name}"' if who.name else kind.value
                    self._mismatch((part, labelled), what, count, added[kind, who])

    def _mismatch(self, row: tuple[Part, bool], what: str, stated: int, added: int) -> None:
        self.problems.append(
            f"the total at {self._rows[row].where} has {stated:,} {what}, but its parts add up to "
            f"{added:,}. Correct the results or, if the row is no total, give its place a name."
        )


def _choices(counts: Counts) -> Counts:
    return {item: count for item, count in counts.items() if item[0] in CHOICES}


def _added(parts: Iterable[Counts]) -> Counter[Item]:
    added: Counter[Item] = Counter()
    for counts in parts:
        added.update(counts)
    return added


def _without_mode(part: Part) -> Part:
    return frozenset(place for place in part if place[0] != "mode")


def _enclosing(parts: Iterable[Part]) -> list[Part]:
    """Return the parts that hold others, as a county with no precinct named holds its precincts."""
    shapes = {frozenset(heading for heading, _ in part) for part in parts}
    wider = {
        frozenset(place for place in part if place[0] in shape)
        for shape in shapes
        for part in parts
        if len(shape) < len(part) and shape <= {heading for heading, _ in part}
    }
    return [part for part in parts if part in wider]
