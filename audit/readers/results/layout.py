"""What each column of a results file holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from audit.errors import AuditError
from audit.readers.results.candidates import is_party
from audit.readers.results.labels import CHOICES, Kind, kind_of, says_elected
from audit.readers.sources import Source
from audit.readers.tables import Table
from audit.readers.tables.columns import (
    RESULT_ROLES,
    ColumnDoubt,
    Columns,
    find_table,
    is_all_headings,
    words,
)

_NAME = r"( ?(name|title|label|description|nm))?"
SPLIT = "If the votes are split over several columns, name each: they are added up."
_CODE = r"(id|code|cd|number|num|no|nr)"
# Places, from those most likely to have a contest of their own to those that never do.
PLACES = {
    "contest": r"(?!)",  # Only by --column.
    "constituency": r"(parliamentary |westminster )?(constituency|seat|riding|pcon\d*)|wahlkreis"
    r"|circonscription",
    "ward": r"(electoral )?(ward|division)",
    "state": r"state",
    "district": r"(electoral |congressional |legislative )?dist(rict)?",
    "area": r"(counting |local |reporting )?(area|authority|council|county|region|country|borough"
    r"|parish|city|town|township|municipality|jurisdiction|locality|province)|gemeinde|commune",
    "election": r"election|year|election (year|date)|round|stage",
    "precinct": r"precinct|pct name|(polling|election|voting) (station|place|district)"
    r"|reporting unit|vote cent(er|re)|(ballot )?box|batch|tabulator|(wahl|stimm)bezirk"
    r"|bureau( de vote)?|mesa",
    "mode": r"mode|(vote |voting |ballot )(type|method|mode)|method|count(ing)? group",
}
SEATS = ("contest", "constituency", "ward", "state", "district")
_TEXTS = {
    "office": r"(contest|race|office|question|measure|proposition|referendum|post|position)"
    + _NAME,
    "first": r"(candidate s? ?)?((first|given|other|fore) ?names?|vorname|prenom)",
    "surname": r"(candidate s? ?)?(sur|last |last|family |nach)name",
    "known": r"(common|commonly used|ballot|preferred) name|(commonly )?known as",
    "candidate": rf"(candidates?( s)?|choice|option|answer|response|selection|nominee){_NAME}"
    r"|(candidate |full |person )?(full )?name|name of candidate|kandidat(in)?|candidat[oe]?|nom",
    "party": r"(candidate |choice |political )?(party|affiliation|description|partei|parti|partido)"
    r"( (name|abbreviation|abbrev|abbr|code|short|detailed|simplified|affiliation|if any))?",
    "votes": r"(number (of )?|no of |num ?|candidate ?)?(votes?|count|tally|stimmen|voix|votos"
    r"|stemmen)( (count|received|polled|won|for candidate))?",
    "elected": r"(is )?(elected|winner|won|result|outcome|status)( y n| yes no)?",
    "leader": r"(first|winning) party",
    "id": rf"(ons|gss|constituency|ward|seat|division|contest|race) {_CODE}|pcon\d* ?cd",
}
_UNUSED = re.compile(
    r"(.* )?(id|code|cd|number|fips|pct|perc|percent|percentage|share|swing|url|gender|sex"
    r"|incumbent|address|notes?|comments?|remarks?|source|date|time|type|version|updated|email)"
    r"|(pct|percent|percentage|share|change in|unnamed|member|sitting|former|declaration)\b.*"
    r"|(.* )?change|(ballot |sort |list )?(rank|position|order|index|row)"
    r"|second party|state (po|abbr\w*)"
)
_GIVEN_FIGURES = {
    "seats": Kind.SEATS,
    "votes-allowed": Kind.VOTES_ALLOWED,
    "ballots-cast": Kind.BALLOTS,
    "valid": Kind.VALID,
    "rejected": Kind.REJECTED,
}
_ROLE_OF = {kind: role for role, kind in _GIVEN_FIGURES.items()}
_NUMBER = re.compile(r"[-+−(]?\d[\d.,'’\s]*\S{0,4}|#[A-Z/0]+[!?]?|NaN")  # Or what spoils one.


@dataclass
class Layout:
    """A long table has a `votes` column. A wide one has its candidates among the `figures`."""

    table: Table
    texts: dict[str, list[int]] = field(default_factory=dict)
    places: dict[int, str] = field(default_factory=dict)
    figures: dict[int, Kind] = field(default_factory=dict)
    unknown: list[int] = field(default_factory=list)
    unused: list[int] = field(default_factory=list)  # Such as codes and dates.
    more_votes: list[int] = field(default_factory=list)  # Named as parts of the same total.
    votes: int | None = None

    def text(self, cells: list[str], meaning: str) -> str:
        return next(filter(None, (cells[index] for index in self.texts.get(meaning, ()))), "")

    def doubt(self, role: str, among: Sequence[int] = (), cause: str = "") -> ColumnDoubt:
        header = self.table.header
        choices = [header[index] for index in among if header[index]] or header
        return ColumnDoubt(self.table.source_name, role, choices, cause)


def read_layout(source: Source, columns: Columns) -> Layout:
    table = find_table(
        source,
        lambda cells: _is_long_header(cells, columns),
        lambda cells: _is_wide_header(cells, columns),
    )
    if not table.rows:
        raise AuditError(f"{source.name} has headings but no results. Check that it is complete.")
    layout = Layout(table)
    given = columns.roles_in(table.header, RESULT_ROLES)
    for index, heading in enumerate(table.header):
        if index in given:
            _take_given(layout, index, given[index])
        elif any(table.column(index)):
            _take_recognised(layout, index, heading, given)
    _settle_votes(layout, given)
    if layout.votes is None:
        _settle_wide(layout, given)
    _settle_figures(layout)
    return layout


def _meaning(heading: str) -> str:
    plain = words(heading)
    for meaning, pattern in _TEXTS.items():
        if re.fullmatch(pattern, plain):
            return meaning
    for meaning, pattern in PLACES.items():
        if re.fullmatch(rf"({pattern})({_NAME}| {_CODE})", plain):
            return meaning
    return ""


def _is_long_header(cells: list[str], columns: Columns) -> bool:
    meanings = {*map(_meaning, cells), *columns.roles_in(cells, RESULT_ROLES).values()}
    return "votes" in meanings and bool(meanings & {"candidate", "surname", "party"})


def _is_wide_header(cells: list[str], columns: Columns) -> bool:
    known = sum(bool(_meaning(cell)) or kind_of(cell) not in CHOICES for cell in cells)
    known += 2 * len(columns.roles_in(cells, RESULT_ROLES))
    return is_all_headings(cells) and (known > 1 or sum(map(bool, cells)) > 2)


def _is_numeric(layout: Layout, index: int) -> bool:
    """One number is enough: a mistyped count must be refused, not make its column vanish."""
    return any(_NUMBER.fullmatch(cells[index][:50]) for _, cells in layout.table.rows)


def _take_given(layout: Layout, index: int, role: str) -> None:
    heading = layout.table.header[index]
    if role in _GIVEN_FIGURES:
        layout.figures[index] = _GIVEN_FIGURES[role]
    elif role == "contest" and _meaning(heading) == "office":
        layout.texts.setdefault("office", []).append(index)
    elif role in PLACES:
        layout.places[index] = role
    elif role != "ignore":
        layout.texts.setdefault(role, []).append(index)


def _take_recognised(layout: Layout, index: int, heading: str, given: dict[int, str]) -> None:
    meaning, kind = _meaning(heading), kind_of(heading)
    cells = layout.table.column(index)
    if meaning in PLACES:
        layout.places[index] = meaning
    elif (meaning or _ROLE_OF.get(kind)) in given.values():
        return  # The official has named another column for this.
    elif meaning == "elected" and "elected" not in words(heading) and not _has_marks(cells):
        layout.texts.setdefault("leader", []).append(index)  # It may name the winner's column.
    elif words(heading) == "position" and _all_numbers(layout, index):
        layout.unused.append(index)  # A place in the ranking, not an office.
    elif meaning:
        layout.texts.setdefault(meaning, []).append(index)
    elif kind not in (Kind.CANDIDATE, Kind.UNUSED):
        layout.figures[index] = kind
    elif kind is Kind.UNUSED or _UNUSED.fullmatch(words(heading)) or _numbers_rows(layout, index):
        layout.unused.append(index)
    elif place := _place_by_cells(cells):
        layout.places[index] = place
    else:
        layout.unknown.append(index)


def _has_marks(cells: list[str]) -> bool:
    return any(map(says_elected, set(cells)))


def _numbers_rows(layout: Layout, index: int) -> bool:
    return index == 0 and words(layout.table.header[0]) in ("", "n") and _is_numeric(layout, 0)


def _place_by_cells(cells: list[str]) -> str:
    """Recognise a column whose cells say what they are, as "Vesey Ward" does."""
    names = set(filter(None, cells))
    for place in ("precinct", "ward", "constituency", "district", "county"):
        if sum(place in words(name).split() for name in names) > 0.6 * len(names):
            return "area" if place == "county" else place
    return ""


def _settle_votes(layout: Layout, given: dict[int, str]) -> None:
    """Find the column of votes, if the table has a row for each candidate."""
    texts, table = layout.texts, layout.table
    names = texts.get("candidate", [])
    numeric = [index for index in layout.unknown if _is_numeric(layout, index)]
    if "votes" not in given.values():
        parties = sum(is_party(table.header[index]) for index in numeric)
        if parties > 1 or (len(names) > 1 and all(_all_numbers(layout, i) for i in names)):
            return
    totals = [index for index, kind in layout.figures.items() if kind in (Kind.TOTAL, Kind.CAST)]
    votes = texts.get("votes", totals)
    if not texts.keys() & {"candidate", "surname", "first", "party"}:
        if "votes" in texts:
            raise layout.doubt("candidate")
        return
    if not votes and (not numeric or any(_all_numbers(layout, index) for index in names)):
        return
    chosen = [index for index in votes if given.get(index) == "votes"]
    if not votes or (_differ(table, votes) and not chosen):
        raise layout.doubt(
            "votes", votes or numeric, f"No one column is plainly the total. {SPLIT}"
        )
    layout.more_votes = chosen[1:]
    if _differ(table, names):
        raise layout.doubt("candidate", names)
    layout.votes = votes[0]
    # A column of write-in flags, say, speaks of one candidate and not of the contest.
    layout.figures = {
        index: kind
        for index, kind in layout.figures.items()
        if index not in votes and kind not in (Kind.LUMP, Kind.WRITE_INS, Kind.WRITE_IN_DETAIL)
    }


def _differ(table: Table, columns: Sequence[int]) -> bool:
    return any(table.column(index) != table.column(columns[0]) for index in columns[1:])


def _all_numbers(layout: Layout, index: int) -> bool:
    cells = list(filter(None, layout.table.column(index)))
    return 2 * sum(bool(_NUMBER.fullmatch(cell[:50])) for cell in cells) > len(cells)


def _settle_wide(layout: Layout, given: dict[int, str]) -> None:
    """Take each column of numbers that means nothing else as a candidate's."""
    named = [i for i, role in given.items() if role == "candidate" and _is_numeric(layout, i)]
    found = named or [index for index in layout.unknown if _is_numeric(layout, index)]
    if found and not named:
        _refuse_odd_columns(layout, found, given)
    for index in found:
        kind = kind_of(layout.table.header[index])
        layout.figures[index] = kind if kind in (Kind.LUMP, Kind.WRITE_INS) else Kind.CANDIDATE
    layout.unknown = [i for i in layout.unknown if i not in found and not _all_numbers(layout, i)]


