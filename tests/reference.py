"""Writes docs/commands.md from the commands' own help: `python -m tests.reference`."""

from click.testing import CliRunner

from audit.cli import main
from tests.conftest import ROOT

if __name__ == "__main__":
    parts = ["# Commands\n\nThis is each command's `--help`. For `--json`, see [JSON](json.md).\n"]
    for words in ([], *([name] for name in main.commands)):
        shown = CliRunner().invoke(main, [*words, "--help"], prog_name="audit", terminal_width=100)
        parts.append(f"## {' '.join(['audit', *words])}\n\n```text\n{shown.output}```\n")
    (ROOT / "docs" / "commands.md").write_text("\n".join(parts), encoding="utf-8")
