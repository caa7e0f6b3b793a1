"""Whether the contests in the results are the parliament's seats, each of them once.

A contest too many is a seat that nobody won, and no sample of ballots would show it. So where any
contest looks unlike a seat, the official must say how many seats there are.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from audit.advice import Field
from audit.errors import AuditError
from audit.names import fold, listed
from audit.readers.results import ReportedContest
from audit.readers.results.candidates import party_key

_LARGE, _SMALL = 3, 1 / 5  # Times the votes of the middle seat. Few real seats are beyond these.


def _unlike_seats(seats: Sequence[ReportedContest]) -> Iterator[str]:
    usual = median(seat.votes_total for seat in seats)
    have_parties = any(each.party for seat in seats for each in seat.candidates)
    for seat in seats:
        if len(seat.candidates) == 1:
            yield f"{seat.name} has only one candidate, as it would if one row misspelt a seat."
        elif have_parties and not any(each.party for each in seat.candidates):
            yield f"{seat.name} has no candidate of any party."
        elif seat.votes_total > _LARGE * usual or 0 < seat.votes_total < _SMALL * usual:
            yield f"{seat.name} has {seat.votes_total:,} votes, where {usual:,.0f} is usual."


def _other_offices(seats: Sequence[ReportedContest]) -> Iterator[str]:
    by_office = defaultdict(list)
    for seat in seats:
        office = seat.name.replace(seat.district, "") if seat.district else ""
        by_office[office, bool(seat.area)].append(seat.name)
    *rarer, usual = sorted(by_office.values(), key=len)
    for names in rarer:
        yield f"{names[0]} seems to be for another office than {usual[0]}."


def _parties_in(seat: ReportedContest) -> set[str]:
    return {party_key(each.party or each.name) for each in seat.candidates} - {""}


def _in_one_place(seats: Sequence[ReportedContest]) -> Iterator[str]:
    areas = Counter(fold(seat.area) for seat in seats)
    by_name = {fold(seat.name): seat for seat in seats}
    for seat in seats:
        shorter = by_name.get(fold(seat.name.rpartition(" ")[0]))
        if seat.area and areas[fold(seat.area)] > 1:
            yield f"{seat.area} has more than one contest."
        elif shorter and not _parties_in(shorter) & _parties_in(seat):
            yield f"{shorter.name} and {seat.name} may be two halves of one seat."


def _listed_twice(seats: Sequence[ReportedContest]) -> Iterator[str]:
    stood = defaultdict(list)
    for seat in seats:
        for each in seat.candidates:
            stood[each.name].append((seat.name, each.reported))
    for name, places in stood.items():
        where, votes = zip(*places, strict=True)
        if len(places) == 2 < len(seats) and votes[0] and votes[0] == votes[1]:
            yield f"{name} has the same votes in {listed(where)}."


def _first_sign(seats: Sequence[ReportedContest]) -> str:
    searches = _other_offices, _in_one_place, _listed_twice, _unlike_seats
    return next((sign for search in searches for sign in search(seats)), "")


def check_not_too_many(seats: Sequence[ReportedContest], total: int) -> None:
    if len(seats) > total:
        raise AuditError(
            f"The results have {len(seats):,} contests, but the parliament has only {total:,} "
            f"seats. {_first_sign(seats)}".strip(),
            "Spell each seat in one way, and delete the rows of anything that is not a seat.",
        )


def check_plainly_seats(seats: Sequence[ReportedContest], *, picked: int) -> None:
    """Ask for the number of seats, unless nothing suggests that the results give another."""
    sign = "Only some contests were named." if picked < len(seats) else _first_sign(seats)
    if sign:
        raise AuditError(
            f"These contests may not be the parliament's seats, each listed once. {sign}",
            "Say how many seats the whole parliament has, with ",
            Field.TOTAL_SEATS("N"),
            ".",
        )
