import html
import re

from hypothesis import given
from hypothesis import strategies as st

from audit.reports.observers import render_guide
from audit.reports.text import name, text
from tests.pages import audits
from tests.pages.test_papers import papers_of


def test_users_text_stays_text_on_every_page(made):
    file, report = made(audits.hostile)
    for page in (report, papers_of(file)[0], render_guide(file.current())):
        assert not re.search("<script|\u202e|\x1b", page)
        assert "&lt;script&gt;" in page and "Eve[U+202E]evil[U+001B]" in page
        assert page.count("\u2067") == page.count("\u2069")


def test_a_count_stays_beside_its_right_to_left_name():
    assert text("אב גד 12, הו 7") == "\u2067אב גד\u2069 12, \u2067הו\u2069 7"
    assert name("מחוז 3") == "<bdi>מחוז 3</bdi>"


@given(st.text(st.characters(categories=("L", "N", "P", "S", "Zs"))))
def test_printable_text_comes_back_unchanged(value):
    assert html.unescape(re.sub("[\u2067\u2069]", "", str(text(value)))) == value


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_can_be_saved_and_holds_no_markup(value):
    assert not set(text(value).encode()) & set(b"<>\"'\x00\x1b")
