"""Working with an audit file from Python."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from audit.api.sample import Sample
from audit.findings.figures import Figures, select
from audit.ledger.chain import fingerprint
from audit.reports.draws import draw_summary
from audit.reports.summary import status_summary
from audit.workflow import drawing, publishing, recording, verifying
from audit.workflow.audit_file import AuditFile

Place = str | PathLike[str]


class OpenAudit:
    """An audit file. Each method obeys the same rules as the command of that name."""

    def __init__(self, path: Place, by: str | None = None, set_name: str | None = None) -> None:
        self._file, self._by, self._set = AuditFile(Path(path)), by, set_name
        self._file.current()

    def status(self) -> dict[str, Any]:
        """Return what `audit status --json` prints. The verdict is here."""
        audit = self._file.current()
        return status_summary(audit, select(audit, (), self._set))

    def sample(self, contest: str | None = None) -> Sample:
        """Return a contest's closed rounds, to study or to try what-ifs on."""
        ballot_set = self._file.current().find_set(self._set, contest)
        figures = Figures(ballot_set, ballot_set.find_contest(contest))
        met = sum(len(each.missing) for each in figures.rounds)
        missing = ballot_set.ballots - ballot_set.listed_ballots - met
        return Sample(
            figures.contest, ballot_set.rule, tuple(figures.tallies), missing, figures.grounds
        )

    def draw(
        self,
        *,
        size: int | None = None,
        chance: float | None = None,
        seed: str | None = None,
        boards: int | None = None,
    ) -> dict[str, Any]:
        """Fix a round's size or, in a later call, give its seed. Return the command's JSON."""
        drawn = drawing.draw(
            self._file,
            size=size,
            chance=chance,
            seed=seed,
            boards=boards,
            set_name=self._set,
            by=self._by,
        )
        return draw_summary(self._file.current(), drawn.ballot_set, drawn.round, drawn.pulls)

    def record(
        self,
        counts: Mapping[str, int],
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

    def report(self, output: Place) -> None:
        publishing.write_report(self._file, Path(output))

    def export(self, folder: Place) -> None:
        publishing.export(self._file, Path(folder))


def open_audit(
    path: Place = "audit.db", *, by: str | None = None, set_name: str | None = None
) -> OpenAudit:
    """Open an audit that `audit init` made. `by` goes in the log; `set_name` is as --set."""
    return OpenAudit(path, by, set_name)


def verify(path: Place, fingerprints: Sequence[str] = ()) -> str:
    """Check a folder of evidence or an audit file. Return its fingerprint, or raise Mismatch."""
    return fingerprint(verifying.verify(Path(path), fingerprints).audit.head)
