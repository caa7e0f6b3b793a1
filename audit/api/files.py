"""Working with an audit file from Python."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from audit.api.sample import Sample
from audit.errors import AuditError
from audit.findings.figures import Figures, select
from audit.findings.plans import CHANCES
from audit.ledger.chain import fingerprint
from audit.reports.draws import draw_summary
from audit.reports.summary import event_summary, plans_summary, status_summary
from audit.workflow import (
    correcting,
    drawing,
    hand_counts,
    planning,
    publishing,
    recording,
    second_readings,
    verifying,
)
from audit.workflow.audit_file import AuditFile
from audit.workflow.batches import record_batch
from audit.workflow.counts import Given
from audit.workflow.difference_list import list_differences
from audit.workflow.locations import location_of
from audit.workflow.pull_lists import record_file
from audit.workflow.readings import readings_given, second_reading_given

T = TypeVar("T")
Place = str | PathLike[str]
Counts = Mapping[str, int]
Marked = str | Mapping[str, str]  # One ballot's marks, such as "Ash+Birch"; or marks by contest.


def _by_contest(marks: str | Mapping[str, T]) -> Sequence[tuple[str | None, str | T]]:
    return [(None, marks)] if isinstance(marks, str) else list(marks.items())


def _given(counts: Counts | str) -> Given:
    """A word alone is one ballot's marks, or a batch that was not found."""
    return [(counts, 1)] if isinstance(counts, str) else list(counts.items())


