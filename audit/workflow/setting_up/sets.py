"""The areas of each contest. Contests with the same areas form one set of ballots.

A contest's areas never come from its results or its records: those are under test, and a county
that they leave out must stay in the audit.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from audit.advice import Field
from audit.errors import AuditError
from audit.names import fold, pick
from audit.readers.manifests import Listing
from audit.readers.results import ReportedContest
from audit.workflow.setting_up.area_map import AreaMap, map_areas
from audit.workflow.setting_up.areas import area_key, area_names
from audit.workflow.setting_up.choosing import Chosen, pick_contests, some_of
from audit.workflow.setting_up.request import AreaFacts

AreaSets = dict[tuple[str, ...], list[ReportedContest]]  # The contests, by their areas.


class Divided(NamedTuple):
    map: AreaMap
    sets: AreaSets
    notes: list[str]


def by_ward(chosen: Chosen) -> dict[str, list[ReportedContest]]:
    """Return the contests by the area that the results give them, which may be none."""
    wards: dict[str, list[ReportedContest]] = {}
    for each in chosen.contests:
        wards.setdefault(each.area, []).append(each)
    return wards


def divide(chosen: Chosen, listing: Listing, facts: AreaFacts) -> Divided | None:
    """Return the sets, or None if the contests are one set that has no use for areas."""
    wards = [ward for ward in by_ward(chosen) if ward]
    known = known_areas(chosen.results.contests, facts)
    found = map_areas(listing, known)
    is_asked = bool(facts.named or facts.contests) or len(wards) > 1
    if not (is_asked or _has_areas(chosen, found) or _has_one_county_of_several(chosen, found)):
        return None
    if chosen.chamber and not found.batches:
        raise AuditError(
            "The manifest does not say which seat each batch is in.",
            "Add a Constituency column, or name it with ",
            Field.COLUMN("area=HEADER"),
            ".",
        )
    if len(wards) > 1 and not found.batches:
        raise on_different_ballots(wards)
    _check_apart(wards, [each.area for each in chosen.results.contests])
    if len(found.unstated):
        raise AuditError(
            f"{listing.where(int(found.unstated[0]))} does not say which area keeps that batch.",
            "Name every batch's area in a column, or put each area's manifest in a folder named "
            "for it. If the column has another heading, give ",
            Field.COLUMN("area=HEADER"),
            ".",
        )
    return _Dividing(chosen, facts, found, known).divided()


def on_different_ballots(wards: Sequence[str]) -> AuditError:
    return AuditError(
        f"These contests are on different ballots ({some_of(wards)}), so they cannot share "
        "a sample.",
        "Give a manifest with a Ward or Area column, to set up all of them. Or choose one area's "
        "with ",
        Field.CONTEST,
        ".",
    )


def _check_apart(wards: Sequence[str], others: Sequence[str]) -> None:
    chosen = {area_key(ward): ward for ward in wards}
    for other in others:
        if fold(ward := chosen.get(area_key(other), other)) != fold(other):
            raise AuditError(
                f'The areas "{ward}" and "{other}" cannot be told apart.',
                "Make their names differ, in the results and in the manifest.",
            )


def known_areas(contests: Sequence[ReportedContest], facts: AreaFacts) -> dict[str, str]:
    """Return the audit's name for each area that the official or the results have named."""
    known = {area_key(name): name for name, _ in facts.named}
    in_areas = [each for each in contests if each.area]
    # An alias that several wards have, such as Councillor, is their office and no area's name.
    pairs = {
        (area_key(name), area_key(each.area)) for each in in_areas for name in area_names(each)
    }
    uses = Counter(key for key, _ in pairs)
    for each in in_areas:
        own = area_key(each.area)
        keys = [key for key in map(area_key, area_names(each)) if key == own or uses[key] == 1]
        name = next((known[key] for key in keys if key in known), each.area)
        known.update({key: name for key in keys if key not in known})
    if not facts.named:
        for county in dict.fromkeys(county for each in contests for county in each.counties):
            known.setdefault(area_key(county), county)
    return known


def _has_areas(chosen: Chosen, found: AreaMap) -> bool:
    """Whether the manifests alone divide the paper of one set, or of a ward and a wider contest."""
    if len(found.batches) < 2 or len(found.unstated):
        return False
    keys = set(map(area_key, found.batches))
    if len(chosen.contests) == 1 and area_key(chosen.contests[0].name) in keys:
        return False  # A ward's seat, typed or alone in its file.
    if found.is_mixed and not any(each.area or each.counties for each in chosen.contests):
        return False  # Nothing calls for areas, so the ballots keep the manifest's order.
    if not all(each.area for each in chosen.contests):
        return True
    # The results may give a state's name to all its contests, while each county has a manifest.
    in_results = {area_key(each.area) for each in chosen.results.contests}
    return keys.isdisjoint(in_results) and bool(found.listing.batches[0].manifest)


def _has_one_county_of_several(chosen: Chosen, found: AreaMap) -> bool:
    """Whether the manifest is all one county's, while a contest has results in others too."""
    if len(found.batches) != 1 or len(found.unstated):
        return False
    (only,) = map(area_key, found.batches)
    return any(len(c.counties) > 1 and only in map(area_key, c.counties) for c in chosen.contests)


