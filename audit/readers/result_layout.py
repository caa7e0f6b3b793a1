"""What each column of a results file holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from audit.readers.candidates import is_party
from audit.readers.columns import (
    RESULT_ROLES,
    ColumnDoubt,
    Columns,
    find_table,
    is_all_headings,
    words,
)
from audit.readers.result_labels import CHOICES, Kind, kind_of, says_elected
from audit.readers.sources import Source
from audit.readers.tables import Table

_NAME = r"( ?(name|title|label|description|nm))?"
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
_TEXTS = {
    "office": rf"(contest|race|office|question|measure|proposition|referendum|post){_NAME}",
    "first": r"(candidate s? ?)?((first|given|other|fore) ?names?|vorname|prenom)",
    "surname": r"(candidate s? ?)?(sur|last |last|family |nach)name",
    "known": r"(common|commonly used|ballot|preferred) name|(commonly )?known as",
    "candidate": rf"(candidates?( s)?|choice|option|answer|response|selection|nominee){_NAME}"
    r"|(candidate |full |person )?(full )?name|name of candidate|kandidat(in)?|candidat[oe]?|nom",
    "party": r"(candidate |choice |political )?(party|affiliation|description|partei|parti|partido)"
    r"( (name|abbreviation|abbrev|abbr|code|short|detailed|simplified|affiliation|if any))?",
    "votes": r"(number (of )?|no (of )?|num ?|candidate ?)?(votes?|count|tally|stimmen|voix|votos"
    r"|stemmen)( (count|received|polled|won|for candidate))?",
    "elected": r"(is )?(elected|winner|won|result|outcome|status)( y n| yes no)?",
    "leader": r"(first|winning) party",
    "id": rf"(ons|gss|constituency|ward|seat|division|contest|race) {_CODE}|pcon\d* ?cd",
}
_UNUSED = re.compile(
    rf".*\b({_CODE}(?<!no)|fips|pct|perc|percent|percentage|share|swing|change|url)"
    r"|(pct|percent|percentage|share|change in|unnamed|member|sitting|former|declaration)\b.*"
    r"|(.* )?(gender|sex|incumbent|address|notes?|comments?|remarks?|source|date|time|type|rank"
    r"|position|order|index|row|version|updated|email)|second party|state (po|abbr\w*)"
)
_GIVEN_FIGURES = {
    "seats": Kind.SEATS,
    "votes-allowed": Kind.VOTES_ALLOWED,
    "ballots-cast": Kind.BALLOTS,
    "valid": Kind.VALID,
    "rejected": Kind.REJECTED,
}
_ROLE_OF = {kind: role for role, kind in _GIVEN_FIGURES.items()}
_NUMBER = re.compile(r"[-+−(]?\d[\d.,'’\s]*\S{0,3}")


@dataclass
class Layout:
    """A long table has a `votes` column. A wide one has its candidates among the `figures`."""

    table: Table
    texts: dict[str, list[int]] = field(default_factory=dict)
    places: dict[int, str] = field(default_factory=dict)
    figures: dict[int, Kind] = field(default_factory=dict)
    unknown: list[int] = field(default_factory=list)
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
    layout = Layout(table)
    given = columns.roles_in(table.header, RESULT_ROLES)
    for index, heading in enumerate(table.header):
        if index in given:
            _take_given(layout, index, given[index])
        elif any(table.column(index)) and _meaning(heading) not in given.values():
            _take_recognised(layout, index, given)
    _settle_votes(layout)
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


def _take_recognised(layout: Layout, index: int, given: dict[int, str]) -> None:
    heading = layout.table.header[index]
    meaning, kind = _meaning(heading), kind_of(heading)
    if meaning == "elected" and None in map(says_elected, set(layout.table.column(index))):
        return  # Such as "Lab hold".
    if meaning in _TEXTS:
        layout.texts.setdefault(meaning, []).append(index)
    elif meaning:
        layout.places[index] = meaning
    elif kind is not Kind.CANDIDATE:
        if kind is not Kind.UNUSED and _ROLE_OF.get(kind, "") not in given.values():
            layout.figures[index] = kind
    elif not _UNUSED.fullmatch(words(heading)) and not _numbers_rows(layout, index):
        place = _place_by_cells(layout.table.column(index))
        if place:
            layout.places[index] = place
        else:
            layout.unknown.append(index)


def _numbers_rows(layout: Layout, index: int) -> bool:
    return index == 0 and words(layout.table.header[0]) in ("", "n") and _is_numeric(layout, 0)


def _place_by_cells(cells: list[str]) -> str:
    """Recognise a column whose cells say what they are, as "Vesey Ward" does."""
    names = set(filter(None, cells))
    for place in ("precinct", "ward", "constituency", "district", "county"):
        if sum(place in words(name).split() for name in names) > 0.6 * len(names):
            return "area" if place == "county" else place
    return ""


def _settle_votes(layout: Layout) -> None:
    """Find the column of votes, if the table has a row for each candidate."""
    texts = layout.texts
    named = [i for meaning in ("candidate", "surname", "first") for i in texts.get(meaning, ())]
    named = [index for index in named if "votes" in texts or not _all_numbers(layout, index)]
    parties = [index for index in layout.unknown if is_party(layout.table.header[index])]
    votes = texts.get("votes") or [
        index for index, kind in layout.figures.items() if kind in (Kind.TOTAL, Kind.CAST)
    ]
    if len(parties) > 1 or not (named or "party" in texts or "votes" in texts):
        return
    if not named and "party" not in texts:
        raise layout.doubt("candidate")
    if not votes or any(layout.table.column(i) != layout.table.column(votes[0]) for i in votes):
        numeric = [i for i in (*layout.unknown, *layout.figures) if _is_numeric(layout, i)]
        raise layout.doubt("votes", votes or sorted(numeric))
    layout.votes = votes[0]
    # Figures for one candidate, such as a column of write-in flags, are not the contest's.
    layout.figures = {
        index: kind
        for index, kind in layout.figures.items()
        if index not in votes and kind not in (Kind.LUMP, Kind.WRITE_INS, Kind.WRITE_IN_DETAIL)
    }
    if len(names := texts.get("candidate", [])) > 1:
        if len({tuple(layout.table.column(index)) for index in names}) > 1:
            raise layout.doubt("candidate", names)


def _all_numbers(layout: Layout, index: int) -> bool:
    cells = list(filter(None, layout.table.column(index)))
    return 2 * sum(bool(_NUMBER.fullmatch(cell[:50])) for cell in cells) > len(cells)


def _settle_wide(layout: Layout, given: dict[int, str]) -> None:
    """Take each column of numbers that means nothing else as a candidate's."""
    header = layout.table.header
    named = [index for index, role in given.items() if role == "candidate"]
    found = named or [index for index in layout.unknown if _is_numeric(layout, index)]
    if found and not named:
        # A candidate may be called Ward, and a first column of numbers may number the precincts.
        taken = (*layout.places, *layout.unknown, *layout.texts.get("office", ()))
        odd = [i for i in taken if i > found[0] and i not in found and _may_be_votes(layout, i)]
        odd += [i for i in found if not header[i] or _is_sequence(layout.table.column(i))]
        if odd:
            cause = f'It is not clear whether column {odd[0] + 1}, "{header[odd[0]]}", holds votes.'
            raise layout.doubt("candidate", sorted({*found, *odd}), f"{cause} {_EACH}")
    for index in found:
        kind = kind_of(header[index])
        layout.figures[index] = kind if kind in (Kind.LUMP, Kind.WRITE_INS) else Kind.CANDIDATE
    layout.unknown = [i for i in layout.unknown if not _all_numbers(layout, i) and i not in found]
    if not layout.figures:
        raise layout.doubt("votes")
    if len(found) == 1 and Kind.LUMP not in layout.figures.values() and not named:
        raise layout.doubt("votes" if layout.unknown else "ballots-cast", found)


_EACH = "Each candidate's column must be named, or the odd one given the role ignore."


def _may_be_votes(layout: Layout, index: int) -> bool:
    return index in layout.unknown[:-1] or _is_numeric(layout, index)


def _is_sequence(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return (
        len(numbers) > 1
        and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        and (len(numbers) > 2 or numbers[0] == 1)
    )


def _settle_figures(layout: Layout) -> None:
    """Refuse two columns that disagree on one figure."""
    for kind, role in {**_ROLE_OF, Kind.TOTAL: "valid", Kind.VERIFIED: "ballots-cast"}.items():
        found = [index for index, other in layout.figures.items() if other is kind]
        if len({tuple(layout.table.column(index)) for index in found}) > 1:
            if role in (_ROLE_OF.get(other) for other in layout.figures.values() if other != kind):
                layout.figures = {i: k for i, k in layout.figures.items() if k is not kind}
            else:
                raise layout.doubt(role, found)
