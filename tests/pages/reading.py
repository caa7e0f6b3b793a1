"""A page as a reader meets it."""

import html
import re


def words(page):
    body = page.partition("<body")[2] or page
    inline = re.sub(r"</?(b|bdi|code|strong|i)\b[^>]*>", "", body)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", inline)).split())


def rows(page, label):
    """Return the cells of every table with this label."""
    tables = re.findall(f'aria-label="{label}".*?<tbody>(.*?)</tbody>', page, re.DOTALL)
    return [
        [words(cell) for cell in re.split(r"<t[dh][^>]*>", row)[1:]]
        for table in tables
        for row in table.split("<tr")[1:]
    ]
