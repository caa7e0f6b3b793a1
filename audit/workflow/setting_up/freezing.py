"""Ending an open set-up: the areas' names for contests are matched, and their files made sets."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from audit.advice import Action, Field, Use
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.areas import Preparation
from audit.ledger.state import Audit
from audit.names import fold, listed, pick
from audit.readers.manifests import read_listing
from audit.readers.results import ReportedContest
from audit.readers.tables.columns import Columns
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up.areas import area_key
from audit.workflow.setting_up.choosing import pick_contests, some_of
from audit.workflow.setting_up.drafting import Draft, prepare
from audit.workflow.setting_up.gathering import (
    Fetch,
    as_it_stands,
    fetch_from,
    given_as,
    opening_request,
    stated_contests,
    still_open,
    with_uploads,
)
from audit.workflow.setting_up.options import answered
from audit.workflow.setting_up.request import OnProgress, Request
from audit.workflow.setting_up.saving import save


class NameToMatch(NamedTuple):
    name: str  # As the files have it.
    areas: tuple[str, ...]  # Whose files do.
    choices: tuple[str, ...]  # The contests that those areas' files lack, the likeliest first.


class Frozen(NamedTuple):
    """The set-up as the freeze would make it."""

    draft: Draft
    head: str  # Of the log that it was made from.
    preparation: Preparation


class _Names:
    """The audit's contests, beside the names in each area's records and batch totals."""

    def __init__(self, preparation: Preparation, request: Request) -> None:
        self._request = request
        self.in_area = {
            area: given_as(Field.CONTEST, upload.options)
            for area, (_, upload) in preparation.uploads.items()
        }
        choice, stated = request.contests, stated_contests(request)
        said = [*choice.targets, *choice.observed, *(name for name, _ in request.areas.contests)]
        said += (ours for _, ours in choice.matches)
        # With no results and none chosen, every name is a contest, and the commonest are sure ones.
        self.known = stated or _by_name(said if choice.targets else [*said, *self._everywhere()])
        chosen = pick_contests(self.known, [*choice.targets, *choice.observed])
        self._is_open_ended = not (stated or choice.targets)
        self._chosen = chosen if choice.targets else list(self.known)
        self._ours = {fold(alias): each.name for each in self.known for alias in each.aliases}
        self._ours |= {fold(each.name): each.name for each in self.known}

    def _everywhere(self) -> list[str]:
        lists = [set(map(fold, names)) for names in self.in_area.values() if names]
        return [name for name in self.theirs() if all(fold(name) in each for each in lists)]

    def theirs(self) -> list[str]:
        return list({fold(n): n for names in self.in_area.values() for n in names}.values())

    def _is_in(self, contest: ReportedContest, area: str) -> bool:
        given = self._request.areas.contests
        own = [name for typed, name in given if self._ours.get(fold(typed)) == contest.name]
        wards = {each.area for each in self.known}
        own = own or ([contest.area] if contest.area and len(wards) > 1 else [area])
        return area_key(area) in map(area_key, own)

    def unmatched(self) -> list[NameToMatch]:
        """A strange name matters only where its area's files lack one of the chosen contests."""
        choice = self._request.contests
        settled = self._ours.keys() | {fold(theirs) for theirs, _ in choice.matches}
        found: dict[str, NameToMatch] = {}
        for area, names in self.in_area.items():
            strange = [name for name in names if fold(name) not in settled]
            has = {self._ours.get(fold(choice.matched(name))) for name in names}
            lacking = [c.name for c in self._chosen if c.name not in has and self._is_in(c, area)]
            if self._is_open_ended:
                lacking += (name for name in self.theirs() if fold(name) not in map(fold, names))
            for name in strange if lacking else ():
                first, areas, choices = found.get(fold(name), (name, (), ()))
                choices = _likeliest(name, [*choices, *lacking])
                found[fold(name)] = NameToMatch(first, (*areas, area), choices)
        return list(found.values())


def _by_name(names: Sequence[str]) -> tuple[ReportedContest, ...]:
    once = {fold(name): name for name in reversed(names)}.values()
    return tuple(ReportedContest(name=name, candidates=(), votes_total=0) for name in once)


def _likeliest(name: str, choices: Sequence[str]) -> tuple[str, ...]:
    def distance(choice: str) -> float:
        return -SequenceMatcher(None, fold(name), fold(choice)).quick_ratio()

    return tuple(sorted(dict.fromkeys(choices), key=distance))


