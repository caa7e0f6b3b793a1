import io

import openpyxl

from audit.readers.pull_list import read_pull_list
from audit.readers.sources import Source
from audit.reports.workbook import as_workbook
from tests.readers.files import text_file

HEADER = ["Draw", "Container", "Batch Name", "Ballot Number", "Area", "Imprinted ID"]
HEADER += ["Audit Board", "=Mayor"]
LABELS = ["007", "1.10", "1-2", "=1+1", "'=1", "@Ash", "1E5", "Môn"]
CHOICES = ["1", *(f"Candidate {number}" for number in range(500))]


def workbook():
    rows = [[draw, label, label, 3, "North", label, 1, ""] for draw, label in enumerate(LABELS, 1)]
    return as_workbook(HEADER, rows, {7: CHOICES})


def test_a_workbook_reads_back_as_it_was_written_and_filled_in():
    book = openpyxl.load_workbook(io.BytesIO(workbook()))
    book.active["H2"] = "Ash+Birch"
    saved = io.BytesIO()
    book.save(saved)
    filled = read_pull_list(Source("pull.xlsx", saved.getvalue()))
    assert filled.columns == ["=Mayor"]
    assert [(row.batch, row.imprinted, row.places) for row in filled.rows] == [
        (label, label, {"Area": "North", "Container": label}) for label in LABELS
    ]
    first = filled.rows[0]
    assert (first.draw, first.position, first.board, first.cells) == ("1", "3", "1", ["Ash+Birch"])


def test_a_workbook_runs_nothing_and_offers_every_choice_without_insisting():
    sheet, lists = openpyxl.load_workbook(io.BytesIO(workbook())).worksheets
    assert not [cell for row in sheet for cell in row if cell.data_type == "f"]
    assert (sheet["C2"].number_format, sheet.freeze_panes) == ("@", "B2")
    (rule,) = sheet.data_validations.dataValidation
    assert (str(rule.sqref), rule.showErrorMessage) == ("H2:H9", False)
    (offered,) = lists[rule.formula1.partition("!")[2].replace("$", "")]
    assert [cell.value for cell in offered] == CHOICES
    assert lists.sheet_state == "hidden"


def test_a_list_of_whole_batches_has_no_positions():
    filled = read_pull_list(text_file("Draw,Batch Name,Audit Board,Ash,Area\n1,B 7,2,210,x"))
    (row,) = filled.rows
    assert (row.batch, row.position, row.area, row.cells) == ("B 7", "", "", ["210", "x"])


def test_the_batch_is_found_wherever_its_column_was_moved():
    (row,) = read_pull_list(text_file("Mayor,Audit Board,Batch Name,Draw\nAsh,2,B 7,1")).rows
    assert (row.draw, row.batch, row.cells) == ("1", "B 7", ["Ash"])
