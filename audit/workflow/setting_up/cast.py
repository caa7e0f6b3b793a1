"""How many ballots could carry the chosen contests, and whether the manifest agrees."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from audit.advice import Advice, Field
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.ledger.event_parts import LoggedArea
from audit.names import fold
from audit.numerals import plural
from audit.readers.results import ReportedContest
from audit.wording.outcomes import margin_of
from audit.workflow.setting_up.choosing import Chosen, some_of
from audit.workflow.setting_up.manifest import Manifest
from audit.workflow.setting_up.request import PaperFacts

_TOO_MANY = Advice(
    "Look for batches that do not belong. If a ballot has several cards, give ",
    Field.CARDS_PER_BALLOT,
    " or ",
    Field.CARDS_CAST,
    ". If the manifest also holds ballots without the contest, give ",
    Field.WIDER_MANIFEST,
    ".",
)
_TOO_FEW = Advice(
    "Find the missing batches and add them, or correct the ballots cast. If a ballot has several "
    "cards, check ",
    Field.CARDS_PER_BALLOT,
    " or ",
    Field.CARDS_CAST,
    ". A manifest that is too small is not excused by ",
    Field.WIDER_MANIFEST,
    ".",
)


class PaperCast(NamedTuple):
    """The ballots cast or, where a ballot has several cards, the cards."""

    number: int
    source: str  # In plain words.
    counted: bool = True  # False if it is only the votes and the ballots without one, added up.


def is_known(chosen: Chosen, paper: PaperFacts) -> bool:
    return bool(paper.cards_cast or paper.ballots or _in_results(chosen.contests, None))


def paper_cast(chosen: Chosen, paper: PaperFacts, listed: int | None) -> PaperCast | None:
    if paper.cards_cast and paper.cards_per_ballot:
        raise AuditError(
            "The cards are given twice.",
            "Give ",
            Field.CARDS_CAST,
            " or ",
            Field.CARDS_PER_BALLOT,
            ".",
        )
    in_hand = paper.ballots or (None if paper.wider_manifest else listed)
    counts = [PaperCast(paper.ballots, "as given")] if paper.ballots else []
    counts += filter(None, [_in_results(chosen.contests, in_hand)])
    # Of two counts the larger is safe: a ballot left out of N could never be drawn.
    cast = max(counts, key=lambda count: count.number, default=None)
    if paper.cards_cast:
        if cast and paper.cards_cast < cast.number:
            raise AuditError(
                f"{paper.cards_cast:,} cards are fewer than the {cast.number:,} ballots cast.",
                "Check ",
                Field.CARDS_CAST,
                ".",
            )
        return PaperCast(paper.cards_cast, "the cards, as given")
    if not paper.cards_per_ballot:
        return cast
    if cast is None:
        raise AuditError(
            "Nothing gives the ballots cast, so the cards cannot be worked out.",
            "Give ",
            Field.BALLOTS,
            " as well.",
        )
    source = f"{plural(paper.cards_per_ballot, 'card')} for each of {cast.number:,} ballots"
    return PaperCast(cast.number * paper.cards_per_ballot, source, cast.counted)


def _in_results(contests: Sequence[ReportedContest], in_hand: int | None) -> PaperCast | None:
    """Return a count that covers every ballot that any of the contests could be on."""
    area = max(each.area_ballots or 0 for each in contests)
    if len(contests) == 1 and (own := contests[0].cast):
        # A district's ballots may be kept apart, or mixed with the rest of its area's.
        is_part = own.counted or contests[0].district
        is_nearer = in_hand is not None and abs(in_hand - own.number) < abs(in_hand - area)
        if own.number >= area or (is_part and is_nearer):
            return PaperCast(*own)
    if area:
        return PaperCast(area, "the ballots cast in the results' whole area")
    counts = [(each, each.cast.number) for each in contests if each.cast]
    if len(counts) < len(contests):
        return None
    return PaperCast(_fewest_to_hold(counts), "the contests' own ballots in the results", False)


def _fewest_to_hold(counts: Sequence[tuple[ReportedContest, int]]) -> int:
    """No ballot is in two districts of one office, so their ballots add up."""
    by_office: Counter[str] = Counter()
    for contest, ballots in counts:
        before, _, after = contest.name.rpartition(contest.district or contest.name)
        by_office[fold(before + after) if contest.district else contest.name] += ballots
    return max(by_office.values())


def check_districts(chosen: Chosen, built: Sequence[Contest]) -> None:
    """Refuse districts whose votes, taken together, need more ballots than there are."""
    counts = [
        (reported, ceil(reported.votes_total / contest.votes_allowed))
        for reported, contest in zip(chosen.contests, built, strict=True)
        if reported.district
    ]
    if len(counts) > 1 and (needed := _fewest_to_hold(counts)) > built[0].ballots:
        raise AuditError(
            f"No ballot is in two districts of one office, so the votes in "
            f"{some_of([each.name for each, _ in counts])} need {needed:,} ballots. "
            f"There are {built[0].ballots:,}.",
            "Look for batches that the manifest lacks, and check ",
            Field.BALLOTS,
            ".",
        )


def check_each_area(
    areas: Sequence[LoggedArea], targets: Sequence[Contest], *, wider: bool
) -> None:
    """Refuse shortfalls, or surpluses, that come to a lead. Neither makes up for the other."""
    narrowest = _narrowest(targets)
    gaps = {each.name: each.listed - each.cast for each in areas if each.cast}
    if narrowest is None or len(areas) < 2:
        return
    few = {name: -gap for name, gap in gaps.items() if gap < 0}
    many = {name: gap for name, gap in gaps.items() if gap > 0 and not wider}
    name, lead = narrowest
    for by_area, word, cure in ((few, "few", _TOO_FEW), (many, "many", _TOO_MANY)):
        if sum(by_area.values()) >= lead:
            where = [f"{gap:,} in {area}" for area, gap in Counter(by_area).most_common()]
            raise AuditError(
                f"Beside the ballots cast, the manifests list too {word}: {some_of(where)}. The "
                f"lead in {name} is {plural(round(lead), 'vote')}.",
                cure,
            )


def _narrowest(targets: Sequence[Contest]) -> tuple[str, Fraction] | None:
    """A tie has no lead, and is counted by hand in any case."""
    leads = [(each.name, lead) for each in targets if (lead := margin_of(each))]
    return min(leads, key=lambda item: item[1], default=None)


def check_manifest(
    manifest: Manifest, cast: PaperCast, targets: Sequence[Contest], *, wider: bool
) -> None:
    """Refuse a difference between manifest and ballots cast that is as large as a lead."""
    gap = manifest.total - cast.number
    narrowest = _narrowest(targets)
    if narrowest is None or (wider and gap > 0):
        return
    name, lead = narrowest
    if abs(gap) < lead:
        return
    cause = (
        f"The manifest lists {manifest.total:,} ballots, but {cast.number:,} were cast "
        f"({cast.source}). That is {abs(gap):,} too {'many' if gap > 0 else 'few'}, and the lead "
        f"in {name} is {plural(round(lead), 'vote')}. The manifest has {_by_place(manifest)}."
    )
    raise AuditError(cause, _TOO_MANY if gap > 0 else _TOO_FEW)


def _by_place(manifest: Manifest) -> str:
    """Say where the manifest's ballots are: by area, or else by file."""
    listing = manifest.listing
    ballots: Counter[str] = Counter()
    for index, count in zip(manifest.indexes.tolist(), manifest.ballots.tolist(), strict=True):
        areas = (manifest.whole.area_names[index],) if manifest.whole else listing.areas[index]
        ballots[areas[0] if areas else listing.place(index)[0]] += count
    return some_of([f"{count:,} in {place}" for place, count in ballots.items()])