def names_to_match(file: AuditFile) -> list[NameToMatch]:
    preparation, _ = as_it_stands(file)
    return _Names(preparation, opening_request(preparation, fetch_from(file))).unmatched()


def match(file: AuditFile, theirs: str, ours: str | None, by: str | None = None) -> None:
    """Say which contest an area's name means. Matched to itself, it is a contest of its own."""
    preparation, _ = as_it_stands(file)
    request = opening_request(preparation, fetch_from(file))
    names = _Names(preparation, request)
    given = list(preparation.matches) if ours is None else names.theirs()
    if not given:
        raise AuditError(f'There is no name such as "{theirs}" to match, or to take back.')
    theirs = pick(theirs, dict.fromkeys(given, ()), "name in the areas' files")
    if ours is not None and fold(ours) == fold(theirs):
        ours = theirs
    elif ours is not None:
        is_listed = stated_contests(request) or request.contests.targets
        contests = names.known if is_listed else _by_name(names.theirs())
        ours = pick_contests(contests, [ours])[0].name
    if ours is not None and "=" in ours:
        raise AuditError(f'"{ours}" holds "=", so it cannot be matched.', "Change that name.")
    with file.writing(by) as writer:
        writer.log(events.MatchContest(name=theirs, contest=ours))


def preview(file: AuditFile, *uses: Use, progress: OnProgress | None = None) -> Frozen:
    """Read every area's files together, and save nothing. `uses` answer what that asks."""
    (preparation, head), fetch = as_it_stands(file), fetch_from(file)
    if late := preparation.late:
        raise AuditError(
            f"There is no manifest yet from {listed(late)}.",
            "Ballots that are left out could never be drawn. Wait for those files, or give them "
            "with ",
            Action.UPLOAD,
            ".",
        )
    opening = answered(opening_request(preparation, fetch), *uses)
    if unmatched := _Names(preparation, opening).unmatched():
        names = [f'"{each.name}" ({some_of(each.areas)})' for each in unmatched]
        raise AuditError(
            f"Some areas' files lack a contest, and have names that are not matched: "
            f"{some_of(names)}.",
            "Say which contest each is, as in ",
            Field.MATCH(f"{unmatched[0].name}={unmatched[0].choices[0]}"),
            ". If it is a contest of its own, match it to itself.",
        )
    uploads = [preparation.uploads[area][1] for area in preparation.opening.areas]
    with with_uploads(opening, uploads, fetch) as request:
        draft = prepare(request, Audit(preparation=preparation), progress)
    _check_as_uploaded(draft, opening, uploads, fetch)
    return Frozen(draft, head, preparation)


def _check_as_uploaded(
    draft: Draft, opening: Request, uploads: Sequence[events.Upload], fetch: Fetch
) -> None:
    """What one area said of its columns must not change how another's manifest is read."""
    if not any(given_as(Field.COLUMN, each.options) for each in uploads):
        return
    frozen = {area.name: area.listed for each in draft.sets for area in each.data.areas}
    for upload in uploads:
        only = events.Upload(area=upload.area, inputs=upload.manifests, options=upload.options)
        with with_uploads(opening, [only], fetch) as request:
            listing = read_listing(request.files.manifests, Columns(request.answers.columns))
        alone = sum(listing.batches.ballots)
        if frozen.get(upload.area, alone) != alone:
            raise AuditError(
                f"{upload.area}'s manifest has {alone:,} ballots by itself, but "
                f"{frozen[upload.area]:,} by what another area said of the same headings.",
                "Head its columns Batch Name and Number of Ballots, and upload it again.",
            )


def freeze(file: AuditFile, frozen: Frozen, by: str | None = None) -> None:
    """Log the sets, so that one fingerprint covers every area's files."""
    with file.writing(by) as writer:
        now, then = still_open(writer.audit), frozen.preparation
        if _entries(now) != _entries(then) or now.matches != then.matches:
            raise AuditError(
                "An area's files or a name changed while the set-up was being checked, so nothing "
                "was frozen.",
                "Check it again, with ",
                Action.FREEZE,
                ".",
            )
        save(writer, frozen.draft)


def _entries(preparation: Preparation) -> set[str]:
    return {event.hash for event, _ in preparation.uploads.values()}
