"""The ballots cast in each area, so that one area's surplus never hides another's shortfall."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from audit.errors import AuditError
from audit.ledger.event_parts import LoggedArea
from audit.readers.results import ReportedContest
from audit.readers.results.counties import ballots_by_county
from audit.workflow.setting_up.areas import area_key
from audit.workflow.setting_up.cast import PaperCast, is_known, paper_cast
from audit.workflow.setting_up.choosing import Chosen
from audit.workflow.setting_up.request import PaperFacts, Request
from audit.workflow.setting_up.sets import Divided, by_ward, on_different_ballots

_FEW_BALLOTS = 10


class AreaCounts:
    """What is known of the ballots cast, for the sets of one set-up."""

    def __init__(self, request: Request, chosen: Chosen, divided: Divided) -> None:
        self._paper, self._chosen, self._divided = request.paper, chosen, divided
        self._everywhere = tuple(divided.map.batches)
        wards = [ward for ward in by_ward(chosen) if ward]
        has_total = self._paper.ballots or self._paper.cards_cast
        if has_total and len(wards) > 1 and self._everywhere not in divided.sets:
            raise one_total_for_several(wards)
        self._cast = stated_ballots(request, chosen.results.contests)

    def of_set(
        self, areas: Sequence[str], own: Chosen
    ) -> tuple[PaperCast | None, tuple[LoggedArea, ...]]:
        """Return the ballots cast in a set, and in each of its areas."""
        parts = tuple(map(self._part, areas))
        listed = sum(each.listed for each in parts)
        if len(parts) > 1:
            parts = tuple(_with_paper_for_its_votes(each, own) for each in parts)
        cast = self._in_all(own, parts, listed)
        if len(parts) == 1:
            number = max(cast.number if cast else 0, parts[0].cast or 0) or None
            parts = (LoggedArea(name=areas[0], listed=listed, cast=number),)
        needed = sum(max(each.listed, each.cast or 0) for each in parts)
        if needed > max(listed, cast.number if cast else 0):
            cast = PaperCast(
                needed, "in each area, the larger of its manifest and its ballots cast"
            )
        elif cast is None and all(each.cast for each in parts):
            cast = PaperCast(sum(each.cast or 0 for each in parts), "the areas' own, added up")
        return cast, parts

    def _part(self, name: str) -> LoggedArea:
        cast = self._cast.get(area_key(name))
        cards = cast and cast * (self._paper.cards_per_ballot or 1)
        # A count of all the cards does not say how they are shared among the areas.
        known = None if self._paper.cards_cast else cards
        return LoggedArea(name=name, listed=self._divided.map.listed(name), cast=known)

    def _in_all(self, own: Chosen, parts: Sequence[LoggedArea], listed: int) -> PaperCast | None:
        paper = self._paper
        if all(each.cast for each in parts) and not is_known(own, paper):
            return None
        is_ward = len(parts) == 1 and all(each.area for each in own.contests)
        if len(parts) == len(self._everywhere):
            return paper_cast(own, paper, listed)
        if is_ward:
            return paper_cast(own, self._for_one(paper), listed)
        return self._in_some(own, parts, listed)

    def _for_one(self, paper: PaperFacts) -> PaperFacts:
        """A total that the official gave is for all the areas, unless one ward is set up alone."""
        is_only = len(self._divided.sets) == 1
        return paper if is_only else replace(paper, ballots=None, cards_cast=None)

    def _in_some(self, own: Chosen, parts: Sequence[LoggedArea], listed: int) -> PaperCast | None:
        """Ballots that the manifests lack may be in any area that has no count of its own."""
        if all(each.cast for each in parts):
            return None
        everywhere = self._divided.map.whole.total
        whole = paper_cast(self._chosen, self._paper, everywhere)
        lacking = whole.number - everywhere if whole else 0
        counts = [each.cast.number for each in own.contests if each.cast]
        most = max([listed + lacking, *counts])
        source = "with the ballots that the manifests lack, which may be in these areas"
        return PaperCast(most, source, counted=False) if most > listed else None


def _with_paper_for_its_votes(area: LoggedArea, own: Chosen) -> LoggedArea:
    """An area cast at least the ballots that its votes need, whatever its manifest lists."""
    needed = (
        ceil(votes / (contest.votes_allowed or contest.seats or 1))
        for contest in own.contests
        for county, votes in contest.county_votes
        if area_key(county) == area_key(area.name)
    )
    least = max(needed, default=0)
    if least <= max(area.listed, area.cast or 0):
        return area
    if area.cast is None and least - area.listed > _FEW_BALLOTS:
        raise AuditError(
            f"The results give {area.name} votes from at least {least:,} ballots, but its manifest "
            f"lists {area.listed:,}.",
            "Find the missing batches and add them. If they cannot be found, give each area's "
            "ballots in a Ballots Cast column of the results.",
        )
    return LoggedArea(name=area.name, listed=area.listed, cast=least)


def one_total_for_several(wards: Sequence[str]) -> AuditError:
    return AuditError(
        on_different_ballots(wards).cause,
        "One number cannot be the ballots of each. Give every area's in a Ballots Cast column of "
        "the results, or set up one area at a time.",
    )


def stated_ballots(request: Request, contests: Sequence[ReportedContest]) -> dict[str, int]:
    """Return the ballots cast by area's key. Of two counts the larger is safe."""
    counts = [(name, ballots or 0) for name, ballots in request.areas.named]
    counts += [(each.area, each.area_ballots or 0) for each in contests if each.area]
    counts += ballots_by_county(request.files.results, request.answers, contests).items()
    stated: dict[str, int] = {}
    for name, ballots in counts:
        if ballots > stated.get(area_key(name), 0):
            stated[area_key(name)] = ballots
    return stated
