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

_STATE_IN_FILE_NAME = re.compile(r"\d{8}__(\w\w)__")  # As OpenElections names its files.
_STATE_HEADINGS = ("state po", "state postal")  # The MIT Election Lab's.
# In the primaries for some offices. Tennessee elects its county officers on the same ballot.
_ALL_PARTIES_TOGETHER = ("ak", "ca", "la", "ne", "tn", "wa")
_VACANCY = r"special|unexpired|vacan|recall"


def party_sizes(candidates: Iterable[Person]) -> Counter[str]:
    """Count each party's candidates. Independents, and the answers to a question, have none."""
    standing = {(party_key(who.party), fold(who.name)) for who in candidates if _has_party(who)}
    return Counter(party for party, _ in standing)


def _has_party(who: Person) -> bool:
    return bool(party_key(who.party)) and _is_person(who)


def _is_person(who: Person) -> bool:
    return who.name != who.party and not is_answer(who.name)


def says_primary(contest: ContestRows) -> bool:
    return _election_is(contest, r"\bpri(mary|maries)?\b")


def is_party_primary(contest: ContestRows) -> bool:
    """Whether the results name a regular primary, in a state where each party holds its own.

    A vacancy may be filled on the same day, with every party in one contest.
    """
    state = state_of(contest)
    if not state or state in _ALL_PARTIES_TOGETHER or not says_primary(contest):
        return False
    return not (_election_is(contest, _VACANCY) or re.search(_VACANCY, words(contest.title.name)))


def state_of(contest: ContestRows) -> str:
    """Return the American state's postal code, if the results are named in the usual ways."""
    layout = contest.layout
    in_name = _STATE_IN_FILE_NAME.findall(layout.file)
    columns = [i for i, name in enumerate(layout.table.header) if words(name) in _STATE_HEADINGS]
    return (contest.rows[0].text(columns) or "".join(in_name[:1])).lower()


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
    """Return a contest for each party, and the rows that are of none of them."""
    lines = [line for row in contest.rows for line in row.lines if line.kind is Kind.CANDIDATE]
    if not party_sizes({line.who for line in lines}):
        return [contest], []
    by_party = _by_party(contest.rows)
    of_no_party = by_party.pop("", [])
    standing, rest = [], []
    for rows in by_party.values():
        if any(_is_person(row.lines[0].who) for row in rows if row.names):
            standing.append(rows)
        else:
            rest += rows  # Such as the write-ins of a party that has no candidate.
    has_rivals = any(row.names for row in (*of_no_party, *rest))
    if len(standing) == 1 and (party_in(contest.title.office) or not has_rivals):
        # Rows with no party can only be this one's.
        return [_for_party(contest, standing[0] + of_no_party, [])], rest
    faults = [row.fault for row in (*of_no_party, *rest) if row.fault]
    faults += [_has_no_party(row) for row in of_no_party if votes_in([row])][:1]
    return [_for_party(contest, rows, faults[:1]) for rows in standing], of_no_party + rest


def _by_party(rows: list[ResultRow]) -> dict[str, list[ResultRow]]:
    """Sort rows by party. Independents with undervotes of their own are one, as in Oregon."""
    lines = [row.lines[0] for row in rows if row.lines]
    with_own_ballot = {fold(line.who.party) for line in lines if line.kind is Kind.UNDER}
    by_party = defaultdict(list)
    for row in rows:
        party = row.lines[0].who.party if row.lines else ""
        label = fold(party) if fold(party) in with_own_ballot else ""
        by_party[party_key(party) or label].append(row)
    return by_party


def _has_no_party(row: ResultRow) -> AuditError:
    return AuditError(f"{row.where} does not say which party's primary it is in.", "Fill it in.")


def _for_party(
    contest: ContestRows, rows: list[ResultRow], faults: list[AuditError]
) -> ContestRows:
    title, party = contest.title, rows[0].lines[0].who.party
    names = (title.name, *title.aliases)
    title = title._replace(
        name=f"{title.name} ({party})",
        district=", ".join(filter(None, (title.district, party))),
        aliases=(*names, *(f"{name}{joint}{party}" for name in names for joint in (" ", " - "))),
    )
    return ContestRows(title, rows, unplaced=contest.unplaced, faults=faults)
