import pytest

from audit import limits
from audit.errors import AuditError
from audit.ledger.manifest import Batch
from audit.readers.tables.columns import ColumnDoubt, parse_columns
from tests.readers.files import read_manifests, text_file, xlsx

HEADER = "Batch Name,Number of Ballots\n"


def read(text, *columns):
    return read_manifests([text_file(text)], parse_columns(columns))


@pytest.mark.parametrize(
    ("rows", "counts"),
    [
        ("A,10\nB,20\nC,30", [10, 20, 30]),
        ("A,50\nB,50", [50, 50]),
        ('A,"1,200",,\nB,5,,\n,,,', [1200, 5]),
        ('"Box 3, batch 2",0\nAll Saints,7\nTotnes,1', [0, 7, 1]),
    ],
)
def test_batches_are_kept_in_order(rows, counts):
    assert [batch.ballots for batch in read(HEADER + rows)] == counts


@pytest.mark.parametrize(
    ("text", "batch"),
    [
        (
            "CountyID,ScannerID,BatchID,NumBallots,StorageLocation\nAsh,3,1,50,Bin 2",
            Batch("", "", "Bin 2", "3", "1", 50),
        ),
        (
            "NUMBER OF BALLOTS, tabulator ,Container,batch_name\n50,T1,C,B",
            Batch("", "C", "", "T1", "B", 50),
        ),
        ("Ballot box,Bundle no.,Ballot papers\n4,7,25", Batch("", "4", "", "", "7", 25)),
        ("Box,Count\nBox 2,25", Batch("", "", "", "", "Box 2", 25)),
        ("Precinct,Total ballots cast,Notes\nP1,9,total ok", Batch("", "", "", "", "P1", 9)),
        ("Batch,Batch size,Seal number\nA,9,8812", Batch("", "", "", "", "A", 9)),
        ("Stapel;Anzahl Stimmzettel\nA;1.200", Batch("", "", "", "", "A", 1200)),
        ("Manifest,\nBallots:,9\n\nBatch,Ballots\nA,9", Batch("", "", "", "", "A", 9)),
    ],
)
def test_columns_are_recognised_by_meaning(text, batch):
    assert read(text) == [batch]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        *(
            (f"A,10\nB,20\n{label},30", "row 4 is labelled as a total")
            for label in ("Total", "TOTALS:", "Grand total", "Sub-total", "Box 1 total", "Sum")
        ),
        ("A,10\nB,20\n,30", "row 4 has no batch name"),
        ("A,10\nB,20\n\na,5", 'row 5: batch "a" is already in row 2'),
        ("A,10\nB,-1", "row 3"),
        ("A,10\nB,2.5", "row 3"),
        ("A,10\nB,", "row 3.*missing"),
        ("A,1.200", "row 2.*thousands or a fraction"),
        ("A,1,200", "row 2 has more cells"),
        ("", "lists no batches"),
        ("A,999999999\nB,2", "1 billion ballots"),
    ],
)
def test_a_bad_row_is_refused_by_its_number(rows, message):
    with pytest.raises(AuditError, match=rf"file\.csv.*{message}"):
        read(HEADER + rows)


def test_a_total_is_found_in_any_labelling_column():
    with pytest.raises(AuditError, match="row 3 is labelled as a total"):
        read("County,Tabulator,Batch,Cards\nAsh,1,1,10\nAsh,Total,2,10")


def test_batch_numbers_may_repeat_across_tabulators_containers_and_counties():
    assert len(read("Tabulator,Batch,Cards\n1,1,5\n2,1,5")) == 2
    assert len(read("Box,Bundle,Papers\n1,1,5\n2,1,5")) == 2
    statewide = read("County,Batch,Cards\nAsh,1,5\nBirch,1,5")
    assert [batch.container for batch in statewide] == ["Ash", "Birch"]
    with pytest.raises(AuditError, match="already in row 2"):
        read("Batch,Cards,Location\n1,5,Shelf 1\n1,5,Shelf 2")


@pytest.mark.parametrize(
    ("text", "role", "choices"),
    [
        ("Batch,Ballots,Cards\nA,3,7", "ballots", ["Ballots", "Cards"]),
        ("Batch,Ballot Number\nA,7", "ballots", ["Batch", "Ballot Number"]),
        ("Cards,Pile\n7,A", "batch", ["Cards", "Pile"]),
    ],
)
def test_a_doubt_shows_the_choices_and_column_settles_it(text, role, choices):
    with pytest.raises(ColumnDoubt, match=f"--column {role}=") as caught:
        read(text)
    doubt = caught.value
    assert (doubt.file, doubt.role, doubt.choices) == ("file.csv", role, choices)
    assert read(text, f"{role}={choices[-1]}") == [Batch("", "", "", "", "A", 7)]


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["m/AshBallotManifest.csv", "m/BirchBallotManifest.csv"], ["Ash", "Birch"]),
        (["m.zip/ASH/manifest.csv", "m.zip/BIRCH/manifest.csv"], ["ASH", "BIRCH"]),
        (["manifest1.csv", "manifest2.csv"], ["manifest1", "manifest2"]),
    ],
)
def test_several_manifests_get_short_labels(names, labels):
    sources = [text_file(f"{HEADER}A,{count}", name) for count, name in enumerate(names)]
    done = []
    batches = read_manifests(sources, parse_columns([]), done.append)
    assert [batch.manifest for batch in batches] == labels
    assert done == [1, 1]


@pytest.mark.parametrize(
    "sources",
    [
        [text_file(HEADER + "A,1\nB,2"), xlsx([["Batch", "Ballots"], ["B", 2], ["A", 1]])],
        [
            text_file("County,Batch,Cards\nAsh,1,50\nAsh,2,49", "old.csv"),
            text_file("County,Batch,Cards\nAsh,1,50\nAsh,2,50\nAsh,3,1", "corrected.csv"),
        ],
    ],
    ids=["saved another way", "corrected"],
)
def test_a_manifest_that_comes_again_is_refused(sources):
    with pytest.raises(AuditError, match="lists the same batches as"):
        read_manifests(sources, parse_columns([]))


def test_two_counties_may_have_like_batches():
    sources = [text_file(f"County,Batch,Cards\n{name},1,50", name) for name in ("Ash", "Birch")]
    assert len(read_manifests(sources, parse_columns([]))) == 2


def test_too_many_batches_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "BATCHES", limits.Limit(2, "2 batches"))
    with pytest.raises(AuditError, match="limit of 2 batches"):
        read(HEADER + "A,1\nB,1\nC,1")
