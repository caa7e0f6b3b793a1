"""Evidence is refused where its input files say something other than its log."""

import shutil
from hashlib import sha256
from pathlib import Path

import pytest

from audit.errors import Mismatch
from tests.forgeries import made_to_fit, read_folder, rechained, replayed
from tests.formats.test_formats import HERE
from tests.in_memory import verify_files

RESULTS, MANIFEST = "inputs/1-1-results.csv", "inputs/1-2-manifest.csv"


def with_input(files, name, old, new):
    """Return evidence that agrees with itself in all but what one input file says."""
    content = files[name].replace(old, new)
    assert content != files[name]

    def edit(events):
        for each in events[0]["data"]["inputs"]:
            if name.endswith(each["name"]):
                each["sha256"] = sha256(content).hexdigest()
        return events

    forged = rechained(files | {name: content}, edit)
    return made_to_fit(replayed(forged), forged)


@pytest.mark.parametrize(
    ("name", "old", "new", "saying"),
    [
        (RESULTS, b"Ash,700", b"Ash,200", "files say that Birch wins.* the log that Ash wins"),
        (RESULTS, b"Birch,250", b"Birch,251", "Birch are 251 by the files, and 250 by the log"),
        (RESULTS, b"Levy", b"Bond", "no contest called Levy"),
        (RESULTS, b"Levy,No,430\n", b"Levy,No,430\nJudge,Elm,9\nJudge,Fir,1\n", "other contests"),
        (RESULTS, b"700", b"seven", "files are refused"),
        (MANIFEST, b"Box 7,50", b"Box 7,51", "manifest are 1,001 by the files, and 1,000"),
        (MANIFEST, b"Box 7,", b"Box 77,", "other batches"),
    ],
)
def test_inputs_that_give_another_set_up_are_caught(shared_sample, name, old, new, saying):
    shared_sample("export evidence")
    assert "agree with the log" in shared_sample("verify evidence")
    forged = with_input(read_folder(Path("evidence")), name, old, new)
    with pytest.raises(Mismatch, match=saying):
        verify_files(forged)


def test_what_an_earlier_release_read_differently_is_told_and_is_no_failure(office):
    shutil.copy(HERE / "0002/everything/audit.db", office.folder)
    office("export evidence")
    files = read_folder(Path("evidence"))
    assert verify_files(files).notes == []
    (note,) = verify_files(with_input(files, RESULTS, b"Ash,700", b"Ash,200")).notes
    assert "reads its input files differently" in note and "Birch wins" in note


def test_a_manifest_that_gives_a_bundle_to_another_candidate_is_caught(office):
    owners = ["Ash"] * 12 + ["Birch"] * 8
    lines = (f"Box {i},50,{name}\n" for i, name in enumerate(owners, 1))
    office.write("manifest.csv", "Batch Name,Number of Ballots,Candidate\n" + "".join(lines))
    totals = "--reported Ash=600 --reported Birch=400 --ballots 1000"
    office(f"init {totals} --sorted --manifest manifest.csv")
    office("export evidence")
    assert office.json("verify evidence")["complete"]
    files, name = read_folder(Path("evidence")), "inputs/1-1-manifest.csv"
    swap = b"12,50,Ash\nBox 13,50,Birch", b"12,50,Birch\nBox 13,50,Ash"
    with pytest.raises(Mismatch, match="bundles to other candidates"):
        verify_files(with_input(files, name, *swap))
