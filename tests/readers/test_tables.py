import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.errors import AuditError
from audit.readers.sources import Source
from audit.readers.tables import read_rows
from tests.readers.files import ods, ods_cell, text_file, xlsx

ROWS = [["Title"], [], ["Draw", "Café"], [1, "Ynys Môn"], [], [2]]
READ = (["Draw", "Café"], [(4, ["1", "Ynys Môn"]), (6, ["2", ""])])


def read(source):
    table = read_rows(source, lambda cells: "Draw" in cells)
    return table.header, table.rows


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_as_people_save_it(separator, line_end, encoding):
    text = line_end.join(separator.join(map(str, row)) for row in ROWS)
    assert read(text_file(text, encoding=encoding)) == READ


@pytest.mark.parametrize(("encoding", "line_end"), [("cp1252", "\r\n"), ("mac-roman", "\r")])
def test_excels_older_encodings(encoding, line_end):
    text = line_end.join(",".join(map(str, row)) for row in ROWS)
    assert read(text_file(text, encoding=encoding)) == READ


def test_workbooks_read_as_their_text_does():
    assert read(xlsx([["Notes"]], ROWS)) == READ
    assert read(ods(ROWS)) == READ


cell_text = st.text(st.sampled_from(" \"',;|\t\n\r\\=\x1b\x00aé\u202e1"), max_size=8).map(str.strip)


@given(cell_text.filter(bool), st.lists(cell_text, max_size=4), st.sampled_from(",;\t"))
def test_any_text_comes_back_intact(heading, values, separator):
    rows = [[str(number), value] for number, value in enumerate(values)]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([["Draw", heading], *rows])
    assert read(text_file(saved.getvalue())) == (["Draw", heading], list(enumerate(rows, 2)))


def test_a_line_break_in_a_cell_does_not_move_the_row_numbers():
    assert read(text_file('Draw,"A\nB"\n1,"x\ny"\n2,z'))[1][1] == (3, ["2", "z"])


def test_empty_columns_and_repeated_headers_are_dropped():
    table = read(text_file("Draw,A,,\n1,x,,\n,,,\nDraw,A,,\n2,y,,,,"))
    assert table == (["Draw", "A"], [(2, ["1", "x"]), (5, ["2", "y"])])


def test_dates_and_errors_in_a_workbook_do_not_pass_for_numbers_or_blanks():
    book = xlsx([["Draw", "A", "B"], [1.0, datetime.date(2009, 3, 8), "#REF!"]])
    assert read(book)[1] == [(2, ["1", "2009-03-08", "#REF!"])]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (text_file('Draw,A\n1,x\n2,"y\n3,z\n'), "row 3: a quotation mark"),
        (text_file("Draw,A\n1,1,200\n"), "row 2 has more cells"),
        (text_file("Draw,A,\n1,1,200\n"), "row 2 has more cells"),
        (text_file(""), "no row of column headings"),
        (Source("a.csv", b"\xff\xfeD"), "cut off"),
        (Source("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)), "cannot be read as a workbook"),
        (xlsx(ROWS, ROWS), "both sheets"),
        (xlsx(ROWS, cells={"XFD1048576": 1}), "furthest cell: past the limit"),
        (
            ods(
                ROWS,
                '<table:table-row table:number-rows-repeated="1000000">'
                f"{ods_cell(1, repeated=1000)}</table:table-row>",
            ),
            "furthest cell: past the limit",
        ),
        (text_file("\n" * 5_000_001), "5 million rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(source, message):
    with pytest.raises(AuditError, match=message):
        read(source)


def test_the_empty_rows_that_libreoffice_writes_are_no_burden():
    padding = (
        '<table:table-row table:number-rows-repeated="1048570">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    assert read(ods(ROWS, padding)) == READ
