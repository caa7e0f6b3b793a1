from itertools import combinations_with_replacement

import pytest

from audit.errors import AuditError
from audit.ledger.manifest import Batch
from audit.readers.manifests import read_listing
from audit.readers.manifests.listing import CHUNK
from audit.readers.tables.columns import Columns
from tests.readers.files import text_file


def read(*texts):
    files = [text_file(text, f"{name}.csv") for name, text in zip("ab", texts, strict=False)]
    return read_listing(files, Columns())


def test_each_batch_has_its_areas_its_candidate_and_its_row():
    listing = read(
        "County,Ward,Bundle,Candidate,Papers\nElm,North,1,Ash,50\n\nElm,South,2,,7",
        "Bundle,Papers\n9,3",
    )
    assert listing.areas == [("North", "Elm"), ("South", "Elm"), ()]
    assert listing.candidates == ["Ash", "", ""]
    assert [listing.place(i) for i in range(3)] == [("a.csv", 2), ("a.csv", 4), ("b.csv", 2)]


def test_a_count_headed_number_in_batch():
    listing = read("County,Tabulator,Batch #,# in Batch\nX,1,1,25\nX,1,2,25")
    assert sum(listing.batches.ballots) == 50


def test_bundles_may_be_numbered_afresh_for_each_candidate():
    listing = read("Candidate,Bundle,Papers\nAsh,1,50\nBirch,1,50")
    assert [batch.container for batch in listing.batches] == ["Ash", "Birch"]


def test_what_was_set_aside_is_listed():
    listing = read("Ballots:,9\nBatch,,Ballots,Seal,Empty\nA,x,9,12,")
    assert listing.set_aside == [
        'a.csv, row 1 is above the headings, and was not read: "Ballots:, 9".',
        "a.csv: column B was not read.",
        'a.csv: column "Seal" was not read.',
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,10\nBatch,Ballots\nC,5", "row 1 is above the headings, but has a count"),
        ("Total,15\nBatch,Ballots\nC,5", "row 1 is above the headings.*hold 5 ballots"),
        ("Batch,Ballots,Batch,Ballots\n1,50,2,50", "side by side"),
        ("Box,Batch,Ballots\nA,1,5\n,2,5\nB,1,5\n,2,5", 'row 3, column "Box" is empty'),
        ("Box,Batch,Ballots\nA,1,5\nA,2,5\nB,3,5\n,4,5", 'row 5, column "Box" is empty'),
        ("Ward,Batch,Ballots\nNorth,1,5\n,2,5\nSouth,3,5", 'row 3, column "Ward" is empty'),
        ("Batch,Ballots\n" + "x" * 2_000_001, "limit of 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_nothing_with_a_count_is_lost_in_silence(text, message):
    with pytest.raises(AuditError, match=message):
        read(text)


def test_a_long_manifest_is_whole_and_checked_across_its_chunks():
    expected = [Batch("", f"Bôx {i // 9}", "", "", str(i), i % 60) for i in range(2 * CHUNK + 1)]
    text = "Box,Batch,Ballots\n" + "".join(f"{b[1]},{b.name},{b.ballots}\n" for b in expected)
    batches = read(text).batches
    assert list(batches) == batches[:] == expected
    assert batches[-1] == expected[-1]
    with pytest.raises(AuditError, match="already in row 2"):
        read(text + "bôx  0,0,1")


def test_a_run_of_batches_may_cross_chunks_and_files():
    def manifest(name, batches):
        rows = "".join(f"{name} box {n // 9},{name} {n},{n % 7 + 1}\n" for n in range(batches))
        return f"Container,Batch,Ballots\n{rows}"

    first = CHUNK + 5
    batches = read(manifest("North", first), manifest("South", CHUNK)).batches
    every = list(batches)
    edges = (0, 1, CHUNK - 1, CHUNK, CHUNK + 1, first, first + 1, len(every))
    for start, stop in combinations_with_replacement(edges, 2):
        assert list(batches.between(start, stop)) == every[start:stop]