def _refuse_odd_columns(layout: Layout, found: list[int], given: dict[int, str]) -> None:
    """A candidate may be called Ward, and a column of numbers may only number the precincts."""
    header = layout.table.header
    if len(found) == 1 and Kind.LUMP not in layout.figures.values():
        cause = f'It is not clear whether "{header[found[0]]}" counts votes, ballots or seats.'
        raise layout.doubt("votes", found, f"{cause} The last two are ballots-cast and seats.")
    labels = (*layout.places, *(i for m in ("office", "leader") for i in layout.texts.get(m, ())))
    odd = [i for i in labels if i > found[0] and i not in given and _is_numeric(layout, i)]
    odd += [i for i in layout.unknown if found[0] < i < found[-1] and i not in found]
    odd += [i for i in found if not header[i]]
    odd += [i for i in found[:1] if _is_sequence(layout.table.column(i))]
    if odd:
        raise layout.doubt(
            "candidate",
            sorted({*found, *odd}),
            f'It is not clear whether column {odd[0] + 1}, "{header[odd[0]]}", holds votes. '
            "Give it the role precinct or ignore, or give each candidate's column its role.",
        )


def _is_sequence(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return steps == {1} and (len(numbers) > 2 or numbers[0] == 1)


def _settle_figures(layout: Layout) -> None:
    """Refuse two columns that disagree on one figure, unless a surer column makes it needless."""
    for kind, surer in ((Kind.TOTAL, Kind.VALID), (Kind.VERIFIED, Kind.BALLOTS)):
        if surer in layout.figures.values():
            layout.figures = {i: other for i, other in layout.figures.items() if other is not kind}
    for kind, role in {**_ROLE_OF, Kind.TOTAL: "valid", Kind.VERIFIED: "ballots-cast"}.items():
        found = [index for index, other in layout.figures.items() if other is kind]
        if _differ(layout.table, found):
            raise layout.doubt(role, found)
