"""Clarity's detail.xml, as a table of each contest's totals. Its rows are the file's lines."""

from xml.parsers import expat

from audit.errors import AuditError
from audit.readers.sources import Source
from audit.readers.tables import Table

_HEADER = ["Contest", "Choice", "Party", "Votes", "Vote for"]
_UNMARKED = ("undervotes", "overvotes")
_OPENING_BYTES = 1000


def is_detail(source: Source) -> bool:
    return b"<ElectionResult" in source.content[:_OPENING_BYTES]


def read_detail(source: Source) -> Table:
    detail = _Detail(source.name)
    try:
        detail.parser.Parse(source.content, True)
    except (expat.ExpatError, LookupError, ValueError) as error:  # The last two: an odd encoding.
        raise detail.damaged() from error
    return Table(source.name, list(_HEADER), detail.rows)


class _Detail:
    def __init__(self, file: str) -> None:
        self.rows: list[tuple[int, list[str]]] = []
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._file = file
        self._open: list[str] = []
        self._contest: dict[str, str] = {}

    def damaged(self) -> AuditError:
        return AuditError(
            f"{self._file}, line {self.parser.CurrentLineNumber}: the XML is damaged or cut off.",
            "Download the file again.",
        )

    def _refuse_doctype(self, *_: object) -> None:
        raise self.damaged()  # Clarity writes none, and its entities could swell without limit.

    def _start(self, tag: str, values: dict[str, str]) -> None:
        if tag in ("VoterTurnout", "ElectionVoterTurnout"):
            self._add("Ballots cast", "", "", values.get("ballotsCast", ""), "")
        elif tag == "County" and values.get("ballotsCast") == "0" and not self._contest:
            self.rows.clear()  # A county sent no count, so the state's is not of all the ballots.
        elif tag == "Contest":
            self._contest = values
        elif tag == "Choice":
            party, votes = values.get("party", ""), values.get("totalVotes", "")
            self._add_to_contest(values.get("text", ""), party, votes)
        elif self._open[-1:] == ["Contest"] and values.get("name", "").lower() in _UNMARKED:
            self._add_to_contest(values["name"], "", values.get("votes", ""))
        self._open.append(tag)

    def _end(self, _: str) -> None:
        self._open.pop()

    def _add_to_contest(self, label: str, party: str, votes: str) -> None:
        contest = self._contest
        self._add(contest.get("text", ""), label, party, votes, contest.get("voteFor", ""))

    def _add(self, *cells: str) -> None:
        self.rows.append((self.parser.CurrentLineNumber, [cell.strip() for cell in cells]))
