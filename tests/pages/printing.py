"""A page as it comes off the printer."""

import re
import unicodedata
from collections import Counter

import pypdfium2
import zxingcpp

# Chromium shrinks a page that is too wide before it cuts anything off, so both are looked for.
_HEADINGS_AND_CELLS = """[...document.querySelectorAll('table')]
  .filter(table => !table.closest('.screen-only'))
  .flatMap(table => [...table.querySelectorAll('th, td')].map(cell => cell.textContent))"""
_TOO_WIDE = """[...document.querySelectorAll('table, .chart text, li, p, h1, h2, h3')]
  .filter(each => each.getBoundingClientRect().right > innerWidth + 1)
  .map(each => each.outerHTML.slice(0, 200))"""
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]+")  # Its whole line comes out of a PDF reordered.
_PRINTED_WIDTH = {"A4": 665, "Letter": 687}  # In pixels, between the margins.


def printed(page, paper):
    return pypdfium2.PdfDocument(page.pdf(format=paper))


def text_of(sheet):
    """Return only the text that lies on the sheet."""
    return sheet.get_textpage().get_text_bounded(*sheet.get_mediabox())


def _letters(text):
    """A line may break anywhere, so spaces and hyphens prove nothing."""
    plain = unicodedata.normalize("NFKC", text)
    return "".join(each for each in plain if each.isascii() and each.isalnum())


def lost_in_print(page, paper):
    """Return the cells of the page's tables that the PDF has less often than the page does."""
    on_paper = _letters("".join(map(text_of, printed(page, paper))))
    texts = page.evaluate(_HEADINGS_AND_CELLS)
    cells = Counter(_letters(text) for text in texts if not _RIGHT_TO_LEFT.search(text))
    return [cell for cell, times in cells.items() if on_paper.count(cell) < times]


def too_wide_for(page, paper):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": _PRINTED_WIDTH[paper], "height": 900})
    return page.evaluate(_TOO_WIDE)


def codes_on(sheet, dots_per_inch=150):
    picture = sheet.render(scale=dots_per_inch / 72, grayscale=True).to_numpy()
    return [each.text for each in zxingcpp.read_barcodes(picture)]
