"""Users' text stays text, wherever it goes."""

import csv
import html
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.cells import shield, unshield
from tests.office import SEED, read_csv, write_csv

NAMES = [
    "<script>alert(1)</script>",
    "=1+1",
    "'=2+2",
    "@SUM(A1)",
    "-3",
    "'; DROP TABLE events; --",
    "\x1b[2J\x1b]0;title\x07Ash",
    "\u202eשלום",
    '{{ 7*7 }} "%s", {0}',
    "Draw",
]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_stays_text_and_comes_back_unchanged(office, name):
    write_csv("m.csv", [{"Batch Name": name, "Number of Ballots": 100}])
    given = [f"--reported={name}=70", "--reported=Birch=30", f"--contest={name}", f"--name={name}"]
    shown = []
    for db in ("audit.db", "second.db"):
        shown.append(office(f"--db {db} init --manifest m.csv", *given, f"--by={name}"))
        shown.append(office(f"--db {db} draw --size 4"))
        shown.append(office(f"--db {db} draw --seed {SEED}"))
    office("draw --output pull.csv")
    office("draw --output papers.html")
    with Path("pull.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with Path("filled.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *([*row[:-1], shield(name)] for row in rows)])
    shown.append(office("record --file filled.csv"))
    shown.append(office("correct 4", f"--reason={name}", "Birch"))
    shown += [
        office(line) for line in ("log", "plan --output plan.csv", "export out", "verify out")
    ]
    shown += [office.run("record Nobody=1").stderr, office("session")]
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", "".join(shown))

    assert office.contest()["winners"] == [name]
    assert json.loads(Path("out/summary.json").read_text())["contests"][0]["name"] == name
    for page in ("papers.html", "out/report.html", "out/how-to-check.html"):
        text = Path(page).read_text(encoding="utf-8")
        assert "<script" not in text and "\x1b" not in text
        assert name in html.unescape(text) or not name.isprintable()
    for sheet in ("pull.csv", "plan.csv", *Path("out").glob("*.csv")):
        cells = [cell for row in read_csv(sheet) for cell in (*row, *row.values())]
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    again = office.json("--db second.db record --file out/draws-1.csv")["contests"][0]
    assert again["candidates"] == office.contest()["candidates"]


@given(st.text("'=+-@\t a"))
def test_every_cell_comes_back_as_it_was(text):
    assert unshield(shield(text)) == text
    assert not shield(text).startswith(tuple("=+-@\t"))
