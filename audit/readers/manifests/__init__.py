"""Ballot manifests: every batch, with its count and its place."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from pathlib import PurePosixPath

from audit import limits
from audit.errors import AuditError
from audit.ledger.manifest import Batch
from audit.names import fold
from audit.readers.sources import Source
from audit.readers.tables import Table, count_lines
from audit.readers.tables.columns import MANIFEST_ROLES, ColumnDoubt, Columns, find_table, words

_LABEL = r"( ?(name|id|number|num|no|nr|label|code|ref|reference))*"
_PAPER = r"ballots?|cards?|papers?|sheets?|stimmzettel|bulletins|boletas|papeletas"
_AMOUNT = r"number|num|no|n|nr|count|total|quantity|qty|size|amount|anzahl|nombre|numero"
_FILLER = r"of|de|in|per|the|this|each|batch|bundle|box|cast|counted|scanned|tabulated"
# The first pattern that fits the whole heading gives its meaning.
_MEANINGS = {
    "position": r"(ballot |ballot paper |card |sheet )(number|no|id)",
    "batch": rf"(ballot |scan )?(batch|bundle|stack|lot|lote|stapel|bundel){_LABEL}"
    r"|(name|id) of (batch|bundle)",
    "container": rf"(ballot |storage |transfer )?(container|box|bag|bin|case|tub|carton){_LABEL}",
    "ballots": rf"(?=.*({_PAPER}|count|total|quantity|qty|size|anzahl))"
    rf"(({_PAPER}|{_AMOUNT}|{_FILLER}) ?)+",
    "location": r".*\b(locat(ion|or)s?|shelf|room|storage|stored)\b.*",
    "tabulator": rf"(tabulator|scanner|device|machine){_LABEL}",
    "county": rf"(county|jurisdiction|municipality|town|constituency|ward){_LABEL}",
    "precinct": rf"(precinct|polling (station|place|district)|name|id|label){_LABEL}",
}
_SPARE_LINES = 10_000  # For titles and empty rows.
_TOTAL_WORD = re.compile(r"\b(sub|grand)?totals?\b|^(sum|summe|gesamt|all( batches)?)\W*$", re.I)
_TOTAL_LABEL = re.compile(r"((sub|grand)\W?)?totals?( (ballots|cards))?\W*|.* totals?\W*", re.I)


def read_manifests(
    sources: Sequence[Source], columns: Columns, progress: Callable[[int], None] | None = None
) -> list[Batch]:
    """Return every batch in file order. `progress` is called with 1 as each file is done."""
    batches: list[Batch] = []
    headers = []
    repeats = _Repeats()
    ballots = 0
    for source, label in zip(sources, _labels(sources), strict=True):
        limits.BATCHES.check(count_lines(source) - _SPARE_LINES, source.name)
        table = find_table(source, lambda cells: _is_header(cells, columns))
        headers.append(table.header)
        limits.BATCHES.check(len(batches) + len(table.rows), source.name)
        roles = _roles(table, columns)
        listed = _batches(table, roles, label)
        ballots += sum(batch.ballots for batch in listed)
        limits.BALLOTS.check(ballots, source.name)
        repeats.refuse(source.name, _text(table, roles, "county"), listed)
        batches += listed
        if progress:
            progress(1)
    columns.check_found(headers, MANIFEST_ROLES)
    return batches


class _Repeats:
    """Catches a manifest that comes again in another form, or a county's old one beside its new."""

    def __init__(self) -> None:
        self._earlier: dict[object, list[tuple[str, list[str], list[Batch]]]] = defaultdict(list)

    def refuse(self, file: str, counties: list[str], batches: list[Batch]) -> None:
        # Only files of one county, or failing that of the same counts, are worth comparing.
        county = fold(counties[0])
        alike = self._earlier[county or tuple(sorted(batch.ballots for batch in batches))]
        for other, other_counties, others in alike:
            own, theirs = _identities(counties, batches), _identities(other_counties, others)
            if 2 * len(own & theirs) > len(own) if county else own == theirs:
                raise AuditError(
                    f"{file} lists the same batches as {other}, so they would count twice. Give "
                    "one of them or, if the ballots differ, tell them apart by a Container column."
                )
        alike.append((file, counties, batches))


def _identities(counties: list[str], batches: list[Batch]) -> set[tuple[str, ...]]:
    return {
        (
            fold(county),
            batch.container,
            batch.tabulator,
            batch.name,
            "" if county else batch.location,
        )
        for county, batch in zip(counties, batches, strict=True)
    }


@lru_cache(maxsize=4096)
def _meaning(heading: str) -> str:
    return next((m for m, fit in _MEANINGS.items() if re.fullmatch(fit, words(heading))), "")