def _check_present(names: Sequence[str], found: AreaMap, whose: str = "") -> None:
    if missing := [name for name in names if name not in found.batches]:
        raise AuditError(
            f"The manifests list no batch of {some_of(missing)}{whose}. They have "
            f"{some_of(list(found.batches)) or 'no areas'}.",
            "Add what is missing, or spell each area alike everywhere. Ballots that are left out "
            "could never be drawn. If a contest is in only some of the areas, name them with ",
            Field.IN("CONTEST=AREA"),
            ".",
        )


class _Dividing:
    def __init__(
        self, chosen: Chosen, facts: AreaFacts, found: AreaMap, known: Mapping[str, str]
    ) -> None:
        self._chosen, self._facts, self._found, self._known = chosen, facts, found, known
        self._given = given_areas(
            chosen.results.contests, facts, [*found.batches, *(name for name, _ in facts.named)]
        )
        self._wards = {self._name(each.area) for each in chosen.results.contests if each.area}
        self._given = _seats_beside_others(chosen, list(found.batches)) | self._given
        self._notes: list[str] = []

    def _name(self, area: str) -> str:
        return self._known.get(area_key(area), area)

    def divided(self) -> Divided:
        sets: AreaSets = {}
        for contest in self._polled():
            sets.setdefault(self._areas_of(contest), []).append(contest)
        self._account_for_the_rest(sets)
        return Divided(self._found, sets, self._notes)

    def _is_ward_seat(self, contest: ReportedContest) -> bool:
        """Results may also name the one wider place, such as the state, that all areas are in."""
        is_wider = len(self._wards) == 1 and self._wards.isdisjoint(self._found.batches)
        return bool(contest.area) and not is_wider and contest.name not in self._given

    def _polled(self) -> Iterator[ReportedContest]:
        """Yield all the contests but those of wards where nobody had to vote."""
        lacking, unopposed = [], []
        for each in self._chosen.contests:
            if not self._is_ward_seat(each) or self._name(each.area) in self._found.batches:
                yield each
            elif len(each.candidates) <= (each.seats or 1) and not each.refusal:
                unopposed.append(each.name)
            else:
                lacking.append(self._name(each.area))
        is_all = len(unopposed) == len(self._chosen.contests)
        _check_present(unopposed if is_all else list(dict.fromkeys(lacking)), self._found)
        if unopposed:
            self._notes.append(f"Left out, uncontested and with no batches: {some_of(unopposed)}.")

    def _areas_of(self, contest: ReportedContest) -> tuple[str, ...]:
        everywhere = self._found.batches
        if self._is_ward_seat(contest):
            return (self._name(contest.area),)
        counties = list(map(self._name, contest.counties))
        own = self._given.get(contest.name)
        if own is None:
            _check_present([name for name, _ in self._facts.named], self._found)
            if not everywhere.keys().isdisjoint(counties):
                _check_apart(contest.counties, contest.counties)
                _check_present(counties, self._found, f", where {contest.name} has results")
            return tuple(everywhere)
        _check_present(sorted(own), self._found)
        if outside := [name for name in counties if name in everywhere and name not in own]:
            raise outside_its_areas(contest.name, f"The results have rows for {some_of(outside)}")
        return tuple(name for name in everywhere if name in own)

    def _account_for_the_rest(self, sets: AreaSets) -> None:
        """An area that is in no set may be another's name, misspelt."""
        used = {name for areas in sets for name in areas}
        rest = [name for name in self._found.batches if name not in used]
        named = self._wards | {name for name, _ in self._facts.named}
        unknown = [name for name in rest if name not in named]
        wards = [each for own in sets.values() for each in own if self._is_ward_seat(each)]
        if unknown and not all(each.cast or each.area_ballots for each in wards):
            raise AuditError(
                f"The manifest lists batches of {some_of(unknown)}, which the results do not name.",
                "Spell each area as the results do. If those are other areas, name them with ",
                Field.AREAS,
                ", or take their rows out.",
            )
        if rest:
            sizes = [f"{name} ({self._found.listed(name):,} ballots)" for name in rest]
            self._notes.append(f"No chosen contest is in {some_of(sizes)}.")


def _seats_beside_others(chosen: Chosen, areas: Sequence[str]) -> dict[str, set[str]]:
    """Return the ward of each seat, in results that also have a contest for all the wards.

    There a ward reads as a district, so the districts must be exactly the manifest's areas.
    """
    names = {fold(area): area for area in areas}
    seats = {
        each.name: {names[key] for key in map(fold, (each.name, *each.aliases)) if key in names}
        for each in chosen.results.contests
        if each.district
    }
    is_exact = all(len(own) == 1 for own in seats.values())
    return seats if is_exact and set().union(*seats.values()) == set(areas) else {}


def given_areas(
    contests: Sequence[ReportedContest], facts: AreaFacts, areas: Sequence[str]
) -> dict[str, set[str]]:
    """Return the areas of each contest whose areas the official has given."""
    by_key, choices = {area_key(name): name for name in areas}, dict.fromkeys(areas, ())
    typed = {name for name, _ in facts.contests}
    names = {name: pick_contests(contests, [name])[0].name for name in typed}
    given: dict[str, set[str]] = {}
    for contest, area in facts.contests:
        name = by_key.get(area_key(area)) or pick(area, choices, "area")
        given.setdefault(names[contest], set()).add(name)
    return given


def outside_its_areas(contest: str, sign: str) -> AuditError:
    return AuditError(
        f"{contest}: {sign}, which is outside the contest's areas.",
        "If the contest is on those ballots too, add the area with ",
        Field.IN(f"{contest}=AREA"),
        ". Otherwise correct the file.",
    )
