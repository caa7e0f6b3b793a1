"""The roles that columns play, and the official's own word on them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from audit.advice import Field, Use
from audit.errors import Answer, AuditError, Question
from audit.names import fold, listed, pick, quoted
from audit.readers.tables.rows import NO_HEADINGS, column_letters

# Each role with what its column holds. No role is in both, so each reader answers for its own.
MANIFEST_ROLES: Mapping[str, str] = {
    "batch": "each batch's name",
    "ballots": "the number of ballots in each batch",
    "container": "the box or bag that holds each batch",
    "location": "where each batch is kept",
    "tabulator": "the scanner that counted each batch",
    "area": "the county, ward or constituency that keeps each batch",
    "counted-for": "the choice that each sorted batch was counted for",
    "unused": "nothing that the audit needs",
}
RESULT_ROLES: Mapping[str, str] = {
    "contest": "the contest, or the area that has a contest of its own",
    "office": "the contest, where several share the same ballots",
    "precinct": "the parts of a contest, which are added up",
    "county": "the counties that each give results, which are added up",
    "candidate": "the candidates' names, or one candidate's votes",
    "first-name": "the candidates' first names",
    "surname": "the candidates' surnames",
    "party": "each candidate's party",
    "votes": "each candidate's votes",
    "elected": "who was elected",
    "seats": "the number of seats",
    "votes-allowed": "the votes that one ballot may carry",
    "ballots-cast": "the number of ballots cast",
    "valid": "the total of valid votes",
    "rejected": "the number of rejected ballots",
    "ignore": "nothing that the audit needs",
}
_ROLES = {**MANIFEST_ROLES, **RESULT_ROLES}
_ROLE_ALIASES = {
    "ballots": ("count",),
    "ballots-cast": ("cast",),
    "precinct": ("part",),
    "counted-for": ("sorted-for",),
}
HEADINGS = "headings"  # No column's role: it says in which row a file has its headings.
_HEADING_ROW = re.compile(r"(?P<file>.+), *(?:row (?P<row>[1-9]\d{0,5})|none)", re.I)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])")


class ColumnDoubt(Question):
    """Only the official can say which of `choices` plays `role` in `file`."""

    def __init__(
        self, file: str, role: str, choices: Iterable[str], cause: str = "", several: bool = False
    ) -> None:
        self.file = file
        self.role = role
        self.choices: list[str] = list(dict.fromkeys(filter(None, choices)))
        cause = cause or f"It is not clear which column holds {_ROLES[role]}."
        answers = [column_answer(f'"{one_line(each)}"', role, each) for each in self.choices]
        super().__init__(f"{file}: {cause}", answers, several=several)


def column_answer(label: str, role: str, header: str) -> Answer:
    return Answer(label, Field.COLUMN(f"{role}={one_line(header)}"))


def headings_given(file: str, row: int) -> Use:
    return Field.COLUMN(f"{HEADINGS}={file}, {'none' if row == NO_HEADINGS else f'row {row}'}")


def column_labels(header: Sequence[str]) -> list[str]:
    """Return what to call each column: its heading or, if that is not its own, "Column C"."""
    uses = Counter(header)
    return [
        heading if heading and uses[heading] == 1 else f"Column {column_letters(index)}"
        for index, heading in enumerate(header)
    ]


def one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True)
class Columns:
    """Roles and headers, as given. A role may repeat, since files spell their headers variously."""

    pairs: tuple[tuple[str, str], ...] = ()

    def roles_in(self, header: Sequence[str], roles: Mapping[str, str]) -> dict[int, str]:
        """Return the role that was given to each column of this header, by position."""
        return {
            index: role
            for role, name in self.pairs
            if role in roles
            for index in _positions(name, header)
        }

    def heading_rows(self) -> dict[str, int]:
        """Return the row of the headings in each file that it was given for."""
        given = (_HEADING_ROW.fullmatch(text) for role, text in self.pairs if role == HEADINGS)
        return {each["file"]: int(each["row"] or NO_HEADINGS) for each in given if each}

    def heading_row(self, file: str) -> int | None:
        rows = self.heading_rows()
        return rows.get(file, rows.get(PurePosixPath(file).name))

    def check_files(self, files: Sequence[str]) -> None:
        """Refuse the headings of a file that was not given: its name was probably mistyped."""
        known = {*files, *(PurePosixPath(file).name for file in files)}
        for file in self.heading_rows():
            if file not in known:
                raise AuditError(
                    f'The row of the headings is given for "{file}", but no file has that name.',
                    "Spell the name as the file has it, or take that answer back.",
                )

    def check_found(self, headers: Sequence[Sequence[str]], roles: Mapping[str, str]) -> None:
        """Refuse a header that none of the files has: it was probably mistyped."""
        kind = "manifest" if roles is MANIFEST_ROLES else "results file"
        for role, name in self.pairs:
            if role in roles and not any(_positions(name, header) for header in headers):
                known = dict.fromkeys(cell for header in headers for cell in header if cell)
                cure = f"Choose {_quoted(known)}." if known else f"Give a {kind}, or leave it out."
                raise AuditError(f'No {kind} has a column "{name}", for the role {role}.', cure)


def parse_columns(pairs: Sequence[str]) -> Columns:
    """Read texts of the form ROLE=HEADER."""
    roles = {role: _ROLE_ALIASES.get(role, ()) for role in (*_ROLES, HEADINGS)}
    parsed = []
    for pair in pairs:
        role, _, header = pair.partition("=")
        if not header.strip():
            raise AuditError(
                f'"{pair}" needs a role and a header. The roles are {listed(roles)}.',
                "For example, give ",
                Field.COLUMN("votes=Total"),
                ".",
            )
        try:
            role = pick(role.replace("_", "-"), roles, "column role")
        except AuditError as error:
            raise AuditError(error.cause, f"The roles are {listed(roles)}.") from error
        if role == HEADINGS and not _HEADING_ROW.fullmatch(header.strip()):
            raise AuditError(
                f'"{pair}" needs a file, and the row of its headings or "none".',
                "For example, give ",
                headings_given("results.csv", 3),
                ".",
            )
        parsed.append((role, header.strip()))
    return Columns(tuple(dict.fromkeys(parsed)))


def is_all_headings(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) > 1 and all(
        re.search(r"[^\W\d]|[#%]", cell) and "\0" not in cell for cell in filled
    )


@lru_cache(maxsize=65_536)
def words(text: str) -> str:
    """Spell a heading or label plainly: "NumBallots" is "num ballots", "Box #" is "box number"."""
    text = unicodedata.normalize("NFKD", _WORD_BREAK.sub(" ", text[:200]).casefold())
    text = "".join(c for c in text if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", text.replace("#", " number ").replace("%", " pct ")))


def _positions(name: str, header: Sequence[str]) -> list[int]:
    exact = [index for index, cell in enumerate(header) if cell == name]
    alike = exact or [index for index, cell in enumerate(header) if fold(cell) == fold(name)]
    return alike or [
        i for i, label in enumerate(column_labels(header)) if fold(label) == fold(name)
    ]


def _quoted(headers: Iterable[str]) -> str:
    return quoted(map(one_line, headers))