def _meanings(header: Sequence[str], columns: Columns) -> dict[str, list[int]]:
    given = columns.roles_in(header, MANIFEST_ROLES)
    found: dict[str, list[int]] = {}
    for index, heading in enumerate(header):
        meaning = _meaning(heading)
        if index in given or (meaning and meaning not in given.values()):
            found.setdefault(given.get(index, meaning), []).append(index)
    for stand_in in ("container", "precinct"):  # Many offices store one batch to a box.
        if "batch" not in found and len(found.get(stand_in, ())) == 1:
            found["batch"] = found.pop(stand_in)
    return found


def _is_header(cells: list[str], columns: Columns) -> bool:
    return {"batch", "ballots"} <= _meanings(cells, columns).keys()


def _roles(table: Table, columns: Columns) -> dict[str, list[int]]:
    roles = _meanings(table.header, columns)
    counts = roles.get("ballots", [])
    if not counts or any(table.column(i) != table.column(counts[0]) for i in counts[1:]):
        choices = [table.header[index] for index in counts] or table.header
        raise ColumnDoubt(table.source_name, "ballots", choices)
    if "batch" not in roles:
        raise ColumnDoubt(table.source_name, "batch", table.header)
    return roles


def _text(table: Table, roles: dict[str, list[int]], role: str) -> list[str]:
    """Return a role's text for each row. Where it has several columns, a board needs them all."""
    found = [table.column(index) for index in roles.get(role, ())]
    if len(found) > 1:
        return [" / ".join(filter(None, cells)) for cells in zip(*found, strict=True)]
    return found[0] if found else [""] * len(table.rows)


def _batches(table: Table, roles: dict[str, list[int]], label: str) -> list[Batch]:
    if not table.rows:
        raise AuditError(f"{table.source_name} lists no batches. Check that it is the right file.")
    containers, locations, tabulators, names = (
        _text(table, roles, role) for role in ("container", "location", "tabulator", "batch")
    )
    _refuse_totals(table, roles, names)
    at = roles["ballots"][0]
    counts = [table.count(cells[at], number, at) for number, cells in table.rows]
    rows = _first_repeat(containers, tabulators, names)
    if rows and "county" in roles:
        counties = _text(table, roles, "county")  # One file for several counties.
        containers = [" / ".join(filter(None, p)) for p in zip(counties, containers, strict=True)]
        rows = _first_repeat(containers, tabulators, names)
    if rows:
        first, second = (table.rows[index][0] for index in rows)
        raise AuditError(
            f'{table.where(second)}: batch "{names[rows[1]]}" is already in row {first}. '
            "Delete one of the rows, or give each batch a name of its own."
        )
    return list(map(Batch, repeat(label), containers, locations, tabulators, names, counts))


def _refuse_totals(table: Table, roles: dict[str, list[int]], names: list[str]) -> None:
    """Refuse a row that is no batch. A count that merely equals the sum above it proves nothing."""
    totals = set(filter(_TOTAL_WORD.search, set(names)))
    suspects = [row for row, name in enumerate(names) if name in totals]
    for index in {0, *(index for found in roles.values() for index in found)}:
        cells = table.column(index)
        labels = {c for c in set(cells) if "total" in c.lower() and _TOTAL_LABEL.fullmatch(c)}
        if labels:
            suspects += [row for row, cell in enumerate(cells) if cell in labels]
    if suspects:
        raise AuditError(
            f"{table.where(table.rows[min(suspects)][0])} is labelled as a total, so its ballots "
            "would count twice. Delete the row or, if it is a real batch, rename it."
        )
    if "" in names:
        raise AuditError(
            f"{table.where(table.rows[names.index('')][0])} has no batch name. "
            "Name the batch or, if the row is a total or a note, delete it."
        )


def _first_repeat(*columns: list[str]) -> tuple[int, int] | None:
    """Return the first two rows that agree in every column, whatever their case or spacing."""
    keys = []
    for cells in columns:
        plain = {cell: " ".join(cell.casefold().split()) for cell in set(cells)}
        keys.append(map(plain.__getitem__, cells))
    first: dict[tuple[str, ...], int] = {}
    for row, key in enumerate(zip(*keys, strict=True)):
        if first.setdefault(key, row) != row:
            return first[key], row
    return None


def _labels(sources: Sequence[Source]) -> list[str]:
    """Return the shortest names that tell the manifests apart, such as their counties."""
    if len(sources) < 2:
        return [""] * len(sources)
    paths = [PurePosixPath(source.name) for source in sources]
    options = [
        [re.sub(r"(?i)(ballot[ _-]?)?manifest", "", path.stem).strip(" _-") for path in paths],
        [path.stem for path in paths],
        [path.parent.name for path in paths],
        [f"{path.parent.name}/{path.stem}".lstrip("/") for path in paths],
        [source.name for source in sources],
    ]
    usable = [
        labels
        for labels in options
        if len(set(map(fold, labels))) == len(labels)
        and all(any(map(str.isalpha, label)) for label in labels)
    ]
    numbered = [f"{source.name} ({number})" for number, source in enumerate(sources, 1)]
    return min([*usable, numbered], key=lambda labels: max(map(len, labels)))
