"""The units of a set of ballots, from all that its count left."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.advice import Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger.event_parts import Source
from audit.numerals import plural
from audit.stats.comparison.kinds import Card, Pool, Unrecorded
from audit.stats.comparison.units import Units
from audit.workflow.setting_up.choosing import pick_contests
from audit.workflow.setting_up.comparing.bundles import only_contest
from audit.workflow.setting_up.comparing.count_files import CountFiles
from audit.workflow.setting_up.comparing.places import RecordPlaces, homes_of, place_records
from audit.workflow.setting_up.comparing.reconciliation import Reconciliation, reconcile
from audit.workflow.setting_up.comparing.recorded import ContestCount
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.reading import SetAsRead
from audit.workflow.setting_up.request import Request

_FAR_FEWER = 0.9


@dataclass(frozen=True, kw_only=True)
class SetUnits:
    units: Units
    contests: Sequence[Contest]  # The contested ones, in step with the units and reconciliations.
    reconciliations: Sequence[Reconciliation]
    sources: frozenset[Source]
    cards: dict[str, int]  # Independent counts, by contest.
    places: RecordPlaces | None

    def imprinted(self) -> Iterator[str]:
        if self.places and "records" in self.sources:
            yield from self.places.imprinted(self.units.size)

    def notes(self) -> Iterator[str]:
        """Yield what the log says of the reconciliation. It gives no batch's votes."""
        untied = (
            [each for each in self.places.records.batches if each.untied] if self.places else []
        )
        for reason in dict.fromkeys(each.untied for each in untied):
            cards = sum(each.cards for each in untied if each.untied == reason)
            yield f"{plural(cards, 'record')} cannot be tied to paper, and are pooled. {reason}"
        if self.places and (strays := int(self.places.strays.sum())):
            yield f"Left out, with no place in the manifest: {plural(strays, 'record')}."
        for name, count in self.cards.items():
            yield (
                f"{name}: {count:,} cards carry the contest, by an independent count. Cards whose "
                "records lack it take no part."
            )
        for each in self.reconciliations:
            has_only_totals = self.sources == {"pools"} and not each.recorded
            is_partial = each.recorded < each.listed and not has_only_totals
            if is_partial or each.lead != each.reported_lead:
                yield (
                    f"{each.contest}: the count accounts for {each.recorded:,} of the manifest's "
                    f"{each.listed:,} ballots. The audit starts from a lead of {each.lead:,.0f}, "
                    f"where the results give {each.reported_lead:,.0f}."
                )


def set_units(request: Request, read: SetAsRead, *, pull_ballots: bool) -> SetUnits:
    manifest, count = _manifest(request, read), read.count
    whole = bool(count.batch_totals) and not (count.records or pull_ballots)
    places = place_records(count.records, manifest) if count.records else None
    by_card = bool(places and places.placed.any())
    contests = [each for each in read.contests if not each.uncontested]
    counts = _counts(request, count, manifest, contests, places, whole=whole)
    rests = [
        Unrecorded() if whole else each.rest(results_are_own=request.results_are_own)
        for each in counts
    ]
    units = Units(
        [
            each.units(rest, by_card=by_card, whole=whole)
            for each, rest in zip(counts, rests, strict=True)
        ],
        None if by_card or whole else manifest.ballots[manifest.ballots > 0],
    )
    cards = _card_counts(request, read, by_card=by_card)
    reconciliations = []
    for place, contest in enumerate(contests):
        undrawn, before = contest.ballots - manifest.total, units.contests[place].undrawn
        if contest.name in cards:
            _check_card_count(units, place, contest, cards[contest.name])
            units = units.with_card_count(place, cards[contest.name])
            undrawn += units.contests[place].undrawn - before
        leads = zip(contest.claims, units.leads(place, contest.claims), strict=True)
        reconciliations.append(
            reconcile(
                counts[place],
                manifest,
                leads={claim: each.lead for claim, each in leads},
                rest=rests[place],
                undrawn=undrawn,
            )
        )
    present: dict[Source, bool] = {
        "sorted": request.paper.is_sorted and _has_piles(manifest),
        "records": by_card,
        "batches": whole,
        "pools": any(has_pools(units, place) for place in range(len(contests))),
    }
    return SetUnits(
        units=units,
        contests=contests,
        reconciliations=reconciliations,
        sources=frozenset(source for source, is_used in present.items() if is_used),
        cards=cards,
        places=places,
    )


