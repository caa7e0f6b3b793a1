"""Reading and adding to the log, the batches and the input files."""

import json
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import cast

from sqlalchemy import Connection, bindparam, insert, select

from audit.errors import Mismatch
from audit.ledger.chain import Link
from audit.ledger.manifest import Batch
from audit.storage.models import batches, events, inputs

_BATCH = [batches.c[field] for field in Batch._fields]
_STORED = [*batches.primary_key, *_BATCH]
_LOG = select(events).order_by(events.c.number)
_LATER = _LOG.where(events.c.number > bindparam("number"))  # Built once: each web page asks it.
_GUARDS = {"events_no_replace"} | {
    f"{table}_no_{change}" for table in (events, batches, inputs) for change in ("update", "delete")
}


def links_after(connection: Connection, number: int) -> list[Link]:
    # Everything, at first: a row slipped in with a number below 1 must be seen too.
    rows = connection.execute(_LATER, {"number": number}) if number else connection.execute(_LOG)
    return cast(list[Link], rows.all())


def highest_number(connection: Connection) -> int:
    """Return the highest number that the log has ever held."""
    highest = "SELECT seq FROM sqlite_sequence WHERE name = 'events'"
    return connection.exec_driver_sql(highest).scalar() or 0


def add_links(connection: Connection, links: Sequence[Link]) -> None:
    if links:
        connection.exec_driver_sql(str(insert(events).compile(connection)), list(links))


def _rows(ballot_set: int, listed: Sequence[Batch]) -> list[tuple[object, ...]]:
    ends = accumulate(batch.ballots for batch in listed)
    numbered = enumerate(zip(ends, listed, strict=True), 1)
    return [(ballot_set, end, place, *batch) for place, (end, batch) in numbered]


def add_batches(connection: Connection, ballot_set: int, listed: Sequence[Batch]) -> None:
    statement = insert(batches).compile(connection, column_keys=[each.key for each in _STORED])
    connection.exec_driver_sql(str(statement), _rows(ballot_set, listed))


def read_batches(connection: Connection) -> dict[int, list[Batch]]:
    """Return every set's batches, once their running totals are shown to be right."""
    by_set: dict[int, list[Batch]] = {}
    rows = connection.execute(select(*_STORED).order_by(*batches.primary_key)).all()
    for row in rows:
        by_set.setdefault(row[0], []).append(Batch._make(row[3:]))
    counted = all(type(row.ballots) is int for row in rows)
    if not counted or rows != [row for key in by_set for row in _rows(key, by_set[key])]:
        raise Mismatch("The batches in the audit file are not numbered as their counts require.")
    return by_set


def locate(
    connection: Connection, ballot_set: int, numbers: Sequence[int]
) -> list[tuple[Batch, int]]:
    """Return each ballot's batch and position, at a cost that follows the sample."""
    rows = connection.exec_driver_sql(
        f"""SELECT {", ".join(map(str, _BATCH))}, wanted.value - last_ballot + ballots
            FROM json_each(:numbers) AS wanted CROSS JOIN batches
            ON (ballot_set, last_ballot, place) = (
                SELECT ballot_set, last_ballot, place FROM batches
                WHERE ballot_set = :ballot_set AND last_ballot >= wanted.value
                ORDER BY last_ballot, place LIMIT 1)
            ORDER BY wanted.key""",
        {"numbers": json.dumps(numbers), "ballot_set": ballot_set},
    ).all()
    if len(rows) != len(numbers):
        raise Mismatch("The audit file has lost some of its batches. Use your latest backup.")
    return [(Batch._make(row[:-1]), row[-1]) for row in rows]


def add_inputs(connection: Connection, contents: Mapping[str, bytes]) -> None:
    for digest, content in contents.items():
        row = {"sha256": digest, "content": content}
        connection.execute(insert(inputs).prefix_with("OR IGNORE"), row)


def read_inputs(connection: Connection) -> dict[str, bytes]:
    return {row.sha256: row.content for row in connection.execute(select(inputs))}


def check_soundness(connection: Connection) -> None:
    if (fault := connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar()) != "ok":
        raise Mismatch(f"The audit file is damaged: {fault}.")
    triggers = "SELECT name FROM sqlite_schema WHERE type = 'trigger'"
    found = set(connection.exec_driver_sql(triggers).scalars())
    if changed := _GUARDS ^ (found - {"blobs_no_update", "blobs_no_delete"}):
        raise Mismatch(f"The guard {min(changed)} was removed from the audit file, or added to it.")
