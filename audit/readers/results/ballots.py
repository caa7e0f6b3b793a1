"""Stage 9: the ballots cast, in each contest and in the whole of its area."""

from collections import Counter
from typing import NamedTuple

from audit.readers.results.figures import ContestFigures
from audit.readers.results.labels import Kind
from audit.readers.results.lines import WHOLE, Part, headings_of
from audit.readers.results.reported import BallotCount
from audit.readers.results.sums import Sums


class Cast(NamedTuple):
    own: BallotCount | None
    in_area: int | None


class _Stated(NamedTuple):
    by_part: dict[Part, int]
    source: str
    counted: bool = True

    def in_all(self) -> BallotCount:
        return BallotCount(sum(self.by_part.values()), self.source, self.counted)


def ballots_cast(contests: list[ContestFigures], area: Sums) -> list[Cast]:
    """Return the ballots for each contest of one area, whose own rows are added up in `area`."""
    area_parts = _counted(area, Kind.BALLOTS) or _counted(area, Kind.VERIFIED)
    stated = [_stated(contest) for contest in contests]
    least = _least_in_area(contests, stated)
    found = []
    for contest, own in zip(contests, stated, strict=True):
        usable = {} if _leaves_out(area_parts, contest) else area_parts
        count = own.in_all() if own else _worked_out(contest, usable)
        if usable or own:
            in_area = max(sum(usable.values()), least)
        elif count and len(contests) == 1:
            in_area = count.number
        else:
            in_area = None
        found.append(Cast(count, in_area))
    return found


def _leaves_out(area_parts: dict[Part, int], contest: ContestFigures) -> bool:
    """Rows that count some precincts, and not all of a contest's, are no count of its area."""
    counted = set(map(headings_of, area_parts))
    missing = contest.sums.parts.keys() - area_parts.keys()
    is_alike = any(headings_of(place) in counted for place in contest.sums.parts)
    return bool(missing) and is_alike


def _counted(sums: Sums, kind: Kind, at_least: float = 0) -> dict[Part, int]:
    found = sums.by_part(kind, at_least)
    return found if any(found.values()) else {}  # A column of zeros is not a count.


def _stated(contest: ContestFigures) -> _Stated | None:
    """Return the surest count that the contest's own rows give."""
    one_vote_each = contest.marks == 1
    # Beside the valid votes, a larger number of "votes cast" can only be the ballots.
    votes_cast = contest.totals.get(Kind.CAST, 0)
    kinds = [Kind.BALLOTS, Kind.VERIFIED]
    if one_vote_each and (votes_cast > contest.valid or contest.rejected == 0):
        kinds.insert(1, Kind.CAST)
    for kind in kinds:
        if found := _counted(contest.sums, kind, contest.valid / contest.marks):
            return _Stated(found, f"the {kind.value} in the results")
    if one_vote_each and contest.rejected is not None:
        added = contest.valid + contest.for_nobody
        return _Stated({WHOLE: added}, "the valid votes and rejected ballots added up", False)
    turnout = contest.sums.figure(Kind.TURNOUT, contest.valid) or 0
    if turnout > contest.valid:  # A smaller one may be a percentage.
        return _Stated({WHOLE: turnout}, "the turnout in the results")
    return None


def _worked_out(contest: ContestFigures, area_parts: dict[Part, int]) -> BallotCount | None:
    """Return the ballots of a contest whose own rows have no count of them."""
    places = contest.sums.parts.keys()
    in_its_places = None
    if places <= area_parts.keys() and WHOLE not in places:
        number = sum(area_parts[place] for place in places)
        in_its_places = BallotCount(number, "the ballots cast in its precincts", True)
    added = None
    if contest.marks == 1 and (contest.undervotes or contest.blank):
        number = contest.valid + contest.for_nobody
        added = BallotCount(number, "the votes, undervotes and overvotes added up", False)
    if added and in_its_places and added.number == in_its_places.number:
        return in_its_places
    if contest.contest.title.district:  # A precinct may have ballots without it.
        return added
    return in_its_places or added


def _least_in_area(contests: list[ContestFigures], stated: list[_Stated | None]) -> int:
    """Return the fewest ballots that the area can have, to hold every contest's own count.

    No ballot is in two precincts, or in two districts of one office.
    """
    by_place: Counter[Part] = Counter()
    by_office: Counter[str] = Counter()
    for contest, own in zip(contests, stated, strict=True):
        if own is None:
            continue
        title = contest.contest.title
        by_office[title.office if title.district else contest.name] += own.in_all().number
        for part, count in own.by_part.items():
            if part != WHOLE:
                by_place[part] = max(by_place[part], count)
    return max([by_place.total(), *by_office.values()])
