"""Reading back the records that were published, and holding them to the hash in the log."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import islice

import msgspec
import numpy as np

from audit.designs.shelved_units import UnitsIndex, code_type, shelve
from audit.errors import Mismatch
from audit.evidence.comparing import check_rows
from audit.evidence.encoding import csv_content, csv_rows
from audit.evidence.exported import Exported
from audit.evidence.format_2_comparisons import kind_cells, record_names, record_rows
from audit.evidence.secrecy import has_secret_records
from audit.ledger.comparing import kind_from
from audit.ledger.state import BallotSet
from audit.stats.comparison.units import Codes, ContestUnits, Units

_ROWS_AT_ONCE = 10_000


def _index(exported: Exported, ballot_set: BallotSet, name: str) -> UnitsIndex:
    content = exported.whole(name)
    if sha256(content).hexdigest() != ballot_set.basis.units_sha256:
        raise Mismatch(f"{name} is not what was frozen at set-up.")
    try:
        index = msgspec.json.decode(content, type=UnitsIndex)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Mismatch(f"{name} is malformed: {error}.") from error
    if not index.contests or len(index.contests) != len(ballot_set.compared):
        raise Mismatch(f"{name} is not for the contests that were compared.")
    return index


def _columns(exported: Exported, name: str, width: int) -> Iterator[list[tuple[str, ...]]]:
    with exported.opened(name) as file:
        rows = csv_rows(name, file)
        while part := list(islice(rows, _ROWS_AT_ONCE)):
            if any(len(row) != width for row in part):
                raise Mismatch(f"{name} has a row with too few cells, or too many.")
            yield list(zip(*part, strict=True))


def _units(exported: Exported, name: str, index: UnitsIndex) -> Units:
    kinds = [list(map(kind_from, each.kinds)) for each in index.contests]
    places = [{cell: place for place, cell in enumerate(kind_cells(own))} for own in kinds]
    codes: list[list[Codes]] = [[] for _ in kinds]
    lengths: list[Codes] = []
    for _, sizes, *cells in _columns(exported, name, len(kinds) + 2):
        try:
            lengths.append(np.array(list(map(int, sizes)), np.uint32))
            for own, known, column in zip(codes, places, cells, strict=True):
                own.append(np.array([known[cell] for cell in column], code_type(len(known))))
        except (KeyError, ValueError, OverflowError) as error:  # Only cells are looked up here.
            raise Mismatch(f"{name} has a cell that is no count or record: {error}.") from error
    if not lengths or min(part.min() for part in lengths) < 1:
        raise Mismatch(f"{name} has no rows, or a row for no units.")
    contests = [
        ContestUnits(own, np.concatenate(parts), each.undrawn)
        for own, parts, each in zip(kinds, codes, index.contests, strict=True)
    ]
    return Units(contests, np.concatenate(lengths) if index.lengths else None)


def published_records(exported: Exported, ballot_set: BallotSet) -> Units | None:
    """Return a comparison's records, or None where they are rightly withheld."""
    kinds_name, table_name = record_names(ballot_set)
    if has_secret_records(ballot_set) and not exported.files.keys() & {kinds_name, table_name}:
        return None
    units = _units(exported, table_name, _index(exported, ballot_set, kinds_name))
    if shelve(units).digest != ballot_set.basis.units_sha256:
        raise Mismatch(f"{table_name} does not hold the records that were frozen at set-up.")
    check_rows(exported, table_name, csv_content(record_rows(ballot_set, units)))
    return units
