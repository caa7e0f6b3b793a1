"""A set-up between its upload and its saving, and what reading it gave."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from audit.advice import Field, Use
from audit.errors import AuditError, Question
from audit.ledger.state import Audit
from audit.readers.results.answers import EVERY_CONTEST
from audit.readers.tables.columns import Columns
from audit.web.majority_set_up import parties_offered
from audit.web.previews import Preview, previews
from audit.web.set_up_form import FILES, SetUpForm
from audit.web.uploads import HeldFile, HeldFiles
from audit.workflow.setting_up import (
    Draft,
    InputFiles,
    Request,
    answered,
    contests_in,
    prepare,
    uploads,
)
from audit.workflow.setting_up.area_files import area_names, contest_areas
from audit.workflow.setting_up.choosing import Chosen, choose, read_results
from audit.workflow.setting_up.comparing.designs import DesignWork
from audit.workflow.setting_up.gathering import stated_contests
from audit.workflow.setting_up.methods import MethodChosen, method_of

_MOST_RULED = 100  # Contests that are each given boxes for their rule.
# Reading may be slow with files this large, with this many targets, or for a ranked count.
_SLOW_BYTES, _SLOW_TARGETS = 20_000_000, 100
_PATIENCE_SECONDS = 8  # After this, the reading goes on while a page shows the progress.


class Offered(NamedTuple):
    """A contest to choose."""

    name: str
    votes: int | None = None
    problem: str = ""


class LeftOpen(NamedTuple):
    """A set-up whose areas are yet to upload their files."""

    request: Request
    chosen: Chosen | None  # None if the areas' files are to give the result.
    method: MethodChosen


@dataclass
class Understood:
    offered: Sequence[Offered] = ()
    parties: Mapping[str, int] = field(default_factory=dict)  # For a majority, with their seats.
    previews: Sequence[Preview] = ()
    draft: Draft | None = None
    left_open: LeftOpen | None = None
    designs: Sequence[DesignWork] = ()
    refusal: AuditError | None = None

    @property
    def question(self) -> Question | None:
        return self.refusal if isinstance(self.refusal, Question) else None

    @property
    def is_ready(self) -> bool:
        return bool(self.draft or self.left_open)

    @property
    def has_areas(self) -> bool:
        sets = self.draft.sets if self.draft else ()
        return len(sets) > 1 or any(len(each.data.areas) > 1 for each in sets)

    def is_chosen(self, work: DesignWork) -> bool:
        assert self.draft
        ballot_set, polls = self.draft.narrowest()[0].ballot_set, work is self.designs[0]
        if polls or not ballot_set.compares:
            return polls and not ballot_set.compares
        return ballot_set.whole_batches == (work.batches is not None)


@dataclass
class HeldSetUp:
    form: SetUpForm
    files: HeldFiles = field(default_factory=HeldFiles)
    version: int = 0  # A form quotes it, so that what is saved is what was shown.
    notices: list[str] = field(default_factory=list)  # What the last change did.
    understood: Understood | None = None  # None until it is read.
    progress: tuple[int, int] = (0, 1)
    saved: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)
    _reader: threading.Thread | None = None

    @property
    def kinds(self) -> list[Field]:
        return [kind for kind in FILES.values() if self.form.uses(kind)]

    @property
    def is_reading(self) -> bool:
        return bool(self._reader and self._reader.is_alive())

    @property
    def at_fault(self) -> list[HeldFile]:
        """The files that the refusal names."""
        found = self.understood
        cause = found.refusal.cause if found and found.refusal and not found.question else ""
        return [each for each in self.files.of(*self.kinds) if each.name in cause]

    @property
    def named_after(self) -> list[HeldFile]:
        """The results file whose own name is all that its one contest has."""
        names = [each.name for each in self.understood.offered] if self.understood else []
        files = self.files.of(Field.RESULTS)
        return [each for each in files if names == [PurePosixPath(each.name).stem]]

    def ruled(self, offered: Sequence[Offered]) -> list[str]:
        """Return the contests that have boxes for their rule."""
        if len(offered) <= 1:
            return [EVERY_CONTEST]
        chosen = [*self.form.targets, *self.form.observed]
        given = {contest for contest, _ in self.form.rules}
        own = [name for name in chosen if name in given or len(chosen) <= _MOST_RULED]
        return [EVERY_CONTEST, *own] if len(chosen) > 1 or EVERY_CONTEST in given else own

    def changed(self, audit: Audit | None) -> None:
        self.version += 1
        self.understood, self.progress = None, (0, 1)
        size = sum(each.size for each in self.files.of(*self.kinds))
        has_many = len(self.form.targets) >= _SLOW_TARGETS or self.form.of_a_majority
        if size >= _SLOW_BYTES or has_many or self.form.is_ranked:
            self._reader = threading.Thread(target=self.read, args=[audit], daemon=True)
            self._reader.start()
            self._reader.join(_PATIENCE_SECONDS)

    def read(self, audit: Audit | None) -> Understood:
        found, files = Understood(), InputFiles()
        try:
            files = self.files.inputs(self.kinds)
            self._read(found, files, audit)
        except AuditError as error:
            found.refusal = error
        found.previews = previews(files, Columns(self.form.columns), found.refusal)
        self.understood = found
        return found

    def _read(self, found: Understood, files: InputFiles, audit: Audit | None) -> None:
        request = answered(self.form.for_listing(files), *self._areas_in_files())
        if not uploads.is_open_request(request):
            self._check_count_files()
        if not self._offer(found, request):
            return
        request = self.form.with_contests(request, self.ruled(found.offered))
        if uploads.is_open_request(request) and not audit:
            found.left_open = _left_open(request)
            return
        draft = prepare(request, audit, self._advance)
        found.draft, found.designs = draft, [] if draft.majority else draft.designs()

    def _offer(self, found: Understood, request: Request) -> bool:
        """List the contests or the parties to choose from. Return whether the choice is made."""
        if self.form.of_a_majority:
            found.parties = parties_offered(request)
            if not found.parties.keys() >= set(self.form.parties):  # The results have changed.
                self.form = replace(self.form, parties=())
            return bool(self.form.parties)
        found.offered = _offered(request)
        self._keep_chosen(found.offered)
        return len(found.offered) <= 1 or bool(self.form.targets)

    def _areas_in_files(self) -> Iterator[Use]:
        for source in self.files.sources(Field.AREAS):
            yield from area_names(source)
        for source in self.files.sources(Field.IN):
            yield from contest_areas(source)

    def _advance(self, done: int, of: int) -> None:
        self.progress = done, of

    def _check_count_files(self) -> None:
        needed = {"records": Field.RECORDS, "batches": Field.BATCH_TOTALS}.get(self.form.left)
        if needed and not self.files.of(needed):
            raise AuditError(
                "The files that the count left have not been chosen.",
                "Choose them under ",
                needed,
                ", or say that the count left only its totals.",
            )

    def _keep_chosen(self, offered: Sequence[Offered]) -> None:
        """Another file, or another column, may give other contests."""
        names, form = {each.name for each in offered}, self.form
        for name in (*form.targets, *form.observed):
            if name not in names:
                self.notices.append(f"{name} is not in the results now, so it is not chosen.")
        self.form = replace(
            form,
            targets=tuple(name for name in form.targets if name in names and len(names) > 1),
            observed=tuple(name for name in form.observed if name in names and len(names) > 1),
        )


def _offered(request: Request) -> list[Offered]:
    if request.is_typed:
        return []
    if request.results_are_own and not request.files.batch_totals:
        from audit.readers.records import list_contests  # It needs Arrow, which is slow to import.

        return [Offered(name) for name in list_contests(request.files.records)]
    offered = []
    for each in contests_in(request):
        # A question is asked once its contest is chosen.
        problem = each.refusal and not isinstance(each.refusal, Question) and each.refusal.cause
        offered.append(Offered(each.name, each.votes_total, problem or ""))
    return offered


def _left_open(request: Request) -> LeftOpen:
    uploads.opening(request)
    chosen = choose(request, read_results(request)) if stated_contests(request) else None
    return LeftOpen(request, chosen, method_of(request))
