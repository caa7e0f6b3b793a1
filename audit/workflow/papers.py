"""Pull lists, in the form that a file's name asks for."""

from collections.abc import Sequence
from pathlib import Path

from audit import limits
from audit.advice import Action, Field
from audit.errors import AuditError
from audit.ledger.areas import Area
from audit.ledger.majority import NationalRound
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import Audit, BallotSet
from audit.reports.sheets import PullSheet
from audit.workflow.areas import area_list, rounds_in
from audit.workflow.audit_file import View
from audit.workflow.outputs import is_page, is_workbook


def _no_seed_yet() -> AuditError:
    return AuditError(
        "There is no pull list until the round has its seed.",
        "Fix the size without ",
        Field.OUTPUT,
        ", roll the dice, then give it with ",
        Action.SEED("DIGITS"),
        ". For an earlier round's list, give ",
        Field.ROUND("N"),
        ".",
    )


def paper_for(
    output: Path, audit: Audit, ballot_set: BallotSet, current: Round, pulls: Sequence[Pull]
) -> bytes:
    if current.seed is None:
        raise _no_seed_yet()
    if is_page(output):
        from audit.reports.paperwork import render_papers  # A table does without the templates.

        return render_papers(audit, ballot_set, current, pulls).encode()
    return as_table(output, PullSheet([(ballot_set, current)], pulls))


def as_table(output: Path, sheet: PullSheet) -> bytes:
    return sheet.as_workbook() if is_workbook(output) else sheet.as_csv()


def area_sheet(view: View, areas: Sequence[Area], round_number: int | None = None) -> PullSheet:
    """Return these areas' lists, one after another, with a column for each of their contests."""
    errands = [errand for area in areas for errand in area_list(view, area, round_number)]
    rounds = [pair for area in areas for pair in rounds_in(view.audit, area, round_number)]
    if not rounds:
        raise AuditError(
            "There is no pull list until a round has its seed.",
            "For the next step, see ",
            Action.STATUS,
            ".",
        )
    return PullSheet(list(dict.fromkeys(rounds)), [errand.pull for errand in errands])


def _check_reads_back(output: Path, sheet: PullSheet) -> None:
    limit = limits.WORKBOOK_CELLS if is_workbook(output) else limits.TABLE_CELLS
    if (len(sheet.pulls) + 1) * len(sheet.header) > limit.most:
        raise AuditError(
            f"One list for all these areas could not be read back: the limit is {limit.words}.",
            "Leave out ",
            Field.OUTPUT,
            " here. Then write a list for each area, with ",
            Action.PULL_LIST("FILE"),
            " and ",
            Field.AREA("NAME"),
            ".",
        )


def area_paper(
    output: Path, view: View, areas: Sequence[Area], round_number: int | None = None
) -> bytes:
    """Return these areas' lists, in the form that the file's name asks for."""
    sheet = area_sheet(view, areas, round_number)
    if not is_page(output):
        _check_reads_back(output, sheet)
        return as_table(output, sheet)
    from audit.reports.area_papers import render_papers_by_area  # It needs the templates.

    return render_papers_by_area(view.audit, areas, sheet.rounds, view.all_pulls()).encode()


def majority_paper(output: Path, view: View, drawn: NationalRound) -> bytes:
    """Return the lists of all the seats that a round drew from."""
    if drawn.seed is None:
        raise _no_seed_yet()
    areas = [part.area for seat in drawn.parts for part in seat.areas.values()]
    return area_paper(output, view, areas, drawn.number)
