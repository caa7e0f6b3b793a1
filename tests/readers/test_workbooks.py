"""Each of the three formats reads as the person who opens it sees it."""

import datetime
import io

import openpyxl
import pytest
import xlwt

from audit.errors import AuditError
from audit.readers.manifests import read_listing
from audit.readers.sources import Source
from audit.readers.tables import read_rows
from audit.readers.tables.columns import Columns
from tests.readers.files import ods, ods_cell, xlsx

HEADER = ["Box", "Batch", "Ballots"]
ROWS = [HEADER, ["A", 1, 10], [None, 2, 20], ["B", 1, 30], [None, 2, 40]]
FILLED = [HEADER, ["A", 1, 10], ["A", 2, 20]]


def new_excel(rows, merged=(), hide_row=None, hide_column=None, hidden_sheet=(), formats=()):
    book = openpyxl.load_workbook(io.BytesIO(xlsx(rows, hidden_sheet).content))
    sheet, other = book.worksheets
    other.sheet_state = "hidden"
    for top, bottom, column in merged:
        sheet.merge_cells(None, top, column + 1, bottom, column + 1)
    if hide_row:
        sheet.row_dimensions[hide_row].hidden = True
    if hide_column:
        sheet.column_dimensions["ABCD"[hide_column]].hidden = True
    for (row, column), code in dict(formats).items():
        sheet.cell(row, column + 1).number_format = code
    saved = io.BytesIO()
    book.save(saved)
    return Source("file.xlsx", saved.getvalue())


def old_excel(rows, merged=(), hide_row=None, hide_column=None, hidden_sheet=(), formats=()):
    book = xlwt.Workbook()
    sheet, other = book.add_sheet("One"), book.add_sheet("Two")
    other.visibility = 1
    for page, content in ((sheet, rows), (other, hidden_sheet)):
        for row, cells in enumerate(content):
            for column, cell in enumerate(cells):
                if cell is not None:
                    code = dict(formats).get((row + 1, column), "General")
                    page.write(row, column, cell, xlwt.easyxf(num_format_str=code))
    for top, bottom, column in merged:
        sheet.merged_ranges.append((top - 1, bottom - 1, column, column))
    if hide_row:
        sheet.row(hide_row - 1).hidden = True
    if hide_column:
        sheet.col(hide_column).hidden = True
    saved = io.BytesIO()
    book.save(saved)
    return Source("file.xls", saved.getvalue())


@pytest.fixture(params=[new_excel, old_excel])
def book(request):
    return request.param


def batches(source):
    return [(b.container, b.name, b.ballots) for b in read_listing([source], Columns()).batches]


def table(source):
    return [cells for _, cells in read_rows(source, lambda cells: "Batch" in cells).rows]


def test_merged_cells_keep_their_box(book):
    merged = book(ROWS, merged=[(2, 3, 0), (4, 5, 0)])
    assert batches(merged) == [("A", "1", 10), ("A", "2", 20), ("B", "1", 30), ("B", "2", 40)]
    assert [cells[0] for cells in table(merged)] == list("AABB")


def test_a_merged_count_is_never_counted_twice(book):
    merged = book([HEADER, ["A", 1, 10], ["A", 2, None]], merged=[(2, 3, 2)])
    assert [cells[2] for cells in table(merged)] == ["10", ""]
    with pytest.raises(AuditError, match=r"row 3.*the count is missing"):
        batches(merged)


def test_a_count_under_a_merged_cell_is_refused():
    with pytest.raises(AuditError, match='"20" is hidden under a merged cell'):
        batches(old_excel(FILLED, merged=[(2, 3, 2)]))


@pytest.mark.parametrize("read", [batches, table])
@pytest.mark.parametrize(
    ("hidden", "message"),
    [
        ({"hide_row": 3}, "row 3 is hidden"),
        ({"hide_column": 2}, 'column "Ballots" is hidden'),
        ({"hidden_sheet": [["C", 1, 5]]}, "hidden sheet"),
        ({"hidden_sheet": [HEADER, ["C", "1", "5"]]}, "hidden sheet"),
    ],
)
def test_hidden_counts_are_refused(book, read, hidden, message):
    with pytest.raises(AuditError, match=message):
        read(book(FILLED, **hidden))


def test_what_is_hidden_but_holds_no_count_is_no_obstacle(book):
    source = book([*FILLED, [], ["B", 1, 5]], hide_row=4, hide_column=3, hidden_sheet=[["Yes"]])
    assert len(batches(source)) == 3


@pytest.mark.parametrize(
    ("value", "code", "label"),
    [(7, "000", "007"), (1.1, "0.00", "1.10"), (7, '"No. "0', "No. 7"), (1.25, "0.0", "1.25")],
)
def test_a_label_reads_as_it_is_shown_and_a_count_as_it_is(book, value, code, label):
    source = book([HEADER, ["A", value, 50]], formats={(2, 1): code, (2, 2): "0.000"})
    assert batches(source) == [("A", label, 50)]


@pytest.mark.parametrize(
    ("value", "code", "message"),
    [
        (datetime.date(2026, 1, 2), "d-mmm", "row 3.*2026-01-02.*into a date"),
        (1.234567890123456e18, "General", "row 3.*rounded number"),
        (1.10, "General", r"already in row 2.*1\.10 as 1\.1"),
    ],
)
def test_a_label_that_excel_spoilt_is_refused_with_the_cause(book, value, code, message):
    with pytest.raises(AuditError, match=message):
        batches(book([HEADER, ["A", 1.1, 5], ["A", value, 5]], formats={(3, 1): code}))


def test_a_far_cell_is_refused(book):
    rows = [*FILLED, *[[]] * 60_000, [*[None] * 255, 1]]
    with pytest.raises(AuditError, match="furthest cell"):
        batches(book(rows))


def test_a_table_need_not_start_in_the_first_column(book):
    rows = [[None, *cells] for cells in ROWS[:3]]
    assert batches(book(rows, merged=[(2, 3, 1)])) == [("A", "1", 10), ("A", "2", 20)]


def test_opendocument_merges_labels_and_hidden_rows():
    box = ods_cell("A").replace(" office:", ' table:number-rows-spanned="2" office:', 1)
    padded = ods_cell(7).replace(">7<", ">007<")
    rows = (
        f"<table:table-row>{box}{padded}{ods_cell(10)}</table:table-row>"
        f"<table:table-row><table:covered-table-cell/>{ods_cell(8, 2)}</table:table-row>"
    )
    assert batches(ods([HEADER], rows)) == [("A", "007", 10), ("A", "8", 8)]
    hidden = rows.replace("<table:table-row>", '<table:table-row table:visibility="filter">', 1)
    with pytest.raises(AuditError, match="row 2 is hidden"):
        batches(ods([HEADER], hidden))


def test_a_sheet_that_goes_on_with_the_list_is_refused_and_any_other_is_named():
    with pytest.raises(AuditError, match="row 1 has a count but no headings"):
        batches(xlsx(FILLED, [["B", 1, 30]]))
    listing = read_listing([xlsx(FILLED, [["Seals checked"]])], Columns())
    assert listing.set_aside == [
        'file.xlsx: the sheet "Sheet1" was not read. It starts "Seals checked".'
    ]
