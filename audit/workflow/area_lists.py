"""Handing one area its list. This never opens a round: that is the state's to do."""

from contextlib import nullcontext
from pathlib import Path

from audit.advice import Action
from audit.errors import AuditError
from audit.ledger.areas import Area
from audit.ledger.state import Audit
from audit.workflow.areas import Errand, area_list, open_rounds, rounds_in, share_by_area
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.outputs import output_file
from audit.workflow.papers import area_paper
from audit.workflow.seeding import hand_out, stays_in_areas


def _give_boards(writer: Writer, area: Area, boards: int) -> None:
    sets = [each for each, _ in open_rounds(writer.audit, area)]
    if sets and not any(map(stays_in_areas, sets)):
        hand_out(writer, sets, {}, boards)
    else:
        share_by_area(writer, {area: boards})


def _is_passed_over(audit: Audit, area: Area, number: int | None) -> bool:
    """Whether a majority's round has its seed, and drew nothing in this seat."""
    rounds = audit.parliament.rounds if audit.parliament else []
    meant = (each for each in rounds if each.number == (number or len(rounds)) and each.seed)
    return any(each.parts.keys().isdisjoint(audit.sets_in(area)) for each in meant)


def hand_to_area(
    file: AuditFile,
    area_name: str,
    *,
    boards: int | None = None,
    round_number: int | None = None,
    output: Path | None = None,
    by: str | None = None,
) -> list[Errand]:
    """Return an area's list, and perhaps write it. With `boards`, share it out again first."""
    with (
        output_file(output, workbook=True) if output else nullcontext() as draft,
        file.writing(by) as writer,
    ):
        writer.audit.check_frozen()
        area = writer.audit.find_area(area_name)
        if _is_passed_over(writer.audit, area, round_number):
            return []
        if not rounds_in(writer.audit, area, round_number):
            which = f"round {round_number}" if round_number else "open round"
            raise AuditError(
                f"{area.name} has no pull list, as it has no {which} with a seed.",
                "For the next step, see ",
                Action.STATUS,
                ".",
            )
        if boards is not None:
            _give_boards(writer, area, boards)
        if output and draft:
            draft.write_bytes(area_paper(output, writer, [area], round_number))
        return area_list(writer, area, round_number)
