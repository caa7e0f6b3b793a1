import pytest

from audit.errors import AuditError
from audit.readers.batch_totals import read_batch_totals
from audit.readers.sources import Source

TOTALS = """\
Batch Name,Mayor - Dem - Ash,Mayor - Dem - Birch,Mayor - Dem - Write-In,Park - Yes,Park - No
A,"1,200",3,0,7,8
B,4,5,1,,
"""


def read(*texts, contests=()):
    sources = [Source(f"{number}.csv", text.encode()) for number, text in enumerate(texts, 1)]
    return read_batch_totals(sources, contests)


def test_counties_are_joined_by_name_and_keep_their_own_batches():
    totals = read(TOTALS, "Tabulator,Batch Name,MAYOR - DEM - birch,Mayor - Dem - Ash\nT,A,9,2\n")
    assert [(each.file, each.row, each.tabulator, each.name) for each in totals.batches] == [
        ("1.csv", 2, "", "A"),
        ("1.csv", 3, "", "B"),
        ("2.csv", 2, "T", "A"),
    ]
    mayor, park = totals.contests.values()
    assert (mayor.name, mayor.choices) == ("Mayor - Dem", ("Ash", "Birch", "write-in"))
    assert mayor.votes.tolist() == [[1200, 3, 0], [4, 5, 1], [2, 9, 0]]
    assert park.listed.tolist() == [True, False, False]


def test_one_contest_needs_no_name():
    assert read("Batch Name,Ash,Birch,Total\nA,1,2,3\n").contests[""].choices == ("Ash", "Birch")


@pytest.mark.parametrize("heading", ["Precinct", "Box"])
def test_a_first_column_of_precincts_or_boxes_names_the_batches(heading):
    totals = read(f"Totals for Mayor\n{heading},Ash,Birch\n7,1,2\n")
    assert [each.name for each in totals.batches] == ["7"]
    assert totals.contests[""].choices == ("Ash", "Birch")


def test_a_column_of_batches_comes_before_one_of_precincts():
    totals = read("Precinct,Batch,Ash,Birch\n7,A,1,2\n7,B,3,4\n")
    assert [each.name for each in totals.batches] == ["A", "B"]


@pytest.mark.parametrize("other", ["Birch", "Birch - Rep"])
def test_a_dash_in_a_candidates_name_is_settled_by_the_contest(other):
    text = f"Batch Name,Mayor - Ash - Dem,Mayor - {other}\nA,1,2\n"
    with pytest.raises(AuditError, match="--contest"):
        read(text)
    assert read(text, contests=["mayor"]).contests["Mayor"].choices == ("Ash - Dem", other)


def test_undervotes_are_not_taken_for_a_candidate():
    mayor, _ = read(TOTALS.replace("Write-In", "Undervotes")).contests.values()
    assert "could be a candidate" in mayor.problem


@pytest.mark.parametrize("cell", ["", "-4", "4.5", "four"])
def test_a_bad_count_spoils_only_its_contest(cell):
    mayor, park = read(TOTALS.replace("B,4", f"B,{cell}")).contests.values()
    assert "1.csv, row 3" in mayor.problem and not park.problem


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TOTALS + "a,1,1,1,1,1\n", 'row 4: batch "a" is already in row 2'),
        (TOTALS + "Totals,1,1,1,1,1\n", "row 4 has no batch name, or is a total"),
        ("Batch Name,Number of Ballots\nA,3\n", "no column of votes"),
        ("Batch Name,Ballot Number,Mayor\nA,1,Ash\n", "--records"),
        ("Tray,Ash,Birch\nA,1,2\n", 'Head that column "Batch Name"'),
        ("Batch Name,Ash,,Birch\nA,1,2,3\n", "heading"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(AuditError, match=words):
        read(text)


@pytest.mark.parametrize("remark", ["", "-", "Seal 12 was broken"])
@pytest.mark.parametrize("headings", ["Ash,Birch,Remarks", "Mayor - Ash,Mayor - Birch,Notes"])
def test_a_column_of_remarks_is_no_candidate(headings, remark):
    (mayor,) = read(f"Batch Name,{headings}\nA,1,2,{remark}\nB,3,4,\n").contests.values()
    assert (mayor.choices, mayor.problem) == (("Ash", "Birch"), "")
    assert mayor.votes.tolist() == [[1, 2], [3, 4]]


def test_a_column_that_could_hold_votes_is_never_dropped_as_remarks():
    assert read("Batch Name,Ash,Notes\nA,1,2\n").contests[""].choices == ("Ash", "Notes")
    assert read("Batch Name,Ash,Notes\nA,1,2\nB,3,four\n").contests[""].problem
    assert read("Batch Name,Ash,Birch\nA,1,withheld\n").contests[""].problem
