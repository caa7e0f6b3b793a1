"""Planning and drawing an audit file's rounds from Python."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from audit.api.refusals import methods_in_python
from audit.api.sample import Sample
from audit.errors import AuditError
from audit.findings.figures import Figures, select
from audit.findings.plans import CHANCES
from audit.reports.draws import draw_summary, list_summary, rounds_summary
from audit.reports.majority_summary import national_round_summary
from audit.reports.summary import areas_summary, plans_summary, status_summary
from audit.workflow import (
    drawing,
    planning,
)
from audit.workflow.all_sets import draw_all
from audit.workflow.area_lists import hand_to_area
from audit.workflow.audit_file import AuditFile
from audit.workflow.locations import location_of
from audit.workflow.majority import cancel_majority_round, draw_majority
from audit.workflow.progress import progress_of

Place = str | PathLike[str]


@methods_in_python
class AuditRounds:
    """The part of `OpenAudit` that shows where it stands, plans and draws."""

    def __init__(
        self,
        path: Place,
        by: str | None = None,
        set_name: str | None = None,
        area: str | None = None,
    ) -> None:
        self._file, self._by, self._set = AuditFile(location_of(path)), by, set_name
        audit = self._file.current()
        self._area = None if area is None else audit.find_area(area).name

    def status(self) -> dict[str, Any]:
        """Return what `audit status --json` prints. The verdict is here."""
        audit = self._file.current()
        summary = status_summary(audit, select(audit, (), self._set, self._area))
        return summary | areas_summary(audit, progress_of(self._file, self._area, self._set))

    def sample(self, contest: str | None = None) -> Sample:
        """Return a contest's closed rounds, to study or to try what-ifs on."""
        ballot_set = self._file.current().find_set(self._set, contest, self._area)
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
        self._file.current().check_frozen()
        if parliament := self._file.current().parliament:
            return plans_summary([planning.plan_next_majority_round(parliament, chances, sizes)])
        chosen = select(self._file.current(), contests, self._set, self._area)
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
        boards_per_area: int | None = None,
        every_area: bool = False,
        contests: Sequence[str] = (),
        output: Place | None = None,
    ) -> dict[str, Any]:
        """Fix a round's size or, in a later call, give its seed. Return the command's JSON."""
        self._check_no_area()
        path = None if output is None else Path(output)
        if self._file.current().parliament:
            if boards or every_area or contests:
                raise AuditError("A majority takes no boards, every_area or contests here.")
            seats = draw_majority(
                self._file,
                size=size,
                chance=chance,
                seed=seed,
                boards_per_area=boards_per_area,
                output=path,
                by=self._by,
            )
            return national_round_summary(self._file.current(), seats.round, seats.pulls)
        drawn = drawing.draw(
            self._file,
            size=size,
            chance=chance,
            seed=seed,
            boards=boards,
            boards_per_area=boards_per_area,
            every_area=every_area,
            contests=contests,
            output=path,
            set_name=self._set,
            by=self._by,
        )
        return draw_summary(self._file.current(), drawn.ballot_set, drawn.round, drawn.pulls)

    def cancel_round(self, *, none_pulled: bool = False) -> None:
        """Withdraw a round that has no seed and no entries.

        With no manifest, `none_pulled` is your statement that no ballot was chosen for it.
        """
        self._check_no_area()
        if self._file.current().parliament:
            cancel_majority_round(self._file, by=self._by)
            return
        drawing.cancel_round(self._file, none_pulled=none_pulled, set_name=self._set, by=self._by)

    def _check_no_area(self) -> None:
        if self._area:
            raise AuditError("One area cannot draw a round.", "For its list, use pull_list().")

    def draw_all(self, *, output: Place | None = None, **options: Any) -> dict[str, Any]:
        """Draw in every set at once. It takes the options of `draw`, except `contests`."""
        self._check_no_area()
        if self._file.current().parliament:
            return self.draw(output=output, **options)
        path = None if output is None else Path(output)
        rounds = draw_all(self._file, output=path, by=self._by, **options)
        return rounds_summary(self._file.current(), ((e.ballot_set, e.pulls) for e in rounds))

    def pull_list(
        self,
        *,
        boards: int | None = None,
        round_number: int | None = None,
        output: Place | None = None,
    ) -> dict[str, Any]:
        """Return the area's list. With `boards`, share it among that many first."""
        if self._area is None:
            raise AuditError("No area is named.", "Open the audit with area=NAME, or use draw().")
        path = None if output is None else Path(output)
        errands = hand_to_area(
            self._file,
            self._area,
            boards=boards,
            round_number=round_number,
            output=path,
            by=self._by,
        )
        return list_summary(
            self._file.current(), self._area, ((e.pull, e.contests) for e in errands)
        )
