"""The manual's examples print what it shows, and its links and reference are whole."""

import re

import pytest

from audit.cli import main
from tests import examples
from tests.conftest import ROOT

PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))
}
WITH_EXAMPLES = [page for page, text in PAGES.items() if examples.STEP.search(text)]


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def anchors(page):
    """Return what a link can name after #, as GitHub makes it from each heading."""
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@each_of(WITH_EXAMPLES)
def test_the_examples_print_what_is_shown(office, page):
    examples.follow(PAGES[page], office)


@pytest.mark.parametrize(
    "example",
    [
        "```console\n$ audit status\n… Birch wins …\n```",
        "```console\n$ audit status\nAsh wins\n```",
        "```console\n$ audit status\n…\n```",
        "```console\n$ audit record Elm=1\n… Elm …\n```",
        "```python\n>>> 600 + 400\n999\n```",
    ],
    ids=["wrong words", "unmarked gap", "nothing shown", "unshown refusal", "wrong value"],
)
def test_a_false_example_is_caught(unseeded, example):
    examples.follow("```console\n$ audit status\n… Ash wins …\n```", unseeded)
    with pytest.raises(AssertionError):
        examples.follow(example, unseeded)


@each_of(PAGES)
def test_no_example_escapes_being_run(page):
    for block in re.findall(r"```(?:sh|bash)\n(.*?)```", PAGES[page], re.S):
        assert not re.search(r"^audit ", block, re.M), "Make it a console block"


@each_of(PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        linked = (page.parent / path).resolve() if path else page
        assert linked.exists(), path
        assert not anchor or anchor in anchors(linked), f"{path}#{anchor}"


@each_of(PAGES)
def test_the_options_exist(page):
    for name, rest in re.findall(r"(?:^ *|`)audit ([a-z][a-z-]+)( [^`\n&]*)", PAGES[page], re.M):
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


@each_of(PAGES)
def test_the_source_files_that_are_named_exist(page):
    paths = re.findall(r"`((?:audit|tests|benchmarks|templates)/[\w./]+)`", PAGES[page])
    assert [path for path in paths if not (ROOT / path).exists()] == []
