"""The manual's examples run, and its links and reference are whole."""

import doctest
import re
from pathlib import Path

import pytest

from audit.cli import main
from tests.conftest import ROOT
from tests.office import read_csv, write_csv

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)```", re.S)


def fill_in(path):
    rows = read_csv(path)
    marks = ["Ash", "Birch", "Ash", "Cedar", "Ash", "Birch"]
    write_csv(path, [row | {list(row)[-1]: marks[i % 6]} for i, row in enumerate(rows)])


@pytest.mark.parametrize(
    "name",
    [
        "README.md",
        *(
            f"docs/{each}.md"
            for each in ("officials", "comparisons", "observers", "forecasts", "python")
        ),
    ],
)
def test_the_examples_run(office, name):
    text, ran = (ROOT / name).read_text(encoding="utf-8"), 0
    for file, language, body in BLOCK.findall(text):
        if file:
            office.write(file, body)
        for line in re.findall(r"^audit (.*?)(?:\s+#.*)?$", body if language == "sh" else "", re.M):
            if line.startswith("record --file"):
                fill_in(Path(line.split()[-1]))
            office(line)
            ran += 1
    examples = doctest.DocTestParser().get_doctest(text, {}, name, name, 0)
    assert ran and not doctest.DocTestRunner().run(examples).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_options_exist(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\((?!http)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    for name, rest in re.findall(r"(?:^|`)audit ([a-z][a-z-]+)( [^`\n&]*)", text, re.M):
        if options := set(re.findall(r" (--[a-z-]+)", rest)):
            assert options <= {opt for each in main.commands[name].params for opt in each.opts}


def test_the_reference_is_current():
    def letters(text):
        return re.sub(r"[\s\b]", "", text or "")

    reference = letters((ROOT / "docs" / "commands.md").read_text(encoding="utf-8"))
    for command in (main, *main.commands.values()):
        texts = [command.help, *(getattr(each, "help", "") for each in command.params)]
        assert all(letters(text) in reference for text in texts), "Run python -m tests.reference"


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text(), re.M)
    assert command in (ROOT / ".ci" / "run").read_text()
