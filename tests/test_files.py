"""Files and folders appear whole or not at all, and never in the place of someone's work."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from audit.errors import AuditError
from audit.storage.files import staged, staged_folder
from audit.workflow.outputs import output_file, write_output
from tests.readers.files import xlsx

KEPT_EVIDENCE = Path(__file__).parent / "formats" / "0002" / "everything" / "evidence.zip"
PULL_LIST = "Draw,Batch Name,Ballot Number,Audit Board,Mayor\n1,Box 1,7,1,\n2,Box 2,3,1,{}\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def everything():
    return sorted(each.as_posix() for each in Path().rglob("*"))


def fill(folder):
    with staged_folder(Path(folder)) as draft:
        (draft / "inputs").mkdir()
        (draft / "inputs" / "a.csv").touch()
        (draft / "log.jsonl").touch()


@pytest.mark.parametrize("exists", [False, True])
def test_a_new_or_empty_folder_is_filled(exists):
    if exists:
        Path("out").mkdir()
    fill("out")
    assert everything() == ["out", "out/inputs", "out/inputs/a.csv", "out/log.jsonl"]
    for taken in ("out", "out/log.jsonl"):
        with pytest.raises(AuditError, match="in use"):
            fill(taken)


def test_the_working_folder_is_filled():
    fill(".")
    assert everything() == ["inputs", "inputs/a.csv", "log.jsonl"]


def test_a_folder_that_cannot_be_filled_stays_empty(monkeypatch):
    rename = Path.rename

    def failing(path, target):
        if target.name == "log.jsonl":
            raise OSError("The network name is no longer available")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(AuditError, match="could not be written"):
        fill(".")
    assert everything() == []


def test_the_next_writer_clears_what_a_killed_one_left_but_not_a_live_draft():
    script = (
        "from pathlib import Path; from audit.storage.files import staged_folder\n"
        "with staged_folder(Path()) as draft: (draft / 'half').touch(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as other:
        other.stdout.readline()
        write_output(Path("plan.csv"), "")
        assert len(list(Path().rglob("half"))) == 1
        other.kill()
    Path("plan.csv").unlink()
    fill(".")
    assert everything() == ["inputs", "inputs/a.csv", "log.jsonl"]


def test_two_drafts_in_one_process_leave_each_other_alone():
    with staged(Path("first"), overwrite=False) as draft:
        draft.touch()
        write_output(Path("second"), "")
    assert everything() == ["first", "second"]


def test_a_file_that_another_program_holds_gets_a_hint(monkeypatch):
    def held(*_):
        raise PermissionError(13, "Access is denied")

    Path("pull.csv").touch()
    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(AuditError, match="open in Excel"):
        write_output(Path("pull.csv"), "new")
    assert everything() == ["pull.csv"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("index.html", "<!doctype html>\n<title>The council's results</title>"),
        ("index.html", '<!doctype html><p>Look for <meta name="generator" content="audit">'),
        ("pull.csv", PULL_LIST.format("Ash")),
        ("pull.csv", PULL_LIST.format("not-found")),
        ("manifest.csv", "Batch Name,Number of Ballots\nBox 1,50\n"),
    ],
)
def test_what_cannot_be_made_again_is_never_replaced(name, content):
    Path(name).write_text(content)
    with pytest.raises(AuditError, match="left as it is"):
        write_output(Path(name), "new")
    assert (everything(), Path(name).read_text()) == ([name], content)


def test_our_own_pages_and_an_unmarked_pull_list_are_replaced(unseeded):
    unseeded("report --output today.html")
    with zipfile.ZipFile(KEPT_EVIDENCE) as evidence:
        evidence.extract("report.html")
    Path("pull.csv").write_text(PULL_LIST.format(""))
    for name in ("today.html", "report.html", "pull.csv"):
        write_output(Path(name), "new")
        assert Path(name).read_text() == "new"


def test_only_a_writer_of_workbooks_may_name_one():
    with pytest.raises(AuditError, match="writes a page"):
        write_output(Path("plan.xlsx"), "")
    with output_file(Path("pull.xlsx"), workbook=True) as draft:
        draft.touch()
    assert everything() == ["pull.xlsx"]


def sheet(mark):
    return [line.split(",") for line in PULL_LIST.format(mark).splitlines()]


def write_workbook():
    with output_file(Path("pull.xlsx"), workbook=True) as draft:
        draft.write_bytes(b"new")


@pytest.mark.parametrize(
    "sheets",
    [
        [sheet("Ash")],
        [sheet(""), sheet("Ash")],
        [sheet(""), [["Board 1's tally"], ["Ash", 12]]],
        [[["Batch Name", "Number of Ballots"], ["Box 1", 50]]],
    ],
)
def test_a_workbook_with_work_on_any_sheet_is_never_replaced(sheets):
    content = xlsx(*sheets).content
    Path("pull.xlsx").write_bytes(content)
    with pytest.raises(AuditError, match="left as it is"):
        write_workbook()
    assert Path("pull.xlsx").read_bytes() == content


def test_an_unmarked_workbook_is_replaced():
    Path("pull.xlsx").write_bytes(xlsx(sheet("")).content)
    write_workbook()
    assert Path("pull.xlsx").read_bytes() == b"new"
