"""Follows a page of the manual as a reader would, and checks what each command prints.

A `console` block holds commands, each after `$ `, and under each one what it prints, with … for
what is left out. Comments that the reader does not see stand in for the work between commands:

    <!-- file: results.csv -->                  The next block is saved under this name.
    <!-- fill in: pull.csv Ash Birch 7=blank -->  Boards read these marks in turn, and draw 7 blank.
    <!-- new audit -->                          The reader starts again with no audit file.
"""

import doctest
import re
from itertools import cycle

from tests.office import read_csv, write_csv

STEP = re.compile(
    r"<!-- file: (?P<file>\S+) -->\n```\w*\n(?P<content>.*?)```"
    r"|<!-- fill in: (?P<fill_in>.*?) -->"
    r"|(?P<new_audit><!-- new audit -->)"
    r"|```console\n(?P<console>.*?)```"
    r"|```python\n(?P<python>.*?)```",
    re.DOTALL,
)


def follow(page, office):
    names = {}  # Shared by the page's Python examples.
    for step in STEP.finditer(page):
        if step["file"]:
            office.write(step["file"], step["content"])
        elif step["fill_in"]:
            fill_in(*step["fill_in"].split())
        elif step["new_audit"]:
            office.location.unlink()
        elif step["console"]:
            run_commands(step["console"], office)
        else:
            names = run_python(step["python"], names)


def fill_in(path, *marks):
    """Fill in a pull list's last column. With no marks to take in turn, the bundles are right."""
    by_draw = dict(each.split("=") for each in marks if "=" in each)
    in_turn = cycle(each for each in marks if "=" not in each)
    rows = read_csv(path)
    for row in rows:
        as_bundled = row["Batch Name"].partition(", bundle")[0]
        row[list(row)[-1]] = by_draw.get(row["Draw"]) or next(in_turn, as_bundled)
    write_csv(path, rows)


def run_commands(block, office):
    before, *examples = re.split(r"^\$ audit ", block, flags=re.MULTILINE)
    assert not before, f"A console block starts with a command of audit:\n{block}"
    for example in examples:
        command, _, shown = example.partition("\n")
        assert shown.replace("…", "").strip(), f"Show some of what this prints: audit {command}"
        result = office.run(command)
        failure = f"audit {command}\nThe manual shows:\n{shown}\nIt prints:\n{result.output}"
        assert matches(shown, result.output), failure
        assert (result.exit_code != 0) == shown.startswith("Error:"), failure


def matches(shown, printed):
    """Whether this is what was printed, but for each … and for how the lines are laid out."""
    parts = [re.escape(" ".join(part.split())) for part in shown.split("…")]
    return re.fullmatch(".*".join(parts), " ".join(printed.split())) is not None


def run_python(block, names):
    """Run a block as a doctest, and return the names that it leaves."""
    test = doctest.DocTestParser().get_doctest(block, names, "the manual", None, 0)
    assert test.examples, f"Write this as a session, with >>> and what it prints:\n{block}"
    report = []
    results = doctest.DocTestRunner().run(test, out=report.append, clear_globs=False)
    assert not results.failed, "".join(report)
    return test.globs
