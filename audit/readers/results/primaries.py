"""Primaries, where one office's rows hold a contest for each party."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from audit.errors import AuditError
from audit.names import fold
from audit.readers.results.candidates import Person, party_key
from audit.readers.results.grouping import ContestRows
from audit.readers.results.headings import Holds
from audit.readers.results.labels import Kind, is_answer
from audit.readers.results.lines import ResultRow, votes_in
from audit.readers.tables.columns import words


def party_sizes(candidates: Iterable[Person]) -> Counter[str]:
    """Count each party's candidates. Independents, and the answers to a question, have none."""
    standing = {(party_key(who.party), fold(who.name)) for who in candidates if _has_party(who)}
    return Counter(party for party, _ in standing)


def _has_party(who: Person) -> bool:
    return bool(party_key(who.party)) and who.name != who.party and not is_answer(who.name)


def says_primary(contest: ContestRows) -> bool:
    return _election_is(contest, r"\bpri(mary|maries)?\b")


def says_general(contest: ContestRows) -> bool:
    """The word alone will not do: the file may be of a primary for Attorney General."""
    return _election_is(contest, r"^gen(eral)?$|^\d{8} \w\w general\b|\bgeneral election\b")


def party_in(title: str) -> str:
    """Return the party whose primary a title names, as in "Governor (Republican)"."""
    match = re.search(r"\b(dem|rep)(ocrat|ocratic|ublican)?\b", words(title))
    return match[1] if match else ""


def _election_is(contest: ContestRows, pattern: str) -> bool:
    """Look in the file's name, and in any column that names the election."""
    layout = contest.layout
    cells = [contest.rows[0].cells[index] for index in layout.columns(Holds.ELECTION)]
    return any(re.search(pattern, words(text)) for text in (layout.file, *cells))


def split_by_party(contest: ContestRows) -> tuple[list[ContestRows], list[ResultRow]]:
    """Return a contest for each party, and the rows that are of no one party."""
    lines = [line for row in contest.rows for line in row.lines if line.kind is Kind.CANDIDATE]
    parties = party_sizes({line.who for line in lines})
    if not parties:
        return [contest], []
    by_party: dict[str, list[ResultRow]] = defaultdict(list)
    rest = []
    for row in contest.rows:
        party = party_key(row.lines[0].who.party) if row.lines else ""
        if party in parties:
            by_party[party].append(row)
        else:
            rest.append(row)
    if len(parties) == 1 and not any(row.names for row in rest):
        # Rows with no party can only be this one's. Another party's write-ins are not.
        (rows,) = by_party.values()
        rows += [row for row in rest if not _party_of(row)]
        return [_for_party(contest, rows, [])], [row for row in rest if _party_of(row)]
    faults = [fault for row in rest if (fault := row.fault or _votes_of_no_party(row))]
    return [_for_party(contest, rows, faults[:1]) for rows in by_party.values()], rest


def _party_of(row: ResultRow) -> str:
    return row.lines[0].who.party if row.lines and party_key(row.lines[0].who.party) else ""


def _votes_of_no_party(row: ResultRow) -> AuditError | None:
    if _party_of(row) or not votes_in([row]):
        return None
    return AuditError(f"{row.where} does not say which party's primary it is in.", "Fill it in.")


def _for_party(
    contest: ContestRows, rows: list[ResultRow], faults: list[AuditError]
) -> ContestRows:
    title, party = contest.title, _party_of(rows[0])
    names = (title.name, *title.aliases)
    title = title._replace(
        name=f"{title.name} ({party})",
        district=", ".join(filter(None, (title.district, party))),
        aliases=(*names, *(f"{name}{joint}{party}" for name in names for joint in (" ", " - "))),
    )
    return ContestRows(title, rows, unplaced=contest.unplaced, faults=faults)
