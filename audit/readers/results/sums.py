"""Stage 7: adding up a contest's parts, checked against the totals that the file carries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from audit.advice import Field
from audit.errors import AuditError
from audit.readers.results.answers import REPEATED_PLACES
from audit.readers.results.candidates import NOBODY, Person, name_key
from audit.readers.results.grouping import MODE
from audit.readers.results.labels import CHOICES, NOT_NEEDED, Kind
from audit.readers.results.lines import WHOLE, Line, Part, ResultRow, headings_of

Item = tuple[Kind, Person]  # NOBODY, for a figure that a part has only once.

_NAMED = CHOICES | {Kind.WRITE_IN_DETAIL, Kind.REJECTED_DETAIL}
_SETTINGS = (Kind.SEATS, Kind.VOTES_ALLOWED)
_NEVER_ADDED = (*_SETTINGS, Kind.MAJORITY, Kind.TURNOUT)
_MAY_RECUR = (Kind.LUMP, Kind.WRITE_INS)  # There may be a row for each line on the ballot.
_IF_TWO_PLACES = (". If two places have one name, give ", Field.TREAT(f"{REPEATED_PLACES}=total"))


@dataclass
class PartCounts:
    first_row: ResultRow
    counts: dict[Item, int] = field(default_factory=dict)
    other_lines: list[Line] = field(default_factory=list)  # All but the candidates'.

    def choices(self) -> dict[Person, int]:
        return {who: count for (kind, who), count in self.counts.items() if kind in CHOICES}


class Sums:
    """One contest's numbers, by part. What cannot be right is noted in `problems`."""

    def __init__(self, rows: Sequence[ResultRow], joined: Sequence[ResultRow] = ()) -> None:
        self.problems: list[AuditError] = []
        self.parts: dict[Part, PartCounts] = {}
        self.elected: set[Person] = set()
        self._whole: dict[Kind, int] = {}  # Figures that are given only for all parts together.
        self._from_columns: set[Kind] = set()
        self._people: dict[tuple[str, str], Person] = {}
        if joined:
            self._take_whole(Sums(joined))
        labelled: dict[Part, PartCounts] = {}
        for row in rows:
            self._add(row, labelled if row.is_total else self.parts)
        if not self.parts or (_have_choices(labelled) and not _have_choices(self.parts)):
            self._take_as_parts(labelled)  # A summary, with no parts under it.
            labelled = {}
        # A total that is all zeros was never filled in.
        labelled = {part: own for part, own in labelled.items() if any(own.counts.values())}
        unlabelled = {part: self.parts.pop(part) for part in _enclosing(self.parts)}
        self.totals = [*labelled.items(), *unlabelled.items()]
        self._check_totals()
        self._kinds = {kind for part in self.parts.values() for kind, _ in part.counts}

    def votes(self, kind: Kind) -> dict[Person, int]:
        """Add up each candidate, or each lump, in the order of the file."""
        votes: dict[Person, int] = defaultdict(int)
        for part in self.parts.values():
            for (other, who), count in part.counts.items():
                if other is kind:
                    votes[who] += count
        return dict(votes)

    def with_details(self, kind: Kind, detail: Kind) -> int | None:
        """Add up a figure that other rows may break down, so that nothing counts twice."""
        if self._kinds.isdisjoint({kind, detail}):
            return self._whole.get(kind)
        added = 0
        for part in self.parts.values():
            total = part.counts.get((kind, NOBODY), 0)
            details = sum(count for (other, _), count in part.counts.items() if other is detail)
            # Details that pass the total are no breakdown of it: they stand beside it.
            added += total + details if details > total else total
        return added

    def setting(self, kind: Kind) -> int | None:
        """Return a figure that is the same in every part, such as the seats."""
        values = set(self._in_each_part(kind).values())
        if kind in self._whole:
            values.add(self._whole[kind])
        if len(values) > 1 or 0 in values:
            given = " and as ".join(map(str, sorted(values)[:2]))
            cause = f"its {kind.value} are given as {given}."
            self.problems.append(AuditError(cause, "Correct the results."))
            return None
        return values.pop() if values else None

    def by_part(self, kind: Kind, at_least: float = 0) -> dict[Part, int]:
        """Return a figure for each part, or nothing if some of the votes lack it.

        A column may repeat a wider figure in every part. That shows when the figure, taken once,
        is already `at_least` what the votes need.
        """
        if kind in self._whole:
            return {WHOLE: self._whole[kind]}
        found = self._in_each_part(kind)
        if not found:
            return {}
        lacking = (counts for part, counts in self.parts.items() if part not in found)
        if any(any(counts.choices().values()) for counts in lacking):
            return {}
        if kind in self._from_columns and at_least > 0:
            for once in (_taken_once(found, lambda _: WHOLE), _taken_once(found, _without_mode)):
                if sum(once.values()) >= at_least:
                    return once
        return found

    def figure(self, kind: Kind, at_least: float = 0) -> int | None:
        found = self.by_part(kind, at_least)
        return sum(found.values()) if found else None

    def _in_each_part(self, kind: Kind) -> dict[Part, int]:
        item = (kind, NOBODY)
        if kind not in self._kinds:
            return {}
        return {part: own.counts[item] for part, own in self.parts.items() if item in own.counts}

    def _take_whole(self, joined: "Sums") -> None:
        for kind in Kind:
            count = joined.setting(kind) if kind in _SETTINGS else joined.figure(kind)
            if kind is Kind.REJECTED:
                count = joined.with_details(kind, Kind.REJECTED_DETAIL)
            if count is not None:
                self._whole[kind] = count
        self.problems += joined.problems

    def _take_as_parts(self, totals: dict[Part, PartCounts]) -> None:
        for part, total in totals.items():
            if part in self.parts:
                total.counts = self.parts[part].counts | total.counts
                total.other_lines += self.parts[part].other_lines
            self.parts[part] = total

    def _add(self, row: ResultRow, parts: dict[Part, PartCounts]) -> None:
        if row.part not in parts:
            parts[row.part] = PartCounts(row)
        part = parts[row.part]
        for line in row.lines:
            kind = line.kind
            is_beside_candidate = line.repeats and not row.layout.is_wide
            if kind is not Kind.CANDIDATE and not is_beside_candidate:
                part.other_lines.append(line)
            if kind in NOT_NEEDED:
                continue
            who = self._same_person(line.who) if kind in _NAMED else NOBODY
            if line.repeats:
                self._from_columns.add(kind)
            if line.elected and kind is Kind.CANDIDATE:
                self.elected.add(who)
            earlier = part.counts.get((kind, who))
            if earlier is None:
                part.counts[kind, who] = line.votes
            elif kind in _MAY_RECUR and not row.layout.is_wide:
                part.counts[kind, who] += line.votes
            elif kind is Kind.CANDIDATE and 0 in (earlier, line.votes) and not row.layout.is_wide:
                part.counts[kind, who] += line.votes  # Some list a place twice, once with zeros.
            elif earlier != line.votes or (kind in _NAMED and not line.repeats):
                self._note_repeat(row, line)

    def _note_repeat(self, row: ResultRow, line: Line) -> None:
        if self.problems:
            return  # One is enough, and a file may have thousands.
        what = f"its {line.kind.value} differ"
        if line.kind in _NAMED:
            what = f'"{line.who.name}" has votes'
        self.problems.append(
            AuditError(
                f"{what} in more than one row ({row.where}).",
                "Delete the wrong row or, for two candidates, make their names differ. If a "
                "column tells the rows apart, give it the role precinct or contest with ",
                Field.COLUMN,
                *(_IF_TWO_PLACES if row.part else ()),
                ".",
            )
        )

    def _same_person(self, who: Person) -> Person:
        return self._people.setdefault((name_key(who.name), name_key(who.party)), who)

    def _check_totals(self) -> None:
        if not self.totals:
            return
        of_all = self.votes(Kind.CANDIDATE) | self.votes(Kind.LUMP)
        within = defaultdict(set)
        for part in self.parts:
            for place in part:
                within[place].add(part)
        for part, total in self.totals:
            scopes = sorted((within[place] for place in part if place in within), key=len)
            members = set.intersection(*scopes) if scopes else set(self.parts)
            # A state's total may stand under the name of its last county.
            is_of_all = bool(total.choices()) and total.choices() == of_all
            self._check_total(total, set(self.parts) if is_of_all else members)

    def _check_total(self, total: PartCounts, members: set[Part]) -> None:
        added: Counter[Item] = Counter()
        for member in members:
            added.update(self.parts[member].counts)
        votes = sum(count for (kind, _), count in added.items() if kind in CHOICES)
        for (kind, who), count in total.counts.items():
            if (kind, who) in added or kind in CHOICES:
                if kind not in _NEVER_ADDED and count != added[kind, who]:
                    what = f'votes for "{who.name}"' if who.name else kind.value
                    self._note_mismatch(total, f"{count:,} {what}", added[kind, who])
            elif len(members) == len(self.parts):
                self._whole[kind] = count
            elif kind in (Kind.TOTAL, Kind.VALID) and count < votes:
                self._note_mismatch(total, f"{count:,} {kind.value}", votes)

    def _note_mismatch(self, total: PartCounts, stated: str, added: int) -> None:
        self.problems.append(
            AuditError(
                f"the total at {total.first_row.where} has {stated}, "
                f"but its parts add up to {added:,}.",
                "Correct the results or, if the row is no total, give its place a name.",
            )
        )


def _have_choices(parts: dict[Part, PartCounts]) -> bool:
    return any(part.choices() for part in parts.values())


def _taken_once(found: dict[Part, int], widen: Callable[[Part], Part]) -> dict[Part, int]:
    """Return one figure for each wider place, if its parts all repeat it. Otherwise nothing."""
    wider = {widen(part): count for part, count in found.items()}
    all_repeat = all(wider[widen(part)] == count for part, count in found.items())
    return wider if all_repeat and len(wider) < len(found) else {}


def _without_mode(part: Part) -> Part:
    return frozenset((heading, name) for heading, name in part if heading != MODE)


def _enclosing(parts: Iterable[Part]) -> list[Part]:
    """Return the parts that hold others, as a county with no precinct named holds its precincts."""
    headings = {part: headings_of(part) for part in parts}
    wider = set()
    for fewer in set(headings.values()):
        for part, own in headings.items():
            if fewer < own:
                wider.add(frozenset((heading, name) for heading, name in part if heading in fewer))
    return [part for part in headings if part in wider]
