"""Working with an audit file from Python."""

from collections.abc import Mapping, Sequence
from operator import index
from pathlib import Path
from typing import Any, TypeVar

from audit.api.refusals import in_python, methods_in_python
from audit.api.rounds import AuditRounds, Place
from audit.ledger.chain import fingerprint
from audit.reports.raire import raire_json
from audit.reports.summary import event_summary
from audit.workflow import (
    correcting,
    hand_counts,
    publishing,
    recording,
    second_readings,
    verifying,
)
from audit.workflow.batches import record_batch
from audit.workflow.counts import Given
from audit.workflow.difference_list import list_differences
from audit.workflow.locations import location_of
from audit.workflow.pull_lists import record_file
from audit.workflow.readings import readings_given, second_reading_given
from audit.workflow.shared_ballots import (
    draw_in_set,
    entry_for,
    errand_meant,
    record_on_list,
    same_ballot,
)

T = TypeVar("T")
Counts = Mapping[str, int]
Marked = str | Mapping[str, str]  # One ballot's marks, such as "Ash+Birch"; or marks by contest.


def _by_contest(marks: str | Mapping[str, T]) -> Sequence[tuple[str | None, str | T]]:
    return [(None, marks)] if isinstance(marks, str) else list(marks.items())


def _given(counts: Counts | str) -> Given:
    """A word alone is one ballot's marks, or a batch that was not found."""
    return [(counts, 1)] if isinstance(counts, str) else list(counts.items())


def _names(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _whole(number: int | None) -> int | None:
    return None if number is None else index(number)  # NumPy's integers cannot be logged.


@methods_in_python
class OpenAudit(AuditRounds):
    """An audit file. Each method obeys the same rules as the command of that name."""

    def _own_draw(self, draw: int, contest: str | None = None) -> tuple[str, int]:
        with self._file.reading() as view:
            ballot_set, own = draw_in_set(view, index(draw), self._set, contest, self._area)
            return ballot_set.name, own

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
            area=self._area,
            set_name=self._set,
            by=self._by,
        ).number

    def record_ballot(self, draw: int, marks: Marked, *, note: str = "") -> int:
        """Enter one ballot, by its draw number. Return the number of its last entry in the log."""
        with self._file.reading() as view:
            errand = errand_meant(view, draw, self._set, None, self._area)
        if errand:
            given = _by_contest(marks)
            return record_on_list(self._file, errand, given, note=note, by=self._by)[-1].number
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
        set_name = self._set
        if isinstance(batch, int):
            set_name, batch = self._own_draw(batch, contest)
        return record_batch(
            self._file,
            batch,
            _given(counts),
            contest=contest,
            papers=_whole(ballots),
            mixed_with=_names(mixed_with),
            set_name=set_name,
            area=self._area,
            by=self._by,
        ).number

    def record_file(self, path: Place) -> int:
        """Enter a filled-in pull list. Return how many ballots or batches were new."""
        return record_file(
            self._file, Path(path), set_name=self._set, area=self._area, by=self._by
        ).ballots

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
            entry_for(self._file, entry, contest),
            reason,
            _given(values),
            contest=contest,
            ballots=_whole(ballots),
            mixed_with=_names(mixed_with),
            by=self._by,
        ).number

    def same_ballot(self, entry: int) -> dict[str, int]:
        """Return other sets' entries for this entry's ballot, by contest. Correct those too."""
        return {each.contest: each.entry for each in same_ballot(self._file, entry)}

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
            ballots=_whole(ballots),
            contest=contest,
            set_name=self._set,
            area=self._area,
            by=self._by,
        ).number

    def claims(self, contest: str | None = None) -> dict[str, Any]:
        """Return a ranked contest's claims in the JSON of raire-rs."""
        ballot_set = self._file.current().find_set(self._set, contest, self._area)
        return raire_json(ballot_set.find_contest(contest))

    def differences(self, contest: str | None = None) -> list[dict[str, Any]]:
        """Return each difference of the closed rounds beside its record. Keep it from boards."""
        return list_differences(self._file, contest=contest, set_name=self._set, area=self._area)

    def note_cause(self, draw: int, cause: str) -> int:
        set_name, draw = self._own_draw(draw)
        return second_readings.note_cause(
            self._file, draw, cause, set_name=set_name, by=self._by
        ).number

    def read_again(self, draw: int) -> int:
        """Send a ballot or batch for its second reading."""
        set_name, draw = self._own_draw(draw)
        return second_readings.order_second_reading(
            self._file, draw, set_name=set_name, by=self._by
        ).number

    def second_reading(
        self, draw: int, read: str | Mapping[str, str | Counts], readers: Sequence[str]
    ) -> int:
        """Enter a second reading. For a batch, give each contest's counts under its name."""
        set_name, draw = self._own_draw(draw)
        marks = second_reading_given(self._file, set_name, draw, _by_contest(read))
        return second_readings.enter_second_reading(
            self._file, draw, marks, _names(readers), set_name=set_name
        ).number

    def log(self) -> list[dict[str, Any]]:
        return [event_summary(event) for event in self._file.current().events]

    def report(self, output: Place) -> None:
        publishing.write_report(self._file, Path(output))

    def export(self, folder: Place, *, records: bool = False, already_public: bool = False) -> None:
        publishing.export(self._file, Path(folder), records=records, already_public=already_public)


def open_audit(
    path: Place = "audit.db",
    *,
    by: str | None = None,
    set_name: str | None = None,
    area: str | None = None,
) -> OpenAudit:
    """Open an audit. `by` says who is acting, and the others pick a set of ballots or an area."""
    return OpenAudit(path, by, set_name, area)


@in_python
def verify(path: Place, fingerprints: Sequence[str] = ()) -> str:
    """Check a folder of evidence or an audit file. Return its fingerprint, or raise Mismatch."""
    return fingerprint(verifying.verify(location_of(path), fingerprints).audit.head)