class OpenAudit:
    """An audit file. Each method obeys the same rules as the command of that name."""

    def __init__(self, path: Place, by: str | None = None, set_name: str | None = None) -> None:
        self._file, self._by, self._set = AuditFile(location_of(path)), by, set_name
        self._file.current()

    def status(self) -> dict[str, Any]:
        """Return what `audit status --json` prints. The verdict is here."""
        audit = self._file.current()
        return status_summary(audit, select(audit, (), self._set))

    def sample(self, contest: str | None = None) -> Sample:
        """Return a contest's closed rounds, to study or to try what-ifs on."""
        ballot_set = self._file.current().find_set(self._set, contest)
        if ballot_set.compares:
            raise AuditError(
                "A comparison's ballots are not a fair sample of the votes.",
                "Use status() and plan().",
            )
        figures = Figures(ballot_set, ballot_set.find_contest(contest))
        met = sum(len(each.missing) for each in figures.rounds)
        missing = ballot_set.ballots - ballot_set.listed_ballots - met
        return Sample(
            figures.contest, ballot_set.rule, tuple(figures.tallies), missing, figures.grounds
        )

    def plan(
        self, chances: Sequence[float] = (), sizes: Sequence[int] = (), contests: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Return what `audit plan --json` prints."""
        chosen = select(self._file.current(), contests, self._set)
        return plans_summary(
            planning.plan_audit(chosen, chances if chances or sizes else CHANCES, sizes)
        )

    def draw(
        self,
        *,
        size: int | None = None,
        chance: float | None = None,
        seed: str | None = None,
        boards: int | None = None,
        contests: Sequence[str] = (),
        output: Place | None = None,
    ) -> dict[str, Any]:
        """Fix a round's size or, in a later call, give its seed. Return the command's JSON."""
        drawn = drawing.draw(
            self._file,
            size=size,
            chance=chance,
            seed=seed,
            boards=boards,
            contests=contests,
            output=None if output is None else Path(output),
            set_name=self._set,
            by=self._by,
        )
        return draw_summary(self._file.current(), drawn.ballot_set, drawn.round, drawn.pulls)

    def record(
        self,
        counts: Counts,
        *,
        contest: str | None = None,
        board: int | None = None,
        size: int | None = None,
        again: bool = False,
    ) -> int:
        """Enter a tally, and return its number in the log."""
        return recording.record_tally(
            self._file,
            list(counts.items()),
            contest=contest,
            board=board,
            size=size,
            again=again,
            set_name=self._set,
            by=self._by,
        ).number

    def record_ballot(self, draw: int, marks: Marked, *, note: str = "") -> int:
        """Enter one ballot, by its draw number. Return its number in the log."""
        ballot_set = self._file.current().find_set(self._set)
        read = readings_given(ballot_set, recording.round_to_enter(ballot_set), _by_contest(marks))
        return recording.record_ballot(
            self._file, draw, read, note=note, set_name=self._set, by=self._by
        ).number

    def record_batch(
        self,
        batch: str | int,
        counts: Counts | str,
        *,
        contest: str | None = None,
        ballots: int | None = None,
        mixed_with: Sequence[str] = (),
    ) -> int:
        """Enter one batch's count, or "not-found". `batch` is its name, or its draw number."""
        return record_batch(
            self._file,
            batch,
            _given(counts),
            contest=contest,
            papers=ballots,
            mixed_with=mixed_with,
            set_name=self._set,
            by=self._by,
        ).number

    def record_file(self, path: Place) -> int:
        """Enter a filled-in pull list. Return how many ballots or batches were new."""
        return record_file(self._file, Path(path), set_name=self._set, by=self._by).ballots

    def correct(
        self,
        entry: int,
        reason: str,
        values: Counts | str,
        *,
        contest: str | None = None,
        ballots: int | None = None,
        mixed_with: Sequence[str] = (),
    ) -> int:
        """Give an entry its right counts or, for one ballot, its right marks."""
        return correcting.correct(
            self._file,
            entry,
            reason,
            _given(values),
            contest=contest,
            ballots=ballots,
            mixed_with=mixed_with,
            by=self._by,
        ).number

    def void(self, entry: int, reason: str) -> int:
        """Take an entry out, to enter the same ballots again."""
        return correcting.void(self._file, entry, reason, by=self._by).number

    def hand_count(
        self,
        totals: Counts | None = None,
        *,
        ballots: int | None = None,
        contest: str | None = None,
    ) -> int:
        """Start a full hand count, or enter its totals."""
        return hand_counts.hand_count(
            self._file,
            _given(totals or {}),
            ballots=ballots,
            contest=contest,
            set_name=self._set,
            by=self._by,
        ).number

    def differences(self, contest: str | None = None) -> list[dict[str, Any]]:
        """Return each difference of the closed rounds beside its record. Keep it from boards."""
        return list_differences(self._file, contest=contest, set_name=self._set)

    def note_cause(self, draw: int, cause: str) -> int:
        return second_readings.note_cause(
            self._file, draw, cause, set_name=self._set, by=self._by
        ).number

    def read_again(self, draw: int) -> int:
        """Send a ballot or batch for its second reading."""
        return second_readings.order_second_reading(
            self._file, draw, set_name=self._set, by=self._by
        ).number

    def second_reading(
        self, draw: int, read: str | Mapping[str, str | Counts], readers: Sequence[str]
    ) -> int:
        """Enter a second reading. For a batch, give each contest's counts under its name."""
        marks = second_reading_given(self._file, self._set, draw, _by_contest(read))
        names = [readers] if isinstance(readers, str) else readers
        return second_readings.enter_second_reading(
            self._file, draw, marks, names, set_name=self._set
        ).number

    def log(self) -> list[dict[str, Any]]:
        return [event_summary(event) for event in self._file.current().events]

    def report(self, output: Place) -> None:
        publishing.write_report(self._file, Path(output))

    def export(self, folder: Place, *, records: bool = False, already_public: bool = False) -> None:
        publishing.export(self._file, Path(folder), records=records, already_public=already_public)


def open_audit(
    path: Place = "audit.db", *, by: str | None = None, set_name: str | None = None
) -> OpenAudit:
    """Open an audit that `audit init` made. `by` goes in the log; `set_name` is as --set."""
    return OpenAudit(path, by, set_name)


def verify(path: Place, fingerprints: Sequence[str] = ()) -> str:
    """Check a folder of evidence or an audit file. Return its fingerprint, or raise Mismatch."""
    return fingerprint(verifying.verify(location_of(path), fingerprints).audit.head)