def _has_piles(manifest: Manifest) -> bool:
    """One manifest may list some seats' sorted piles, and other seats' boxes."""
    return any(manifest.listing.candidates[index] for index in manifest.indexes.tolist())


def has_pools(units: Units, place: int) -> bool:
    counted = zip(units.contests[place].kinds, units.counts(place), strict=True)
    return any(count and isinstance(kind, Pool) for kind, count in counted)


def _manifest(request: Request, read: SetAsRead) -> Manifest:
    if read.manifest is None and request.paper.is_sorted:
        raise AuditError(
            "Nothing says how many papers are in each bundle.",
            "If the bundles are of one size, give it, such as ",
            Field.BUNDLES("100"),
            ". If not, list them with ",
            Field.MANIFEST,
            ".",
        )
    if read.manifest is None:
        raise AuditError(
            "A comparison draws from a manifest, which must not come from the records.",
            "Give ",
            Field.MANIFEST,
            ".",
        )
    if request.paper.is_sorted:
        only_contest(read.chosen)
        if not read.manifest.listing.has_candidates:
            raise AuditError(
                "The manifest does not say whom each batch was counted for.",
                "Add a Candidate column, or name it with ",
                Field.COLUMN("counted-for=HEADER"),
                ".",
            )
    return read.manifest


def _counts(
    request: Request,
    files: CountFiles,
    manifest: Manifest,
    contests: Sequence[Contest],
    places: RecordPlaces | None,
    *,
    whole: bool,
) -> list[ContestCount]:
    totals = files.batch_totals
    homes = homes_of(totals.batches if totals else (), manifest)
    counts = [ContestCount(each, manifest, request.contests, places) for each in contests]
    for count in counts:
        name = count.contest.name
        if request.paper.is_sorted:
            count.add_sorted()
        if places and name in places.records.contests:
            count.add_records()
        if totals and name in files.totals:
            count.add_totals(totals, files.totals[name], homes, whole=whole)
        count.settle_pools()
    return counts


def _card_counts(request: Request, read: SetAsRead, *, by_card: bool) -> dict[str, int]:
    cards: dict[str, int] = {}
    for typed, count in request.paper.cards:
        named = (
            pick_contests(read.chosen.results.contests, [typed]) if typed else read.chosen.contests
        )
        if named[0].name in read.chosen.with_others and named[0] not in read.chosen.contests:
            continue
        ballots = read.contests[0].ballots
        if len(named) > 1 or named[0] not in read.chosen.contests or not by_card or count > ballots:
            raise AuditError(
                "A count of cards is for one contest with records of its cards, and is at most "
                f"the {ballots:,} ballots.",
                "Check ",
                Field.CARDS("CONTEST=N"),
                ".",
            )
        cards[named[0].name] = count
    return cards


def _check_card_count(units: Units, place: int, contest: Contest, cards: int) -> None:
    """A count with a digit dropped would put cards that carry the contest out of the audit."""
    counted = zip(units.contests[place].kinds, units.counts(place), strict=True)
    carrying = sum(n for kind, n in counted if isinstance(kind, Card) and not kind.lacks_contest)
    if cards < _FAR_FEWER * carrying:
        raise AuditError(
            f"{contest.name}: far more records have the contest than the {cards:,} cards that are "
            "said to carry it.",
            "Check ",
            Field.CARDS("CONTEST=N"),
            " against its own source, or leave it out.",
        )
