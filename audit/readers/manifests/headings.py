"""What each column of a manifest holds."""

import re
from collections.abc import Sequence
from functools import lru_cache

from audit.errors import AuditError
from audit.readers.tables import OpenTable
from audit.readers.tables.columns import MANIFEST_ROLES, ColumnDoubt, Columns, column_labels, words

Roles = dict[str, list[int]]  # The columns that play each role.

# Narrowest first. An "area" is one that the official named, or that is headed so.
AREAS = ("area", "ward", "district", "town", "constituency", "county")
PLACES = ("container", "location", "tabulator")
USED = ("batch", "ballots", *PLACES, "counted-for", *AREAS)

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
    rf"(({_PAPER}|{_AMOUNT}|{_FILLER}) ?)+"
    r"|(number|num|no|nr) (in|per) (the |this |each )?(batch|bundle)",
    "location": r".*\b(locat(ion|or)s?|shelf|room|storage|stored)\b.*",
    "tabulator": rf"(tabulator|scanner|device|machine){_LABEL}",
    "counted-for": rf"candidate{_LABEL}|(counted|sorted) for",
    "area": rf"(electoral )?area{_LABEL}",
    "ward": rf"(electoral )?ward{_LABEL}",
    "district": rf"(electoral |council )?(district|division){_LABEL}",
    "town": rf"(municipality|town){_LABEL}",
    "constituency": rf"(parliamentary )?constituency{_LABEL}",
    "county": rf"(county|jurisdiction){_LABEL}",
    "precinct": rf"(precinct|polling (station|place|district)|name|id|label){_LABEL}",
}


def is_header(cells: list[str], columns: Columns) -> bool:
    return {"batch", "ballots"} <= _meanings(cells, columns).keys()


def find_roles(table: OpenTable, columns: Columns) -> Roles:
    roles = _meanings(table.header, columns)
    for role in ("ballots", "batch"):
        if role not in roles:
            labels = column_labels(table.header[: table.width])
            given = columns.roles_in(table.header, MANIFEST_ROLES)
            free = [label for index, label in enumerate(labels) if index not in given]
            raise ColumnDoubt(table.source_name, role, free or labels)
    if all(_repeats_a_heading(table.header, roles[role]) for role in ("batch", "ballots")):
        raise AuditError(
            f"{table.source_name} has lists of batches side by side.",
            "Put them one under the other, so that each row is one batch.",
        )
    return {role: found for role, found in roles.items() if role in USED}


@lru_cache(maxsize=4096)
def meaning_of(heading: str) -> str:
    return next((m for m, fit in _MEANINGS.items() if re.fullmatch(fit, words(heading))), "")


def _meanings(header: Sequence[str], columns: Columns) -> Roles:
    given = columns.roles_in(header, MANIFEST_ROLES)
    taken = {*given.values(), *(AREAS if "area" in given.values() else ())}
    found: Roles = {}
    for index, heading in enumerate(header):
        meaning = meaning_of(heading)
        if index in given or (meaning and meaning not in taken):
            found.setdefault(given.get(index, meaning), []).append(index)
    for stand_in in ("container", "precinct"):  # Many offices store one batch to a box.
        if "batch" not in found and len(found.get(stand_in, ())) == 1:
            found["batch"] = found.pop(stand_in)
    return found


def _repeats_a_heading(header: list[str], indexes: list[int]) -> bool:
    return len({words(header[index]) for index in indexes}) < len(indexes)
