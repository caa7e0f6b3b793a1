"""No contest is added twice: every further sample would be a further chance to confirm it.

Names, totals and files can all change between two tries. So once a contest has gone badly, its
choices alone are enough to know it by. Until then it takes one other thing as well, since wards
share parties, and measures share Yes and No.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from audit.advice import Action, Field
from audit.contests.contest import OTHER, UNNAMED, Candidate, Contest, Totals
from audit.errors import AuditError
from audit.findings.figures import Figures
from audit.ledger.events import SetUp
from audit.ledger.state import Audit, BallotSet
from audit.names import fold
from audit.workflow.setting_up.areas import area_key
from audit.workflow.setting_up.building import is_measure
from audit.workflow.setting_up.reading import SetAsRead

AREA = "area"  # Logged among the options, though the results give it.
_LEADERS = 2  # The choices by which a contest is known. Retyped totals often leave out the rest.
_RETYPED = 0.01  # Totals as near as this are taken for the same ones, mistyped or recounted.
_OTHER_PAPER = 0.2  # Mending a manifest does not change its total by this much.

Matches = list[tuple[Candidate, Candidate]]  # A new choice, and the earlier one that it is.


@dataclass(frozen=True)
class _Earlier:
    ballot_set: BallotSet
    contest: Contest


def check_first_try(audit: Audit, read: SetAsRead, data: SetUp) -> None:
    others = {fold(each.name): each.area for each in read.chosen.others} if audit.sets else {}
    for ballot_set in audit.sets:
        if _is_elsewhere(ballot_set, read, others):
            _check_own_manifest(ballot_set, read, data)
            continue
        for earlier in ballot_set.contests.values():
            if fold(earlier.name) in others:
                continue  # These very results have it as another contest.
            for contest in read.contests:
                _check_differs(contest, data, _Earlier(ballot_set, earlier))


def _check_differs(contest: Contest, data: SetUp, earlier: _Earlier) -> None:
    if sign := _sign_of_same(contest, data, earlier):
        raise _second_try(contest, earlier, f"has the same {sign}")
    matches = _matches(contest, earlier.contest)
    if not matches or all(_other_people(*pair) for pair in matches):
        return
    if not _on_other_paper(earlier.ballot_set, data) and _has_gone_badly(earlier):
        raise _second_try(contest, earlier, "has the same choices, and has not been confirmed")


def _has_gone_badly(earlier: _Earlier) -> bool:
    figures = Figures(earlier.ballot_set, earlier.contest)
    was_tried = figures.sample or figures.counting_by_hand or figures.revisions
    return bool(was_tried) and figures.verdict not in ("confirmed", "uncontested")


def _on_other_paper(ballot_set: BallotSet, data: SetUp) -> bool:
    """Whether two manifests name no area in common, or are far apart in size."""
    ours, theirs = ({area_key(a.name) for a in each.areas} for each in (data, ballot_set.set_up))
    if ours and theirs:
        return ours.isdisjoint(theirs)
    new, old = data.manifest_ballots, ballot_set.manifest_ballots
    return bool(new and old and abs(new - old) > _OTHER_PAPER * max(new, old))


def _is_elsewhere(ballot_set: BallotSet, read: SetAsRead, areas: Mapping[str, str]) -> bool:
    """Whether the results put an earlier set in another ward or constituency."""
    earlier = dict(ballot_set.set_up.options).get(AREA)
    earlier = earlier or areas.get(fold(next(iter(ballot_set.contests))))
    return bool(earlier and read.chosen.area and area_key(earlier) != area_key(read.chosen.area))


def _same_manifest(ballot_set: BallotSet, data: SetUp) -> bool:
    has_one = data.manifest_ballots is not None
    return has_one and ballot_set.set_up.batches_sha256 == data.batches_sha256


def _check_own_manifest(ballot_set: BallotSet, read: SetAsRead, data: SetUp) -> None:
    is_wider = Field.WIDER_MANIFEST.value in dict(data.options)
    if _same_manifest(ballot_set, data) and not read.names_its_area and not is_wider:
        raise AuditError(
            f"The manifest lists the very batches of {ballot_set.name}, which is another area.",
            f"Give {read.chosen.area}'s own with ",
            Field.MANIFEST,
            ". If the two are alike by chance, name the area in a Ward or Area column.",
        )


def _sign_of_same(contest: Contest, data: SetUp, earlier: _Earlier) -> str | None:
    """Return what shows that two contests are one, if anything does."""
    before = earlier.ballot_set.set_up
    same_name = fold(contest.name) == fold(earlier.contest.name) != fold(UNNAMED)
    same_area = AREA in dict(data.options) and AREA in dict(before.options)
    if same_name and (same_area or _results(data) & _results(before)):
        return "name and results"
    matches = _matches(contest, earlier.contest)
    if not matches:
        return None
    measure = is_measure(contest)
    counts = [earlier.contest.reported]
    if hand_count := earlier.ballot_set.hand_counts.get(earlier.contest.name):
        counts.append(hand_count.count.votes)
    if any(_same_totals(matches, each, 0 if measure else _RETYPED) for each in counts):
        return "choices and totals"
    same_manifest = _same_manifest(earlier.ballot_set, data)
    same_size = contest.ballots == earlier.contest.ballots
    if same_name and (same_size or same_manifest):
        return "name, choices and ballots"
    if measure:
        return None
    if same_manifest:
        return "choices and manifest"
    return "candidates" if all(_same_person(*pair) for pair in matches) else None


def _results(data: SetUp) -> set[str]:
    return {each.sha256 for each in data.inputs if each.role == Field.RESULTS.value}


def _leaders(contest: Contest) -> list[Candidate]:
    people = (each for each in contest.candidates if not each.lump and each.name != OTHER)
    return sorted(people, key=lambda each: -(each.reported or 0))[:_LEADERS]


def _matches(contest: Contest, earlier: Contest) -> Matches:
    """Pair the leading choices of two contests. Return none unless they can all be paired."""
    ours, theirs = _leaders(contest), _leaders(earlier)
    pairs = [(new, old) for new in ours if (old := _namesake(new, earlier.candidates))]
    return pairs if len(pairs) >= min(len(ours), len(theirs)) else []


def _namesake(candidate: Candidate, among: Sequence[Candidate]) -> Candidate | None:
    alike = [each for each in among if _spellings(each) & _spellings(candidate)]
    exact = [each for each in alike if fold(each.name) == fold(candidate.name)]
    return next(iter(exact or alike), None)


def _spellings(candidate: Candidate) -> set[str]:
    return _folded((candidate.name, candidate.party, *candidate.aliases))


def _folded(names: Iterable[str]) -> set[str]:
    return {fold(name) for name in names if name}


def _is_person(candidate: Candidate) -> bool:
    """Only a name that stands beside a party is known to be a person's."""
    return bool(candidate.party) and fold(candidate.party) != fold(candidate.name)


def _other_people(new: Candidate, old: Candidate) -> bool:
    share_no_name = _folded(new.name.split()).isdisjoint(_folded(old.name.split()))
    return _is_person(new) and _is_person(old) and share_no_name


def _same_person(new: Candidate, old: Candidate) -> bool:
    has_party = _is_person(new) or _is_person(old)
    names = [_folded((each.name, each.name.split()[-1])) for each in (new, old)]
    return has_party and (fold(new.name) in names[1] or fold(old.name) in names[0])


def _same_totals(matches: Matches, totals: Totals | None, tolerance: float) -> bool:
    return totals is not None and all(
        new.reported is not None
        and abs(new.reported - totals.get(old.name, 0)) <= tolerance * new.reported
        for new, old in matches
    )


def _second_try(contest: Contest, earlier: _Earlier, sign: str) -> AuditError:
    return AuditError(
        f'{contest.name} is already in this audit: "{earlier.contest.name}", in set '
        f"{earlier.ballot_set.number}, {sign}. No contest gets a second try.",
        "Go on with that one, or count it with ",
        Action.HAND_COUNT,
        ". If this is another contest, check its manifest, and give ",
        Field.RESULTS,
        f' a file that lists both, with that one as "{earlier.contest.name}".',
    )
