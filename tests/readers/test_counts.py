import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.errors import AuditError
from audit.readers.tables import parse_count


@given(
    st.integers(0, 10**9),
    st.sampled_from(["", ",", " ", "\xa0", "\u202f", "'", "’"]),
    st.sampled_from(["", ".0", ".00"]),
)
def test_any_count_comes_back_from_any_grouping(count, mark, ending):
    assert parse_count(f" {count:,}".replace(",", mark) + ending, "here") == count


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("436,0", 436),
        ("1.841,0", 1841),
        ("1\xa0841,00", 1841),
        ("1.234.567", 1234567),
        ("12,34,567", 1234567),
        ("４３６．０", 436),
        ("1.200E+03", 1200),
        ("007", 7),
    ],
)
def test_other_unambiguous_spellings(cell, count):
    assert parse_count(cell, "here") == count


@pytest.mark.parametrize(
    "cell",
    [
        *("", "-5", "(5)", "12.5", "12,5", "1,20", "0,500", "1.200", "25.000", "1,200,0", "12 34"),
        *("1.23E+05", "1.25E+01", "NaN", "inf", "n/a", "#DIV/0!", "about 12", "12²", "50%", "1_0"),
        *("2024-03-08", "True", "9" * 5000, "1000000001"),
    ],
)
def test_anything_else_is_refused_with_its_place(cell):
    with pytest.raises(AuditError, match=r"^a\.csv, row 3: "):
        parse_count(cell, "a.csv, row 3")
