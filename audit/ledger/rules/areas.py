"""The rules of areas: their uploads, their part of each set, and their boards."""

from collections.abc import Sequence, Set
from itertools import accumulate

from audit import limits
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.areas import BOARDS_TO_AN_AREA, Area, AreaPart, Preparation
from audit.ledger.chain import Event
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.names import fold, listed


def _check_names(names: Sequence[str], taken: Set[str] = frozenset()) -> None:
    limits.AREAS.check(len(taken) + len(names), "The areas")
    if len({fold(name) for name in names} - {""} - taken) < len(names):
        raise AuditError("Each area needs a name of its own.")


def name_areas(audit: Audit, names: Sequence[str]) -> None:
    for name in names:
        audit.areas.setdefault(name, Area(number=len(audit.areas) + 1, name=name))
        audit.area_keys.add(fold(name))


def open_set_up(audit: Audit, event: Event, data: events.OpenSetUp) -> None:
    if audit.events or not data.areas or data.format > events.FORMAT:
        raise AuditError("Only a new audit can be left open for uploads, and it names its areas.")
    _check_names(data.areas)
    name_areas(audit, data.areas)
    audit.preparation = Preparation(opening=data)


def _still_open(audit: Audit) -> Preparation:
    if audit.preparation is None or audit.sets:
        raise AuditError(
            "The set-up is frozen, so no file or name can change.",
            "To change it, start a new audit.",
        )
    return audit.preparation


def upload(audit: Audit, event: Event, data: events.Upload) -> None:
    preparation = _still_open(audit)
    if data.area not in audit.areas:
        raise AuditError(f'"{data.area}" is not one of the areas.')
    preparation.uploads[data.area] = event, data


def match_contest(audit: Audit, event: Event, data: events.MatchContest) -> None:
    matches = _still_open(audit).matches
    if data.contest is None:
        matches.pop(data.name, None)
    else:
        matches[data.name] = data.contest


def check_areas(audit: Audit, data: events.SetUp) -> None:
    """Refuse a set whose areas are not its whole manifest, or not as other sets have them."""
    if audit.preparation and (late := audit.preparation.late):
        raise AuditError(
            f"There is no manifest yet from {listed(late)}.",
            "Wait for those files. Ballots that are left out could never be drawn.",
        )
    if not data.areas:
        return
    new = [each.name for each in data.areas if each.name not in audit.areas]
    _check_names(new, audit.area_keys)
    _check_names([each.name for each in data.areas])
    if sum(each.listed for each in data.areas) != data.manifest_ballots:
        raise AuditError("The areas' ballots do not add up to the manifest.")
    # One area's surplus must not hide the ballots that another lacks.
    needed = sum(max(each.listed, each.cast or 0) for each in data.areas)
    if needed > max(data.manifest_ballots or 0, data.ballots_cast or 0):
        raise AuditError("The set has fewer ballots than its areas have between them.")
    names = {fold(each.name) for each in data.contests}
    whole_batches = data.comparison is not None and "batches" in data.comparison.sources
    own = {each.name: each.listed for each in data.areas}
    for other in audit.index.in_any(own):
        if names & set(map(fold, other.contests)):
            raise AuditError(
                f"{other.name} has a contest of the same name, in the same area.",
                "No contest is audited twice.",
            )
        for name in own.keys() & other.areas.keys():
            if other.areas[name].listed != own[name] or other.whole_batches != whole_batches:
                raise AuditError(
                    f"{name} is already in {other.name}, with another manifest or another way of "
                    "drawing.",
                    "Give an area the same manifest for all its contests.",
                )


def parts_of(audit: Audit, data: events.SetUp) -> dict[str, AreaPart]:
    name_areas(audit, [each.name for each in data.areas])
    firsts = accumulate((each.listed for each in data.areas), initial=1)
    return {
        each.name: AreaPart(
            audit.areas[each.name], first, each.listed, max(each.listed, each.cast or 0)
        )
        for each, first in zip(data.areas, firsts, strict=False)
    }


def note_shared_areas(audit: Audit) -> None:
    sharing = audit.sets_sharing(audit.sets[-1])
    for each in sharing if len(sharing) > 1 else ():
        each.shares_areas = True


def first_free_draw(audit: Audit, ballot_set: BallotSet) -> int:
    """Draws continue across all the sets that share an area, so that none is on its list twice."""
    sharing = (each for each in audit.sets_sharing(ballot_set) if each.rounds)
    return max((each.rounds[-1].next_draw for each in sharing), default=1)


def check_area_boards(
    audit: Audit, ballot_set: BallotSet, current: Round, data: events.ShareOut
) -> None:
    """An area may be shared out afresh while others are at work, but only until it has begun."""
    areas = {part.area.number for part in ballot_set.areas.values()}
    known = all(board // BOARDS_TO_AN_AREA in areas for board in data.boards)
    if (
        not known
        or len(set(data.boards)) != len(data.boards)
        or len(data.boards) != len(data.shares)
    ):
        raise AuditError("Each board belongs to one of the set's areas, and has one share.")
    old = _runs(current.boards, [current.pile(board) for board in current.boards])
    new = _runs(data.boards, data.shares)
    for board in current.boards:
        at_work = audit.room.desk(ballot_set.number, current.number, board).papers
        if (at_work or board in current.touched_boards) and old[board] != new.get(board):
            raise AuditError(f"Board {board} has entries, so its ballots stay with it.")


def _runs(boards: Sequence[int], piles: Sequence[int]) -> dict[int, tuple[int, int]]:
    """Return where each board's pile starts on the pull list, and its size."""
    return dict(zip(boards, zip(accumulate(piles, initial=0), piles, strict=False), strict=True))


def check_extras(ballot_set: BallotSet, data: events.Seed | events.Correction) -> None:
    most = len(ballot_set.areas) if ballot_set.rounds[-1].every_area else 0
    last = ballot_set.units if ballot_set.compares else ballot_set.listed_ballots
    if (
        len(set(data.extras) - set(data.units)) < len(data.extras)
        or len(data.extras) > most
        or max(data.extras, default=0) > last
    ):
        raise AuditError("A round has extra draws only if it asks for them, and one to an area.")
